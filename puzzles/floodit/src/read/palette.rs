//! From the names in a file's cells to colours, and catching cells that are no colours.

use std::{cell::RefCell, sync::Arc};

use statewalk_core::plugin::InputError;
use statewalk_input::quoted;

use super::number;
use crate::{Board, board::MAX_COLOURS};

/// The place of `name` in `names`, in the same letter case if possible.
pub(crate) fn find_name(names: &[impl AsRef<str>], name: &str) -> Option<usize> {
    let find =
        |is_same: &dyn Fn(&str) -> bool| names.iter().position(|known| is_same(known.as_ref()));
    find(&|known| known == name)
        .or_else(|| find(&|known| known.to_lowercase() == name.to_lowercase()))
}

/// The colours that a file may have.
pub(crate) struct Palette<'a> {
    /// Those that the config lists.
    listed: Option<Vec<&'a str>>,
    /// The last board's names, which the next one mostly shares.
    last_names: RefCell<Arc<[String]>>,
}

/// A board, after the number of its first line.
pub(crate) struct Entry {
    pub(crate) line: usize,
    pub(crate) board: Board,
}

/// The words that are colours wherever they stand, and so never make a title.
const NAMES: [&str; 24] = [
    "aqua", "beige", "black", "blue", "brown", "cyan", "gold", "gray", "green", "grey", "indigo",
    "lime", "magenta", "maroon", "navy", "olive", "orange", "pink", "purple", "red", "teal",
    "violet", "white", "yellow",
];

/// One name on a board.
struct Colour<'a> {
    name: &'a str,
    first_line: usize,
}

impl<'a> Palette<'a> {
    pub(crate) fn new(listed: Option<&'a str>) -> Self {
        let listed = listed.map(|list| super::names(list).collect());
        Self { listed, last_names: RefCell::default() }
    }

    pub(crate) fn listed(&self) -> Option<&[&'a str]> {
        self.listed.as_deref()
    }

    /// Whether a listed colour has several characters, so that words are never rows.
    pub(super) fn lists_words(&self) -> bool {
        self.listed().is_some_and(|names| names.iter().any(|name| name.chars().count() > 1))
    }

    /// The board of `cells`, each after the number of its line.
    pub(crate) fn board<'c>(
        &self,
        width: usize,
        cells: impl Iterator<Item = (usize, &'c str)>,
    ) -> Result<Entry, InputError> {
        let mut colours: Vec<Colour> = Vec::new();
        let mut board = Vec::new();
        for (line, name) in cells {
            let known = colours.iter().position(|colour| colour.name.bytes().eq(name.bytes()));
            let colour = match known {
                Some(colour) => colour,
                None => self
                    .admit(&mut colours, line, name)
                    .map_err(|cause| InputError::new(line, cause))?,
            };
            board.push(colour as u8);
        }

        // Moves are ordered by name: numbers by value, and then the rest.
        let mut order: Vec<usize> = (0..colours.len()).collect();
        order.sort_by_cached_key(|&colour| {
            let name = colours[colour].name;
            (number(name).unwrap_or(usize::MAX), name.to_lowercase(), name)
        });
        let mut rank = [0; MAX_COLOURS];
        (0..).zip(&order).for_each(|(place, &colour)| rank[colour] = place);
        let names = order.iter().map(|&colour| colours[colour].name);
        let mut last_names = self.last_names.borrow_mut();
        if !names.clone().eq(last_names.iter()) {
            *last_names = names.map(str::to_owned).collect();
        }
        Ok(Entry {
            line: colours.first().map_or(0, |colour| colour.first_line),
            board: Board {
                width,
                cells: board.iter().map(|&colour| rank[usize::from(colour)]).collect(),
                names: last_names.clone(),
                start: 0,
                has_own_start: false,
                move_limit: None,
                stated_optimum: None,
            },
        })
    }

