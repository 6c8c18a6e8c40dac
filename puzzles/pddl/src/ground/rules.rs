//! Actions, their conditional effects and axioms as the rules of a logic program (Helmert, 2009).

use std::rc::Rc;

use statewalk_core::Stop;

use super::ranges::{Ranges, Universe};
use crate::{
    budget::Budget,
    lifted::{Atom, Domain, Formula, Need, Term},
    lists::Lists,
};

/// The most joins into which disjunctions split an axiom, and a precondition.
const WAYS_OF_AN_AXIOM: usize = 64;
const WAYS_OF_AN_ACTION: usize = 8;

/// For all values of its variables that may meet its condition, its effects may come about.
pub(super) struct Rule<'a> {
    /// The parameters come first.
    pub(super) variables: Vec<u32>,
    pub(super) ranges: Rc<Ranges>,
    pub(super) conjuncts: Vec<&'a Formula>,
    /// The conjuncts of each way to meet them. Each is a join of its own, so a match may come twice.
    pub(super) ways: Vec<Vec<&'a Formula>>,
    /// For a conditional effect: the atom which says that its action may be applied.
    pub(super) action: Option<Atom>,
    /// For an action with conditional effects: that atom.
    pub(super) marker: Option<Atom>,
    pub(super) effects: Vec<(&'a Atom, bool)>,
    /// The values of the variables that have been found.
    pub(super) matches: Lists<u32>,
}

impl<'a> Rule<'a> {
    fn new(arity: usize, ranges: &Rc<Ranges>, effects: Vec<(&'a Atom, bool)>) -> Self {
        Self {
            variables: (0..arity as u32).collect(),
            ranges: ranges.clone(),
            conjuncts: Vec::new(),
            ways: Vec::new(),
            action: None,
            marker: None,
            effects,
            matches: Lists::default(),
        }
    }

    fn with(mut self, Conjunction { variables, conjuncts }: Conjunction<'a>) -> Self {
        self.variables.extend(variables);
        Self { ways: vec![conjuncts.clone()], conjuncts, ..self }
    }

    /// Room for the values of its variables and of the quantified ones.
    pub(super) fn empty_binding(&self) -> Vec<u32> {
        vec![0; self.ranges.0.len()]
    }

    pub(super) fn bind(&self, number: u32, binding: &mut [u32]) {
        for (&variable, &object) in self.variables.iter().zip(&self.matches[number]) {
            binding[variable as usize] = object;
        }
    }
}

/// One way to meet a condition.
#[derive(Clone, Default)]
struct Conjunction<'a> {
    /// Those that `exists` bound. A join finds their values, and the rule matches once for each.
    variables: Vec<u32>,
    conjuncts: Vec<&'a Formula>,
}

/// The ways to meet `condition`, of which there are at `most` so many. A disjunction that would make more
/// stays one conjunct, by which no join can narrow its search. So does `exists`, unless it `adds_variables`.
fn ways_to_meet(condition: &Formula, most: usize, adds_variables: bool) -> Vec<Conjunction<'_>> {
    const MOST_VARIABLES: usize = 100;
    let (mut done, mut unfinished) = (Vec::new(), vec![(Conjunction::default(), vec![condition])]);
    while let Some((mut way, mut parts)) = unfinished.pop() {
        match parts.pop() {
            None => {
                done.push(way);
                continue;
            }
            Some(Formula::Junction(Need::All, all)) => parts.extend(all.iter().rev()),
            Some(Formula::Junction(Need::Any, any))
                if !any.is_empty() && done.len() + unfinished.len() + any.len() <= most =>
            {
                unfinished
                    .extend(any.iter().map(|one| (way.clone(), [&parts[..], &[one]].concat())));
                continue;
            }
            Some(Formula::Quantified(Need::Any, variable, body))
                if adds_variables && way.variables.len() < MOST_VARIABLES =>
            {
                way.variables.push(*variable);
                parts.push(body);
            }
            Some(part) => way.conjuncts.push(part),
        }
        unfinished.push((way, parts));
    }
    done
}

/// Each action's rule followed by those of its conditional effects, and then those of the axioms.
pub(super) fn rules_of<'a>(
    domain: &'a Domain,
    universe: &mut Universe,
    budget: &mut Budget,
) -> Result<Vec<Rule<'a>>, Stop> {
    let borrowed = |literals: &'a [(Atom, bool)]| literals.iter().map(|it| (&it.0, it.1)).collect();
    let mut rules = Vec::new();
    for (schema, symbol) in domain.schemas.values().zip(domain.predicates.len() as u32..) {
        let ranges = Rc::new(universe.ranges(&schema.variables, budget)?);
        let terms = (0..schema.arity as u32).map(Term::Variable).collect();
        let marker = Some(Atom { symbol, terms }).filter(|_| !schema.effects.is_empty());
        let ways = ways_to_meet(&schema.precondition, WAYS_OF_AN_ACTION, false);
        rules.push(Rule {
            ways: ways.into_iter().map(|way| way.conjuncts).collect(),
            conjuncts: schema.precondition.parts(Need::All).iter().collect(),
            marker: marker.clone(),
            ..Rule::new(schema.arity, &ranges, borrowed(&schema.literals))
        });
        for effect in &schema.effects {
            let mut rule = Rule::new(schema.arity, &ranges, borrowed(&effect.literals));
            rule.action.clone_from(&marker);
            rule.variables.extend(&effect.variables);
            rules.push(rule.with(ways_to_meet(&effect.condition, 1, true).remove(0)));
        }
    }
    for axiom in &domain.axioms {
        let ranges = Rc::new(universe.ranges(&axiom.variables, budget)?);
        for way in ways_to_meet(&axiom.body, WAYS_OF_AN_AXIOM, true) {
            rules.push(
                Rule::new(axiom.head.terms.len(), &ranges, vec![(&axiom.head, true)]).with(way),
            );
        }
    }
    budget.claim(2 * size_of_val(&*rules))?;
    Ok(rules)
}
