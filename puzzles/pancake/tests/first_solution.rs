//! The first solution against the bound of its gaps.

use statewalk_core::{
    Cost, Rng, Solver,
    engines::FirstSolution,
    permutations,
    rand::{SeedableRng, seq::SliceRandom},
};
use statewalk_pancake::{Gap, Pancakes};

/// Its flips, and the gaps at the start.
fn solve(sizes: &[usize]) -> (Cost, Cost) {
    let puzzle = Pancakes::new(sizes).unwrap();
    let outcome = Solver::new().solve(&puzzle, &FirstSolution::default(), &Gap::default()).unwrap();
    (outcome.cost.unwrap(), outcome.initial_estimate.unwrap())
}

#[test]
fn every_small_stack_takes_fewer_than_two_flips_a_pancake() {
    for size in 1..=7 {
        for rank in 0..permutations::count(size) {
            let sizes = permutations::unrank(rank).map(usize::from);
            assert!(solve(&sizes[..size]).0 < 2 * size as Cost, "{sizes:?}");
        }
    }
}

#[test]
fn tall_stacks_take_at_most_a_quarter_more_flips_than_they_have_gaps() {
    let rng = &mut Rng::seed_from_u64(1);
    for size in [30, 60, 100, 127] {
        let mut sizes: Vec<usize> = (0..size).collect();
        sizes.shuffle(rng);
        let (flips, gaps) = solve(&sizes);
        assert!(flips <= gaps + gaps / 4, "{flips} flips, {gaps} gaps: {sizes:?}");
    }
    // Where each pair is turned over, no single flip closes a gap.
    let pairs: Vec<usize> = (0..126).map(|size| size ^ 1).collect();
    assert!(solve(&pairs).0 < 2 * 126);
}
