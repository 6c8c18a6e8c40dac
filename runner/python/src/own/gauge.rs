//! The sizes of states. Measuring is slow, so most count as large as the last one that was measured.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use pyo3::prelude::*;

use super::{object::Object, problem::Problem};

#[derive(Default)]
pub(super) struct Gauge {
    /// The states until the next sample, and those from the last sample to that one.
    countdown: AtomicU32,
    period: AtomicU32,
    bytes: AtomicU32,
    largest: AtomicU32,
}

impl Gauge {
    /// A prime, so that the samples do not all fall on the same move.
    const LONGEST_PERIOD: u32 = 509;
    /// Large states are measured more often, so that one sample never stands for more than this.
    const BYTES_PER_SAMPLE: u32 = 4 << 20;

    /// A new state, which was made from `parent`.
    #[inline]
    pub(super) fn state(
        &self,
        problem: &Problem,
        value: Bound<PyAny>,
        parent: &Object,
    ) -> PyResult<Object> {
        match self.countdown.load(Relaxed) {
            0 => self.measure(problem, &value, parent)?,
            left => self.countdown.store(left - 1, Relaxed),
        }
        Object::new(value, self.bytes.load(Relaxed))
    }

    #[cold]
    fn measure(&self, problem: &Problem, value: &Bound<PyAny>, parent: &Object) -> PyResult<()> {
        let bytes: u64 =
            problem.size_of.bind(value.py()).call1((value, parent.value()))?.extract()?;
        let bytes = u32::try_from(bytes).unwrap_or(u32::MAX).max(1);
        // Samples stay close together for as long as states grow.
        let is_growing = bytes - bytes / 8 > self.largest.fetch_max(bytes, Relaxed);
        let period = (if is_growing { 1 } else { 2 * self.period.load(Relaxed) + 1 })
            .min(Self::LONGEST_PERIOD)
            .min(Self::BYTES_PER_SAMPLE / bytes);
        self.bytes.store(bytes, Relaxed);
        self.period.store(period, Relaxed);
        self.countdown.store(period.saturating_sub(1), Relaxed);
        Ok(())
    }
}
