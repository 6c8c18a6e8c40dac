"""The commands as functions. Each takes a config and an input, or else a ``Puzzle``."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, cast, overload

from statewalk import _native
from statewalk._arguments import Config, Input, Time, program
from statewalk._notes import pass_on
from statewalk._own import Call, Engine
from statewalk._progress import Watch
from statewalk._puzzle import Puzzle, problem_of, with_heuristic
from statewalk._results import (
    Analysis,
    Exploration,
    Hardest,
    Result,
    Results,
    SearchResult,
    Verdict,
)
from statewalk._shipped import Answers, Runner, check_slack

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from statewalk._learned import Learned

Puzzles: TypeAlias = Puzzle | Sequence[Puzzle]
OwnAnswer: TypeAlias = str | SearchResult[Any, Any] | Iterable[object]


class _Settings(TypedDict, total=False):
    set: Mapping[str, Any] | None
    time_limit: Time | None
    soft_time: Time | None
    memory_limit: int | str | None
    node_limit: int | None
    threads: int | None
    seed: int
    watch: Watch


class Options(_Settings, total=False):
    """The keyword arguments of ``Runner``."""

    max_cost: int | None


@overload
def solve(
    config: Config,
    input: Input | None = None,
    *,
    heuristic: Learned | None = None,
    admissible: bool = False,
    **options: Unpack[Options],
) -> Results[Result]: ...


@overload
def solve(
    config: Puzzles,
    *,
    heuristic: Callable[[Any], float] | None = None,
    admissible: bool = False,
    engine: Engine | None = None,
    phases: Sequence[Mapping[str, Any]] | None = None,
    max_cost: float | None = None,
    **options: Unpack[_Settings],
) -> Results[SearchResult[Any, Any]]: ...


def solve(
    config: Config | Puzzles,
    input: Input | None = None,
    *,
    heuristic: Callable[[Any], Any] | None = None,
    admissible: bool = False,
    **options: Any,
) -> Results[Any]:
    """Solves every instance, and gives a list with a result for each.

    Args:
        config: The name of a shipped config, the path of a TOML file, or its tables as a dict. Or
            an object of your own ``Puzzle``, or a list of those, which need no ``input``.
        input: Text, a path, a board as rows of cells, or a list or array of boards.
        heuristic: Takes the place of the config's or the puzzle's. For a ``Puzzle`` it gets a
            state. Otherwise it gets an array with a row for each state, and gives an estimate for
            each. ``a-star`` needs ``engine.batch`` to make the array long.
        admissible: Promises that ``heuristic`` never overestimates. Only then does it prove.
        **options: Those of ``Runner``. For a ``Puzzle``, also ``engine`` and ``phases``, and
            ``max_cost`` counts as the puzzle does, all as in ``search``.

    Raises:
        Error: The config is refused, or no instance can be read. One bad instance among others
            gives a result with an ``error``.
        Exception: Whatever a method of a ``Puzzle`` raises, unchanged.
    """
    if not _is_own(config):
        return _runner(config, options).solve(input, heuristic=heuristic, admissible=admissible)
    overrides = {"admissible": True} if admissible else {}
    overrides |= {} if heuristic is None else with_heuristic(heuristic, admissible)
    return Results(call.solve() for call in _calls(config, input, options, **overrides))


def generate(
    config: Config,
    count: int = 1,
    *,
    min_cost: float | None = None,
    max_cost: float | None = None,
    unique: bool = False,
    **options: Unpack[_Settings],
) -> list[str]:
    """Seeded, solvable instances, each as text that ``solve`` reads.

    Their optima lie between ``min_cost`` and ``max_cost``. With ``unique``, each has one cheapest
    solution.
    """
    runner = Runner(config, **options)
    return runner.generate(count, min_cost=min_cost, max_cost=max_cost, unique=unique)


@overload
def verify(
    config: Config, input: Input | None, answers: Answers, **options: Unpack[Options]
) -> list[Verdict]: ...


@overload
def verify(
    config: Puzzles,
    input: None = None,
    *,
    answers: Iterable[OwnAnswer] | os.PathLike[str],
    **options: Unpack[Options],
) -> list[Verdict]: ...


@overload
def verify(
    config: Puzzles, input: Iterable[OwnAnswer] | os.PathLike[str], **options: Unpack[Options]
) -> list[Verdict]: ...


def verify(
    config: Config | Puzzles, input: Any = None, answers: Any = None, **options: Any
) -> list[Verdict]:
    """Replays an answer for each instance: a line of text, a list of moves or a result.

    ``answers`` is a list of those, or text or a ``Path`` with one a line. A ``Puzzle`` needs no
    input, so its answers come second: ``verify(puzzle, [moves])``.
    """
    if answers is None and (input is None or not _is_own(config)):
        raise TypeError("verify needs the answers")
    if not _is_own(config):
        return _runner(config, options).verify(input, answers)
    input, answers = (None, input) if answers is None else (input, answers)
    calls, given = _calls(config, input, options), _own_answers(answers)
    if len(given) != len(calls):
        raise ValueError(
            f"give a list with an answer for each puzzle: {len(calls)}, not {len(given)}"
        )
    return [call.verify(answer) for call, answer in zip(calls, given, strict=True)]


def analyse(
    config: Config | Puzzles,
    input: Input | None = None,
    *,
    solutions: int = 0,
    slack: float | None = None,
    **options: Unpack[Options],
) -> list[Analysis]:
    """Counts each instance's cheapest solutions, lists some, and rates each first move.

    With ``slack``, it only lists: the ``solutions`` cheapest of those that are up to so much
    dearer than the best, without trivial variants of each other.
    """
    if not _is_own(config):
        return _runner(config, options).analyse(input, solutions=solutions, slack=slack)
    check_slack(solutions, slack)
    return [call.analyse(solutions, slack) for call in _calls(config, input, options)]


def hardest(
    config: Config | Puzzle, input: Input | None = None, **options: Unpack[Options]
) -> Hardest:
    """Of the states that the first instance, or else the goal, can reach: the hardest."""
    if not _is_own(config):
        return _runner(config, options).hardest(input)
    return _only_call("hardest", config, input, options).hardest()


def explore(
    config: Config | Puzzle,
    input: Input | None = None,
    *,
    states: bool = False,
    **options: Unpack[Options],
) -> Exploration:
    """Counts the states at each depth from the first instance, or else from the goal.

    With ``states`` it also gives them, and their depths. A ``node_limit`` keeps them few.
    """
    if not _is_own(config):
        return _runner(config, options).explore(input, states=states)
    return _only_call("explore", config, input, options).explore(states)


def load_experiment(folder: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """The records of ``statewalk experiment export --json``, for ``pandas.json_normalize``."""
    records, notes = json.loads(_native.export(program(), folder))
    pass_on(notes)
    return list(records)


def _is_own(config: object) -> bool:
    return not isinstance(config, str | os.PathLike | Mapping)


def _runner(config: object, options: Mapping[str, Any]) -> Runner:
    return Runner(cast(Config, config), **options)


def _calls(
    given: object, input: object, options: Mapping[str, Any], **overrides: Any
) -> list[Call]:
    calls = []
    for number, puzzle in enumerate(
        given if isinstance(given, Iterable) and not isinstance(given, Puzzle) else [given], 1
    ):
        if isinstance(puzzle, type) and issubclass(puzzle, Puzzle):
            raise TypeError(f"give an object, such as {puzzle.__name__}(), and not its class")
        if not isinstance(puzzle, Puzzle):
            raise TypeError(f"{puzzle!r} is neither a config nor a statewalk.Puzzle")
        if input is not None:
            raise TypeError("a Puzzle has its own start, and takes no input")
        name = f"{type(puzzle).__name__}#{number}"
        calls.append(Call(problem=problem_of(puzzle, **overrides), name=name, **options))
    return calls


def _only_call(command: str, given: object, input: object, options: Mapping[str, Any]) -> Call:
    calls = _calls(given, input, options)
    if len(calls) != 1:
        raise ValueError(f"{command} takes one puzzle, not {len(calls)}")
    if options.get("max_cost") is not None:
        pass_on([f"`max_cost` has no effect on `{command}`"])
    return calls[0]


def _own_answers(answers: Any) -> list[str | Iterable[object]]:
    if isinstance(answers, os.PathLike):
        answers = Path(answers).read_text("utf-8-sig")
    if isinstance(answers, str):
        return list(answers.splitlines() or [""])
    found = []
    for answer in [answers] if isinstance(answers, SearchResult) else answers:
        if isinstance(answer, SearchResult):
            answer = answer.status if answer.moves is None else answer.answer or answer.moves
        if not isinstance(answer, Iterable):
            raise TypeError(f"give a list with an answer for each puzzle, not the move {answer!r}")
        found.append(answer)
    return found
