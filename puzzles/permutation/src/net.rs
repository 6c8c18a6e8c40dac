//! A shipped cube as a coloured net.

use std::collections::HashMap;

use statewalk_core::plugin::{Cell, Picture, Place};

use crate::{
    cube::{self, FACES, Facelet},
    stickers::{Layout, Occupant},
};

/// For each of [`FACES`], its row and its column among the faces of the net.
const PLACES: [(usize, usize); 6] = [(0, 1), (1, 2), (1, 1), (2, 1), (1, 0), (1, 3)];
/// Competitions scramble a cube with white on top and green in front.
const COLOURS: [(u32, &str); 6] = [
    (0xff_ff_ff, "white (U)"),
    (0xd6_27_28, "red (R)"),
    (0x2c_a0_2c, "green (F)"),
    (0xf5_d9_0a, "yellow (D)"),
    (0xff_8c_1a, "orange (L)"),
    (0x1f_5f_d0, "blue (B)"),
];
/// It shows between the faces, so that white stands out on any page.
const BODY: u32 = 0x1c_1c_1c;
const IGNORED: u32 = 0x80_80_80;
const MARKED: u32 = 0x55_55_55;

pub(crate) struct Net<'a> {
    side: usize,
    /// That of the search, which may be coarser than the whole puzzle's.
    layout: &'a Layout,
    facelets: Vec<Facelet>,
    /// The face that a colour of the search stands for, unless it stands for several.
    faces: HashMap<Paint, Option<usize>>,
}

/// A set, one of its colours, and which of the facelets of that sticker is meant.
type Paint = (usize, u8, usize);

impl<'a> Net<'a> {
    /// A search renames and merges colours. Its `start`, beside the `position` of the `whole` puzzle
    /// that it was made from, tells what they stand for.
    pub(crate) fn new(
        side: usize,
        (whole, position): (&Layout, &[u8]),
        (layout, start): (&'a Layout, &[u8]),
    ) -> Self {
        let facelets = cube::facelets(whole, side);
        let paint = |colours: &[u8], facelet: &Facelet| paint(whole, colours, facelet);
        let (solved, position) = (whole.spread(&whole.solved), whole.spread(position));
        let homes: HashMap<_, _> =
            facelets.iter().map(|it| (paint(&solved, it), it.face)).collect();
        let mut faces = HashMap::new();
        for facelet in &facelets {
            let face = Some(homes[&paint(&position, facelet)]);
            let known = faces.entry(paint(start, facelet)).or_insert(face);
            if *known != face {
                *known = None;
            }
        }
        Self { side, layout, facelets, faces }
    }

    pub(crate) fn draw(&self, state: &[u8]) -> Picture {
        // An empty row or column parts the faces.
        let pitch = self.side + 1;
        let mut picture =
            Picture::grid(3 * pitch - 1, 4 * pitch - 1, |_, _| Cell::new("").plain(BODY));
        for facelet in &self.facelets {
            let (row, column) = self.place(facelet);
            picture.rows[row][column] = self.cell(paint(self.layout, state, facelet));
        }
        picture
    }

    /// Where the net shows the stickers that are wanted.
    pub(crate) fn places(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Place> {
        self.facelets.iter().filter(|it| is_wanted(it.sticker)).map(|it| self.place(it)).collect()
    }

    fn place(&self, facelet: &Facelet) -> Place {
        let ((row, column), pitch) = (PLACES[facelet.face], self.side + 1);
        (row * pitch + facelet.row, column * pitch + facelet.column)
    }

    /// Where the goal asks for something of a piece that no colour shows, one sticker has a mark.
    fn cell(&self, paint @ (set, colour, _): Paint) -> Cell {
        let Occupant { number, orientation, period } =
            self.layout.sets[set].colours[usize::from(colour)];
        let is_ignored = number == Occupant::ANY && period == 1;
        let marked = |mark: String| Cell::new(mark).on(MARKED).meaning("marked for the goal");
        match self.faces[&paint] {
            Some(face) if !is_ignored => {
                Cell::new(&FACES[face..=face]).plain(COLOURS[face].0).meaning(COLOURS[face].1)
            }
            _ if is_ignored || orientation != 0 => Cell::new(".").plain(IGNORED).meaning("ignored"),
            _ if number == Occupant::ANY => marked("+".to_owned()),
            _ => marked((number + 1).to_string()),
        }
    }
}

fn paint(layout: &Layout, colours: &[u8], facelet: &Facelet) -> Paint {
    (layout.set_number(facelet.sticker), colours[facelet.sticker], facelet.part)
}
