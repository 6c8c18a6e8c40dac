//! Backtrack search in a stabiliser chain, for an element that gives a position the goal's colours.
//!
//! Where all colours differ, each level has one choice, and this is sifting.

use std::collections::HashSet;

use super::{Allowance, Partition, Permutation, StabiliserChain, logarithm::ln};

/// `order`, with the stickers of rare colours first. A chain with this order decides what is forced
/// before it makes a choice, and can mend a parity with its last choices.
pub(crate) fn order_by_class(colours: &[u16], mut order: Vec<u16>) -> Vec<u16> {
    let mut counts = vec![0; colours.iter().max().map_or(0, |&it| usize::from(it) + 1)];
    colours.iter().for_each(|&colour| counts[usize::from(colour)] += 1);
    order.sort_by_key(|&point| counts[usize::from(colours[usize::from(point)])]);
    order
}

/// The colours that are sought in one chain.
pub(crate) struct Target {
    colours: Vec<u16>,
    /// For each level, the orbit of each point under its subgroup, and the census of `colours` there.
    levels: Vec<(Vec<u16>, u64)>,
}

pub(crate) enum Match {
    /// The levels and entries that are to be played, in this order.
    Found(Vec<(usize, usize)>),
    /// No product of entries does it.
    Impossible,
    Undecided,
}

/// The elements that leave the goal's colours as they are.
pub(crate) struct Stabiliser {
    pub(crate) generators: Vec<Permutation>,
    /// For each level, the logarithm of the number of those in its subgroup.
    pub(crate) ln_orders: Vec<f64>,
}

impl Stabiliser {
    pub(crate) fn ln_order(&self) -> f64 {
        self.ln_orders.first().copied().unwrap_or(0.0)
    }
}

/// A digest of how many stickers of each colour each orbit has, which no move in the orbits changes.
fn census(orbits: &[u16], colours: &[u16]) -> u64 {
    let mixed = |(&orbit, &colour): (&u16, &u16)| {
        let pair = (u64::from(orbit) << 16 | u64::from(colour)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (pair ^ pair >> 29).wrapping_mul(pair)
    };
    orbits.iter().zip(colours).map(mixed).fold(0, u64::wrapping_add)
}

impl Target {
    pub(crate) fn new(chain: &StabiliserChain, colours: &[u16]) -> Self {
        let (mut orbits, mut levels) = (Partition::new(chain.size()), Vec::new());
        for generators in chain.generators_upward() {
            generators.into_iter().for_each(|generator| orbits.join_orbits(generator));
            let orbits = orbits.labels();
            let census = census(&orbits, colours);
            levels.push((orbits, census));
        }
        levels.reverse();
        Self { colours: colours.to_vec(), levels }
    }

    /// Tries each level's entries in their order, and gives up after a few dead ends.
    pub(crate) fn find(&self, chain: &StabiliserChain, colours: &[u16]) -> Match {
        self.find_from(chain, 0, colours, 4 * chain.levels.len() + 64)
    }

    /// Like [`find`](Self::find), with some tens of milliseconds and a few megabytes.
    pub(crate) fn find_thoroughly(&self, chain: &StabiliserChain, colours: &[u16]) -> Match {
        let steps = 4 * chain.levels.len() + (4 << 20) / (chain.size() + 32);
        self.find_from(chain, 0, colours, steps)
    }

    fn find_from(
        &self,
        chain: &StabiliserChain,
        at: usize,
        colours: &[u16],
        steps: usize,
    ) -> Match {
        let (choices, dead_ends) = Default::default();
        let mut search = Backtrack { chain, target: self, steps, choices, dead_ends };
        match search.descend(at, colours) {
            Some(true) => Match::Found(search.choices),
            Some(false) => Match::Impossible,
            None => Match::Undecided,
        }
    }

    /// Goes up from the last level, and looks for an element only where those at hand cannot take
    /// the base point. It passes over any that is hard to find, and then gives only a subgroup.
    pub(crate) fn stabiliser<A: Allowance>(
        &self,
        chain: &StabiliserChain,
        allowance: &mut A,
    ) -> Result<Stabiliser, A::End> {
        let (mut generators, mut ln_orders) = (Vec::new(), vec![0.0; chain.levels.len() + 1]);
        let mut orbits = Partition::new(chain.size());
        let colour = |point: u16| self.colours[usize::from(point)];
        for (number, level) in chain.levels.iter().enumerate().rev() {
            let steps = 6 * (chain.levels.len() - number) + 64;
            for (entry, &point) in level.points.iter().enumerate() {
                if colour(point) != colour(level.base) || orbits.are_joined(point, level.base) {
                    continue;
                }
                allowance.spend(steps * chain.size())?;
                let colours = level.undoings[entry].restored(&self.colours);
                if let Match::Found(mut choices) =
                    self.find_from(chain, number + 1, &colours, steps)
                {
                    choices.insert(0, (number, entry));
                    let generator = chain.product(&choices);
                    orbits.join_orbits(&generator);
                    generators.push(generator);
                }
            }
            let reached = level.points.iter().filter(|&&it| orbits.are_joined(it, level.base));
            ln_orders[number] = ln_orders[number + 1] + ln(reached.count() as f64);
        }
        Ok(Stabiliser { generators, ln_orders })
    }
}

impl StabiliserChain {
    /// The product of the entries of a [`Match`].
    pub(crate) fn product(&self, choices: &[(usize, usize)]) -> Permutation {
        let mut inverse = Permutation::identity(self.size());
        for &(level, entry) in choices {
            inverse.prepend(&self.levels[level].undoings[entry]);
        }
        inverse.inverse()
    }
}

struct Backtrack<'a> {
    chain: &'a StabiliserChain,
    target: &'a Target,
    steps: usize,
    choices: Vec<(usize, usize)>,
    /// With identical pieces, many ways lead to the same colours at a level.
    dead_ends: HashSet<(usize, Vec<u16>), ahash::RandomState>,
}

impl Backtrack<'_> {
    /// Whether the levels from `number` on can give `colours` the target's, unless the steps run out.
    fn descend(&mut self, number: usize, colours: &[u16]) -> Option<bool> {
        let Self { chain, target, .. } = *self;
        if colours == target.colours {
            return Some(true);
        }
        let Some(level) = chain.levels.get(number) else { return Some(false) };
        let wanted = target.colours[usize::from(level.base)];
        let fits = |&entry: &usize| colours[usize::from(level.points[entry])] == wanted;
        let fitting = (0..level.points.len()).filter(fits);

        let is_choice = fitting.clone().nth(1).is_some();
        let (orbits, wanted_census) = &target.levels[number];
        let is_known = || self.dead_ends.contains(&(number, colours.to_vec()));
        if is_choice
            && (census(orbits, colours) != *wanted_census
                || !self.dead_ends.is_empty() && is_known())
        {
            return Some(false);
        }
        for entry in fitting {
            self.steps = self.steps.checked_sub(1)?;
            self.choices.push((number, entry));
            if self.descend(number + 1, &level.undoings[entry].restored(colours))? {
                return Some(true);
            }
            self.choices.pop();
        }
        if is_choice {
            self.dead_ends.insert((number, colours.to_vec()));
        }
        Some(false)
    }
}
