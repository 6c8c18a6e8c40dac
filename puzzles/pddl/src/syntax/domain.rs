//! The sections of a domain.

use std::collections::BTreeSet;

use statewalk_core::plugin::{InputError, counted, quoted};

use super::{
    Definition, Expression,
    formulas::Scope,
    names::{declare_objects, find, new_name, refusal, typed_list, types_of, unknown},
};
use crate::lifted::{
    Atom, Axiom, Domain, Formula, Kind, Named, OBJECT, Schema, Symbol, Term, Types, name_in,
};

type Section = fn(&mut Domain, &Expression, &[Expression]) -> Result<(), InputError>;

/// Those after the types, in the order in which they are read. Each uses the names of those before it.
const SECTIONS: [(&str, Section); 5] = [
    (":constants", |domain, _, items| declare_objects(&mut domain.constants, &domain.types, items)),
    (":predicates", predicates),
    (":functions", functions),
    (":derived", axiom),
    (":action", schema),
];

pub(super) fn read(definition: &Definition) -> Result<Domain, InputError> {
    for section in definition.sections {
        match section.form("a section such as `(:action …)`")?.0 {
            ":durative-action" | ":process" | ":event" => {
                return Err(refusal(section, "temporal planning"));
            }
            ":task" | ":method" => return Err(refusal(section, "hierarchical planning")),
            _ => {}
        }
    }
    // What a domain needs is seen from what it uses, so its requirements are not read.
    definition
        .check_sections(&[&[":requirements", ":types"], &SECTIONS.map(|it| it.0)[..]].concat())?;
    let (name, text) = (definition.name.into(), definition.text.into());
    let mut domain = Domain { name, text, types: types(definition)?, ..Domain::default() };
    for (keyword, read) in SECTIONS {
        definition
            .all(keyword)
            .try_for_each(|(section, items)| read(&mut domain, section, items))?;
    }
    stratify(&mut domain)?;
    Ok(domain)
}

/// Each type with its ancestors. A parent need not be declared by itself.
fn types(definition: &Definition) -> Result<Named<Types>, InputError> {
    const MAX_TYPES: usize = 1000;
    let mut types = Named::from_iter([("object".into(), Types::new())]);
    for (_, items) in definition.all(":types") {
        for (item, parents) in typed_list(items)? {
            parents.iter().for_each(|it| _ = types.entry(it.1.into()).or_default());
            let parents = types_of(&types, &parents)?;
            types.entry(new_name(item)?.into()).or_default().extend(parents);
            if types.len() > MAX_TYPES {
                return Err(
                    item.error(format!("there are more types than the limit of {MAX_TYPES}"))
                );
            }
        }
    }
    let with_ancestors = |own: u32| {
        let (mut ancestors, mut waiting) = (BTreeSet::new(), vec![own, OBJECT]);
        while let Some(next) = waiting.pop() {
            if ancestors.insert(next) {
                waiting.extend(&types[next as usize]);
            }
        }
        Types::from_iter(ancestors)
    };
    Ok(types.keys().cloned().zip((0..).map(with_ancestors)).collect())
}

fn predicates(domain: &mut Domain, _: &Expression, items: &[Expression]) -> Result<(), InputError> {
    for item in items {
        let (name, symbol) = symbol(domain, &domain.predicates, item)?;
        domain.predicates.insert(name.into(), symbol);
    }
    Ok(())
}

fn functions(domain: &mut Domain, _: &Expression, items: &[Expression]) -> Result<(), InputError> {
    for (item, types) in typed_list(items)? {
        if types.iter().any(|it| !matches!(it.1, "number" | "int" | "integer")) {
            return Err(refusal(item, "a function whose values are objects"));
        }
        let (name, symbol) = symbol(domain, &domain.functions, item)?;
        domain.functions.insert(name.into(), symbol);
    }
    Ok(())
}

/// A declaration such as `(on ?x ?y - block)`. It may repeat one of the `known`.
fn symbol<'a>(
    domain: &Domain,
    known: &Named<Symbol>,
    item: &Expression<'a>,
) -> Result<(&'a str, Symbol), InputError> {
    let Some([name, parameters @ ..]) = item.items.as_deref() else {
        return Err(item.expected("a declaration such as `(on ?x ?y)`"));
    };
    let (name, mut types) = (new_name(name)?, Vec::new());
    for (parameter, names) in typed_list(parameters)? {
        if !parameter.text.starts_with('?') {
            return Err(parameter.expected("a variable such as `?x`"));
        }
        types.push(types_of(&domain.types, &names)?);
    }
    if known.get(name).is_some_and(|it| it.parameters.len() != types.len()) {
        return Err(item.error(format!("{} is declared twice", quoted(name))));
    }
    Ok((name, Symbol { parameters: types, kind: Kind::Static }))
}

