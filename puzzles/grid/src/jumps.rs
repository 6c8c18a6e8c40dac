//! Jump point search, with straight runs found 64 cells at a time (Harabor and Grastien, 2014).

use statewalk_core::{Cost, Jumps};

use crate::{Direction, Grid, Map};

/// For each straight direction, a bit for each cell at which a run must turn or end. The cells of a run
/// are neighbours: by rows for east and west, and by columns for north and south.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stops([Vec<u64>; 4]);

impl Stops {
    /// A jump ends after so many words, so that a short query on a large open map stays quick.
    const MOST_WORDS: usize = 4;

    pub(crate) fn of(map: &Map) -> Self {
        Self([Direction::N, Direction::E, Direction::S, Direction::W].map(|direction| {
            let mut words = vec![0; map.exits.len().div_ceil(64)];
            for y in 0..map.height as u16 {
                for x in 0..map.width as u16 {
                    // No run enters a cell that has no way back.
                    let is_entered =
                        map.exits[map.index([x, y])] >> direction.turned(4) as u8 & 1 == 1;
                    if is_entered && map.exits_after([x, y], direction) != 1 << direction as u8 {
                        let place = Self::place(map, [x, y], direction);
                        words[place / 64] |= 1 << (place % 64);
                    }
                }
            }
            words
        }))
    }

    #[inline(always)]
    fn place(map: &Map, [x, y]: [u16; 2], direction: Direction) -> usize {
        match direction {
            Direction::N | Direction::S => usize::from(x) * map.height + usize::from(y),
            _ => map.index([x, y]),
        }
    }

    /// The steps from `cell` to the next stop, or to a cell on the way if that is far.
    #[inline(always)]
    fn steps(&self, map: &Map, cell: [u16; 2], direction: Direction) -> usize {
        let (words, from) = (&self.0[direction as usize / 2], Self::place(map, cell, direction));
        let is_rising = matches!(direction, Direction::E | Direction::S);
        let mut steps = 1;
        for _ in 0..Self::MOST_WORDS {
            let place = if is_rising { from + steps } else { from - steps };
            let (word, bit) = (words[place / 64], place % 64);
            let (clear, left) = match is_rising {
                true => ((word >> bit).trailing_zeros() as usize, 64 - bit),
                false => ((word << (63 - bit)).leading_zeros() as usize, bit + 1),
            };
            if clear < left {
                return steps + clear;
            }
            steps += left;
        }
        steps
    }
}

impl Grid {
    /// Where a straight jump ends, and its steps. `direction` must be open.
    #[inline(always)]
    fn straight_jump(&self, cell: [u16; 2], direction: Direction) -> Option<([u16; 2], usize)> {
        let steps = self.map.stops.steps(&self.map, cell, direction);
        let to_goal =
            usize::from(cell[0].abs_diff(self.goal[0]).max(cell[1].abs_diff(self.goal[1])));
        if (1..=steps).contains(&to_goal) && direction.run_from(cell, to_goal) == self.goal {
            return Some((self.goal, to_goal));
        }
        let end = direction.run_from(cell, steps);
        (self.map.exits_after(end, direction) != 0).then_some((end, steps))
    }

    fn diagonal_jump(&self, mut cell: [u16; 2], direction: Direction) -> Option<([u16; 2], usize)> {
        for steps in 1.. {
            cell = direction.from(cell);
            let exits = self.map.exits[self.map.index(cell)];
            let is_open = |direction: Direction| exits >> direction as u8 & 1 == 1;
            let has_jump = |side| is_open(side) && self.straight_jump(cell, side).is_some();
            if cell == self.goal || has_jump(direction.turned(1)) || has_jump(direction.turned(7)) {
                return Some((cell, steps));
            }
            if !is_open(direction) {
                break;
            }
        }
        None
    }
}

impl Jumps<[u16; 2], Direction> for Grid {
    #[inline(never)]
    fn jump(&self, &cell: &[u16; 2], direction: Direction) -> Option<([u16; 2], Cost)> {
        let (end, steps) = match direction.is_diagonal() {
            true => self.diagonal_jump(cell, direction),
            false => self.straight_jump(cell, direction),
        }?;
        Some((end, steps as Cost * self.costs[usize::from(direction.is_diagonal())]))
    }
}
