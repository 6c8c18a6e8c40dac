//! Random heuristics: made up from the exact distances, or derived from the rules.

use statewalk_core::{
    Cost, Guarantee, Heuristic, Rng, Solver,
    derived::{Abstraction, Cosets, Max, Simplified},
    rand::RngExt,
};

use super::puzzle::{Estimates, Tabular};
use crate::network::Network;

/// An admissible heuristic, perhaps with another toward the start.
pub fn bound(puzzle: &Tabular, distances: &[Cost], dearest: Cost, rng: &mut Rng) -> Estimates {
    let own = match rng.random_ratio(if puzzle.tokens.is_some() { 4 } else { 1 }, 5) {
        true => derived(puzzle, rng),
        false => share_of(distances, dearest, rng),
    };
    let toward_start = rng.random::<bool>().then(|| {
        let reversed =
            Network { arcs: puzzle.reversed().clone(), goals: vec![0], ..puzzle.network() };
        Box::new(share_of(&reversed.distances(|it| it), dearest, rng))
    });
    let (batch_size, prefers_batches) = (rng.random_range(1..6), rng.random());
    let moves = match rng.random_range(0..3) {
        0 => Vec::new(),
        1 => puzzle.network().distances(|_| 1),
        _ => distances.iter().map(|_| rng.random_range(0..6)).collect(),
    };
    let stronger = share_of(distances, dearest, rng).values;
    with_advice(
        Estimates { batch_size, prefers_batches, toward_start, moves, stronger, ..own },
        rng,
    )
}

/// Adds niches and preferred moves, which need keep no law.
fn with_advice(mut estimates: Estimates, rng: &mut Rng) -> Estimates {
    let states = 0..estimates.values.len();
    if rng.random() {
        estimates.niches = states.clone().map(|_| rng.random_range(0..4)).collect();
    }
    estimates.attractive = states.filter(|_| rng.random_ratio(1, 3)).collect();
    estimates
}

/// No knowledge, the exact distances, those up to a cap, or an inconsistent share of them.
fn share_of(distances: &[Cost], dearest: Cost, rng: &mut Rng) -> Estimates {
    let below = |&distance: &Cost| match rng.random() {
        true => distance,
        false => rng.random_range(0..=distance.min(5 * dearest)),
    };
    let inconsistent = distances.iter().map(below).collect();
    let capped = |cap: Cost| distances.iter().map(|&distance| distance.min(cap)).collect();
    match rng.random_range(0..7) {
        0 | 1 => Estimates::new(capped(0), Guarantee::Consistent),
        2 => Estimates::new(capped(Cost::MAX), Guarantee::Consistent),
        3 => Estimates::new(capped(dearest), Guarantee::Consistent),
        4 => Estimates::new(
            distances.iter().map(|&it| if it == Cost::MAX { it } else { it / 2 }).collect(),
            Guarantee::Consistent,
        ),
        _ => Estimates::new(inconsistent, Guarantee::Admissible),
    }
}

/// The values of some derived heuristics, in too little memory or in enough.
fn derived(puzzle: &Tabular, rng: &mut Rng) -> Estimates {
    let (solver, mut parts) = (Solver::new(), Vec::<Box<dyn Heuristic<Tabular>>>::new());
    if puzzle.tokens.is_some() {
        let abstraction = match rng.random_range(0..4) {
            0 => Abstraction::default().with_partition(vec![vec![2, 1]]),
            _ => Abstraction::default().with_memory(1 << rng.random_range(2..9)),
        };
        parts.push(Box::new(abstraction.build(puzzle, &solver).unwrap()));
    }
    if !puzzle.simplified.is_empty() && !puzzle.simplified_goals.len().is_multiple_of(4) {
        let memory = 1 << (8 + puzzle.arcs.len() % 8);
        let simplified = Simplified::default().with_memory(memory).build(puzzle, &solver);
        parts.push(Box::new(simplified.unwrap()));
    }
    if parts.is_empty() || rng.random_ratio(1, 4) {
        // For most puzzles, this is a perimeter.
        let cosets = Cosets::default().with_memory(1 << rng.random_range(6..13));
        parts.push(Box::new(cosets.build(puzzle, &solver).unwrap()));
    }
    let heuristic = Max::new(parts);
    let is_whole = |state| puzzle.tokens.as_ref().is_none_or(|tokens| tokens.is_whole(state));
    let value = |state| if is_whole(state) { heuristic.estimate(puzzle, &state) } else { 0 };
    Estimates::new((0..puzzle.arcs.len()).map(value).collect(), heuristic.guarantee())
}

pub fn noise(states: usize, dearest: Cost, rng: &mut Rng) -> Estimates {
    let values = (0..states).map(|_| rng.random_range(0..5 * dearest)).collect();
    let (scale, batch_size) = (rng.random_range(1..4), rng.random_range(1..6));
    let prefers_batches = rng.random();
    let plain = Estimates::new(values, Guarantee::None);
    with_advice(Estimates { scale, batch_size, prefers_batches, ..plain }, rng)
}
