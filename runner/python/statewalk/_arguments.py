"""From what Python users pass to what the compiled module takes."""

from __future__ import annotations

import json
import math
import numbers
import os
import re
import sys
from collections.abc import Iterable, Mapping
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeAlias

Config: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Input: TypeAlias = str | os.PathLike[str] | Iterable[Any]
Time: TypeAlias = float | str | timedelta

_FILE_NAME = re.compile(r"[^\n]*\w\.[A-Za-z][A-Za-z0-9]+")


def program() -> list[str]:
    """The words that start the command again."""
    return [sys.executable, str(Path(__file__).with_name("__main__.py"))]


def as_json(tables: Mapping[str, Any]) -> str:
    """Keys and their values, which may be paths, durations or NumPy's numbers."""

    def plain(value: Any) -> object:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if _is_duration(value):
            return _seconds(value)
        if isinstance(value, Mapping):
            return dict(value)
        if getattr(value, "ndim", 0) > 0:
            return list(value)
        if isinstance(value, numbers.Real | Decimal):
            return number("a key", value)
        if hasattr(value, "item"):
            return value.item()
        raise TypeError(f"no key takes {value!r}")

    return json.dumps(tables, default=plain, allow_nan=False)


def number(name: str, value: Any) -> int | float:
    """A number of any kind as Python's own, which neither wraps round nor carries a unit."""
    if getattr(value, "shape", None) == () and not _is_duration(value):
        value = value.item()
    if _is_duration(value) or not isinstance(value, numbers.Real | Decimal):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if isinstance(value, numbers.Integral):
        return int(value)
    if math.isnan(value):
        raise ValueError(f"{name} must be a number, not {value!r}")
    return float(value)


def limits(
    time: Time | None = None,
    memory: int | str | None = None,
    nodes: int | None = None,
    cost: int | None = None,
    soft_time: Time | None = None,
) -> dict[str, object]:
    """The keys of ``[limits]`` that are given. Infinity lifts a limit."""
    given = {
        "time": ("time_limit", _seconds(time) if _is_duration(time) else time),
        "soft_time": ("soft_time", _seconds(soft_time) if _is_duration(soft_time) else soft_time),
        "memory": ("memory_limit", memory),
        "nodes": ("node_limit", nodes),
        "cost": ("max_cost", cost),
    }
    return {
        f"limits.{key}": value if isinstance(value, str) else _limit(key, number(name, value))
        for key, (name, value) in given.items()
        if value is not None
    }


def in_keywords(hint: str | None, engine_keyword: str) -> str | None:
    """Advice with Python's keywords in place of the command's flags."""
    if hint is None:
        return None
    auto = 'engine="auto"' if engine_keyword == "engine" else 'set={"engine.kind": "auto"}'
    hint = hint.replace("--set engine.kind=auto", auto).replace("`none`", "`math.inf`")
    return re.sub(r"--(time|memory|node)-limit", r"\1_limit", hint)


def _limit(key: str, value: int | float) -> object:
    if value == math.inf:
        return "none"
    if key == "memory":
        return f"{value:.0f}B"
    return int(value) if value % 1 == 0 else value


def _is_duration(value: object) -> bool:
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    return isinstance(value, timedelta) or (kind == "m" and getattr(value, "ndim", 0) == 0)


def _seconds(duration: Any) -> float:
    if isinstance(duration, timedelta):
        return duration.total_seconds()
    import numpy as np

    if np.isnat(duration) or np.datetime_data(duration.dtype)[0] in ("generic", "M", "Y"):
        raise ValueError(f"{duration!r} is no definite length of time")
    return float(duration / np.timedelta64(1, "s"))


def as_input(given: Input) -> str | Path | list[str]:
    """A text, a file, or a text for each board."""
    if isinstance(given, os.PathLike):
        return Path(given)
    if isinstance(given, str):
        # A misspelt "board.txt" must not pass for a board of nine cells.
        is_file = _FILE_NAME.fullmatch(given) or ("\n" not in given and os.path.isfile(given))
        return Path(given) if is_file else given
    items = _items(given)
    if any(_is_board(item) for item in items):
        return [item if isinstance(item, str) else _grid(_items(item)) for item in items]
    return [_grid(items)] if any(map(_is_sequence, items)) else _grid(items)


def _is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _items(value: Any) -> list[Any]:
    # A data frame would give the names of its columns, and a set has no order.
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    value = value.tolist() if hasattr(value, "tolist") else value
    if not _is_sequence(value) or isinstance(value, bytes | Mapping | set | frozenset):
        raise TypeError(f"an input is text, a path, a list or an array, not {type(value).__name__}")
    return list(value)


def _is_board(item: object) -> bool:
    if isinstance(item, str):
        return "\n" in item
    return _is_sequence(item) and any(_is_sequence(part) for part in _items(item)[:1])


def _grid(rows: list[Any]) -> str:
    if not any(_is_sequence(row) or isinstance(row, str) for row in rows):
        return " ".join(map(_cell, rows))
    if any(isinstance(row, str) for row in rows):
        return "\n".join(row if isinstance(row, str) else _grid(_items(row)) for row in rows)
    table = [_items(row) for row in rows]
    # A picture, such as a level of Sokoban, has spaces and a player among its cells.
    if any(isinstance(cell, str) and cell in (" ", "@", "+") for row in table for cell in row):
        return "\n".join("".join(map(_cell, row)) for row in table)
    # The reader takes a list of lists in the shape that it has.
    return "[" + ",\n".join(f"[{', '.join(map(_listed, row))}]" for row in table) + "]"


def _listed(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if _is_sequence(value) or value is None or value != value:
        raise ValueError(f"a cell is a number or a name, not {value!r}")
    return str(int(value) if value % 1 == 0 else value)
