//! A puzzle and a heuristic that answer every method from tables.

use std::{
    any::Any,
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use statewalk_core::{
    Advisor, Backward, Cost, Dominance, Evaluation, Features, FirstSolution, Group, Guarantee,
    Heuristic, Jumps, Macros, Objective, Packing, Pieces, Properties, Puzzle, Regression,
    Resources, Simplification, Solvability, Symmetry,
};

use super::{
    features::{Description, Guesser},
    regression::Spread,
    stickers::Stickers,
    tokens::Tokens,
};
use crate::network::Network;

/// A move keeps its name from state to state, so that moves can commute and undo each other.
pub type Label = usize;

/// The start is state 0. Knowledge that the tables lack is not offered.
#[derive(Clone, Debug, Default)]
pub struct Tabular {
    /// For each state, in the order of `actions`: a move, the state after it, and its cost.
    pub arcs: Vec<Vec<(Label, usize, Cost)>>,
    pub goals: Vec<usize>,
    pub undo: Vec<Option<Label>>,
    pub forced: Vec<Option<Label>>,
    /// The state before two moves that are left out, and those moves.
    pub swaps: BTreeSet<(usize, Label, Label)>,
    /// A state, a last move, and a move that is not needed after it.
    pub detours: BTreeSet<(usize, Label, Label)>,
    /// The jump of each move of each state, or none at all.
    pub jumps: BTreeMap<(usize, Label), Option<(usize, Cost)>>,
    pub dead_ends: BTreeSet<usize>,
    pub solvability: Option<Solvability>,
    pub is_acyclic: bool,
    /// Each state's features, and what it owes.
    pub standings: Vec<([u64; 2], Cost)>,
    pub keeps_swaps: bool,
    pub has_ranks: bool,
    pub has_unrank: bool,
    pub is_undirected: bool,
    pub predecessors: OnceLock<Vec<Vec<(usize, Cost)>>>,
    /// For each symmetry, the image of each state.
    pub images: Vec<Vec<usize>>,
    pub tokens: Option<Tokens>,
    pub stickers: Option<Stickers>,
    pub reference_state: Option<usize>,
    /// For each state, the arcs that are legal but not among `actions`.
    pub hidden: Vec<Vec<(Label, usize, Cost)>>,
    pub progress: Vec<u64>,
    /// Each state's key, and what it has spent.
    pub resources: Vec<(u8, [i64; 2])>,
    /// How many of the two resources count.
    pub resource_count: usize,
    /// The loss that is still to come in each state, in hundredths. Values follow from the costs.
    pub potentials: Vec<i64>,
    pub maximises: bool,
    /// The move that the first solution plays in each state.
    pub first_moves: Vec<Option<Label>>,
    pub description: Description,
    /// The simplified state of each state.
    pub simplified: Vec<usize>,
    pub simplified_goals: Vec<usize>,
    pub spread: Option<Spread>,
}

impl Tabular {
    /// The state after `label`, and its cost, if it is open.
    pub fn step(&self, state: usize, label: Label) -> Option<(usize, Cost)> {
        self.legal(state).find(|arc| arc.0 == label).map(|(_, head, cost)| (head, cost))
    }

    pub fn legal(&self, state: usize) -> impl Iterator<Item = (Label, usize, Cost)> {
        self.hidden.get(state).into_iter().flatten().chain(&self.arcs[state]).copied()
    }

    /// The value of a loss of so many hundredths.
    pub fn value_of(&self, loss: i64) -> f64 {
        loss as f64 / if self.maximises { -100.0 } else { 100.0 }
    }

    /// The value of a solution from `state` that has this cost.
    pub fn value_from(&self, state: usize, cost: Cost) -> Option<f64> {
        Some(self.value_of(self.potentials.get(state)? + cost as i64))
    }

    /// For each state, those before it and the costs.
    pub fn reversed(&self) -> &Vec<Vec<(usize, Cost)>> {
        self.predecessors.get_or_init(|| {
            let mut all = vec![Vec::new(); self.arcs.len()];
            for (tail, arcs) in self.arcs.iter().enumerate() {
                arcs.iter().for_each(|&(_, head, cost)| all[head].push((tail, cost)));
            }
            all
        })
    }

    /// The bare graph, for Dijkstra's algorithm.
    pub fn network(&self) -> Network {
        let arcs =
            (0..self.arcs.len()).map(|it| self.legal(it).map(|arc| (arc.1, arc.2)).collect());
        Network {
            arcs: arcs.collect(),
            goals: self.goals.clone(),
            solvability: Solvability::Unknown,
        }
    }
}

impl Puzzle for Tabular {
    type State = usize;
    type Action = Label;

    fn start(&self) -> usize {
        0
    }

    fn is_goal(&self, state: &usize) -> bool {
        self.goals.contains(state)
    }

    fn actions(&self, &state: &usize) -> impl Iterator<Item = Label> {
        self.arcs[state].iter().map(|arc| arc.0)
    }

    fn apply(&self, state: &mut usize, label: Label) {
        *state = self.step(*state, label).expect("only open moves are played").0;
    }

    fn cost(&self, &state: &usize, label: Label) -> Cost {
        self.step(state, label).expect("only open moves are priced").1
    }

    fn objective(&self) -> Option<&impl Objective<usize, Label>> {
        (!self.potentials.is_empty()).then_some(self)
    }

    fn legal_actions(&self, &state: &usize) -> impl Iterator<Item = Label> {
        self.legal(state).map(|arc| arc.0)
    }

    fn progress(&self, &state: &usize) -> Option<u64> {
        self.progress.get(state).copied()
    }

    fn resources(&self) -> Option<&impl Resources<usize>> {
        (!self.resources.is_empty()).then_some(self)
    }

    fn undo(&self, label: Label) -> Option<Label> {
        *self.undo.get(label)?
    }

    fn forced(&self, &state: &usize) -> Option<Label> {
        *self.forced.get(state)?
    }

    fn is_better_swapped(&self, previous: &usize, last: Label, state: &usize, next: Label) -> bool {
        assert_eq!(self.step(*previous, last).map(|step| step.0), Some(*state));
        self.swaps.contains(&(*previous, last, next))
    }

    fn actions_after(&self, state: &usize, last: Option<Label>) -> impl Iterator<Item = Label> {
        let is_needed = move |&next: &Label| {
            last.is_none_or(|last| !self.detours.contains(&(*state, last, next)))
        };
        self.actions(state).filter(is_needed)
    }

    fn is_dead_end(&self, state: &usize) -> bool {
        self.dead_ends.contains(state)
    }

    fn solvability(&self) -> Solvability {
        self.solvability.unwrap_or(Solvability::Unknown)
    }

    fn is_acyclic(&self) -> bool {
        self.is_acyclic
    }

    fn packing(&self) -> impl Packing<usize> {
        self
    }

    fn dominance(&self) -> Option<impl Dominance<usize>> {
        (!self.standings.is_empty()).then_some(self)
    }

    fn backward(&self) -> Option<&impl Backward<usize>> {
        Some(self)
    }

    fn pieces(&self) -> Option<&impl Pieces<usize>> {
        self.tokens.as_ref()
    }

    fn simplification(&self) -> Option<&impl Simplification<usize>> {
        (!self.simplified.is_empty()).then_some(self)
    }

    fn regression(&self) -> Option<&impl Regression<usize, Label>> {
        self.spread.as_ref()
    }

    fn symmetry(&self) -> Option<&impl Symmetry<usize>> {
        (!self.images.is_empty()).then_some(self)
    }

    fn first_solution(&self) -> Option<&impl FirstSolution<usize, Label>> {
        Some(self)
    }

    fn group(&self) -> Option<&impl Group<usize>> {
        // Its law needs all moves in every state, so none may be hidden.
        self.stickers.as_ref().filter(|it| self.arcs.iter().all(|arcs| arcs.len() == it.moves))
    }

    fn features(&self) -> Option<&impl Features<usize>> {
        (self.tokens.is_none() || !self.description.prefers_pieces).then_some(self)
    }

    fn macros(&self) -> Option<&impl Macros<usize, Label>> {
        (!self.description.macros.is_empty()).then_some(self)
    }

    fn jumps(&self) -> Option<&impl Jumps<usize, Label>> {
        (!self.jumps.is_empty()).then_some(self)
    }

    fn advisor(&self, _: u64) -> Option<impl Advisor<usize, Label>> {
        self.description.has_advisor.then_some(Guesser { puzzle: self, attempts: 0 })
    }

    fn reference_state(&self) -> Option<usize> {
        self.reference_state
    }
}

impl Objective<usize, Label> for Tabular {
    fn value(&self, &state: &usize, label: Label) -> f64 {
        let (head, cost) = self.step(state, label).expect("only open moves are valued");
        self.value_of(cost as i64 + self.potentials[state] - self.potentials[head])
    }

    fn maximises(&self) -> bool {
        self.maximises
    }

    fn bonus(&self, &goal: &usize) -> f64 {
        assert!(self.is_goal(&goal));
        self.value_of(self.potentials[goal])
    }

    fn best_to_come(&self, &state: &usize) -> f64 {
        assert!(!self.is_goal(&state));
        self.value_of(self.potentials[state])
    }

    fn decimals(&self) -> u32 {
        2
    }
}

/// The first so many of two numbers.
#[derive(Clone, Copy)]
pub struct Spent([i64; 2], usize);

impl AsRef<[i64]> for Spent {
    fn as_ref(&self) -> &[i64] {
        &self.0[..self.1]
    }
}

impl Resources<usize> for Tabular {
    type Key = u8;
    type Spent = Spent;

    fn key(&self, &state: &usize) -> u8 {
        self.resources[state].0
    }

    fn spent(&self, &state: &usize) -> Spent {
        Spent(self.resources[state].1, self.resource_count)
    }
}

impl Backward<usize> for Tabular {
    fn goals(&self) -> impl Iterator<Item = usize> {
        self.goals.iter().copied()
    }

    fn predecessors(&self, &state: &usize) -> Option<impl Iterator<Item = (usize, Cost)>> {
        (!self.is_undirected).then(|| self.reversed()[state].iter().copied())
    }
}

impl Symmetry<usize> for Tabular {
    fn count(&self) -> usize {
        self.images.len()
    }

    fn image(&self, &state: &usize, symmetry: usize) -> usize {
        assert!(self.tokens.as_ref().is_none_or(|it| it.is_whole(state) || it.keep_their_names));
        self.images[symmetry][state]
    }
}

impl Packing<usize> for &Tabular {
    type Packed = u32;

    fn pack(&self, &state: &usize) -> u32 {
        !(state as u32)
    }

    fn unpack(&self, &packed: &u32) -> usize {
        !packed as usize
    }

    fn ranks(&self) -> Option<usize> {
        self.has_ranks.then_some(self.arcs.len())
    }

    fn rank(&self, packed: &u32) -> usize {
        self.arcs.len() - 1 - self.unpack(packed)
    }

    fn unrank(&self, rank: usize) -> Option<u32> {
        self.has_unrank.then(|| self.pack(&(self.arcs.len() - 1 - rank)))
    }
}

impl Dominance<usize> for &Tabular {
    type Features = [u64; 2];

    fn features(&self, &state: &usize) -> [u64; 2] {
        self.standings[state].0
    }

    fn owed(&self, &state: &usize) -> Cost {
        self.standings[state].1
    }

    fn keeps_swaps(&self) -> bool {
        self.keeps_swaps
    }
}

/// A value for each state. It also tests what engines pass to its methods.
#[derive(Clone, Debug)]
pub struct Estimates {
    pub values: Vec<Cost>,
    pub guarantee: Guarantee,
    pub scale: Cost,
    pub batch_size: usize,
    pub prefers_batches: bool,
    pub toward_start: Option<Box<Estimates>>,
    /// The distances to go, or none.
    pub moves: Vec<u64>,
    /// The stronger bounds by which it refutes, or none.
    pub stronger: Vec<Cost>,
    /// The niche of each state, or none.
    pub niches: Vec<u64>,
    /// The states that preferred moves lead to.
    pub attractive: Vec<usize>,
}

impl Estimates {
    pub fn new(values: Vec<Cost>, guarantee: Guarantee) -> Self {
        Self {
            values,
            guarantee,
            scale: 1,
            batch_size: 8,
            prefers_batches: false,
            toward_start: None,
            moves: Vec::new(),
            stronger: Vec::new(),
            niches: Vec::new(),
            attractive: Vec::new(),
        }
    }
}

// A method that is left out here would be left out of the random puzzles.
#[deny(clippy::missing_trait_methods)]
impl Heuristic<Tabular> for Estimates {
    fn estimate(&self, _: &Tabular, &state: &usize) -> Cost {
        self.values[state]
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    fn update(
        &self,
        puzzle: &Tabular,
        &parent: &usize,
        before: Cost,
        label: Label,
        &child: &usize,
    ) -> Cost {
        assert_eq!(before, self.values[parent]);
        assert_eq!(puzzle.step(parent, label).map(|step| step.0), Some(child));
        self.values[child]
    }

    fn estimate_batch(&self, _: &Tabular, states: &[&usize], estimates: &mut [Cost]) {
        assert!(states.len() <= self.batch_size && states.len() == estimates.len());
        states.iter().zip(estimates).for_each(|(&&state, it)| *it = self.values[state]);
    }

    fn refute(&self, _: &Tabular, states: &[&usize], budgets: &[Cost], is_refuted: &mut [bool]) {
        assert!(states.len() <= self.batch_size);
        for ((&&state, &budget), is_refuted) in states.iter().zip(budgets).zip(is_refuted) {
            *is_refuted |= self.stronger.get(state).is_some_and(|&least| least > budget);
        }
    }

    fn properties(&self) -> Properties {
        Properties::default()
            .with_scale(self.scale)
            .with_batch_size(self.batch_size)
            .with_batches_preferred(self.prefers_batches)
            .with_incremental(self.batch_size % 2 == 1)
            .with_slow(self.batch_size == 4)
    }

    fn toward_start(&self, _: &Tabular) -> Option<Box<dyn Heuristic<Tabular>>> {
        Some(self.toward_start.clone()?)
    }

    fn estimate_with_preferred(
        &self,
        puzzle: &Tabular,
        &state: &usize,
        preferred: &mut Vec<Label>,
    ) -> Cost {
        let arcs = puzzle.arcs[state].iter();
        preferred.extend(
            arcs.filter(|arc| self.attractive.binary_search(&arc.1).is_ok()).map(|arc| arc.0),
        );
        self.values[state]
    }

    /// With niches, it gives a second estimate that depends on the path.
    fn evaluate(&self, puzzle: &Tabular, &state: &usize, evaluation: &mut Evaluation<Label>) {
        let estimate = self.estimate_with_preferred(puzzle, &state, evaluation.preferred());
        evaluation.add_estimate(estimate);
        if let Some(niche) = self.niches.get(state) {
            let [last, seen] = evaluation.take_history(2) else { unreachable!() };
            let is_child =
                |parent: u64| puzzle.arcs[parent as usize].iter().any(|it| it.1 == state);
            assert!(last.checked_sub(1).map_or(state == 0, is_child));
            (*last, *seen) = (state as u64 + 1, *seen | 1 << niche);
            let unseen = seen.count_zeros();
            evaluation.add_estimate(unseen.into());
        }
    }

    fn as_coset_table(&self) -> Option<&dyn Any> {
        None
    }

    fn niche(&self, _: &Tabular, &state: &usize) -> Option<u64> {
        self.niches.get(state).copied()
    }

    fn distance_to_go(&self, _: &Tabular, &state: &usize) -> Option<u64> {
        self.moves.get(state).copied()
    }
}
