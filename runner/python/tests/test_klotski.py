"""The manual's Klotski on the classic board, whose figures are published."""

import json
import os
import runpy
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from manual import ROOT, write_files

import statewalk

COMMAND = Path(sys.executable).with_name("statewalk")
CLASSIC = "bAAc bAAc deef dghf i..j"


@pytest.fixture
def folder(tmp_path):
    write_files(ROOT / "docs/python.md", tmp_path)
    return tmp_path


@pytest.fixture
def klotski(folder):
    return runpy.run_path(folder / "klotski.py")["Klotski"]


def test_it_has_116_steps_a_count_a_hint_and_a_player(klotski):
    puzzle = klotski(CLASSIC)
    [result] = statewalk.solve(puzzle, time_limit=250)
    assert (result.status, result.cost) == ("optimal", 116)
    assert result.answer.split()[-1] in result.player()
    [analysis] = statewalk.analyse(puzzle)
    assert (analysis.cost, analysis.optimal_solutions) == (116, 4_112_640_000)
    assert analysis.first_moves[result.answer.split()[0]] == 116


def test_it_gets_a_bound_from_a_board_without_the_small_blocks(klotski):
    class Simplified(klotski):
        def simplify(self, blocks):
            return frozenset(it for it in blocks if len(it) > 1)

        is_simplified_goal = klotski.is_goal

    [result] = statewalk.solve(Simplified(CLASSIC), engine="a-star")
    assert (result.status, result.cost) == ("optimal", 116)
    # The large block is three steps from the exit.
    assert result.initial_estimate > 3


@pytest.mark.skipif(sys.platform == "win32", reason="it kills a process group")
def test_its_experiment_survives_a_kill_and_writes_a_report(folder):
    (folder / "boards.txt").write_text(CLASSIC.replace(" ", "\n"))
    (folder / "boards.optimal").write_text("116")
    words = [COMMAND, "experiment", "run", "compare.toml", "--out=out", "--threads=1"]

    def stored():
        return sum(it.read_text().count('"status"') for it in folder.glob("out/**/*.jsonl"))

    with subprocess.Popen(
        words, cwd=folder, stderr=subprocess.DEVNULL, start_new_session=True
    ) as first:
        while not stored():
            assert first.poll() is None
            time.sleep(0.02)
        os.killpg(first.pid, signal.SIGKILL)
    assert stored() == 1

    for command in [words, [COMMAND, "experiment", "report", "out"]]:
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
    records = statewalk.load_experiment(folder / "out")
    assert [(it["status"], it["cost"]) for it in records] == [("optimal", 116)] * 2
    assert stored() == 2 and len({json.dumps(it["params"]) for it in records}) == 2
    assert "function=blocked" in (folder / "out/report.html").read_text("utf-8")
