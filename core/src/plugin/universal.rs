//! The heuristics that every puzzle has without registering them.

use std::{any::TypeId, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{
    HeuristicSpec, Notation, Setup, SetupError,
    catalog::{Catalog, Kind, schema},
    erased::AnyHeuristicSpec,
    learned::{Learned, Model},
};
use crate::derived::{Abstraction, Cosets, Max, Perimeter, Simplified};

/// The spec of any of them. They all build one type, so engines are compiled for them once.
#[doc(hidden)]
#[allow(missing_docs)]
pub enum Universal {
    /// `zero`; and `max`, until its parts are added.
    Nothing,
    Perimeter(Perimeter),
    Cosets(Cosets),
    Abstraction(Abstraction),
    Simplified(Simplified),
    /// Only a host can add a kind for it.
    Learned(Arc<dyn Model>),
}

impl AnyHeuristicSpec {
    /// The heuristic that asks `model`.
    #[doc(hidden)]
    pub fn learned(model: Arc<dyn Model>) -> Self {
        Self::new("learned", Arc::new(Universal::Learned(model)))
    }
}

impl<P: Notation + 'static> HeuristicSpec<P> for Universal {
    type Heuristic = Max<P>;

    fn build(&self, puzzle: &P, setup: &Setup) -> Result<Max<P>, SetupError> {
        match self {
            Self::Nothing => Ok(Max::new(Vec::new())),
            Self::Perimeter(spec) => spec.build_with(puzzle, *setup),
            Self::Cosets(spec) => spec.build_with(puzzle, *setup),
            Self::Abstraction(spec) => spec.build_with(puzzle, *setup),
            Self::Simplified(spec) => spec.build_with(puzzle, *setup),
            Self::Learned(model) => Ok(Max::new(vec![Box::new(Learned::new(model, puzzle)?)])),
        }
    }
}

/// No knowledge: every estimate is 0. Admissible.
#[derive(Deserialize, JsonSchema)]
struct ZeroSpec {}

/// The largest estimate of several heuristics. Admissible if they all are.
#[derive(Deserialize, JsonSchema)]
struct MaxSpec {
    /// Their tables, such as `[{ kind = "perimeter" }, { kind = "abstraction" }]`.
    // The host parses them, as it knows the puzzle's kinds.
    #[expect(dead_code)]
    of: Vec<Map<String, Value>>,
}

/// Adds their kinds, for the puzzle whose spec is of the type `owner`.
pub(super) fn declare(catalog: &mut Catalog, owner: TypeId) {
    fn parse<S: DeserializeOwned>(
        kind: &'static str,
        keys: &Value,
        wrap: fn(S) -> Universal,
    ) -> serde_json::Result<AnyHeuristicSpec> {
        Ok(AnyHeuristicSpec::new(kind, Arc::new(wrap(S::deserialize(keys)?))))
    }
    let kind = |name, schema, parse| Kind {
        name,
        is_builtin: true,
        is_universal: true,
        owner,
        schema,
        parse,
        prepare: |_, _| Ok(()),
    };
    let kinds = [
        kind("zero", schema::<ZeroSpec> as fn() -> Value, |kind, keys| {
            parse(kind, keys, |ZeroSpec {}| Universal::Nothing)
        }),
        kind("perimeter", schema::<Perimeter>, |kind, keys| {
            parse(kind, keys, Universal::Perimeter)
        }),
        kind("cosets", schema::<Cosets>, |kind, keys| parse(kind, keys, Universal::Cosets)),
        kind("abstraction", schema::<Abstraction>, |kind, keys| {
            parse(kind, keys, Universal::Abstraction)
        }),
        kind("simplified", schema::<Simplified>, |kind, keys| {
            parse(kind, keys, Universal::Simplified)
        }),
        kind("max", schema::<MaxSpec>, |kind, keys| {
            parse(kind, keys, |_: MaxSpec| Universal::Nothing)
        }),
    ];
    kinds.into_iter().for_each(|kind| catalog.add_heuristic(kind));
}
