//! The input: scrambles, twsearch's blocks and KPuzzle patterns.

use std::iter::Peekable;

use statewalk_core::plugin::{
    InputError,
    input::{Reading, cells},
};

use crate::{
    algorithm::{Step, check_length},
    definition::{
        Definition, is_json,
        kpuzzle::{Pattern, json_error},
        tws::{block, filled_lines, keyword},
    },
};

/// A position as it was read.
#[derive(Clone, Debug)]
pub struct Position {
    /// The colour on each slot's first sticker.
    pub(crate) colours: Vec<u8>,
    /// The moves that led to it, if they are known.
    pub(crate) scramble: Option<Vec<Step>>,
    pub(crate) name: String,
}

impl Position {
    pub(crate) fn after(definition: &Definition, steps: Vec<Step>) -> Self {
        let layout = &definition.layout;
        let mut colours = definition.effect(&steps).rearranged(&layout.spread(&layout.solved));
        colours.truncate(layout.solved.len());
        Self { colours, scramble: Some(steps), name: String::new() }
    }

    fn solved(definition: &Definition) -> Self {
        Self { colours: definition.layout.solved.clone(), scramble: None, name: String::new() }
    }

    /// A `Scramble` block.
    pub(crate) fn as_block(&self, definition: &Definition) -> String {
        let name = if self.name.is_empty() { "position" } else { &self.name };
        let mut text = format!("Scramble {name}\n");
        for set in &definition.layout.sets {
            let is_solved =
                self.colours[set.slots.clone()] == definition.layout.solved[set.slots.clone()];
            if is_solved && definition.centres().is_some_and(|it| it.slots == set.slots) {
                continue;
            }
            let all =
                self.colours[set.slots.clone()].iter().map(|&it| set.colours[usize::from(it)]);
            let (numbers, orientations): (Vec<_>, Vec<_>) =
                all.map(|it| ((it.number + 1).to_string(), it.orientation.to_string())).unzip();
            text += &format!("{}\n{}\n{}\n", set.name, numbers.join(" "), orientations.join(" "));
        }
        text + "End\n"
    }
}

const BLOCKS: [&str; 3] = ["scramble", "scramblestate", "scramblealg"];

pub(crate) fn read(definition: &Definition, text: &str) -> Reading<Position> {
    let mut reading = Reading::default();
    if is_json(text) {
        reading.instances = patterns(definition, text);
        return reading;
    }
    let all: Vec<_> = filled_lines(text).collect();
    let is_header = |line: &str| BLOCKS.contains(&&*keyword(line).0);
    let mut rest = &all[..];
    while let Some((&(number, line), after)) = rest.split_first() {
        rest = after;
        if is_header(line) {
            let body = &after[..after.iter().position(|it| is_header(it.1)).unwrap_or(after.len())];
            let end = body.iter().position(|it| keyword(it.1) == ("end".into(), ""));
            // Without an `End`, "Scramble" is a heading, unless a set's name follows it.
            let is_block = keyword(line).0 != "scramble"
                || body.first().is_some_and(|it| definition.layout.find(it.1).is_ok());
            if end.is_some() || is_block {
                let length = end.map_or(body.len(), |end| end + 1);
                let mut body = body[..length].iter().copied().peekable();
                reading.instances.push(read_block(definition, (number, line), &mut body));
                rest = &after[length..];
                continue;
            }
        }
        match definition.names.parse(line) {
            Ok(steps) => reading.instances.push(Ok(Position::after(definition, steps))),
            Err(_) if is_title(definition, line) => reading.title(number, line),
            Err(cause) => reading.instances.push(Err(InputError::new(number, cause))),
        }
    }
    reading
}

/// Whether `line` is words, of which too few are moves for a damaged scramble.
fn is_title(definition: &Definition, line: &str) -> bool {
    let names = &definition.names;
    let is_spelt = |word: &str| word.chars().skip(1).all(|it| !it.is_uppercase());
    // "My" is two moves, but hardly meant so.
    let is_turn = |word: &str| {
        let is_word = is_spelt(word)
            && word.chars().all(char::is_alphabetic)
            && word.starts_with(char::is_uppercase);
        names.parse(word).is_ok_and(|steps| steps.len() == 1 || steps.len() > 1 && !is_word)
    };
    let is_move = |word: &str| is_turn(word) || names.resembling(word).is_some();
    let is_prose = |word: &str| {
        let mut letters = word.chars().filter(|it| it.is_alphabetic());
        let is_long = letters.clone().count() > 2;
        is_long
            && is_spelt(word)
            && !is_move(word)
            && letters.any(|it| names.resembling(&it.to_string()).is_none())
    };
    let count = |test: &dyn Fn(&str) -> bool| cells(line).take(64).filter(|it| test(it)).count();
    let is_rule = line.len() > 2 && line.chars().all(|it| "-=*_ ".contains(it));
    // A remark before or after a short scramble must not hide it.
    let mut ends = cells(line).next().into_iter().chain(cells(line).last());
    let hides_scramble = ends.any(|word| is_turn(word.trim_start_matches(char::is_lowercase)));
    is_rule || count(&is_prose) > count(&is_move) && !hides_scramble
}

fn read_block<'a>(
    definition: &Definition,
    (start, header): (usize, &str),
    body: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
) -> Result<Position, InputError> {
    let (word, name) = keyword(header);
    let mut position = Position::solved(definition);
    if word == "scramblealg" {
        let mut steps = Vec::new();
        while let Some((number, line)) = body.next_if(|it| keyword(it.1).0 != "end") {
            let here = |cause| InputError::new(number, cause);
            steps.extend(definition.names.parse(line).map_err(here)?);
            check_length(steps.len()).map_err(here)?;
        }
        body.next().ok_or_else(|| InputError::new(start, "this block has no `End`"))?;
        position = Position::after(definition, steps);
    } else {
        let (layout, first) = (&definition.layout, usize::from(word == "scramble"));
        for part in block(body, start, layout, first)? {
            let painted = layout.paint(&mut position.colours, part.set, &part.occupants, first);
            painted.map_err(|cause| InputError::new(part.line, cause))?;
        }
    }
    Ok(Position { name: name.to_owned(), ..position })
}

/// Patterns one after the other, or in a list.
fn patterns(definition: &Definition, text: &str) -> Vec<Result<Position, InputError>> {
    let position = |line: usize, pattern: Pattern| {
        let (layout, mut position) = (&definition.layout, Position::solved(definition));
        for (name, orbit) in &pattern.0 {
            let painted = (orbit.occupants(layout, name))
                .and_then(|(set, all)| layout.paint(&mut position.colours, set, &all, 0));
            painted.map_err(|cause| InputError::new(line, cause))?;
        }
        Ok(position)
    };
    let (mut positions, mut rest, mut line) = (Vec::new(), text, 1);
    loop {
        let start = rest.trim_start_matches(|it: char| it.is_whitespace() || "[],".contains(it));
        line += rest[..rest.len() - start.len()].matches('\n').count();
        let mut stream = serde_json::Deserializer::from_str(start).into_iter();
        match stream.next() {
            None => return positions,
            Some(Ok(pattern)) => positions.push(position(line, pattern)),
            Some(Err(error)) => {
                let InputError { line: within, message, .. } = json_error(error);
                let message = format!("{message}; nothing after this was read");
                positions.push(Err(InputError::new(line + within.saturating_sub(1), message)));
                return positions;
            }
        }
        let (read, after) = start.split_at(stream.byte_offset());
        (rest, line) = (after, line + read.matches('\n').count());
    }
}
