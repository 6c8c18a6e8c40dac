//! A counter that a background thread raises every few milliseconds.
//!
//! Reading the clock takes as long as expanding a few cheap states, so a [`Meter`](super::Meter) does
//! it only now and then. The counter tells it, for one load, that expansions have become slow.

use std::{
    sync::atomic::{
        AtomicU8, AtomicU32, AtomicU64,
        Ordering::{Relaxed, SeqCst},
    },
    thread,
    time::Duration,
};

const PERIOD: Duration = Duration::from_millis(10);
/// What a tick adds to the counter.
pub(super) const STEP: u64 = 1 << 16;

static COUNTER: AtomicU64 = AtomicU64::new(0);

/// The ticks that are still to come. The thread runs while there are any.
static WANTED: AtomicU8 = AtomicU8::new(0);
/// With a spare one, a running search asks again before the thread ends.
const AHEAD: u8 = 2;

#[inline(always)]
pub(super) fn read() -> u64 {
    COUNTER.load(Relaxed)
}

/// The counter, which is now sure to rise soon. `None` if the system refuses a thread.
pub(super) fn wind() -> Option<u64> {
    let counter = COUNTER.load(SeqCst);
    if WANTED.load(SeqCst) != AHEAD
        && WANTED.swap(AHEAD, SeqCst) == 0
        && thread::Builder::new().name("statewalk-ticker".into()).spawn(tick).is_err()
    {
        WANTED.store(0, SeqCst);
        return None;
    }
    Some(counter)
}

fn tick() {
    loop {
        thread::sleep(PERIOD);
        let wanted = WANTED.fetch_update(SeqCst, SeqCst, |ticks| ticks.checked_sub(1));
        COUNTER.fetch_add(STEP, SeqCst);
        if wanted != Ok(AHEAD) {
            return;
        }
    }
}

static PROCESS: AtomicU32 = AtomicU32::new(0);

/// The process in which the last search began.
pub(super) fn process() -> u32 {
    PROCESS.load(Relaxed)
}

/// A forked process, such as a worker of Python's `multiprocessing`, inherits the statics but not
/// the thread. Each search calls this first.
pub(super) fn notice_fork() {
    let process = std::process::id();
    if PROCESS.swap(process, SeqCst) != process {
        WANTED.store(0, SeqCst);
    }
}
