//! Limits on a space that has no end and no goal.

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    thread,
    time::Duration,
};

use statewalk_core::{MemoryPool, Problem, Puzzle, Solver, Status, Stop, Zero};

use crate::network::Kind;

/// Words that grow by one of the first so many letters. Its states live on the heap.
struct Words(u8);

impl Puzzle for Words {
    type State = Vec<u8>;
    type Action = u8;

    fn start(&self) -> Vec<u8> {
        Vec::new()
    }

    fn is_goal(&self, _: &Vec<u8>) -> bool {
        false
    }

    fn actions(&self, _: &Vec<u8>) -> impl Iterator<Item = u8> {
        0..self.0
    }

    fn apply(&self, word: &mut Vec<u8>, letter: u8) {
        word.push(letter);
    }
}

fn assert_stops(solver: &Solver, puzzle: &Words, kind: Kind, stop: Stop) {
    let outcome = solver.solve(puzzle, &kind, &Zero).unwrap();
    assert_eq!((outcome.status, outcome.stopped_by), (Status::Unknown, Some(stop)), "{kind:?}");
}

#[test]
fn every_engine_stops_on_time_and_when_cancelled() {
    let mut timed = Solver::new().with_threads(2);
    timed.limits.time = Some(Duration::from_millis(20));
    let cancelled = Solver::new();
    cancelled.cancel.trigger();
    for (solver, stop) in [(timed, Stop::Time), (cancelled, Stop::Interrupt)] {
        Kind::all().for_each(|kind| assert_stops(&solver, &Words(3), kind, stop));
        assert_eq!(solver.explore(&Words(3)).stopped_by, Some(stop));
    }
}

#[test]
fn expansions_that_become_slow_after_many_quick_ones_are_polled_one_by_one() {
    const QUICK: u32 = 5000;
    for kind in Kind::all() {
        let (solver, calls) = (Solver::new(), AtomicU32::new(0));
        let successors = |&number: &u64| {
            if calls.fetch_add(1, Relaxed) >= QUICK {
                solver.cancel.trigger();
                thread::sleep(Duration::from_millis(30));
            }
            [1, 2, 3].map(|step| (number.wrapping_mul(7).wrapping_add(step), 1))
        };
        let outcome = Problem::new(0, successors, |_| false).solve(&solver, &kind).unwrap();
        assert_eq!(outcome.stopped_by, Some(Stop::Interrupt), "{kind:?}");
        assert!(calls.into_inner() <= QUICK + 20, "{kind:?}");
    }
}

#[test]
fn engines_that_store_states_stop_when_memory_runs_out_and_give_it_back() {
    const BYTES: usize = 1 << 20;
    let mut solver = Solver::new();
    solver.memory = MemoryPool::new(BYTES);
    for kind in Kind::all().filter(|kind| !matches!(kind, Kind::IdaStar { .. } | Kind::Bts)) {
        assert_stops(&solver, &Words(3), kind, Stop::Memory);
    }
    // IDA* runs out only on a deep path.
    assert_stops(&solver, &Words(1), Kind::IdaStar { table: 0 }, Stop::Memory);
    assert_eq!(solver.explore(&Words(3)).stopped_by, Some(Stop::Memory));
    assert_eq!(solver.memory.lease().grow(BYTES / 16 * 15), Ok(()));
}

#[test]
fn a_beam_that_is_cut_tells_how_far_it_got() {
    let mut solver = Solver::new();
    // Layers of 1, 3, 3, 3 and so on: the limit falls within the one after four moves.
    solver.limits.nodes = Some(11);
    let depth = |kind| solver.solve(&Words(3), &kind, &Zero).unwrap().depth;
    assert_eq!((depth(Kind::Beam { width: 3 }), depth(Kind::Greedy)), (Some(4), None));
}
