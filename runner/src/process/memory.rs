//! The memory limit for the whole process.
//!
//! Engines claim what they allocate from a pool, which is the limit less what the process holds
//! already. A watchdog catches the rest: a plugin's own allocations, and the allocator's slack.

use std::{sync::mpsc, thread, time::Duration};

use bytesize::{ByteSize, MIB};
use statewalk_core::MemoryPool;
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{allocator, cgroup};

/// Keeps the process within its limit until dropped.
pub(crate) struct MemoryGuard {
    pub(crate) pool: MemoryPool,
    _watchdog: Watchdog,
}

impl MemoryGuard {
    /// For code, stacks and buffers that the process has not touched yet.
    const HEADROOM: u64 = 2 * MIB;

    /// Holds the process to `limit`, or else to its share of the machine.
    pub(crate) fn new(limit: Option<u64>) -> Result<Self, String> {
        let mut own = OwnProcess::new()?;
        let held = own.resident();
        let limit = limit.unwrap_or_else(|| own.default_limit(held));
        let Some(free) = limit.checked_sub(held + Self::HEADROOM) else {
            let (limit, needed) = (ByteSize(limit), ByteSize(held + Self::HEADROOM));
            return Err(format!(
                "{limit} is less than the {needed} that the program and its input take"
            ));
        };
        let pool = MemoryPool::new(free.try_into().unwrap_or(usize::MAX));
        let watched = pool.clone();
        Ok(Self { pool, _watchdog: Watchdog::start(limit, move || watched.raise_alarm())? })
    }
}

/// Watches the resident size until dropped.
pub(crate) struct Watchdog {
    _ends_thread: mpsc::Sender<()>,
}

impl Watchdog {
    const PERIOD: Duration = Duration::from_millis(5);

    /// Calls `on_excess` whenever the process is above `limit`.
    pub(crate) fn start(limit: u64, on_excess: impl Fn() + Send + 'static) -> Result<Self, String> {
        allocator::bound_slack(limit);
        let mut own = OwnProcess::new()?;
        let (ends_thread, ended) = mpsc::channel();
        let watch = move || {
            while ended.recv_timeout(Self::PERIOD) == Err(mpsc::RecvTimeoutError::Timeout) {
                if own.resident() > limit - limit / 16 {
                    allocator::release_freed_memory();
                    if own.resident() > limit {
                        on_excess();
                    }
                }
            }
        };
        thread::Builder::new()
            .stack_size(128 << 10)
            .spawn(watch)
            .map_err(|error| error.to_string())?;
        Ok(Self { _ends_thread: ends_thread })
    }
}

/// The limit of a process whose config sets none.
pub(crate) fn default_limit() -> Result<u64, String> {
    Ok(OwnProcess::new()?.default_limit(0))
}

pub(crate) struct OwnProcess(System);

impl OwnProcess {
    pub(crate) fn new() -> Result<Self, String> {
        System::new().map(Self).map_err(|error| error.to_string())
    }

    fn refreshed(&mut self) -> Option<&Process> {
        let pid = Pid::from_u32(std::process::id());
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        self.0.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        self.0.process(pid)
    }

    pub(crate) fn resident(&mut self) -> u64 {
        self.refreshed().map_or(0, Process::memory)
    }

    /// Three quarters of what the machine has free, or of what its control group has free. What the
    /// process `held` already counts as free.
    fn default_limit(&mut self, held: u64) -> u64 {
        self.0.refresh_memory();
        let machine =
            Some(self.0.available_memory()).filter(|&free| free > 0).map(|free| free + held);
        let group = cgroup::free_memory().map(|free| free.saturating_add(held));
        let least = [machine, group].into_iter().flatten().chain(address_space_limit()).min();
        least.map_or(u64::MAX, |bytes| bytes / 4 * 3)
    }
}

/// Half of `ulimit -v` or `-d`: threads and growing vectors reserve addresses that they never use.
pub(crate) fn address_space_limit() -> Option<u64> {
    #[cfg(unix)]
    return [rlimit::Resource::AS, rlimit::Resource::DATA]
        .into_iter()
        .filter_map(|resource| Some(resource.get_soft().ok()? / 2))
        .min();
    #[cfg(not(unix))]
    None
}
