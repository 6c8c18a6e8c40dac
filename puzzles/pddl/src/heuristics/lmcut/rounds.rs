//! The rounds of LM-cut, for a batch of states at once.

use statewalk_core::{Cost, INFINITE};

use super::{
    Layout,
    hmax::{Hmax, Worklist},
    lanes::{Lane, Lanes},
};
use crate::{Facts, heuristics::relaxation::GOAL};

/// Each mask says for which of the states something holds.
pub(super) struct Rounds<T> {
    hmax: Hmax<T>,
    /// The *goal zone*: propositions from which free edges lead to the goal.
    zone: Vec<Lanes<T>>,
    in_zone: Worklist,
    /// What joins the zone in this step, and what joined it in the last.
    joining: Vec<Lanes<T>>,
    to_join: Worklist,
    joined: Vec<(u32, Lanes<T>)>,
    cut: Vec<Lanes<T>>,
    in_cut: Worklist,
    /// The actions that have lost some of their cost.
    cheapened: Worklist,
}

impl<T: Lane> Rounds<T> {
    pub(super) fn new(layout: &Layout) -> Self {
        let (propositions, actions) = (layout.graph.literals.len(), layout.graph.costs.len());
        Self {
            hmax: Hmax::new(&layout.graph),
            zone: vec![Lanes::NONE; propositions],
            in_zone: Worklist::new(propositions),
            joining: vec![Lanes::NONE; propositions],
            to_join: Worklist::new(propositions),
            joined: Vec::new(),
            cut: vec![Lanes::NONE; actions],
            in_cut: Worklist::new(actions),
            cheapened: Worklist::new(actions),
        }
    }

    #[inline(always)]
    pub(super) fn run(&mut self, layout: &Layout, states: &[&Facts], estimates: &mut [Cost]) {
        estimates.fill(0);
        self.hmax.begin(&layout.graph, states);
        let mut at_first = Lanes::NONE;
        for round in 0.. {
            self.hmax.settle(&layout.graph);
            let goal = self.hmax.propositions[GOAL as usize];
            at_first = at_first.zip(goal, T::max);
            let is_unfinished = !goal.equals(Lanes::NONE) & !goal.equals(!Lanes::NONE);
            if !is_unfinished.any() || round == layout.most_rounds {
                break;
            }
            self.find_goal_zone(layout, is_unfinished);
            let least = self.find_cut(layout) & is_unfinished;
            estimates.iter_mut().zip(least.0).for_each(|(sum, least)| *sum += least.into());
            self.lower_costs(layout, least);
        }
        let rests = self.hmax.propositions[GOAL as usize].0;
        for ((sum, rest), hmax) in estimates.iter_mut().zip(rests).zip(at_first.0) {
            // The cuts pay for an action once, and with conditional effects a plan may need it more often.
            *sum = if rest > T::HIGHEST_COST {
                INFINITE
            } else {
                (*sum + rest.into()).max(hmax.into())
            };
        }
        for &action in self.cheapened.drain() {
            self.hmax.actions[action as usize] =
                Lanes::all(T::clamped(layout.graph.costs[action as usize]));
        }
    }

    #[inline(always)]
    fn touches_zone(&self, members: &[u32]) -> Lanes<T> {
        let mut touches = Lanes::NONE;
        for &member in members {
            touches = touches | self.zone[member as usize];
        }
        touches
    }

    #[inline(always)]
    fn is_reached(&self, conjunction: u32) -> Lanes<T> {
        !self.hmax.conjunctions[conjunction as usize].equals(!Lanes::NONE)
    }

    /// Each free edge into the zone brings in a dearest proposition of its conjunction. So all of the zone
    /// costs as much as the goal, and none of it is true. It grows in steps, each of which sees only the
    /// earlier ones, so that no state's zone depends on the others of its batch.
    #[inline(always)]
    fn find_goal_zone(&mut self, layout: &Layout, is_unfinished: Lanes<T>) {
        self.in_zone.drain().iter().for_each(|&it| self.zone[it as usize] = Lanes::NONE);
        self.joining[GOAL as usize] = is_unfinished;
        self.to_join.add_if(true, GOAL);
        while !self.to_join.as_slice().is_empty() {
            self.joined.clear();
            for &proposition in self.to_join.drain() {
                let mask = std::mem::replace(&mut self.joining[proposition as usize], Lanes::NONE);
                self.zone[proposition as usize] = self.zone[proposition as usize] | mask;
                self.in_zone.add_if(true, proposition);
                self.joined.push((proposition, mask));
            }
            for place in 0..self.joined.len() {
                let (proposition, mask) = self.joined[place];
                for &(from, action) in &layout.graph.achievers[proposition] {
                    let is_free = mask & self.hmax.actions[action as usize].equals(Lanes::NONE);
                    if is_free.any() {
                        self.bring_in_dearest(&layout.ranked_members[from], from, is_free);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn bring_in_dearest(&mut self, members: &[u32], conjunction: u32, mask: Lanes<T>) {
        let mut wanted = mask & self.is_reached(conjunction) & !self.touches_zone(members);
        let cost = self.hmax.conjunctions[conjunction as usize];
        for &member in members {
            let chosen = wanted & self.hmax.propositions[member as usize].equals(cost);
            self.joining[member as usize] = self.joining[member as usize] | chosen;
            self.to_join.add_if(chosen.any(), member);
            wanted = wanted & !chosen;
        }
    }

    /// The first edge of a plan that enters the zone needs nothing from it, and so is not free. Gives the
    /// least cost of the actions of such edges.
    #[inline(always)]
    fn find_cut(&mut self, layout: &Layout) -> Lanes<T> {
        let mut least = !Lanes::NONE;
        for &proposition in self.in_zone.as_slice() {
            let mask = self.zone[proposition as usize];
            for &(from, action) in &layout.graph.achievers[proposition] {
                let enters =
                    mask & self.is_reached(from) & !self.touches_zone(&layout.graph.members[from]);
                self.cut[action as usize] = self.cut[action as usize] | enters;
                self.in_cut.add_if(enters.any(), action);
                least = least.zip(self.hmax.actions[action as usize] | !enters, T::min);
            }
        }
        least
    }

    #[inline(always)]
    fn lower_costs(&mut self, layout: &Layout, amount: Lanes<T>) {
        for &action in self.in_cut.drain() {
            let mask = std::mem::replace(&mut self.cut[action as usize], Lanes::NONE);
            let cost = &mut self.hmax.actions[action as usize];
            *cost = cost.zip(amount & mask, T::minus);
            self.cheapened.add_if(true, action);
            for &(from, target) in &layout.edges[action] {
                self.hmax.relax(self.hmax.conjunctions[from as usize], action, target);
            }
        }
    }
}
