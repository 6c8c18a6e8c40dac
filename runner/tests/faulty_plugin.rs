//! An experiment on a plugin that misbehaves in every way.
//!
//! Workers are copies of the running program, so this one is both: the tests, and with the
//! variable [`AS_PLUGIN`] set, statewalk with that plugin.

use std::{
    collections::HashMap,
    env, fs,
    hint::black_box,
    process::{self, Command, ExitCode},
    thread,
    time::Duration,
};

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use statewalk::prelude::*;

const AS_PLUGIN: &str = "STATEWALK_FAULTY_PLUGIN";
const MIB: usize = 1 << 20;

/// A puzzle of one move, which does what the instance's word says.
struct Faulty(String);

impl Puzzle for Faulty {
    type State = u8;
    type Action = u8;

    fn start(&self) -> u8 {
        0
    }

    fn is_goal(&self, &state: &u8) -> bool {
        state == 1
    }

    fn actions(&self, _: &u8) -> impl Iterator<Item = u8> {
        [1].into_iter()
    }

    fn apply(&self, state: &mut u8, action: u8) {
        match self.0.as_str() {
            "panic" => panic!("a hole in the board"),
            "abort" => process::abort(),
            "exit" => process::exit(0),
            "loop" => loop {
                black_box(());
            },
            "hoard" => loop {
                black_box(vec![1_u8; MIB]).leak();
            },
            "leak" => _ = black_box(vec![1_u8; 3 * MIB]).leak(),
            "spike" => drop(black_box(vec![1_u8; 40 * MIB])),
            "sleep" => thread::sleep(Duration::from_millis(50)),
            "chatter" => print!("{{\"Done\": half a line"),
            _ => {}
        }
        *state = action;
    }
}

impl Notation for Faulty {
    fn move_name(&self, _: &u8, action: u8) -> String {
        action.to_string()
    }
}

#[derive(Deserialize, JsonSchema)]
struct Spec {}

impl PuzzleSpec for Spec {
    const KIND: &'static str = "faulty";
    type Instance = String;
    type Puzzles = (Faulty,);

    fn read(&self, text: &str) -> Result<Vec<String>, InputError> {
        Ok(text.split_whitespace().map(str::to_owned).collect())
    }

    fn build(&self, word: &String) -> AnyPuzzle {
        AnyPuzzle::new(Faulty(word.clone()))
    }
}

/// A heuristic whose table takes longer to build than a hung search is given.
#[derive(Deserialize, JsonSchema)]
struct SlowTable {}

impl HeuristicSpec<Faulty> for SlowTable {
    type Heuristic = statewalk_core::Zero;

    fn build(&self, _: &Faulty, setup: &Setup) -> Result<Self::Heuristic, SetupError> {
        setup.tables.versioned_table("slow", 1, 10 * MIB, &mut |table, _| {
            thread::sleep(Duration::from_secs(3));
            table.fill(1);
            Ok(())
        })?;
        Ok(statewalk_core::Zero)
    }
}

/// A heuristic whose table is too large to keep beside another, and slow to load.
#[derive(Deserialize, JsonSchema)]
struct LargeTable {
    name: String,
}

impl HeuristicSpec<Faulty> for LargeTable {
    type Heuristic = statewalk_core::Zero;

    fn build(&self, _: &Faulty, setup: &Setup) -> Result<Self::Heuristic, SetupError> {
        setup.tables.versioned_table(&self.name, 1, 40 * MIB, &mut |table, _| {
            table.fill(1);
            Ok(())
        })?;
        Ok(statewalk_core::Zero)
    }
}

/// Runs `experiment` on `words`. Returns the exit status, standard error and the records.
fn run(words: &str, experiment: &str) -> (Option<i32>, String, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("words"), words).unwrap();
    fs::write(folder.path().join("e.toml"), format!("inputs = [\"words\"]\n{experiment}")).unwrap();
    let call = |arguments: &str| {
        let mut command = Command::new(env::current_exe().unwrap());
        command
            .args(arguments.split(' '))
            .current_dir(&folder)
            .env("STATEWALK_CACHE", folder.path());
        command.env(AS_PLUGIN, "1").output().unwrap()
    };
    let ran = call("experiment run e.toml --out out --threads 2");
    let exported = String::from_utf8(call("experiment export out --json").stdout).unwrap();
    let records = exported.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    (ran.status.code(), String::from_utf8(ran.stderr).unwrap(), records)
}

