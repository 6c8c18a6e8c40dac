//! Tiny tasks, each about one rule of the language. The optima are Fast Downward's, except for
//! `either-parameter`, which it refuses.

use std::fs;

use statewalk_core::Status;
use statewalk_pddl::Instance;

use crate::{prove, task};

fn files(name: &str) -> [String; 2] {
    let path = |ending| format!("{}/tests/traps/{name}{ending}", env!("CARGO_MANIFEST_DIR"));
    ["-domain.pddl", ".pddl"].map(|ending| fs::read_to_string(path(ending)).unwrap())
}

#[test]
fn each_rule_of_meaning_gives_its_optimum() {
    let cases = [
        ("add-after-delete", Some(1)),
        ("same-object-twice", Some(1)),
        ("effects-read-old-state", Some(1)),
        ("zero-cost", Some(0)),
        ("costs-without-metric", Some(1)),
        ("undefined-cost", Some(3)),
        ("goal-already-true", Some(0)),
        ("forall-over-empty-type", Some(1)),
        ("constant-and-equality", Some(1)),
        ("either-parameter", Some(1)),
        ("recursive-axiom", Some(1)),
        ("unsolvable", None),
    ];
    for (name, optimum) in cases {
        let [domain, problem] = files(name);
        let outcome = prove(&task(&domain, &problem));
        let status = if optimum.is_some() { Status::Optimal } else { Status::Unsolvable };
        assert_eq!((outcome.status, outcome.cost), (status, optimum), "{name}");
    }
}

#[test]
fn a_mistake_has_its_file_its_line_and_the_nearest_name() {
    let cases = [
        ("error-misspelt-predicate", "domain", 3, "unknown predicate `pp`; did you mean `p`?"),
        (
            "error-missing-bracket",
            "domain",
            3,
            "a bracket that opens here is not closed before `:effect` on line 3",
        ),
        ("error-unknown-type", "problem", 2, "unknown type `tt`; did you mean `t`?"),
    ];
    for (name, file, line, message) in cases {
        let [domain, problem] = files(name);
        let error = Instance::read(&domain, &problem).unwrap_err();
        assert_eq!(
            (error.file.as_deref(), error.line, &*error.message),
            (Some(file), line, message)
        );
    }
}
