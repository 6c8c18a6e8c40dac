"""What the calls give back. Each is a data class, so ``pandas.DataFrame`` takes a list of them."""

from __future__ import annotations

import base64
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from decimal import Decimal
from html import escape
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from statewalk import _native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from statewalk._problem import Problem

Move = TypeVar("Move")
State = TypeVar("State")

_SHOWN_IN_NOTEBOOK = 40


@dataclass(kw_only=True, repr=False)
class _Record(Generic[Move]):
    instance: str
    """The input's name and the instance's place in it, such as ``boards.txt#1``."""
    status: str
    """``optimal``, ``solved``, ``unsolvable``, ``exceeds-max-cost`` or ``unknown``."""
    cost: int | None
    """A whole number. Where costs have fractions or are scores, read ``value``."""
    moves: list[Move] | None
    lower_bound: int | None
    """No solution is cheaper. ``None`` if there is no solution at all."""
    value: float | None = None
    value_bound: float | None = None
    maximises: bool = False
    stopped_by: str | None
    """``time``, ``memory`` or ``nodes``, if that limit cut the search."""
    expanded: int
    generated: int
    reopened: int | None = None
    iterations: list[dict[str, Any]] = field(default_factory=list)
    seconds: float
    setup_seconds: float = 0.0
    """The time spent on tables."""
    build_seconds: float | None = None
    """The time spent on making the rules, if that is a millisecond or more."""
    initial_estimate: int | None
    improvements: list[dict[str, Any]]
    depth: int | None = None
    error: str | None = None
    """Why this instance could not be read or searched."""
    details: dict[str, Any] = field(default_factory=dict)
    hint: str | None = None
    """Advice on an instance that has no solution, or no proof."""
    answer: str | None = None
    """The solution as one line, in the puzzle's notation."""

    def svg(self, steps: int = 2000) -> str:
        """The solution as a filmstrip of at most so many steps after the start."""
        return self._draw(steps)

    def player(self) -> str:
        """An HTML page that plays the solution."""
        return self._draw(None)

    def _draw(self, stills: int | None) -> str:
        raise NotImplementedError

    def _repr_svg_(self) -> str | None:
        raise NotImplementedError

    def _record(self, **changes: object) -> str:
        return json.dumps({it.name: getattr(self, it.name) for it in fields(_Record)} | changes)

    def __repr__(self) -> str:
        worth = "cost" if self.value is None or self.value == self.cost else "value"
        names = ["instance", "status", worth, "stopped_by", "error", "hint", "expanded"]
        shown = (f"{it}={getattr(self, it)!r}" for it in names if getattr(self, it) is not None)
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclass(kw_only=True, repr=False)
class Result(_Record[str]):
    """The record of ``statewalk solve --json``. A notebook draws its solution."""

    def __post_init__(self) -> None:
        self._source: tuple[_native.Instances, int] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_source": None}

    def labelled_states(self) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        """A row for each state of the solution, and what the rest of the solution adds from it."""
        if self.answer is None:
            raise ValueError(f"{self.instance} has no solution")
        instances, index = self._instance()
        return as_arrays(*instances.states_along(index, self.answer))

    def _instance(self) -> tuple[_native.Instances, int]:
        if self._source is None:
            raise ValueError("a copied or unpickled result has lost its instance")
        return self._source

    def _draw(self, stills: int | None) -> str:
        instances, index = self._instance()
        return instances.draw(index, self._record(), self.answer, stills)

    def _repr_svg_(self) -> str | None:
        return None if self._source is None or self.error else self.svg(_SHOWN_IN_NOTEBOOK)


Shown = TypeVar("Shown", bound=_Record[Any])


class Results(list[Shown]):
    """A list with a result for each instance. A notebook shows it as a table."""

    def _repr_html_(self) -> str:
        names = ["instance", "status", "cost", "value", "expanded", "seconds", "answer", "error"]
        names = [name for name in names if any(getattr(it, name) is not None for it in self)]
        table = _table(names, ([getattr(it, name) for name in names] for it in self), len(self))
        picture = self[0]._repr_svg_() if len(self) == 1 else None
        return table if picture is None else f"<div>{table}{_image(picture)}</div>"


