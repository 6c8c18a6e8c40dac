//! A group's positions in the form that is quickest to move and to hash.
//!
//! Stickers that always travel together form a piece, and the places that hold one form a *slot*. An
//! *item* is a slot with the colours that lie in it. A position is one item for each slot. Moves,
//! symmetries and inversion all act on single items, so each is a small table.

use std::{collections::HashMap, ops::Range};

use crate::group::{MoveGroup, Partition, Permutation, partners};

pub(crate) type Item = u16;

pub(crate) struct Items {
    /// The places of each slot. A place that no move changes is in none.
    slots: Vec<Vec<u16>>,
    /// For each place, its slot and its position in that.
    addresses: Vec<Option<(u16, u16)>>,
    goal_colours: Vec<u16>,
    /// The slot and the colours of each item, in the order of the slots.
    pub(super) contents: Vec<(u16, Vec<u16>)>,
    /// For each slot and first colour, the last item that has them. For each item, the one before it.
    last_alike: Vec<Vec<Option<Item>>>,
    earlier_alike: Vec<Option<Item>>,
    /// The places whose colours tell a position: the first of each slot if that will do, or else all.
    pub(super) telling_places: Vec<u16>,
    pub(super) moves: Vec<Move>,
    /// A group, with the identity first.
    pub(super) symmetries: Vec<Symmetry>,
    /// What each item becomes in the inverse position, if all stickers that move differ.
    pub(super) inverses: Option<Vec<Item>>,
}

pub(super) struct Move {
    pub(super) changes: Vec<Change>,
    /// The items that those in the changed slots become.
    pub(super) results: Vec<Item>,
}

/// A slot whose item goes to the slot `target`.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) source: u16,
    target: u16,
    /// What takes an item of `source` to its place in [`Move::results`], with wrapping.
    offset: u32,
}

#[derive(Clone)]
pub(super) struct Symmetry {
    pub(super) items: Vec<Item>,
    /// The image of each move.
    pub(super) moves: Vec<u16>,
}

impl Change {
    /// The place in [`Move::results`] of what becomes of its item in `position`.
    #[inline(always)]
    pub(super) fn entry(self, position: &[Item]) -> usize {
        self.offset.wrapping_add(position[usize::from(self.source)].into()) as usize
    }
}

impl Items {
    const MOST_STICKERS: usize = 4096;
    /// The most entries in the tables of all moves. A hasher has 32 bytes or more for each.
    const MOST_ENTRIES: usize = 1 << 18;

    /// The items of the positions that the moves reach from the goal, unless they are too many.
    pub(super) fn new(group: &MoveGroup) -> Option<Self> {
        let is_small = |number: usize| number <= Self::MOST_STICKERS;
        (is_small(group.size()) && group.goal.iter().all(|&it| is_small(it.into())))
            .then_some(())?;
        let generators = group.generators.iter().map(|&it| group.moves[usize::from(it)].clone());
        let generators = Vec::from_iter(generators);
        let slots = slots(group.size(), &generators);
        let mut addresses = vec![None; group.size()];
        for (slot, places) in (0..).zip(&slots) {
            (0..).zip(places).for_each(|(at, &it)| addresses[usize::from(it)] = Some((slot, at)));
        }
        let mut items = Self {
            slots,
            addresses,
            goal_colours: group.goal.clone(),
            contents: Vec::new(),
            last_alike: Vec::new(),
            earlier_alike: Vec::new(),
            telling_places: Vec::new(),
            moves: Vec::new(),
            symmetries: Vec::new(),
            inverses: None,
        };
        items.find_contents(&generators)?;
        items.telling_places = match items.earlier_alike.iter().all(Option::is_none) {
            true => items.slots.iter().map(|places| places[0]).collect(),
            false => (0..group.size() as u16).collect(),
        };
        items.tabulate_moves(&group.moves)?;
        items.tabulate_symmetries(group);
        items.inverses = items.tabulate_inverses();
        (items.width() > 0).then_some(items)
    }

    /// The number of items in a position.
    #[inline(always)]
    pub(crate) fn width(&self) -> usize {
        self.slots.len()
    }

    /// The entries in the tables of all moves.
    pub(super) fn entries(&self) -> usize {
        self.moves.iter().map(|it| it.results.len()).sum()
    }

    /// The position with these `colours`. There is none only if it cannot be solved.
    pub(crate) fn position(&self, colours: &[u16]) -> Option<Vec<Item>> {
        let mut places = self.addresses.iter().zip(colours).zip(&self.goal_colours);
        places.all(|((address, own), goal)| address.is_some() || own == goal).then_some(())?;
        (0..self.width() as u16)
            .map(|slot| self.find(slot, |it| colours[usize::from(it)]))
            .collect()
    }

