//! How a running search stands, for a function of the user's.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Instant,
};

use statewalk::Progress;

/// The fields of `statewalk.Progress`, in their order.
pub(crate) type Standing = (f64, u64, Option<f64>, f64, Option<String>, Option<f64>);

/// An observer that calls `tell` at most ten times a second, however many searches report to it.
pub(crate) fn observer(tell: impl Fn(Standing)) -> impl Fn(&Progress) {
    let (started, last_tenth) = (Instant::now(), AtomicU64::new(0));
    move |search| {
        let seconds = started.elapsed().as_secs_f64();
        let tenth = (seconds * 10.0) as u64;
        if last_tenth.fetch_max(tenth, Relaxed) < tenth {
            tell((
                seconds,
                search.expanded,
                search.cost.map(|cost| search.value.unwrap_or(cost as f64)),
                search.value_bound.unwrap_or(search.lower_bound as f64),
                search.phase.map(|phase| phase.to_string()),
                search.time_left.map(|left| left.as_secs_f64()),
            ));
        }
    }
}
