//! Where the stickers of the shipped 3×3×3 cube lie on its pieces.

use crate::{
    permutation::Permutation,
    stickers::{Layout, Occupant, Set},
};

/// The faces, in the order in which their stickers are listed.
pub(crate) const FACES: &str = "URFDLB";
/// For each face, its neighbours above, below, to the left and to the right, as a net shows it.
const NEIGHBOURS: [&str; 6] = ["BFLR", "UDFB", "UDLR", "FBLR", "UDBF", "UDRL"];
/// The slots of the definition's first two sets, by their faces. Those of a corner go clockwise.
const SLOTS: [(&str, &[&str]); 2] = [
    ("edge", &["UF", "UR", "UB", "UL", "DF", "DR", "DB", "DL", "FR", "FL", "BR", "BL"]),
    ("corner", &["URF", "UBR", "ULB", "UFL", "DFR", "DLF", "DBL", "DRB"]),
];

/// The place among the 54 of the sticker that `slot` has on `face`.
fn facelet(slot: &str, face: char) -> usize {
    let number = FACES.find(face).expect("slots are named by faces");
    let touches = |side: usize| usize::from(slot.contains(&NEIGHBOURS[number][side..=side]));
    let (row, column) = (1 + touches(1) - touches(0), 1 + touches(3) - touches(2));
    9 * number + 3 * row + column
}

/// The position that has these 54 stickers, whose centres tell which colour belongs to which face.
/// An error comes with the place of a sticker that is at fault.
pub(crate) fn position(layout: &Layout, stickers: &[char]) -> Result<Vec<u8>, (usize, String)> {
    let centre = |face: char| stickers[facelet("", face)];
    for (number, face) in FACES.char_indices() {
        if let Some(other) = FACES[..number].chars().find(|&it| centre(it) == centre(face)) {
            let cause = format!("the centres of {other} and {face} are both `{}`", centre(face));
            return Err((facelet("", face), cause));
        }
    }
    let mut position = layout.solved.clone();
    for (set, (kind, slots)) in SLOTS.into_iter().enumerate() {
        let mut occupants: Vec<Occupant> = Vec::new();
        for slot in slots {
            let places: Vec<_> = slot.chars().map(|face| facelet(slot, face)).collect();
            let shown: Vec<_> = places.iter().map(|&place| stickers[place]).collect();
            let fault = |why: String| {
                let colours = String::from_iter(&shown);
                (places[0], format!("the {kind} at {slot} has the colours `{colours}`, {why}"))
            };
            let period = shown.len();
            let is_shown = |it: &Occupant| {
                let turned = shown.iter().copied().cycle().skip(it.orientation);
                slots[it.number].chars().map(centre).eq(turned.take(period))
            };
            let mut pieces = (0..slots.len() * period).map(|it| Occupant {
                number: it / period,
                orientation: it % period,
                period,
            });
            let Some(piece) = pieces.find(is_shown) else {
                let has_them = |piece: &&str| piece.chars().all(|it| shown.contains(&centre(it)));
                let order = if slots.iter().any(has_them) { " in that order" } else { "" };
                return Err(fault(format!("which no {kind} has{order}")));
            };
            if let Some(twin) = occupants.iter().position(|it| it.number == piece.number) {
                return Err(fault(format!("and so has the {kind} at {}", slots[twin])));
            }
            occupants.push(piece);
        }
        layout.paint(&mut position, set, &occupants, 0).map_err(|cause| (0, cause))?;
    }
    Ok(position)
}

/// What is wrong with a cube that was taken apart and put together at random.
pub(crate) fn fault(layout: &Layout, position: &[u8]) -> Option<&'static str> {
    let occupants = |set: &Set| -> Vec<Occupant> {
        position[set.slots.clone()].iter().map(|&it| set.colours[usize::from(it)]).collect()
    };
    let is_twisted = |set: &Set| {
        occupants(set).iter().map(|it| it.orientation).sum::<usize>() % set.orientations != 0
    };
    let swaps = |set: &Set| {
        let pieces = Permutation(occupants(set).iter().map(|it| it.number as u16).collect());
        pieces.cycles().iter().map(|cycle| cycle.len() - 1).sum::<usize>()
    };
    if is_twisted(&layout.sets[0]) {
        Some("one edge is flipped")
    } else if is_twisted(&layout.sets[1]) {
        Some("one corner is twisted")
    } else {
        (layout.sets.iter().map(swaps).sum::<usize>() % 2 == 1).then_some("two pieces are swapped")
    }
}
