//! Grounding: from actions with parameters to the actions of one problem that may ever be applied.

mod database;
mod instantiate;
mod query;
mod ranges;
mod reach;
mod rules;

use statewalk_core::{Cost, Stop};

pub(crate) use self::ranges::{Ranges, Universe};
use self::{
    database::Database,
    instantiate::{Instantiator, Value},
    rules::Rule,
};
use crate::{
    budget::Budget,
    lifted::{Domain, Kind, Problem, Schema},
    lists::Lists,
    task::{Actions, Ground, GroundAxioms, Literal},
};

pub(crate) fn ground(
    domain: &Domain,
    problem: &Problem,
    budget: &mut Budget,
) -> Result<Ground, Stop> {
    let mut universe = Universe::new(domain, problem);
    let mut rules = rules::rules_of(domain, &mut universe, budget)?;
    let (database, initial) = reach::reach((domain, problem), &mut rules, budget)?;
    let (atoms, basic_facts, values) = facts(domain, (&database, initial), &rules, budget)?;
    let start = values[..initial].iter().filter_map(|value| match value {
        Value::Fact(fact) => Some(*fact),
        Value::Constant(_) => None,
    });
    let (start, goal_ranges) = (start.collect(), universe.ranges(&problem.goal_variables, budget)?);
    let (disjunctions, known_disjunctions) = Default::default();
    let instantiator =
        &mut Instantiator { database: &database, values, disjunctions, known_disjunctions, budget };

    let (mut actions, mut rules) = (Actions::default(), &rules[..]);
    for (schema, number) in domain.schemas.values().zip(0..) {
        let own = rules.split_off(..=schema.effects.len()).expect("each effect has a rule");
        add_actions(&mut actions, (schema, number), own, problem, instantiator)?;
    }
    let axioms = axioms(rules, instantiator)?;
    let (mut goal, binding) = (Vec::new(), &mut vec![0; goal_ranges.0.len()]);
    let is_possible =
        instantiator.condition((&[&problem.goal], &goal_ranges), binding, &mut goal)?;
    let mut disjunctions = std::mem::take(&mut instantiator.disjunctions);
    if !is_possible {
        goal = vec![disjunctions.push(&[])];
    }
    Ok(Ground { atoms, basic_facts, start, goal, disjunctions, actions, axioms })
}

/// The atoms that can change, in order and with the derived ones last; how many are not derived; and
/// what each atom of the database is. The first so many of those are true at the start.
fn facts(
    domain: &Domain,
    (database, initial): (&Database, usize),
    rules: &[Rule],
    budget: &mut Budget,
) -> Result<(Lists<u32>, u32, Vec<Value>), Stop> {
    let mut can_change = Vec::from_iter((0..database.atoms.len()).map(|atom| atom >= initial));
    for rule in rules {
        let binding = &mut rule.empty_binding();
        for number in 0..rule.matches.len() {
            budget.work(rule.effects.len())?;
            rule.bind(number, binding);
            let deleted = rule.effects.iter().filter(|it| !it.1);
            for atom in deleted.filter_map(|it| database.number(&it.0.ground(binding))) {
                can_change[atom as usize] = true;
            }
        }
    }
    let predicate = |atom: usize| database.atoms[atom][0];
    let is_derived = |atom: usize| matches!(domain.kind(predicate(atom)), Kind::Derived { .. });
    let is_fact =
        |&atom: &usize| can_change[atom] && (predicate(atom) as usize) < domain.predicates.len();
    let mut facts = Vec::from_iter((0..can_change.len()).filter(is_fact));
    facts.sort_unstable_by_key(|&atom| (is_derived(atom), &database.atoms[atom]));
    let (mut atoms, mut values) = (Lists::default(), vec![Value::Constant(true); can_change.len()]);
    for &atom in &facts {
        budget.claim(64)?;
        values[atom] = Value::Fact(atoms.push(database.atoms[atom].iter().copied()));
    }
    Ok((atoms, facts.partition_point(|&atom| !is_derived(atom)) as u32, values))
}

/// The numbers of a rule's matches, in the order of their objects and without repeats.
fn in_order(rule: &Rule) -> std::vec::IntoIter<u32> {
    let mut numbers = Vec::from_iter(0..rule.matches.len());
    numbers.sort_unstable_by_key(|&number| &rule.matches[number]);
    numbers.dedup_by_key(|number| &rule.matches[*number]);
    numbers.into_iter()
}

/// Adds the actions of a schema, given its rule and those of its conditional effects.
fn add_actions(
    actions: &mut Actions,
    (schema, schema_number): (&Schema, u32),
    rules: &[Rule],
    problem: &Problem,
    instantiator: &mut Instantiator,
) -> Result<(), Stop> {
    let (rule, binding) = (&rules[0], &mut rules[0].empty_binding());
    let mut effects =
        Vec::from_iter(rules[1..].iter().map(|rule| (rule, in_order(rule).peekable())));
    let (mut precondition, mut condition) = (Vec::new(), Vec::new());
    let (mut certain, mut uncertain) = (Vec::new(), Vec::new());
    for number in in_order(rule) {
        rule.bind(number, binding);
        let arguments = &rule.matches[number];
        let is_possible =
            instantiator.condition((&rule.conjuncts, &rule.ranges), binding, &mut precondition)?;
        let Some(cost) = cost(schema, binding, problem).filter(|_| is_possible) else { continue };
        certain.clear();
        instantiator.effects(rule, binding, &mut certain);
        for (effect, numbers) in &mut effects {
            let action_of = |number: u32| &effect.matches[number][..schema.arity];
            while numbers.next_if(|&it| action_of(it) < arguments).is_some() {}
            while let Some(number) = numbers.next_if(|&it| action_of(it) == arguments) {
                effect.bind(number, binding);
                if !instantiator.condition(
                    (&effect.conjuncts, &effect.ranges),
                    binding,
                    &mut condition,
                )? {
                    continue;
                }
                condition.retain(|test| precondition.binary_search(test).is_err());
                uncertain.clear();
                let literals = if condition.is_empty() { &mut certain } else { &mut uncertain };
                instantiator.effects(effect, binding, literals);
                instantiator.budget.claim(16 + 8 * effect.effects.len())?;
                actions.push_conditional_effect(&condition, &uncertain);
            }
        }
        instantiator.budget.claim(64 + 8 * (arguments.len() + certain.len()))?;
        actions.push((schema_number, arguments), cost, &precondition, &mut certain);
    }
    Ok(())
}

/// An action whose cost has no value cannot be applied.
fn cost(schema: &Schema, binding: &[u32], problem: &Problem) -> Option<Cost> {
    if !problem.has_metric {
        return Some(1);
    }
    let mut values = schema.cost_terms.iter().map(|term| problem.values.get(&term.ground(binding)));
    values.try_fold(schema.fixed_cost, |sum, value| Some(sum.saturating_add(*value?)))
}

fn axioms(rules: &[Rule], instantiator: &mut Instantiator) -> Result<GroundAxioms, Stop> {
    let (mut axioms, mut body, mut head) =
        (GroundAxioms::default(), Vec::new(), Vec::<Literal>::new());
    for rule in rules {
        let binding = &mut rule.empty_binding();
        for number in in_order(rule) {
            rule.bind(number, binding);
            if instantiator.condition((&rule.conjuncts, &rule.ranges), binding, &mut body)? {
                instantiator.effects(rule, binding, &mut head);
                axioms.heads.extend(head.drain(..).map(Literal::fact));
                axioms.bodies.push(body.iter().copied());
            }
        }
    }
    Ok(axioms)
}
