//! When a search has earned a larger table.
//!
//! A table has a price in nodes. Searches go on with a smaller one until they have spent that much,
//! so neither building nor searching can cost many times what the other would have.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

/// What the searches of one process have paid toward each table.
#[derive(Default)]
pub struct Growth(Mutex<HashMap<String, Account>>);

impl Growth {
    pub(super) fn settle(&self, name: String, account: Account) {
        lock(&self.0).insert(name, account);
    }

    pub(super) fn is_too_large(&self, name: &str) -> bool {
        matches!(lock(&self.0).get(name), Some(Account::TooLarge))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Account {
    Paid(u64),
    Built,
    TooLarge,
}

/// What one attempt at an instance may build, and what it was refused.
pub(crate) struct Effort<'a> {
    growth: &'a Growth,
    /// Whether other instances' nodes and the cache count. They may only if the engine's moves do
    /// not depend on the table.
    is_pooled: bool,
    /// The nodes of this instance's earlier attempts.
    spent: u64,
    /// Each refused table, and the nodes that are missing for it.
    refused: Mutex<Vec<(String, u64)>>,
    is_asked: Mutex<bool>,
    /// What earlier attempts left of the time limit, and the seconds since that count against it.
    time: Option<Duration>,
    charged: Mutex<f64>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg_attr(not(feature = "plugin"), expect(dead_code))]
impl<'a> Effort<'a> {
    /// Loading a table from the cache is this many times cheaper than building it.
    const CACHE_DISCOUNT: u64 = 32;
    /// Without a pool, each instance pays again for a table that is there already.
    const LONE_DISCOUNT: u64 = 8;
    const SLOW_NODE_NANOSECONDS: u64 = 300;

    pub(crate) fn new(
        growth: &'a Growth,
        is_pooled: bool,
        spent: u64,
        time: Option<Duration>,
    ) -> Self {
        Self {
            growth,
            is_pooled,
            spent,
            refused: Mutex::default(),
            is_asked: false.into(),
            time,
            charged: 0.0.into(),
        }
    }

    pub(super) fn has_earned(&self, name: &str, price: u64, is_cached: impl Fn() -> bool) -> bool {
        *lock(&self.is_asked) = true;
        let account = lock(&self.growth.0).get(name).copied().unwrap_or(Account::Paid(0));
        let missing = match account {
            Account::TooLarge => return false,
            _ if !self.is_pooled => (price / Self::LONE_DISCOUNT).saturating_sub(self.spent),
            Account::Built => 0,
            Account::Paid(paid) => {
                let price = if is_cached() { price / Self::CACHE_DISCOUNT } else { price };
                price.saturating_sub(paid.max(self.spent))
            }
        };
        if missing > 0 {
            lock(&self.refused).push((name.to_owned(), missing));
        }
        missing == 0
    }

    /// Whether any table will do, and the time that is left is several times what this one should take.
    pub(super) fn affords(&self, name: &str, price: u64, is_cached: impl Fn() -> bool) -> bool {
        let is_built = || matches!(lock(&self.growth.0).get(name), Some(Account::Built));
        let price = || if is_cached() { price / Self::CACHE_DISCOUNT } else { price };
        let needed = || Duration::from_nanos(price().saturating_mul(Self::SLOW_NODE_NANOSECONDS));
        self.is_pooled && self.time_left().is_none_or(|left| is_built() || left >= needed())
    }

    pub(super) fn has_earned_here(&self, price: u64) -> bool {
        *lock(&self.is_asked) = true;
        if price > self.spent {
            lock(&self.refused).push((String::new(), price - self.spent));
        }
        price <= self.spent
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        self.time.map(|time| time.saturating_sub(Duration::from_secs_f64(self.charged())))
    }

    pub(super) fn charge(&self, seconds: f64) {
        *lock(&self.charged) += seconds;
    }

    pub(crate) fn charged(&self) -> f64 {
        *lock(&self.charged)
    }

    /// Whether the heuristic is one that grows.
    pub(crate) fn is_asked(&self) -> bool {
        *lock(&self.is_asked)
    }

    /// The nodes after which a larger table is due, unless there is none.
    pub(crate) fn allowance(&self) -> Option<u64> {
        lock(&self.refused).iter().map(|&(_, missing)| missing).min()
    }

    /// Counts `nodes` toward each table that was refused.
    pub(crate) fn pay(&self, nodes: u64) {
        for (name, _) in lock(&self.refused).drain(..) {
            if let Account::Paid(paid) =
                lock(&self.growth.0).entry(name).or_insert(Account::Paid(0))
            {
                *paid = paid.saturating_add(nodes);
            }
        }
    }
}
