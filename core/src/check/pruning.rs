//! The laws of the rules by which engines leave out states and moves.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use super::{
    Law, Report,
    distances::{Evidence, add, at_least},
    dominance::dominates,
    law::Verdict,
};
use crate::{INFINITE, Solvability};

impl Evidence<'_> {
    pub(super) fn check_dead_ends(&self, report: &mut Report) -> Verdict {
        for node in (0..self.space.nodes.len()).filter(|&n| self.space.nodes[n].is_dead_end) {
            if self.distances.most[node] != INFINITE {
                let finding = format!("`is_dead_end` is true, but {}", self.witness(node));
                return Err(self.subject.fault(Law::DeadEnd, node, finding));
            }
            if !self.space.is_frontier(node) {
                report.count(Law::DeadEnd);
            }
        }
        Ok(())
    }

    pub(super) fn check_solvability(&self, claim: Solvability, report: &mut Report) -> Verdict {
        let is_solvable = self.distances.most[0] != INFINITE;
        let finding = match claim {
            Solvability::Unknown => return Ok(()),
            _ if !is_solvable && self.distances.exact(0).is_none() => return Ok(()),
            Solvability::Solvable if !is_solvable => {
                let states = self.space.nodes.len();
                format!("it says `Solvable`, but none of the {states} states is a goal")
            }
            Solvability::Unsolvable if is_solvable => {
                format!("it says `Unsolvable`, but {}", self.witness(0))
            }
            _ => {
                report.count(Law::Solvability);
                return Ok(());
            }
        };
        Err(self.subject.fault(Law::Solvability, 0, finding))
    }

    pub(super) fn check_acyclic(&self, report: &mut Report) -> Verdict {
        report.count(Law::Acyclic);
        self.space.find_cycle(&|node| self.space.edges_from(node)).map_or(
            Ok(()),
            |(node, cycle)| {
                let finding = format!("{} leads back to this state", self.subject.spell(&cycle));
                Err(self.subject.fault(Law::Acyclic, node, finding))
            },
        )
    }

    pub(super) fn check_forced_moves(&self, report: &mut Report) -> Verdict {
        let Self { subject, space, distances } = *self;
        for forced in space.nodes.iter().filter_map(|node| node.forced) {
            let edge = &space.edges[forced];
            let least = add(edge.cost, distances.least[edge.to]);
            if least > distances.most[edge.from] {
                let (name, witness) = (subject.spell(&[forced]), self.witness(edge.from));
                let finding =
                    format!("{name} is forced, and with it {}, but {witness}", at_least(least));
                return Err(subject.fault(Law::Forced, edge.from, finding));
            }
            if distances.most[edge.from] != INFINITE {
                report.count(Law::Forced);
            }
        }
        let forced_from = |node: usize| space.nodes[node].forced.map_or(0..0, |e| e..e + 1);
        space.find_cycle(&forced_from).map_or(Ok(()), |(node, cycle)| {
            let finding = format!("the forced moves {} repeat for ever", subject.spell(&cycle));
            Err(subject.fault(Law::Forced, node, finding))
        })
    }

    /// Visits each of the `next` edges that engines leave out after `last` for the sake of the other
    /// order.
    fn for_each_swapped_out(&self, last: usize, next: Range<usize>, visit: &mut dyn FnMut(usize)) {
        let edge = &self.space.edges[last];
        if [edge.from, edge.to].iter().all(|&node| self.space.nodes[node].forced.is_none()) {
            self.subject.for_each_swapped(last, next, visit);
        }
    }

    fn is_swapped_out(&self, last: usize, next: usize) -> bool {
        let mut is_swapped = false;
        self.for_each_swapped_out(last, next..next + 1, &mut |_| is_swapped = true);
        is_swapped
    }

    pub(super) fn check_swaps(&self, report: &mut Report) -> Verdict {
        self.try_each_swap(&mut |last, next| {
            report.count(Law::Swap);
            let Some(flaw) = self.flaw_of_swap(last, next) else { return Ok(()) };
            let moves = self.subject.spell(&[last, next]);
            let finding = format!("{moves} is left out, but the other order {flaw}");
            Err(self.subject.fault(Law::Swap, self.space.edges[last].from, finding))
        })
    }

    /// The edge from `node` with the move of `edge`.
    pub(super) fn same_move_from(&self, node: usize, edge: usize) -> Option<usize> {
        let edges = self.space.edges_from(node);
        let is_same = |&own: &usize| self.subject.is_same_move(own, edge);
        // Nearby states tend to list their moves alike, so the search goes back from the same place.
        let place = edge - self.space.edges_from(self.space.edges[edge].from).start;
        let split = edges.end.min(edges.start + place + 1);
        (edges.start..split).rfind(is_same).or_else(|| (split..edges.end).find(is_same))
    }

    /// Visits the pairs of edges that engines leave out for the sake of the other order.
    pub(super) fn try_each_swap(&self, visit: &mut dyn FnMut(usize, usize) -> Verdict) -> Verdict {
        let (space, mut swapped) = (self.space, Vec::new());
        let is_searched = |node: usize| !space.is_frontier(node) && !space.nodes[node].is_dead_end;
        for (last, edge) in space.edges.iter().enumerate() {
            if is_searched(edge.from) && is_searched(edge.to) {
                let edges = space.edges_from(edge.to);
                self.for_each_swapped_out(last, edges, &mut |next| swapped.push(next));
            }
            for next in swapped.drain(..).filter(|&next| !self.subject.undoes(last, next)) {
                visit(last, next)?;
            }
        }
        Ok(())
    }

    /// Why playing `next` before `last` is no substitute, if the visited part shows it.
    fn flaw_of_swap(&self, last: usize, next: usize) -> Option<String> {
        let Self { subject, space, .. } = *self;
        let edges = &space.edges;
        let not_open = Some("cannot be played".to_owned());
        let Some(first) = self.same_move_from(edges[last].from, next) else { return not_open };
        let between = edges[first].to;
        let cost = add(edges[last].cost, edges[next].cost);
        if space.is_frontier(between) || space.nodes[between].is_goal {
            let begun = edges[first].cost;
            return (begun > cost).then(|| format!("costs {begun} or more instead of {cost}"));
        }
        let Some(second) = self.same_move_from(between, last) else { return not_open };
        let other_cost = add(edges[first].cost, edges[second].cost);
        let (end, other_end) = (edges[next].to, edges[second].to);
        if other_cost > cost {
            Some(format!("costs {other_cost} instead of {cost}"))
        } else if end == other_end {
            (other_cost == cost && self.is_swapped_out(first, second))
                .then(|| "is left out too".to_owned())
        } else {
            (!dominates(subject, other_end, end)).then(|| {
                let (state, other) = (subject.state_text(end), subject.state_text(other_end));
                format!("reaches {other}, which neither is nor dominates {state}")
            })
        }
    }

    /// Rules that are each sound can still leave out all cheapest solutions between them. What is
    /// left out depends on the last move, so this is Dijkstra's algorithm over edges.
    pub(super) fn check_rules_together(&self, report: &mut Report) -> Verdict {
        let Self { subject, space, distances } = *self;
        if distances.most[0] == INFINITE {
            return Ok(());
        }
        report.count(Law::Pruning);
        let mut is_reached = vec![false; space.edges.len()];
        let mut open = BinaryHeap::from([Reverse((0, None::<usize>))]);
        let least = loop {
            let Some(Reverse((cost, last))) = open.pop() else { break INFINITE };
            let place = last.map_or(0, |last| space.edges[last].to);
            let node = &space.nodes[place];
            if node.is_goal || space.is_frontier(place) {
                break cost;
            }
            for next in node.forced.map_or(space.edges_from(place), |edge| edge..edge + 1) {
                let is_left_out = |last| {
                    node.forced.is_none()
                        && (subject.undoes(last, next) || self.is_swapped_out(last, next))
                };
                // An edge costs the same after any other, so its first offer is its cheapest.
                if !is_reached[next] && !last.is_some_and(is_left_out) {
                    is_reached[next] = true;
                    open.push(Reverse((add(space.edges[next].cost, cost), Some(next))));
                }
            }
        };
        if least <= distances.most[0] {
            return Ok(());
        }
        let finding = format!(
            "with `forced`, `undo` and `is_better_swapped` {}, but {}",
            at_least(least),
            self.witness(0)
        );
        Err(subject.fault(Law::Pruning, 0, finding))
    }
}
