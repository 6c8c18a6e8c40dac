import itertools
import math
import multiprocessing
import random
import sys
import time
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import statewalk


def chain(*costs, jump=None, **more):
    def onward(place):
        if place == 0 and jump is not None:
            yield "jump", len(costs), jump
        for cost in costs[place : place + 1]:
            yield place, place + 1, cost

    return statewalk.search(0, onward, len(costs).__eq__, **more)


def claim(result):
    return result.status, result.value


def test_a_limit_holds_for_the_unrounded_costs():
    thirds = chain(*[1 / 3] * 3000, max_cost=1000)
    assert (*claim(thirds), thirds.cost) == ("optimal", 1000, 1000 * 10**9)
    assert chain(*[1 / 3] * 3000, max_cost=1000 - 1e-9).status == "exceeds-max-cost"
    assert chain(*[2 / 3] * 3, max_cost=2).value == 2
    assert chain(0.1, 0.2, max_cost=0.3).status == "optimal"
    assert chain(2**0.5, 2**0.5, max_cost=2 * 2**0.5).status == "optimal"
    assert chain(2 / 3, 4 / 3 + 1e-7, max_cost=2).status == "exceeds-max-cost"
    assert chain(10**17, 1, max_cost=10**17).status == "exceeds-max-cost"
    assert chain(10**17, 1, max_cost=10**17 + 1).status == "optimal"
    assert chain(0.5, 1e12, max_cost=1e11).status == "exceeds-max-cost"


def test_costs_of_any_size_are_told_apart():
    assert claim(chain(*[1.1e-9] * 2000, jump=3e-6)) == ("optimal", pytest.approx(2.2e-6))
    assert claim(chain(*[1.9e-9] * 2000, jump=3e-6)) == ("optimal", 3e-6)
    assert claim(chain(1 + 4e-10, jump=1 + 1e-10)) == ("optimal", 1 + 1e-10)
    assert claim(chain(1e-30, jump=2e-30)) == ("optimal", 1e-30)
    assert claim(chain(1 / 3, 1 / 7, jump=1e15)) == ("optimal", 1 / 3 + 1 / 7)
    assert claim(chain(0.5, 3e12, jump=4e12)) == ("optimal", 3e12 + 0.5)
    assert chain(10**17 + 1, np.int64(10**17 + 1)).value == 2 * 10**17 + 2
    assert chain(1e-12, decimals=15).cost == 1000
    assert chain(1.5, 1, heuristic=lambda it: 2e10 * (it == 1), engine="greedy").value == 2.5
    exact = {0: 1e8 + 0.4 + 0.2, 1: 0.2, 2: 0}
    assert chain(1e8 + 0.4, 0.2, heuristic=exact.get, admissible=True).status == "optimal"
    long = chain(*[1e8 + 0.5] * 200, heuristic=lambda it: (200 - it) * 1e8, admissible=True)
    assert claim(long) == ("optimal", 2e10 + 100)


@pytest.mark.parametrize("huge", [sys.maxsize, 10**30, 1e308, math.inf, np.float32("inf")])
def test_a_huge_cost_is_avoided_and_an_infinite_one_is_forbidden(huge):
    around = chain(1, 2, jump=huge)
    assert (*claim(around), around.cost) == ("optimal", 3, 3)
    assert claim(chain(1 / 3, 2, jump=huge)) == ("optimal", 1 / 3 + 2)
    through = ("unsolvable", None) if huge == math.inf else ("optimal", float(huge))
    assert claim(chain(1, huge)) == claim(chain(0.5, huge)) == through
    assert chain(1, huge, max_cost=3 * 10**18).moves is None
    rules = 0, lambda it: [(0, it + 1, [1, huge][it])], (2).__eq__
    assert statewalk.check(*rules, heuristic=lambda it: huge if it < 2 else 0).whole


