//! Reading a file, or standard input, as text of a bounded size.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::{Component, Path},
};

use bytesize::MIB;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use statewalk_core::plugin::{Files, InputError};
use statewalk_input::Source;

use crate::failure::Failure;

/// The size of the largest file that is held whole.
pub(crate) const MAX_INPUT_BYTES: u64 = 512 * MIB;
/// The size of the largest config or experiment file.
pub(crate) const MAX_CONFIG_BYTES: u64 = 4 * MIB;

/// The name of `path` in messages and records.
pub(crate) fn name_of(path: &Path) -> String {
    if is_stdin(path) { "stdin".to_owned() } else { path.display().to_string() }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The text at `path` as a stream, or that on standard input for "-".
pub(crate) fn open(path: &Path) -> Result<Source<'static>, Failure> {
    let file = || File::open(path).map_err(|error| Failure::at(name_of(path), error));
    let (bytes, size): (Box<dyn Read>, u64) = if is_stdin(path) {
        (Box::new(io::stdin().lock()), 0)
    } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz")) {
        (Box::new(MultiGzDecoder::new(file()?)), 0)
    } else {
        (Box::new(file()?), path.metadata().map_or(0, |metadata| metadata.len()))
    };
    let mut decoding = DecodeReaderBytesBuilder::new();
    let text = decoding.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes);
    let path = path.to_owned();
    let neighbours = Files::new(move |name| read_beside(&path, name));
    Ok(Source::new(BufReader::new(text)).with_size(size).with_neighbours(neighbours))
}

/// The text of the file that the input at `path` calls `name`. Only a .map file may lie outside the
/// input's folder, since an experiment stores a copy of whatever is read.
pub(crate) fn read_beside(path: &Path, name: &str) -> Result<String, String> {
    let name = Path::new(name);
    let is_inside =
        name.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
    let is_map = name.extension().is_some_and(|it| it.eq_ignore_ascii_case("map"));
    if is_stdin(name) || !(is_inside || is_map) {
        return Err(format!("{}: this is no file in the input's folder", name.display()));
    }
    read(&path.with_file_name(name), MAX_INPUT_BYTES).map_err(|failure| failure.to_string())
}

/// The whole text of [`open`].
pub(crate) fn read(path: &Path, most_bytes: u64) -> Result<String, Failure> {
    let text = open(path)?.take_text(most_bytes);
    text.map_err(|error| Failure::Invalid(locate(&name_of(path), error)))
}

/// The message of `error`, after its place in the file called `name`.
pub(super) fn locate(name: &str, error: InputError) -> String {
    let name = error.file.as_deref().unwrap_or(name);
    match error.line {
        0 => format!("{name}: {}", error.message),
        line => format!("{name}:{line}: {}", error.message),
    }
}
