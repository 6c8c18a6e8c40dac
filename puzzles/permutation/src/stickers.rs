//! A position as a colour on each sticker.
//!
//! A slot has a sticker for each orientation, so that a move only permutes. Identical pieces have
//! the same colours, and a piece whose orientation is ignored has one colour all round. The first
//! stickers of all slots come first, and tell the whole position.

use std::ops::Range;

use statewalk_input::{counted, quoted};

use statewalk_core::group::Permutation;

/// The colour of a piece that an abstraction has forgotten.
pub(crate) const FORGOTTEN: u8 = u8::MAX;
const MAX_STICKERS: usize = 8192;

/// Pieces that can take each other's slots. Colours are counted within a set.
#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub(crate) name: String,
    pub(crate) slots: Range<usize>,
    pub(crate) orientations: usize,
    /// What each colour on a slot's first sticker means.
    pub(crate) colours: Vec<Occupant>,
}

/// What is in a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Occupant {
    /// From 0. Identical pieces have the same.
    pub(crate) number: usize,
    pub(crate) orientation: usize,
    /// How many of its orientations can be told apart.
    pub(crate) period: usize,
}

impl Occupant {
    /// The number of the pieces that a goal does not name.
    pub(crate) const ANY: usize = usize::MAX;
}

impl Set {
    /// What `position` has in this set's slots.
    pub(crate) fn occupants(&self, position: &[u8]) -> impl Iterator<Item = Occupant> {
        position[self.slots.clone()].iter().map(|&colour| self.colours[usize::from(colour)])
    }

    /// The colour that lies `turns` stickers after `colour` on its piece.
    #[inline]
    pub(crate) fn turned(&self, colour: u8, turns: usize) -> u8 {
        self.colours.get(usize::from(colour)).map_or(FORGOTTEN, |it| {
            colour - it.orientation as u8
                + ((it.orientation + turns) as u32 % it.period as u32) as u8
        })
    }

    pub(crate) fn has_distinct_stickers(&self) -> bool {
        self.colours.len() == self.slots.len() * self.orientations
    }

    pub(crate) fn check_length(&self, what: &str, length: usize) -> Result<(), String> {
        let (name, slots) = (quoted(&self.name), counted(self.slots.len(), "piece"));
        let cause = || format!("{name} has {slots}, but this gives {}", counted(length, what));
        (length == self.slots.len()).then_some(()).ok_or_else(cause)
    }

    pub(crate) fn check_orientations(&self, orientations: &[usize]) -> Result<(), String> {
        self.check_length("orientation", orientations.len())?;
        let Some(wrong) = orientations.iter().find(|&&it| it >= self.orientations) else {
            return Ok(());
        };
        let (name, last) = (quoted(&self.name), self.orientations - 1);
        Err(format!("the orientations of {name} go from 0 to {last}, so {wrong} is none"))
    }

    /// Checks that `sources`, which were counted from `first` in the file, name each slot once.
    pub(crate) fn check_sources(&self, sources: &[usize], first: usize) -> Result<(), String> {
        self.check_length("number", sources.len())?;
        let Some(missing) = (0..sources.len()).find(|it| !sources.contains(it)) else {
            return Ok(());
        };
        let (last, missing) = (sources.len() - 1 + first, missing + first);
        Err(format!("a move has each number from {first} to {last} once, but {missing} is missing"))
    }
}

/// The stickers of a puzzle, and their colours when it is solved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) sets: Vec<Set>,
    /// For each slot, its set, and where its further stickers begin after the first of all slots.
    slots: Vec<(usize, usize)>,
    /// The slot of each further sticker, and its place in the slot.
    further: Vec<(usize, usize)>,
    /// The colour on each slot's first sticker.
    pub(crate) solved: Vec<u8>,
}

impl Layout {
    /// Adds a set, whose pieces all differ until [`set_solved`](Self::set_solved) says otherwise.
    pub(crate) fn add(
        &mut self,
        name: &str,
        pieces: usize,
        orientations: usize,
    ) -> Result<(), String> {
        let stickers = pieces.saturating_mul(orientations);
        if !(1..=usize::from(FORGOTTEN)).contains(&stickers) {
            let rule = format!("pieces times orientations must be from 1 to {FORGOTTEN}");
            return Err(format!("{} has {pieces} × {orientations}, but {rule}", quoted(name)));
        }
        if self.len() + stickers > MAX_STICKERS {
            return Err(format!("pieces times orientations add up to more than {MAX_STICKERS}"));
        }
        if self.sets.iter().any(|set| set.name == name) {
            return Err(format!("the set {} is defined twice", quoted(name)));
        }
        let slots = self.slots.len()..self.slots.len() + pieces;
        for slot in slots.clone() {
            self.slots.push((self.sets.len(), self.further.len()));
            self.further.extend((1..orientations).map(|turns| (slot, turns)));
        }
        self.solved.resize(slots.end, 0);
        self.sets.push(Set { name: name.to_owned(), slots, orientations, colours: Vec::new() });
        let own =
            (0..pieces).map(|number| Occupant { number, orientation: 0, period: orientations });
        self.set_solved(self.sets.len() - 1, &own.collect::<Vec<_>>())
    }

