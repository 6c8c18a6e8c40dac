//! The search itself. It knows states only as numbers.
//!
//! It differs from the paper in two ways. A node that brings a new fact into its cell starts again with no
//! weight, and every other turn goes to one of the better cells. Each solves more Sokoban levels.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use rand::RngExt;
use smallvec::SmallVec;

use crate::{
    Lease, Meter, Monitor, Outlook, Rating, Rng, Stop, engines::described::Reached, store::StateSet,
};

/// The puzzle, as the search sees it.
pub(super) trait Space {
    /// Fills in the empty `outlook`.
    fn rate(&mut self, node: u32, outlook: &mut Outlook) -> Result<(), Stop>;

    /// Takes a `step` that was given this `rating`.
    fn take(&mut self, node: u32, step: u64, rating: &Rating) -> Result<Reached, Stop>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Goal,
    /// Every step was tried.
    Exhausted,
    Ended,
}

/// What a search has done so far.
#[derive(Default)]
pub(super) struct Effort {
    pub(super) turns: u64,
    /// The steps that were rated, some of them twice.
    pub(super) rated: u64,
    /// The steps of all nodes, and those that were taken without advice.
    pub(super) seen: u64,
    pub(super) taken: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Expand,
    /// List the node's other steps. Most nodes never get that far, so those are not stored before.
    ListSteps,
    Take(u64),
}

/// The least comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The steps on its path that were not advised, since the last node that brought a new fact.
    weight: u32,
    rating: Rating,
    node: u32,
    task: Task,
}

/// One place in the feature space, with the work that waits there.
#[derive(Default)]
struct Cell {
    queue: BinaryHeap<Reverse<Entry>>,
    is_in_line: bool,
}

pub(super) struct Tree<'a> {
    axes: usize,
    advised: usize,
    /// It numbers the cells.
    places: StateSet<'a, Rating>,
    cells: Vec<Cell>,
    /// The cells that may have work, in the order of their turns.
    line: VecDeque<u32>,
    /// The facts that each cell has seen.
    facts: StateSet<'a, (u32, u64)>,
    /// The node with the best rating so far.
    best: Option<(Rating, u32)>,
    outlook: Outlook,
    /// The steps that `outlook` has memory claimed for.
    claimed: usize,
    effort: Effort,
    rng: Rng,
    meter: Meter<'a>,
    lease: Lease,
}

impl<'a> Tree<'a> {
    /// How many steps are tried for one feature, if the better ones are dead ends.
    const CANDIDATES: usize = 4;
    /// Every other turn goes to the best of so many cells, which are drawn at random.
    const RIVALS: usize = 8;

    pub(super) fn new(monitor: &'a Monitor<'a>, axes: usize, advised: usize) -> Self {
        let most = Rating::default().len();
        Self {
            axes: axes.min(most),
            advised: advised.min(most),
            places: StateSet::new(monitor),
            cells: Vec::new(),
            line: VecDeque::new(),
            facts: StateSet::new(monitor),
            best: None,
            outlook: Outlook::default(),
            claimed: 0,
            effort: Effort::default(),
            rng: monitor.rng(),
            meter: monitor.meter(),
            lease: monitor.lease(),
        }
    }

    pub(super) fn best_node(&self) -> Option<u32> {
        self.best.map(|(_, node)| node)
    }

    /// Searches from the first `roots` nodes, until its effort `is_enough`.
    pub(super) fn search(
        &mut self,
        space: &mut dyn Space,
        roots: u32,
        is_enough: &dyn Fn(&Effort) -> bool,
    ) -> Result<End, Stop> {
        for node in 0..roots {
            self.meter.expand()?;
            let rating = self.rate(space, node)?;
            let cell = self.cell_at(self.place_of(rating))?;
            self.push(cell, Entry { weight: 0, rating, node, task: Task::Expand })?;
        }
        while let Some((cell, entry)) = self.next_entry() {
            if is_enough(&self.effort) {
                return Ok(End::Ended);
            }
            self.meter.expand()?;
            let is_solved = match entry.task {
                Task::Expand => self.expand(space, cell, entry)?,
                Task::ListSteps => self.list_steps(space, cell, entry).map(|()| false)?,
                Task::Take(step) => {
                    self.effort.taken += 1;
                    match space.take(entry.node, step, &entry.rating)? {
                        Reached::New(node) => self.expand(space, cell, Entry { node, ..entry })?,
                        Reached::Known | Reached::DeadEnd => false,
                        Reached::Goal => true,
                    }
                }
            };
            if is_solved {
                return Ok(End::Goal);
            }
        }
        Ok(End::Exhausted)
    }

