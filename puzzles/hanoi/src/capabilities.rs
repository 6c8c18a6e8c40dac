//! All that core needs to derive a heuristic and to merge symmetric states.

use statewalk_core::{Backward, Piece, Pieces, Symmetry};

use crate::{Hanoi, Towers, rules::NOWHERE};

impl Backward<Towers> for Hanoi {
    fn goals(&self) -> impl Iterator<Item = Towers> {
        std::iter::once(self.goal)
    }

    fn rules_name(&self) -> Option<String> {
        Some(format!("hanoi, {} pegs, {} discs", self.pegs, self.discs))
    }

    fn has_shipped_tables(&self) -> bool {
        true
    }
}

/// A disc that is taken away is in no other's way.
impl Pieces<Towers> for Hanoi {
    fn list(&self) -> Vec<Piece> {
        vec![Piece::new(self.pegs.into()); self.discs]
    }

    #[inline(always)]
    fn locate(&self, towers: &Towers, places: &mut [u8]) {
        places[..32].copy_from_slice(&towers.0);
    }

    fn forget(&self, towers: &mut Towers, disc: usize) {
        towers.0[disc] = NOWHERE;
    }

    fn move_one_at_a_time(&self) -> bool {
        true
    }

    fn keep_their_names(&self) -> bool {
        true
    }
}

impl Hanoi {
    /// The pegs that trade places: all but the goal's, and at most five, which have 120 orders.
    #[inline(always)]
    fn spare_pegs(&self) -> usize {
        usize::from(self.pegs - 1).min(5)
    }

    #[inline(always)]
    fn renamed(&self, towers: &Towers, names: [u8; 5]) -> Towers {
        let mut renamed = *towers;
        for (peg, name) in OWN_NAMES.into_iter().zip(names) {
            for (new, old) in renamed.0.iter_mut().zip(towers.0) {
                *new = if old == peg { name } else { *new };
            }
        }
        renamed
    }
}

const OWN_NAMES: [u8; 5] = [0, 1, 2, 3, 4];

impl Symmetry<Towers> for Hanoi {
    fn count(&self) -> usize {
        (1..=self.spare_pegs()).product()
    }

    #[inline(always)]
    fn image(&self, towers: &Towers, symmetry: usize) -> Towers {
        let (mut names, mut digits) = (OWN_NAMES, symmetry as u8);
        for peg in 1..self.spare_pegs() as u8 {
            names.swap(peg.into(), (peg - digits % (peg + 1)).into());
            digits /= peg + 1;
        }
        self.renamed(towers, names)
    }

    /// Names the spare pegs in the order of their largest discs.
    #[inline]
    fn representative(&self, towers: &Towers) -> Towers {
        let (mut names, mut next) = (OWN_NAMES, 0);
        let mut unnamed = (1u32 << self.spare_pegs()) - 1;
        for &peg in towers.0[..self.discs].iter().rev() {
            if unnamed >> peg & 1 == 1 {
                (names[usize::from(peg)], unnamed, next) = (next, unnamed ^ 1 << peg, next + 1);
            }
        }
        self.renamed(towers, names)
    }
}
