//! The layers that lie ahead, in a search that is layered by progress.

use super::{Layer, has_dominance, poll_now_and_then, select::Candidates, shortlist::Shortlist};
use crate::{
    Cost, Heuristic, INFINITE, Lease, Packing, Puzzle, Search, State, Stop,
    store::{Buckets, StateSet},
};

/// A move may skip many layers, so each layer gathers its candidates until its turn comes.
pub(super) struct Waiting<'a, P: Puzzle> {
    search: &'a Search<'a, P>,
    ranking: &'a dyn Heuristic<P>,
    width: Option<usize>,
    buckets: Buckets<Bucket<P>>,
    /// The progress of the layer that is being expanded.
    reached: u64,
    /// Whether rank and niche alone decide which nodes stay.
    suits_shortlists: bool,
}

struct Bucket<P: Puzzle> {
    layer: Layer<P>,
    least_bound: Cost,
    /// The number of nodes at which it is thinned next.
    room: usize,
    /// Only in a beam that had nothing left to prove when the first node came.
    shortlist: Option<Shortlist>,
}

impl<'a, P: Puzzle> Waiting<'a, P> {
    /// Without a width, a layer is rid of duplicates whenever it has doubled, from this size on.
    const FIRST_ROOM: usize = 1 << 16;
    /// Nodes that survive a thinning are ranked again, so it should be rare.
    const ROOM_PER_PLACE: usize = 8;
    /// With a shortlist, each thinning lowers the cutoff, so it pays sooner.
    const SHORTLISTED_PER_PLACE: usize = 4;

    /// `None` unless the puzzle measures progress.
    pub(super) fn new(
        search: &'a Search<'a, P>,
        ranking: &'a dyn Heuristic<P>,
        width: Option<usize>,
    ) -> Option<Self> {
        let (puzzle, start) = (search.puzzle(), search.puzzle().start());
        let reached = puzzle.progress(&start)?;
        let suits_shortlists =
            width.is_some() && !has_dominance(search) && ranking.niche(puzzle, &start).is_some();
        Some(Self { search, ranking, width, buckets: Buckets::new(), reached, suits_shortlists })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.buckets.is_empty()
    }

    /// No solution through a waiting node is cheaper.
    pub(super) fn least_bound(&self) -> Cost {
        self.buckets.values().map(|bucket| bucket.least_bound).min().unwrap_or(INFINITE)
    }

    /// Gives the candidates for the next layer.
    pub(super) fn take_first(&mut self) -> Result<Option<Layer<P>>, Stop> {
        let Some((progress, mut bucket)) = self.buckets.pop_first() else { return Ok(None) };
        self.reached = progress;
        if bucket.shortlist.is_some() && Some(bucket.layer.nodes.len()) > self.width {
            bucket.thin(self.search, self.ranking, self.width)?;
        }
        Ok(Some(bucket.layer))
    }

    /// Whether `parts` are the next layer as they stand, so that they need not wait.
    pub(super) fn lets_pass(&mut self, parts: &[Layer<P>]) -> bool {
        let nodes = parts.iter().flat_map(|part| &part.nodes);
        let mut all = nodes.map(|node| self.search.puzzle().progress(&node.state));
        let next = all.next().flatten().filter(|&it| it > self.reached && self.is_empty());
        let next = next.filter(|_| all.all(|progress| progress == next));
        next.inspect(|&next| self.reached = next).is_some()
    }

    /// Puts each node in line for its layer. Tells whether any was lost to the width.
    pub(super) fn add(&mut self, parts: &[Layer<P>], is_complete: bool) -> Result<bool, Stop> {
        let (search, ceiling) = (self.search, self.search.ceiling());
        let mut is_lost = false;
        let is_ranked = self.suits_shortlists && !is_complete;
        let mut lease = search.lease();
        let ranks = if is_ranked { self.ranks(parts, &mut lease)? } else { Vec::new() };
        let per_place = if is_ranked { Self::SHORTLISTED_PER_PLACE } else { Self::ROOM_PER_PLACE };
        let nodes = parts.iter().flat_map(|part| &part.nodes);
        for (place, node) in nodes.enumerate().filter(|(_, node)| node.bound < ceiling) {
            poll_now_and_then::<P>(search, place)?;
            let progress = search.puzzle().progress(&node.state).filter(|&it| it > self.reached);
            let Some(progress) = progress else {
                return Err(search.fail("`progress` does not rise with every move"));
            };
            let bucket = self.buckets.at(progress, || Bucket {
                layer: Layer::new(search),
                least_bound: INFINITE,
                room: self.width.map_or(Self::FIRST_ROOM, |width| width.saturating_mul(per_place)),
                shortlist: is_ranked.then(|| Shortlist::new(search)),
            });
            if let Some(shortlist) = &mut bucket.shortlist {
                let (rank, _) = ranks[place];
                if !shortlist.admits(rank) {
                    continue;
                }
                let niche = self.ranking.niche(search.puzzle(), &node.state);
                shortlist.push(rank, niche.unwrap_or(0))?;
            }
            bucket.least_bound = bucket.least_bound.min(node.bound);
            let Layer { nodes, lease } = &mut bucket.layer;
            lease.grow(node.state.heap_bytes())?;
            lease.push(nodes, node.clone())?;
            if nodes.len() >= bucket.room {
                is_lost |= bucket.thin(search, self.ranking, self.width)?;
            }
        }
        Ok(is_lost)
    }

    fn ranks(&self, parts: &[Layer<P>], lease: &mut Lease) -> Result<Vec<(Cost, u32)>, Stop> {
        let count = parts.iter().map(|part| part.nodes.len()).sum();
        let mut all = Candidates::with_room(self.search, count)?;
        for part in parts {
            all.extend(&part.nodes)?;
        }
        all.ranks(self.ranking, lease)
    }
}

impl<P: Puzzle> Bucket<P> {
    fn thin(
        &mut self,
        search: &Search<P>,
        ranking: &dyn Heuristic<P>,
        width: Option<usize>,
    ) -> Result<bool, Stop> {
        let mut best = Candidates::with_room(search, self.layer.nodes.len())?;
        let nodes = &self.layer.nodes;
        let is_lost = if let (Some(shortlist), Some(width)) = (&mut self.shortlist, width) {
            let (packing, mut states) = (search.puzzle().packing(), StateSet::new(search));
            let mut is_new = |place: usize| Ok(states.insert(packing.pack(&nodes[place].state))?.1);
            for place in shortlist.keep_best(search, width, &mut is_new)? {
                best.push(&nodes[place])?;
            }
            true
        } else {
            best.extend(nodes)?;
            best.select(true, ranking, width)?
        };
        self.room = self.room.max(2 * best.nodes.len());
        let kept = Layer::copied(search, &best.nodes)?;
        drop(best);
        self.layer = kept;
        Ok(is_lost)
    }
}
