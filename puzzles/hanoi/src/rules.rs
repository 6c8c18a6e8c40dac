//! The rules.

use std::fmt;

use statewalk_core::{
    Backward, FirstSolution, Packing, Pieces, Puzzle, Solvability, State, Symmetry,
};

use crate::{MAX_DISCS, MAX_PEGS};

/// The peg of a disc that is not there.
pub(crate) const NOWHERE: u8 = 31;

/// The peg of each disc, smallest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Towers(pub(crate) [u8; 32]);

impl State for Towers {}

impl Towers {
    pub(crate) fn of(pegs: &[u8]) -> Self {
        Self(std::array::from_fn(|disc| pegs.get(disc).copied().unwrap_or(NOWHERE)))
    }
}

pub(crate) fn letter(peg: u8) -> char {
    if peg == NOWHERE { '-' } else { char::from(b'A' + peg) }
}

impl fmt::Debug for Towers {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(String::from_iter(self.0.map(letter)).trim_end_matches('-'))
    }
}

/// A disc goes from one peg to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) disc: u8,
    pub(crate) from: u8,
    pub(crate) to: u8,
}

/// Towers to be stacked on the last peg.
#[derive(Clone, Debug)]
pub struct Hanoi {
    pub(crate) pegs: u8,
    pub(crate) discs: usize,
    start: Towers,
    pub(crate) goal: Towers,
    ranks: Option<usize>,
}

impl Hanoi {
    /// The puzzle whose discs, smallest first, are on the pegs in `start`, which count from 0.
    pub fn new(pegs: usize, start: &[u8]) -> Result<Self, String> {
        let discs = start.len();
        if !(3..=MAX_PEGS).contains(&pegs) || !(1..=MAX_DISCS).contains(&discs) {
            let limits = format!("3 to {MAX_PEGS} pegs and 1 to {MAX_DISCS} discs");
            return Err(format!("there can be {limits}, not {pegs} and {discs}"));
        }
        let last = pegs as u8 - 1;
        if let Some(disc) = start.iter().position(|&peg| peg > last) {
            let cause = format!("disc {} is beyond the last peg, {}", disc + 1, letter(last));
            return Err(format!("{cause}: set `puzzle.pegs`"));
        }
        let goal = Towers::of(&vec![last; discs]);
        Ok(Self {
            pegs: pegs as u8,
            discs,
            start: Towers::of(start),
            goal,
            ranks: pegs.checked_pow(discs as u32),
        })
    }
}

impl Puzzle for Hanoi {
    type State = Towers;
    type Action = Move;

    fn start(&self) -> Towers {
        self.start
    }

    fn is_goal(&self, towers: &Towers) -> bool {
        *towers == self.goal
    }

    #[inline(always)]
    fn actions(&self, towers: &Towers) -> impl Iterator<Item = Move> {
        let mut tops = [u8::MAX; 32];
        for disc in (0..self.discs).rev() {
            tops[usize::from(towers.0[disc % 32] % 32)] = disc as u8;
        }
        let (pegs, mut from, mut to) = (self.pegs, 0, 0);
        std::iter::from_fn(move || {
            while from < pegs {
                let next = Move { disc: tops[usize::from(from % 32)], from, to };
                (from, to) = if to + 1 < pegs { (from, to + 1) } else { (from + 1, 0) };
                if next.disc < tops[usize::from(next.to % 32)] {
                    return Some(next);
                }
            }
            None
        })
    }

    #[inline(always)]
    fn apply(&self, towers: &mut Towers, Move { disc, to, .. }: Move) {
        // Whole words can be read again at once, which a single byte's store would stall.
        for (peg, own) in towers.0.iter_mut().zip(0..) {
            *peg = if own == disc { to } else { *peg };
        }
    }

    fn undo(&self, Move { disc, from, to }: Move) -> Option<Move> {
        Some(Move { disc, from: to, to: from })
    }

    fn solvability(&self) -> Solvability {
        Solvability::Solvable
    }

    fn packing(&self) -> impl Packing<Towers> {
        self
    }

    fn backward(&self) -> Option<&impl Backward<Towers>> {
        Some(self)
    }

    fn pieces(&self) -> Option<&impl Pieces<Towers>> {
        Some(self)
    }

    fn first_solution(&self) -> Option<&impl FirstSolution<Towers, Move>> {
        Some(self)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Towers>> {
        Some(self)
    }
}

/// The bits of every other lane of so many bits, from the lowest on.
const fn even_lanes(bits: u32) -> u128 {
    let (mut mask, mut shift) = (0, 0);
    while shift < u128::BITS {
        mask |= ((1 << bits) - 1) << shift;
        shift += 2 * bits;
    }
    mask
}

/// Five bits for each disc. Packing and ranking join neighbouring lanes of a word, all at once.
impl Packing<Towers> for &Hanoi {
    type Packed = u128;

    #[inline(always)]
    fn pack(&self, towers: &Towers) -> u128 {
        let mut packed = 0;
        for (&eight, shift) in towers.0.as_chunks().0.iter().zip((0..).step_by(40)) {
            let mut lanes = u64::from_le_bytes(eight);
            for (mask, gap) in
                const { [(even_lanes(8), 3), (even_lanes(16), 6), (even_lanes(32), 12)] }
            {
                lanes = lanes & mask as u64 | (lanes & !mask as u64) >> gap;
            }
            packed |= u128::from(lanes) << shift;
        }
        packed & ((1 << (5 * self.discs)) - 1)
    }

    #[inline(always)]
    fn unpack(&self, &(mut packed): &u128) -> Towers {
        let mut towers = self.goal;
        for peg in &mut towers.0[..self.discs] {
            (*peg, packed) = (packed as u8 & 31, packed >> 5);
        }
        towers
    }

    #[inline(always)]
    fn ranks(&self) -> Option<usize> {
        self.ranks
    }

    /// The smallest disc moves most, so it is the lowest digit: neighbours then lie close.
    #[inline(always)]
    fn rank(&self, packed: &u128) -> usize {
        let eight = |shift: u32| {
            let (mut lanes, mut base) =
                ((packed >> shift) as u64 % (1 << 40), u64::from(self.pegs));
            for (mask, bits) in
                const { [(even_lanes(5), 5), (even_lanes(10), 10), (even_lanes(20), 20)] }
            {
                lanes = (lanes & mask as u64) + base * (lanes >> bits & mask as u64);
                base *= base;
            }
            lanes
        };
        let base = u64::from(self.pegs).pow(8);
        let high = if self.discs > 16 { eight(80) + base * eight(120) } else { 0 };
        (eight(0) + base * (eight(40) + base * high)) as usize
    }

    #[inline(always)]
    fn unrank(&self, mut rank: usize) -> Option<u128> {
        let (mut packed, pegs) = (0, usize::from(self.pegs));
        for disc in 0..self.discs {
            // Four pegs are the usual case, and their division is a shift.
            let (rest, peg) =
                if pegs == 4 { (rank / 4, rank % 4) } else { (rank / pegs, rank % pegs) };
            (rank, packed) = (rest, packed | (peg as u128) << (5 * disc));
        }
        Some(packed)
    }
}
