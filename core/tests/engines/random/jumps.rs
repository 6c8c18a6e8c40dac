//! Jumps that keep their law, and end wherever chance has them.

use statewalk_core::{
    Cost, INFINITE, Jumps, Puzzle, Rng, Solver, Status,
    engines::AStar,
    rand::{RngExt, SeedableRng},
};

use super::{
    Case,
    puzzle::{Label, Tabular},
};

impl Tabular {
    /// Each jump begins as one move, and may then take in the jump from its end.
    pub fn with_jumps(mut self, seed: u64) -> Self {
        let rng = &mut Rng::seed_from_u64(seed ^ 0x1a3b);
        if rng.random() {
            return self;
        }
        let arcs = self.arcs.iter().enumerate();
        let arcs =
            Vec::from_iter(arcs.flat_map(|(tail, arcs)| arcs.iter().map(move |&it| (tail, it))));
        for &(tail, (label, head, cost)) in &arcs {
            self.jumps.insert((tail, label), Some((head, cost)));
        }
        for &(tail, (label, head, cost)) in arcs.iter().rev().cycle().take(3 * arcs.len()) {
            let kept = Vec::from_iter(self.actions_after(&head, Some(label)));
            let has_turn = kept.iter().any(|&it| it != label && self.jumps[&(head, it)].is_some());
            if cost == 0 || has_turn || self.is_goal(&head) || rng.random_ratio(1, 4) {
                continue;
            }
            let longer = match kept.contains(&label).then(|| self.jumps[&(head, label)]).flatten() {
                None => None,
                Some((end, rest)) if (1..INFINITE - cost).contains(&rest) => {
                    Some((end, cost + rest))
                }
                Some(_) => continue,
            };
            self.jumps.insert((tail, label), longer);
        }
        self
    }
}

impl Jumps<usize, Label> for Tabular {
    fn jump(&self, &state: &usize, label: Label) -> Option<(usize, Cost)> {
        self.jumps[&(state, label)]
    }
}

#[test]
fn jumps_spare_expansions_and_keep_the_optimum() {
    let mut spared = 0;
    for case in Case::all().filter(|it| !it.puzzle.jumps.is_empty() && it.optimum != INFINITE) {
        let stepping = Tabular { jumps: Default::default(), ..case.puzzle.clone() };
        let [with, without] = [&case.puzzle, &stepping]
            .map(|puzzle| Solver::new().solve(puzzle, &AStar::default(), &case.bound).unwrap());
        assert_eq!((with.status, with.cost), (Status::Optimal, Some(case.optimum)), "{case:?}");
        spared += usize::from(with.expanded < without.expanded);
    }
    assert!(spared > 30, "{spared}");
}
