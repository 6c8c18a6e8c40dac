//! The points at which A* lets other phases run.

use crate::{Monitor, Stop, control::Interlude};

#[derive(Clone, Copy)]
pub(super) struct Pauses<'a> {
    interlude: Option<&'a Interlude<'a>>,
    /// The expansions of this search after which the next is due.
    pub(super) next: u64,
}

impl<'a> Pauses<'a> {
    const LEAST_GAP: u64 = 512;

    pub(super) fn new(interlude: Option<&'a Interlude<'a>>) -> Self {
        Self { interlude, next: if interlude.is_some() { 0 } else { u64::MAX } }
    }

    /// Pauses if that is due after so many `expansions`. Tells whether the bounds have then met.
    #[cold]
    pub(super) fn take(&mut self, monitor: &Monitor, expansions: u64) -> Result<bool, Stop> {
        let Some(interlude) = self.interlude.filter(|_| expansions >= self.next) else {
            return Ok(false);
        };
        let gap = (expansions / 4).max(Self::LEAST_GAP);
        self.next = expansions + gap;
        // The first stretch is all that an easy instance needs.
        interlude(if expansions == 0 { 0 } else { gap })?;
        Ok(monitor.is_decided())
    }
}
