//! Puzzles whose moves permute stickers, and so form a group.
//!
//! A position gives each sticker a colour, and stickers of one colour cannot be told apart. A puzzle
//! describes its moves in a [`MoveGroup`], and offers that through the trait [`Group`](crate::Group).

mod allowance;
mod chain;
pub(crate) mod logarithm;
mod matching;
mod partition;
mod permutation;
mod random;

use std::{any::Any, collections::HashMap, sync::OnceLock};

use rand::seq::IndexedRandom;

use self::allowance::Fixed;
pub use self::permutation::Permutation;
pub(crate) use self::{
    allowance::Allowance,
    chain::StabiliserChain,
    matching::{Match, Target, order_by_class},
    partition::{Partition, partners},
    random::RandomElements,
};
use crate::Rng;

/// The moves of a puzzle as permutations of its stickers, and the colours of its goal.
///
/// Let all instances of a puzzle share one, since it keeps what engines have found out about it.
///
/// ```
/// use statewalk_core::group::{MoveGroup, Permutation};
///
/// // Three tokens on a ring that turns either way.
/// let turn = Permutation(vec![1, 2, 0]);
/// let group = MoveGroup::new(vec![turn.inverse(), turn], vec![0, 1, 2])?;
/// assert_eq!(group.can_solve(&[2, 0, 1]), Some(true));
/// assert_eq!(group.can_solve(&[1, 0, 2]), Some(false));
/// # Ok::<(), String>(())
/// ```
pub struct MoveGroup {
    pub(crate) moves: Vec<Permutation>,
    pub(crate) goal: Vec<u16>,
    /// For each move, the one that undoes it.
    pub(crate) inverses: Vec<u16>,
    /// The moves of which all others are powers.
    pub(crate) generators: Vec<u16>,
    /// With the identity first.
    pub(crate) symmetries: Vec<MoveSymmetry>,
    numbers: HashMap<Permutation, u16, ahash::RandomState>,
    /// These are found when they are first needed, unless the group is too large.
    quick_chain: OnceLock<Option<(StabiliserChain, Target)>>,
    is_quick_chain_whole: OnceLock<bool>,
    thorough_chain: OnceLock<Option<StabiliserChain>>,
    /// One place for the engines, and one for the heuristic `cosets`.
    kept: [OnceLock<Box<dyn Any + Send + Sync>>; 2],
}

/// A way to look at a puzzle that leaves its moves and its goal as they are.
pub(crate) struct MoveSymmetry {
    pub(crate) stickers: Permutation,
    /// For each move in that view, the move that it really is.
    pub(crate) real_moves: Vec<u16>,
}

impl MoveGroup {
    /// The group of these `moves`, among which each one's inverse must be.
    pub fn new(moves: Vec<Permutation>, goal: Vec<u16>) -> Result<Self, String> {
        const MOST: usize = u16::MAX as usize;
        if moves.len() >= MOST || goal.len() >= MOST {
            return Err(format!("a group must have fewer than {MOST} moves and stickers"));
        }
        if let Some(number) = moves.iter().position(|it| !it.permutes(goal.len())) {
            return Err(format!("move {number} is no permutation of {} stickers", goal.len()));
        }
        let mut numbers = HashMap::default();
        for (number, effect) in (0..).zip(&moves) {
            numbers.entry(effect.clone()).or_insert(number);
        }
        let inverse = |(number, effect): (usize, &Permutation)| {
            let found = numbers.get(&effect.inverse()).copied();
            found.ok_or_else(|| format!("no move undoes move {number}"))
        };
        let identity = MoveSymmetry {
            stickers: Permutation::identity(goal.len()),
            real_moves: (0..moves.len() as u16).collect(),
        };
        let mut group = Self {
            inverses: moves.iter().enumerate().map(inverse).collect::<Result<_, _>>()?,
            generators: Vec::new(),
            symmetries: vec![identity],
            moves,
            goal,
            numbers,
            quick_chain: OnceLock::new(),
            is_quick_chain_whole: OnceLock::new(),
            thorough_chain: OnceLock::new(),
            kept: Default::default(),
        };
        group.generators = group.find_generators();
        Ok(group)
    }

