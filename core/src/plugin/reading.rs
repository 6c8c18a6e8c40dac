//! What an input was read as.

use crate::wording::{counted, quoted};

/// Why a text cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct InputError {
    /// The line, from 1. It is 0 if the file as a whole is at fault.
    pub line: usize,
    /// The cause, and the remedy where there is one.
    pub message: String,
    /// The file that has the line, if that is another than the input.
    pub file: Option<String>,
}

impl InputError {
    /// An error on `line`, counted from 1.
    pub fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), file: None }
    }

    /// The same error, in the file called `name` that the input depends on.
    pub fn in_file(self, name: &str) -> Self {
        Self { file: Some(name.to_owned()), ..self }
    }
}

/// The instances of one input, and the account of its other lines.
#[derive(Clone, Debug)]
pub struct Reading<T> {
    /// Each instance in order, or why it cannot be read.
    pub instances: Vec<Result<T, InputError>>,
    account: Account,
}

#[derive(Clone, Debug, Default)]
struct Account {
    titles: usize,
    /// Its line, and its text in quotes.
    first_title: Option<(usize, String)>,
    notes: Vec<(usize, String)>,
}

impl Account {
    /// Further notes would mostly say the same.
    const MAX_NOTES: usize = 4;

    fn title(&mut self, line: usize, text: &str) {
        self.titles += 1;
        self.first_title.get_or_insert_with(|| (line, quoted(text.trim())));
    }

    fn note(&mut self, line: usize, message: String) {
        let notes = &mut self.notes;
        if notes.len() < Self::MAX_NOTES && notes.iter().all(|(_, known)| *known != message) {
            notes.push((line, message));
        }
    }

    fn append(&mut self, later: Self) {
        self.titles += later.titles;
        self.first_title = self.first_title.take().or(later.first_title);
        later.notes.into_iter().for_each(|(line, message)| self.note(line, message));
    }
}

impl<T> Reading<T> {
    /// Records that `line` was passed over as a title.
    pub fn title(&mut self, line: usize, text: &str) {
        self.account.title(line, text);
    }

    /// Tells the user something about `line`, such as that a saved game has moves.
    pub fn note(&mut self, line: usize, message: impl Into<String>) {
        self.account.note(line, message.into());
    }

    /// The titles and the notes, as messages after their lines.
    pub fn remarks(&self) -> Vec<(usize, String)> {
        let Account { titles, first_title, notes } = &self.account;
        let titles = first_title.iter().map(|(line, text)| match titles {
            1 => (*line, format!("1 line was taken as a title: {text}")),
            _ => {
                (*line, format!("{} were taken as titles, first {text}", counted(*titles, "line")))
            }
        });
        titles.chain(notes.iter().cloned()).collect()
    }

    /// The same reading, with each instance converted or refused.
    pub fn and_then<U>(self, mut convert: impl FnMut(T) -> Result<U, InputError>) -> Reading<U> {
        let instances = self.instances.into_iter().map(|each| each.and_then(&mut convert));
        Reading { instances: instances.collect(), account: self.account }
    }

    /// The same account of titles and notes, for other instances.
    pub fn with_instances<U>(self, instances: Vec<Result<U, InputError>>) -> Reading<U> {
        Reading { instances, account: self.account }
    }

    /// All the instances, or the first error.
    pub fn into_instances(self) -> Result<Vec<T>, InputError> {
        self.instances.into_iter().collect()
    }

    /// Adds what a later part of the input was read as.
    pub fn append(&mut self, later: Self) {
        self.instances.extend(later.instances);
        self.account.append(later.account);
    }

    /// Whether every instance could be read.
    pub fn is_faultless(&self) -> bool {
        self.instances.iter().all(Result::is_ok)
    }
}

impl<T> Default for Reading<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for Reading<T> {
    fn from(instances: Vec<T>) -> Self {
        Self { instances: instances.into_iter().map(Ok).collect(), account: Account::default() }
    }
}
