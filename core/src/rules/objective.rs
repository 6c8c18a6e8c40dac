//! Real costs and scores, and how they map onto [`Cost`].

use super::{
    Cost, INFINITE, Puzzle, outlined,
    units::{TOLERANCE, Units},
};

/// What a solution is worth in the puzzle's own terms: the sum of its moves' values, and a bonus.
///
/// Engines minimise a whole [`Cost`]. So values are counted in units of 10^−`decimals`, and each
/// move is charged what it takes from [`best_to_come`](Self::best_to_come). Each value must be
/// finite, and less than 2·10¹⁸ units in size.
///
/// A value between two units is rounded to the better, so that every bound holds for the values
/// themselves. A solution is optimal only if the sum of its own values meets the bound.
pub trait Objective<S, A>: Send + Sync {
    /// What playing `action` in `state` adds to the total.
    fn value(&self, state: &S, action: A) -> f64;

    /// Whether a higher total is better.
    fn maximises(&self) -> bool {
        false
    }

    /// What ending in `goal` adds to the total.
    fn bonus(&self, _goal: &S) -> f64 {
        0.0
    }

    /// A bound on what the rest of a solution adds, with the bonus, from a state that is no goal.
    /// The default serves if no move or bonus improves the total.
    ///
    /// The law: it is at least as good as any move's value plus what is to come after that move,
    /// which in a goal is the bonus. The closer it is, the faster the search.
    fn best_to_come(&self, _state: &S) -> f64 {
        0.0
    }

    /// The decimal places that count, at most 18. Say 0 for whole numbers, which lets bounds round.
    /// Values that fit no unit, such as square roots, need about 14 digits for a proof.
    fn decimals(&self) -> u32 {
        9
    }

    /// The units in a value of 1. Give this in place of `decimals` where the values have another
    /// common denominator: with 6, halves and thirds are exact.
    #[inline(always)]
    fn units_per_one(&self) -> f64 {
        const POWERS: [f64; 19] = [
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
            1e16, 1e17, 1e18,
        ];
        POWERS[self.decimals().min(18) as usize]
    }

    /// For rules that round the instance's numbers themselves, always in a solution's favour: what
    /// `solution` is worth by the numbers as they were given, or why it is no solution by those.
    fn unrounded_total(&self, _solution: &[A]) -> Option<Result<f64, String>> {
        None
    }
}

/// The estimate, for a [`Heuristic`](crate::Heuristic), that the rest of a solution from `state`
/// adds `value` in the puzzle's own terms. It is rounded so that a bound stays a bound.
#[inline]
pub fn estimate_of_value<P: Puzzle>(puzzle: &P, state: &P::State, value: f64) -> Cost {
    let loss = Units::of(puzzle).at_most(value);
    // Only infinity says that there is no solution, however large a finite value is.
    let most = if loss == f64::INFINITY { INFINITE } else { INFINITE - 1 };
    ((loss - potential(puzzle, state) as f64) as Cost).min(most)
}

/// The bonus of a goal, or else the best that is to come.
#[inline(always)]
pub(super) fn to_come<P: Puzzle + ?Sized>(puzzle: &P, state: &P::State) -> f64 {
    match puzzle.objective() {
        None => 0.0,
        Some(objective) if puzzle.is_goal(state) => objective.bonus(state),
        Some(objective) => objective.best_to_come(state),
    }
}

/// The part of the rest of a solution, in units, that the cost of a path to `state` includes.
#[inline(always)]
pub(crate) fn potential<P: Puzzle>(puzzle: &P, state: &P::State) -> i64 {
    Units::of(puzzle).at_most(to_come(puzzle, state)) as i64
}

/// The cost of a move from `state` to `child` under the puzzle's objective, or [`INFINITE`] if
/// [`value_fault`] has a complaint.
#[inline(always)]
pub(crate) fn charge<P: Puzzle + ?Sized>(
    puzzle: &P,
    state: &P::State,
    action: P::Action,
    child: &P::State,
) -> Cost {
    let (Some(objective), units) = (puzzle.objective(), Units::of(puzzle)) else { return 1 };
    let (value, before, after) =
        (objective.value(state, action), to_come(puzzle, state), to_come(puzzle, child));
    let rounded = [units.at_most(value), units.at_most(before), units.at_most(after)];
    if !rounded.iter().all(|units| units.abs() < Units::MOST) {
        return INFINITE;
    }
    Cost::try_from(rounded[0] as i64 - rounded[1] as i64 + rounded[2] as i64).unwrap_or_else(|_| {
        // A bound that holds with equality can fail by rounding, and by that of its own sums.
        let gain = (before - value - after) * units.per_value;
        let noise = 1e-4 + 1e-12 * rounded[1].abs().max(rounded[2].abs());
        if gain <= noise { 0 } else { INFINITE }
    })
}

/// Whether the value of a move lies between two units.
pub(crate) fn is_rounded<P: Puzzle>(puzzle: &P, state: &P::State, action: P::Action) -> bool {
    (puzzle.objective())
        .is_some_and(|it| Units::of(puzzle).remainder(it.value(state, action)) != 0.0)
}

/// Whether a move that is charged nothing would, by rounding, have been charged one unit less.
/// This is the one way in which a cost can be worse than its value.
#[inline(never)]
pub(crate) fn is_overcharged<P: Puzzle>(puzzle: &P, state: &P::State, action: P::Action) -> bool {
    let Some(objective) = puzzle.objective().filter(|_| is_rounded(puzzle, state, action)) else {
        return false;
    };
    let paid = Units::of(puzzle).at_most(objective.value(state, action)) as i64;
    paid + potential(puzzle, &outlined::successor(puzzle, state, action)) < potential(puzzle, state)
}

/// The value of a move, if rounding takes more than the tolerance from it.
pub(crate) fn too_fine_value<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    action: P::Action,
) -> Option<f64> {
    let (value, units) = (puzzle.objective()?.value(state, action), Units::of(puzzle));
    (units.remainder(value) > TOLERANCE * (value * units.per_value).abs()).then_some(value)
}

/// Why the value of a move has no cost, as what follows its name in a sentence.
#[cold]
pub(crate) fn value_fault<P: Puzzle>(puzzle: &P, state: &P::State, action: P::Action) -> String {
    let Some(objective) = puzzle.objective() else { return "has no value".to_owned() };
    let child = outlined::successor(puzzle, state, action);
    let name = |state| if puzzle.is_goal(state) { "`bonus`" } else { "`best_to_come`" };
    let (value, before, after) =
        (objective.value(state, action), to_come(puzzle, state), to_come(puzzle, &child));
    let numbers = [
        (value, "has the value".to_owned()),
        (before, format!("is played where {} is", name(state))),
        (after, format!("leads to where {} is", name(&child))),
    ];
    let most = Units::MOST / objective.units_per_one();
    match numbers.iter().find(|(number, _)| number.is_nan() || number.abs() >= most) {
        Some((number, place)) if number.is_finite() => {
            format!("{place} {number:e}, but with so many `decimals` the most is {most:e}")
        }
        Some((number, place)) => format!("{place} {number}, which is not a finite number"),
        None => format!(
            "has the value {value} and leads to where {} is {after}: together they beat the \
             {before} that {} gave before it",
            name(&child),
            name(state),
        ),
    }
}