    /// The colour for a spelling that the board has not had yet.
    fn admit<'c>(
        &self,
        colours: &mut Vec<Colour<'c>>,
        line: usize,
        name: &'c str,
    ) -> Result<usize, String> {
        let names: Vec<&str> = colours.iter().map(|colour| colour.name).collect();
        let same = match &self.listed {
            Some(listed) => {
                let entry = find_name(listed, name)
                    .ok_or_else(|| format!("{} is not in `puzzle.palette`", quoted(name)))?;
                names.iter().position(|known| find_name(listed, known) == Some(entry))
            }
            None => {
                let is_word = name.chars().count() > 1;
                if !self.admits(name) {
                    return Err(format!(
                        "{} is not a colour: a letter, a word or a number below 100. Others must be in `puzzle.palette`",
                        quoted(name)
                    ));
                }
                let same = find_name(&names, name);
                if let Some(other) = same.filter(|_| !is_word) {
                    return Err(format!(
                        "`{name}` and `{}` may be one colour or two: list the colours in `puzzle.palette`",
                        names[other]
                    ));
                }
                same.or_else(|| {
                    number(name).and_then(|value| {
                        names.iter().position(|known| number(known) == Some(value))
                    })
                })
            }
        };
        if same.is_none() && colours.len() == MAX_COLOURS {
            return Err(format!("a board may have at most {MAX_COLOURS} colours"));
        }
        Ok(same.unwrap_or_else(|| {
            colours.push(Colour { name, first_line: line });
            colours.len() - 1
        }))
    }

    /// Whether `name` is a colour beyond doubt.
    pub(super) fn knows(&self, name: &str) -> bool {
        let is_word = self.listed.is_none() && name.len() > 1 && number(name).is_none();
        if is_word {
            NAMES.iter().any(|it| it.eq_ignore_ascii_case(name))
        } else {
            self.admits(name)
        }
    }

    fn admits(&self, name: &str) -> bool {
        let is_word = name.chars().nth(1).is_some();
        let is_fit = |c: char| {
            c.is_ascii_alphanumeric() || is_word && (c.is_alphanumeric() || "-_".contains(c))
        };
        match &self.listed {
            Some(listed) => find_name(listed, name).is_some(),
            None => {
                name.chars().all(is_fit)
                    && name.len() <= 40
                    && (name.len() < 3 || number(name).is_none())
            }
        }
    }

    /// Refuses a `board` of these `cells` if a colour is more likely a slip, or a word of a title.
    pub(super) fn refuse_slips(
        &self,
        board: &Board,
        cells: &[(usize, &str)],
    ) -> Result<(), InputError> {
        if self.listed.is_some() {
            return Ok(());
        }
        let (top, rest) = cells.split_at(board.width);
        let is_below =
            |(_, name): &(usize, &str)| rest.iter().any(|it| it.1.eq_ignore_ascii_case(name));
        let is_on_one_line = cells.last().is_some_and(|last| last.0 == top[0].0);
        let new_word = board.names.iter().find(|name| !self.knows(name));
        let has_known = || board.names.iter().any(|name| self.knows(name));
        let (name, cause) = match (stray(&board.names), new_word) {
            (Some(name), _) if number(name).is_some() => (name, "is a stray digit among letters"),
            (Some(name), _) => (name, "is a stray letter among digits"),
            (_, Some(word)) if has_known() || is_on_one_line || !top.iter().any(is_below) => {
                (&**word, "may be a colour, a slip, or a word of a title")
            }
            _ => return Ok(()),
        };
        let line = cells.iter().find(|cell| cell.1 == name).map_or(top[0].0, |cell| cell.0);
        let cause =
            format!("{} {cause}. If it is a colour, list all in `puzzle.palette`", quoted(name));
        Err(InputError::new(line, cause))
    }
}

/// The only letter among digits, unless it is the `a` after 9, or the only digit among letters.
fn stray(names: &[String]) -> Option<&str> {
    // Numbers come first in a board's names.
    let (numbers, others) = names.split_at(names.partition_point(|name| number(name).is_some()));
    let is_like_digit =
        |name: &String| ["o", "i", "l"].iter().any(|it| it.eq_ignore_ascii_case(name));
    match (numbers, others) {
        ([], _) | (_, []) => None,
        ([.., last], [only]) if last == "9" && only.eq_ignore_ascii_case("a") => None,
        (_, [only]) | ([only], _) => Some(only),
        (_, [first, ..]) => others.iter().all(is_like_digit).then_some(first),
    }
}
