"""Puzzles as classes, against NetworkX."""

import math
import pickle
import random
from itertools import product
from xml.etree import ElementTree

import networkx as nx
import pytest

import statewalk


class Network(statewalk.Puzzle):
    def __init__(self, seed):
        rng = random.Random(seed)
        size = rng.randint(2, 10)
        self.graph = nx.gnp_random_graph(size, rng.uniform(0.2, 0.5), seed, directed=True)
        unit = [1, 0.25][seed % 2]
        for edge in self.graph.edges.values():
            edge["weight"] = unit * rng.randint(1, 3)
        self.goal = size - 1

    def start(self):
        return 0

    def is_goal(self, node):
        return node == self.goal

    def successors(self, node):
        return [(f"to {it}", it, arc["weight"]) for it, arc in self.graph.succ[node].items()]


def worth(it):
    return it.cost if it.value is None else it.value


def test_every_command_agrees_with_networkx():
    for seed in range(150):
        puzzle = Network(seed)
        graph, goal = puzzle.graph, puzzle.goal
        to_goal = nx.single_source_dijkstra_path_length(graph.reverse(), goal)
        depths = nx.single_source_shortest_path_length(graph, 0)
        space = statewalk.explore(puzzle, states=True)
        assert dict(zip(space.states, space.depths, strict=True)) == depths, seed
        assert statewalk.check(puzzle).whole

        [result], [analysis] = statewalk.solve(puzzle), statewalk.analyse(puzzle, solutions=99)
        hardest = statewalk.hardest(puzzle)
        if 0 not in to_goal:
            assert (result.status, analysis.optimal_solutions) == ("unsolvable", 0), seed
            assert not statewalk.verify(puzzle, result)[0] and hardest.hardest == []
            continue
        paths = list(nx.all_shortest_paths(graph, 0, goal, "weight"))
        assert (result.status, result.value) == ("optimal", to_goal[0]) and result.states in paths
        assert (analysis.cost, analysis.optimal_solutions) == (result.cost, len(paths)), seed
        assert set(analysis.solutions) == {" ".join(f"to {n}" for n in it[1:]) for it in paths}
        assert (analysis.first_move_values or analysis.first_moves) == {
            move: cost + to_goal[after] if after in to_goal else None
            for move, after, cost in puzzle.successors(0)
        }, seed
        answers = [result, result.answer, result.moves, result.moves[:-1]]
        verdicts = statewalk.verify([puzzle] * 4, answers)
        assert [worth(it) for it in verdicts] == [to_goal[0]] * 3 + [None], seed
        farthest = max(to_goal.get(it, -1) for it in depths)
        assert worth(hardest) == farthest
        assert set(hardest.hardest) == {it for it in depths if to_goal.get(it) == farthest}


class Dials(statewalk.Puzzle):
    """Turn each dial up to the top, in steps of 1 or 2. A dial goes round."""

    def __init__(self, count=3, top=5):
        self.count, self.top = count, top

    def start(self):
        return (0,) * self.count

    def is_goal(self, dials):
        return set(dials) == {self.top}

    def successors(self, dials, steps=(1, 2)):
        for (place, dial), step in product(enumerate(dials), steps):
            if dial is not None:
                turned = (dial + step) % (self.top + 1)
                yield (place, step), (*dials[:place], turned, *dials[place + 1 :]), 1


def dials_with(**members):
    return type("Dials", (Dials,), members)


BACKWARD = {
    "goals": lambda self: [(self.top,) * self.count],
    "predecessors": lambda self, dials: self.successors(dials, (-1, -2)),
}
PIECES = {
    **BACKWARD,
    "pieces": lambda _, dials: dials,
    "forget": lambda _, dials, place: (*dials[:place], None, *dials[place + 1 :]),
    "place_count": 6,
    "moves_one_piece": True,
}
SIMPLER = {
    "simplify": lambda _, dials: (*dials[:-1], None),
    "is_simplified_goal": lambda self, dials: self.is_goal(dials[:-1]),
}
SORTED = {"canonical": lambda _, dials: tuple(sorted(dials))}
ONE_BY_ONE = {
    "first_solution": lambda self, dials: [
        (place, 1) for place, dial in enumerate(dials) for _ in range(self.top - dial)
    ]
}


