//! Ground conditions. A condition is a list of tests, all of which must pass.

use std::ops::Range;

use super::Facts;
use crate::lists::Lists;

/// A fact or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Literal(u32);

impl Literal {
    #[inline(always)]
    pub(crate) fn new(fact: u32, is_true: bool) -> Self {
        Self(2 * fact + u32::from(is_true))
    }

    #[inline(always)]
    pub(crate) fn fact(self) -> u32 {
        self.0 / 2
    }

    #[inline(always)]
    pub(crate) fn is_true(self) -> bool {
        self.0 % 2 == 1
    }

    pub(crate) fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// Its place among all literals, of which there are twice as many as facts.
    #[inline(always)]
    pub(crate) fn number(self) -> u32 {
        self.0
    }
}

/// A literal or a disjunction. In order, the literals come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Test(u32);

impl Test {
    const FIRST_DISJUNCTION: u32 = 1 << 31;

    /// The literal, or else the number of the disjunction.
    #[inline(always)]
    pub(crate) fn literal(self) -> Result<Literal, u32> {
        self.0.checked_sub(Self::FIRST_DISJUNCTION).map_or(Ok(Literal(self.0)), Err)
    }
}

impl From<Literal> for Test {
    fn from(literal: Literal) -> Self {
        Self(literal.0)
    }
}

/// Each disjunction is a list of conditions, one of which must hold. Keeping them nested avoids a normal
/// form, which can be exponentially larger.
#[derive(Default)]
pub(crate) struct Disjunctions {
    conditions: Lists<Test>,
    alternatives: Vec<Range<u32>>,
}

impl Disjunctions {
    pub(crate) fn push(&mut self, alternatives: &[Vec<Test>]) -> Test {
        let first = self.conditions.len();
        alternatives.iter().for_each(|it| _ = self.conditions.push(it.iter().copied()));
        self.alternatives.push(first..self.conditions.len());
        Test(Test::FIRST_DISJUNCTION + self.alternatives.len() as u32 - 1)
    }

    pub(crate) fn len(&self) -> usize {
        self.alternatives.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.conditions.bytes() + size_of_val(&*self.alternatives)
    }

    pub(crate) fn alternatives(&self, disjunction: u32) -> impl Iterator<Item = &[Test]> {
        self.alternatives[disjunction as usize].clone().map(|it| &self.conditions[it])
    }

    #[inline]
    pub(crate) fn holds(&self, condition: &[Test], state: &Facts) -> bool {
        condition.iter().all(|test| match test.literal() {
            Ok(literal) => state.satisfies(literal),
            Err(disjunction) => self.holds_any(disjunction, state),
        })
    }

    fn holds_any(&self, disjunction: u32, state: &Facts) -> bool {
        self.alternatives(disjunction).any(|alternative| self.holds(alternative, state))
    }

    /// Visits the literals of `condition`, however deep they lie.
    pub(crate) fn each_literal(&self, condition: &[Test], visit: &mut impl FnMut(Literal)) {
        for test in condition {
            match test.literal() {
                Ok(literal) => visit(literal),
                Err(it) => self.alternatives(it).for_each(|inner| self.each_literal(inner, visit)),
            }
        }
    }
}
