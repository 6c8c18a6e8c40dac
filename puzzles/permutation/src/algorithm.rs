//! Sequences of moves as cubers write them: `R U2 F'`, `(R U)3`, `[R, U]` and `[F: R U]`.
//!
//! The notation is that of cubing.js, with the further forms that people type.

use statewalk_input::{lines, quoted};

use crate::names::{Names, PRIMES};

/// A move of the definition, and how often it is played. A negative count undoes it.
pub(crate) type Step = (usize, i32);

pub(crate) const MAX_STEPS: usize = 10_000;
const MAX_NESTING: usize = 32;

impl Names {
    /// The steps of a line, which may end with a comment.
    pub(crate) fn parse(&self, line: &str) -> Result<Vec<Step>, String> {
        let line = without_comment(line);
        let list = list_items(line);
        let mut parser = Parser::new(self, list.as_deref().unwrap_or(line));
        let mut steps = parser.sequence(0, false)?;
        match parser.rest.chars().next() {
            Some(':') => {
                return Err("a colon belongs in a conjugate, [A: B], or after a name".into());
            }
            Some(stray) => return Err(format!("{stray:?} has no opening bracket")),
            None => steps.extend(inverse(&parser.on_inverse)),
        }
        check_length(steps.len()).map(|()| steps)
    }

    /// How many moves `word` could be, if it is nothing but moves without gaps.
    pub(crate) fn moves_in(&self, word: &str) -> Option<usize> {
        let mut parser = Parser::new(self, word);
        parser.joined_moves().ok().filter(|_| parser.rest.is_empty()).map(|steps| steps.len())
    }
}

/// The items of a program's list, such as `['R', "U'"]`, which is no commutator.
fn list_items(line: &str) -> Option<String> {
    fn unquoted(item: &str) -> Option<&str> {
        ['"', '\''].iter().find_map(|&mark| item.trim().strip_prefix(mark)?.strip_suffix(mark))
    }
    let items = line.trim_end_matches(',').strip_prefix('[')?.strip_suffix(']')?.split(',');
    Some(items.map(unquoted).collect::<Option<Vec<_>>>()?.join(" "))
}

pub(crate) fn without_comment(line: &str) -> &str {
    // `lines` keeps a `#` that begins no comment, such as that of a spreadsheet's `#REF!`.
    if line.contains('#') && lines(line).any(|(_, kept)| kept.contains('#')) {
        return line.trim();
    }
    line.split('#').next().and_then(|it| it.split("//").next()).unwrap_or_default().trim()
}

pub(crate) fn inverse(steps: &[Step]) -> Vec<Step> {
    steps.iter().rev().map(|&(number, count)| (number, -count)).collect()
}

/// `steps`, played `count` times.
pub(crate) fn repeated(steps: &[Step], count: i32) -> Result<Vec<Step>, String> {
    check_length(steps.len() * count.unsigned_abs() as usize)?;
    let once = if count < 0 { inverse(steps) } else { steps.to_vec() };
    Ok(once.repeat(count.unsigned_abs() as usize))
}

pub(crate) fn check_length(steps: usize) -> Result<(), String> {
    if steps > MAX_STEPS {
        Err(format!("a sequence can have {MAX_STEPS} moves at most"))
    } else {
        Ok(())
    }
}

/// What may stand between moves, apart from commas and pauses.
pub(crate) fn is_gap(it: char) -> bool {
    // Joined files keep a byte-order mark at each seam, and DOS ends a file with Ctrl-Z.
    it.is_whitespace() || matches!(it, ';' | '|' | '"' | '\u{feff}' | '\u{1a}')
}

pub(crate) fn ends_word(it: char) -> bool {
    is_gap(it) || matches!(it, '(' | ')' | '[' | ']' | ',' | ':' | '.')
}

/// The digits at the start of `text`, and the rest.
pub(crate) fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

struct Parser<'a> {
    names: &'a Names,
    rest: &'a str,
    /// The moves in `^(…)`, which are played on the inverse position and so are undone at the end.
    on_inverse: Vec<Step>,
}

