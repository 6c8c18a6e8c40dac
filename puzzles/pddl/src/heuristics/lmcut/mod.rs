//! The landmark-cut heuristic (Helmert and Domshlak, 2009), with the quick cuts and the tie-breaking of
//! Lauer and Fickert (2020).
//!
//! Each round finds a set of actions of which every plan has one. It adds the least of their costs to the
//! estimate, and takes that off each of them, until the relaxed goal costs nothing. All effects of an
//! action share its cost, so the sum is a lower bound with conditional effects too.
//!
//! One state at a time, this mostly waits for branches that the processor has guessed wrong. So a batch of
//! states goes through the graph together, each in its own lane of a vector.

mod hmax;
mod lanes;
mod rounds;

use std::sync::Arc;

use statewalk_core::{
    Cost, Guarantee, Heuristic, Lease, Monitor, Properties, Puzzle, Scratch, Stop, simd::vectorized,
};

use self::{
    lanes::{LANES, Lane, Lanes},
    rounds::Rounds,
};
use super::{
    exploration::{Combine, Exploration},
    relaxation::Relaxation,
};
use crate::{Facts, Task, lists::Lists};

/// The relaxation, as the rounds read it.
struct Layout {
    graph: Arc<Relaxation>,
    /// The conjunction and the target of each edge of an action.
    edges: Lists<(u32, u32)>,
    /// The members of each conjunction, in the order in which equally dear ones are chosen.
    ranked_members: Lists<u32>,
    /// A large task gives up further rounds, so that an estimate takes a fraction of a second.
    most_rounds: usize,
}

struct LandmarkCut<T> {
    layout: Layout,
    scratch: Scratch<Rounds<T>>,
    _lease: Lease,
}

/// The heuristic, with the narrowest lanes that leave room for costs well above the goal's at the start.
pub(super) fn landmark_cut(
    task: &Task,
    monitor: &Monitor,
) -> Result<Box<dyn Heuristic<Task>>, Stop> {
    let graph = Relaxation::of(task, monitor)?;
    let at_start =
        Exploration::new(&graph).run(&graph, &task.start(), Combine::Max, |edge| edge.cost);
    let dearest_action = graph.costs.iter().copied().max().unwrap_or(0);
    let highest = at_start.unwrap_or(0).saturating_mul(3).saturating_add(dearest_action);
    let layout = Layout::new(graph);
    match highest {
        ..0xff => LandmarkCut::<u8>::boxed(layout, monitor),
        0xff..0xffff => LandmarkCut::<u16>::boxed(layout, monitor),
        _ => LandmarkCut::<u32>::boxed(layout, monitor),
    }
}

impl Layout {
    const MOST_STEPS: usize = 1 << 23;

    fn new(graph: Arc<Relaxation>) -> Self {
        let all = graph
            .edges
            .iter()
            .zip(0..)
            .flat_map(|(edges, from)| edges.iter().map(move |it| (from, it)));
        let edges = all.clone().map(|(from, edge)| (edge.action, (from, edge.target)));
        // A proposition with no free edge ends the zone, and one with few edges keeps the cut small.
        let is_free = |&(_, action): &(u32, u32)| graph.costs[action as usize] == 0;
        let ranks =
            Vec::from_iter(graph.achievers.iter().map(|it| (it.iter().any(is_free), it.len())));
        let (mut ranked_members, mut ranked) = (Lists::default(), Vec::new());
        for members in graph.members.iter() {
            members.clone_into(&mut ranked);
            ranked.sort_by_key(|&member| ranks[member as usize]);
            ranked_members.push(ranked.iter().copied());
        }
        Self {
            edges: Lists::grouped(graph.costs.len() as u32, edges),
            most_rounds: Self::MOST_STEPS / all.count().max(1),
            ranked_members,
            graph,
        }
    }
}

impl<T: Lane> LandmarkCut<T> {
    fn boxed(layout: Layout, monitor: &Monitor) -> Result<Box<dyn Heuristic<Task>>, Stop> {
        let graph = &layout.graph;
        let vectors =
            3 * graph.literals.len() + graph.members.len() as usize + 2 * graph.costs.len();
        let mut lease = monitor.lease();
        lease.grow(
            vectors * (size_of::<Lanes<T>>() + 8)
                + layout.edges.bytes()
                + layout.ranked_members.bytes(),
        )?;
        Ok(Box::new(Self { layout, scratch: Scratch::default(), _lease: lease }))
    }
}

impl<T: Lane> Heuristic<Task> for LandmarkCut<T> {
    fn estimate(&self, task: &Task, state: &Facts) -> Cost {
        let mut estimate = [0];
        self.estimate_batch(task, &[state], &mut estimate);
        estimate[0]
    }

    #[inline(never)]
    fn estimate_batch(&self, _: &Task, states: &[&Facts], estimates: &mut [Cost]) {
        let run = |rounds: &mut Rounds<T>| {
            for (states, estimates) in states.chunks(LANES).zip(estimates.chunks_mut(LANES)) {
                vectorized(
                    #[inline(always)]
                    || rounds.run(&self.layout, states, estimates),
                );
            }
        };
        self.scratch.with(|| Rounds::new(&self.layout), run);
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Admissible
    }

    fn properties(&self) -> Properties {
        super::slow().with_batch_size(LANES).with_batches_preferred(true)
    }
}
