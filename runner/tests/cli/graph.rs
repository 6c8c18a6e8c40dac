use crate::support::{Folder, run};

const DIAMOND: &str = "p sp 5 6\na 1 2 1\na 1 3 1\na 2 4 1\na 3 4 3\na 4 5 9\na 4 5 4\n";

fn status_and_cost(flags: &str, graph: &str) -> String {
    let record = &run(&format!("solve graph --json {flags}"), graph).records()[0];
    format!("{} {}", record["status"].as_str().unwrap(), record["cost"])
}

#[test]
fn a_path_is_its_nodes_and_takes_the_cheapest_of_parallel_arcs() {
    let untidy =
        format!("A small road map\nc a comment\n\n{}", DIAMOND.to_uppercase().replace(' ', "\t"));
    let folder = Folder::new().with("g", untidy.replace('\n', "\r\n"));
    assert_eq!(folder.run("solve graph g", "").ok(), "2 4 5\n");
    assert!(folder.run("verify graph g -", "3 4 5").ok().contains('8'));
    assert_eq!(
        folder.run("solve graph g --set puzzle.start=3 --set puzzle.goal=4", "").ok(),
        "4\n"
    );
    assert_eq!(status_and_cost("", "p sp 9 1\na 1 2 0"), "unsolvable null");
}

#[test]
fn a_table_proves_only_if_it_is_admissible_on_the_graph() {
    assert_eq!(status_and_cost("", &format!("{DIAMOND}h 2 5")), "optimal 6");
    assert_eq!(status_and_cost("", &format!("{DIAMOND}h 2 6")), "solved 6");
    assert_eq!(status_and_cost("", &format!("{DIAMOND}h 2 inf")), "solved 8");
    assert_eq!(status_and_cost("--set heuristic.values=[0,9,0,0,0]", DIAMOND), "solved 8");
    run("solve graph --set heuristic.values=[0]", DIAMOND).has_failed("5 nodes");
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let mistakes: [(&str, &[&str]); 9] = [
        ("p sp 2 1\na 1 2 -1", &[":2", "negative"]),
        ("p sp 2 1\na 1 2 1.5", &[":2", "whole number"]),
        ("p sp 2 1\na 0 2 1", &[":2", "1 to 2"]),
        ("p sp 2 1\na 1 2", &[":2", "a FROM TO WEIGHT"]),
        ("p sp 2 2\na 1 2 1", &[":1", "2 arcs"]),
        ("p sp 2 0\na 1 2 1", &[":2", "one more"]),
        ("p sp 2 0\nh 1 1\nh 1 2", &[":1", "two `h` lines"]),
        ("a 1 2 1", &[":1", "p sp"]),
        ("p sp 1000000000000 0", &[":1", "nodes"]),
    ];
    for (text, parts) in mistakes {
        run("solve graph", text).is_refused(parts);
    }
    run("solve graph --set puzzle.goal=6", DIAMOND).is_refused(&["puzzle.goal", "1 to 5"]);
    let huge = u64::MAX / 3 + 1;
    run("solve graph", &format!("p sp 4 3\na 1 2 {huge}\na 2 3 {huge}\na 3 4 {huge}"))
        .has_failed("overflows");
}

#[test]
fn bfs_passes_over_a_path_that_overflows() {
    let huge = u64::MAX - 1;
    let graph = format!("p sp 4 4\na 1 2 {huge}\na 2 4 {huge}\na 1 3 1\na 3 4 1");
    assert_eq!(run("solve graph --set engine.kind=bfs", &graph).ok(), "3 4\n");
}

#[test]
fn a_list_of_edges_asks_for_their_direction_where_that_matters() {
    let edges = "from,to,weight\n1,2,9\n3,1,2\n2,3,4";
    run("solve graph", edges).is_refused(&["stdin:2", "`puzzle.directed`"]);
    assert_eq!(status_and_cost("--set puzzle.directed=true", edges), "optimal 13");
    assert_eq!(status_and_cost("--set puzzle.directed=false", edges), "optimal 2");
    assert_eq!(status_and_cost("", "3 2\n1 2 5\n2 3 1"), "optimal 6");
    run("solve graph", "3 2\n1 2\n2 3").is_refused(&["stdin:1", "declare 3 nodes"]);
    run("solve graph", "weight,from,to\n1,1,2").is_refused(&["stdin:1", "order"]);
    run("solve graph", "1 2 5\n2 3 1\n3 4").is_refused(&["stdin:3", "a weight"]);
}

#[test]
fn nodes_may_have_names_or_count_from_0() {
    let roads = "My roads\nUlm Bonn 4\nBonn Kiel 5";
    run("solve graph", roads).is_refused(&["`puzzle.start`"]);
    let solve = "solve graph --set puzzle.start=Ulm --set puzzle.goal=Kiel";
    assert_eq!(run(solve, roads).ok(), "Bonn Kiel\n");
    let folder = Folder::new().with("roads", roads);
    assert_eq!(
        folder.run(&format!("{} roads -", solve.replace("solve", "verify")), "Bonn Kiel").ok(),
        "valid 9\n"
    );
    run("solve graph", "[(0, 1, 4), (1, 2, 5)]").is_refused(&["`puzzle.start`"]);
    assert_eq!(run("solve graph --set puzzle.start=0", "[(0, 1, 4), (1, 2, 5)]").ok(), "1 2\n");
}
