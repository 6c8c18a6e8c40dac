import io
import subprocess

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy import stats


def holm(p):
    order = np.argsort(p)
    corrected = np.empty(len(p))
    corrected[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return corrected


@pytest.mark.parametrize("boards", [9, 30, 60])
def test_the_statistics_agree_with_scipy(statewalk, report, tmp_path, boards):
    """The three sizes meet the exact test with ties and without, and its approximation."""
    (tmp_path / "boards.txt").write_text(
        "\n\n".join((report / "boards.txt").read_text().split("\n\n")[:boards])
    )
    (tmp_path / "e.toml").write_text(
        (report / "e.toml").read_text().replace("[0, 1]", "[0]").replace("1, 5, 20, 80", "20")
    )
    statewalk("experiment", "run", tmp_path / "e.toml", "--out", tmp_path)
    statewalk("experiment", "report", tmp_path)
    runs = pd.read_csv(io.StringIO(statewalk("experiment", "export", tmp_path)))
    assert len(runs) == 6 * boards
    solved = (runs.status != "unknown").to_numpy().reshape(6, boards)
    cost, time, nodes = (
        runs[it].to_numpy(float).reshape(6, boards) for it in ["cost", "seconds", "expanded"]
    )
    tables = {
        it: pd.read_csv(tmp_path / f"report/{it}.csv")
        for it in ["standings", "cost", "comparisons"]
    }

    def agrees(table, column, expected):
        assert tables[table][column].to_numpy() == pytest.approx(expected, rel=1e-9, nan_ok=True), (
            column
        )

    agrees("standings", "PAR-2 (s)", np.where(solved, time, 100).mean(axis=1))
    medians = np.median(np.where(solved, time, np.inf), axis=1)
    agrees("standings", "median time (s)", np.where(np.isinf(medians), np.nan, medians))
    gaps = (100 * (cost / cost[0] - 1))[:, solved.all(axis=0)]
    assert 0 < gaps.shape[1] < boards
    agrees("cost", "median gap %", np.median(gaps, axis=1))
    agrees("cost", "worst gap %", gaps.max(axis=1))
    agrees(
        "comparisons",
        "time ratio",
        [stats.gmean((time[it] / time[0])[solved[it]]) for it in range(1, 6)],
    )

    sweep = pd.read_csv(tmp_path / "report/sweep-engine-width-expanded.csv")
    means = stats.gmean(nodes[2:, solved.all(axis=0)], axis=1)
    assert sweep[["1", "2", "6", "16"]].to_numpy()[0] == pytest.approx(means, rel=1e-9)

    differences = [cost - cost[0], np.log(time / time[0]), np.log(nodes / nodes[0])]
    samples = [each[it][solved[it]] for each in differences for it in range(1, 6)]
    p = holm(np.array([stats.wilcoxon(it).pvalue if it.any() else 1 for it in samples])).reshape(
        3, 5
    )
    for column, expected in zip(["cost p", "time p", "expanded p"], p, strict=True):
        agrees("comparisons", column, expected)


def test_the_tables_and_plots_compile_with_any_names(statewalk, tmp_path):
    latin = "".join(map(chr, range(0xA1, 0x180)))
    names = [latin[:120], latin[120:], "αβ μ Ω ≤ ∞ – “ж” 束搜索 🙂", "[a] \\b_$%#&{~^}<|>"]  # noqa: RUF001
    runs = "".join(f"[[run]]\nname = '{name}'\nconfig = 'floodit-beam'\n" for name in names)
    (tmp_path / "größe.txt").write_text(statewalk("generate", "floodit", "--count=41"))
    (tmp_path / "e.toml").write_text(f"inputs = ['größe.txt']\n{runs}", "utf-8")
    statewalk("experiment", "run", tmp_path / "e.toml", "--out", tmp_path)
    statewalk("experiment", "report", tmp_path, "--pdf")
    plots = sorted(tmp_path.glob("report/*.pdf"))
    assert sorted(it.stem for it in plots) == sorted(
        it.stem for it in tmp_path.glob("report/*.svg")
    )
    [cactus] = PdfReader(tmp_path / "report/cactus.pdf").pages
    assert "αβ μ Ω ≤ ∞" in cactus.extract_text() and "n = 41" in cactus.extract_text()
    figures = "\n\n".join(f"\\includegraphics[width=5cm]{{report/{it.name}}}" for it in plots)
    tables = "\n\n".join(f"\\input{{report/{it.name}}}" for it in tmp_path.glob("report/*.tex"))
    assert tables.count("input") >= 10
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\n{tables}\n{figures}\n\\end{{document}}\n")
    words = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    ran = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert ran.returncode == 0, ran.stdout[-2000:]