    /// Writes the position with these `colours` in the telling places. It fails only if that cannot be
    /// solved.
    pub(super) fn read(&self, colours: &[u16], position: &mut [Item]) -> Option<()> {
        if self.telling_places.len() > self.width() {
            return self.position(colours).map(|items| position.copy_from_slice(&items));
        }
        for ((item, &colour), by_colour) in position.iter_mut().zip(colours).zip(&self.last_alike) {
            *item = (*by_colour.get(usize::from(colour))?)?;
        }
        Some(())
    }

    /// Makes `child`, which is a copy of `parent`, the position after move `number`.
    #[inline(always)]
    pub(super) fn play(&self, parent: &[Item], number: u16, child: &mut [Item]) {
        let chosen = &self.moves[usize::from(number)];
        for &change in &chosen.changes {
            child[usize::from(change.target)] = chosen.results[change.entry(parent)];
        }
    }

    pub(super) fn slot_of(&self, item: Item) -> usize {
        self.contents[usize::from(item)].0.into()
    }

    /// The item of `slot` that has these colours in its places.
    fn find(&self, slot: u16, colour_at: impl Fn(u16) -> u16) -> Option<Item> {
        let places = &self.slots[usize::from(slot)];
        let is_it = |item: &Item| {
            let colours = &self.contents[usize::from(*item)].1;
            places.iter().zip(colours).all(|(&place, &colour)| colour_at(place) == colour)
        };
        let last =
            *self.last_alike.get(usize::from(slot))?.get(usize::from(colour_at(places[0])))?;
        std::iter::successors(last, |&item| self.earlier_alike[usize::from(item)]).find(is_it)
    }

    fn address(&self, place: u16) -> (u16, u16) {
        self.addresses[usize::from(place)].expect("places that move go to places that move")
    }

    /// The slot to which a permutation with these `destinations` takes the content of `slot`.
    fn target(&self, slot: u16, destinations: &Permutation) -> u16 {
        self.address(destinations.of(self.slots[usize::from(slot)][0])).0
    }

    /// The colour that `effect` brings from `item` to `place`.
    fn arriving(&self, item: usize, effect: &Permutation, place: u16) -> u16 {
        self.contents[item].1[usize::from(self.address(effect.of(place)).1)]
    }

    fn find_contents(&mut self, generators: &[Permutation]) -> Option<()> {
        let goal = self.goal_colours.clone();
        for slot in 0..self.width() as u16 {
            let places = self.slots[usize::from(slot)].iter();
            self.add(slot, places.map(|&it| goal[usize::from(it)]).collect());
        }
        let destinations = Vec::from_iter(generators.iter().map(Permutation::inverse));
        let mut item = 0;
        while item < self.contents.len() {
            for (effect, destinations) in generators.iter().zip(&destinations) {
                let slot = self.target(self.contents[item].0, destinations);
                let colour_at = |place| self.arriving(item, effect, place);
                if self.find(slot, colour_at).is_none() {
                    let places = self.slots[usize::from(slot)].iter();
                    self.add(slot, places.copied().map(colour_at).collect());
                }
            }
            (self.contents.len() + generators.len() < Item::MAX.into()).then_some(())?;
            item += 1;
        }
        let mut found = std::mem::take(&mut self.contents);
        found.sort_by_key(|&(slot, _)| slot);
        (self.last_alike, self.earlier_alike) = Default::default();
        found.into_iter().for_each(|(slot, colours)| self.add(slot, colours));
        Some(())
    }

    fn add(&mut self, slot: u16, colours: Vec<u16>) {
        self.last_alike.resize(self.width(), Vec::new());
        let (by_colour, first) = (&mut self.last_alike[usize::from(slot)], usize::from(colours[0]));
        by_colour.resize(by_colour.len().max(first + 1), None);
        self.earlier_alike.push(by_colour[first].replace(self.contents.len() as Item));
        self.contents.push((slot, colours));
    }

    pub(super) fn items_of(&self, slot: u16) -> Range<usize> {
        let end = |slot: u16| self.contents.partition_point(|it| it.0 < slot);
        end(slot)..end(slot + 1)
    }

