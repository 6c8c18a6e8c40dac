//! The lower bound: a cheapest assignment of boxes to goals.

use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::{SmallVec, smallvec};
use statewalk_core::{
    Cost, Guarantee, Heuristic, INFINITE,
    plugin::{HeuristicSpec, Setup, SetupError},
};

use crate::{Position, Sokoban, game::UNREACHABLE};

/// The fewest pushes that give each box a goal of its own, if no box were in another's way.
/// Consistent.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct MatchingSpec {}

impl HeuristicSpec<Sokoban> for MatchingSpec {
    type Heuristic = Matching;

    fn build(&self, sokoban: &Sokoban, _: &Setup) -> Result<Matching, SetupError> {
        Ok(Matching::new(sokoban))
    }
}

/// The heuristic of [`MatchingSpec`], for one level.
#[derive(Clone, Debug)]
pub struct Matching {
    goals: usize,
    /// For each square, the pushes to each goal.
    distances: Vec<u16>,
}

impl Matching {
    /// Computes the level's distances.
    pub fn new(sokoban: &Sokoban) -> Self {
        let game = &sokoban.game;
        let to_goal = |&goal| game.distances_to(&[goal], &game.floor);
        let by_goal: Vec<_> = game.targets.iter().map(to_goal).collect();
        let from_square = |square| by_goal.iter().map(move |distances| distances[square]);
        let distances = (0..game.floor.len()).flat_map(from_square).collect();
        Self { goals: by_goal.len(), distances }
    }
}

impl Heuristic<Sokoban> for Matching {
    fn estimate(&self, _: &Sokoban, position: &Position) -> Cost {
        let from_square = |square| &self.distances[square * self.goals..][..self.goals];
        let rows: SmallVec<[_; 32]> = position.boxes().map(from_square).collect();
        cheapest_assignment(&rows, self.goals).unwrap_or(INFINITE)
    }

    /// A push lowers one box's distance to any goal by at most one.
    fn guarantee(&self) -> Guarantee {
        Guarantee::Consistent
    }
}

#[derive(Clone, Copy)]
struct Column {
    row: Option<usize>,
    /// A cost less the potentials of its row and column is never negative, and zero if chosen.
    potential: i32,
    /// The shortest alternating path to here so far, and the column before this on it.
    distance: i32,
    previous: Option<usize>,
    is_settled: bool,
}

/// The Hungarian method: gives each row in turn a column, by a shortest augmenting path.
fn cheapest_assignment(rows: &[&[u16]], width: usize) -> Option<Cost> {
    let blank = Column { row: None, potential: 0, distance: 0, previous: None, is_settled: false };
    let mut columns: SmallVec<[Column; 16]> = smallvec![blank; width];
    let columns = &mut columns[..];
    let mut total = 0;
    for new_row in 0..rows.len() {
        for column in columns.iter_mut() {
            (column.distance, column.is_settled) = (i32::MAX, false);
        }
        // `offset` is the distance to `row`, less its potential.
        let (mut row, mut previous, mut offset) = (new_row, None, 0);
        let (mut end, length) = loop {
            let (mut nearest, mut least) = (None, i32::MAX);
            for (place, (column, &cost)) in columns.iter_mut().zip(rows[row]).enumerate() {
                if column.is_settled {
                    continue;
                }
                let distance = offset + i32::from(cost) - column.potential;
                if cost != UNREACHABLE && distance < column.distance {
                    (column.distance, column.previous) = (distance, previous);
                }
                if column.distance < least {
                    (nearest, least) = (Some(place), column.distance);
                }
            }
            let nearest = nearest?;
            let column = &mut columns[nearest];
            column.is_settled = true;
            let Some(holder) = column.row else { break (nearest, least) };
            offset = least - (i32::from(rows[holder][nearest]) - column.potential);
            (row, previous) = (holder, Some(nearest));
        };
        total += length;
        for column in columns.iter_mut().filter(|column| column.is_settled) {
            column.potential -= length - column.distance;
        }
        while let Some(previous) = columns[end].previous {
            columns[end].row = columns[previous].row;
            end = previous;
        }
        columns[end].row = Some(new_row);
    }
    Some(total as Cost)
}

#[cfg(test)]
mod tests {
    use statewalk_core::{
        Rng,
        rand::{RngExt, SeedableRng},
    };

    use super::*;

    fn by_brute_force(rows: &[&[u16]], taken: u32) -> Option<Cost> {
        let Some((row, rest)) = rows.split_first() else { return Some(0) };
        let open = (0..row.len()).filter(|&c| taken >> c & 1 == 0 && row[c] != UNREACHABLE);
        open.filter_map(|c| Some(Cost::from(row[c]) + by_brute_force(rest, taken | 1 << c)?)).min()
    }

    #[test]
    fn the_assignment_is_the_cheapest() {
        let mut rng = Rng::seed_from_u64(1);
        for size in (1..=6).cycle().take(3000) {
            let mut cost =
                || if rng.random_bool(0.3) { UNREACHABLE } else { rng.random_range(0..12) };
            let costs: Vec<_> = (0..size * size).map(|_| cost()).collect();
            let rows: Vec<_> = costs.chunks(size).collect();
            assert_eq!(cheapest_assignment(&rows, size), by_brute_force(&rows, 0), "{rows:?}");
        }
    }
}
