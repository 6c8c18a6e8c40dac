//! Layer-by-layer search, which the beams and branch and bound are made of.
//!
//! A layer holds the states after the same number of *chosen* moves: forced moves are played at
//! once. If the puzzle measures its progress, a layer holds the states of equal progress instead.
//! Work within a layer is spread over threads, but its result does not depend on them.

mod batches;
mod expand;
mod history;
mod incremental;
mod maximal;
mod monotonic;
mod select;
mod shortlist;
mod stall;
mod sweep;
mod waiting;

pub(super) use expand::with_forced_moves;
pub(super) use monotonic::monotonic_beam;
pub(super) use sweep::Sweep;

use crate::{Cost, Heuristic, Lease, Monitor, Puzzle, Search, State, Stop, store::Trail};

/// The widest beam: nodes are numbered with 32 bits.
pub(super) const MAX_WIDTH: usize = 1 << 30;

/// Runs one beam from the start.
pub(super) fn beam<P: Puzzle>(
    search: &Search<P>,
    ranking: &dyn Heuristic<P>,
    width: usize,
) -> Result<(), Stop> {
    beam_with_patience(search, ranking, width, None)
}

/// Runs one beam from the start, and gives it up if it comes no nearer to a goal for `patience` layers.
pub(super) fn beam_with_patience<P: Puzzle>(
    search: &Search<P>,
    ranking: &dyn Heuristic<P>,
    width: usize,
    patience: Option<usize>,
) -> Result<(), Stop> {
    let packing = search.puzzle().packing();
    let sweep = Sweep::from_start(search, &packing, ranking, Some(width.max(1)))?;
    sweep.with_patience(patience).finish(&mut Trail::new(search))
}

/// Runs one beam on from the state after `part` of `parts` of the best solution, if there is one.
pub(super) fn beam_from_best<P: Puzzle>(
    search: &Search<P>,
    ranking: &dyn Heuristic<P>,
    width: usize,
    patience: Option<usize>,
    (part, parts): (usize, usize),
) -> Result<(), Stop> {
    let chosen = expand::without_forced_moves(search, search.best_actions().unwrap_or_default());
    let kept = chosen.len() * part / parts;
    // A short solution has fewer states than parts.
    if kept == chosen.len() * (part - 1) / parts || search.is_decided() {
        return Ok(());
    }
    let (packing, mut trail) = (search.puzzle().packing(), Trail::new(search));
    let sweep = Sweep::from_start(search, &packing, ranking, Some(width))?;
    sweep.with_patience(patience).after(&chosen[..kept], &mut trail)?.finish(&mut trail)
}

#[derive(Clone)]
struct Node<S, A> {
    state: S,
    cost: Cost,
    /// No solution through this node is cheaper.
    bound: Cost,
    /// The parent's place in the layer before.
    parent: u32,
    /// The node's number in the trail once it is kept, and until then its parent's.
    number: u32,
    /// The chosen move that led here.
    action: Option<A>,
    /// Whether no forced move followed it.
    is_direct: bool,
}

type NodeOf<P> = Node<<P as Puzzle>::State, <P as Puzzle>::Action>;

/// The start after its forced moves, unless they solve the puzzle.
#[inline(never)]
fn root<P: Puzzle>(search: &Search<P>) -> Result<Option<NodeOf<P>>, Stop> {
    let mut root = Node {
        state: search.puzzle().start(),
        cost: 0,
        bound: 0,
        parent: 0,
        number: 0,
        action: None,
        is_direct: false,
    };
    if expand::play_forced_moves(search, &mut root)? {
        search.report(expand::with_forced_moves(search, Vec::new()));
        return Ok(None);
    }
    Ok(Some(root))
}

/// Nodes, and the claim on their memory.
struct Layer<P: Puzzle> {
    nodes: Vec<NodeOf<P>>,
    lease: Lease,
}

impl<P: Puzzle> Layer<P> {
    fn new(monitor: &Monitor) -> Self {
        Self { nodes: Vec::new(), lease: monitor.lease() }
    }

    /// Copies of `nodes`, in a layer of just their size.
    #[inline(never)]
    fn copied(monitor: &Monitor, nodes: &[&NodeOf<P>]) -> Result<Self, Stop> {
        let mut layer = Self::new(monitor);
        layer.lease.reserve(&mut layer.nodes, nodes.len())?;
        for (count, &node) in nodes.iter().enumerate() {
            poll_now_and_then::<P>(monitor, count)?;
            layer.lease.grow(node.state.heap_bytes())?;
            layer.nodes.push(node.clone());
        }
        Ok(layer)
    }

    /// Gives each node its number in `trail`.
    fn enter(&mut self, trail: &mut Trail<P::Action>) -> Result<(), Stop> {
        for node in &mut self.nodes {
            let action = node.action.expect("only the root has no move");
            node.number = trail.push(node.number, action)?;
        }
        Ok(())
    }
}

/// How many nodes make one thread's task: enough to fill batches, few enough to stay in cache.
const fn task_size<P: Puzzle>() -> usize {
    let fitting = (1 << 17) / size_of::<NodeOf<P>>();
    if fitting > 256 { fitting.next_multiple_of(256) } else { 256 }
}

/// Polls once a task's worth of nodes, in a pass that expands none.
#[inline(always)]
fn poll_now_and_then<P: Puzzle>(monitor: &Monitor, count: usize) -> Result<(), Stop> {
    if (count + 1).is_multiple_of(task_size::<P>()) { monitor.poll() } else { Ok(()) }
}

/// Whether states are dropped in favour of others, by features or by resources.
#[inline(always)]
fn has_dominance<P: Puzzle>(search: &Search<P>) -> bool {
    let puzzle = search.puzzle();
    (puzzle.dominance().is_some() || puzzle.resources().is_some()) && search.pruning().dominance
}
