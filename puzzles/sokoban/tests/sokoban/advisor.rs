//! The searches by features, and the advisor's tests for dead ends, against brute force.

use statewalk_core::{
    Advisor, Course, Outlook, Puzzle, Rng, Solvability, Solver, Status, Zero,
    engines::{FeatureSpace, Novelty},
    plugin::{Notation, PuzzleSpec},
    rand::{RngExt, SeedableRng, seq::IndexedRandom},
};
use statewalk_sokoban::{Level, Metric, Position, Push, Sokoban, SokobanSpec};

use crate::{
    data,
    game::{assert_replays, by_brute_force},
    read, written,
};

fn samples(seed: u64) -> impl Iterator<Item = Level> {
    let mut rng = Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || SokobanSpec::default().sample(&mut rng).unwrap())
}

fn has_solution(sokoban: &Sokoban, position: &Position) -> bool {
    by_brute_force(&read(&sokoban.write_start(position).unwrap())[0], Metric::Pushes).is_some()
}

#[test]
fn the_engines_solve_just_the_levels_that_have_solutions() {
    for (level, metric) in samples(7).zip([Metric::Pushes, Metric::Steps].repeat(150)) {
        let (sokoban, solver) = (Sokoban::new(&level).with_metric(metric), Solver::new());
        let is_solvable = by_brute_force(&level, metric).is_some();
        let outcomes = [
            solver.solve(&sokoban, &FeatureSpace::default(), &Zero),
            solver.solve(&sokoban, &FeatureSpace::default().with_advisor(false), &Zero),
            solver.solve(&sokoban, &Novelty::default(), &Zero),
        ];
        for (number, outcome) in outcomes.map(Result::unwrap).iter().enumerate() {
            assert_replays(&level, metric, outcome);
            assert_eq!(outcome.cost.is_some(), is_solvable, "{number}\n{}", written(&level));
            assert!(number == 0 || is_solvable || outcome.status == Status::Unsolvable);
        }
    }
}

/// An advisor in the first of its attempts that has this `course`, and that attempt's roots. It makes
/// none if walls alone decide the level.
fn advisor_on(
    sokoban: &Sokoban,
    course: Course,
) -> Option<(impl Advisor<Position, Push>, Vec<Position>)> {
    let mut advisor = sokoban.advisor(0).unwrap();
    let attempts = std::iter::from_fn(|| advisor.next_attempt(&[]));
    let roots = attempts.take(20).find(|it| it.course == course)?.roots;
    Some((advisor, roots))
}

#[test]
fn what_the_tests_for_dead_ends_drop_has_no_solution() {
    let mut rng = Rng::seed_from_u64(8);
    // The positions that only the stronger tests drop, in a search and as a start.
    let (mut dropped, mut refused) = (0, 0);
    for level in samples(8).take(150) {
        let sokoban = Sokoban::new(&level);
        let Some((mut advisor, mut pending)) = advisor_on(&sokoban, Course::Forward) else {
            continue;
        };
        for _ in 0..30 {
            let position = pending[rng.random_range(0..pending.len())].clone();
            let mut outlook = Outlook::default();
            advisor.rate(&position, &mut outlook);
            for &(step, _) in outlook.steps.sample(&mut rng, 6) {
                if let Some(next) = advisor.take(&position, step) {
                    pending.push(next);
                    continue;
                }
                let (mut lost, mut pushes) = (position.clone(), Vec::new());
                advisor.moves(&position, step, &mut pushes);
                pushes.into_iter().for_each(|push| sokoban.apply(&mut lost, push));
                if !sokoban.is_dead_end(&lost) {
                    let text = sokoban.write_start(&lost).unwrap();
                    assert!(!has_solution(&sokoban, &lost), "{text}");
                    dropped += 1;
                    refused += usize::from(
                        Sokoban::new(&read(&text)[0]).solvability() == Solvability::Unsolvable,
                    );
                }
            }
            let level = &read(&sokoban.write_start(&position).unwrap())[0];
            let is_refused = Sokoban::new(level).solvability() == Solvability::Unsolvable;
            assert!(!is_refused || !has_solution(&sokoban, &position), "{}", written(level));
        }
    }
    assert!(dropped > 300 && refused > 300, "{dropped} {refused}");
}

#[test]
fn the_search_from_the_goals_gets_to_the_start_of_just_the_levels_that_have_solutions() {
    for level in samples(9).take(200) {
        let sokoban = Sokoban::new(&level);
        let Some((mut advisor, mut pending)) = advisor_on(&sokoban, Course::Backward) else {
            continue;
        };
        let mut seen: std::collections::HashSet<_> = pending.iter().cloned().collect();
        let start = sokoban.start();
        while let Some(position) = pending.pop().filter(|_| !seen.contains(&start)) {
            let mut outlook = Outlook::default();
            advisor.rate(&position, &mut outlook);
            let before = outlook.steps.iter().filter_map(|step| advisor.take(&position, step.0));
            pending.extend(before.filter(|it| seen.insert(it.clone())));
        }
        let is_solvable = by_brute_force(&level, Metric::Pushes).is_some();
        assert!(
            sokoban.is_goal(&start) || seen.contains(&start) == is_solvable,
            "{}",
            written(&level)
        );
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn the_advisor_solves_microban_and_most_of_xsokoban() {
    let solved = |name: &str, nodes: u64| {
        let mut solver = Solver::new();
        solver.limits.nodes = Some(nodes);
        let is_solved = |level: &&Level| {
            let outcome =
                solver.solve(&Sokoban::new(level), &FeatureSpace::default(), &Zero).unwrap();
            assert_replays(level, Metric::Pushes, &outcome);
            outcome.cost.is_some()
        };
        read(&data(name)).iter().filter(is_solved).count()
    };
    assert_eq!(solved("microban.xsb", 1_000_000), 155);
    assert!(solved("xsokoban90.xsb", 20_000) >= 75);
}
