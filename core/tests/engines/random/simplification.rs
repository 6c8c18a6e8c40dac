//! Random simplifications: states are merged wherever one of them has all the moves of the others.

use statewalk_core::{
    Heuristic, INFINITE, Rng, Simplification, Solver,
    derived::Simplified,
    rand::{RngExt, SeedableRng},
};

use super::{Case, puzzle::Tabular};
use crate::network::Network;

impl Tabular {
    /// Tries random merges, and keeps those that keep the law.
    pub fn with_simplification(mut self, seed: u64) -> Self {
        let (rng, count) = (&mut Rng::seed_from_u64(!seed), self.arcs.len());
        if count > 100 || rng.random() {
            return self;
        }
        self.simplified = (0..count).collect();
        for _ in 0..4 * count {
            let [from, to] = [(); 2].map(|()| self.simplified[rng.random_range(0..count)]);
            let merged = self.simplified.iter().map(|&it| if it == from { to } else { it });
            let merged = Vec::from_iter(merged);
            if self.makes_no_move_harder(&merged) {
                self.simplified = merged;
            }
        }
        self.simplified_goals = self.goals.iter().map(|&goal| self.simplified[goal]).collect();
        self.simplified_goals.extend(rng.random_ratio(1, 4).then(|| rng.random_range(0..count)));
        self
    }

    fn makes_no_move_harder(&self, simplified: &[usize]) -> bool {
        (0..self.arcs.len()).all(|tail| {
            self.legal(tail).all(|(_, head, cost)| {
                let (from, to) = (simplified[tail], simplified[head]);
                from == to || self.legal(from).any(|arc| simplified[arc.1] == to && arc.2 <= cost)
            })
        })
    }
}

impl Simplification<usize> for Tabular {
    fn simplify(&self, &state: &usize) -> usize {
        self.simplified[state]
    }

    fn is_simplified_goal(&self, simplified: &usize) -> bool {
        self.simplified_goals.contains(simplified)
    }
}

#[test]
fn the_estimate_is_the_distance_in_the_simpler_puzzle() {
    let mut weaker = 0;
    for Case { puzzle, optimum, .. } in Case::all().filter(|it| !it.puzzle.simplified.is_empty()) {
        let mut simpler = Network { goals: puzzle.simplified_goals.clone(), ..puzzle.network() };
        simpler.arcs.iter_mut().flatten().for_each(|arc| arc.0 = puzzle.simplified[arc.0]);
        let distance = simpler.distances(|it| it)[puzzle.simplified[0]];
        let heuristic = Simplified::default().build(&puzzle, &Solver::new()).unwrap();
        assert_eq!(heuristic.estimate(&puzzle, &0), distance, "{puzzle:?}");
        weaker += usize::from((1..optimum).contains(&distance) && optimum != INFINITE);
    }
    assert!(weaker > 50, "{weaker}");
}
