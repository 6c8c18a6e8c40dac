//! The landmark-count heuristic (Richter, Helmert and Westphal, 2008).
//!
//! A *landmark* is a literal, or one of a few, that every plan makes true at some time. The estimate counts
//! those that the path has not yet made true, and those that it needs again.

mod discovery;
mod labels;

use smallvec::SmallVec;
use statewalk_core::{Cost, Evaluation, Heuristic, INFINITE, Monitor, Properties, Stop};

use super::Relaxation;
use crate::{Facts, Task, budget::Budget, task::Literal};

struct Landmark {
    literals: SmallVec<[Literal; 4]>,
    is_goal: bool,
    /// That of the cheapest action that makes it true.
    cost: u32,
    /// The landmarks that must be true just before it first is.
    needs: Vec<u32>,
}

/// A set of landmarks.
type Set = SmallVec<[u64; 16]>;

fn insert(set: &mut [u64], landmark: usize) {
    set[landmark / 64] |= 1 << (landmark % 64);
}

fn has(set: &[u64], landmark: usize) -> bool {
    set[landmark / 64] >> (landmark % 64) & 1 == 1
}

pub(super) struct LandmarkCount {
    /// None if the task has no plan.
    landmarks: Option<Vec<Landmark>>,
    true_at_start: Set,
}

impl LandmarkCount {
    pub(super) fn new(task: &Task, graph: &Relaxation, monitor: &Monitor) -> Result<Self, Stop> {
        let landmarks = discovery::discover(task, graph, &mut Budget::new(monitor))?;
        let mut heuristic = Self { landmarks, true_at_start: Set::new() };
        heuristic.true_at_start = heuristic.true_in(&statewalk_core::Puzzle::start(task));
        Ok(heuristic)
    }

    fn all(&self) -> impl Iterator<Item = (usize, &Landmark)> {
        self.landmarks.iter().flatten().enumerate()
    }

    fn true_in(&self, state: &Facts) -> Set {
        let mut set = Set::from_elem(0, self.all().count().div_ceil(64));
        for (number, landmark) in self.all() {
            if landmark.literals.iter().any(|&literal| state.satisfies(literal)) {
                insert(&mut set, number);
            }
        }
        set
    }

    /// The number and the cost of the landmarks to come, given those that are true `now`, and those that
    /// have been true in the `past` or now.
    fn to_come(&self, now: &[u64], past: &[u64]) -> (u64, Cost) {
        if self.landmarks.is_none() {
            return (INFINITE, INFINITE);
        }
        let mut needed = Set::from_elem(0, now.len());
        for (number, landmark) in self.all() {
            if !has(past, number) {
                landmark.needs.iter().for_each(|&it| insert(&mut needed, it as usize));
            }
            if landmark.is_goal || !has(past, number) {
                insert(&mut needed, number);
            }
        }
        let to_come = self.all().filter(|&(number, _)| has(&needed, number) && !has(now, number));
        to_come.fold((0, 0), |(count, cost), (_, it)| (count + 1, cost + Cost::from(it.cost)))
    }

    /// Without the path, a landmark counts as past if one that needs it is true.
    fn without_path(&self, state: &Facts) -> (u64, Cost) {
        let now = self.true_in(state);
        let mut past = self.true_at_start.clone();
        let mut waiting = Vec::from_iter(self.all().map(|it| it.0).filter(|&it| has(&now, it)));
        while let Some((number, landmarks)) = waiting.pop().zip(self.landmarks.as_ref()) {
            if !has(&past, number) {
                insert(&mut past, number);
                waiting.extend(landmarks[number].needs.iter().map(|&it| it as usize));
            }
        }
        self.to_come(&now, &past)
    }
}

impl Heuristic<Task> for LandmarkCount {
    fn estimate(&self, _: &Task, state: &Facts) -> Cost {
        self.without_path(state).1
    }

    fn distance_to_go(&self, _: &Task, state: &Facts) -> Option<u64> {
        Some(self.without_path(state).0)
    }

    fn evaluate(&self, _: &Task, state: &Facts, evaluation: &mut Evaluation<u32>) {
        let now = self.true_in(state);
        let past = evaluation.take_history(now.len());
        past.iter_mut().zip(&now).for_each(|(past, now)| *past |= now);
        let (count, cost) = self.to_come(&now, past);
        evaluation.add_estimate(if evaluation.counts_moves() {
            count
        } else {
            cost.saturating_add(count)
        });
    }

    fn properties(&self) -> Properties {
        super::slow()
    }
}
