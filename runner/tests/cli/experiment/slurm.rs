//! `submit`, on the real Slurm that `.ci/slurm` starts.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::process::CommandExt,
    process::Command,
    time::Duration,
};

use super::{
    AWKWARD_NAMES, BEAMS, essence, export, run_into, stored_lines, wait_until, with_boards,
};
use crate::support::Folder;

/// A folder name that a shell and Slurm would both read as code.
const OUT: &str = "$(touch${IFS}x)'50%a";

/// The standard output of one of Slurm's commands.
fn slurm(command: &str) -> String {
    let words: Vec<&str> = command.split(' ').collect();
    let ran = Command::new(words[0]).args(&words[1..]).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    String::from_utf8(ran.stdout).unwrap()
}

fn wait_for(job: &str) {
    wait_until(Duration::from_millis(200), || {
        !slurm("squeue -h -o %F").lines().any(|id| id == job)
    });
}

/// The cluster is small, so these take turns on it.
#[test]
#[ignore = "needs the Slurm that .ci/slurm starts"]
fn on_the_real_slurm() {
    // It fills the queue, so it must not reach a cluster that people work on.
    assert!(std::env::var_os("STATEWALK_SLURM").is_some(), "run this test under .ci/slurm");
    results_are_the_same_also_after_cancelled_tasks();
    slurm_gets_the_memory_and_the_throttle_and_a_test_queues_nothing();
    a_suspended_task_stores_no_timeout_and_a_requeued_one_is_not_submitted_again();
    a_full_queue_is_told_at_once();
}

fn slurm_gets_the_memory_and_the_throttle_and_a_test_queues_nothing() {
    let with = |option: &str| {
        let table = format!("[slurm]\ntasks = 2\nmax_running = 1\noptions = [\"{option}\"]");
        with_boards(2, &format!("{BEAMS}[limits]\nmemory = \"300MiB\"\n{table}"))
    };
    let job = with("--hold").run("experiment submit e.toml --out out", "").ok().trim().to_owned();
    assert_eq!(slurm(&format!("squeue -h -j {job} -o %m,%K")), "464M,0-1%1\n");
    slurm(&format!("scancel {job}"));
    let tried = with("--test-only").run("experiment submit e.toml --out out --wait", "");
    assert!(tried.err.contains("none is queued") && !tried.err.contains("submitted"), "{tried:?}");
    assert_eq!(tried.ok() + &slurm("squeue -h -t PENDING,RUNNING"), "");
}

fn a_suspended_task_stores_no_timeout_and_a_requeued_one_is_not_submitted_again() {
    let experiment =
        "inputs = [\"b.txt\"]\nlimits.time = \"100s\"\n[[run]]\nconfig = \"tiles-manhattan\"";
    let folder = Folder::new().with("e.toml", experiment);
    let endless = folder.run("generate tiles --set puzzle.width=6", "").ok();
    let folder = folder.with("b.txt", endless);
    let submit = || folder.run("experiment submit e.toml --out out", "");
    let job = submit().ok().trim().to_owned();
    let has_state = |state: &str| slurm(&format!("squeue -h -j {job} -o %T")).trim() == state;
    wait_until(Duration::from_millis(100), || has_state("RUNNING"));
    slurm(&format!("scontrol requeue {job}_0"));
    assert!(submit().err.contains("1 queued, 0 to submit"));
    slurm(&format!("scancel {job}"));
    wait_for(&job);

    let folder = folder.with("e.toml", experiment.replace("100s", "4s"));
    let job = folder.run("experiment submit e.toml --out other", "").ok().trim().to_owned();
    wait_until(Duration::from_millis(50), || {
        !slurm(&format!("squeue -h -j {job} -t RUNNING")).is_empty()
    });
    // Slurm stops what is left of a task two seconds after it has asked it to.
    for (pause, verb) in [(1, "suspend"), (4, "resume")] {
        std::thread::sleep(Duration::from_secs(pause));
        slurm(&format!("scontrol {verb} {job}_0"));
    }
    wait_for(&job);
    let submission = fs::read_dir(folder.path().join("other/slurm")).unwrap().next().unwrap();
    let log = fs::read_to_string(submission.unwrap().path().join("0.log")).unwrap();
    assert!(log.contains("was suspended, so it is repeated"), "{log}");
    assert_eq!(export(&folder, "other")[0]["suspended"], false);
}