fn each_fault_is_the_outcome_of_its_own_run() {
    let errors = HashMap::from([
        ("panic", "a hole in the board"),
        ("abort", "the process died"),
        ("exit", "the process died"),
        ("loop", "it ignored the time limit of 500ms"),
        ("hoard", "it ignored the memory limit of 100.0 MiB"),
    ]);
    let words =
        format!("panic abort exit loop hoard chatter sleep spike {}", "leak fine ".repeat(40));
    let limits = "[limits]\ntime = \"500ms\"\nmemory = \"100MiB\"";
    let (code, notes, records) = run(&words, &format!("{limits}\n[[run]]\nconfig = \"faulty\""));
    assert_eq!((code, records.len()), (Some(1), 88), "{notes}");
    assert!(notes.contains("83 optimal, 5 failed"), "{notes}");
    let peak = |record: &Value| record["peak_bytes"].as_u64().unwrap() as usize;
    let spike = peak(&records[7]);
    for (word, record) in words.split(' ').zip(&records) {
        match (errors.get(word), word) {
            (Some(error), _) => {
                assert!(record["error"].as_str().unwrap().contains(error), "{record}")
            }
            (None, "sleep") => {
                assert!(record["wall_seconds"].as_f64() >= Some(0.05), "{record}");
                assert!(record["cpu_seconds"].as_f64() < Some(0.025), "{record}");
            }
            // Neither another run's peak nor its leak is charged to this one.
            (None, "fine") if cfg!(target_os = "linux") => {
                assert!(spike.abs_diff(peak(record) + 40 * MIB) < 4 * MIB, "{spike}: {record}");
            }
            _ => assert_eq!(record["status"], "optimal"),
        }
    }
}

fn a_table_is_built_once_and_charged_to_its_users() {
    let experiment = "limits.time = \"100ms\"\n[[run]]\nconfig = \"faulty\"\n\
                      sweep.heuristic.kind = [\"zero\", \"slow-table\"]";
    let (code, notes, records) = run(&"fine ".repeat(10), experiment);
    assert_eq!((code, notes.matches("building the table").count()), (Some(0), 1), "{notes}");
    let column = |field: &str| Vec::from_iter(records.iter().map(|it| it[field].as_f64().unwrap()));
    assert!(column("wall_seconds").iter().all(|&seconds| seconds < 2.0));
    assert!(column("table_seconds").iter().any(|&seconds| seconds >= 3.0));
    let peaks = column("peak_bytes");
    let most_without = peaks[..10].iter().copied().fold(0.0, f64::max);
    assert!(peaks[10..].iter().all(|&peak| peak > most_without + 7e6), "{peaks:?}");
}

fn a_worker_stays_with_the_tables_that_it_has_loaded() {
    let experiment = "limits.memory = \"100MiB\"\n[[run]]\nconfig = \"faulty\"\n\
                      set.heuristic.kind = \"large-table\"\nsweep.heuristic.name = [\"a\", \"b\", \"c\"]";
    let (code, notes, records) = run(&"fine ".repeat(30), experiment);
    let loads = records.iter().filter(|it| it["table_seconds"].as_f64() > Some(0.0)).count();
    // In the shuffled order, two of three runs would load one.
    assert!(code == Some(0) && (3..=12).contains(&loads), "{loads} loads: {notes}");
}

fn main() -> ExitCode {
    if env::var_os(AS_PLUGIN).is_some() {
        let plugin = Statewalk::new().puzzle::<Spec>().heuristic::<Spec, SlowTable>("slow-table");
        return plugin.heuristic::<Spec, LargeTable>("large-table").main();
    }
    let tests: [(&str, fn()); 3] = [
        (
            "a_worker_stays_with_the_tables_that_it_has_loaded",
            a_worker_stays_with_the_tables_that_it_has_loaded,
        ),
        ("each_fault_is_the_outcome_of_its_own_run", each_fault_is_the_outcome_of_its_own_run),
        (
            "a_table_is_built_once_and_charged_to_its_users",
            a_table_is_built_once_and_charged_to_its_users,
        ),
    ];
    let trial = |(name, test): (&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(trial).into()).exit_code()
}
