//! How weights.txt is made: a beam plays games on random boards, the network is fitted to their
//! λ-returns (Sutton, 1988), and a wider beam plays with the result.

use std::{array::from_fn, sync::Arc};

use statewalk_core::{
    Objective, Puzzle, Rng, Solver,
    engines::Beam,
    rand::{RngExt, SeedableRng},
    simd::vectorized,
};

use super::{
    Ranking,
    features::{Features, STAKES},
    network::{BIASES, FIRST_STAKE, HIDDEN, Network, Rows, add_scaled},
    whitening::Whitening,
};
use crate::{Board, Large, SameGame, Small, rules::BONUS, spec::random};

/// The text of weights.txt.
pub const SHIPPED_WEIGHTS: &str = include_str!("weights.txt");

/// Sutton's λ: how far a target trusts the game that was played, and not the network.
const TRUST: f32 = 0.75;
/// The passes over the games in each stage.
const EPOCHS: usize = 30;
/// The positions for one step of gradient descent.
const BATCH: usize = 128;
const LEARNING_RATE: f32 = 2e-3;
const ZERO: Rows = [[0.0; HIDDEN]; FIRST_STAKE + STAKES];

/// A game that was played.
struct Game {
    /// Each position, and what its move scored.
    steps: Vec<(Features, f32)>,
    /// What the last position is worth.
    end: f32,
}

/// Plays so many games at each width, from random weights on, and gives the text of weights.txt.
#[doc(hidden)]
pub fn train(stages: &[(usize, usize)]) -> String {
    let rng = &mut Rng::seed_from_u64(0);
    let mut weight = |row: usize, unit: usize| match row {
        ..BIASES => rng.random_range(-0.1..0.1),
        BIASES => 0.3,
        FIRST_STAKE => [0.1, -0.05][unit % 2],
        _ => 0.0,
    };
    let mut white = Network { rows: from_fn(|row| from_fn(|unit| weight(row, unit))) };
    let (mut network, mut whitening, mut games) = (white.clone(), None, Vec::new());
    for &(width, count) in stages {
        let mut played = Vec::from_iter((0..count).map(|_| play(&network, &board(rng), width)));
        let steps = Vec::from_iter(played.iter_mut().flat_map(|game| &mut game.steps));
        let whitening = whitening
            .get_or_insert_with(|| Whitening::of(&Vec::from_iter(steps.iter().map(|it| it.0))));
        steps.into_iter().for_each(|(features, _)| *features = whitening.whiten(*features));
        // The games of the stage before are weaker, but they double what there is to learn from.
        games.append(&mut played);
        fit(&mut white, &games, rng);
        games.drain(..games.len() - count);
        network = whitening.for_plain_inputs(&white);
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

/// Most boards have the usual size, and most have the usual number of colours.
fn board(rng: &mut Rng) -> Board {
    let [width, height, colours] = [5..=16, 5..=15, 3..=9].map(|range| rng.random_range(range));
    let (width, height) = if rng.random_ratio(3, 4) { (15, 15) } else { (width, height) };
    let colours = if rng.random_ratio(3, 5) { 5 } else { colours };
    random(width as usize, height as usize, colours, rng).expect("it has few colours")
}

fn play(network: &Network, board: &Board, width: usize) -> Game {
    match Small::new(board, true) {
        Some(rules) => play_by(&rules, network, width),
        None => play_by(&Large::new(board, true).expect("it fits"), network, width),
    }
}

fn play_by<const W: usize, const PLANES: usize>(
    rules: &SameGame<W, PLANES>,
    network: &Network,
    width: usize,
) -> Game {
    let ranking = Ranking { network: Arc::new(network.clone()), ..Ranking::default() };
    let outcome = Solver::new().solve(rules, &Beam::default().with_width(width), &ranking);
    let (mut position, mut steps) = (rules.start(), Vec::new());
    for group in outcome.ok().and_then(|it| it.actions).expect("every game ends") {
        let mut features = [Features::default()];
        Features::of_each(rules, &[&position], &mut features);
        steps.push((features[0], rules.value(&position, group) as f32));
        rules.apply(&mut position, group);
    }
    // A wider beam would often have cleared the last few cells, so they earn part of the bonus.
    let share = (0..position.filled().len()).fold(1.0, |share, _| share * 0.8);
    Game { steps, end: rules.bonus(&position).min(0.0) as f32 + BONUS as f32 * share }
}

/// Each position of `games`, with its λ-return under `network`.
fn targets<'a>(network: &Network, games: &'a [Game], trust: f32) -> Vec<(&'a Features, f32)> {
    let mut targets = Vec::new();
    for game in games {
        let mut rest = game.end;
        for (features, value) in game.steps.iter().rev() {
            targets.push((features, value + rest));
            rest = trust * (value + rest) + (1.0 - trust) * network.score(features);
        }
    }
    targets
}

/// Lowers the squared error with Adam (Kingma and Ba, 2015), at a rate that falls to 0.
fn fit(network: &mut Network, games: &[Game], rng: &mut Rng) {
    let (mut means, mut squares) = (ZERO, ZERO.map(|row| row.map(|_| 1e-2)));
    for epoch in 0..EPOCHS {
        // At first the network knows nothing of these games.
        let targets = targets(network, games, if epoch == 0 { 1.0 } else { TRUST });
        let steps = targets.len() / BATCH;
        for step in 0..steps {
            let batch = from_fn(|_| {
                let (features, target) =
                    targets[rng.random_range(0..targets.len() as u32) as usize];
                (*features, target)
            });
            let gradient = vectorized(
                #[inline(always)]
                || gradient(network, &batch),
            );
            let done = (epoch * steps + step) as f32 / (EPOCHS * steps) as f32;
            let rate = LEARNING_RATE * (1.0 - done);
            let moments = means.as_flattened_mut().iter_mut().zip(squares.as_flattened_mut());
            let weights = network.rows.as_flattened_mut().iter_mut().zip(gradient.as_flattened());
            for ((weight, slope), (mean, square)) in weights.zip(moments) {
                *mean = 0.9 * *mean + 0.1 * slope;
                *square = 0.999 * *square + 0.001 * slope * slope;
                *weight -= rate * *mean / (f32::sqrt(*square) + 1e-6);
            }
        }
    }
}

/// That of the squared error over `batch`.
#[inline(always)]
fn gradient(network: &Network, batch: &[(Features, f32); BATCH]) -> Rows {
    let mut gradient = ZERO;
    for (features, target) in batch {
        let (hidden, mut slopes) = (network.hidden(features), network.gains(features));
        let error = (network.score(features) - target) * 1e-6;
        for (slope, activity) in slopes.iter_mut().zip(hidden) {
            *slope = if activity > 0.0 { error * *slope } else { 0.0 };
        }
        for (row, input) in gradient.iter_mut().zip(features.inputs) {
            add_scaled(row, &slopes, input);
        }
        add_scaled(&mut gradient[BIASES], &slopes, 1.0);
        for (row, stake) in gradient[FIRST_STAKE..].iter_mut().zip(features.stakes) {
            add_scaled(row, &hidden, error * stake);
        }
    }
    gradient
}
