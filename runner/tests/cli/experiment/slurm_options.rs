//! What `submit` asks of Slurm. One node shows neither a second cluster nor a controller that is
//! away, so scripts stand in for Slurm's commands.

use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;

use super::{BEAMS, export, with_boards};
use crate::support::{Folder, Ran};

const SCONTROL: &str = "[ -z \"$SLURM_CLUSTERS\" ] && echo MaxArraySize = 9";
/// Keeps the path of the batch script, which is the last argument.
const SBATCH: &str = "for last; do :; done; echo \"$last\" >script; echo 7";
const EMPTY_QUEUE: &str = "";
/// The first task of the last submission waits.
const ONE_WAITING: &str = "if [ -e script ]; then read -r it <script; echo \"0 PENDING $it\"; fi";

/// A folder with `tables` in its experiment, and with scripts that note their calls.
fn with_stand_ins(tables: &str, squeue: &str) -> Folder {
    let folder = with_boards(1, &format!("{BEAMS}{tables}"));
    for (name, script) in [("scontrol", SCONTROL), ("sbatch", SBATCH), ("squeue", squeue)] {
        let script = format!("#!/bin/sh\necho {name} \"$@\" >>calls\n{script}\n");
        // A file that this process had open could not be run while another test starts a child.
        let install = "printf %s \"$1\" >\"$0\" && chmod +x \"$0\"";
        let mut shell = Command::new("sh");
        shell.args(["-c", install, name, &script]).current_dir(folder.path()).status().unwrap();
    }
    folder
}

