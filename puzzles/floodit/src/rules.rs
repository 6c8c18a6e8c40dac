//! The rules, and the knowledge that lets engines prune.
//!
//! A region is *reached* once it is flooded or touches the flood. Playing a colour reaches the
//! neighbours of its reached regions, whether those were flooded before or not. So what a state
//! can still do depends only on its reached regions and on the colours that are left, and each
//! pruning rule below follows from one fact: having reached more is never worse.

use std::{fmt, sync::Arc};

use statewalk_core::{
    Cost, Dominance, Puzzle, Regression, Solvability, State,
    simd::{BitSet, ones},
};

use crate::{Board, Region, links::Links, regions::Regions};

/// One board, whose regions fit `W` words of 64 bits. An action is a colour's number.
pub struct FloodIt<const W: usize> {
    pub(crate) regions: Regions,
    pub(crate) width: usize,
    pub(crate) names: Arc<[String]>,
    pub(crate) links: Links,
    /// The regions that touch the board's edge.
    pub(crate) on_edge: BitSet<W>,
    /// The regions of each colour.
    of_colour: Vec<BitSet<W>>,
    /// The neighbours of each region, where sets are small, by word and bit. The 65th entry is
    /// empty, and stands in when a word has no bits left.
    around: Vec<[BitSet<W>; 65]>,
}

/// How far the flood has come.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Flood<const W: usize> {
    pub(crate) flooded: BitSet<W>,
    pub(crate) reached: BitSet<W>,
    /// The colours that have a region outside the flood, as bits.
    pub(crate) colours_left: u64,
}

impl<const W: usize> State for Flood<W> {}

impl<const W: usize> fmt::Debug for Flood<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "flooded {:?}", self.flooded)
    }
}

impl<const W: usize> Flood<W> {
    /// The numbers of the flooded regions.
    pub fn flooded(&self) -> impl Iterator<Item = usize> {
        self.flooded.iter()
    }

    /// The numbers of the other regions that touch them.
    pub fn frontier(&self) -> impl Iterator<Item = usize> {
        self.frontier_set().iter()
    }

    /// How many colours have a region outside the flood.
    pub fn colours_left(&self) -> usize {
        self.colours_left.count_ones() as usize
    }

    #[inline(always)]
    pub(crate) fn frontier_set(&self) -> BitSet<W> {
        self.reached.without(&self.flooded)
    }
}

impl<const W: usize> FloodIt<W> {
    /// Whether a whole set is so small that using all of it costs less than a branch.
    const HAS_SMALL_SETS: bool = W <= 8;

    /// The puzzle for `board`, unless it has more than `64 × W` regions.
    pub fn new(board: &Board) -> Option<Self> {
        let regions = Regions::new(board);
        (regions.list.len() <= 64 * W).then(|| Self::with_regions(board, regions))
    }

    pub(crate) fn with_regions(board: &Board, regions: Regions) -> Self {
        let mut of_colour = vec![BitSet::EMPTY; board.names.len()];
        for (number, region) in regions.list.iter().enumerate() {
            of_colour[usize::from(region.colour)].insert(number);
        }
        let mut around = vec![[BitSet::EMPTY; 65]; if Self::HAS_SMALL_SETS { W } else { 0 }];
        for (sets, regions) in around.iter_mut().zip(regions.list.chunks(64)) {
            sets.iter_mut()
                .zip(regions)
                .for_each(|(set, region)| *set = region.neighbours().collect());
        }
        let links = Links::new(&regions.list, board.names.len());
        let on_edge =
            (0..regions.list.len()).filter(|&number| regions.list[number].sides != 0).collect();
        Self {
            regions,
            width: board.width,
            names: board.names.clone(),
            links,
            on_edge,
            of_colour,
            around,
        }
    }

    /// The regions by number. The flood starts in region 0.
    pub fn regions(&self) -> &[Region] {
        &self.regions.list
    }

    #[inline(always)]
    pub(crate) fn of_colour(&self, colour: usize) -> &BitSet<W> {
        &self.of_colour[colour]
    }

