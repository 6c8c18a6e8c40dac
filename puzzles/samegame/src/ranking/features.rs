//! What the ranking sees of a position.
//!
//! High scores come from keeping the commonest colour for last, and clearing the others round it.
//! So most features say how near the kept cells are to one group, and how stuck the others are. The
//! most telling ones look ahead: they measure what is left when all groups of the other colours go
//! at once, and when the groups that this makes go too.

use std::hint::black_box;

use statewalk_core::simd::vectorized;

use crate::{
    Position, SameGame,
    cells::{Cells, Links},
    rules::{BONUS, score},
};

/// The number of features.
pub(super) const FEATURES: usize = 32;
/// The number of parts into which the score to come is divided.
pub(super) const STAKES: usize = 4;

/// A position as the network takes it.
#[derive(Clone, Copy, Default)]
pub(super) struct Features {
    /// Counts of cells, under a square root so that the last few weigh most.
    pub(super) inputs: [f32; FEATURES],
    /// What the kept colour scores as one group, what the second does, what all but the kept one do,
    /// and the bonus if it can be won.
    pub(super) stakes: [f32; STAKES],
}

/// A position, divided into the kept colour and the others.
struct View<const W: usize> {
    links: Links<W>,
    kept: Cells<W>,
    others: Cells<W>,
    /// The cells that are in no group.
    lone: Cells<W>,
}

impl<const W: usize> View<W> {
    #[inline(always)]
    fn of<const PLANES: usize>(position: &Position<W, PLANES>, kept_colour: usize) -> Self {
        let (filled, links) = (position.filled(), position.links());
        let kept = position.cells_of(kept_colour);
        Self { links, kept, others: filled & !kept, lone: filled & !links.grouped() }
    }

    /// What is left of `position` when all groups of the other colours go at once. No column moves.
    #[inline(always)]
    fn without_other_groups<const PLANES: usize>(
        &self,
        position: &Position<W, PLANES>,
    ) -> Position<W, PLANES> {
        let mut rest = *position;
        (self.others & !self.lone).squeeze_out_of(&mut rest.planes);
        rest
    }

    /// The lone cells of the other colours.
    #[inline(always)]
    fn strays(&self) -> Cells<W> {
        self.others & self.lone
    }

    /// The top cell of each upright run of the kept colour.
    #[inline(always)]
    fn kept_runs(&self) -> Cells<W> {
        self.kept & !self.links.up
    }

    /// The kept cells that have another to their right.
    #[inline(always)]
    fn kept_bridges(&self) -> Cells<W> {
        self.kept & self.links.right
    }
}

/// What is left of `position` when all groups go at once, but for those of the kept colour.
#[inline(always)]
pub(super) fn lasting<const W: usize, const PLANES: usize>(
    game: &SameGame<W, PLANES>,
    position: &Position<W, PLANES>,
) -> Position<W, PLANES> {
    let (mut kept_colour, mut most) = (1, 0);
    for (colour, count) in (1..).zip(game.counts(position)) {
        if count > most {
            (kept_colour, most) = (colour, count);
        }
    }
    View::of(position, kept_colour).without_other_groups(position)
}

impl Features {
    /// Writes those of each position.
    #[inline(never)]
    pub(super) fn of_each<const W: usize, const PLANES: usize>(
        game: &SameGame<W, PLANES>,
        positions: &[&Position<W, PLANES>],
        all: &mut [Self],
    ) {
        vectorized(
            #[inline(always)]
            || {
                for (features, position) in all.iter_mut().zip(positions) {
                    *features = Self::of(game, position);
                }
            },
        );
    }

