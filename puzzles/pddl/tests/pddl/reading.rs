//! Files as people write them, their mistakes, and garbled ones.

use statewalk_core::{
    Rng, Solver,
    plugin::{Notation, PuzzleSpec},
    rand::{RngExt, SeedableRng},
};
use statewalk_pddl::{Instance, PddlSpec, Task, random_task};

use crate::{prove, task};

const DOMAIN: &str = "(define (domain post)
(:types van - vehicle vehicle place)
(:predicates (at ?v - vehicle ?p - place) (road ?a ?b - place) (seen ?p - place))
(:functions (total-cost) (length ?a ?b - place) - number)
(:action drive :parameters (?v - van ?a ?b - place)
 :precondition (and (at ?v ?a) (road ?a ?b))
 :effect (and (at ?v ?b) (not (at ?v ?a)) (seen ?b) (increase (total-cost) (length ?a ?b)))))
";
const PROBLEM: &str = "(define (problem round) (:domain post)
(:objects van - van a b c - place)
(:init (at van a) (road a b) (road b c) (road c a) (= (length a b) 2) (= (length b c) 3.0))
(:goal (and (seen b) (seen c)))
(:metric minimize (total-cost)))
";

#[test]
fn the_forms_in_which_people_save_a_file_read_alike() {
    let forms: [fn(&str) -> String; 9] = [
        str::to_uppercase,
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', " ; a (comment, für Zoë\r"),
        |text| text.replace(' ', "\t").replace('\n', "\n\n"),
        |text| text.replace(' ', "\u{a0}"),
        |text| text.replace(" ?", "?").replace("- ", "-"),
        |text| format!("The post round (version 2)\n\n{text}\u{1a}"),
        |text| format!("(in-package \"PDDL\")\n{text}"),
        |text| {
            text.replace(
                "(:domain post)",
                "(:domain mail) (:requirements :fluents :durative-actions)",
            )
        },
    ];
    for form in forms {
        let task = task(&form(DOMAIN), &form(PROBLEM));
        let outcome = prove(&task);
        assert_eq!(outcome.cost, Some(5));
        assert_eq!(task.write_answer(&outcome.actions.unwrap()), "(drive van a b) (drive van b c)");
    }
}

#[test]
fn mistakes_and_other_kinds_of_planning_are_refused_by_name() {
    let cases = [
        ("(road ?a ?b))", "(road ?a))", 6, "`road` takes 2 arguments, not 1"),
        ("(road ?a ?b))", "(road ?a ?bb))", 6, "unknown variable `?bb`; did you mean `?b`?"),
        ("(road ?a ?b))", "(road ?a ?b)))", 7, "a `)` before it is one too many"),
        ("(road ?a ?b))", "(< (length ?a ?b) 3))", 6, "needs numeric planning"),
        ("(road ?a ?b))", "(preference near (road ?a ?b)))", 6, "needs planning with preferences"),
        (":precondition", ":precondtion", 6, "did you mean `:precondition`?"),
        ("(:action", "(:durative-action", 5, "needs temporal planning"),
        ("(:action", "(:acton", 5, "did you mean `:action`?"),
        ("(seen ?b)", "(decrease (length ?a ?b) 1)", 7, "needs numeric planning"),
        (
            "(seen ?b)",
            "(when (seen ?a) (increase (total-cost) 1))",
            7,
            "a cost that depends on the state",
        ),
        ("(:action", "(:derived (seen ?p) (not (seen ?p)))\n(:action", 8, "is a derived predicate"),
        (
            "(:action",
            "(:derived (road ?p ?q) (not (road ?q ?p)))\n(:action",
            5,
            "depends on its own negation",
        ),
        ("?a ?b - place)\n :pre", "?a ?a - place)\n :pre", 5, "`?a` is declared twice"),
        ("(seen c)", "(seen cc)", 4, "unknown object `cc`; did you mean `c`?"),
        ("3.0", "2.5", 3, "a cost, which is a whole number"),
        ("3.0)", "3) (= (length b c) 4)", 3, "already has the value 3"),
        ("(at van a)", "(at van a) (not (at van a))", 3, "also has this atom as true"),
        ("(at van a)", "(at 10 (road a c))", 3, "needs temporal planning"),
        ("minimize", "maximize", 5, "needs numeric planning"),
        ("(:goal (and (seen b) (seen c)))", "", 1, "has no `(:goal"),
    ];
    for (right, wrong, line, cause) in cases {
        let error = Instance::read(&DOMAIN.replace(right, wrong), &PROBLEM.replace(right, wrong))
            .unwrap_err();
        assert!(error.line == line && error.message.contains(cause), "{wrong}: {error}");
    }
}

