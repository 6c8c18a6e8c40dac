//! Puzzles that are written in Python. Each search holds the GIL, and stays on its thread.

// Each module imports only from those above it.
mod disposal;
mod problem;
mod scale;

mod object;

mod gauge;

mod calls;

mod node;

mod rules;

mod attempts;
mod display;
mod estimate;
mod knowledge;

mod spec;

mod command;

pub(crate) mod check;
pub(crate) mod questions;
pub(crate) mod search;

pub(crate) use self::{object::check_state, spec::register};
