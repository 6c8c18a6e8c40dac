//! Counting and drawing a whole state space.

mod one_bit;
mod two_bit;
mod walk;

use std::sync::atomic::AtomicU64;

use zerocopy::{FromBytes, IntoBytes};

#[cfg(feature = "plugin")]
pub(crate) use self::walk::OnEdge;
#[cfg(feature = "analysis")]
pub(crate) use self::walk::Walk;
pub(crate) use self::walk::walk;
use crate::{Monitor, Packing, Puzzle, Solver, Stop};

/// The number of states at each distance, in moves, from the start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exploration {
    /// The counts of the layers that were completed, from the start's on.
    pub layers: Vec<u64>,
    /// What ended the count before the last layer.
    pub stopped_by: Option<Stop>,
}

/// A state space as a petgraph graph. Node 0 is the start.
#[cfg(feature = "state-graph")]
pub type StateGraph<S, A> = petgraph::graph::DiGraph<S, A>;

/// It is told the size of each layer, from the start's on.
pub(crate) type OnLayer<'a> = dyn FnMut(u64) + 'a;

/// The most bytes for a table with a place for every rank.
const MAX_TABLE_BYTES: u64 = 1 << 32;
/// A count that a node limit keeps short is not worth a table with more ranks for each node.
const RANKS_PER_NODE: u64 = 1 << 12;

impl Solver {
    /// Counts the states that can be reached from the start, by depth. It goes on past goals and
    /// dead ends, and prunes nothing. It uses all the cores that it is lent.
    pub fn explore<P: Puzzle>(&self, puzzle: &P) -> Exploration {
        self.explore_watched(puzzle, &mut |_| {})
    }

    pub(crate) fn explore_watched<P: Puzzle>(
        &self,
        puzzle: &P,
        watch: &mut OnLayer,
    ) -> Exploration {
        let (monitor, packing, mut layers) = (Monitor::new(self), puzzle.packing(), Vec::new());
        let on_layer = &mut |count| {
            layers.push(count);
            watch(count);
        };
        let mut lease = monitor.lease();
        let most_ranks = self.limits.nodes.map_or(u64::MAX, |it| it.saturating_mul(RANKS_PER_NODE));
        let mut table = |bits: usize| {
            let ranks = packing
                .ranks()
                .filter(|&it| it as u64 <= most_ranks.min(8 * MAX_TABLE_BYTES / bits as u64))?;
            lease.filled(0u64, ranks.div_ceil(64 / bits)).ok()
        };
        let start = packing.pack(&puzzle.start());
        let has_inverse =
            packing.ranks().is_some() && packing.unrank(packing.rank(&start)).is_some();
        let counted = match (table(1 + usize::from(has_inverse)), has_inverse) {
            (Some(mut table), true) => {
                two_bit::count(puzzle, &packing, &monitor, shared(&mut table), on_layer)
            }
            (Some(mut table), false) => {
                one_bit::count(puzzle, &packing, &monitor, shared(&mut table), on_layer)
            }
            (None, _) => walk(puzzle, &monitor, on_layer, None).stopped_by.map_or(Ok(()), Err),
        };
        Exploration { layers, stopped_by: counted.err() }
    }

    /// The states that can be reached from the start, and all moves between them.
    /// Set a node limit to bound its size.
    #[cfg(feature = "state-graph")]
    pub fn state_graph<P: Puzzle>(
        &self,
        puzzle: &P,
    ) -> Result<StateGraph<P::State, P::Action>, Stop> {
        let monitor = Monitor::new(self);
        let (mut targets, mut lease) = (Vec::new(), monitor.lease());
        let walk =
            walk(puzzle, &monitor, &mut |_| {}, Some(&mut |_, to| lease.push(&mut targets, to)));
        walk.stopped_by.map_or(Ok(()), Err)?;
        let mut graph = StateGraph::with_capacity(walk.count as usize, targets.len());
        for number in 0..walk.count {
            graph.add_node((walk.state)(number).typed::<P::State>().clone());
        }
        let mut targets = targets.into_iter();
        for from in graph.node_indices() {
            let actions = crate::rules::outlined::legal_actions(puzzle, &graph[from]);
            for (action, to) in actions.zip(&mut targets) {
                graph.add_edge(from, to.into(), action);
            }
        }
        Ok(graph)
    }
}

fn shared(words: &mut [u64]) -> &[AtomicU64] {
    <[AtomicU64]>::mut_from_bytes(words.as_mut_bytes()).expect("the words are aligned")
}
