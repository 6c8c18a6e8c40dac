//! The order in which stickers are put in place.

use crate::{
    Stop,
    engines::groups::{Metered, Move},
    group::Allowance,
};

/// Takes next the sticker that the fewest of the remaining moves touch, and then drops those moves.
/// So the solved part grows as a block, and the rest can long be solved with single moves.
pub(super) fn block_order(
    letters: &[Move],
    size: usize,
    work: &mut Metered,
) -> Result<Vec<u16>, Stop> {
    let mut remaining = Vec::from_iter(letters.iter().map(|letter| &letter.effect));
    let mut touches = vec![0u32; size];
    for point in remaining.iter().flat_map(|effect| effect.support()) {
        touches[usize::from(point)] += 1;
    }
    let (mut order, mut waiting) = (Vec::new(), Vec::from_iter(0..size as u16));
    while let Some(next) = (0..waiting.len()).min_by_key(|&it| touches[usize::from(waiting[it])]) {
        work.spend(size + letters.len())?;
        let point = waiting.remove(next);
        order.push(point);
        for dropped in remaining.extract_if(.., |effect| effect.of(point) != point) {
            dropped.support().for_each(|point| touches[usize::from(point)] -= 1);
        }
    }
    Ok(order)
}
