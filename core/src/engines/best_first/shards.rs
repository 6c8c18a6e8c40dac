//! A* on several cores: hash-distributed A* (Kishimoto, Fukunaga and Botea, 2009), in lockstep.
//!
//! Each state belongs to one of a fixed number of shards, by its hash. In a round, every shard expands
//! some nodes of the lowest priority and posts their children; then every shard takes in its messages, in the
//! order of the senders. No step depends on which thread does it, so neither does the result.
//!
//! Many children are never expanded. So while duplicates are rare, a child is estimated at once and waits
//! outside the table, and is looked up only when its turn comes.

use std::{
    mem::needs_drop,
    sync::{Mutex, RwLock, atomic::Ordering::Relaxed},
};

use super::{
    EXPANDED, OPEN, Parent, Pauses,
    schedule::{SHARDS, Schedule},
    successors::{Child, SearchNode, Successors},
};
use crate::{
    Cost, INFINITE, Lease, Packing, Puzzle, State, Stop,
    control::lock,
    rules::stable_hash,
    simd::{ones, prefetch},
    store::{LOOKUPS_AT_ONCE, OpenList, StateSet},
};

/// In an open list, this marks a place among the children that wait.
const WAITS: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(super) struct Record<A> {
    pub(super) cost: Cost,
    pub(super) parent: u32,
    pub(super) action: Option<A>,
    pub(super) marks: u8,
}

#[derive(Clone)]
struct Message<S, A> {
    packed: S,
    cost: Cost,
    /// For a child that is to wait, its estimate and its parent's number. For any other, its hash and its
    /// parent's place among the nodes that the sender expanded.
    note: u64,
    parent: u32,
    action: A,
}

type Outbox<S, A> = Mutex<Vec<Message<S, A>>>;

struct Nodes<'a, S, A> {
    states: StateSet<'a, S, Record<A>>,
    open: OpenList,
    taken: Vec<Parent>,
    waiting: Vec<Message<S, A>>,
    /// The places in `waiting` that are free.
    free: Vec<u32>,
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

fn owner(hash: u64) -> usize {
    hash as usize % SHARDS
}

impl<'a, P: Puzzle, K: Packing<P::State>> Shards<'a, P, K> {
    /// A state with memory of its own would be claimed twice, and is slow to make in any case.
    const MAY_WAIT: bool = !needs_drop::<K::Packed>();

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
            waiting: Vec::new(),
            free: Vec::new(),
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
        let schedule = Schedule::default();
        schedule.is_cut.store(is_cut, Relaxed);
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
                quota => self.take(nodes, quota as usize).and_then(|()| self.expand(shard, nodes)),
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

    #[inline(always)]
    fn do_children_wait(&self) -> bool {
        Self::MAY_WAIT
            && self.schedule.are_duplicates_rare.load(Relaxed)
            && !self.successors.heuristic.properties().is_slow
    }

    /// Takes up to `quota` nodes of this round's priority off the open list.
    fn take(&self, nodes: &mut Nodes<K::Packed, P::Action>, quota: usize) -> Result<(), Stop> {
        let Nodes { states, open, taken, waiting, .. } = nodes;
        // If all tables grow in one round, no thread waits for another's.
        states.grow_if_full_at(self.schedule.largest.load(Relaxed) as usize / 16 * 17)?;
        let level = self.schedule.level.load(Relaxed);
        taken.clear();
        while taken.len() < quota
            && let Some((_, estimate, place)) = open.pop_up_to(level)
        {
            match place.checked_sub(WAITS) {
                Some(place) => prefetch(&waiting[place as usize]),
                None => prefetch(states.get(place)),
            }
            taken.push((place, estimate));
        }
        if Self::MAY_WAIT && !waiting.is_empty() { self.look_up_taken(nodes) } else { Ok(()) }
    }

    /// Enters the nodes that were taken and have waited in the table. Any that is known at no more cost
    /// gives way to that entry.
    fn look_up_taken(&self, nodes: &mut Nodes<K::Packed, P::Action>) -> Result<(), Stop> {
        const AHEAD: usize = 16;
        let Nodes { states, taken, waiting, free, lease, .. } = nodes;
        let child_at = |(place, _): Parent| waiting.get(place.wrapping_sub(WAITS) as usize);
        let (known, mut lookups, mut kept) = (states.len(), 0, 0);
        for turn in 0..taken.len() + AHEAD {
            if let Some(child) = taken.get(turn).and_then(|&node| child_at(node)) {
                states.prefetch_slot(stable_hash(&child.packed));
            }
            let Some(mut node) = turn.checked_sub(AHEAD).map(|it| taken[it]) else { continue };
            if let Some(Message { packed, cost, parent, action, .. }) = child_at(node).cloned() {
                lease.push(free, node.0 - WAITS)?;
                lookups += 1;
                let record = Record { cost, parent, action: Some(action), marks: OPEN };
                let Some(place) = improve(states, stable_hash(&packed), packed, record)? else {
                    continue;
                };
                node.0 = place;
            }
            taken[kept] = node;
            kept += 1;
        }
        taken.truncate(kept);
        self.schedule.count_lookups(lookups, states.len() - known);
        Ok(())
    }

