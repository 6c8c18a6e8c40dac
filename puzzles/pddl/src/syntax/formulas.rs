//! Conditions and effects.

use statewalk_core::plugin::{InputError, counted, quoted};

use super::{
    Expression,
    names::{find, number, refusal, typed_list, types_of, unknown},
};
use crate::lifted::{
    Atom, Domain, Effect, Formula, Kind, Named, Need, Schema, Symbol, Term, Types, Variable,
};

/// How many variables may be in scope at once. Grounding recurses as deep.
const MAX_VARIABLES: usize = 100;

pub(super) const TOTAL_COST: &str = "total-cost";
pub(super) const NUMERIC: &str = "numeric planning";

/// The names that one action, axiom or goal may use.
pub(super) struct Scope<'a> {
    domain: &'a Domain,
    objects: &'a Named<Types>,
    pub(super) variables: Vec<Variable>,
    /// The variables that are in scope, the innermost last.
    visible: Vec<u32>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(domain: &'a Domain, objects: &'a Named<Types>) -> Self {
        Self { domain, objects, variables: Vec::new(), visible: Vec::new() }
    }

    /// Brings a list such as `?a ?b - t` into scope, and gives the variables' numbers.
    pub(super) fn declare(&mut self, items: &[Expression]) -> Result<Vec<u32>, InputError> {
        let first = self.visible.len();
        for (item, types) in typed_list(items)? {
            let name = item.as_word().filter(|it| it.starts_with('?') && it.len() > 1);
            let name = name.ok_or_else(|| item.expected("a variable such as `?x`"))?;
            if self.visible[first..].iter().any(|&it| &*self.variables[it as usize].name == name) {
                return Err(item.error(format!("{} is declared twice", quoted(name))));
            }
            if self.visible.len() == MAX_VARIABLES {
                let cause =
                    format!("more variables are in scope than the limit of {MAX_VARIABLES}");
                return Err(item.error(cause));
            }
            self.visible.push(self.variables.len() as u32);
            let types = types_of(&self.domain.types, &types)?;
            self.variables.push(Variable { name: name.into(), types });
        }
        Ok(self.visible[first..].to_vec())
    }

    fn forget(&mut self, variables: &[u32]) {
        self.visible.truncate(self.visible.len() - variables.len());
    }

    fn term(&self, word: &Expression) -> Result<Term, InputError> {
        let name = word.word("an object or a variable")?;
        if !name.starts_with('?') {
            return find(self.objects, "object", word).map(Term::Object);
        }
        let names = self.visible.iter().rev().map(|&it| (it, &*self.variables[it as usize].name));
        let found = names.clone().find(|it| it.1 == name).map(|it| Term::Variable(it.0));
        found.ok_or_else(|| word.error(unknown("variable", name, names.map(|it| it.1))))
    }

    pub(super) fn atom(&self, expression: &Expression) -> Result<Atom, InputError> {
        self.applied(&self.domain.predicates, "predicate", expression)
    }

    pub(super) fn function(&self, expression: &Expression) -> Result<Atom, InputError> {
        self.applied(&self.domain.functions, "function", expression)
    }

    fn applied(
        &self,
        symbols: &Named<Symbol>,
        what: &str,
        expression: &Expression,
    ) -> Result<Atom, InputError> {
        let Some([name, arguments @ ..]) = expression.items.as_deref() else {
            return Err(expression.expected(&format!("a {what} in brackets")));
        };
        let symbol = find(symbols, what, name)?;
        let arity = symbols[symbol as usize].parameters.len();
        if arguments.len() != arity {
            let (name, wanted) = (quoted(name.text), counted(arity, "argument"));
            return Err(expression.error(format!("{name} takes {wanted}, not {}", arguments.len())));
        }
        let terms = arguments.iter().map(|word| self.term(word)).collect::<Result<_, _>>()?;
        Ok(Atom { symbol, terms })
    }

    /// The keyword with which a list begins, unless the domain has a predicate of that name.
    fn keyword<'e>(&self, expression: &Expression<'e>) -> Option<&'e str> {
        let (head, rest) = expression.as_form()?;
        let is_atom = self.domain.predicates.contains_key(head)
            && rest.iter().all(|item| item.items.is_none());
        (!is_atom).then_some(head)
    }

    /// The condition that `expression` is true, or that it is false.
    pub(super) fn condition(
        &mut self,
        expression: &Expression,
        is_true: bool,
    ) -> Result<Formula, InputError> {
        let need = |need: Need| if is_true { need } else { need.dual() };
        let items = expression.list("a condition in brackets")?;
        Ok(match self.keyword(expression) {
            _ if items.is_empty() => Formula::Junction(need(Need::All), Vec::new()),
            Some(head @ ("and" | "or")) => {
                let parts = items[1..].iter().map(|part| self.condition(part, is_true));
                let need = need(if head == "and" { Need::All } else { Need::Any });
                Formula::junction(need, parts.collect::<Result<Vec<_>, _>>()?)
            }
            Some("not") => {
                let [negated] = expression.operands("`(not CONDITION)`")?;
                self.condition(negated, !is_true)?
            }
            Some("imply") => {
                let [premise, result] = expression.operands("`(imply CONDITION CONDITION)`")?;
                let parts = [self.condition(premise, !is_true)?, self.condition(result, is_true)?];
                Formula::junction(need(Need::Any), parts)
            }
            Some(head @ ("forall" | "exists")) => {
                let [list, body] =
                    expression.operands(&format!("`({head} (VARIABLES) CONDITION)`"))?;
                let variables = self.declare(list.list("variables in brackets")?)?;
                let body = self.condition(body, is_true)?;
                self.forget(&variables);
                let need = need(if head == "forall" { Need::All } else { Need::Any });
                variables.iter().rfold(body, |body, &it| Formula::quantified(need, it, body))
            }
            Some("=") if items.iter().all(|item| item.items.is_none()) => {
                let [one, other] = expression.operands("`(= TERM TERM)`")?;
                Formula::Equal([self.term(one)?, self.term(other)?], is_true)
            }
            Some("=" | "<" | "<=" | ">" | ">=") => return Err(refusal(expression, NUMERIC)),
            Some("preference") => return Err(refusal(expression, "planning with preferences")),
            _ => Formula::Literal(self.atom(expression)?, is_true),
        })
    }

    /// Adds to `schema` the effects in `expression`.
    pub(super) fn effects(
        &mut self,
        expression: &Expression,
        schema: &mut Schema,
    ) -> Result<(), InputError> {
        let mut outer =
            Effect { variables: Vec::new(), condition: Formula::TRUE, literals: Vec::new() };
        self.effect(expression, &mut outer, true, schema)?;
        schema.literals = outer.literals;
        Ok(())
    }

    /// Adds plain literals to `outer`, which is the innermost `forall` or `when` round them.
    fn effect(
        &mut self,
        expression: &Expression,
        outer: &mut Effect,
        is_certain: bool,
        schema: &mut Schema,
    ) -> Result<(), InputError> {
        let items = expression.list("an effect in brackets")?;
        match self.keyword(expression) {
            _ if items.is_empty() => {}
            Some("and") => {
                items[1..].iter().try_for_each(|it| self.effect(it, outer, is_certain, schema))?;
            }
            Some("forall") => {
                let [list, body] = expression.operands("`(forall (VARIABLES) EFFECT)`")?;
                let variables = self.declare(list.list("variables in brackets")?)?;
                self.inner_effect(body, outer, (&variables, Formula::TRUE), schema)?;
                self.forget(&variables);
            }
            Some("when") => {
                let [condition, body] = expression.operands("`(when CONDITION EFFECT)`")?;
                let condition = self.condition(condition, true)?;
                self.inner_effect(body, outer, (&[], condition), schema)?;
            }
            Some("not") => {
                let [atom] = expression.operands("`(not ATOM)`")?;
                outer.literals.push((self.changed_atom(atom)?, false));
            }
            Some("increase") => self.cost(expression, is_certain, schema)?,
            Some("decrease" | "assign" | "scale-up" | "scale-down") => {
                return Err(refusal(expression, NUMERIC));
            }
            Some("probabilistic" | "oneof") => {
                return Err(refusal(expression, "planning under uncertainty"));
            }
            _ => outer.literals.push((self.changed_atom(expression)?, true)),
        }
        Ok(())
    }

    fn inner_effect(
        &mut self,
        body: &Expression,
        outer: &Effect,
        (variables, condition): (&[u32], Formula),
        schema: &mut Schema,
    ) -> Result<(), InputError> {
        let mut inner = Effect {
            variables: [&outer.variables, variables].concat(),
            condition: Formula::junction(Need::All, [outer.condition.clone(), condition]),
            literals: Vec::new(),
        };
        self.effect(body, &mut inner, false, schema)?;
        schema.effects.extend(Some(inner).filter(|it| !it.literals.is_empty()));
        Ok(())
    }

    /// An atom that an effect or the initial state sets.
    pub(super) fn changed_atom(&self, expression: &Expression) -> Result<Atom, InputError> {
        let atom = self.atom(expression)?;
        match self.domain.kind(atom.symbol) {
            Kind::Derived { .. } => Err(expression.error(format!(
                "{} is a derived predicate, so only its `:derived` rules can make it true or false",
                quoted(expression.form("an atom")?.0)
            ))),
            _ => Ok(atom),
        }
    }

    fn cost(
        &self,
        expression: &Expression,
        is_certain: bool,
        schema: &mut Schema,
    ) -> Result<(), InputError> {
        let [target, amount] = expression.operands("`(increase (total-cost) COST)`")?;
        if !is_total_cost(target) {
            self.function(target)?;
            return Err(refusal(expression, NUMERIC));
        }
        if !is_certain {
            return Err(refusal(expression, "a cost that depends on the state"));
        }
        match amount.as_form() {
            None => schema.fixed_cost = schema.fixed_cost.saturating_add(number(amount)?),
            Some(("+" | "-" | "*" | "/" | TOTAL_COST, _)) => return Err(refusal(amount, NUMERIC)),
            Some(_) => schema.cost_terms.push(self.function(amount)?),
        }
        Ok(())
    }
}

pub(super) fn is_total_cost(expression: &Expression) -> bool {
    matches!(expression.as_form(), Some((TOTAL_COST, []))) || expression.text == TOTAL_COST
}
