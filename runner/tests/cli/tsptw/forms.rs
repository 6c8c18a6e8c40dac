//! The forms in which people bring tours.

use statewalk::{
    Rng,
    plugin::PuzzleSpec,
    puzzles::tsptw::TsptwSpec,
    rand::{RngExt, SeedableRng, seq::IndexedRandom},
};

use crate::support::run;

const HEADING: &str =
    "CUST NO.   XCOORD.   YCOORD.    DEMAND   READY TIME   DUE DATE   SERVICE TIME";
const TITLES: [&str; 6] =
    ["My tours", "Instance 3", "Round 2, table 4", "rc_201.1", "7 cities", "(hard)"];

/// Cities with whole coordinates, whose distances are rounded to the nearest whole number.
struct Tour {
    places: Vec<[u32; 2]>,
    windows: Vec<[u32; 2]>,
    services: Vec<u32>,
}

impl Tour {
    fn random(rng: &mut Rng) -> Self {
        let (count, longest_service) = (rng.random_range(2..=9), rng.random_range(0..3));
        let mut pairs =
            || Vec::from_iter((0..count).map(|_| [(); 2].map(|()| rng.random_range(0..30))));
        let (places, windows) = (pairs(), pairs());
        let windows = windows.into_iter().map(|[opens, length]| [opens, opens + length]).collect();
        let services = (0..count).map(|_| rng.random_range(0..=longest_service)).collect();
        Self { places, windows, services }
    }

    fn distance(&self, from: usize, to: usize) -> u32 {
        let [x, y] = [0, 1].map(|axis| self.places[from][axis].abs_diff(self.places[to][axis]));
        (4 * (x * x + y * y)).isqrt().div_ceil(2)
    }

    fn each(&self, row: impl Fn(usize) -> Vec<u32>, separator: &str) -> Vec<String> {
        let text = |city| Vec::from_iter(row(city).iter().map(u32::to_string)).join(separator);
        (0..self.places.len()).map(text).collect()
    }

    fn matrix_and_windows(&self, separator: &str) -> [Vec<String>; 2] {
        let travel =
            |from, to| if from == to { 0 } else { self.distance(from, to) + self.services[from] };
        let row = |from| (0..self.places.len()).map(|to| travel(from, to)).collect();
        [self.each(row, separator), self.each(|city| self.windows[city].into(), separator)]
    }

    fn plain(&self) -> String {
        format!("{}\n{}\n", self.places.len(), self.matrix_and_windows(" ").concat().join("\n"))
    }

    fn as_lists(&self, rng: &mut Rng) -> String {
        let (between, name) =
            (pick(rng, &[", ", ",\n ", ",  # next\n"]), pick(rng, &["", "times = "]));
        let [matrix, windows] = self.matrix_and_windows(pick(rng, &[", ", " ", ",\n  "]));
        let list = |rows: Vec<String>, open, close| {
            Vec::from_iter(rows.iter().map(|row| format!("{open}{row}{close}"))).join(between)
        };
        let (matrix, windows) = (list(matrix, '[', ']'), list(windows, '(', ')'));
        match rng.random_range(0..3) {
            0 => format!("{name}[{matrix}]\n{name}[{windows}]"),
            1 => format!("{name}[\n{matrix},\n]\n{name}[\n{windows},\n]"),
            _ => format!("{name}np.array([{matrix}])\n{name}({windows})"),
        }
    }

    fn as_customers(&self, rng: &mut Rng, separator: &str) -> String {
        let first = rng.random_range(0..2);
        let row = |city: usize| {
            let (place, window) = (self.places[city], self.windows[city]);
            [&[first + city as u32], &place[..], &[1], &window, &[self.services[city]]].concat()
        };
        let rows = self.each(row, separator).join("\n");
        match rng.random_range(0..3) {
            0 => format!(
                "C101\n\nVEHICLE\nNUMBER  CAPACITY\n  25  200\n\nCUSTOMER\n{HEADING}\n\n{rows}"
            ),
            1 => format!(
                "!! n20w20.001    16.75 391\n\n{HEADING}\n\n{rows}\n999 0.00 0.00 0.00 0.00 0.00 0.00"
            ),
            _ => rows,
        }
    }

    fn as_tsplib(&self, rng: &mut Rng) -> String {
        let section = |name: &str, row: &dyn Fn(usize) -> Vec<u32>| {
            let rows = self.each(|city| [vec![city as u32 + 1], row(city)].concat(), " ");
            format!("{name}_SECTION\n{}\n", rows.join("\n"))
        };
        let count = self.places.len();
        let explicit = |format: &str, is_given: fn(&usize, &usize) -> bool| {
            let row = |from| {
                (0..count)
                    .filter(|to| is_given(&from, to))
                    .map(|to| self.distance(from, to))
                    .collect()
            };
            let rows = self.each(row, " ").join("\n");
            format!("EXPLICIT\nEDGE_WEIGHT_FORMAT: {format}\nEDGE_WEIGHT_SECTION\n{rows}\n")
        };
        let weights = match rng.random_range(0..5) {
            0 => explicit("FULL_MATRIX", |_, _| true),
            1 => explicit("UPPER_ROW", usize::lt),
            2 => explicit("LOWER_DIAG_ROW", usize::ge),
            _ => format!("EUC_2D\n{}", section("NODE_COORD", &|city| self.places[city].into())),
        };
        format!(
            "NAME : 3\nTYPE : TSPTW\nDIMENSION: {count}\nEDGE_WEIGHT_TYPE : {weights}{}{}DEPOT_SECTION\n1\n-1\nEOF",
            section("TIME_WINDOW", &|city| self.windows[city].into()),
            section("SERVICE_TIME", &|city| vec![self.services[city]]),
        )
    }

