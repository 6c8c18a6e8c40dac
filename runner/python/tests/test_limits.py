"""Progress, time and memory, and other processes."""

import multiprocessing
import pickle
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import pytest

import statewalk

ENDLESS = 1, lambda it: [("+", it + 1, 1), ("*", it * 3, 1)], lambda _: False


def test_a_function_watches_a_search_and_can_end_it():
    def watch(progress):
        seen.append((progress, threading.get_ident()))
        if len(seen) == 3:
            raise TimeoutError

    board = statewalk.generate("tiles", set={"puzzle.width": 6})
    for call in [
        lambda: statewalk.search(*ENDLESS, engine="a-star", watch=watch, memory_limit="1GiB"),
        lambda: statewalk.solve("tiles-manhattan", board, watch=watch),
    ]:
        seen = []
        with pytest.raises(TimeoutError):
            call()
        assert {thread for _, thread in seen} == {threading.get_ident()}
        assert seen[-1][0].expanded > 0 and seen[-1][0].bound > 0 and seen[-1][0].best is None


@pytest.mark.parametrize("place", ["terminal", "notebook", "file"])
def test_a_long_search_shows_a_line_of_progress_and_clears_it(place, monkeypatch, capfd):
    def slowly(number):
        time.sleep(0.1)
        return [("+", number + 1, 1)]

    monkeypatch.setattr(sys.stderr, "isatty", lambda: place == "terminal")
    if place == "notebook":
        monkeypatch.setitem(sys.modules, "ipykernel", None)
    statewalk.search(0, slowly, (14).__eq__, engine="a-star")
    shown = capfd.readouterr().err
    assert (" expanded" in shown and shown.endswith(" \r")) == (place != "file")


@dataclass(frozen=True)
class Box:
    content: object


@pytest.mark.parametrize(
    "grow",
    [
        lambda depth: (depth, "x" * (100 * depth)),
        lambda depth: (depth, 1 << (800 * depth)),
        lambda depth: Box((((("x" * (100 * depth),),),),)),
        lambda depth: (depth, bytes(min(2**depth, 2**20))),
    ],
)
def test_the_memory_limit_counts_the_parts_of_states_that_grow(grow):
    made = []

    def successors(_):
        made.append(grow(len(made) + 1))
        return [(None, made[-1], 1)]

    limits = {"memory_limit": 2**23, "node_limit": 600}
    result = statewalk.search(grow(0), successors, lambda _: False, engine="a-star", **limits)
    assert result.stopped_by == "memory"
    assert 2**22 < sum(len(pickle.dumps(it)) for it in made) < 2**24


def test_a_part_that_all_states_share_counts_once():
    shared = tuple(str(it) for it in range(50_000))
    rules = (0, Box(shared).__repr__), lambda it: [(None, (it[0] + 1, it[1]), 1)]
    result = statewalk.search(*rules, lambda it: it[0] == 3000, engine="a-star", memory_limit=2**22)
    assert result.cost == 3000


def test_after_a_time_limit_most_states_are_freed_in_the_background():
    freed_by = []

    class State:
        def __del__(self):
            freed_by.append(threading.get_ident())

    def children(_):
        nonlocal count
        if count == 100_000:
            time.sleep(max(0, deadline + 0.1 - time.monotonic()))
        count += 1000
        return [(None, State(), 1) for _ in range(1000)]

    count, deadline = 0, time.monotonic() + 3
    result = statewalk.search(State(), children, lambda _: False, engine="a-star", time_limit=3)
    while len(freed_by) < count:
        time.sleep(0.01)
    assert result.stopped_by == "time" and freed_by.count(threading.get_ident()) < 20_000


def test_a_runner_goes_to_other_processes():
    runner = statewalk.Runner("floodit", set={"engine.kind": "beam"}, node_limit=10_000)
    boards = runner.generate(3)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        answers = [result.answer for [result] in pool.map(runner.solve, boards)]
    assert answers == [it.answer for it in runner.solve(boards)]


def test_states_that_are_dropped_in_bulk_are_freed_while_the_search_goes_on():
    alive, most = 0, 0

    class State:
        def __init__(self):
            nonlocal alive, most
            alive += 1
            most = max(most, alive)

        def __del__(self):
            nonlocal alive
            alive -= 1

    def children(_):
        return [(None, State(), 1) for _ in range(12_000)]

    engine = {"kind": "beam", "width": 1}
    result = statewalk.search(State(), children, lambda _: False, engine=engine, node_limit=10)
    assert result.expanded == 10 and most < 60_000
