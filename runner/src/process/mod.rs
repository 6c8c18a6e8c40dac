//! What concerns the whole process: its memory, its threads and its signals.

pub(crate) mod allocator;
mod cgroup;
pub(crate) mod memory;
pub(crate) mod program;
pub(crate) mod signals;

use std::num::NonZeroUsize;

/// The threads to use: `wanted`, or else one for each core.
pub(crate) fn threads(wanted: Option<usize>) -> usize {
    let all_cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    // Under `ulimit -v`, stacks of 2 MiB may take a quarter of the addresses.
    let most = memory::address_space_limit().map_or(u64::MAX, |addresses| addresses >> 23);
    wanted.unwrap_or_else(all_cores).min(most.try_into().unwrap_or(usize::MAX)).max(1)
}
