//! The subgroups that some of the moves generate, where a move may also be kept only as a power.

use std::collections::{HashMap, HashSet};

use rand::{SeedableRng, seq::IndexedRandom};

use super::{
    move_set::{MOST_MOVES, Mask, MoveSet, mask_of, moves_in},
    stage::Subgroup,
};
use crate::{
    Rng, Stop,
    engines::groups::{Metered, Move},
    group::{Allowance, MoveGroup, Permutation},
};

pub(super) struct Lattice {
    /// All powers of all moves.
    pub(super) moves: MoveSet,
    /// For each symmetry, the image of each move.
    images: Vec<Vec<usize>>,
    /// One of each class under the symmetries, from the largest to the smallest.
    pub(super) nodes: Vec<Node>,
}

pub(super) struct Node {
    /// All the moves that it has.
    pub(super) mask: Mask,
    /// Those of each subgroup in its class.
    pub(super) images: Vec<Mask>,
    pub(super) ln_states: f64,
    pub(super) ln_branching: f64,
}

/// The numbers of the powers of one move, from the first power on.
type Axis = Vec<usize>;

impl Lattice {
    /// Samples subgroups until it finds no new ones, or so much work is done. There is no lattice if
    /// the moves have too many powers.
    pub(super) fn explore(
        group: &MoveGroup,
        amount: u64,
        work: &mut Metered,
    ) -> Result<Option<Self>, Stop> {
        const QUIET_WALKS: usize = 300;
        let Some((list, axes)) = powers(group) else { return Ok(None) };
        let number_of = |effect: &Permutation| list.iter().position(|it| it.effect == *effect);
        let images_under =
            |frame| list.iter().map(|it| number_of(&it.effect.within(frame))).collect();
        let images = group.symmetries.iter().filter_map(|it| images_under(&it.stickers)).collect();
        let mut lattice = Self { moves: MoveSet::new(list), images, nodes: Vec::new() };

        let (mut rng, end, mut quiet_walks) = (Rng::seed_from_u64(0), work.done + amount, 0);
        let (mut tried, mut known) = (HashSet::new(), HashSet::new());
        while work.done < end && quiet_walks < QUIET_WALKS {
            quiet_walks += 1;
            // Each walk weakens one move after another. It keeps the powers that a stride divides.
            let mut strides = vec![1; axes.len()];
            loop {
                let kept = axes.iter().zip(&strides).filter_map(|(axis, &it)| axis.get(it - 1));
                let kept = mask_of(kept.copied());
                if kept == 0 {
                    break;
                }
                work.spend(4 * lattice.images.len() * lattice.moves.list.len())?;
                let powers = axes
                    .iter()
                    .zip(&strides)
                    .flat_map(|(axis, &it)| axis.iter().skip(it - 1).step_by(it));
                if tried.insert(lattice.class_of(mask_of(powers.copied()))[0]) {
                    quiet_walks = 0;
                    lattice.add(group, kept, &mut known, work)?;
                }
                let weaker = |(number, axis): (usize, &Axis)| {
                    let rest = (axis.len() + 1) / strides[number];
                    let factors = (2..=rest)
                        .filter(move |&it| rest % it == 0 && (2..it).all(|by| it % by != 0));
                    factors.map(move |factor| (number, factor))
                };
                let steps = Vec::from_iter(axes.iter().enumerate().flat_map(weaker));
                let &(number, factor) = steps.choose(&mut rng).expect("some move is kept");
                strides[number] *= factor;
            }
        }
        lattice.nodes.sort_by(|a, b| b.ln_states.total_cmp(&a.ln_states).then(b.mask.cmp(&a.mask)));
        Ok(Some(lattice))
    }

    fn add(
        &mut self,
        group: &MoveGroup,
        generators: Mask,
        known: &mut HashSet<Mask>,
        work: &mut Metered,
    ) -> Result<(), Stop> {
        let list = &self.moves.list;
        let effects = Vec::from_iter(moves_in(generators).map(|it| list[it].effect.clone()));
        let subgroup = Subgroup::passing(&effects, &group.goal, work)?;
        work.spend(list.len() * subgroup.chain.levels.len() * group.size() / 4)?;
        let mask = mask_of((0..list.len()).filter(|&it| subgroup.chain.contains(&list[it].effect)));
        let images = self.class_of(mask);
        if known.insert(images[0]) {
            let (ln_states, ln_branching) = (subgroup.ln_states, self.moves.ln_branching(mask));
            self.nodes.push(Node { mask, images, ln_states, ln_branching });
        }
        Ok(())
    }

    fn image(&self, mask: Mask, symmetry: usize) -> Mask {
        mask_of(moves_in(mask).map(|number| self.images[symmetry][number]))
    }

    /// The images of `mask`, from the least.
    fn class_of(&self, mask: Mask) -> Vec<Mask> {
        let mut images = Vec::from_iter((0..self.images.len()).map(|it| self.image(mask, it)));
        images.sort_unstable();
        images.dedup();
        images
    }

    /// The subgroup that lies in `to` as `part` does in `from`, which is in the class of `to`.
    pub(super) fn carried(&self, part: Mask, from: Mask, to: Mask) -> Mask {
        let symmetry = (0..self.images.len()).find(|&it| self.image(from, it) == to);
        // A list of symmetries that is no group may lack the one that is needed.
        symmetry.map_or(part & to, |symmetry| self.image(part, symmetry))
    }

    pub(super) fn moves_of(&self, mask: Mask) -> Vec<Move> {
        moves_in(mask).map(|number| self.moves.list[number].clone()).collect()
    }
}

/// Each power of each move, as the fewest actions that are powers of the same move.
fn powers(group: &MoveGroup) -> Option<(Vec<Move>, Vec<Axis>)> {
    let (mut list, mut axes) = (Vec::<Move>::new(), Vec::new());
    let mut numbers = HashMap::new();
    for generator in group.generators.iter().map(|&it| &group.moves[usize::from(it)]) {
        let effects = std::iter::successors(Some(generator.clone()), |it| Some(it.then(generator)));
        let effects =
            Vec::from_iter(effects.take_while(|it| !it.is_identity()).take(MOST_MOVES + 1));
        if effects.len() > MOST_MOVES {
            return None;
        }
        let order = effects.len() + 1;
        let steps = Vec::from_iter(
            (1..).zip(&effects).filter_map(|(by, it)| Some((by, group.number_of(it)?))),
        );
        let (mut words, mut reached) = (vec![Vec::new(); order], vec![0]);
        for next in 0..order {
            let exponent = reached[next];
            for &(by, action) in &steps {
                let further = (exponent + by) % order;
                if further != 0 && words[further].is_empty() {
                    words[further] = [&words[exponent][..], &[action]].concat();
                    reached.push(further);
                }
            }
        }
        let number = |(effect, actions): (Permutation, Vec<u16>)| {
            *numbers.entry(effect.clone()).or_insert_with(|| {
                list.push(Move { actions, effect });
                list.len() - 1
            })
        };
        axes.push(effects.into_iter().zip(words.drain(1..)).map(number).collect());
    }
    (list.len() <= MOST_MOVES).then_some((list, axes))
}
