use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    sync::{Arc, Mutex},
};

use statewalk_core::{
    Cost, Heuristic, MemoryPool, Puzzle, Rng, Solver, Stop,
    derived::Abstraction,
    plugin::{Fill, HeuristicSpec, Setup, SetupError, TableStore, host::TableKey},
    rand::SeedableRng,
};
use statewalk_tiles::{Board, Cells, PatternDatabases, PatternDatabasesSpec, Tiles};

use crate::{assert_sound_on_a_walk, shuffled};

#[derive(Default)]
struct Store(Mutex<BTreeMap<String, Arc<Vec<u8>>>>);

impl TableStore for Store {
    fn keyed_table(
        &self,
        TableKey { name, .. }: TableKey,
        length: usize,
        fill: &mut Fill,
    ) -> Result<Arc<Vec<u8>>, SetupError> {
        let mut tables = self.0.lock().unwrap();
        if !tables.contains_key(name) {
            let mut table = vec![0; length];
            fill(&mut table, &|done| assert!((0.0..=1.0).contains(&done)))?;
            tables.insert(name.to_owned(), Arc::new(table));
        }
        Ok(tables[name].clone())
    }
}

impl Store {
    fn build<C: Cells>(
        &self,
        puzzle: &Tiles<C>,
        groups: &[&[u8]],
        reflection: bool,
        solver: &Solver,
    ) -> Result<PatternDatabases, SetupError> {
        let mut spec = PatternDatabasesSpec::default();
        spec.partition =
            (!groups.is_empty()).then(|| groups.iter().map(|it| it.to_vec()).collect());
        spec.reflection = reflection;
        spec.build(puzzle, &Setup::new(solver, self))
    }
}

fn solved(width: usize, height: usize) -> Tiles<u64> {
    let goal = Board::new(width, (0..(width * height) as u8).collect()).unwrap();
    Tiles::new(&goal, &goal).unwrap()
}

fn cells_of(board: &Board, tiles: &[u8]) -> Vec<usize> {
    tiles.iter().map(|tile| board.tiles().iter().position(|it| it == tile).unwrap()).collect()
}

/// The fewest moves of `group` for each placement, by a search that tracks the blank cell by cell.
fn plain_database(goal: &Board, group: &[u8]) -> HashMap<Vec<usize>, Cost> {
    let width = goal.width();
    let mut queue = VecDeque::from([(cells_of(goal, group), cells_of(goal, &[0])[0], 0)]);
    let (mut seen, mut least) = (HashSet::new(), HashMap::new());
    while let Some((cells, blank, moves)) = queue.pop_front() {
        if !seen.insert((cells.clone(), blank)) {
            continue;
        }
        least.entry(cells.clone()).or_insert(moves);
        let is_next = |&to: &usize| {
            (to / width).abs_diff(blank / width) + (to % width).abs_diff(blank % width) == 1
        };
        for to in (0..goal.tiles().len()).filter(is_next) {
            let after = cells.iter().map(|&cell| if cell == to { blank } else { cell }).collect();
            match cells.contains(&to) {
                true => queue.push_back((after, to, moves + 1)),
                false => queue.push_front((after, to, moves)),
            }
        }
    }
    least
}

#[test]
fn sums_equal_those_of_a_plain_search_for_any_goal() {
    let rng = &mut Rng::seed_from_u64(4);
    let cases: [(usize, usize, &[&[u8]]); 4] = [
        (3, 3, &[&[1, 3, 5, 7, 8], &[2, 4, 6]]),
        (2, 4, &[&[7, 6, 5, 4, 3, 2, 1]]),
        (5, 2, &[&[1, 2, 3, 4], &[9, 5, 7], &[6, 8]]),
        (4, 3, &[&[1, 2, 3, 4], &[5, 6, 7], &[8, 9, 10, 11]]),
    ];
    for (width, height, groups) in cases.repeat(3) {
        let goal = shuffled(width, height, rng);
        let plain: Vec<_> = groups.iter().map(|group| plain_database(&goal, group)).collect();
        let solver = Solver::new().with_threads(2);
        let at_goal = Tiles::<u64>::new(&goal, &goal).unwrap();
        let databases = Store::default().build(&at_goal, groups, false, &solver).unwrap();
        for _ in 0..300 {
            let start = shuffled(width, height, rng);
            let moves = |(group, plain): (&&[u8], &HashMap<_, Cost>)| {
                plain.get(&cells_of(&start, group)).copied().unwrap_or_default()
            };
            let position = Tiles::<u64>::new(&start, &goal).unwrap().start();
            let sum: Cost = groups.iter().zip(&plain).map(moves).sum();
            assert_eq!(databases.estimate(&at_goal, &position), sum, "{start:?} {goal:?}");
        }
    }
}

