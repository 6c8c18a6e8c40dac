"""Configs and experiments that name Python files."""

import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

import statewalk

COMMAND = Path(sys.executable).with_name("statewalk")
FILES = {
    "steps.py": """
import enum
Way = enum.Enum("Way", "UP")
PRICE = 1
""",
    "climb.py": """
from dataclasses import dataclass
import statewalk
import steps

@dataclass
class Climb(statewalk.Puzzle):
    top: int
    bottom: int = 0
    way = steps.Way.UP

    def start(self):
        return self.bottom

    def is_goal(self, height):
        return height == self.top

    def successors(self, height):
        assert self.top != 13 or height < 5, "unlucky"
        return [(it, height + it, steps.PRICE) for it in (1, 3) if height + it <= self.top]

    def third(self, height):
        return (self.top - height) / 3 * steps.PRICE

    def write(self, height):
        return f"{self.top} {height}"

    @classmethod
    def read(cls, text, factor=1):
        return [cls(*[int(it) * factor for it in line.split()]) for line in text.splitlines()]
""",
    "guess.py": """
def half(puzzle, height):
    from steps import Way
    assert puzzle.way is Way.UP
    return (puzzle.top - height) // 6

def zeros(rows):
    return [0] * len(rows)

def broken(rows):
    return 1 / 0
""",
    "climb.toml": """
[puzzle]
kind = "python"
file = "climb.py"
[heuristic]
kind = "python"
file = "guess.py"
function = "half"
admissible = true
""",
    "tops.txt": "10\n6\n",
    "e.toml": 'inputs = ["tops.txt"]\n[[run]]\nconfig = "climb.toml"\n',
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "own").mkdir()
    for name, text in FILES.items():
        (tmp_path / "own" / name).write_text(text)
    monkeypatch.chdir(tmp_path / "own")
    return tmp_path / "own"


def run(line, input="", status=0):
    ran = subprocess.run([COMMAND, *shlex.split(line)], input=input, capture_output=True, text=True)
    assert ran.returncode == status, ran.stderr
    return ran.stderr if status == 2 else ran.stdout


def records(line, **more):
    return [json.loads(it) for it in run(f"{line} --json", **more).splitlines()]


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


@pytest.mark.parametrize("price", [1, 0.5])
def test_every_command_takes_the_puzzle(price):
    edit("steps.py", "PRICE = 1", f"PRICE = {price}")
    solved = records("solve climb.toml tops.txt")
    assert [(it["status"], it.get("value", it["cost"])) for it in solved] == [
        ("optimal", 4 * price),
        ("optimal", 2 * price),
    ]
    assert (
        run("verify climb.py tops.txt -", "1 3 3 3\n3 3")
        == f"valid {4 * price:g}\nvalid {2 * price:g}\n"
    )
    assert [it["optimal_solutions"] for it in records("analyse climb.py tops.txt")] == ["4", "1"]
    assert run("analyse climb.py --hardest", "6") == "6 1\n"
    assert run("explore climb.py", "4") == "0 1\n1 2\n2 2\n"
    assert records("check climb.toml tops.txt")[0]["whole_instances"] == 2
    run("show climb.py tops.txt --out player.html")
    assert Path("player.html").stat().st_size > 0
    [result] = statewalk.solve("climb.toml", "3", set={"puzzle.args": {"factor": 3}})
    assert result.moves == ["3"] * 3 and "<svg" in result.svg()


def test_a_class_without_read_needs_no_input():
    edit("climb.py", "def read", "def other")
    assert run("solve climb.py --set puzzle.args.top=6") == "3 3\n"
    assert records("check climb.py --set puzzle.args.top=6")[0]["instances"] == 1
    assert "`read`" in run("solve climb.py tops.txt --set puzzle.args.top=6", status=2)
    assert "'top'" in run("solve climb.py", status=2)


