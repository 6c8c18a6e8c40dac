//! The runner as a library, with a plugin that takes the names of built-in things.

use std::{
    fs,
    sync::{Arc, Mutex},
};

use statewalk::{Cancel, Options, Record, Status, prelude::*, puzzles::tiles::TilesSpec};

/// Count down to 0 by the steps in a file.
struct Countdown {
    from: u8,
    steps: Vec<u8>,
}

impl Puzzle for Countdown {
    type State = u8;
    type Action = u8;

    fn start(&self) -> u8 {
        self.from
    }

    fn is_goal(&self, &number: &u8) -> bool {
        number == 0
    }

    fn actions(&self, &number: &u8) -> impl Iterator<Item = u8> {
        self.steps.iter().copied().filter(move |&step| step <= number)
    }

    fn apply(&self, number: &mut u8, step: u8) {
        *number -= step;
    }
}

impl Notation for Countdown {}

#[derive(Deserialize, JsonSchema)]
struct Spec {
    steps: Option<String>,
    #[serde(skip)]
    read_steps: Vec<u8>,
}

impl PuzzleSpec for Spec {
    const KIND: &'static str = "tiles";
    type Instance = u8;
    type Puzzles = (Countdown,);

    fn open(&mut self, files: &Files) -> Result<(), KeyError> {
        let text = if self.steps.is_some() { files.text("steps")? } else { "1 2".to_owned() };
        self.read_steps = input::numbers(&text).map_err(|why| KeyError::new("steps", why))?;
        Ok(())
    }

    fn read(&self, text: &str) -> Result<Vec<u8>, InputError> {
        let lines: Vec<Vec<_>> = input::each_line(text, input::numbers)?;
        Ok(lines.concat())
    }

    fn build(&self, &from: &u8) -> AnyPuzzle {
        match from {
            13 => AnyPuzzle::failed("13 is unlucky"),
            _ => AnyPuzzle::new(Countdown { from, steps: self.read_steps.clone() }),
        }
    }
}

/// It claims 77 moves for any state of any puzzle, which shows in `initial_estimate`.
#[derive(Clone, Deserialize, JsonSchema)]
struct Constant {}

