//! Each caption and outline of the player, against what the move did to the picture or the input.

use std::{collections::BTreeSet, fs};

use serde_json::Value;

use crate::{
    manual::repository,
    support::{Folder, run},
};

type Cells = BTreeSet<usize>;

/// One step of a player.
struct Step {
    /// The move's name, or else the heading.
    name: String,
    caption: String,
    marks: Cells,
    columns: usize,
    labels: Vec<String>,
    fills: Vec<String>,
}

impl Step {
    fn differing(&self, other: &Self, part: fn(&Self) -> &Vec<String>) -> Cells {
        (0..self.fills.len()).filter(|&cell| part(self)[cell] != part(other)[cell]).collect()
    }

    fn filled(&self, fill: &str) -> Cells {
        (0..self.fills.len()).filter(|&cell| self.fills[cell] == fill).collect()
    }

    fn find(&self, labels: &[&str]) -> Cells {
        (0..self.labels.len()).filter(|&cell| labels.contains(&&*self.labels[cell])).collect()
    }

    /// The cells of one colour that are joined to `first`.
    fn group(&self, first: usize) -> Cells {
        let (mut group, mut pending) = (Cells::new(), vec![first]);
        while let Some(cell) = pending.pop() {
            if self.fills.get(cell) == Some(&self.fills[first]) && group.insert(cell) {
                pending.extend([cell + self.columns, cell.wrapping_sub(self.columns)]);
                pending.extend((cell % self.columns > 0).then(|| cell - 1));
                pending.extend(((cell + 1) % self.columns > 0).then_some(cell + 1));
            }
        }
        group
    }

    /// The way from one cell to its neighbour.
    fn way(&self, from: usize, to: usize) -> &'static str {
        match to as isize - from as isize {
            1 => "right",
            -1 => "left",
            offset if offset > 0 => "down",
            _ => "up",
        }
    }

    #[track_caller]
    fn says(&self, part: impl AsRef<str>) {
        assert!(self.caption.contains(part.as_ref()), "{:?} in {:?}", part.as_ref(), self.caption);
    }

    /// The cost, value or score at the end of the caption.
    fn total(&self) -> f64 {
        let (_, rest) = self.caption.rsplit_once(": ").unwrap();
        rest.split(',').next().unwrap().trim_end_matches('.').parse().unwrap()
    }
}

fn numbers(list: &Value) -> Vec<usize> {
    serde_json::from_value(list.clone()).unwrap()
}

/// The steps of the player for the first solution of an instance. There are some moves.
fn play(arguments: &str, input: &str) -> Vec<Step> {
    let folder = Folder::new();
    folder.run(&format!("show {arguments} --set limits.soft_time=0s --out p.html"), input).ok();
    let page = fs::read_to_string(folder.path().join("p.html")).unwrap();
    let data = page.split_once("hidden>").unwrap().1.split_once("</div>").unwrap().0;
    let film: Value = serde_json::from_str(&data.replace("&quot;", "\"")).unwrap();
    let grids = &film["grids"];
    let [rows, columns] = ["rows", "columns"].map(|it| grids[it].as_u64().unwrap_or(0) as usize);
    let (mut looks, mut changing) = (vec![0; rows * columns], Cells::new());
    let mut steps = Vec::new();
    for (number, step) in film["steps"].as_array().unwrap().iter().enumerate() {
        if let Some(change) = grids["changes"].get(number) {
            changing = &changing ^ &Cells::from_iter(numbers(&change[0]));
            let runs = change[1].as_array().unwrap().iter().map(numbers);
            let new = runs.flat_map(|run| vec![run[1]; run[0]]);
            changing.iter().zip(new).for_each(|(&cell, look)| looks[cell] = look);
        }
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let part = |part: usize| looks.iter().map(|&it| text(&grids["looks"][it][part])).collect();
        steps.push(Step {
            name: text(&step[0]).rsplit(": ").next().unwrap().to_owned(),
            caption: text(&step[1]),
            marks: if rows > 0 { Cells::from_iter(numbers(&step[2])) } else { Cells::new() },
            columns,
            labels: part(0),
            fills: part(1),
        });
    }
    assert!(steps.len() > 2, "{arguments}");
    steps
}

fn sample(name: &str) -> String {
    fs::read_to_string(repository().join("configs/samples").join(name)).unwrap()
}

/// Gives `check` the steps before and after each move, on random instances.
fn each_move(arguments: &str, check: impl Fn(&Step, &Step)) {
    for seed in 1..=2 {
        let steps = play(arguments, &run(&format!("generate {arguments} --seed {seed}"), "").ok());
        steps.windows(2).for_each(|pair| check(&pair[0], &pair[1]));
    }
}

