//! How a state looks, and what a move does. One description serves the terminal, SVG and the HTML
//! player.

mod cell;
mod picture;

pub use cell::Cell;
pub use picture::{Form, Picture, Place};

use crate::Puzzle;

/// A puzzle whose states can be drawn. Wrap it with [`AnyPuzzle::drawn`](super::AnyPuzzle::drawn).
///
/// ```
/// # use statewalk_core::{Puzzle, plugin::{Description, Draw, Picture}};
/// # struct Lamps;
/// # impl Puzzle for Lamps {
/// #     type State = u8;
/// #     type Action = u8;
/// #     fn start(&self) -> u8 { 5 }
/// #     fn is_goal(&self, lit: &u8) -> bool { *lit == 0 }
/// #     fn actions(&self, _: &u8) -> impl Iterator<Item = u8> { 0..8 }
/// #     fn apply(&self, lit: &mut u8, lamp: u8) { *lit ^= 1 << lamp }
/// # }
/// impl Draw for Lamps {
///     fn draw(&self, lit: &u8) -> Picture {
///         let lamps = (0..8).filter(|lamp| lit >> lamp & 1 == 1);
///         Picture::facts(lamps.map(|lamp| format!("(lit {lamp})")))
///     }
///
///     fn describe(&self, lit: &u8, lamp: u8) -> Option<Description> {
///         let way = if lit >> lamp & 1 == 1 { "off" } else { "on" };
///         Some(Description::new(format!("Lamp {lamp} goes {way}.")))
///     }
/// }
/// ```
pub trait Draw: Puzzle {
    /// The picture of `state`. All pictures of one instance have the same [`Form`], and all grids
    /// the same size.
    fn draw(&self, state: &Self::State) -> Picture;

    /// The picture of `state` just after `action`, where the last move shows.
    fn draw_after(&self, state: &Self::State, _action: Self::Action) -> Picture {
        self.draw(state)
    }

    /// What `action` does when it is played in `state`, which is the state before the move.
    /// `show` adds the move's number and name, and the cost or score so far.
    fn describe(&self, _state: &Self::State, _action: Self::Action) -> Option<Description> {
        None
    }

    /// One grid for a whole solution, such as a path on a map. It is shown in place of the states.
    /// [`Picture::with_steps`] lets the player follow the moves across it.
    fn draw_solution(&self, _actions: &[Self::Action]) -> Option<Picture> {
        None
    }
}

/// What one move does, in words, and the cells of a grid that it affects.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// Such as "Tile 8 slides down."
    pub sentence: String,
    /// The cells that are outlined. Without a list, those are outlined that look different from
    /// the step before.
    pub cells: Option<Vec<Place>>,
    /// Whether the move is shown on the picture of the state before it.
    pub is_shown_before: bool,
}

impl Description {
    /// A move that `sentence` describes.
    pub fn new(sentence: impl Into<String>) -> Self {
        Self { sentence: sentence.into(), cells: None, is_shown_before: false }
    }

    /// The same move, with the cells that it affects in the picture after it.
    pub fn affecting(self, cells: impl IntoIterator<Item = Place>) -> Self {
        Self { cells: Some(Vec::from_iter(cells)), ..self }
    }

    /// The same move, with the cells that it takes away. Those are gone afterwards, so the move is
    /// shown on the picture before it.
    pub fn removing(self, cells: impl IntoIterator<Item = Place>) -> Self {
        Self { is_shown_before: true, ..self.affecting(cells) }
    }
}
