//! A cube as stickers in space, which shares no code and no numbering with the product.

use std::sync::LazyLock;

use statewalk::{
    Rng,
    rand::{RngExt, seq::IndexedRandom},
};

/// To the right, up, and to the front.
type Point = [i8; 3];

/// The centre of each sticker, face by face in the order U R F D L B and row by row, as they lie in a
/// net. Pieces are two apart, so the faces are at ±3.
static PLACES: LazyLock<Vec<Point>> = LazyLock::new(|| {
    let faces: [fn(i8, i8) -> Point; 6] = [
        |down, right| [right, 3, down],
        |down, right| [3, -down, -right],
        |down, right| [right, -down, 3],
        |down, right| [right, -3, -down],
        |down, right| [-3, -down, right],
        |down, right| [-right, -down, -3],
    ];
    let cells = (0..9).map(|cell| (cell / 3 * 2 - 2, cell % 3 * 2 - 2));
    faces.iter().flat_map(|face| cells.clone().map(|(down, right)| face(down, right))).collect()
});

/// For each place, the place that its sticker comes from.
pub struct Turn(Vec<usize>);

impl Turn {
    /// A move such as `R`, `M2`, `Uw'`, `2F` or `x`.
    pub fn named(name: &str) -> Self {
        let (family, quarters) = match (name.strip_suffix('2'), name.strip_suffix('\'')) {
            (Some(family), _) => (family, 2),
            (_, Some(family)) => (family, 3),
            _ => (name, 1),
        };
        // The face that it turns like, and its layers from that face inward.
        let (face, layers) = match family.as_bytes() {
            b"M" => (b'L', 1..=1),
            b"E" => (b'D', 1..=1),
            b"S" => (b'F', 1..=1),
            b"x" => (b'R', 0..=2),
            b"y" => (b'U', 0..=2),
            b"z" => (b'F', 0..=2),
            &[b'2', face] => (face, 1..=1),
            &[face, b'w'] => (face, 0..=1),
            &[face, b'v'] => (face, 0..=2),
            &[face] if face.is_ascii_lowercase() => (face.to_ascii_uppercase(), 0..=1),
            &[face] => (face, 0..=0),
            _ => panic!("{name} is no move"),
        };
        let number = b"RUFLDB".iter().position(|&it| it == face).unwrap();
        let (axis, side) = (number % 3, if number < 3 { 1 } else { -1 });
        let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
        let source = |&(mut point): &Point| {
            if layers.contains(&(1 - (point[axis] * side).clamp(-2, 2) / 2)) {
                for _ in 0..quarters {
                    (point[first], point[second]) = (-side * point[second], side * point[first]);
                }
            }
            PLACES.iter().position(|&it| it == point).unwrap()
        };
        Self(PLACES.iter().map(source).collect())
    }
}

/// The face that each sticker belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cube(pub [u8; 54]);

impl Cube {
    pub fn after(moves: &str) -> Self {
        let solved = Self(std::array::from_fn(|place| place as u8 / 9));
        moves.split_whitespace().fold(solved, |cube, name| cube.turned(&Turn::named(name)))
    }

    pub fn turned(&self, turn: &Turn) -> Self {
        Self(std::array::from_fn(|place| self.0[turn.0[place]]))
    }

    /// The faces that belong on the stickers of the piece between `faces`, such as `URF`.
    pub fn faces_at(&self, faces: &str) -> String {
        let shown = |face: char| {
            let mut point = [0; 3];
            for it in faces.chars() {
                let number = "RUFLDB".find(it).unwrap();
                point[number % 3] =
                    if it == face { 3 } else { 2 } * if number < 3 { 1 } else { -1 };
            }
            let place = PLACES.iter().position(|&it| it == point).unwrap();
            char::from(b"URFDLB"[usize::from(self.0[place])])
        };
        faces.chars().map(shown).collect()
    }

    /// Whether each face has one colour. A 2×2×2 is the corners alone.
    pub fn is_solved(&self, side: usize) -> bool {
        let cells: &[usize] = if side == 2 { &[2, 6, 8] } else { &[1, 2, 3, 4, 5, 6, 7, 8] };
        self.0.chunks(9).all(|face| cells.iter().all(|&cell| face[cell] == face[0]))
    }
}

pub fn powers(families: &str, metric: &str) -> Vec<String> {
    let endings = |family: &str| match metric {
        _ if family.ends_with('2') => &[""][..],
        "half-turn" => &["", "2", "'"],
        _ => &["", "'"],
    };
    let families = families.split_whitespace();
    families.flat_map(|it| endings(it).iter().map(move |ending| format!("{it}{ending}"))).collect()
}

pub fn sequence(rng: &mut Rng, families: &str, most: usize) -> String {
    let names = powers(families, "half-turn");
    let length = rng.random_range(1..=most);
    Vec::from_iter((0..length).map(|_| names.choose(rng).unwrap().as_str())).join(" ")
}

pub fn undone(moves: &str) -> String {
    let undo = |name: &str| match name.strip_suffix('\'') {
        Some(family) => family.to_owned(),
        None if name.ends_with('2') => name.to_owned(),
        None => format!("{name}'"),
    };
    Vec::from_iter(moves.split_whitespace().rev().map(undo)).join(" ")
}
