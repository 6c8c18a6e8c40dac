//! The storage that engines are made of. All of it claims its memory before it grows, and returns
//! the [`Stop`](crate::Stop) that ends the search when there is none.
//!
//! A node is a number. [`StateSet`] and [`Trail`] both count from 0, so an engine that pushes to
//! the trail for each new state can use one number for both.

mod alternating_lists;
mod buckets;
mod classes;
mod cost_table;
mod fronts;
mod heap;
mod incoming;
mod novelty_table;
mod open_list;
mod path_set;
mod radix_heap;
mod ranked_set;
mod sequences;
mod state_set;
mod trail;
mod wavefront;

pub use alternating_lists::AlternatingLists;
pub(crate) use buckets::Buckets;
pub(crate) use classes::Classes;
pub(crate) use cost_table::CostTable;
pub(crate) use fronts::{Fronts, Standing, paid};
pub(crate) use heap::Heap;
pub(crate) use incoming::Incoming;
pub(crate) use novelty_table::NoveltyTable;
pub use open_list::OpenList;
pub(crate) use path_set::PathSet;
pub(crate) use ranked_set::RankedSet;
pub(crate) use sequences::Sequences;
pub(crate) use state_set::LOOKUPS_AT_ONCE;
pub use state_set::StateSet;
pub use trail::Trail;
pub(crate) use wavefront::{Children, Wavefront};
