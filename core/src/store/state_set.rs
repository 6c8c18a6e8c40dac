//! Duplicate detection.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use crate::{Lease, Monitor, State, Stop, simd::prefetch};

/// Distinct states, numbered in the order in which they came.
///
/// The table holds half of each hash beside the state's number, and places it by that half. So a
/// miss touches one cache line, and growing is one pass in order that reads no state and can be
/// interrupted. Nothing that a caller sees depends on hash values.
pub struct StateSet<'a, S, V = ()> {
    /// Inside this crate a state may have a value beside it, which spares a read from memory.
    states: Vec<(S, V)>,
    slots: Vec<Slot>,
    hasher: ahash::RandomState,
    monitor: &'a Monitor<'a>,
    states_lease: Lease,
    _slots_lease: Lease,
}

/// The upper half of a hash above the state's number plus one; zero when empty.
type Slot = u64;
const TAG: Slot = !0 << 32;
const SLOTS_IN_CACHE: usize = 1 << 14;
/// With fewer, a search of some hundred states spends much of its time on growing a crowded table.
const FIRST_SLOTS: usize = 1 << 10;

/// Enough states for one [`StateSet::prefetch`].
pub(crate) const LOOKUPS_AT_ONCE: usize = 64;

impl<'a, S: State> StateSet<'a, S> {
    /// An empty set.
    pub fn new(monitor: &'a Monitor<'a>) -> Self {
        Self::with_values(monitor)
    }

    /// Adds `state` unless it is there. Gives its number, and whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, state: S) -> Result<(u32, bool), Stop> {
        self.insert_hashed(self.hasher.hash_one(&state), state, ())
    }

    /// Adds `state` without a place in the table, for a caller that keeps an index of its own.
    #[inline(always)]
    pub(super) fn append(&mut self, state: S) -> Result<(), Stop> {
        self.push(state, ())
    }
}

impl<'a, S: State, V> StateSet<'a, S, V> {
    pub(crate) fn with_values(monitor: &'a Monitor<'a>) -> Self {
        Self {
            states: Vec::new(),
            slots: vec![0; FIRST_SLOTS],
            hasher: ahash::RandomState::new(),
            monitor,
            states_lease: monitor.lease(),
            _slots_lease: monitor.lease(),
        }
    }

    /// How many states it has, which is also the number that the next one gets.
    pub fn len(&self) -> u32 {
        self.states.len() as u32
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// The state with this number.
    pub fn get(&self, number: u32) -> &S {
        &self.states[number as usize].0
    }

    #[inline(always)]
    pub(crate) fn entry(&mut self, number: u32) -> (&S, &mut V) {
        let (state, value) = &mut self.states[number as usize];
        (state, value)
    }

    /// Speeds up the lookups of `states`, of which there should be some dozens. In this short loop
    /// the processor waits for memory once, where each lookup would wait for its own.
    #[inline]
    pub fn prefetch<'s>(&self, states: impl Iterator<Item = &'s S>) {
        self.prefetch_slots(states.map(|state| self.hasher.hash_one(state)));
    }

