//! The searches that an advisor asks for.

use super::tree::{Effort, End, Space, Tree};
use crate::{
    Advisor, Attempt, Course, Lease, Outlook, Rating, Stop,
    engines::described::{Described, Reached},
    rules::boxed::{BoxedAction, BoxedState},
    store::StateSet,
};

/// How a state was first reached on one course. A root is its own origin.
#[derive(Clone, Copy)]
struct Link {
    origin: u32,
    step: u64,
}

#[derive(Clone, Copy, Default)]
struct Visits {
    /// From the start, and from the goals.
    links: [Option<Link>; 2],
    /// The last attempt that met it, counted from 1.
    attempt: u32,
}

/// All attempts share their states, so that those from the start can meet those from the goals.
pub(super) struct Attempts<'a> {
    described: &'a Described<'a>,
    advisor: &'a mut dyn Advisor<BoxedState, BoxedAction>,
    states: StateSet<'a, BoxedState>,
    visits: Vec<Visits>,
    attempt: u32,
    course: Course,
    /// The state and the parent of each node of this attempt. A root is its own parent.
    nodes: Vec<(u32, u32)>,
    /// The state at which the last solution was found.
    meeting: u32,
    /// The bytes that are claimed for the advisor.
    claimed: usize,
    lease: Lease,
}

impl<'a> Attempts<'a> {
    /// So many steps are rated for one unit of work.
    const STEPS_IN_UNIT: u64 = 16;
    /// A search that may be near its end gets so many times its budget.
    const PATIENCE: u64 = 16;

    pub(super) fn new(
        described: &'a Described<'a>,
        advisor: &'a mut dyn Advisor<BoxedState, BoxedAction>,
    ) -> Self {
        Self {
            described,
            advisor,
            states: StateSet::new(described.monitor),
            visits: Vec::new(),
            attempt: 0,
            course: Course::Forward,
            nodes: Vec::new(),
            meeting: 0,
            claimed: 0,
            lease: described.monitor.lease(),
        }
    }

    /// Tells whether it has found a solution, which may be too dear. It ends without one when an attempt has
    /// run out of states.
    pub(super) fn run(&mut self) -> Result<bool, Stop> {
        let Described { monitor, search, .. } = *self.described;
        let (mut best_path, best_cost) = (Vec::new(), monitor.best_cost());
        while let Some(attempt) = self.advisor.next_attempt(&best_path) {
            let (end, best_node) = self.make(attempt)?;
            let last = match (end, self.course) {
                (End::Goal, Course::Relaxed) => Some(self.nodes.len() as u32 - 1),
                (End::Ended, _) | (_, Course::Relaxed) => best_node,
                (End::Goal, _) => {
                    search.report(&self.solution()?);
                    return Ok(true);
                }
                (End::Exhausted, _) => break,
            };
            best_path = last.map_or(Vec::new(), |node| self.path_to(node));
            search.pause()?;
            if monitor.is_decided() || monitor.best_cost() != best_cost {
                break;
            }
        }
        Ok(false)
    }

    /// Gives how the attempt has ended, and its best node.
    fn make(&mut self, attempt: Attempt<BoxedState>) -> Result<(End, Option<u32>), Stop> {
        let Attempt { course, roots, work, axes, advised } = attempt;
        (self.attempt, self.course) = (self.attempt + 1, course);
        self.described.monitor.poll()?;
        self.nodes.clear();
        for root in roots {
            if let Reached::Goal = self.visit(root, None)? {
                return Ok((End::Goal, None));
            }
        }
        let is_enough = |effort: &Effort| {
            let is_near_end = course != Course::Relaxed && 3 * effort.taken > effort.seen;
            let done = effort.turns + effort.rated / Self::STEPS_IN_UNIT;
            done / if is_near_end { Self::PATIENCE } else { 1 } > work
        };
        let mut tree = Tree::new(self.described.monitor, axes, advised);
        let roots = self.nodes.len() as u32;
        Ok((tree.search(self, roots, &is_enough)?, tree.best_node()))
    }

    fn state_of(&self, node: u32) -> &BoxedState {
        self.states.get(self.nodes[node as usize].0)
    }

    fn path_to(&self, last: u32) -> Vec<BoxedState> {
        let parent = |&node: &u32| Some(self.nodes[node as usize].1).filter(|&it| it != node);
        let nodes: Vec<_> = std::iter::successors(Some(last), parent).collect();
        nodes.iter().rev().map(|&node| self.state_of(node).clone()).collect()
    }

    /// Makes a node of `state`, to which a step has led from a node unless it is a root.
    fn visit(&mut self, state: BoxedState, from: Option<(u32, u64)>) -> Result<Reached, Stop> {
        let is_goal = self.course == Course::Forward && self.described.rules.is_goal(&state);
        let (number, is_new) = self.states.insert(state)?;
        if is_new {
            self.lease.push(&mut self.visits, Visits::default())?;
        }
        let visits = &mut self.visits[number as usize];
        if std::mem::replace(&mut visits.attempt, self.attempt) == self.attempt {
            return Ok(Reached::Known);
        }
        let node = self.nodes.len() as u32;
        let (parent, step) = from.unwrap_or((node, 0));
        self.lease.push(&mut self.nodes, (number, parent))?;
        if self.course != Course::Relaxed {
            let link = Link { origin: self.nodes[parent as usize].0, step };
            visits.links[usize::from(self.course == Course::Backward)].get_or_insert(link);
            if is_goal || visits.links.iter().all(Option::is_some) {
                self.meeting = number;
                return Ok(Reached::Goal);
            }
        }
        Ok(Reached::New(node))
    }

    /// The moves from the start to the meeting, and on to the first goal.
    fn solution(&mut self) -> Result<Vec<BoxedAction>, Stop> {
        let steps_on = |side: usize| {
            let visits = &self.visits;
            let link = move |state: u32| {
                visits[state as usize].links[side].filter(|it| it.origin != state)
            };
            std::iter::successors(link(self.meeting), move |last| link(last.origin))
                .map(|it| it.step)
        };
        let mut steps: Vec<_> = steps_on(0).collect();
        steps.reverse();
        steps.extend(steps_on(1));

        let Described { monitor, rules, .. } = *self.described;
        let (mut state, mut solution) = (rules.start(), Vec::new());
        for step in steps {
            monitor.poll()?;
            let mut moves = Vec::new();
            self.advisor.moves(&state, step, &mut moves);
            for action in moves {
                let is_legal = rules.legal_actions(&state).contains(&action);
                if is_legal {
                    rules.apply(&mut state, &action);
                }
                solution.push(action);
                // The replay names an illegal move.
                if !is_legal || rules.is_goal(&state) {
                    return Ok(solution);
                }
            }
        }
        Ok(solution)
    }
}

impl Space for Attempts<'_> {
    fn rate(&mut self, node: u32, outlook: &mut Outlook) -> Result<(), Stop> {
        let bytes = self.advisor.heap_bytes().max(self.claimed);
        self.lease.grow(bytes - self.claimed)?;
        self.claimed = bytes;
        self.advisor.rate(self.states.get(self.nodes[node as usize].0), outlook);
        Ok(())
    }

    fn take(&mut self, node: u32, step: u64, rating: &Rating) -> Result<Reached, Stop> {
        let parent = self.states.get(self.nodes[node as usize].0);
        let Some(state) = self.advisor.take(parent, step) else { return Ok(Reached::DeadEnd) };
        Ok(match self.visit(state, Some((node, step)))? {
            Reached::New(_) if self.course == Course::Relaxed && rating[0] == 0 => Reached::Goal,
            reached => reached,
        })
    }
}
