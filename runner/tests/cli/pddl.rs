//! Planning tasks on the command line.

use std::fs;

use crate::support::{Folder, data};

const DOMAIN: &str = include_str!("../../../configs/samples/pddl/domain.pddl");
const PROBLEM: &str = include_str!("../../../configs/samples/pddl/cottage.pddl");

/// The same rules, but a press costs 2. The cheapest plan has seven.
fn dearer() -> String {
    DOMAIN.replace("(increase (total-cost) 1)", "(increase (total-cost) 2)")
}

fn costs(folder: &Folder, inputs: &str) -> Vec<u64> {
    let ran = folder.run(&format!("solve pddl-optimal --json {inputs}"), "");
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.records().iter().map(|record| record["cost"].as_u64().unwrap()).collect()
}

#[test]
fn a_problem_gets_the_domain_before_it_or_else_the_configured_one_or_else_that_beside_it() {
    let folder = Folder::new().with("a.pddl", PROBLEM).with("dear.pddl", dearer());
    folder.run("solve pddl a.pddl", "").is_refused(&[
        "a.pddl: ",
        "has no domain",
        "`puzzle.domain`",
    ]);
    let folder = folder.with("domain.pddl", DOMAIN).with("both.pddl", dearer() + PROBLEM);
    assert_eq!(
        costs(&folder, "a.pddl dear.pddl a.pddl domain.pddl a.pddl both.pddl"),
        [24, 31, 24, 31]
    );
    assert_eq!(costs(&folder, "a.pddl domain.pddl a.pddl --set puzzle.domain=dear.pddl"), [31, 24]);
    assert_eq!(costs(&folder, "a.pddl domain.pddl"), [24]);
    folder.run("solve pddl a.pddl dear.pddl", "").is_refused(&["dear.pddl: ", "no instance"]);
    folder
        .run("solve pddl dear.pddl domain.pddl a.pddl", "")
        .is_refused(&["dear.pddl: ", "no instance"]);
    assert_eq!(costs(&folder.with("a-domain.pddl", dearer()), "a.pddl"), [31]);
}

#[test]
fn a_mistake_in_the_domain_names_that_file() {
    let folder = Folder::new()
        .with("p.pddl", PROBLEM)
        .with("domain.pddl", DOMAIN.replace("(lit ?to)", "(lot ?to)"));
    for inputs in ["p.pddl", "domain.pddl p.pddl", "p.pddl --set puzzle.domain=domain.pddl"] {
        let ran = folder.run(&format!("solve pddl {inputs}"), "");
        ran.is_refused(&["domain.pddl:17: unknown predicate `lot`; did you mean `lit`?"]);
    }
}

#[test]
fn what_solve_prints_is_verified() {
    let solved = PROBLEM.replace("(lit hall) (lit attic)", "");
    let folder =
        Folder::new().with("domain.pddl", DOMAIN).with("p.pddl", PROBLEM).with("q.pddl", solved);
    for flag in ["", "--json"] {
        let plans = folder.run(&format!("solve pddl p.pddl q.pddl p.pddl {flag}"), "").ok();
        let verdicts = folder.run("verify pddl domain.pddl p.pddl q.pddl p.pddl -", &plans).ok();
        assert_eq!(verdicts, "valid 24\nvalid 0\nvalid 24\n");
    }
    let ran = folder.run("verify pddl p.pddl -", "(press hall)\n");
    assert!(ran.out.ends_with("it lacks (not (lit kitchen))\n"), "{ran:?}");
}

#[test]
fn grounding_that_meets_a_limit_ends_as_a_search_would() {
    let endless = "(define (domain d) (:predicates (g))
        (:action a :parameters (?a ?b ?c ?d ?e ?f ?g ?h ?i ?j ?k ?l ?m ?n) :effect (g)))
        (define (problem p) (:objects a b c d e f g h) (:goal (g)))";
    for (limit, stop) in [("--time-limit 20ms", "time"), ("--memory-limit 100MiB", "memory")] {
        let ran = Folder::new().run(&format!("solve pddl --json {limit}"), endless);
        let record = &ran.records()[0];
        assert!(
            ran.code == 1 && record["status"] == "unknown" && record["stopped_by"] == stop,
            "{ran:?}"
        );
    }
}

#[test]
fn an_experiment_takes_a_folder_and_reports_coverage_by_domain() {
    let folder = Folder::new();
    for name in ["tasks/cheap", "tasks/dear"] {
        fs::create_dir_all(folder.path().join(name)).unwrap();
    }
    let experiment = "inputs = ['tasks']\n[[run]]\nname = 'all'\nconfig = 'pddl-optimal'\n\
        [[run]]\nname = 'hasty'\nconfig = 'pddl-optimal'\nset = { 'limits.nodes' = 3 }";
    let folder = (folder.with("e.toml", experiment).with("tasks/notes.txt", "no task"))
        .with("tasks/cheap/domain.pddl", DOMAIN)
        .with("tasks/cheap/p1.pddl", PROBLEM)
        .with("tasks/cheap/p2.pddl", PROBLEM.replace("cottage", "twin"))
        .with("tasks/dear/p1-domain.pddl", dearer())
        .with("tasks/dear/p1.pddl", PROBLEM.replace("(lit hall) (lit attic)", ""));
    folder.run("experiment run e.toml --out out", "").ok();
    folder.run("experiment report out", "").ok();
    let table = fs::read_to_string(folder.path().join("out/report/domains.csv")).unwrap();
    let rows = ["domain,runs,all,hasty", "cheap,2,2,0", "dear,1,1,1", "sum,3,3,1"];
    assert!(
        rows.iter()
            .zip(table.trim_start_matches('\u{feff}').lines())
            .all(|(row, line)| line.starts_with(row)),
        "{table}"
    );

    let named = experiment.replace("'tasks'", "'tasks/dear/p1-domain.pddl', 'tasks/cheap/p1.pddl'");
    folder
        .with("e.toml", named)
        .run("experiment run e.toml --out other", "")
        .is_refused(&["p1-domain.pddl", "no instance"]);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn the_competition_tasks_get_plans_and_their_known_optima() {
    // These take seconds in a release build, and far longer in one for tests.
    let slow = [
        "probfreecell-3-1",
        "pegsol-08-strips/p17",
        "woodworking-sat08-strips/p28",
        "sat08-strips/p19",
        "sat23-adl/p06",
    ];
    let table = data("pddl/tasks.tsv");
    for row in table.lines().skip(1).filter(|row| !slow.iter().any(|it| row.contains(it))) {
        let [domain, problem, _, optimum, _] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row}")
        };
        let [domain, problem] = [domain, problem].map(|name| data(&format!("pddl/{name}")));
        let folder = Folder::new().with("domain.pddl", domain).with("p.pddl", problem);
        match optimum.parse::<u64>() {
            Ok(optimum) => assert_eq!(costs(&folder, "p.pddl"), [optimum], "{row}"),
            Err(_) => {
                let plan = folder.run("solve pddl-first p.pddl", "").ok();
                folder.run("verify pddl p.pddl -", &plan).ok();
            }
        }
    }
}
