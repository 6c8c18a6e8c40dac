//! The pancake puzzle.

use crate::support::{data, run};

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn explore_gives_the_published_counts() {
    let table = data("bfs-layers.tsv");
    for size in 7..=9 {
        let row = table.lines().find(|row| row.starts_with(&format!("pancake-{size}\t"))).unwrap();
        let layers = run(&format!("explore pancake --set puzzle.size={size}"), "").ok();
        let counts = Vec::from_iter(layers.split_whitespace().skip(1).step_by(2));
        assert_eq!(counts.join(" "), row.rsplit('\t').next().unwrap().trim());
    }
}

#[test]
fn every_exact_search_agrees_with_breadth_first_search() {
    let stacks = run("generate pancake --count 12 --set puzzle.size=8", "").ok();
    let costs = |keys: &str| {
        let records = run(&format!("solve pancake --json {keys}"), &stacks).records();
        assert!(records.iter().all(|record| record["status"] == "optimal"), "{keys}");
        Vec::from_iter(records.iter().map(|record| record["cost"].as_u64().unwrap()))
    };
    let optima = costs("--set engine.kind=bfs");
    assert_eq!(optima.len(), 12);
    for engine in ["ida-star", "a-star", "bidirectional", "bts", "ara-star", "rectangle"] {
        for heuristic in ["ignore=0", "ignore=2", "kind=abstraction"] {
            assert_eq!(
                costs(&format!("--set engine.kind={engine} --set heuristic.{heuristic}")),
                optima
            );
        }
    }
}

#[test]
fn gaps_at_the_smallest_pancakes_can_be_ignored() {
    // The gaps are 5 1, 1 3, 2 4, and that between 4 and the plate.
    for (ignore, gaps) in [(0, 4), (1, 2), (2, 1), (4, 0)] {
        let ran =
            run(&format!("solve pancake --json --set heuristic.ignore={ignore}"), "5 1 3 2 4");
        assert_eq!(ran.records()[0]["initial_estimate"], gaps, "{ignore}");
    }
}

#[test]
fn a_stack_is_any_distinct_numbers() {
    assert_eq!(run("solve pancake", "My stacks\r\n3,2,1\r\n2 1 0\r\n1 2\r\n").ok(), "3\n3\n\n");
    run("solve pancake", "1 2 2").is_refused(&["stdin:1", "2 is twice"]);
    assert_eq!(run("solve pancake", "30 2.5 -1").ok(), "3\n");
    run("solve pancake", "3 -2 1").is_refused(&["burnt"]);
    run("solve pancake", "3 9 7 5").is_refused(&["`puzzle.size` to 4 or 3"]);
    assert_eq!(run("solve pancake --set puzzle.size=3", "3 9 7 5").ok(), "3\n");
    run("solve pancake --set puzzle.size=4", "2 1").is_refused(&["2 pancakes", "is 4"]);
}

#[test]
fn easy_stacks_keep_their_size() {
    let stack = run("generate pancake --min-cost 3 --max-cost 3", "").ok();
    assert_eq!(stack.split_whitespace().count(), 16);
}

#[test]
fn a_number_alone_is_a_count_or_a_size() {
    for text in ["2\n2 1\n3 2 1", "2\n2\n2 1\n3\n3 2 1", "2\n2 1\n3\n3 2 1"] {
        assert_eq!(run("solve pancake", text).ok(), "2\n3\n", "{text}");
    }
    assert_eq!(run("solve pancake", "1\n3 2 1").ok(), "3\n");
    run("solve pancake", "5\n3 2 1").names_fault(&["stdin:1", "no count"]);
}
