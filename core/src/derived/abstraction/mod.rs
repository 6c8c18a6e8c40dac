//! Pattern databases for any puzzle that can forget pieces, additive where the rules allow it
//! (Korf and Felner, 2002).

mod choice;
mod images;

use super::{
    Max,
    database::{self, Database, Databases, GROWTH, Locations, Partition, Pattern, Sizes, Source},
    tables::{DEFAULT_MEMORY, Tables, WORTH_A_FILE},
};
use crate::{
    Guarantee, Heuristic, Piece, Pieces, Puzzle, Solver, Symmetry,
    control::{Setup, SetupError, build_largest},
    rules::{stable_hash, with_backward, with_pieces},
};

/// Pattern databases: exact costs for groups of pieces, with the others forgotten. Admissible.
///
/// It serves any puzzle that can go backward and forget pieces. The values add up if a move changes
/// one piece only; otherwise the largest counts.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "plugin", derive(serde::Deserialize, schemars::JsonSchema), serde(default))]
#[non_exhaustive]
pub struct Abstraction {
    /// The most that its tables may take.
    #[cfg_attr(feature = "plugin", serde(deserialize_with = "super::tables::size::deserialize"))]
    #[cfg_attr(feature = "plugin", serde(serialize_with = "super::tables::size::serialize"))]
    #[cfg_attr(feature = "plugin", schemars(with = "String"))]
    pub memory: usize,
    /// Whether tables start small, and grow when the search has earned it.
    pub grow: bool,
    /// Groups of pieces, counted from 1, such as `[[1, 2, 3], [4, 5, 6]]`. A piece in no group
    /// stands alone. Without it, groups are chosen to fit `memory`.
    pub partition: Option<Vec<Vec<usize>>>,
}

impl Default for Abstraction {
    fn default() -> Self {
        Self { memory: DEFAULT_MEMORY, grow: true, partition: None }
    }
}

impl Abstraction {
    /// The first stage, which is always built, is the largest with at most so many states.
    const FIRST_STATES: usize = 1 << 14;

    /// Sets [`memory`](Self::memory), in bytes.
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Sets [`partition`](Self::partition).
    pub fn with_partition(self, partition: Vec<Vec<usize>>) -> Self {
        Self { partition: Some(partition), ..self }
    }

    /// The heuristic for `puzzle`, at its full size.
    pub fn build<P: Puzzle>(&self, puzzle: &P, solver: &Solver) -> Result<Max<P>, SetupError> {
        build_largest(solver, |setup| self.build_with(puzzle, setup))
    }

    pub(crate) fn build_with<P: Puzzle>(
        &self,
        puzzle: &P,
        setup: Setup,
    ) -> Result<Max<P>, SetupError> {
        let setup = if self.grow { setup } else { setup.pinned() };
        let build = |_: &_| with_pieces(puzzle.pieces(), |rules| self.grown(puzzle, rules, setup));
        let built = with_backward(puzzle.backward(), build).flatten();
        let databases = built.map_err(|lack| SetupError::Unfit(lack.into()))??;
        Ok(Max::new(vec![databases]))
    }

    /// The largest stage that is due.
    fn grown<P: Puzzle>(
        &self,
        puzzle: &P,
        rules: &impl Pieces<P::State>,
        setup: Setup,
    ) -> Result<Box<dyn Heuristic<P>>, SetupError> {
        let all = rules.list();
        Piece::check_list(&all).map_err(|cause| SetupError::Unfit(cause.into()))?;
        let tables = Tables::new(puzzle, setup, "abstraction-v1", digest(puzzle, rules, &all));
        let stages = Stages { puzzle, all: &all, tables: &tables };
        let databases = match &self.partition {
            Some(groups) => self.of_given(groups, &all, &stages, &tables.setup)?,
            None => self.of_chosen(&stages, rules.contexts())?,
        };
        Ok(Box::new(databases))
    }

    fn of_given(
        &self,
        groups: &[Vec<usize>],
        all: &[Piece],
        source: &dyn Source,
        setup: &Setup,
    ) -> Result<Databases, SetupError> {
        let given = checked(groups, all).map_err(SetupError::Unfit)?;
        let bytes = given.iter().map(|group| source.entries(group)).fold(0, usize::saturating_add);
        if bytes > self.memory {
            let cause = format!("`partition` takes {bytes} bytes, which is more than `memory`");
            return Err(SetupError::Unfit(cause));
        }
        database::grow(source, Sizes::Given(given), setup)
    }

    /// Each stage has a budget of entries, for which its groups are chosen afresh.
    fn of_chosen<P: Puzzle>(
        &self,
        stages: &Stages<P>,
        contexts: usize,
    ) -> Result<Databases, SetupError> {
        let setup = &stages.tables.setup;
        // Building takes memory too.
        let room = self.memory.min(setup.share_of_memory(2));
        let mut budget = room.min(stages.entries(&Vec::from_iter(0..stages.all.len())));
        while budget.saturating_mul(contexts) > Self::FIRST_STATES
            && !setup.is_due(&stages.tables.name(&choice_name(budget)), stages.price(budget))
        {
            budget /= GROWTH;
        }
        stages.databases(&stages.chosen(budget)?, false)
    }
}

