//! What the runner's commands do with a puzzle's moves: read, verify and scramble.

use rand::seq::IteratorRandom;

use super::{ErasedPuzzle, SolutionValue};
use crate::{Cost, Rng, SearchError};

/// States for training.
#[derive(Default)]
pub struct Labelled {
    /// A row for each state, as `Notation::write_numbers` gives it.
    pub rows: Vec<i32>,
    pub labels: Vec<f64>,
}

impl dyn ErasedPuzzle + '_ {
    /// The input for an instance that starts after so many random moves from the start, or from the
    /// first goal of a puzzle that lists them.
    pub fn scrambled(&self, is_from_goal: bool, moves: u64, rng: &mut Rng) -> Option<String> {
        let (puzzle, mut undo) = (self.rules(), None);
        let mut state =
            if is_from_goal { puzzle.backward()?.goals(1).pop()? } else { puzzle.start() };
        for _ in 0..moves {
            let legal = puzzle.legal_actions(&state).into_iter();
            let onward = legal.filter(|action| Some(action) != undo.as_ref());
            let Some(action) = onward.choose_stable(rng) else { break };
            puzzle.apply(&mut state, &action);
            undo = puzzle.undo(&action);
        }
        puzzle.write_start(&state)
    }

    /// What a solution of this cost is worth.
    pub fn solution_value(&self, cost: Cost) -> SolutionValue {
        let valuation = self.rules().valuation(&self.rules().start());
        SolutionValue::new(cost, valuation.value(cost), valuation.maximises())
    }

    /// The cost and the worth of the answer in `line`, or why it is no solution.
    pub fn verify(&self, line: &str) -> Result<(Cost, SolutionValue), String> {
        let puzzle = self.rules();
        let actions = puzzle.read_answer(line)?;
        let cost = puzzle.replay(&actions, true).map_err(|fault| {
            let lack = matches!(fault, SearchError::GoalNotReached { .. }).then(|| {
                let mut state = puzzle.start();
                actions.iter().for_each(|action| puzzle.apply(&mut state, action));
                puzzle.unmet_goal(&state)
            });
            lack.flatten().map_or(fault.to_string(), |lack| format!("{fault}: it lacks {lack}"))
        })?;
        let valuation = puzzle.valuation(&puzzle.start());
        let value = puzzle.total(valuation, &actions)?.map(|total| total.value());
        Ok((cost, SolutionValue::new(cost, value, valuation.maximises())))
    }

    /// Whether `line` reads as moves, be they a solution or not.
    pub fn can_read(&self, line: &str) -> bool {
        self.rules().read_answer(line).is_ok()
    }

    /// The states of the answer in `line`, each with what the rest of that answer adds.
    pub fn states_along(&self, line: &str) -> Result<Labelled, String> {
        let (puzzle, mut labelled) = (self.rules(), Labelled::default());
        let mut state = puzzle.start();
        for action in &puzzle.read_answer(line)? {
            puzzle.write_numbers(&state, &mut labelled.rows);
            let value = puzzle.value(&state, action);
            labelled.labels.push(value.unwrap_or(puzzle.cost(&state, action) as f64));
            puzzle.apply(&mut state, action);
        }
        puzzle.write_numbers(&state, &mut labelled.rows);
        labelled.labels.push(puzzle.bonus(&state).unwrap_or(0.0));
        for step in (1..labelled.labels.len()).rev() {
            labelled.labels[step - 1] += labelled.labels[step];
        }
        Ok(labelled)
    }
}
