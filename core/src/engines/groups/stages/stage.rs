//! One step of a chain: from the subgroup of some moves into that of fewer.
//!
//! A position is a permutation here, which has the place of each sticker. Identical pieces are told
//! apart in some way that makes it an element of the stage's subgroup.

use std::collections::{HashMap, HashSet};

use super::{
    coordinate::{Coordinate, single_features},
    move_set::{Mask, MoveSet, mask_of},
    pairs::pair_features,
};
use crate::{
    Lease, Stop,
    engines::groups::{Metered, Move},
    group::{
        Allowance, Match, MoveGroup, Partition, Permutation, RandomElements, StabiliserChain,
        Target,
        logarithm::{exp, ln},
        order_by_class,
    },
    rules::stable_hash,
};

/// Logarithms that differ by less are of equal whole numbers.
pub(super) const TOLERANCE: f64 = 1e-6;

pub(in crate::engines::groups) struct Stage {
    pub(super) moves: MoveSet,
    pub(super) coordinate: Coordinate,
    /// That of the coset in which the stage ends.
    pub(super) goal_hash: u64,
    /// The logarithm of the number of hashes, and of the number of cosets that share each.
    pub(super) ln_cosets: f64,
    pub(super) ln_hidden: f64,
    /// Whether a position with the goal's hash is known to be an element of the next subgroup.
    pub(super) is_exact: bool,
    /// The moves with which the next stage could begin as well.
    pub(super) idle_moves: Mask,
    pub(super) views: Vec<View>,
    subgroup: Subgroup,
    _memory: Lease,
}

/// Another position that can be solved in place of a given one, and is another task for the stage.
pub(super) struct View {
    /// It swaps identical pieces.
    relabelling: Option<Permutation>,
    pub(super) symmetry: usize,
    pub(super) is_inverse: bool,
}

impl View {
    pub(super) fn of(&self, group: &MoveGroup, places: &Permutation) -> Permutation {
        let mut seen = match self.symmetry {
            0 => places.clone(),
            symmetry => places.within(&group.symmetries[symmetry].stickers),
        };
        if self.is_inverse {
            seen = seen.inverse();
        }
        self.relabelling.as_ref().map(|it| seen.then(it)).unwrap_or(seen)
    }
}

/// A subgroup, and what it does to some colours.
pub(super) struct Subgroup {
    pub(super) chain: StabiliserChain,
    target: Target,
    /// Generators of the elements that only swap stickers of one colour.
    swaps: Vec<Permutation>,
    /// The logarithm of the number of colourings that it reaches.
    pub(super) ln_states: f64,
}

impl Subgroup {
    pub(super) fn new(
        generators: &[Permutation],
        colours: &[u16],
        work: &mut Metered,
    ) -> Result<Self, Stop> {
        let order = order_by_class(colours, (0..colours.len() as u16).collect());
        let chain = StabiliserChain::new(generators.iter(), order, work)?;
        work.spend(8 * chain.levels.len() * colours.len())?;
        let target = Target::new(&chain, colours);
        let stabiliser = target.stabiliser(&chain, work)?;
        let ln_states = chain.ln_order() - stabiliser.ln_order();
        Ok(Self { chain, target, swaps: stabiliser.generators, ln_states })
    }

    /// For a subgroup that is needed only for a moment.
    pub(super) fn passing(
        generators: &[Permutation],
        colours: &[u16],
        work: &mut Metered,
    ) -> Result<Self, Stop> {
        Ok(work.leasing(|work| Self::new(generators, colours, work))?.0)
    }
}

impl Stage {
    /// More views cost more than they gain, except at the one start.
    pub(super) const USUAL_VIEWS: usize = 48;
    const MOST_RELABELLINGS: usize = 24;

