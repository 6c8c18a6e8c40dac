//! `analyse`, and `generate` with wishes.

use serde_json::json;

use crate::support::{Folder, run};

#[test]
fn it_counts_lists_and_hints() {
    // The presses that solve a 3×3 board are one set, in any order.
    let board = "1 1 0\n1 0 1\n0 1 1\n";
    let record = &run("analyse lights-out --json", board).records()[0];
    assert_eq!((&record["cost"], &record["optimal_solutions"]), (&json!(2), &json!("2")));
    let firsts = ["r1c1", "r1c2", "r3c3"].map(|name| record["first_moves"][name].as_u64());
    assert_eq!(firsts, [2, 4, 2].map(Some));
    assert_eq!(run("analyse lights-out --list 9", board).ok(), "r1c1 r3c3\nr3c3 r1c1\n");
    let text = run("analyse lights-out", board).ok();
    assert!(text.contains("cost 2, 2 optimal solutions\n  r1c1  2  best\n  r1c2  4\n"), "{text}");
}

#[test]
fn a_slack_lists_dearer_solutions_and_one_order_of_commuting_moves() {
    let board = "1 1 0\n1 0 1\n0 1 1\n";
    assert_eq!(run("analyse lights-out --list 9 --slack 0", board).ok(), "r1c1 r3c3\n");
    let roads = "p sp 4 5\na 1 2 1\na 2 4 1\na 1 3 1\na 3 4 3\na 1 4 3\n";
    let record = &run("analyse graph --list 9 --slack 2 --json", roads).records()[0];
    assert_eq!(record["solution_costs"], json!([2, 3, 4]));
    // Two diagonal steps in place of two straight ones are 0.83 longer.
    let folder = Folder::new().with("map", include_str!("../../../configs/samples/grid.txt"));
    for (slack, count) in [(0.8, 1), (0.9, 2)] {
        let analyse = format!("analyse grid map --list 9 --slack {slack} --json");
        let values = folder.run(&analyse, "").records().remove(0)["solution_values"].take();
        assert_eq!((&values[0], values.as_array().unwrap().len()), (&json!(31.0), count));
    }

    let cut = run("analyse tiles --list 9 --slack 2 --node-limit 5", "8 7 6 0 4 1 2 5 3");
    assert!(cut.code == 1 && cut.err.contains("before the list was complete"), "{cut:?}");
    run("analyse lights-out --slack 1", board).is_refused(&["--list"]);
    run("analyse lights-out --list 1 --slack -1", board).is_refused(&["0 or more"]);
}

#[test]
fn free_cycles_dead_ends_and_limits_are_told() {
    let cycle = "p sp 4 4\na 1 2 0\na 2 1 0\na 2 4 5\na 1 3 1\n";
    let record = &run("analyse graph --json", cycle).records()[0];
    assert_eq!(
        (&record["optimal_solutions"], &record["first_moves"]),
        (&json!("infinite"), &json!({ "2": 5, "3": null }))
    );

    let unsolvable = run("analyse tiles --json", "0 2 1 3 4 5 6 7 8");
    assert_eq!((unsolvable.code, &unsolvable.records()[0]["optimal_solutions"]), (1, &json!("0")));
    let cut = run("analyse tiles --json --node-limit 5", "8 7 6 0 4 1 2 5 3");
    let record = &cut.records()[0];
    assert_eq!(
        (cut.code, &record["optimal_solutions"], &record["stopped_by"]),
        (1, &json!(null), &json!("nodes"))
    );
}

#[test]
fn sokobans_corral_rule_hides_no_solution() {
    // Each box needs one push, in either order, and the left one shuts a corral.
    let level = "#########\n#.$ @ $.#\n#########\n";
    assert_eq!(run("analyse sokoban --list 9", level).ok(), "lLrrrR\nrRlllL\n");
}

#[test]
fn the_hardest_eight_puzzles_are_the_published_two() {
    let hardest = run("analyse tiles --hardest --set puzzle.goal=blank-last", "").ok();
    let mut boards =
        Vec::from_iter(hardest.lines().filter_map(|it| it.strip_suffix(" # goal: blank-last")));
    boards.sort_unstable();
    assert_eq!(boards, ["6 4 7 8 5 0 3 2 1", "8 6 7 2 5 4 3 0 1"]);
}

#[test]
fn solve_reads_the_hardest_starts_and_finds_their_cost() {
    for (config, input) in [
        ("inverso", ""),
        ("hanoi --set puzzle.discs=3", ""),
        ("tiles", "3x2:1,2,3,4,0,5"),
        ("lights-out --set puzzle.on=0", "1 1 0\n1 0 1\n0 1 1\n"),
        ("sokoban", "#######\n#     #\n# $@$ #\n# . . #\n#######\n"),
        ("samegame", "1 2 1\n1 2 1\n3 3 1\n"),
        ("cube --set puzzle.moves=['R2','U2','F2']", ""),
    ] {
        let record = run(&format!("analyse {config} --hardest --json"), input).records().remove(0);
        let starts = run(&format!("analyse {config} --hardest"), input).ok();
        let solved = run(&format!("solve {config} --json"), &starts).records();
        let field = if record["value"].is_null() { "cost" } else { "value" };
        assert_eq!(solved.len(), record["hardest"].as_array().unwrap().len(), "{config}");
        assert!(solved.iter().all(|it| it[field] == record[field]), "{config}: {starts}");
    }
}

#[test]
fn generate_keeps_to_a_range_and_to_unique_solutions() {
    for (config, least, most) in [
        ("tiles", 9, 12),
        ("tiles --set puzzle.width=3", 24, 25),
        ("floodit-beam --set puzzle.width=4 --set puzzle.height=4", 6, 6),
        ("samegame --set puzzle.width=3 --set puzzle.colours=3", -9, -1),
    ] {
        let generate =
            format!("generate {config} --count 4 --min-cost {least} --max-cost {most} --unique");
        let [first, again] = [1, 2].map(|it| run(&format!("{generate} --threads {it}"), "").ok());
        assert_eq!(first, again);
        let records = run(&format!("analyse {config} --json"), &first).records();
        assert_eq!(records.len(), 4);
        for record in records {
            let worth = record.get("value").unwrap_or(&record["cost"]).as_f64().unwrap() as i32;
            assert!(
                (least..=most).contains(&worth) && record["optimal_solutions"] == "1",
                "{record}"
            );
        }
    }
    let impossible = Folder::new().run("generate inverso --min-cost 99 --time-limit 0.1", "");
    assert!(impossible.code == 1 && impossible.err.contains("found no more"), "{}", impossible.err);
    run("generate inverso --min-cost 3 --max-cost 2", "").is_refused(&["--min-cost", "above"]);
}
