//! A first solution: the fewest presses that the linear system gives.

use statewalk_core::{FirstSolution, GaveUp, MoveList};

use crate::{LightsOut, Presses, bits::from_words};

impl<const WORDS: usize> FirstSolution<[u64; WORDS], u16> for LightsOut<WORDS> {
    fn solve_from(&self, lit: &[u64; WORDS], moves: &mut dyn MoveList<u16>) -> Result<(), GaveUp> {
        let known = Presses::known_solution(self);
        let to_goal = |goal: &[u64; WORDS]| known.shortest(from_words(lit) ^ from_words(goal));
        let solutions = self.goals.iter().filter_map(to_goal);
        let shortest = solutions.min_by_key(|cells| cells.iter().count()).ok_or(GaveUp)?;
        shortest.iter().try_for_each(|cell| moves.play(cell as u16))
    }
}
