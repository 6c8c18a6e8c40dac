//! Pairs of stickers that a subgroup keeps together, such as the halves of a 4×4×4 cube's edge.

use super::coordinate::{Feature, orbit_of_pair};
use crate::{
    Stop,
    engines::groups::Metered,
    group::{Allowance, Partition, Permutation},
};

/// In a pair that is worth tracking, a sticker has at most so many partners.
const MOST_PARTNERS: usize = 3;

/// Small orbits of `subgroup` on pairs, which the larger group `rest` does not keep. Each links stickers
/// that the ones before it have left apart.
pub(super) fn pair_features(
    rest: &[Permutation],
    subgroup: &[Permutation],
    work: &mut Metered,
) -> Result<Vec<Feature>, Stop> {
    let size = rest[0].0.len();
    let mut orbits = Partition::orbits(size, subgroup).sets();
    orbits.retain(|orbit| orbit.len() > 1);
    let mut candidates = Vec::new();
    for orbit in &orbits {
        let most = MOST_PARTNERS * orbit.len();
        for &partner in orbits.iter().flatten().filter(|&&partner| partner > orbit[0]) {
            work.spend(16 * (most + subgroup.len() * orbit.len()))?;
            if let Some(mut pairs) = orbit_of_pair([orbit[0], partner], subgroup, most) {
                pairs.sort_unstable();
                let keeps = |generator: &Permutation| {
                    pairs
                        .iter()
                        .all(|pair| pairs.binary_search(&pair.map(|it| generator.of(it))).is_ok())
                };
                candidates.push((pairs.len() / orbit.len(), !rest.iter().all(keeps), pairs));
            }
        }
    }
    candidates.sort_unstable();

    let (mut linked, mut features) = (Partition::new(size), Vec::new());
    for (partners, is_telling, pairs) in candidates {
        let [first, second] = pairs[0];
        // The stickers of one piece are linked in any case.
        if (is_telling || partners == 1) && !linked.are_joined(first, second) {
            pairs.iter().for_each(|&[first, second]| linked.join(first, second));
            features.extend(is_telling.then_some(pairs));
        }
    }
    Ok(features)
}