#[test]
fn a_tile_slides_as_it_is_said_to() {
    for cost in ["unit", "heavy"] {
        let keys = format!("--set puzzle.width=3 --set puzzle.height=2 --set puzzle.cost={cost}");
        each_move(&format!("tiles-manhattan {keys}"), |before, after| {
            let [to, from] = [before, after].map(|it| it.find(&[""]).pop_first().unwrap());
            assert_eq!(after.marks, Cells::from([from, to]));
            let tile = &before.labels[from];
            after.says(format!("Tile {tile} slides {}.", after.way(from, to)));
            let spent = if before.name == "start" { 0.0 } else { before.total() };
            let price = if cost == "unit" { 1.0 } else { tile.parse().unwrap() };
            assert_eq!(after.total(), spent + price);
        });
    }
}

#[test]
fn a_press_or_a_click_outlines_just_what_it_switches() {
    for keys in ["", "--set puzzle.toggle=king --set puzzle.wrap=true --set puzzle.width=4"] {
        each_move(&format!("lights-out {keys}"), |before, after| {
            let [old, new] =
                [before, after].map(|it| &it.filled("#ffd23f") | &it.filled("#ff9f1c"));
            let (switched, off, on) = (&old ^ &new, (&old - &new).len(), (&new - &old).len());
            assert_eq!(after.marks, switched);
            after.says(format!("switches {} lights: {off} off and {on} on.", switched.len()));
            after.says(after.name.replace('r', "row ").replace('c', ", column "));
        });
    }
    for pair in play("inverso", &sample("inverso.txt")).windows(2) {
        let inverted = pair[0].differing(&pair[1], |it| &it.fills);
        assert_eq!(pair[1].marks, inverted);
        let [white, black] = [0, 1].map(|it| (&pair[it].filled("#222222") & &inverted).len());
        pair[1].says(format!("{} fields: {white} to white and {black} to black", inverted.len()));
    }
}

#[test]
fn a_flip_outlines_just_the_pancakes_that_it_turns_over() {
    each_move("pancake --set puzzle.size=9", |before, after| {
        let count = after.marks.len();
        assert_eq!(after.marks, Cells::from_iter(0..count));
        let mut flipped = before.labels.clone();
        flipped[..count].reverse();
        assert_eq!(after.labels, flipped);
        after.says(format!("top {count} pancakes are flipped, which puts {} on top", flipped[0]));
    });
}

#[test]
fn a_disc_moves_between_the_outlined_places() {
    for pair in play("hanoi", "ABCAB").windows(2) {
        let [before, after] = [&pair[0], &pair[1]];
        assert_eq!(after.marks, before.differing(after, |it| &it.labels));
        let [to, from] =
            [before, after].map(|it| (&it.find(&["|"]) & &after.marks).pop_first().unwrap());
        let peg = |cell: usize| char::from(b'A' + (cell % after.columns) as u8);
        let disc = &before.labels[from];
        after.says(format!("Disc {disc} moves from peg {} to peg {}.", peg(from), peg(to)));
    }
}

#[test]
fn a_flood_outlines_the_cells_that_it_gains() {
    each_move("floodit --set puzzle.width=7 --set puzzle.height=5", |before, after| {
        let gained = &after.group(0) - &before.group(0);
        assert_eq!(after.marks, gained);
        after.says(format!("colour {} and gains {} cell", after.name, gained.len()));
        after.says(format!("holds {} of 35", after.group(0).len()));
    });
}

#[test]
fn samegame_outlines_the_group_that_it_removes_and_adds_up_the_score() {
    let steps = play("samegame", &sample("samegame.txt"));
    let filled = |step: &Step| step.fills.len() - step.filled("#f4f4f4").len();
    let mut score = 0;
    for pair in steps[1..].windows(2) {
        let (step, size) = (&pair[0], pair[0].marks.len());
        let (row, column) = step.name[1..].split_once('c').unwrap();
        let [row, column] = [row, column].map(|it| it.parse::<usize>().unwrap() - 1);
        assert_eq!(step.marks, step.group(row * step.columns + column));
        assert_eq!(filled(step) - filled(&pair[1]), size);
        score += (size - 2).pow(2);
        step.says(format!("group of {size} cells"));
        step.says(format!("for {} point", (size - 2).pow(2)));
        let bonus = step.caption.split_once("with ").map(|it| it.1.split(' ').next().unwrap());
        assert_eq!(step.total(), score as f64 + bonus.map_or(0.0, |it| it.parse().unwrap()));
    }
    assert_eq!(steps[steps.len() - 1].name, "end");

    let cleared = play("samegame", "1122\n1122\n");
    cleared[2].says("Score in all: 1008, with 1000 for the end.");
}

