//! Flood-It against a plain model of the game.

mod bound;
mod formats;
mod model;
mod nogoods;
mod pruning;
