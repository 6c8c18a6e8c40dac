//! Partitions of the tiles. A group is the set of its goal cells.

use statewalk_core::{derived::database, simd::ones};

use crate::{Board, board::Shape};

const MAX_TILES: usize = 8;
/// The most entries, of one byte each, in one database.
const MAX_ENTRIES: u64 = 1 << 32;
/// The most entries in all databases of a partition that is made up here.
const USUAL_ENTRIES: u64 = 1 << 27;
const USUAL_TILES: usize = 6;

/// The 6-6-3 partition in which one large group closes the blank in. That makes it far stronger.
const FIFTEEN: &[&[usize]] = &[&[1, 4, 5, 8, 9, 12], &[2, 3, 6, 7, 10, 11], &[13, 14, 15]];
/// Larger groups for hard boards, the largest first. The 7-8 partition is Korf and Felner's.
const FIFTEEN_BEYOND: [&[&[usize]]; 2] = [
    &[&[1, 2, 3, 4, 5, 6, 7], &[8, 9, 10, 11, 12, 13, 14, 15]],
    &[&[1, 2, 3, 4, 5, 6, 7], &[8, 9, 10, 12, 13, 14, 15], &[11]],
];
/// Korf and Felner's partition: three 2×3 blocks, which share a database, around the blank's group.
const TWENTY_FOUR: &[&[usize]] = &[
    &[1, 2, 5, 6, 7, 12],
    &[3, 4, 8, 9, 13, 14],
    &[10, 11, 15, 16, 20, 21],
    &[17, 18, 19, 22, 23, 24],
];

/// The groups that a config names, and one more for each tile that it leaves out.
pub(super) fn given(goal: &Board, partition: &[Vec<u8>]) -> Result<Vec<u64>, String> {
    let (shape, cells) = (goal.shape, goal.shape.cells());
    let mut left: Vec<u8> = (1..cells as u8).collect();
    let mut groups = Vec::new();
    for tiles in partition {
        let count = tiles.len();
        for &tile in tiles {
            if !(1..cells).contains(&tile.into()) {
                let last = cells - 1;
                return Err(format!("`partition` names {tile}, but the tiles are 1 to {last}"));
            }
            let place = left.iter().position(|&other| other == tile);
            left.remove(place.ok_or(format!("`partition` names tile {tile} twice"))?);
        }
        if !(1..=MAX_TILES).contains(&count) {
            return Err(format!("a group in `partition` has 1 to {MAX_TILES} tiles, not {count}"));
        }
        if placements(cells, count) > MAX_ENTRIES {
            return Err(format!("a group of {count} tiles on a {shape} board takes over 4 GiB"));
        }
        groups.push(set(tiles.iter().map(|&tile| goal.cell_of(tile))));
    }
    groups.extend(left.iter().map(|&tile| 1 << goal.cell_of(tile)));
    Ok(groups)
}

/// Compact groups, as large as can be built within seconds.
pub(super) fn usual(goal: &Board) -> Vec<u64> {
    let (shape, blank, turn) = (goal.shape, goal.cell_of(0), turn(goal));
    let is_in_corner = usize::from(turn[0]) == blank;
    let known = match (shape.width, shape.height) {
        (4, 4) if is_in_corner => FIFTEEN,
        (5, 5) if is_in_corner => TWENTY_FOUR,
        _ => {
            let cells = strips(shape).map(|cell| usize::from(turn[cell]));
            let mut cells: Vec<usize> = cells.filter(|&cell| cell != blank).collect();
            // The group that comes out short is best placed at the blank.
            cells.reverse();
            return cells.chunks(usual_size(shape)).map(|it| set(it.iter().copied())).collect();
        }
    };
    turned(known, &turn)
}

/// The partitions that may replace the usual one, the largest first.
pub(super) fn beyond_usual(goal: &Board) -> impl Iterator<Item = Vec<u64>> {
    let (turn, is_fifteen) = (turn(goal), (goal.shape.width, goal.shape.height) == (4, 4));
    let fits = is_fifteen && usize::from(turn[0]) == goal.cell_of(0);
    FIFTEEN_BEYOND.into_iter().filter(move |_| fits).map(move |known| turned(known, &turn))
}

/// Partitions are laid out for a blank in the first cell, and turned to bring it nearest.
fn turn(goal: &Board) -> Vec<u8> {
    let (shape, blank) = (goal.shape, goal.cell_of(0));
    let turned = shape.symmetries().min_by_key(|turn| shape.distance(turn[0].into(), blank));
    turned.expect("the identity is a symmetry")
}

fn turned(groups: &[&[usize]], turn: &[u8]) -> Vec<u64> {
    groups.iter().map(|cells| image(turn, set(cells.iter().copied()))).collect()
}

fn placements(cells: usize, tiles: usize) -> u64 {
    database::entries(cells, tiles) as u64
}

fn usual_size(shape: Shape) -> usize {
    let tiles = shape.cells() - 1;
    let entries = |size: usize| placements(shape.cells(), size) * tiles.div_ceil(size) as u64;
    (1..=USUAL_TILES.min(tiles)).rfind(|&size| entries(size) <= USUAL_ENTRIES).unwrap_or(1)
}

/// All cells, to and fro along strips of two rows, so that cells near in order are near in place.
fn strips(Shape { width, height }: Shape) -> impl Iterator<Item = usize> {
    (0..height).step_by(2).flat_map(move |top| {
        (0..width).flat_map(move |step| {
            let column = if top % 4 == 0 { step } else { width - 1 - step };
            (top..height.min(top + 2)).map(move |row| row * width + column)
        })
    })
}

/// The cells to which `symmetry` takes a set of `cells`.
pub(super) fn image(symmetry: &[u8], cells: u64) -> u64 {
    set(ones(cells).map(|cell| symmetry[cell].into()))
}

pub(super) fn set(cells: impl Iterator<Item = usize>) -> u64 {
    cells.map(|cell| 1 << cell).sum()
}