fn a_full_queue_is_told_at_once() {
    let folder = with_boards(2, &format!("{BEAMS}[slurm]\ntasks = 4\noptions = [\"--hold\"]"));
    let is_told = |turn: i32| {
        let mut submit = folder.command(&format!("experiment submit e.toml --out {turn}"));
        let mut submit = submit.process_group(0).spawn().unwrap();
        let mut notes = BufReader::new(submit.stderr.take().unwrap()).lines().map(Result::unwrap);
        let is_told = notes.any(|note| note.contains("retrying"));
        if is_told {
            assert!(submit.try_wait().unwrap().is_none(), "it told only in the end");
            super::resume::signal("KILL", &format!("-{}", submit.id()));
        }
        submit.wait().unwrap();
        is_told
    };
    assert!((0..20).any(is_told));
}

fn results_are_the_same_also_after_cancelled_tasks() {
    let runs =
        AWKWARD_NAMES.map(|name| format!("[[run]]\nname = {name:?}\nconfig = \"tiles-beam\"\n"));
    let runs = runs.map(|run| run + "set.engine.width = 1000\n").concat();
    let table = "[slurm]\npartition = \"main\"\ntime = \"5min\"\nmemory = \"500MiB\"\ntasks = 10";
    let experiment = format!("inputs = [\"b.txt\"]\n{runs}{table}\n");
    let folder = Folder::new()
        .with("e.toml", format!("{experiment}options = [\"--hold\", \"--comment $(x)\"]"));
    let boards = folder.run("generate tiles --count 100", "").ok();
    let folder = folder.with("b.txt", &boards);
    let out = folder.path().join(OUT);
    let submit = |folder: &Folder| folder.run(&format!("experiment submit e.toml --out {OUT}"), "");

    let job = submit(&folder).ok().trim().to_owned();
    // The cluster's arrays hold four tasks.
    let queue = slurm(&format!("squeue -h -r -j {job} -o %P,%l,%m,%k"));
    assert_eq!(queue, "main,5:00,500M,$(x)\n".repeat(4));
    assert!(submit(&folder).err.contains("0 done, 400 queued, 0 to submit"));

    // An edit must not reach the tasks that wait.
    let folder = folder.with("b.txt", "").with("e.toml", experiment);
    slurm(&format!("scancel {job}_3"));
    slurm(&format!("scontrol release {job}_0"));
    wait_until(Duration::from_millis(5), || stored_lines(&out) > 0);
    slurm(&format!("scancel {job}_0"));
    wait_until(Duration::from_millis(200), || {
        slurm(&format!("squeue -h -r -j {job}")).lines().count() == 2
    });
    let done = stored_lines(&out);
    assert!(done < 100, "the task ended before it was cancelled");
    let submission = fs::read_dir(out.join("slurm")).unwrap().next().unwrap().unwrap().path();
    let log = fs::read_to_string(submission.join("0.log")).unwrap();
    assert!(log.contains(&format!("{} missing", 100 - done)), "{log}");

    let folder = folder.with("b.txt", &boards);
    let again = submit(&folder);
    assert!(
        again.err.contains(&format!("{done} done, 200 queued, {} to submit", 200 - done)),
        "{again:?}"
    );
    wait_for(again.ok().trim());

    // All that is left is queued already, and must be waited for.
    let start_waiting = || {
        let mut command = folder.command(&format!("experiment submit e.toml --out {OUT} --wait"));
        let mut waiting = command.spawn().unwrap();
        let mut notes = BufReader::new(waiting.stderr.take().unwrap()).lines().map(Result::unwrap);
        (notes.next().unwrap(), move || (notes.last().unwrap(), waiting.wait().unwrap().code()))
    };
    let (first_note, end) = start_waiting();
    assert!(first_note.contains("200 done, 200 queued, 0 to submit"), "{first_note}");
    slurm(&format!("scancel {job}_2"));
    slurm(&format!("scontrol release {job}_1"));
    let (tally, code) = end();
    assert!(tally.ends_with("100 missing") && code == Some(1), "{tally}");
    assert_eq!(start_waiting().1().1, Some(0));
    assert!(submit(&folder).err.contains("400 done, 0 queued, 0 to submit"));

    run_into(&folder, "local");
    assert_eq!(stored_lines(&out), 400);
    assert_eq!(essence(&export(&folder, OUT)), essence(&export(&folder, "local")));
    assert!(!folder.path().join("x").exists());
}
