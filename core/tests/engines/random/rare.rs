//! Cases that chance brings about only once in many thousand puzzles.

use statewalk_core::{
    Engine, Guarantee, Phase, Puzzle, Search, Solver, Status, Stop,
    engines::{AStar, AnytimeBeam},
};

use super::{Case, Estimates, Tabular};

#[test]
fn dominance_does_not_drop_the_only_way_out_of_a_cycle() {
    let [s, a, b, goal] = [0, 1, 2, 3];
    let puzzle = Tabular {
        arcs: vec![vec![(0, a, 0), (1, b, 0)], vec![(0, s, 0)], vec![(0, goal, 1)], vec![]],
        goals: vec![goal],
        standings: [0, 0, 0, 1].map(|feature| ([feature, 0], 0)).into(),
        ..Tabular::default()
    };
    assert_eq!(Case::plain(0, puzzle.clone()).optimum, 1);
    (0..20).for_each(|seed| Case::plain(seed, puzzle.clone()).assert_promises());
}

#[test]
fn a_state_is_not_dropped_for_a_tie_with_one_that_leads_to_its_image() {
    // States 2 and 4 have the same progress, and 2 leads to the image of 4.
    let heads = [2, 3, 5, 4, 6, 7].map(|head| vec![(0, head, 0)]);
    let puzzle = Tabular {
        arcs: heads.into_iter().chain([vec![], vec![]]).collect(),
        goals: vec![6, 7],
        images: vec![(0..8).collect(), (0..8).map(|state| state ^ 1).collect()],
        progress: vec![0, 0, 2, 1, 2, 3, 4, 4],
        resources: vec![(0, [0, 0]); 8],
        resource_count: 1,
        ..Tabular::default()
    };
    assert_eq!(Case::plain(0, puzzle.clone()).optimum, 0);
    (0..20).for_each(|seed| Case::plain(seed, puzzle.clone()).assert_promises());
}

#[test]
fn a_table_does_not_drop_the_only_path_that_swaps_leave() {
    // A state is the number of stones taken from a heap of 7.
    let takes = |taken: usize| [5, 3, 1].into_iter().filter(move |take| taken + take <= 7);
    let pairs = (0..=7).flat_map(|taken| [(taken, 5, 3), (taken, 5, 1), (taken, 3, 1)]);
    let puzzle = Tabular {
        arcs: (0..=7).map(|taken| takes(taken).map(|it| (it, taken + it, 1)).collect()).collect(),
        goals: vec![7],
        forced: vec![None, Some(5)],
        swaps: pairs.collect(),
        ..Tabular::default()
    };
    assert_eq!(Case::plain(0, puzzle.clone()).optimum, 3);
    (0..20).for_each(|seed| Case::plain(seed, puzzle.clone()).assert_promises());
}

/// Plays the first move that is only legal, or else the last move, whatever is forced.
struct LastMoves;

impl Engine for LastMoves {
    fn search<P: Puzzle, H>(&self, search: &Search<P>, _: &H) -> Result<(), Stop> {
        let (puzzle, mut actions) = (search.puzzle(), Vec::new());
        let mut state = puzzle.start();
        let choice = |state: &_| {
            let mut legal = puzzle.legal_actions(state);
            let hidden = legal.find(|&it| puzzle.actions(state).all(|open| open != it));
            hidden.or(puzzle.actions(state).last())
        };
        while let Some(action) = choice(&state) {
            puzzle.apply(&mut state, action);
            actions.push(action);
        }
        search.report(actions);
        Ok(())
    }
}

#[test]
fn a_beam_restarts_only_from_states_that_the_forced_moves_lead_to() {
    // The beam is lured to state 7. The first solution leaves state 1 for 2, though 6 is forced.
    let heads: [&[usize]; 8] = [&[7, 1], &[6, 2], &[7, 7, 3], &[4], &[5], &[], &[5], &[]];
    let arcs = |heads: &[usize]| heads.iter().zip(0..).map(|(&head, it)| (it, head, 1)).collect();
    let puzzle = Tabular {
        arcs: heads.map(arcs).into(),
        goals: vec![5],
        forced: vec![None, Some(0)],
        ..Tabular::default()
    };
    let ranking = Estimates::new(vec![9, 9, 9, 9, 9, 0, 9, 0], Guarantee::None);
    let beam = AnytimeBeam::default().with_max_width(Some(1)).with_restarts(7);
    let phases = [Phase::new("first", LastMoves, &ranking), Phase::new("beam", beam, &ranking)];
    assert_eq!(Solver::new().solve_in_phases(&puzzle, &phases).unwrap().cost, Some(5));
}

#[test]
fn a_beam_does_not_restart_after_a_move_that_is_only_legal() {
    // That move loses progress. The beam is lured to state 5, though 6 leads to the goal.
    let heads: [&[usize]; 7] = [&[5, 6], &[2], &[3], &[4], &[], &[], &[4]];
    let arcs = |heads: &[usize]| heads.iter().zip(0..).map(|(&head, it)| (it, head, 1)).collect();
    let puzzle = Tabular {
        arcs: heads.map(arcs).into(),
        hidden: vec![vec![(9, 1, 1)]],
        goals: vec![4],
        progress: vec![10, 0, 1, 2, 20, 11, 11],
        ..Tabular::default()
    };
    let ranking = Estimates::new(vec![9, 9, 9, 9, 0, 0, 9], Guarantee::None);
    let beam = AnytimeBeam::default().with_max_width(Some(1)).with_restarts(7);
    let phases = [Phase::new("first", LastMoves, &ranking), Phase::new("beam", beam, &ranking)];
    assert_eq!(Solver::new().solve_in_phases(&puzzle, &phases).unwrap().cost, Some(4));
}

#[test]
fn a_lazy_search_forgets_a_state_whose_cheaper_path_is_cut() {
    let [x, b, goal] = [1, 2, 3];
    let puzzle = Tabular {
        arcs: vec![
            vec![(0, x, 2), (1, b, 0)],
            vec![(0, goal, 2)],
            vec![(0, goal, 2), (1, x, 0)],
            vec![],
        ],
        goals: vec![goal],
        ..Tabular::default()
    };
    let bound = Estimates::new(vec![0, 0, 2, 0], Guarantee::Admissible);
    let engine = AStar::default().with_weight(1.01).with_batch(2).with_lazy(true);
    let outcome = Solver::new().solve(&puzzle, &engine, &bound).unwrap();
    assert_eq!((outcome.status, outcome.cost), (Status::Optimal, Some(2)));
}