impl<'a> Parser<'a> {
    fn new(names: &'a Names, text: &'a str) -> Self {
        Self { names, rest: text, on_inverse: Vec::new() }
    }

    fn takes(&mut self, wanted: &str) -> bool {
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    /// Steps up to a closing bracket. In square brackets a comma ends them; elsewhere it is a gap.
    fn sequence(&mut self, depth: usize, is_square: bool) -> Result<Vec<Step>, String> {
        if depth > MAX_NESTING {
            return Err(format!("brackets can be nested {MAX_NESTING} deep at most"));
        }
        let mut steps = Vec::new();
        loop {
            self.rest = self.rest.trim_start_matches(|it| is_gap(it) || it == ',' && !is_square);
            if self.rest.is_empty() || self.rest.starts_with([')', ']', ',', ':']) {
                return Ok(steps);
            }
            if self.rest.starts_with("..") {
                return Err(
                    "`..` may stand for moves that were left out; a pause is one dot".into()
                );
            } else if self.takes(".") {
                continue;
            } else if self.takes("/*") {
                self.rest = self.rest.split_once("*/").ok_or("a '/*' is not closed on its line")?.1;
            } else if let Some(turns) = self.square_one_turns()? {
                steps.extend(turns);
            } else if depth == 0 && self.takes("^(") {
                let group = self.round_group(depth + 1)?;
                self.on_inverse.extend(group);
            } else if self.takes("(") {
                let group = self.round_group(depth + 1)?;
                steps.extend(repeated(&group, self.repetitions()?)?);
            } else if self.takes("[") {
                let group = self.square_group(depth + 1)?;
                steps.extend(repeated(&group, self.repetitions()?)?);
            } else {
                steps.extend(self.word()?);
            }
            check_length(steps.len() + self.on_inverse.len())?;
        }
    }

    fn round_group(&mut self, depth: usize) -> Result<Vec<Step>, String> {
        let group = self.sequence(depth, false)?;
        self.takes(")").then_some(group).ok_or_else(|| "a '(' is not closed".into())
    }

    fn square_group(&mut self, depth: usize) -> Result<Vec<Step>, String> {
        const FORMS: &str = "square brackets hold a commutator, [A, B], or a conjugate, [A: B]";
        let first = self.sequence(depth, true)?;
        let is_commutator = self.takes(",");
        (is_commutator || self.takes(":")).then_some(()).ok_or(FORMS)?;
        let second = self.sequence(depth, true)?;
        self.takes("]").then_some(()).ok_or(FORMS)?;
        let last = if is_commutator { inverse(&second) } else { Vec::new() };
        Ok([&first[..], &second, &inverse(&first), &last].concat())
    }

    /// How often the bracket that has just closed is played: `3`, `x3`, `×3`, `*3` or `^3`.
    fn repetitions(&mut self) -> Result<i32, String> {
        let spaced = self.rest.trim_start();
        let Some(number) = spaced.strip_prefix(['x', 'X', '×', '*', '^']) else {
            return self.count();
        };
        let number =
            if self.names.longest(spaced).is_none() { number.trim_start() } else { number };
        let (digits, _) = split_digits(number);
        let is_apart = spaced.len() < self.rest.len();
        let name = self.names.longest(spaced).filter(|_| is_apart);
        // After a space, `x2` is the rotation, and so is a name that has the digits in it.
        let is_move = name.is_some_and(|(_, length)| length > 1 || matches!(digits, "1" | "2"));
        if digits.is_empty() || is_move {
            return Ok(1);
        }
        if name.is_some() {
            let sign = &spaced[..spaced.len() - number.len()];
            let remedy =
                format!("write `){digits}` to repeat it, or `({sign}){digits}` for the move");
            return Err(format!("`{sign}{digits}` may repeat the bracket or be a move: {remedy}"));
        }
        self.rest = number;
        self.count()
    }

    /// One move, or several without gaps where they cannot be a name such as `Ub` or `F2L`.
    fn word(&mut self) -> Result<Vec<Step>, String> {
        let word = self.next_word();
        if let Some(step) = self.signed_move(word)? {
            self.rest = &self.rest[word.len()..];
            return Ok(vec![step]);
        }
        let steps = self.joined_moves()?;
        let has_counts = steps.iter().filter(|(_, count)| *count != 1).count() > 1;
        if steps.len() > 1 && !has_counts && !word.contains(PRIMES) {
            let remedy = "put spaces between moves, a colon after a name, or # before a title";
            return Err(format!("{} may be a name or several moves: {remedy}", quoted(word)));
        }
        Ok(steps)
    }

    fn next_word(&self) -> &'a str {
        self.rest.split(ends_word).next().unwrap_or_default()
    }

