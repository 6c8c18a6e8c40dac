//! Random small tasks. `STATEWALK_RANDOM_TASKS` says how many.

use std::collections::{BTreeMap, HashMap};

use statewalk_core::{
    Cost, Guarantee, Heuristic, INFINITE, Puzzle, Rng, Solver, Status,
    derived::Max,
    engines::{Alternation, Auto},
    plugin::Notation,
    rand::SeedableRng,
};
use statewalk_pddl::{
    Add, Facts, Ff, FfAndLandmarks, GoalCount, Hmax, Landmarks, Lmcut, Task, random_task,
};

use crate::{
    interpreter::{Interpreter, State},
    prove, task,
};

const MOST_STATES: usize = 120;

/// The states of a task, on which the interpreter agrees.
struct Space {
    states: Vec<Facts>,
    /// The tail, the head and the cost of each.
    moves: Vec<(usize, usize, Cost)>,
    distances: Vec<Cost>,
}

impl Space {
    /// Walks both in step. It gives none if there are too many states, but compares those that it saw.
    fn compared(task: &Task, truth: &Interpreter) -> Option<Self> {
        let mut pairs: Vec<(Facts, State, String)> =
            vec![(task.start(), truth.start(), String::new())];
        let (mut numbers, mut moves) = (HashMap::from([(truth.start(), 0)]), Vec::new());
        let mut distances = Vec::new();
        while let Some((state, atoms, path)) = pairs.get(distances.len()).cloned() {
            assert_eq!(task.is_goal(&state), truth.is_goal(&atoms), "after {path}");
            assert_eq!(task.unmet_goal(&state).is_none(), truth.is_goal(&atoms), "after {path}");
            let mut ours = BTreeMap::new();
            for action in task.legal_actions(&state) {
                assert!(
                    ours.insert(task.move_name(&state, action), action).is_none(),
                    "after {path}"
                );
            }
            for (name, outcome) in truth.actions(&atoms) {
                let (action, path) = (ours.remove(&name), format!("{path} {name}"));
                assert_eq!(
                    action.map(|it| task.cost(&state, it)),
                    outcome.as_ref().map(|it| it.1),
                    "{path}"
                );
                let Some((action, (atoms, cost))) = action.zip(outcome) else {
                    let cause = (distances.len() < 4).then(|| task.read_answer(&path).unwrap_err());
                    assert!(
                        cause.is_none_or(|it| it.contains(", lacks (") || it.ends_with("no value")),
                        "{path}"
                    );
                    continue;
                };
                let mut next = state.clone();
                task.apply(&mut next, action);
                let number = *numbers.entry(atoms.clone()).or_insert(pairs.len());
                if number == pairs.len() {
                    assert!(pairs.iter().all(|known| known.0 != next), "{path} merges two states");
                    pairs.push((next.clone(), atoms, path.clone()));
                }
                assert_eq!(pairs[number].0, next, "{path}");
                moves.push((distances.len(), number, cost));
            }
            assert!(ours.is_empty(), "{ours:?} after {path}");
            distances.push(if truth.is_goal(&atoms) { 0 } else { INFINITE });
            if pairs.len() > MOST_STATES {
                return None;
            }
        }
        for _ in 0..pairs.len() {
            for &(tail, head, cost) in &moves {
                distances[tail] = distances[tail].min(distances[head].saturating_add(cost));
            }
        }
        Some(Self { states: pairs.into_iter().map(|it| it.0).collect(), moves, distances })
    }

    /// Gives the estimates of `heuristic`, once they have kept its promises.
    fn checked(&self, task: &Task, name: &str, heuristic: &Max<Task>) -> Vec<Cost> {
        let estimates = Vec::from_iter(self.states.iter().map(|it| heuristic.estimate(task, it)));
        let mut together = vec![0; estimates.len()];
        heuristic.estimate_batch(task, &Vec::from_iter(&self.states), &mut together);
        assert_eq!(together, estimates, "{name}");
        for ((state, &estimate), &distance) in
            self.states.iter().zip(&estimates).zip(&self.distances)
        {
            let is_bound = estimate == INFINITE || heuristic.guarantee().is_admissible();
            assert!(
                !is_bound || estimate <= distance,
                "{name}: {estimate} > {distance} in {state:?}"
            );
            let mut preferred = Vec::new();
            assert_eq!(
                heuristic.estimate_with_preferred(task, state, &mut preferred),
                estimate,
                "{name}"
            );
            assert!(
                preferred.iter().all(|&it| task.actions(state).any(|open| open == it)),
                "{name}"
            );
        }
        if heuristic.guarantee() == Guarantee::Consistent {
            let is_kept = |&(tail, head, cost): &(usize, usize, Cost)| {
                estimates[tail] <= estimates[head].saturating_add(cost)
            };
            assert!(self.moves.iter().all(is_kept), "{name}");
        }
        estimates
    }
}

