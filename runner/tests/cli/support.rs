//! Running the binary in a scratch folder.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;

/// A scratch folder, which is also the binary's working and cache folder.
pub struct Folder(tempfile::TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path().join(name), content).unwrap();
        self
    }

    /// The binary with `arguments`, which are split at white space.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_statewalk"));
        command.args(arguments.split_whitespace()).current_dir(self.path());
        command.env("STATEWALK_CACHE", self.path().join("cache"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str, stdin: &str) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        // The binary may end without reading.
        _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().expect("no signal ended it");
        Ran { code, out: text(output.stdout), err: text(output.stderr) }
    }
}

/// Runs the binary in an empty folder.
pub fn run(arguments: &str, stdin: &str) -> Ran {
    Folder::new().run(arguments, stdin)
}

impl Ran {
    /// Standard output, after a success.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{self:?}");
        self.out
    }

    /// The records that `--json` printed.
    pub fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asserts exit status 2 after an instance was read but could not be searched.
    #[track_caller]
    pub fn has_failed(&self, part: &str) {
        assert_eq!((self.code, self.out.as_str()), (2, "unknown\n"), "{self:?}");
        assert!(self.err.contains(part), "{part:?} in {self:?}");
    }

    /// Asserts exit status 2 and a message with each of `parts`. Other instances may be answered.
    #[track_caller]
    pub fn names_fault(&self, parts: &[&str]) {
        assert_eq!(self.code, 2, "{self:?}");
        assert!(parts.iter().all(|part| self.err.contains(part)), "{parts:?} in {self:?}");
    }

    /// Asserts exit status 2, no answers, and a message with each of `parts`.
    #[track_caller]
    pub fn is_refused(&self, parts: &[&str]) {
        assert_eq!(self.out, "", "{self:?}");
        self.names_fault(parts);
    }
}

/// The text of a file of known answers, for a test marked `#[ignore = "needs STATEWALK_DATA"]`.
pub fn data(name: &str) -> String {
    let folder = std::env::var_os("STATEWALK_DATA").expect("STATEWALK_DATA names the data folder");
    fs::read_to_string(PathBuf::from(folder).join(name)).unwrap()
}
