//! Game IDs and saved games of Simon Tatham's Portable Puzzle Collection.

use statewalk_core::plugin::quoted;

use crate::cells::is_separator;

/// A game of Simon Tatham's collection, from its ID `WxH:description` or from a saved game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    /// The line on which it begins.
    pub line: usize,
    /// The columns.
    pub width: usize,
    /// The rows.
    pub height: usize,
    /// What stands between the size and the colon, such as `c6m5`.
    pub options: String,
    /// What follows the colon.
    pub description: String,
    /// The moves that a saved game has made since, such as `M1,2`.
    pub moves: Vec<String>,
    /// The game that it was saved by.
    pub(crate) name: Option<String>,
}

const SEED: &str = "a random seed, with #, does not spell out its board: copy the game ID instead";

/// The width, the height and the options in `12x12`, or in `12x12c6m5`.
fn size(parameters: &str) -> Option<(usize, usize, String)> {
    fn number(text: &str) -> Option<(usize, &str)> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &text[..text.len() - rest.len()];
        (!digits.is_empty()).then(|| (digits.parse().unwrap_or(usize::MAX), rest))
    }
    let (width, rest) = number(parameters)?;
    let (height, options) = number(rest.strip_prefix(['x', 'X', '×'])?)?;
    // Options are single letters, each perhaps with a number.
    let mut letters = options.split(|c: char| c.is_ascii_digit());
    letters.all(|run| run.len() <= 2).then(|| (width, height, options.to_owned()))
}

impl Game {
    /// The game whose ID is in `line`, perhaps after a label or in a link. A seed is an error.
    pub(crate) fn in_line(line: &str, may_be_seed: bool) -> Option<Result<Self, String>> {
        if !line.bytes().any(|byte| matches!(byte, b':' | b'#' | b'%')) {
            return None;
        }
        let escapes = [("%3A", ":"), ("%3a", ":"), ("%2C", ","), ("%2c", ","), ("%23", "#")];
        let decode = || escapes.iter().fold(line.to_owned(), |line, (a, b)| line.replace(a, b));
        let decoded = line.contains('%').then(decode);
        let line = decoded.as_deref().unwrap_or(line).trim_matches(is_separator);
        line.match_indices([':', '#']).take(16).find_map(|(place, mark)| {
            let (before, rest) = (line[..place].trim_end(), &line[place + 1..]);
            let label = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '×');
            let parameters = &before[label.len()..];
            if mark == "#" {
                let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
                let is_side = label.is_empty() && (1..=2).contains(&parameters.len());
                let is_square = may_be_seed && is_side && is_number(parameters) && is_number(rest);
                let is_glued = before.len() == place && rest.starts_with(char::is_alphanumeric);
                return (is_glued && (is_square || size(parameters).is_some()))
                    .then(|| Err(SEED.into()));
            }
            let (width, height, options) = size(parameters)?;
            let description = rest.split('#').next()?.split("//").next()?;
            let description =
                description.trim_end_matches(|c| is_separator(c) || ")>.".contains(c));
            // `Size 4x4: an easy one` is a title.
            let is_words = description.starts_with(' ')
                && !description.trim_start().starts_with(|c: char| c.is_ascii_digit());
            (!description.is_empty() && (label.is_empty() || !is_words)).then(|| {
                let description = description.trim_start().to_owned();
                let moves = Vec::new();
                Ok(Self { line: 0, width, height, options, description, moves, name: None })
            })
        })
    }

    /// The game in the `records` of a saved game, at the position where it was left.
    pub(crate) fn saved(records: &[Record]) -> Result<Self, String> {
        if let Some(cut) = records.iter().find(|record| record.value.len() != record.length) {
            return Err(format!("the saved game's {} is damaged", cut.key));
        }
        let value = |key: &str| {
            let record = records.iter().find(|record| record.key == key);
            record.map(|it| it.value).ok_or_else(|| format!("the saved game has no {key}"))
        };
        let parameters = value("CPARAMS")?;
        let (width, height, options) =
            size(parameters).ok_or_else(|| format!("{} is no size", quoted(parameters)))?;
        let (description, name) = (value("DESC")?.to_owned(), Some(value("GAME")?.to_owned()));
        let mut game =
            Self { line: 0, width, height, options, description, moves: Vec::new(), name };

        let mut steps = records.iter().filter(|it| ["MOVE", "SOLVE", "RESTART"].contains(&it.key));
        let position =
            value("STATEPOS")?.parse().map_err(|_| "the saved game's STATEPOS is no number")?;
        for _ in 1..position {
            let step = steps.next().ok_or("the saved game lacks some of its moves")?;
            match step.key {
                "RESTART" => (game.description, game.moves) = (step.value.to_owned(), Vec::new()),
                _ => game.moves.push(step.value.to_owned()),
            }
        }
        Ok(game)
    }
}

/// A line of a saved game: `KEY:LENGTH:VALUE`.
pub(crate) struct Record<'a> {
    pub(crate) key: &'a str,
    length: usize,
    value: &'a str,
}

impl<'a> Record<'a> {
    pub(crate) const FIRST: &'static str = "SAVEFILE";

    pub(crate) fn parse(line: &'a str) -> Option<Self> {
        let (key, rest) =
            line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').split_once(':')?;
        let (key, (length, value)) = (key.trim_end(), rest.split_once(':')?);
        let is_key = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_uppercase());
        is_key.then_some(Self { key, length: length.parse().ok()?, value })
    }
}
