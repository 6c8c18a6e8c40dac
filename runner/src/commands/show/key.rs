//! What the colours of a grid stand for.

use super::grids::Grids;

/// Each name, with the fills that stand for it alone.
pub(super) fn key(grids: &Grids) -> Vec<(&str, Vec<u32>)> {
    let named =
        grids.looks.iter().filter_map(|it| Some((it.fill?, it.meaning.unwrap_or(&it.label))));
    let mut all: Vec<_> = named.filter(|(_, name)| !name.is_empty()).collect();
    all.sort_unstable();
    all.dedup();
    let mut key: Vec<_> =
        all.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() == 1).map(|it| it[0]).collect();
    key.sort_by_key(|&(_, name)| (name.parse().unwrap_or(u64::MAX), name));
    let entry = |fills: &[(u32, _)]| (fills[0].1, fills.iter().map(|it| it.0).collect());
    key.chunk_by(|a, b| a.1 == b.1).map(entry).collect()
}

/// Whether some label says more than its cell's fill, so that cells must be large enough to show it.
pub(super) fn needs_labels(grids: &Grids) -> bool {
    let mut all = Vec::from_iter(grids.looks.iter().map(|look| (look.fill, look.shown())));
    all.sort_unstable();
    all.dedup();
    all.windows(2).any(|pair| pair[0].0 == pair[1].0)
}

pub(super) fn hex(rgb: u32) -> String {
    format!("#{:06x}", rgb & 0xffffff)
}
