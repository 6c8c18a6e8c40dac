//! When a larger table is due.
//!
//! A table has a price in nodes. Searches go on with a smaller one until they have generated that
//! many, so neither building nor searching can cost many times what the other would have.
//!
//! IDA* gives the same moves with any table, so its instances *pool* their nodes, and each takes the
//! largest table that has been built. Other engines' moves depend on their estimates. Each of their
//! instances starts with the smallest table, so that its moves depend neither on other instances nor on
//! the cache.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
};

use super::build::{TablesInWork, lock};

/// What the searches of one process share about their tables.
#[derive(Default)]
pub struct Growth {
    accounts: Arc<Accounts>,
    pub(super) in_work: Arc<TablesInWork>,
    /// The heuristics whose last build took no time to speak of.
    quick: Mutex<HashSet<u64>>,
}

type Accounts = Mutex<HashMap<String, Account>>;

#[derive(Clone, Copy)]
enum Account {
    Paid(u64),
    Built,
    TooLarge,
}

impl Growth {
    pub(crate) fn is_quick(&self, heuristic: u64) -> bool {
        lock(&self.quick).contains(&heuristic)
    }

    pub(crate) fn note_speed(&self, heuristic: u64, is_quick: bool) {
        let mut quick = lock(&self.quick);
        _ = if is_quick { quick.insert(heuristic) } else { quick.remove(&heuristic) };
    }
}

impl Drop for Growth {
    fn drop(&mut self) {
        self.in_work.close();
    }
}

/// A size that a heuristic has asked about.
pub(super) struct Size {
    /// The unique name of its table.
    pub(super) name: String,
    pub(super) price: u64,
    /// Whether other instances can use its table.
    pub(super) is_shared: bool,
}

/// The sizes that one heuristic may have for one instance.
#[derive(Default)]
pub(crate) struct Sizes {
    /// Without them, every size is due.
    accounts: Option<Arc<Accounts>>,
    is_pooled: bool,
    /// The nodes that the instance has generated with this heuristic.
    spent: u64,
    granted: Vec<String>,
    too_large: Vec<String>,
    /// The sizes that the last build was allowed.
    taken: Vec<Size>,
    /// Those that it was refused, each with the nodes that are missing for it.
    refused: Vec<(Size, u64)>,
}

impl Sizes {
    /// Loading a table from the cache is this many times cheaper than building it.
    const CACHE_DISCOUNT: u64 = 32;
    /// Without a pool, each instance pays again for a table that is there already.
    const LONE_DISCOUNT: u64 = 8;
    /// However much the pool has paid, an instance pays this part of the price itself before it
    /// waits for a table. So an easy instance does not spend its time limit on a hard one's table.
    const OWN_PART: u64 = 64;
    /// A table of this price is built in about a millisecond.
    const CHEAP: u64 = 80_000;

    pub(crate) fn new(growth: Option<&Growth>, is_pooled: bool) -> Self {
        Self { accounts: growth.map(|it| it.accounts.clone()), is_pooled, ..Self::default() }
    }

    pub(super) fn grows(&self) -> bool {
        self.accounts.is_some()
    }

    pub(crate) fn is_pooled(&self) -> bool {
        self.is_pooled
    }

    /// Whether the last build asked about any size.
    pub(crate) fn was_asked(&self) -> bool {
        !(self.taken.is_empty() && self.refused.is_empty())
    }

    pub(super) fn begin_build(&mut self) {
        self.taken.clear();
        self.refused.clear();
    }

    pub(super) fn is_due(
        &mut self,
        size: Size,
        is_pinned: bool,
        is_cached: &dyn Fn() -> bool,
    ) -> bool {
        let accounts = self.accounts.as_ref().filter(|_| size.is_shared);
        let account = accounts.and_then(|accounts| lock(accounts).get(&size.name).copied());
        if matches!(account, Some(Account::TooLarge)) || self.too_large.contains(&size.name) {
            return false;
        }
        let is_at_hand = self.is_pooled && matches!(account, Some(Account::Built));
        // A size that is paid for waits to be granted, so that its build can be cut off and resumed.
        let is_cheap = size.price <= Self::CHEAP && self.spent >= size.price / Self::LONE_DISCOUNT;
        if is_pinned || is_at_hand || is_cheap || self.granted.contains(&size.name) {
            self.taken.push(size);
            return true;
        }
        let missing = if self.is_pooled {
            // Looking into the cache can take longer than a cheap table does.
            let is_cached = size.price > Self::CHEAP && is_cached();
            let price = if is_cached { size.price / Self::CACHE_DISCOUNT } else { size.price };
            let paid = if let Some(Account::Paid(paid)) = account { paid } else { 0 };
            let from_pool = price.saturating_sub(paid.max(self.spent));
            from_pool.max((price / Self::OWN_PART).saturating_sub(self.spent))
        } else {
            (size.price / Self::LONE_DISCOUNT).saturating_sub(self.spent)
        };
        self.refused.push((size, missing));
        false
    }

    /// Records that the sizes of the last build are there.
    pub(crate) fn note_built(&self) {
        self.taken.iter().for_each(|size| self.settle(size, Account::Built));
    }

    /// Rules out the last size that was allowed, after a build ran out of memory. Tells whether there
    /// was one.
    pub(crate) fn give_up_last(&mut self) -> bool {
        let Some(size) = self.taken.pop() else { return false };
        self.settle(&size, Account::TooLarge);
        self.too_large.push(size.name);
        true
    }

    fn settle(&self, size: &Size, account: Account) {
        if let Some(accounts) = self.accounts.as_ref().filter(|_| size.is_shared) {
            lock(accounts).insert(size.name.clone(), account);
        }
    }

    /// The nodes after which a larger size is due, unless there is none.
    pub(crate) fn nodes_missing(&self) -> Option<u64> {
        self.refused.iter().map(|&(_, missing)| missing).min()
    }

    /// Counts generated `nodes` toward each size that was refused.
    pub(crate) fn pay(&mut self, nodes: u64) {
        self.spent = self.spent.saturating_add(nodes);
        for (size, missing) in &mut self.refused {
            *missing = missing.saturating_sub(nodes);
            if let Some(accounts) = self.accounts.as_ref().filter(|_| size.is_shared)
                && let Account::Paid(paid) =
                    lock(accounts).entry(size.name.clone()).or_insert(Account::Paid(0))
            {
                *paid = paid.saturating_add(nodes);
            }
        }
    }

    /// Allows the sizes that are paid for. Gives the highest of their prices, if there is one.
    pub(crate) fn grant_due(&mut self) -> Option<u64> {
        let mut highest = None;
        for (size, _) in self.refused.extract_if(.., |(_, missing)| *missing == 0) {
            highest = highest.max(Some(size.price));
            self.granted.push(size.name);
        }
        highest
    }
}
