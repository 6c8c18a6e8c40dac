//! The subgroups whose cosets a table can hold.
//!
//! Give one colour to all stickers that a subgroup's moves mix. Positions in one coset then look the
//! same, and the recoloured puzzle is no harder than the real one. Its distance is so a bound.
//!
//! Each image of the subgroup under the puzzle's symmetries is another *view* of a position, and gives
//! another bound from the same table. If every move lies in some image, the last move of a solution
//! changes nothing in that view. So a position is at least one move farther than its nearest view says.
//! Where all stickers differ, the same holds for the inverse position.

use std::{collections::HashMap, sync::OnceLock};

use super::{
    hasher::{Hasher, View},
    items::{Item, Items},
};
use crate::group::{MoveGroup, Partition};

/// A set of moves, with a bit for each.
type Mask = u128;

pub(super) struct Subgroup {
    /// What the cache calls it.
    pub(super) name: String,
    /// For each item, the first that looks the same.
    pub(super) classes: Vec<Item>,
    /// The numbers of the symmetries that keep it.
    pub(super) symmetries: Vec<usize>,
    /// For each view, a symmetry that leads to it. The trivial subgroup has just one.
    pub(super) views: Vec<usize>,
    /// For each move, a bit for each view that it leaves solved.
    pub(super) kept_views: Vec<u8>,
    /// The logarithm of the number of recoloured positions, or infinity for the trivial subgroup.
    pub(super) ln_cosets: f64,
    /// The hashers of the first view, of all views, and of all views with their inverses.
    hashers: [OnceLock<Hasher>; 3],
}

impl Subgroup {
    /// Each view costs a lookup, and a bit in a byte.
    const MOST_VIEWS: usize = 8;
    const MOST_TRIED: usize = 64;
    const MOST_KEPT: usize = 8;

    /// The one without moves, whose cosets are the positions themselves.
    pub(super) fn trivial(items: &Items) -> Self {
        Self {
            name: "positions".into(),
            classes: (0..items.contents.len() as Item).collect(),
            symmetries: (0..items.symmetries.len()).collect(),
            views: vec![0],
            kept_views: Vec::new(),
            ln_cosets: f64::INFINITY,
            hashers: Default::default(),
        }
    }

    pub(super) fn is_trivial(&self) -> bool {
        self.views.len() == 1
    }

    /// Subgroups whose few images have all moves between them, with the fewest images first.
    pub(super) fn covering(group: &MoveGroup, items: &Items) -> Vec<Self> {
        if group.moves.len() > Mask::BITS as usize || items.symmetries.len() == 1 {
            return Vec::new();
        }
        let all = Mask::MAX >> (Mask::BITS as usize - group.moves.len());
        let (mut masks, mut next) = (vec![0], 0);
        // Each step adds a move, with its images under the symmetries that are left.
        while next < masks.len() && masks.len() < Self::MOST_TRIED {
            let own = masks[next];
            let keeping = if next == 0 { vec![0] } else { keeping(items, own) };
            for number in (0..group.moves.len()).filter(|it| own >> it & 1 == 0) {
                let more = keeping.iter().map(|&it| image(items, 1 << number, it));
                let mask = recoloured(group, more.fold(own, |all, it| all | it)).1;
                let least = images(items, mask).into_iter().map(|it| it.0).min();
                let new = least.filter(|it| *it != all && !masks.contains(it));
                masks.extend(new);
            }
            next += 1;
        }
        masks.retain(|&mask| {
            let images = images(items, mask);
            (2..=Self::MOST_VIEWS).contains(&images.len())
                && images.iter().fold(0, |moves, it| moves | it.0) == all
                && items.symmetries.len() / images.len() <= Hasher::MOST_IN_A_HALF
        });
        masks.sort_by_key(|&mask| images(items, mask).len());
        masks
            .into_iter()
            .take(Self::MOST_KEPT)
            .filter_map(|it| Self::new(group, items, it))
            .collect()
    }

    fn new(group: &MoveGroup, items: &Items, mask: Mask) -> Option<Self> {
        let colours = recoloured(group, mask).0;
        let class_of: HashMap<u16, u16> = group.goal.iter().copied().zip(colours.clone()).collect();
        let mut firsts = HashMap::new();
        let class = |(item, (slot, colours)): (Item, &(u16, Vec<u16>))| {
            let look = Vec::from_iter(colours.iter().map(|colour| class_of[colour]));
            *firsts.entry((*slot, look)).or_insert(item)
        };
        let views = images(items, mask);
        let kept_views = |number: usize| {
            (0..).zip(&views).map(|(view, it)| ((it.0 >> number & 1) as u8) << view).sum()
        };
        Some(Self {
            name: format!("cosets of {mask:x}"),
            classes: (0..).zip(&items.contents).map(class).collect(),
            symmetries: keeping(items, mask),
            kept_views: (0..group.moves.len()).map(kept_views).collect(),
            ln_cosets: group.ln_rearrangements(&colours)?,
            views: views.into_iter().map(|it| it.1).collect(),
            hashers: Default::default(),
        })
    }

