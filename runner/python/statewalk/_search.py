"""``search``, the short form for a puzzle that is given by functions, and ``check``."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from statewalk._arguments import Time
from statewalk._own import Call, Engine
from statewalk._problem import Knowledge, Move, Problem, State, Successors
from statewalk._progress import Watch
from statewalk._puzzle import Puzzle, problem_of, with_heuristic
from statewalk._results import SearchResult

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
    watch: Watch = None,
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
        memory_limit: Bytes, or text such as ``"512MiB"``. It counts the stored states with their
            parts, and not what else your functions allocate.
        node_limit: The most states to expand.
        max_cost: The dearest solution that is wanted, or the lowest score.
        seed: For engines that use chance.
        watch: A function that gets a ``Progress`` ten times a second, or whether to show that on
            standard error. By default a terminal or a notebook shows it.
        **knowledge: Any of the optional methods and attributes that ``Puzzle`` describes, such as
            ``canonical`` or ``maximise``. Here ``goals`` is a list.

    Raises:
        Error: A key of ``engine`` is unknown, or the search shows that a promise was false.
        Exception: Whatever one of the functions raises, unchanged.
    """
    problem = Problem(start, successors, is_goal, heuristic, admissible, **_known(knowledge))
    return Call(
        problem=problem,
        name="search",
        engine=engine,
        phases=phases,
        time_limit=time_limit,
        soft_time=soft_time,
        memory_limit=memory_limit,
        node_limit=node_limit,
        max_cost=max_cost,
        seed=seed,
        watch=watch,
    ).solve()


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
    start: State | Puzzle,
    successors: Successors[State, Move] | None = None,
    is_goal: Callable[[State], object] | None = None,
    *,
    heuristic: Callable[[Any], Any] | None = None,
    admissible: bool | None = None,
    time_limit: Time | None = None,
    node_limit: int | None = None,
    **knowledge: Unpack[Knowledge],
) -> Report:
    """Holds what a ``Puzzle`` says, or what ``search`` would be told, against the true distances.

    A ``heuristic`` that is given here is taken to be ``admissible``, unless that is False. The
    check takes up to ``node_limit`` states (200,000), in about ``time_limit`` (10 s) at the most.

    Raises:
        Counterexample: The heuristic or some other knowledge is wrong.
    """
    given: dict[str, Any] = {} if heuristic is None else with_heuristic(heuristic, True)
    given |= {**_known(knowledge), **({} if admissible is None else {"admissible": admissible})}
    if successors is not None and is_goal is not None:
        problem = Problem(start, successors, is_goal, **given)
    elif isinstance(start, Puzzle) and successors is None:
        problem = problem_of(start, **given)
    else:
        raise TypeError("check takes an object of a Puzzle, or a start, successors and is_goal")
    call = Call(problem=problem, name="check", time_limit=time_limit, node_limit=node_limit)
    report, way = call.check()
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