    pub(super) fn new(
        group: &MoveGroup,
        moves: &[Move],
        next: &[Move],
        work: &mut Metered,
    ) -> Result<Self, Stop> {
        let effects = |moves: &[Move]| Vec::from_iter(moves.iter().map(|it| it.effect.clone()));
        let (generators, next) = (effects(moves), effects(next));
        work.spend(4 * moves.len().pow(2) * group.size())?;
        let moves = MoveSet::new(moves.to_vec());
        let ((subgroup, ends, coordinate, ln_shared, is_exact), memory) = work.leasing(|work| {
            let subgroup = Subgroup::new(&generators, &group.goal, work)?;
            let (end_generators, ends) =
                with_free_swaps(group, (&generators, &subgroup.swaps), &next, work)?;
            let (coordinate, ln_shared, is_exact) =
                coordinate_of(&moves, (&end_generators, ends.chain.ln_order()), work)?;
            Ok((
                subgroup,
                ends,
                coordinate,
                ln_shared,
                is_exact && end_generators.len() == next.len(),
            ))
        })?;
        let identity = Permutation::identity(group.size());
        let mut stage = Self {
            goal_hash: coordinate.hash(&coordinate.items(&identity)),
            ln_cosets: subgroup.chain.ln_order() - ends.chain.ln_order() - ln_shared,
            ln_hidden: ln_shared,
            is_exact,
            idle_moves: mask_of(
                (0..generators.len()).filter(|&it| ends.chain.contains(&generators[it])),
            ),
            views: Vec::new(),
            moves,
            coordinate,
            subgroup,
            _memory: memory,
        };
        stage.views = stage.find_views(group, &next, work)?;
        Ok(stage)
    }

    /// A position of the stage's subgroup that has these colours, unless none is quickly found.
    pub(super) fn position_with(&self, colours: &[u16], is_thorough: bool) -> Option<Permutation> {
        let Subgroup { chain, target, .. } = &self.subgroup;
        let found = if is_thorough {
            target.find_thoroughly(chain, colours)
        } else {
            target.find(chain, colours)
        };
        let Match::Found(choices) = found else { return None };
        Some(chain.product(&choices))
    }

    /// About what [`position_with`](Self::position_with) takes, in stickers moved.
    pub(super) fn work_of_a_position(&self) -> usize {
        4 * self.subgroup.chain.levels.len() * self.subgroup.chain.size()
    }

    fn find_views(
        &self,
        group: &MoveGroup,
        next: &[Permutation],
        work: &mut Metered,
    ) -> Result<Vec<View>, Stop> {
        let (chain, moves) = (&self.subgroup.chain, &self.moves.list);
        // A symmetry must keep the subgroup, and is worth nothing if it keeps the next one too.
        let (mut symmetries, mut seen) = (Vec::new(), HashSet::new());
        for (number, symmetry) in group.symmetries.iter().enumerate() {
            work.spend(8 * (next.len() + 1) * group.size())?;
            let undoing = symmetry.stickers.inverse();
            let image =
                next.iter().map(|it| stable_hash(&it.within(&undoing))).fold(0, u64::wrapping_add);
            let keeps = |it: &Move| {
                let image = it.effect.within(&symmetry.stickers);
                moves.iter().any(|it| it.effect == image) || chain.contains(&image)
            };
            if !seen.contains(&image) && moves.iter().all(keeps) {
                seen.insert(image);
                symmetries.push(number);
            }
        }

        // With identical pieces a position has no inverse, unless no move can make their swaps show.
        let stays_hidden = |swap: &Permutation| {
            moves.iter().all(|it| swap.within(&it.effect).rearranged(&group.goal) == group.goal)
        };
        let has_inverse = !next.is_empty() && self.subgroup.swaps.iter().all(stays_hidden);

        let hash_of = |places: &Permutation| self.coordinate.hash(&self.coordinate.items(places));
        let mut relabellings = vec![Permutation::identity(group.size())];
        let (mut seen, mut number) = (HashSet::from([self.goal_hash]), 0);
        while number < relabellings.len() && relabellings.len() < Self::MOST_RELABELLINGS {
            let known = relabellings[number].clone();
            let further = self.subgroup.swaps.iter().map(|swap| swap.then(&known));
            relabellings.extend(further.filter(|it| seen.insert(hash_of(it))));
            number += 1;
        }

        let mut views = Vec::new();
        for relabelling in relabellings.into_iter().take(Self::MOST_RELABELLINGS) {
            for &symmetry in &symmetries {
                for is_inverse in [false, true].into_iter().take(1 + usize::from(has_inverse)) {
                    let relabelling = Some(relabelling.clone()).filter(|it| !it.is_identity());
                    views.push(View { relabelling, symmetry, is_inverse });
                }
            }
        }
        Ok(views)
    }
}

