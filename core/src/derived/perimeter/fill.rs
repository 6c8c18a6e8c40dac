//! Filling the tables of a perimeter.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::ball::{Ball, bytes_each};
use crate::{
    Cost, INFINITE, Monitor, Puzzle, Solver, Stop,
    derived::{
        layout::{Distances, Filter, Header, OpenFilter},
        tables::{builder, class_hash},
    },
    store::Sequences,
};

type Report<'a> = &'a (dyn Fn(f64) + Sync);

/// Writes the distances of the states nearest to the goals, by a search that stores `size` states.
pub(super) fn distances<P: Puzzle>(
    puzzle: &P,
    size: usize,
    table: &mut [u8],
    solver: &Solver,
    report: Report,
) -> Result<(), Stop> {
    let (solver, packing) = (builder(solver), puzzle.packing());
    let monitor = Monitor::new(&solver);
    let mut ball = Ball::new((puzzle, &packing), size, &monitor, report)?;
    let first_left_out = ball.settled.get(size).copied().or(ball.take_open().next());
    let beyond = first_left_out.map_or(INFINITE, |node| ball.costs[node as usize]);
    let mut header = Header { beyond, keys: 0, inner_keys: 0, work: ball.costs.len() as u64 };
    for nodes in ball.settled.chunks(1 << 12) {
        monitor.poll()?;
        for &node in nodes.iter().filter(|&&node| ball.costs[node as usize] < beyond) {
            let cost = ball.costs[node as usize];
            if Distances::insert(table, class_hash(puzzle, &ball.state(node)), cost) {
                header.keys += 1;
                header.inner_keys += u64::from(cost + 1 < beyond);
            }
        }
    }
    header.write(table);
    Ok(())
}

/// Writes the filter of all states that are one move farther than those of `inner`.
///
/// Only a small ball is stored. Depth-first searches from its rim reach the rest, and the automaton
/// keeps them from most duplicates. So moves must be uniform, cost 1, and be reversible.
pub(super) fn filter<P: Puzzle>(
    puzzle: &P,
    inner: Header,
    table: &mut [u8],
    solver: &Solver,
    report: Report,
) -> Result<(), Stop> {
    let (solver, packing, radius) = (builder(solver), puzzle.packing(), inner.beyond);
    let monitor = Monitor::new(&solver);
    let size = (table.len() / 4 / bytes_each(puzzle, &puzzle.start())).max(1024);
    let mut ball = Ball::new((puzzle, &packing), size, &monitor, &|_| {})?;
    let rim: Vec<u32> = ball.take_open().collect();
    // Without all pairs of moves, the walks would repeat themselves exponentially often.
    let pairs = (puzzle.actions(&puzzle.start()).count() + 1).pow(2);
    let sequences = Sequences::find(puzzle, pairs + size / 4).expect("the moves are uniform");
    let filter = OpenFilter::new(table, true);

    let (work, done) = (AtomicU64::new(0), AtomicUsize::new(0));
    let tasks = ball.settled.chunks(64).map(|nodes| (nodes, false));
    let tasks: Vec<_> = tasks.chain(rim.chunks(64).map(|nodes| (nodes, true))).collect();
    monitor.cores().for_each(tasks.into_iter(), |(nodes, is_rim)| {
        let (sequences, monitor) = (&sequences, &monitor);
        let mut walk = Walk { puzzle, sequences, monitor, filter, hashes: Vec::new(), work: &work };
        let mut spares = vec![puzzle.start(); radius as usize];
        for &node in nodes {
            let (state, cost) = (ball.state(node), ball.costs[node as usize]);
            let Some(moves) = radius.checked_sub(cost) else { continue };
            // A shortest way to any state leaves the ball for the last time at some state of the
            // rim. So a first move that stays inside is needless, which is worth a look if it is
            // not the last.
            let is_inside = |next: &P::State| moves > 1 && ball.has(next, cost + 1);
            let moves: Cost = if is_rim { moves } else { 0 };
            walk.visit(&state, 0, &mut spares[..moves as usize], Some(&is_inside))?;
        }
        walk.flush()?;
        let done = done.fetch_add(if is_rim { nodes.len() } else { 0 }, Relaxed);
        report(done as f64 / rim.len().max(1) as f64);
        Ok(())
    })?;
    let (keys, work) = (Filter::count_keys(table), work.into_inner());
    Header { beyond: radius + 1, keys, inner_keys: inner.keys, work }.write(table);
    Ok(())
}

/// One thread's depth-first searches.
struct Walk<'a, P: Puzzle> {
    puzzle: &'a P,
    sequences: &'a Sequences<P::Action>,
    monitor: &'a Monitor<'a>,
    filter: OpenFilter<'a>,
    hashes: Vec<u64>,
    work: &'a AtomicU64,
}

type Test<'a, S> = &'a dyn Fn(&S) -> bool;

impl<P: Puzzle> Walk<'_, P> {
    const HASHES_AT_ONCE: usize = 256;

    /// Adds `state`, and all that lies within one move for each of the `spares`.
    fn visit(
        &mut self,
        state: &P::State,
        sequence: u32,
        spares: &mut [P::State],
        is_needless: Option<Test<P::State>>,
    ) -> Result<(), Stop> {
        self.add(state);
        let Some((next, spares)) = spares.split_first_mut() else { return Ok(()) };
        for &(action, sequence) in self.sequences.allowed(sequence) {
            next.clone_from(state);
            self.puzzle.apply(next, action);
            if spares.is_empty() {
                self.add(next);
            } else if !is_needless.is_some_and(|test| test(next)) {
                self.visit(next, sequence, spares, None)?;
            }
        }
        if self.hashes.len() >= Self::HASHES_AT_ONCE { self.flush() } else { Ok(()) }
    }

    #[inline(always)]
    fn add(&mut self, state: &P::State) {
        let hash = class_hash(self.puzzle, state);
        self.filter.prefetcher().fetch(hash);
        self.hashes.push(hash);
    }

    fn flush(&mut self) -> Result<(), Stop> {
        self.work.fetch_add(self.hashes.len() as u64, Relaxed);
        self.hashes.drain(..).for_each(|hash| self.filter.insert(hash));
        self.monitor.poll()
    }
}
