//! A session that has the process to itself.

use std::ops::{Deref, DerefMut};

use super::terminal::Terminal;
use crate::{
    config::Config,
    failure::Failure,
    process::memory::MemoryGuard,
    solving::{Session, Tables},
};

/// A session that writes to the terminal, and whose memory limit holds for the whole process.
pub(crate) struct Guarded<'a> {
    session: Session<'a>,
    _memory: MemoryGuard,
}

impl<'a> Guarded<'a> {
    pub(crate) fn new(config: &'a Config, seed: u64) -> Result<Self, Failure> {
        let memory = MemoryGuard::new(config.memory)
            .map_err(|cause| config.document.error("limits.memory", cause))?;
        let solver = Session::solver(seed, &memory.pool);
        Ok(Self { session: Session::new(config, solver, &Tables::new(Terminal)?), _memory: memory })
    }
}

impl<'a> Deref for Guarded<'a> {
    type Target = Session<'a>;

    fn deref(&self) -> &Session<'a> {
        &self.session
    }
}

impl DerefMut for Guarded<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.session
    }
}
