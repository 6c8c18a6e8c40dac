//! From the nodes of one layer to the candidates for the next.

use super::{Layer, Node, NodeOf, has_dominance, task_size};
use crate::{
    Cost, INFINITE, Meter, MoveFilter, Puzzle, Search, State, Stop,
    rules::{has_no_cycles, outlined},
    simd::vectorized,
    store::Trail,
};

/// What some parents gave.
struct Successors<P: Puzzle> {
    candidates: Layer<P>,
    /// The first of the cheapest goals.
    goal: Option<NodeOf<P>>,
}

/// The rules for expanding one layer.
pub(super) struct Expansion<'a, P: Puzzle> {
    pub(super) search: &'a Search<'a, P>,
    /// The layer before, while moves that are better swapped may be left out.
    pub(super) grandparents: Option<&'a [NodeOf<P>]>,
    pub(super) uses_undo: bool,
    /// Fixed for the layer, so that the result does not depend on the order of the work.
    pub(super) ceiling: Cost,
    /// Whether the bound can prune or prove anything.
    pub(super) is_bounded: bool,
}

impl<P: Puzzle> Expansion<'_, P> {
    /// The children of `layer`, in order. Reports the best goal among them, even when stopped.
    pub(super) fn children(
        &self,
        layer: &[NodeOf<P>],
        trail: &Trail<P::Action>,
    ) -> Result<Vec<Layer<P>>, Stop> {
        let search = self.search;
        let tasks = layer.chunks(task_size::<P>());
        let no_successors = |_| Successors { candidates: Layer::new(search), goal: None };
        let mut parts: Vec<Successors<P>> = tasks.clone().map(no_successors).collect();
        let expanded = search.cores().for_each(
            tasks.zip(&mut parts).enumerate(),
            |(task, (parents, successors))| {
                self.expand(parents, task * task_size::<P>(), successors)
            },
        );
        let goals = parts.iter().filter_map(|successors| successors.goal.as_ref());
        if let Some(goal) = goals.min_by_key(|goal| goal.cost) {
            report_goal(search, goal, trail);
        }
        expanded.map(|()| parts.into_iter().map(|successors| successors.candidates).collect())
    }

    /// Adds to `successors` the children of `parents` that could lead to a solution below the ceiling.
    /// The first parent has place `offset` in its layer.
    fn expand(
        &self,
        parents: &[NodeOf<P>],
        offset: usize,
        successors: &mut Successors<P>,
    ) -> Result<(), Stop> {
        vectorized(
            #[inline(always)]
            || {
                let (search, puzzle) = (self.search, self.search.puzzle());
                let batch_size = search.bound().properties().batch_size;
                let mut meter = search.meter();
                // Small layers would spend a twentieth of their time on growing the vector.
                let Layer { nodes, lease } = &mut successors.candidates;
                lease.reserve(nodes, (4 * parents.len()).min(batch_size))?;
                // The candidates from here on wait for their bounds.
                let mut waiting = 0;
                for (place, parent) in parents.iter().enumerate() {
                    if parent.bound >= self.ceiling {
                        continue;
                    }
                    meter.expand()?;
                    let filter = self.filter(parent);
                    for action in puzzle.actions(&parent.state) {
                        if filter.rules_out(puzzle, &parent.state, action) {
                            continue;
                        }
                        meter.generate(1);
                        meter.poll_if_slow::<P::State>()?;
                        let mut child = Node {
                            state: parent.state.clone(),
                            cost: parent.cost,
                            bound: parent.bound,
                            parent: (offset + place) as u32,
                            number: parent.number,
                            action: Some(action),
                            is_direct: true,
                        };
                        puzzle.apply(&mut child.state, action);
                        if search.is_dead_end(&child.state) {
                            continue;
                        }
                        let step = search.cost_to(&parent.state, action, &child.state);
                        child.cost = search.add(parent.cost, step);
                        let Layer { nodes, lease } = &mut successors.candidates;
                        lease.push(nodes, child)?;
                        if nodes.len() - waiting == batch_size {
                            waiting = self.prune_batch(successors, waiting, &meter)?;
                        }
                    }
                }
                self.prune_batch(successors, waiting, &meter).map(drop)
            },
        )
    }

    #[inline(always)]
    fn filter(&self, node: &NodeOf<P>) -> MoveFilter<'_, P> {
        let grandparents = self.grandparents.filter(|_| node.is_direct);
        self.search
            .moves_after(node.action.filter(|_| node.is_direct && self.uses_undo))
            .with_swaps(grandparents.map(|layer| &layer[node.parent as usize].state))
    }

    /// Bounds the candidates from `waiting` on, plays the forced moves of those that pass, and
    /// takes out the goals. Gives the number of candidates left.
    #[inline(never)]
    fn prune_batch(
        &self,
        successors: &mut Successors<P>,
        waiting: usize,
        meter: &Meter,
    ) -> Result<usize, Stop> {
        let (search, puzzle) = (self.search, self.search.puzzle());
        let Layer { nodes, lease } = &mut successors.candidates;
        let mut estimates = vec![0; nodes.len() - waiting];
        if self.is_bounded && !estimates.is_empty() {
            let states = Vec::from_iter(nodes[waiting..].iter().map(|node| &node.state));
            search.bound().estimate_batch(puzzle, &states, &mut estimates);
        }
        search.poll()?;
        vectorized(
            #[inline(always)]
            || {
                let mut kept = waiting;
                for (place, &estimate) in (waiting..).zip(&estimates) {
                    let node = &mut nodes[place];
                    node.bound = node.bound.max(search.add_estimate(node.cost, estimate));
                    if node.bound >= self.ceiling {
                        continue;
                    }
                    meter.poll_if_slow::<P::State>()?;
                    let is_goal = play_forced_moves(search, node)?;
                    if node.bound >= self.ceiling {
                        continue;
                    }
                    if !is_goal {
                        lease.grow(node.state.heap_bytes())?;
                        nodes.swap(kept, place);
                        kept += 1;
                    } else if successors.goal.as_ref().is_none_or(|goal| node.cost < goal.cost) {
                        successors.goal = Some(node.clone());
                    }
                }
                nodes.truncate(kept);
                Ok(kept)
            },
        )
    }
}

