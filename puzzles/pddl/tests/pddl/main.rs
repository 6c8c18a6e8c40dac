//! The planner against a naive interpreter, and against tasks with known answers.

mod interpreter;
mod limits;
mod random;
mod reading;
mod traps;

use statewalk_core::{Outcome, Solver, engines::AStar};
use statewalk_pddl::{Instance, Lmcut, Task};

fn task(domain: &str, problem: &str) -> Task {
    let instance =
        Instance::read(domain, problem).unwrap_or_else(|it| panic!("{it}\n{domain}\n{problem}"));
    Task::new(&instance, &Solver::new().monitor()).unwrap()
}

fn prove(task: &Task) -> Outcome<u32> {
    let solver = Solver::new();
    solver
        .solve(task, &AStar::default(), &Lmcut::for_task(task, &solver.monitor()).unwrap())
        .unwrap()
}
