//! Heuristics that count the presses in solutions of the linear system.

use std::sync::{Arc, Mutex};

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Guarantee, Heuristic, INFINITE, Properties,
    plugin::{HeuristicSpec, Setup, SetupError},
    simd::vectorized,
};

use crate::{
    LightsOut,
    algebra::{Block, System},
    bits::{Bits, from_words},
    parent::Parent,
};

/// All solutions are tried while they hold at most this many words together: some milliseconds.
const MAX_EXACT_WORDS: usize = 1 << 24;
/// Beyond that, 2 to this power are tried at a time.
const PARTIAL_DIMENSIONS: usize = 10;

/// The sum, over blocks of cells, of the fewest presses that a solution has in each.
///
/// Where all solutions can be tried, there is one block and the estimate is exact.
#[derive(Debug)]
pub struct Presses {
    system: Arc<System>,
    words: usize,
    blocks: Vec<Block>,
    guarantee: Guarantee,
    /// For an exact estimate, what is known of the last parent.
    last_parent: Option<Mutex<Option<Parent>>>,
}

impl Presses {
    /// A consistent bound. A solution has at least the fewest presses in each block, and one press
    /// changes one block by one.
    pub fn bound<const WORDS: usize>(puzzle: &LightsOut<WORDS>) -> Self {
        Self::exact(puzzle).unwrap_or_else(|| {
            let blocks = Block::split(&puzzle.system.quiet, PARTIAL_DIMENSIONS);
            Self::new(puzzle, blocks, Guarantee::Consistent)
        })
    }

    /// The length of the shortest solution that is tried. Some press always lowers it, so any
    /// engine that follows it reaches the goal.
    pub fn known_solution<const WORDS: usize>(puzzle: &LightsOut<WORDS>) -> Self {
        Self::exact(puzzle).unwrap_or_else(|| {
            let basis = puzzle.system.quiet[..PARTIAL_DIMENSIONS].to_vec();
            Self::new(puzzle, vec![Block { cells: !Bits::default(), basis }], Guarantee::None)
        })
    }

    fn exact<const WORDS: usize>(puzzle: &LightsOut<WORDS>) -> Option<Self> {
        let quiet = &puzzle.system.quiet;
        let most = (MAX_EXACT_WORDS / puzzle.cells().div_ceil(64)).ilog2() as usize;
        (quiet.len() <= most).then(|| {
            let whole = Block { cells: !Bits::default(), basis: quiet.clone() };
            let presses = Self::new(puzzle, vec![whole], Guarantee::Consistent);
            Self { last_parent: Some(Mutex::default()), ..presses }
        })
    }

    fn new<const WORDS: usize>(
        puzzle: &LightsOut<WORDS>,
        blocks: Vec<Block>,
        guarantee: Guarantee,
    ) -> Self {
        let (system, words) = (puzzle.system.clone(), puzzle.cells().div_ceil(64));
        Self { system, words, blocks, guarantee, last_parent: None }
    }

    fn count(&self, lit: Bits) -> Cost {
        vectorized(
            #[inline(always)]
            || {
                let Some(solution) = self.system.solve(lit) else { return INFINITE };
                let mut sum = 0;
                for block in &self.blocks {
                    let mut fewest = u32::MAX;
                    block
                        .each_solution(solution, self.words, |_, count| fewest = fewest.min(count));
                    sum += Cost::from(fewest);
                }
                sum
            },
        )
    }

    /// The cells of the shortest solution that is tried. It needs a single block.
    pub(crate) fn shortest(&self, lit: Bits) -> Option<Bits> {
        let mut shortest = (u32::MAX, Bits::default());
        self.blocks[0].each_solution(self.system.solve(lit)?, self.words, |&cells, count| {
            if count < shortest.0 {
                shortest = (count, cells);
            }
        });
        Some(shortest.1)
    }

    /// The exact estimate after pressing `cell` in `lit`, whose own is `shortest`.
    fn count_after(
        &self,
        lit: Bits,
        shortest: Cost,
        cell: usize,
        toggled_by: impl Fn(usize) -> Bits,
    ) -> Option<Cost> {
        // A thread that finds the memo in use counts for itself.
        let mut memo = self.last_parent.as_ref()?.try_lock().ok()?;
        if !memo.as_mut().is_some_and(|last| last.lit == lit || last.follow(lit, toggled_by)) {
            *memo = self.study(lit, shortest);
        }
        Some(memo.as_ref()?.count_after(shortest, cell))
    }

    /// One pass over a state's solutions gives the estimates of all its children.
    fn study(&self, lit: Bits, shortest: Cost) -> Option<Parent> {
        let mut parent = Parent::new(lit);
        vectorized(
            #[inline(always)]
            || {
                let solution = self.system.solve(lit)?;
                self.blocks[0].each_solution(solution, self.words, |cells, count| {
                    parent.add(cells, (Cost::from(count) - shortest) as usize);
                });
                Some(parent)
            },
        )
    }
}

impl<const WORDS: usize> Heuristic<LightsOut<WORDS>> for Presses {
    fn estimate(&self, puzzle: &LightsOut<WORDS>, lit: &[u64; WORDS]) -> Cost {
        let counts = puzzle.goals.iter().map(|goal| self.count(from_words(lit) ^ from_words(goal)));
        counts.min().unwrap_or(INFINITE)
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    fn update(
        &self,
        puzzle: &LightsOut<WORDS>,
        parent: &[u64; WORDS],
        parent_estimate: Cost,
        cell: u16,
        child: &[u64; WORDS],
    ) -> Cost {
        let [goal] = &puzzle.goals[..] else { return self.estimate(puzzle, child) };
        let lit = from_words(parent) ^ from_words(goal);
        self.count_after(lit, parent_estimate, cell.into(), |cell| puzzle.toggled_by(cell))
            .unwrap_or_else(|| self.estimate(puzzle, child))
    }

    fn properties(&self) -> Properties {
        let is_slow = self.blocks[0].basis.len() > 16;
        Properties::default().with_batch_size(if is_slow { 1 } else { 32 })
    }
}

/// The fewest presses, by linear algebra: exact where all solutions can be tried, as with the
/// cross on every square up to 32×32, and a lower bound elsewhere. Consistent.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct BoundSpec {}

impl<const WORDS: usize> HeuristicSpec<LightsOut<WORDS>> for BoundSpec {
    type Heuristic = Presses;

    fn build(&self, puzzle: &LightsOut<WORDS>, _: &Setup) -> Result<Presses, SetupError> {
        Ok(Presses::bound(puzzle))
    }
}

/// The same as `algebra` where that is exact. Elsewhere it is the length of a known solution, which
/// is not admissible and leads straight to the goal.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct KnownSpec {}

impl<const WORDS: usize> HeuristicSpec<LightsOut<WORDS>> for KnownSpec {
    type Heuristic = Presses;

    fn build(&self, puzzle: &LightsOut<WORDS>, _: &Setup) -> Result<Presses, SetupError> {
        Ok(Presses::known_solution(puzzle))
    }
}