fn axiom(domain: &mut Domain, section: &Expression, _: &[Expression]) -> Result<(), InputError> {
    let [head, body] = section.operands("`(:derived (PREDICATE VARIABLES) CONDITION)`")?;
    let Some([name, parameters @ ..]) = head.items.as_deref() else {
        return Err(head.expected("a predicate with its variables"));
    };
    let symbol = find(&domain.predicates, "predicate", name)?;
    let mut scope = Scope::new(domain, &domain.constants);
    let terms = scope.declare(parameters)?.into_iter().map(Term::Variable).collect();
    let (atom, arity) =
        (Atom { symbol, terms }, domain.predicates[symbol as usize].parameters.len());
    if atom.terms.len() != arity {
        return Err(head.error(format!(
            "{} takes {}",
            quoted(name.text),
            counted(arity, "argument")
        )));
    }
    let body = scope.condition(body, true)?;
    domain.axioms.push(Axiom { head: atom, variables: scope.variables, body, line: section.line });
    domain.predicates[symbol as usize].kind = Kind::Derived { stratum: 0 };
    Ok(())
}

fn schema(
    domain: &mut Domain,
    section: &Expression,
    items: &[Expression],
) -> Result<(), InputError> {
    const KEYS: [&str; 3] = [":parameters", ":precondition", ":effect"];
    let (name, rest) =
        items.split_first().ok_or_else(|| section.error("the action has no name"))?;
    let (name, mut values) = (new_name(name)?, [None; KEYS.len()]);
    if domain.schemas.contains_key(name) {
        return Err(section.error(format!("the action {} is declared twice", quoted(name))));
    }
    for pair in rest.chunks(2) {
        let key = pair[0].word("`:parameters`, `:precondition` or `:effect`")?;
        let place = KEYS.iter().position(|&it| it == key);
        let place = place.ok_or_else(|| pair[0].error(unknown("key", key, KEYS.into_iter())))?;
        let value = pair.get(1).ok_or_else(|| pair[0].error(format!("nothing follows `{key}`")))?;
        if values[place].replace(value).is_some() {
            return Err(pair[0].error(format!("the action has `{key}` twice")));
        }
    }

    let [parameters, precondition, effect] = values;
    let mut scope = Scope::new(domain, &domain.constants);
    let parameters = parameters.map_or(Ok(&[][..]), |it| it.list("variables in brackets"))?;
    let mut schema = Schema {
        arity: scope.declare(parameters)?.len(),
        precondition: precondition.map_or(Ok(Formula::TRUE), |it| scope.condition(it, true))?,
        variables: Vec::new(),
        literals: Vec::new(),
        effects: Vec::new(),
        fixed_cost: 0,
        cost_terms: Vec::new(),
    };
    effect.map_or(Ok(()), |effect| scope.effects(effect, &mut schema))?;
    schema.variables = scope.variables;
    for (atom, _) in schema.effects.iter().flat_map(|it| &it.literals).chain(&schema.literals) {
        domain.predicates[atom.symbol as usize].kind = Kind::Fluent;
    }
    domain.schemas.insert(name.into(), schema);
    Ok(())
}

/// Orders the derived predicates, so that each is settled before a rule asks whether it is false
/// (Thiébaux, Hoffmann and Nebel, 2005).
fn stratify(domain: &mut Domain) -> Result<(), InputError> {
    let mut graph = petgraph::Graph::<(), (bool, usize)>::new();
    let nodes = Vec::from_iter(domain.predicates.iter().map(|_| graph.add_node(())));
    for axiom in &domain.axioms {
        axiom.body.each_literal(&mut |atom, is_true| {
            let (from, to) = (nodes[axiom.head.symbol as usize], nodes[atom.symbol as usize]);
            graph.add_edge(from, to, (is_true, axiom.line));
        });
    }
    // A component comes after those that it depends on.
    for (component, stratum) in petgraph::algo::kosaraju_scc(&graph).iter().zip(0..) {
        for node in component {
            if let Kind::Derived { stratum: own } = &mut domain.predicates[node.index()].kind {
                *own = stratum;
            }
        }
    }
    for edge in graph.raw_edges() {
        let [head, used] = [edge.source(), edge.target()].map(|node| node.index() as u32);
        if let (false, line) = edge.weight
            && domain.kind(head) == domain.kind(used)
        {
            let name = quoted(name_in(&domain.predicates, used));
            let cause = format!("the derived predicate {name} depends on its own negation");
            return Err(InputError::new(line, cause));
        }
    }
    Ok(())
}
