import json

import pytest

# The colour in the middle of each cell, by rows. The canvas has a margin of 4 pixels.
COLOURS = """(side) => {
  const canvas = document.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const middle = (place) => 4 + Math.floor(((place + 0.5) * (canvas.width - 8)) / side);
  const at = (cell) => 4 * (middle(Math.floor(cell / side)) * canvas.width + middle(cell % side));
  return Array.from({ length: side * side }, (_, cell) => [...data.slice(at(cell), at(cell) + 3)]);
}"""
RED, GREEN, BLUE = [214, 39, 40], [44, 160, 44], [31, 95, 208]


@pytest.fixture
def play(page, statewalk, tmp_path):
    def play(board, *flags, config="floodit", status=0):
        (tmp_path / "board").write_text(board)
        out = ["--out", tmp_path / "player.html"]
        statewalk("show", config, tmp_path / "board", *out, *flags, status=status)
        page.goto((tmp_path / "player.html").as_uri())
        return tmp_path / "player.html"

    return play


def pixel(page, x, y):
    pen = "document.querySelector('canvas').getContext('2d')"
    return page.evaluate(f"[...{pen}.getImageData({x}, {y}, 1, 1).data]")[:3]


def test_it_draws_describes_and_outlines_each_move(page, play):
    play("rg\ngb")
    assert page.locator("#key li").all_inner_texts() == ["b", "g", "r", "affected by the move"]
    assert page.evaluate(COLOURS, 2) == [RED, GREEN, GREEN, BLUE]
    page.keyboard.press("End")
    assert page.evaluate(COLOURS, 2) == [BLUE] * 4
    assert page.inner_text("#caption").startswith("move 2: b\nThe flood takes the colour b")
    # A cell has 80 pixels and the margin 4. Only the last cell is gained, though all change colour.
    assert pixel(page, 84, 124) == [0, 0, 0] != pixel(page, 84, 44)
    page.keyboard.press("ArrowLeft")
    assert page.evaluate(COLOURS, 2) == [GREEN, GREEN, GREEN, BLUE]
    assert pixel(page, 84, 44) == [0, 0, 0]
    assert page.inner_text("#moves [aria-current]").startswith("move 1: g")


def test_the_steps_of_a_path_move_across_its_map(page, play):
    play("S..\n.#.\n..G", "--set=puzzle.connect=4", config="grid")
    key = ["goal", "ground", "obstacle", "path", "start", "affected by the move"]
    assert page.locator("#key li").all_inner_texts() == key
    pictures = set()
    for _ in range(5):
        pictures.add(page.evaluate("document.querySelector('canvas').toDataURL()"))
        page.click("#step")
    assert len(pictures) == 5


def test_an_instance_without_a_solution_says_why_and_has_no_controls(page, play):
    play("8 7 6 5 4 3 2 1 0", "--node-limit=1", config="tiles-manhattan", status=1)
    assert "reached its limit on nodes" in page.inner_text("#remark")
    assert "--node-limit" in page.inner_text("body")
    assert page.locator("button, input, details, #help").count() == 0
    assert page.locator("canvas").is_visible()


def test_space_plays_after_a_click_on_back(page, play):
    play("rg\ngb")
    page.keyboard.press("End")
    page.click("#back")
    page.keyboard.press("Space")
    page.wait_for_function("document.getElementById('position').value === '2'")


def test_space_presses_the_focused_button_and_otherwise_plays(page, play):
    play("rg\ngb")
    page.locator("#step").press("Space")
    assert (page.inner_text("#play"), page.input_value("#position")) == ("Play", "1")
    page.locator("h1").click()
    page.keyboard.press("Space")
    page.wait_for_function("document.getElementById('position').value === '2'")


def test_a_large_board_is_a_small_page_with_every_move_that_fits_a_phone(
    page, play, statewalk, tmp_path
):
    sizes = ["--set=puzzle.width=100", "--set=puzzle.height=100", "--set=puzzle.colours=20"]
    flags = ["--set=engine.kind=beam", "--set=engine.width=1", "--time-limit=none"]
    page.set_viewport_size({"width": 390, "height": 800})
    assert play(statewalk("generate", "floodit", *sizes), *flags).stat().st_size < 350_000
    moves = json.loads(statewalk("solve", "floodit", tmp_path / "board", "--json", *flags))["moves"]
    assert len({*map(tuple, page.evaluate(COLOURS, 100))}) == 20
    page.keyboard.press("End")
    assert page.inner_text("#caption").startswith(f"move {len(moves)}: {moves[-1]}\n")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
