"""statewalk as an engine of the library unified-planning, which must be installed."""

from __future__ import annotations

from typing import IO, Any

from unified_planning.engines import (
    Engine,
    OptimalityGuarantee,
    PlanGenerationResult,
    PlanGenerationResultStatus,
)
from unified_planning.engines.mixins import OneshotPlannerMixin
from unified_planning.environment import Environment, get_environment
from unified_planning.io import PDDLWriter
from unified_planning.model import Problem, ProblemKind
from unified_planning.plans import ActionInstance, SequentialPlan

import statewalk

_FEATURES = """
    ACTION_BASED FLAT_TYPING HIERARCHICAL_TYPING NEGATIVE_CONDITIONS DISJUNCTIVE_CONDITIONS
    EXISTENTIAL_CONDITIONS UNIVERSAL_CONDITIONS EQUALITIES CONDITIONAL_EFFECTS FORALL_EFFECTS
    STATIC_FLUENTS_IN_BOOLEAN_ASSIGNMENTS FLUENTS_IN_BOOLEAN_ASSIGNMENTS PLAN_LENGTH ACTIONS_COST
    STATIC_FLUENTS_IN_ACTIONS_COST INT_NUMBERS_IN_ACTIONS_COST
"""


def register(environment: Environment | None = None) -> None:
    """Adds the engines ``statewalk`` and ``statewalk-optimal`` to the library's factory."""
    factory = get_environment(environment).factory
    factory.add_engine("statewalk", __name__, "Planner")
    factory.add_engine("statewalk-optimal", __name__, "OptimalPlanner")


class Planner(Engine, OneshotPlannerMixin):
    """Gives the first plan, or what another ``config`` of the puzzle ``pddl`` gives."""

    def __init__(self, config: str = "pddl-first") -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)
        self._config = config

    @property
    def name(self) -> str:
        return "statewalk"

    @staticmethod
    def supported_kind() -> ProblemKind:
        return ProblemKind(_FEATURES.split(), version=2)

    @staticmethod
    def supports(problem_kind: ProblemKind) -> bool:
        return bool(problem_kind <= Planner.supported_kind())

    @staticmethod
    def satisfies(optimality_guarantee: OptimalityGuarantee) -> bool:
        return bool(optimality_guarantee == OptimalityGuarantee.SATISFICING)

    def _solve(
        self,
        problem: Problem,
        heuristic: Any = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
    ) -> PlanGenerationResult:
        if heuristic is not None:
            raise ValueError("statewalk derives its own heuristics: name one in its config")
        writer = PDDLWriter(problem, rewrite_bool_assignments=True)
        text = writer.get_domain() + writer.get_problem()
        [result] = statewalk.solve(self._config, text, time_limit=timeout)
        if result.error is not None:
            raise statewalk.Error(result.error)
        plan = None
        if result.moves is not None:
            steps = [list(map(writer.get_item_named, it[1:-1].split())) for it in result.moves]
            actions = [ActionInstance(action, tuple(objects)) for action, *objects in steps]
            plan = SequentialPlan(actions, problem.environment)
        return PlanGenerationResult(_status(result), plan, self.name)


class OptimalPlanner(Planner):
    """Gives a cheapest plan."""

    def __init__(self, config: str = "pddl-optimal") -> None:
        super().__init__(config)

    @property
    def name(self) -> str:
        return "statewalk-optimal"

    @staticmethod
    def satisfies(optimality_guarantee: OptimalityGuarantee) -> bool:
        return True


def _status(result: statewalk.Result) -> PlanGenerationResultStatus:
    statuses = PlanGenerationResultStatus
    known = {
        "optimal": statuses.SOLVED_OPTIMALLY,
        "solved": statuses.SOLVED_SATISFICING,
        "unsolvable": statuses.UNSOLVABLE_PROVEN,
        "time": statuses.TIMEOUT,
        "memory": statuses.MEMOUT,
    }
    return known.get(result.status) or known.get(
        result.stopped_by or "", statuses.UNSOLVABLE_INCOMPLETELY
    )
