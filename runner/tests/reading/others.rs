//! Instances that are no boards, in the forms that people bring.

use serde_json::json;
use statewalk::{
    Rng,
    plugin::PuzzleSpec,
    puzzles::*,
    rand::{RngExt, seq::SliceRandom},
};

use crate::file::{File, TITLES, check, nested, pick, spelling};

fn spec<S: serde::de::DeserializeOwned>(keys: serde_json::Value) -> S {
    serde_json::from_value(keys).unwrap()
}

/// A file that may begin with a title.
fn titled(rng: &mut Rng) -> File {
    let mut file = File::default();
    file.maybe(rng, 0.4, &TITLES);
    file
}

#[test]
fn sokoban() {
    let spec = sokoban::SokobanSpec::default();
    check(&spec, |rng| File::of_samples(rng, &spec, ";", &[" ", "-", "_"]));
}

#[test]
fn permutation() {
    let spec = permutation::PermutationSpec::default();
    // One move beside a remark is a title, so these scrambles are longer than the samples.
    check(&spec, |rng| {
        let (mut file, space) = (File::default(), pick(rng, &[" ", "\t", ", ", ";"]));
        for _ in 0..rng.random_range(1..5) {
            let plain = spec.write(&spec.generate(rng).unwrap()).unwrap();
            file.maybe(rng, 0.5, &TITLES);
            file.lines.push(plain.trim().replace(' ', space));
            file.plain.push(plain);
        }
        file
    });
}

#[test]
fn tsptw() {
    let spec = tsptw::TsptwSpec::default();
    check(&spec, |rng| File::of_samples(rng, &spec, "#", &[" ", "\t", ",", ";"]));
}

#[test]
fn graphs_in_the_dimacs_form() {
    let spec = graph::GraphSpec::default();
    check(&spec, |rng| File::of_samples(rng, &spec, "c", &[" ", "\t", ",", ";"]));
}

#[test]
fn graphs_as_lists_of_edges() {
    check(&spec::<graph::GraphSpec>(json!({ "directed": true })), |rng| {
        let (mut file, nodes, is_weighted) =
            (titled(rng), rng.random_range(3..9), rng.random_bool(0.7));
        let mut edges = vec![[1, nodes, 1]];
        for _ in 0..rng.random_range(1..9) {
            let weight = if is_weighted { rng.random_range(0..30) } else { 1 };
            edges.push([rng.random_range(1..=nodes), rng.random_range(1..=nodes), weight]);
        }
        let arcs = edges.iter().map(|[tail, head, weight]| format!("a {tail} {head} {weight}\n"));
        file.plain.push(format!("p sp {nodes} {}\n{}", edges.len(), String::from_iter(arcs)));

        let (spell, columns) = (spelling(rng), if is_weighted { 3 } else { 2 });
        let cells = |edge: &[u32; 3]| {
            Vec::from_iter(edge[..columns].iter().map(|it| spell(&it.to_string())))
        };
        let rows = Vec::from_iter(edges.iter().map(cells));
        file.maybe(rng, 0.3, &[&format!("{nodes} {}", edges.len()), "source,target,weight"]);
        file.lines.extend(match pick(rng, &[" ", "\t", ",", "list"]) {
            "list" => nested(rng, &rows),
            separator => rows.iter().map(|row| row.join(separator)).collect(),
        });
        file
    });
}

#[test]
fn hanoi() {
    check(&hanoi::HanoiSpec::default(), |rng| {
        let (mut file, separator) = (titled(rng), pick(rng, &["", "", " ", ",", "list"]));
        for _ in 0..rng.random_range(1..5) {
            let pegs = Vec::from_iter(
                (0..rng.random_range(3..9)).map(|_| pick(rng, &["A", "B", "C", "D"])),
            );
            file.plain.push(pegs.concat());
            let on = |peg: &str| {
                let discs = (1..=pegs.len()).rev().filter(|disc| pegs[disc - 1] == peg);
                Vec::from_iter(discs.map(|disc| disc.to_string()))
            };
            file.maybe(rng, 0.2, &TITLES);
            file.lines.extend(match separator {
                "list" => nested(rng, &["A", "B", "C", "D"].map(on)),
                _ => vec![pegs.join(separator)],
            });
        }
        file
    });
}

#[test]
fn pancakes() {
    check(&pancake::PancakeSpec::default(), |rng| {
        let (mut file, count, spell) = (titled(rng), rng.random_range(1..5), spelling(rng));
        let (separator, step) = (pick(rng, &[" ", "\t", ",", "; "]), rng.random_range(1..4));
        file.maybe(rng, 0.3, &[&count.to_string()]);
        for _ in 0..count {
            let mut ranks = Vec::from_iter(1..=rng.random_range(3..9));
            ranks.shuffle(rng);
            let written =
                |step: u32| Vec::from_iter(ranks.iter().map(|it| (it * step).to_string()));
            file.plain.push(written(1).join(" "));
            file.maybe(rng, 0.2, &TITLES);
            file.lines
                .push(Vec::from_iter(written(step).iter().map(|it| spell(it))).join(separator));
        }
        file
    });
}

#[test]
fn maps_with_queries() {
    let spec = grid::GridSpec::default();
    check(&spec, |rng| File::of_samples(rng, &spec, "#", &[" ", "\t", ": "]));
}

#[test]
fn maps_as_matrices_and_mazes() {
    check(&spec::<grid::GridSpec>(json!({ "start": [1, 1], "goal": [2, 1] })), |rng| {
        let (mut file, [height, width]) = (titled(rng), [(); 2].map(|()| rng.random_range(4..10)));
        let mut is_wall = |x, y| {
            let is_border = x == 0 || y == 0 || x + 1 == width || y + 1 == height;
            is_border || (y > 1 || x > 2) && rng.random_bool(0.3)
        };
        let walls =
            Vec::from_iter((0..height).map(|y| Vec::from_iter((0..width).map(|x| is_wall(x, y)))));
        let rows = |symbols: [&str; 2]| {
            let row = |row: &Vec<bool>| {
                Vec::from_iter(row.iter().map(|&it| symbols[usize::from(it)].to_owned()))
            };
            Vec::from_iter(walls.iter().map(row))
        };
        let joined = |symbols, separator| {
            Vec::from_iter(rows(symbols).iter().map(|row| row.join(separator)))
        };
        file.plain.push(format!(
            "height {height}\nwidth {width}\nmap\n{}",
            joined([".", "@"], "").join("\n")
        ));
        file.maybe(rng, 0.2, &["# a comment"]);
        file.lines.extend(match rng.random_range(0..5) {
            0 => joined([".", "#"], pick(rng, &["", " ", ","])),
            1 => joined([" ", "#"], ""),
            2 => nested(rng, &rows(["0", "1"])),
            3 => joined(["0.0", "1.0"], ","),
            _ => joined(["0", "1"], pick(rng, &["", " ", ";"])),
        });
        file
    });
}
