//! Finds a puzzle's symmetries, mirrors included, from its moves alone.
//!
//! A symmetry is a permutation of stickers that takes moves to moves, slots to slots, sets to sets,
//! and equal colours of the solved position to equal colours. The search tries an image for each
//! generator, and then looks for the permutation that has these images.

use statewalk_core::group::Permutation;

use crate::{
    actions::Actions,
    definition::{Definition, Role},
    stickers::Layout,
};

/// A group of at most `most` symmetries, with the identity first. It is the largest that a short
/// search finds, and the same in every run.
///
/// Two symmetries that take the same moves to each other count as one. They agree on every position
/// that can be solved; the second result tells whether the group holds for the others too.
pub(crate) fn find(
    definition: &Definition,
    actions: &Actions,
    most: usize,
) -> (Vec<Permutation>, bool) {
    let layout = &definition.layout;
    let solved = layout.spread(&layout.solved);
    let homes = layout.homes();
    let next_in_slot = |sticker| {
        let (slot, turns) = layout.place(sticker);
        layout.sticker(slot, turns + 1) as u16
    };
    let twist = Permutation((0..layout.len()).map(next_in_slot).collect());
    let mut search = Search {
        layout,
        actions,
        colours: (0..layout.len())
            .map(|it| homes[layout.set_number(it)][usize::from(solved[it])])
            .collect(),
        twists: [twist.clone(), twist.inverse()],
        most,
        generators: Vec::new(),
        group: vec![(Permutation::identity(actions.effects.len()), definition.identity())],
        shapes: vec![Vec::new(); actions.effects.len()],
        work: 0,
    };
    for rotation in definition.moves.iter().filter(|it| it.role == Role::Rotation) {
        let image = |effect: &Permutation| actions.find(&effect.within(&rotation.effect));
        if let Some(images) = actions.generator_effects().map(image).collect::<Option<Vec<_>>>()
            && !search.is_over()
            && !search.is_known(&images)
        {
            search.try_images(&images);
        }
    }
    search.find_keeping(0);
    let group: Vec<_> = search.group.into_iter().map(|(_, stickers)| stickers).collect();
    let keeps_group =
        |(_, generator): &Element| group.iter().all(|it| group.contains(&it.then(generator)));
    let is_closed = search.generators.iter().all(keeps_group);
    (group, is_closed)
}

/// What a symmetry does to the actions, which tells it from others, and to the stickers.
type Element = (Permutation, Permutation);

struct Search<'a> {
    layout: &'a Layout,
    actions: &'a Actions,
    /// For each sticker, one that stands for its colour.
    colours: Vec<u16>,
    /// Each slot turned by one sticker, and as a mirror shows that.
    twists: [Permutation; 2],
    most: usize,
    generators: Vec<Element>,
    group: Vec<Element>,
    /// A digest of the cycle lengths of the product of two actions, which a symmetry keeps.
    shapes: Vec<Vec<Option<usize>>>,
    work: usize,
}

