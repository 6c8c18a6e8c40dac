//! The rules.

use std::sync::Arc;

use statewalk_core::{Backward, Cost, Jumps, Objective, Packing, Puzzle, Solvability, simd::ones};

use crate::{Direction, Map, map::Terrain};

/// How many neighbours a cell has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connect {
    /// Each step costs 1.
    Four,
    /// A diagonal step has the value √2, and needs both cells beside it free.
    Eight,
}

/// One query on a map. A state is a cell's `[x, y]`, from `[0, 0]` at the top left.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(crate) map: Arc<Map>,
    pub(crate) connect: Connect,
    pub(crate) start: [u16; 2],
    pub(crate) goal: [u16; 2],
    /// Of a straight step and of a diagonal one, or of the two straight ones that stand for it.
    pub(crate) costs: [Cost; 2],
    directions: u8,
}

impl Grid {
    /// A convergent of √2's continued fraction. No fraction with a smaller denominator lies between
    /// the two, so costs order all paths on all maps just as their lengths do.
    const STRAIGHT: Cost = 7_645_370_045;
    const DIAGONAL: Cost = 10_812_186_007;

    /// The way from `start` to `goal`, unless one is outside the map or on an obstacle.
    pub fn new(
        map: &Arc<Map>,
        connect: Connect,
        start: [usize; 2],
        goal: [usize; 2],
    ) -> Result<Self, String> {
        let cell = |name, [x, y]: [usize; 2]| {
            let fault = if x >= map.width || y >= map.height {
                format!("is outside the map of {}×{}", map.width, map.height)
            } else if map.terrain([x as u16, y as u16]) == Terrain::Blocked {
                "is on an obstacle".to_owned()
            } else {
                return Ok([x as u16, y as u16]);
            };
            Err(format!(
                "the {name} [{x}, {y}] {fault}. A cell is [x, y], from [0, 0] at the top left"
            ))
        };
        let (costs, directions) = match connect {
            Connect::Four => ([1, 2], Direction::STRAIGHT),
            Connect::Eight => ([Self::STRAIGHT, Self::DIAGONAL], u8::MAX),
        };
        let (start, goal) = (cell("start", start)?, cell("goal", goal)?);
        Ok(Self { map: map.clone(), connect, start, goal, costs, directions })
    }
}

impl Puzzle for Grid {
    type State = [u16; 2];
    type Action = Direction;

    fn start(&self) -> [u16; 2] {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, cell: &[u16; 2]) -> bool {
        *cell == self.goal
    }

    #[inline(always)]
    fn actions(&self, cell: &[u16; 2]) -> impl Iterator<Item = Direction> {
        self.actions_after(cell, None)
    }

    #[inline(always)]
    fn actions_after(
        &self,
        &cell: &[u16; 2],
        last: Option<Direction>,
    ) -> impl Iterator<Item = Direction> {
        let exits = match last.filter(|_| self.connect == Connect::Eight) {
            Some(last) => self.map.exits_after(cell, last),
            None => self.map.exits[self.map.index(cell)] & self.directions,
        };
        ones(exits.into()).map(Direction::numbered)
    }

    #[inline(always)]
    fn jumps(&self) -> Option<&impl Jumps<[u16; 2], Direction>> {
        (self.connect == Connect::Eight).then_some(self)
    }

    #[inline(always)]
    fn apply(&self, cell: &mut [u16; 2], direction: Direction) {
        *cell = direction.from(*cell);
    }

    #[inline(always)]
    fn cost(&self, _: &[u16; 2], direction: Direction) -> Cost {
        self.costs[usize::from(direction.is_diagonal())]
    }

    #[inline(always)]
    fn objective(&self) -> Option<&impl Objective<[u16; 2], Direction>> {
        (self.connect == Connect::Eight).then_some(self)
    }

    #[inline(always)]
    fn undo(&self, direction: Direction) -> Option<Direction> {
        Some(direction.turned(4))
    }

    fn solvability(&self) -> Solvability {
        let [start, goal] = [self.start, self.goal].map(|it| self.map.regions[self.map.index(it)]);
        if start == goal { Solvability::Solvable } else { Solvability::Unsolvable }
    }

    fn packing(&self) -> impl Packing<[u16; 2]> {
        Blocks { across: self.map.width.div_ceil(4), down: self.map.height.div_ceil(4) }
    }

    fn backward(&self) -> Option<&impl Backward<[u16; 2]>> {
        Some(self)
    }
}

impl Objective<[u16; 2], Direction> for Grid {
    #[inline(always)]
    fn value(&self, _: &[u16; 2], direction: Direction) -> f64 {
        if direction.is_diagonal() { std::f64::consts::SQRT_2 } else { 1.0 }
    }

    #[inline(always)]
    fn units_per_one(&self) -> f64 {
        Self::STRAIGHT as f64
    }
}

/// Ranks cells by blocks of 4×4, so that neighbours mostly share a cache line of a table.
struct Blocks {
    across: usize,
    down: usize,
}

impl Packing<[u16; 2]> for Blocks {
    type Packed = [u16; 2];

    #[inline(always)]
    fn pack(&self, &cell: &[u16; 2]) -> [u16; 2] {
        cell
    }

    #[inline(always)]
    fn unpack(&self, &cell: &[u16; 2]) -> [u16; 2] {
        cell
    }

    #[inline(always)]
    fn ranks(&self) -> Option<usize> {
        Some(16 * self.across * self.down)
    }

    #[inline(always)]
    fn rank(&self, cell: &[u16; 2]) -> usize {
        let [x, y] = cell.map(usize::from);
        16 * (y / 4 * self.across + x / 4) + 4 * (y % 4) + x % 4
    }
}

impl Backward<[u16; 2]> for Grid {
    fn goals(&self) -> impl Iterator<Item = [u16; 2]> {
        std::iter::once(self.goal)
    }
}
