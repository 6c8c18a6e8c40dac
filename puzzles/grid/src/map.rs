//! A map, and all that its queries share.

use std::fmt;

use crate::{Direction, jumps::Stops};

pub(crate) const MAX_SIDE: usize = 16_384;

/// What a cell is. No move leads from one kind to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terrain {
    Ground,
    Water,
    Blocked,
}

impl Terrain {
    pub(crate) fn of(symbol: char) -> Result<Self, String> {
        match symbol.to_ascii_uppercase() {
            '.' | 'G' | 'S' => Ok(Self::Ground),
            'W' => Ok(Self::Water),
            '@' | 'O' | 'T' => Ok(Self::Blocked),
            _ => Err(format!(
                "{symbol:?} is no terrain: write . G S for ground, W for water, and @ O T for obstacles"
            )),
        }
    }

    pub(crate) fn symbol(self) -> char {
        ['.', 'W', '@'][self as usize]
    }
}

/// The terrain of a rectangle of cells.
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) width: usize,
    pub(crate) height: usize,
    terrain: Vec<Terrain>,
    /// For each cell, a bit for each direction that is open. A diagonal cuts no corner.
    pub(crate) exits: Vec<u8>,
    /// For each cell, the first that it is connected to.
    pub(crate) regions: Vec<u32>,
    pub(crate) stops: Stops,
}

impl Map {
    /// The map with these rows, in the symbols of a .map file.
    pub fn new(rows: &[&str]) -> Result<Self, String> {
        let width = rows.first().map_or(0, |row| row.chars().count());
        let is_rectangle = rows.iter().all(|row| row.chars().count() == width);
        if !is_rectangle || [width, rows.len()].iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
            return Err(format!("a map is a rectangle with sides of 1 to {MAX_SIDE}"));
        }
        let terrain = rows.iter().flat_map(|row| row.chars()).map(Terrain::of);
        Ok(Self::of(width, terrain.collect::<Result<_, _>>()?))
    }

    pub(crate) fn of(width: usize, terrain: Vec<Terrain>) -> Self {
        let height = terrain.len() / width;
        let (exits, regions, stops) = Default::default();
        let mut map = Self { width, height, terrain, exits, regions, stops };
        map.exits = (0..width * height).map(|index| map.exits_of(map.cell(index))).collect();
        map.regions = map.find_regions();
        map.stops = Stops::of(&map);
        map
    }

    #[inline(always)]
    pub(crate) fn index(&self, [x, y]: [u16; 2]) -> usize {
        usize::from(y) * self.width + usize::from(x)
    }

    pub(crate) fn cell(&self, index: usize) -> [u16; 2] {
        [(index % self.width) as u16, (index / self.width) as u16]
    }

    pub(crate) fn terrain(&self, cell @ [x, y]: [u16; 2]) -> Terrain {
        let is_inside = usize::from(x) < self.width && usize::from(y) < self.height;
        if is_inside { self.terrain[self.index(cell)] } else { Terrain::Blocked }
    }

    /// The exits that are needed after the step `last`, in the canonical ordering (Harabor and Grastien,
    /// 2011; Sturtevant and Rabin, 2016): diagonal steps come first, and a straight run turns only where
    /// it has just passed an obstacle.
    #[inline(always)]
    pub(crate) fn exits_after(&self, cell: [u16; 2], last: Direction) -> u8 {
        // Turned so that bit 0 is `last`.
        let before = self.exits[self.index(last.turned(4).from(cell))].rotate_right(last as u32);
        let (right, left) = (!before & 0b0000_0010, !before & 0b1000_0000);
        let turns =
            if last.is_diagonal() { 0b1000_0010 } else { right | right << 1 | left | left >> 1 };
        self.exits[self.index(cell)] & (1u8 | turns).rotate_left(last as u32)
    }

    fn exits_of(&self, cell: [u16; 2]) -> u8 {
        let own = self.terrain(cell);
        let is_alike =
            |it: Direction| own != Terrain::Blocked && self.terrain(it.from(cell)) == own;
        let alike: u8 = (0..8).map(|it| u8::from(is_alike(Direction::numbered(it))) << it).sum();
        alike & (Direction::STRAIGHT | alike.rotate_left(1) & alike.rotate_right(1))
    }

    fn find_regions(&self) -> Vec<u32> {
        let (mut regions, mut waiting) = (vec![u32::MAX; self.terrain.len()], Vec::new());
        for first in 0..regions.len() {
            waiting.extend((regions[first] == u32::MAX).then(|| self.cell(first)));
            while let Some(cell) = waiting.pop() {
                let index = self.index(cell);
                if std::mem::replace(&mut regions[index], first as u32) == u32::MAX {
                    let open = statewalk_core::simd::ones(
                        (self.exits[index] & Direction::STRAIGHT).into(),
                    );
                    let next = open.map(|direction| Direction::numbered(direction).from(cell));
                    waiting.extend(next.filter(|&it| regions[self.index(it)] == u32::MAX));
                }
            }
        }
        regions
    }
}

/// A .map file.
impl fmt::Display for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "type octile\nheight {}\nwidth {}\nmap", self.height, self.width)?;
        let mut rows = self.terrain.chunks(self.width);
        rows.try_for_each(|row| {
            writeln!(formatter, "{}", String::from_iter(row.iter().map(|it| it.symbol())))
        })
    }
}
