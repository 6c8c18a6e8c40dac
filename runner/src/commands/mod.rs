//! One file for each command, after what they share.

pub(crate) mod analyse;
pub(crate) mod args;
pub(crate) mod guarded;
mod hardest;
mod read;
mod summary;
pub(crate) mod terminal;

pub(crate) mod cache;
pub(crate) mod check;
pub(crate) mod config;
pub(crate) mod explore;
pub(crate) mod generate;
pub(crate) mod list;
pub(crate) mod new;
pub(crate) mod schema;
pub(crate) mod show;
pub(crate) mod solve;
pub(crate) mod verify;