@pytest.mark.parametrize(("members", "estimate"), [(PIECES, 12), (SIMPLER, 9), (SORTED, 0)])
def test_knowledge_saves_work_and_keeps_the_optimum(members, estimate):
    puzzle = dials_with(**members)(4)
    assert statewalk.check(puzzle).whole
    blind, informed = statewalk.solve([Dials(4), puzzle], engine="a-star")
    assert (informed.status, informed.cost, blind.cost) == ("optimal", 12, 12)
    assert informed.initial_estimate == estimate and informed.expanded < 0.9 * blind.expanded
    assert all(statewalk.verify(Dials(4), [informed.moves]))


@pytest.mark.parametrize("engine", ["auto", "ida-star", "bfs", "bidirectional", "novelty", "beam"])
def test_all_knowledge_goes_together(engine):
    puzzle = dials_with(**PIECES, **SORTED, **ONE_BY_ONE)()
    [result] = statewalk.solve(puzzle, engine=engine)
    assert result.states[-1] == (5, 5, 5) and result.lower_bound <= 9 <= result.cost


def test_auto_derives_a_bound_from_the_goals():
    class Line(statewalk.Puzzle):
        def start(self):
            return "0"

        def is_goal(self, place):
            return place == "20000"

        def goals(self):
            return ["20000"]

        def successors(self, place):
            return [(step, str(int(place) + step), 1) for step in (-1, 1)]

        predecessors = successors

    [result] = statewalk.solve(Line(), time_limit=250)
    assert (result.status, result.cost) == ("optimal", 20_000) and result.initial_estimate > 0


def test_a_first_solution_is_the_first_answer():
    [result] = statewalk.solve(dials_with(**ONE_BY_ONE)(12), soft_time=0)
    first = result.improvements[0]
    assert (first["phase"], first["cost"]) == ("first-solution", 60)


