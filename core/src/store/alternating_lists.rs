//! Open lists that take turns (Röger and Helmert, 2010).

use super::OpenList;
use crate::{Cost, Monitor};

/// Several [`OpenList`]s that take turns. Each may hold other nodes, or order them in another way, so
/// a search goes on where any one of them makes progress.
pub struct AlternatingLists {
    lists: Vec<OpenList>,
    /// How many turns each list has had, less those that it was given as a boost.
    turns: Vec<i64>,
}

impl AlternatingLists {
    /// The usual extra turns for a list of preferred moves, whenever an estimate is the best so far.
    pub const BOOST: u32 = 1000;

    /// So many empty lists, numbered from 0.
    pub fn new(monitor: &Monitor, count: usize) -> Self {
        Self { lists: (0..count).map(|_| OpenList::new(monitor)).collect(), turns: vec![0; count] }
    }

    /// The list with this number, to push to.
    #[inline(always)]
    pub fn list(&mut self, number: usize) -> &mut OpenList {
        &mut self.lists[number]
    }

    pub(crate) fn first(&self) -> &OpenList {
        &self.lists[0]
    }

    /// Gives a list so many extra turns.
    pub fn boost(&mut self, number: usize, turns: u32) {
        self.turns[number] -= i64::from(turns);
    }

    /// Takes the best entry of the list whose turn it is, as [`OpenList::pop_up_to`] does, and gives it
    /// with that list's number. A list that has no such entry misses its turn.
    pub fn pop_up_to(&mut self, most: Cost) -> Option<(usize, (Cost, Cost, u32))> {
        let mut passed = None;
        loop {
            let in_line = self.turns.iter().copied().zip(0..).filter(|&it| Some(it) > passed);
            let (turns, number) = in_line.min()?;
            if let Some(entry) = self.lists[number].pop_up_to(most) {
                self.turns[number] += 1;
                return Some((number, entry));
            }
            passed = Some((turns, number));
        }
    }
}
