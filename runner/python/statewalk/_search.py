"""Puzzles that are written in Python."""

from __future__ import annotations

import atexit
import difflib
import json
import math
import operator
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, TypeVar

from statewalk import _native
from statewalk._arguments import Time, as_json, in_keywords, limits, number
from statewalk._results import SearchResult

if TYPE_CHECKING:
    from typing_extensions import Unpack

Move = TypeVar("Move")
State = TypeVar("State", bound=Hashable)
Successors: TypeAlias = Callable[[State], Iterable[tuple[Move, State, float]]]
Engine: TypeAlias = str | Mapping[str, Any]

_SOFT_TIME = 10

atexit.register(_native.end_searches)


class Knowledge(TypedDict, total=False):
    """What ``search`` and ``check`` may be told beside the rules."""

    consistent: bool
    batched: bool
    goals: Iterable[Any]
    predecessors: Successors[Any, Any] | None
    is_dead_end: Callable[[Any], object] | None
    dominance: Callable[[Any], tuple[Hashable, Sequence[float]]] | None
    facts: Callable[[Any], Iterable[Hashable]] | None
    features: Callable[[Any], Sequence[int]] | None
    maximise: bool
    best_to_come: Callable[[Any], float] | None
    bonus: Callable[[Any], float] | None
    decimals: int


@dataclass
class Problem:
    """The compiled module reads these attributes."""

    start: Hashable
    successors: Successors[Any, Any]
    is_goal: Callable[[Any], object]
    heuristic: Callable[[Any], Any] | None
    admissible: bool
    consistent: bool = False
    batched: bool = False
    goals: Iterable[Any] = ()
    predecessors: Successors[Any, Any] | None = None
    is_dead_end: Callable[[Any], object] | None = None
    dominance: Callable[[Any], tuple[Hashable, Sequence[float]]] | None = None
    facts: Callable[[Any], Iterable[Hashable]] | None = None
    features: Callable[[Any], Sequence[int]] | None = None
    maximise: bool = False
    best_to_come: Callable[[Any], float] | None = None
    bonus: Callable[[Any], float] | None = None
    decimals: int = 9
    max_whole_cost: int | None = None

    def __post_init__(self) -> None:
        optional = [
            "heuristic",
            "predecessors",
            "is_dead_end",
            "dominance",
            "facts",
            "features",
            "best_to_come",
            "bonus",
        ]
        for name in ["successors", "is_goal", *optional]:
            function = getattr(self, name)
            if not callable(function) and not (function is None and name in optional):
                raise TypeError(f"{name} must be a function, not {function!r}")
        self.goals = list(self.goals)
        if bool(self.goals) != (self.predecessors is not None):
            raise ValueError("going backward needs both goals and predecessors")
        if self.maximise and self.best_to_come is None:
            raise ValueError("maximise needs best_to_come, a bound on what can still be scored")
        if self.maximise and self.goals:
            raise ValueError("a score cannot be searched backward")
        if not self.maximise and (self.best_to_come or self.bonus):
            raise ValueError("best_to_come and bonus need maximise=True")
        self.decimals = operator.index(self.decimals)
        if self.decimals not in range(19):
            raise ValueError(f"decimals must be from 0 to 18, not {self.decimals}")
        hash(self.start)
        for goal in self.goals:
            if not self.is_goal(goal):
                raise ValueError(f"goals has {goal!r}, which is_goal denies")
        self.state_bytes = min(_size_of(self.start), 2**32 - 1)
        self.size_of = _size_of
        self.numbered_facts = None if self.facts is None else _numbered(self.facts)


