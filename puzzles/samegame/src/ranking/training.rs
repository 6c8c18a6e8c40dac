//! How weights.txt is made: temporal-difference learning from a beam's games on random boards.

use std::{array::from_fn, sync::Arc};

use statewalk_core::{
    Objective, Puzzle, Rng, Solver,
    engines::Beam,
    rand::{RngExt, SeedableRng},
};

use super::{
    Ranking,
    features::{FEATURES, Features},
    network::{HIDDEN, Network, Rows},
};
use crate::{Small, rules::BONUS, spec::random};

/// The text of weights.txt.
pub const SHIPPED_WEIGHTS: &str = include_str!("weights.txt");

/// Sutton's λ: how far a target trusts the game that was played, and not the network.
const TRUST: f32 = 0.7;
const ZERO: Rows = [[0.0; HIDDEN]; FEATURES + 4];

/// Plays so many games at each width, from random weights on, and gives the text of weights.txt.
#[doc(hidden)]
pub fn train(stages: &[(usize, usize)]) -> String {
    let rng = &mut Rng::seed_from_u64(0);
    let weight = |row: usize, rng: &mut Rng| match row.checked_sub(FEATURES) {
        None => rng.random_range(-0.3..0.3),
        Some(row) => [0.2, 0.03, 0.0, 0.0][row],
    };
    let mut network = Network { rows: from_fn(|row| from_fn(|_| weight(row, rng))) };
    let (mut means, mut squares) = (ZERO, ZERO.map(|row| row.map(|_| 1e-4)));
    for &(width, games) in stages {
        for played in 0..games {
            let gradient = gradient(&network, &game(rng), width);
            // Adam (Kingma and Ba, 2015), at a rate that falls to 0 in each stage.
            let rate = 1e-3 * (1.0 - played as f32 / games as f32);
            let moments = means.as_flattened_mut().iter_mut().zip(squares.as_flattened_mut());
            let weights = network.rows.as_flattened_mut().iter_mut().zip(gradient.as_flattened());
            for ((weight, slope), (mean, square)) in weights.zip(moments) {
                *mean = 0.9 * *mean + 0.1 * slope;
                *square = 0.999 * *square + 0.001 * slope * slope;
                *weight -= rate * *mean / (f32::sqrt(*square) + 1e-6);
            }
        }
    }
    network.to_string()
}

/// What a beam of `width` scores with `weights`, on each of so many `boards` of the usual size. They
/// come from another seed than those of the training.
#[doc(hidden)]
pub fn scores(weights: &str, width: usize, boards: usize) -> Vec<f64> {
    let ranking = Ranking { network: Arc::new(Network::read(weights)), ..Ranking::default() };
    let rng = &mut Rng::seed_from_u64(1);
    let score = |_| {
        let game = random(15, 15, 5, rng).and_then(|board| Small::new(&board, true));
        let beam = Beam::default().with_width(width);
        let outcome = Solver::new().solve(&game.expect("it is small"), &beam, &ranking);
        outcome.ok().and_then(|outcome| outcome.value).expect("every game ends")
    };
    (0..boards).map(score).collect()
}

/// Two boards in three have the usual size.
fn game(rng: &mut Rng) -> Small {
    let other = [5..=16, 5..=15, 4..=6].map(|range| rng.random_range(range));
    let [width, height, colours] = if rng.random_ratio(2, 3) { [15, 15, 5] } else { other };
    let board = random(width as usize, height as usize, colours, rng);
    board.and_then(|board| Small::new(&board, true)).expect("it is small")
}

/// That of the squared error over the positions of one game.
fn gradient(network: &Network, game: &Small, width: usize) -> Rows {
    let ranking = Ranking { network: Arc::new(network.clone()), ..Ranking::default() };
    let outcome = Solver::new().solve(game, &Beam::default().with_width(width), &ranking);
    let (mut position, mut steps) = (game.start(), Vec::new());
    for group in outcome.ok().and_then(|it| it.actions).expect("every game ends") {
        steps.push((Features::of(game, &position), game.value(&position, group) as f32));
        game.apply(&mut position, group);
    }
    // A wider beam would often have cleared the last few cells, so they earn part of the bonus.
    let left = position.filled().len() as i32;
    let mut rest = game.bonus(&position).min(0.0) as f32
        + BONUS as f32 * (0..left).fold(1.0, |share, _| share * 0.8);

    let mut gradient = ZERO;
    for (features, value) in steps.iter().rev() {
        let (hidden, gains, expected) =
            (network.hidden(features), network.gains(features), network.score(features));
        let error = (expected - value - rest) * 1e-6;
        for unit in (0..HIDDEN).filter(|&unit| hidden[unit] > 0.0) {
            let first = features.inputs.into_iter().chain([1.0]).map(|input| input * gains[unit]);
            let second = features.stakes.map(|stake| stake * hidden[unit]);
            gradient
                .iter_mut()
                .zip(first.chain(second))
                .for_each(|(row, slope)| row[unit] += error * slope);
        }
        rest = TRUST * (value + rest) + (1.0 - TRUST) * expected;
    }
    gradient
}
