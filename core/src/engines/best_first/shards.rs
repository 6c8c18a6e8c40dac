//! A* on several cores: hash-distributed A* (Kishimoto, Fukunaga and Botea, 2009), in lockstep.
//!
//! Each state belongs to one of a fixed number of shards, by its hash. In a round, every shard expands
//! some nodes of the lowest priority and posts their children; then every shard takes in its messages, in the
//! order of the senders. No step depends on which thread does it, so neither does the result.

use std::sync::{
    Mutex, MutexGuard, RwLock,
    atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed},
};

use super::{
    EXPANDED, OPEN, Parent, Pauses,
    successors::{Child, SearchNode, Successors},
};
use crate::{
    Cost, INFINITE, Lease, Monitor, Packing, Puzzle, Stop,
    control::Steps,
    rules::stable_hash,
    simd::{ones, prefetch},
    store::{LOOKUPS_AT_ONCE, OpenList, StateSet},
};

/// A node's number is its place in its shard times this, plus the shard's number.
const SHARDS: usize = 8;
/// Ties that are taken early may prove needless, so a search earns each with so many expansions.
const EXPANSIONS_PER_TIE: u64 = 1024;
const MAX_TIES: u64 = 8192;
const _: () = assert!(MAX_TIES < 1 << 16, "a message names its parent_place in 16 bits");
/// After so many rounds, the search borrows the cores that are idle by then.
const ROUNDS_AT_ONCE: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Record<A> {
    pub(super) cost: Cost,
    pub(super) parent: u32,
    pub(super) action: Option<A>,
    pub(super) marks: u8,
}

struct Message<S, A> {
    packed: S,
    cost: Cost,
    /// The upper half of the state's hash.
    tag: u32,
    /// The parent's place among the nodes that the sender expanded.
    parent_place: u16,
    action: A,
}

type Outbox<S, A> = Mutex<Vec<Message<S, A>>>;

struct Nodes<'a, S, A> {
    states: StateSet<'a, S, Record<A>>,
    open: OpenList,
    taken: Vec<Parent>,
    lease: Lease,
}

/// The locks are never contended. The alignment keeps threads off each other's cache lines.
#[repr(align(128))]
struct Shard<'a, P: Puzzle, S> {
    nodes: Mutex<Nodes<'a, S, P::Action>>,
    expanding: RwLock<Vec<SearchNode<P>>>,
    outboxes: [Outbox<S, P::Action>; SHARDS],
}

pub(super) struct Shards<'a, P: Puzzle, K: Packing<P::State>> {
    successors: &'a Successors<'a, P, K>,
    shards: [Shard<'a, P, K::Packed>; SHARDS],
    schedule: Schedule,
}

/// What the shards tell each other between steps.
#[derive(Default)]
struct Schedule {
    /// For each shard: its lowest priority, and the shards that have posted to it.
    lowest: [AtomicU64; SHARDS],
    senders: [AtomicU32; SHARDS],
    /// The priority of this round, and how many nodes each shard may take. None while messages are read.
    level: AtomicU64,
    quota: AtomicU64,
    /// The most states in any shard.
    largest: AtomicU32,
    /// The lowest number of a goal that was taken.
    goal: Mutex<Option<u32>>,
    stop: Mutex<Option<Stop>>,
    /// Whether a node was left out for its cost.
    is_cut: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("a panic ends the rounds")
}

fn owner(hash: u64) -> usize {
    hash as usize % SHARDS
}

impl Schedule {
    /// Runs `step` for the shards that have work, round after round. Gives the goal, if there is one.
    fn run(
        &self,
        monitor: &Monitor,
        mut pauses: Pauses,
        step: &(dyn Fn(usize) -> Result<(), Stop> + Sync),
    ) -> Result<Option<u32>, Stop> {
        let work = |shard| _ = step(shard).map_err(|stop| lock(&self.stop).replace(stop));
        let mut is_over = false;
        while !is_over && !pauses.take(monitor, monitor.expanded_in_turn())? {
            monitor.in_steps(|steps| {
                let mut turns = 0..2 * ROUNDS_AT_ONCE;
                let mut plan = || {
                    let tasks = turns.next().map(|_| self.plan(monitor, steps));
                    is_over = tasks == Some(0);
                    tasks.unwrap_or(0)
                };
                monitor.cores().in_rounds(SHARDS as u32, &mut plan, &work);
            });
            is_over |= lock(&self.goal).is_some() || lock(&self.stop).is_some();
        }
        match (*lock(&self.goal), *lock(&self.stop)) {
            (None, Some(stop)) => Err(stop),
            (goal, _) => Ok(goal),
        }
    }