    /// How many cosets share an entry of its table. A position is as far as its inverse, so those two do
    /// if that takes no further vector.
    pub(super) fn own_images(&self, items: &Items) -> usize {
        let count = self.symmetries.len();
        let has_room = Hasher::vectors(2 * count, true) == Hasher::vectors(count, true);
        count << usize::from(self.is_trivial() && items.inverses.is_some() && has_room)
    }

    /// The hasher with which a table is filled.
    pub(super) fn own_hasher(&self, items: &Items) -> &Hasher {
        self.hashers[0].get_or_init(|| {
            let mut own = self.view(items, 0, None);
            if own.len() < self.own_images(items) {
                own.extend(self.view(items, 0, items.inverses.as_deref()));
            }
            Hasher::new(items, &[own], &self.classes, self.is_trivial())
        })
    }

    /// The hasher of all views, which are followed by those of the inverse if `has_inverses`.
    pub(super) fn hasher(&self, items: &Items, has_inverses: bool) -> &Hasher {
        if self.is_trivial() {
            return self.own_hasher(items);
        }
        self.hashers[1 + usize::from(has_inverses)].get_or_init(|| {
            let sides = [None, items.inverses.as_deref()].into_iter();
            let views = sides.take(1 + usize::from(has_inverses)).flat_map(|inverses| {
                self.views.iter().map(move |&symmetry| self.view(items, symmetry, inverses))
            });
            Hasher::new(items, &Vec::from_iter(views), &self.classes, false)
        })
    }

    fn view(&self, items: &Items, symmetry: usize, inverses: Option<&[Item]>) -> View {
        let turned = &items.symmetries[symmetry].items;
        let seen = |item: usize| turned[inverses.map_or(item, |it| it[item].into())];
        let image = |&own: &usize| {
            let own = &items.symmetries[own].items;
            (0..turned.len()).map(|item| own[usize::from(seen(item))]).collect()
        };
        self.symmetries.iter().map(image).collect()
    }

    /// The symmetries that it has which make `position` look like `other`.
    pub(super) fn matches<'a>(
        &'a self,
        items: &'a Items,
        [position, other]: [&'a [Item]; 2],
    ) -> impl Iterator<Item = &'a usize> {
        let class = |item: Item| self.classes[usize::from(item)];
        self.symmetries.iter().filter(move |&&symmetry| {
            let images = &items.symmetries[symmetry].items;
            let mut image = position.iter().map(|&item| images[usize::from(item)]);
            image.all(|item| class(item) == class(other[items.slot_of(item)]))
        })
    }
}

/// The goal with one colour for all that the moves of `mask` mix, and all the moves that keep that.
fn recoloured(group: &MoveGroup, mask: Mask) -> (Vec<u16>, Mask) {
    let moves = group.moves.iter().enumerate();
    let own = moves.clone().filter(|(number, _)| mask >> number & 1 == 1).map(|it| it.1);
    let (mut mixed, mut homes) = (Partition::orbits(group.size(), own), HashMap::new());
    for (place, colour) in (0..).zip(&group.goal) {
        mixed.join(place, *homes.entry(colour).or_insert(place));
    }
    let colours = mixed.labels();
    let keeping = moves.filter(|(_, effect)| effect.rearranged(&colours) == colours);
    let mask = keeping.map(|(number, _)| 1 << number).sum();
    (colours, mask)
}

/// The moves that `symmetry` takes into `mask`.
fn image(items: &Items, mask: Mask, symmetry: usize) -> Mask {
    let images = items.symmetries[symmetry].moves.iter();
    (0..).zip(images).map(|(number, &image)| (mask >> image & 1) << number).sum()
}

/// The different images of `mask`, with itself first, each with a symmetry that takes it to `mask`.
fn images(items: &Items, mask: Mask) -> Vec<(Mask, usize)> {
    let mut images = Vec::<(Mask, usize)>::new();
    for symmetry in 0..items.symmetries.len() {
        let image = image(items, mask, symmetry);
        images.extend(images.iter().all(|it| it.0 != image).then_some((image, symmetry)));
    }
    images
}

fn keeping(items: &Items, mask: Mask) -> Vec<usize> {
    (0..items.symmetries.len()).filter(|&it| image(items, mask, it) == mask).collect()
}
