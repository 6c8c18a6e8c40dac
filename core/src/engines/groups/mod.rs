//! What the engines for a [`Group`](crate::Group) share. Nearly all of it is compiled once.

mod host;
mod simplify;
pub(super) mod stages;
pub(super) mod words;

use std::sync::Arc;

use self::host::{Kept, Metered};
use crate::{
    Cost, Group, Monitor, Puzzle, Search, Stop,
    control::Setup,
    group::{MoveGroup, Permutation},
    rules::{given, outlined},
};

/// A sequence of actions, by their numbers, and what it does.
#[derive(Clone)]
struct Move {
    actions: Vec<u16>,
    effect: Permutation,
}

impl Move {
    fn new(group: &MoveGroup, actions: Vec<u16>) -> Self {
        let mut effect = Permutation::identity(group.size());
        actions.iter().rev().for_each(|&action| effect.prepend(&group.moves[usize::from(action)]));
        Self { actions, effect }
    }

    fn all_actions(group: &MoveGroup) -> Vec<Self> {
        (0..group.moves.len() as u16).map(|action| Self::new(group, vec![action])).collect()
    }
}

/// The actions that undo `actions`.
fn undoing(group: &MoveGroup, actions: &[u16]) -> Vec<u16> {
    actions.iter().rev().map(|&action| group.inverses[usize::from(action)]).collect()
}

/// One instance, as these engines see it.
pub(super) struct GroupSearch<'a> {
    monitor: &'a Monitor<'a>,
    setup: Option<&'a Setup<'a>>,
    group: &'a Arc<MoveGroup>,
    /// Those of the start.
    colours: Vec<u16>,
    least_cost: Cost,
    report: &'a dyn Fn(&[u16]),
}

impl GroupSearch<'_> {
    /// Runs `engine`, which is called `kind`, if the puzzle has a group.
    pub(super) fn run<P: Puzzle>(
        search: &Search<P>,
        kind: &str,
        engine: &dyn Fn(&GroupSearch) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let puzzle = search.puzzle();
        let run = |rules: &dyn Group<P::State>| {
            let (start, group) = (puzzle.start(), rules.moves());
            let (actions, colours) = (outlined::actions(puzzle, &start), rules.colours(&start));
            let actions = actions.as_slice();
            if actions.len() != group.moves.len() || colours.len() != group.size() {
                return Err(fail(
                    search,
                    kind,
                    "its group has other moves or stickers than it has",
                ));
            }
            let report = |word: &[u16]| {
                let (mut state, mut solution) = (start.clone(), Vec::new());
                // The puzzle may have further goals, and one of them may lie on the way.
                for action in word.iter().map(|&number| actions[usize::from(number)]) {
                    if outlined::is_goal(puzzle, &state) {
                        break;
                    }
                    outlined::apply(puzzle, &mut state, action);
                    solution.push(action);
                }
                search.report(solution);
            };
            let costs = actions.iter().map(|&action| outlined::cost(puzzle, &start, action));
            let (monitor, setup, least_cost) = (search, search.setup, costs.min().unwrap_or(1));
            engine(&GroupSearch { monitor, setup, group, colours, least_cost, report: &report })
        };
        const LACK: &str = "it does not say that its moves form a group, as `Puzzle::group` would";
        given(puzzle.group(), |rules| run(rules)).unwrap_or_else(|| Err(fail(search, kind, LACK)))
    }

    /// Only solutions with fewer moves can be of use.
    fn ceiling(&self) -> u64 {
        match self.least_cost {
            0 => u64::MAX,
            cost => self.monitor.ceiling().div_ceil(cost),
        }
    }

    fn report(&self, actions: &[u16]) {
        (self.report)(&simplify::simplified(self.group, actions));
    }
}

fn fail<P: Puzzle>(search: &Search<P>, kind: &str, cause: &str) -> Stop {
    search.fail(format_args!("`{kind}` does not fit this puzzle: {cause}"))
}
