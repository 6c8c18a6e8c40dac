//! Times that are huge, missing, or too fine for any unit.

use statewalk::{
    Rng,
    rand::{RngExt, SeedableRng},
};

use crate::support::{Folder, run};

fn outcome(keys: &str, text: &str) -> (String, Option<f64>) {
    let record = run(&format!("solve tsptw --json {keys}"), text).records().remove(0);
    (record["status"].as_str().unwrap().to_owned(), record["value"].as_f64())
}

#[test]
fn a_huge_time_rounds_no_other() {
    for huge in ["1e9", "999999999999", "9223372036854775807", "1e308", "inf", "Infinity"] {
        let cities = |closes| {
            format!(
                "3\n0 10.6666 {huge}\n{huge} 0 10.6666\n10 {huge} 0\n0 inf\n0 inf\n0 {closes}\n"
            )
        };
        assert_eq!(outcome("", &cities("21.3332")), ("optimal".into(), Some(31.3332)), "{huge}");
        assert_eq!(outcome("", &cities("21.3331")).0, "unsolvable", "{huge}");
        let verdict =
            Folder::new().with("late", cities("21.3331")).run("verify tsptw late -", "1 2 0");
        assert!(verdict.out.starts_with("invalid"), "{verdict:?}");
    }
    let cut_off = run("solve tsptw", "2\n0 5\n1e9 0\n0 inf\n0 inf");
    assert!(cut_off.out == "unsolvable\n" && cut_off.err.contains("missing roads"), "{cut_off:?}");
    assert_eq!(outcome("", "2\n0 5e8\n3e9 0\n0 inf\n0 inf"), ("optimal".into(), Some(3.5e9)));
}

#[test]
fn a_tour_that_only_rounding_brings_in_time_is_no_answer() {
    // The last window leaves too few digits for the first.
    let cities = "3\n0 1.00001 inf\ninf 0 1\n1 inf 0\n0 inf\n0 1\n1e12 inf\n";
    run("solve tsptw", cities).has_failed("reaches city 1 at 1.00001, which closes at 1");
    let verdict = Folder::new().with("late", cities).run("verify tsptw late -", "1 2 0");
    assert!(verdict.out.starts_with("invalid"), "{verdict:?}");
}

#[test]
fn a_limit_in_units_makes_no_claim_about_values() {
    run("solve tsptw --max-cost 8", super::TRIANGLE).has_failed("`limits.value`");
    assert_eq!(run("solve tsptw --max-cost 75", super::TRIANGLE).ok(), "2 1 0\n");
}

/// The travel time and the makespan of every tour that goes on so, in floating point.
fn tours(
    travel: &[Vec<f64>],
    windows: &[[f64; 2]],
    path: &[usize],
    so_far: [f64; 2],
) -> Vec<[f64; 2]> {
    let (here, is_last) = (path[path.len() - 1], path.len() == travel.len());
    let onward = |to: usize| {
        let (road, [opens, closes]) = (travel[here][to], windows[to]);
        let times = [so_far[0] + road, opens.max(so_far[1] + road)];
        match to {
            _ if road >= 1e9 || so_far[1] + road > closes => Vec::new(),
            0 => vec![times],
            _ => tours(travel, windows, &[path, &[to]].concat(), times),
        }
    };
    (0..travel.len())
        .filter(|to| if is_last { *to == 0 } else { !path.contains(to) })
        .flat_map(onward)
        .collect()
}

#[test]
fn full_floats_with_missing_roads_and_tight_deadlines_agree_with_brute_force() {
    let (rng, mut text, mut all) = (&mut Rng::seed_from_u64(2), String::new(), Vec::new());
    for _ in 0..300 {
        let (count, size) = (rng.random_range(3..=7), [1e-7, 1.0, 1e4][rng.random_range(0..3)]);
        let missing = [1e9, 1e30, f64::INFINITY][rng.random_range(0..3)];
        let mut road =
            |_| if rng.random_ratio(1, 8) { missing } else { size * rng.random_range(1.0..9.0) };
        let travel: Vec<Vec<f64>> =
            (0..count).map(|_| (0..count).map(&mut road).collect()).collect();
        // The tour in the order of the numbers comes just in time, or just too late.
        let (mut windows, mut time) = (vec![[0.0, f64::INFINITY]; count], 0.0);
        for city in 1..count {
            time += travel[city - 1][city].min(9.0 * size);
            let closes = time * [1.0, 1.0, 1.0 - 1e-11, 3.0][rng.random_range(0..4)];
            windows[city] = [closes * rng.random_range(0.0..0.3), closes];
        }
        let line =
            |row: &[f64]| Vec::from_iter(row.iter().map(|it| format!("{it:e}"))).join(" ") + "\n";
        text += &format!("{count}\n");
        text.extend(travel.iter().map(|it| line(it)).chain(windows.iter().map(|it| line(it))));
        all.push(tours(&travel, &windows, &[0], [0.0; 2]));
    }
    assert!((60..270).contains(&all.iter().filter(|it| !it.is_empty()).count()));
    for (aim, name) in ["travel-time", "makespan"].into_iter().enumerate() {
        for keys in ["heuristic.grow=false", "engine.kind=a-star"] {
            let command = format!("solve tsptw --json --set puzzle.objective={name} --set {keys}");
            let records = run(&command, &text).records();
            assert_eq!(records.len(), all.len());
            for (record, tours) in records.iter().zip(&all) {
                let best = tours.iter().map(|tour| tour[aim]).reduce(f64::min);
                assert_eq!(record["status"], best.map_or("unsolvable", |_| "optimal"), "{record}");
                let is_close =
                    |best: f64| (record["value"].as_f64().unwrap() / best - 1.0).abs() < 1e-13;
                assert!(best.is_none_or(is_close), "{best:?} {record}");
            }
        }
    }
}