#[test]
fn a_plan_is_refused_with_what_its_first_bad_move_lacks() {
    let task = task(DOMAIN, PROBLEM);
    let cases = [
        ("(drive van a b) (drive van a b)", "move 2, (drive van a b), lacks (at van a)"),
        ("(drive van a c)", "move 1, (drive van a c), lacks (road a c)"),
        (
            "(drive van a b) (drive van b c) (drive van c a)",
            "move 3, (drive van c a), has a cost to which the problem gives no value",
        ),
        (
            "(driv van a b)",
            "move 1, (driv van a b), has an unknown action `driv`; did you mean `drive`?",
        ),
        ("(drive a van b)", "move 1, (drive a van b), has `a`, which is no `van`"),
        ("(drive van a)", "move 1, (drive van a), should have 3 arguments"),
    ];
    for (plan, cause) in cases {
        assert_eq!(task.read_answer(plan), Err(cause.to_owned()));
    }
    assert_eq!(
        task.read_answer("0.000: (DRIVE van a b) [1]  1: ( drive van b c )").unwrap().len(),
        2
    );
}

#[test]
fn a_file_of_plans_is_split_at_their_costs() {
    let split = |text: &str, count| PddlSpec::default().split_answers(text, count);
    let plans =
        |all: &[(usize, &str)]| Some(all.iter().map(|it| (it.0, it.1.to_owned())).collect());
    assert_eq!(
        split("My plan\r\n(a x)\r\n\r\n(b) ; why\r\n; cost = 2 (unit cost)", 1),
        plans(&[(2, "(a x) (b)")])
    );
    assert_eq!(
        split("(a)\n; cost = 1\n; cost = 0\nunknown\n(b)\n", 4),
        plans(&[(1, "(a)"), (3, ""), (4, "unknown"), (5, "(b)")])
    );
    assert_eq!(split("a x\nb", 1), plans(&[(1, "a x b")]));
    assert_eq!(split("", 1), plans(&[(1, "")]));
    assert_eq!(split("(a) (b)\n(c)", 2), None);
}

#[test]
fn a_garbled_task_is_an_error_or_a_task() {
    let (rng, mut tasks) = (&mut Rng::seed_from_u64(1), 0);
    for _ in 0..4000 {
        let (domain, problem) = random_task(rng);
        let text = format!("{domain}\n{problem}").replace('(', " ( ").replace(')', " ) ");
        let mut words = Vec::from_iter(text.split(' ').filter(|it| !it.is_empty()));
        let [one, other] = [(); 2].map(|()| rng.random_range(0..words.len()));
        match rng.random_range(0..4) {
            0 => words.swap(one, other),
            1 => _ = words.remove(one),
            2 => words[one] = words[other],
            _ => words[one] = ["()", "-", "é", "?", ":", "(either)", "(())", "-1"][other % 8],
        }
        for instance in PddlSpec::default()
            .read(&words.join(" "))
            .into_iter()
            .flat_map(|it| it.instances)
            .flatten()
        {
            prove(&Task::new(&instance, &Solver::new().monitor()).unwrap());
            tasks += 1;
        }
    }
    assert!((100..3000).contains(&tasks), "{tasks}");
}
