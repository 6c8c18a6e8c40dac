//! Fuzzes the reader that `READER` names. A NUL byte separates two files, where a reader has two.

#![no_main]

use std::{env, fs, sync::LazyLock, time::Duration};

use statewalk::{
    MemoryPool, Solver,
    fuzzing::{catalog, run},
    plugin::{InputError, host::Replay, input::Source},
};

static READER: LazyLock<String> = LazyLock::new(|| env::var("READER").expect("READER is not set"));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, second) = text.split_once('\0').unwrap_or((text, ""));
    match READER.as_str() {
        "config" => in_folder(&[("c.toml", text)], &["verify c.toml missing missing"]),
        "definition" => in_folder(
            &[("d", first), ("in", second)],
            &["solve permutation in --set puzzle.definition=d --node-limit 50"],
        ),
        // Without a slash, no path leaves the scratch folder.
        "experiment" if text.contains(['/', '\\']) => {}
        "experiment" => in_folder(
            &[("e.toml", first), ("in.txt", "bbwbwbwbw"), ("in.optimal", second)],
            &["experiment run e.toml --out out --dry-run"],
        ),
        "results" => in_folder(
            &[("plan.json", first), ("results/a.jsonl", second)],
            &["experiment status .", "experiment export .", "experiment report ."],
        ),
        puzzle => read_instances(puzzle, first, second),
    }
});

fn in_folder(files: &[(&str, &str)], commands: &[&str]) {
    let (home, folder) = (env::current_dir().unwrap(), tempfile::tempdir().unwrap());
    env::set_current_dir(&folder).unwrap();
    fs::create_dir("results").unwrap();
    files.iter().for_each(|(name, text)| fs::write(name, text).unwrap());
    commands.iter().for_each(|command| run(&format!("statewalk {command}")));
    env::set_current_dir(home).unwrap();
}

fn read_instances(puzzle: &str, text: &str, answer: &str) {
    let kind = catalog().puzzles.iter().find(|kind| kind.name == puzzle).expect("no such reader");
    let spec = kind.parse(&serde_json::json!({})).unwrap();
    let locate = |error: InputError| {
        assert!(error.line <= text.len() + 1, "{error}");
        error.to_string()
    };
    let instances = match spec.load(&mut Source::new(text.as_bytes()), &locate) {
        Ok((instances, _)) => instances,
        Err(error) => return drop(locate(error)),
    };
    spec.describe(&instances);
    // A few lines of PDDL can have more actions than any machine holds.
    let mut solver = Solver::new();
    (solver.memory, solver.limits.time) = (MemoryPool::new(64 << 20), Some(Duration::from_secs(1)));
    for instance in instances.iter().take(2) {
        instance.details();
        let Ok(puzzle) = instance.puzzle_within(&solver) else { continue };
        let line = puzzle.verify(answer).is_ok().then_some(answer);
        let mut replay = Replay::new(&*puzzle, line).unwrap();
        replay.picture();
        while replay.next().is_some() {
            replay.picture();
        }
    }
}
