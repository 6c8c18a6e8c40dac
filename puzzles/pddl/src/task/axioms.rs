//! Ground axioms, and their evaluation.

use petgraph::{Graph, algo::kosaraju_scc, graph::NodeIndex};
use smallvec::SmallVec;

use super::{Facts, Ground, Literal, Test};
use crate::lists::Lists;

/// Rules, each of which makes its head true where its body holds.
#[derive(Default)]
pub(crate) struct GroundAxioms {
    pub(crate) heads: Vec<u32>,
    pub(crate) bodies: Lists<Test>,
}

/// The order in which axioms are evaluated. Derived facts that depend on each other form a component, and
/// a component is settled before any that depends on it.
pub(crate) struct Strata {
    /// That of each fact, or `None` for one that is not derived.
    pub(crate) components: Vec<Option<u32>>,
    /// The axioms of each fact.
    pub(crate) axioms: Lists<u32>,
    /// In order, the axioms that can hold while all facts of their own component are false.
    entries: Vec<u32>,
    /// For each fact, the axioms of its own component that ask for it.
    watchers: Lists<u32>,
}

impl Strata {
    /// Unless it `derives_all`, a fact stays false if no action and no goal depends on it.
    pub(crate) fn new(ground: &Ground, derives_all: bool) -> Self {
        let (GroundAxioms { heads, bodies }, first) = (&ground.axioms, ground.basic_facts);
        let facts = ground.atoms.len();
        let axioms = Lists::grouped(facts, heads.iter().copied().zip(0..));
        let wanted =
            if derives_all { (0..bodies.len()).collect() } else { axioms_in_use(ground, &axioms) };
        // Each axiom with a derived fact of its body.
        let mut uses = Vec::new();
        for &axiom in &wanted {
            ground.disjunctions.each_literal(&bodies[axiom], &mut |literal| {
                uses.extend((literal.fact() >= first).then_some((axiom, literal.fact())));
            });
        }
        let mut graph = Graph::<(), ()>::new();
        (first..facts).for_each(|_| _ = graph.add_node(()));
        let node = |fact: u32| NodeIndex::from(fact - first);
        graph.extend_with_edges(
            uses.iter().map(|&(axiom, fact)| (node(heads[axiom as usize]), node(fact))),
        );
        let mut components = vec![None; facts as usize];
        for (nodes, component) in kosaraju_scc(&graph).iter().zip(0..) {
            nodes
                .iter()
                .for_each(|node| components[first as usize + node.index()] = Some(component));
        }

        let component_of = |axiom: u32| components[heads[axiom as usize] as usize];
        let is_own = |axiom: u32, fact: u32| components[fact as usize] == component_of(axiom);
        let is_entry = |&axiom: &u32| {
            !bodies[axiom]
                .iter()
                .any(|test| test.literal().is_ok_and(|it| is_own(axiom, it.fact())))
        };
        let mut entries = Vec::from_iter(wanted.iter().copied().filter(is_entry));
        entries.sort_by_key(|&axiom| component_of(axiom));
        uses.retain(|&(axiom, fact)| is_own(axiom, fact));
        Self {
            watchers: Lists::grouped(facts, uses.iter().map(|&(axiom, fact)| (fact, axiom))),
            axioms,
            entries,
            components,
        }
    }

    /// Sets the derived facts of `state` from the others.
    pub(crate) fn derive(&self, ground: &Ground, state: &mut Facts) {
        state.truncate(ground.basic_facts);
        let mut derived = SmallVec::<[u32; 64]>::new();
        for &entry in &self.entries {
            fire(entry, ground, state, &mut derived);
            while let Some(fact) = derived.pop() {
                for &axiom in &self.watchers[fact] {
                    fire(axiom, ground, state, &mut derived);
                }
            }
        }
    }
}

/// The `axioms` of the facts that an action or the goal asks for, and of those that these ask for.
fn axioms_in_use(ground: &Ground, axioms: &Lists<u32>) -> Vec<u32> {
    let (mut in_use, mut is_asked) = (Vec::new(), vec![false; axioms.len() as usize]);
    let mut ask = |condition: &[Test], in_use: &mut Vec<u32>| {
        ground.disjunctions.each_literal(condition, &mut |literal| {
            if !std::mem::replace(&mut is_asked[literal.fact() as usize], true) {
                in_use.extend(&axioms[literal.fact()]);
            }
        });
    };
    let conditions = ground.actions.preconditions.iter().chain(ground.actions.conditions.iter());
    conditions.chain([&ground.goal[..]]).for_each(|condition| ask(condition, &mut in_use));
    let mut next = 0;
    while let Some(&axiom) = in_use.get(next) {
        ask(&ground.axioms.bodies[axiom], &mut in_use);
        next += 1;
    }
    in_use
}

/// Makes the head of `axiom` true if its body holds, and adds it to `derived` if that is new.
#[inline(always)]
fn fire(axiom: u32, ground: &Ground, state: &mut Facts, derived: &mut SmallVec<[u32; 64]>) {
    let head = ground.axioms.heads[axiom as usize];
    if !state.has(head) && ground.disjunctions.holds(&ground.axioms.bodies[axiom], state) {
        state.set(Literal::new(head, true));
        derived.push(head);
    }
}