    /// Adds the puzzle's rotations and mirrors, which give shorter solutions. List all of them, and not
    /// only some that generate the rest. Any that does not take moves to moves, and stickers of equal
    /// colour to such stickers, is left out.
    pub fn with_symmetries(mut self, symmetries: impl IntoIterator<Item = Permutation>) -> Self {
        for stickers in symmetries {
            if !stickers.permutes(self.size()) || stickers.is_identity() {
                continue;
            }
            let mut renaming = HashMap::new();
            let mut colours = stickers.rearranged(&self.goal).into_iter().zip(&self.goal);
            let keeps_goal = colours.all(|(old, new)| *renaming.entry(old).or_insert(new) == new);
            let undoing = stickers.inverse();
            let real_moves = self.moves.iter().map(|it| self.number_of(&it.within(&undoing)));
            if let Some(real_moves) = real_moves.collect::<Option<_>>().filter(|_| keeps_goal) {
                self.symmetries.push(MoveSymmetry { stickers, real_moves });
            }
        }
        self
    }

    /// Whether moves can take `colours` to the goal's. The test takes some tens of milliseconds at
    /// first, and a few megabytes. It gives no answer if that is not enough.
    pub fn can_solve(&self, colours: &[u16]) -> Option<bool> {
        let find = || {
            let chain =
                self.chain(&self.goal, &mut Fixed { work: 60_000_000, bytes: 4 << 20 }).ok()?;
            let target = Target::new(&chain, &self.goal);
            Some((chain, target))
        };
        let (chain, target) = self.quick_chain.get_or_init(find).as_ref()?;
        let verify = || chain.is_whole(&mut Fixed { work: 400_000_000, bytes: 0 }) == Ok(true);
        match target.find_thoroughly(chain, colours) {
            Match::Found(_) => Some(true),
            Match::Impossible => self.is_quick_chain_whole.get_or_init(verify).then_some(false),
            Match::Undecided => None,
        }
    }

    /// A position that can be solved, each with the same chance. There is none if the group is too
    /// large to be found in some seconds and 256 MiB.
    pub fn random_colours(&self, rng: &mut Rng) -> Option<Vec<u16>> {
        let find =
            || self.chain(&self.goal, &mut Fixed { work: 5_000_000_000, bytes: 256 << 20 }).ok();
        let levels = &self.thorough_chain.get_or_init(find).as_ref()?.levels;
        let mut colours = self.goal.clone();
        // Each element is one product of an entry from each level, and all colourings have equally many.
        for level in levels.iter().rev() {
            colours = level.undoings.choose(rng)?.rearranged(&colours);
        }
        Some(colours)
    }

    /// The number of stickers.
    pub(crate) fn size(&self) -> usize {
        self.goal.len()
    }

    pub(crate) fn number_of(&self, effect: &Permutation) -> Option<u16> {
        self.numbers.get(effect).copied()
    }

    /// The logarithm of the number of positions that the moves make of `colours`, if that is soon found.
    /// It may be too high.
    pub(crate) fn ln_rearrangements(&self, colours: &[u16]) -> Option<f64> {
        let allowance = &mut Fixed { work: 30_000_000, bytes: 8 << 20 };
        let chain = self.chain(colours, allowance).ok()?;
        let stabiliser = Target::new(&chain, colours).stabiliser(&chain, allowance).ok()?;
        Some(chain.ln_order() - stabiliser.ln_order())
    }

    /// The value of this type that is kept from one instance to the next.
    pub(crate) fn kept<T: Any + Send + Sync>(&self, new: impl Fn() -> T) -> &T {
        let mut values = self.kept.iter().map(|place| place.get_or_init(|| Box::new(new())));
        values.find_map(|value| value.downcast_ref()).expect("each type has a place")
    }

    /// The chain in which `colours` are best sought.
    fn chain<A: Allowance>(
        &self,
        colours: &[u16],
        allowance: &mut A,
    ) -> Result<StabiliserChain, A::End> {
        let generators = self.generators.iter().map(|&it| &self.moves[usize::from(it)]);
        let order = order_by_class(colours, (0..self.size() as u16).collect());
        StabiliserChain::new(generators, order, allowance)
    }

    fn find_generators(&self) -> Vec<u16> {
        let (mut generators, mut is_power) = (Vec::new(), vec![false; self.moves.len()]);
        for (number, effect) in self.moves.iter().enumerate() {
            if is_power[number] || effect.is_identity() {
                continue;
            }
            generators.push(number as u16);
            let powers = std::iter::successors(Some(effect.clone()), |it| Some(it.then(effect)));
            let powers = powers.take_while(|it| !it.is_identity());
            for power in powers.map_while(|it| self.number_of(&it)).map(usize::from) {
                is_power[power] = true;
                is_power[usize::from(self.inverses[power])] = true;
            }
        }
        generators
    }
}
