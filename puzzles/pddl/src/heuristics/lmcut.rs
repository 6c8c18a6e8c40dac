//! The landmark-cut heuristic (Helmert and Domshlak, 2009), with the quick cuts and the tie-breaking of
//! Lauer and Fickert (2020).
//!
//! Each round finds a set of actions of which every plan has one. It adds the least of their costs to the
//! estimate, and takes that off each of them, until the relaxed goal costs nothing. All effects of an
//! action share its cost, so the sum is a lower bound with conditional effects too.

use std::sync::Arc;

use statewalk_core::{Cost, Guarantee, Heuristic, INFINITE, Properties, Scratch};

use super::{
    exploration::{Combine, Exploration},
    relaxation::{GOAL, MAX_COST, Relaxation},
};
use crate::{Facts, Task, lists::Lists};

/// The steps after which an estimate gives up further rounds, so that it takes a fraction of a second.
const MOST_STEPS: usize = 1 << 24;

pub(super) struct LandmarkCut {
    graph: Arc<Relaxation>,
    /// The conjunction and the target of each edge of an action.
    edges: Lists<(u32, u32)>,
    /// Whether a free edge leads to each proposition.
    has_free_edge: Vec<bool>,
    scratch: Scratch<Rounds>,
}

impl LandmarkCut {
    pub(super) fn new(graph: Arc<Relaxation>) -> Self {
        let all = graph.edges.iter().zip(0..).flat_map(|(edges, from)| edges.iter().map(move |it| (from, it)));
        let edges = all.map(|(from, edge)| (edge.action, (from, edge.target)));
        let is_free = |&(_, action): &(u32, u32)| graph.costs[action as usize] == 0;
        Self {
            edges: Lists::grouped(graph.costs.len() as u32, edges),
            has_free_edge: graph.achievers.iter().map(|it| it.iter().any(is_free)).collect(),
            scratch: Scratch::default(),
            graph,
        }
    }
}

impl Heuristic<Task> for LandmarkCut {
    fn estimate(&self, _: &Task, state: &Facts) -> Cost {
        self.scratch.with(|| Rounds::new(&self.graph), |rounds| rounds.run(self, state))
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Admissible
    }

    fn properties(&self) -> Properties {
        super::slow()
    }
}

struct Rounds {
    hmax: Exploration,
    /// What is left of each action's cost.
    costs: Vec<u32>,
    /// The *goal zone*: propositions from which free edges lead to the goal.
    zone: Vec<u32>,
    is_in_zone: Vec<bool>,
    /// The conjunction and the action of each edge into the zone that is not free.
    border: Vec<(u32, u32)>,
    cut: Vec<u32>,
    is_in_cut: Vec<bool>,
    steps: usize,
}

impl Rounds {
    fn new(graph: &Relaxation) -> Self {
        Self {
            hmax: Exploration::new(graph),
            costs: graph.costs.clone(),
            zone: Vec::new(),
            is_in_zone: vec![false; graph.literals.len()],
            border: Vec::new(),
            cut: Vec::new(),
            is_in_cut: vec![false; graph.costs.len()],
            steps: 0,
        }
    }

    fn run(&mut self, heuristic: &LandmarkCut, state: &Facts) -> Cost {
        let (graph, combine) = (&*heuristic.graph, Combine::Max { stops_at_goal: false });
        if self.hmax.run(graph, state, combine, |edge| edge.cost).is_none() {
            return INFINITE;
        }
        self.costs.copy_from_slice(&graph.costs);
        self.steps = 0;
        let mut estimate = 0;
        while self.hmax.costs[GOAL as usize] > 0 && self.steps < MOST_STEPS {
            self.find_goal_zone(heuristic);
            self.find_cut(graph);
            let least = self.cut.iter().map(|&action| self.costs[action as usize]).min();
            let least = least.expect("some edge leads into the zone");
            estimate += Cost::from(least);
            self.lower_costs(heuristic, least);
        }
        estimate + Cost::from(self.hmax.costs[GOAL as usize])
    }

    fn touches_zone(&self, members: &[u32]) -> bool {
        members.iter().any(|&member| self.is_in_zone[member as usize])
    }

    /// Each free edge into the zone brings in a dearest proposition of its conjunction. So all of the zone
    /// costs as much as the goal, and none of it is true.
    fn find_goal_zone(&mut self, heuristic: &LandmarkCut) {
        let graph = &*heuristic.graph;
        self.zone.drain(..).for_each(|it| self.is_in_zone[it as usize] = false);
        self.zone.push(GOAL);
        self.border.clear();
        let mut next = 0;
        while let Some(&proposition) = self.zone.get(next) {
            next += 1;
            self.steps += graph.achievers[proposition].len();
            for &(from, action) in &graph.achievers[proposition] {
                let (conjunction, members) = (self.hmax.conjunctions[from as usize], &graph.members[from]);
                if conjunction.missing > 0 {
                    continue;
                }
                if self.costs[action as usize] > 0 {
                    self.border.push((from, action));
                } else if !self.touches_zone(members) {
                    // One with no free edge ends the zone there, which keeps the cut small.
                    let rank = |&&it: &&u32| (self.hmax.costs[it as usize], !heuristic.has_free_edge[it as usize]);
                    let chosen = *members.iter().max_by_key(rank).expect("no conjunction is empty");
                    self.steps += members.len();
                    self.is_in_zone[chosen as usize] = true;
                    self.zone.push(chosen);
                }
            }
        }
    }

    /// The first edge of a plan that enters the zone needs nothing from it.
    fn find_cut(&mut self, graph: &Relaxation) {
        self.cut.drain(..).for_each(|it| self.is_in_cut[it as usize] = false);
        for &(from, action) in &self.border {
            if !self.is_in_cut[action as usize] && !self.touches_zone(&graph.members[from]) {
                self.is_in_cut[action as usize] = true;
                self.cut.push(action);
            }
        }
    }

    /// Takes `amount` off the actions of the cut, and brings the costs of the propositions up to date.
    fn lower_costs(&mut self, heuristic: &LandmarkCut, amount: u32) {
        let graph = &*heuristic.graph;
        let Exploration { costs, conjunctions, dearest, queue, .. } = &mut self.hmax;
        let (costs, action_costs) = (&mut costs[..], &mut self.costs[..]);
        queue.clear();
        for &action in &self.cut {
            action_costs[action as usize] -= amount;
            for &(from, target) in &heuristic.edges[action] {
                let conjunction = conjunctions[from as usize];
                let reached = (conjunction.cost + action_costs[action as usize]).min(MAX_COST);
                if conjunction.missing == 0 && reached < costs[target as usize] {
                    costs[target as usize] = reached;
                    queue.push(reached, target);
                }
            }
        }
        while let Some((cost, proposition)) = queue.pop() {
            if cost > costs[proposition as usize] {
                continue;
            }
            self.steps += graph.users[proposition].len();
            for &user in &graph.users[proposition] {
                if dearest[user as usize] != proposition || conjunctions[user as usize].missing > 0 {
                    continue;
                }
                let mut most = cost;
                for &member in &graph.members[user] {
                    if costs[member as usize] > most {
                        (most, dearest[user as usize]) = (costs[member as usize], member);
                    }
                }
                if std::mem::replace(&mut conjunctions[user as usize].cost, most) == most {
                    continue;
                }
                for edge in &graph.edges[user] {
                    let reached = (most + action_costs[edge.action as usize]).min(MAX_COST);
                    if reached < costs[edge.target as usize] {
                        costs[edge.target as usize] = reached;
                        queue.push(reached, edge.target);
                    }
                }
            }
        }
    }
}
