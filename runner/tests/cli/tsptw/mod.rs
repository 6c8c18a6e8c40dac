mod forms;
mod numbers;

use statewalk::{
    Rng,
    rand::{RngExt, SeedableRng},
};

use crate::support::{Folder, data, run};

const TRIANGLE: &str = "3\n0 2.5 4\n2.5 9 1\n4 1 9\n0 20\n6 9\n0 5\n";

/// Times in tenths, which may be 0 and need not keep the triangle inequality.
struct Cities {
    travel: Vec<Vec<u32>>,
    windows: Vec<[u32; 2]>,
}

impl Cities {
    fn random(rng: &mut Rng) -> Self {
        let (count, longest) = (rng.random_range(2..=8u32), [3, 40, 3000][rng.random_range(0..3)]);
        let row = |_| (0..count).map(|_| rng.random_range(0..longest)).collect();
        let (travel, span) = ((0..count).map(row).collect(), count * longest / 2);
        let window = |city| {
            let opens = rng.random_range(0..if city == 0 { longest } else { span });
            [opens, opens + rng.random_range(0..span) + if city == 0 { span } else { 0 }]
        };
        Self { travel, windows: (0..count).map(window).collect() }
    }

    fn text(&self) -> String {
        let line = |times: &[u32]| {
            times.iter().map(|it| format!("{}.{} ", it / 10, it % 10)).collect::<String>() + "\n"
        };
        let lines =
            self.travel.iter().map(|it| line(it)).chain(self.windows.iter().map(|it| line(it)));
        format!("{}\n{}", self.windows.len(), String::from_iter(lines))
    }

    /// The travel time and the makespan of every tour that goes on so.
    fn tours(&self, here: usize, left: &[usize], [travel, time]: [u32; 2]) -> Vec<[u32; 2]> {
        let onward = |&to: &usize| {
            let (way, [opens, closes]) = (self.travel[here][to], self.windows[to]);
            let times = [travel + way, opens.max(time + way)];
            match to {
                _ if time + way > closes => Vec::new(),
                0 => vec![times],
                _ => self.tours(
                    to,
                    &Vec::from_iter(left.iter().copied().filter(|&it| it != to)),
                    times,
                ),
            }
        };
        if left.is_empty() { onward(&0) } else { left.iter().flat_map(onward).collect() }
    }
}

