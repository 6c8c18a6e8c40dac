//! A first solution: long runs of flips that each close a gap, in fewer than two flips a pancake.

use statewalk_core::{FirstSolution, GaveUp, MoveList, Puzzle};

use crate::{Pancakes, Stack};

/// The most flips that one search for a run tries. Most runs end long before.
const RUN_BUDGET: usize = 500;

impl FirstSolution<Stack, u8> for Pancakes {
    fn solve_from(&self, start: &Stack, moves: &mut dyn MoveList<u8>) -> Result<(), GaveUp> {
        let (mut stack, mut by_gaps) = (start.clone(), Vec::new());
        while !self.is_goal(&stack) {
            moves.poll()?;
            let flips = self.closing_gaps(&stack).unwrap_or_else(|| self.placing_largest(&stack));
            self.play(&mut stack, flips, &mut by_gaps);
        }
        // The textbook method is nearly always longer, but its length has a proof.
        let (mut stack, mut by_size) = (start.clone(), Vec::new());
        while !self.is_goal(&stack) {
            let flips = self.placing_largest(&stack);
            self.play(&mut stack, flips, &mut by_size);
        }
        let shorter = std::cmp::min_by_key(by_gaps, by_size, Vec::len);
        shorter.into_iter().try_for_each(|count| moves.play(count))
    }
}

impl Pancakes {
    fn play(&self, stack: &mut Stack, flips: Vec<u8>, played: &mut Vec<u8>) {
        flips.iter().for_each(|&count| self.apply(stack, count));
        played.extend(flips);
    }

    /// The flips that part no two pancakes that belong together. They leave a sorted bottom alone.
    fn flips_at_gaps(&self, stack: &Stack) -> impl Iterator<Item = u8> {
        let is_gap = |count: usize| stack.at(count - 1).abs_diff(stack.at(count)) != 1;
        self.actions(stack).filter(move |&count| is_gap(count.into()))
    }

    /// The longest run that it finds of flips that each close a gap. If there is none, one flip that
    /// opens no gap may come first.
    fn closing_gaps(&self, stack: &Stack) -> Option<Vec<u8>> {
        let mut best = self.longest_run(&mut stack.clone(), &mut { RUN_BUDGET });
        if best.is_empty() {
            for count in self.flips_at_gaps(stack) {
                let mut next = stack.clone();
                self.apply(&mut next, count);
                let run = self.longest_run(&mut next, &mut { RUN_BUDGET });
                if !run.is_empty() && run.len() >= best.len() {
                    best = [vec![count], run].concat();
                }
            }
        }
        (!best.is_empty()).then_some(best)
    }

    fn longest_run(&self, stack: &mut Stack, budget: &mut usize) -> Vec<u8> {
        let closes = |&count: &u8| stack.at(0).abs_diff(stack.at(count.into())) == 1;
        let closing: Vec<u8> = self.flips_at_gaps(stack).filter(closes).collect();
        let mut longest = Vec::new();
        for count in closing {
            let Some(left) = budget.checked_sub(1) else { break };
            *budget = left;
            self.apply(stack, count);
            let rest = self.longest_run(stack, budget);
            self.apply(stack, count);
            if rest.len() >= longest.len() {
                longest = [vec![count], rest].concat();
            }
        }
        longest
    }

    /// Brings the largest pancake that is out of place to the top, and then to its place.
    fn placing_largest(&self, stack: &Stack) -> Vec<u8> {
        let size_at = |place: usize| usize::from(stack.at(place));
        let misplaced = (0..self.size).filter(|&place| size_at(place) != place);
        let place = misplaced.max_by_key(|&place| size_at(place)).expect("it is not sorted");
        let counts = [place as u8 + 1, stack.at(place) + 1];
        counts.into_iter().filter(|&count| count > 1).collect()
    }
}
