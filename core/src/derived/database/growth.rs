//! Databases that start small, and grow as searches pay for them.

use std::collections::BTreeMap;

use super::Databases;
use crate::control::{Setup, SetupError};

/// The pieces of each group. Those that matter most go last, and stay together when a group is cut.
pub type Partition = Vec<Vec<usize>>;

/// The sizes to which databases may grow. Smaller ones come from cutting these groups.
pub enum Sizes {
    /// A partition that the user gave. A pinned setup builds it as it is, or not at all.
    Given(Partition),
    /// Partitions that the puzzle knows to be good.
    Presets {
        /// The one that a pinned setup builds, if memory allows.
        usual: Partition,
        /// Larger ones for long searches, the largest first.
        beyond: Vec<Partition>,
    },
}

/// What [`grow`] must know about a puzzle's tables.
pub trait Source {
    /// The number of entries in the table of `group`.
    fn entries(&self, group: &[usize]) -> usize;

    /// The name of that table. Groups that share a table have the same name.
    fn name(&self, group: &[usize]) -> String;

    /// About how many nodes a search generates in the time that so many `entries` take to build.
    fn price(&self, entries: usize) -> u64;

    /// Loads or builds the databases of `partition`. One that `is_cut` is only a stage on the way.
    fn databases(&self, partition: &Partition, is_cut: bool) -> Result<Databases, SetupError>;
}

/// Each size has at least so many times the entries of the next smaller one.
pub(in crate::derived) const GROWTH: usize = 16;
/// A table that is built in the time of so many nodes is not worth cutting.
const NEGLIGIBLE_PRICE: u64 = 512;

/// The databases of the largest size that [is due](Setup::is_due).
pub fn grow(source: &dyn Source, sizes: Sizes, setup: &Setup) -> Result<Databases, SetupError> {
    let (mut partition, beyond, room) = match sizes {
        Sizes::Given(given) if setup.is_pinned() => return source.databases(&given, false),
        Sizes::Given(given) => (given, Vec::new(), usize::MAX),
        Sizes::Presets { usual, beyond } => (usual, beyond, setup.share_of_memory(3)),
    };
    for larger in beyond.iter().filter(|_| !setup.is_pinned()) {
        // Tables so large miss the processor's caches, and an entry takes about four times as long.
        let price = source.price(bytes(source, larger).saturating_mul(4));
        if setup.is_due(&source.name(largest_group(source, larger)), price) {
            return source.databases(larger, false);
        }
    }
    let mut is_cut = false;
    while let Some(smaller) = smaller(source, &partition) {
        let group = largest_group(source, &partition);
        let price = source.price(source.entries(group));
        if bytes(source, &partition) <= room && setup.is_due(&source.name(group), price) {
            break;
        }
        (partition, is_cut) = (smaller, true);
    }
    source.databases(&partition, is_cut)
}

fn largest_group<'a>(source: &dyn Source, partition: &'a Partition) -> &'a [usize] {
    partition.iter().max_by_key(|group| source.entries(group)).map_or(&[], |group| group)
}

/// The size of all tables of `partition`, of which some may be shared.
fn bytes(source: &dyn Source, partition: &Partition) -> usize {
    let tables = partition.iter().map(|group| (source.name(group), source.entries(group)));
    BTreeMap::from_iter(tables).into_values().fold(0, usize::saturating_add)
}

/// The same pieces in groups of far fewer entries, unless the groups are tiny already.
fn smaller(source: &dyn Source, partition: &Partition) -> Option<Partition> {
    let entries = source.entries(largest_group(source, partition));
    if source.price(entries) <= NEGLIGIBLE_PRICE {
        return None;
    }
    let fits = |part: &[usize]| source.entries(part) <= entries / GROWTH;
    let mut parts = Vec::new();
    for group in partition {
        let size = (2..=group.len()).rfind(|&size| group.rchunks(size).all(fits));
        parts.extend(group.rchunks(size.unwrap_or(1)).map(<[usize]>::to_vec));
    }
    (parts.len() > partition.len()).then_some(parts)
}
