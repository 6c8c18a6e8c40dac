"""The names of a user's moves and the pictures of their states, for the compiled module."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

Picture: TypeAlias = str | Iterable[Iterable[object]]
_Square: TypeAlias = tuple[str, int | None, int | None]

_BLANKS = ("", " ", ".")


def namer(move_name: Callable[[Any, Any], object]) -> Callable[[Any, list[Any]], list[str]]:
    """An answer is read back by its names, so those of one state's moves are made to differ."""

    def names(state: Any, moves: list[Any]) -> list[str]:
        counts: Counter[str] = Counter()
        found = []
        for move in moves:
            name = " ".join(str(move_name(state, move)).split()) or "_"
            counts[name] += 1
            found.append(name if counts[name] == 1 else f"{name}~{counts[name]}")
        return found

    return names


def painter(
    picture: Callable[[Any], Picture], fills: Mapping[Any, str]
) -> Callable[[Any], str | list[list[_Square]]]:
    """Each label that has no fill gets the next colour when it is first seen."""
    given = {str(label): _fill(fill) for label, fill in fills.items()}
    colours: dict[str, int] = {}

    def square(cell: object) -> _Square:
        label = "" if cell is None else str(cell)
        if label in given or label in _BLANKS:
            return label, given.get(label), None
        return label, None, colours.setdefault(label, len(colours))

    def drawing(state: Any) -> str | list[list[_Square]]:
        drawn = picture(state)
        if isinstance(drawn, str):
            return drawn
        rows = list(drawn) if isinstance(drawn, Iterable) else []
        if not rows or not all(isinstance(row, Iterable) for row in rows):
            raise TypeError(f"picture must give a string or rows of cells, not {drawn!r}")
        return [[square(cell) for cell in row] for row in rows]

    return drawing


def _fill(text: str) -> int:
    if not (isinstance(text, str) and re.fullmatch("#[0-9a-fA-F]{6}", text)):
        raise ValueError(f'a fill is written like "#d62728", not {text!r}')
    return int(text[1:], 16)