    /// The number of the set `name`, in any letter case if that leaves no doubt.
    pub(crate) fn find(&self, name: &str) -> Result<usize, String> {
        let sets = || self.sets.iter().enumerate();
        let alike: Vec<_> = sets().filter(|(_, set)| set.name.eq_ignore_ascii_case(name)).collect();
        let found = alike.iter().find(|(_, set)| set.name == name || alike.len() == 1);
        found.map(|it| it.0).ok_or_else(|| {
            let names: Vec<_> = sets().take(24).map(|(_, set)| &*set.name).collect();
            format!("{} is no set. The sets are: {}", quoted(name), names.join(" "))
        })
    }

    pub(crate) fn set_solved(&mut self, set: usize, occupants: &[Occupant]) -> Result<(), String> {
        let set = &mut self.sets[set];
        set.colours.clear();
        for (slot, &own) in set.slots.clone().zip(occupants) {
            let known = set.colours.iter().position(|it| it.number == own.number);
            let first = known.unwrap_or(set.colours.len());
            if known.is_none() {
                set.colours
                    .extend((0..own.period).map(|orientation| Occupant { orientation, ..own }));
            } else if set.colours[first].period != own.period {
                return Err(
                    "identical pieces must all have their orientation ignored, or none".into()
                );
            }
            self.solved[slot] = set.turned(first as u8, own.orientation);
        }
        Ok(())
    }

    /// Puts the solved position's pieces, which the file counts from `first`, in the slots of `set`.
    pub(crate) fn paint(
        &self,
        position: &mut [u8],
        set: usize,
        occupants: &[Occupant],
        first: usize,
    ) -> Result<(), String> {
        let set = &self.sets[set];
        let piece_of = |&colour: &u8| set.colours[usize::from(colour)].number;
        let mut unused = self.solved[set.slots.clone()].to_vec();
        for (slot, own) in set.slots.clone().zip(occupants) {
            let (name, number) = (quoted(&set.name), own.number + first);
            let place = unused.iter().position(|colour| piece_of(colour) == own.number);
            let place = place.ok_or_else(|| {
                format!("{name} has the piece {number} more often than when it is solved")
            })?;
            let colour = unused.swap_remove(place);
            let Occupant { orientation, period, .. } = set.colours[usize::from(colour)];
            if own.period % period != 0 {
                return Err(format!("the piece {number} of {name} needs an orientation"));
            }
            position[slot] = set.turned(colour - orientation as u8, own.orientation);
        }
        Ok(())
    }

    /// Makes each slot of `set` take the piece of its source, and add its twist to it.
    pub(crate) fn permute(
        &self,
        effect: &mut Permutation,
        set: usize,
        sources: &[usize],
        twists: &[usize],
    ) {
        let Set { slots, orientations, .. } = &self.sets[set];
        for ((slot, source), twist) in slots.clone().zip(sources).zip(twists) {
            for turns in 0..*orientations {
                let source = self.sticker(slots.start + source, turns + twist);
                effect.0[self.sticker(slot, turns)] = source as u16;
            }
        }
    }

    /// The number of stickers.
    pub(crate) fn len(&self) -> usize {
        self.slots.len() + self.further.len()
    }

    pub(crate) fn sticker(&self, slot: usize, turns: usize) -> usize {
        match turns % self.set_of(slot).orientations {
            0 => slot,
            turns => self.slots.len() + self.slots[slot].1 + turns - 1,
        }
    }

    /// The inverse of [`sticker`](Self::sticker).
    #[inline]
    pub(crate) fn place(&self, sticker: usize) -> (usize, usize) {
        sticker.checked_sub(self.slots.len()).map_or((sticker, 0), |it| self.further[it])
    }

    #[inline]
    pub(crate) fn set_number(&self, sticker: usize) -> usize {
        self.slots[self.place(sticker).0].0
    }

    #[inline]
    pub(crate) fn set_of(&self, sticker: usize) -> &Set {
        &self.sets[self.set_number(sticker)]
    }

    /// The colours of all stickers, from those of the first ones.
    pub(crate) fn spread(&self, position: &[u8]) -> Vec<u8> {
        let mut colours = vec![0; self.len()];
        self.spread_to(position, &mut colours);
        colours
    }

    pub(crate) fn spread_to(&self, position: &[u8], colours: &mut [u8]) {
        let (first, further) = colours.split_at_mut(self.slots.len());
        first.copy_from_slice(&position[..first.len()]);
        for (colour, &(slot, turns)) in further.iter_mut().zip(&self.further) {
            *colour = self.sets[self.slots[slot].0].turned(position[slot], turns);
        }
    }

    /// The `colours` of all stickers, each named after its [home](Self::homes). So no two sets share one.
    pub(crate) fn global_colours(&self, colours: &[u8]) -> Vec<u16> {
        let homes = self.homes();
        let global = |sticker| homes[self.set_number(sticker)][usize::from(colours[sticker])];
        (0..self.len()).map(global).collect()
    }

    /// For each set and colour, a sticker that has it when the puzzle is solved.
    pub(crate) fn homes(&self) -> Vec<Vec<u16>> {
        let mut homes: Vec<_> = self.sets.iter().map(|set| vec![0; set.colours.len()]).collect();
        for (sticker, colour) in self.spread(&self.solved).into_iter().enumerate() {
            homes[self.set_number(sticker)][usize::from(colour)] = sticker as u16;
        }
        homes
    }
}
