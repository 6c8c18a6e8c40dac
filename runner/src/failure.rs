//! How a command ends.

use std::{
    fmt::Display,
    io,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    process::ExitCode,
};

/// The end of a command that ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Success = 0,
    /// Some instance has no solution, or some test failed.
    Incomplete = 1,
    /// Bad usage, config or input.
    Invalid = 2,
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why a command could not run.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{0}")]
    Invalid(String),
    /// Standard output failed. Errors of files get a place, with [`Failure::at`].
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    /// A failure at `place`: a file, "file:line" or a flag.
    pub(crate) fn at(place: impl Display, cause: impl Display) -> Self {
        Self::Invalid(format!("{place}: {cause}"))
    }

    /// The refusal of something that this build lacks.
    pub(crate) fn needs_feature(what: impl Display, feature: &str) -> Self {
        let remedy = format!("add the feature \"{feature}\" to statewalk in Cargo.toml");
        Self::Invalid(format!("this build lacks {what}: {remedy}"))
    }
}

/// Why a config or an input was refused. The message names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self(failure.to_string())
    }
}

/// Ends the work in hand, for a user's code that fails where no error can be returned.
pub struct Abort(String);

impl Abort {
    /// Unwinds like a panic, but prints nothing.
    pub fn with(cause: String) -> ! {
        resume_unwind(Box::new(Self(cause)))
    }

    /// What `work` gives, or the cause of its abort. A panic goes on.
    pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
        catch_unwind(AssertUnwindSafe(work))
            .map_err(|payload| payload.downcast::<Self>().unwrap_or_else(|it| resume_unwind(it)).0)
    }
}