    /// The cell whose turn it is, and its least entry.
    fn next_entry(&mut self) -> Option<(u32, Entry)> {
        self.effort.turns += 1;
        if self.effort.turns.is_multiple_of(2) && !self.line.is_empty() {
            let drawn = (0..Self::RIVALS).map(|_| self.rng.random_range(0..self.line.len() as u32));
            let cells = drawn.map(|place| self.line[place as usize]);
            let cell = cells.min_by_key(|&cell| self.places.get(cell))?;
            if let Some(Reverse(entry)) = self.cells[cell as usize].queue.pop() {
                return Some((cell, entry));
            }
        }
        while let Some(cell) = self.line.pop_front() {
            if let Some(Reverse(entry)) = self.cells[cell as usize].queue.pop() {
                self.line.push_back(cell);
                return Some((cell, entry));
            }
            self.cells[cell as usize].is_in_line = false;
        }
        None
    }

    /// Takes the advised steps of a node whose parent is in `cell`. Tells whether one ends the search.
    fn expand(&mut self, space: &mut dyn Space, cell: u32, entry: Entry) -> Result<bool, Stop> {
        let Entry { node, mut weight, .. } = entry;
        let rating = self.rate(space, node)?;
        self.effort.seen += self.outlook.steps.len() as u64;
        self.meter.generate(self.outlook.steps.len() as u64);
        if self.best.is_none_or(|(best, _)| rating < best) {
            self.best = Some((rating, node));
        }
        // A node that is worse than its ancestors stays in their cell, so that only progress earns turns.
        let place = self.place_of(rating);
        let cell = if place < *self.places.get(cell) { self.cell_at(place)? } else { cell };
        for &fact in &self.outlook.facts {
            if self.facts.insert((cell, fact))?.1 {
                weight = 0;
            }
        }

        let mut tried: SmallVec<[usize; 8]> = SmallVec::new();
        for feature in 0..self.advised {
            for _ in 0..Self::CANDIDATES {
                let best = self.best_step_for(feature, &rating);
                let Some(index) = best.filter(|index| !tried.contains(index)) else { break };
                let (step, rating) = self.outlook.steps[index];
                match space.take(node, step, &rating)? {
                    Reached::New(node) => {
                        self.push(cell, Entry { weight, rating, node, task: Task::Expand })?;
                    }
                    Reached::Known => {}
                    Reached::DeadEnd => {
                        self.outlook.steps[index].1 = [i32::MAX; _];
                        continue;
                    }
                    Reached::Goal => return Ok(true),
                }
                tried.push(index);
                break;
            }
        }
        let others = self.outlook.steps.iter().enumerate().filter(|(it, _)| !tried.contains(it));
        if let Some(rating) = others.map(|(_, step)| step.1).min() {
            self.push(cell, Entry { weight: weight + 1, rating, node, task: Task::ListSteps })?;
        }
        Ok(false)
    }

    /// The step that improves `feature` most, of those that harm no feature that matters more.
    fn best_step_for(&self, feature: usize, before: &Rating) -> Option<usize> {
        let helps = |after: &Rating| {
            after[feature] < before[feature] && (0..feature).all(|it| after[it] <= before[it])
        };
        let helpful = self.outlook.steps.iter().enumerate().filter(|(_, step)| helps(&step.1));
        helpful.min_by_key(|(_, (_, after))| (after[feature], after)).map(|(index, _)| index)
    }

    fn list_steps(&mut self, space: &mut dyn Space, cell: u32, entry: Entry) -> Result<(), Stop> {
        self.rate(space, entry.node)?;
        for index in 0..self.outlook.steps.len() {
            let (step, rating) = self.outlook.steps[index];
            self.push(cell, Entry { rating, task: Task::Take(step), ..entry })?;
        }
        Ok(())
    }

    fn rate(&mut self, space: &mut dyn Space, node: u32) -> Result<Rating, Stop> {
        self.outlook.steps.clear();
        self.outlook.facts.clear();
        space.rate(node, &mut self.outlook)?;
        let room = self.outlook.steps.capacity().max(self.claimed);
        self.lease.grow((room - self.claimed) * size_of::<(u64, Rating)>())?;
        self.claimed = room;
        self.effort.rated += self.outlook.steps.len() as u64;
        Ok(self.outlook.rating)
    }

    fn place_of(&self, mut rating: Rating) -> Rating {
        rating[self.axes..].fill(0);
        rating
    }

    fn cell_at(&mut self, place: Rating) -> Result<u32, Stop> {
        let (cell, is_new) = self.places.insert(place)?;
        if is_new {
            self.lease.push(&mut self.cells, Cell::default())?;
        }
        Ok(cell)
    }

    fn push(&mut self, number: u32, entry: Entry) -> Result<(), Stop> {
        let cell = &mut self.cells[number as usize];
        if !std::mem::replace(&mut cell.is_in_line, true) {
            self.line.push_back(number);
        }
        self.lease.push_on_heap(&mut cell.queue, Reverse(entry))
    }
}