    fn joined_moves(&mut self) -> Result<Vec<Step>, String> {
        let (word, mut steps) = (self.next_word(), Vec::new());
        loop {
            let (number, length) =
                self.names.longest(self.rest).ok_or_else(|| self.names.unknown(word))?;
            self.rest = &self.rest[length..];
            steps.push((number, self.count()?));
            check_length(steps.len())?;
            if self.rest.chars().next().is_none_or(ends_word) {
                return Ok(steps);
            }
            if self.names.needs_gaps {
                return Err(self.names.unknown(word));
            }
        }
    }

    fn count(&mut self) -> Result<i32, String> {
        let (digits, after) = split_digits(self.rest);
        let count = if digits.is_empty() { 1 } else { count_from(digits)? };
        self.rest = after.strip_prefix(PRIMES).unwrap_or(after);
        Ok(if self.rest.len() < after.len() { -count } else { count })
    }

    /// The megaminx's `R++` or the clock's `UR3-`, which cubing.js calls `R_PLUSPLUS_` and `UR_PLUS_`.
    fn signed_move(&self, word: &str) -> Result<Option<Step>, String> {
        let unsigned = word.trim_end_matches(['+', '-']);
        let family = unsigned.trim_end_matches(|it: char| it.is_ascii_digit());
        let (digits, sign) = (&unsigned[family.len()..], &word[unsigned.len()..]);
        let (ending, digits) = match (digits, sign) {
            ("", "++" | "--") => ("_PLUSPLUS_", "1"),
            (_, "+" | "-") if !digits.is_empty() => ("_PLUS_", digits),
            _ => return Ok(None),
        };
        let Some(number) = self.names.number(&format!("{family}{ending}")) else { return Ok(None) };
        let count = count_from(digits)?;
        Ok(Some((number, if sign.starts_with('-') { -count } else { count })))
    }

    /// Square-1's `(1, -2)` or `/`, if the definition has cubing.js's names for those moves.
    fn square_one_turns(&mut self) -> Result<Option<Vec<Step>>, String> {
        if !self.rest.starts_with(['(', '/']) {
            return Ok(None);
        }
        let numbers = ["U_SQ_", "D_SQ_", "_SLASH_"].map(|name| self.names.number(name));
        let [Some(top), Some(bottom), Some(slash)] = numbers else { return Ok(None) };
        if self.takes("/") {
            return Ok(Some(vec![(slash, 1)]));
        }
        let pair = || {
            let (inside, after) = self.rest[1..].split_once(')')?;
            let (first, second) = inside.split_once(',')?;
            Some((first.trim().parse::<i32>().ok()?, second.trim().parse::<i32>().ok()?, after))
        };
        let Some((first, second, after)) = pair() else { return Ok(None) };
        check_length(first.unsigned_abs().max(second.unsigned_abs()) as usize)?;
        self.rest = after;
        Ok(Some(vec![(top, first), (bottom, second)]))
    }
}

fn count_from(digits: &str) -> Result<i32, String> {
    let count = digits.parse().unwrap_or(usize::MAX);
    check_length(count).map(|()| count as i32)
}
