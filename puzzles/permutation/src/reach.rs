//! Which positions the moves can reach.

use std::sync::OnceLock;

use statewalk_core::{
    Solvability,
    group::{MoveGroup, Permutation},
};

use crate::{actions::Actions, stickers::Layout};

/// Three tests of a position, of which each is dearer and sharper than the one before.
pub(crate) struct Reach {
    /// For each sticker, the first that moves can take to it.
    orbits: Vec<usize>,
    /// The stickers of the sets in which they all differ. Only there is a position a permutation.
    distinct: Vec<usize>,
    /// The slots of those sets, gathered by the orbits in which their pieces move.
    slot_orbits: Vec<Vec<usize>>,
    /// The groups are found when they are first needed, unless they are too large.
    invariants: OnceLock<Option<MoveGroup>>,
    group: OnceLock<Option<MoveGroup>>,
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

    /// It is exact unless the group is too large, or identical pieces leave too many ways to try.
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
        let dials = self.parities_and_twists(layout, &element).0;
        let invariants = self.invariants.get_or_init(|| {
            let effects =
                actions.generator_effects().map(|it| self.parities_and_twists(layout, it));
            group_of(effects, Permutation::identity(dials.len()).0)
        });
        if invariants.as_ref().and_then(|group| group.can_solve(&dials)) == Some(false) {
            return Solvability::Unsolvable;
        }
        let group = self.group.get_or_init(|| {
            group_of(actions.generator_effects().cloned(), layout.global_colours(&solved))
        });
        match group.as_ref().and_then(|group| group.can_solve(&layout.global_colours(&colours))) {
            Some(true) => Solvability::Solvable,
            Some(false) => Solvability::Unsolvable,
            None => Solvability::Unknown,
        }
    }

    fn by_orbit(&self, colours: &[u8]) -> Vec<(usize, u8)> {
        let mut pairs: Vec<_> = self.orbits.iter().copied().zip(colours.iter().copied()).collect();
        pairs.sort_unstable();
        pairs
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

/// The group of `generators`, unless they alone would take much memory.
fn group_of(generators: impl Iterator<Item = Permutation>, goal: Vec<u16>) -> Option<MoveGroup> {
    const MOST_STICKERS: usize = 1 << 19;
    let mut moves = Vec::new();
    for generator in generators {
        (moves.len() * goal.len() < MOST_STICKERS).then_some(())?;
        moves.extend([generator.inverse(), generator]);
    }
    Some(MoveGroup::new(moves, goal).expect("each move has its inverse"))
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
