import io
import json
import shlex
import subprocess

import pytest
from pypdf import PdfReader

BRIGHTNESS = "(name) => Number(getComputedStyle(document.body)[name].match(/\\d+/)[0])"


@pytest.fixture
def opened(page, report):
    page.goto((report / "report.html").as_uri())
    return page


def test_it_opens_with_the_answer(opened):
    summary = opened.locator("section").first.inner_text()
    assert "The best solutions come from" in summary and "The fastest is" in summary


def test_18_series_differ_without_colour_and_hide_by_mouse_or_keyboard(opened):
    legend = opened.locator("#cactus-plots svg").first.locator("[data-hides]")
    marks = legend.locator("path").evaluate_all(
        "(all) => all.map((it) => it.getAttribute('d') + it.classList)"
    )
    assert len(set(marks)) == 18
    lines = opened.locator("#cost-over-time [data-series=exact]").first
    legend.first.click()
    assert lines.is_hidden()
    legend.first.press("Space")
    assert lines.is_visible()


def test_runs_at_a_limit_sort_as_the_hardest(opened):
    opened.get_by_text("Expanded nodes", exact=True).press("Enter")
    sheet = opened.locator("#by-instance .sheet").last
    firsts = []
    for _ in range(2):
        sheet.get_by_role("button", name="weak").press("Enter")
        firsts.append(sheet.locator("tbody tr").first.locator("td").nth(2).inner_text())
    assert firsts[0].isdigit() and firsts[1] == "out of nodes"


def test_it_gives_each_runs_command(opened, statewalk, report):
    for label, choice in [
        ("Config", "beam weight=5, width=2"),
        ("Instance", "boards.txt#7"),
        ("Seed", "1"),
    ]:
        opened.locator("#repeat").get_by_label(label).select_option(label=choice)
    command = opened.locator("#command").inner_text()
    records = map(json.loads, statewalk("experiment", "export", report, "--json").splitlines())
    [record] = [it for it in records if it["command"] == command]
    assert (record["instance"], record["seed"], [*record["params"].values()]) == (
        "boards.txt#7",
        1,
        [5, 2],
    )
    again = json.loads(subprocess.run(shlex.split(command), capture_output=True).stdout)
    assert (again["moves"], again["expanded"]) == (record["moves"], record["expanded"])


def test_it_fits_a_phone_and_follows_a_dark_theme(opened):
    opened.set_viewport_size({"width": 390, "height": 800})
    opened.emulate_media(color_scheme="dark")
    assert opened.evaluate("document.documentElement.scrollWidth") == 390
    assert (
        opened.evaluate(BRIGHTNESS, "backgroundColor")
        < 50
        < 200
        < opened.evaluate(BRIGHTNESS, "color")
    )


def test_it_prints_with_no_table_cut_off(opened):
    text = "".join(it.extract_text() for it in PdfReader(io.BytesIO(opened.pdf(format="A4"))).pages)
    # Three blocks of columns for time and for nodes, and four for cost.
    assert text.count("boards.txt#60") == 10
    opened.set_viewport_size({"width": 680, "height": 900})
    opened.emulate_media(media="print")
    opened.evaluate("dispatchEvent(new Event('beforeprint'))")
    ends = opened.locator("table").evaluate_all(
        "(all) => all.map((it) => it.getBoundingClientRect().right)"
    )
    assert 0 < max(ends) <= 680


def test_a_filtered_table_says_so_in_print(opened):
    opened.locator("#by-instance input").first.fill("#6")
    text = "".join(it.extract_text() for it in PdfReader(io.BytesIO(opened.pdf(format="A4"))).pages)
    assert text.count("Only the 2 of 60 rows that contain “#6”.") == 4


def test_the_axes_follow_the_series_that_are_shown(opened):
    def ticks():
        return opened.locator("[data-axes]").evaluate_all("(all) => all.map((it) => it.innerHTML)")

    def toggle(entries):
        entries.evaluate_all("(all) => all.forEach((it) => it.dispatchEvent(new Event('click')))")

    at_first, plot = ticks(), opened.locator("#cactus-plots figure > svg").first
    line = plot.locator("[data-series=weak] polyline")
    others = plot.locator("[data-hides]:not([data-hides=weak])")
    before = line.evaluate("(it) => it.getBBox().width")
    toggle(others)
    # The frame is 400 wide, and its margins take 8%.
    assert before < 350 and 368 <= line.evaluate("(it) => it.getBBox().width") <= 372
    # The script must draw the same axes as the program, in every plot.
    toggle(others)
    for _ in range(2):
        toggle(opened.locator("#sweeps details figure:first-child [data-hides]"))
    assert ticks() == at_first


def test_a_sweep_has_intervals_and_marks_of_its_own(opened):
    def marks(section):
        paths = opened.locator(f"{section} [data-hides] path")
        return set(paths.evaluate_all("(all) => all.map((it) => it.getAttribute('d'))"))

    assert len(marks("#sweeps")) == 8 and not marks("#sweeps") & marks("#cactus-plots")
    plot = opened.locator("#sweeps svg[aria-label='expanded nodes against engine.width']")
    # Four bars and a line for each weight.
    assert plot.locator("[data-series]").count() == 4 * 5


def test_a_run_that_a_time_limit_cut_is_said_not_to_repeat(page, statewalk, tmp_path):
    hard = statewalk("generate", "tiles", "--set=puzzle.width=5")
    (tmp_path / "easy").write_text("1 4 2 3 0 5 6 7 8")
    (tmp_path / "hard").write_text(hard)
    (tmp_path / "e.toml").write_text(
        "inputs = ['easy', 'hard']\nseeds = [0, 1]\nlimits.time = '300ms'\n"
        "[[run]]\nconfig = 'tiles-manhattan'\n"
    )
    statewalk("experiment", "run", tmp_path / "e.toml", "--out", tmp_path)
    statewalk("experiment", "report", tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    for instance, is_cut in [("easy#1", False), ("hard#1", True)]:
        for seed in "01":
            page.locator("#repeat").get_by_label("Instance").select_option(label=instance)
            page.get_by_label("Seed").select_option(label=seed)
            assert ("A time limit cut this run" in page.inner_text("#repeat-a-run")) == is_cut
