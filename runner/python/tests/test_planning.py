from pathlib import Path

import pytest

import statewalk

LAMPS = Path(__file__).parents[3] / "configs/samples/pddl"


def test_a_problem_is_a_path_or_follows_its_domain():
    texts = [(LAMPS / name).read_text() for name in ("domain.pddl", "cottage.pddl")]
    for given in (LAMPS / "cottage.pddl", texts, "".join(texts)):
        [result] = statewalk.solve("pddl-optimal", given)
        assert (result.status, result.cost, result.moves[0]) == ("optimal", 24, "(press hall)")
        [verdict] = statewalk.verify("pddl", given, [result])
        assert verdict.valid and verdict.cost == 24


def test_unified_planning_gets_plans_that_its_own_validator_accepts():
    from unified_planning import shortcuts
    from unified_planning.io import PDDLReader

    import statewalk.unified_planning

    statewalk.unified_planning.register()
    problem = PDDLReader().parse_problem(str(LAMPS / "domain.pddl"), str(LAMPS / "cottage.pddl"))
    for name in ("statewalk", "statewalk-optimal"):
        with shortcuts.OneshotPlanner(name=name) as planner:
            result = planner.solve(problem, timeout=60)
        with shortcuts.PlanValidator(name="sequential_plan_validator") as validator:
            verdict = validator.validate(problem, result.plan)
        assert verdict.status.name == "VALID"
    assert result.status.name == "SOLVED_OPTIMALLY"
    assert list(verdict.metric_evaluations.values()) == [24]

    problem.add_goal(problem.fluent("lit")(problem.object("attic")))
    with shortcuts.OneshotPlanner(name="statewalk") as planner:
        assert planner.solve(problem).status.name == "UNSOLVABLE_PROVEN"
        with pytest.raises(ValueError, match="own heuristics"):
            planner.solve(problem, heuristic=lambda state: 0)
