//! The moves of a search: the powers of the definition's moves that the metric counts as one.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
};

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{group::Permutation, plugin::KeyError};
use statewalk_input::quoted;

use crate::{
    algorithm::Step,
    definition::{Definition, Move, Role},
};

const MAX_ACTIONS: usize = 2048;

/// What counts as one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Metric {
    /// Any power of a move.
    #[default]
    HalfTurn,
    /// A move or its inverse.
    QuarterTurn,
}

#[derive(Default)]
pub(crate) struct Actions {
    pub(crate) names: Vec<String>,
    pub(crate) steps: Vec<Step>,
    pub(crate) effects: Vec<Permutation>,
    pub(crate) inverses: Vec<u16>,
    /// Those of which all others are powers.
    pub(crate) generators: Vec<u16>,
    /// The actions by the hashes of their effects, which are too large to keep twice.
    by_hash: HashMap<u64, Vec<u16>>,
    hasher: RandomState,
}

impl Actions {
    /// From the moves that are `chosen`, or from all turns. Of equal actions the first is kept.
    pub(crate) fn new(
        definition: &Definition,
        metric: Metric,
        chosen: &[String],
    ) -> Result<Self, KeyError> {
        let number = |name: &String| {
            let unknown = || KeyError::new("moves", definition.names.unknown(name));
            definition
                .names
                .number(name)
                .map(|it| (it, 1))
                .or_else(|| {
                    definition
                        .names
                        .parse(name)
                        .ok()
                        .filter(|steps| steps.len() == 1)
                        .map(|it| it[0])
                })
                .ok_or_else(unknown)
        };
        let mut bases = chosen.iter().map(number).collect::<Result<Vec<Step>, _>>()?;
        if bases.is_empty() {
            let turns = definition.moves.iter().enumerate().filter(|(_, it)| it.role == Role::Turn);
            bases.extend(turns.map(|(number, _)| (number, 1)));
        }
        let mut actions = Self::default();
        for (number, stride) in bases {
            let Move { name, effect, .. } = &definition.moves[number];
            let (stride, first) = (stride.abs(), actions.effects.len() as u16);
            for (count, effect) in powers(&effect.power(stride), metric) {
                if actions.find(&effect).is_some() {
                    continue;
                }
                if actions.effects.len() == MAX_ACTIONS {
                    let cause = format!(
                        "with {} there are over {MAX_ACTIONS} powers of moves",
                        quoted(name)
                    );
                    return Err(KeyError::new("metric", format!("{cause}: choose `quarter-turn`")));
                }
                actions.names.push(power_name(definition, (number, count * stride)));
                actions.steps.push((number, count * stride));
                let alike = actions.by_hash.entry(actions.hasher.hash_one(&effect)).or_default();
                alike.push(actions.effects.len() as u16);
                actions.effects.push(effect);
            }
            actions
                .generators
                .extend((usize::from(first) < actions.effects.len()).then_some(first));
        }
        let inverse = |it: &Permutation| actions.find(&it.inverse()).expect("powers come in pairs");
        actions.inverses = actions.effects.iter().map(inverse).collect();
        Ok(actions)
    }

    pub(crate) fn find(&self, effect: &Permutation) -> Option<u16> {
        let alike = self.by_hash.get(&self.hasher.hash_one(effect))?;
        alike.iter().copied().find(|&action| self.effects[usize::from(action)] == *effect)
    }

    pub(crate) fn generator_effects(&self) -> impl Iterator<Item = &Permutation> + Clone {
        self.generators.iter().map(|&action| &self.effects[usize::from(action)])
    }
}

/// The powers that count as one move, after their exponents: 1, 2, -2, -1 for a move of order 5.
fn powers(base: &Permutation, metric: Metric) -> Vec<(i32, Permutation)> {
    if metric == Metric::QuarterTurn && !base.is_identity() {
        return vec![(1, base.clone()), (-1, base.inverse())];
    }
    let all = std::iter::successors(Some(base.clone()), |last| Some(last.then(base)));
    let all: Vec<_> = all.take_while(|it| !it.is_identity()).take(MAX_ACTIONS + 1).collect();
    let order = all.len() as i32 + 1;
    (1..).map(|count| if 2 * count > order { count - order } else { count }).zip(all).collect()
}

pub(crate) fn power_name(definition: &Definition, step @ (number, count): Step) -> String {
    let name = &definition.moves[number].name;
    let digits = if count.abs() == 1 { String::new() } else { count.abs().to_string() };
    let ending = digits + if count < 0 { "'" } else { "" };
    let plain = format!("{name}{ending}");
    // The square of `A1` must not be taken for a move `A12`.
    let means_it = |read: Vec<Step>| {
        read == [step] || read.len() == 1 && definition.effect(&read) == definition.effect(&[step])
    };
    if definition.names.parse(&plain).is_ok_and(means_it) {
        plain
    } else {
        format!("({name}){ending}")
    }
}
