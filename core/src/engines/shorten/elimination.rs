//! Action elimination: a move is not needed if the solution still ends in a goal without it, and
//! without the later moves that this makes illegal.
//!
//! This finds what no small neighbourhood holds, such as a move that is taken back much later.

use crate::{Cost, Meter, Puzzle, Search, Stop, rules::outlined};

/// Tries to do without each move of the best solution in turn, and reports what is left.
pub(super) fn drop_needless_moves<P: Puzzle>(search: &Search<P>) -> Result<(), Stop> {
    let Some(mut solution) = search.best_actions() else { return Ok(()) };
    let mut meter = search.meter();
    let ended = drop_in_turn(search, &mut solution, &mut meter);
    drop(meter);
    search.report(solution);
    ended
}

fn drop_in_turn<P: Puzzle>(
    search: &Search<P>,
    solution: &mut Vec<P::Action>,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let mut state = search.puzzle().start();
    // The cost of the moves from `place` on.
    let mut cost_left = search.ceiling();
    let mut place = 0;
    while let Some(&action) = solution.get(place) {
        match play_to_goal(search, state.clone(), &solution[place + 1..], meter)? {
            Some((ending, cost)) if cost < cost_left => {
                solution.truncate(place);
                solution.extend(ending);
                cost_left = cost;
            }
            _ => {
                cost_left -= search.outlined_cost(&state, action);
                outlined::apply(search.puzzle(), &mut state, action);
                place += 1;
            }
        }
    }
    Ok(())
}

/// Moves that lead to a goal, and their cost.
type Ending<A> = (Vec<A>, Cost);

/// Plays those of `actions` that are open when their turn comes, until a goal is reached.
fn play_to_goal<P: Puzzle>(
    search: &Search<P>,
    mut state: P::State,
    actions: &[P::Action],
    meter: &mut Meter,
) -> Result<Option<Ending<P::Action>>, Stop> {
    let puzzle = search.puzzle();
    let (mut played, mut cost): Ending<_> = (Vec::new(), 0);
    for &action in actions {
        if outlined::is_goal(puzzle, &state) {
            break;
        }
        meter.expand()?;
        if outlined::legal_actions(puzzle, &state).any(|open| open == action) {
            meter.generate(1);
            cost = cost.saturating_add(search.outlined_cost(&state, action));
            outlined::apply(puzzle, &mut state, action);
            played.push(action);
        }
    }
    Ok(outlined::is_goal(puzzle, &state).then_some((played, cost)))
}
