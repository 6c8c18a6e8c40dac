//! Sequences of moves as cubers write them: `R U2 F'`, `(R U)3`, `[R, U]` and `[F: R U]`.

use std::collections::HashMap;

use statewalk_core::plugin::input::quoted;

/// A move of the definition, and how often it is played. A negative count undoes it.
pub(crate) type Step = (usize, i32);

const MAX_STEPS: usize = 10_000;
const MAX_NESTING: usize = 32;
const PRIMES: [char; 5] = ['\'', '’', '′', '‘', '´'];

/// The names of a definition's moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    numbers: HashMap<String, usize>,
    /// Whether a name has a digit at an end, so that `R2F` could be cut in two ways.
    has_outer_digits: bool,
}

impl Names {
    const MAX_LENGTH: usize = 64;

    /// Gives `name` the next number.
    pub(crate) fn add(&mut self, name: &str) -> Result<(), String> {
        let is_plain = |it: char| it.is_alphanumeric() || "_-+*/".contains(it);
        let bare = name.strip_suffix('\'').unwrap_or(name);
        if bare.is_empty() || name.len() > Self::MAX_LENGTH || !bare.chars().all(is_plain) {
            let rule = format!("use up to {} letters, digits and _-+*/", Self::MAX_LENGTH);
            return Err(format!("{} cannot name a move: {rule}", quoted(name)));
        }
        if self.numbers.contains_key(name) {
            return Err(format!("the move {} is defined twice", quoted(name)));
        }
        self.has_outer_digits |= name.trim_matches(char::is_numeric) != name;
        self.numbers.insert(name.to_owned(), self.numbers.len());
        Ok(())
    }

    pub(crate) fn number(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// The longest name with which `text` begins, by its number and its length.
    fn longest(&self, text: &str) -> Option<(usize, usize)> {
        let mut lengths = (1..=text.len().min(Self::MAX_LENGTH)).rev();
        lengths.find_map(|length| Some((self.number(text.get(..length)?)?, length)))
    }

    /// The name that `word` has but for its letter case and its count.
    pub(crate) fn resembling(&self, word: &str) -> Option<&str> {
        let bare = word.trim_end_matches(PRIMES).trim_end_matches(char::is_numeric);
        let names = self.numbers.keys().map(String::as_str);
        names
            .filter(|name| name.eq_ignore_ascii_case(bare) || name.eq_ignore_ascii_case(word))
            .min()
    }

    pub(crate) fn unknown(&self, word: &str) -> String {
        match self.resembling(word) {
            Some(name) if !word.starts_with(name) => {
                format!(
                    "{} is no move, but `{name}` is: letter case tells moves apart",
                    quoted(word)
                )
            }
            _ => {
                let mut names: Vec<_> =
                    self.numbers.iter().map(|(name, at)| (at, &**name)).collect();
                names.sort();
                let shown: Vec<_> = names.iter().take(24).map(|it| it.1).collect();
                let more = if names.len() > shown.len() { " …" } else { "" };
                format!("{} is no move. The moves are: {}{more}", quoted(word), shown.join(" "))
            }
        }
    }

    /// The steps of a line, which may begin with its number and end with a comment.
    pub(crate) fn parse(&self, line: &str) -> Result<Vec<Step>, String> {
        let line = without_comment(line);
        let number = line
            .split_once(['.', ')', ':'])
            .filter(|(number, _)| number.parse::<u32>().is_ok() && self.number(number).is_none());
        let mut rest = number.map_or(line, |(_, rest)| rest);
        // Quoted names in brackets are a list, and no commutator.
        if rest.strip_prefix('[').is_some_and(|it| it.trim_start().starts_with('"')) {
            rest = rest.trim_matches(['[', ']']);
        }
        let mut parser = Parser { names: self, rest };
        let steps = parser.sequence(0, false)?;
        match parser.rest.chars().next() {
            Some(stray) => Err(format!("{stray:?} has no opening bracket")),
            None => Ok(steps),
        }
    }
}

pub(crate) fn without_comment(line: &str) -> &str {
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

struct Parser<'a> {
    names: &'a Names,
    rest: &'a str,
}

fn is_gap(it: char) -> bool {
    it.is_whitespace() || ";|\"\u{feff}".contains(it)
}

impl Parser<'_> {
    fn takes(&mut self, wanted: char) -> bool {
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
            if self.takes('(') {
                let group = self.sequence(depth + 1, false)?;
                self.takes(')').then_some(()).ok_or("a '(' is not closed")?;
                steps.extend(repeated(&group, self.count()?)?);
            } else if self.takes('[') {
                let group = self.square_group(depth + 1)?;
                steps.extend(repeated(&group, self.count()?)?);
            } else {
                self.word(&mut steps)?;
            }
            check_length(steps.len())?;
        }
    }

    fn square_group(&mut self, depth: usize) -> Result<Vec<Step>, String> {
        const FORMS: &str = "square brackets hold a commutator, [A, B], or a conjugate, [A: B]";
        let first = self.sequence(depth, true)?;
        let is_commutator = self.takes(',');
        (is_commutator || self.takes(':')).then_some(()).ok_or(FORMS)?;
        let second = self.sequence(depth, true)?;
        self.takes(']').then_some(()).ok_or(FORMS)?;
        let last = if is_commutator { inverse(&second) } else { Vec::new() };
        Ok([&first[..], &second, &inverse(&first), &last].concat())
    }

    /// One move, or several without gaps where that can be read in one way only.
    fn word(&mut self, steps: &mut Vec<Step>) -> Result<(), String> {
        let ends = |it: char| is_gap(it) || "()[],:".contains(it);
        let word = self.rest.split(ends).next().unwrap_or_default();
        loop {
            let (number, length) =
                self.names.longest(self.rest).ok_or_else(|| self.names.unknown(word))?;
            self.rest = &self.rest[length..];
            steps.push((number, self.count()?));
            check_length(steps.len())?;
            if self.rest.chars().next().is_none_or(ends) {
                return Ok(());
            }
            if self.names.has_outer_digits {
                return Err(self.names.unknown(word));
            }
        }
    }

    fn count(&mut self) -> Result<i32, String> {
        let after = self.rest.trim_start_matches(|it: char| it.is_ascii_digit());
        let count = match &self.rest[..self.rest.len() - after.len()] {
            "" => 1,
            digits => digits.parse().unwrap_or(usize::MAX),
        };
        check_length(count)?;
        self.rest = after.strip_prefix(PRIMES).unwrap_or(after);
        Ok(if self.rest.len() < after.len() { -(count as i32) } else { count as i32 })
    }
}
