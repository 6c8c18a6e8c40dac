//! Breadth-first search.

use std::{
    ops::Range,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use crate::{
    Cost, Engine, Heuristic, INFINITE, Meter, Monitor, Packing, Puzzle, Search, State, Stop,
    rules::{
        boxed::{self, BoxedAction, BoxedRules, BoxedState},
        outlined, successor,
    },
    store::{Children, Classes, CostTable, StateSet, Trail, Wavefront},
};

engine! {
    /// Breadth-first search: the fewest moves, and among those the first in the puzzle's move order.
    ///
    /// It stores every state. It plays no forced moves and uses no dominance, since either could pick
    /// another of the shortest solutions. It proves a solution optimal only if each of its moves is
    /// as cheap as any that it met.
    pub struct Bfs("bfs", Unused) {}
}

impl Engine for Bfs {
    fn search<P: Puzzle, H: Heuristic<P>>(&self, search: &Search<P>, _: &H) -> Result<(), Stop> {
        if let End::TooDear = breadth_first(search)? {
            let cost_of = |state: &BoxedState, action: &BoxedAction| {
                search.outlined_cost(state.typed(), action.typed())
            };
            if let Some(actions) = within_ceiling(search, search.puzzle(), &cost_of)? {
                search.report(BoxedAction::typed_list(&actions));
            }
        }
        Ok(())
    }
}

enum End {
    Done,
    /// The shortest solution breaks the cost limit, or its cost overflows.
    TooDear,
}

#[inline(never)]
fn breadth_first<P: Puzzle>(search: &Search<P>) -> Result<End, Stop> {
    let puzzle = search.puzzle();
    let packing = puzzle.packing();
    let (mut trail, mut lease) = (Trail::new(search), search.lease());
    // Numbered in the order of their discovery, the states are also the queue.
    let (mut states, classes) = (StateSet::new(search), Classes::new(search));
    states.insert(packing.pack(&classes.representative(puzzle.start())))?;
    // Of each class, the state that was met first is the one to go on from: that keeps the moves.
    let mut first_met = vec![packing.pack(&puzzle.start())];
    let (mut layer, mut depth): (_, Cost) = (0..1, 0);
    let cheapest_move = AtomicU64::new(INFINITE);

    while !layer.is_empty() {
        // The first node with a move into a goal, and that move.
        let goal = Mutex::new(None::<(u32, P::Action)>);
        let mut is_solved = false;
        while !(layer.is_empty() || is_solved && search.is_decided()) {
            let expand = |parents: Range<u32>, meter: &mut Meter, children: &mut Children<_, _>| {
                let mut cheapest = INFINITE;
                // Once there is a solution, the rest of the layer matters only for the proof.
                let mut is_past_goal = is_solved;
                for node in parents {
                    let state = packing.unpack(match classes.is_merging() {
                        true => &first_met[node as usize],
                        false => states.get(node),
                    });
                    if !is_past_goal {
                        meter.expand()?;
                    } else if node % 64 == 0 {
                        search.poll()?;
                    }
                    let undo = search.pruning().undo_of(puzzle, trail.last_action(node));
                    for action in puzzle.actions(&state) {
                        cheapest = cheapest.min(search.cost(&state, action));
                        if is_past_goal || Some(action) == undo {
                            continue;
                        }
                        meter.generate(1);
                        let child = successor(puzzle, &state, action);
                        if puzzle.is_goal(&child) {
                            is_past_goal = true;
                            let mut goal = goal.lock().expect("no comparison panicked");
                            *goal = goal.filter(|first| first.0 < node).or(Some((node, action)));
                        } else if !search.is_dead_end(&child) {
                            children.push(
                                packing.pack(&classes.representative(child)),
                                (node, action),
                            )?;
                        }
                    }
                }
                cheapest_move.fetch_min(cheapest, Relaxed);
                Ok(())
            };
            let wavefront = Wavefront::new(search, &mut layer, Some(&states), &expand);
            if let Some((node, action)) = goal.lock().expect("no comparison panicked").take() {
                is_solved = true;
                let mut actions = trail.path(node);
                actions.push(action);
                search.report(actions);
                if search.own_best_cost().is_none() && wavefront.is_ok() {
                    return Ok(End::TooDear);
                }
            }
            let wavefront = wavefront?;
            if is_solved {
                continue;
            }
            wavefront.insert(search, &mut states, |(parent, action), (_, is_new)| {
                if is_new {
                    trail.push(parent, action)?;
                }
                if is_new && classes.is_merging() {
                    let parent = packing.unpack(&first_met[parent as usize]);
                    let child = packing.pack(&outlined::successor(puzzle, &parent, action));
                    lease.grow(child.heap_bytes())?;
                    lease.push(&mut first_met, child)?;
                }
                Ok(())
            })?;
        }
        if !layer.is_empty() {
            return Ok(End::Done);
        }
        // Every solution begins with `depth` moves from the layers that were seen.
        depth += 1;
        search
            .raise_lower_bound(depth.saturating_mul(cheapest_move.load(Relaxed)).min(INFINITE - 1));
        layer = layer.end..states.len();
        if is_solved || (search.is_decided() && !layer.is_empty()) {
            return Ok(End::Done);
        }
    }
    search.raise_lower_bound(INFINITE);
    Ok(End::Done)
}

/// The fewest moves that cost less than the ceiling. A longer path to a state may be the one that
/// stays below it, so a state is queued again whenever it is reached more cheaply (Bellman-Ford).
///
/// It is seldom needed, so it works on boxed states and is compiled once.
fn within_ceiling(
    monitor: &Monitor,
    puzzle: &dyn BoxedRules,
    cost_of: &dyn Fn(&BoxedState, &BoxedAction) -> Cost,
) -> Result<Option<Vec<BoxedAction>>, Stop> {
    let ceiling = monitor.ceiling();
    let (mut meter, mut lease) = (monitor.meter(), monitor.lease());
    // The trail has each move's place among its state's.
    let (mut costs, mut trail) = (CostTable::new(monitor), Trail::new(monitor));
    costs.improve(puzzle.pack(&puzzle.start()), 0)?;
    // For each node of the trail, the number of its state and its cost.
    let mut queue = vec![(0, 0)];
    let mut node = 0;
    while let Some(&(number, cost)) = queue.get(node as usize) {
        meter.expand()?;
        let state = puzzle.unpack(costs.states().get(number));
        for (place, action) in (0..).zip(&puzzle.actions(&state)) {
            meter.generate(1);
            let child = boxed::successor(puzzle, &state, action);
            let cost = monitor.add(cost, cost_of(&state, action));
            if cost >= ceiling || monitor.pruning().dead_ends && puzzle.is_dead_end(&child) {
                continue;
            }
            if puzzle.is_goal(&child) {
                let places = [trail.path(node), vec![place]].concat();
                return Ok(Some(boxed::actions_at(puzzle, &places)));
            }
            let packed = puzzle.pack(&child);
            let number = costs.states().find(&packed).unwrap_or(costs.states().len());
            if costs.improve(packed, cost)? {
                trail.push(node, place)?;
                lease.push(&mut queue, (number, cost))?;
            }
        }
        node += 1;
    }
    monitor.raise_lower_bound(ceiling);
    Ok(None)
}
