//! States that are sets of facts, kept as what each step adds and deletes.

use std::collections::HashMap;

use crate::output::printable;

#[derive(Default)]
pub(super) struct Facts {
    /// Every fact that holds at some step.
    pub(super) names: Vec<String>,
    /// For each step, the numbers of the facts that it adds and of those that it deletes. The start
    /// adds all of its own.
    pub(super) changes: Vec<[Vec<usize>; 2]>,
    numbers: HashMap<String, usize>,
    holds: Vec<bool>,
}

impl Facts {
    pub(super) fn add(&mut self, state: impl Iterator<Item = String>) {
        let mut holds = vec![false; self.names.len()];
        for fact in state {
            let number = *self.numbers.entry(fact).or_insert_with_key(|fact| {
                self.names.push(printable(fact));
                self.names.len() - 1
            });
            holds.resize(self.names.len(), false);
            holds[number] = true;
        }
        self.holds.resize(holds.len(), false);
        let changed = (0..holds.len()).filter(|&fact| holds[fact] != self.holds[fact]);
        let (added, deleted) = changed.partition(|&fact| holds[fact]);
        self.changes.push([added, deleted]);
        self.holds = holds;
    }

    /// A line for each fact of the start, or for each that a later `step` adds or deletes.
    pub(super) fn lines(&self, step: usize) -> impl Iterator<Item = String> {
        let signs = if step == 0 { ["", ""] } else { ["+ ", "- "] };
        let lists = signs.into_iter().zip(&self.changes[step]);
        lists.flat_map(move |(sign, facts)| {
            facts.iter().map(move |&fact| format!("  {sign}{}", self.names[fact]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_lists_just_what_begins_and_ends_to_hold() {
        let mut facts = Facts::default();
        for state in ["a b b", "c b", "b c", "a"] {
            facts.add(state.split(' ').map(str::to_owned));
        }
        let lines = |step| String::from_iter(facts.lines(step));
        assert_eq!([0, 1, 2, 3].map(lines), ["  a  b", "  + c  - a", "", "  + a  - b  - c"]);
    }
}
