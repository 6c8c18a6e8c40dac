//! The file formats: a matrix with windows, a table of customers, and TSPLIB's.

mod customers;
mod matrix;
mod rows;
mod tsplib;

use statewalk_core::plugin::{
    InputError,
    input::{self, Reading},
};

use crate::{Cities, MAX_CITIES, distances::Distances};

pub(crate) fn read(text: &str, distances: Option<Distances>) -> Reading<Cities> {
    if tsplib::is_format_of(text) {
        return tsplib::read(text, distances);
    }
    let mut reading = Reading::default();
    let rows = rows::of(text, &mut reading);
    let mut rest = &rows[..];
    while !rest.is_empty() {
        let read = match customers::begin(rest) {
            true => customers::read(rest, distances, &mut reading),
            false => matrix::read(rest),
        };
        // After a fault, only a count is sure to begin the next instance.
        let until_count = || 1 + rest[1..].iter().take_while(|row| !row.is_count()).count();
        rest = &rest[read.as_ref().map_or_else(|_| until_count(), |(_, rows)| *rows)..];
        reading.instances.push(read.map(|(cities, _)| cities));
    }
    reading
}

/// Whether `line` cannot be part of an instance: it has no number, or it has a word of two or more
/// letters beside numbers that are just one or fewer than half of its words.
fn is_title(line: &str) -> bool {
    let is_number = |word: &&str| word.parse::<f64>().is_ok();
    let is_text = |word: &str| word.chars().filter(|it| it.is_alphabetic()).count() >= 2;
    let words = input::cells(line);
    let numbers = words.clone().filter(is_number).count();
    let has_text = || words.clone().filter(|word| !is_number(word)).any(is_text);
    numbers == 0 || (numbers == 1 || 2 * numbers < words.clone().count()) && has_text()
}

/// The number of cities, which `line` gives as `count`.
fn city_count(line: usize, count: f64) -> Result<usize, InputError> {
    if count.fract() == 0.0 && (2.0..=MAX_CITIES as f64).contains(&count) {
        return Ok(count as usize);
    }
    Err(InputError::new(line, format!("an instance has 2 to {MAX_CITIES} cities, and not {count}")))
}

/// Tells the user that the value of a tour includes these times of service.
fn note_services(reading: &mut Reading<Cities>, line: usize, services: &[f64]) {
    if services.iter().any(|&service| service > 0.0) {
        reading.note(line, "the times of service count as part of the travel time");
    }
}