    #[inline(always)]
    fn of<const W: usize, const PLANES: usize>(
        game: &SameGame<W, PLANES>,
        position: &Position<W, PLANES>,
    ) -> Self {
        let (mut kept_colour, mut most, mut second, mut scores) = (1, 0, 0, 0);
        let (mut singles, mut rare) = (0, 0);
        // Cells whose colour is in a column beside theirs, and those with more of it in their own.
        let (mut near, mut stacked) = (Cells::NONE, Cells::NONE);
        for colour in 1..1 << PLANES {
            if colour > game.board.symbols.len() {
                break;
            }
            let cells = position.cells_of(colour);
            let count = cells.len();
            near = near | cells & cells.columns().beside();
            stacked = stacked | cells & cells.but_lowest().columns();
            (second, scores) = (second.max(count.min(most)), scores + score(count));
            singles += u32::from(count == 1);
            rare += u32::from(count == 2 || count == 3);
            if count > most {
                (kept_colour, most) = (colour, count);
            }
        }

        let now = View::of(position, kept_colour);
        let mut ahead = now.without_other_groups(position);
        ahead.close_gaps();
        let next = View::of(&ahead, kept_colour);
        ahead = next.without_other_groups(&ahead);
        ahead.close_gaps();
        let last = View::of(&ahead, kept_colour);
        let mut without_kept = *position;
        now.kept.squeeze_out_of(&mut without_kept.planes);
        let lone_without_kept = without_kept.filled() & !without_kept.links().grouped();

        let rising = position.alike(
            #[inline(always)]
            |it| it.left().down(),
        );
        let falling = position.alike(
            #[inline(always)]
            |it| it.left().up(),
        );
        let sandwich = position.alike(
            #[inline(always)]
            |it| (it.down() & !Cells::TOP).down(),
        );
        let slanted = rising | falling | rising.right().up() | falling.right().down();
        let almost_linked = slanted | sandwich | sandwich.up().up();
        let View { links: Links { up, right }, kept, others, lone } = now;
        let (filled, strays) = (position.filled(), now.strays());
        let sets = [
            now.kept_runs(),
            now.kept_bridges(),
            kept & up & right & up.left(),
            kept & lone,
            kept & !stacked,
            kept & (rising | falling),
            filled & Cells::BOTTOM,
            others,
            others & right,
            others & !kept.columns(),
            others & kept.below() & kept.columns(),
            others & !near & !stacked,
            strays,
            strays & kept.and_under(),
            strays & Cells::rows(6),
            strays & !filled.down(),
            strays & !almost_linked,
            strays & !stacked,
            lone_without_kept,
            lone_without_kept & Cells::rows(2),
            next.kept_runs(),
            next.kept_bridges(),
            next.strays(),
            last.kept_runs(),
            last.kept_bridges(),
            last.kept & last.lone,
            last.strays() & last.kept.and_under(),
            last.strays() & !last.kept.columns(),
        ];
        let mut counts = [0; FEATURES];
        // Otherwise the compiler takes the vectors apart, and works out the sets word by word.
        for (count, set) in counts.iter_mut().zip(black_box(&sets)) {
            *count = set.len();
        }
        // The runs and the squares less the bridges are Euler's number: the groups less their holes.
        counts[2] = (counts[0] + counts[2]).saturating_sub(counts[1]);
        counts[sets.len()..].copy_from_slice(&[most, second, 4 * singles, 4 * rare]);

        let mut inputs = [0.0; FEATURES];
        for (input, count) in inputs.iter_mut().zip(counts) {
            *input = (count as i32 as f32).sqrt();
        }
        if W > 4 {
            scale_down(&mut inputs, filled.len(), game.board.cells.len());
        }
        let bonus = if singles == 0 { BONUS } else { 0 };
        let stakes = [score(most), score(second), scores - score(most), bonus];
        Self { inputs, stakes: stakes.map(|stake| stake as i32 as f32) }
    }
}

/// Shows a board of `area` cells at the size that the network knows, with no more cells `filled` than
/// usual.
#[inline(always)]
fn scale_down(inputs: &mut [f32; FEATURES], filled: u32, area: usize) {
    const USUAL_AREA: f32 = 15.0 * 15.0;
    const LARGEST_TRAINED_AREA: f32 = 16.0 * 15.0;
    /// The sets that lie along the bottom or the top, and so grow with the side and not the area.
    const ALONG_AN_EDGE: [usize; 4] = [6, 14, 15, 19];

    let excess = (area as f32 / LARGEST_TRAINED_AREA).max(1.0);
    let scale = (USUAL_AREA / filled as f32).min(1.0 / excess).sqrt();
    inputs.iter_mut().for_each(|input| *input *= scale);
    for place in ALONG_AN_EDGE {
        inputs[place] *= excess.sqrt().sqrt();
    }
}
