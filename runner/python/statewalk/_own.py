"""The commands, for puzzles that are written in Python."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from statewalk import _native
from statewalk._arguments import Time, as_json, in_keywords, limits, number
from statewalk._notes import pass_on
from statewalk._problem import Problem
from statewalk._progress import Watch, watching
from statewalk._results import Analysis, Exploration, Hardest, SearchResult, Verdict, as_analysis

Engine: TypeAlias = str | Mapping[str, Any]
Found = TypeVar("Found")

_NO_PROOF = "the heuristic proves nothing, since `admissible` is not true"


@dataclass(kw_only=True)
class Call:
    """One problem, and the options under which it is searched."""

    problem: Problem
    name: str
    engine: Engine | None = None
    phases: Sequence[Mapping[str, Any]] | None = None
    set: Mapping[str, Any] | None = None
    time_limit: Time | None = None
    soft_time: Time | None = None
    memory_limit: int | str | None = None
    node_limit: int | None = None
    max_cost: float | None = None
    threads: int | None = None
    """It has no effect, since the functions need the GIL."""
    seed: int = 0
    watch: Watch = None
    _unit: Fraction = field(init=False, default=Fraction(1))
    """A unit of the last search's costs, in the units that the user expects."""

    def solve(self) -> SearchResult[Any, Any]:
        found, way = self._run(_native.search, self.seed)
        record, answer, hint = json.loads(found)
        record |= {"instance": self.name, "answer": answer, "hint": in_keywords(hint, "engine")}
        result: SearchResult[Any, Any] = SearchResult(**record)
        if self.problem.names is not None:
            result._problem = self.problem
        self._explain_lack_of_proof(result)
        is_plain = result.value is None and result.value_bound is None
        if is_plain:
            result.value_bound = result.lower_bound
        else:
            self._rescale(result)
        if way is not None:
            total = math.fsum(way[2])
            value = result.cost or 0 if is_plain else int(total) if total % 1 == 0 else total
            result.moves, result.states, result.value = way[0], way[1], value
            result.value_bound = value if result.status == "optimal" else result.value_bound
        return result

    def analyse(self, solutions: int, slack: float | None) -> Analysis:
        record = json.loads(self._run(_native.analyse, solutions, slack))
        if "error" in record:
            raise _native.Error(record["error"])
        analysis = as_analysis(record | {"instance": self.name})
        analysis.cost = self._cost(analysis.cost)
        analysis.first_moves = {move: self._cost(it) for move, it in analysis.first_moves.items()}
        analysis.solution_costs = [round(it * self._unit) for it in analysis.solution_costs]
        return analysis

    def verify(self, answer: str | Iterable[object]) -> Verdict:
        line = answer if isinstance(answer, str) else " ".join(self._names(answer))
        record = json.loads(self._run(_native.verify, line.strip() + "\n"))
        return Verdict(**record | {"instance": self.name, "cost": self._cost(record["cost"])})

    def hardest(self) -> Hardest:
        found, states = self._run(_native.hardest)
        record = json.loads(found)
        record["cost"] = self._cost(record["cost"])
        return Hardest(**record, instance=self.name, hardest=states)

    def explore(self, wants_states: bool) -> Exploration:
        exploration = Exploration(**json.loads(self._run(_native.explore)))
        if wants_states and exploration.layers:
            import numpy as np

            exploration.states = _nearest_states(self.problem, sum(exploration.layers))
            exploration.depths = np.repeat(np.arange(len(exploration.layers)), exploration.layers)
        return exploration

    def check(self) -> tuple[dict[str, Any], _native._Way | None]:
        found, way = self._run(_native.check)
        return json.loads(found), way

    def _run(self, command: Callable[..., _native._Reply[Found]], *arguments: object) -> Found:
        keys = as_json(self._keys())
        with watching(self.watch) as self.problem.watch:
            found, decimals, notes = command(self.problem, keys, *arguments)
        self.problem.watch = None
        pass_on(notes)
        if decimals is not None:
            self._unit = Fraction(10) ** (self.problem.decimals - decimals)
        return found

    def _keys(self) -> dict[str, object]:
        given, problem = dict(self.set or {}), self.problem
        keys = limits(self.time_limit, self.memory_limit, self.node_limit, None, self.soft_time)
        if self.engine is not None and self.phases is not None:
            raise ValueError("give either engine or phases")
        if self.engine is not None:
            keys["engine"] = _engine_table(self.engine, problem)
        if self.phases is not None:
            keys["phase"] = [_phase_table(phase, problem) for phase in self.phases]
        limit = math.inf if self.max_cost is None else number("max_cost", self.max_cost)
        if limit != math.inf and not (problem.maximise and limit == -math.inf):
            keys["limits.value"] = float(limit)
            if isinstance(limit, int) and not problem.maximise and 0 <= limit < 2**64:
                problem.max_whole_cost = limit
        return given | keys

    def _cost(self, cost: int | None) -> int | None:
        return None if cost is None else round(cost * self._unit)

    def _rescale(self, result: SearchResult[Any, Any]) -> None:
        """Gives the whole costs in the units that the user expects, not in those of the search."""
        result.cost = self._cost(result.cost)
        if result.lower_bound is not None:
            is_optimal = result.status == "optimal"
            result.lower_bound = result.cost if is_optimal else int(result.lower_bound * self._unit)
        if result.initial_estimate is not None:
            result.initial_estimate = int(result.initial_estimate * self._unit)
        for improvement in result.improvements:
            improvement["cost"] = self._cost(improvement["cost"])
        for iteration in result.iterations:
            iteration["bound"] = int(iteration["bound"] * self._unit)

    def _explain_lack_of_proof(self, result: SearchResult[Any, Any]) -> None:
        problem = self.problem
        is_no_bound = problem.heuristic and not (problem.admissible or problem.consistent)
        if is_no_bound and result.status == "solved":
            result.hint = f"{result.hint}; {_NO_PROOF}" if result.hint else _NO_PROOF

    def _names(self, moves: Iterable[object]) -> Iterable[str]:
        """The name of each move. What is no open move may be the name of one."""
        state, names = self.problem.start, self.problem.names
        assert names is not None
        for move in moves:
            steps = [it for it in self.problem.successors(state) if not math.isinf(it[2])]
            named = list(zip(names(state, [it[0] for it in steps]), steps, strict=True))
            fitting = [it for it in named if it[1][0] == move]
            fitting += [it for it in named if it[0] == str(move)]
            name, (_, state, _) = fitting[0] if fitting else (str(move), (move, state, 0))
            yield name


def _nearest_states(problem: Problem, count: int) -> list[Hashable]:
    """The first so many states in breadth-first order."""
    states, seen = [problem.start], {problem.start}
    for state in states:
        if len(states) >= count:
            break
        for _, after, amount in problem.successors(state):
            if after not in seen and not math.isinf(amount):
                seen.add(after)
                states.append(after)
    return states[:count]


def _engine_table(engine: Engine, problem: Problem) -> dict[str, Any]:
    table = {"kind": engine} if isinstance(engine, str) else {"kind": "a-star", **engine}
    if table["kind"] == "bidirectional" and not problem.goals:
        raise ValueError("bidirectional needs goals and predecessors")
    has_features = problem.facts or problem.features or problem.pieces
    if table["kind"] in ["novelty", "feature-space"] and not has_features:
        raise ValueError(f"{table['kind']} needs facts or features")
    return table


def _phase_table(phase: Mapping[str, Any], problem: Problem) -> dict[str, Any]:
    if not isinstance(phase, Mapping) or "engine" not in phase:
        raise TypeError(f'a phase is a dict such as {{"engine": "greedy"}}, not {phase!r}')
    return {**phase, "engine": _engine_table(phase["engine"], problem)}
