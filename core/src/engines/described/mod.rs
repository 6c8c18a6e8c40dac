//! A search whose states are described by features and whose steps may be macros. It hides the puzzle's
//! types, so the engines that use it are compiled once.

mod graph;
mod pieces;

pub(super) use self::graph::{Graph, Reached, search_in_passes};
use crate::{
    Backward, Cost, Heuristic, Monitor, Pieces, Puzzle, Search, Stop,
    rules::{
        boxed::{BoxedAction, BoxedKnowledge, BoxedRules, BoxedState},
        given,
    },
};

/// One search, without its types.
pub(crate) struct Described<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) rules: &'a dyn BoxedRules,
    pub(super) knowledge: &'a dyn BoxedKnowledge,
    pub(super) search: &'a dyn BoxedSearch,
}

/// Each method is that of [`Search`], or of its heuristics.
pub(super) trait BoxedSearch {
    fn cost(&self, state: &BoxedState, action: &BoxedAction) -> Cost;
    fn estimate(&self, state: &BoxedState) -> Cost;
    fn bound(&self, state: &BoxedState) -> Cost;
    fn report(&self, actions: &[BoxedAction]);
    fn fail(&self, cause: &str) -> Stop;
    /// Tells the search's interlude, if it has one, that other phases may run.
    fn pause(&self) -> Result<(), Stop>;
    /// The number of the puzzle's pieces, if it has any, and its first goal, if it lists them.
    fn pieces(&self) -> Option<(usize, Option<BoxedState>)>;
    /// Writes the pieces' places and orientations, and gives the context.
    fn locate(&self, state: &BoxedState, places: &mut [u8], orientations: &mut [u8]) -> usize;
}

/// Adds a state's facts and numbers.
type Describe<'a> = dyn Fn(&BoxedState, &mut Vec<u64>, &mut Vec<i32>) + 'a;

const LACK: &str =
    "this puzzle has no features: add the method `Puzzle::features` or `Puzzle::pieces`";

/// Runs `engine`, for which nothing is compiled unless the puzzle could have features.
#[inline(always)]
pub(super) fn describe<P: Puzzle>(
    search: &Search<P>,
    heuristic: &dyn Heuristic<P>,
    engine: &dyn Fn(&Described) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let puzzle = search.puzzle();
    let run = || {
        let search_of = &SearchOf { search, heuristic };
        engine(&Described { monitor: search, rules: puzzle, knowledge: puzzle, search: search_of })
    };
    given(Puzzle::features(puzzle), |_| run())
        .or_else(|| given(puzzle.pieces(), |_| run()))
        .or_else(|| given(Puzzle::advisor(puzzle, 0).as_ref(), |_| run()))
        .unwrap_or_else(|| Err(search.fail(LACK)))
}

impl Described<'_> {
    /// The puzzle's own features, or those of its pieces.
    fn features(&self) -> Result<Box<Describe<'_>>, Stop> {
        if let Some(features) = self.knowledge.features() {
            return Ok(Box::new(move |state, facts, numbers| {
                features.facts(state, facts);
                features.numbers(state, numbers);
            }));
        }
        let of_pieces = pieces::PieceFeatures::new(self).ok_or_else(|| self.search.fail(LACK))?;
        Ok(Box::new(move |state, facts, numbers| of_pieces.describe(state, facts, numbers)))
    }
}

struct SearchOf<'a, P: Puzzle> {
    search: &'a Search<'a, P>,
    heuristic: &'a dyn Heuristic<P>,
}

impl<P: Puzzle> BoxedSearch for SearchOf<'_, P> {
    fn cost(&self, state: &BoxedState, action: &BoxedAction) -> Cost {
        self.search.outlined_cost(state.typed(), action.typed())
    }

    fn estimate(&self, state: &BoxedState) -> Cost {
        self.heuristic.estimate(self.search.puzzle(), state.typed())
    }

    fn bound(&self, state: &BoxedState) -> Cost {
        self.search.bound().estimate(self.search.puzzle(), state.typed())
    }

    fn report(&self, actions: &[BoxedAction]) {
        self.search.report(BoxedAction::typed_list(actions));
    }

    fn fail(&self, cause: &str) -> Stop {
        self.search.fail(cause)
    }

    fn pause(&self) -> Result<(), Stop> {
        self.search.interlude.map_or(Ok(()), |interlude| interlude(0))
    }

    fn pieces(&self) -> Option<(usize, Option<BoxedState>)> {
        let puzzle = self.search.puzzle();
        given(puzzle.pieces(), |pieces| {
            let goal = given(puzzle.backward(), |it| it.goals().next().map(BoxedState::new));
            (pieces.list().len(), goal.flatten())
        })
    }

    fn locate(&self, state: &BoxedState, places: &mut [u8], orientations: &mut [u8]) -> usize {
        let located = given(self.search.puzzle().pieces(), |pieces| {
            pieces.locate(state.typed(), places);
            pieces.orient(state.typed(), orientations);
            pieces.context(state.typed())
        });
        located.unwrap_or_default()
    }
}
