//! The states and moves that the engines see.

use std::{
    fmt,
    hash::{Hash, Hasher},
    ops::Deref,
    sync::{Arc, OnceLock},
};

use statewalk::{Packing, State};

use super::{calls::Edge, object::Object};

pub(super) const MAX_RESOURCES: usize = 4;

/// A state, with what the functions have said of it. So each runs once an expansion.
pub(super) struct Node(Arc<Facts>);

pub(super) struct Facts {
    pub(super) object: Object,
    pub(super) steps: OnceLock<Vec<(Move, Edge)>>,
    pub(super) is_goal: OnceLock<bool>,
    pub(super) best_to_come: OnceLock<f64>,
    pub(super) standing: OnceLock<Box<(Object, [i64; MAX_RESOURCES])>>,
    /// The name of each of its steps.
    pub(super) names: OnceLock<Box<[String]>>,
}

impl Node {
    #[inline]
    pub(super) fn new(object: Object) -> Self {
        let (steps, is_goal, best_to_come, standing, names) = Default::default();
        Self(Arc::new(Facts { object, steps, is_goal, best_to_come, standing, names }))
    }
}

/// A stored state must not get the successors of a clone that is expanded, or it would keep them alive.
impl Clone for Node {
    #[inline]
    fn clone(&self) -> Self {
        match self.steps.get() {
            Some(_) => Self(self.0.clone()),
            None => Self::new(self.object.clone()),
        }
    }
}

impl Deref for Node {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.0
    }
}

impl State for Node {
    const HAS_STABLE_HASH: bool = Object::HAS_STABLE_HASH;

    fn heap_bytes(&self) -> usize {
        size_of::<Facts>() + self.object.heap_bytes()
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.object == other.object
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.object.hash(hasher);
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.object.fmt(formatter)
    }
}

/// A move is known by the state that it leads to. Its place would not do: equal sets can list their
/// items in different orders.
#[derive(Clone, Copy, Eq)]
pub(super) struct Move {
    pub(super) hash: u32,
    /// How many earlier moves lead to a state with that hash.
    pub(super) repeat: u32,
    /// Where to look for it first.
    pub(super) place: u32,
}

impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        (self.hash, self.repeat) == (other.hash, other.repeat)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "in place {} among its state's successors", self.place + 1)
    }
}

/// A stored state keeps no answers.
pub(super) struct Bare;

impl Packing<Node> for Bare {
    type Packed = Object;

    fn pack(&self, node: &Node) -> Object {
        node.object.clone()
    }

    fn unpack(&self, object: &Object) -> Node {
        Node::new(object.clone())
    }
}
