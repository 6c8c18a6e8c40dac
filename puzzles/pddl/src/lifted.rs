//! A domain and a problem as they were written, with numbers in place of names.

use ahash::RandomState;
use indexmap::{IndexMap, IndexSet};
use smallvec::SmallVec;
use statewalk_core::Cost;

/// Objects in a row. A ground atom has its predicate first.
pub(crate) type Tuple = SmallVec<[u32; 4]>;
/// Declarations by their names. The number of each is its place.
pub(crate) type Named<T> = IndexMap<Box<str>, T, RandomState>;
/// The types of which something has any one.
pub(crate) type Types = SmallVec<[u32; 2]>;

/// The type of all objects.
pub(crate) const OBJECT: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    /// By its place among those of its action, axiom or goal.
    Variable(u32),
    Object(u32),
}

impl Term {
    #[inline]
    pub(crate) fn value(self, binding: &[u32]) -> u32 {
        match self {
            Self::Variable(variable) => binding[variable as usize],
            Self::Object(object) => object,
        }
    }

    pub(crate) fn variable(self) -> Option<u32> {
        match self {
            Self::Variable(variable) => Some(variable),
            Self::Object(_) => None,
        }
    }
}

/// A predicate or a function, and its arguments.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Atom {
    pub(crate) symbol: u32,
    pub(crate) terms: SmallVec<[Term; 2]>,
}

impl Atom {
    #[inline]
    pub(crate) fn ground(&self, binding: &[u32]) -> Tuple {
        let mut tuple = Tuple::with_capacity(1 + self.terms.len());
        tuple.push(self.symbol);
        self.terms.iter().for_each(|term| tuple.push(term.value(binding)));
        tuple
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = u32> {
        self.terms.iter().filter_map(|term| term.variable())
    }
}

/// `and` with `forall`, or `or` with `exists`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    All,
    Any,
}

impl Need {
    pub(crate) fn dual(self) -> Self {
        if self == Self::All { Self::Any } else { Self::All }
    }
}

/// A condition in negation normal form. A flag says whether an atom is to be true.
#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Literal(Atom, bool),
    Equal([Term; 2], bool),
    Junction(Need, Vec<Formula>),
    Quantified(Need, u32, Box<Formula>),
}

impl Formula {
    pub(crate) const TRUE: Self = Self::Junction(Need::All, Vec::new());

    /// Joins `parts` without nesting like in like. Literals come first, as they are quickest to decide.
    pub(crate) fn junction(need: Need, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Junction(inner, parts) if inner == need => flat.extend(parts),
                part => flat.push(part),
            }
        }
        flat.sort_by_key(|part| matches!(part, Self::Junction(..) | Self::Quantified(..)));
        if flat.len() == 1 { flat.remove(0) } else { Self::Junction(need, flat) }
    }

    /// Quantifies only the parts of `body` that have the variable. Grounding can then decide the others
    /// once, and not for every object.
    pub(crate) fn quantified(need: Need, variable: u32, body: Self) -> Self {
        let parts = match body {
            Self::Junction(inner, parts) if inner == need.dual() => parts,
            body => vec![body],
        };
        let (inside, mut outside): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| part.mentions(variable));
        outside.push(Self::Quantified(need, variable, Self::junction(need.dual(), inside).into()));
        Self::junction(need.dual(), outside)
    }

    /// Its parts if it is a junction of this kind, or else itself.
    pub(crate) fn parts(&self, need: Need) -> &[Self] {
        match self {
            Self::Junction(own, parts) if *own == need => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn mentions(&self, variable: u32) -> bool {
        match self {
            Self::Literal(atom, _) => atom.terms.contains(&Term::Variable(variable)),
            Self::Equal(terms, _) => terms.contains(&Term::Variable(variable)),
            Self::Junction(_, parts) => parts.iter().any(|part| part.mentions(variable)),
            Self::Quantified(_, _, body) => body.mentions(variable),
        }
    }

    pub(crate) fn each_literal(&self, visit: &mut impl FnMut(&Atom, bool)) {
        match self {
            Self::Literal(atom, is_true) => visit(atom, *is_true),
            Self::Equal(..) => {}
            Self::Junction(_, parts) => parts.iter().for_each(|part| part.each_literal(visit)),
            Self::Quantified(_, _, body) => body.each_literal(visit),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: Box<str>,
    pub(crate) types: Types,
}

/// For all values of the `variables` that meet the `condition`, these atoms become true or false.
#[derive(Debug)]
pub(crate) struct Effect {
    pub(crate) variables: Vec<u32>,
    pub(crate) condition: Formula,
    pub(crate) literals: Vec<(Atom, bool)>,
}

/// An action with parameters.
#[derive(Debug)]
pub(crate) struct Schema {
    /// The parameters come first, and then the quantified variables.
    pub(crate) variables: Vec<Variable>,
    pub(crate) arity: usize,
    pub(crate) precondition: Formula,
    /// The effects with no condition and no quantifier, and then the others.
    pub(crate) literals: Vec<(Atom, bool)>,
    pub(crate) effects: Vec<Effect>,
    /// It costs the sum of this number and of these functions' values.
    pub(crate) fixed_cost: Cost,
    pub(crate) cost_terms: Vec<Atom>,
}

/// A rule for a derived predicate, whose arguments are the first variables.
#[derive(Debug)]
pub(crate) struct Axiom {
    pub(crate) head: Atom,
    pub(crate) variables: Vec<Variable>,
    pub(crate) body: Formula,
    pub(crate) line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// No action changes it.
    Static,
    Fluent,
    /// Axioms give it, after all predicates of a lower stratum.
    Derived {
        stratum: u32,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub(crate) parameters: Vec<Types>,
    pub(crate) kind: Kind,
}

#[derive(Debug, Default)]
pub(crate) struct Domain {
    pub(crate) name: Box<str>,
    /// Each with its ancestors in order, among which are itself and `object`.
    pub(crate) types: Named<Types>,
    /// Each with the types that it was declared to have.
    pub(crate) constants: Named<Types>,
    pub(crate) predicates: Named<Symbol>,
    pub(crate) functions: Named<Symbol>,
    pub(crate) schemas: Named<Schema>,
    pub(crate) axioms: Vec<Axiom>,
    /// As it was written.
    pub(crate) text: Box<str>,
}

impl Domain {
    pub(crate) fn kind(&self, predicate: u32) -> Kind {
        self.predicates[predicate as usize].kind
    }

    /// Whether an object that was declared with the `own` types has one of the `wanted`.
    pub(crate) fn fits(&self, own: &[u32], wanted: &[u32]) -> bool {
        let is_a = |own: u32, wanted: &u32| self.types[own as usize].binary_search(wanted).is_ok();
        own.iter().any(|&own| wanted.iter().any(|wanted| is_a(own, wanted)))
    }
}

#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) name: Box<str>,
    /// The domain's constants come first.
    pub(crate) objects: Named<Types>,
    pub(crate) init: IndexSet<Tuple, RandomState>,
    pub(crate) values: IndexMap<Tuple, Cost, RandomState>,
    pub(crate) goal: Formula,
    pub(crate) goal_variables: Vec<Variable>,
    /// Whether it asks for the least total cost. Otherwise every action costs 1.
    pub(crate) has_metric: bool,
    /// As it was written.
    pub(crate) text: Box<str>,
}

pub(crate) fn name_in<T>(named: &Named<T>, number: u32) -> &str {
    named.get_index(number as usize).map_or("", |(name, _)| name)
}
