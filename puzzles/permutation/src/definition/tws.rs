//! twsearch's text format.

use std::iter::Peekable;

use statewalk_core::plugin::InputError;
use statewalk_input::{cells, quoted, raw_lines};

use super::{Definition, Derived, Role};
use crate::{
    algorithm::without_comment,
    stickers::{Layout, Occupant, Set},
};

/// The lines that have more than a comment, after their numbers.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = raw_lines(text).map(|(number, line)| (number, without_comment(line)));
    // A prime alone is what is left of a move.
    lines.filter(|(_, line)| cells(line).next().is_some() || line.contains('\''))
}

/// A line's first word in small letters, and the rest.
pub(crate) fn keyword(line: &str) -> (String, &str) {
    let (word, rest) = first_word(line);
    (word.to_lowercase(), rest)
}

fn first_word(line: &str) -> (&str, &str) {
    let is_gap = |it: char| it.is_whitespace() || ",;".contains(it);
    let (word, rest) = line.split_once(is_gap).unwrap_or((line, ""));
    (word, rest.trim_matches(is_gap))
}

pub(super) fn read(text: &str) -> Result<Definition, InputError> {
    let (mut definition, mut is_solved_given) = (Definition::default(), false);
    let mut lines = filled_lines(text).peekable();
    let (mut derived, mut derived_lines) = (Vec::new(), Vec::new());
    let mut goals = Vec::new();
    while let Some((number, line)) = lines.next() {
        let here = |cause: String| InputError::new(number, cause);
        let (word, rest) = keyword(line);
        match &*word {
            "name" => definition.name = rest.to_owned(),
            "set" if is_solved_given || !definition.moves.is_empty() => {
                return Err(here("every `Set` must come before `Solved` and the moves".into()));
            }
            "set" => add_set(&mut definition.layout, rest).map_err(here)?,
            "solved" | "startstate" => {
                if std::mem::replace(&mut is_solved_given, true) {
                    return Err(here("the solved position is given twice".into()));
                }
                let first = usize::from(word == "solved");
                for part in block(&mut lines, number, &definition.layout, first)? {
                    let solved = definition.layout.set_solved(part.set, &part.occupants);
                    solved.map_err(|cause| InputError::new(part.line, cause))?;
                }
            }
            "move" | "movetransformation" => {
                let (first, mut effect) = (usize::from(word == "move"), definition.identity());
                for part in block(&mut lines, number, &definition.layout, first)? {
                    let (sources, twists) = part.as_move(&definition.layout, first)?;
                    definition.layout.permute(&mut effect, part.set, &sources, &twists);
                }
                definition.add(rest, effect, Role::of(rest)).map_err(here)?;
            }
            "goal" => {
                let parts = pattern_block(&mut lines, number, &definition.layout, 1)?;
                goals.push((number, rest, parts));
            }
            // They may use moves that are given further down.
            "movealias" | "movesequence" => {
                let (name, sequence) = first_word(rest);
                if sequence.is_empty() {
                    return Err(here("a name and then its moves must follow on this line".into()));
                }
                derived.push(Derived { name, sequence, is_alias: word == "movealias" });
                derived_lines.push(number);
            }
            "illegal" => {
                return Err(here(
                    "`Illegal` is not supported: every move must always be open".into(),
                ));
            }
            _ => {
                let known = "Name, Set, Solved, StartState, Move, MoveTransformation, MoveSequence, \
                             MoveAlias or Goal, or with # for a comment";
                let word = quoted(first_word(line).0);
                return Err(here(format!("{word} is not supported: a line begins with {known}")));
            }
        }
    }
    definition
        .derive(&derived)
        .map_err(|(index, cause)| InputError::new(derived_lines[index], cause))?;
    for (line, name, parts) in goals {
        let is_taken = name.eq_ignore_ascii_case("solved") || definition.goal(name).is_some();
        if name.is_empty() || is_taken {
            let cause = "a goal needs a name of its own, which cannot be `solved`";
            return Err(InputError::new(line, cause));
        }
        definition.goals.push((name.to_owned(), definition.mask(line, &parts, 1)?));
    }
    Ok(definition)
}

fn add_set(layout: &mut Layout, rest: &str) -> Result<(), String> {
    if let [name, pieces, orientations] = cells(rest).collect::<Vec<_>>()[..]
        && let (Ok(pieces), Ok(orientations)) = (pieces.parse(), orientations.parse())
    {
        return layout.add(name, pieces, orientations);
    }
    Err("write `Set NAME PIECES ORIENTATIONS`, such as `Set CORNERS 8 3`".into())
}

/// What a block gives for one set.
pub(crate) struct Part {
    /// That of its numbers.
    pub(crate) line: usize,
    pub(crate) set: usize,
    pub(crate) occupants: Vec<Occupant>,
}