@pytest.mark.parametrize("maximise", [False, True])
def test_random_amounts_of_mixed_sizes_agree_with_exact_fractions(maximise):
    for seed in range(400):
        rng = random.Random(seed)
        goal, sizes = rng.randint(1, 14), rng.sample([1e-13, 1e-9, 1e-3, 1, 1, 1e6, 1e12], 2)
        arcs, best = {}, {goal: Fraction(0)}
        for node in reversed(range(goal)):
            ends = [rng.randint(node + 1, min(goal, node + 3)) for _ in range(3)]
            shares = [rng.choice([1, 1 + 1e-10, 0.5, 1 / 3, rng.random()]) for _ in ends]
            arcs[node] = [(0, a, rng.choice(sizes) * b) for a, b in zip(ends, shares, strict=True)]
            totals = [Fraction(amount) + best[end] for _, end, amount in arcs[node]]
            best[node] = max(totals) if maximise else min(totals)
        exact = {node: float(total) for node, total in best.items()}
        knowledge = {"maximise": True, "best_to_come": exact.get} if maximise else {}
        if seed % 2:
            knowledge.update(heuristic=exact.get, admissible=True, consistent=True)
        rules = 0, arcs.get, goal.__eq__
        engine = rng.choice(["a-star", "branch-and-bound", "bts"])
        for limit in [None, exact[0]]:
            result = statewalk.search(*rules, engine=engine, max_cost=limit, **knowledge)
            assert claim(result) == ("optimal", pytest.approx(exact[0], 2e-13, 0)), seed
        beyond = exact[0] * (1 + 1e-11 if maximise else 1 - 1e-11)
        result = statewalk.search(*rules, engine=engine, max_cost=beyond, **knowledge)
        assert result.status == "exceeds-max-cost", seed
        assert statewalk.check(*rules, **knowledge).whole


def test_check_finds_an_estimate_that_is_too_high_by_less_than_a_billionth():
    def check(estimate):
        steps = lambda it: [(0, it + 1, 1.1e-9)]  # noqa: E731
        statewalk.check(0, steps, (100).__eq__, heuristic=lambda it: (100 - it) * estimate)

    check(1.1e-9)
    with pytest.raises(statewalk.Counterexample):
        check(1.101e-9)


@pytest.mark.parametrize(
    "kind", [np.uint8, np.uint64, np.int32, np.float32, np.array, Fraction, Decimal, float]
)
def test_a_number_of_any_kind_means_the_same(kind):
    assert chain(3, 3, max_cost=kind(5)).status == "exceeds-max-cost"
    assert claim(chain(kind(2), 3, max_cost=kind(5), time_limit=kind(60))) == ("optimal", 5)
    assert chain(1, 1, 1, node_limit=kind(1)).stopped_by == "nodes"
    [result] = statewalk.solve("pancake", "3 1 2", max_cost=kind(1))
    assert result.status == "exceeds-max-cost"


def test_durations_keep_their_units_and_memory_is_bytes():
    def endless(**limit):
        return statewalk.search(0, lambda it: [(0, it + 1, 1)], lambda _: False, **limit)

    for duration in [np.timedelta64(10**6, "ns"), np.timedelta64(1, "ms"), timedelta(0, 0.001)]:
        assert endless(time_limit=duration, node_limit=10**6).stopped_by == "time"
        keys = {"limits.time": duration, "limits.nodes": 10**8, "puzzle.width": 6}
        boards = statewalk.generate("tiles", set={"puzzle.width": 6})
        assert statewalk.solve("tiles-manhattan", boards, set=keys)[0].stopped_by == "time"
    for size in [2**20, np.int64(2**20), 1e6]:
        assert endless(memory_limit=size).stopped_by == "memory"
    assert statewalk.solve("pancake", "3 1 2", memory_limit=2**30)[0].cost == 2
    for mistake in [{"time_limit": np.timedelta64(5)}, {"max_cost": math.nan}]:
        with pytest.raises(ValueError, match=r"length of time|must be a number"):
            chain(1, **mistake)
    with pytest.raises(TypeError, match="max_cost"):
        chain(1, max_cost=np.timedelta64(5, "ns"))
    with pytest.raises(TypeError, match="no number"):
        chain(np.timedelta64(5, "ns"))


def slow_calls(name, engine):
    """How often a function is called once each call outlasts what is left of the time limit."""
    calls, slow, end = itertools.count(), 0, time.monotonic() + 0.3
    functions = {
        "successors": lambda it: [(0, 2 * it, 1), (1, 2 * it + 1, 1)],
        "is_goal": lambda _: False,
        "heuristic": lambda _: 0,
    }
    quick = functions[name]

    def tiring(state):
        nonlocal slow
        if next(calls) > 3000:
            slow += 1
            time.sleep(max(end - time.monotonic(), 0) + 0.05)
        return quick(state)

    rules = {**functions, name: tiring}
    result = statewalk.search(1, **rules, admissible=True, engine=engine, time_limit=0.3)
    assert result.stopped_by == "time"
    return slow


@pytest.mark.parametrize("name", ["successors", "is_goal", "heuristic"])
@pytest.mark.parametrize("engine", ["a-star", "bfs", "ida-star", "anytime-beam", "rectangle"])
def test_a_function_that_becomes_slow_does_not_outlast_the_time_limit(name, engine):
    assert slow_calls(name, engine) <= 5


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_the_time_limit_holds_in_a_process_that_was_forked_just_after_a_search():
    chain(*[1] * 3000)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(slow_calls, ("successors", "a-star")) <= 5