@pytest.mark.parametrize(
    ("members", "law"),
    [
        ({**SIMPLER, "is_simplified_goal": Dials.is_goal}, "simplification"),
        (
            {**SIMPLER, "simplify": lambda _, it: (it[0] if it[2] else 0, it[1], None)},
            "simplification",
        ),
        ({"canonical": lambda _, it: (max(it[0], 1), *it[1:])}, "symmetry"),
        ({"canonical": lambda _, it: it[::-1]}, "symmetry"),
        ({**PIECES, "pieces": lambda _, it: [dial and dial // 2 for dial in it]}, "pieces"),
        ({"progress": lambda _, it: sum(it)}, "progress"),
        ({"first_solution": lambda *_: [(0, 1)]}, "first-solution"),
        ({"heuristic": lambda _, it: 15 - sum(it), "admissible": True}, "admissible"),
    ],
)
def test_check_refutes_a_false_promise(members, law):
    with pytest.raises(statewalk.Counterexample) as caught:
        statewalk.check(dials_with(**members)())
    assert caught.value.law == law


@pytest.mark.parametrize(
    ("members", "kind", "cause"),
    [
        ({"start": lambda _: [0, 0]}, TypeError, r"state \[0, 0\] .* tuple\(…\) for a list"),
        ({"successors": lambda *_: [(0, ({},), 1)]}, TypeError, r"state \({},\) .* for a dict"),
        ({"simplify": SIMPLER["simplify"]}, ValueError, "is_simplified_goal"),
        ({**PIECES, "place_count": 3}, ValueError, "pieces must give 3 places"),
        ({"first_solution": lambda *_: ["north"]}, ValueError, "plays 'north'"),
        ({"progress": lambda *_: -1}, ValueError, "progress must give"),
        ({"__init__": lambda self: setattr(self, "start", 3)}, TypeError, "self.start hides"),
    ],
)
def test_a_mistake_is_an_exception_that_names_it(members, kind, cause):
    with pytest.raises(kind, match=cause):
        statewalk.solve(dials_with(**members)())


def test_data_is_not_taken_for_a_method_and_a_class_not_for_a_puzzle():
    puzzle = Dials()
    puzzle.goals, puzzle.features, puzzle.context_count = {1}, [2], None
    assert statewalk.solve(puzzle)[0].cost == 9
    with pytest.raises(TypeError, match=r"such as Dials\(\)"):
        statewalk.solve(Dials)


@pytest.mark.parametrize(
    "command",
    [
        statewalk.solve,
        statewalk.analyse,
        statewalk.explore,
        statewalk.hardest,
        statewalk.check,
        lambda puzzle: statewalk.verify(puzzle, "(0, 1) (0, 2) (0, 2)"),
    ],
)
def test_an_exception_comes_out_of_every_command(command):
    def successors(self, dials):
        return Dials.successors(self, dials) if dials[0] != 3 else {}["boom"]

    with pytest.raises(KeyError, match="boom"):
        command(dials_with(successors=successors)())


def test_a_heuristic_that_is_no_bound_is_named_in_the_hint():
    [result] = statewalk.solve(Dials(), heuristic=lambda it: 15 - sum(it), engine="a-star")
    assert result.status == "solved" and "admissible" in result.hint


def test_a_notebook_draws_the_solution_and_text_stays_text():
    members = {
        "picture": lambda _, dials: [["<&>", *dials], [None]],
        "fills": {"<&>": "#123456"},
        "move_name": lambda *_: "</script>",
        "describe": lambda _, dials, move: f"Dial {move[0]} turns by {move[1]}.",
    }
    results = statewalk.solve(dials_with(**members)(2, 3))
    [result] = results
    text = "".join(ElementTree.fromstring(result._repr_svg_()).itertext())
    assert "<&>" in text and "#123456" in result.svg()
    assert result.player().count("</script>") == statewalk.solve(Dials())[0].player().count(
        "</script>"
    )
    # All moves have one name, and yet the answer is read back as it was meant.
    assert statewalk.verify(dials_with(**members)(2, 3), [result.answer])[0].cost == 4
    assert all("<img" in it._repr_html_() for it in [result, results])
    assert pickle.loads(pickle.dumps(results)) == results

    short = statewalk.search(0, lambda it: [("+", it + 1, 0.5)], (2).__eq__, picture="n={}".format)
    assert "n=2" in short.svg()
    with pytest.raises(ZeroDivisionError):
        statewalk.search(0, lambda it: [("+", it + 1, 1)], bool, picture=lambda it: 1 / it).svg()


@pytest.mark.parametrize("unit", [1, 0.1])
@pytest.mark.parametrize("dead_ends", [True, False])
def test_best_to_come_may_be_minus_infinity(unit, dead_ends):
    rng = random.Random(3)
    items = [(rng.randint(1, 9), rng.randint(-3, 9) * unit) for _ in range(8)]

    class Knapsack(statewalk.Puzzle):
        maximise = True

        def start(self):
            return 0, 0

        def is_goal(self, state):
            return state == (8, 20)

        def successors(self, state):
            place, load = state
            for weight, value in items[place : place + 1]:
                yield "leave", (place + 1, load), 0
                yield "take", (place + 1, load + weight), value

        def best_to_come(self, state):
            place, load = state
            is_open = load <= 20 <= load + sum(weight for weight, _ in items[place:])
            return sum(max(value, 0) for _, value in items[place:]) if is_open else -math.inf

    choices = (
        [it for it, bit in zip(items, bits, strict=True) if bit]
        for bits in product([0, 1], repeat=8)
    )
    best = max(sum(v for _, v in it) for it in choices if sum(w for w, _ in it) == 20)
    keys = {"pruning.dead_ends": dead_ends}
    [result], [analysis] = statewalk.solve(Knapsack(), set=keys), statewalk.analyse(Knapsack())
    assert result.status == "optimal" and [result.value, analysis.value] == pytest.approx(
        [best] * 2
    )
    assert statewalk.check(Knapsack()).whole
    hopeless = {"maximise": True, "best_to_come": lambda _: -math.inf}
    rules = 0, lambda it: [("+", it + 1, unit)] * (it < 3), (3).__eq__
    assert statewalk.search(*rules, **hopeless).status == "unsolvable"
    with pytest.raises(statewalk.Counterexample):
        statewalk.check(*rules, **hopeless)
