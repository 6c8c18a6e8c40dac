//! The law of the moves that are needless after the last one.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use super::{
    Law, Report,
    distances::{Evidence, add},
    law::Verdict,
    space::Space,
    survey::Survey,
};
use crate::{Cost, INFINITE};

impl Survey<'_> {
    pub(super) fn check_detours(&self, evidence: Evidence, report: &mut Report) -> Verdict {
        let puzzle = self.trial.puzzle;
        let mut cuts_some = false;
        for node in self.sample().filter(|&node| !self.space.nodes[node].is_goal) {
            let (state, last) =
                (self.state(node), self.space.nodes[node].arrival.map(|it| &self.actions[it]));
            let (open, kept) = (puzzle.actions(state), puzzle.actions_after(state, last));
            let is_whole_without_last = puzzle.actions_after(state, None) == open;
            if is_whole_without_last && kept == open {
                continue;
            }
            cuts_some = true;
            let holds = is_whole_without_last && kept.iter().all(|action| open.contains(action));
            let finding =
                || "they must be among `actions`, and all of them without a last move".to_owned();
            self.require(report, (Law::ActionsAfter, node), holds, &finding)?;
        }
        let keeps = |last: usize, next: usize| {
            let state = self.state(self.space.edges[last].to);
            puzzle.actions_after(state, Some(&self.actions[last])).contains(&self.actions[next])
        };
        if cuts_some { evidence.check_cheapest_ways(&keeps) } else { Ok(()) }
    }
}

impl Evidence<'_> {
    /// A* goes on from any one of the cheapest last moves to a state. So each state needs a cheapest
    /// way of which every step is kept after all of those.
    fn check_cheapest_ways(&self, keeps: &dyn Fn(usize, usize) -> bool) -> Verdict {
        let space = self.space;
        let (costs, arrivals, horizon) = from_start(space);
        let costs = &costs;
        let cheapest = |node: usize| {
            let is_cheapest = move |edge: &usize| {
                add(costs[node], space.edges[*edge].cost) == costs[space.edges[*edge].to]
            };
            searched(space, node).filter(is_cheapest)
        };
        let mut cut_after = vec![None; space.edges.len()];
        let near = || (0..space.nodes.len()).filter(|&node| costs[node] <= horizon);
        for last in near().flat_map(cheapest).filter(|&last| space.edges[last].to != 0) {
            for next in cheapest(space.edges[last].to).filter(|&next| !keeps(last, next)) {
                cut_after[next] = Some(last);
            }
        }
        let (mut is_sure, mut waiting) = (vec![false; space.nodes.len()], vec![0]);
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut is_sure[node], true) {
                let kept = cheapest(node).filter(|&edge| cut_after[edge].is_none());
                waiting.extend(kept.map(|edge| space.edges[edge].to));
            }
        }
        let lost = near().filter(|&node| !is_sure[node]).filter_map(|node| arrivals[node]);
        let Some((last, next)) = { lost }.find_map(|next| Some((cut_after[next]?, next))) else {
            return Ok(());
        };
        let moves = self.subject.spell(&[last, next]);
        let finding = format!(
            "{moves} is left out, and no other cheapest way to that state is sure to be kept"
        );
        Err(self.subject.fault(Law::ActionsAfter, space.edges[last].from, finding))
    }
}

fn searched(space: &Space, node: usize) -> Range<usize> {
    space.nodes[node].forced.map_or_else(|| space.edges_from(node), |edge| edge..edge + 1)
}

/// Each node's cost and last edge by Dijkstra's algorithm, and the cost up to which no way can have
/// passed a goal or left the visited part.
fn from_start(space: &Space) -> (Vec<Cost>, Vec<Option<usize>>, Cost) {
    let (mut costs, mut arrivals) =
        (vec![INFINITE; space.nodes.len()], vec![None; space.nodes.len()]);
    let (mut open, mut horizon) = (BinaryHeap::from([Reverse((0, 0))]), INFINITE - 1);
    costs[0] = 0;
    while let Some(Reverse((cost, node))) = open.pop() {
        if space.nodes[node].is_goal || space.is_frontier(node) {
            horizon = horizon.min(cost);
        }
        for edge in searched(space, node) {
            let (next, through) = (space.edges[edge].to, add(cost, space.edges[edge].cost));
            if through < costs[next] {
                (costs[next], arrivals[next]) = (through, Some(edge));
                open.push(Reverse((through, next)));
            }
        }
    }
    (costs, arrivals, horizon)
}
