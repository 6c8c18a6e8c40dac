//! The distance to a subgroup, as the optimal solvers of Rubik's cube use it (Reid, 1997; Kociemba).

mod ball;
mod fill;
mod hasher;
mod items;
mod ladder;
mod level;
mod rules;
mod subgroup;
mod table;
#[cfg(test)]
mod tests;

use std::any::Any;

use self::rules::Rules;
pub(crate) use self::{
    level::{Level, Node},
    table::{CosetTable, Sieve},
};
use super::{
    Max, Perimeter,
    perimeter::has_unit_moves,
    tables::{DEFAULT_MEMORY, Tables},
};
use crate::{
    Backward, Cost, Group, Guarantee, Heuristic, Properties, Puzzle, Solver,
    control::{Setup, SetupError, build_largest},
    rules::{given, may_have},
};

/// The distance to a subgroup, for puzzles whose moves form a group. Admissible.
///
/// It finds the subgroups itself, and takes the one whose table does best in a trial. That may be the
/// subgroup without moves, whose table is a perimeter. Where no table of cosets suits the puzzle, it is
/// the heuristic `perimeter`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "plugin", derive(serde::Deserialize, schemars::JsonSchema), serde(default))]
#[non_exhaustive]
pub struct Cosets {
    /// The most that its tables may take.
    #[cfg_attr(feature = "plugin", serde(with = "super::tables::size"), schemars(with = "String"))]
    pub memory: usize,
    /// Whether tables start small, and grow when the search has earned it.
    pub grow: bool,
}

impl Default for Cosets {
    fn default() -> Self {
        Self { memory: DEFAULT_MEMORY, grow: true }
    }
}

impl Cosets {
    /// Sets [`memory`](Self::memory), in bytes.
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// The heuristic for `puzzle`, at its full size.
    pub fn build<P: Puzzle>(&self, puzzle: &P, solver: &Solver) -> Result<Max<P>, SetupError> {
        build_largest(solver, |setup| self.build_with(puzzle, setup))
    }

    pub(crate) fn build_with<P: Puzzle>(
        &self,
        puzzle: &P,
        setup: Setup,
    ) -> Result<Max<P>, SetupError> {
        if !may_have(puzzle.group()) {
            let lack = "the moves of this puzzle form no group: add the method `Puzzle::group`";
            return Err(SetupError::Unfit(lack.into()));
        }
        let of_group = given(puzzle.group(), |group| {
            let goals = puzzle.backward().filter(|_| has_unit_moves(puzzle))?.goals();
            let goals = goals.take(Rules::MOST_GOALS + 1).map(|goal| group.colours(&goal));
            let rules = Rules::of(group.moves(), goals.collect())?;
            let setup = if self.grow { setup } else { setup.pinned() };
            let tables = Tables::new(puzzle, setup, "cosets-v1", rules.digest);
            let memory = self.memory.min(setup.share_of_memory(3));
            let table = ladder::climb((&rules, group.moves()), &tables, memory);
            Some(table.map(|table| Max::new(vec![Box::new(table)])))
        });
        let perimeter = Perimeter { memory: self.memory, grow: self.grow };
        of_group.flatten().unwrap_or_else(|| perimeter.build_with(puzzle, setup))
    }
}

impl<P: Puzzle> Heuristic<P> for CosetTable {
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        let mut estimate = [0];
        self.estimate_batch(puzzle, &[state], &mut estimate);
        estimate[0]
    }

    fn estimate_batch(&self, puzzle: &P, states: &[&P::State], estimates: &mut [Cost]) {
        let group = puzzle.group().expect("it was built for a group");
        self.estimate_each(estimates, &|number, places, colours| {
            group.colours_at(states[number], places, colours);
        });
    }

    fn properties(&self) -> Properties {
        Properties::default().with_batches_preferred(true)
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Admissible
    }

    fn as_coset_table(&self) -> Option<&dyn Any> {
        Some(self)
    }
}
