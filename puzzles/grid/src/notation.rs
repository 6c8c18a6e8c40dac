//! How a path is written and drawn.

use std::collections::HashSet;

use statewalk_core::plugin::{Cell, Description, Draw, Notation, Picture};

use crate::{Direction, Grid, map::Terrain};

impl Notation for Grid {
    fn write_numbers(&self, cell: &[u16; 2], numbers: &mut Vec<i32>) {
        numbers.extend(cell.map(i32::from));
    }
}

impl Grid {
    /// A map with a longer side is cut to the path's surroundings.
    const WHOLE: usize = 64;
    const MARGIN: u16 = 12;
    /// Past this side, one cell of the picture stands for several.
    const MAX_SIDE: usize = 1024;

    /// The cells of `path`, on the part of the map around `shown`.
    fn picture(&self, path: &[[u16; 2]], shown: &[[u16; 2]]) -> Picture {
        let sides = [self.map.width, self.map.height];
        let [across, down] = [0, 1].map(|axis| {
            let along = shown.iter().map(|cell| cell[axis]);
            let first = along.clone().min().unwrap_or(0).saturating_sub(Self::MARGIN);
            let end = usize::from(along.max().unwrap_or(0) + Self::MARGIN + 1).min(sides[axis]);
            if sides[axis] <= Self::WHOLE { 0..sides[axis] } else { first.into()..end }
        });
        let step = across.len().max(down.len()).div_ceil(Self::MAX_SIDE);
        let place = |[x, y]: [u16; 2]| {
            [
                usize::from(x).wrapping_sub(across.start) / step,
                usize::from(y).wrapping_sub(down.start) / step,
            ]
        };
        let steps = path.windows(2).map(|ends| ends.iter().map(|&it| place(it)));
        let steps = steps.map(|ends| ends.map(|[column, row]| (row, column)).collect()).collect();
        let path: HashSet<_> = path.iter().copied().map(place).collect();
        Picture::grid(down.len().div_ceil(step), across.len().div_ceil(step), |row, column| {
            let cell = [across.start + column * step, down.start + row * step];
            let (label, fill, meaning) = match self.map.terrain(cell.map(|it| it as u16)) {
                _ if [column, row] == place(self.goal) => ("G", 0xd55e00, "goal"),
                _ if [column, row] == place(self.start) => ("S", 0x009e73, "start"),
                _ if path.contains(&[column, row]) => ("*", 0x0072b2, "path"),
                Terrain::Ground => (".", 0xf4f4f4, "ground"),
                Terrain::Water => ("W", 0xbfe3f5, "water"),
                Terrain::Blocked => ("@", 0x444444, "obstacle"),
            };
            Cell::new(label).plain(fill).meaning(meaning)
        })
        .with_steps(steps)
    }
}

impl Draw for Grid {
    fn draw(&self, &cell: &[u16; 2]) -> Picture {
        self.picture(&[cell], &[self.start, self.goal])
    }

    fn describe(&self, &from: &[u16; 2], direction: Direction) -> Option<Description> {
        const WAYS: [&str; 8] = [
            "north",
            "north-east",
            "east",
            "south-east",
            "south",
            "south-west",
            "west",
            "north-west",
        ];
        let (way, to) = (WAYS[direction as usize], direction.from(from));
        Some(Description::new(format!("A step {way} leads from {from:?} to {to:?}.")))
    }

    fn draw_solution(&self, directions: &[Direction]) -> Option<Picture> {
        let mut path = vec![self.start];
        directions.iter().for_each(|direction| path.push(direction.from(path[path.len() - 1])));
        Some(self.picture(&path, &path))
    }
}
