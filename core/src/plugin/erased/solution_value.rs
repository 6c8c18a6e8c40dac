//! What a solution is worth, as people read it.

use std::{cmp::Ordering, fmt};

use crate::{Cost, rules::tolerance_of};

/// A solution's cost or, where the puzzle has an objective, its value. Bounds are given so too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SolutionValue {
    Cost(Cost),
    /// Less is better.
    Value(f64),
    /// More is better.
    Score(f64),
}

impl SolutionValue {
    pub fn new(cost: Cost, value: Option<f64>, maximises: bool) -> Self {
        value.map_or(Self::Cost(cost), if maximises { Self::Score } else { Self::Value })
    }

    /// Another number in the same terms.
    pub fn with(self, number: f64) -> Self {
        Self::new(number as Cost, self.value().and(Some(number)), self.maximises())
    }

    pub fn value(self) -> Option<f64> {
        match self {
            Self::Cost(_) => None,
            Self::Value(value) | Self::Score(value) => Some(value),
        }
    }

    pub fn number(self) -> f64 {
        match self {
            Self::Cost(cost) => cost as f64,
            Self::Value(value) | Self::Score(value) => value,
        }
    }

    pub fn maximises(self) -> bool {
        matches!(self, Self::Score(_))
    }

    /// The number, negated if more is better.
    pub fn loss(self) -> f64 {
        if self.maximises() { 0.0 - self.number() } else { self.number() }
    }

    /// Whether it is worse than a limit on the value.
    pub fn misses(self, limit: f64) -> bool {
        self.loss() - Self::new(0, Some(limit), self.maximises()).loss() > tolerance_of(limit)
    }

    /// The better one is less.
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Cost(own), Self::Cost(other)) => own.cmp(other),
            _ => self.loss().total_cmp(&other.loss()),
        }
    }

    /// "cost" or "value"
    pub fn noun(self) -> &'static str {
        self.value().map_or("cost", |_| "value")
    }

    /// What a bound says of all solutions: "at least" or "at most".
    pub fn side(self) -> &'static str {
        if self.maximises() { "at most" } else { "at least" }
    }
}

impl fmt::Display for SolutionValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cost(cost) => cost.fmt(formatter),
            Self::Value(value) | Self::Score(value) => value.fmt(formatter),
        }
    }
}