/// The same problem, whose goal is the last of some states that a breadth-first search reaches. A random
/// goal seldom needs more than two moves.
fn with_far_goal(domain: &str, problem: &str) -> String {
    let truth = Interpreter::new(domain, problem);
    let (mut states, mut next) = (vec![truth.start()], 0);
    while next < states.len().min(MOST_STATES / 4) {
        for (state, _) in truth.actions(&states[next]).into_values().flatten() {
            if !states.contains(&state) {
                states.push(state);
            }
        }
        next += 1;
    }
    let last = &states[states.len() - 1];
    let gone = states[0].difference(last).map(|atom| format!("(not {atom})"));
    let goal: String = last.iter().cloned().chain(gone).collect();
    let metric = problem.find("(:metric").map_or(")", |place| &problem[place..]);
    format!("{}(:goal (and {goal})) {metric}", problem.split_once("(:goal").unwrap().0)
}

/// Says which task a panic was about.
struct Context(String);

impl Drop for Context {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

#[test]
fn grounding_heuristics_and_searches_agree_with_a_naive_interpreter() {
    let count = std::env::var("STATEWALK_RANDOM_TASKS").map_or(800, |it| it.parse().unwrap());
    let (mut whole, mut far, mut stronger) = (0, 0, 0);
    for seed in 0..count {
        let (domain, mut problem) = random_task(&mut Rng::seed_from_u64(seed));
        // Dear actions need wider lanes, and the dearest are past what a lane holds.
        let zeros = ["", "", "00", "00000", "0000000000"][seed as usize % 5];
        problem = (1..7).fold(problem, |text, it| {
            text.replace(&format!(") {it})"), &format!(") {it}{zeros})"))
        });
        if seed % 2 == 1 {
            problem = with_far_goal(&domain, &problem);
        }
        let _context = Context(format!("seed {seed}\n{domain}\n{problem}"));
        let task = &task(&domain, &problem);
        let Some(space) = Space::compared(task, &Interpreter::new(&domain, &problem)) else {
            continue;
        };

        let solver = Solver::new();
        let monitor = &solver.monitor();
        let [hmax, lmcut, add, ff, ..] = [
            ("hmax", Hmax::for_task(task, monitor)),
            ("lmcut", Lmcut::for_task(task, monitor)),
            ("add", Add::for_task(task, monitor)),
            ("ff", Ff::for_task(task, monitor)),
            ("landmarks", Landmarks::for_task(task, monitor)),
            ("goal-count", GoalCount::for_task(task, monitor)),
        ]
        .map(|(name, heuristic)| space.checked(task, name, &heuristic.unwrap()));
        // Only the lanes of `lmcut` may cut a cost off sooner than `hmax` does.
        let is_in_order = |it: usize| {
            hmax[it] <= add[it]
                && (hmax[it] == INFINITE) == (ff[it] == INFINITE)
                && hmax[it].min(254) <= lmcut[it]
        };
        assert!((0..hmax.len()).all(is_in_order), "{hmax:?} {lmcut:?} {add:?} {ff:?}");

        let optimum = Some(space.distances[0]).filter(|&it| it != INFINITE);
        let status = if optimum.is_some() { Status::Optimal } else { Status::Unsolvable };
        let (ranking, bound) = (
            FfAndLandmarks::for_task(task, monitor).unwrap(),
            Lmcut::for_task(task, monitor).unwrap(),
        );
        let weighted = Alternation::default().with_weight(Some(3.0));
        for outcome in [
            prove(task),
            solver.solve_bounded(task, &Auto::default(), &ranking, &bound).unwrap(),
            solver.solve_bounded(task, &weighted, &ranking, &bound).unwrap(),
        ] {
            assert_eq!((outcome.status, outcome.cost), (status, optimum));
        }
        let first = solver.solve_bounded(task, &Alternation::default(), &ranking, &bound).unwrap();
        assert!(first.cost >= optimum && (first.status == Status::Unsolvable) == optimum.is_none());
        whole += 1;
        far += u64::from(prove(task).actions.is_some_and(|plan| plan.len() >= 3));
        stronger += u64::from(lmcut[0] > hmax[0]);
    }
    println!(
        "{whole} whole, {far} with a plan of three moves or more, {stronger} where lmcut beats hmax"
    );
    assert!(whole > count / 2 && far > count / 10 && stronger > count / 10);
}
