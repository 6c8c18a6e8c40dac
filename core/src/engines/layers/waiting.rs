//! The layers that lie ahead, in a search that is layered by progress.

use super::{Layer, poll_now_and_then, select::Candidates};
use crate::{Cost, Heuristic, INFINITE, Puzzle, Search, State, Stop, store::Buckets};

/// A move may skip many layers, so each layer gathers its candidates until its turn comes.
pub(super) struct Waiting<'a, P: Puzzle> {
    search: &'a Search<'a, P>,
    ranking: &'a dyn Heuristic<P>,
    width: Option<usize>,
    buckets: Buckets<Bucket<P>>,
    /// The progress of the layer that is being expanded.
    reached: u64,
}

struct Bucket<P: Puzzle> {
    layer: Layer<P>,
    least_bound: Cost,
    /// The number of nodes at which it is thinned next.
    room: usize,
}

impl<'a, P: Puzzle> Waiting<'a, P> {
    /// Without a width, a layer is rid of duplicates whenever it has doubled, from this size on.
    const FIRST_ROOM: usize = 1 << 16;
    /// Nodes that survive a thinning are ranked again, so it should be rare.
    const ROOM_PER_PLACE: usize = 8;

    /// `None` unless the puzzle measures progress.
    pub(super) fn new(
        search: &'a Search<'a, P>,
        ranking: &'a dyn Heuristic<P>,
        width: Option<usize>,
    ) -> Option<Self> {
        let reached = search.puzzle().progress(&search.puzzle().start())?;
        Some(Self { search, ranking, width, buckets: Buckets::new(), reached })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.buckets.is_empty()
    }

    /// No solution through a waiting node is cheaper.
    pub(super) fn least_bound(&self) -> Cost {
        self.buckets.values().map(|bucket| bucket.least_bound).min().unwrap_or(INFINITE)
    }

    /// Gives the candidates for the next layer.
    pub(super) fn take_first(&mut self) -> Option<Layer<P>> {
        let (progress, bucket) = self.buckets.pop_first()?;
        self.reached = progress;
        Some(bucket.layer)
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
    pub(super) fn add(&mut self, parts: &[Layer<P>]) -> Result<bool, Stop> {
        let (search, ceiling) = (self.search, self.search.ceiling());
        let mut is_lost = false;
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
                room: self
                    .width
                    .map_or(Self::FIRST_ROOM, |width| width.saturating_mul(Self::ROOM_PER_PLACE)),
            });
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
}

impl<P: Puzzle> Bucket<P> {
    fn thin(
        &mut self,
        search: &Search<P>,
        ranking: &dyn Heuristic<P>,
        width: Option<usize>,
    ) -> Result<bool, Stop> {
        let mut best = Candidates::with_room(search, self.layer.nodes.len())?;
        best.extend(&self.layer.nodes)?;
        let is_lost = best.select(true, ranking, width)?;
        self.room = self.room.max(2 * best.nodes.len());
        let kept = Layer::copied(search, &best.nodes)?;
        drop(best);
        self.layer = kept;
        Ok(is_lost)
    }
}
