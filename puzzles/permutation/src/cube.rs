//! Where the stickers of the shipped cubes lie on their pieces.

use statewalk_core::group::Permutation;

use crate::stickers::{Layout, Occupant, Set};

/// The faces, in the order in which their stickers are listed.
pub(crate) const FACES: &str = "URFDLB";
/// For each face, its neighbours above, below, to the left and to the right, as a net shows it.
const NEIGHBOURS: [&str; 6] = ["BFLR", "UDFB", "UDLR", "FBLR", "UDBF", "UDRL"];
/// The slots of the 3×3×3's first two sets, by their faces. Those of a corner go clockwise.
const SLOTS: [(&str, &[&str]); 2] = [
    ("edge", &["UF", "UR", "UB", "UL", "DF", "DR", "DB", "DL", "FR", "FL", "BR", "BL"]),
    ("corner", &["URF", "UBR", "ULB", "UFL", "DFR", "DLF", "DBL", "DRB"]),
];

/// A square on a face of a cube.
pub(crate) struct Facelet {
    /// Its place among [`FACES`].
    pub(crate) face: usize,
    pub(crate) row: usize,
    pub(crate) column: usize,
    /// The sticker of the layout that tells its colour.
    pub(crate) sticker: usize,
    /// A wing cannot be flipped, so one sticker tells both of its facelets. They are parts 0 and 1.
    pub(crate) part: usize,
}

/// All facelets of the shipped cube that has `side` of them along an edge.
pub(crate) fn facelets(layout: &Layout, side: usize) -> Vec<Facelet> {
    let mut facelets = Vec::new();
    for set in &layout.sets {
        for (slot, name) in set.slots.clone().zip(slot_names(&set.name)) {
            for (place, face) in name.chars().filter(char::is_ascii_uppercase).enumerate() {
                let (face, row, column) = square(&name, face, side);
                // A slot's stickers are counted against the order of its faces.
                let sticker = layout.sticker(slot, set.orientations - place % set.orientations);
                let part = place / set.orientations;
                facelets.push(Facelet { face, row, column, sticker, part });
            }
        }
    }
    facelets
}

/// The slots of a set, as the definitions list them: by their faces, and then in small letters by the
/// faces from which they are one layer away.
fn slot_names(set: &str) -> Vec<String> {
    let [(_, edges), (_, corners)] = SLOTS;
    let inner = |slots: &[&str], faces: usize| {
        let mut names = Vec::new();
        for slot in slots {
            for first in 0..slot.len() {
                let turned = format!("{}{}", &slot[first..], &slot[..first]);
                names.push(turned[..faces].to_owned() + &turned[faces..].to_lowercase());
            }
        }
        if faces == 1 {
            names.sort_by_key(|name| FACES.find(&name[..1]));
        }
        names
    };
    match set {
        "EDGES" => edges.iter().map(ToString::to_string).collect(),
        "CORNERS" => corners.iter().map(ToString::to_string).collect(),
        "WINGS" => inner(corners, 2),
        "XCENTERS" => inner(corners, 1),
        "TCENTERS" => inner(edges, 1),
        _ => "ULFRBD".chars().map(String::from).collect(),
    }
}

/// The number of `face`, and the row and the column in which `slot` lies on it.
fn square(slot: &str, face: char, side: usize) -> (usize, usize, usize) {
    let number = FACES.find(face).expect("slots are named by faces");
    let layers_from = |neighbour: usize| {
        let neighbour = &NEIGHBOURS[number][neighbour..=neighbour];
        [neighbour, &neighbour.to_lowercase()].iter().position(|it| slot.contains(it))
    };
    let between = |first: usize, second: usize| {
        let from_second = layers_from(second).map(|layers| side - 1 - layers);
        layers_from(first).or(from_second).unwrap_or(side / 2)
    };
    (number, between(0, 1), between(2, 3))
}

/// The place among the 3×3×3's 54 of the sticker that `slot` has on `face`.
fn facelet(slot: &str, face: char) -> usize {
    let (number, row, column) = square(slot, face, 3);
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
    let is_twisted = |set: &Set| {
        set.occupants(position).map(|it| it.orientation).sum::<usize>() % set.orientations != 0
    };
    let swaps = |set: &Set| {
        let pieces = Permutation(set.occupants(position).map(|it| it.number as u16).collect());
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
