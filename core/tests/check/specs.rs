//! The laws of a registered puzzle: its notation, its file format and the engines.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Engine, Heuristic, Puzzle, Rng, Search, Solver, Stop,
    check::{Counterexample, Law, Report},
    plugin::{
        AnyPuzzle, CheckError, EngineSet, EngineSpec, InputError, Notation, PuzzleSpec, Registry,
    },
    rand::RngExt,
};

use crate::shelf::{Books, Flaw, Gaps, Move, Shelf, now_and_then};

impl Notation for Shelf {
    fn move_name(&self, _: &Books, action: Move) -> String {
        match action {
            Move::Put(_) | Move::Take(_) if self.flaw == Flaw::AmbiguousNames => "book".to_owned(),
            _ => format!("{action:?}"),
        }
    }

    fn write_answer(&self, actions: &[Move]) -> String {
        let mut names = self.move_names(actions);
        if self.flaw == Flaw::AnswerReversed {
            names.reverse();
        }
        names.join(" ")
    }
}

#[derive(Deserialize, JsonSchema)]
struct ShelfSpec {
    flaw: Flaw,
}

impl PuzzleSpec for ShelfSpec {
    const KIND: &'static str = "shelf";
    const BOUND: &'static str = "gaps";
    type Instance = u8;
    type Puzzles = (Shelf,);

    fn read(&self, text: &str) -> Result<Vec<u8>, InputError> {
        let slots = |(number, line): (_, &str)| {
            line.parse().map_err(|_| InputError::new(number, "not a number"))
        };
        (1..).zip(text.lines()).map(slots).collect()
    }

    fn build(&self, &slots: &u8) -> AnyPuzzle {
        AnyPuzzle::new(Shelf { slots, flaw: self.flaw, is_dropped: slots == 7 })
    }

    fn write(&self, slots: &u8) -> Option<String> {
        Some(match self.flaw {
            Flaw::WritesAnotherSize => format!("{}\n", slots / 2 * 2),
            Flaw::WritesNoLineBreak => slots.to_string(),
            _ => format!("{slots}\n"),
        })
    }

    fn generate(&self, _: &mut Rng) -> Option<u8> {
        Some(if self.flaw == Flaw::GeneratesUnsolvable { 7 } else { 20 })
    }

    fn sample(&self, rng: &mut Rng) -> Option<u8> {
        let noise = u8::from(self.flaw == Flaw::SampleIgnoresSeed && now_and_then());
        Some(rng.random_range(2..=7) + noise)
    }
}

fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry.puzzle::<ShelfSpec>().heuristic::<ShelfSpec, Gaps>("gaps");
}

fn registry() -> Registry {
    let mut registry = Registry::default();
    register(&mut registry);
    registry
}

fn broken(checked: Result<Report, CheckError>) -> Box<Counterexample> {
    match checked {
        Err(CheckError::Broken(counterexample)) => counterexample,
        other => panic!("no counterexample, but {other:?}"),
    }
}

fn counterexample(flaw: Flaw) -> Box<Counterexample> {
    broken(registry().check(ShelfSpec { flaw }, &Solver::new()))
}

#[test]
fn a_sound_spec_passes() {
    let report = registry().check(ShelfSpec { flaw: Flaw::None }, &Solver::new()).unwrap();
    assert_eq!((report.instances, report.whole_instances), (300, 300));
    assert!((1..150).contains(&report.unsolvable_instances), "{report}");
    assert_eq!(report.tests(Law::Format), 600);
    assert!(report.tests(Law::Engines) >= 8 * 300, "{report}");
}

#[test]
fn each_flaw_of_a_spec_is_caught() {
    let cases = [
        (Flaw::AmbiguousNames, Law::Notation, "is printed as `book book`, which is read as"),
        (Flaw::AnswerReversed, Law::Notation, "which is read as"),
        (Flaw::WritesAnotherSize, Law::Format, "states by depth"),
        (Flaw::WritesNoLineBreak, Law::Format, "twice in a row, is read as 1 instance"),
        (Flaw::GeneratesUnsolvable, Law::Solvability, "`generate` gave it"),
        (Flaw::SampleIgnoresSeed, Law::Repeatable, "one seed gives both"),
    ];
    for (flaw, law, finding) in cases {
        let found = counterexample(flaw);
        assert!(found.law == law && found.finding.contains(finding), "{flaw:?}: {found}");
    }
}

#[test]
fn the_smallest_failing_sample_is_shown() {
    let found = counterexample(Flaw::Overestimates);
    assert!(found.instance.as_ref().is_some_and(|text| text.ends_with("\n2\n")), "{found}");
    assert_eq!((found.heuristic.as_deref(), found.moves.len()), (Some("gaps"), 0));
}

/// An engine that proves too much.
#[derive(Default, Deserialize, JsonSchema)]
struct Boaster {}

#[typetag::deserialize(name = "boaster")]
impl EngineSpec for Boaster {
    fn kind(&self) -> &'static str {
        "boaster"
    }
}

impl Engine for Boaster {
    fn search<P: Puzzle, H: Heuristic<P>>(&self, search: &Search<P>, _: &H) -> Result<(), Stop> {
        search.raise_lower_bound(5);
        Ok(())
    }
}

#[test]
fn an_engine_that_proves_too_much_is_caught() {
    let registry = registry().with_engine::<Boaster>(register);
    let found = broken(registry.check(ShelfSpec { flaw: Flaw::None }, &Solver::new()));
    assert_eq!(found.law, Law::Engines);
    assert!(found.finding.starts_with("`boaster` proves that no solution costs less than 5, but"));
}
