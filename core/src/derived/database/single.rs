//! One database, and the way from a state's pieces to its entry.

use std::{array::from_fn, sync::Arc};

use super::{
    Locations, Pattern, UNREACHABLE,
    placements::{self, MAX_PLACES},
};
use crate::{Cost, INFINITE, derived::tables::Table};

/// The database of one group of pieces.
pub struct Database {
    pub(super) pieces: Vec<u8>,
    numbering: Numbering,
    pub(super) table: Table,
    /// The logarithm of the unit in which entries count.
    pub(super) shift: u8,
}

enum Numbering {
    /// That of [`placements::entry`], with the table's own name for each of `count` places.
    Plain { places: [u8; MAX_PLACES], count: usize },
    /// That of pieces which turn, or are not of one orbit.
    Mixed(Pattern),
}

impl Database {
    /// Looks `pieces` up in a `table` that [`fill`](super::fill) wrote with a unit of 1. They are of
    /// one orbit, do not turn, and come in the table's order.
    ///
    /// A piece in place `p` is looked up as if it stood in `places[p]`. That lets a group use the table
    /// of another, of which it is a turned or mirrored copy.
    ///
    /// # Panics
    ///
    /// If there are more than 64 places, or the table's length is not [`entries`](super::entries).
    pub fn new(pieces: Vec<u8>, places: &[u8], table: Arc<Vec<u8>>) -> Self {
        let count = places.len();
        assert!(count <= MAX_PLACES && table.len() == placements::entries(count, pieces.len()));
        let places = from_fn(|place| places.get(place).copied().unwrap_or_default());
        Self { pieces, numbering: Numbering::Plain { places, count }, table, shift: 0 }
    }

    /// The database of `pattern`, in a table whose last byte is the logarithm of its unit.
    pub(in crate::derived) fn with_unit(group: &[usize], pattern: Pattern, table: Table) -> Self {
        let shift = table[pattern.entries];
        let numbering = match pattern.plain_orbit() {
            Some((_, count)) => Numbering::Plain { places: from_fn(|place| place as u8), count },
            None => Numbering::Mixed(pattern),
        };
        Self { pieces: group.iter().map(|&piece| piece as u8).collect(), numbering, table, shift }
    }

    /// Whether its costs were rounded down to fit in a byte.
    pub(in crate::derived) fn is_rounded(&self) -> bool {
        self.shift > 0
    }

    /// The table's name for each place, if the pieces are of one orbit and do not turn.
    pub(super) fn plain_places(&self) -> Option<&[u8]> {
        match &self.numbering {
            Numbering::Plain { places, count } => Some(&places[..*count]),
            Numbering::Mixed(_) => None,
        }
    }

    /// The entry for the pieces `at` these locations. It is not read yet.
    #[inline(always)]
    pub(super) fn entry(&self, at: &Locations) -> &u8 {
        let index = match &self.numbering {
            Numbering::Plain { places, .. } => {
                // The remainder changes nothing, and spares the bounds check.
                let place =
                    |&piece: &u8| places[usize::from(at.places[usize::from(piece)]) % MAX_PLACES];
                // With the usual size spelt out, the compiler unrolls the loops for it.
                match &self.pieces[..] {
                    six @ [_, _, _, _, _, _] => placements::entry(six.iter().map(place)),
                    pieces => placements::entry(pieces.iter().map(place)),
                }
            }
            Numbering::Mixed(pattern) => pattern.entry(at),
        };
        &self.table[index]
    }

    /// What an entry stands for.
    #[inline(always)]
    pub(super) fn cost(&self, entry: u8) -> Cost {
        if entry == UNREACHABLE { INFINITE } else { Cost::from(entry) << self.shift }
    }
}
