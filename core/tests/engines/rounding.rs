//! Values that lie between two units, against sums without rounding.

use statewalk_core::{
    Cost, Guarantee, Heuristic, Objective, Outcome, Puzzle, Rng, Solver, Status, Zero,
    analysis::Questions,
    engines::AStar,
    estimate_of_value,
    rand::{RngExt, SeedableRng},
};

use crate::network::Kind;

/// Arcs with values, each to a later node. The last node is the goal.
struct Ladder {
    arcs: Vec<Vec<(usize, f64)>>,
    maximises: bool,
    units_per_one: f64,
    /// The best total from each node.
    best: Vec<f64>,
}

impl Ladder {
    fn new(arcs: Vec<Vec<(usize, f64)>>, maximises: bool, units_per_one: f64) -> Self {
        let mut best = vec![0.0; arcs.len() + 1];
        for (node, arcs) in arcs.iter().enumerate().rev() {
            let totals = arcs.iter().map(|&(next, value)| value + best[next]);
            best[node] = totals.reduce(if maximises { f64::max } else { f64::min }).unwrap();
        }
        Self { arcs, maximises, units_per_one, best }
    }

    fn chain(value: f64, steps: usize, units_per_one: f64) -> Self {
        Self::new((1..=steps).map(|next| vec![(next, value)]).collect(), false, units_per_one)
    }

    fn random(rng: &mut Rng, units_per_one: f64) -> Self {
        let goal = rng.random_range(1..12);
        let mut arcs = |node| {
            let count = rng.random_range(1..4);
            let mut arc = |_| {
                let value = if rng.random_ratio(1, 3) { 1.0 } else { rng.random_range(0.0..3.0) };
                (rng.random_range(node + 1..=goal.min(node + 3)), value)
            };
            (0..count).map(&mut arc).collect()
        };
        Self::new((0..goal).map(&mut arcs).collect(), rng.random(), units_per_one)
    }

    fn solve(&self, limit: Option<f64>) -> Outcome<usize> {
        let mut solver = Solver::new();
        solver.limits.value = limit;
        solver.solve(self, &AStar::default(), &Zero).unwrap()
    }
}

impl Puzzle for Ladder {
    type State = usize;
    type Action = usize;

    fn start(&self) -> usize {
        0
    }

    fn is_goal(&self, &node: &usize) -> bool {
        node == self.arcs.len()
    }

    fn actions(&self, &node: &usize) -> impl Iterator<Item = usize> {
        0..self.arcs.get(node).map_or(0, Vec::len)
    }

    fn apply(&self, node: &mut usize, arc: usize) {
        *node = self.arcs[*node][arc].0;
    }

    fn objective(&self) -> Option<&impl Objective<usize, usize>> {
        Some(self)
    }
}

impl Objective<usize, usize> for Ladder {
    fn value(&self, &node: &usize, arc: usize) -> f64 {
        self.arcs[node][arc].1
    }

    fn maximises(&self) -> bool {
        self.maximises
    }

    fn best_to_come(&self, &node: &usize) -> f64 {
        if self.maximises { self.best[node] } else { 0.0 }
    }

    fn units_per_one(&self) -> f64 {
        self.units_per_one
    }
}

/// The true value of the rest, which exceeds the sum of its rounded costs.
struct Exact;

impl Heuristic<Ladder> for Exact {
    fn estimate(&self, ladder: &Ladder, node: &usize) -> Cost {
        estimate_of_value(ladder, node, ladder.best[*node])
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Consistent
    }
}

#[test]
fn thirds_that_add_up_to_the_limit_keep_it() {
    for (units_per_one, status) in
        [(1e9, Status::Solved), (3.0, Status::Optimal), (1e14, Status::Optimal)]
    {
        let outcome = Ladder::chain(1.0 / 3.0, 3000, units_per_one).solve(Some(1000.0));
        assert_eq!(outcome.status, status);
        assert_eq!(outcome.is_undecided_by_rounding, status == Status::Solved);
        assert!((outcome.value.unwrap() - 1000.0).abs() < 1e-10, "{:?}", outcome.value);
    }
    let status = |limit| Ladder::chain(1.0 / 3.0, 3000, 1e9).solve(Some(limit)).status;
    assert_eq!([999.9999999, 999.99].map(status), [Status::Unknown, Status::ExceedsMaxCost]);
}

