//! One search from the start, to a goal or through every state.

use std::ops::Range;

use super::{open_lists::OpenLists, space::Space};
use crate::{Cost, INFINITE, Lease, Meter, Monitor, Rating, Stop, store::NoveltyTable};

/// A path whose last state has been expanded.
struct Node {
    state: u32,
    cost: Cost,
    /// The node before, and the move from there.
    origin: Option<(u32, u32)>,
    untried: Range<u32>,
    end_of_preferred: u32,
}

pub(super) struct Pass<'a> {
    monitor: &'a Monitor<'a>,
    space: Box<dyn Space + 'a>,
    /// The cost that one unit of an estimate counts for.
    weight: Option<f64>,
    /// Whether a cheaper path to a state expands it again.
    reopens: bool,
    novelty: Option<NoveltyTable<'a>>,
    open: OpenLists,
    nodes: Vec<Node>,
    /// Those of the nodes, one after another, and the words of each.
    histories: Vec<u64>,
    history_words: usize,
    /// The least cost at which each state was reached.
    costs: Vec<Cost>,
    /// The states for which an estimate was infinite.
    abandoned: Vec<u32>,
    /// Whether a path was left for its cost.
    is_cut: bool,
    estimates: Vec<Cost>,
    best_estimates: Vec<Cost>,
    facts: Vec<u64>,
    meter: Meter<'a>,
    lease: Lease,
}

impl<'a> Pass<'a> {
    pub(super) fn new(
        monitor: &'a Monitor<'a>,
        space: Box<dyn Space + 'a>,
        weight: Option<f64>,
        reopens: bool,
        width: u8,
    ) -> Self {
        let has_novelty = width > 0 && weight.is_none() && space.facts(&mut Vec::new());
        Self {
            monitor,
            weight: weight.map(|weight| weight / space.scale() as f64),
            space,
            reopens,
            novelty: has_novelty.then(|| NoveltyTable::new(monitor, width > 1)),
            open: OpenLists::new(monitor),
            nodes: Vec::new(),
            histories: Vec::new(),
            history_words: 0,
            costs: vec![0],
            abandoned: Vec::new(),
            is_cut: false,
            estimates: Vec::new(),
            best_estimates: Vec::new(),
            facts: Vec::new(),
            meter: monitor.meter(),
            lease: monitor.lease(),
        }
    }

    /// Searches, and tells whether it has reported a solution. If not, it proves what it can.
    pub(super) fn reaches_goal(mut self) -> Result<bool, Stop> {
        self.space.store_start()?;
        self.expand(0, 0, None)?;
        while let Some((parent, action)) = self.next_move() {
            self.meter.generate(1);
            // A long run of known states expands nothing, and would never look at the clock.
            if action % 256 == 0 {
                self.monitor.poll()?;
            }
            let Node { state, cost, .. } = self.nodes[parent as usize];
            let Some((state, step)) = self.space.play(state, action)? else { continue };
            let cost = self.monitor.add(cost, step);
            if !self.is_worth_a_visit(state, cost)? {
                continue;
            }
            if self.space.is_goal() {
                self.report((parent, action));
                return Ok(true);
            }
            self.expand(state, cost, Some((parent, action)))?;
        }
        self.prove().map(|()| false)
    }

    /// Takes the next move, with its node.
    fn next_move(&mut self) -> Option<(u32, u32)> {
        let number = self.open.next(|number, must_be_preferred| {
            let Node { ref untried, end_of_preferred, .. } = self.nodes[number as usize];
            untried.start < if must_be_preferred { end_of_preferred } else { untried.end }
        })?;
        Some((number, self.nodes[number as usize].untried.next()?))
    }

    /// Records that `state` was reached at this `cost`, and tells whether that is news.
    fn is_worth_a_visit(&mut self, state: u32, cost: Cost) -> Result<bool, Stop> {
        if state as usize == self.costs.len() {
            self.lease.push(&mut self.costs, INFINITE)?;
        }
        let known = &mut self.costs[state as usize];
        if *known != INFINITE && (cost >= *known || !self.reopens) {
            return Ok(false);
        }
        if cost >= self.monitor.ceiling() {
            self.is_cut = true;
            return Ok(false);
        }
        *known = cost;
        Ok(true)
    }

    /// Evaluates the state in hand, and opens its moves.
    fn expand(&mut self, state: u32, cost: Cost, origin: Option<(u32, u32)>) -> Result<(), Stop> {
        self.meter.expand()?;
        let inherited = origin.map_or(0, |(parent, _)| parent as usize * self.history_words);
        let (estimates, history) =
            self.space.evaluate(&self.histories[inherited..][..self.history_words]);
        if estimates.contains(&INFINITE) {
            return self.lease.push(&mut self.abandoned, state);
        }
        estimates.clone_into(&mut self.estimates);
        self.history_words = history.len();
        self.lease.reserve(&mut self.histories, history.len())?;
        self.histories.extend_from_slice(history);

        let (untried, end_of_preferred) = self.space.list_actions(origin.map(|it| it.1))?;
        let has_preferred = end_of_preferred > untried.start;
        let node = u32::try_from(self.nodes.len()).map_err(|_| Stop::Memory)?;
        self.lease
            .push(&mut self.nodes, Node { state, cost, origin, untried, end_of_preferred })?;
        for (ordering, &estimate) in self.estimates.iter().enumerate() {
            let priority = match self.weight {
                Some(weight) => (cost.saturating_add((estimate as f64 * weight) as Cost), estimate),
                None => (estimate, 0),
            };
            self.open.push(ordering, (priority, node), has_preferred)?;
        }
        self.open_by_novelty(node)?;
        self.reward_progress();
        Ok(())
    }

    /// States are novel among those with the same last estimate.
    fn open_by_novelty(&mut self, node: u32) -> Result<(), Stop> {
        let (Some(table), Some(&estimate)) = (&mut self.novelty, self.estimates.last()) else {
            return Ok(());
        };
        self.facts.clear();
        self.space.facts(&mut self.facts);
        let mut rating = Rating::default();
        rating[0] = estimate.try_into().unwrap_or(!0);
        let novelty = table.record(rating, &self.facts)?;
        self.open.push(self.estimates.len(), ((novelty.into(), estimate), node), false)
    }

    fn reward_progress(&mut self) {
        self.best_estimates.resize(self.estimates.len(), INFINITE);
        let mut is_progress = false;
        for (best, &estimate) in self.best_estimates.iter_mut().zip(&self.estimates) {
            is_progress |= estimate < *best;
            *best = estimate.min(*best);
        }
        if is_progress {
            self.open.boost_preferred();
        }
    }

    fn report(&mut self, last: (u32, u32)) {
        let steps = std::iter::successors(Some(last), |it| self.nodes[it.0 as usize].origin);
        let mut actions = Vec::from_iter(steps.map(|(_, action)| action));
        actions.reverse();
        self.meter.flush();
        self.space.report(&actions);
    }

    /// Every state has been seen. That is a proof, if no dead end rests on a mere guess.
    fn prove(&self) -> Result<(), Stop> {
        if self.is_cut && !self.reopens {
            return Ok(());
        }
        for &state in &self.abandoned {
            self.monitor.poll()?;
            if !self.space.is_hopeless(state) {
                return Ok(());
            }
        }
        self.monitor.raise_lower_bound(if self.is_cut { self.monitor.ceiling() } else { INFINITE });
        Ok(())
    }
}
