use std::collections::{BTreeSet, HashMap};

use statewalk::{
    Rng,
    rand::{RngExt, SeedableRng},
};

use crate::support::{Folder, run};

/// Each from the bottom up.
type Columns = Vec<Vec<u8>>;

fn groups(columns: &Columns) -> BTreeSet<BTreeSet<(usize, usize)>> {
    let colour = |(x, y): (usize, usize)| columns.get(x)?.get(y);
    let group = |seed| {
        let (mut group, mut open) = (BTreeSet::new(), vec![seed]);
        while let Some((x, y)) = open.pop() {
            if colour((x, y)) == colour(seed) && group.insert((x, y)) {
                open.extend([
                    (x + 1, y),
                    (x, y + 1),
                    (x.wrapping_sub(1), y),
                    (x, y.wrapping_sub(1)),
                ]);
            }
        }
        group
    };
    let cells = columns.iter().enumerate().flat_map(|(x, it)| (0..it.len()).map(move |y| (x, y)));
    cells.map(group).filter(|group| group.len() > 1).collect()
}

fn without(columns: &Columns, group: &BTreeSet<(usize, usize)>) -> Columns {
    let column = |x: usize| {
        (0..columns[x].len()).filter(|&y| !group.contains(&(x, y))).map(|y| columns[x][y]).collect()
    };
    (0..columns.len()).map(column).filter(|it: &Vec<u8>| !it.is_empty()).collect()
}

fn score(cells: usize) -> i64 {
    cells.saturating_sub(2).pow(2) as i64
}

fn ending(columns: &Columns, has_penalty: bool) -> i64 {
    let left = |colour| score(columns.iter().flatten().filter(|&&it| it == colour).count());
    if columns.is_empty() { 1000 } else { -(0..16).map(left).sum::<i64>() * i64::from(has_penalty) }
}

fn best(columns: Columns, has_penalty: bool, known: &mut HashMap<Columns, i64>) -> i64 {
    if let Some(&best) = known.get(&columns) {
        return best;
    }
    let scores = groups(&columns)
        .into_iter()
        .map(|it| score(it.len()) + best(without(&columns, &it), has_penalty, known));
    let best = scores.max().unwrap_or_else(|| ending(&columns, has_penalty));
    *known.entry(columns).or_insert(best)
}

fn random([width, height, colours]: [u8; 3], rng: &mut Rng) -> Columns {
    (0..width).map(|_| (0..height).map(|_| rng.random_range(0..colours)).collect()).collect()
}

fn text(columns: &Columns) -> String {
    let row = |y: usize| String::from_iter(columns.iter().map(|it| format!("{:x} ", it[y]))) + "\n";
    let (width, height) = (columns.len(), columns[0].len());
    format!("{width}x{height}\n{}\n", String::from_iter((0..height).rev().map(row)))
}

#[test]
fn exact_engines_agree_with_brute_force() {
    let rng = &mut Rng::seed_from_u64(2);
    let boards = Vec::from_iter(
        (0..120).map(|_| random([2..=5, 2..=5, 2..=5].map(|it| rng.random_range(it)), rng)),
    );
    let folder = Folder::new().with("boards", String::from_iter(boards.iter().map(text)));
    for has_penalty in [true, false] {
        let optimum =
            |board: &Columns| best(board.clone(), has_penalty, &mut HashMap::new()) as f64;
        let optima = Vec::from_iter(boards.iter().map(optimum));
        assert_eq!(optima.iter().any(|&it| it < 0.0), has_penalty);
        for engine in ["anytime-beam", "branch-and-bound", "a-star", "ida-star"] {
            let keys = format!("--set engine.kind={engine} --set puzzle.penalty={has_penalty}");
            let records = folder
                .run(&format!("solve samegame boards --json --time-limit none {keys}"), "")
                .records();
            let proved = records.iter().filter(|record| record["status"] == "optimal");
            assert_eq!(
                Vec::from_iter(proved.filter_map(|it| it["value"].as_f64())),
                optima,
                "{keys}"
            );
        }
    }
}

#[test]
fn games_on_boards_of_every_size_replay_by_the_plain_rules() {
    let rng = &mut Rng::seed_from_u64(3);
    for size in [[16, 15, 3], [16, 15, 7], [17, 4, 2], [3, 16, 2], [31, 31, 4], [12, 9, 15]] {
        let mut columns = random(size, rng);
        let record =
            &run("solve samegame --json --set engine.max_width=1", &text(&columns)).records()[0];
        let mut total = 0;
        for name in record["moves"].as_array().unwrap() {
            let first = |group: &BTreeSet<(usize, usize)>| {
                let (row, column) =
                    group.iter().map(|&(x, y)| (usize::from(size[1]) - y, x + 1)).min().unwrap();
                format!("r{row}c{column}")
            };
            let group = groups(&columns).into_iter().find(|group| *name == first(group)).unwrap();
            total += score(group.len());
            columns = without(&columns, &group);
        }
        assert!(groups(&columns).is_empty());
        assert_eq!(record["value"], (total + ending(&columns, true)) as f64, "{size:?}");
    }
}

