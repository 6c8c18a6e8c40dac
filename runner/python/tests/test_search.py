import itertools
import math
import random

import networkx as nx
import pytest

import statewalk

EXACT = [
    "a-star",
    "ida-star",
    "bidirectional",
    "branch-and-bound",
    "bts",
    "ara-star",
    "anytime-beam",
    "rectangle",
]


def count_up(number):
    yield "+1", number + 1, 1
    yield "*2", number * 2, 1


def random_graph(seed):
    rng = random.Random(seed)
    graph = nx.gnp_random_graph(rng.randint(1, 12), rng.uniform(0.1, 0.4), seed, directed=True)
    weights = [lambda: rng.randint(0, 9), rng.random, lambda: rng.choice([1, 1, 2, 0.5])][seed % 3]
    nx.set_edge_attributes(graph, {edge: weights() for edge in graph.edges}, "weight")
    return graph, rng.randrange(len(graph)), rng


def edges_of(adjacency):
    return lambda node: [([node, it], it, arc["weight"]) for it, arc in adjacency[node].items()]


def test_it_agrees_with_networkx_on_1000_random_graphs():
    for seed in range(1000):
        graph, goal, rng = random_graph(seed)
        exact = nx.single_source_dijkstra_path_length(graph.reverse(), goal)
        estimates = {it: exact.get(it, math.inf) * rng.choice([1, 0.3]) for it in graph}
        for engine in ["a-star", rng.choice(EXACT), {"batch": 3}]:
            result = statewalk.search(
                0,
                edges_of(graph.succ),
                goal.__eq__,
                heuristic=estimates.get,
                admissible=True,
                engine=engine,
                goals=[goal],
                predecessors=edges_of(graph.pred),
            )
            assert result.status == ("optimal" if 0 in exact else "unsolvable"), (seed, engine)
            if 0 in exact:
                assert result.value == pytest.approx(exact[0], abs=1e-9), (seed, engine)
                assert (result.states[0], result.states[-1]) == (0, goal)
                assert result.moves == [list(it) for it in itertools.pairwise(result.states)]
                assert seed % 3 or result.cost == exact[0]


def test_only_an_admissible_heuristic_proves():
    def run(**more):
        return statewalk.search(1, count_up, lambda it: it == 100, **more)

    assert (run().status, run().cost) == ("optimal", 8)
    assert run(heuristic=lambda it: 0.5, engine="a-star").status == "solved"
    # `auto` ranks with such a heuristic, and proves without it.
    misled = run(heuristic=lambda it: 0 if it % 2 else 50)
    assert (misled.status, misled.cost) == ("optimal", 8)
    assert (
        run(
            heuristic=lambda many: [0] * len(many),
            batched=True,
            admissible=True,
            engine={"batch": 8},
        ).cost
        == 8
    )
    assert run(max_cost=7).status == "exceeds-max-cost"
    assert run(engine={"kind": "beam", "width": 500}).states[-1] == 100


@pytest.mark.parametrize(
    "limit", [{"time_limit": 0.05}, {"node_limit": 50}, {"memory_limit": "1MiB"}]
)
def test_a_limit_ends_an_endless_search(limit):
    # Out of memory, `auto` would go on with IDA*.
    engine = "a-star" if "memory_limit" in limit else None
    result = statewalk.search(1, count_up, lambda _: False, engine=engine, **limit)
    assert (result.status, result.stopped_by[:4]) == ("unknown", next(iter(limit))[:4])


def test_states_that_grow_count_toward_the_memory_limit():
    result = statewalk.search(
        (),
        lambda it: [(0, (*it, 0), 1)],
        lambda _: False,
        engine="a-star",
        memory_limit=2**23,
        node_limit=5000,
    )
    # A tuple takes 8 bytes an item.
    assert result.stopped_by == "memory" and 4 * result.expanded**2 < 1.5 * 2**23


def test_equal_states_may_list_their_moves_in_any_order():
    rng = random.Random(1)

    def shuffled(number):
        return rng.sample([(-1, number - 1, 3), (-2, number - 2, 3), (1, number + 1, 1)], 3)

    for engine in ["a-star", "beam", "ida-star"]:
        assert statewalk.search(9, shuffled, (1).__eq__, engine=engine).moves == [-2] * 4