/// The move to play at once in `state`.
///
/// A free forced move on a free cycle can lead away from every solution. The law rules that out
/// along one solution from the start, but dominance changes to others, so there it is not played.
#[inline(always)]
fn forced<P: Puzzle>(search: &Search<P>, state: &P::State) -> Option<P::Action> {
    let puzzle = search.puzzle();
    let is_safe = has_no_cycles(puzzle, state) || !has_dominance(search);
    search
        .pruning()
        .forced_in(puzzle, state)
        .filter(|&action| is_safe || puzzle.cost(state, action) > 0)
}

/// Plays forced moves for as long as there are any. Tells whether that ends in a goal.
#[inline(always)]
pub(super) fn play_forced_moves<P: Puzzle>(
    search: &Search<P>,
    node: &mut NodeOf<P>,
) -> Result<bool, Stop> {
    let puzzle = search.puzzle();
    for played in 0.. {
        if puzzle.is_goal(&node.state) {
            return Ok(true);
        }
        let Some(action) = forced(search, &node.state) else { break };
        super::poll_now_and_then::<P>(search, played)?;
        node.cost = search.add(node.cost, search.cost(&node.state, action));
        node.bound = node.bound.max(node.cost);
        node.is_direct = false;
        puzzle.apply(&mut node.state, action);
        if search.is_dead_end(&node.state) {
            node.bound = INFINITE;
            break;
        }
    }
    Ok(false)
}

/// Reports the way to `goal`, whose parent is in `trail`.
pub(super) fn report_goal<P: Puzzle>(
    search: &Search<P>,
    goal: &NodeOf<P>,
    trail: &Trail<P::Action>,
) {
    let mut chosen = trail.path(goal.number);
    chosen.extend(goal.action);
    search.report(with_forced_moves(search, chosen));
}

/// The whole solution that the `chosen` moves stand for, with the forced ones put back.
pub(in crate::engines) fn with_forced_moves<P: Puzzle>(
    search: &Search<P>,
    chosen: Vec<P::Action>,
) -> Vec<P::Action> {
    let (puzzle, mut chosen) = (search.puzzle(), chosen.into_iter());
    let mut state = puzzle.start();
    let mut actions = Vec::new();
    while !outlined::is_goal(puzzle, &state)
        && let Some(action) = forced(search, &state).or_else(|| chosen.next())
    {
        outlined::apply(puzzle, &mut state, action);
        actions.push(action);
    }
    actions
}

/// The chosen moves of a solution, as far as a beam could have played it. One from another engine may
/// pass a forced move by, play one that is only legal, or go on from a goal.
pub(super) fn without_forced_moves<P: Puzzle>(
    search: &Search<P>,
    actions: Vec<P::Action>,
) -> Vec<P::Action> {
    let puzzle = search.puzzle();
    let (mut state, mut chosen) = (puzzle.start(), Vec::new());
    for action in actions {
        match forced(search, &state) {
            _ if outlined::is_goal(puzzle, &state) => break,
            None if outlined::actions(puzzle, &state).any(|it| it == action) => chosen.push(action),
            Some(forced) if forced == action => {}
            _ => break,
        }
        outlined::apply(puzzle, &mut state, action);
    }
    chosen
}
