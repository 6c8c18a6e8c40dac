//! The solutions within a slack, against brute force.

use statewalk_core::{Cost, INFINITE, MemoryPool, Puzzle, Solver, Zero, analysis::Questions};

use super::{
    Case,
    puzzle::{Label, Tabular},
};

type Solution = (Cost, Vec<Label>);

/// The state after `moves` and their cost, if they are legal.
fn play(puzzle: &Tabular, from: usize, moves: &[Label]) -> Option<(usize, Cost)> {
    moves.iter().try_fold((from, 0), |(state, total), &label| {
        puzzle.step(state, label).map(|(head, cost)| (head, total + cost))
    })
}

/// All solutions up to the cost `most` that visit no state twice, cheapest first and then in the order
/// of the moves. Nothing, if they are too many.
fn all_solutions(puzzle: &Tabular, most: Cost) -> Option<Vec<Solution>> {
    let distances = puzzle.network().distances(|it| it);
    let (mut waiting, mut solutions) = (vec![(0, vec![0], Vec::new())], Vec::new());
    for _ in 0..5000 {
        let Some((cost, states, moves)) = waiting.pop() else {
            solutions.sort_by_key(|solution: &Solution| solution.0);
            return Some(solutions);
        };
        let state = states[states.len() - 1];
        if puzzle.goals.contains(&state) {
            solutions.push((cost, moves));
            continue;
        }
        for (label, head, step) in Vec::from_iter(puzzle.legal(state)).into_iter().rev() {
            if !states.contains(&head) && distances[head].saturating_add(cost + step) <= most {
                let longer = |list: &[usize], last| [list, &[last]].concat();
                waiting.push((cost + step, longer(&states, head), longer(&moves, label)));
            }
        }
    }
    None
}

/// Whether `moves` end in one of the ways that the manual calls trivial.
fn ends_trivially(puzzle: &Tabular, moves: &[Label]) -> bool {
    let (&last, before) = moves.split_last().unwrap();
    let state_at = |at: usize| play(puzzle, 0, &moves[..at]).unwrap().0;
    let place = |state, label| puzzle.legal(state).position(|arc| arc.0 == label);
    let is_uniform = puzzle.reference_state.is_some();
    for (at, &passed) in before.iter().enumerate().rev() {
        let state = state_at(at);
        let (end, cost) = play(puzzle, state, &[passed, last]).unwrap();
        let is_merged = end == state || puzzle.legal(state).any(|it| it.1 == end && it.2 <= cost);
        if is_uniform && is_merged {
            return true;
        }
        if play(puzzle, state, &[last, passed]) != Some((end, cost)) {
            break;
        }
        if place(state, last) < place(state, passed) {
            return true;
        }
    }
    let run = moves.iter().rev().take_while(|&&it| it == last).count();
    let (state, end) = (state_at(moves.len() - run), state_at(moves.len()));
    let Some(undo) = puzzle.undo(last).filter(|_| is_uniform && run > 1) else { return false };
    let price = |label| puzzle.step(state, label).map_or(INFINITE, |it| it.1);
    let is_earlier = place(state, undo) < place(state, last);
    price(undo) <= price(last)
        && (1..run + usize::from(is_earlier))
            .any(|count| play(puzzle, state, &vec![undo; count]).unwrap().0 == end)
}

fn questions(list: usize, slack: f64) -> Questions {
    let mut questions = Questions::default();
    (questions.list, questions.slack) = (list, Some(slack));
    questions
}

