//! Which positions the moves can reach.

use std::sync::OnceLock;

use statewalk_core::Solvability;

use crate::{actions::Actions, group::Group, permutation::Permutation, stickers::Layout};

/// Three tests of a position, of which each is dearer and sharper than the one before.
pub(crate) struct Reach {
    /// For each sticker, the first that moves can take to it.
    orbits: Vec<usize>,
    /// The stickers of the sets in which they all differ. Only there is a position a permutation.
    distinct: Vec<usize>,
    /// The slots of those sets, gathered by the orbits in which their pieces move.
    slot_orbits: Vec<Vec<usize>>,
    /// The groups are found when they are first needed, unless they are too large.
    invariants: OnceLock<Option<Group>>,
    group: OnceLock<Option<Group>>,
}

impl Reach {
    pub(crate) fn new(layout: &Layout, actions: &Actions) -> Self {
        let is_distinct = |&sticker: &usize| layout.set_of(sticker).has_distinct_stickers();
        let of_slots = orbits(layout.solved.len(), actions, |sticker| layout.place(sticker).0);
        let mut slot_orbits = vec![Vec::new(); of_slots.len()];
        for slot in (0..of_slots.len()).filter(is_distinct) {
            slot_orbits[of_slots[slot]].push(slot);
        }
        slot_orbits.retain(|slots| !slots.is_empty());
        Self {
            orbits: orbits(layout.len(), actions, |sticker| sticker),
            distinct: (0..layout.len()).filter(is_distinct).collect(),
            slot_orbits,
            invariants: OnceLock::new(),
            group: OnceLock::new(),
        }
    }

    /// Exact where all stickers differ and the group is not too large. Otherwise it may be unknown.
    pub(crate) fn of(&self, layout: &Layout, actions: &Actions, position: &[u8]) -> Solvability {
        let (colours, solved) = (layout.spread(position), layout.spread(&layout.solved));
        if self.by_orbit(&colours) != self.by_orbit(&solved) {
            return Solvability::Unsolvable;
        }

        // This takes the solved position to `position`, as far as the stickers differ.
        let (homes, mut element) = (layout.homes(), Permutation::identity(layout.len()));
        for &sticker in &self.distinct {
            element.0[sticker] = homes[layout.set_number(sticker)][usize::from(colours[sticker])];
        }
        let is_member = |group: &OnceLock<_>, view: &dyn Fn(&Permutation) -> Permutation| {
            let seen = view(&element);
            let find = || Group::new(seen.0.len(), actions.generator_effects().map(view));
            group.get_or_init(find).as_ref().map(|group: &Group| group.contains(&seen))
        };
        if is_member(&self.invariants, &|it| self.parities_and_twists(layout, it)) == Some(false) {
            return Solvability::Unsolvable;
        }
        match is_member(&self.group, &|it| self.on_distinct_stickers(it)) {
            Some(false) => Solvability::Unsolvable,
            Some(true) if self.distinct.len() == layout.len() => Solvability::Solvable,
            _ => Solvability::Unknown,
        }
    }

    fn by_orbit(&self, colours: &[u8]) -> Vec<(usize, u8)> {
        let mut pairs: Vec<_> = self.orbits.iter().copied().zip(colours.iter().copied()).collect();
        pairs.sort_unstable();
        pairs
    }

    fn on_distinct_stickers(&self, effect: &Permutation) -> Permutation {
        let place = |&sticker: &usize| {
            self.distinct.partition_point(|&it| it < effect[sticker].into()) as u16
        };
        Permutation(self.distinct.iter().map(place).collect())
    }

    /// The parity of `effect` and the sum of its twists in each orbit. Each of these numbers turns
    /// a dial of its own, so that they add up as the moves do, in a group that is far smaller.
    fn parities_and_twists(&self, layout: &Layout, effect: &Permutation) -> Permutation {
        let mut dials = Vec::new();
        let mut add_dial = |turns: usize, size: usize| {
            let first = dials.len();
            dials.extend((0..size).map(|mark| (first + (mark + turns) % size) as u16));
        };
        for slots in &self.slot_orbits {
            let sources = slots.iter().map(|&slot| layout.place(effect[slot].into()));
            let place = |(source, _)| slots.partition_point(|&slot| slot < source) as u16;
            let cycles = Permutation(sources.clone().map(place).collect()).cycles();
            add_dial(cycles.iter().map(|cycle| cycle.len() - 1).sum(), 2);
            add_dial(sources.map(|(_, twist)| twist).sum(), layout.set_of(slots[0]).orientations);
        }
        Permutation(dials)
    }
}

/// For each of `count` places, the first that moves can take to it. `place_of` tells a sticker's.
fn orbits(count: usize, actions: &Actions, place_of: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut orbits = vec![usize::MAX; count];
    for first in 0..count {
        if orbits[first] != usize::MAX {
            continue;
        }
        orbits[first] = first;
        let mut waiting = vec![first];
        while let Some(place) = waiting.pop() {
            for source in actions.generator_effects().map(|it| place_of(it[place].into())) {
                if std::mem::replace(&mut orbits[source], first) == usize::MAX {
                    waiting.push(source);
                }
            }
        }
    }
    orbits
}
