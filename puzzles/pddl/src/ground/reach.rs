//! Which atoms and actions can be reached if nothing is ever deleted.
//!
//! Atoms are taken up in the order in which they were reached. Each is joined with those before it, so
//! every match of a rule is found once, when the last of its atoms has its turn.

use ahash::HashMap;
use statewalk_core::Stop;

use super::{
    database::Database,
    query::{Pattern, Query, Step, is_static},
    rules::Rule,
};
use crate::{
    budget::Budget,
    lifted::{Atom, Domain, Problem, Term, Tuple},
};

/// A join that begins with one atom of a rule's body, or with none.
struct Plan {
    query: usize,
    trigger: Option<usize>,
    pattern: Pattern,
    steps: Vec<Step>,
}

struct Reach<'a, 'r> {
    domain: &'a Domain,
    database: Database,
    rules: &'a mut [Rule<'r>],
    queries: Vec<Query<'r>>,
    /// How many of each query's atoms without variables have not had their turn. Until then it sleeps.
    missing: Vec<usize>,
    binding: Vec<u32>,
}

/// Finds the matches of the `rules`. Gives the atoms, and how many of them the initial state has.
pub(super) fn reach(
    (domain, problem): (&Domain, &Problem),
    rules: &mut [Rule],
    budget: &mut Budget,
) -> Result<(Database, usize), Stop> {
    let predicates = domain.predicates.len() + domain.schemas.len();
    let mut database = Database::new(predicates);
    let (fixed, fluent): (Vec<_>, Vec<_>) =
        problem.init.iter().partition(|it| is_static(domain, it[0]));
    fixed.iter().chain(&fluent).try_for_each(|&atom| database.add(atom.clone(), budget))?;

    let (mut queries, mut whole_plans, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    let mut triggered = Vec::from_iter((0..predicates).map(|_| Vec::new()));
    let mut sleepers = HashMap::<Tuple, Vec<usize>>::default();
    let ways =
        rules.iter().enumerate().flat_map(|rule| rule.1.ways.iter().map(move |way| (rule, way)));
    for (number, (rule, way)) in ways.enumerate() {
        let query = Query::new(rule, way, (domain, problem.objects.len()), &database, budget)?;
        let mut plan = |trigger| {
            let (pattern, steps) = query.plan(trigger, domain, &mut database, budget)?;
            Ok::<_, Stop>(Plan { query: number, trigger, pattern, steps })
        };
        let mut has_trigger = false;
        for (place, atom) in
            query.body.iter().enumerate().filter(|it| !is_static(domain, it.1.symbol))
        {
            triggered[atom.symbol as usize].push(plan(Some(place))?);
            has_trigger = true;
        }
        let is_fluent = |atom: &Atom| !is_static(domain, atom.symbol);
        let wakes_late = query.ground_body.iter().any(is_fluent);
        whole_plans.push((wakes_late || !has_trigger).then(|| plan(None)).transpose()?);
        let awaited = query.ground_body.iter().map(|atom| (is_fluent(atom), atom.ground(&[])));
        let awaited =
            awaited.filter(|(is_fluent, atom)| *is_fluent || database.number(atom).is_none());
        missing
            .push(awaited.map(|(_, atom)| sleepers.entry(atom).or_default().push(number)).count());
        queries.push(query);
    }

    let binding = vec![0; rules.iter().map(|rule| rule.ranges.0.len()).max().unwrap_or(0)];
    let mut reach = Reach { domain, database, rules, queries, missing, binding };
    let mut turn = fixed.len() as u32;
    (0..turn).try_for_each(|atom| reach.database.file(atom, budget))?;
    whole_plans.iter().flatten().try_for_each(|plan| reach.join(plan, turn, budget))?;
    while let Some(atom) = reach.database.atoms.get_index(turn as usize) {
        let (predicate, woken) = (atom[0] as usize, sleepers.remove(atom).unwrap_or_default());
        reach.database.file(turn, budget)?;
        turn += 1;
        triggered[predicate].iter().try_for_each(|plan| reach.join(plan, turn, budget))?;
        for query in woken {
            reach.missing[query] -= 1;
            whole_plans[query].iter().try_for_each(|plan| reach.join(plan, turn, budget))?;
        }
    }
    Ok((reach.database, problem.init.len()))
}

impl Reach<'_, '_> {
    /// Finds the matches among the first `known` atoms, of which the last is the plan's trigger.
    fn join(&mut self, plan: &Plan, known: u32, budget: &mut Budget) -> Result<(), Stop> {
        if self.missing[plan.query] > 0 {
            return Ok(());
        }
        let Self { domain, database, binding, .. } = self;
        let query = &self.queries[plan.query];
        let rule = &mut self.rules[query.rule];
        let first = rule.matches.len();
        let mut join = Join { domain, database, query, plan, known, binding, rule, budget };
        if plan.trigger.is_none_or(|atom| join.unify(atom, &plan.pattern, known - 1)) {
            join.take(&plan.steps)?;
        }
        for number in first..rule.matches.len() {
            rule.bind(number, binding);
            let added = rule.effects.iter().filter(|it| it.1).map(|it| it.0).chain(&rule.marker);
            for atom in added {
                database.add(atom.ground(binding), budget)?;
            }
        }
        Ok(())
    }
}

struct Join<'a, 'r, 'b> {
    domain: &'a Domain,
    database: &'a Database,
    query: &'a Query<'r>,
    plan: &'a Plan,
    known: u32,
    binding: &'a mut [u32],
    rule: &'a mut Rule<'r>,
    budget: &'a mut Budget<'b>,
}