#[test]
fn the_solutions_within_a_slack_are_those_of_brute_force() {
    let (mut cases, mut dearer, mut trivial, mut uniform) = (0, 0, 0, 0);
    // Few puzzles have uniform moves, so all of those take part.
    let is_chosen =
        |case: &Case| case.seed.is_multiple_of(4) || case.puzzle.reference_state.is_some();
    for (case, round) in Case::all().filter(is_chosen).zip(0..) {
        let puzzle = &case.puzzle;
        let dearest = puzzle.arcs.iter().flatten().map(|arc| arc.2).max().unwrap_or(0);
        let (slack, wanted) = (dearest * (round % 4), [1000, 1000, 5, 1, 0][round as usize % 5]);
        let most = case.optimum.saturating_add(slack).min(case.limit.unwrap_or(INFINITE - 1));
        let Some(all) = all_solutions(puzzle, most) else { continue };
        let is_trivial =
            |moves: &[_]| (1..=moves.len()).any(|n| ends_trivially(puzzle, &moves[..n]));
        let mut truth = Vec::from_iter(all.iter().filter(|it| !is_trivial(&it.1)).cloned());
        trivial += usize::from(truth.len() < all.len());
        truth.truncate(wanted);

        // Values are counted in hundredths.
        let slack = slack as f64 / if puzzle.potentials.is_empty() { 1.0 } else { 100.0 };
        let mut solver = Solver::new();
        solver.limits.cost = case.limit;
        // Without stored states, only a limit may end the search of a puzzle that has no solution.
        let is_hopeless = puzzle.reference_state.is_some() && case.optimum == INFINITE;
        solver.limits.nodes = is_hopeless.then_some(10_000);
        let analyse = |solver: &Solver| {
            let analysis = solver.analyse(puzzle, &case.bound, questions(wanted, slack)).unwrap();
            case.assert_honest(&"slack", &Ok(analysis.outcome.clone()));
            (
                Vec::from_iter(analysis.listed_costs.into_iter().zip(analysis.listed)),
                analysis.outcome,
            )
        };
        let (listed, outcome) = analyse(&solver);
        assert_eq!(listed, truth, "{slack} {case:?}");
        assert_eq!(outcome.cost, case.has_answer().then_some(case.optimum), "{case:?}");
        assert!(outcome.stopped_by.is_none() || is_hopeless, "{case:?}");

        solver.limits.nodes = Some(round % 23);
        let (brief, outcome) = analyse(&solver);
        assert!(truth.starts_with(&brief), "{case:?}");
        assert!(brief == truth || outcome.stopped_by.is_some(), "{case:?}");
        cases += 1;
        dearer += usize::from(truth.last().is_some_and(|last| last.0 > case.optimum));
        uniform += usize::from(puzzle.reference_state.is_some() && truth.len() > 1);
    }
    assert!(dearer.min(trivial).min(8 * uniform) * 10 > cases, "{dearer} {trivial} {uniform}");
}

/// Spells a number in base 3. It has a state for each sequence of moves.
struct Digits;

impl Puzzle for Digits {
    type State = u64;
    type Action = u64;

    fn start(&self) -> u64 {
        1
    }

    fn is_goal(&self, number: &u64) -> bool {
        number.is_multiple_of(30_011)
    }

    fn actions(&self, _: &u64) -> impl Iterator<Item = u64> {
        0..3
    }

    fn apply(&self, number: &mut u64, digit: u64) {
        *number = *number * 3 + digit;
    }
}

#[test]
fn states_that_do_not_fit_in_memory_change_nothing() {
    let mut solver = Solver::new();
    solver.memory = MemoryPool::new(1 << 20);
    let stored = solver.analyse(&Digits, &Zero, Questions::default()).unwrap();
    assert_eq!(stored.outcome.stopped_by, Some(statewalk_core::Stop::Memory));

    let analysis = solver.analyse(&Digits, &Zero, questions(100, 1.0)).unwrap();
    let spelt = analysis.listed.iter().map(|moves| moves.iter().fold(1, |all, it| all * 3 + it));
    // The multiples with ten or eleven digits that begin with 1, but not with a smaller multiple.
    assert_eq!((Vec::from_iter(spelt), analysis.outcome.stopped_by), (vec![30_011, 60_022], None));
}
