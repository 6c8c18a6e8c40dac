//! The bit-sliced bound and ranking equal the plain ones.

use statewalk_core::{
    Heuristic, Puzzle, Rng,
    rand::{RngExt, SeedableRng, seq::IteratorRandom},
    simd::force_portable,
};
use statewalk_floodit::Estimate;

use crate::model::Grid;

fn compare<const W: usize>(side: usize, colours: u8, rng: &mut Rng) {
    let puzzle = Grid::random(side, side, colours, rng).puzzle::<W>();
    // One walk from the start to the goal, and then the states around one of its points.
    let mut floods = vec![puzzle.start()];
    while let Some(colour) = puzzle.actions(floods.last().unwrap()).choose(rng) {
        floods.push(floods.last().unwrap().clone());
        puzzle.apply(floods.last_mut().unwrap(), colour);
    }
    let point = rng.random_range(0..floods.len() as u32) as usize;
    let mut near = vec![floods[point].clone(); 300 / side.isqrt().min(W / 8 + 1)];
    for flood in &mut near {
        for _ in 0..3 {
            puzzle.apply(
                flood,
                floods.iter().flat_map(|f| puzzle.actions(f)).take(30).choose(rng).unwrap_or(0),
            );
        }
    }
    floods = floods.iter().rev().step_by(1 + floods.len() / 40).cloned().collect();
    for estimate in [Estimate::bound(), Estimate::ranking(&puzzle)] {
        for floods in [&floods, &near] {
            let plain: Vec<_> =
                floods.iter().map(|flood| estimate.estimate(&puzzle, flood)).collect();
            for is_portable in [true, false] {
                force_portable(is_portable);
                let mut sliced = vec![0; floods.len()];
                estimate.estimate_batch(&puzzle, &floods.iter().collect::<Vec<_>>(), &mut sliced);
                assert_eq!(sliced, plain, "side {side}, {colours} colours");
            }
        }
    }
}

#[test]
fn batches_equal_single_estimates() {
    let rng = &mut Rng::seed_from_u64(3);
    for colours in [1, 2, 3, 6, 15, 36, 64] {
        for side in 1..=11 {
            compare::<2>(side.max(2), colours, rng);
        }
        compare::<4>(16, colours, rng);
        compare::<8>(22, colours, rng);
        compare::<32>(45, colours, rng);
    }
    compare::<256>(128, 6, rng);
    compare::<256>(60, 64, rng);
}
