//! The account of the memory that searches hold. Engines ask before they allocate.

use std::{
    collections::BinaryHeap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::huge_pages;
use crate::Stop;

/// Memory shared by all searches that run at the same time. The default has no limit.
#[derive(Clone, Debug)]
pub struct MemoryPool(Arc<Pool>);

#[derive(Debug)]
struct Pool {
    limit: usize,
    used: AtomicUsize,
    alarms: AtomicUsize,
}

impl Default for MemoryPool {
    fn default() -> Self {
        Self::new(usize::MAX)
    }
}

impl MemoryPool {
    /// A pool of `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(Pool { limit: bytes, used: 0.into(), alarms: 0.into() }))
    }

    /// An empty claim on the pool, for memory held outside a search, such as a heuristic's tables.
    pub fn lease(&self) -> Lease {
        Lease::new(Account::new(self))
    }

    pub(crate) fn limit(&self) -> usize {
        self.0.limit
    }

    /// Stops the searches that run now as out of memory. This is for a host that sees the process
    /// grow past what the pool knows of.
    pub fn raise_alarm(&self) {
        self.0.alarms.fetch_add(1, Relaxed);
    }
}

/// What one search holds of a pool.
#[derive(Debug)]
pub(crate) struct Account {
    pool: MemoryPool,
    held: AtomicUsize,
    alarms_at_start: usize,
}

impl Account {
    pub(crate) fn new(pool: &MemoryPool) -> Arc<Self> {
        let alarms_at_start = pool.0.alarms.load(Relaxed);
        Arc::new(Self { pool: pool.clone(), held: 0.into(), alarms_at_start })
    }

    pub(crate) fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    pub(crate) fn is_alarmed(&self) -> bool {
        self.pool.0.alarms.load(Relaxed) != self.alarms_at_start
    }

    fn take(&self, bytes: usize) -> Result<(), Stop> {
        let pool = &self.pool.0;
        // A sixteenth is kept for small searches, so that a large one does not starve them.
        let reserve = pool.limit / 16;
        let is_small = self.held().saturating_add(bytes) <= reserve;
        let limit = if is_small { pool.limit } else { pool.limit - reserve };
        let add = |used: usize| used.checked_add(bytes).filter(|&total| total <= limit);
        pool.used.fetch_update(Relaxed, Relaxed, add).map_err(|_| Stop::Memory)?;
        self.held.fetch_add(bytes, Relaxed);
        Ok(())
    }

    #[inline]
    fn give_back(&self, bytes: usize) {
        self.pool.0.used.fetch_sub(bytes, Relaxed);
        self.held.fetch_sub(bytes, Relaxed);
    }
}

/// A claim on a [`MemoryPool`], given back when dropped.
#[derive(Debug)]
pub struct Lease {
    account: Arc<Account>,
    taken: usize,
    /// The part of `taken` that is not yet used. It keeps small claims off the shared counter.
    credit: usize,
}

impl Lease {
    const SMALLEST_CLAIM: usize = 4096;

    pub(crate) fn new(account: Arc<Account>) -> Self {
        Self { account, taken: 0, credit: 0 }
    }

    /// Claims `bytes` more, or fails with [`Stop::Memory`].
    #[inline]
    pub fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        if bytes > self.credit {
            self.claim(bytes - self.credit)?;
        }
        self.credit -= bytes;
        Ok(())
    }

    #[cold]
    fn claim(&mut self, missing: usize) -> Result<(), Stop> {
        let claim = missing.max(Self::SMALLEST_CLAIM);
        self.account.take(claim)?;
        self.taken += claim;
        self.credit += claim;
        Ok(())
    }

    /// Makes room in `items` for `extra` more, and claims the memory first.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() >= extra { Ok(()) } else { self.enlarge(items, extra) }
    }

    /// Appends to `items`, and claims the memory first.
    #[inline]
    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Stop> {
        self.reserve(items, 1)?;
        items.push(item);
        Ok(())
    }

    /// Adds to a `heap`, and claims the memory first.
    pub(crate) fn push_on_heap<T: Ord>(
        &mut self,
        heap: &mut BinaryHeap<T>,
        item: T,
    ) -> Result<(), Stop> {
        if heap.len() == heap.capacity() {
            let room = self.claim_room(heap.len(), heap.capacity(), 1, size_of::<T>())?;
            heap.try_reserve_exact(room).map_err(|_| Stop::Memory)?;
        }
        heap.push(item);
        Ok(())
    }

    /// Puts `item` at `index`, and copies of it in any gap before that.
    #[inline]
    pub(crate) fn put<T: Copy>(
        &mut self,
        items: &mut Vec<T>,
        index: u32,
        item: T,
    ) -> Result<(), Stop> {
        while items.len() <= index as usize {
            self.push(items, item)?;
        }
        items[index as usize] = item;
        Ok(())
    }

    /// A vector of `length` copies of `item`, with the memory claimed first.
    #[inline(never)]
    pub fn filled<T: Clone>(&mut self, item: T, length: usize) -> Result<Vec<T>, Stop> {
        self.grow(length.saturating_mul(size_of::<T>()))?;
        let mut items = vec![item; length];
        huge_pages::advise(&mut items);
        Ok(items)
    }

    #[cold]
    #[inline(never)]
    fn enlarge<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), Stop> {
        let room = self.claim_room(items.len(), items.capacity(), extra, size_of::<T>())?;
        items.try_reserve_exact(room).map_err(|_| Stop::Memory)?;
        huge_pages::advise(items);
        Ok(())
    }

    /// Claims what a vector needs for `extra` more items of this `size`. Gives the room that it is to
    /// have beyond its `length`.
    fn claim_room(
        &mut self,
        length: usize,
        capacity: usize,
        extra: usize,
        size: usize,
    ) -> Result<usize, Stop> {
        let missing = extra - (capacity - length);
        // Unused capacity counts against the limit, so large vectors grow in smaller steps as that
        // comes near. Those steps get fewer huge pages.
        let Pool { limit, used, .. } = &*self.account.pool.0;
        let is_tight = capacity * size > 1 << 20 && used.load(Relaxed) > limit / 8;
        let added = missing.max(if is_tight { capacity / 4 } else { capacity.max(4) });
        self.grow(added.saturating_mul(size))?;
        Ok(capacity + added - length)
    }
}

impl Drop for Lease {
    // Where the compiler sees that this cannot panic, engines need far less code for unwinding.
    #[inline]
    fn drop(&mut self) {
        self.account.give_back(self.taken);
    }
}
