//! Shortening a solution, by the two methods of Nakhost and Müller (2010): action elimination, and
//! plan neighbourhood graph search.

mod elimination;
mod graph;
mod space;

use self::{
    graph::{Neighbourhood, Space},
    space::NumberedStates,
};
use crate::{Cost, Engine, Heuristic, Puzzle, Search, Stop};

engine! {
    /// Shortens the solution that an earlier phase found. Without one, it does nothing.
    ///
    /// It gathers the states that lie nearest to the solution's path, takes the cheapest path through
    /// them to any goal, and drops the moves that are not needed. Whenever that gains little, it
    /// doubles the number of states. It needs no heuristic, and proves a solution optimal only if it
    /// comes to hold every state that can be reached.
    pub struct Shorten("shorten", Unused) {
        /// The most states to gather round the path. The path's own states and their neighbours are
        /// always gathered. Without it, the search goes on until the proof or a limit.
        #[range(min = 1)]
        max_states: Option<usize> = None => with_max_states,
    }
}

impl Engine for Shorten {
    fn search<P: Puzzle, H: Heuristic<P>>(&self, search: &Search<P>, _: &H) -> Result<(), Stop> {
        shorten(search, self.max_states.unwrap_or(usize::MAX))
    }
}

const FIRST_SIZE: usize = 256;
/// A size is used again if it saved more than one part in so many of the cost.
const GOOD_GAIN: Cost = 32;

fn shorten<P: Puzzle>(search: &Search<P>, max_states: usize) -> Result<(), Stop> {
    if let Some(solution) = search.best_actions() {
        search_neighbourhood(search, &solution, &|graph, space| graph.skip_ahead(space))?;
    }
    let mut size = FIRST_SIZE.min(max_states);
    // The cost of the last solution that had no move to spare.
    let mut cost_when_lean = None;
    while let Some(solution) = search.best_actions()
        && let Some(cost) = search.best_cost()
        && !search.is_decided()
    {
        let gathered =
            search_neighbourhood(search, &solution, &|graph, space| graph.grow(space, size))?;
        // Elimination takes quadratic time, so it waits until the graph takes as long.
        let is_affordable = solution.len().saturating_pow(2) / 4 <= gathered;
        if is_affordable && cost_when_lean != search.best_cost() && !search.is_decided() {
            elimination::drop_needless_moves(search)?;
            cost_when_lean = search.best_cost();
        }
        if cost - search.ceiling() <= cost / GOOD_GAIN {
            if gathered >= max_states {
                break;
            }
            size = gathered.max(size).saturating_mul(2).min(max_states);
        }
    }
    Ok(())
}

/// Adds states and moves to a graph that has only those of a path.
type Growth<'a> = dyn Fn(&mut Neighbourhood, &mut dyn Space) -> Result<(), Stop> + 'a;

/// Reports the cheapest path in the graph that `grow` makes round `solution`. Gives its number of states.
fn search_neighbourhood<P: Puzzle>(
    search: &Search<P>,
    solution: &[P::Action],
    grow: &Growth,
) -> Result<usize, Stop> {
    let packing = search.puzzle().packing();
    let mut states = NumberedStates::new(search, &packing);
    let mut graph = Neighbourhood::new(search, states.is_undirected());
    states.lay_path(solution, &mut graph)?;
    // A graph that a limit has cut short may still hold a cheaper path.
    let grown = grow(&mut graph, &mut states);
    if let Some(path) = graph.cheapest_path()? {
        let ceiling = search.ceiling();
        search.report(states.moves_along(&path));
        if search.ceiling() == ceiling {
            return Err(search.fail("a path does not cost what the puzzle's `Backward` says"));
        }
    }
    grown?;
    if graph.is_whole() {
        search.raise_lower_bound(search.ceiling());
    }
    Ok(graph.len())
}
