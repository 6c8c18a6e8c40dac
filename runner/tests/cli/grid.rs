//! Paths on grid maps.

use statewalk::{
    Rng,
    rand::{RngExt, SeedableRng},
};

use crate::support::{Folder, data, run};

const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n....\n.@@.\n....\n";
const SCENARIO: &str = "version 1\n0\tmaps/a b.map\t4\t3\t0\t0\t3\t2\t5\n";

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn every_published_query_has_its_length() {
    for (name, step) in [("arena.map", 1), ("maze512-32-9.map", 20)] {
        let map = data(&format!("grid/{name}"));
        let scenario = data(&format!("grid/{name}.scen"));
        let scenario = String::from_iter(scenario.split_inclusive('\n').step_by(step));
        let records = Folder::new()
            .with(name, map)
            .with("in", &scenario)
            .run("solve grid in --json", "")
            .records();
        assert_eq!(records.len(), scenario.lines().count() - 1);
        for (record, line) in records.iter().zip(scenario.lines().skip(1)) {
            let length: f64 = line.rsplit('\t').next().unwrap().parse().unwrap();
            assert!(
                record["status"] == "optimal"
                    && (record["value"].as_f64().unwrap() - length).abs() < 1e-3
            );
        }
    }
}

/// Dijkstra's algorithm by the pathfinding crate, from the top left to each cell.
fn lengths(rows: &[Vec<char>], connect: i32) -> impl Fn((i32, i32)) -> Option<f64> + use<> {
    let is_free =
        |x: i32, y: i32| rows.get(y as usize).and_then(|it| it.get(x as usize)) == Some(&'.');
    let successors = |&(x, y): &(i32, i32)| {
        let steps =
            (0..9).map(|it| (it % 3 - 1, it / 3 - 1)).filter(|it| connect == 8 || it.0 * it.1 == 0);
        let open = steps.filter(|it| {
            is_free(x + it.0, y + it.1) && is_free(x + it.0, y) && is_free(x, y + it.1)
        });
        Vec::from_iter(
            open.map(|it| {
                ((x + it.0, y + it.1), (f64::from(it.0).hypot(it.1.into()) * 1e12) as u64)
            }),
        )
    };
    let found = pathfinding::prelude::dijkstra_all(&(0, 0), successors);
    move |cell| found.get(&cell).map(|it| it.1 as f64 / 1e12)
}

#[test]
fn lengths_on_random_maps_are_those_of_dijkstra() {
    let rng = &mut Rng::seed_from_u64(0);
    for (connect, engine) in [(8, "a-star"), (4, "a-star"), (8, "bidirectional"), (8, "ara-star")] {
        let (mut text, mut expected) = (String::new(), Vec::new());
        for tenths in (0..40).map(|map| map % 4) {
            let mut cell =
                |is_start: bool| if !is_start && rng.random_ratio(tenths, 10) { '@' } else { '.' };
            let rows =
                Vec::from_iter((0..9).map(|y| Vec::from_iter((0..12).map(|x| cell(x + y == 0)))));
            text += "height 9\nwidth 12\nmap\n";
            text.extend(rows.iter().flat_map(|row| row.iter().chain(&['\n'])));
            text += "0 - 12 9 0 0 0 0 ?\n";
            expected.push(Some(0.0));
            let length = lengths(&rows, connect);
            for (x, y) in (1..108).map(|it| (it % 12, it / 12)).filter(|it| rows[it.1][it.0] == '.')
            {
                text += &format!("0 - 12 9 0 0 {x} {y} ?\n");
                expected.push(length((x as i32, y as i32)));
            }
        }
        let keys = format!("--set puzzle.connect={connect} --set engine.kind={engine}");
        let records = run(&format!("solve grid --json {keys}"), &text).records();
        assert_eq!(records.len(), expected.len());
        for (record, length) in records.iter().zip(expected) {
            let worth = record.get("value").unwrap_or(&record["cost"]).as_f64();
            assert_eq!(record["status"], if length.is_some() { "optimal" } else { "unsolvable" });
            assert!((worth.unwrap_or(0.0) - length.unwrap_or(0.0)).abs() < 1e-6, "{keys} {record}");
        }
    }
}

#[test]
fn a_length_is_exact_and_keeps_a_limit_that_it_just_meets() {
    let map =
        format!("height 200\nwidth 200\nmap\n{}", format!("{}\n", ".".repeat(200)).repeat(200));
    let length = 199.0 * std::f64::consts::SQRT_2;
    let solve = |limit: f64| {
        let ends = "--set puzzle.start=[0,0] --set puzzle.goal=[199,199]";
        run(&format!("solve grid --json {ends} --set limits.value={limit}"), &map)
            .records()
            .remove(0)
    };
    let met = solve(length);
    assert!(met["status"] == "optimal" && (met["value"].as_f64().unwrap() - length).abs() < 1e-12);
    assert_eq!(solve(length - 1e-9)["status"], "exceeds-max-cost");
}

