//! Choosing the symmetric images of a state that are looked up beside it.

use crate::{
    Cost, Heuristic, Puzzle, Symmetry,
    derived::{database::Databases, tables::walk},
};

/// Each further image costs as much as the state itself, and gains less.
const MAX_IMAGES: usize = 3;
const MAX_TRIED: usize = 64;
const SAMPLE: usize = 128;

/// The symmetries whose images raise the estimates of a sample most. One that only exchanges the
/// groups raises none.
pub(super) fn choose<P: Puzzle>(puzzle: &P, databases: &Databases) -> Vec<usize> {
    let Some(symmetry) = puzzle.symmetry() else { return Vec::new() };
    let (sample, mut estimates) = (walk(puzzle, SAMPLE), Vec::new());
    for image in 0..symmetry.count().min(MAX_TRIED) {
        let estimate = |state| databases.estimate(puzzle, &symmetry.image(state, image));
        estimates.push(sample.iter().map(estimate).collect());
    }
    choose_greedily(&estimates)
}

/// `estimates` has those of the sample under each symmetry, from the identity on.
fn choose_greedily(estimates: &[Vec<Cost>]) -> Vec<usize> {
    let (mut best, mut chosen) = (estimates.first().cloned().unwrap_or_default(), Vec::new());
    while chosen.len() < MAX_IMAGES {
        let gain = |own: &Vec<Cost>| {
            own.iter().zip(&best).map(|(own, &best)| u128::from(own.saturating_sub(best))).sum()
        };
        let Some((1u128.., image)) = estimates.iter().map(gain).zip(0..).max() else { break };
        best.iter_mut().zip(&estimates[image]).for_each(|(best, &own)| *best = own.max(*best));
        chosen.push(image);
    }
    chosen
}
