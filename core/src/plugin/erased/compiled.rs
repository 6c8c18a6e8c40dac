//! The functions that registration compiles, each under the types that it was compiled for.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::Arc,
};

use crate::{
    Heuristic, Puzzle, Search, Stop,
    plugin::{Setup, SetupError},
};

/// A built heuristic that remembers its type.
pub(in crate::plugin) trait AnyHeuristic<P: Puzzle>: Heuristic<P> + Any {}

impl<P: Puzzle, H: Heuristic<P> + Any> AnyHeuristic<P> for H {}

/// Builds a heuristic from its spec.
pub(in crate::plugin) type BuildFn<P> =
    fn(&dyn Any, &P, &Setup) -> Result<Box<dyn AnyHeuristic<P>>, SetupError>;

/// Runs an engine with a heuristic.
pub(in crate::plugin) type SearchFn<P> =
    fn(&dyn Any, &dyn AnyHeuristic<P>, &Search<P>) -> Result<(), Stop>;

/// A function of type `F`, which names the puzzle, for one further type.
type Key = (TypeId, TypeId);
type Functions = HashMap<Key, Box<dyn Any + Send + Sync>>;

fn key<F: Any>(other: TypeId) -> Key {
    (TypeId::of::<F>(), other)
}

#[derive(Default)]
pub struct Compiled {
    /// For each type of heuristic spec, the function that builds it for a type of puzzle.
    builders: Arc<Functions>,
    /// For each type of engine, its search for each type of heuristic and puzzle.
    searches: HashMap<TypeId, Functions>,
}

impl Compiled {
    #[inline(never)]
    pub(in crate::plugin) fn add_builder<P: Puzzle + 'static>(
        &mut self,
        spec: TypeId,
        build: BuildFn<P>,
    ) {
        self.insert(None, key::<BuildFn<P>>(spec), Box::new(build));
    }

    #[inline(never)]
    pub(in crate::plugin) fn add_search<P: Puzzle + 'static>(
        &mut self,
        engine: TypeId,
        heuristic: TypeId,
        search: SearchFn<P>,
    ) {
        self.insert(Some(engine), key::<SearchFn<P>>(heuristic), Box::new(search));
    }

    /// Adds a search of `engine`, or else a builder. Like `get`, it is compiled once.
    #[inline(never)]
    fn insert(&mut self, engine: Option<TypeId>, key: Key, function: Box<dyn Any + Send + Sync>) {
        let functions = match engine {
            Some(engine) => self.searches.entry(engine).or_default(),
            None => Arc::get_mut(&mut self.builders).expect("registering comes before searching"),
        };
        functions.insert(key, function);
    }

    #[inline(never)]
    fn get(&self, engine: Option<TypeId>, key: Key) -> Option<&(dyn Any + Send + Sync)> {
        Some(&**engine.map_or(Some(&*self.builders), |it| self.searches.get(&it))?.get(&key)?)
    }

    /// The builders alone, for a build that may outlive its search.
    pub(super) fn builders(&self) -> Self {
        Self { builders: self.builders.clone(), searches: HashMap::new() }
    }

    pub(super) fn builder<P: Puzzle + 'static>(&self, spec: &dyn Any) -> Option<BuildFn<P>> {
        self.get(None, key::<BuildFn<P>>(spec.type_id()))?.downcast_ref().copied()
    }

    /// Whether any heuristic is registered for puzzles of type `P`.
    pub(super) fn knows<P: Puzzle + 'static>(&self) -> bool {
        self.has_builder(TypeId::of::<BuildFn<P>>())
    }

    fn has_builder(&self, function: TypeId) -> bool {
        self.builders.keys().any(|&(builder, _)| builder == function)
    }

    pub(super) fn search<P: Puzzle + 'static>(
        &self,
        engine: &dyn Any,
        heuristic: &dyn Any,
    ) -> Option<SearchFn<P>> {
        self.get(Some(engine.type_id()), key::<SearchFn<P>>(heuristic.type_id()))?
            .downcast_ref()
            .copied()
    }

    /// Whether the engine of this type was compiled for all that any other was.
    pub(in crate::plugin) fn is_complete(&self, engine: TypeId) -> bool {
        let count = |searches: Option<&Functions>| searches.map_or(0, HashMap::len);
        self.searches.values().all(|other| other.len() <= count(self.searches.get(&engine)))
    }
}

pub(in crate::plugin) fn downcast<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("it was looked up by this type")
}
