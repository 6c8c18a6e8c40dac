//! The objects over which variables range.

use std::rc::Rc;

use ahash::HashMap;
use statewalk_core::Stop;

use crate::{
    budget::Budget,
    lifted::{Atom, Domain, Formula, Need, Problem, Types, Variable},
};

/// A set of objects.
pub(crate) struct Range {
    pub(crate) objects: Vec<u32>,
    has: Vec<bool>,
}

impl Range {
    pub(crate) fn new(has: Vec<bool>, budget: &mut Budget) -> Result<Rc<Self>, Stop> {
        budget.claim(5 * has.len())?;
        let objects = (0..).zip(&has).filter(|it| *it.1).map(|it| it.0).collect();
        Ok(Rc::new(Self { objects, has }))
    }

    #[inline]
    pub(crate) fn has(&self, object: u32) -> bool {
        self.has[object as usize]
    }
}

/// The objects of each type that has been asked for.
pub(crate) struct Universe<'a> {
    domain: &'a Domain,
    problem: &'a Problem,
    known: HashMap<Types, Rc<Range>>,
}

impl<'a> Universe<'a> {
    pub(crate) fn new(domain: &'a Domain, problem: &'a Problem) -> Self {
        Self { domain, problem, known: HashMap::default() }
    }

    pub(crate) fn ranges(
        &mut self,
        variables: &[Variable],
        budget: &mut Budget,
    ) -> Result<Ranges, Stop> {
        let mut ranges = Vec::with_capacity(variables.len());
        for Variable { types, .. } in variables {
            if !self.known.contains_key(types) {
                let has = self.problem.objects.values().map(|own| self.domain.fits(own, types));
                self.known.insert(types.clone(), Range::new(has.collect(), budget)?);
            }
            ranges.push(self.known[types].clone());
        }
        budget.claim(size_of_val(&*ranges))?;
        Ok(Ranges(ranges))
    }
}

/// The range of each variable of an action, an axiom or the goal.
pub(crate) struct Ranges(pub(crate) Vec<Rc<Range>>);

impl Ranges {
    /// A part of a junction, or the body of a quantifier with its variable bound to the object at `place`.
    #[inline]
    pub(crate) fn part<'f>(
        &self,
        of: &'f Formula,
        place: usize,
        binding: &mut [u32],
    ) -> Option<&'f Formula> {
        match of {
            Formula::Junction(_, parts) => parts.get(place),
            &Formula::Quantified(_, variable, ref body) => {
                binding[variable as usize] = *self.0[variable as usize].objects.get(place)?;
                Some(body)
            }
            Formula::Literal(..) | Formula::Equal(..) => None,
        }
    }

    /// Whether `formula` holds, if `test` says which of its literals do.
    pub(crate) fn holds(
        &self,
        formula: &Formula,
        binding: &mut [u32],
        test: &impl Fn(&Atom, &[u32], bool) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        budget.work(1)?;
        let need = match *formula {
            Formula::Literal(ref atom, is_true) => return Ok(test(atom, binding, is_true)),
            Formula::Equal([one, other], is_true) => {
                return Ok((one.value(binding) == other.value(binding)) == is_true);
            }
            Formula::Junction(need, _) | Formula::Quantified(need, ..) => need,
        };
        let (decisive, mut place) = (need == Need::Any, 0);
        while let Some(part) = self.part(formula, place, binding) {
            if self.holds(part, binding, test, budget)? == decisive {
                return Ok(decisive);
            }
            place += 1;
        }
        Ok(!decisive)
    }
}