def search(
    start: State,
    successors: Successors[State, Move],
    is_goal: Callable[[State], object],
    *,
    heuristic: Callable[[Any], Any] | None = None,
    admissible: bool = False,
    engine: Engine | None = None,
    phases: Sequence[Mapping[str, Any]] | None = None,
    time_limit: Time | None = None,
    soft_time: Time | None = None,
    memory_limit: int | str | None = None,
    node_limit: int | None = None,
    max_cost: float | None = None,
    seed: int = 0,
    **knowledge: Unpack[Knowledge],
) -> SearchResult[Move, State]:
    """Finds the best way from ``start`` to a goal.

    Args:
        start: Any hashable value, as all states are.
        successors: Yields ``(move, next_state, cost)``. A cost is whole or real, and not negative.
            ``math.inf`` forbids the move.
        is_goal: Whether a state ends the search.
        heuristic: The cost that remains from a state, or ``math.inf`` if it has no solution.
        admissible: Promises that ``heuristic`` never overestimates. Only then does it prove.
        engine: A kind such as ``"ida-star"``, or its keys: ``{"kind": "beam", "width": 100}``.
            Without it, ``auto`` finds some solution, improves it, and proves it if it can.
        phases: In place of ``engine``: searches that run in turn, and share the best solution and
            the bound. Each is a dict with an ``engine``, and perhaps a ``name`` and a budget of
            ``nodes``.
        time_limit: Seconds, or text such as ``"2min"``.
        soft_time: Once this has passed, the search stops as soon as it has a solution. It is 10
            seconds if you give no ``engine``, ``phases`` or ``time_limit``.
        memory_limit: Bytes, or text such as ``"512MiB"``. It counts the stored states, with the
            tuples and sets in them, and not what else your functions allocate.
        node_limit: The most states to expand.
        max_cost: The dearest solution that is wanted, or the lowest score.
        seed: For engines that use chance.

    Keyword Args:
        consistent: Promises also that no move lowers ``heuristic`` by more than it costs.
        batched: ``heuristic`` takes a list of states, and gives an estimate for each.
        goals: All goals, for ``bidirectional``.
        predecessors: Yields ``(move, previous_state, cost)``. If every move can be undone at its
            own cost, pass ``successors``.
        is_dead_end: True only for a state from which no goal can be reached.
        dominance: Gives ``(key, spent)``, with up to four numbers in ``spent``. Among states with
            one key, one that has spent no more of each must be no worse.
        facts: Gives what is true of a state, as any hashable values, for ``novelty`` and
            ``feature-space``. ``auto`` then tries those too.
        features: Gives up to seven small whole numbers that measure what is left to do, for the
            same engines. Lower is better, and the most important comes first.
        maximise: What ``successors`` yields are scores, and the highest sum is sought.
        best_to_come: For ``maximise``: at least any move's score plus what is to come after it.
        bonus: For ``maximise``: the score for ending in a goal.
        decimals: Where costs have fractions, ``cost`` counts units with so many decimal places. The
            default is 9. The search itself uses as many as the costs need.

    Raises:
        Error: A key of ``engine`` is unknown, or the search shows that a promise was false.
        Exception: Whatever one of the functions raises, unchanged.
    """
    problem = Problem(start, successors, is_goal, heuristic, admissible, **_known(knowledge))
    if all(it is None for it in [engine, phases, time_limit, soft_time]):
        soft_time = _SOFT_TIME
    keys = limits(time_limit, memory_limit, node_limit, soft_time=soft_time)
    if phases is None:
        keys["engine"] = _engine_table("auto" if engine is None else engine, problem)
    elif engine is None:
        keys["phase"] = [_phase_table(phase, problem) for phase in phases]
    else:
        raise ValueError("give either engine or phases")
    limit = math.inf if max_cost is None else number("max_cost", max_cost)
    if limit != math.inf and not (problem.maximise and limit == -math.inf):
        keys["limits.value"] = float(limit)
        if isinstance(limit, int) and not problem.maximise and 0 <= limit < 2**64:
            problem.max_whole_cost = limit
    found, way = _native.search(problem, as_json(keys), seed)
    record, hint, decimals = json.loads(found)
    result: SearchResult[Move, State] = SearchResult(**record, hint=in_keywords(hint, "engine"))
    is_plain = result.value is None and result.value_bound is None
    if is_plain:
        result.value_bound = result.lower_bound
    elif decimals is not None:
        _rescale(result, Fraction(10) ** (problem.decimals - decimals))
    if way is not None:
        total = math.fsum(way[2])
        value = result.cost or 0 if is_plain else int(total) if total % 1 == 0 else total
        result.moves, result.states, result.value = way[0], way[1], value
        result.value_bound = value if result.status == "optimal" else result.value_bound
    return result