impl Part {
    /// The source and the twist of each slot.
    fn as_move(
        &self,
        layout: &Layout,
        first: usize,
    ) -> Result<(Vec<usize>, Vec<usize>), InputError> {
        let (set, here) = (&layout.sets[self.set], |cause| InputError::new(self.line, cause));
        let sources: Vec<_> = self.occupants.iter().map(|it| it.number).collect();
        set.check_sources(&sources, first).map_err(here)?;
        if self.occupants.iter().any(|it| it.period < set.orientations) {
            return Err(here("a move's orientations cannot be `?`".into()));
        }
        // `Move` gives a twist under the slot that the piece leaves, the other under that it enters.
        let place = |slot: usize| if first == 1 { sources[slot] } else { slot };
        let twists =
            (0..sources.len()).map(|slot| self.occupants[place(slot)].orientation).collect();
        Ok((sources, twists))
    }
}

/// The parts of the block that began on line `start`, whose pieces count from `first`.
pub(crate) fn block<'a>(
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    start: usize,
    layout: &Layout,
    first: usize,
) -> Result<Vec<Part>, InputError> {
    parts(lines, start, layout, &|set, row| cells(row).map(|it| piece(set, it, first)).collect())
}

/// Like [`block`], but a piece may be `?`, and one `?` may stand for a whole set. The orientation of
/// such a piece is ignored unless it is given.
pub(super) fn pattern_block<'a>(
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    start: usize,
    layout: &Layout,
    first: usize,
) -> Result<Vec<Part>, InputError> {
    const ANY: Occupant = Occupant { number: Occupant::ANY, orientation: 0, period: 1 };
    parts(lines, start, layout, &|set, row| {
        if cells(row).eq(["?"]) {
            return Ok(vec![ANY; set.slots.len()]);
        }
        cells(row).map(|cell| if cell == "?" { Ok(ANY) } else { piece(set, cell, first) }).collect()
    })
}

fn piece(set: &Set, cell: &str, first: usize) -> Result<Occupant, String> {
    Ok(Occupant { number: number_from(cell, first)?, orientation: 0, period: set.orientations })
}

/// Reads a set's row of pieces.
type ReadPieces<'a> = dyn Fn(&Set, &str) -> Result<Vec<Occupant>, String> + 'a;

fn parts<'a>(
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    start: usize,
    layout: &Layout,
    read_pieces: &ReadPieces,
) -> Result<Vec<Part>, InputError> {
    let is_numbers = |(_, line): &(usize, &str)| {
        cells(line).next().is_some_and(|it| it.starts_with(|it: char| !it.is_alphabetic()))
            && layout.find(line).is_err()
    };
    let mut parts: Vec<Part> = Vec::new();
    loop {
        let unended = || InputError::new(start, "this block has no `End`");
        let (number, name) = lines.next().ok_or_else(unended)?;
        let name = name.trim_end_matches([',', ';']);
        if name.eq_ignore_ascii_case("end") {
            return Ok(parts);
        }
        let here = |cause: String| InputError::new(number, cause);
        let place =
            layout.find(name).map_err(|cause| here(format!("{cause}; a block ends with `End`")))?;
        let set = &layout.sets[place];
        if parts.iter().any(|part| part.set == place) {
            return Err(here(format!("this block gives {} twice", quoted(name))));
        }
        let no_numbers = || here(format!("a line of numbers must follow {}", quoted(name)));
        let (line, pieces) = lines.next_if(is_numbers).ok_or_else(no_numbers)?;
        let mut occupants = read_pieces(set, pieces)
            .and_then(|all| set.check_length("number", all.len()).map(|()| all))
            .map_err(|cause| InputError::new(line, cause))?;
        if let Some((line, given)) = lines.next_if(is_numbers) {
            let orientation = |cell| if cell == "?" { Ok(0) } else { number_from(cell, 0) };
            let orientations = (cells(given).map(orientation).collect::<Result<Vec<_>, _>>())
                .and_then(|all| set.check_orientations(&all).map(|()| all))
                .map_err(|cause| InputError::new(line, cause))?;
            for ((it, orientation), cell) in
                occupants.iter_mut().zip(orientations).zip(cells(given))
            {
                (it.orientation, it.period) =
                    (orientation, if cell == "?" { 1 } else { set.orientations });
            }
        }
        parts.push(Part { line, set: place, occupants });
    }
}

fn number_from(cell: &str, first: usize) -> Result<usize, String> {
    let number = cell.parse::<u16>().ok().and_then(|it| usize::from(it).checked_sub(first));
    number.ok_or_else(|| format!("{} is not a number from {first} to {}", quoted(cell), u16::MAX))
}
