"""The summary against the tables and plots below it."""

import re
from pathlib import Path

import pandas as pd
import pytest

BOARDS = Path(__file__).parents[3] / "configs/experiments/tiles-boards.txt"


def summary_of(page, folder):
    page.goto((folder / "report.html").as_uri())
    return page.locator("#summary").inner_text()


def table(folder, name):
    return pd.read_csv(folder / f"report/{name}.csv")


@pytest.mark.parametrize("baseline", ["exact", "beam weight=20, width=6"])
def test_it_follows_from_the_tables(page, statewalk, report, baseline):
    statewalk("experiment", "report", report, "--baseline", baseline)
    summary = summary_of(page, report)
    cost, effort, paired, leads = (
        table(report, it).set_index("config") for it in ["cost", "effort", "comparisons", "leads"]
    )
    statewalk("experiment", "report", report)

    gap, time = cost["mean gap %"], effort["time (s)"]
    assert f"The fastest is “{time.idxmin()}”" in summary
    assert f"“{time[gap == gap.min()].idxmin()}”" in re.search("The best solutions.*", summary)[0]
    is_beaten = [((time < time[it]) & (gap <= gap[it])).any() for it in time.index]
    front = time[[not it for it in is_beaten]].sort_values().index
    assert re.findall("“(.*?)”", re.search("In the plot.*", summary)[0]) == list(front)

    with_baseline = 0
    for config, lead in leads.iterrows():
        assert (lead.p < 0.05) == (lead.lead in ["sure", "leader is behind"])
        if baseline in [config, lead.leader]:
            other = lead.leader if config == baseline else config
            assert lead.p == paired[f"{lead['in']} p"][other]
            with_baseline += 1
    assert with_baseline >= 2
    for figure, start in [("cost", "The best solutions"), ("time", "The fastest is")]:
        own = leads[(leads["in"] == figure) & (leads.lead == "may be chance")].index
        said = re.search(f"^{start}.*Its lead over (.*) may be chance", summary, re.MULTILINE)
        named = re.findall("“(.*?)”", said[1]) if said else []
        assert named == list(own) or said[1] == f"{len(own)} configs"


def test_solving_the_most_is_not_having_the_best_solutions(page, statewalk, tmp_path):
    (tmp_path / "e.toml").write_text(f"""
        inputs = ['{BOARDS}']
        limits.nodes = 30000
        [[run]]
        name = "tiles"
        config = "tiles-manhattan"
        sweep = {{ "engine.kind" = ["ida-star", "greedy"] }}""")
    statewalk("experiment", "run", tmp_path / "e.toml", "--out", tmp_path)
    statewalk("experiment", "report", tmp_path)
    summary = summary_of(page, tmp_path)
    assert "“tiles engine=greedy” solves the most: 50 of 50" in summary
    assert "The best solutions come from “tiles engine=ida-star”. Its mean gap is 0.00%" in summary


def test_the_last_of_22_configs_is_plotted_if_it_wins(page, statewalk, report, tmp_path):
    (tmp_path / "e.toml").write_text(f"""
        inputs = ['{report / "boards.txt"}']
        [[run]]
        config = "floodit-beam"
        set = {{ "engine.width" = 1 }}
        sweep = {{ "heuristic.weight" = {list(range(1, 22))} }}
        [[run]]
        name = "exact"
        config = "floodit-optimal"
        """)
    statewalk("experiment", "run", tmp_path / "e.toml", "--out", tmp_path)
    statewalk("experiment", "report", tmp_path)
    summary = summary_of(page, tmp_path)
    assert "The best solutions come from “exact”" in summary and " more" not in summary
    for section in ["quality-against-time", "cactus-plots", "cost-over-time"]:
        legend = page.locator(f"#{section} figure > svg").first.locator("[data-hides]")
        labels = legend.evaluate_all("(all) => all.map((it) => it.dataset.hides)")
        assert len(labels) == 18 and "exact" in labels
        assert set(re.findall("“(.*?)”", re.search("In the plot.*", summary)[0])) <= set(labels)
