//! Slurm's commands.

use std::{
    io::ErrorKind,
    process::{Command, Stdio},
};

use crate::failure::Failure;

/// The standard output of `program`, which must succeed.
fn call(program: &str, arguments: &[impl AsRef<str>], errors: Stdio) -> Result<String, Failure> {
    let mut command = Command::new(program);
    command.args(arguments.iter().map(AsRef::as_ref)).stdin(Stdio::null()).stderr(errors);
    // These hold a user's own filters for the queue, which could hide a task. The clusters are
    // named by an option, since `scontrol` fails if the variable lists several.
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("SQUEUE_") || name == "SLURM_CLUSTERS" {
            command.env_remove(name);
        }
    }
    let output = command.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Failure::at(
            program,
            "not found. `submit` needs Slurm; with another scheduler, use `run --shard I/N`",
        ),
        _ => Failure::at(program, error),
    })?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        let message = Some(message.trim()).filter(|it| !it.is_empty()).unwrap_or("see above");
        return Err(Failure::at(format!("{program} failed ({})", output.status), message));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The job's ID. What `sbatch` has to say shows at once: at a limit, it goes on trying for minutes.
pub(super) fn submit(arguments: &[String]) -> Result<String, Failure> {
    call("sbatch", arguments, Stdio::inherit())
}

/// Asks `program` about `clusters`, or else about the local one.
fn ask(program: &str, clusters: Option<&str>, arguments: &[&str]) -> Result<String, Failure> {
    let option = clusters.map(|names| format!("--clusters={names}"));
    call(program, &[option.as_deref().as_slice(), arguments].concat(), Stdio::piped())
}

/// The most tasks that one array may have, whichever of the `clusters` takes it.
pub(super) fn array_size(clusters: Option<&str>) -> Result<usize, Failure> {
    let mut least = usize::MAX;
    // `scontrol` takes one cluster only, so the local one stands for "all".
    for name in clusters.unwrap_or("all").split(',') {
        let cluster = Some(name).filter(|&name| name != "all");
        let size = array_size_in(&ask("scontrol", cluster, &["show", "config"])?);
        let size = size.filter(|&size| size > 0);
        let refusal = || Failure::at("scontrol", "the cluster allows no job arrays");
        least = least.min(size.ok_or_else(refusal)?);
    }
    Ok(least)
}

fn array_size_in(config: &str) -> Option<usize> {
    let number_after = |name: &str| {
        let rest = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    ["MaxArraySize", "max_array_tasks"].into_iter().filter_map(number_after).min()
}

/// The index and the script of each of this user's array tasks that waits or runs.
pub(super) fn live_tasks(clusters: Option<&str>) -> Result<Vec<(usize, String)>, Failure> {
    // A filter by state would hide a requeued task, which is pending and completing at once.
    const ENDED: &str = "BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY \
                         PREEMPTED REVOKED TIMEOUT";
    let arguments = ["--me", "--all", "--array", "--noheader", "--states=all", "--format=%K %T %o"];
    let queue = ask("squeue", clusters, &arguments)?;
    let task = |line: &str| {
        let (index, rest) = line.split_once(' ')?;
        let (_, script) =
            rest.split_once(' ').filter(|it| ENDED.split(' ').all(|end| end != it.0))?;
        Some((index.parse().ok()?, script.to_owned()))
    };
    Ok(queue.lines().filter_map(task).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_lower_of_the_two_array_limits_holds() {
        let config = "MaxArraySize            = 1001\nMaxJobCount             = 10000\n";
        assert_eq!(super::array_size_in(config), Some(1001));
        let config = format!("{config}SchedulerParameters     = max_array_tasks=50,bf_continue\n");
        assert_eq!(super::array_size_in(&config), Some(50));
    }
}
