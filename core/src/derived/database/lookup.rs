//! The estimate from the databases of a partition.

use std::{cmp::Ordering, mem};

use smallvec::SmallVec;

use super::{Database, Locations, UNREACHABLE, packed::Packed, single::Places};
use crate::{
    Cost, Guarantee, Heuristic, INFINITE, Piece, Pieces, Properties, Puzzle, Symmetry,
    simd::{prefetch, vectorized},
};

/// The databases of a partition of a puzzle's [`Pieces`], as a heuristic.
///
/// A puzzle that can tell faster than [`Pieces::locate`] where its pieces are, or which of them has
/// moved, can wrap it and call [`of_nibbles`](Self::of_nibbles) or [`after_move`](Self::after_move).
pub struct Databases {
    /// One partition or two, of which the larger estimate counts.
    views: Vec<View>,
    /// The same lookups side by side, if there are few places.
    packed: Option<Packed>,
    /// Whether the costs of a view's groups add up. Otherwise the largest counts.
    adds: bool,
    /// The symmetries whose images are looked up, beside the state itself.
    pub(in crate::derived) images: Vec<usize>,
    /// Whether [`Heuristic::update`] looks for the piece that has moved. That needs a sum of plain
    /// databases that are not rounded, and no images.
    pub(in crate::derived) is_incremental: bool,
    pub(in crate::derived) guarantee: Guarantee,
}

/// The databases of one partition.
struct View {
    databases: Vec<Database>,
    /// For each piece, the number of its database.
    database_of: [u8; Piece::MAX_COUNT],
}

/// Entries that are on their way from memory.
type Fetched<'a> = SmallVec<[&'a u8; 256]>;

impl Databases {
    /// The sum of the databases of a `partition` of all pieces, which must
    /// [move one at a time](Pieces::move_one_at_a_time). With a `second` partition, such as the mirror
    /// image of the first, the larger sum counts.
    pub fn additive(partition: Vec<Database>, second: Option<Vec<Database>>) -> Self {
        Self::new([partition].into_iter().chain(second).collect(), true)
    }

    pub(in crate::derived) fn new(views: Vec<Vec<Database>>, adds: bool) -> Self {
        Self {
            packed: Packed::new(&views),
            views: views.into_iter().map(View::new).collect(),
            adds,
            images: Vec::new(),
            is_incremental: false,
            guarantee: Guarantee::Admissible,
        }
    }

    /// The estimate for a state of up to 16 places. Bits `4p` to `4p + 3` of `nibbles` hold the piece in
    /// place `p`, counted from 1, or else 0. This is so fast that it need not be incremental.
    ///
    /// It gives `None` where this shortcut does not apply, as for a group of more than 8 pieces.
    #[inline(always)]
    pub fn of_nibbles(&self, nibbles: u64) -> Option<Cost> {
        self.packed.as_ref()?.largest_sum(nibbles)
    }

    /// The estimate for `child`, which differs from its parent in that `piece` has left the place
    /// `from`. In each partition, that changes the cost of one group only. It is infinite if the
    /// parent's is.
    #[inline(never)]
    pub fn after_move<S>(
        &self,
        rules: &impl Pieces<S>,
        parent_estimate: Cost,
        (piece, from): (u8, u8),
        child: &S,
    ) -> Cost {
        let mut places = [0; Piece::MAX_COUNT];
        rules.locate(child, &mut places);
        self.updated(parent_estimate, piece.into(), from, &mut places)
    }

    /// Like the estimate, with a `value` of one's own for each group in place of its cost. `value` is
    /// given the group's pieces, the places of all pieces, and the cost.
    #[inline(always)]
    pub fn largest_sum_of<S>(
        &self,
        rules: &impl Pieces<S>,
        state: &S,
        value: impl Fn(&[u8], &[u8], Cost) -> Cost,
    ) -> Cost {
        let (mut at, mut largest) = (Locations::new(), 0);
        at.read(rules, state);
        for view in &self.views {
            let mut sum = 0;
            for database in &view.databases {
                let cost = database.cost(*database.entry(&at));
                sum = add(sum, value(&database.pieces, &at.places, cost));
            }
            largest = sum.max(largest);
        }
        largest
    }

