//! The limits on long work outside a search.

use statewalk_core::{Lease, Monitor, Stop};

/// Counts steps and bytes against the limits of a search.
pub(crate) struct Budget<'a> {
    monitor: &'a Monitor<'a>,
    lease: Lease,
    claimed: usize,
    steps: usize,
}

impl<'a> Budget<'a> {
    const STEPS_BETWEEN_POLLS: usize = 1 << 12;
    /// Items are numbered with 30 bits, and each takes at least four bytes.
    const MOST_BYTES: u64 = 4 << 30;

    pub(crate) fn new(monitor: &'a Monitor<'a>) -> Self {
        Self { monitor, lease: monitor.lease(), claimed: 0, steps: 0 }
    }

    /// Counts so many steps, each of some nanoseconds.
    #[inline]
    pub(crate) fn work(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps;
        if self.steps < Self::STEPS_BETWEEN_POLLS {
            return Ok(());
        }
        self.steps = 0;
        self.monitor.poll()
    }

    /// Claims memory, and counts the work of filling it.
    #[inline]
    pub(crate) fn claim(&mut self, bytes: usize) -> Result<(), Stop> {
        self.claimed = self.claimed.saturating_add(bytes);
        if self.claimed as u64 >= Self::MOST_BYTES {
            return Err(Stop::Memory);
        }
        self.lease.grow(bytes)?;
        self.work(1 + bytes / 16)
    }

    /// Gives back all that was claimed, and claims so many `bytes` for what is kept.
    pub(crate) fn keep(self, bytes: usize) -> Result<Lease, Stop> {
        drop(self.lease);
        let mut lease = self.monitor.lease();
        lease.grow(bytes).map(|()| lease)
    }
}
