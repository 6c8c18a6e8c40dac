//! Beams on a puzzle where a narrow one never runs out of states.

use statewalk_core::{
    Cost, Engine, Guarantee, Outcome, Problem, Solver, Status, Stop,
    engines::{AnytimeBeam, Beam},
};

/// The start leads into `roads` roads, of which only the last has a goal, `length` steps along it.
/// The others have no end, and look a little better all the way.
fn solve(roads: u64, length: u64, engine: &impl Engine) -> Outcome<(u64, u64)> {
    let successors = |&(road, step): &(u64, u64)| -> Vec<((u64, u64), Cost)> {
        match step {
            0 => (1..=roads).map(|road| ((road, 1), 1)).collect(),
            _ => vec![((road, step + 1), 1)],
        }
    };
    let problem = Problem::new((0, 0), successors, |&place| place == (roads, length))
        .with_heuristic(Guarantee::None, |&(road, _)| road);
    let mut solver = Solver::new();
    solver.limits.nodes = Some(50_000);
    problem.solve(&solver, engine).unwrap()
}

#[test]
fn anytime_beam_gives_up_the_passes_that_wander_and_still_proves() {
    let outcome = solve(10, 1000, &AnytimeBeam::default());
    assert_eq!((outcome.status, outcome.cost), (Status::Optimal, Some(1000)));
}

#[test]
fn a_beam_gives_up_only_if_it_has_a_patience_and_has_lost_a_state() {
    let narrow = Beam::default().with_width(2);
    assert_eq!(solve(3, 100, &narrow).stopped_by, Some(Stop::Nodes));

    let given_up = solve(3, 100, &narrow.clone().with_patience(Some(10)));
    assert_eq!((given_up.status, given_up.stopped_by), (Status::Unknown, None));
    assert_eq!(given_up.expanded, 1 + 2 * 10);

    assert_eq!(solve(2, 100, &narrow.with_patience(Some(10))).status, Status::Optimal);
}
