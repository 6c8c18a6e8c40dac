//! The files that a config or an input names.

use std::{
    cell::{Cell, RefCell},
    path::PathBuf,
};

use super::KeyError;
use crate::rules::stable_hash;

type Read<'a> = dyn Fn(&str) -> Result<String, String> + 'a;
type Locate<'a> = dyn Fn(&str) -> Option<PathBuf> + 'a;

/// The host's access to the files that a `[puzzle]` table or an input names.
pub struct Files<'a> {
    read: Box<Read<'a>>,
    locate: Box<Locate<'a>>,
    /// That of all texts that were read, by which cached tables are found.
    pub(super) digest: Cell<u64>,
    /// That of each of them.
    pub(super) digests: RefCell<Vec<u64>>,
}

impl<'a> Files<'a> {
    /// Files that `read(key)` gives the text of, for a host or a test.
    pub fn new(read: impl Fn(&str) -> Result<String, String> + 'a) -> Self {
        let (read, locate) = (Box::new(read), Box::new(|_: &str| None));
        Self { read, locate, digest: Cell::new(0), digests: RefCell::default() }
    }

    #[doc(hidden)]
    pub fn with_paths(self, locate: impl Fn(&str) -> Option<PathBuf> + 'a) -> Self {
        Self { locate: Box::new(locate), ..self }
    }

    /// Where the file of `key` lies, for messages. Its text may come from a copy.
    #[doc(hidden)]
    pub fn path(&self, key: &str) -> Option<PathBuf> {
        (self.locate)(key)
    }

    /// The text of the file whose path is the value of `key`. A path in a config starts at the
    /// config's folder, and one in `--set` at the current folder. For an input's
    /// [neighbours](super::Source::text_and_neighbours), `key` is the path that the input gives.
    pub fn text(&self, key: &str) -> Result<String, KeyError> {
        let text = (self.read)(key).map_err(|cause| KeyError::new(key, cause))?;
        self.digest.update(|digest| stable_hash(&(digest, &text)));
        self.digests.borrow_mut().push(stable_hash(&text));
        Ok(text)
    }
}
