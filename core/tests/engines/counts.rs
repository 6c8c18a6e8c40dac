//! Every engine's counts against what the puzzle itself saw, as docs/comparisons.md defines them.

use std::sync::Mutex;

use statewalk_core::{
    Cost, Guarantee, Heuristic, Puzzle, Rng, Solver,
    engines::{AStar, TieBreak},
    rand::{RngExt, SeedableRng},
};

use crate::network::{Kind, Network, Table};

/// A network that records each state whose moves are asked for.
struct Watched {
    network: Network,
    asked: Mutex<Vec<usize>>,
}

impl Puzzle for Watched {
    type State = usize;
    type Action = (usize, Cost);

    fn start(&self) -> usize {
        0
    }

    fn is_goal(&self, node: &usize) -> bool {
        self.network.is_goal(node)
    }

    fn actions(&self, node: &usize) -> impl Iterator<Item = (usize, Cost)> {
        self.asked.lock().unwrap().push(*node);
        self.network.actions(node)
    }

    fn apply(&self, node: &mut usize, action: (usize, Cost)) {
        self.network.apply(node, action);
    }

    fn cost(&self, _: &usize, (_, cost): (usize, Cost)) -> Cost {
        cost
    }

    fn is_acyclic(&self) -> bool {
        true
    }
}

impl Heuristic<Watched> for Table {
    fn estimate(&self, watched: &Watched, node: &usize) -> Cost {
        self.estimate(&watched.network, node)
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }
}

/// Without a goal no solution is replayed, so every question is an expansion.
#[test]
fn expanded_generated_and_reopened_are_what_the_puzzle_saw() {
    let mut reopened = 0;
    for seed in 0..200 {
        let rng = &mut Rng::seed_from_u64(seed);
        let arc = |tail| (tail, rng.random_range(tail + 1..=12), rng.random_range(1..9));
        let arcs = Vec::from_iter((0..12).flat_map(|tail| [tail; 3]).map(arc));
        let values = (0..13).map(|_| rng.random_range(0..20)).collect();
        let table = Table { values, guarantee: Guarantee::Admissible, scale: 1 };
        // `lookahead` also asks for moves to choose a random one.
        for kind in Kind::all().filter(|kind| !matches!(kind, Kind::Lookahead { .. })) {
            let puzzle = Watched { network: Network::new(13, &arcs, &[]), asked: Mutex::default() };
            let outcome = Solver::new().solve(&puzzle, &kind, &table).unwrap();
            let mut asked = puzzle.asked.into_inner().unwrap();
            let moves =
                asked.iter().map(|&node| puzzle.network.arcs[node].len() as u64).sum::<u64>();
            assert_eq!(outcome.expanded, asked.len() as u64, "{kind:?} {seed}");
            // A pass that is given up leaves the rest of its path's moves unplayed.
            assert!(
                outcome.generated == moves || kind == Kind::Bts && outcome.generated < moves,
                "{kind:?} {seed}"
            );
            asked.sort_unstable();
            asked.dedup();
            let again = outcome.expanded - asked.len() as u64;
            assert!(outcome.reopened.is_none_or(|it| it == again), "{kind:?} {seed}");
            reopened += outcome.reopened.unwrap_or(0);
        }
    }
    assert!(reopened > 100, "{reopened}");
}

#[test]
fn ties_are_broken_as_the_key_says() {
    // Four children of equal priority, whose costs are in no order.
    let arcs = [(0, 1, 2), (0, 2, 4), (0, 3, 1), (0, 4, 3)];
    let table = Table { values: vec![5, 3, 1, 4, 2], ..Table::ZERO };
    for (tie_break, order) in [
        (TieBreak::HighG, [0, 2, 4, 1, 3]),
        (TieBreak::LowG, [0, 3, 1, 4, 2]),
        (TieBreak::Fifo, [0, 1, 2, 3, 4]),
        (TieBreak::Lifo, [0, 4, 3, 2, 1]),
    ] {
        let puzzle = Watched { network: Network::new(5, &arcs, &[]), asked: Mutex::default() };
        Solver::new().solve(&puzzle, &AStar::default().with_tie_break(tie_break), &table).unwrap();
        assert_eq!(puzzle.asked.into_inner().unwrap(), order, "{tie_break:?}");
    }
}

#[test]
fn a_closed_state_takes_a_cheaper_path_but_is_expanded_again_only_on_request() {
    let network = Network::new(4, &[(0, 1, 1), (0, 2, 3), (1, 2, 1), (2, 3, 5)], &[3]);
    let table = Table { values: vec![0, 6, 0, 0], guarantee: Guarantee::Admissible, scale: 1 };
    let solve = |reopen| {
        let outcome =
            Solver::new().solve(&network, &AStar::default().with_reopen(reopen), &table).unwrap();
        (outcome.reopened, outcome.expanded, outcome.cost)
    };
    assert_eq!([solve(true), solve(false)], [(Some(1), 4, Some(7)), (Some(0), 3, Some(7))]);
}