#[test]
fn a_game_id_a_saved_game_and_a_grid_are_the_same_board() {
    let saved = "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nGAME    :9:Same Game\n\
        CPARAMS :7:3x2c3s2\nDESC    :11:1,2,1,1,2,1\nSTATEPOS:1:2\nMOVE    :4:M1,4\n";
    for board in ["3x2c3s2:1,2,1,1,2,1", "1 2 1\n1 2 1", "aba\r\nABA\r\n", saved, "1 1 .\n1 1 ."] {
        assert_eq!(run("solve samegame --json", board).records()[0]["value"], 1004.0, "{board}");
    }
    run("solve samegame", "3x2c3s1:1,2,1,1,2,1").is_refused(&[":1", "scoring rule s1"]);
    run("solve samegame", "3x2c3s2:1,2,1,1,2").names_fault(&[":1", "5 cells"]);
    run("solve samegame", "1 2 1\n1 . 1\n1 2 1").names_fault(&[":1", "above an empty one"]);
    let folder = Folder::new().with("boards", "1 2 1\n1 2 1\n\n".repeat(3));
    let verdicts =
        folder.run("verify samegame boards -", "R2C2 r2c2\nr1c1 r1c1 r1c1\nr1c2 r1c3").out;
    assert!(
        verdicts.starts_with("valid 1004\nvalid 1000\ninvalid") && verdicts.contains("is empty"),
        "{verdicts}"
    );
}

#[cfg(feature = "experiments")]
#[test]
fn an_experiment_knows_that_a_higher_score_is_better() {
    let plan = "inputs = ['boards.txt']\n[[run]]\nconfig = 'samegame'\n\
        [[run]]\nname = 'hasty'\nconfig = 'samegame'\nset = { engine.kind = 'bfs', limits.value = 1000 }";
    let folder =
        Folder::new().with("plan.toml", plan).with("boards.txt", "1 2 1\n1 2 1\n\n1 2 1\n2 1 2\n");
    let folder = folder.with("boards.optimal", "1004\n-2");
    folder.run("experiment run plan.toml --out out", "").ok();
    let rows = folder.run("experiment export out --json", "").records();
    assert_eq!(
        (rows[1]["value"].as_f64(), rows[1]["known_optimum"].as_f64()),
        (Some(-2.0), Some(-2.0))
    );
    folder.run("experiment report out", "").ok();
    let page = std::fs::read_to_string(folder.path().join("out/report.html")).unwrap();
    assert!(
        page.contains("total value") && page.contains("1,004</td>") && page.contains("above 0")
    );

    for (optima, clash) in [
        ("1003\n-2", "proved 1004 optimal, but the known"),
        ("1004\n-1", "known optimum is -1, but"),
    ] {
        std::fs::write(folder.path().join("boards.optimal"), optima).unwrap();
        let ran = folder.run("experiment run plan.toml --out out", "");
        assert!(ran.code != 0 && ran.err.contains(clash), "{}", ran.err);
    }
}

#[test]
fn a_beam_keeps_the_niches_of_the_parts_of_max() {
    let boards = run("generate samegame --count 4", "").ok();
    let solve = |heuristic: &str| {
        let engine = "engine={kind='beam',width=16}";
        run(&format!("solve samegame --set {engine} --set heuristic={heuristic}"), &boards).ok()
    };
    let alone = solve("{kind='ranking'}");
    assert_ne!(solve("{kind='ranking',niche_rows=0}"), alone);
    assert_eq!(solve("{kind='max',of=[{kind='zero'},{kind='ranking'}]}"), alone);
}

#[test]
fn training_improves_the_ranking_and_repeats_exactly() {
    use statewalk::puzzles::samegame::training::{SHIPPED_WEIGHTS, scores, train};
    let total = |weights: &str| scores(weights, 2, 20).iter().sum::<f64>();
    let [untrained, trained, shipped] =
        [&train(&[]), &train(&[(1, 50)]), SHIPPED_WEIGHTS].map(total);
    assert!(untrained < trained && trained < shipped, "{untrained} {trained} {shipped}");
    assert_eq!(train(&[(2, 5)]), train(&[(2, 5)]));
}