impl Join<'_, '_, '_> {
    /// Takes the `steps` in all ways, and records each match.
    fn take(&mut self, mut steps: &[Step]) -> Result<(), Stop> {
        let Self { database, query, .. } = *self;
        while let Some((step, rest)) = steps.split_first() {
            self.budget.work(1)?;
            steps = rest;
            match *step {
                Step::Find(atom) => {
                    let number = database.number(&query.body[atom].ground(self.binding));
                    if number.is_none_or(|number| number >= self.end_for(atom)) {
                        return Ok(());
                    }
                }
                Step::Equate(variable, term) => {
                    self.binding[variable as usize] = term.value(self.binding);
                    if !query.ranges[variable as usize].has(self.binding[variable as usize]) {
                        return Ok(());
                    }
                }
                Step::Filter(filter) if !self.may_hold(filter)? => return Ok(()),
                Step::Filter(_) => {}
                Step::Scan { atom, index, ref places, ref pattern } => {
                    let Atom { symbol, terms } = &query.body[atom];
                    let key = Tuple::from_iter(
                        places.iter().map(|&it| terms[it as usize].value(self.binding)),
                    );
                    let (candidates, end) =
                        (database.look_up(*symbol, index, &key), self.end_for(atom));
                    self.budget.work(candidates.len())?;
                    for &number in candidates.iter().take_while(|&&it| it < end) {
                        if self.unify(atom, pattern, number) {
                            self.take(rest)?;
                        }
                    }
                    return Ok(());
                }
                Step::Enumerate(variable) => {
                    for &object in &query.ranges[variable as usize].objects {
                        self.binding[variable as usize] = object;
                        self.take(rest)?;
                    }
                    return Ok(());
                }
            }
        }
        self.budget.claim(8 * (1 + self.rule.variables.len()))?;
        self.rule.matches.push(self.rule.variables.iter().map(|&it| self.binding[it as usize]));
        Ok(())
    }

    /// The atoms that may match this one of the body have lower numbers. If the newest fits several
    /// places, only the first of them triggers that match.
    fn end_for(&self, atom: usize) -> u32 {
        self.known - u32::from(self.plan.trigger.is_some_and(|trigger| atom < trigger))
    }

    /// Binds variables so that this atom of the body is the one with `number`, if that can be done.
    fn unify(&mut self, atom: usize, pattern: &Pattern, number: u32) -> bool {
        let arguments = &self.database.atoms[number as usize][1..];
        let mut places = self.query.body[atom].terms.iter().zip(pattern).zip(arguments);
        places.all(|((&term, &binds), &object)| match term {
            Term::Variable(variable) if binds => {
                self.binding[variable as usize] = object;
                self.query.ranges[variable as usize].has(object)
            }
            _ => term.value(self.binding) == object,
        })
    }

    /// Whether a filter holds if every literal that can change is as it wants.
    fn may_hold(&mut self, filter: usize) -> Result<bool, Stop> {
        let test = |atom: &Atom, binding: &[u32], is_true: bool| {
            !is_static(self.domain, atom.symbol)
                || self.database.number(&atom.ground(binding)).is_some() == is_true
        };
        self.rule.ranges.holds(self.query.filters[filter], self.binding, &test, self.budget)
    }
}
