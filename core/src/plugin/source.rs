//! An input, as a stream of text.

use std::{
    io::{BufRead, Read},
    sync::Arc,
};

use super::{Files, InputError};
use crate::rules::stable_hash;

const MIB: u64 = 1 << 20;
/// The most text that is held whole, that is streamed, and that makes one line.
const MAX_TEXT_BYTES: u64 = 512 * MIB;
const MAX_STREAM_BYTES: u64 = 16_384 * MIB;
const MAX_LINE_BYTES: u64 = 16 * MIB;

/// An input that has no instance, and says how those of the later inputs are to be read. A PDDL domain
/// is one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preamble {
    /// Its name in messages.
    pub name: Arc<str>,
    /// All its text.
    pub text: Arc<str>,
}

/// One input. A puzzle takes it whole, or line by line if it may be huge.
pub struct Source<'a> {
    stream: Box<dyn BufRead + 'a>,
    /// A size that it is known to have, so that too large a file is refused unread.
    size: u64,
    text: String,
    neighbours: Files<'a>,
    name: Arc<str>,
    preamble: Option<Preamble>,
    is_preamble: bool,
    /// That of the text that was read so far.
    digest: u64,
}

impl<'a> Source<'a> {
    /// The input that `stream` gives, which is UTF-8 without a byte-order mark.
    pub fn new(stream: impl BufRead + 'a) -> Self {
        let neighbours = Files::new(|name| Err(format!("{name}: this input lies in no folder")));
        Self {
            stream: Box::new(stream),
            size: 0,
            text: String::new(),
            neighbours,
            name: Arc::default(),
            preamble: None,
            is_preamble: false,
            digest: 0,
        }
    }

    #[doc(hidden)]
    pub fn with_size(self, size: u64) -> Self {
        Self { size, ..self }
    }

    #[doc(hidden)]
    pub fn with_neighbours(self, neighbours: Files<'a>) -> Self {
        Self { neighbours, ..self }
    }

    #[doc(hidden)]
    pub fn with_place(self, name: &str, preamble: Option<Preamble>) -> Self {
        let digest = preamble.as_ref().map_or(self.digest, |it| stable_hash(&it.text));
        Self { name: name.into(), preamble, digest, ..self }
    }

    /// Its name in messages, which is its path if it is a file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The last [`Preamble`] among the inputs before it.
    pub fn preamble(&self) -> Option<&Preamble> {
        self.preamble.as_ref()
    }

    /// Makes its [`text`](Self::text) the preamble of the inputs after it.
    pub fn become_preamble(&mut self) {
        self.preamble = Some(Preamble { name: self.name.clone(), text: (*self.text).into() });
        self.is_preamble = true;
    }

    /// The digest of its text, if it has become a preamble.
    #[doc(hidden)]
    pub fn digest_as_preamble(&self) -> Option<u64> {
        self.is_preamble.then(|| stable_hash(&self.text))
    }

    /// The digest of the text of each neighbour that was read.
    #[doc(hidden)]
    pub fn digests_of_neighbours(&self) -> Vec<u64> {
        self.neighbours.digests.borrow().clone()
    }

    /// Its [`text`](Self::text), and the files in its folder, for an input that names some.
    /// An experiment keeps a copy of each that is read.
    pub fn text_and_neighbours(&mut self) -> Result<(&str, &Files<'a>), InputError> {
        self.text()?;
        Ok((&self.text, &self.neighbours))
    }

    /// All of it, up to 512 MiB.
    pub fn text(&mut self) -> Result<&str, InputError> {
        self.text = self.take_text(MAX_TEXT_BYTES)?;
        Some(&*self.text)
            .filter(|text| !text.trim().is_empty())
            .ok_or_else(|| InputError::new(0, "it is empty"))
    }

    /// Calls `visit` with each line after its number, and keeps none. It takes up to 16 GiB.
    pub fn each_line(&mut self, mut visit: impl FnMut(usize, &str)) -> Result<(), InputError> {
        let (mut number, mut has_text) = (0, false);
        self.each_piece(MAX_STREAM_BYTES, |piece| {
            has_text = has_text || !piece.trim().is_empty();
            for line in piece.trim_end_matches(['\n', '\r']).split('\r') {
                number += 1;
                visit(number, line);
            }
        })?;
        has_text.then_some(()).ok_or_else(|| InputError::new(0, "it is empty"))
    }

    /// What is left of it, which may be nothing, if that is at most `limit` bytes.
    #[doc(hidden)]
    pub fn take_text(&mut self, limit: u64) -> Result<String, InputError> {
        let mut text = std::mem::take(&mut self.text);
        self.each_piece(limit.min(MAX_TEXT_BYTES), |piece| text.push_str(piece))?;
        Ok(text)
    }

    fn each_piece(&mut self, limit: u64, mut visit: impl FnMut(&str)) -> Result<(), InputError> {
        let (mut piece, mut total) = (String::new(), 0);
        for line in 1.. {
            if self.size.max(total) > limit {
                return Err(InputError::new(
                    0,
                    format!("larger than the limit of {} MiB", limit / MIB),
                ));
            }
            piece.clear();
            let mut stream = (&mut self.stream).take(MAX_LINE_BYTES + 1);
            let read = stream.read_line(&mut piece);
            if stream.limit() == 0 {
                let cause = format!("a line longer than the limit of {} MiB", MAX_LINE_BYTES / MIB);
                return Err(InputError::new(line, cause));
            }
            match read.map_err(|error| InputError::new(0, error.to_string()))? {
                0 => break,
                length => total += length as u64,
            }
            self.digest = stable_hash(&(self.digest, &piece));
            visit(&piece);
        }
        Ok(())
    }

    /// The digest of all that was read, of it and of its neighbours.
    pub(in crate::plugin) fn digest(&self) -> u64 {
        stable_hash(&(self.digest, self.neighbours.digest.get()))
    }

    /// For an input that gave no instance. Only a count of 0 says that nothing is meant.
    pub(super) fn refuse_nothing(&self) -> Result<(), InputError> {
        let lines = self.text.trim_end().lines();
        match (1..).zip(lines).last() {
            Some((_, line)) if line.trim() == "0" => Ok(()),
            last => {
                let line = last.map_or(1, |(number, _)| number);
                Err(InputError::new(line, "there is no instance, only titles and comments"))
            }
        }
    }
}
