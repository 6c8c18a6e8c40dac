//! The file formats: a matrix with windows, a table of customers, and TSPLIB's.

mod customers;
mod matrix;
mod rows;
mod tsplib;

use statewalk_core::plugin::InputError;
use statewalk_input::{self as input, Reading};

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

fn is_title(line: &str) -> bool {
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    // Instances have names such as `C101`, and no row is one word.
    let is_name = line.starts_with(char::is_alphabetic) && input::cells(line).nth(1).is_none();
    is_name && !is_number(line) || input::is_title(line, is_number)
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
