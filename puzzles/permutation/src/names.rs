//! The names of a definition's moves.

use std::collections::HashMap;

use statewalk_input::quoted;

pub(crate) const PRIMES: [char; 5] = ['\'', '’', '′', '‘', '´'];

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    numbers: HashMap<String, usize>,
    greatest_length: usize,
    /// Whether moves need gaps between them, because a word such as `R2F` could be cut in two ways.
    pub(crate) needs_gaps: bool,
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
        self.needs_gaps |= name.trim_matches(char::is_numeric) != name;
        self.greatest_length = self.greatest_length.max(name.len());
        self.numbers.insert(name.to_owned(), self.numbers.len());
        Ok(())
    }

    pub(crate) fn number(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// Whether a number may be a move.
    pub(crate) fn has_numbers(&self) -> bool {
        self.needs_gaps && self.numbers.keys().any(|name| name.chars().all(char::is_numeric))
    }

    /// The longest name with which `text` begins, by its number and its length.
    pub(crate) fn longest(&self, text: &str) -> Option<(usize, usize)> {
        let mut lengths = (1..=text.len().min(self.greatest_length)).rev();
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
}
