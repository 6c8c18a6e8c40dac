//! The ways in which a puzzle may be held when it is solved.
//!
//! A puzzle that is held another way is the same puzzle with its colours renamed. A start is
//! therefore recoloured until the moves can take it to the definition's solved position. That leaves
//! a single goal, unless the moves themselves can turn the whole puzzle round.

use statewalk_core::group::Permutation;

use crate::{
    definition::{Definition, Role},
    stickers::Layout,
};

/// The rotations after which a solved puzzle is still solved, with the identity first.
pub(crate) fn rotations(definition: &Definition) -> Vec<Permutation> {
    let mut group = vec![definition.identity()];
    if !definition.is_shipped {
        return group;
    }
    let mut next = 0;
    while next < group.len() {
        for rotation in definition.moves.iter().filter(|it| it.role == Role::Rotation) {
            let product = group[next].then(&rotation.effect);
            if !group.contains(&product) {
                group.push(product);
            }
        }
        next += 1;
    }
    group
}

/// `position` with each colour named after the face on which it belongs as the puzzle is now held.
/// The pieces that no turn takes from their slots tell that, such as a cube's centres. Without such
/// pieces, the colours keep their names.
pub(crate) fn as_held(
    definition: &Definition,
    rotations: &[Permutation],
    position: &[u8],
) -> Vec<u8> {
    let layout = &definition.layout;
    let stays =
        |&slot: &usize| definition.turns().all(|turn| layout.place(turn[slot].into()).0 == slot);
    let anchors: Vec<_> = (0..position.len()).filter(stays).collect();
    let is_home = |colours: &[u8], slot: usize| {
        let piece = |colour: u8| layout.set_of(slot).colours[usize::from(colour)].number;
        let can_twist = definition.turns().any(|turn| usize::from(turn[slot]) != slot);
        let (own, solved) = (colours[slot], layout.solved[slot]);
        own == solved || can_twist && piece(own) == piece(solved)
    };
    let mut namings = rotations.iter().map(|rotation| recoloured(layout, position, rotation));
    let fitting = namings.find(|colours| anchors.iter().all(|&slot| is_home(colours, slot)));
    fitting.unwrap_or_else(|| position.to_vec())
}

/// `position` under the renaming of colours that undoes `rotation` on a solved puzzle.
pub(crate) fn recoloured(layout: &Layout, position: &[u8], rotation: &Permutation) -> Vec<u8> {
    let solved = layout.spread(&layout.solved);
    let mut renamed: Vec<_> = layout.sets.iter().map(|set| vec![0; set.colours.len()]).collect();
    for (sticker, colour) in rotation.rearranged(&solved).into_iter().enumerate() {
        renamed[layout.set_number(sticker)][usize::from(colour)] = solved[sticker];
    }
    let rename = |(slot, &colour)| renamed[layout.set_number(slot)][usize::from(colour)];
    position.iter().enumerate().map(rename).collect()
}