def _engine_table(engine: Engine, problem: Problem) -> dict[str, Any]:
    table = {"kind": engine} if isinstance(engine, str) else {"kind": "a-star", **engine}
    if table["kind"] == "bidirectional" and not problem.goals:
        raise ValueError("bidirectional needs goals and predecessors")
    if table["kind"] in ["novelty", "feature-space"] and not (problem.facts or problem.features):
        raise ValueError(f"{table['kind']} needs facts or features")
    return table


def _phase_table(phase: Mapping[str, Any], problem: Problem) -> dict[str, Any]:
    if not isinstance(phase, Mapping) or "engine" not in phase:
        raise TypeError(f'a phase is a dict such as {{"engine": "greedy"}}, not {phase!r}')
    return {**phase, "engine": _engine_table(phase["engine"], problem)}


def _rescale(result: SearchResult[Any, Any], factor: Fraction) -> None:
    """Gives the whole costs in the units that the user expects, and not in those of the search."""
    if result.cost is not None:
        result.cost = round(result.cost * factor)
    if result.lower_bound is not None:
        is_optimal = result.status == "optimal"
        result.lower_bound = result.cost if is_optimal else int(result.lower_bound * factor)
    if result.initial_estimate is not None:
        result.initial_estimate = int(result.initial_estimate * factor)
    for improvement in result.improvements:
        improvement["cost"] = round(improvement["cost"] * factor)
    for iteration in result.iterations:
        iteration["bound"] = int(iteration["bound"] * factor)


@dataclass
class Report:
    """What a ``check`` that found no fault has covered. Printing it gives the details."""

    states: int
    whole: bool
    """Whether those are all that can be reached, so that the promises are proved."""
    text: str

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Report(states={self.states}, whole={self.whole})"


class Counterexample(AssertionError):
    """A case in which a promise is broken."""

    law: str
    """Its short name, such as ``admissible``, ``consistent`` or ``dead-end``."""
    moves: list[Any] | None = None
    """The way from the start to ``state``, unless the puzzle as a whole is at fault."""
    state: Any = None


def check(
    start: State,
    successors: Successors[State, Move],
    is_goal: Callable[[State], object],
    *,
    heuristic: Callable[[Any], Any] | None = None,
    admissible: bool = True,
    time_limit: Time | None = None,
    node_limit: int | None = None,
    **knowledge: Unpack[Knowledge],
) -> Report:
    """Holds what ``search`` would be told against the true distances.

    It takes up to ``node_limit`` states (200,000), in about ``time_limit`` (10 s) at the most.

    Raises:
        Counterexample: The heuristic or some other knowledge is wrong.
    """
    problem = Problem(start, successors, is_goal, heuristic, admissible, **_known(knowledge))
    keys = {"engine.kind": "a-star", **limits(time=time_limit, nodes=node_limit)}
    found, way = _native.check(problem, as_json(keys))
    report = json.loads(found)
    if "law" not in report:
        return Report(**report)
    counterexample = Counterexample(report["text"])
    counterexample.law = report["law"]
    if way is not None:
        counterexample.moves, counterexample.state = way[0], way[1][-1]
    raise counterexample


def _known(knowledge: Knowledge) -> Knowledge:
    for name in knowledge.keys() - Knowledge.__annotations__.keys():
        near = difflib.get_close_matches(
            name, [*Knowledge.__annotations__, *search.__annotations__], 1
        )
        raise TypeError(
            f"unknown keyword {name!r}" + "".join(f"; did you mean {it!r}?" for it in near)
        )
    return knowledge


def _numbered(facts: Callable[[Any], Iterable[Hashable]]) -> Callable[[Any], list[int]]:
    """The engines know facts by numbers. Hashes would not do, since unequal facts may share one."""
    numbers: dict[Hashable, int] = {}
    return lambda state: [numbers.setdefault(fact, len(numbers)) for fact in facts(state)]


def _size_of(state: object, depth: int = 3) -> int:
    parts = state if depth > 0 and isinstance(state, tuple | frozenset) else ()
    # Numbers and names within a state are mostly shared with other states.
    own = [part for part in parts if isinstance(part, tuple | frozenset)]
    return sys.getsizeof(state) + sum(_size_of(part, depth - 1) for part in own)
