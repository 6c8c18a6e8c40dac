//! One database, and the way from a state's pieces to its entry.

use std::{array::from_fn, sync::Arc};

use super::{
    Locations, Pattern, UNREACHABLE,
    placements::{self, MAX_PLACES},
};
use crate::{Cost, INFINITE, Piece, derived::tables::Table};

/// The database of one group of pieces.
pub struct Database {
    pub(super) pieces: Vec<u8>,
    /// The table's own name for each place, of which there are `place_count`.
    places: [u8; MAX_PLACES],
    place_count: usize,
    /// The numbering of pieces that turn, or are not of one orbit. Without it the database is *plain*,
    /// and numbered by [`placements::entry`].
    mixed: Option<Pattern>,
    pub(super) table: Table,
    /// The logarithm of the unit in which entries count.
    shift: u8,
}

/// The place of each piece.
pub(super) type Places = [u8; Piece::MAX_COUNT];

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
        let place_count = places.len();
        assert!(place_count <= MAX_PLACES);
        assert_eq!(table.len(), placements::entries(place_count, pieces.len()));
        let places = from_fn(|place| places.get(place).copied().unwrap_or_default());
        Self { pieces, places, place_count, mixed: None, table, shift: 0 }
    }

    /// The database of `pattern`, in a table whose last byte is the logarithm of its unit.
    pub(in crate::derived) fn with_unit(group: &[usize], pattern: Pattern, table: Table) -> Self {
        let (shift, orbit) = (table[pattern.entries], pattern.plain_orbit());
        Self {
            pieces: group.iter().map(|&piece| piece as u8).collect(),
            places: from_fn(|place| place as u8),
            place_count: orbit.map_or(0, |(_, count)| count),
            mixed: orbit.is_none().then_some(pattern),
            table,
            shift,
        }
    }

    /// Whether its costs were rounded down to fit in a byte.
    pub(in crate::derived) fn is_rounded(&self) -> bool {
        self.shift > 0
    }

    /// The table's name for each place, if the database is plain.
    pub(in crate::derived) fn plain_places(&self) -> Option<&[u8]> {
        self.mixed.is_none().then(|| &self.places[..self.place_count])
    }

    /// The entry for the pieces `at` these locations. It is not read yet.
    #[inline(always)]
    pub(super) fn entry(&self, at: &Locations) -> &u8 {
        match &self.mixed {
            Some(pattern) => &self.table[pattern.entry(at)],
            None => self.plain_entry(&at.places),
        }
    }

    /// Like [`entry`](Self::entry), for a database that is known to be plain.
    #[inline(always)]
    pub(super) fn plain_entry(&self, places: &Places) -> &u8 {
        // The remainder changes nothing, and spares the bounds check.
        let place = |&piece: &u8| self.places[usize::from(places[usize::from(piece)]) % MAX_PLACES];
        // With the usual size spelt out, the compiler unrolls the loops for it.
        let index = match &self.pieces[..] {
            six @ [_, _, _, _, _, _] => placements::entry(six.iter().map(place)),
            pieces => placements::entry(pieces.iter().map(place)),
        };
        &self.table[index]
    }

    /// What an entry stands for.
    #[inline(always)]
    pub(super) fn cost(&self, entry: u8) -> Cost {
        if entry == UNREACHABLE { INFINITE } else { Cost::from(entry) << self.shift }
    }
}
