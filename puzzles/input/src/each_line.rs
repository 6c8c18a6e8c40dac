//! One instance a line.

use std::collections::HashSet;

use statewalk_core::plugin::{InputError, Reading};

use crate::{
    cells::{EMPTY_CELL, cells, has_empty_cell},
    entries::{Entry, entries},
    numbers::number,
    title::{Alphabet, is_name, is_title},
};

/// What [`each_line`] can give: a [`Reading`], or a `Vec` of all instances unless one is bad.
pub trait FromReading<T>: Sized {
    /// Converts `reading`.
    fn from_reading(reading: Reading<T>) -> Result<Self, InputError>;
}

impl<T> FromReading<T> for Reading<T> {
    fn from_reading(reading: Reading<T>) -> Result<Self, InputError> {
        Ok(reading)
    }
}

impl<T> FromReading<T> for Vec<T> {
    fn from_reading(reading: Reading<T>) -> Result<Self, InputError> {
        reading.into_instances()
    }
}

/// One instance for each line, and for each innermost list, by `read`.
///
/// A line that `read` refuses is an error, unless it counts the others or is a [title](is_title). For that rule, the
/// cells are numbers, and the words and letters of the lines that could be read.
pub fn each_line<T, R: FromReading<T>>(
    text: &str,
    mut read: impl FnMut(&str) -> Result<T, String>,
) -> Result<R, InputError> {
    let all: Vec<Entry> = entries(text).collect();
    R::from_reading(read_entries(all.chunks(1), |line| read(line[0].text)))
}

/// Like [`each_line`], for instances that take several [`entries`] each, such as a list of lists.
pub fn read_entries<'e, 'a: 'e, T>(
    groups: impl Iterator<Item = &'e [Entry<'a>]> + Clone,
    mut read: impl FnMut(&[Entry<'a>]) -> Result<T, String>,
) -> Reading<T> {
    let results: Vec<_> = groups.clone().map(&mut read).collect();
    let are_read = groups.clone().zip(&results).filter(|(_, result)| result.is_ok());
    let good = are_read.flat_map(|(group, _)| group);
    let margin = good.clone().map(|entry| entry.margin.before).min().unwrap_or(0);
    let vocabulary = results.iter().any(Result::is_err).then(|| Vocabulary::of(good));

    let (mut reading, mut count) = (Reading::default(), None);
    reading.instances.reserve(results.len());
    for (group, result) in groups.zip(results) {
        let Some(first) = group.first() else { continue };
        let is_title = |known: &Vocabulary| known.is_title(first.text);
        let may_be_title = result.is_err() && first.list.is_none() && !first.is_broken;
        let is_instance = |text: &'a str| {
            let is_word = text.len() > 1 && text.contains(char::is_alphabetic);
            is_word && read(&[Entry { text, ..*first }]).is_ok()
        };
        if may_be_title
            && vocabulary.as_ref().is_some_and(is_title)
            && !cells(first.text).any(is_instance)
        {
            reading.title(first.line, first.text);
            continue;
        }
        if may_be_title && reading.instances.is_empty() {
            count = number::<usize>(first.text).ok();
        }
        let is_open =
            first.margin.before > margin || group.iter().any(|entry| has_empty_cell(entry.text));
        let result = if is_open { Err(EMPTY_CELL.to_owned()) } else { result };
        reading.instances.push(first.check().and(result.map_err(|cause| first.error(cause))));
    }
    if count.is_some_and(|count| count > 0 && count.saturating_add(1) == reading.instances.len()) {
        _ = reading.instances.remove(0);
    }
    reading
}

/// What the instances of a file are written with.
struct Vocabulary<'a> {
    words: HashSet<&'a str>,
    alphabet: Alphabet,
}

impl<'a> Vocabulary<'a> {
    fn of<'e>(instances: impl Iterator<Item = &'e Entry<'a>>) -> Self
    where
        'a: 'e,
    {
        let (mut words, mut alphabet) = (HashSet::new(), None);
        for entry in instances {
            alphabet.get_or_insert_with(Alphabet::default).add(entry.text);
            words.extend(cells(entry.text).filter(|word| word.contains(char::is_alphabetic)));
        }
        // Where nothing could be read, a word's error says more than that it is a title.
        Self { words, alphabet: alphabet.unwrap_or(Alphabet::LETTERS) }
    }

    fn is_title(&self, line: &str) -> bool {
        let has_letters = self.alphabet.has_letters();
        let is_capital = |word: &str| word.len() == 1 && word.starts_with(char::is_uppercase);
        let is_cell = |word: &str| {
            self.alphabet.has(word) || self.words.contains(word) || has_letters && is_capital(word)
        };
        // Among instances of letters, a lone word or one with inner capitals may be a damaged one.
        let is_lone_word = cells(line).nth(1).is_none() && line.contains(char::is_alphabetic);
        let has_inner_capital =
            cells(line).any(|word| word.chars().skip(1).any(char::is_uppercase));
        let may_be_letters = has_inner_capital || is_lone_word && !is_name(line);
        is_title(line, is_cell) && !(has_letters && may_be_letters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numbers;

    #[test]
    fn each_line_is_an_instance_a_title_or_an_error() {
        let text = "My stacks\n1, 2\n\n3 # three\n[[4], [5]]\n2 300\n1,,2\n,1,2\n1 2 hard";
        let reading: Reading<_> = each_line(text, numbers::<u8>).unwrap();
        let lines = reading.instances.iter().map(|it| it.clone().map_err(|error| error.line));
        let good = [vec![1, 2], vec![3], vec![4], vec![5]].map(Ok);
        assert!(lines.eq(good.into_iter().chain([6, 7, 8, 9].map(Err))));
        assert_eq!(reading.remarks().len(), 1);
        assert_eq!(each_line::<_, Vec<_>>(text, numbers::<u8>).unwrap_err().line, 6);
    }

    #[test]
    fn a_slip_in_an_instance_of_words_is_no_title() {
        let known = |line: &str| if line == "red blue" { Ok(()) } else { Err("no".to_owned()) };
        assert_eq!(each_line("My pairs\nred blue", known), Ok(vec![()]));
        assert!(each_line::<_, Vec<_>>("red blue\nred bleu", known).is_err());
    }
}
