//! Registration, where each engine is compiled for each puzzle and heuristic.

use std::{
    any::{Any, TypeId},
    marker::PhantomData,
    sync::Arc,
};

use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    BuiltinEngines, EngineSpec, HeuristicSpec, Notation, PuzzleSpec,
    catalog::{Catalog, Kind, schema},
    erased::{AnyHeuristicSpec, BuildFn, SearchFn, downcast},
    instance::AnyPuzzleSpec,
    spec::FileHeuristic,
    universal::{self, Universal},
};
use crate::{Engine, Heuristic, Puzzle};

/// The puzzles and heuristics that a config can name, each compiled for the engines `E`.
pub struct Registry<E = BuiltinEngines> {
    catalog: Catalog,
    /// Set while puzzles that are known already are compiled for a further engine.
    is_pairing_only: bool,
    engines: PhantomData<E>,
}

impl Default for Registry {
    fn default() -> Self {
        let mut catalog = Catalog::default();
        BuiltinEngines::declare(&mut catalog);
        catalog.mark_builtin();
        Self { catalog, is_pairing_only: false, engines: PhantomData }
    }
}

impl<E: EngineSet> Registry<E> {
    /// Adds a kind of puzzle, with the heuristics that every puzzle has.
    pub fn puzzle<S: PuzzleSpec<Puzzles: FitsAll<Universal>>>(&mut self) -> &mut Self {
        if !self.is_pairing_only {
            self.catalog.add_puzzle(Kind {
                name: S::KIND,
                is_builtin: false,
                is_universal: false,
                owner: TypeId::of::<S>(),
                schema: schema::<S>,
                parse: |_, keys| S::deserialize(keys).map(AnyPuzzleSpec::new),
                prepare: AnyPuzzleSpec::open,
            });
            universal::declare(&mut self.catalog, TypeId::of::<S>());
        }
        S::Puzzles::compile::<E>(&mut self.catalog);
        self
    }

