//! The engines of this crate, each compiled no more often than it gains from.

use std::{
    any::{Any, TypeId},
    marker::PhantomData,
};

use super::{
    EngineSet,
    catalog::Catalog,
    erased::{SearchFn, downcast},
};
use crate::{
    Cost, Evaluation, Guarantee, Heuristic, Properties, Puzzle,
    engines::{self, Bts, Builtin, EngineVisitor, IdaStar},
};

/// The engines of this crate, as an [`EngineSet`].
pub struct BuiltinEngines(());

/// The engines whose recursion is compiled for each heuristic. The others call theirs dynamically,
/// so they are compiled once for each puzzle.
type Recursive = (IdaStar, (Bts, ()));

const fn is_recursive(kind: &str) -> bool {
    matches!(kind.as_bytes(), b"ida-star" | b"bts")
}

impl EngineSet for BuiltinEngines {
    fn declare(catalog: &mut Catalog) {
        engines::List::declare(catalog);
    }

    fn compile<P: Puzzle + 'static, H: Heuristic<P> + 'static>(catalog: &mut Catalog) {
        Recursive::compile::<P, H>(catalog);
        add_dynamic_searches::<P>(catalog, TypeId::of::<H>());
    }
}

#[inline(never)]
fn add_dynamic_searches<P: Puzzle + 'static>(catalog: &mut Catalog, heuristic: TypeId) {
    engines::visit_all(&mut DynamicSearches::<P> { catalog, heuristic, puzzle: PhantomData });
}

struct DynamicSearches<'a, P> {
    catalog: &'a mut Catalog,
    heuristic: TypeId,
    puzzle: PhantomData<P>,
}

impl<P: Puzzle + 'static> EngineVisitor for DynamicSearches<'_, P> {
    fn visit<E: Builtin>(&mut self) {
        if const { !is_recursive(E::KIND) } {
            let search: SearchFn<P> = |engine, heuristic, search| {
                downcast::<E>(engine).search(search, &Dynamic(heuristic))
            };
            self.catalog.compiled.add_search(TypeId::of::<E>(), self.heuristic, search);
        }
    }
}

/// One type for all the heuristics of a puzzle.
struct Dynamic<'a, P>(&'a dyn Heuristic<P>);

#[deny(clippy::missing_trait_methods)]
impl<P: Puzzle> Heuristic<P> for Dynamic<'_, P> {
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        self.0.estimate(puzzle, state)
    }

    fn guarantee(&self) -> Guarantee {
        self.0.guarantee()
    }

    fn properties(&self) -> Properties {
        self.0.properties()
    }

    fn update(
        &self,
        puzzle: &P,
        parent: &P::State,
        parent_estimate: Cost,
        action: P::Action,
        child: &P::State,
    ) -> Cost {
        self.0.update(puzzle, parent, parent_estimate, action, child)
    }

    fn estimate_batch(&self, puzzle: &P, states: &[&P::State], estimates: &mut [Cost]) {
        self.0.estimate_batch(puzzle, states, estimates);
    }

    fn estimate_with_preferred(
        &self,
        puzzle: &P,
        state: &P::State,
        preferred: &mut Vec<P::Action>,
    ) -> Cost {
        self.0.estimate_with_preferred(puzzle, state, preferred)
    }

    fn evaluate(&self, puzzle: &P, state: &P::State, evaluation: &mut Evaluation<P::Action>) {
        self.0.evaluate(puzzle, state, evaluation);
    }

    fn distance_to_go(&self, puzzle: &P, state: &P::State) -> Option<u64> {
        self.0.distance_to_go(puzzle, state)
    }

    fn niche(&self, puzzle: &P, state: &P::State) -> Option<u64> {
        self.0.niche(puzzle, state)
    }

    fn refute(&self, puzzle: &P, states: &[&P::State], budgets: &[Cost], is_refuted: &mut [bool]) {
        self.0.refute(puzzle, states, budgets, is_refuted);
    }

    fn toward_start(&self, puzzle: &P) -> Option<Box<dyn Heuristic<P>>> {
        self.0.toward_start(puzzle)
    }

    fn as_coset_table(&self) -> Option<&dyn Any> {
        self.0.as_coset_table()
    }
}
