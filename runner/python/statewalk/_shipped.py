"""The commands under a config. They release the GIL."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from statewalk import _native
from statewalk._arguments import Config, Input, Time, as_input, as_json, in_keywords, limits, number
from statewalk._learned import on_bytes
from statewalk._notes import pass_on
from statewalk._progress import Watch, watching
from statewalk._results import (
    Analysis,
    Exploration,
    Hardest,
    Result,
    Results,
    Verdict,
    as_analysis,
    as_arrays,
)

if TYPE_CHECKING:
    from statewalk._learned import Learned

Answers: TypeAlias = str | os.PathLike[str] | Iterable[str | Result | Iterable[object]]


class Runner:
    """A loaded config, which keeps its tables from one call to the next.

    It can be pickled, as ``multiprocessing`` does. The copy loads the config anew.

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
        watch: A function that gets a ``Progress`` ten times a second, or whether to show that on
            standard error. By default a terminal or a notebook shows it.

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
        watch: Watch = None,
    ) -> None:
        if threads is not None and not 1 <= threads <= 4096:
            raise ValueError(f"threads must be from 1 to 4096, not {threads}")
        given = limits(time_limit, memory_limit, node_limit, max_cost, soft_time)
        keys = as_json({**(set or {}), **given})
        if not isinstance(config, str | os.PathLike | Mapping):
            raise TypeError(f"a config is a name, a path or a dict, not {config!r}")
        name, tables = ("", as_json(config)) if isinstance(config, Mapping) else (config, None)
        self._arguments, self._watch = (name, tables, keys, threads, seed), watch
        self._pass_on_notes()

    def __getstate__(self) -> dict[str, Any]:
        return {"_arguments": self._arguments, "_watch": self._watch}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    @functools.cached_property
    def _loaded(self) -> _native.Runner:
        # A pool hangs if unpickling raises, so a copy loads its config only when it is used.
        return _native.Runner(*self._arguments)

    def solve(
        self,
        input: Input | None = None,
        *,
        heuristic: Learned | None = None,
        admissible: bool = False,
    ) -> Results[Result]:
        """See ``statewalk.solve``."""
        instances = self._read(input)
        estimate = None if heuristic is None else on_bytes(heuristic)
        with watching(self._watch) as watch:
            solved = json.loads(self._loaded.solve(instances, estimate, admissible, watch))
        self._pass_on_notes()
        _refuse_goal(input, [it for it, *_ in solved])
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
        with watching(self._watch) as watch:
            texts = self._loaded.generate(count, [least, most], unique, watch)
        self._pass_on_notes()
        if len(texts) < count:
            raise TimeoutError(f"found {len(texts)} of {count}: ask for less, or raise time_limit")
        return texts

    def verify(self, input: Input | None, answers: Answers) -> list[Verdict]:
        """See ``statewalk.verify``."""
        name, text = "answers", answers
        if isinstance(text, os.PathLike):
            name, text = os.fspath(text), Path(text).read_text("utf-8-sig")
        elif not isinstance(text, str):
            text = "".join(_line(answer) + "\n" for answer in text)
        verdicts = self._loaded.verify(self._read(input), name, text)
        return [Verdict(**it) for it in json.loads(verdicts)]

    def analyse(
        self, input: Input | None = None, *, solutions: int = 0, slack: float | None = None
    ) -> list[Analysis]:
        """See ``statewalk.analyse``."""
        check_slack(solutions, slack)
        with watching(self._watch) as watch:
            records = json.loads(self._loaded.analyse(self._read(input), solutions, slack, watch))
        self._pass_on_notes()
        _refuse_goal(input, records)
        return [as_analysis(it) for it in records]

    def hardest(self, input: Input | None = None) -> Hardest:
        """See ``statewalk.hardest``."""
        with watching(self._watch) as watch:
            hardest = self._loaded.hardest(self._read(input), watch)
        self._pass_on_notes()
        return Hardest(**json.loads(hardest))

    def explore(self, input: Input | None = None, *, states: bool = False) -> Exploration:
        """See ``statewalk.explore``."""
        with watching(self._watch) as watch:
            counts, arrays = self._loaded.explore(self._read(input), states, watch)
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
        instances = self._loaded.read(given)
        self._pass_on_notes()
        return instances

    def _pass_on_notes(self) -> None:
        pass_on(self._loaded.take_notes())


def check_slack(solutions: int, slack: float | None) -> None:
    if slack is not None and not solutions:
        raise ValueError("`slack` needs `solutions`, the most solutions to list")


def _refuse_goal(input: Input | None, records: list[dict[str, Any]]) -> None:
    """Without an input, a puzzle that has no start of its own begins at its goal."""
    if input is None and any(it["instance"].startswith("goal#") for it in records):
        raise TypeError("this puzzle needs an input")


def _line(answer: str | Result | Iterable[object]) -> str:
    if isinstance(answer, Result):
        return answer.status if answer.answer is None else answer.answer
    if not isinstance(answer, Iterable):
        raise TypeError(f"give a list with an answer for each instance, not the move {answer!r}")
    return answer.strip() if isinstance(answer, str) else " ".join(map(str, answer))
