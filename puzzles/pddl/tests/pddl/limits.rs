//! The limits of the reader, and those of a search while a task is grounded.

use std::time::Duration;

use statewalk_core::{MemoryPool, Solver, Stop};
use statewalk_pddl::{Instance, Task};

use crate::{prove, task};

fn domain(parameters: &str, precondition: &str) -> String {
    format!(
        "(define (domain d) (:predicates (p ?x) (edge ?x ?y) (g))
         (:action a :parameters ({parameters}) :precondition {precondition} :effect (g)))"
    )
}

fn problem(objects: usize) -> String {
    let names = Vec::from_iter((0..objects).map(|it| format!("o{it}")));
    let edges = Vec::from_iter(names.windows(2).map(|it| format!("(edge {} {})", it[0], it[1])));
    format!(
        "(define (problem p) (:objects {}) (:init {}) (:goal (g)))",
        names.join(" "),
        edges.join(" ")
    )
}

fn variables(count: usize) -> String {
    (0..count).map(|it| format!("?v{it} ")).collect()
}

#[test]
fn nesting_and_variables_work_up_to_their_limits_and_are_refused_past_them() {
    let nested = |depth| {
        domain("", &format!("{}(edge o0 o1){}", "(or (g) (and ".repeat(depth), "))".repeat(depth)))
    };
    let nested = |depth| nested(depth).replace("(:pred", "(:constants o0 o1) (:pred");
    assert_eq!(prove(&task(&nested(48), &problem(2))).cost, Some(1));
    assert!(
        Instance::read(&nested(49), &problem(2)).unwrap_err().message.contains("the limit of 100")
    );
    assert!(
        Instance::read(&"(".repeat(1 << 20), "").unwrap_err().message.contains("the limit of 100")
    );

    let wide = |count| domain("", &format!("(exists ({}) (not (p ?v0)))", variables(count)));
    assert_eq!(prove(&task(&wide(100), &problem(3))).cost, Some(1));
    assert!(
        Instance::read(&wide(101), &problem(3)).unwrap_err().message.contains("the limit of 100")
    );
}

#[test]
fn joins_find_the_few_actions_among_countless_combinations() {
    let path: String = (0..9).map(|it| format!("(edge ?v{it} ?v{})", it + 1)).collect();
    let task = task(&domain(&variables(10), &format!("(and {path})")), &problem(2000));
    assert_eq!(prove(&task).generated, 2000 - 9);
}

#[test]
fn grounding_stops_at_the_limits_of_time_and_memory() {
    let endless =
        |precondition| Instance::read(&domain(&variables(9), precondition), &problem(50)).unwrap();
    let mut solver = Solver::new();
    solver.memory = MemoryPool::new(8 << 20);
    assert_eq!(Task::new(&endless("()"), &solver.monitor()).err(), Some(Stop::Memory));
    solver.limits.time = Some(Duration::from_millis(20));
    assert_eq!(Task::new(&endless("(not (= ?v8 ?v8))"), &solver.monitor()).err(), Some(Stop::Time));
}
