//! Actions, their conditional effects and axioms as the rules of a logic program (Helmert, 2009).

use std::rc::Rc;

use statewalk_core::Stop;

use super::ranges::{Ranges, Universe};
use crate::{
    budget::Budget,
    lifted::{Atom, Domain, Formula, Need, Term},
    lists::Lists,
};

/// For all values of its variables that may meet its condition, its effects may come about.
pub(super) struct Rule<'a> {
    /// The parameters come first.
    pub(super) variables: Vec<u32>,
    pub(super) ranges: Rc<Ranges>,
    pub(super) conjuncts: Vec<&'a Formula>,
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
            action: None,
            marker: None,
            effects,
            matches: Lists::default(),
        }
    }

    /// Adds a condition. A variable that `exists` binds becomes the rule's own, so that a join finds its
    /// values. The rule then matches once for each of them, which only an action could not bear.
    fn require(&mut self, condition: &'a Formula) {
        const MOST_VARIABLES: usize = 100;
        for part in condition.parts(Need::All) {
            match part {
                Formula::Quantified(Need::Any, variable, body) if self.variables.len() < MOST_VARIABLES => {
                    self.variables.push(*variable);
                    self.require(body);
                }
                _ => self.conjuncts.push(part),
            }
        }
    }

    /// The atoms that must have been reached.
    pub(super) fn body(&self) -> impl Iterator<Item = &Atom> {
        let own = self.conjuncts.iter().filter_map(|part| match part {
            Formula::Literal(atom, true) => Some(atom),
            _ => None,
        });
        own.chain(&self.action)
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
        rules.push(Rule {
            conjuncts: schema.precondition.parts(Need::All).iter().collect(),
            marker: marker.clone(),
            ..Rule::new(schema.arity, &ranges, borrowed(&schema.literals))
        });
        for effect in &schema.effects {
            let mut rule = Rule::new(schema.arity, &ranges, borrowed(&effect.literals));
            rule.action.clone_from(&marker);
            rule.variables.extend(&effect.variables);
            rule.require(&effect.condition);
            rules.push(rule);
        }
    }
    for axiom in &domain.axioms {
        let ranges = Rc::new(universe.ranges(&axiom.variables, budget)?);
        for alternative in axiom.body.parts(Need::Any) {
            let mut rule = Rule::new(axiom.head.terms.len(), &ranges, vec![(&axiom.head, true)]);
            rule.require(alternative);
            rules.push(rule);
        }
    }
    budget.claim(2 * size_of_val(&*rules))?;
    Ok(rules)
}