    fn written(&self, rng: &mut Rng, form: usize) -> String {
        let separator = pick(rng, &[" ", "   ", "\t", ",", "; ", ".0 "]);
        let [matrix, windows] = self.matrix_and_windows(separator).map(|rows| rows.join("\n"));
        let between = pick(rng, &["\n", "\n\n", "\nTime windows\n"]);
        match form {
            0 => format!("{}\n{matrix}{between}{windows}", self.places.len()),
            1 => format!("{matrix}{between}{windows}"),
            2 => self.as_lists(rng),
            3 => self.as_customers(rng, separator),
            _ => self.as_tsplib(rng),
        }
    }
}

fn pick<'a>(rng: &mut Rng, all: &[&'a str]) -> &'a str {
    all.choose(rng).unwrap()
}

#[test]
fn random_tours_in_every_form_read_back_the_same_or_are_refused() {
    let spec: TsptwSpec = serde_json::from_str(r#"{"distances": "nearest"}"#).unwrap();
    for seed in 0..5000 {
        let (rng, form) = (&mut Rng::seed_from_u64(seed), seed as usize % 5);
        let tours = Vec::from_iter((0..rng.random_range(1..4)).map(|_| Tour::random(rng)));
        let (has_titles, mut text) = (rng.random(), String::new());
        for tour in &tours {
            let title = if has_titles { pick(rng, &TITLES) } else { pick(rng, &["", "# 1 2"]) };
            text += &format!("{title}\n{}\n", tour.written(rng, form));
        }
        let text = text.replace('\n', pick(rng, &["\n", "\r\n", "\r"]));
        match spec.read(&text).and_then(|it| it.into_instances()) {
            Ok(read) => {
                let read = Vec::from_iter(read.iter().map(ToString::to_string));
                assert_eq!(read, Vec::from_iter(tours.iter().map(Tour::plain)), "{text}");
            }
            Err(error) => {
                let lacks_count =
                    [1, 2].contains(&form) && tours.iter().any(|it| it.places.len() == 2);
                assert!(lacks_count || text.contains("table 4"), "{error} in\n{text}");
            }
        }
    }
}

#[test]
fn a_key_says_how_distances_are_rounded() {
    // The sides are 1.41, 5.66 and 7.07 long.
    let text = format!("{HEADING}\n1 0 0 0 0 99 0\n2 1 1 0 0 99 0\n3 5 5 0 0 99 0\n");
    run("solve tsptw", &text).is_refused(&[":2", "`puzzle.distances`"]);
    for (key, value) in [
        ("exact", 200_f64.sqrt()),
        ("nearest", 14.0),
        ("floor", 13.0),
        ("ceiling", 16.0),
        ("tenths", 14.0),
        ("dumas", 12.0),
    ] {
        let record =
            &run(&format!("solve tsptw --json --set puzzle.distances={key}"), &text).records()[0];
        assert!((record["value"].as_f64().unwrap() - value).abs() < 1e-12, "{key} {record}");
        assert_eq!(
            (&record["status"], &record["details"]["size"]),
            (&"optimal".into(), &"3 cities".into())
        );
    }
}

#[test]
fn tsplib_measures_as_it_says() {
    // A degree on the equator is 111.3 km, and 0.30 is half a degree.
    for (kind, place, length) in [
        ("EUC_2D", "1 1", 1),
        ("CEIL_2D", "1 1", 2),
        ("MAN_2D", "3 4", 7),
        ("MAX_2D", "3 4", 4),
        ("ATT", "30 40", 16),
        ("GEO", "0 1.30", 167),
    ] {
        let text = format!(
            "DIMENSION: 2\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n1 0 0\n2 {place}\n"
        );
        assert_eq!(run("solve tsptw --json", &text).records()[0]["cost"], 2 * length, "{kind}");
    }
}

#[test]
fn what_has_two_readings_or_cannot_be_honoured_is_refused() {
    let on_a_line =
        |from: i32| Vec::from_iter((0..7).map(|to| (from - to).abs().to_string())).join(" ");
    let customers = "0 0 0 0 0 99 0\n1 3 4 50 0 99 0\n";
    let tsplib = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n";
    for (text, cause) in [
        ("0 0\n10 0\n10 10\n0 10".to_owned(), "write the count 2"),
        (Vec::from_iter((0..7).map(on_a_line)).join("\n"), "before it opens"),
        ("0 1 2\n1 0 1\n2 1 0".to_owned(), "0 windows"),
        (format!("id x y demand service ready due\n{customers}"), "in the order"),
        (format!("NUMBER CAPACITY\n2 40\n{customers}"), "capacity of 40"),
        (format!("{customers}3 0 4 0 0 99 0"), "customer 2 comes next"),
        (format!("{customers}2 0 4 0 O 99 0"), "`O`"),
        (format!("TYPE: CVRP\n{tsplib}"), "CVRP"),
        (format!("TYPE: TSPTW\n{tsplib}"), "TIME_WINDOW_SECTION"),
        (format!("{tsplib}FIXED_EDGES_SECTION\n1 2\n-1"), "FIXED_EDGES_SECTION"),
        (format!("{tsplib}DEPOT_SECTION\n2\n-1"), "depot"),
        (tsplib.replace("2 3 4", ""), "1 row"),
    ] {
        run("solve tsptw", &text).is_refused(&[cause]);
    }
}
