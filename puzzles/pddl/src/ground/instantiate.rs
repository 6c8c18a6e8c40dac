//! From a formula and the values of its variables to tests of a state.

use ahash::HashMap;
use statewalk_core::Stop;

use super::{database::Database, ranges::Ranges, rules::Rule};
use crate::{
    budget::Budget,
    lifted::{Atom, Formula, Need},
    task::{Disjunctions, Literal, Test},
};

/// What an atom is in the ground task.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Value {
    Constant(bool),
    Fact(u32),
}

pub(super) struct Instantiator<'a, 'b> {
    pub(super) database: &'a Database,
    /// Those of the database's atoms.
    pub(super) values: Vec<Value>,
    pub(super) disjunctions: Disjunctions,
    pub(super) known_disjunctions: HashMap<Vec<Vec<Test>>, Test>,
    pub(super) budget: &'a mut Budget<'b>,
}

impl Instantiator<'_, '_> {
    #[inline]
    fn value(&self, atom: &Atom, binding: &[u32]) -> Value {
        let number = self.database.number(&atom.ground(binding));
        number.map_or(Value::Constant(false), |number| self.values[number as usize])
    }

    /// Adds what a match of `rule` makes true or false.
    pub(super) fn effects(&self, rule: &Rule, binding: &[u32], literals: &mut Vec<Literal>) {
        for &(atom, is_true) in &rule.effects {
            if let Value::Fact(fact) = self.value(atom, binding) {
                literals.push(Literal::new(fact, is_true));
            }
        }
    }

    /// Replaces `tests` by those of these `conjuncts`, in order. Tells whether they can ever hold.
    pub(super) fn condition(
        &mut self,
        (conjuncts, ranges): (&[&Formula], &Ranges),
        binding: &mut [u32],
        tests: &mut Vec<Test>,
    ) -> Result<bool, Stop> {
        tests.clear();
        for conjunct in conjuncts {
            if !self.require(conjunct, ranges, binding, tests)? {
                return Ok(false);
            }
        }
        Ok(tidy(tests))
    }

    /// Adds the tests for `formula`, and tells whether it can ever hold.
    fn require(
        &mut self,
        formula: &Formula,
        ranges: &Ranges,
        binding: &mut [u32],
        tests: &mut Vec<Test>,
    ) -> Result<bool, Stop> {
        self.budget.work(1)?;
        match *formula {
            Formula::Literal(ref atom, is_true) => match self.value(atom, binding) {
                Value::Constant(value) => Ok(value == is_true),
                Value::Fact(fact) => {
                    tests.push(Literal::new(fact, is_true).into());
                    self.budget.claim(2 * size_of::<Test>()).map(|()| true)
                }
            },
            Formula::Equal([one, other], is_true) => {
                Ok((one.value(binding) == other.value(binding)) == is_true)
            }
            Formula::Junction(Need::All, _) | Formula::Quantified(Need::All, ..) => {
                let mut place = 0;
                while let Some(part) = ranges.part(formula, place, binding) {
                    if !self.require(part, ranges, binding, tests)? {
                        return Ok(false);
                    }
                    place += 1;
                }
                Ok(true)
            }
            _ => self.require_any(formula, ranges, binding, tests),
        }
    }

    fn require_any(
        &mut self,
        formula: &Formula,
        ranges: &Ranges,
        binding: &mut [u32],
        tests: &mut Vec<Test>,
    ) -> Result<bool, Stop> {
        let (mut alternatives, mut place) = (Vec::new(), 0);
        while let Some(part) = ranges.part(formula, place, binding) {
            let mut alternative = Vec::new();
            if self.require(part, ranges, binding, &mut alternative)? && tidy(&mut alternative) {
                if alternative.is_empty() {
                    return Ok(true);
                }
                alternatives.push(alternative);
            }
            place += 1;
        }
        alternatives.sort_unstable();
        alternatives.dedup();
        match &alternatives[..] {
            [] => return Ok(false),
            [only] => tests.extend(only),
            _ => tests.push(self.disjunction(alternatives)?),
        }
        Ok(true)
    }

    /// Equal disjunctions become one, which heuristics then reach once.
    fn disjunction(&mut self, alternatives: Vec<Vec<Test>>) -> Result<Test, Stop> {
        if let Some(&known) = self.known_disjunctions.get(&alternatives) {
            return Ok(known);
        }
        self.budget.claim(64 * (1 + alternatives.len()))?;
        let test = self.disjunctions.push(&alternatives);
        self.known_disjunctions.insert(alternatives, test);
        Ok(test)
    }
}

/// Sorts a conjunction, and tells whether it is free of a literal beside its negation.
fn tidy(tests: &mut Vec<Test>) -> bool {
    tests.sort_unstable();
    tests.dedup();
    let fact = |test: Test| test.literal().ok().map(Literal::fact);
    !tests.windows(2).any(|pair| fact(pair[0]).is_some() && fact(pair[0]) == fact(pair[1]))
}
