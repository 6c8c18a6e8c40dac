//! A value of any type, which needs no allocation if it is small.
//!
//! With `Box<dyn Any>` in its place, `statewalk check` takes up to twice as long.

#![allow(unsafe_code)]

use std::{
    any::TypeId,
    cell::UnsafeCell,
    fmt::{self, Debug},
    mem::{MaybeUninit, needs_drop},
};

pub(super) trait Content: Clone + Eq + Debug + Send + Sync + 'static {}

impl<T: Clone + Eq + Debug + Send + Sync + 'static> Content for T {}

/// The invariant: `kind` is that of one type `T`. `words` begin with a `T` if that
/// [fits](Self::fits), and otherwise with a `Box<T>`.
pub(super) struct Value<const WORDS: usize> {
    /// The cell is for a `T` that has cells of its own.
    words: UnsafeCell<[MaybeUninit<u64>; WORDS]>,
    kind: &'static Kind<WORDS>,
}

// SAFETY: it owns a `Content`, which is `Sync`, and a shared value lends it only for sharing.
unsafe impl<const WORDS: usize> Sync for Value<WORDS> {}

/// A type, and its methods.
struct Kind<const WORDS: usize> {
    id: TypeId,
    clone: fn(&Value<WORDS>) -> Value<WORDS>,
    equals: fn(&Value<WORDS>, &Value<WORDS>) -> bool,
    as_debug: fn(&Value<WORDS>) -> &dyn Debug,
    /// After this, the value must not be used again.
    drop: Option<unsafe fn(&mut Value<WORDS>)>,
}

impl<const WORDS: usize> Value<WORDS> {
    const fn fits<T>() -> bool {
        size_of::<T>() <= WORDS * size_of::<u64>() && align_of::<T>() <= align_of::<u64>()
    }

    #[inline]
    pub(super) fn new<T: Content>(content: T) -> Self {
        const { assert!(Self::fits::<Box<T>>()) };
        let kind = const {
            &Kind {
                id: TypeId::of::<T>(),
                clone: |value| Self::new(value.get::<T>().clone()),
                equals: |value, other| value.get::<T>() == other.get::<T>(),
                as_debug: |value| value.get::<T>(),
                drop: match Self::fits::<T>() {
                    true if !needs_drop::<T>() => None,
                    true => Some(Self::drop_words::<T>),
                    false => Some(Self::drop_words::<Box<T>>),
                },
            }
        };
        let words = UnsafeCell::new([MaybeUninit::uninit(); WORDS]);
        // SAFETY: what is written fits the words, in size and in alignment.
        unsafe {
            if const { Self::fits::<T>() } {
                words.get().cast::<T>().write(content);
            } else {
                words.get().cast::<Box<T>>().write(Box::new(content));
            }
        }
        Self { words, kind }
    }

    /// The content, which must be a `T`.
    #[inline]
    pub(super) fn get<T: Content>(&self) -> &T {
        self.require::<T>();
        let words = self.words.get();
        // SAFETY: the kind is that of `T`, so the invariant says what the words hold.
        unsafe {
            if const { Self::fits::<T>() } { &*words.cast::<T>() } else { &*words.cast::<Box<T>>() }
        }
    }

    #[inline]
    pub(super) fn get_mut<T: Content>(&mut self) -> &mut T {
        self.require::<T>();
        let words = self.words.get();
        // SAFETY: as in `get`, and `self` is borrowed alone.
        unsafe {
            if const { Self::fits::<T>() } {
                &mut *words.cast::<T>()
            } else {
                &mut *words.cast::<Box<T>>()
            }
        }
    }

    #[inline]
    fn require<T: Content>(&self) {
        assert!(self.kind.id == TypeId::of::<T>(), "states and moves stay with their own puzzle");
    }

    /// # Safety
    ///
    /// The words must hold a `Held`, and must not be used again.
    unsafe fn drop_words<Held>(&mut self) {
        // SAFETY: the caller vouches for it.
        unsafe { self.words.get().cast::<Held>().drop_in_place() }
    }
}

impl<const WORDS: usize> Drop for Value<WORDS> {
    #[inline]
    fn drop(&mut self) {
        if let Some(drop) = self.kind.drop {
            // SAFETY: `new` chose the function for what the words hold, and this is their last use.
            unsafe { drop(self) }
        }
    }
}

impl<const WORDS: usize> Clone for Value<WORDS> {
    fn clone(&self) -> Self {
        (self.kind.clone)(self)
    }
}

impl<const WORDS: usize> PartialEq for Value<WORDS> {
    fn eq(&self, other: &Self) -> bool {
        (self.kind.equals)(self, other)
    }
}

impl<const WORDS: usize> Eq for Value<WORDS> {}

impl<const WORDS: usize> Debug for Value<WORDS> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (self.kind.as_debug)(self).fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn assert_stands_for<T: Content>(one: T, other: T) {
        let value = Value::<2>::new(one.clone());
        let mut copy = value.clone();
        assert!(copy == value && *copy.get::<T>() == one);
        assert_eq!(format!("{value:?}"), format!("{one:?}"));
        *copy.get_mut() = other.clone();
        assert!(copy != value && *copy.get::<T>() == other && *value.get::<T>() == one);
    }

    #[test]
    fn small_large_and_aligned_values_behave_as_themselves_and_are_dropped_once() {
        assert_stands_for(1u8, 2);
        assert_stands_for([1u64; 2], [2; 2]);
        assert_stands_for([1u64; 3], [2; 3]);
        assert_stands_for(1u128, 2);
        let (one, other) = (Arc::new(1), Arc::new(2));
        assert_stands_for(one.clone(), other.clone());
        assert_stands_for((one.clone(), [0u64; 4]), (other.clone(), [0; 4]));
        assert_eq!([&one, &other].map(Arc::strong_count), [1, 1]);
    }

    #[test]
    #[should_panic = "their own puzzle"]
    fn another_type_is_refused() {
        Value::<1>::new(1u32).get::<i32>();
    }
}