    /// The estimate for the pieces in `places`, after `piece` has left the place `from`.
    fn updated(&self, parent_estimate: Cost, piece: usize, from: u8, places: &mut Places) -> Cost {
        vectorized(
            #[inline(always)]
            || {
                let (first, last) = (&self.views[0], &self.views[self.views.len() - 1]);
                let (one, other) = (first.database_of(piece), last.database_of(piece));
                // All four addresses come first, so that the reads wait for memory together.
                let after = [one.plain_entry(places), other.plain_entry(places)];
                let to = mem::replace(&mut places[piece], from);
                let before = [one.plain_entry(places), other.plain_entry(places)];
                places[piece] = to;
                if parent_estimate == INFINITE || after.contains(&&UNREACHABLE) {
                    return INFINITE;
                }
                let first_change = i64::from(*after[0]) - i64::from(*before[0]);
                let last_change = i64::from(*after[1]) - i64::from(*before[1]);
                // The view that gains less matters only if it held the estimate.
                let at_least = parent_estimate.saturating_add_signed(first_change.min(last_change));
                let gaining = match first_change.cmp(&last_change) {
                    Ordering::Equal => return at_least,
                    Ordering::Greater => first,
                    Ordering::Less => last,
                };
                let mut sum = 0;
                for database in &gaining.databases {
                    sum += Cost::from(*database.plain_entry(places));
                }
                at_least.max(sum)
            },
        )
    }

    /// Adds the entry of each database to `fetched`, and has it brought into the processor's cache.
    #[inline(never)]
    fn fetch<'a>(&'a self, at: &Locations, fetched: &mut Fetched<'a>) {
        let mut keep = |entry: &'a u8| {
            prefetch(entry);
            fetched.push(entry);
        };
        if let Some(packed) = self.packed.as_ref().filter(|it| it.is_worth_locating()) {
            return packed.for_each_entry(at, keep);
        }
        vectorized(
            #[inline(always)]
            || {
                for view in &self.views {
                    for database in &view.databases {
                        keep(database.entry(at));
                    }
                }
            },
        );
    }

    /// Reads the entries that were fetched for each state and its images.
    #[inline(never)]
    fn read(&self, fetched: &[&u8], estimates: &mut [Cost]) {
        let mut entries = fetched.iter();
        for estimate in estimates {
            let mut largest = 0;
            for _ in 0..=self.images.len() {
                for view in &self.views {
                    let mut total = 0;
                    for (database, &&entry) in view.databases.iter().zip(&mut entries) {
                        let cost = database.cost(entry);
                        total = if self.adds { add(total, cost) } else { total.max(cost) };
                    }
                    largest = total.max(largest);
                }
            }
            *estimate = largest;
        }
    }
}

/// A sum that is infinite only if one of its terms is.
#[inline(always)]
fn add(one: Cost, other: Cost) -> Cost {
    match one.checked_add(other) {
        Some(sum) if sum < INFINITE => sum,
        _ => one.max(other).max(INFINITE - 1),
    }
}

impl View {
    fn new(databases: Vec<Database>) -> Self {
        let mut database_of = [0; Piece::MAX_COUNT];
        for (number, database) in databases.iter().enumerate() {
            for &piece in &database.pieces {
                database_of[usize::from(piece)] = number as u8;
            }
        }
        Self { databases, database_of }
    }

    #[inline(always)]
    fn database_of(&self, piece: usize) -> &Database {
        &self.databases[usize::from(self.database_of[piece])]
    }
}

impl<P: Puzzle> Heuristic<P> for Databases {
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        let mut estimate = [0];
        self.estimate_batch(puzzle, &[state], &mut estimate);
        estimate[0]
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    fn properties(&self) -> Properties {
        Properties::default().with_batches_preferred(true)
    }

    fn update(
        &self,
        puzzle: &P,
        parent: &P::State,
        parent_estimate: Cost,
        _: P::Action,
        child: &P::State,
    ) -> Cost {
        let Some(rules) =
            puzzle.pieces().filter(|_| self.is_incremental && parent_estimate != INFINITE)
        else {
            return self.estimate(puzzle, child);
        };
        let [mut before, mut after] = [[0; Piece::MAX_COUNT]; 2];
        rules.locate(parent, &mut before);
        rules.locate(child, &mut after);
        let pieces = self.views[0].databases.iter().flat_map(|database| &database.pieces);
        for piece in pieces.map(|&piece| usize::from(piece)) {
            if before[piece] != after[piece] {
                return self.updated(parent_estimate, piece, before[piece], &mut after);
            }
        }
        parent_estimate
    }

    /// All addresses come before any read, so that the reads wait for memory together.
    #[inline(never)]
    fn estimate_batch(&self, puzzle: &P, states: &[&P::State], estimates: &mut [Cost]) {
        let Some(rules) = puzzle.pieces() else { return estimates.fill(0) };
        let mut fetched = Fetched::new();
        vectorized(
            #[inline(always)]
            || {
                let mut at = Locations::new();
                for state in states {
                    self.fetch(at.read(rules, *state), &mut fetched);
                    let Some(symmetry) = puzzle.symmetry() else { continue };
                    for &image in &self.images {
                        self.fetch(at.read(rules, &symmetry.image(state, image)), &mut fetched);
                    }
                }
            },
        );
        self.read(&fetched, estimates);
    }
}
