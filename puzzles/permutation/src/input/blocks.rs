//! Positions as twsearch's scramble files have them.

use std::iter::Peekable;

use statewalk_core::plugin::InputError;
use statewalk_input::{cells, counted, quoted};

use super::{Found, Line};
use crate::{
    algorithm::check_length,
    definition::{
        Definition,
        tws::{block, keyword},
    },
    position::Position,
    stickers::{Occupant, Set},
};

const HEADERS: [&str; 4] = ["scramble", "scramblestate", "startstate", "scramblealg"];

/// The block or the compact position with which `lines` begin, if they do.
pub(super) fn read(definition: &Definition, lines: &[Line]) -> Option<Found> {
    let (&(number, line), after) = lines.split_first()?;
    let (word, rest) = keyword(line);
    let here = |cause| InputError::new(number, cause);
    if word == "cpos" {
        return Some((compact(definition, rest).map_err(here), 1));
    }
    let is_set = |line: &str| definition.layout.find(line.trim_end_matches([',', ';'])).is_ok();
    let is_numbers = |it: &Line| cells(it.1).all(|cell| cell == "?" || cell.parse::<u16>().is_ok());
    let is_header = HEADERS.contains(&&*word);
    let is_stray_set = !is_header && is_set(line) && after.first().is_some_and(is_numbers);
    if is_stray_set && definition.names.parse(line).is_err() {
        let rule = "which begins with a line such as `Scramble NAME`";
        let cause = format!("the set {} stands outside a block, {rule}", quoted(line));
        let length = after.iter().take_while(|it| is_set(it.1) || is_numbers(it)).count();
        return Some((Err(here(cause)), 1 + length));
    }
    if !is_header {
        return None;
    }

    let is_end = |it: &Line| keyword(it.1) == ("end".into(), "");
    let stop = after.iter().position(|it| is_end(it) || HEADERS.contains(&&*keyword(it.1).0));
    let end = stop.filter(|&stop| is_end(&after[stop]));
    let body = &after[..end.map(|end| end + 1).or(stop).unwrap_or(after.len())];
    // Without an `End`, "Scramble" is a heading, unless a set's name follows it.
    if end.is_none() && word == "scramble" && !body.first().is_some_and(|it| is_set(it.1)) {
        return None;
    }
    let mut lines = body.iter().copied().peekable();
    let position = match &*word {
        "scramblealg" => moves(definition, number, &mut lines),
        _ => pieces(definition, number, &mut lines, usize::from(word == "scramble")),
    };
    Some((position.map(|it| Position { name: rest.to_owned(), ..it }), 1 + body.len()))
}

fn moves<'a>(
    definition: &Definition,
    start: usize,
    body: &mut impl Iterator<Item = Line<'a>>,
) -> Result<Position, InputError> {
    let mut steps = Vec::new();
    for (number, line) in body {
        if keyword(line) == ("end".into(), "") {
            return Ok(Position::after(definition, steps));
        }
        let here = |cause| InputError::new(number, cause);
        steps.extend(definition.names.parse(line).map_err(here)?);
        check_length(steps.len()).map_err(here)?;
    }
    Err(InputError::new(start, "this block has no `End`"))
}

fn pieces<'a>(
    definition: &Definition,
    start: usize,
    body: &mut Peekable<impl Iterator<Item = Line<'a>>>,
    first: usize,
) -> Result<Position, InputError> {
    let (layout, mut position) = (&definition.layout, Position::solved(definition));
    for part in block(body, start, layout, first)? {
        let painted = layout.paint(&mut position.colours, part.set, &part.occupants, first);
        painted.map_err(|cause| InputError::new(part.line, cause))?;
    }
    Ok(position)
}

/// What follows `CPOS`: for each slot, its piece times the orientations plus its orientation. That
/// is one digit in base 62, or two in a set that needs them.
fn compact(definition: &Definition, text: &str) -> Result<Position, String> {
    const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let value = |digit: char| DIGITS.find(digit).ok_or(format!("{digit:?} is no letter or digit"));
    let digits = text.chars().map(value).collect::<Result<Vec<_>, _>>()?;
    let width = |set: &Set| if set.slots.len() * set.orientations > DIGITS.len() { 2 } else { 1 };

    let (layout, mut position) = (&definition.layout, Position::solved(definition));
    let length: usize = layout.sets.iter().map(|set| set.slots.len() * width(set)).sum();
    let without_centres = length - definition.centres().map_or(0, |set| set.slots.len());
    if digits.len() != length && digits.len() != without_centres {
        let needed = counted(length, "character");
        return Err(format!("`CPOS` needs {needed} for this puzzle, but has {}", digits.len()));
    }
    let mut rest = &digits[..];
    for (number, set) in layout.sets.iter().enumerate() {
        let Some(own) = rest.split_off(..set.slots.len() * width(set)) else { break };
        // twsearch closes the gaps between the numbers that the definition gives its pieces.
        let mut pieces: Vec<_> = set.colours.iter().map(|it| it.number).collect();
        pieces.sort_unstable();
        pieces.dedup();
        let occupant = |digits: &[usize]| {
            let value = digits.iter().fold(0, |value, digit| value * DIGITS.len() + digit);
            let (piece, period) = (value / set.orientations, set.orientations);
            let unknown = || format!("{} has no piece {piece}", quoted(&set.name));
            let number = *pieces.get(piece).ok_or_else(unknown)?;
            Ok(Occupant { number, orientation: value % period, period })
        };
        let occupants = own.chunks(width(set)).map(occupant).collect::<Result<Vec<_>, String>>()?;
        layout.paint(&mut position.colours, number, &occupants, 0)?;
    }
    Ok(position)
}
