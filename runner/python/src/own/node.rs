//! The states and moves that the engines see.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{Arc, OnceLock},
};

use statewalk::{Packing, State};

use super::{calls::Edge, object::Object};

pub(super) const MAX_RESOURCES: usize = 4;

/// A state, with what the functions have said of it. So each runs once an expansion.
pub(super) enum Node {
    /// Most states are never asked about, so the room for answers is made on demand.
    Own(Object, OnceLock<Arc<Facts>>),
    /// A state that was unpacked, or a clone of one that has been expanded.
    Shared(Arc<Facts>),
}

pub(super) struct Facts {
    object: Object,
    pub(super) steps: OnceLock<Vec<(Move, Edge)>>,
    pub(super) is_goal: OnceLock<bool>,
    pub(super) best_to_come: OnceLock<f64>,
    pub(super) standing: OnceLock<Box<(Object, [i64; MAX_RESOURCES])>>,
    /// The name of each of its steps.
    pub(super) names: OnceLock<Box<[String]>>,
}

impl Facts {
    fn new(object: Object) -> Arc<Self> {
        let (steps, is_goal, best_to_come, standing, names) = Default::default();
        Arc::new(Self { object, steps, is_goal, best_to_come, standing, names })
    }
}

impl Node {
    #[inline]
    pub(super) fn new(object: Object) -> Self {
        Self::Own(object, OnceLock::new())
    }

    #[inline]
    pub(super) fn object(&self) -> &Object {
        match self {
            Self::Own(object, _) => object,
            Self::Shared(facts) => &facts.object,
        }
    }

    #[inline]
    pub(super) fn facts(&self) -> &Facts {
        match self {
            Self::Own(object, facts) => facts.get_or_init(|| Facts::new(object.clone())),
            Self::Shared(facts) => facts,
        }
    }
}

/// A stored state must not get the successors of a clone that is expanded, or it would keep them alive.
impl Clone for Node {
    #[inline]
    fn clone(&self) -> Self {
        let facts = match self {
            Self::Own(_, facts) => facts.get(),
            Self::Shared(facts) => Some(facts),
        };
        match facts.filter(|facts| facts.steps.get().is_some()) {
            Some(facts) => Self::Shared(facts.clone()),
            None => Self::new(self.object().clone()),
        }
    }
}

impl State for Node {
    const HAS_STABLE_HASH: bool = Object::HAS_STABLE_HASH;

    fn heap_bytes(&self) -> usize {
        size_of::<Facts>() + self.object().heap_bytes()
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.object() == other.object()
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.object().hash(hasher);
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.object().fmt(formatter)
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
        node.object().clone()
    }

    fn unpack(&self, object: &Object) -> Node {
        // It is about to be expanded.
        Node::Shared(Facts::new(object.clone()))
    }
}