impl Search<'_> {
    /// Some tens of milliseconds, in stickers looked at.
    const MAX_WORK: usize = 6_000_000;
    const WORK_TO_LOOK_UP: usize = 8;

    fn is_over(&self) -> bool {
        self.work > Self::MAX_WORK || 2 * self.group.len() > self.most
    }

    fn effect(&self, action: u16) -> &Permutation {
        &self.actions.effects[usize::from(action)]
    }

    fn shape(&mut self, first: u16, second: u16) -> usize {
        self.work += Self::WORK_TO_LOOK_UP;
        let effects = &self.actions.effects;
        let row = &mut self.shapes[usize::from(first)];
        row.resize(effects.len(), None);
        *row[usize::from(second)].get_or_insert_with(|| {
            self.work += 2 * self.colours.len();
            let cycles = effects[usize::from(first)].then(&effects[usize::from(second)]).cycles();
            cycles.iter().map(|cycle| cycle.len().pow(3) + 1009).sum()
        })
    }

    /// Finds the symmetries that keep the first so many generators, those that keep more first. Then one
    /// for each image of the next generator is enough, since the others are products (Sims, 1970).
    fn find_keeping(&mut self, kept: usize) {
        let generators = &self.actions.generators;
        let Some(&generator) = generators.get(kept) else { return };
        self.find_keeping(kept + 1);
        for image in 0..self.actions.effects.len() as u16 {
            let images = &mut [&generators[..kept], &[image]].concat();
            if !self.is_over() && image != generator && !self.is_known(images) {
                self.extend(images);
            }
        }
    }

    /// Whether a known symmetry gives the first generators these `images`.
    fn is_known(&mut self, images: &[u16]) -> bool {
        self.work += self.group.len();
        let pairs = || self.actions.generators.iter().zip(images).rev();
        self.group.iter().any(|(on, _)| pairs().all(|(&it, &image)| on[it.into()] == image))
    }

    /// Tries every image for the generators that have none yet, until it has a symmetry. Tells if it has.
    fn extend(&mut self, images: &mut Vec<u16>) -> bool {
        let actions = self.actions;
        let (generator, image) = (actions.generators[images.len() - 1], images[images.len() - 1]);
        let inverse = |action: u16| actions.inverses[usize::from(action)];
        let fits = images.iter().zip(&actions.generators).rev().all(|(&its_image, &earlier)| {
            self.shape(earlier, generator) == self.shape(its_image, image)
                && self.shape(inverse(earlier), generator) == self.shape(inverse(its_image), image)
        });
        if !fits || images.len() == actions.generators.len() {
            return fits && self.try_images(images).is_some();
        }
        (0..actions.effects.len() as u16).any(|next| {
            images.push(next);
            let is_found = !self.is_over() && self.extend(images);
            images.pop();
            is_found
        })
    }

    /// Adds the symmetry with these `images`, if there is one and the group has room for it.
    fn try_images(&mut self, images: &[u16]) -> Option<()> {
        let stickers = self.lift(images, 0).or_else(|| self.lift(images, 1))?;
        self.work += self.actions.effects.len() * self.colours.len();
        let image = |effect: &Permutation| self.actions.find(&effect.within(&stickers));
        let on_actions = self.actions.effects.iter().map(image).collect::<Option<_>>()?;
        self.generators.push((Permutation(on_actions), stickers));
        let Some(group) = self.closure() else {
            self.generators.pop();
            return None;
        };
        self.group = group;
        Some(())
    }

    fn closure(&mut self) -> Option<Vec<Element>> {
        let (mut group, mut next) = (vec![self.group[0].clone()], 0);
        while next < group.len() {
            for (on_actions, stickers) in &self.generators {
                let product = group[next].0.then(on_actions);
                self.work += group.len() + self.colours.len();
                if group.iter().all(|known| known.0 != product) {
                    group.push((product, group[next].1.then(stickers)));
                }
            }
            (group.len() <= self.most).then_some(())?;
            next += 1;
        }
        Some(group)
    }

    /// The permutation of stickers under which the generators have these images. One sticker's
    /// image settles those of its whole orbit.
    fn lift(&mut self, images: &[u16], mirror: usize) -> Option<Permutation> {
        let (layout, count) = (self.layout, self.colours.len());
        let pairs = self.actions.generator_effects().zip(images.iter().map(|&it| self.effect(it)));
        let pairs: Vec<_> = pairs.chain([(&self.twists[0], &self.twists[mirror])]).collect();
        let (mut matching, mut work) = (Matching::new(2 * count + layout.sets.len()), count);
        let mut spread = |matching: &mut Matching, root: usize, target: usize| {
            let mut waiting = vec![(root, target)];
            while let Some((sticker, image)) = waiting.pop() {
                work += 2;
                if matching.link(sticker, image)? {
                    let colour = |it: usize| count + usize::from(self.colours[it]);
                    let set = |it: usize| 2 * count + layout.set_number(it);
                    matching.link(colour(sticker), colour(image))?;
                    matching.link(set(sticker), set(image))?;
                    waiting.extend(
                        pairs.iter().map(|(own, its)| (own[sticker].into(), its[image].into())),
                    );
                }
            }
            Some(())
        };
        let is_whole = (0..count).all(|root| {
            let mut targets = (root..count).chain(0..root);
            matching.images[root].is_some()
                || targets.any(|target| {
                    let mark = matching.trail.len();
                    let fits = spread(&mut matching, root, target).is_some();
                    matching.undo_to(if fits { usize::MAX } else { mark });
                    fits
                })
        });
        self.work += work;
        is_whole.then(|| Permutation(matching.images[..count].iter().flatten().copied().collect()))
    }
}

/// A one-to-one map in the making.
struct Matching {
    images: Vec<Option<u16>>,
    is_taken: Vec<bool>,
    trail: Vec<usize>,
}

impl Matching {
    fn new(size: usize) -> Self {
        Self { images: vec![None; size], is_taken: vec![false; size], trail: Vec::new() }
    }

    /// Whether the link is new, or nothing if it conflicts with another.
    fn link(&mut self, item: usize, image: usize) -> Option<bool> {
        if let Some(known) = self.images[item] {
            return (usize::from(known) == image).then_some(false);
        }
        (!std::mem::replace(&mut self.is_taken[image], true)).then(|| {
            self.images[item] = Some(image as u16);
            self.trail.push(item);
            true
        })
    }

    fn undo_to(&mut self, links: usize) {
        for item in self.trail.drain(links.min(self.trail.len())..) {
            self.is_taken[self.images[item].take().map_or(0, usize::from)] = false;
        }
    }
}
