//! Depth-first search under a threshold on cost plus estimate, which iterative deepening repeats.

mod budgeted;
mod by_cosets;
mod dive;
mod listed;
mod reachability;
mod repeats;
mod split;

use std::sync::atomic::AtomicBool;

use self::{
    by_cosets::ByCosets,
    dive::{Descend, Dive},
    reachability::Reachability,
    repeats::Cycles,
    split::Share,
};
use crate::{
    Cost, Guarantee, Heuristic, INFINITE, Monitor, PhaseEnd, Puzzle, Search, Solvability, Stop,
    control::{Budget, Interlude},
    rules::{boxed::BoxedAction, has_no_cycles},
    store::Sequences,
};

/// Threads pay only after an iteration with this many expansions.
const MIN_SHARED_WORK: u64 = 20_000;
const TABLE_FOR_FREE_MOVES: usize = 1 << 20;
/// The sequences that are tried at first, and the expansions that earn each further one.
const FIRST_SEQUENCES: usize = 400;
const WORK_PER_SEQUENCE: u64 = 4;

/// How the search under one threshold ended.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// At the first solution in move order.
    Solved,
    /// With all searched, after so many expansions. No solution but those that were reported has a
    /// cost plus estimate below `floor`.
    Exhausted { floor: Cost, expanded: u64 },
    /// Out of nodes, as it would be under any threshold from `highest` on.
    OverBudget { highest: Cost },
}

/// What an engine needs to choose thresholds, which is the same for every puzzle.
pub(super) struct Passes<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) is_admissible: bool,
    pub(super) initial_estimate: Cost,
    run: &'a mut dyn FnMut(Cost, Option<u64>) -> Result<Pass, Stop>,
    interlude: Option<&'a Interlude<'a>>,
    /// The nodes of the last two passes, the later one first.
    recent: [u64; 2],
}

impl Passes<'_> {
    /// Searches every path whose cost plus estimate stays within `threshold`, and proves what
    /// follows. With `most_nodes` and an admissible heuristic it goes on past solutions, alone.
    pub(super) fn run(&mut self, threshold: Cost, most_nodes: Option<u64>) -> Result<Pass, Stop> {
        let pass = match self.interlude {
            Some(interlude) => self.run_after_pause(threshold, interlude),
            None => (self.run)(threshold, most_nodes),
        };
        self.monitor.end_iteration(threshold);
        if let Ok(Pass::Exhausted { floor, .. }) = pass {
            self.prove(floor);
        }
        pass
    }

    /// Threads cannot pause within a pass. So a pass that grows far more than expected is given up,
    /// and begun again after another pause.
    fn run_after_pause(&mut self, threshold: Cost, interlude: &Interlude) -> Result<Pass, Stop> {
        const LEAST_NODES: u64 = 1 << 15;
        const MOST_GROWTH: u64 = 32;
        let monitor = self.monitor;
        loop {
            let [last, earlier] = self.recent;
            interlude(last.saturating_mul((last / earlier.max(1)).clamp(1, MOST_GROWTH / 4)))?;
            if monitor.is_decided() {
                return Ok(Pass::Exhausted { floor: monitor.lower_bound(), expanded: 0 });
            }
            let threshold = threshold.min(self.highest_threshold());
            let budget = Budget::Rough(last.saturating_mul(MOST_GROWTH).max(LEAST_NODES));
            let (before, mut pass) = (monitor.expanded(), Pass::Solved);
            let end = monitor
                .run_phase("", budget, &mut || (self.run)(threshold, None).map(|it| pass = it))?;
            self.recent = [monitor.expanded() - before, last];
            if end != PhaseEnd::OutOfNodes {
                return end.into_result().map(|()| pass);
            }
        }
    }

    /// No threshold above this one is of use.
    pub(super) fn highest_threshold(&self) -> Cost {
        if self.is_admissible { self.monitor.ceiling().saturating_sub(1) } else { INFINITE - 1 }
    }

    fn prove(&self, floor: Cost) {
        if self.is_admissible {
            self.monitor.raise_lower_bound(floor.min(self.monitor.best_cost().unwrap_or(INFINITE)));
        }
    }
}

/// Lets `schedule` run passes, with a transposition table of at most `table` states.
pub(super) fn deepen<P: Puzzle, H: Heuristic<P>>(
    search: &Search<P>,
    heuristic: &H,
    table: usize,
    schedule: fn(&mut Passes) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let descend: &Descend<P> = &|dive, state, estimate, budget, undo, came_by| {
        dive.descend(heuristic, state, estimate, budget, undo, came_by)
    };
    run(search, heuristic, descend, table, schedule)
}

