//! A spelling means the same wherever it stands.

use serde_json::Value;

use super::{export, run_into, with_boards};

const BEAM: &str = "inputs = ['boards.txt']\n[[run]]\nconfig = 'c.toml'\n";
const CONFIG: &str = "puzzle.kind = 'floodit'\nengine = { kind = 'beam', width = 7 }";

/// The first result, with `keys` added to the run and `flags` to the command.
fn result(keys: &str, flags: &str) -> Value {
    let folder = with_boards(1, &format!("{BEAM}{keys}")).with("c.toml", CONFIG);
    run_into(&folder, &format!("out {flags}"));
    export(&folder, "out").remove(0)
}

#[test]
fn a_table_with_a_kind_replaces_the_configs_and_a_dotted_key_does_not() {
    let engine = |keys: &str, flags: &str| result(keys, flags)["config"]["engine"].take();
    let replaced = engine("", "--set engine={kind='beam'}");
    assert_ne!(replaced["width"], 7);
    for keys in [
        "set = { engine = { kind = 'beam' } }",
        "set.engine = { kind = 'beam' }",
        "[run.set.engine]\nkind = 'beam'",
        "sweep.engine = [{ kind = 'beam' }]",
    ] {
        assert_eq!(engine(keys, ""), replaced, "{keys}");
    }
    let kept = engine("", "--set engine.kind=beam");
    assert_eq!(kept["width"], 7);
    for keys in [
        "set = { engine.kind = 'beam' }",
        "set = { 'engine.kind' = 'beam' }",
        "[run.set]\nengine.kind = 'beam'",
        "set = { engine = {} }",
        "sweep = { engine = { kind = ['beam'] } }",
    ] {
        assert_eq!(engine(keys, ""), kept, "{keys}");
    }
}

#[test]
fn a_number_counts_by_its_value() {
    let weights =
        |list: &str| format!("{BEAM}set.engine.kind = 'a-star'\nsweep.engine.weight = {list}");
    let folder = with_boards(1, &weights("[2, 2.0]")).with("c.toml", CONFIG);
    folder.run("experiment run e.toml --out out", "").is_refused(&["e.toml:5", "twice"]);
    let folder = folder.with("e.toml", weights("[1, 2.0]"));
    assert!(run_into(&folder, "out").contains("2 to do"));
    let folder = folder.with("e.toml", weights("[1.0, 2, 2.5]"));
    assert!(run_into(&folder, "out").contains("3 runs, 1 to do"));
    let folder = folder.with("e.toml", format!("{BEAM}set.engine.kind = 'a-star'"));
    assert!(run_into(&folder, "out").contains("1 run, 0 to do"));
}

#[test]
fn a_size_with_a_letter_alone_is_binary() {
    let digest = |size: &str| result("", &format!("--memory-limit {size}"))["config_digest"].take();
    let expected = digest("1073741824B");
    for size in ["1G", "1024m", "1GiB"] {
        assert_eq!(digest(size), expected, "{size}");
    }
    assert_eq!(digest("1GB"), digest("1000000000B"));
}
