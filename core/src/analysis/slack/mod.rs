//! Lists the solutions that are up to some slack dearer than the cheapest, by iterative deepening.
//!
//! Each iteration lists the solutions that cost just its threshold, in the order of the moves. Stored
//! states only sharpen the bound, so the list is the same in any amount of memory.

mod path;
mod region;
mod steps;

use self::{
    path::{Node, is_redundant},
    region::Region,
    steps::{BoxedSearch, Step},
};
use crate::{
    Cost, INFINITE, Lease, Meter, Monitor, State, Stop, rules::boxed::BoxedState, store::PathSet,
};

/// A solution's cost, and the places of its moves among the legal ones.
pub(super) type Listed = (Cost, Vec<u32>);

/// Adds solutions to `listed` until that holds `wanted`. Even if none is wanted, it finds the cheapest.
pub(super) fn list<'a>(
    (monitor, search): (&'a Monitor<'a>, &'a dyn BoxedSearch),
    slack: Cost,
    wanted: usize,
    listed: &'a mut Vec<Listed>,
) -> Result<(), Stop> {
    let has_uniform_moves = search.has_uniform_moves();
    let mut listing = Listing {
        monitor,
        search,
        has_uniform_moves,
        // Uniform moves make spaces that are far too large to store, with few transpositions but those
        // that are redundant anyway.
        region: if has_uniform_moves { None } else { Some(Region::new(monitor, search, slack)?) },
        wanted,
        listed,
        cheapest: None,
        deepest: 0,
        meter: monitor.meter(),
        lease: monitor.lease(),
    };
    listing.deepen(slack)
}

struct Listing<'a> {
    monitor: &'a Monitor<'a>,
    search: &'a dyn BoxedSearch,
    has_uniform_moves: bool,
    /// It is given up when memory runs out.
    region: Option<Region<'a>>,
    wanted: usize,
    listed: &'a mut Vec<Listed>,
    cheapest: Option<Cost>,
    /// The nodes of a path for which memory has been claimed.
    deepest: usize,
    meter: Meter<'a>,
    lease: Lease,
}

impl Listing<'_> {
    fn deepen(&mut self, slack: Cost) -> Result<(), Stop> {
        let (monitor, start) = (self.monitor, self.search.rules().start());
        let (mut threshold, mut past_limit) = (monitor.lower_bound(), monitor.ceiling());
        loop {
            match self.cheapest {
                None => monitor.raise_lower_bound(threshold),
                Some(_) if self.listed.len() == self.wanted => return Ok(()),
                Some(cheapest) => {
                    past_limit = past_limit.min(cheapest.saturating_add(slack).saturating_add(1));
                }
            }
            if threshold >= past_limit {
                return Ok(());
            }
            let known = self.listed.len();
            match self.advance(&start, threshold) {
                Ok(next) => threshold = next,
                Err(Stop::Memory) if self.region.take().is_some() => self.listed.truncate(known),
                Err(stop) => return Err(stop),
            }
        }
    }

    /// Enlarges the region, or else lists the solutions that cost `threshold`. Gives the least cost
    /// that a further solution can have.
    fn advance(&mut self, start: &BoxedState, threshold: Cost) -> Result<Cost, Stop> {
        if let Some(region) = &mut self.region
            && region.cover(threshold, &mut self.meter)?
        {
            return Ok(threshold.max(region.distance(start)));
        }
        let (mut path, mut on_path) = (Vec::new(), PathSet::new(self.monitor));
        on_path.enter(0, start)?;
        self.extend(&mut path, start.clone(), 0)?;
        let mut next_threshold = INFINITE;
        while let Some(node) = path.last_mut() {
            if node.tried == node.steps.len() {
                path.pop();
                continue;
            }
            node.tried += 1;
            let node = &path[path.len() - 1];
            let step = node.played();
            let cost = self.monitor.add(node.cost, step.cost);
            let total = self.monitor.add_estimate(cost, step.estimate);
            if total >= next_threshold
                || is_redundant(self.search.rules(), self.has_uniform_moves, &path)
                || !on_path.enter(path.len(), &step.state)?
            {
                continue;
            }
            if total > threshold {
                next_threshold = total;
            } else if !step.is_goal {
                let state = step.state.clone();
                self.extend(&mut path, state, cost)?;
            } else if cost == threshold {
                self.add(cost, &path)?;
                if self.listed.len() == self.wanted {
                    break;
                }
            }
        }
        Ok(next_threshold)
    }

    fn extend(&mut self, path: &mut Vec<Node>, state: BoxedState, cost: Cost) -> Result<(), Stop> {
        self.meter.expand()?;
        let mut steps = self.search.steps(&state);
        self.meter.generate(steps.len() as u64);
        if let Some(region) = &self.region {
            for step in &mut steps {
                step.estimate = step.estimate.max(region.distance(&step.state));
            }
        }
        if path.len() == self.deepest {
            self.lease.grow((steps.len() + 1) * (size_of::<Step>() + state.heap_bytes()))?;
            self.deepest += 1;
        }
        path.push(Node { state, cost, steps, tried: 0 });
        Ok(())
    }

    fn add(&mut self, cost: Cost, path: &[Node]) -> Result<(), Stop> {
        let places: Vec<u32> = path.iter().map(|node| node.tried as u32 - 1).collect();
        self.cheapest.get_or_insert(cost);
        self.meter.flush();
        self.search.report_places(&places);
        if self.listed.len() < self.wanted {
            self.lease.grow(size_of_val(&*places))?;
            self.lease.push(self.listed, (cost, places))?;
        }
        Ok(())
    }
}
