//! The names and sizes of derived tables.

use std::{
    any::{type_name, type_name_of_val},
    sync::Arc,
};

use crate::{
    Backward, Limits, Puzzle, Solver, Symmetry,
    control::{Fill, Scope, Setup, SetupError, Storage, TableKey},
    rules::{for_each_predecessor, stable_hash},
};

pub(super) const DEFAULT_MEMORY: usize = 256 << 20;
/// A smaller table is computed about as fast as it is read.
pub(super) const WORTH_A_FILE: usize = 256 << 10;
/// A table up to this size is computed in about a second, which is worth spending on a check.
const WORTH_A_CHECK: usize = 16 << 20;

pub(super) type Table = Arc<Vec<u8>>;

/// The tables of one heuristic for one set of rules.
pub(super) struct Tables<'a> {
    pub(super) setup: Setup<'a>,
    prefix: String,
    has_files: bool,
}

impl<'a> Tables<'a> {
    /// `kind` has the version of the builder, and `digest` covers what else goes into its tables.
    pub(super) fn new<P: Puzzle>(puzzle: &P, setup: Setup<'a>, kind: &str, digest: u64) -> Self {
        // A puzzle that borrows another's `Backward` may differ from that one in any other way.
        let own = puzzle.backward().filter(|&it| type_name_of_val(it) == type_name::<P>());
        let data = own.and_then(Backward::rules_data).map(|data| stable_hash(&data));
        let scope = match data {
            _ if own.is_some_and(Backward::has_shipped_tables) => Scope::Shipped,
            Some(data) => Scope::Data(stable_hash(&(type_name::<P>(), setup.origin.puzzle, data))),
            None => setup.scope,
        };
        let name = puzzle.backward().and_then(Backward::rules_name);
        let has_files = name.is_some() || data.is_some();
        let prefix = if has_files {
            let name = name.as_deref().unwrap_or("unnamed rules");
            format!("{name}, {kind} {:016x}", stable_hash(&(digest, probe(puzzle))))
        } else {
            kind.to_owned()
        };
        Self { setup: Setup { scope, ..setup }, prefix, has_files }
    }

    pub(super) fn name(&self, part: &str) -> String {
        format!("{}, {part}", self.prefix)
    }

    pub(super) fn get(
        &self,
        part: &str,
        length: usize,
        is_worth_a_file: bool,
        fill: &mut Fill,
    ) -> Result<Table, SetupError> {
        let scope = self.setup.scope;
        let storage = match scope {
            _ if !(self.has_files && is_worth_a_file) => Storage::Memory,
            // Rules that do not state their data may take it from where the host cannot see.
            Scope::Search { .. } if length <= WORTH_A_CHECK => Storage::CheckedFile,
            _ => Storage::File,
        };
        let key = TableKey { name: &self.name(part), scope, storage };
        self.setup.tables.keyed_table(key, length, fill)
    }
}

/// The solver for building, without the limits of a search. Its polls still end a build that is cut off.
pub(super) fn builder(solver: &Solver) -> Solver {
    Solver { limits: Limits::default(), observer: None, ..solver.clone() }
}

/// The states of a random walk backward from a goal, which is the same in every run.
pub(super) fn walk<P: Puzzle>(puzzle: &P, steps: usize) -> Vec<P::State> {
    let (goal, mut dice) = (puzzle.backward().and_then(|it| it.goals().next()), 0);
    let step = |state: &P::State| {
        let (mut least, mut chosen) = (u64::MAX, None);
        for_each_predecessor(puzzle, state, |before, _| {
            dice = stable_hash(&(dice, 1));
            if dice <= least {
                (least, chosen) = (dice, Some(before));
            }
        });
        chosen
    };
    std::iter::successors(goal, step).take(steps).collect()
}

/// A digest of the rules along a walk from a goal. It is only a sample, so a table's scope decides
/// who may use it, and this is a second line of defence.
fn probe<P: Puzzle>(puzzle: &P) -> u64 {
    const STEPS: usize = 48;
    let goals = puzzle.backward().into_iter().flat_map(Backward::goals);
    let goals: Vec<P::State> = goals.take(STEPS).collect();
    let mut digest = stable_hash(&(&goals, puzzle.symmetry().map(Symmetry::count)));
    for state in walk(puzzle, STEPS) {
        digest ^= class_hash(puzzle, &state);
        for_each_predecessor(puzzle, &state, |it, cost| digest = stable_hash(&(digest, it, cost)));
    }
    digest
}

#[inline(always)]
pub(super) fn class_hash<P: Puzzle>(puzzle: &P, state: &P::State) -> u64 {
    match puzzle.symmetry() {
        // Tables use all 64 bits, which a puzzle's own hash need not fill.
        Some(symmetry) => stable_hash(&symmetry.class_hash(state)),
        None => stable_hash(state),
    }
}

/// A size that a config writes as "256MiB".
#[cfg(feature = "plugin")]
pub(super) mod size {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(text: D) -> Result<usize, D::Error> {
        let text = String::deserialize(text)?;
        let size = crate::plugin::host::parse_size(&text).ok_or_else(|| {
            D::Error::custom(format!(
                "{} is not a size such as 64MiB",
                crate::wording::quoted(&text)
            ))
        })?;
        Ok(size.try_into().unwrap_or(usize::MAX))
    }

    pub(crate) fn serialize<S: Serializer>(bytes: &usize, text: S) -> Result<S::Ok, S::Error> {
        text.collect_str(&format_args!("{}MiB", bytes >> 20))
    }
}
