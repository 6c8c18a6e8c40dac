//! Finding landmarks and their orders, backward from the goal (Richter, Helmert and Westphal, 2008).

use std::collections::BTreeMap;

use ahash::RandomState;
use indexmap::IndexSet;
use statewalk_core::{Puzzle, Stop};

use super::{Landmark, labels::Labels};
use crate::{
    Facts, Task,
    budget::Budget,
    heuristics::{
        Relaxation,
        relaxation::{FREE, GOAL},
        relaxed_plan::{RelaxedPlan, Weights},
    },
    lifted::Tuple,
    task::Literal,
};

/// The most literals of a landmark that any one of them satisfies.
const MOST_ALTERNATIVES: usize = 4;

struct Discovery<'a> {
    task: &'a Task,
    graph: &'a Relaxation,
    start: Facts,
    labels: Labels,
    /// The propositions of each landmark, and whether each proposition is in one.
    found: IndexSet<Tuple, RandomState>,
    is_taken: Vec<bool>,
}

/// The landmarks of `task`, or none if not even its relaxation has a plan.
pub(super) fn discover(
    task: &Task,
    graph: &Relaxation,
    budget: &mut Budget,
) -> Result<Option<Vec<Landmark>>, Stop> {
    let (start, mut plan) = (task.start(), RelaxedPlan::new(graph));
    if !plan.find(graph, &start, Weights::One) {
        return Ok(None);
    }
    plan.propositions.retain(|&it| graph.literals[it as usize].is_some());
    let labels = Labels::new(graph, &start, &plan.propositions, budget)?;
    let (found, is_taken) = (IndexSet::default(), vec![false; graph.literals.len()]);
    let mut discovery = Discovery { task, graph, start, labels, found, is_taken };

    let goals = discovery.literals_of(graph.achievers[GOAL][0].0);
    for &proposition in goals.iter().chain(&Vec::from_iter(discovery.labels.needed_by(GOAL))) {
        discovery.add(&[proposition]);
    }
    let mut landmarks = Vec::new();
    while let Some(propositions) = discovery.found.get_index(landmarks.len()).cloned() {
        budget.work(propositions.iter().map(|&it| 8 * graph.achievers[it].len()).sum())?;
        let achievers = discovery.first_achievers(&propositions);
        let costs = propositions.iter().flat_map(|&it| &graph.achievers[it]);
        landmarks.push(Landmark {
            literals: propositions.iter().filter_map(|&it| graph.literals[it as usize]).collect(),
            is_goal: landmarks.len() < goals.len(),
            cost: costs.map(|it| graph.costs[it.1 as usize]).min().unwrap_or(0),
            needs: discovery.add_preconditions(&achievers),
        });
    }
    Ok(Some(landmarks))
}

impl Discovery<'_> {
    fn add(&mut self, propositions: &[u32]) -> u32 {
        propositions.iter().for_each(|&it| self.is_taken[it as usize] = true);
        self.found.insert_full(propositions.into()).0 as u32
    }

    fn literal(&self, proposition: u32) -> Literal {
        self.graph.literals[proposition as usize].expect("only literals are listed")
    }

    fn holds_at_start(&self, proposition: u32) -> bool {
        self.start.satisfies(self.literal(proposition))
    }

    /// The literals that a conjunction needs, in order, with those of a precondition that it shares.
    fn literals_of(&self, conjunction: u32) -> Vec<u32> {
        let graph = self.graph;
        let members = graph.members[conjunction].iter().flat_map(|member| {
            match (graph.literals[*member as usize], &graph.achievers[*member]) {
                (None, &[(shared, FREE)]) => &graph.members[shared],
                _ => std::slice::from_ref(member),
            }
        });
        let mut literals =
            Vec::from_iter(members.copied().filter(|&it| graph.literals[it as usize].is_some()));
        literals.sort_unstable();
        literals.dedup();
        literals
    }

    /// The literals that each way needs which can be the first to make one of the `propositions` true.
    fn first_achievers(&self, propositions: &[u32]) -> Vec<Vec<u32>> {
        if propositions.iter().any(|&it| self.holds_at_start(it)) {
            return Vec::new();
        }
        let is_later = |&member: &u32| propositions.iter().any(|&it| self.labels.needs(member, it));
        let all = propositions.iter().flat_map(|&it| &self.graph.achievers[it]);
        let first = all.filter(|(from, _)| !self.graph.members[*from].iter().any(is_later));
        first.map(|&(from, _)| self.literals_of(from)).collect()
    }

    /// Makes landmarks of what all `achievers` need, and gives their numbers. That is a literal, or one of
    /// a few literals of the same predicate.
    fn add_preconditions(&mut self, achievers: &[Vec<u32>]) -> Vec<u32> {
        let Some(first) = achievers.first() else { return Vec::new() };
        let is_shared =
            |literal: &u32| achievers.iter().all(|it| it.binary_search(literal).is_ok());
        let shared = Vec::from_iter(first.iter().copied().filter(is_shared));
        let mut needs = Vec::from_iter(shared.iter().map(|&literal| self.add(&[literal])));

        // For each predicate: its literals, and the achievers that need one.
        let mut groups = BTreeMap::<u32, (Vec<u32>, Vec<usize>)>::new();
        for (achiever, literals) in achievers.iter().enumerate() {
            for &proposition in literals.iter().filter(|it| !self.found.contains(&[**it][..])) {
                let predicate = self.task.ground.atoms[self.literal(proposition).fact()][0];
                let group = groups.entry(predicate).or_default();
                group.0.push(proposition);
                group.1.push(achiever);
            }
        }
        for (mut literals, mut served) in groups.into_values() {
            literals.sort_unstable();
            literals.dedup();
            served.dedup();
            let is_free = |&it: &u32| !self.is_taken[it as usize] && !self.holds_at_start(it);
            if served.len() == achievers.len()
                && literals.len() <= MOST_ALTERNATIVES
                && (self.found.contains(&literals[..]) || literals.iter().all(is_free))
            {
                needs.push(self.add(&literals));
            }
        }
        needs
    }
}
