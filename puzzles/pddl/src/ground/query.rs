//! The order in which a rule's atoms are joined.

use std::rc::Rc;

use statewalk_core::Stop;

use super::{
    database::{Database, Places},
    ranges::Range,
    rules::Rule,
};
use crate::{
    budget::Budget,
    lifted::{Atom, Domain, Formula, Kind, Term},
};

pub(super) enum Step {
    /// This atom of the body has no unbound variable, and must have been reached.
    Find(usize),
    /// Tries each reached atom that agrees with this one at the places of an index.
    Scan { atom: usize, index: usize, places: Places, pattern: Pattern },
    /// Tries each value of a variable that no atom has.
    Enumerate(u32),
    /// Gives a variable the value of a term that it must equal.
    Equate(u32, Term),
    /// This one of the filters must hold.
    Filter(usize),
}

/// For each argument of an atom, whether it binds its variable. Otherwise it is compared.
pub(super) type Pattern = Vec<bool>;

/// What one way to meet a rule's condition asks of the database.
pub(super) struct Query<'a> {
    pub(super) rule: usize,
    /// The atoms that have variables, and those that have none.
    pub(super) body: Vec<Atom>,
    pub(super) ground_body: Vec<Atom>,
    /// The other conjuncts, if static atoms or equality can make them false.
    pub(super) filters: Vec<&'a Formula>,
    pub(super) ranges: Vec<Rc<Range>>,
    variables: Vec<u32>,
}

pub(super) fn is_static(domain: &Domain, predicate: u32) -> bool {
    (predicate as usize) < domain.predicates.len() && domain.kind(predicate) == Kind::Static
}

fn can_be_decided(formula: &Formula, domain: &Domain) -> bool {
    match formula {
        Formula::Literal(atom, _) => is_static(domain, atom.symbol),
        Formula::Equal(..) => true,
        Formula::Junction(_, parts) => parts.iter().any(|part| can_be_decided(part, domain)),
        Formula::Quantified(_, _, body) => can_be_decided(body, domain),
    }
}

impl<'a> Query<'a> {
    /// Each atom gets a plan, of a step for each other atom. Further atoms are left to instantiation.
    const MOST_ATOMS: usize = 128;

