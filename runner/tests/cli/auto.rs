use serde_json::{Value, json};

use crate::support::{Folder, run};

fn generated(config: &str, keys: &str) -> String {
    run(&format!("generate {config} {keys}"), "").ok()
}

#[test]
fn a_large_instance_gets_the_first_solution_of_its_puzzle() {
    let cases = [
        ("tiles", generated("tiles", "--set puzzle.width=10")),
        ("pancake", generated("pancake", "--set puzzle.size=100")),
        ("hanoi", "A".repeat(20)),
    ];
    for (config, instance) in cases {
        let record = run(&format!("solve {config} --json --set limits.soft_time=0"), &instance)
            .records()
            .remove(0);
        assert_eq!(record["status"], "solved", "{config}");
        assert_eq!(record["improvements"][0]["phase"], "first-solution", "{config}");
        assert!(config != "hanoi" || record["cost"] == 289);
    }
}

#[test]
fn a_default_heuristic_that_does_not_fit_gives_way_but_a_named_one_is_an_error() {
    let board = generated("tiles", "--set puzzle.width=9");
    let ran = run("solve tiles --node-limit 5000 --explain", &board);
    assert!(ran.err.contains("the bound is `linear-conflict`") && ran.code == 0, "{ran:?}");
    run("solve tiles --node-limit 5000 --set heuristic.reflection=false", &board)
        .has_failed("does not fit");
}

#[test]
fn what_is_proved_by_ida_star_has_its_moves_on_any_threads_and_with_any_cache() {
    let (folder, boards) =
        (Folder::new(), generated("tiles", "--count 6 --set puzzle.height=3 --set puzzle.width=4"));
    let alone = run("solve tiles-optimal", &boards).ok();
    for threads in [1, 3, 1] {
        assert_eq!(
            folder.run(&format!("solve tiles --time-limit none --threads {threads}"), &boards).ok(),
            alone
        );
    }
}

#[test]
fn it_chooses_by_what_the_puzzle_is_like() {
    let cases = [
        ("tiles", "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", "`ida-star` proves"),
        ("cube", "R U F", "`ida-star` proves"),
        ("hanoi", "ABCABCAB", "`a-star` proves"),
        ("floodit", "012\n120\n201", "layer by layer"),
    ];
    for (config, instance, reason) in cases {
        let ran = run(&format!("solve {config} --set engine.kind=auto --explain"), instance);
        assert!(ran.err.contains(reason) && ran.err.contains("1 optimal"), "{ran:?}");
    }
}

#[test]
fn a_config_without_an_engine_runs_it_with_a_soft_time() {
    let folder = Folder::new().with("c.toml", "puzzle.kind = 'pancake'").with("s.txt", "3 1 4 2");
    let folder = folder.with("e.toml", "inputs = ['s.txt']\n[[run]]\nconfig = 'c.toml'");
    folder.run("experiment run e.toml --out out", "").ok();
    let record: Value = folder.run("experiment export out --json", "").records().remove(0);
    assert_eq!((&record["status"], &record["cost"]), (&json!("optimal"), &json!(4)));
    assert_eq!(record["config"]["engine"]["kind"], "auto");
    assert_eq!(record["config"]["limits"]["soft_time"], "10s");
}

#[test]
fn advice_is_given_once_and_can_be_followed() {
    let boards = generated("tiles", "--count 2 --set puzzle.width=5");
    let hints = |keys: &str| {
        let ran = run(&format!("solve {keys} --node-limit 20"), &boards);
        Vec::from_iter(ran.err.lines().filter(|line| line.starts_with("hint")).map(str::to_owned))
    };
    let [narrowest] = &hints("tiles-beam --set engine.width=1")[..] else {
        panic!("one hint is due")
    };
    assert!(!narrowest.contains("width") && narrowest.contains("engine.kind=auto"), "{narrowest}");
    assert!(hints("tiles-beam")[0].contains("a smaller `engine.width`"));
    let of_auto = &hints("tiles")[0];
    assert!(of_auto.contains("--node-limit") && !of_auto.contains("auto"), "{of_auto}");
}
