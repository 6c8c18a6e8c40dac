//! An automaton that rules out redundant move sequences (Taylor and Korf, 1993).
//!
//! A sequence is redundant if one with the same effect is cheaper, or as cheap and earlier in move
//! order. The first of the cheapest solutions holds no such sequence, or replacing it would give an
//! earlier one. So the automaton never changes a depth-first search's answer, however much it knows.

use super::StateSet;
use crate::{
    Action, Cost, Monitor, Puzzle, Solver, State,
    group::Permutation,
    rules::{
        boxed::{BoxedRules, BoxedState, successor},
        outlined,
    },
};

/// For each of its states, the moves that may follow and the states after them. It starts in 0.
pub(crate) struct Sequences<A> {
    allowed: Vec<Vec<(A, u32)>>,
}

/// A sequence that is not redundant, as a node of the trie of them.
struct Word {
    parent: usize,
    /// The longest proper suffix that is a word too.
    suffix: usize,
    cost: Cost,
    length: usize,
    effect: u32,
    /// Whether a shortest redundant sequence begins with it. Otherwise its suffix can stand for it.
    matters: bool,
}

impl<A: Action> Sequences<A> {
    /// The automaton that trying about `budget` sequences gives, if the puzzle's moves are uniform.
    pub(crate) fn find<P: Puzzle<Action = A>>(puzzle: &P, budget: usize) -> Option<Self> {
        let root = puzzle.reference_state()?;
        let moves = outlined::actions(puzzle, &root);
        let mut allowed = Vec::new();
        for steps in &automaton_of(puzzle, BoxedState::new(root), budget)? {
            allowed
                .push(steps.iter().map(|&(place, next)| (moves.as_slice()[place], next)).collect());
        }
        Some(Self { allowed })
    }

    #[inline(always)]
    pub(crate) fn allowed(&self, state: u32) -> &[(A, u32)] {
        &self.allowed[state as usize]
    }
}

impl Sequences<u16> {
    /// The same for moves that cost 1 and have these `effects`, of which there is at least one.
    pub(crate) fn of_permutations(effects: &[Permutation], budget: usize) -> Self {
        const MAX_BYTES: usize = 32 << 20;
        let (unlimited, size) = (Solver::new(), effects[0].0.len());
        let monitor = Monitor::new(&unlimited);
        let mut known = StateSet::new(&monitor);
        known.insert(Permutation::identity(size).0).expect("memory has no limit");
        let budget = budget.min(MAX_BYTES / (2 * size + 2 * size_of::<Word>()));
        let automaton = automaton(&vec![1; effects.len()], budget, &mut |effect, place| {
            let next = effects[place].rearranged(known.get(effect));
            known.insert(next).expect("memory has no limit").0
        });
        let narrowed = |steps: &Vec<_>| steps.iter().map(|&(it, next)| (it as u16, next)).collect();
        Self { allowed: automaton.expect("no move is free").iter().map(narrowed).collect() }
    }
}

/// For each state, the places of the moves that may follow, and the states after them.
type Automaton = Vec<Vec<(usize, u32)>>;

fn automaton_of(puzzle: &dyn BoxedRules, root: BoxedState, budget: usize) -> Option<Automaton> {
    const MAX_BYTES: usize = 8 << 20;
    let moves = puzzle.actions(&root);
    let costs: Vec<_> = moves.iter().map(|action| puzzle.cost(&root, action)).collect();
    let bytes_each = 2 * root.heap_bytes() + 2 * size_of::<Word>();
    let unlimited = Solver::new();
    let monitor = Monitor::new(&unlimited);
    let mut effects = StateSet::new(&monitor);
    effects.insert(root).ok()?;
    automaton(&costs, budget.min(MAX_BYTES / bytes_each), &mut |effect, place| {
        let next = successor(puzzle, effects.get(effect), &moves[place]);
        effects.insert(next).expect("memory has no limit").0
    })
}

/// [`Sequences`] of moves that are known by their places and `costs`. Effects are numbered as they
/// come, from 0 for no move, and `after` gives that of an effect and one more move.
fn automaton(
    costs: &[Cost],
    budget: usize,
    after: &mut dyn FnMut(u32, usize) -> u32,
) -> Option<Automaton> {
    // A free move could make a sequence its own beginning's twin, which no order settles.
    if costs.is_empty() || costs.contains(&0) {
        return None;
    }
    let mut words =
        vec![Word { parent: 0, suffix: 0, cost: 0, length: 0, effect: 0, matters: true }];
    let mut first_with = vec![0];
    // For each word that was extended, the longest suffix that is a word after each move.
    let mut steps: Vec<Vec<Option<usize>>> = Vec::new();
    while steps.len() < words.len() && steps.len() * costs.len() <= budget {
        let parent = steps.len();
        let step = |(place, &cost): (usize, &Cost)| {
            let suffix = if parent == 0 { 0 } else { steps[words[parent].suffix][place]? };
            let effect = after(words[parent].effect, place);
            let cost = words[parent].cost.saturating_add(cost);
            let length = words[parent].length + 1;
            first_with.resize(first_with.len().max(effect as usize + 1), words.len());
            let twin = words.get(first_with[effect as usize]);
            // Words of one length come in move order.
            if twin.is_some_and(|it| it.cost < cost || (it.cost, it.length) == (cost, length)) {
                let mut prefix = parent;
                while !std::mem::replace(&mut words[prefix].matters, true) {
                    prefix = words[prefix].parent;
                }
                return None;
            }
            words.push(Word { parent, suffix, cost, length, effect, matters: false });
            Some(words.len() - 1)
        };
        let row = costs.iter().enumerate().map(step).collect();
        steps.push(row);
    }

    let (mut numbers, mut kept) = (Vec::new(), Vec::new());
    for (word, &Word { suffix, matters, .. }) in words.iter().enumerate() {
        numbers.push(if matters { kept.len() as u32 } else { numbers[suffix] });
        kept.extend(matters.then_some(word));
    }
    let allowed = |word: usize| {
        steps[word]
            .iter()
            .enumerate()
            .filter_map(|(place, &next)| Some((place, numbers[next?])))
            .collect()
    };
    Some(kept.into_iter().map(allowed).collect())
}
