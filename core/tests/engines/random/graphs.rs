//! Random rules: states, moves, costs and goals.

use std::ops::Range;

use statewalk_core::{
    Cost, Rng,
    rand::{RngExt, seq::SliceRandom},
};

use super::{
    puzzle::{Label, Tabular},
    stickers::Stickers,
    tokens::Tokens,
};

/// Rules, and for each state some bits that are a natural part of its features.
pub struct Graph {
    pub puzzle: Tabular,
    pub labels: usize,
    pub marks: Vec<u64>,
    pub costs: Range<Cost>,
}

/// The state after a move, if it is open.
type Rule = Box<dyn Fn(usize, Label) -> Option<usize>>;

impl Graph {
    /// Up to some hundred states.
    pub fn small(rng: &mut Rng) -> Self {
        match rng.random_range(0..17) / 2 {
            0 => Tokens::graph(rng),
            8 => Stickers::graph(rng),
            1 | 2 => Self::asymmetric(rng).in_copies(rng.random_range(2..=3), rng),
            _ => Self::asymmetric(rng),
        }
    }

    /// Copies of the graph, of which each is a turn of the others. Some moves change the copy.
    fn in_copies(self, copies: usize, rng: &mut Rng) -> Self {
        let Tabular { arcs, goals, .. } = &self.puzzle;
        let (states, are_uniform) = (0..arcs.len() * copies, rng.random());
        let mut shift = || rng.random_range(0..copies);
        let shifts: Vec<usize> = (0..arcs.len() * self.labels).map(|_| shift()).collect();
        let turned = |state: usize, by: usize| state / copies * copies + (state + by) % copies;
        let arcs_of = |state: usize| {
            let row = if are_uniform { 0 } else { state / copies * self.labels };
            let lift = |&(label, head, cost): &(Label, usize, Cost)| {
                (label, turned(head * copies, state + shifts[row + label]), cost)
            };
            arcs[state / copies].iter().map(lift).collect()
        };
        let puzzle = Tabular {
            arcs: states.clone().map(arcs_of).collect(),
            goals: states.clone().filter(|state| goals.contains(&(state / copies))).collect(),
            images: (0..copies)
                .map(|by| states.clone().map(|it| turned(it, by)).collect())
                .collect(),
            ..Tabular::default()
        };
        Self { puzzle, marks: states.map(|state| self.marks[state / copies]).collect(), ..self }
    }

    /// Up to 32 states.
    fn asymmetric(rng: &mut Rng) -> Self {
        // Rules clash where many paths tie, which chance alone seldom brings about.
        if rng.random_ratio(1, 4) {
            let (states, rule) = heap(1, rng);
            return Self::new(states, 3, &rule, 1..2, false, rng);
        }
        let labels = rng.random_range(2..=4);
        let (states, rule) = match rng.random_range(0..11) {
            8.. => shuffles(labels, rng),
            0..3 => tangle(labels, rng),
            3 | 4 => heap([1, -3][rng.random_range(0..2)], rng),
            5 => dials(labels, &[rng.random_range(2..5), rng.random_range(2..5), 2], rng),
            _ => floods(labels, rng),
        };
        // Unit costs, free moves, and costs on both sides of the open list's last bucket.
        let costs = [1..2, 1..2, 0..2, 0..2, 0..5, 1..4, 100..400, 0..1 << 40];
        let costs = costs[rng.random_range(0..costs.len())].clone();
        Self::new(states, labels, &rule, costs, rng.random(), rng)
    }

    /// Enough states to be shared among threads.
    pub fn large(rng: &mut Rng) -> Self {
        let (states, rule) = dials(12, &[5; 6], rng);
        Self::new(states, 12, &rule, 1..rng.random_range(2..4), rng.random(), rng)
    }

