"""Tests of the report and the player against Chromium, SciPy and pdflatex."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

BINARY = os.environ.get("STATEWALK_BINARY") or Path(__file__).parents[3] / "target/debug/statewalk"

EXPERIMENT = """
inputs = ["boards.txt"]
seeds = [0, 1]
limits.time = "50s"

[[run]]
name = "exact"
config = "floodit-optimal"

[[run]]
name = "weak"
config = "floodit-beam"
set.limits.nodes = 140

[[run]]
name = "beam"
config = "floodit-beam"
sweep = { "heuristic.weight" = [1, 5, 20, 80], "engine.width" = [1, 2, 6, 16] }
"""


@pytest.fixture(scope="session")
def statewalk():
    def run(*words, status=0):
        ran = subprocess.run([BINARY, *words], stdout=subprocess.PIPE, text=True)
        assert ran.returncode == status
        return ran.stdout

    return run


@pytest.fixture(scope="session")
def report(statewalk, tmp_path_factory):
    """The folder of a report on 18 configs and 60 boards."""
    folder = tmp_path_factory.mktemp("report")
    boards = statewalk(
        "generate", "floodit", "--count=60", "--set=puzzle.width=10", "--set=puzzle.height=10"
    )
    (folder / "boards.txt").write_text(boards)
    (folder / "e.toml").write_text(EXPERIMENT)
    statewalk("experiment", "run", folder / "e.toml", "--out", folder)
    statewalk("experiment", "report", folder)
    return folder


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors
