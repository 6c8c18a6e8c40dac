//! A small puzzle that uses every optional method, and can be given one flaw at a time.

use std::{
    cell::Cell,
    hash::{Hash, Hasher},
};

use statewalk_core::{
    Cost, Dominance, Guarantee, Heuristic, INFINITE, Packing, Properties, Puzzle, Solvability,
    State,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
pub enum Flaw {
    #[default]
    None,
    HashSeesMoreThanEq,
    ActionsVary,
    EstimateVaries,
    WrongUndo,
    LossyPacking,
    SharedRank,
    RankTooHigh,
    WrongUpdate,
    WrongBatchTail,
    RefutesTooMuch,
    Overestimates,
    OverestimatesAtGoal,
    Inconsistent,
    FalseDeadEnd,
    FalseInfinity,
    ForcedDetour,
    ForcedNotOpen,
    SwapsBothOrders,
    SwapsUnequalOrders,
    InvertedFeatures,
    OwesTooMuch,
    FalselyAcyclic,
    FalselyUnsolvable,
    FalselySolvable,
    Panics,
    AmbiguousNames,
    AnswerReversed,
    WritesAnotherSize,
    WritesNoLineBreak,
    GeneratesUnsolvable,
    SampleIgnoresSeed,
}

/// Fill every slot of a shelf. Putting a book costs 2, and taking it back is free. Dropping the
/// shelf ends all hope.
#[derive(Clone, Copy)]
pub struct Shelf {
    pub slots: u8,
    pub flaw: Flaw,
    pub is_dropped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Put(u8),
    Take(u8),
    Drop,
}

#[derive(Clone, Debug)]
pub struct Books {
    filled: u64,
    is_dropped: bool,
    /// Beside the position, and seen only by flawed methods.
    last_put: u8,
}

impl PartialEq for Books {
    fn eq(&self, other: &Self) -> bool {
        (self.filled, self.is_dropped) == (other.filled, other.is_dropped)
    }
}

impl Eq for Books {}

const HASHED: u8 = 0x80;

impl Hash for Books {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.filled, self.is_dropped, self.last_put.max(HASHED)).hash(hasher);
    }
}

impl State for Books {}

/// True at every third call.
pub fn now_and_then() -> bool {
    thread_local!(static CALLS: Cell<u64> = const { Cell::new(0) });
    CALLS.replace(CALLS.get() + 1) % 3 == 2
}

impl Shelf {
    fn empty_slots(&self, books: &Books) -> Cost {
        Cost::from(self.slots) - Cost::from(books.filled.count_ones())
    }
}

impl Puzzle for Shelf {
    type State = Books;
    type Action = Move;

    fn start(&self) -> Books {
        Books { filled: 0, is_dropped: self.is_dropped, last_put: 0 }
    }

    fn is_goal(&self, books: &Books) -> bool {
        self.empty_slots(books) == 0 && !books.is_dropped
    }

    fn actions(&self, books: &Books) -> impl Iterator<Item = Move> {
        let toggle = |slot| match books.filled >> slot & 1 {
            0 => Move::Put(slot),
            _ => Move::Take(slot),
        };
        let may_drop = self.flaw != Flaw::ActionsVary || now_and_then();
        let moves = (0..self.slots).map(toggle).chain(may_drop.then_some(Move::Drop));
        moves.filter(|_| !books.is_dropped)
    }

    fn apply(&self, books: &mut Books, action: Move) {
        assert!(self.flaw != Flaw::Panics || books.filled != 0b11, "two books");
        match action {
            Move::Put(slot) => {
                books.filled |= 1 << slot;
                books.last_put = match self.flaw {
                    Flaw::HashSeesMoreThanEq => HASHED + slot,
                    _ => slot,
                };
            }
            Move::Take(slot) => books.filled &= !(1 << slot),
            Move::Drop => books.is_dropped = true,
        }
    }

    fn cost(&self, books: &Books, action: Move) -> Cost {
        match action {
            Move::Put(0) if self.flaw == Flaw::SwapsUnequalOrders && books.filled == 0 => 3,
            Move::Put(_) => 2,
            _ => 0,
        }
    }

    fn undo(&self, action: Move) -> Option<Move> {
        match action {
            Move::Put(1) if self.flaw == Flaw::WrongUndo => Some(Move::Put(2)),
            Move::Put(slot) => Some(Move::Take(slot)),
            Move::Take(slot) => Some(Move::Put(slot)),
            Move::Drop => None,
        }
    }

    fn forced(&self, books: &Books) -> Option<Move> {
        let last_slot = Move::Put(books.filled.trailing_ones() as u8);
        match (self.flaw, books.filled) {
            (Flaw::ForcedDetour, 0b10) => Some(Move::Take(1)),
            (Flaw::ForcedNotOpen, 0b10) => Some(Move::Put(1)),
            _ => (self.empty_slots(books) == 1 && !books.is_dropped).then_some(last_slot),
        }
    }

    fn is_better_swapped(&self, _: &Books, last: Move, _: &Books, action: Move) -> bool {
        match (last, action) {
            (Move::Put(last), Move::Put(slot)) => slot < last || self.flaw == Flaw::SwapsBothOrders,
            _ => false,
        }
    }

    fn is_dead_end(&self, books: &Books) -> bool {
        books.is_dropped || (self.flaw == Flaw::FalseDeadEnd && books.filled == 0b101)
    }

    fn solvability(&self) -> Solvability {
        match self.flaw {
            Flaw::FalselyUnsolvable => Solvability::Unsolvable,
            Flaw::FalselySolvable => Solvability::Solvable,
            _ if self.is_dropped => Solvability::Unsolvable,
            _ => Solvability::Solvable,
        }
    }

    fn is_acyclic(&self) -> bool {
        self.flaw == Flaw::FalselyAcyclic
    }

    fn packing(&self) -> impl Packing<Books> {
        *self
    }

    fn dominance(&self) -> Option<impl Dominance<Books>> {
        Some(*self)
    }
}

impl Packing<Books> for Shelf {
    type Packed = u64;

    fn pack(&self, books: &Books) -> u64 {
        let packed = books.filled << 1 | u64::from(books.is_dropped);
        if self.flaw == Flaw::LossyPacking { packed & 0b111 } else { packed }
    }

    fn unpack(&self, packed: &u64) -> Books {
        Books { filled: packed >> 1, is_dropped: packed & 1 == 1, last_put: 0 }
    }

    fn ranks(&self) -> Option<usize> {
        Some((2 << self.slots) - 2 * usize::from(self.flaw == Flaw::RankTooHigh))
    }

    fn rank(&self, packed: &u64) -> usize {
        *packed as usize >> u32::from(self.flaw == Flaw::SharedRank)
    }
}

impl Dominance<Books> for Shelf {
    type Features = [u64; 1];

    fn features(&self, books: &Books) -> [u64; 1] {
        [if self.flaw == Flaw::InvertedFeatures { !books.filled } else { books.filled }]
    }

    fn owed(&self, books: &Books) -> Cost {
        let is_last_empty = books.filled >> (self.slots - 1) == 0;
        Cost::from(is_last_empty) * if self.flaw == Flaw::OwesTooMuch { 3 } else { 1 }
    }
}

/// One for each empty slot.
#[derive(Clone, serde::Deserialize, schemars::JsonSchema)]
pub struct Gaps {}

impl Heuristic<Shelf> for Gaps {
    fn estimate(&self, shelf: &Shelf, books: &Books) -> Cost {
        let gaps = shelf.empty_slots(books);
        match shelf.flaw {
            Flaw::EstimateVaries => gaps - Cost::from(gaps > 0 && now_and_then()),
            Flaw::Overestimates if gaps == 2 => 5,
            Flaw::OverestimatesAtGoal => gaps.max(1),
            Flaw::Inconsistent if gaps == 3 => 6,
            Flaw::FalseInfinity if books.filled == 0b110 => INFINITE,
            _ => gaps,
        }
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Consistent
    }

    fn update(&self, shelf: &Shelf, _: &Books, before: Cost, action: Move, child: &Books) -> Cost {
        match (shelf.flaw, action) {
            (Flaw::None | Flaw::WrongUpdate, Move::Put(_)) => before - 1,
            (Flaw::WrongUpdate, _) => before,
            _ => self.estimate(shelf, child),
        }
    }

    fn estimate_batch(&self, shelf: &Shelf, states: &[&Books], estimates: &mut [Cost]) {
        let skipped = if shelf.flaw == Flaw::WrongBatchTail { states.len() % 2 } else { 0 };
        for (state, estimate) in states[..states.len() - skipped].iter().zip(estimates) {
            *estimate = self.estimate(shelf, state);
        }
    }

    fn refute(&self, shelf: &Shelf, states: &[&Books], budgets: &[Cost], is_refuted: &mut [bool]) {
        for ((books, &budget), is_refuted) in states.iter().zip(budgets).zip(is_refuted) {
            let is_wronged = shelf.flaw == Flaw::RefutesTooMuch && books.filled == 0b110;
            *is_refuted |= is_wronged || shelf.empty_slots(books) > budget;
        }
    }

    fn properties(&self) -> Properties {
        Properties::default().with_batch_size(4)
    }
}