#[inline(never)]
fn run<P: Puzzle>(
    search: &Search<P>,
    heuristic: &dyn Heuristic<P>,
    descend: &Descend<P>,
    table: usize,
    schedule: fn(&mut Passes) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut depth_first = DepthFirst::new(search, heuristic, descend, table);
    let (puzzle, packing) = (search.puzzle(), search.puzzle().packing());
    let mut reachability = Reachability::new(search, &packing);
    let mut passes = Passes {
        monitor: search,
        interlude: search.interlude,
        recent: [0; 2],
        is_admissible: heuristic.guarantee().is_admissible(),
        initial_estimate: heuristic.estimate(puzzle, &puzzle.start()),
        run: &mut |threshold, most_nodes| match depth_first.search(threshold, most_nodes)? {
            Pass::Exhausted { expanded, .. } if reachability.rules_out_goal(expanded)? => {
                Ok(Pass::Exhausted { floor: INFINITE, expanded })
            }
            pass => Ok(pass),
        },
    };
    passes.prove(passes.initial_estimate);
    schedule(&mut passes)
}

/// The result of dives that were not aborted.
enum Descent {
    /// The first solution in move order.
    Solved(Vec<BoxedAction>),
    Exhausted {
        /// The least rise of the threshold that would let in more.
        excess: Cost,
        /// What one thread would have counted.
        expanded: u64,
    },
}

/// Why a dive ends without a result.
enum Abort {
    Stopped(Stop),
    /// It met a move whose cost calls for a stronger check.
    Needs(Cycles),
    /// Another thread has ended the iteration at an earlier place.
    Overtaken,
    OverBudget {
        highest: Cost,
    },
}

impl From<Stop> for Abort {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// What one iteration learns for the next.
struct DepthFirst<'a, P: Puzzle> {
    search: &'a Search<'a, P>,
    heuristic: &'a dyn Heuristic<P>,
    guarantee: Guarantee,
    scale: Cost,
    descend: &'a Descend<'a, P>,
    by_cosets: Option<ByCosets<'a>>,
    cycles: Cycles,
    /// The most states in the transposition table.
    table: usize,
    last_expanded: u64,
    /// The automaton of redundant sequences, and how many were tried for it.
    sequences: Option<Sequences<P::Action>>,
    tried_sequences: usize,
    /// Whether dives had better start on a large stack, than change to one below many nodes.
    is_deep: AtomicBool,
}

impl<'a, P: Puzzle> DepthFirst<'a, P> {
    fn new(
        search: &'a Search<P>,
        heuristic: &'a dyn Heuristic<P>,
        descend: &'a Descend<'a, P>,
        table: usize,
    ) -> Self {
        let puzzle = search.puzzle();
        let ends =
            has_no_cycles(puzzle, &puzzle.start()) || puzzle.solvability() == Solvability::Solvable;
        let cycles = if ends { Cycles::Harmless } else { Cycles::Costly };
        Self {
            search,
            heuristic,
            guarantee: heuristic.guarantee(),
            scale: heuristic.properties().scale,
            descend,
            by_cosets: ByCosets::new(search, heuristic).filter(|_| table == 0),
            cycles,
            table,
            last_expanded: 0,
            sequences: None,
            tried_sequences: 0,
            is_deep: false.into(),
        }
    }

    fn search(&mut self, threshold: Cost, most_nodes: Option<u64>) -> Result<Pass, Stop> {
        let earned =
            FIRST_SEQUENCES.max((self.last_expanded / WORK_PER_SEQUENCE).min(1 << 16) as _);
        let by_cosets = self.by_cosets.as_ref().filter(|_| most_nodes.is_none());
        let needs_sequences = self.search.pruning().sequences && by_cosets.is_none();
        if needs_sequences && earned > 8 * self.tried_sequences {
            self.sequences = Sequences::find(self.search.puzzle(), earned);
            self.tried_sequences = earned;
        }
        loop {
            let search = self.search;
            let report = |actions: Vec<_>| search.report(BoxedAction::typed_list(&actions));
            let dive = |share: &mut Share| match by_cosets {
                Some(by_cosets) => by_cosets.dive(threshold, share),
                None => Dive::run(self, threshold, most_nodes, share),
            };
            let is_worth_sharing =
                self.table == 0 && most_nodes.is_none() && self.last_expanded >= MIN_SHARED_WORK;
            let result = if is_worth_sharing && search.cores().idle() > 0 {
                split::together(search.cores(), self.last_expanded, &dive, &report)
            } else {
                split::alone(&dive)
            };
            match result {
                Ok(Descent::Solved(actions)) => {
                    report(actions);
                    return Ok(Pass::Solved);
                }
                Ok(Descent::Exhausted { excess, expanded }) => {
                    self.last_expanded = expanded;
                    return Ok(Pass::Exhausted {
                        floor: search.add_estimate(threshold, excess),
                        expanded,
                    });
                }
                Err(Abort::OverBudget { highest }) => return Ok(Pass::OverBudget { highest }),
                Err(Abort::Stopped(stop)) => return Err(stop),
                Err(Abort::Needs(cycles)) => self.cycles = cycles,
                Err(Abort::Overtaken) => unreachable!("the dive that came first gives the result"),
            }
            if self.cycles == Cycles::Free && self.table == 0 {
                self.table = TABLE_FOR_FREE_MOVES;
            }
        }
    }
}
