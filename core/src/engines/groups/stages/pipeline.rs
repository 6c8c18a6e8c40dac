//! Runs all stages side by side. Each hands its endings to the next, which works on the most promising.
//!
//! A task is to find all endings of one length from one position. Each stage takes its tasks in the
//! order of the total length at which they end, and the stages share the work. With two stages, this is
//! Kociemba's algorithm.

use std::{collections::BTreeMap, rc::Rc};

use super::{
    Chain,
    coset_search::{CosetSearch, Path},
    move_set::moves_in,
    stage::Stage,
};
use crate::{
    Lease, Meter, Stop,
    engines::groups::{GroupSearch, undoing},
    group::{Permutation, logarithm::ln},
};

/// A position with which a stage begins.
struct Root {
    places: Permutation,
    /// In actions, over all earlier stages.
    length: u32,
    origin: Option<Origin>,
}

/// How the stage before has reached a root.
struct Origin {
    root: Rc<Root>,
    view: u16,
    path: Path,
}

struct Task {
    root: Rc<Root>,
    view: u16,
    /// A task that is too large is split by its first moves.
    prefix: Path,
    /// The cost of the moves after the prefix.
    left: u8,
}

/// The tasks of one stage, by the total length of their endings.
#[derive(Default)]
struct Queue {
    tasks: BTreeMap<u32, Vec<Task>>,
    count: usize,
    /// The most tasks that it has held.
    claimed: usize,
    /// In lookups.
    work: u64,
    /// The greatest cost of a task that is not split.
    reach: u8,
}

#[derive(PartialEq)]
pub(super) enum End {
    OutOfWork,
    /// No task is left that could give a shorter solution.
    Exhausted,
}

pub(super) struct Pipeline<'a> {
    search: &'a GroupSearch<'a>,
    chain: &'a Chain,
    queues: Vec<Queue>,
    cosets: CosetSearch,
    has_solved: bool,
    work: u64,
    meter: Meter<'a>,
    lease: Lease,
}

impl<'a> Pipeline<'a> {
    /// A stage forgets its worst tasks beyond these. It would seldom come to them.
    const MOST_TASKS: usize = 1 << 15;
    /// About the most lookups of a task.
    const TASK_SIZE: f64 = 8000.0;
    /// So many stickers are moved in the time of a lookup.
    const STICKERS_IN_A_LOOKUP: usize = 16;

    pub(super) fn new(search: &'a GroupSearch<'a>, chain: &'a Chain) -> Self {
        let monitor = search.monitor;
        let mut queues = Vec::new();
        for (stage, perimeter) in chain {
            // The table spares the search about as many sequences as it has entries.
            let ln_size = ln(Self::TASK_SIZE * perimeter.entries as f64);
            let reach = ln_size / stage.moves.ln_branching(stage.moves.all());
            let reach =
                (reach as u8).min(perimeter.radius.saturating_add((reach / 2.0) as u8).max(1));
            queues.push(Queue { reach, ..Queue::default() });
        }
        let (cosets, meter, lease) =
            (CosetSearch::new(monitor.lease()), monitor.meter(), monitor.lease());
        Self { search, chain, queues, cosets, has_solved: false, work: 0, meter, lease }
    }

    /// The lookups so far, and other work in that unit.
    pub(super) fn work(&self) -> u64 {
        self.work
    }

    pub(super) fn run(&mut self, most_work: u64) -> Result<End, Stop> {
        let start =
            self.chain.first().and_then(|it| it.0.position_with(&self.search.colours, true));
        if let Some(places) = start {
            self.add_root(0, Root { places, length: 0, origin: None })?;
        }
        while self.work < most_work {
            let busy = (0..self.queues.len()).rev().filter(|&it| self.queues[it].count > 0);
            let Some(number) = busy.min_by_key(|&it| self.queues[it].work) else {
                return Ok(End::Exhausted);
            };
            if self.search.monitor.is_decided() {
                return Ok(End::Exhausted);
            }
            // A stage that has been idle gets no more than its share from now on.
            let least = self.queues[number].work;
            self.queues.iter_mut().for_each(|queue| queue.work = queue.work.max(least));

            let before = self.work;
            self.meter.expand()?;
            self.run_next(number)?;
            self.queues[number].work += (self.work - before) * self.weight(number);
        }
        Ok(End::OutOfWork)
    }

    /// A stage's share of the work is the inverse of this. The last stage gets the most until there is a
    /// solution, and then the one before it. Each ending more that it finds is a further chance of a
    /// short last stage, in which moves are fewest and so gain least.
    fn weight(&self, number: usize) -> u64 {
        match (self.queues.len() - number, self.has_solved) {
            (1, false) | (2, true) => 1,
            _ => 2,
        }
    }

    fn run_next(&mut self, number: usize) -> Result<(), Stop> {
        let (stage, perimeter) = &self.chain[number];
        let (total, task) = self.queues[number].pop_best();
        if u64::from(total) >= self.search.ceiling() {
            self.queues[number].clear();
            return Ok(());
        }
        let Task { root, view, prefix, left } = &task;
        if prefix.is_empty() && *left < u8::MAX {
            let deeper =
                Task { root: root.clone(), view: *view, prefix: Path::new(), left: left + 1 };
            self.push(number, total + stage.moves.unit, deeper)?;
        }
        let group = self.search.group;
        let start = stage.views[usize::from(*view)].of(group, &root.places);
        if *left > self.queues[number].reach {
            return self.split(number, total, &task, &start);
        }

        self.work +=
            self.cosets.run((stage, perimeter), &start, (prefix, *left), &mut self.meter)?;
        self.charge(4 * group.size());
        for path in std::mem::take(&mut self.cosets.paths) {
            let (mut places, mut length) = (start.clone(), root.length);
            for number in path.iter().copied().map(usize::from) {
                places.prepend(&stage.moves.destinations[number]);
                length += stage.moves.list[number].actions.len() as u32;
            }
            self.charge((path.len() + 4) * group.size());
            if u64::from(length) < self.search.ceiling() {
                let origin = Some(Origin { root: root.clone(), view: *view, path });
                self.hand_on(number, Root { places, length, origin })?;
            }
        }
        Ok(())
    }

