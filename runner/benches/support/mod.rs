//! What the benchmarks share: finding data and peers, and measuring a whole process.

// Each benchmark is its own crate, and uses a part of this.
#![allow(dead_code)]

use std::{
    env,
    io::Read,
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
    time::Instant,
};

use serde_json::Value;
use wait4::Wait4;

/// The path in the environment variable `name`. Says that `what` is skipped if it is unset.
pub fn path_from(name: &str, what: &str) -> Option<PathBuf> {
    let path = env::var_os(name).map(PathBuf::from);
    if path.is_none() {
        println!("skipped {what}: {name} is not set");
    }
    path
}

/// The source of a program that was written to be compared with.
pub fn baseline(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/baselines").join(file)
}

/// Whether the case `name` is wanted: all are, unless some are named after `--`.
pub fn is_wanted(name: &str) -> bool {
    let named: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    named.is_empty() || named.iter().any(|wanted| wanted == name)
}

/// The release binary, about to run with `arguments`.
pub fn statewalk(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_statewalk"));
    command.args(arguments);
    command
}

/// One run of a process, from its start to its exit.
pub struct Run {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub user_seconds: f64,
    pub peak_bytes: u64,
    pub output: String,
    status: ExitStatus,
}

impl Run {
    /// Runs `command`, which must succeed.
    pub fn of(command: &mut Command) -> Self {
        let run = Self::of_any_status(command);
        assert!(run.status.success(), "{command:?}: {}", run.status);
        run
    }

    pub fn of_any_status(command: &mut Command) -> Self {
        let started = Instant::now();
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let mut output = String::new();
        child.stdout.take().expect("piped").read_to_string(&mut output).expect("output in UTF-8");
        let end = child.wait4().expect("the child is ours");
        Self {
            seconds: started.elapsed().as_secs_f64(),
            cpu_seconds: (end.rusage.utime + end.rusage.stime).as_secs_f64(),
            user_seconds: end.rusage.utime.as_secs_f64(),
            peak_bytes: end.rusage.maxrss,
            output,
            status: end.status,
        }
    }

    pub fn peak_mib(&self) -> f64 {
        self.peak_bytes as f64 / f64::from(1 << 20)
    }

    /// The result records that `--json` printed.
    pub fn records(&self) -> Vec<Value> {
        self.output.lines().map(|line| serde_json::from_str(line).expect("a record")).collect()
    }

    /// The sum of one field over those records.
    pub fn total(&self, field: &str) -> u64 {
        self.records().iter().map(|record| record[field].as_u64().expect("a number")).sum()
    }
}

/// The fastest of so many runs of each command, taken in turn.
pub fn fastest_of<const N: usize>(rounds: usize, mut commands: [Command; N]) -> [Run; N] {
    fastest((0..rounds).map(|_| commands.each_mut().map(Run::of)))
}

/// For each place in a round, the fastest run in any round.
pub fn fastest<const N: usize>(mut rounds: impl Iterator<Item = [Run; N]>) -> [Run; N] {
    let mut fastest = rounds.next().expect("a round");
    for round in rounds {
        for (best, run) in fastest.iter_mut().zip(round) {
            if run.seconds < best.seconds {
                *best = run;
            }
        }
    }
    fastest
}

/// Prints two runs of the same work, and their ratio.
pub fn compare(work: &str, ours: &Run, peer_name: &str, peer: &Run) {
    let figures = |run: &Run| format!("{:.2} s, {:.0} MiB", run.seconds, run.peak_mib());
    println!("{work}: {}; {peer_name}: {}", figures(ours), figures(peer));
    let ratio = ours.seconds / peer.seconds;
    println!("  {ratio:.2} times its time, {:.2} times its speed", ratio.recip());
}

pub fn numbers(text: &str) -> Vec<u64> {
    text.lines().map(|line| line.trim().parse().expect("a number")).collect()
}

pub fn costs(run: &Run) -> Vec<u64> {
    run.records().iter().map(|record| record["cost"].as_u64().expect("a solution")).collect()
}
