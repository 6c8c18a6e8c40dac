//! The graph of all cheapest solutions.

use num_bigint::BigUint;

use super::{
    Count,
    reached::{Reached, Solved},
    slack::Listed,
};
use crate::{Cost, Lease, Monitor, Stop, store::StateSet};

/// The states and moves that lie on cheapest solutions. Each state has a place, and the goals come
/// first. A move is known by its place among the legal ones.
pub(super) struct Cheapest {
    cost: Cost,
    start: u32,
    /// For each state, its moves in order and the places that they lead to. Only a goal has none.
    moves: Vec<Vec<(u32, u32)>>,
    _lease: Lease,
}

impl Cheapest {
    pub(super) fn new(reached: &mut Reached, solved: &Solved) -> Result<Self, Stop> {
        let (monitor, mut lease) = (reached.monitor, reached.monitor.lease());
        let (mut places, mut nodes) = (StateSet::new(monitor), Vec::new());
        solved.goals.iter().try_for_each(|&goal| places.insert(goal).map(drop))?;
        while nodes.len() < places.len() as usize {
            monitor.poll()?;
            let node = *places.get(nodes.len() as u32);
            lease.push(&mut nodes, node)?;
            solved.ways.of(node).try_for_each(|(from, _)| places.insert(from).map(drop))?;
        }

        let (mut moves, mut steps) = (lease.filled(Vec::new(), nodes.len())?, Vec::new());
        for (&node, moves) in nodes.iter().zip(&mut moves).skip(solved.goals.len()) {
            monitor.poll()?;
            reached.states.expand(node, &mut steps)?;
            moves.extend(steps.iter().enumerate().filter_map(|(action, &step)| {
                let child = reached.states.find(action)?;
                let cost = reached.cost(node).saturating_add(step);
                Some((action as u32, places.find(&child).filter(|_| cost == reached.cost(child))?))
            }));
            lease.grow(moves.capacity() * size_of::<(u32, u32)>())?;
        }
        reached.learn_cheapest(solved.cost, &nodes);
        let start =
            places.find(&0).ok_or_else(|| reached.states.fail("equal states have other moves"))?;
        Ok(Self { cost: solved.cost, start, moves, _lease: lease })
    }

    pub(super) fn can_begin_with(&self, action: u32) -> bool {
        self.moves[self.start as usize].iter().any(|&(first, _)| first == action)
    }

    /// One solution. Places were given backward from the goals, so a move to an earlier one is there.
    pub(super) fn any(&self) -> Vec<u32> {
        let onward = |from: u32| self.moves[from as usize].iter().find(|&&(_, to)| to < from);
        std::iter::successors(onward(self.start), |&&(_, to)| onward(to)).map(|it| it.0).collect()
    }

    /// Counts paths in topological order. A state that never gets its turn lies behind a cycle.
    pub(super) fn count(&self, monitor: &Monitor) -> Result<Count, Stop> {
        let mut lease = monitor.lease();
        let mut waits_for = lease.filled(0u32, self.moves.len())?;
        self.moves.iter().flatten().for_each(|&(_, to)| waits_for[to as usize] += 1);
        let mut paths = lease.filled(BigUint::ZERO, self.moves.len())?;
        paths[self.start as usize] = 1u32.into();
        let mut ready = Vec::from_iter((waits_for[self.start as usize] == 0).then_some(self.start));
        let (mut total, mut counted) = (BigUint::ZERO, 0);
        while let Some(place) = ready.pop() {
            monitor.poll()?;
            let (own, moves) =
                (std::mem::take(&mut paths[place as usize]), &self.moves[place as usize]);
            for &(_, to) in moves {
                paths[to as usize] += &own;
                waits_for[to as usize] -= 1;
                ready.extend((waits_for[to as usize] == 0).then_some(to));
            }
            if moves.is_empty() {
                total += own;
            }
            counted += 1;
        }
        Ok(Count((counted == self.moves.len()).then_some(total)))
    }

    /// Adds to `listed`, in the order of the moves, until that holds `wanted` solutions.
    pub(super) fn list(
        &self,
        monitor: &Monitor,
        wanted: usize,
        listed: &mut Vec<Listed>,
    ) -> Result<(), Stop> {
        let mut lease = monitor.lease();
        let mut is_on_path = lease.filled(false, self.moves.len())?;
        is_on_path[self.start as usize] = true;
        // Each state of the path, and how many of its moves were tried.
        let mut path = vec![(self.start as usize, 0)];
        while listed.len() < wanted
            && let Some((place, tried)) = path.last_mut()
        {
            let Some(&(_, to)) = self.moves[*place].get(*tried) else {
                is_on_path[*place] = false;
                path.pop();
                monitor.poll()?;
                continue;
            };
            *tried += 1;
            if self.moves[to as usize].is_empty() {
                lease.grow(path.len() * size_of::<u32>())?;
                let solution = path.iter().map(|&(place, tried)| self.moves[place][tried - 1].0);
                lease.push(listed, (self.cost, solution.collect()))?;
            } else if !std::mem::replace(&mut is_on_path[to as usize], true) {
                path.push((to as usize, 0));
            }
        }
        Ok(())
    }
}
