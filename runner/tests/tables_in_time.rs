//! A table is built inside the time limit, and one that is cut off goes on with the next instance.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};

use statewalk::{Options, Record, Status, prelude::*};

/// Count down to 0, where the wrong move leads into an endless tree.
struct Countdown(u64);

impl Puzzle for Countdown {
    type State = (u64, u64);
    type Action = bool;

    fn start(&self) -> (u64, u64) {
        (self.0, 0)
    }

    fn is_goal(&self, &state: &(u64, u64)) -> bool {
        state == (0, 0)
    }

    fn actions(&self, &(left, _): &(u64, u64)) -> impl Iterator<Item = bool> {
        [false, true].into_iter().filter(move |_| left > 0)
    }

    fn apply(&self, (left, mistakes): &mut (u64, u64), is_right: bool) {
        (*left, *mistakes) = (*left - 1, 2 * *mistakes + u64::from(!is_right));
    }
}

impl Notation for Countdown {}

#[derive(Deserialize, JsonSchema)]
struct Spec {}

impl PuzzleSpec for Spec {
    const KIND: &'static str = "countdown";
    type Instance = u64;
    type Puzzles = (Countdown,);

    fn read(&self, text: &str) -> Result<Vec<u64>, InputError> {
        Ok(text.lines().map(|line| line.parse().unwrap()).collect())
    }

    fn build(&self, &from: &u64) -> AnyPuzzle {
        AnyPuzzle::new(Countdown(from))
    }
}

/// For each test, how often its table was begun.
static BEGUN: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];

/// A heuristic that knows nothing until it has a table, which takes at least 300 ms.
#[derive(Deserialize, JsonSchema)]
struct SlowSpec {
    test: usize,
    grow: bool,
}

struct Slow {
    has_table: bool,
}

impl HeuristicSpec<Countdown> for SlowSpec {
    type Heuristic = Slow;

    fn build(&self, _: &Countdown, setup: &Setup) -> Result<Slow, SetupError> {
        let setup = if self.grow { *setup } else { setup.pinned() };
        setup.sharing(&(), |setup| {
            if !setup.is_due("slow", 100_000) {
                return Ok(Slow { has_table: false });
            }
            setup.tables.transient_table("slow", 1, &mut |_, _| {
                BEGUN[self.test].fetch_add(1, Relaxed);
                let monitor = setup.monitor();
                for _ in 0..100 {
                    thread::sleep(Duration::from_millis(3));
                    monitor.poll()?;
                }
                Ok(())
            })?;
            Ok(Slow { has_table: true })
        })
    }
}

impl Heuristic<Countdown> for Slow {
    fn estimate(&self, _: &Countdown, &(left, mistakes): &(u64, u64)) -> Cost {
        match (self.has_table, mistakes) {
            (false, _) => 0,
            (true, 0) => left,
            (true, _) => INFINITE,
        }
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Admissible
    }
}

fn solve(test: usize, keys: &str, instances: &str) -> Vec<Record> {
    let statewalk = Statewalk::new().puzzle::<Spec>().heuristic::<Spec, SlowSpec>("slow");
    let config = format!(
        "puzzle.kind = 'countdown'\nheuristic.kind = 'slow'\nheuristic.test = {test}\n{keys}"
    );
    let runner = statewalk.load_toml(&config, &Options::default().with_threads(1)).unwrap();
    runner.solve(instances).unwrap()
}

#[test]
fn a_table_that_is_cut_off_goes_on_with_the_next_instance() {
    for (test, engine) in ["ida-star", "a-star"].into_iter().enumerate() {
        let keys =
            format!("heuristic.grow = true\nengine.kind = '{engine}'\nlimits.time = '200ms'");
        let records = solve(test, &keys, &format!("50\n2\n{}", "50\n".repeat(30)));
        assert_eq!((records[0].status, records[0].stopped_by), (Status::Unknown, Some(Stop::Time)));
        // An easy instance does not wait for the table of a hard one.
        assert_eq!(records[1].status, Status::Optimal);
        assert_eq!(records.last().unwrap().cost, Some(50));
        assert_eq!(BEGUN[test].load(Relaxed), 1);
        assert!(records.iter().all(|record| record.setup_seconds <= record.seconds));
    }
}

#[test]
fn a_pinned_table_is_built_before_the_clock_starts() {
    let keys = "heuristic.grow = false\nengine.kind = 'ida-star'\nlimits.time = '250ms'";
    let [record] = &solve(2, keys, "50")[..] else { panic!("there is one instance") };
    assert_eq!(record.status, Status::Optimal);
    assert!(record.setup_seconds >= 0.3 && record.seconds < record.setup_seconds, "{record:?}");
}

#[test]
fn a_search_that_has_its_answer_builds_no_larger_table() {
    let records = solve(3, "heuristic.grow = true\nengine = { kind = 'beam', width = 1 }", "1");
    assert_eq!((records[0].cost, BEGUN[3].load(Relaxed)), (Some(1), 0));
    let records = solve(3, "heuristic.grow = true\nengine.kind = 'greedy'", "5");
    assert_eq!((records[0].cost, BEGUN[3].load(Relaxed)), (Some(5), 0));
}