    /// The shards of the next step, as bits.
    fn plan(&self, monitor: &Monitor, steps: Steps) -> u32 {
        let those =
            |test: &dyn Fn(usize) -> bool| (0..SHARDS).map(|it| u32::from(test(it)) << it).sum();
        if lock(&self.goal).is_some() || lock(&self.stop).is_some() {
            return 0;
        }
        let receivers = those(&|shard| self.senders[shard].load(Relaxed) != 0);
        if receivers != 0 {
            self.quota.store(0, Relaxed);
            return receivers;
        }
        let level = self.lowest.iter().map(|it| it.load(Relaxed)).fold(INFINITE, Cost::min);
        let most = if self.is_cut.load(Relaxed) { monitor.ceiling() } else { INFINITE };
        monitor.raise_lower_bound(level.min(most));
        if monitor.is_decided() {
            return 0;
        }
        let ties = (monitor.expanded() / EXPANSIONS_PER_TIE).min(MAX_TIES);
        self.level.store(level, Relaxed);
        let quota = 1 + ties / SHARDS as u64;
        self.quota.store(quota, Relaxed);
        if let Err(stop) = steps.take(quota * SHARDS as u64) {
            *lock(&self.stop) = Some(stop).filter(|_| level != INFINITE);
            return 0;
        }
        those(&|shard| level != INFINITE && self.lowest[shard].load(Relaxed) == level)
    }

    fn note_lowest(&self, shard: usize, open: &mut OpenList) -> Result<(), Stop> {
        let first = open.pop_up_to(INFINITE);
        self.lowest[shard].store(first.map_or(INFINITE, |(priority, ..)| priority), Relaxed);
        first.map_or(Ok(()), |(priority, estimate, place)| open.push(priority, estimate, place))
    }
}

impl<'a, P: Puzzle, K: Packing<P::State>> Shards<'a, P, K> {
    /// Deals out the nodes of a tree, of which the `open` ones come with their estimates.
    #[cold]
    pub(super) fn new(
        successors: &'a Successors<'a, P, K>,
        tree: &mut dyn Iterator<Item = (K::Packed, Record<P::Action>)>,
        open: &[Parent],
        is_cut: bool,
    ) -> Result<Self, Stop> {
        let search = successors.search;
        let mut all: [_; SHARDS] = std::array::from_fn(|_| Nodes {
            states: StateSet::with_values(search),
            open: OpenList::new(search),
            taken: Vec::new(),
            lease: search.lease(),
        });
        let (mut numbers, mut lease) = (Vec::new(), search.lease());
        for (packed, record) in tree {
            if numbers.len().is_multiple_of(1024) {
                search.poll()?;
            }
            let hash = stable_hash(&packed);
            let (place, _) = all[owner(hash)].states.insert_hashed(hash, packed, record)?;
            lease.push(&mut numbers, number(owner(hash), place)?)?;
        }
        for (place, shard) in numbers.iter().copied().map(place_and_shard) {
            let parent = &mut all[shard].states.entry(place).1.parent;
            *parent = numbers[*parent as usize];
        }
        for &(node, estimate) in open {
            let (place, shard) = place_and_shard(numbers[node as usize]);
            let cost = all[shard].states.entry(place).1.cost;
            all[shard].open.push(cost + estimate, estimate, place)?;
        }
        let schedule = Schedule { is_cut: is_cut.into(), ..Schedule::default() };
        (0..SHARDS).try_for_each(|shard| schedule.note_lowest(shard, &mut all[shard].open))?;
        let shards = all.map(|nodes| Shard {
            nodes: Mutex::new(nodes),
            expanding: RwLock::default(),
            outboxes: Default::default(),
        });
        Ok(Self { successors, shards, schedule })
    }

    pub(super) fn search(&self, pauses: Pauses) -> Result<(), Stop> {
        let step = |shard: usize| {
            let nodes = &mut *lock(&self.shards[shard].nodes);
            match self.schedule.quota.load(Relaxed) {
                0 => self.receive(shard, nodes),
                quota => self.expand(shard, nodes, quota as usize),
            }?;
            self.schedule.note_lowest(shard, &mut nodes.open)
        };
        let goal = self.schedule.run(self.successors.search, pauses, &step)?;
        let Some(mut node) = goal else { return Ok(()) };
        let backward = std::iter::from_fn(|| {
            let (place, shard) = place_and_shard(node);
            let record = *lock(&self.shards[shard].nodes).states.entry(place).1;
            node = record.parent;
            record.action
        });
        self.successors.report(Vec::from_iter(backward).into_iter().rev().collect());
        Ok(())
    }