@dataclass(kw_only=True, repr=False)
class SearchResult(_Record[Move], Generic[Move, State]):
    """The record for a puzzle in Python. Its ``value`` is the sum of the costs or scores as given.

    A notebook draws its solution if the puzzle has a ``picture``, and otherwise lists it.
    """

    states: list[State] | None = None
    """The states on the way, from the start to the goal."""

    def __post_init__(self) -> None:
        self._problem: Problem | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_problem": None}

    def _draw(self, stills: int | None) -> str:
        if self._problem is None:
            raise ValueError("this result has no puzzle: it is a copy, or `search` had no picture")
        moves = None if self.moves is None else [""] * len(self.moves)
        return _native.draw(self._problem, self._record(moves=moves), self.answer, stills)

    def _repr_svg_(self) -> str | None:
        has_picture = self._problem is not None and self._problem.picture is not None
        return self.svg(_SHOWN_IN_NOTEBOOK) if has_picture else None

    def _repr_html_(self) -> str:
        if picture := self._repr_svg_():
            return _image(picture)
        moves = ["", *map(repr, self.moves or [])]
        steps = zip(moves, map(repr, self.states or []), strict=False)
        table = _table(["move", "state"], steps, len(moves)) if self.states else ""
        return f"<p>{escape(repr(self))}</p>{table}"


@dataclass(kw_only=True)
class Verdict:
    """What ``verify`` finds of one answer."""

    instance: str
    valid: bool
    cost: int | None
    value: float | None = None
    error: str | None
    """Why it is not valid."""

    def __bool__(self) -> bool:
        return self.valid


@dataclass(kw_only=True)
class Analysis:
    """What ``analyse`` finds of one instance."""

    instance: str
    status: str
    cost: int | None
    value: float | None = None
    optimal_solutions: int | float | None
    """How many cheapest solutions there are. It may be ``math.inf``."""
    first_moves: dict[str, int | None]
    """For each move, the cost of the cheapest solution that starts with it."""
    first_move_values: dict[str, float | None] | None = None
    solutions: list[str]
    solution_costs: list[int]
    solution_values: list[float] | None = None
    stopped_by: str | None
    expanded: int
    seconds: float
    error: str | None = None


@dataclass(kw_only=True)
class Hardest:
    """The starts that lie farthest from a goal."""

    instance: str
    cost: int | None
    value: float | None = None
    hardest: list[Any]
    """Each as text that ``solve`` reads or, for a ``Puzzle``, as a state."""
    states: int | None
    solvable_states: int | None
    stopped_by: str | None


@dataclass(kw_only=True)
class Exploration:
    """The states at each distance, in moves, from a start."""

    layers: list[int]
    """The count at each depth that was completed."""
    stopped_by: str | None
    states: Any = field(default=None, repr=False)
    """If they were asked for: an array with a row for each, or for a ``Puzzle`` a list."""
    depths: NDArray[np.int64] | None = field(default=None, repr=False)


def as_analysis(record: dict[str, Any]) -> Analysis:
    """The record of ``statewalk analyse --json``, whose count is text."""
    if count := record["optimal_solutions"]:
        # `int` refuses text of more than 4,300 digits.
        record["optimal_solutions"] = math.inf if count == "infinite" else int(Decimal(count))
    return Analysis(**record)


def as_arrays(rows: bytearray, labels: bytearray) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """The states and the labels that the compiled module has written."""
    import numpy as np

    values = np.frombuffer(labels, np.float64)
    return np.frombuffer(rows, np.int32).reshape(len(values), -1), values


def _image(svg: str) -> str:
    """As an image, a picture's styles and names cannot clash with those of the page."""
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    return f'<img alt="the solution" src="{source}"/>'


def _table(titles: list[str], rows: Iterable[Iterable[object]], count: int) -> str:
    def line(tag: str, cells: Iterable[object]) -> str:
        texts = ("" if it is None else f"{it:.6g}" if isinstance(it, float) else it for it in cells)
        return "<tr>" + "".join(f"<{tag}>{escape(str(it)[:200])}</{tag}>" for it in texts) + "</tr>"

    body = "".join(line("td", row) for _, row in zip(range(_SHOWN_IN_NOTEBOOK), rows, strict=False))
    rest = f"<p>and {count - _SHOWN_IN_NOTEBOOK} more</p>" if count > _SHOWN_IN_NOTEBOOK else ""
    return f"<table>{line('th', titles)}{body}</table>{rest}"
