//! One iteration, on one thread or on several.
//!
//! Each thread searches the same top of the tree, and so meets the subtrees at some depth in the
//! same order. It enters those that it draws a ticket for. A solution counts only once all before
//! it has failed, so it is the one that a single thread finds.

use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::{Abort, Descent};
use crate::{Cores, INFINITE, rules::boxed::BoxedAction};

/// Subtrees differ widely in size, so there are many. But every thread repeats the top above them,
/// so there is one for so many expansions, up to a limit for each thread.
const WORK_PER_SUBTREE: u64 = 256;
const SUBTREES_PER_THREAD: usize = 8192;
const DEEPEST_SPLIT: usize = 64;

/// A dive through the subtrees of a share.
pub(super) type Dive<'a> = dyn Fn(&mut Share) -> Result<Descent, Abort> + Sync + 'a;

/// What the threads of one iteration share.
struct Split {
    depth: usize,
    tickets: AtomicUsize,
    /// The earliest [`Share::place`] at which a dive has ended the iteration.
    first_end: AtomicUsize,
}

impl Split {
    fn new(depth: usize, first_ticket: usize) -> Self {
        Self { depth, tickets: first_ticket.into(), first_end: usize::MAX.into() }
    }

    fn share(&self) -> Share<'_> {
        Share { split: self, ticket: self.tickets.fetch_add(1, Relaxed), place: 0, top_work: 0 }
    }
}

/// One thread's part of an iteration.
pub(super) struct Share<'a> {
    split: &'a Split,
    /// The number of the next subtree that is this thread's.
    ticket: usize,
    /// How far the dive is: `2n + 1` within subtree `n`, and `2n` in the top before it.
    place: usize,
    /// The expansions above the subtrees, which every thread repeats.
    top_work: u64,
}

impl Share<'_> {
    /// The depth of the subtrees' roots.
    pub(super) fn depth(&self) -> usize {
        self.split.depth
    }

    /// Comes to a node at `depth`, and tells whether this thread is to expand it.
    pub(super) fn enter(&mut self, depth: usize) -> bool {
        self.top_work += u64::from(depth < self.depth());
        self.place += usize::from(depth == self.depth());
        depth != self.depth() || self.place / 2 == self.ticket
    }

    /// Is done with a node at `depth`.
    pub(super) fn leave(&mut self, depth: usize) {
        if depth == self.depth() {
            if self.place / 2 == self.ticket {
                self.ticket = self.split.tickets.fetch_add(1, Relaxed);
            }
            self.place += 1;
        }
    }

    pub(super) fn is_overtaken(&self) -> bool {
        self.split.first_end.load(Relaxed) < self.place
    }
}

/// The whole iteration as the one subtree at depth 0.
pub(super) fn alone(dive: &Dive) -> Result<Descent, Abort> {
    dive(&mut Split::new(0, 0).share())
}

/// The iteration on this thread and all idle ones. If it is stopped, `keep` gets any solution that
/// was found out of turn.
pub(super) fn together(
    cores: &Cores,
    last_work: u64,
    dive: &Dive,
    keep: &dyn Fn(Vec<BoxedAction>),
) -> Result<Descent, Abort> {
    let most = (1 + cores.idle()) * SUBTREES_PER_THREAD;
    let wanted = (last_work / WORK_PER_SUBTREE).min(most as u64) as usize;
    let split = Split::new(split_depth(dive, wanted)?, 0);
    let ends = Mutex::new(Vec::<(usize, _, _)>::new());
    cores.broadcast(usize::MAX, &|| {
        let mut share = split.share();
        let end = dive(&mut share);
        if !matches!(end, Ok(Descent::Exhausted { .. })) {
            split.first_end.fetch_min(share.place, Relaxed);
        }
        let mut ends = ends.lock().expect("no insert panicked");
        let earlier = ends.partition_point(|&(place, ..)| place <= share.place);
        ends.insert(earlier, (share.place, share.top_work, end));
    });
    let ends = ends.into_inner().expect("no insert panicked");

    let (mut least, mut all_work, mut stop) = (INFINITE, ends[0].1, None);
    for (_, top_work, end) in ends {
        match (end, stop) {
            (Ok(Descent::Exhausted { excess, expanded }), _) => {
                (least, all_work) = (least.min(excess), all_work + expanded - top_work);
            }
            (Err(Abort::Stopped(first)), None) => stop = Some(first),
            (end, None) => return end,
            (Ok(Descent::Solved(actions)), Some(_)) => keep(actions),
            (Err(_), Some(_)) => {}
        }
    }
    let exhausted = Descent::Exhausted { excess: least, expanded: all_work };
    stop.map_or(Ok(exhausted), |stop| Err(Abort::Stopped(stop)))
}

/// The first depth with `wanted` subtrees, found by dives that enter none.
fn split_depth(dive: &Dive, wanted: usize) -> Result<usize, Abort> {
    for depth in 1..DEEPEST_SPLIT {
        let split = Split::new(depth, usize::MAX);
        let mut share = split.share();
        if let Err(Abort::Stopped(stop)) = dive(&mut share) {
            return Err(Abort::Stopped(stop));
        }
        if !(1..wanted).contains(&(share.place / 2)) {
            return Ok(depth);
        }
    }
    Ok(DEEPEST_SPLIT)
}
