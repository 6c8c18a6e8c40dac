//! The fewest moves that bring one tile to its cell, whatever they do to the unsolved others.

use crate::{Board, Direction, board::Shape};

/// Where the things are that a stage follows.
#[derive(Clone, Copy)]
pub(super) struct Places {
    pub(super) blank: u8,
    tile: u8,
    /// The partner's place among the cells of the corner, or 0 if there is no partner.
    partner: u8,
}

/// One tile's way home, by breadth-first search back from there.
pub(super) struct Stage {
    tile: u8,
    /// A second tile, which must stay in `corner` and end in the first of those cells.
    partner: Option<u8>,
    corner: Vec<usize>,
    /// For each cell, the free cell in each direction.
    neighbours: Vec<[Option<u8>; 4]>,
    distances: Vec<u16>,
}

impl Stage {
    const UNSEEN: u16 = u16::MAX;
    const CORNER_CELLS: usize = 6;

    /// The most memory that a stage and its search take.
    pub(super) fn most_bytes(shape: Shape) -> usize {
        Self::CORNER_CELLS * shape.cells().pow(2) * (size_of::<u16>() + size_of::<Places>())
    }

    /// The tile that belongs in `home` goes to `target`.
    pub(super) fn tile(goal: &Board, is_free: &[bool], home: usize, target: usize) -> Self {
        let blanks = (0..is_free.len()).filter(|&cell| is_free[cell] && cell != target);
        Self::new(goal, is_free, home, Vec::new()).measured_to(target, blanks.collect())
    }

    /// The tile that belongs in `home` goes there, and so does that of the corner's first cell.
    pub(super) fn pair(
        goal: &Board,
        is_free: &[bool],
        home: usize,
        corner: [usize; Self::CORNER_CELLS],
    ) -> Self {
        let blanks =
            (0..is_free.len()).filter(|&cell| is_free[cell] && cell != home && cell != corner[0]);
        Self::new(goal, is_free, home, corner.to_vec()).measured_to(home, blanks.collect())
    }

    /// In the last 2×2 cells the tiles only go round, so one tile and the blank decide the rest.
    pub(super) fn last_square(goal: &Board, is_free: &[bool]) -> Self {
        let blank = goal.cell_of(0);
        let home = (0..is_free.len()).find(|&cell| is_free[cell] && cell != blank);
        let home = home.expect("four cells are free");
        Self::new(goal, is_free, home, Vec::new()).measured_to(home, vec![blank])
    }

    fn new(goal: &Board, is_free: &[bool], home: usize, corner: Vec<usize>) -> Self {
        let (width, cells) = (goal.width(), goal.shape.cells());
        let neighbours = |cell: usize| {
            let beside = [
                cell.checked_sub(width),
                (!cell.is_multiple_of(width)).then(|| cell - 1),
                (cell % width + 1 < width).then_some(cell + 1),
                (cell + width < cells).then_some(cell + width),
            ];
            beside.map(|other| other.filter(|&other| is_free[other]).map(|other| other as u8))
        };
        Self {
            tile: goal.tiles()[home],
            partner: corner.first().map(|&cell| goal.tiles()[cell]),
            neighbours: (0..cells).map(neighbours).collect(),
            distances: vec![Self::UNSEEN; corner.len().max(1) * cells * cells],
            corner,
        }
    }

    /// Fills in the distances to the tile in `target`, with the blank in any of `blanks`.
    fn measured_to(mut self, target: usize, blanks: Vec<usize>) -> Self {
        let mut queue = Vec::with_capacity(self.distances.len());
        for blank in blanks {
            let end = Places { blank: blank as u8, tile: target as u8, partner: 0 };
            let index = self.index(end);
            self.distances[index] = 0;
            queue.push(end);
        }
        let mut done = 0;
        while let Some(&places) = queue.get(done) {
            let distance = self.distance(places) + 1;
            for direction in Direction::ALL {
                let Some(next) = self.after(places, direction) else { continue };
                let index = self.index(next);
                if self.distances[index] == Self::UNSEEN {
                    self.distances[index] = distance;
                    queue.push(next);
                }
            }
            done += 1;
        }
        self
    }

    pub(super) fn locate(&self, tiles: &[u8]) -> Places {
        let cell_of = |tile| tiles.iter().position(|&it| it == tile).expect("every tile is there");
        let partner = self.corner.iter().position(|&cell| Some(tiles[cell]) == self.partner);
        let (blank, tile) = (cell_of(0) as u8, cell_of(self.tile) as u8);
        Places { blank, tile, partner: partner.unwrap_or(0) as u8 }
    }

    /// The places after a move, if the stage allows it.
    #[inline(always)]
    pub(super) fn after(&self, places: Places, direction: Direction) -> Option<Places> {
        let Places { blank: old, mut tile, mut partner } = places;
        let blank = self.neighbours[usize::from(old)][direction as usize]?;
        if blank == tile {
            tile = old;
        } else if self.corner.get(usize::from(partner)) == Some(&usize::from(blank)) {
            partner = self.corner.iter().position(|&cell| cell == usize::from(old))? as u8;
        }
        Some(Places { blank, tile, partner })
    }

    #[inline(always)]
    pub(super) fn distance(&self, places: Places) -> u16 {
        self.distances[self.index(places)]
    }

    #[inline(always)]
    fn index(&self, Places { blank, tile, partner }: Places) -> usize {
        let cells = self.neighbours.len();
        (usize::from(partner) * cells + usize::from(tile)) * cells + usize::from(blank)
    }
}