/// Runs `command` with only the folder's own programs, and only these `variables` of Slurm's.
fn run(folder: &Folder, mut command: Command, variables: &[(&str, &str)]) -> Ran {
    command.env_clear().env("PATH", folder.path()).envs(variables.iter().copied());
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn submit(folder: &Folder, flags: &str) -> Ran {
    run(folder, folder.command(&format!("experiment submit e.toml --out out {flags}")), &[])
}

/// What `submit --dry-run` says of `[slurm]` with these `keys`, whose first is on line 8.
fn dry_run(keys: &str, flags: &str) -> Ran {
    let folder = with_boards(2, &format!("{BEAMS}[slurm]\n{keys}"));
    submit(&folder, &format!("--dry-run {flags}"))
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn last_submission(folder: &Folder) -> PathBuf {
    PathBuf::from(read(folder, "script").trim()).with_file_name("submission.json")
}

fn run_first_task(folder: &Folder, variables: &[(&str, &str)]) -> Ran {
    let mut shell = Command::new("/bin/sh");
    shell.arg(read(folder, "script").trim());
    run(folder, shell, &[variables, &[("SLURM_ARRAY_TASK_ID", "0")]].concat())
}

#[test]
fn without_slurm_submit_says_so_and_can_still_show_its_script() {
    let folder = with_boards(2, &format!("{BEAMS}[slurm]\ntime = \"1:00:01\"\nmemory = \"2G\""));
    let submit = |flags: &str| {
        run(&folder, folder.command(&format!("experiment submit e.toml --out $(x) {flags}")), &[])
    };
    submit("").is_refused(&["--shard"]);
    let text = submit("--dry-run").ok();
    let parts = ["--time=61", "--mem=2048M", "#!/bin/sh\nexec ", "/$(x)' "];
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    assert!(!folder.path().join("$(x)").exists());
}

#[test]
fn the_named_cluster_is_asked_and_a_failed_query_does_not_end_the_wait() {
    let fails_once = "if [ -e asked ] && [ ! -e failed ]; then : >failed; exit 1; fi; : >asked";
    let folder = with_stand_ins("[slurm]\noptions = [\"-M far\"]", fails_once);
    let notes = submit(&folder, "--wait").err;
    assert!(notes.contains("trying again") && notes.ends_with("2 missing\n"), "{notes}");
    let calls = read(&folder, "calls");
    let naming_it = calls.matches(" --clusters=far ").count();
    assert_eq!((calls.lines().count(), naming_it), (5, 4), "{calls}");
}

#[test]
fn clusters_from_the_environment_reach_every_command() {
    for variable in ["SLURM_CLUSTERS", "SBATCH_CLUSTERS"] {
        let folder = with_stand_ins("", EMPTY_QUEUE);
        let command = folder.command("experiment submit e.toml --out out");
        assert_eq!(run(&folder, command, &[(variable, "a,b")]).ok(), "7\n");
        let calls = read(&folder, "calls");
        let named = calls.split_whitespace().filter_map(|word| word.strip_prefix("--clusters="));
        assert_eq!(Vec::from_iter(named), ["a", "b", "a,b", "a,b"], "{calls}");
    }
}

#[test]
fn a_task_needs_memory_for_all_its_runs_at_once_however_it_is_asked_for() {
    for keys in [
        "memory = '1G'",
        "options = ['--mem=1G']",
        "options = ['--mem 1024']",
        "options = ['--hold --mem=1GB']",
        "options = ['--mem-per-cpu=512M', '-c2']",
    ] {
        let script = dry_run(keys, "--memory-limit 1G").ok();
        assert_eq!(script.matches("--mem").count(), 1, "{script}");
        dry_run(keys, "--memory-limit 600MiB --threads 2").is_refused(&["e.toml:8", "1.2 GiB"]);
    }
    dry_run("options = ['--mem=0']", "--memory-limit 1TiB").ok();
    let local = with_boards(2, BEAMS)
        .run("experiment run e.toml --out out --memory-limit 1PiB --threads 2", "");
    assert!(local.code == 0 && local.err.contains("may take 2.0 PiB"), "{local:?}");
}

#[test]
fn a_task_keeps_to_the_memory_that_slurm_gives_it() {
    let granted = [("SLURM_MEM_PER_CPU", "1"), ("SLURM_CPUS_ON_NODE", "2")];
    for (tables, variables) in [
        ("[slurm]\noptions = ['--mem=2M']", &[][..]),
        ("[slurm]\noptions = ['--mem-per-cpu=2']", &[]),
        ("", &[("SLURM_MEM_PER_NODE", "2")]),
        ("", &granted),
    ] {
        let folder = with_stand_ins(tables, EMPTY_QUEUE);
        submit(&folder, "").ok();
        run_first_task(&folder, variables).ok();
        let error = export(&folder, "out")[0]["error"].to_string();
        assert!(error.contains("1.5 MiB"), "{tables} {error}");
    }
}

#[test]
fn what_has_two_meanings_or_is_set_twice_is_refused() {
    for (keys, parts) in [
        ("memory = '8GB'", ["e.toml:8", "GiB"]),
        ("memory = '4096'", ["e.toml:8", "add a unit"]),
        ("time = '30'", ["e.toml:8", "30min"]),
        ("memory = '1G'\noptions = ['--mem=2G']", ["e.toml:9", "`slurm.memory`"]),
        ("memory = '1G'\noptions = ['--mem-per-cpu=2G']", ["e.toml:9", "e.toml:8"]),
        ("time = '1h'\noptions = ['-t 5']", ["e.toml:9", "`slurm.time`"]),
        ("partition = 'a'\noptions = ['-pb']", ["e.toml:9", "`slurm.partition`"]),
        ("options = ['--mem-per-gpu=1G']", ["e.toml:8", "`slurm.memory`"]),
        ("options = ['--mem=lots']", ["e.toml:8", "`lots`"]),
        ("options = ['--cpus-per-task=1']", ["e.toml:8", "2 cores"]),
    ] {
        dry_run(keys, "--threads 2").is_refused(&parts);
    }
}

#[test]
fn a_time_among_the_options_sizes_the_tasks() {
    for keys in ["time = '2min'", "options = ['--time=2']"] {
        let script = dry_run(keys, "--time-limit 1min").ok();
        assert!(script.contains("--array=0-3"), "{script}");
    }
}

#[test]
fn a_task_that_another_build_submitted_does_not_run_and_needs_a_flag() {
    let folder = with_stand_ins("", ONE_WAITING);
    submit(&folder, "").ok();
    let path = last_submission(&folder);
    let mut submission: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    submission["build"] = "0123456789abcdef".into();
    fs::write(&path, submission.to_string()).unwrap();

    run_first_task(&folder, &[]).is_refused(&["built again"]);
    submit(&folder, "").is_refused(&["another build", "queued 2 runs"]);
    assert!(submit(&folder, "--keep-results").err.contains("2 queued, 0 to submit"));
    assert!(submit(&folder, "--redo").err.contains("0 queued, 2 to submit"));
    run_first_task(&folder, &[]).ok();
    assert_eq!(export(&folder, "out").len(), 2);
}

#[test]
fn submit_needs_a_flag_for_the_results_of_another_build() {
    let folder = with_stand_ins("", EMPTY_QUEUE);
    super::builds::run_as_another_build(&folder);
    submit(&folder, "").is_refused(&["another build", "2 results"]);
    assert!(submit(&folder, "--keep-results").err.contains("2 done, 0 queued, 0 to submit"));
    assert!(submit(&folder, "--redo").err.contains("0 done, 0 queued, 2 to submit"));
    run_first_task(&folder, &[]).ok();
    assert!(submit(&folder, "").err.contains("2 done, 0 queued, 0 to submit"));
}
