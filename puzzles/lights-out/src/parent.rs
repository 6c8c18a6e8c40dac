//! What a state's solutions say about those of its children.
//!
//! The solutions after a press are those before it, with that cell taken out or else put in. So only
//! the shortest ones, and those with one press more, decide a child's estimate.

use statewalk_core::Cost;

use crate::bits::Bits;

/// With more solutions than this to keep, a child tries all of its own again.
const MOST_KEPT: usize = 1 << 10;

/// A state, and its solutions that are at most one press longer than the shortest.
#[derive(Debug)]
pub(crate) struct Parent {
    pub(crate) lit: Bits,
    /// The cells of the shortest solutions, and of those with one press more.
    cells: [Bits; 2],
    /// Each of these solutions and its presses beyond the fewest, unless they are too many.
    solutions: Option<Vec<(Bits, usize)>>,
}

impl Parent {
    pub(crate) fn new(lit: Bits) -> Self {
        Self { lit, cells: [Bits::default(); 2], solutions: Some(Vec::new()) }
    }

    /// Takes note of a `solution` that has `excess` presses more than the shortest.
    #[inline(always)]
    pub(crate) fn add(&mut self, solution: &Bits, excess: usize) {
        let Some(cells) = self.cells.get_mut(excess) else { return };
        *cells = *cells | *solution;
        match &mut self.solutions {
            Some(kept) if kept.len() < MOST_KEPT => kept.push((*solution, excess)),
            too_many => *too_many = None,
        }
    }

    /// The fewest presses after pressing `cell`, where they were `shortest` before.
    pub(crate) fn count_after(&self, shortest: Cost, cell: usize) -> Cost {
        let [in_shortest, in_next] = self.cells;
        if in_shortest.contains(cell) {
            shortest - 1
        } else {
            shortest + Cost::from(!in_next.contains(cell))
        }
    }

    /// Moves on to `lit` if a press of a shortest solution leads there, and tells whether it did.
    /// Solutions without that press fall two further behind, so the kept ones are all that matter.
    pub(crate) fn follow(&mut self, lit: Bits, toggled_by: impl Fn(usize) -> Bits) -> bool {
        let Some(solutions) = &mut self.solutions else { return false };
        let change = self.lit ^ lit;
        let Some(cell) = self.cells[0].iter().find(|&cell| toggled_by(cell) == change) else {
            return false;
        };
        solutions.retain(|(solution, _)| solution.contains(cell));
        (self.lit, self.cells) = (lit, [Bits::default(); 2]);
        for (solution, excess) in solutions {
            *solution = *solution ^ Bits::from_iter([cell]);
            self.cells[*excess] = self.cells[*excess] | *solution;
        }
        true
    }
}
