//! A first solution that wanders to a goal by any legal moves, and gives up in some states.

use statewalk_core::{
    FirstSolution, GaveUp, MoveList, Rng, SearchError, Solver, Status,
    check::Law,
    rand::{RngExt, SeedableRng},
};

use super::{
    Case,
    puzzle::{Label, Tabular},
};

impl Tabular {
    /// Grows a random tree from the goals, which leaves out some of the states.
    pub fn with_first_moves(mut self, seed: u64) -> Self {
        let rng = &mut Rng::seed_from_u64(seed);
        let mut incoming = vec![Vec::new(); self.arcs.len()];
        for tail in (0..self.arcs.len()).filter(|it| !self.goals.contains(it)) {
            self.legal(tail).for_each(|(label, head, _)| incoming[head].push((tail, label)));
        }
        self.first_moves = vec![None; self.arcs.len()];
        let mut open = self.goals.clone();
        while !open.is_empty() {
            let head = open.swap_remove(rng.random_range(0..open.len()));
            for &(tail, label) in &incoming[head] {
                if self.first_moves[tail].is_none() && rng.random_ratio(7, 8) {
                    self.first_moves[tail] = Some(label);
                    open.push(tail);
                }
            }
        }
        self
    }
}

impl FirstSolution<usize, Label> for Tabular {
    fn solve_from(&self, &start: &usize, moves: &mut dyn MoveList<Label>) -> Result<(), GaveUp> {
        let next = |state: usize| self.first_moves.get(state).copied().flatten();
        next(start).ok_or(GaveUp)?;
        let mut state = start;
        while let Some(label) = next(state) {
            moves.play(label)?;
            state = self.step(state, label).expect("an illegal move is refused").0;
        }
        Ok(())
    }
}

#[test]
fn the_engine_reports_what_the_puzzle_offers_and_proves_nothing() {
    let mut solved = 0;
    for case in Case::all().filter(|case| case.limit.is_none() && case.optimum > 0) {
        let engine = case.engines.iter().find(|it| it.kind == "first-solution").unwrap();
        let outcome = case.solve(engine, Some(u64::MAX)).unwrap();
        assert_eq!(outcome.cost.is_some(), case.puzzle.first_moves[0].is_some(), "{case:?}");
        if outcome.status != Status::Unsolvable {
            assert_eq!(outcome.lower_bound, Some(case.bound.values[0]), "{case:?}");
        }
        solved += usize::from(outcome.cost.is_some());
    }
    assert!(solved > 100, "{solved}");
}

#[test]
fn moves_that_are_no_solution_break_the_law_and_are_an_error() {
    // The second move of three is illegal, or missing.
    for (second, finding, error) in [
        (Some(9), "its move 2, 9, is not legal", SearchError::IllegalMove { step: 2 }),
        (None, "it ends in no goal after [0]", SearchError::GoalNotReached { moves: 1 }),
    ] {
        let puzzle = Tabular {
            arcs: vec![vec![(0, 1, 1)], vec![(0, 2, 1)], vec![(0, 3, 1)], vec![]],
            goals: vec![3],
            first_moves: vec![Some(0), second, Some(0)],
            ..Tabular::default()
        };
        let case = Case::plain(0, puzzle);
        let fault = Solver::new().check(&case.puzzle, &case.bound).unwrap_err();
        assert_eq!((fault.law, &*fault.finding), (Law::FirstSolution, finding));
        let engine = case.engines.iter().find(|it| it.kind == "first-solution").unwrap();
        assert_eq!(case.solve(engine, None).unwrap_err().to_string(), error.to_string());
    }
}