#[test]
fn a_push_is_told_with_the_walk_to_it() {
    for instance in 1..=2 {
        for pair in
            play(&format!("sokoban --instance {instance}"), &sample("sokoban.xsb")).windows(2)
        {
            let [before, after] = [&pair[0], &pair[1]];
            let mut squares = vec![before.find(&["@", "+"]).pop_first().unwrap()];
            let words = Vec::from_iter(after.caption.split([' ', ',']).filter(|it| !it.is_empty()));
            let push = words.iter().position(|&word| word == "pushes").unwrap();
            for leg in words[3.min(push)..push].chunks_exact(2) {
                for _ in 0..leg[0].parse().unwrap() {
                    let from = squares[squares.len() - 1];
                    let around = [from - 1, from + 1, from - after.columns, from + after.columns];
                    squares.extend(around.into_iter().find(|&to| after.way(from, to) == leg[1]));
                }
            }
            assert!(squares.iter().all(|&it| !before.find(&["$", "*"]).contains(&it)));
            let [old, new] = [before, after].map(|it| it.find(&["$", "*"]));
            let [from, to] = [&old - &new, &new - &old].map(|mut it| it.pop_first().unwrap());
            assert_eq!(squares[squares.len() - 1], 2 * from - to);
            after.says(format!("pushes a box {}", after.way(from, to)));
            assert_eq!(after.caption.contains("onto a goal"), after.labels[to] == "*");
            assert_eq!(after.marks, Cells::from_iter(squares.into_iter().chain([from, to])));
        }
    }
}

#[test]
fn a_turn_outlines_the_stickers_or_the_pieces_that_it_moves() {
    let steps = play("cube-optimal --set heuristic.kind=zero", "R U2 F'");
    let turns =
        [("front", "quarter turn clockwise"), ("top", "half"), ("right", "quarter turn anti")];
    for (pair, (face, turn)) in steps.windows(2).zip(turns) {
        pair[1].says(format!("The {face} face makes a {turn}"));
        assert_eq!(pair[1].marks.len(), 20);
        assert!(pair[1].marks.is_superset(&pair[0].differing(&pair[1], |it| &it.fills)));
    }
    let keys = "--set puzzle.definition=megaminx --set engine.kind=bfs --set heuristic.kind=zero";
    for pair in play(&format!("permutation {keys}"), "R U").windows(2) {
        assert_eq!(pair[1].marks, pair[0].differing(&pair[1], |it| &it.labels));
        assert_eq!(pair[1].caption.matches("5 pieces of").count(), 2, "{}", pair[1].caption);
    }
}

#[test]
fn a_path_is_followed_step_by_step() {
    let steps = play("grid", "...G....\n.#####..\n........\n........\n...S....\n");
    let ([mut x, mut y], mut length) = ([3, 4], 0.0);
    for step in &steps[1..] {
        let from = [x, y];
        let has = |letter| usize::from(step.name.contains(letter));
        (x, y) = (x + has('E') - has('W'), y + has('S') - has('N'));
        length += (step.name.len() as f64).sqrt();
        let way = step.caption.split(' ').nth(2).unwrap().split('-');
        assert_eq!(String::from_iter(way.map(|word| word[..1].to_uppercase())), step.name);
        step.says(format!("from {from:?} to {:?}", [x, y]));
        assert_eq!(step.marks, [from, [x, y]].map(|[x, y]| y * step.columns + x).into());
        assert!((step.total() - length).abs() < 1e-6);
    }
    assert!([x, y] == [3, 0] && length.fract() > 0.0);

    let steps = play("graph", "p sp 3 3\na 1 2 5\na 2 3 7\na 1 3 13\n");
    assert_eq!(steps[1].caption, "The edge from 1 to 2 has the weight 5. Cost so far: 5.");
    assert_eq!(steps[2].caption, "The edge from 2 to 3 has the weight 7. Cost in all: 12.");
}

#[test]
fn a_tour_is_told_in_the_times_of_its_file() {
    let text = sample("tsptw.txt");
    let hundredths = |word: &str| (100.0 * word.parse::<f64>().unwrap()).round();
    let rows = text.lines().skip(1).map(|line| Vec::from_iter(line.split(' ').map(hundredths)));
    let rows = Vec::from_iter(rows);
    let (travel, windows) = rows.split_at(12);
    let (mut here, mut time, mut total) = (0, 0.0, 0.0);
    for (row, step) in play("tsptw", &text)[1..].iter().enumerate() {
        let city: usize = step.name.parse().unwrap();
        let (arrival, opens) = (time + travel[here][city], windows[city][0]);
        let name = if city == 0 { "the depot".to_owned() } else { format!("city {city}") };
        step.says(format!("at {} and arrives at {name} at {}", time / 100.0, arrival / 100.0));
        let waits = step.caption.contains(&format!("waits until {}.", opens / 100.0));
        assert_eq!(waits, arrival < opens);
        step.says(format!("open from {} to {}.", opens / 100.0, windows[city][1] / 100.0));
        total += travel[here][city];
        assert_eq!(step.total(), total / 100.0);
        // A column is ten units of time.
        let cell = |time: f64| row * step.columns + (time / 1000.0) as usize;
        assert_eq!(step.marks, Cells::from_iter(cell(time)..=cell(arrival.max(opens))));
        (here, time) = (city, arrival.max(opens));
        assert_eq!(step.fills[cell(time)], "#1a1a1a");
    }
}
