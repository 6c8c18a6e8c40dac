//! Which program this is, and how it is started again.

use std::{
    fs::File,
    io::{self, Read},
    path::PathBuf,
    sync::OnceLock,
};

use xxhash_rust::xxh3::Xxh3;

use crate::failure::Failure;

/// The running executable, which Linux offers by this name even after a rebuild has deleted it.
#[cfg(any(target_os = "linux", feature = "experiments"))]
const RUNNING_EXECUTABLE: &str = "/proc/self/exe";

/// A program that has statewalk's commands.
#[derive(Clone)]
pub struct Program {
    /// The executable, and any arguments that come before a command.
    pub words: Vec<PathBuf>,
}

static DECLARED: OnceLock<Program> = OnceLock::new();

impl Program {
    /// Says that the process is an interpreter, which runs statewalk so.
    pub(crate) fn declare(self) {
        DECLARED.get_or_init(|| self);
    }

    #[cfg(feature = "experiments")]
    pub(crate) fn own() -> Result<Self, Failure> {
        if let Some(declared) = DECLARED.get() {
            return Ok(declared.clone());
        }
        let path = std::env::current_exe();
        let path = path.map_err(|error| Failure::at("the program's path", error))?;
        Ok(Self { words: vec![if path.exists() { path } else { RUNNING_EXECUTABLE.into() }] })
    }
}

/// Sixteen hexadecimal digits that change whenever the program's compiled code does.
///
/// They are the digest of the executable or shared library that statewalk is linked into, so they
/// cover plugins and compiler flags. The file is read once, on the first call.
pub(crate) fn identity() -> Result<&'static str, Failure> {
    static IDENTITY: OnceLock<io::Result<String>> = OnceLock::new();
    let identity = IDENTITY.get_or_init(|| digest(File::open(code_file()?)?));
    identity.as_deref().map_err(|error| Failure::at("cannot read the program's own file", error))
}

/// Reads in pieces, since the whole file would count against a memory limit.
fn digest(mut file: impl Read) -> io::Result<String> {
    let (mut hasher, mut piece) = (Xxh3::new(), vec![0; 64 << 10]);
    loop {
        match file.read(&mut piece)? {
            0 => return Ok(format!("{:016x}", hasher.digest())),
            length => hasher.update(&piece[..length]),
        }
    }
}

/// The file that this function was loaded from. A library that was replaced since then has a name
/// that no longer opens, so the new file is never taken for the running code.
#[cfg(target_os = "linux")]
fn code_file() -> io::Result<PathBuf> {
    let maps = std::fs::read("/proc/self/maps")?;
    let file = mapped_file(&maps, code_file as *const () as usize);
    let file = file.ok_or(io::ErrorKind::NotFound)?;
    Ok(if file == std::env::current_exe()? { RUNNING_EXECUTABLE.into() } else { file })
}

#[cfg(not(target_os = "linux"))]
fn code_file() -> io::Result<PathBuf> {
    Ok(process_path::get_dylib_path().ok_or(io::ErrorKind::NotFound)?)
}

/// The file at `address`. Each line of `maps` is "START-END MODE OFFSET DEVICE INODE FILE".
#[cfg(target_os = "linux")]
fn mapped_file(maps: &[u8], address: usize) -> Option<PathBuf> {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    maps.split(|&byte| byte == b'\n').find_map(|line| {
        let mut fields = line.splitn(6, |&byte| byte == b' ');
        let (start, end) = str::from_utf8(fields.next()?).ok()?.split_once('-')?;
        let range = usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?;
        let name = fields.nth(4)?.trim_ascii_start();
        range.contains(&address).then(|| OsStr::from_bytes(name).into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_identity_is_the_digest_of_the_executable() {
        let bytes = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        assert_eq!(identity().unwrap(), format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes)));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn code_in_a_library_is_not_taken_for_its_host() {
        let maps = b"1000-2000 r-xp 00000000 08:01 11      /usr/bin/python3\n\
                     7000-9000 r-xp 00001000 08:01 12      /my packages/_native.so\n";
        assert_eq!(mapped_file(maps, 0x8000), Some("/my packages/_native.so".into()));
        assert_eq!(mapped_file(maps, 0x2000), None);
    }
}
