//! Counting nodes and polling limits from an inner loop.

use std::time::{Duration, Instant};

use super::ticker;
use crate::{Monitor, Stop};

/// One thread's node counts. It polls the limits about once a millisecond, however fast or slow
/// the puzzle is, and hands its counts to the [`Monitor`] then and when dropped.
pub struct Meter<'a> {
    monitor: &'a Monitor<'a>,
    /// Expansions allowed before the next poll.
    granted: u64,
    /// The ticker's counter when they were granted.
    base: u64,
    /// `base` plus the expansions that are left, so that one comparison with the ticker tells whether
    /// they are used up or have taken too long.
    credit: u64,
    generated: u64,
    /// The expansions that it has handed over.
    flushed: u64,
    last_poll: Option<Instant>,
}

impl Monitor<'_> {
    /// A node counter for one thread.
    pub fn meter(&self) -> Meter<'_> {
        Meter {
            monitor: self,
            granted: 0,
            base: 0,
            credit: 0,
            generated: 0,
            flushed: 0,
            last_poll: None,
        }
    }
}

impl Meter<'_> {
    const POLL_PERIOD: Duration = Duration::from_millis(1);
    const LARGEST_GRANT: u64 = 1024;

    /// Counts a state that is about to be expanded, unless a limit forbids it.
    #[inline(always)]
    pub fn expand(&mut self) -> Result<(), Stop> {
        if self.is_due() {
            self.renew()?;
        }
        self.credit -= 1;
        Ok(())
    }

    /// Counts an expansion if that needs no poll, and tells whether it did.
    #[inline(always)]
    pub(crate) fn expand_unless_due(&mut self) -> bool {
        if self.is_due() {
            return false;
        }
        self.credit -= 1;
        true
    }

    /// Checks the limits within an expansion, if one alone takes longer than the period between polls.
    /// Small states are spared the test.
    #[inline(always)]
    pub(crate) fn poll_if_slow<S>(&self) -> Result<(), Stop> {
        let is_large = const { std::mem::needs_drop::<S>() || size_of::<S>() > 128 };
        let is_slow = || self.granted <= 1 || ticker::read() != self.base;
        if is_large && is_slow() { self.monitor.poll() } else { Ok(()) }
    }

    /// Whether the next expansion polls, which makes it the moment for a caller's own checks.
    #[inline(always)]
    pub(crate) fn is_due(&self) -> bool {
        self.credit <= ticker::read()
    }

    /// The states that it has counted as expanded.
    pub(crate) fn expanded(&self) -> u64 {
        self.flushed + self.used()
    }

    fn used(&self) -> u64 {
        self.granted - (self.credit - self.base)
    }

    /// Counts generated states.
    #[inline(always)]
    pub fn generate(&mut self, count: u64) {
        self.generated += count;
    }

    #[cold]
    fn renew(&mut self) -> Result<(), Stop> {
        let previous_grant = self.granted;
        self.flush();
        let now = Instant::now();
        self.monitor.poll_at(now)?;
        let was_quick = self.last_poll.replace(now).is_some_and(|at| now - at < Self::POLL_PERIOD);
        let wanted = if was_quick { previous_grant * 4 } else { previous_grant / 2 };
        // Without a tick to come, only a poll before each expansion is safe.
        let wound = if wanted > 1 { ticker::wind() } else { None };
        let allowed = wound.map_or(1, |_| wanted.min(Self::LARGEST_GRANT));
        self.granted = allowed.min(self.monitor.nodes_left());
        self.base = wound.unwrap_or_else(ticker::read);
        self.credit = self.base + self.granted;
        if self.granted == 0 { Err(Stop::Nodes) } else { Ok(()) }
    }

    /// Hands the counts over now, as before a [`report`](crate::Search::report), which records them.
    pub fn flush(&mut self) {
        self.flushed = self.expanded();
        self.monitor.count(self.used(), self.generated);
        (self.granted, self.credit, self.generated) = (0, self.base, 0);
    }
}

const _: () = assert!(Meter::LARGEST_GRANT <= ticker::STEP, "a tick ends every grant");

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