    fn expand(
        &self,
        shard: usize,
        Nodes { states, open, taken, lease }: &mut Nodes<K::Packed, P::Action>,
        quota: usize,
    ) -> Result<(), Stop> {
        let (search, level) = (self.successors.search, self.schedule.level.load(Relaxed));
        // If all tables grow in one round, no thread waits for another's.
        states.grow_if_full_at(self.schedule.largest.load(Relaxed) as usize / 16 * 17)?;
        taken.clear();
        while taken.len() < quota
            && let Some((_, estimate, place)) = open.pop_up_to(level)
        {
            prefetch(states.get(place));
            taken.push((place, estimate));
        }
        let mut expanding = self.shards[shard].expanding.write().expect("a panic ends the rounds");
        let mut outboxes = self.shards[shard].outboxes.each_ref().map(lock);
        let (mut meter, mut reopened) = (search.meter(), 0);
        expanding.clear();
        for &(place, estimate) in &*taken {
            let (packed, &mut Record { cost, action: last, ref mut marks, .. }) =
                states.entry(place);
            // Otherwise a cheaper path has queued this node again, and that entry came first.
            if *marks & OPEN == 0 {
                continue;
            }
            let state = self.successors.packing.unpack(packed);
            let parent = SearchNode { number: number(shard, place)?, state, last, cost, estimate };
            if search.puzzle().is_goal(&parent.state) {
                let mut goal = lock(&self.schedule.goal);
                *goal = Some(goal.unwrap_or(u32::MAX).min(parent.number));
                break;
            }
            meter.expand()?;
            reopened += u64::from(std::mem::replace(marks, EXPANDED) & EXPANDED != 0);
            let parent_place = expanding.len() as u16;
            meter.generate(self.successors.generate(
                &parent,
                #[inline(always)]
                |Child { packed, action, cost, .. }| {
                    let hash = stable_hash(&packed);
                    let message =
                        Message { packed, cost, tag: (hash >> 32) as u32, parent_place, action };
                    lease.push(&mut outboxes[owner(hash)], message)
                },
            )?);
            lease.push(&mut expanding, parent)?;
        }
        if reopened > 0 {
            search.count_reopened(reopened);
        }
        for (senders, _) in self.schedule.senders.iter().zip(outboxes).filter(|it| !it.1.is_empty())
        {
            senders.fetch_or(1 << shard, Relaxed);
        }
        Ok(())
    }

    fn receive(&self, shard: usize, nodes: &mut Nodes<K::Packed, P::Action>) -> Result<(), Stop> {
        for sender in ones(self.schedule.senders[shard].swap(0, Relaxed).into()) {
            let expanding = self.shards[sender].expanding.read().expect("a panic ends the rounds");
            let mut outbox = lock(&self.shards[sender].outboxes[shard]);
            let mut messages = outbox.drain(..);
            while messages.len() > 0 {
                self.successors.search.poll()?;
                let next = messages.as_slice().iter().take(LOOKUPS_AT_ONCE);
                nodes
                    .states
                    .prefetch_hashed(next.map(|message| u64::from(message.tag) << 32), |_| {});
                for message in messages.by_ref().take(LOOKUPS_AT_ONCE) {
                    self.reach(nodes, &expanding[message.parent_place as usize], message)?;
                }
            }
        }
        self.schedule.largest.fetch_max(nodes.states.len(), Relaxed);
        Ok(())
    }

    /// Records the path to a child, and opens it, if it is the first or a cheaper one.
    #[inline(always)]
    fn reach(
        &self,
        Nodes { states, open, .. }: &mut Nodes<K::Packed, P::Action>,
        parent: &SearchNode<P>,
        Message { packed, cost, tag, action, .. }: Message<K::Packed, P::Action>,
    ) -> Result<(), Stop> {
        let search = self.successors.search;
        let record = Record { cost, parent: parent.number, action: Some(action), marks: OPEN };
        let (place, is_new) = states.insert_hashed(u64::from(tag) << 32, packed, record)?;
        let (packed, known) = states.entry(place);
        if !is_new {
            if cost >= known.cost {
                return Ok(());
            }
            *known = Record { marks: known.marks | OPEN, ..record };
        }
        let state = self.successors.packing.unpack(packed);
        let estimate = self.successors.estimate(parent, action, &state);
        match search.add_estimate(cost, estimate) {
            bound if bound < search.ceiling() => return open.push(bound, estimate, place),
            _ if estimate != INFINITE => self.schedule.is_cut.store(true, Relaxed),
            _ => {}
        }
        Ok(())
    }
}

#[inline(always)]
fn number(shard: usize, place: u32) -> Result<u32, Stop> {
    place.checked_mul(SHARDS as u32).map(|it| it + shard as u32).ok_or(Stop::Memory)
}

fn place_and_shard(number: u32) -> (u32, usize) {
    (number / SHARDS as u32, number as usize % SHARDS)
}
