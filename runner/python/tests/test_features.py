"""Facts and features, for a puzzle that is written in Python."""

from collections.abc import Iterator
from typing import Any

import pytest

import statewalk

Dials = tuple[int, ...]
START: Dials = (0,) * 8


def turns(dials: Dials) -> Iterator[tuple[int, Dials, int]]:
    for place, dial in enumerate(dials):
        yield place, (*dials[:place], (dial + 1) % 10, *dials[place + 1 :]), 1


def is_open(dials: Dials) -> bool:
    return set(dials) == {9}


def wrong_dials(dials: Dials) -> list[int]:
    return [sum(dial != 9 for dial in dials)]


KNOWLEDGE: dict[str, Any] = {"facts": enumerate, "features": wrong_dials}


@pytest.mark.parametrize("engine", ["novelty", "feature-space", "auto"])
def test_features_solve_what_blind_search_does_not(engine: str) -> None:
    assert statewalk.search(START, turns, is_open, engine="bfs", node_limit=5000).cost is None
    result = statewalk.search(START, turns, is_open, engine=engine, node_limit=5000, **KNOWLEDGE)
    assert [result.moves.count(dial) % 10 for dial in range(8)] == [9] * 8
    assert result.improvements[0]["phase"] in ["novelty", "feature-space"]


def test_a_space_without_a_goal_is_proved_unsolvable() -> None:
    result = statewalk.search((0, 0), turns, lambda _: False, engine="novelty", facts=enumerate)
    assert (result.status, result.expanded) == ("unsolvable", 100)


def test_the_engines_name_what_they_lack() -> None:
    with pytest.raises(ValueError, match="novelty needs facts or features"):
        statewalk.search(START, turns, is_open, engine="novelty")


@pytest.mark.parametrize("given", [3, [0.5], [0] * 8, [2**40]])
def test_features_must_be_a_few_whole_numbers(given: Any) -> None:
    with pytest.raises(ValueError, match="features must give a sequence of at most 7"):
        statewalk.search(START, turns, is_open, engine="feature-space", features=lambda _: given)


def test_check_finds_features_of_unequal_length() -> None:
    assert statewalk.check((0, 0), turns, is_open, **KNOWLEDGE).whole
    with pytest.raises(statewalk.Counterexample) as raised:
        statewalk.check((0, 0), turns, is_open, features=lambda dials: sorted(set(dials)))
    assert raised.value.law == "features"
