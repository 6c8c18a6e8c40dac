//! Sliding tiles whose moves differ in cost.

use crate::support::{data, run};

/// Dijkstra's algorithm on a board of three columns, by the pathfinding crate.
fn cheapest(board: &str, cost: fn(f64) -> f64) -> f64 {
    let start = Vec::from_iter(
        statewalk::plugin::input::lines(board)
            .flat_map(|it| it.1.split(' '))
            .map(|tile| tile.parse::<u8>().unwrap()),
    );
    let successors = |tiles: &Vec<u8>| {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
        let is_near =
            |cell: &usize| (cell / 3).abs_diff(blank / 3) + (cell % 3).abs_diff(blank % 3) == 1;
        Vec::from_iter((0..tiles.len()).filter(is_near).map(|cell| {
            let mut next = tiles.clone();
            next.swap(blank, cell);
            (next, (cost(tiles[cell].into()) * 1e12) as u64)
        }))
    };
    pathfinding::prelude::dijkstra(&start, successors, |it| it.is_sorted()).unwrap().1 as f64 / 1e12
}

#[test]
fn every_heuristic_follows_the_costs() {
    let boards =
        run("generate tiles --count 6 --set puzzle.width=3 --set puzzle.height=2", "").ok();
    type Cost = fn(f64) -> f64;
    let costs: [(_, Cost); 4] = [
        ("heavy", |tile| tile),
        ("square", |tile| tile * tile),
        ("inverse", |tile| 1.0 / tile),
        ("near-unit", |tile| 1.0 + 1.0 / (1.0 + tile)),
    ];
    for (name, cost) in costs {
        let optima = Vec::from_iter(boards.trim().split("\n\n").map(|it| cheapest(it, cost)));
        for heuristic in ["manhattan", "linear-conflict", "pattern-databases", "perimeter"] {
            let keys = format!("--set puzzle.cost={name} --set heuristic.kind={heuristic}");
            for engine in ["a-star", "bts", "bidirectional"] {
                let records =
                    run(&format!("solve tiles --json {keys} --set engine.kind={engine}"), &boards)
                        .records();
                assert_eq!(records.len(), optima.len());
                for (record, optimum) in records.iter().zip(&optima) {
                    let worth = record.get("value").unwrap_or(&record["cost"]).as_f64().unwrap();
                    assert!(
                        record["status"] == "optimal" && (worth - optimum).abs() < 1e-9,
                        "{keys} {record}"
                    );
                }
            }
            run(&format!("check tiles - {keys} --node-limit 3000"), "8 7 6 0 4 1 2 5 3").ok();
        }
    }
}

#[test]
fn fractions_are_proved_optimal_on_boards_of_every_size() {
    for width in [4, 5, 6, 7, 8] {
        // The blank has gone down the first column.
        let mut tiles = Vec::from_iter(0..width * width);
        (1..width).for_each(|row| tiles.swap((row - 1) * width, row * width));
        let board = Vec::from_iter(tiles.iter().map(usize::to_string)).join(" ");
        for (name, added) in [("inverse", 0.0), ("near-unit", 1.0)] {
            let value: f64 =
                (1..width).map(|row| added + 1.0 / (added + (row * width) as f64)).sum();
            let command = format!("solve tiles-manhattan --json --set puzzle.cost={name}");
            let record = &run(&command, &board).records()[0];
            let is_close = (record["value"].as_f64().unwrap() - value).abs() < 1e-14;
            assert!(is_close && record["status"] == "optimal", "{value} {record}");
        }
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn budgeted_tree_search_finds_the_costs_that_hog2_does() {
    let boards = data("tiles/korf100.txt");
    let solve = |number: usize, keys: &str| {
        let board = boards.lines().nth(number - 1).unwrap();
        run(&format!("solve tiles-manhattan --json --threads 1 {keys}"), board).records().remove(0)
    };
    for (number, cost, known) in [
        (12, "near-unit", 52.3153),
        (79, "near-unit", 48.4643),
        (55, "near-unit", 47.8147),
        (12, "square", 3318.0),
        (79, "square", 2834.0),
    ] {
        let record = solve(number, &format!("--set engine.kind=bts --set puzzle.cost={cost}"));
        let worth = record.get("value").unwrap_or(&record["cost"]).as_f64().unwrap();
        assert!(record["status"] == "optimal" && (worth - known).abs() < 5e-5, "{record}");
        assert!(
            record["expanded"].as_u64() <= solve(number, "")["expanded"].as_u64().map(|it| 10 * it)
        );
    }
    assert_eq!(solve(12, "--set engine.kind=a-star --set engine.weight=1.01")["status"], "optimal");
}

#[test]
fn distance_is_the_better_guide_where_costs_vary() {
    let boards = run("generate tiles --count 8", "").ok();
    let expanded = |guide: &str| -> u64 {
        let keys =
            format!("--set puzzle.cost=square --set engine.kind=greedy --set engine.guide={guide}");
        let records =
            run(&format!("solve tiles-manhattan --json --node-limit 100000 {keys}"), &boards)
                .records();
        records.iter().map(|record| record["expanded"].as_u64().unwrap()).sum()
    };
    assert!(5 * expanded("distance") < expanded("cost"));
}
