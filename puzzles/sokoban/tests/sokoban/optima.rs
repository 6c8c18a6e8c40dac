//! The fewest pushes, by other means.

use std::{
    collections::{HashSet, VecDeque},
    path::PathBuf,
};

use statewalk_core::{
    Cost, Rng, Solver, Status,
    engines::AStar,
    plugin::{Notation, PuzzleSpec},
    rand::SeedableRng,
};
use statewalk_sokoban::{Level, Matching, Sokoban, SokobanSpec};

use crate::{read, written};

/// The game as a player knows it, step by step, with nothing pruned.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Game {
    player: usize,
    boxes: Vec<usize>,
}

const WIDTH: usize = 64;
const STEPS: [(char, isize); 4] =
    [('l', -1), ('u', -(WIDTH as isize)), ('r', 1), ('d', WIDTH as isize)];

fn set_up(level: &Level) -> (Vec<u8>, Game) {
    let text = written(level);
    let rows = text.lines().filter(|line| !line.starts_with(';'));
    let grid: Vec<u8> = rows.flat_map(|row| format!("{row:WIDTH$}").into_bytes()).collect();
    let find = |symbols: &[u8]| (0..grid.len()).filter(|&at| symbols.contains(&grid[at])).collect();
    let (players, boxes): (Vec<_>, _) = (find(b"@+"), find(b"$*"));
    (grid, Game { player: players[0], boxes })
}

impl Game {
    /// The game after a step, and whether that was a push.
    fn step(&self, grid: &[u8], offset: isize) -> Option<(Game, bool)> {
        let player = self.player.wrapping_add_signed(offset);
        let beyond = player.wrapping_add_signed(offset);
        let is_push = self.boxes.contains(&player);
        if grid[player] == b'#' || is_push && (grid[beyond] == b'#' || self.boxes.contains(&beyond))
        {
            return None;
        }
        let moved = |&square: &usize| if square == player { beyond } else { square };
        let mut boxes: Vec<_> = self.boxes.iter().map(moved).collect();
        boxes.sort_unstable();
        Some((Game { player, boxes }, is_push))
    }

    fn is_won(&self, grid: &[u8]) -> bool {
        self.boxes.iter().all(|&square| b".*+".contains(&grid[square]))
    }
}

fn by_brute_force(level: &Level) -> Option<Cost> {
    let (grid, start) = set_up(level);
    let mut seen = HashSet::new();
    let mut pending = VecDeque::from([(start, 0)]);
    while let Some((game, pushes)) = pending.pop_front() {
        if game.is_won(&grid) {
            return Some(pushes);
        }
        if seen.insert(game.clone()) {
            for (next, is_push) in STEPS.iter().filter_map(|step| game.step(&grid, step.1)) {
                match is_push {
                    true => pending.push_back((next, pushes + 1)),
                    false => pending.push_front((next, pushes)),
                }
            }
        }
    }
    None
}

/// The status, and the pushes of the printed solution as the plain game counts them.
fn solve(level: &Level, solver: &Solver) -> (Status, Option<Cost>) {
    let sokoban = Sokoban::new(level);
    let outcome = solver.solve(&sokoban, &AStar::default(), &Matching::new(&sokoban)).unwrap();
    let replayed = outcome.actions.map(|pushes| {
        let (grid, mut game) = set_up(level);
        let answer = sokoban.write_answer(&pushes);
        for letter in answer.chars() {
            let step = STEPS.iter().find(|step| step.0.eq_ignore_ascii_case(&letter)).unwrap();
            let (next, is_push) = game.step(&grid, step.1).unwrap();
            assert_eq!(is_push, letter.is_uppercase());
            game = next;
        }
        assert!(game.is_won(&grid));
        answer.matches(char::is_uppercase).count() as Cost
    });
    assert_eq!(replayed, outcome.cost);
    (outcome.status, replayed)
}

#[test]
fn pruning_keeps_the_fewest_pushes() {
    let mut rng = Rng::seed_from_u64(5);
    let mut unsolvable = 0;
    for _ in 0..200 {
        let level = SokobanSpec::default().sample(&mut rng).unwrap();
        let fewest = by_brute_force(&level);
        let status = if fewest.is_some() { Status::Optimal } else { Status::Unsolvable };
        assert_eq!(solve(&level, &Solver::new()), (status, fewest), "{}", written(&level));
        unsolvable += usize::from(fewest.is_none());
    }
    assert!((10..100).contains(&unsolvable));
}

#[test]
fn the_shipped_levels_have_solutions() {
    let text = std::fs::read_to_string("../../configs/samples/sokoban.xsb").unwrap();
    for level in read(&text) {
        let fewest = by_brute_force(&level);
        assert_eq!(solve(&level, &Solver::new()), (Status::Optimal, fewest), "{}", written(&level));
    }
}

#[test]
fn what_is_walled_off_must_be_solved_already() {
    let status = |outside| {
        let level = &read(&format!("########\n#@$.#{outside}#\n########"))[0];
        solve(level, &Solver::new()).0
    };
    assert_eq!((status("* "), status("$.")), (Status::Optimal, Status::Unsolvable));
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn microban_has_its_known_optima() {
    let folder = std::env::var_os("STATEWALK_DATA").expect("STATEWALK_DATA names the data folder");
    let folder = PathBuf::from(folder);
    let text = |name| std::fs::read_to_string(folder.join("sokoban").join(name)).unwrap();
    let levels = read(&text("microban.xsb"));
    assert_eq!(levels.len(), 155);
    for line in text("microban-pushes.tsv").lines().skip(1) {
        let (number, pushes) = line.split_once('\t').unwrap();
        let level = &levels[number.parse::<usize>().unwrap() - 1];
        let expected = (Status::Optimal, pushes.parse().ok());
        assert_eq!(solve(level, &Solver::new()), expected, "level {number}");
    }
}
