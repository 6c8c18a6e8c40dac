//! What engines need of states and actions.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fmt::Debug,
    hash::Hash,
};

use smallvec::{Array, SmallVec};

use crate::simd::BitSet;

/// A position of a puzzle. Equal states must hash alike and have the same future.
///
/// Integers and strings are states already, and so are options, arrays, vectors, tuples, `BTreeSet`s
/// and `BTreeMap`s of states. For a type of your own, write `impl State for Board {}`.
pub trait State: Clone + Eq + Hash + Debug + Send + Sync + 'static {
    /// Whether a state has the same hash in every run. Set it to false if the hash is that of an
    /// address, for example. A* then stays on one thread, since it shares out states by their hashes.
    const HAS_STABLE_HASH: bool = true;

    /// The bytes that this state owns on the heap, which count toward the memory limit.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// A move. Every small `Copy` type is one.
pub trait Action: Copy + Eq + Debug + Send + Sync + 'static {}

impl<T: Copy + Eq + Debug + Send + Sync + 'static> Action for T {}

macro_rules! flat_states {
    ($($flat:ty),*) => { $(impl State for $flat {})* };
}
flat_states!(bool, char, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
flat_states!((), &'static str);

/// What a block really takes from a typical allocator: a header, in steps of 16, at least 32.
fn allocated(bytes: usize) -> usize {
    if bytes == 0 { 0 } else { (bytes + 8).next_multiple_of(16).max(32) }
}

fn owned_by<'a, T: State>(items: impl IntoIterator<Item = &'a T>) -> usize {
    items.into_iter().map(State::heap_bytes).sum()
}

impl State for String {
    fn heap_bytes(&self) -> usize {
        allocated(self.capacity())
    }
}

impl<T: State, const N: usize> State for [T; N] {
    fn heap_bytes(&self) -> usize {
        owned_by(self)
    }
}

impl<T: State> State for Vec<T> {
    fn heap_bytes(&self) -> usize {
        allocated(self.capacity() * size_of::<T>()) + owned_by(self)
    }
}

impl<A: Array<Item: State> + Send + Sync + 'static> State for SmallVec<A> {
    fn heap_bytes(&self) -> usize {
        let spilled = if self.spilled() { self.capacity() } else { 0 };
        allocated(spilled * size_of::<A::Item>()) + owned_by(self)
    }
}

impl<const W: usize> State for BitSet<W> {}

impl<T: State> State for Option<T> {
    fn heap_bytes(&self) -> usize {
        owned_by(self)
    }
}

impl<T: State> State for Box<[T]> {
    fn heap_bytes(&self) -> usize {
        allocated(size_of_val(&**self)) + owned_by(self)
    }
}

impl<T: State> State for VecDeque<T> {
    fn heap_bytes(&self) -> usize {
        allocated(self.capacity() * size_of::<T>()) + owned_by(self)
    }
}

/// The nodes of a B-tree: each has room for 11 entries, and all but a root have at least 5.
fn tree_nodes<Entry>(entries: usize) -> usize {
    let nodes = if entries <= 11 { entries.min(1) } else { entries / 5 + 1 };
    nodes * allocated(16 + 11 * size_of::<Entry>())
}

impl<T: State> State for BTreeSet<T> {
    fn heap_bytes(&self) -> usize {
        tree_nodes::<T>(self.len()) + owned_by(self)
    }
}

impl<K: State, V: State> State for BTreeMap<K, V> {
    fn heap_bytes(&self) -> usize {
        tree_nodes::<(K, V)>(self.len()) + owned_by(self.keys()) + owned_by(self.values())
    }
}

macro_rules! tuple_states {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: State, $($rest: State),*> State for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn heap_bytes(&self) -> usize {
                let ($first, $($rest),*) = self;
                $first.heap_bytes() $(+ $rest.heap_bytes())*
            }
        }
        tuple_states!($($rest)*);
    };
}
tuple_states!(A B C D E F G H I J K L);
