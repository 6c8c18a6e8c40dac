//! The memory that Linux's control groups leave to this process.

use std::{fs, path::Path};

/// The files in which one version of control groups keeps its accounts.
struct Accounts {
    /// Below the folder where control groups are mounted.
    folder: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The lines of `memory.stat` for caches of files, which the kernel drops when it needs the room.
    cached: &'static [&'static str],
}

const VERSION_1: Accounts = Accounts {
    folder: "memory",
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    cached: &["total_active_file", "total_inactive_file"],
};

const VERSION_2: Accounts = Accounts {
    folder: "",
    limit: "memory.max",
    usage: "memory.current",
    cached: &["active_file", "inactive_file", "slab_reclaimable"],
};

/// The bytes that the process may still take, or `None` if no control group limits it.
pub(super) fn free_memory() -> Option<u64> {
    least_free(Path::new("/sys/fs/cgroup"), &fs::read_to_string("/proc/self/cgroup").ok()?)
}

/// Each line of `memberships` is "NUMBER:CONTROLLERS:GROUP". The groups above a group limit it too.
fn least_free(mount: &Path, memberships: &str) -> Option<u64> {
    let free_under = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let accounts = match controllers {
            "" => VERSION_2,
            "memory" => VERSION_1,
            _ => return None,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| accounts.free(&mount.join(accounts.folder).join(group))).min()
    };
    memberships.lines().filter_map(free_under).min()
}

impl Accounts {
    fn free(&self, group: &Path) -> Option<u64> {
        let read = |name: &str| fs::read_to_string(group.join(name)).ok();
        let number = |name: &str| read(name)?.trim().parse::<u64>().ok();
        let (limit, usage) = (number(self.limit)?, number(self.usage)?);
        let statistics = read("memory.stat").unwrap_or_default();
        let lines = statistics.lines().filter_map(|line| line.split_once(' '));
        let cached = lines.filter(|(name, _)| self.cached.contains(name));
        let cached: u64 = cached.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum();
        Some(limit.saturating_sub(usage.saturating_sub(cached)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write_group(folder: &Path, accounts: &Accounts, limit: &str, usage: u64, cached: u64) {
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join(accounts.limit), format!("{limit}\n")).unwrap();
        fs::write(folder.join(accounts.usage), format!("{usage}\n")).unwrap();
        let statistics = format!("shmem 7\n{} {cached}\n", accounts.cached[1]);
        fs::write(folder.join("memory.stat"), statistics).unwrap();
    }

    #[test]
    fn what_others_hold_is_not_free_but_cached_files_are() {
        for (accounts, no_limit, memberships) in [
            (VERSION_1, "9223372036854771712", "5:cpu:/\n4:memory:/job/task\n0::/\n"),
            (VERSION_2, "max", "0::/job/task\n"),
        ] {
            let mount = tempfile::tempdir().unwrap();
            assert_eq!(least_free(mount.path(), memberships), None);
            let job = mount.path().join(accounts.folder).join("job");
            write_group(&job, &accounts, "1000", 950, 250);
            write_group(&job.join("task"), &accounts, no_limit, 10, 0);
            assert_eq!(least_free(mount.path(), memberships), Some(300));
            write_group(&job.join("task"), &accounts, "100", 10, 0);
            assert_eq!(least_free(mount.path(), memberships), Some(90));
        }
    }

    #[test]
    fn a_container_has_its_own_group_at_the_top() {
        let mount = tempfile::tempdir().unwrap();
        write_group(&mount.path().join("memory"), &VERSION_1, "1000", 400, 0);
        assert_eq!(least_free(mount.path(), "4:memory:/docker/3f2a\n"), Some(600));
    }
}
