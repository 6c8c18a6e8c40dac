//! PDDL by the book, straight from the text, with nothing of the crate. It reads only what `random_task`
//! writes, whose types and whose order of axioms it knows.

use std::collections::{BTreeMap, BTreeSet};

pub type State = BTreeSet<String>;
type Binding = BTreeMap<String, &'static str>;

#[derive(Clone, Default)]
struct Tree {
    word: String,
    items: Vec<Tree>,
}

impl Tree {
    fn parse(text: &str) -> Self {
        let mut open = vec![Self::default()];
        for word in text.replace('(', " ( ").replace(')', " ) ").split_whitespace() {
            let done = match word {
                "(" => {
                    open.push(Self::default());
                    continue;
                }
                ")" => open.pop().unwrap(),
                _ => Self { word: word.to_owned(), items: Vec::new() },
            };
            open.last_mut().unwrap().items.push(done);
        }
        open[0].items.remove(0)
    }

    fn head(&self) -> &str {
        self.items.first().map_or("", |it| &it.word)
    }

    fn sections(&self, keyword: &str) -> impl Iterator<Item = &[Tree]> {
        self.items.iter().filter(move |it| it.head() == keyword).map(|it| &it.items[1..])
    }

    fn ground(&self, binding: &Binding) -> String {
        let words = self.items.iter().map(|it| binding.get(&it.word).copied().unwrap_or(&it.word));
        format!("({})", Vec::from_iter(words).join(" "))
    }

    /// The objects of the type that this names.
    fn objects(&self) -> &'static [&'static str] {
        match &*self.word {
            "object" | "thing" => &["k", "a", "b"],
            "ball" => &["k"],
            "box" => &["a"],
            "none" => &[],
            _ => &["k", "a"],
        }
    }
}

/// All ways to add the variables of a list such as `?x - ball ?y - box` to a binding.
fn bindings(list: &[Tree], binding: &Binding) -> Vec<Binding> {
    let [variable, _, kind, rest @ ..] = list else { return vec![binding.clone()] };
    let with = |&object| {
        Binding::from_iter(binding.clone().into_iter().chain([(variable.word.clone(), object)]))
    };
    kind.objects().iter().flat_map(|object| bindings(rest, &with(object))).collect()
}

fn holds(formula: &Tree, binding: &Binding, state: &State) -> bool {
    let (parts, test) = (&formula.items[1..], |part| holds(part, binding, state));
    let instances =
        || bindings(&parts[0].items, binding).into_iter().map(|it| holds(&parts[1], &it, state));
    match formula.head() {
        "and" => parts.iter().all(test),
        "or" => parts.iter().any(test),
        "not" => !test(&parts[0]),
        "imply" => !test(&parts[0]) || test(&parts[1]),
        "forall" => instances().all(|it| it),
        "exists" => instances().any(|it| it),
        "=" => {
            let value = |term: &Tree| {
                binding.get(&term.word).map_or(term.word.clone(), |it| it.to_string())
            };
            value(&parts[0]) == value(&parts[1])
        }
        _ => state.contains(&formula.ground(binding)),
    }
}

#[derive(Default)]
struct Changes {
    adds: State,
    deletes: State,
    /// A number, or a function's term.
    cost: String,
}

fn collect(effect: &Tree, binding: &Binding, state: &State, changes: &mut Changes) {
    let parts = &effect.items[1..];
    match effect.head() {
        "and" => parts.iter().for_each(|part| collect(part, binding, state, changes)),
        "not" => _ = changes.deletes.insert(parts[0].ground(binding)),
        "when" if holds(&parts[0], binding, state) => collect(&parts[1], binding, state, changes),
        "when" => {}
        "forall" => bindings(&parts[0].items, binding)
            .iter()
            .for_each(|it| collect(&parts[1], it, state, changes)),
        "increase" if parts[1].items.is_empty() => changes.cost.clone_from(&parts[1].word),
        "increase" => changes.cost = parts[1].ground(binding),
        _ => _ = changes.adds.insert(effect.ground(binding)),
    }
}

pub struct Interpreter {
    domain: Tree,
    problem: Tree,
}

impl Interpreter {
    pub fn new(domain: &str, problem: &str) -> Self {
        Self { domain: Tree::parse(domain), problem: Tree::parse(problem) }
    }

    fn init(&self) -> impl Iterator<Item = &Tree> {
        self.problem.sections(":init").flatten()
    }

    pub fn start(&self) -> State {
        self.derive(
            self.init()
                .filter(|it| it.head() != "=")
                .map(|it| it.ground(&Binding::new()))
                .collect(),
        )
    }

    pub fn is_goal(&self, state: &State) -> bool {
        holds(&self.problem.sections(":goal").next().unwrap()[0], &Binding::new(), state)
    }

    fn derive(&self, mut state: State) -> State {
        state.retain(|atom| !atom.starts_with("(d ") && atom != "(e)");
        for predicate in ["d", "e"] {
            let mut size = usize::MAX;
            while std::mem::replace(&mut size, state.len()) != state.len() {
                for rule in self.domain.sections(":derived").filter(|it| it[0].head() == predicate)
                {
                    for binding in bindings(&rule[0].items[1..], &Binding::new()) {
                        if holds(&rule[1], &binding, &state) {
                            state.insert(
                                binding.values().fold(format!("({predicate}"), |a, b| a + " " + b)
                                    + ")",
                            );
                        }
                    }
                }
            }
        }
        state
    }

    fn cost(&self, term: &str) -> Option<u64> {
        if self.problem.sections(":metric").next().is_none() {
            return Some(1);
        }
        let mut values = self.init().filter(|it| it.head() == "=");
        let value = values.find(|it| it.items[1].ground(&Binding::new()) == term);
        value.map_or(term, |it| &it.items[2].word).parse().ok()
    }

    /// Every action by its name, with its result and its cost if it can be applied.
    pub fn actions(&self, state: &State) -> BTreeMap<String, Option<(State, u64)>> {
        let mut all = BTreeMap::new();
        for action in self.domain.sections(":action") {
            let [name, _, parameters, _, precondition, _, effect] = action else {
                panic!("an action has all keys")
            };
            for binding in bindings(&parameters.items, &Binding::new()) {
                let outcome = holds(precondition, &binding, state).then(|| {
                    let mut changes = Changes::default();
                    collect(effect, &binding, state, &mut changes);
                    Some((
                        self.derive(&(state - &changes.deletes) | &changes.adds),
                        self.cost(&changes.cost)?,
                    ))
                });
                all.insert(
                    binding.values().fold(format!("({}", name.word), |a, b| a + " " + b) + ")",
                    outcome.flatten(),
                );
            }
        }
        all
    }
}
