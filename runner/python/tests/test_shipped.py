import json
import logging
import math
import pickle
import shlex
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import statewalk

COMMAND = Path(sys.executable).with_name("statewalk")
BOARD = [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
SAMPLES = [it for it in Path(__file__).parents[3].glob("configs/samples/*") if "24" not in it.name]
EIGHT = {"set": {"puzzle.width": 3}}


def command(*words, **more):
    return subprocess.run(
        [COMMAND, *words], capture_output=True, text=True, check=True, **more
    ).stdout


def test_results_have_the_fields_and_values_of_the_command():
    boards = statewalk.generate("floodit", 5, seed=3)
    assert "".join(boards) == command("generate", "floodit", "--count=5", "--seed=3")
    lines = command("solve", "floodit", "--json", input="".join(boards)).splitlines()
    for result, line in zip(statewalk.solve("floodit", boards), lines, strict=True):
        for name, value in json.loads(line).items():
            assert getattr(result, name) == value or name in {
                "instance",
                "seconds",
                "setup_seconds",
                "build_seconds",
                "improvements",
            }


def test_every_form_of_a_board_gives_one_answer(tmp_path):
    file = tmp_path / "board.txt"
    file.write_text("012\r\n120\r\n201", "utf-8-sig")
    array = np.array(BOARD)
    forms = ["012\n120\n201", ["012", "120", "201"], file, str(file), BOARD, [BOARD], array]
    for form in [*forms, array.astype(float), array[None], pd.DataFrame(BOARD)]:
        assert [it.cost for it in statewalk.solve("floodit", form)] == [4], form
    halves = np.array([[[0, 1, 0, 1], [1, 0, 1, 0]], [[0, 0, 0, 0], [0, 0, 0, 1]]])
    assert [(it.instance, it.cost) for it in statewalk.solve("floodit", halves)] == [
        ("list#1", 4),
        ("list#2", 1),
    ]
    for rows, cost in [([[2, 3, 1, 3]], 3), ([[2, 2], [2, 2], [1, 1], [1, 2], [2, 2], [3, 1]], 4)]:
        assert [it.cost for it in statewalk.solve("floodit", rows)] == [cost]
    assert statewalk.solve("sokoban", [[*"######"], [*"#@ $.#"], [*"######"]])[0].cost == 1
    assert statewalk.solve("tiles", [1, 0, 2, 3, 4, 5, 6, 7, 8])[0].cost == 1


def test_every_form_of_a_config_loads(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('[puzzle]\nkind = "floodit"\n[engine]\nkind = "bfs"')
    tables = {"puzzle": {"kind": "floodit"}, "engine": {"kind": "beam", "width": np.int64(50)}}
    for config in [file, str(file), tables]:
        assert statewalk.solve(config, BOARD, time_limit=math.inf)[0].cost == 4
    assert statewalk.solve("floodit", BOARD, max_cost=3)[0].status == "exceeds-max-cost"


@pytest.mark.parametrize(
    ("config", "given", "options", "kind", "cause"),
    [
        ("flodit", BOARD, {}, statewalk.Error, "floodit"),
        ("floodit", BOARD, {"set": {"engine.widht": 1}}, statewalk.Error, "width"),
        ("floodit", BOARD, {"time_limit": "soon"}, statewalk.Error, "soon"),
        ("floodit", BOARD, {"timelimit": 1}, TypeError, "timelimit"),
        ("floodit", BOARD, {"threads": 0}, ValueError, "threads"),
        ("floodit", "board.txt", {}, FileNotFoundError, "board.txt"),
        ("floodit", [[0, 1.5], [1, 0]], {}, ValueError, "1.5"),
        ("tiles", None, {}, TypeError, "needs an input"),
        ("floodit", {1, 2}, {}, TypeError, "set"),
        ("tiles", "1 1 2 3", {}, statewalk.Error, "text:1"),
        ("floodit", BOARD, {"heuristic": lambda rows: [1, 2, 3] * 9}, ValueError, "27 values"),
        ("floodit", BOARD, {"heuristic": lambda rows: rows[:, 0] * np.nan}, ValueError, "NaN"),
    ],
)
def test_a_mistake_is_an_exception_that_names_it(config, given, options, kind, cause):
    with pytest.raises(kind, match=cause):
        statewalk.solve(config, given, **options)


def test_results_suit_pandas_pickle_and_notebooks():
    results = statewalk.solve("floodit", "<&\n&>", set={"puzzle.palette": "<&>"})
    assert pd.DataFrame(results)[["status", "cost"]].values.tolist() == [["optimal", 2]]
    assert pickle.loads(pickle.dumps(results)) == results
    texts = [it.text for it in ElementTree.fromstring(results[0]._repr_svg_()).iter()]
    assert "move 2: >" in texts and "<canvas" in results[0].player()
    assert ElementTree.fromstring(results._repr_html_())[0][1][-1].text == results[0].answer


def test_the_other_commands_give_known_answers(caplog):
    hardest = "8 0 6 5 4 7 2 3 1"
    assert max(enumerate(statewalk.explore("tiles", **EIGHT).layers)) == (31, 2)
    assert statewalk.hardest("tiles", **EIGHT).cost == 31
    [analysis] = statewalk.analyse("tiles", hardest, solutions=3)
    assert (analysis.cost, analysis.optimal_solutions, len(analysis.solutions)) == (31, 40, 3)
    [result] = statewalk.solve("tiles", hardest)
    verdicts = statewalk.verify("tiles", [hardest] * 3, [result, result.moves, result.moves[1:]])
    assert [(bool(it), it.cost) for it in verdicts] == [(True, 31), (True, 31), (False, None)]
    easy = statewalk.generate("tiles", 3, min_cost=10, max_cost=12, **EIGHT)
    assert all(10 <= it.cost <= 12 for it in statewalk.solve("tiles", easy))
    with caplog.at_level(logging.INFO, "statewalk"), pytest.warns(statewalk.Note):
        statewalk.solve("tiles", f"My hardest board\n{hardest}")
    assert "text:1" in caplog.text


def test_analyse_lists_solutions_within_a_slack():
    moves = {"puzzle.moves": ["R", "U"]}
    [found] = statewalk.analyse("cube", "R U R' U R U2 R'", solutions=5, slack=6, set=moves)
    assert found.solutions[0] == "R U2 R' U' R U' R'"
    assert found.solution_costs == [len(it.split()) for it in found.solutions]
    assert len(set(found.solutions)) > 1 and max(found.solution_costs) <= 13
    with pytest.raises(ValueError, match="needs `solutions`"):
        statewalk.analyse("cube", "R", slack=1)
    with pytest.raises(ValueError, match="0 or more"):
        statewalk.analyse("cube", "R", solutions=1, slack=-1)


def test_what_the_command_prints_comes_as_a_warning_or_a_field():
    tour = "2\n0 5\n1e9 0\n0 inf\n0 inf"
    for call, part in [
        (lambda: statewalk.solve("tsptw", f"Two towns\n{tour}"), "title"),
        (lambda: statewalk.Runner("tiles", set={"engine.kind": "bfs"}), "no effect"),
        (lambda: statewalk.explore("tsptw", [tour, tour]), "first of 2"),
        (lambda: statewalk.hardest("tsptw", tour, max_cost=3), "limits.cost"),
    ]:
        with pytest.warns(statewalk.Note, match=part) as caught:
            call()
        assert caught[0].filename == __file__
    assert "missing roads" in repr(statewalk.solve("tsptw", tour)[0])
    endless = 0, lambda it: [(0, it + 1, 1)], lambda _: False
    assert "engine.width" in statewalk.search(*endless, engine="beam", node_limit=9).hint


@pytest.mark.parametrize(
    "engine", [{"kind": "a-star", "batch": 64}, {"kind": "ida-star"}, {"kind": "beam"}]
)
def test_a_learned_heuristic_runs_on_the_callers_thread_and_proves_only_if_admissible(engine):
    near = statewalk.explore("tiles", states=True, node_limit=3000, **EIGHT)
    assert near.stopped_by == "nodes" and np.bincount(near.depths).tolist() == near.layers
    known = {row.tobytes(): depth for row, depth in zip(near.states, near.depths, strict=True)}
    threads, longest = set(), [0]

    def perimeter(rows):
        threads.add(threading.get_ident())
        longest[0] = max(longest[0], len(rows))
        return [known.get(row.tobytes(), len(near.layers)) for row in rows]

    boards = statewalk.generate("tiles", 3, min_cost=19, max_cost=20, **EIGHT)
    optima = [it.cost for it in statewalk.solve("tiles", boards)]
    runner = statewalk.Runner("tiles", set={"engine": engine})
    proved = runner.solve(boards, heuristic=perimeter, admissible=True)
    assert [it.cost for it in proved] == optima and threads == {threading.get_ident()}
    assert longest[0] > (64 if "batch" in engine else 1)
    if engine["kind"] == "a-star":
        assert {it.status for it in proved} == {"optimal"}
        assert {it.status for it in runner.solve(boards, heuristic=perimeter)} == {"solved"}


@pytest.mark.parametrize(
    "sample", [it for it in SAMPLES if it.suffix != ".toml"], ids=lambda it: it.stem
)
def test_each_puzzle_gives_the_states_of_a_solution_as_distinct_rows(sample):
    # A first solution may pass a state twice.
    config = sample.stem + ("-optimal" if sample.stem in {"cube", "sokoban", "tiles"} else "")
    given = sample / "cottage.pddl" if sample.is_dir() else sample
    result = max(
        statewalk.solve(config, given, time_limit=20, node_limit=20_000),
        key=lambda it: len(it.moves or []),
    )
    states, to_go = result.labelled_states()
    assert len(np.unique(states, axis=0)) == len(states) == len(to_go) > 1
    assert to_go[0] == pytest.approx(result.cost if result.value is None else result.value)


def test_the_command_runs_an_experiment_that_loads_and_repeats(tmp_path):
    (tmp_path / "boards.txt").write_text("".join(statewalk.generate("floodit", 2)))
    (tmp_path / "e.toml").write_text('inputs = ["boards.txt"]\n[[run]]\nconfig = "floodit-beam"')
    command("experiment", "run", "e.toml", "--out", "out", cwd=tmp_path)
    records = statewalk.load_experiment(tmp_path / "out")
    exported = command("experiment", "export", tmp_path / "out", "--json")
    assert records == [json.loads(line) for line in exported.splitlines()] and len(records) == 2
    again = subprocess.run(shlex.split(records[1]["command"]), capture_output=True, check=True)
    assert json.loads(again.stdout)["moves"] == records[1]["moves"]


def test_an_array_keeps_its_shape():
    def size(config, rows):
        [result] = statewalk.solve(config, rows, node_limit=1)
        return result.details["size"]

    assert size("lights-out", np.zeros((1, 9), int)) == "9x1"
    assert size("lights-out", np.zeros((9, 9), bool)) == "9x9"
    assert size("floodit", [list("rgbyrgbyrgbyrgby")] * 3) == "16x3"
    assert size("tiles", [[0, 1, 2, 3]]) == "4x1"
    assert size("samegame", [[1, 2, -1, "."]]) == "4x1"
    assert size("hanoi", [[3, 1], [], [2], []]) == "3 discs, 4 pegs"
    assert [it.cost for it in statewalk.solve("cube", [["R", "U'"], ["F"]])] == [2, 1]