def test_a_depth_first_search_goes_deeper_than_one_stack():
    depth = 20_000
    result = statewalk.search(
        0,
        lambda it: [(None, it + 1, 1)],
        depth.__eq__,
        heuristic=lambda it: depth - it,
        admissible=True,
        engine="ida-star",
    )
    assert (result.status, result.cost) == ("optimal", depth)


@pytest.mark.parametrize("unit", [1, 0.25])
def test_a_knapsack_is_maximised_and_dominance_saves_work(unit):
    rng = random.Random(2)
    items = [(rng.randint(1, 30), rng.randint(1, 30) * unit) for _ in range(12)]
    subsets = (it for size in range(13) for it in itertools.combinations(items, size))
    best = max(sum(v for _, v in it) for it in subsets if sum(w for w, _ in it) <= 70)

    def choose(state):
        place, load = state
        yield "leave", (place + 1, load), 0
        yield "take", (place + 1, load + items[place][0]), items[place][1]

    def run(**more):
        return statewalk.search(
            (0, 0),
            choose,
            lambda it: it[0] == 12,
            is_dead_end=lambda it: it[1] > 70,
            maximise=True,
            best_to_come=lambda it: 5 + sum(v for _, v in items[it[0] :]),
            bonus=lambda _: 5,
            **more,
        )

    plain, pruned = run(), run(dominance=lambda it: (it[0], [it[1]]))
    assert [(it.status, it.value) for it in [plain, pruned]] == [("optimal", best + 5)] * 2
    assert pruned.expanded < plain.expanded


@pytest.mark.parametrize(
    ("start", "successors", "more", "kind", "cause"),
    [
        ([], count_up, {}, TypeError, "unhashable"),
        (1, lambda _: [("a", [], 1)], {}, TypeError, "unhashable"),
        (1, lambda _: [("a", 2, -1)], {}, ValueError, "'a'.*-1.*negative"),
        (1, lambda _: [("a", 2, math.nan)], {}, ValueError, "not finite"),
        (1, lambda _: [("a", 2, "3")], {}, TypeError, "no number"),
        (1, lambda _: [(2, 1)], {}, TypeError, r"\(move, state, cost\)"),
        (1, count_up, {"engine": "astar"}, statewalk.Error, "a-star"),
        (1, count_up, {"engine": {"kind": "beam", "widht": 1}}, statewalk.Error, "width"),
        (1, count_up, {"engine": "bidirectional"}, ValueError, "predecessors"),
        (
            1,
            count_up,
            {"heuristic": lambda _: None, "admissible": True},
            TypeError,
            "heuristic gives None",
        ),
        (1, count_up, {"dominance": lambda it: it}, ValueError, "dominance must give"),
        (1, count_up, {"maximize": True}, TypeError, "did you mean 'maximise'"),
        (
            1,
            count_up,
            {"maximise": True, "best_to_come": lambda _: 0},
            statewalk.Error,
            "best_to_come",
        ),
    ],
)
def test_a_mistake_is_an_exception_that_names_it(start, successors, more, kind, cause):
    with pytest.raises(kind, match=cause):
        statewalk.search(start, successors, lambda it: it == 100, **more)


def test_check_refutes_with_a_real_counterexample():
    def take(stones):
        return [(f"take {it}", stones - it, 1) for it in (1, 2) if it <= stones]

    def check(heuristic, **more):
        return statewalk.check(9, take, lambda it: it == 0, heuristic=heuristic, **more)

    assert check(lambda it: it / 2, consistent=True).whole
    with pytest.raises(statewalk.Counterexample, match="the estimate is 4") as caught:
        check(lambda it: 4 * (it == 5))
    assert (caught.value.law, caught.value.state, caught.value.moves) == (
        "admissible",
        5,
        ["take 2"] * 2,
    )
    for law, more in [
        ("consistent", {"consistent": True}),
        ("dead-end", {"is_dead_end": (3).__eq__}),
    ]:
        with pytest.raises(statewalk.Counterexample) as caught:
            check(lambda it: 3 * (it == 5), **more)
        assert caught.value.law == law
