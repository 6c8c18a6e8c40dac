//! Random small tasks that use every part of the language.

use statewalk_core::{Rng, rand::RngExt};

/// The predicates, with their arities. No action changes the first two.
const STATIC: usize = 2;
const BASIC: usize = 7;
const PREDICATES: [(&str, usize); 9] = [
    ("near", 2),
    ("heavy", 1),
    ("p", 0),
    ("q", 0),
    ("lit", 1),
    ("wet", 1),
    ("on", 2),
    ("d", 1),
    ("e", 0),
];
/// `none` has no object.
const TYPES: [&str; 4] = ["ball", "box", "(either ball box)", "none"];
const OBJECTS: [&str; 3] = ["k", "a", "b"];

/// The text of a domain, and of a problem for it.
#[doc(hidden)]
pub fn task(rng: &mut Rng) -> (String, String) {
    let richness = rng.random_range(0..4);
    let mut writer =
        Writer { rng, richness, terms: vec!["k".to_owned()], negatable: PREDICATES.len() };
    (writer.domain(), writer.problem())
}

struct Writer<'a> {
    rng: &'a mut Rng,
    /// From 0 for STRIPS to 3, with axioms.
    richness: u32,
    /// The objects and the variables in scope.
    terms: Vec<String>,
    /// The predicates before this one may be negated.
    negatable: usize,
}

impl Writer<'_> {
    fn domain(&mut self) -> String {
        let declared =
            PREDICATES.map(|(name, arity)| format!("({name}{})", &" ?x ?y"[..3 * arity]));
        let mut text = format!(
            "(define (domain random)\n (:types ball box - thing none)\n (:constants k - ball)\n \
             (:predicates {})\n (:functions (total-cost) (weight ?x))\n",
            declared.join(" ")
        );
        self.negatable = BASIC;
        for _ in 0..2 {
            text += &self.with_variables(1, |it, list| {
                format!(" (:derived (d {list}) {})\n", it.condition(2, BASIC + 1, true))
            });
        }
        self.negatable = BASIC + 1;
        text += &format!(" (:derived (e) {})\n", self.condition(2, BASIC + 2, true));
        self.negatable = PREDICATES.len();
        for number in 0..self.rng.random_range(4..9) {
            let arity = self.rng.random_range(0..6u32).div_ceil(3) as usize;
            text += &self.with_variables(arity, |it, list| it.action(number, list));
        }
        text + ")"
    }

    fn action(&mut self, number: usize, parameters: &str) -> String {
        let precondition = self.several(0..3, |it| it.usual_condition());
        let effects = self.several(1..4, |it| it.effect(2));
        let cost = match self.rng.random_range(0..4) {
            0 => format!("(weight {})", self.term()),
            cost => (cost * cost - 1).to_string(),
        };
        format!(
            " (:action act{number} :parameters ({parameters})\n  :precondition (and {precondition})\n  \
             :effect (and {effects} (increase (total-cost) {cost})))\n"
        )
    }

    fn problem(&mut self) -> String {
        self.terms = OBJECTS.map(str::to_owned).into();
        let atoms = self.several(4..12, |it| it.atom(0..STATIC))
            + &self.several(0..4, |it| it.atom(STATIC..BASIC));
        let weights = OBJECTS.map(|object| match self.rng.random_range(0..8) {
            0 => String::new(),
            weight => format!("(= (weight {object}) {})", weight - 1),
        });
        let goal = self.several(2..5, |it| {
            if it.rng.random_ratio(1, 4) { it.usual_condition() } else { it.atom(STATIC..BASIC) }
        });
        let metric = if self.rng.random() { "(:metric minimize (total-cost))" } else { "" };
        format!(
            "(define (problem random) (:domain random)\n (:objects a - box b - thing)\n \
             (:init {atoms} {})\n (:goal (and {goal})) {metric})",
            weights.join(" ")
        )
    }

    fn several(
        &mut self,
        counts: std::ops::Range<u32>,
        write: impl Fn(&mut Self) -> String,
    ) -> String {
        Vec::from_iter((0..self.rng.random_range(counts)).map(|_| write(self))).join(" ")
    }

    /// Gives `write` the list of so many new variables, which are in scope meanwhile.
    fn with_variables(
        &mut self,
        count: usize,
        write: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let (before, mut list) = (self.terms.len(), Vec::new());
        for number in before..before + count {
            self.terms.push(format!("?v{number}"));
            let types = if self.rng.random_ratio(1, 4) { &TYPES[..] } else { &["object", "thing"] };
            list.push(format!("?v{number} - {}", types[self.rng.random_range(0..types.len())]));
        }
        let text = write(self, &list.join(" "));
        self.terms.truncate(before);
        text
    }

    /// The later terms are the likelier.
    fn term(&mut self) -> String {
        let [one, other] = [(); 2].map(|()| self.rng.random_range(0..self.terms.len()));
        self.terms[one.max(other)].clone()
    }

    fn atom(&mut self, predicates: std::ops::Range<usize>) -> String {
        let (name, arity) = PREDICATES[self.rng.random_range(predicates)];
        (0..arity).fold(format!("({name}"), |text, _| text + " " + &self.term()) + ")"
    }

    fn usual_condition(&mut self) -> String {
        let known = if self.richness == 3 { PREDICATES.len() } else { BASIC };
        self.condition(self.richness.min(2), known, true)
    }

    /// One on the first `known` predicates. Unless it `is_positive`, it stands under a negation.
    fn condition(&mut self, depth: u32, known: usize, is_positive: bool) -> String {
        let part = |it: &mut Self, is_positive| it.condition(depth - 1, known, is_positive);
        match self.rng.random_range(0..if depth == 0 { 5 } else { 13 }) {
            0..5 => self.atom(0..if is_positive { known } else { known.min(self.negatable) }),
            5 => format!("(= {} {})", self.term(), self.term()),
            6 | 7 => format!("(not {})", part(self, !is_positive)),
            8 => format!("(and {} {})", part(self, is_positive), part(self, is_positive)),
            9 => format!("(or {} {})", part(self, is_positive), part(self, is_positive)),
            10 => format!("(imply {} {})", part(self, !is_positive), part(self, is_positive)),
            choice => {
                let (keyword, count) =
                    (if choice == 11 { "exists" } else { "forall" }, self.rng.random_range(1..3));
                self.with_variables(count, |it, list| {
                    format!("({keyword} ({list}) {})", part(it, is_positive))
                })
            }
        }
    }

    fn effect(&mut self, depth: u32) -> String {
        let parts = |it: &mut Self| it.several(1..3, |it| it.effect(depth - 1));
        match self.rng.random_range(0..if depth == 0 || self.richness < 2 { 5 } else { 8 }) {
            0..3 => self.atom(STATIC..BASIC),
            3 | 4 => format!("(not {})", self.atom(STATIC..BASIC)),
            5 | 6 => format!("(when {} (and {}))", self.usual_condition(), parts(self)),
            _ => {
                self.with_variables(1, |it, list| format!("(forall ({list}) (and {}))", parts(it)))
            }
        }
    }
}