    fn expand(&self, shard: usize, nodes: &mut Nodes<K::Packed, P::Action>) -> Result<(), Stop> {
        let Nodes { states, taken, lease, .. } = nodes;
        let (search, do_children_wait) = (self.successors.search, self.do_children_wait());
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
            let parent_place = expanding.len() as u32;
            meter.generate(self.successors.generate(
                &parent,
                #[inline(always)]
                |Child { state, packed, action, cost }| {
                    let hash = stable_hash(&packed);
                    let (note, parent) = match do_children_wait {
                        true => (self.successors.estimate(&parent, action, &state), parent.number),
                        false => (hash, parent_place),
                    };
                    let message = Message { packed, cost, note, parent, action };
                    lease.push(&mut outboxes[owner(hash)], message)
                },
            )?);
            if !do_children_wait {
                lease.push(&mut expanding, parent)?;
            }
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
        let (known, mut lookups) = (nodes.states.len(), 0);
        for sender in ones(self.schedule.senders[shard].swap(0, Relaxed).into()) {
            let mut outbox = lock(&self.shards[sender].outboxes[shard]);
            let mut messages = outbox.drain(..);
            if self.do_children_wait() {
                messages.try_for_each(|message| self.let_wait(nodes, message))?;
                continue;
            }
            let expanding = self.shards[sender].expanding.read().expect("a panic ends the rounds");
            lookups += messages.len();
            while messages.len() > 0 {
                self.successors.search.poll()?;
                let next = messages.as_slice().iter().take(LOOKUPS_AT_ONCE);
                nodes.states.prefetch_hashed(next.map(|message| message.note), |_| {});
                for message in messages.by_ref().take(LOOKUPS_AT_ONCE) {
                    self.reach(nodes, &expanding[message.parent as usize], message)?;
                }
            }
        }
        if lookups > 0 {
            self.schedule.count_lookups(lookups, nodes.states.len() - known);
        }
        self.schedule.largest.fetch_max(nodes.states.len(), Relaxed);
        Ok(())
    }

    #[inline(always)]
    fn let_wait(
        &self,
        Nodes { open, waiting, free, lease, .. }: &mut Nodes<K::Packed, P::Action>,
        message: Message<K::Packed, P::Action>,
    ) -> Result<(), Stop> {
        let estimate = message.note;
        let Some(bound) = self.bound_of_use(message.cost, estimate) else { return Ok(()) };
        let place = match free.pop() {
            Some(place) => place,
            None => {
                lease.push(waiting, message.clone())?;
                u32::try_from(waiting.len() - 1)
                    .ok()
                    .filter(|&it| it < WAITS)
                    .ok_or(Stop::Memory)?
            }
        };
        waiting[place as usize] = message;
        open.push(bound, estimate, place + WAITS)
    }

    /// Records the path to a child, and opens it, if it is the first or a cheaper one.
    #[inline(always)]
    fn reach(
        &self,
        Nodes { states, open, .. }: &mut Nodes<K::Packed, P::Action>,
        parent: &SearchNode<P>,
        Message { packed, cost, note: hash, action, .. }: Message<K::Packed, P::Action>,
    ) -> Result<(), Stop> {
        let record = Record { cost, parent: parent.number, action: Some(action), marks: OPEN };
        let Some(place) = improve(states, hash, packed, record)? else { return Ok(()) };
        let state = self.successors.packing.unpack(states.get(place));
        let estimate = self.successors.estimate(parent, action, &state);
        self.bound_of_use(cost, estimate).map_or(Ok(()), |bound| open.push(bound, estimate, place))
    }

    /// The cost plus the estimate, if that is below the ceiling.
    #[inline(always)]
    fn bound_of_use(&self, cost: Cost, estimate: Cost) -> Option<Cost> {
        let search = self.successors.search;
        match search.add_estimate(cost, estimate) {
            bound if bound < search.ceiling() => return Some(bound),
            _ if estimate != INFINITE => self.schedule.is_cut.store(true, Relaxed),
            _ => {}
        }
        None
    }
}

/// Stores `record`, and gives its place, unless the state is known at no more cost.
#[inline(always)]
fn improve<S: State, A: Copy>(
    states: &mut StateSet<S, Record<A>>,
    hash: u64,
    state: S,
    record: Record<A>,
) -> Result<Option<u32>, Stop> {
    let (place, is_new) = states.insert_hashed(hash, state, record)?;
    if !is_new {
        let known = states.entry(place).1;
        if record.cost >= known.cost {
            return Ok(None);
        }
        *known = Record { marks: known.marks | OPEN, ..record };
    }
    Ok(Some(place))
}

/// A node's number, from its place in its shard.
#[inline(always)]
fn number(shard: usize, place: u32) -> Result<u32, Stop> {
    place.checked_mul(SHARDS as u32).map(|it| it + shard as u32).ok_or(Stop::Memory)
}

fn place_and_shard(number: u32) -> (u32, usize) {
    (number / SHARDS as u32, number as usize % SHARDS)
}