    fn charge(&mut self, stickers: usize) {
        self.work += (stickers / Self::STICKERS_IN_A_LOOKUP) as u64 + 1;
    }

    fn split(
        &mut self,
        number: usize,
        total: u32,
        task: &Task,
        start: &Permutation,
    ) -> Result<(), Stop> {
        let (stage, perimeter) = &self.chain[number];
        let moves = &stage.moves;
        self.work += 2 * moves.list.len() as u64;
        let open = self.cosets.next_moves((stage, perimeter), start, (&task.prefix, task.left));
        // The last to be pushed is taken first. That is the least move, which forbids the fewest others.
        for next in Vec::from_iter(moves_in(open)).into_iter().rev() {
            let (mut prefix, left) = (task.prefix.clone(), task.left - moves.costs[next]);
            prefix.push(next as u8);
            self.push(
                number,
                total,
                Task { root: task.root.clone(), view: task.view, prefix, left },
            )?;
        }
        Ok(())
    }

    /// Gives an ending of stage `number` to the next stage, if it is truly in that one's subgroup.
    fn hand_on(&mut self, number: usize, mut root: Root) -> Result<(), Stop> {
        let (goal, next) = (&self.search.group.goal, self.chain.get(number + 1));
        let Some((next, _)) = next else {
            if root.places.rearranged(goal) == *goal {
                self.has_solved = true;
                self.meter.flush();
                self.search.report(&self.actions_to(&root, number + 1));
            }
            return Ok(());
        };
        if !self.chain[number].0.is_exact {
            self.charge(next.work_of_a_position());
            let Some(places) = next.position_with(&root.places.restored(goal), false) else {
                return Ok(());
            };
            root.places = places;
        }
        self.add_root(number + 1, root)
    }

    fn add_root(&mut self, number: usize, root: Root) -> Result<(), Stop> {
        let (root, (stage, perimeter)) = (Rc::new(root), &self.chain[number]);
        let views = &stage.views
            [..stage.views.len().min(if number == 0 { 4096 } else { Stage::USUAL_VIEWS })];
        let hash_of = |places| stage.coordinate.hash(&stage.coordinate.items(&places));
        let hashes = views.iter().map(|view| hash_of(view.of(self.search.group, &root.places)));
        let hashes = Vec::from_iter(hashes.inspect(|&hash| perimeter.lookup().prefetch(hash)));
        self.charge(4 * views.len() * root.places.0.len());
        for (view, hash) in (0..).zip(hashes) {
            let left = perimeter.lookup().find(hash).unwrap_or(perimeter.radius + 1);
            let task = Task { root: root.clone(), view, prefix: Path::new(), left };
            self.push(number, root.length + u32::from(left) * stage.moves.unit, task)?;
        }
        Ok(())
    }

    fn push(&mut self, number: usize, total: u32, task: Task) -> Result<(), Stop> {
        if u64::from(total) >= self.search.ceiling() {
            return Ok(());
        }
        let (queue, size) = (&mut self.queues[number], task.root.places.0.len());
        queue.tasks.entry(total).or_default().push(task);
        queue.count += 1;
        if queue.count > Self::MOST_TASKS {
            queue.drop_worst();
        } else if queue.count > queue.claimed {
            queue.claimed += 1;
            // A task may be all that keeps its root, and that root's own origin.
            self.lease.grow(2 * (size_of::<Task>() + size_of::<Root>() + 2 * size + 32))?;
        }
        Ok(())
    }

    /// The whole solution, from a root after so many `stages`.
    fn actions_to(&self, mut root: &Root, stages: usize) -> Vec<u16> {
        let (group, mut actions) = (self.search.group, Vec::new());
        for (stage, _) in self.chain[..stages].iter().rev() {
            let Origin { root: earlier, view, path } =
                root.origin.as_ref().expect("a stage led here");
            let own = path.iter().flat_map(|&it| &stage.moves.list[usize::from(it)].actions);
            actions = own.copied().chain(actions).collect();
            let view = &stage.views[usize::from(*view)];
            if view.is_inverse {
                actions = undoing(group, &actions);
            }
            let real_moves = &group.symmetries[view.symmetry].real_moves;
            actions.iter_mut().for_each(|action| *action = real_moves[usize::from(*action)]);
            root = earlier;
        }
        actions
    }
}

impl Queue {
    fn pop_best(&mut self) -> (u32, Task) {
        let best = self.tasks.first_entry().expect("only a busy stage is run");
        self.count -= 1;
        (*best.key(), Self::pop(best))
    }

    fn drop_worst(&mut self) {
        self.count -= 1;
        Self::pop(self.tasks.last_entry().expect("it is full"));
    }

    fn pop(mut entry: std::collections::btree_map::OccupiedEntry<u32, Vec<Task>>) -> Task {
        let task = entry.get_mut().pop().expect("no list is empty");
        if entry.get().is_empty() {
            entry.remove();
        }
        task
    }

    fn clear(&mut self) {
        self.tasks.clear();
        self.count = 0;
    }
}