    /// Adds the heuristic `H`, as `kind`, to the puzzle `S`. It serves each type in `S::Puzzles`.
    pub fn heuristic<S, H>(&mut self, kind: &'static str) -> &mut Self
    where
        S: PuzzleSpec<Puzzles: FitsAll<H>>,
        H: DeserializeOwned + JsonSchema + Send + Sync + 'static,
    {
        self.declare_heuristic::<S, H>(kind);
        S::Puzzles::compile::<E>(&mut self.catalog);
        self
    }

    /// Like [`heuristic`](Self::heuristic), for one that serves the types in the tuple `Puzzles`, such as
    /// only the small boards. An instance of another type is refused with an error that says so.
    ///
    /// The tuple may name any type that `S` builds. Each also gets the heuristics that every puzzle has.
    pub fn heuristic_for<S, H, Puzzles>(&mut self, kind: &'static str) -> &mut Self
    where
        S: PuzzleSpec,
        H: DeserializeOwned + JsonSchema + Send + Sync + 'static,
        Puzzles: FitsAll<H> + FitsAll<Universal>,
    {
        self.declare_heuristic::<S, H>(kind);
        <Puzzles as FitsAll<H>>::compile::<E>(&mut self.catalog);
        <Puzzles as FitsAll<Universal>>::compile::<E>(&mut self.catalog);
        self
    }

    fn declare_heuristic<S, H>(&mut self, kind: &'static str)
    where
        S: PuzzleSpec,
        H: DeserializeOwned + JsonSchema + Send + Sync + 'static,
    {
        if self.is_pairing_only {
            return;
        }
        self.catalog.add_heuristic(Kind {
            name: kind,
            is_builtin: false,
            is_universal: false,
            owner: TypeId::of::<S>(),
            schema: schema::<H>,
            parse: |kind, keys| {
                H::deserialize(keys).map(|spec| AnyHeuristicSpec::new(kind, Arc::new(spec)))
            },
            prepare: |_, _| Ok(()),
        });
    }

    /// Adds `H`, as `kind`, to each puzzle so far whose kind it `serves`.
    #[doc(hidden)]
    pub fn file_heuristic<H: FileHeuristic>(
        &mut self,
        kind: &'static str,
        serves: fn(&str) -> bool,
    ) {
        let puzzles = self.catalog.puzzles.iter().filter(|puzzle| serves(puzzle.name));
        let owners = Vec::from_iter(puzzles.map(|puzzle| puzzle.owner));
        for &owner in &owners {
            self.catalog.add_heuristic(Kind {
                name: kind,
                is_builtin: true,
                is_universal: owners.len() > 1,
                owner,
                schema: schema::<H>,
                parse: |kind, keys| {
                    H::deserialize(keys).map(|spec| AnyHeuristicSpec::new(kind, Arc::new(spec)))
                },
                prepare: |spec, files| {
                    *spec =
                        AnyHeuristicSpec::new(spec.kind, Arc::new(spec.spec::<H>().open(files)?));
                    Ok(())
                },
            });
        }
    }

    /// Adds the engine `N`. `register_again` must repeat the registrations so far, which compiles
    /// them for the new engine.
    #[doc(hidden)]
    pub fn with_engine<N>(self, register_again: fn(&mut Registry<(N, ())>)) -> Registry<(N, E)>
    where
        (N, ()): EngineSet,
    {
        let mut new =
            Registry { catalog: self.catalog, is_pairing_only: true, engines: PhantomData };
        <(N, ())>::declare(&mut new.catalog);
        register_again(&mut new);
        Registry { catalog: new.catalog, is_pairing_only: false, engines: PhantomData }
    }

    /// Lets later registrations replace those so far.
    #[doc(hidden)]
    pub fn mark_builtin(&mut self) {
        self.catalog.mark_builtin();
    }

    #[doc(hidden)]
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }
}

/// A list of engine types: `()`, or `(Engine, Rest)`.
pub trait EngineSet {
    #[doc(hidden)]
    fn declare(catalog: &mut Catalog);
    #[doc(hidden)]
    fn compile<P: Puzzle + 'static, H: Heuristic<P> + 'static>(catalog: &mut Catalog);
}

impl EngineSet for () {
    fn declare(_: &mut Catalog) {}
    fn compile<P: Puzzle + 'static, H: Heuristic<P> + 'static>(_: &mut Catalog) {}
}

impl<E, Rest: EngineSet> EngineSet for (E, Rest)
where
    E: Engine + EngineSpec + DeserializeOwned + JsonSchema + Default,
{
    fn declare(catalog: &mut Catalog) {
        catalog.add_engine(Kind {
            name: E::default().kind(),
            is_builtin: false,
            is_universal: false,
            owner: TypeId::of::<E>(),
            schema: schema::<E>,
            // typetag refuses a name that two engines have, as when one replaces a built-in one.
            parse: |kind, keys| match parse_tagged(kind, keys) {
                Ok(spec) if (&*spec as &dyn Any).is::<E>() => Ok(spec),
                _ => Ok(Box::new(E::deserialize(keys)?)),
            },
            prepare: |spec, _| spec.validate(),
        });
        Rest::declare(catalog);
    }

    fn compile<P: Puzzle + 'static, H: Heuristic<P> + 'static>(catalog: &mut Catalog) {
        let search: SearchFn<P> = |engine, heuristic, search| {
            downcast::<E>(engine).search(search, downcast::<H>(heuristic))
        };
        catalog.compiled.add_search(TypeId::of::<E>(), TypeId::of::<H>(), search);
        Rest::compile::<P, H>(catalog);
    }
}

fn parse_tagged(kind: &'static str, keys: &Value) -> serde_json::Result<Box<dyn EngineSpec>> {
    let keys =
        keys.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value.clone()));
    let table: Value = [("kind".to_owned(), kind.into())].into_iter().chain(keys).collect();
    Box::<dyn EngineSpec>::deserialize(table)
}

/// A tuple of puzzle types, for each of which `H` builds a heuristic.
#[diagnostic::on_unimplemented(
    message = "`{H}` must implement `HeuristicSpec<P>` for each `P` in `{Self}`",
    note = "a `Heuristic` that is `Clone` is its own `HeuristicSpec`",
    note = "`PuzzleSpec::Puzzles` is a tuple, such as `(MyPuzzle,)`, of types with `Notation`"
)]
pub trait FitsAll<H> {
    #[doc(hidden)]
    fn compile<E: EngineSet>(catalog: &mut Catalog);
}

fn compile_one<E: EngineSet, P: Notation + 'static, H: HeuristicSpec<P>>(catalog: &mut Catalog) {
    let build: BuildFn<P> =
        |spec, puzzle, setup| Ok(Box::new(downcast::<H>(spec).build(puzzle, setup)?));
    catalog.compiled.add_builder(TypeId::of::<H>(), build);
    E::compile::<P, H::Heuristic>(catalog);
}

macro_rules! fits_all {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<H, $first: Notation + 'static, $($rest: Notation + 'static),*> FitsAll<H>
            for ($first, $($rest),*)
        where
            H: HeuristicSpec<$first> $(+ HeuristicSpec<$rest>)*,
        {
            fn compile<E: EngineSet>(catalog: &mut Catalog) {
                compile_one::<E, $first, H>(catalog);
                $(compile_one::<E, $rest, H>(catalog);)*
            }
        }
        fits_all!($($rest)*);
    };
}
fits_all!(P1 P2 P3 P4 P5 P6 P7 P8);