#[test]
fn reflection_adds_no_database_and_keeps_updates_exact() {
    let (store, solver, puzzle) = (Store::default(), Solver::new(), solved(4, 4));
    let groups: &[&[u8]] = &[&[1, 2, 3, 6], &[4, 5, 8], &[10, 11, 14, 15]];
    let plain = store.build(&puzzle, groups, false, &solver).unwrap();
    let tables = store.0.lock().unwrap().len();
    let reflected = store.build(&puzzle, groups, true, &solver).unwrap();
    assert_eq!(store.0.lock().unwrap().len(), tables);
    let rng = &mut Rng::seed_from_u64(5);
    assert_sound_on_a_walk(&puzzle, &reflected, rng);
    let gain = |_| {
        let position = Tiles::<u64>::new(&shuffled(4, 4, rng), puzzle.goal()).unwrap().start();
        reflected
            .estimate(&puzzle, &position)
            .checked_sub(plain.estimate(&puzzle, &position))
            .unwrap()
    };
    assert!((0..100).map(gain).sum::<Cost>() > 0);
}

/// The board has no symmetry that keeps its goal, so `abstraction` updates one group after a move.
#[test]
fn abstraction_gives_the_same_estimates_for_the_same_groups() {
    let goal = Board::new(5, (0..20).collect()).unwrap();
    let (puzzle, solver) = (Tiles::<u128>::new(&goal, &goal).unwrap(), Solver::new());
    let groups: &[&[u8]] = &[&[1, 5, 6], &[2, 3], &[10, 15, 11], &[19, 18]];
    let partition = groups.iter().map(|group| group.iter().map(|&tile| tile.into()).collect());
    let abstraction = Abstraction::default().with_partition(partition.collect());
    let derived = abstraction.build(&puzzle, &solver).unwrap();
    let own = Store::default().build(&puzzle, groups, true, &solver).unwrap();
    let rng = &mut Rng::seed_from_u64(8);
    assert_sound_on_a_walk(&puzzle, &derived, rng);
    assert_sound_on_a_walk(&puzzle, &own, rng);
    for _ in 0..300 {
        let position = Tiles::<u128>::new(&shuffled(5, 4, rng), &goal).unwrap().start();
        assert_eq!(derived.estimate(&puzzle, &position), own.estimate(&puzzle, &position));
    }
}

#[test]
fn groups_work_in_the_last_cells_of_the_largest_boards() {
    let rng = &mut Rng::seed_from_u64(6);
    for (width, height) in [(8, 8), (64, 1), (1, 64), (2, 32)] {
        let goal = Board::new(width, (1..(width * height) as u8).chain([0]).collect()).unwrap();
        let puzzle = Tiles::<[u8; 64]>::new(&goal, &goal).unwrap();
        let databases =
            Store::default().build(&puzzle, &[&[63, 62], &[1, 56]], true, &Solver::new());
        assert_sound_on_a_walk(&puzzle, &databases.unwrap(), rng);
    }
}

#[test]
fn a_build_respects_memory_and_cancellation() {
    let (mut cramped, cancelled) = (Solver::new(), Solver::new());
    cramped.memory = MemoryPool::new(1 << 20);
    cancelled.cancel.trigger();
    for (solver, stop) in [(&cramped, Stop::Memory), (&cancelled, Stop::Interrupt)] {
        let built = Store::default().build(&solved(4, 4), &[&[1, 2, 3, 4, 5, 6]], true, solver);
        assert_eq!(built.err(), Some(SetupError::Stopped(stop)));
    }
    // Without a given partition, the groups shrink until they fit.
    let store = Store::default();
    store.build(&solved(4, 4), &[], true, &cramped).unwrap();
    assert!(store.0.lock().unwrap().values().map(|table| table.len()).sum::<usize>() < 1 << 20);
}

/// Cached files hold these bytes under this name. A change to either needs a new version.
#[test]
fn a_database_of_version_1_is_laid_out_as_ever() {
    let store = Store::default();
    store.build(&solved(2, 2), &[&[1, 2]], false, &Solver::new()).unwrap();
    let tables = store.0.lock().unwrap();
    assert_eq!(*tables["tiles-v1-2x2-6-1"], [0, 1, 1, 0, 0, 4, 2, 2, 0, 3, 3, 0]);
}
