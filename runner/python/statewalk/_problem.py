"""All that a user says of a puzzle, whether by methods or by keywords."""

from __future__ import annotations

import atexit
import operator
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypedDict, TypeVar

from statewalk import _native
from statewalk._display import Picture, namer, painter
from statewalk._sizes import size_of

Move = TypeVar("Move")
State = TypeVar("State", bound=Hashable)
Successors: TypeAlias = Callable[[State], Iterable[tuple[Move, State, float]]]

atexit.register(_native.end_searches)

OPTIONAL_FUNCTIONS = (
    "heuristic",
    "predecessors",
    "is_dead_end",
    "dominance",
    "facts",
    "features",
    "simplify",
    "is_simplified_goal",
    "canonical",
    "first_solution",
    "progress",
    "pieces",
    "forget",
    "context",
    "best_to_come",
    "bonus",
    "move_name",
    "picture",
    "describe",
    "write",
)


class Knowledge(TypedDict, total=False):
    """What ``search`` and ``check`` may be told beside the rules. ``Puzzle`` describes each."""

    consistent: bool
    batched: bool
    goals: Iterable[Any]
    predecessors: Successors[Any, Any] | None
    is_dead_end: Callable[[Any], object] | None
    dominance: Callable[[Any], tuple[Hashable, Sequence[float]]] | None
    facts: Callable[[Any], Iterable[Hashable]] | None
    features: Callable[[Any], Sequence[int]] | None
    simplify: Callable[[Any], Hashable] | None
    is_simplified_goal: Callable[[Any], object] | None
    canonical: Callable[[Any], Hashable] | None
    first_solution: Callable[[Any], Iterable[Any] | None] | None
    progress: Callable[[Any], int] | None
    pieces: Callable[[Any], Sequence[int | None]] | None
    forget: Callable[[Any, int], Hashable] | None
    context: Callable[[Any], int] | None
    place_count: int
    context_count: int
    moves_one_piece: bool
    maximise: bool
    best_to_come: Callable[[Any], float] | None
    bonus: Callable[[Any], float] | None
    decimals: int
    move_name: Callable[[Any, Any], str] | None
    picture: Callable[[Any], Picture] | None
    fills: Mapping[Any, str]
    describe: Callable[[Any, Any], str | None] | None


@dataclass
class Problem:
    """The compiled module reads these attributes."""

    start: Hashable
    successors: Successors[Any, Any]
    is_goal: Callable[[Any], object]
    heuristic: Callable[[Any], Any] | None = None
    admissible: bool = False
    consistent: bool = False
    batched: bool = False
    goals: Iterable[Any] = ()
    predecessors: Successors[Any, Any] | None = None
    is_dead_end: Callable[[Any], object] | None = None
    dominance: Callable[[Any], tuple[Hashable, Sequence[float]]] | None = None
    facts: Callable[[Any], Iterable[Hashable]] | None = None
    features: Callable[[Any], Sequence[int]] | None = None
    simplify: Callable[[Any], Hashable] | None = None
    is_simplified_goal: Callable[[Any], object] | None = None
    canonical: Callable[[Any], Hashable] | None = None
    first_solution: Callable[[Any], Iterable[Any] | None] | None = None
    progress: Callable[[Any], int] | None = None
    pieces: Callable[[Any], Sequence[int | None]] | None = None
    forget: Callable[[Any, int], Hashable] | None = None
    context: Callable[[Any], int] | None = None
    place_count: int = 0
    context_count: int = 1
    moves_one_piece: bool = False
    maximise: bool = False
    best_to_come: Callable[[Any], float] | None = None
    bonus: Callable[[Any], float] | None = None
    decimals: int = 9
    move_name: Callable[[Any, Any], str] | None = None
    picture: Callable[[Any], Picture] | None = None
    fills: Mapping[Any, str] = field(default_factory=dict)
    describe: Callable[[Any, Any], str | None] | None = None
    write: Callable[[Any], str] | None = None
    puzzle: object = None
    max_whole_cost: int | None = None
    watch: Callable[..., object] | None = None
    is_awaited: bool = True

    def __post_init__(self) -> None:
        self.goals = list(self.goals)
        self.decimals = operator.index(self.decimals)
        self._check_functions()
        self._check_combination()
        _native.check_state(self.start)
        for goal in self.goals:
            if not self.is_goal(goal):
                raise ValueError(f"goals has {goal!r}, which is_goal denies")
        self.piece_count = 0 if self.pieces is None else self._count_pieces(self.pieces)
        self.state_bytes = min(size_of(self.start), 2**32 - 1)
        self.size_of = size_of
        self.numbered_facts = None if self.facts is None else _numbered(self.facts)
        self.drawing = None if self.picture is None else painter(self.picture, self.fills)
        if self.move_name is None and (self.puzzle is not None or self.picture or self.describe):
            self.move_name = lambda _, move: str(move)
        self.names = None if self.move_name is None else namer(self.move_name)

    def _check_functions(self) -> None:
        for name in ["successors", "is_goal", *OPTIONAL_FUNCTIONS]:
            function = getattr(self, name)
            if not callable(function) and not (function is None and name in OPTIONAL_FUNCTIONS):
                raise TypeError(f"{name} must be a function, not {function!r}")

    def _check_combination(self) -> None:
        if bool(self.goals) != (self.predecessors is not None):
            raise ValueError("going backward needs both goals and predecessors")
        if (self.simplify is None) != (self.is_simplified_goal is None):
            raise ValueError("a simpler puzzle needs both simplify and is_simplified_goal")
        if (self.pieces or self.forget) and not (self.pieces and self.forget and self.goals):
            raise ValueError("pattern databases need pieces, forget, goals and predecessors")
        if self.maximise and self.best_to_come is None:
            raise ValueError("maximise needs best_to_come, a bound on what can still be scored")
        if self.maximise and (self.goals or self.simplify):
            raise ValueError("a score cannot be searched backward, or in a simpler puzzle")
        if not self.maximise and (self.best_to_come or self.bonus):
            raise ValueError("best_to_come and bonus need maximise=True")
        if self.decimals not in range(19):
            raise ValueError(f"decimals must be from 0 to 18, not {self.decimals}")

    def _count_pieces(self, pieces: Callable[[Any], Sequence[int | None]]) -> int:
        count = len(pieces(self.start))
        if not (1 <= count <= 256 and 1 <= self.place_count <= 256):
            raise ValueError(
                f"there must be 1 to 256 pieces and places, but pieces gives {count}, "
                f"and place_count is {self.place_count}"
            )
        if self.context_count < 1 or (self.context is None) != (self.context_count == 1):
            raise ValueError("context and a context_count above 1 need each other")
        return count


def _numbered(facts: Callable[[Any], Iterable[Hashable]]) -> Callable[[Any], list[int]]:
    """The engines know facts by numbers. Hashes would not do, since unequal facts may share one."""
    numbers: dict[Hashable, int] = {}
    return lambda state: [numbers.setdefault(fact, len(numbers)) for fact in facts(state)]
