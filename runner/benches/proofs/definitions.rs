//! Definitions of puzzles that no solver ships with.

use statewalk_core::{
    Rng,
    rand::{SeedableRng, seq::SliceRandom},
};

/// The pieces that one move takes round.
type Cycle = Vec<usize>;

/// Rows and columns that slide round.
pub fn torus(width: usize, height: usize) -> String {
    let rows = (0..height).map(|row| Vec::from_iter(row * width..(row + 1) * width));
    let columns = (0..width).map(|column| Vec::from_iter((column..width * height).step_by(width)));
    text(width * height, &Vec::from_iter(rows.chain(columns)))
}

/// Two rings of this `size`, which cross in two places that lie so many `steps` apart in the first.
pub fn rings(size: usize, steps: usize) -> String {
    let mut second = Vec::from_iter(std::iter::once(0).chain(size..2 * size - 2));
    second.insert(steps + 1, steps);
    text(2 * size - 2, &[Vec::from_iter(0..size), second])
}

/// So many random cycles of this `length`.
pub fn cycles(pieces: usize, count: usize, length: usize, seed: u64) -> String {
    let rng = &mut Rng::seed_from_u64(seed);
    let cycle = |_| {
        let mut all = Vec::from_iter(0..pieces);
        all.shuffle(rng);
        all[..length].to_vec()
    };
    text(pieces, &Vec::from_iter((0..count).map(cycle)))
}

fn text(pieces: usize, moves: &[Cycle]) -> String {
    let row = |sources: &[usize]| Vec::from_iter(sources.iter().map(|it| (it + 1).to_string()));
    let solved = Vec::from_iter(0..pieces);
    let mut text = format!("Name generated\nSet P {pieces} 1\n");
    text += &format!("Solved\nP\n{}\nEnd\n", row(&solved).join(" "));
    for (name, cycle) in ('A'..).zip(moves) {
        let mut sources = solved.clone();
        for (place, &piece) in cycle.iter().enumerate() {
            sources[piece] = cycle[(place + 1) % cycle.len()];
        }
        text += &format!("Move {name}\nP\n{}\nEnd\n", row(&sources).join(" "));
    }
    text
}
