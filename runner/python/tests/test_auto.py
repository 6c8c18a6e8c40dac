"""The default engine of ``search``, and phases."""

import pytest

import statewalk

HOLES = {(r, c) for r in range(7) for c in range(7) if 2 <= r <= 4 or 2 <= c <= 4}


def jumps(pegs):
    for r, c in sorted(pegs):
        for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            over, to = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
            if over in pegs and to in HOLES and to not in pegs:
                yield ((r, c), to), pegs - {(r, c), over} | {to}, 1


def test_peg_solitaire_is_solved_from_its_rules_alone():
    start = frozenset(HOLES - {(3, 3)})
    result = statewalk.search(start, jumps, lambda pegs: pegs == {(3, 3)}, soft_time=0)
    assert (result.cost, result.states[-1]) == (31, {(3, 3)})
    assert result.improvements[0]["phase"] == "dfs"
    assert "time_limit" in result.hint


def steps(number):
    return [("+", number + 1, 1), ("*", number * 2, 1)] if number < 100 else []


def test_phases_share_their_best_solution():
    phases = [{"name": "any", "engine": "dfs"}, {"engine": {"kind": "a-star"}, "nodes": 10_000}]
    result = statewalk.search(1, steps, lambda number: number == 100, phases=phases)
    assert (result.status, result.cost) == ("optimal", 8)
    assert [it["phase"] for it in result.improvements] == ["any", "a-star"]
    with pytest.raises(ValueError, match="either"):
        statewalk.search(1, steps, bool, engine="bfs", phases=phases)
    with pytest.raises(TypeError, match="a phase is a dict"):
        statewalk.search(1, steps, bool, phases=["bfs"])
