//! Without an argument, trains the ranking for about five minutes and prints src/ranking/weights.txt.
//!
//! Given such a file, it compares those weights with the shipped ones, on boards that neither was
//! trained on. Beams of a fixed width play them, so the result is the same on every machine.

use std::{env, fs, io};

use statewalk_samegame::training::{SHIPPED_WEIGHTS, scores, train};

/// The width of the beam in each stage, and the number of games.
const STAGES: &[(usize, usize)] =
    &[(1, 500), (1, 1000), (2, 2000), (4, 3000), (8, 4000), (16, 3000)];

fn main() -> io::Result<()> {
    match env::args_os().nth(1) {
        None => print!("{}", train(STAGES)),
        Some(path) => compare(&fs::read_to_string(path)?),
    }
    Ok(())
}

fn compare(weights: &str) {
    if weights.split_whitespace().eq(SHIPPED_WEIGHTS.split_whitespace()) {
        println!("These are the shipped weights.");
        return;
    }
    for (width, boards) in [(8, 400), (64, 100)] {
        let (given, shipped) =
            (scores(weights, width, boards), scores(SHIPPED_WEIGHTS, width, boards));
        let leads: Vec<f64> =
            given.iter().zip(&shipped).map(|(given, shipped)| given - shipped).collect();
        println!(
            "width {width}, {boards} boards: a mean of {:.0} against the shipped {:.0}, a lead of {:.0} ± {:.0}",
            mean(&given),
            mean(&shipped),
            mean(&leads),
            standard_error(&leads),
        );
    }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

fn standard_error(numbers: &[f64]) -> f64 {
    let (mean, count) = (mean(numbers), numbers.len() as f64);
    let squares: f64 = numbers.iter().map(|number| (number - mean).powi(2)).sum();
    (squares / (count - 1.0) / count).sqrt()
}