#[test]
fn a_map_is_found_beside_its_scenario_or_by_its_key() {
    let folder = Folder::new().with("a b.map", MAP).with("in", SCENARIO);
    let path = folder.run("solve grid in", "").ok();
    assert!(["E E E S S\n", "S S E E E\n"].contains(&&*path), "{path}");
    let keyed = Folder::new().with("other", MAP).with("in", SCENARIO);
    keyed.run("solve grid in", "").is_refused(&["in:2", "a b.map", "`puzzle.map`"]);
    assert_eq!(keyed.run("solve grid in --set puzzle.map=other", "").ok(), path);
    assert_eq!(run("solve grid --set puzzle.start=[0,0] --set puzzle.goal=[3,2]", MAP).ok(), path);
    let picture = folder.run("show grid in", "").ok();
    assert_eq!(picture.matches('*').count(), 4, "{picture}");
}

#[test]
fn faults_are_named_with_their_lines() {
    let query = |row: &str| format!("{MAP}{row}");
    for (text, parts) in [
        (MAP.to_owned(), ["stdin:1", "no query"]),
        (MAP.replace(".@@.", ".@@"), ["stdin:6", "3 cells"]),
        (MAP.replace(".@@.", ".@x."), ["stdin:6", "'x' is no terrain"]),
        (MAP.replace("height 3", "height 4"), ["stdin:7", "after 3 rows"]),
        (MAP.replace("height 3", "height 2"), ["stdin:7", "outside a map"]),
        (query("0 - 4 3 1 1 0 0 ?"), ["stdin:8", "on an obstacle"]),
        (query("0 - 4 3 0 0 4 0 ?"), ["stdin:8", "outside the map"]),
        (query("0 - 3 4 0 0 1 0 ?"), ["stdin:8", "its map is 4×3"]),
        (query("0 - 4 3 0 0 1 0 1,5"), ["stdin:8", "10 cells"]),
        (query("0 - 4 3 0 0 1 0"), ["stdin:8", "8 cells"]),
    ] {
        run("solve grid", &text).is_refused(&parts);
    }
}

#[test]
fn an_experiment_keeps_the_map_and_checks_lengths_within_a_tolerance() {
    let folder =
        Folder::new().with("a b.map", MAP).with("e", "inputs = ['in']\n[[run]]\nconfig = 'grid'");
    let status = |scenario: &str| {
        std::fs::write(folder.path().join("in"), scenario).unwrap();
        folder.run("experiment run e --out out", "").code
    };
    assert_eq!(
        ["5.01", "5.00090"].map(|it| status(&SCENARIO.replace("\t5", &format!("\t{it}")))),
        [1, 0]
    );
    let stored = std::fs::read_dir(folder.path().join("out/inputs")).unwrap();
    assert!({ stored }.any(|it| std::fs::read_to_string(it.unwrap().path()).unwrap() == MAP));
    // With the wall gone the path is shorter, which only a new run can find.
    std::fs::write(folder.path().join("a b.map"), MAP.replace('@', ".")).unwrap();
    assert_eq!(status(&SCENARIO.replace("\t5", "\t5.00090")), 1);
}

#[test]
fn a_query_gets_the_map_that_it_names() {
    let open = MAP.replace('@', ".");
    let folder = Folder::new().with("a b.map", &open).with("in", SCENARIO);
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    let folder = folder.with("maps/a b.map", MAP).with("both", format!("{open}{SCENARIO}"));
    for input in ["in", "both"] {
        assert_eq!(
            folder.run(&format!("solve grid {input} --json"), "").records()[0]["value"],
            5.0
        );
    }
    run("solve grid", &format!("{MAP}{SCENARIO}")).is_refused(&["stdin:9", "a b.map", "`-`"]);
    let two = format!("{SCENARIO}0\tother.map\t4\t3\t0\t0\t3\t2\t5");
    let folder = Folder::new().with("other.map", MAP);
    let ran = folder.run("solve grid --set puzzle.map=other.map", &two);
    ran.names_fault(&["stdin:2", "only one of the scenario's maps"]);
    assert_eq!(ran.out.lines().map(str::len).collect::<Vec<_>>(), ["unknown".len(), 9]);
}

#[test]
fn mazes_and_matrices_are_maps() {
    for maze in ["#####\n#S#G#\n#...#\n#####", "# My maze\n#####\r\n#s#e#\r\n#   #\r\n#####"] {
        assert_eq!(run("solve grid", maze).ok(), "S E E N\n", "{maze}");
    }
    let solve = "solve grid --set puzzle.start=[0,0] --set puzzle.goal=[2,0]";
    assert_eq!(run(solve, "010\n000").ok(), "S E E N\n");
    assert_eq!(run(&format!("{solve} --set puzzle.wall=0"), "[[1,0,1],[1,1,1]]").ok(), "S E E N\n");
    run(solve, "000\n\n010\n000").is_refused(&["stdin:3", "a second map"]);
    run(solve, "0 1 0\n0 2 0").is_refused(&["stdin:2", "`2`"]);
    run(solve, ".#.\n.?.").is_refused(&["stdin:2", "`?`"]);
}