/// What the tables depend on beside the rules.
fn digest<P: Puzzle>(puzzle: &P, rules: &impl Pieces<P::State>, all: &[Piece]) -> u64 {
    let pattern = Pattern::new(all, &Vec::from_iter(0..all.len()));
    let goal = pattern.goals(puzzle).next().map(|goal| {
        let mut at = Locations::new();
        at.read(rules, &goal);
        (at.places[..all.len()].to_vec(), at.orientations[..all.len()].to_vec())
    });
    let promises =
        [rules.move_one_at_a_time(), rules.are_interchangeable(), rules.keep_their_names()];
    stable_hash(&(all, goal, rules.contexts(), promises))
}

/// The groups that a config names, counted from 0, and one more for each piece that it leaves out.
fn checked(groups: &[Vec<usize>], all: &[Piece]) -> Result<Partition, String> {
    let (count, mut is_named) = (all.len(), vec![false; all.len()]);
    for &piece in groups.iter().flatten() {
        let known = is_named.get_mut(piece.wrapping_sub(1));
        let known =
            known.ok_or(format!("`partition` names {piece}, but the pieces are 1 to {count}"))?;
        if std::mem::replace(known, true) {
            return Err(format!("`partition` names piece {piece} twice"));
        }
    }
    let named =
        groups.iter().filter(|it| !it.is_empty()).map(|it| it.iter().map(|n| n - 1).collect());
    let mut groups: Partition = named.collect();
    groups.extend((0..count).filter(|&piece| !is_named[piece]).map(|piece| vec![piece]));
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    Ok(groups)
}

fn choice_name(budget: usize) -> String {
    format!("choice of groups for {budget} bytes")
}

fn database_name(group: &[usize]) -> String {
    let numbers: Vec<_> = group.iter().map(|piece| (piece + 1).to_string()).collect();
    format!("pieces {}", numbers.join(" "))
}

/// The partitions and databases of one puzzle.
struct Stages<'a, P> {
    puzzle: &'a P,
    all: &'a [Piece],
    tables: &'a Tables<'a>,
}

impl<P: Puzzle> Stages<'_, P> {
    fn rules(&self) -> &impl Pieces<P::State> {
        self.puzzle.pieces().expect("it has listed its pieces")
    }

    /// Choosing takes about as long as building, so the choice is a table too: each piece's group.
    fn chosen(&self, budget: usize) -> Result<Partition, SetupError> {
        let (name, count) = (choice_name(budget), self.all.len());
        let groups = self.tables.get(&name, count, budget >= WORTH_A_FILE, &mut |table, _| {
            for (group, pieces) in
                choice::partition(self.puzzle, self.all, budget, self.tables.setup.solver)?
                    .into_iter()
                    .enumerate()
            {
                pieces.into_iter().for_each(|piece| table[piece] = group as u8);
            }
            Ok(())
        })?;
        let members = |group| (0..count).filter(|&it| usize::from(groups[it]) == group).collect();
        Ok((0..count).map(members).take_while(|pieces: &Vec<_>| !pieces.is_empty()).collect())
    }

    fn database(&self, group: &[usize]) -> Result<Database, SetupError> {
        let (pattern, solver) = (Pattern::new(self.all, group), self.tables.setup.solver);
        let (name, entries) = (database_name(group), pattern.entries);
        let mut fill = |table: &mut [u8], report: &(dyn Fn(f64) + Sync)| {
            let unit = database::fill(self.puzzle, group, &mut table[..entries], solver, report)?;
            table[entries] = unit.ilog2() as u8;
            Ok(())
        };
        let table = self.tables.get(&name, entries + 1, entries >= WORTH_A_FILE, &mut fill)?;
        Ok(Database::with_unit(group, pattern, table))
    }
}

impl<P: Puzzle> Source for Stages<'_, P> {
    fn entries(&self, group: &[usize]) -> usize {
        Pattern::new(self.all, group).entries
    }

    fn name(&self, group: &[usize]) -> String {
        self.tables.name(&database_name(group))
    }

    fn price(&self, entries: usize) -> u64 {
        let (puzzle, rules) = (self.puzzle, self.rules());
        if rules.are_interchangeable() && self.all.iter().all(|piece| piece.orientations == 1) {
            return entries as u64 / 2;
        }
        let symmetry = puzzle.symmetry().filter(|_| rules.keep_their_names());
        let images = symmetry.map_or(1, Symmetry::count);
        let moves = puzzle.actions(&puzzle.start()).count().max(2);
        (entries.saturating_mul(rules.contexts() * moves) / 2 / images.clamp(1, moves)) as u64
    }

    fn databases(&self, partition: &Partition, _: bool) -> Result<Databases, SetupError> {
        /// With fewer groups, looking them all up is as fast as finding the piece that has moved.
        const MANY_GROUPS: usize = 4;
        let (rules, mut groups) = (self.rules(), Vec::new());
        for group in partition {
            groups.push(self.database(group)?);
        }
        let is_rounded = groups.iter().any(Database::is_rounded);
        let is_plain = groups.iter().all(|group| group.plain_places().is_some());
        let mut databases = Databases::new(vec![groups], rules.move_one_at_a_time());
        // The least over the contexts, or a rounded value, can fall by more than a move costs.
        if rules.contexts() == 1 && !is_rounded {
            databases.guarantee = Guarantee::Consistent;
        }
        if !rules.keep_their_names() {
            databases.images = images::choose(self.puzzle, &databases);
        }
        databases.is_incremental = rules.move_one_at_a_time()
            && is_plain
            && !is_rounded
            && databases.images.is_empty()
            && partition.len() >= MANY_GROUPS;
        Ok(databases)
    }
}
