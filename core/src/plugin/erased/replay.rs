//! A solution played move by move, for `show`.

use super::{ErasedPuzzle, SolutionValue};
use crate::{
    plugin::{Description, Picture},
    rules::boxed::{BoxedAction, BoxedState},
};

/// One move of a solution.
pub struct Played {
    pub name: String,
    pub description: Option<Description>,
    /// What the move adds to the solution's cost or value.
    pub worth: SolutionValue,
}

/// Each item plays one move. A state is drawn only on request, since that can take long.
pub struct Replay<'a> {
    puzzle: &'a dyn ErasedPuzzle,
    actions: Vec<BoxedAction>,
    names: std::vec::IntoIter<String>,
    state: BoxedState,
    /// The state before the last move.
    earlier: BoxedState,
    played: usize,
}

impl<'a> Replay<'a> {
    /// Stands at the start of the answer in `line`. Without a line there are no moves.
    pub fn new(puzzle: &'a dyn ErasedPuzzle, line: Option<&str>) -> Result<Self, String> {
        let rules = puzzle.rules();
        let actions = line.map_or(Ok(Vec::new()), |line| rules.read_answer(line))?;
        let names = rules.move_names(&actions).into_iter();
        Ok(Self { puzzle, actions, names, state: rules.start(), earlier: rules.start(), played: 0 })
    }

    /// The present state.
    pub fn picture(&self) -> Picture {
        self.draw(&self.state, self.played)
    }

    /// The state before the last move.
    pub fn picture_before(&self) -> Picture {
        self.draw(&self.earlier, self.played.saturating_sub(1))
    }

    /// A puzzle that does not draw gives the `Debug` form.
    fn draw(&self, state: &BoxedState, played: usize) -> Picture {
        let drawn = self.puzzle.draw(state, self.actions[..played].last());
        drawn.unwrap_or_else(|| Picture::text(&format!("{state:?}")))
    }

    /// The one picture of the whole answer, if the puzzle draws such.
    pub fn overview(&self) -> Option<Picture> {
        self.puzzle.draw_solution(&self.actions)
    }

    /// What ending in the present state, which must be a goal, adds to the solution's value.
    pub fn bonus(&self) -> f64 {
        self.puzzle.rules().bonus(&self.state).unwrap_or(0.0)
    }
}

impl Iterator for Replay<'_> {
    type Item = Played;

    fn next(&mut self) -> Option<Played> {
        let (rules, state) = (self.puzzle.rules(), &mut self.state);
        let (action, name) = (self.actions.get(self.played)?, self.names.next()?);
        let description = self.puzzle.describe(state, action);
        let (cost, value) = (rules.cost(state, action), rules.value(state, action));
        let worth = SolutionValue::new(cost, value, rules.valuation(state).maximises());
        self.earlier = state.clone();
        rules.apply(state, action);
        self.played += 1;
        Some(Played { name, description, worth })
    }
}
