//! All sequences of one cost that take a position to a stage's goal.
//!
//! The tree is searched ply by ply, so that many lookups wait for memory at the same time. The caller
//! keeps it small.

use smallvec::SmallVec;

use super::{
    coordinate::Item,
    move_set::{MOST_MOVES, Mask, mask_of, moves_in},
    perimeter::Perimeter,
    stage::Stage,
};
use crate::{Lease, Meter, Stop, group::Permutation, simd::vectorized};

/// Moves of a stage, by their numbers.
pub(super) type Path = SmallVec<[u8; 16]>;

#[derive(Clone, Copy)]
struct Node {
    forbidden: Mask,
    parent: u32,
    last: u8,
    /// The cost that the rest of the sequence must have.
    left: u8,
}

/// A successor that has yet to be looked up.
#[derive(Clone, Copy)]
struct Candidate {
    hash: u64,
    parent: u32,
    last: u8,
    left: u8,
}

pub(super) struct CosetSearch {
    nodes: Vec<Node>,
    /// Those of all nodes, one after another.
    items: Vec<Item>,
    candidates: Vec<Candidate>,
    /// The sequences that were found.
    pub(super) paths: Vec<Path>,
    lease: Lease,
}

impl CosetSearch {
    /// So many lookups are under way at a time.
    const BATCH: usize = 96;
    /// More than these from one start are much alike.
    const MOST_PATHS: usize = 1024;

    pub(super) fn new(lease: Lease) -> Self {
        let (nodes, items, candidates, paths) = Default::default();
        Self { nodes, items, candidates, paths, lease }
    }

    /// Finds the `paths` that begin with `prefix`, and then cost `left` more. Gives the number of lookups.
    pub(super) fn run(
        &mut self,
        (stage, perimeter): (&Stage, &Perimeter),
        places: &Permutation,
        (prefix, left): (&[u8], u8),
        meter: &mut Meter,
    ) -> Result<u64, Stop> {
        self.nodes.clear();
        self.paths.clear();
        let forbidden = self.play(stage, places, prefix);
        if left == 0 {
            if stage.coordinate.hash(&self.items) == stage.goal_hash {
                self.add_path(stage, Path::from(prefix));
            }
            return Ok(1);
        }
        self.nodes.push(Node { forbidden, parent: 0, last: 0, left });
        vectorized(
            #[inline(always)]
            || self.expand_all(stage, perimeter, prefix, meter),
        )
    }

    /// The moves with which those paths could go on after `prefix`, as far as the table tells.
    pub(super) fn next_moves(
        &mut self,
        (stage, perimeter): (&Stage, &Perimeter),
        places: &Permutation,
        (prefix, left): (&[u8], u8),
    ) -> Mask {
        let (forbidden, mut hashes) = (self.play(stage, places, prefix), [0; MOST_MOVES]);
        stage.coordinate.hash_successors(&self.items, &mut hashes);
        let may_end_in_time = |&number: &usize| {
            let left = left - stage.moves.costs[number];
            left > perimeter.radius
                || perimeter.lookup().find(hashes[number]).is_ok_and(|it| it <= left)
        };
        mask_of(moves_in(stage.moves.affordable(left) & !forbidden).filter(may_end_in_time))
    }

    /// Makes the items those after `prefix`, and gives the moves that may not follow it.
    fn play(&mut self, stage: &Stage, places: &Permutation, prefix: &[u8]) -> Mask {
        self.items.clear();
        stage.coordinate.push_items(places, &mut self.items);
        let mut forbidden = 0;
        for number in prefix.iter().copied().map(usize::from) {
            stage.coordinate.play(&mut self.items, number);
            forbidden = stage.moves.forbidden_after(forbidden, number);
        }
        forbidden
    }

    #[inline(always)]
    fn expand_all(
        &mut self,
        stage: &Stage,
        perimeter: &Perimeter,
        prefix: &[u8],
        meter: &mut Meter,
    ) -> Result<u64, Stop> {
        let (Stage { moves, coordinate, .. }, lookup) = (stage, perimeter.lookup());
        let (mut hashes, mut next, mut lookups) = ([0; MOST_MOVES], 0, 0);
        // A sequence that passes through the goal would do better to end there.
        let least_distance = u8::from(stage.ln_hidden == 0.0);
        while next < self.nodes.len() && self.paths.len() < Self::MOST_PATHS {
            self.candidates.clear();
            while next < self.nodes.len() && self.candidates.len() < Self::BATCH {
                meter.expand()?;
                let Node { forbidden, left, .. } = self.nodes[next];
                coordinate.hash_successors(
                    &self.items[next * coordinate.width..][..coordinate.width],
                    &mut hashes,
                );
                for number in moves_in(moves.affordable(left) & !forbidden) {
                    let (hash, left) = (hashes[number], left - moves.costs[number]);
                    if left <= perimeter.radius {
                        lookup.prefetch(hash);
                    }
                    self.candidates.push(Candidate {
                        hash,
                        parent: next as u32,
                        last: number as u8,
                        left,
                    });
                }
                next += 1;
            }
            meter.generate(self.candidates.len() as u64);
            lookups += self.candidates.len() as u64;

            for place in 0..self.candidates.len() {
                let candidate @ Candidate { hash, left, .. } = self.candidates[place];
                if left == 0 {
                    if hash == stage.goal_hash {
                        self.add_path(stage, self.path_to(prefix, candidate));
                    }
                } else if left > perimeter.radius
                    || lookup.find(hash).is_ok_and(|it| (least_distance..=left).contains(&it))
                {
                    self.add_node(stage, candidate)?;
                }
            }
        }
        Ok(lookups)
    }

    #[inline(always)]
    fn add_node(&mut self, stage: &Stage, candidate: Candidate) -> Result<(), Stop> {
        let (Candidate { parent, last, left, .. }, width) = (candidate, stage.coordinate.width);
        let forbidden =
            stage.moves.forbidden_after(self.nodes[parent as usize].forbidden, last.into());
        self.lease.push(&mut self.nodes, Node { forbidden, parent, last, left })?;
        self.lease.reserve(&mut self.items, width)?;
        let start = self.items.len();
        self.items.resize(start + width, 0);
        let (known, new) = self.items.split_at_mut(start);
        let moved = stage.coordinate.after(&known[parent as usize * width..][..width], last.into());
        new.iter_mut().zip(moved).for_each(|(item, moved)| *item = moved);
        Ok(())
    }

    fn path_to(&self, prefix: &[u8], candidate: Candidate) -> Path {
        let (mut path, mut node) = (Path::from(prefix), candidate.parent as usize);
        path.push(candidate.last);
        while node > 0 {
            path.push(self.nodes[node].last);
            node = self.nodes[node].parent as usize;
        }
        path[prefix.len()..].reverse();
        path
    }

    fn add_path(&mut self, stage: &Stage, path: Path) {
        // The next stage will try such a move itself.
        if !stage.moves.can_end_with(&path, stage.idle_moves) {
            self.paths.push(path);
        }
    }
}
