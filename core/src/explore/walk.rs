//! Breadth-first search with a table of all states.

use super::OnLayer;
use crate::{
    Monitor, Packing, Puzzle, Stop,
    rules::{boxed::BoxedState, outlined},
    store::{StateSet, Wavefront},
};

/// It is told of each move by the numbers of its two states. States come in the order of their
/// numbers, and the moves of each in the order of its legal ones.
pub(crate) type OnEdge<'a> = dyn FnMut(u32, u32) -> Result<(), Stop> + 'a;

/// The states that a walk met, numbered as they came.
#[cfg_attr(not(any(feature = "analysis", feature = "state-graph")), expect(dead_code))]
pub(crate) struct Walk<'a> {
    pub(crate) count: u32,
    pub(crate) state: Box<dyn Fn(u32) -> BoxedState + 'a>,
    /// The limit that came before the last state.
    pub(crate) stopped_by: Option<Stop>,
}

#[inline(never)]
pub(crate) fn walk<'a, P: Puzzle>(
    puzzle: &'a P,
    monitor: &'a Monitor,
    on_layer: &mut OnLayer,
    mut on_edge: Option<&mut OnEdge>,
) -> Walk<'a> {
    let (packing, mut states) = (puzzle.packing(), StateSet::new(monitor));
    let mut fill = || {
        states.insert(packing.pack(&puzzle.start()))?;
        let mut layer = 0..1;
        while !layer.is_empty() {
            on_layer(layer.len() as u64);
            while !layer.is_empty() {
                let known = on_edge.is_none().then_some(&states);
                let wavefront =
                    Wavefront::new(monitor, &mut layer, known, &|parents, meter, children| {
                        for from in parents {
                            meter.expand()?;
                            let state = packing.unpack(states.get(from));
                            for &action in outlined::legal_actions(puzzle, &state).as_slice() {
                                let child = outlined::successor(puzzle, &state, action);
                                // With the move as well, the code of `bfs`'s wavefront serves here too.
                                children.push(packing.pack(&child), (from, action))?;
                            }
                        }
                        Ok(())
                    })?;
                wavefront.insert(monitor, &mut states, |(from, _), (to, _)| {
                    on_edge.as_mut().map_or(Ok(()), |on_edge| on_edge(from, to))
                })?;
            }
            layer = layer.end..states.len();
        }
        Ok(())
    };
    let (stopped_by, count) = (fill().err(), states.len());
    let state = Box::new(move |number| BoxedState::new(packing.unpack(states.get(number))));
    Walk { count, state, stopped_by }
}