    fn new(
        states: usize,
        labels: usize,
        rule: &Rule,
        costs: Range<Cost>,
        has_holes: bool,
        rng: &mut Rng,
    ) -> Self {
        let prices: Vec<Cost> = (0..labels).map(|_| rng.random_range(costs.clone())).collect();
        // The share of arcs, in eighths, that have a cost of their own or are missing.
        let (repriced, missing) = ([0, 0, 1, 8][rng.random_range(0..4)], has_holes.into());
        let (mut order, reorders) = (Vec::from_iter((0..labels).rev()), rng.random_ratio(1, 4));
        let mut arcs = vec![Vec::new(); states];
        for (state, arcs) in arcs.iter_mut().enumerate() {
            if reorders || state == 0 && rng.random() {
                order.shuffle(rng);
            }
            for &label in &order {
                let own = rng.random_ratio(repriced, 8).then(|| rng.random_range(costs.clone()));
                let head = rule(state, label).filter(|_| !rng.random_ratio(missing, 8));
                arcs.extend(head.map(|head| (label, head, own.unwrap_or(prices[label]))));
            }
        }
        let mut goals = vec![states - 1];
        goals.extend(rng.random_ratio(1, 3).then(|| rng.random_range(0..states)));
        let mask = [0, 1, 3, 7, u64::MAX][rng.random_range(0..5)];
        let mark = |state| if mask == u64::MAX { state as u64 } else { rng.random::<u64>() & mask };
        let marks = (0..states).map(mark).collect();
        Self { puzzle: Tabular { arcs, goals, ..Tabular::default() }, labels, marks, costs }
    }
}

/// Arcs at random, or only to higher states.
fn tangle(labels: usize, rng: &mut Rng) -> (usize, Rule) {
    let (states, rises) = (rng.random_range(2..14), rng.random_ratio(1, 3));
    let heads: Vec<usize> = (0..states * labels).map(|_| rng.random_range(0..states)).collect();
    let rule = move |state, label| {
        Some(heads[state * labels + label]).filter(|&head| !rises || head > state)
    };
    (states, Box::new(rule))
}

/// Each move adds its own number, so all commute and many sums coincide.
fn heap(least: i32, rng: &mut Rng) -> (usize, Rule) {
    let (states, mut steps) = (rng.random_range(5..20), Vec::from_iter(least..7));
    steps.shuffle(rng);
    let rule = move |state: usize, label: Label| {
        state.checked_add_signed(steps[label] as isize).filter(|&head| head < states)
    };
    (states, Box::new(rule))
}

/// Each move turns one dial, up or down.
fn dials(labels: usize, sizes: &[usize], rng: &mut Rng) -> (usize, Rule) {
    let (sizes, wraps) = (sizes.to_vec(), labels <= 4 && rng.random());
    let states = sizes.iter().product();
    let dials = sizes.len().min(labels).min(rng.random_range(2..4).max(labels / 2));
    let used: usize = sizes[..dials].iter().product();
    let rule = move |state: usize, label: Label| {
        let (dial, is_up) = (label % dials, label < dials);
        let (unit, size) = (sizes[..dial].iter().product::<usize>(), sizes[dial]);
        let old = state / unit % size;
        let new = (old + if is_up { 1 } else { size - 1 }) % size;
        (wraps || (new > old) == is_up).then_some(state - old * unit + new * unit)
    };
    (used.min(states), Box::new(rule))
}

/// A state is an order of four cards, and a move shuffles them, or takes the last label's back.
fn shuffles(labels: usize, rng: &mut Rng) -> (usize, Rule) {
    let digits = (0..256).map(|number| [0, 2, 4, 6].map(|shift| number >> shift & 3));
    let orders: Vec<[usize; 4]> =
        digits.filter(|it| (0..4).all(|card| it.contains(&card))).collect();
    let mut moves: Vec<_> = (0..labels).map(|_| orders[rng.random_range(0..24)]).collect();
    for label in (1..labels).step_by(2).filter(|_| rng.random_ratio(3, 4)) {
        let forth = moves[label - 1];
        (0..4).for_each(|place| moves[label][forth[place]] = place);
    }
    let rule = move |state: usize, label: Label| {
        orders.iter().position(|&it| it == moves[label].map(|place| orders[state][place]))
    };
    (24, Box::new(rule))
}

/// A state is a set, and a move adds to it more the more it has, as in Flood-It.
fn floods(labels: usize, rng: &mut Rng) -> (usize, Rule) {
    let bits = rng.random_range(3..=5);
    let mut some = || rng.random_range(0..1usize << bits) & rng.random_range(0..1usize << bits);
    let gains: Vec<Vec<usize>> =
        (0..labels).map(|_| (0..=bits).map(|_| some()).collect()).collect();
    let rule = move |state: usize, label: Label| {
        let held = (0..=bits).filter(|bit| (state | 1 << bits) >> bit & 1 == 1);
        Some(held.fold(state, |set, bit| set | gains[label][bit])).filter(|&head| head != state)
    };
    (1 << bits, Box::new(rule))
}
