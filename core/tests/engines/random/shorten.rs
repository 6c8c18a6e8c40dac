//! `shorten` needs a solution to begin with, so here a random walk gives it one.

use statewalk_core::{
    Puzzle, Rng, SearchError, Solver, Status,
    engines::Shorten,
    rand::{RngExt, SeedableRng},
};

use super::{Case, puzzle::Tabular};
use crate::shorten::ShortenAfter;

/// The places in `legal_actions` of the moves of a walk that ends in a goal.
fn random_solution(puzzle: &Tabular, rng: &mut Rng) -> Option<Vec<usize>> {
    let (mut state, mut places) = (puzzle.start(), Vec::new());
    while !puzzle.is_goal(&state) {
        let actions: Vec<_> = puzzle.legal_actions(&state).collect();
        if actions.is_empty() || places.len() == 200 {
            return None;
        }
        let place = rng.random_range(0..actions.len());
        puzzle.apply(&mut state, actions[place]);
        places.push(place);
    }
    Some(places)
}

#[test]
fn shorten_is_honest_with_any_effort_and_proves_the_optimum_in_the_end() {
    let mut shortened = 0;
    for mut case in Case::all().step_by(2) {
        let rng = &mut Rng::seed_from_u64(case.seed);
        let Some(places) = (0..5).find_map(|_| random_solution(&case.puzzle, rng)) else {
            continue;
        };
        case.limit = None;
        let choice = case.engines.iter().find(|engine| engine.kind == "shorten").unwrap();
        for (max_states, nodes) in [(Some(1), None), (None, Some(case.seed % 20)), (None, None)] {
            let mut solver = Solver::new();
            (solver.limits.nodes, solver.pruning) = (nodes, case.pruning);
            let shorten = Shorten::default().with_max_states(max_states);
            let answer =
                solver.solve(&case.puzzle, &ShortenAfter(places.clone(), shorten), &case.bound);
            // The costs of a long walk may overflow, and then there is nothing to shorten.
            if matches!(answer, Err(SearchError::CostOverflow)) {
                continue;
            }
            case.assert_honest(choice, &answer);
            let outcome = answer.unwrap();
            if max_states.is_none() && nodes.is_none() {
                assert_eq!(outcome.status, Status::Optimal, "{places:?} {case:?}");
                shortened += usize::from(outcome.improvements.len() > 1);
            }
        }
    }
    assert!(shortened > 500, "{shortened}");
}
