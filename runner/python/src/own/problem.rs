//! What a user has said of a puzzle.

use pyo3::prelude::*;

pub(super) type Function = Py<PyAny>;

/// The attributes of `statewalk._problem.Problem`.
#[derive(FromPyObject)]
pub(crate) struct Problem {
    /// The object whose methods the functions are, or `None`.
    pub(super) puzzle: Py<PyAny>,
    pub(super) start: Py<PyAny>,
    pub(super) successors: Function,
    pub(super) is_goal: Function,
    pub(super) heuristic: Option<Function>,
    pub(super) admissible: bool,
    pub(super) consistent: bool,
    pub(super) batched: bool,
    pub(super) goals: Vec<Py<PyAny>>,
    pub(super) predecessors: Option<Function>,
    pub(super) is_dead_end: Option<Function>,
    pub(super) dominance: Option<Function>,
    pub(super) numbered_facts: Option<Function>,
    pub(super) features: Option<Function>,
    pub(super) simplify: Option<Function>,
    pub(super) is_simplified_goal: Option<Function>,
    pub(super) canonical: Option<Function>,
    pub(super) first_solution: Option<Function>,
    pub(super) progress: Option<Function>,
    pub(super) pieces: Option<Function>,
    pub(super) forget: Option<Function>,
    pub(super) context: Option<Function>,
    pub(super) piece_count: usize,
    pub(super) place_count: usize,
    pub(super) context_count: usize,
    pub(super) moves_one_piece: bool,
    pub(super) maximise: bool,
    pub(super) best_to_come: Option<Function>,
    pub(super) bonus: Option<Function>,
    pub(super) decimals: i32,
    /// From a state and all its moves to a different name for each.
    pub(super) names: Option<Function>,
    /// From a state to a text, or to rows of cells.
    pub(super) drawing: Option<Function>,
    pub(super) describe: Option<Function>,
    pub(super) write: Option<Function>,
    /// It gets the fields of a `statewalk.Progress`.
    pub(super) watch: Option<Function>,
    /// Whether a caller waits, who would rather have states freed in the background than late.
    pub(super) is_awaited: bool,
    pub(super) max_whole_cost: Option<u64>,
    pub(super) state_bytes: u32,
    /// From a state and its parent to the bytes that it does not share with that.
    pub(super) size_of: Function,
}