/// The subgroup in which a stage may end. It has the `next` moves, and such swaps of identical pieces
/// as let them reach no further colourings. The stage's own subgroup has these moves and these swaps.
fn with_free_swaps(
    group: &MoveGroup,
    (moves, swaps): (&[Permutation], &[Permutation]),
    next: &[Permutation],
    work: &mut Metered,
) -> Result<(Vec<Permutation>, Subgroup), Stop> {
    let (mut generators, mut ends) = (next.to_vec(), Subgroup::passing(next, &group.goal, work)?);
    let ln_states = ends.ln_states;
    let mut try_swaps = |further: &[Permutation], work: &mut Metered| {
        if further.iter().all(|swap| ends.chain.contains(swap)) {
            return Ok(true);
        }
        let tried = [&generators, further].concat();
        let larger = Subgroup::passing(&tried, &group.goal, work)?;
        let fits = larger.ln_states < ln_states + TOLERANCE;
        if fits {
            (generators, ends) = (tried, larger);
        }
        Ok(fits)
    };
    if !try_swaps(swaps, work)? {
        // Swaps of stickers that the next moves never give different colours always fit. Those within
        // one orbit fit if the moves can give it every arrangement of its colours.
        let alike = lasting_classes(&group.goal, next);
        try_swaps(&Subgroup::passing(moves, &alike, work)?.swaps, work)?;
        for orbit in Partition::orbits(group.size(), next).sets() {
            let mut classes = alike.clone();
            for &point in &orbit {
                let has_its_colour = |&&other: &&u16| {
                    group.goal[usize::from(other)] == group.goal[usize::from(point)]
                };
                let first = orbit.iter().find(has_its_colour).expect("it has itself");
                classes[usize::from(point)] = group.size() as u16 + first;
            }
            let differ = |&a: &u16, &b: &u16| {
                let [a, b] = [a, b].map(usize::from);
                classes[a] == classes[b] && alike[a] != alike[b]
            };
            if orbit.iter().any(|a| orbit.iter().any(|b| differ(a, b))) {
                try_swaps(&Subgroup::passing(moves, &classes, work)?.swaps, work)?;
            }
        }
    }
    Ok((generators, ends))
}

/// For each sticker, the first whose colour is the same as its own after any of the `moves`' sequences.
fn lasting_classes(colours: &[u16], moves: &[Permutation]) -> Vec<u16> {
    let mut classes = colours.to_vec();
    loop {
        let mut firsts = HashMap::new();
        let refine = |point: u16| {
            let images = moves.iter().map(|it| it.of(point)).chain([point]);
            *firsts
                .entry(Vec::from_iter(images.map(|it| classes[usize::from(it)])))
                .or_insert(point)
        };
        let refined = Vec::from_iter((0..colours.len() as u16).map(refine));
        if refined == classes {
            return classes;
        }
        classes = refined;
    }
}

/// The coordinate for the cosets of the subgroup with these generators and this order. With it come the
/// logarithm of the number of cosets that share a hash, and whether that is known to be 0.
fn coordinate_of(
    moves: &MoveSet,
    (generators, ln_order): (&[Permutation], f64),
    work: &mut Metered,
) -> Result<(Coordinate, f64, bool), Stop> {
    let all = &moves.destinations;
    let mut features = single_features(all, generators);
    let orbits = Partition::orbits(all[0].0.len(), generators).labels();
    // Single stickers cannot tell the subgroup from all that keeps its orbits.
    let keeping = Subgroup::passing(all, &orbits, work)?;
    let ln_shared = (keeping.chain.ln_order() - keeping.ln_states - ln_order).max(0.0);
    if ln_shared < ln(3.0) {
        return Ok((Coordinate::new(features, moves, work)?, ln_shared, ln_shared < TOLERANCE));
    }
    features.extend(pair_features(&keeping.swaps, generators, work)?);
    let coordinate = Coordinate::new(features, moves, work)?;

    // The birthday paradox tells how many hashes those cosets now have.
    let draws = (8.0 * exp(ln_shared / 2.0)).clamp(64.0, 16_000.0) as usize;
    work.spend(draws * (3 * orbits.len() + 64))?;
    let mut random = RandomElements::new(&keeping.swaps, orbits.len());
    let mut hashes =
        Vec::from_iter((0..draws).map(|_| coordinate.hash(&coordinate.items(random.draw()))));
    hashes.sort_unstable();
    let pairs = |count: usize| (count * (count - 1) / 2) as f64;
    let collisions: f64 = hashes.chunk_by(|a, b| a == b).map(|alike| pairs(alike.len())).sum();
    let ln_left = if collisions < 3.0 { 0.0 } else { ln_shared + ln(collisions / pairs(draws)) };
    Ok((coordinate, if ln_left < ln(1.5) { 0.0 } else { ln_left }, false))
}