    /// Like [`prefetch`](Self::prefetch), and also fetches the states that these seem to repeat. `also`
    /// gets their numbers, or 0.
    #[inline]
    pub(crate) fn prefetch_repeats<'s>(
        &self,
        states: impl Iterator<Item = &'s S>,
        also: impl Fn(usize),
    ) {
        self.prefetch_hashed(states.map(|state| self.hasher.hash_one(state)), also);
    }

    /// The same for [`insert_hashed`](Self::insert_hashed).
    #[inline(always)]
    pub(crate) fn prefetch_hashed(&self, hashes: impl Iterator<Item = u64>, also: impl Fn(usize)) {
        for &tag in &self.prefetch_slots(hashes) {
            let near = [0, 1, 2].map(|step| {
                self.slots[(home(tag, self.slots.len()) + step) & (self.slots.len() - 1)]
            });
            let found = near
                .iter()
                .fold(1, |found, &slot| select_unpredictable(slot & TAG == tag, slot, found));
            let number = (found as u32).saturating_sub(1) as usize;
            self.states.get(number).inspect(|state| prefetch(*state));
            also(number);
        }
    }

    /// Has the slot fetched at which [`insert_hashed`](Self::insert_hashed) will begin.
    #[inline(always)]
    pub(crate) fn prefetch_slot(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(home(hash, self.slots.len())));
    }

    /// Gives the tags, unless the table is in the cache anyway.
    #[inline(always)]
    fn prefetch_slots(
        &self,
        hashes: impl Iterator<Item = u64>,
    ) -> SmallVec<[Slot; 2 * LOOKUPS_AT_ONCE]> {
        let mut tags = SmallVec::new();
        if self.slots.len() > SLOTS_IN_CACHE {
            let mask = self.slots.len() - 1;
            // Hashing comes first, which keeps the loop that waits short.
            tags.extend(hashes.map(|hash| hash & TAG));
            let homes = tags.iter().map(|&tag| home(tag, self.slots.len()));
            // A probe may run on into the next cache line.
            let slots = homes.map(|place| self.slots[place] ^ self.slots[(place + 7) & mask]);
            std::hint::black_box(slots.fold(0, |all, slot| all ^ slot));
        }
        tags
    }

    /// The number of `state`, if it is in the set.
    #[inline]
    pub fn find(&self, state: &S) -> Option<u32> {
        self.probe(state, self.hasher.hash_one(state) & TAG).ok()
    }

    /// Inserts by the upper half of the caller's own hash, which must then serve all lookups in this
    /// set. A state that is there keeps its value.
    #[inline(always)]
    pub(crate) fn insert_hashed(
        &mut self,
        hash: u64,
        state: S,
        value: V,
    ) -> Result<(u32, bool), Stop> {
        self.grow_if_full_at(self.states.len())?;
        match self.probe(&state, hash & TAG) {
            Ok(number) => Ok((number, false)),
            Err(free) => {
                self.push(state, value)?;
                self.slots[free] = hash & TAG | self.states.len() as Slot;
                Ok((self.len() - 1, true))
            }
        }
    }

    #[inline(always)]
    pub(crate) fn grow_if_full_at(&mut self, count: usize) -> Result<(), Stop> {
        if count >= self.slots.len() / 4 * 3 { self.grow() } else { Ok(()) }
    }

    #[inline(always)]
    fn push(&mut self, state: S, value: V) -> Result<(), Stop> {
        self.states_lease.grow(state.heap_bytes())?;
        self.states_lease.push(&mut self.states, (state, value))
    }

    /// Gives back the table's memory. Only [`append`](Self::append) may add states after this.
    pub(super) fn drop_table(&mut self) {
        (self.slots, self._slots_lease) = (Vec::new(), self.monitor.lease());
    }

    /// The state's number, or the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, state: &S, tag: Slot) -> Result<u32, usize> {
        let mut place = home(tag, self.slots.len());
        loop {
            let slot = self.slots[place];
            if slot == 0 {
                return Err(place);
            }
            let number = (slot as u32) - 1;
            if slot & TAG == tag && self.get(number) == state {
                return Ok(number);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        let mut lease = self.monitor.lease();
        self.slots = doubled(&self.slots, &mut lease, self.monitor)?;
        self._slots_lease = lease;
        Ok(())
    }
}

#[inline(always)]
fn home(slot: Slot, slots: usize) -> usize {
    (((slot >> 32) * slots as u64) >> 32) as usize
}

fn doubled(old: &[Slot], lease: &mut Lease, monitor: &Monitor) -> Result<Vec<Slot>, Stop> {
    // Numbers and tags have 32 bits.
    if old.len() as u64 >= 1 << 32 {
        return Err(Stop::Memory);
    }
    let mut slots = lease.filled(0, old.len() * 2)?;
    let mut filled = [0; 256];
    for (turn, chunk) in old.chunks(filled.len()).enumerate() {
        if turn % 256 == 0 {
            monitor.poll()?;
        }
        // Whether a slot is empty cannot be predicted, so no branch asks.
        let mut count = 0;
        for &slot in chunk {
            filled[count % 256] = slot;
            count += usize::from(slot != 0);
        }
        for &slot in &filled[..count] {
            let mut place = home(slot, slots.len());
            while slots[place] != 0 {
                place = (place + 1) & (slots.len() - 1);
            }
            slots[place] = slot;
        }
    }
    Ok(slots)
}