    fn tabulate_moves(&mut self, effects: &[Permutation]) -> Option<()> {
        let mut entries = 0;
        for effect in effects {
            let (destinations, mut changes, mut results) = (effect.inverse(), vec![], vec![]);
            for (source, places) in (0..).zip(&self.slots) {
                if places.iter().all(|&place| effect.of(place) == place) {
                    continue;
                }
                let (target, items) = (self.target(source, &destinations), self.items_of(source));
                let offset = (results.len() as u32).wrapping_sub(items.start as u32);
                changes.push(Change { source, target, offset });
                for item in items {
                    results.push(self.find(target, |place| self.arriving(item, effect, place))?);
                }
            }
            entries += results.len();
            (entries <= Self::MOST_ENTRIES).then_some(())?;
            self.moves.push(Move { changes, results });
        }
        Some(())
    }

    /// The hash of a class needs all products of the symmetries, which the group's list may lack. One
    /// that would make them too many is left out.
    fn tabulate_symmetries(&mut self, group: &MoveGroup) {
        // Each symmetry takes one of the hasher's bytes.
        let most = 32 << (Self::MOST_ENTRIES / self.entries().max(1)).ilog2().min(2);
        // Of equal moves, a symmetry names the first.
        let moves = group.moves.iter().filter_map(|it| group.number_of(it)).collect();
        let identity = Symmetry { items: (0..self.contents.len() as Item).collect(), moves };
        let (mut all, mut generators) = (vec![identity.clone()], Vec::new());
        for symmetry in &group.symmetries[1..] {
            // Where the goal stays, what becomes of the moves decides what becomes of each position.
            if all.iter().any(|known| known.moves == symmetry.real_moves) {
                continue;
            }
            let Some(items) = self.images_under(&symmetry.stickers) else { continue };
            generators.push(Symmetry { items, moves: symmetry.real_moves.clone() });
            match products(identity.clone(), &generators, most) {
                Some(more) => all = more,
                None => drop(generators.pop()),
            }
        }
        self.symmetries = all;
    }

    fn images_under(&self, stickers: &Permutation) -> Option<Vec<Item>> {
        let turned = stickers.rearranged(&self.goal_colours).into_iter();
        let renamed: HashMap<u16, u16> = turned.zip(self.goal_colours.iter().copied()).collect();
        let destinations = stickers.inverse();
        let image = |item: usize| {
            let slot = self.target(self.contents[item].0, &destinations);
            self.find(slot, |place| renamed[&self.arriving(item, stickers, place)])
        };
        (0..self.contents.len()).map(image).collect()
    }

    fn tabulate_inverses(&self) -> Option<Vec<Item>> {
        let mut homes = HashMap::new();
        for &place in self.slots.iter().flatten() {
            homes.insert(self.goal_colours[usize::from(place)], place).is_none().then_some(())?;
        }
        let inverse = |(slot, colours): &(u16, Vec<u16>)| {
            let places = &self.slots[usize::from(*slot)];
            let mut inverted = vec![0; colours.len()];
            for (&place, colour) in places.iter().zip(colours) {
                let at = self.address(homes[colour]).1;
                inverted[usize::from(at)] = self.goal_colours[usize::from(place)];
            }
            let home = self.address(homes[&colours[0]]).0;
            self.find(home, |place| inverted[usize::from(self.address(place).1)])
        };
        self.contents.iter().map(inverse).collect()
    }
}

/// The places of each piece that moves.
fn slots(size: usize, generators: &[Permutation]) -> Vec<Vec<u16>> {
    let mut orbits = Partition::orbits(size, generators).sets();
    orbits.retain(|orbit| orbit.len() > 1);
    let (mut pieces, mut moves) = (Partition::new(size), vec![false; size]);
    for orbit in &orbits {
        orbit.iter().for_each(|&place| moves[usize::from(place)] = true);
        // In orbits of one size, each of two partners tells where the other is.
        for &other in orbits.iter().filter(|it| it.len() == orbit.len()).flatten() {
            if !pieces.are_joined(orbit[0], other) {
                let pairs = partners(orbit[0], other, generators).into_iter().flatten();
                pairs.for_each(|[own, other]| pieces.join(own, other));
            }
        }
    }
    let mut slots = pieces.sets();
    slots.retain(|places| moves[usize::from(places[0])]);
    slots
}

/// All products of `generators`, unless they are more than `most`.
fn products(identity: Symmetry, generators: &[Symmetry], most: usize) -> Option<Vec<Symmetry>> {
    let then = |first: &[u16], second: &[u16]| -> Vec<u16> {
        first.iter().map(|&it| second[usize::from(it)]).collect()
    };
    let (mut all, mut next) = (vec![identity], 0);
    while next < all.len() {
        for generator in generators {
            let moves = then(&all[next].moves, &generator.moves);
            if all.iter().all(|known| known.moves != moves) {
                all.push(Symmetry { items: then(&all[next].items, &generator.items), moves });
            }
        }
        (all.len() <= most).then_some(())?;
        next += 1;
    }
    Some(all)
}
