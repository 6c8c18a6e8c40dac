//! The game as a player knows it, step by step and with nothing pruned.

use std::collections::{HashSet, VecDeque};

use statewalk_core::{Cost, Outcome, plugin::Notation};
use statewalk_sokoban::{Level, Metric, Push, Sokoban};

use crate::written;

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

pub fn by_brute_force(level: &Level, metric: Metric) -> Option<Cost> {
    let (grid, start) = set_up(level);
    let mut seen = HashSet::new();
    let mut pending = VecDeque::from([(start, 0)]);
    while let Some((game, cost)) = pending.pop_front() {
        if game.is_won(&grid) {
            return Some(cost);
        }
        if seen.insert(game.clone()) {
            for (next, is_push) in STEPS.iter().filter_map(|step| game.step(&grid, step.1)) {
                match is_push || metric == Metric::Steps {
                    true => pending.push_back((next, cost + 1)),
                    false => pending.push_front((next, cost)),
                }
            }
        }
    }
    None
}

/// Plays the printed solution, and checks that it wins at the cost that is claimed.
pub fn assert_replays(level: &Level, metric: Metric, outcome: &Outcome<Push>) {
    let replayed = outcome.actions.as_ref().map(|pushes| {
        let (grid, mut game) = set_up(level);
        let answer = Sokoban::new(level).with_metric(metric).write_answer(pushes);
        for letter in answer.chars() {
            let step = STEPS.iter().find(|step| step.0.eq_ignore_ascii_case(&letter)).unwrap();
            let (next, is_push) = game.step(&grid, step.1).unwrap();
            assert_eq!(is_push, letter.is_uppercase());
            game = next;
        }
        assert!(game.is_won(&grid));
        answer.matches(|letter: char| letter.is_uppercase() || metric == Metric::Steps).count()
            as Cost
    });
    assert_eq!(replayed, outcome.cost);
}
