//! The engines that look for any solution: `dfs` on peg solitaire, and `first-solution` at its limits.

use std::time::Duration;

use statewalk_core::{
    FirstSolution, GaveUp, MemoryPool, MoveList, Puzzle, Solver, Status, Stop, Zero,
    engines::{self, Dfs},
};

/// English peg solitaire, with a bit for each hole of a 7×7 square.
struct Solitaire {
    /// The two pegs of each jump, and the hole in which it lands.
    jumps: Vec<(u64, u64)>,
}

impl Solitaire {
    const CENTRE: u64 = 1 << 24;

    fn hole(row: i32, column: i32) -> Option<u64> {
        let is_in_arm = |along, across| (0..7).contains(&along) && (2..5).contains(&across);
        (is_in_arm(row, column) || is_in_arm(column, row)).then(|| 1 << (7 * row + column))
    }

    /// The jumps go by the hole that they leave, and then by `directions`.
    fn new(directions: [(i32, i32); 4]) -> Self {
        let jump = |cell: i32, (down, right): (i32, i32)| {
            let hole = |steps| Self::hole(cell / 7 + steps * down, cell % 7 + steps * right);
            Some((hole(0)? | hole(1)?, hole(2)?))
        };
        Self {
            jumps: (0..49).flat_map(|cell| directions.map(|it| jump(cell, it))).flatten().collect(),
        }
    }
}

impl Puzzle for Solitaire {
    type State = u64;
    type Action = (u64, u64);

    fn start(&self) -> u64 {
        (0..49).filter_map(|cell| Self::hole(cell / 7, cell % 7)).sum::<u64>() - Self::CENTRE
    }

    fn is_goal(&self, pegs: &u64) -> bool {
        *pegs == Self::CENTRE
    }

    fn actions(&self, pegs: &u64) -> impl Iterator<Item = (u64, u64)> {
        self.jumps.iter().copied().filter(move |&(two, hole)| pegs & (two | hole) == two)
    }

    fn apply(&self, pegs: &mut u64, (two, hole): (u64, u64)) {
        *pegs ^= two | hole;
    }
}

#[test]
fn dfs_solves_peg_solitaire_from_its_rules() {
    let [up, right, down, left] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
    let mut solver = Solver::new();
    solver.limits.nodes = Some(20_000);
    for directions in [[up, right, down, left], [up, down, left, right], [right, left, down, up]] {
        let outcome = solver.solve(&Solitaire::new(directions), &Dfs::default(), &Zero).unwrap();
        assert_eq!((outcome.status, outcome.cost), (Status::Solved, Some(31)));
    }
}

#[test]
fn first_solution_names_the_method_that_a_puzzle_lacks() {
    let (puzzle, engine) = (Solitaire { jumps: Vec::new() }, engines::FirstSolution::default());
    let error = Solver::new().solve(&puzzle, &engine, &Zero).unwrap_err();
    assert!(error.to_string().contains("add the method `Puzzle::first_solution`"), "{error}");
}

/// Count up to `goal`. Its first solution repeats `step` until it is told to stop.
struct Counter {
    goal: u64,
    step: fn(&mut dyn MoveList<u8>) -> Result<(), GaveUp>,
}

impl Puzzle for Counter {
    type State = u64;
    type Action = u8;

    fn start(&self) -> u64 {
        0
    }

    fn is_goal(&self, count: &u64) -> bool {
        *count == self.goal
    }

    fn actions(&self, _: &u64) -> impl Iterator<Item = u8> {
        std::iter::once(1)
    }

    fn apply(&self, count: &mut u64, step: u8) {
        *count += u64::from(step);
    }

    fn first_solution(&self) -> Option<&impl FirstSolution<u64, u8>> {
        Some(self)
    }
}

impl FirstSolution<u64, u8> for Counter {
    fn solve_from(&self, _: &u64, moves: &mut dyn MoveList<u8>) -> Result<(), GaveUp> {
        loop {
            (self.step)(moves)?;
        }
    }
}

#[test]
fn a_first_solution_ends_at_the_first_goal_or_at_a_limit() {
    let run = |solver: &Solver, goal, step| {
        let engine = engines::FirstSolution::default();
        let outcome = solver.solve(&Counter { goal, step }, &engine, &Zero).unwrap();
        (outcome.cost, outcome.stopped_by)
    };
    let [mut timed, mut counted, mut small] = [(); 3].map(|()| Solver::new());
    timed.limits.time = Some(Duration::from_millis(10));
    counted.limits.nodes = Some(1000);
    small.memory = MemoryPool::new(1 << 16);

    assert_eq!(run(&counted, 1000, |moves| moves.play(1)), (Some(1000), None));
    for (solver, stop) in [(&timed, Stop::Time), (&counted, Stop::Nodes), (&small, Stop::Memory)] {
        assert_eq!(run(solver, u64::MAX, |moves| moves.play(1)), (None, Some(stop)));
    }
    assert_eq!(run(&timed, 1, |moves| moves.poll()), (None, Some(Stop::Time)));
    assert_eq!(run(&small, 1, |moves| moves.claim(1000)), (None, Some(Stop::Memory)));
}
