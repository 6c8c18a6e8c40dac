"""Every shipped puzzle's player can be read on a phone, in both themes and in print."""

import io
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

ROOT = Path(__file__).parents[3]
PHONE = {"width": 390, "height": 800}
QUICK = ["--set=limits.soft_time=0s", "--memory-limit=2GiB"]
# Without tables, which would take longer than all else here.
SEARCHES = {
    kind: ["--set=engine.kind=ida-star", "--set=heuristic.kind=zero"]
    for kind in ["cube", "permutation"]
}

# Keeps the texts of the canvas's last drawing, each with its size, its ink and the colour under it.
SPY = """
const { fillText, setTransform } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  setTransform(...all) {
    window.drawn = [];
    setTransform.apply(this, all);
  },
  fillText(text, x, y) {
    const at = this.getTransform().transformPoint({ x, y });
    const [r, g, b, alpha] = this.getImageData(at.x, at.y, 1, 1).data;
    const ink = [1, 3, 5].map((it) => parseInt(this.fillStyle.slice(it, it + 2), 16));
    drawn.push({ text, size: parseFloat(this.font), ink, under: alpha ? [r, g, b] : null });
    fillText.call(this, text, x, y);
  },
});
addEventListener("afterprint", () => (window.printed = window.drawn ?? []), { capture: true });
"""
# The same for the rest of the page.
WRITTEN = """() => [...document.querySelectorAll("body *")]
  .filter((it) => it.checkVisibility() && !it.matches("button") && it.innerText?.trim())
  .map((it) => [it.innerText, getComputedStyle(it)])
  .map(([text, { fontSize, color }]) => (
    { text, size: parseFloat(fontSize), ink: color.match(/\\d+/g).map(Number), under: null }))"""
PAPER = "getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)"
OVERFLOW = """Math.max(...[document.documentElement, ...document.querySelectorAll("#board")]
  .map((it) => it.scrollWidth - it.clientWidth))"""


def shipped():
    """The config that is named after each puzzle, with the samples of its first example."""
    for path in sorted(ROOT.glob("configs/*.toml")):
        text = path.read_text()
        if f'kind = "{path.stem}"' in text:
            example = re.search(r".*configs/samples/.*", text)
            named = re.findall(r"configs/samples/\S+", example[0]) if example else []
            patterns = named or [f"configs/samples/{path.stem}.*"]
            files = [file for it in patterns for file in sorted(ROOT.glob(it))]
            yield pytest.param(path.stem, files, id=path.stem)


def contrast(*colours):
    """The ratio of WCAG 2."""

    def luminance(colour):
        linear = [it / 3294.6 if it <= 10 else ((it + 14.025) / 269.025) ** 2.4 for it in colour]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    darker, lighter = sorted(map(luminance, colours))
    return lighter / darker


def assert_readable(texts, paper):
    for it in texts:
        assert it["size"] >= 10 and contrast(it["ink"], it["under"] or paper) >= 4.5, it


def check(page, path):
    """Gives the texts of the canvas after the first move."""
    page.add_init_script(SPY)
    page.set_viewport_size(PHONE)
    for theme in ["light", "dark"]:
        page.emulate_media(color_scheme=theme)
        page.goto(path.as_uri())
        page.click("#step")
        paper, drawn = page.evaluate(PAPER), page.evaluate("window.drawn ?? []")
        assert (sum(paper) < 200) == (theme == "dark")
        assert_readable(drawn + page.evaluate(WRITTEN), paper)
        assert page.evaluate(OVERFLOW) == 0

    heading, *account = page.inner_text("#caption").splitlines()
    # A sentence or facts say what the move does, beside the cost so far.
    assert heading.startswith("move 1: ")
    assert re.sub(r"\w+ (so far|in all): .*", "", "".join(account)).strip()
    last = page.locator("#moves > ol > li").last.inner_text()
    pages = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    printed = "".join("".join(it.extract_text() for it in pages).split()).replace("ﬂ", "fl")
    assert "".join(last.split()) in printed.replace("ﬁ", "fi").replace("ﬀ", "ff")
    page.emulate_media(media="print")
    assert_readable(page.evaluate("printed") + page.evaluate(WRITTEN), [255] * 3)
    return [it["text"] for it in drawn]


def assert_that_facts_change_as_listed(page):
    def facts():
        return set(page.locator("#facts li").all_inner_texts())

    page.evaluate("document.getElementById('facts').open = true")
    page.keyboard.press("Home")
    for _ in range(page.locator("#moves > ol > li").count() - 1):
        before = facts()
        page.keyboard.press("ArrowRight")
        after, listed = facts(), set(page.locator("#caption li").all_inner_texts())
        assert listed == {f"+ {it}" for it in after - before} | {f"- {it}" for it in before - after}


@pytest.mark.parametrize(("kind", "files"), list(shipped()))
def test_the_sample_of_each_shipped_puzzle(page, statewalk, tmp_path, kind, files):
    statewalk("show", kind, *files, *QUICK, *SEARCHES.get(kind, []), "--out", tmp_path / "p.html")
    check(page, tmp_path / "p.html")
    if page.locator("#facts").count():
        assert_that_facts_change_as_listed(page)


def test_no_shipped_puzzle_is_left_out(statewalk):
    listed = re.findall(r"^  (\S+)$", statewalk("list").split("\n\n")[0], re.MULTILINE)
    assert sorted(listed) == sorted(it.id for it in shipped())


@pytest.mark.parametrize(
    ("kind", "keys", "text", "labels"),
    [
        ("pancake", [], " ".join(str(7 * it % 34) for it in range(1, 34)), 33),
        ("tiles", [], " ".join(map(str, [1, 0, *range(2, 144)])), 143),
        ("permutation", ["--set=puzzle.definition=megaminx"], "R U F", 50),
        ("permutation", ["--set=puzzle.definition=5x5x5"], "Rw U", 0),
    ],
    ids=["33 pancakes", "12x12 tiles", "megaminx", "5x5x5"],
)
def test_large_instances_keep_their_numbers(page, statewalk, tmp_path, kind, keys, text, labels):
    (tmp_path / "in").write_text(text)
    flags = [*keys, *QUICK, *SEARCHES.get(kind, []), "--out", tmp_path / "p.html"]
    statewalk("show", kind, tmp_path / "in", *flags)
    assert sum(it[:1].isdigit() for it in check(page, tmp_path / "p.html")) >= labels