def test_an_exception_costs_only_its_instance_and_names_its_line():
    ran = subprocess.run(
        [COMMAND, "solve", "climb.toml", "--json"], input="13\n6", capture_output=True, text=True
    )
    unlucky, other = map(json.loads, ran.stdout.splitlines())
    assert unlucky["error"].endswith("climb.py:19: AssertionError: unlucky")
    assert (unlucky["status"], other["cost"]) == ("unknown", 2)
    for command in ["explore climb.py", "check climb.py -", "analyse climb.py", "show climb.py"]:
        assert "climb.py:19: AssertionError" in run(command, "13", status=2), command


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("climb.py", "import steps", "import stairs"), "climb.py:4: ModuleNotFoundError"),
        (("steps.py", "PRICE = 1", "PRICE ="), "steps.py:4: SyntaxError"),
        (("climb.py", "(statewalk.Puzzle)", ""), "no subclass of statewalk.Puzzle"),
        (("climb.toml", '"half"', '"halve"'), "climb.toml:8: `heuristic.function`"),
        (("climb.toml", "guess.py", "gues.py"), "climb.toml:7: `heuristic.file`"),
        (("climb.toml", 'file = "guess.py"', ""), "no method 'half'"),
        (("tops.txt", "6", "six"), "climb.py:30: ValueError"),
    ],
)
def test_a_mistake_is_refused_with_its_place(change, cause):
    edit(*change)
    assert cause in run("solve climb.toml tops.txt", status=2)


def test_a_shipped_puzzle_takes_a_heuristic_from_a_file():
    keys = "--set heuristic.kind=python --set heuristic.file=guess.py --set engine.kind=a-star"
    line = f"solve tiles {keys} --set heuristic.admissible=true --set heuristic.function"
    assert records(f"{line}=zeros", input="1 2 0 3 4 5 6 7 8")[0]["status"] == "optimal"
    assert "guess.py:11: ZeroDivisionError" in run(f"{line}=broken", "1 0 2 3", status=2)


def stored():
    return sum(it.read_text().count('"status"') for it in Path("out").glob("**/*.jsonl"))


PHASES = """
[puzzle]
kind = "python"
file = "climb.py"
[[phase]]
engine = { kind = "greedy" }
heuristic = { kind = "python", function = "third" }
[[phase]]
engine = { kind = "a-star" }
[heuristic]
kind = "max"
of = [{ kind = "zero" }, { kind = "python", file = "guess.py", function = "half" }]
"""


@pytest.mark.filterwarnings("ignore:left out")
@pytest.mark.parametrize("config", [FILES["climb.toml"], PHASES], ids=["engine", "phases"])
def test_each_file_counts_by_its_content_and_runs_from_its_copy(config, folder, monkeypatch):
    def costs_and_runs():
        run("experiment run e.toml --out out --threads 1")
        return [it["cost"] for it in statewalk.load_experiment("out")], stored()

    Path("climb.toml").write_text(config)
    assert costs_and_runs() == ([4, 2], 2)
    monkeypatch.chdir(folder.rename(folder.with_name("moved")))
    assert costs_and_runs() == ([4, 2], 2)
    edit("guess.py", "// 6", "// 7")
    assert costs_and_runs() == ([4, 2], 4)
    edit("steps.py", "PRICE = 1", "PRICE = 5")
    assert costs_and_runs() == ([20, 10], 6)

    for name in ["climb.py", "steps.py", "guess.py"]:
        Path(name).unlink()
    again = shlex.split(statewalk.load_experiment("out")[0]["command"])
    assert json.loads(subprocess.run(again, capture_output=True, check=True).stdout)["cost"] == 20


@pytest.mark.slurm
def test_an_experiment_runs_on_slurm():
    assert "STATEWALK_SLURM" in os.environ, "run this test under .ci/slurm"
    run("experiment submit e.toml --out out --time-limit 20s --memory-limit 400MiB")
    edit("steps.py", "PRICE = 1", "PRICE = 5")
    while subprocess.run(["squeue", "--noheader"], capture_output=True, check=True).stdout:
        time.sleep(0.2)
    assert [it["cost"] for it in statewalk.load_experiment("out")] == [4, 2]
