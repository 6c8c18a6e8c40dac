//! The best few boards, carried from one stage to the next.

use statewalk_core::{GaveUp, MoveList};

use super::stage::{Places, Stage};
use crate::{Board, Direction, MAX_CELLS};

/// Twice the width saves about 3% of the moves.
const WIDTH: usize = 32;
/// The most moves of a board in one stage that do not bring the stage's end nearer.
const MAX_DETOURS: u8 = 8;
/// What a move adds to a score, where a tile adds the square of its distance from home. Squares favour
/// the tiles that are farthest out, which gives a tenth fewer moves than plain distances do.
const MOVE: i32 = 3;

#[derive(Clone)]
struct Node {
    tiles: [u8; MAX_CELLS],
    hash: u64,
    /// The number of its last move in the history.
    step: Option<u32>,
    score: i32,
}

/// A node on its way through a stage.
struct Walker {
    node: Node,
    places: Places,
    detours: u8,
}

/// A move of a walker, and what that would be after it.
struct Candidate {
    walker: usize,
    direction: Direction,
    /// The score, with a move for each detour and for each move that the stage still needs.
    rank: i32,
    hash: u64,
    score: i32,
    places: Places,
    detours: u8,
}

pub(super) struct Beam {
    /// The best comes first.
    nodes: Vec<Node>,
    /// Each move that a node has played, and the number of the one before it.
    history: Vec<(Direction, Option<u32>)>,
    /// For each tile and cell, the square of the straight distance from there to its home.
    squares: Vec<Vec<i32>>,
}

impl Beam {
    pub(super) fn new(start: &Board, goal: &Board) -> Self {
        let (width, cells) = (goal.width(), goal.shape.cells());
        let mut squares = vec![Vec::new(); cells];
        for (home, &tile) in goal.tiles().iter().enumerate() {
            let square = |cell: usize| {
                let down = (cell / width).abs_diff(home / width);
                let across = (cell % width).abs_diff(home % width);
                (down * down + across * across) as i32
            };
            squares[usize::from(tile)] = (0..cells).map(square).collect();
        }
        let mut tiles = [0; MAX_CELLS];
        tiles[..cells].copy_from_slice(start.tiles());
        // Only the differences between scores matter, and between hashes.
        let nodes = vec![Node { tiles, hash: 0, step: None, score: 0 }];
        Self { nodes, history: Vec::new(), squares }
    }

    pub(super) fn best_tiles(&self) -> &[u8] {
        &self.nodes[0].tiles
    }

    pub(super) fn best_moves(&self) -> Vec<Direction> {
        let (mut moves, mut step) = (Vec::new(), self.nodes[0].step);
        while let Some(number) = step {
            let (direction, previous) = self.history[number as usize];
            moves.push(direction);
            step = previous;
        }
        moves.reverse();
        moves
    }

    /// Replaces the nodes by the best that have finished `stage`. Some always do, since a move toward
    /// its end is always allowed, and only a few others are.
    pub(super) fn advance(
        &mut self,
        stage: &Stage,
        moves: &mut dyn MoveList<Direction>,
    ) -> Result<(), GaveUp> {
        let set_out = |node: Node| Walker { places: stage.locate(&node.tiles), node, detours: 0 };
        let mut walkers: Vec<Walker> = self.nodes.drain(..).map(set_out).collect();
        let mut candidates = Vec::new();
        while !walkers.is_empty() {
            moves.poll()?;
            candidates.clear();
            for (index, walker) in walkers.iter().enumerate() {
                if stage.distance(walker.places) == 0 {
                    self.nodes.push(walker.node.clone());
                    continue;
                }
                for direction in Direction::ALL {
                    candidates.extend(self.candidate(stage, walker, index, direction));
                }
            }
            candidates.sort_by_key(|candidate| (candidate.rank, candidate.hash));
            candidates.dedup_by_key(|candidate| candidate.hash);
            candidates.truncate(WIDTH);
            // The history may have room for twice its length.
            moves.claim(2 * candidates.len() * size_of::<(Direction, Option<u32>)>())?;
            walkers = candidates.iter().map(|it| self.play(&walkers[it.walker], it)).collect();
        }
        self.nodes.sort_by_key(|node| (node.score, node.hash));
        self.nodes.dedup_by_key(|node| node.hash);
        self.nodes.truncate(WIDTH);
        Ok(())
    }

    fn candidate(
        &self,
        stage: &Stage,
        walker: &Walker,
        index: usize,
        direction: Direction,
    ) -> Option<Candidate> {
        let (node, places) = (&walker.node, stage.after(walker.places, direction)?);
        let distance = stage.distance(places);
        let is_detour = distance >= stage.distance(walker.places);
        let last = node.step.map(|number| self.history[number as usize].0);
        if is_detour && (walker.detours == MAX_DETOURS || last == Some(direction.opposite())) {
            return None;
        }
        let (from, to) = (usize::from(places.blank), usize::from(walker.places.blank));
        let tile = node.tiles[from];
        let squares = &self.squares[usize::from(tile)];
        let score = node.score + MOVE + squares[to] - squares[from];
        let detours = walker.detours + u8::from(is_detour);
        let rank = score + MOVE * (i32::from(distance) + i32::from(detours));
        let hash = node.hash ^ hash_of(tile, from) ^ hash_of(tile, to);
        Some(Candidate { walker: index, direction, rank, hash, score, places, detours })
    }

    fn play(&mut self, walker: &Walker, candidate: &Candidate) -> Walker {
        let &Candidate { direction, hash, score, places, detours, .. } = candidate;
        let step = Some(self.history.len() as u32);
        self.history.push((direction, walker.node.step));
        let mut tiles = walker.node.tiles;
        tiles.swap(walker.places.blank.into(), places.blank.into());
        Walker { node: Node { tiles, hash, step, score }, places, detours }
    }
}

/// The Zobrist key of `tile` in `cell`.
fn hash_of(tile: u8, cell: usize) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (u64::from(tile) << 8 | cell as u64).wrapping_mul(ODD);
    (mixed ^ mixed >> 32).wrapping_mul(ODD)
}