    /// The `database` has the static atoms.
    pub(super) fn new(
        (number, rule): (usize, &Rule<'a>),
        conjuncts: &[&'a Formula],
        (domain, objects): (&Domain, usize),
        database: &Database,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let is_filter = |part: &&Formula| {
            !matches!(part, Formula::Literal(_, true)) && can_be_decided(part, domain)
        };
        let mut query = Self {
            rule: number,
            body: Vec::new(),
            ground_body: Vec::new(),
            filters: conjuncts.iter().copied().filter(is_filter).collect(),
            ranges: rule.ranges.0.clone(),
            variables: rule.variables.clone(),
        };
        budget.claim(size_of::<Self>() + size_of_val(&*query.ranges))?;
        let atoms = conjuncts.iter().filter_map(|part| match part {
            Formula::Literal(atom, true) => Some(atom),
            _ => None,
        });
        for atom in rule.action.iter().chain(atoms) {
            match atom.terms[..] {
                _ if atom.variables().next().is_none() => query.ground_body.push(atom.clone()),
                // Domains without types say in this way what an object is.
                [Term::Variable(variable)] if is_static(domain, atom.symbol) => {
                    let range = &mut query.ranges[variable as usize];
                    let has = |it| range.has(it) && database.number(&[atom.symbol, it]).is_some();
                    *range = Range::new((0..objects as u32).map(has).collect(), budget)?;
                }
                _ if query.body.len() == Self::MOST_ATOMS || query.body.contains(atom) => {}
                _ => query.body.push(atom.clone()),
            }
        }
        Ok(query)
    }

    /// The steps that complete a match once the atom at `trigger` is matched, or from nothing. The next
    /// atom is always the one that is expected to give the fewest matches.
    pub(super) fn plan(
        &self,
        trigger: Option<usize>,
        domain: &Domain,
        database: &mut Database,
        budget: &mut Budget,
    ) -> Result<(Pattern, Vec<Step>), Stop> {
        let mut is_bound = vec![false; self.ranges.len()];
        let first = trigger.map(|it| pattern(&self.body[it], &mut is_bound)).unwrap_or_default();
        let mut atoms = Vec::from_iter((0..self.body.len()).filter(|&it| Some(it) != trigger));
        let (mut filters, mut steps) = (Vec::from_iter(0..self.filters.len()), Vec::new());
        loop {
            budget.claim(2 * size_of::<Step>())?;
            budget.work(atoms.len() + filters.len())?;
            let unbound = || self.variables.iter().copied().filter(|&it| !is_bound[it as usize]);
            let is_ready =
                |&mut it: &mut usize| !unbound().any(|free| self.filters[it].mentions(free));
            steps.extend(filters.extract_if(.., is_ready).map(Step::Filter));

            let equation = filters.iter().find_map(|&it| equation(self.filters[it], &is_bound));
            if let Some((variable, term)) = equation {
                is_bound[variable as usize] = true;
                steps.push(Step::Equate(variable, term));
                continue;
            }
            let yield_of =
                |place: usize| self.expected(&self.body[atoms[place]], &is_bound, domain, database);
            let best =
                (0..atoms.len()).min_by(|&one, &other| yield_of(one).total_cmp(&yield_of(other)));
            if let Some(number) = best.map(|place| atoms.remove(place)) {
                let atom = &self.body[number];
                let is_known = |term: Term| term.variable().is_none_or(|it| is_bound[it as usize]);
                let places: Places =
                    (0..).zip(&atom.terms).filter(|it| is_known(*it.1)).map(|it| it.0).collect();
                steps.push(if places.len() == atom.terms.len() {
                    Step::Find(number)
                } else {
                    let index = database.index(atom.symbol, &places);
                    Step::Scan {
                        atom: number,
                        index,
                        places,
                        pattern: pattern(atom, &mut is_bound),
                    }
                });
            } else if let Some(variable) = { unbound().next() } {
                is_bound[variable as usize] = true;
                steps.push(Step::Enumerate(variable));
            } else {
                return Ok((first, steps));
            }
        }
    }

    /// About how many atoms agree with `atom` for one value of its bound variables.
    fn expected(
        &self,
        atom: &Atom,
        is_bound: &[bool],
        domain: &Domain,
        database: &Database,
    ) -> f64 {
        let product = |wanted: bool| -> f64 {
            let variables = atom.variables().filter(|&it| is_bound[it as usize] == wanted);
            variables.map(|it| self.ranges[it as usize].objects.len().max(1) as f64).product()
        };
        if atom.variables().all(|it| is_bound[it as usize]) {
            0.0
        } else if is_static(domain, atom.symbol) {
            (database.count(atom.symbol) as f64 / product(true)).max(1.0).min(product(false))
        } else {
            product(false)
        }
    }
}

/// The unbound variable that `filter` equates with a known term, and that term.
fn equation(filter: &Formula, is_bound: &[bool]) -> Option<(u32, Term)> {
    let &Formula::Equal([one, other], true) = filter else { return None };
    let unbound = |term: Term| term.variable().filter(|&it| !is_bound[it as usize]);
    match (unbound(one), unbound(other)) {
        (Some(variable), None) => Some((variable, other)),
        (None, Some(variable)) => Some((variable, one)),
        _ => None,
    }
}

/// Marks the variables of `atom` as bound.
fn pattern(atom: &Atom, is_bound: &mut [bool]) -> Pattern {
    let binds = |term: &Term| {
        term.variable().is_some_and(|it| !std::mem::replace(&mut is_bound[it as usize], true))
    };
    atom.terms.iter().map(binds).collect()
}
