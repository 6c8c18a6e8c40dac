"""The commands, for the shipped puzzles. They release the GIL."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from statewalk import _native
from statewalk._arguments import (
    Config,
    Input,
    Time,
    as_input,
    as_json,
    in_keywords,
    limits,
    number,
    program,
)
from statewalk._notes import pass_on
from statewalk._results import Analysis, Exploration, Hardest, Result, Results, Verdict, as_arrays

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    Learned: TypeAlias = Callable[[NDArray[np.int32]], ArrayLike]

Answers: TypeAlias = str | os.PathLike[str] | Iterable[str | Result | Iterable[object]]


class _Settings(TypedDict, total=False):
    set: Mapping[str, Any] | None
    time_limit: Time | None
    soft_time: Time | None
    memory_limit: int | str | None
    node_limit: int | None
    threads: int | None
    seed: int


class Options(_Settings, total=False):
    """The keyword arguments of ``Runner``."""

    max_cost: int | None


class Runner:
    """A loaded config, which keeps its tables from one call to the next.

    Args:
        config: The name of a shipped config, the path of a TOML file, or its tables as a dict.
        set: Keys to override, such as ``{"engine.width": 512}``.
        time_limit: For each instance: seconds, or text such as ``"2min"``. ``math.inf`` lifts it.
        soft_time: Once this has passed, a search stops as soon as it has a solution.
        memory_limit: For the searches and their tables: bytes, or text such as ``"512MiB"``.
        node_limit: The most states to expand for each instance.
        max_cost: The dearest whole ``cost`` that is wanted. For a length or a score, set
            ``limits.value``.
        threads: By default, one for each core.
        seed: For whatever uses chance.

    Raises:
        Error: A key is unknown, or a value does not fit it.
    """

    def __init__(
        self,
        config: Config,
        *,
        set: Mapping[str, Any] | None = None,
        time_limit: Time | None = None,
        soft_time: Time | None = None,
        memory_limit: int | str | None = None,
        node_limit: int | None = None,
        max_cost: int | None = None,
        threads: int | None = None,
        seed: int = 0,
    ) -> None:
        if threads is not None and not 1 <= threads <= 4096:
            raise ValueError(f"threads must be from 1 to 4096, not {threads}")
        given = limits(time_limit, memory_limit, node_limit, max_cost, soft_time)
        keys = as_json({**(set or {}), **given})
        name, tables = ("", as_json(config)) if isinstance(config, Mapping) else (config, None)
        self._native = _native.Runner(name, tables, keys, threads, seed)
        self._pass_on_notes()

    def solve(
        self, input: Input, *, heuristic: Learned | None = None, admissible: bool = False
    ) -> Results:
        """See ``statewalk.solve``."""
        instances = self._read(input)
        estimate = None if heuristic is None else _on_bytes(heuristic)
        solved = json.loads(self._native.solve(instances, estimate, admissible))
        self._pass_on_notes()
        results = Results(
            Result(**it, answer=answer, hint=in_keywords(hint, "set"))
            for it, answer, hint in solved
        )
        for index, result in enumerate(results):
            result._source = instances, index
        return results

    def generate(
        self,
        count: int = 1,
        *,
        min_cost: float | None = None,
        max_cost: float | None = None,
        unique: bool = False,
    ) -> list[str]:
        """See ``statewalk.generate``."""
        if count < 0:
            raise ValueError(f"count must not be negative, but is {count}")
        least = None if min_cost is None else number("min_cost", min_cost)
        most = None if max_cost is None else number("max_cost", max_cost)
        if least is not None and most is not None and least > most:
            raise ValueError(f"min_cost, {least}, is above max_cost, {most}")
        texts = self._native.generate(count, [least, most], unique)
        self._pass_on_notes()
        if len(texts) < count:
            raise TimeoutError(f"found {len(texts)} of {count}: ask for less, or raise time_limit")
        return texts

    def verify(self, input: Input, answers: Answers) -> list[Verdict]:
        """See ``statewalk.verify``."""
        name, text = "answers", answers
        if isinstance(text, os.PathLike):
            name, text = os.fspath(text), Path(text).read_text("utf-8-sig")
        elif not isinstance(text, str):
            text = "".join(_line(answer) + "\n" for answer in text)
        verdicts = self._native.verify(self._read(input), name, text)
        return [Verdict(**it) for it in json.loads(verdicts)]

    def analyse(
        self, input: Input, *, solutions: int = 0, slack: float | None = None
    ) -> list[Analysis]:
        """See ``statewalk.analyse``."""
        if slack is not None and not solutions:
            raise ValueError("`slack` needs `solutions`, the most solutions to list")
        records = json.loads(self._native.analyse(self._read(input), solutions, slack))
        self._pass_on_notes()
        for record in records:
            if count := record["optimal_solutions"]:
                # `int` refuses text of more than 4,300 digits.
                record["optimal_solutions"] = (
                    math.inf if count == "infinite" else int(Decimal(count))
                )
        return [Analysis(**it) for it in records]

    def hardest(self, input: Input | None = None) -> Hardest:
        """See ``statewalk.hardest``."""
        hardest = self._native.hardest(self._read(input))
        self._pass_on_notes()
        return Hardest(**json.loads(hardest))

    def explore(self, input: Input | None = None, *, states: bool = False) -> Exploration:
        """See ``statewalk.explore``."""
        counts, arrays = self._native.explore(self._read(input), states)
        self._pass_on_notes()
        exploration = Exploration(**json.loads(counts))
        if states and exploration.layers:
            exploration.states, depths = as_arrays(*arrays)
            exploration.depths = depths.astype("int64")
        return exploration

    def _read(self, input: Input | None) -> _native.Instances:
        given = None if input is None else as_input(input)
        if isinstance(given, Path):
            given.stat()
        instances = self._native.read(given)
        self._pass_on_notes()
        return instances

    def _pass_on_notes(self) -> None:
        pass_on(self._native.take_notes())


def solve(
    config: Config,
    input: Input,
    *,
    heuristic: Learned | None = None,
    admissible: bool = False,
    **options: Unpack[Options],
) -> Results:
    """Solves every instance, and gives a list with a result for each.

    Args:
        config: The name of a shipped config, the path of a TOML file, or its tables as a dict.
        input: Text, a path, a board as rows of cells, or a list or array of boards.
        heuristic: Takes the place of the config's. It gets an array with a row for each state, and
            gives an estimate for each. ``a-star`` needs ``engine.batch`` to make the array long.
        admissible: Promises that ``heuristic`` never overestimates. Only then does it prove.
        **options: Those of ``Runner``.

    Raises:
        Error: The config is refused, or no instance can be read. One bad instance among others
            gives a result with an ``error``.
    """
    return Runner(config, **options).solve(input, heuristic=heuristic, admissible=admissible)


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


def verify(
    config: Config, input: Input, answers: Answers, **options: Unpack[Options]
) -> list[Verdict]:
    """Replays an answer for each instance: a line of text, a list of moves or a ``Result``.

    ``answers`` is a list of those, or text or a ``Path`` with one a line.
    """
    return Runner(config, **options).verify(input, answers)


def analyse(
    config: Config,
    input: Input,
    *,
    solutions: int = 0,
    slack: float | None = None,
    **options: Unpack[Options],
) -> list[Analysis]:
    """Counts each instance's cheapest solutions, lists some, and rates each first move.

    With ``slack``, it only lists: the ``solutions`` cheapest of those that are up to so much
    dearer than the best, without trivial variants of each other.
    """
    return Runner(config, **options).analyse(input, solutions=solutions, slack=slack)


def hardest(config: Config, input: Input | None = None, **options: Unpack[Options]) -> Hardest:
    """Of the states that the first instance, or else the goal, can reach: the hardest."""
    return Runner(config, **options).hardest(input)


def explore(
    config: Config, input: Input | None = None, *, states: bool = False, **options: Unpack[Options]
) -> Exploration:
    """Counts the states at each depth from the first instance, or else from the goal.

    With ``states`` it also gives them, and their depths. A ``node_limit`` keeps them few.
    """
    return Runner(config, **options).explore(input, states=states)


def load_experiment(folder: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """The records of ``statewalk experiment export --json``, for ``pandas.json_normalize``."""
    records, notes = json.loads(_native.export(program(), folder))
    pass_on(notes)
    return list(records)


def _line(answer: str | Result | Iterable[object]) -> str:
    if isinstance(answer, Result):
        return answer.status if answer.answer is None else answer.answer
    if not isinstance(answer, Iterable):
        raise TypeError(f"give a list with an answer for each instance, not the move {answer!r}")
    return answer.strip() if isinstance(answer, str) else " ".join(map(str, answer))


def _on_bytes(heuristic: Learned) -> Callable[[bytearray, int], bytes]:
    import numpy as np

    if not callable(heuristic):
        raise TypeError("heuristic is a function; name a shipped one in set={'heuristic.kind': …}")

    def estimate(rows: bytearray, width: int) -> bytes:
        states = np.frombuffer(rows, np.int32).reshape(-1, width)
        values = np.asarray(heuristic(states), np.float64)
        if values.size != len(states):
            raise ValueError(f"heuristic gave {values.size} values for {len(states)} states")
        if np.isnan(values).any():
            raise ValueError("heuristic gave NaN or None, which is no estimate")
        return values.tobytes()

    return estimate