#[test]
fn many_tiny_steps_do_not_lose_to_a_dearer_one() {
    for (step, jump) in [(1.1e-9, 3e-6), (1.9e-9, 3e-6)] {
        let mut arcs = Ladder::chain(step, 2000, 1e9).arcs;
        arcs[0].push((2000, jump));
        let ladder = Ladder::new(arcs, false, 1e9);
        let outcome = ladder.solve(None);
        assert_eq!(outcome.status, Status::Solved);
        assert!(outcome.value_bound.unwrap() <= ladder.best[0]);
    }
}

#[test]
fn every_claim_holds_for_the_unrounded_values() {
    let mut proofs = [0; 3];
    for seed in 0..1500 {
        let (rng, scale) = (&mut Rng::seed_from_u64(seed), seed as usize % 3);
        let ladder = Ladder::random(rng, [1.0, 10.0, 1e15][scale]);
        let (best, sign) = (ladder.best[0], if ladder.maximises { -1.0 } else { 1.0 });
        let is_no_worse = |one: f64, other: f64| sign * (one - other) < 1e-11;
        let mut solver = Solver::new();
        solver.limits.value = [None, Some(best), Some(best - sign * 0.05)][rng.random_range(0..3)];
        for kind in Kind::all() {
            let outcomes =
                [solver.solve(&ladder, &kind, &Zero), solver.solve(&ladder, &kind, &Exact)];
            for outcome in outcomes.map(|it| it.unwrap_or_else(|it| panic!("{seed} {kind:?} {it}")))
            {
                let (mut node, mut total) = (0, 0.0);
                for &arc in outcome.actions.iter().flatten() {
                    (node, total) = (ladder.arcs[node][arc].0, total + ladder.arcs[node][arc].1);
                }
                let keeps_limit =
                    |value| solver.limits.value.is_none_or(|it| is_no_worse(value, it));
                let holds =
                    outcome.value.is_none_or(|it| (it - total).abs() < 1e-11 && keeps_limit(it))
                        && outcome.value_bound.is_none_or(|bound| is_no_worse(bound, best))
                        && match outcome.status {
                            Status::Optimal => is_no_worse(total, best),
                            Status::ExceedsMaxCost | Status::Unsolvable => !keeps_limit(best),
                            _ => true,
                        };
                assert!(holds, "{seed} {kind:?}: the best is {best}, but {outcome:?}");
                proofs[scale] += usize::from(outcome.status == Status::Optimal);
            }
        }
        if scale == 2 {
            assert_eq!(ladder.solve(None).status, Status::Optimal, "{seed}");
        }
    }
    assert!(proofs.iter().all(|&count| count > 100), "{proofs:?}");
}

#[test]
fn a_check_holds_an_estimate_against_the_values() {
    for seed in 0..100 {
        let ladder = Ladder::random(&mut Rng::seed_from_u64(seed), 1e9);
        Solver::new().check(&ladder, &Exact).unwrap_or_else(|fault| panic!("{seed} {fault}"));
    }
    let mut ladder = Ladder::chain(1.0 / 3.0, 30, 1e9);
    ladder.best[0] += 1e-7;
    assert!(Solver::new().check(&ladder, &Exact).is_err());
}

#[test]
fn solutions_that_only_rounding_makes_equal_are_not_counted() {
    let count = |units_per_one| {
        let ladder = Ladder::new(vec![vec![(1, 1.0), (1, 1.0 + 1e-10)]], false, units_per_one);
        Solver::new().analyse(&ladder, &Zero, Questions::default()).map(|it| it.count.unwrap())
    };
    assert!(count(1e9).unwrap_err().to_string().contains("more `decimals`"));
    assert_eq!(count(1e10).unwrap().to_string(), "1");
}