impl<P: Puzzle> Heuristic<P> for Constant {
    fn estimate(&self, _: &P, _: &P::State) -> Cost {
        77
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct OwnBeam {
    excuse: String,
}

#[typetag::deserialize(name = "beam")]
impl EngineSpec for OwnBeam {
    fn kind(&self) -> &'static str {
        "beam"
    }
}

impl Engine for OwnBeam {
    fn search<P: Puzzle, H: Heuristic<P>>(&self, search: &Search<P>, _: &H) -> Result<(), Stop> {
        Err(search.fail(&self.excuse))
    }
}

fn costs(records: &[Record]) -> Vec<Option<Cost>> {
    records.iter().map(|record| record.cost).collect()
}

#[test]
fn a_loaded_config_solves_text_again_and_again() {
    let statewalk = Statewalk::new();
    let options = Options::default().set("engine.kind", "beam").set("engine.width", 500);
    let runner = statewalk.load("inverso", &options.with_threads(2)).unwrap();
    for _ in 0..2 {
        let records = runner.solve("\u{feff}bbwbwbwbw\r\nbwwwbwbwb").unwrap();
        assert_eq!(costs(&records), [Some(4), Some(3)]);
        assert_eq!((&*records[1].instance, records[1].answer.as_deref()), ("text#2", Some("267")));
    }
    assert!(runner.solve("\nbbw").is_err_and(|it| it.to_string().starts_with("text:2")));
    let records = runner.solve("bbwbwbwbw\nbbw").unwrap();
    assert_eq!(costs(&records), [Some(4), None]);
    assert!(records[1].error.as_ref().unwrap().starts_with("text:2"));
    let refusal = statewalk.load("inverso", &Options::default().set("engine.width", 3)).err();
    assert!(refusal.unwrap().to_string().starts_with("the option engine.width: unknown"));
}

#[test]
fn limits_and_cancellation_hold() {
    let (statewalk, board) = (Statewalk::new(), "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3");
    let config = "puzzle.kind = 'tiles'\nengine.kind = 'bfs'\nlimits.memory = '1MiB'";
    let records = statewalk.load_toml(config, &Options::default()).unwrap().solve(board).unwrap();
    assert_eq!((records[0].status, records[0].stopped_by), (Status::Unknown, Some(Stop::Memory)));

    let cancel = Cancel::default();
    let runner = statewalk.load_toml(config, &Options::default().with_cancel(cancel.clone()));
    cancel.trigger();
    assert!(runner.unwrap().solve(board).unwrap().is_empty());
}

#[test]
fn a_puzzle_hides_the_built_in_one_with_its_configs_and_heuristics() {
    let statewalk = Statewalk::new().puzzle::<Spec>();
    let records = statewalk.load("tiles", &Options::default()).unwrap().solve("7\n13\n4").unwrap();
    assert_eq!(costs(&records), [Some(4), None, Some(2)]);
    assert_eq!(records[1].error.as_deref(), Some("13 is unlucky"));

    let refusal = |config, options| statewalk.load(config, &options).err().unwrap().to_string();
    assert!(refusal("tiles-beam", Options::default()).contains("unknown config"));
    let manhattan = Options::default().set("heuristic.kind", "manhattan");
    assert!(
        refusal("tiles", manhattan)
            .ends_with("zero, perimeter, cosets, abstraction, simplified, max")
    );
    let twice = Statewalk::new().puzzle::<Spec>().puzzle::<Spec>();
    assert!(
        twice.load("tiles", &Options::default()).is_err_and(|it| it.to_string().contains("twice"))
    );
}

#[test]
fn an_engine_a_heuristic_and_a_config_replace_built_in_ones() {
    let config = "puzzle.kind = 'tiles'\nheuristic.kind = 'manhattan'\n[engine]\nkind = 'beam'\nexcuse = 'no'";
    let statewalk = Statewalk::new().engine::<OwnBeam>().config("inverso", config);
    let solve = |runner: statewalk::Runner| runner.solve("1 0 2 3").unwrap().remove(0);
    let record = solve(statewalk.load("inverso", &Options::default()).unwrap());
    assert_eq!(record.error.as_deref(), Some("no"));

    let statewalk = Statewalk::new().heuristic::<TilesSpec, Constant>("manhattan");
    let record = solve(statewalk.load("tiles-manhattan", &Options::default()).unwrap());
    assert_eq!(record.initial_estimate, Some(77));
}

#[test]
fn an_engine_that_comes_too_late_is_refused_before_anything_runs() {
    let late = Statewalk::new().puzzle::<Spec>().engine::<OwnBeam>();
    let refusal = late.load("inverso", &Options::default()).err().unwrap().to_string();
    assert!(refusal.contains("`beam` is registered too late"), "{refusal}");
}

#[test]
fn a_path_starts_where_it_was_given() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("c.toml");
    fs::write(&config, "engine.kind = 'bfs'\n[puzzle]\nkind = 'tiles'\nsteps = 'steps.txt'")
        .unwrap();
    fs::write(folder.path().join("steps.txt"), "1 5").unwrap();
    let statewalk = Statewalk::new().puzzle::<Spec>();
    let records = statewalk.load(&config, &Options::default()).unwrap().solve("11").unwrap();
    assert_eq!(costs(&records), [Some(3)]);

    let refusal = statewalk.load(&config, &Options::default().set("puzzle.steps", "steps.txt"));
    let here = std::path::absolute("steps.txt").unwrap();
    let expected = format!("the option puzzle.steps: `puzzle.steps`: {}", here.display());
    assert!(refusal.err().unwrap().to_string().starts_with(&expected));
}

#[test]
fn a_bound_that_is_registered_but_not_the_default_gets_a_note() {
    let statewalk = Statewalk::new().puzzle::<Spec>().heuristic::<Spec, Constant>("constant");
    let notes = |options: Options| {
        let notes = Arc::new(Mutex::new(String::new()));
        let kept = notes.clone();
        let options = options.with_notes(move |note| *kept.lock().unwrap() += note);
        statewalk.load("tiles", &options).unwrap();
        notes.lock().unwrap().clone()
    };
    assert!(notes(Options::default()).contains("const BOUND: &'static str = \"constant\";"));
    assert_eq!(notes(Options::default().set("heuristic.kind", "constant")), "");
}

#[test]
fn each_record_has_the_notes_of_its_own_call() {
    let statewalk = Statewalk::new();
    let options = Options::default().set("engine.kind", "bfs").set("heuristic.kind", "zero");
    let runner = statewalk.load("tsptw", &options).unwrap();
    let notes = |title: &str| {
        let records = runner.solve(&format!("{title}\n2\n0 1\n1 0\n0 9\n0 9")).unwrap();
        records[0].notes.to_vec()
    };
    let (titled, plain) = (notes("Two towns"), notes(""));
    assert!(titled[0].contains("has no effect") && titled[1].contains("Two towns"), "{titled:?}");
    assert_eq!(plain, titled[..1]);
}
