//! The fewest pushes and steps, by other means.

use statewalk_core::{
    Cost, Rng, Solver, Status, engines::AStar, plugin::PuzzleSpec, rand::SeedableRng,
};
use statewalk_sokoban::{Level, Matching, Metric, Sokoban, SokobanSpec};

use crate::{
    data,
    game::{assert_replays, by_brute_force},
    read, written,
};

/// The status, and the cost of the printed solution as the plain game counts it.
fn solve(level: &Level, metric: Metric) -> (Status, Option<Cost>) {
    let sokoban = Sokoban::new(level).with_metric(metric);
    let outcome =
        Solver::new().solve(&sokoban, &AStar::default(), &Matching::new(&sokoban)).unwrap();
    assert_replays(level, metric, &outcome);
    (outcome.status, outcome.cost)
}

#[test]
fn pruning_keeps_the_fewest_pushes_and_steps() {
    let mut rng = Rng::seed_from_u64(5);
    let mut unsolvable = 0;
    for metric in [Metric::Pushes, Metric::Steps].repeat(200) {
        let level = SokobanSpec::default().sample(&mut rng).unwrap();
        let fewest = by_brute_force(&level, metric);
        let status = if fewest.is_some() { Status::Optimal } else { Status::Unsolvable };
        assert_eq!(solve(&level, metric), (status, fewest), "{}", written(&level));
        unsolvable += usize::from(fewest.is_none());
    }
    assert!((20..200).contains(&unsolvable));
}

#[test]
fn the_shipped_levels_have_solutions() {
    let text = std::fs::read_to_string("../../configs/samples/sokoban.xsb").unwrap();
    for level in read(&text) {
        let fewest = by_brute_force(&level, Metric::Pushes);
        assert_eq!(solve(&level, Metric::Pushes), (Status::Optimal, fewest), "{}", written(&level));
    }
}

#[test]
fn what_is_walled_off_must_be_solved_already() {
    let status = |outside| {
        let level = &read(&format!("########\n#@$.#{outside}#\n########"))[0];
        solve(level, Metric::Pushes).0
    };
    assert_eq!((status("* "), status("$.")), (Status::Optimal, Status::Unsolvable));
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn microban_has_its_known_optima() {
    let levels = read(&data("microban.xsb"));
    assert_eq!(levels.len(), 155);
    for line in data("microban-pushes.tsv").lines().skip(1) {
        let (number, pushes) = line.split_once('\t').unwrap();
        let level = &levels[number.parse::<usize>().unwrap() - 1];
        let expected = (Status::Optimal, pushes.parse().ok());
        assert_eq!(solve(level, Metric::Pushes), expected, "level {number}");
    }
}