#[test]
fn exact_engines_and_counts_agree_with_brute_force() {
    let rng = &mut Rng::seed_from_u64(1);
    let all = Vec::from_iter((0..300).map(|_| Cities::random(rng)));
    let folder = Folder::new().with("all", String::from_iter(all.iter().map(Cities::text)));
    let tours =
        |it: &Cities| it.tours(0, &Vec::from_iter(1..it.windows.len()), [0, it.windows[0][0]]);
    let tours = Vec::from_iter(all.iter().map(tours));
    assert!((100..290).contains(&tours.iter().filter(|it| !it.is_empty()).count()));
    let engines = ["branch-and-bound", "anytime-beam", "a-star", "ida-star"];
    let commands = engines.map(|it| format!("solve --set engine.kind={it}"));
    for (aim, name) in ["travel-time", "makespan"].into_iter().enumerate() {
        for (command, grow) in
            commands.iter().map(|it| (&**it, true)).chain([("solve", false), ("analyse", false)])
        {
            let command = format!(
                "{command} tsptw all --json --set puzzle.objective={name} --set heuristic.grow={grow}"
            );
            let records = folder.run(&command, "").records();
            assert_eq!(records.len(), all.len());
            for (record, tours) in records.iter().zip(&tours) {
                let best = tours.iter().map(|tour| tour[aim]).min();
                assert_eq!(
                    record["value"].as_f64(),
                    best.map(|it| f64::from(it) / 10.0),
                    "{command} {record}"
                );
                assert_eq!(record["status"], best.map_or("unsolvable", |_| "optimal"));
                let count = tours.iter().filter(|tour| Some(tour[aim]) == best).count().to_string();
                assert!(record.get("optimal_solutions").is_none_or(|it| *it == count), "{record}");
            }
        }
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn the_published_optima_are_found() {
    let optima = data("tsptw/optimal-travel-time.tsv");
    for (name, optimum) in optima.lines().filter_map(|line| line.split_once('\t')) {
        let text = data(&format!("tsptw/{name}"));
        let record = &run("solve tsptw --json --time-limit none", &text).records()[0];
        let value = format!("{:.4}", record["value"].as_f64().unwrap());
        assert_eq!((&*value, record["status"].as_str()), (optimum, Some("optimal")), "{name}");
    }
}

#[test]
fn more_cities_than_a_word_has_bits_are_solved() {
    let cities = run("generate tsptw --set puzzle.cities=150 --set puzzle.window=200", "").ok();
    let [trees, routes] = ["routes=false", "grow=false"].map(|key| {
        let command = format!("solve tsptw --json --time-limit none --set heuristic.{key}");
        run(&command, &cities).records().remove(0)
    });
    assert_eq!((&trees["value"], routes["status"].as_str()), (&routes["value"], Some("optimal")));
}

#[test]
fn preparing_a_large_tour_ends_with_the_time_limit() {
    let cities = run("generate tsptw --set puzzle.cities=256 --set puzzle.window=1000000", "").ok();
    let record = &run("solve tsptw --json --time-limit 1ms", &cities).records()[0];
    // Had the bound been prepared, it would have given an estimate.
    assert_eq!((&record["stopped_by"], &record["lower_bound"]), (&"time".into(), &0.into()));
}

#[test]
fn people_read_and_write_values() {
    let folder = Folder::new().with("one", TRIANGLE).with("four", TRIANGLE.repeat(4));
    let solved = folder.run("solve tsptw four", "");
    assert!(solved.err.contains("total value 30,"), "{}", solved.err);
    let verdicts = folder.run("verify tsptw four -", "2 1 0\n0 2 1 0\n2,1\n1 2 0").out;
    assert!(verdicts.starts_with("valid 7.5\nvalid 7.5\nvalid 7.5\ninvalid"), "{verdicts}");
    assert_eq!(folder.run("solve tsptw one --set limits.value=7.5", "").ok(), "2 1 0\n");
    assert_eq!(folder.run("solve tsptw one --set limits.value=7.49", "").out, "exceeds-max-cost\n");
    let verdict = folder.run("verify tsptw one - --set limits.value=7.49", "2 1 0").out;
    assert!(verdict.contains("7.5, worse than the limit of 7.49"), "{verdict}");
    let record = folder.run("solve tsptw one --json --set puzzle.objective=makespan", "").ok();
    assert!(record.contains(r#""value":8.5,"value_bound":8.5"#), "{record}");
    let verdict = folder.run("verify tsptw one -", &record).out;
    assert!(verdict.contains("its value is 7.5, not 8.5"), "{verdict}");
    assert!(folder.run("show tsptw one", "").ok().contains("optimal, value 7.5"));
}

#[test]
fn a_faulty_file_names_its_line() {
    for (from, to, parts) in [
        ("2.5 9 1", "2.5 9", [":3", "3 numbers"]),
        ("2.5 9 1", "2.5 9 -1", [":3", "-1 is no time"]),
        ("2.5 9 1", "NaN 9 1", [":3", "NaN is no time"]),
        ("6 9", "9 6", [":6", "before it opens"]),
        ("0 5\n", "", [":6", "2 windows"]),
        ("3\n", "300\n", [":1", "2 to 256"]),
    ] {
        run("solve tsptw", &TRIANGLE.replacen(from, to, 1)).names_fault(&parts);
    }
    let typed =
        format!("\u{feff}Three towns\r\n\r\n{}", TRIANGLE.replace(' ', ";").replace("20", "inf"));
    assert_eq!(run("solve tsptw", &typed).ok(), "2 1 0\n");
}