    /// Adds the neighbours of `taken` to `reached`.
    #[inline(always)]
    pub(crate) fn spread(&self, taken: &BitSet<W>, reached: &mut BitSet<W>) {
        if Self::HAS_SMALL_SETS {
            // The copy stays in registers.
            let mut sum = *reached;
            for (around, mut word) in self.around[..W].iter().zip(taken.0) {
                // A few needless ORs cost less than one mispredicted branch.
                loop {
                    for _ in 0..4 {
                        sum.union_with(&around[word.trailing_zeros() as usize]);
                        word &= word.wrapping_sub(1);
                    }
                    if word == 0 {
                        break;
                    }
                }
            }
            *reached = sum;
        } else {
            for region in taken.iter() {
                self.regions.list[region].neighbours().for_each(|next| reached.insert(next));
            }
        }
    }

    /// Those of `colours` whose regions pass `test`.
    #[inline(always)]
    pub(crate) fn colours_where(&self, colours: u64, test: impl Fn(&BitSet<W>) -> bool) -> u64 {
        let mut passed = 0;
        for colour in ones(colours) {
            passed |= u64::from(test(&self.of_colour[colour])) << colour;
        }
        passed
    }
}

impl<const W: usize> Puzzle for FloodIt<W> {
    type State = Flood<W>;
    type Action = u8;

    fn start(&self) -> Flood<W> {
        let colours_left = u64::MAX >> (64 - self.of_colour.len());
        let mut flood = Flood { flooded: BitSet::EMPTY, reached: BitSet::EMPTY, colours_left };
        flood.reached.insert(0);
        self.apply(&mut flood, self.regions.list[0].colour);
        flood
    }

    #[inline(always)]
    fn is_goal(&self, flood: &Flood<W>) -> bool {
        flood.colours_left == 0
    }

    /// The colours on the frontier. Any other move floods nothing.
    #[inline(always)]
    fn actions(&self, flood: &Flood<W>) -> impl Iterator<Item = u8> {
        let frontier = flood.frontier_set();
        let colours =
            self.colours_where(flood.colours_left, |regions| regions.intersects(&frontier));
        ones(colours).map(|colour| colour as u8)
    }

    #[inline(always)]
    fn apply(&self, flood: &mut Flood<W>, colour: u8) {
        let regions = self.of_colour(colour.into());
        let taken = flood.frontier_set() & *regions;
        flood.colours_left &= !(u64::from(regions.is_subset(&flood.reached)) << colour);
        flood.flooded.union_with(&taken);
        self.spread(&taken, &mut flood.reached);
    }

    /// A colour that one move wipes from the board. It must be played some time, and playing it
    /// later reaches nothing more.
    #[inline(always)]
    fn forced(&self, flood: &Flood<W>) -> Option<u8> {
        let wiped =
            self.colours_where(flood.colours_left, |regions| regions.is_subset(&flood.reached));
        ones(wiped).next().map(|colour| colour as u8)
    }

    /// If `last` reached no region of `colour`, then `colour` does all that it does one move
    /// earlier too, and `last` can only gain from coming second. Moves that wipe a colour are
    /// exempt, since a dominating state may have wiped other colours.
    #[inline(always)]
    fn is_better_swapped(
        &self,
        previous: &Flood<W>,
        last: u8,
        flood: &Flood<W>,
        colour: u8,
    ) -> bool {
        let gained = flood.reached.without(&previous.reached);
        let regions = self.of_colour(colour.into());
        let wipes =
            (previous.colours_left != flood.colours_left) | regions.is_subset(&flood.reached);
        (colour < last) & !gained.intersects(regions) & !wipes
    }

    fn solvability(&self) -> Solvability {
        Solvability::Solvable
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    fn dominance(&self) -> Option<impl Dominance<Flood<W>>> {
        Some(ReachedMore)
    }

    fn regression(&self) -> Option<&impl Regression<Flood<W>, u8>> {
        Some(self)
    }
}

/// Each colour that is left costs one last move, which wipes it. Beyond those, a state that has
/// reached all that another has needs no more moves. This prunes more than comparing the flooded
/// regions would, since a region whose neighbours are all reached need not be flooded yet.
struct ReachedMore;

impl<const W: usize> Dominance<Flood<W>> for ReachedMore {
    type Features = [u64; W];

    #[inline(always)]
    fn features(&self, flood: &Flood<W>) -> [u64; W] {
        flood.reached.0
    }

    #[inline(always)]
    fn owed(&self, flood: &Flood<W>) -> Cost {
        flood.colours_left.count_ones().into()
    }

    /// A state that has reached more gains more from `last`, or has no use for it.
    fn keeps_swaps(&self) -> bool {
        true
    }
}
