//! Every subgroup at every radius, against the distances of all positions.

use std::{collections::HashMap, sync::Arc};

use rand::{SeedableRng, seq::IndexedRandom};

use super::{CosetTable, Rules, fill};
use crate::{
    Backward, Cost, Group, Heuristic, Puzzle, Rng, Solver, Status,
    derived::layout::{Filter, Header},
    engines::IdaStar,
    group::{MoveGroup, Permutation},
};

/// Rows and columns that slide round. A piece has `sides` stickers, and turns over in a column.
#[derive(Clone)]
struct Torus {
    group: Arc<MoveGroup>,
    start: Vec<u16>,
}

impl Torus {
    fn new([width, height, sides]: [usize; 3], colour: fn(u16) -> u16) -> Self {
        let size = width * height * sides;
        let of = |place: &dyn Fn(usize, usize, usize) -> [usize; 3]| {
            let source = |at| place(at / sides % width, at / sides / width, at % sides);
            let number = |[x, y, side]: [usize; 3]| {
                ((y % height * width + x % width) * sides + side % sides) as u16
            };
            Permutation((0..size).map(source).map(number).collect())
        };
        let rows = (0..height).map(|row| of(&|x, y, side| [x + usize::from(y == row), y, side]));
        let columns = (0..width).map(|column| {
            of(&|x, y, side| [x, y + usize::from(x == column), side + usize::from(x == column)])
        });
        let mut moves = Vec::from_iter(rows.chain(columns).flat_map(|it| [it.inverse(), it]));
        moves.dedup();
        // These only generate the symmetries.
        let symmetries = [
            of(&|x, y, side| [x + 1, y, side]),
            of(&|x, y, side| [x, y + 1, side]),
            of(&|x, y, side| [width - x, y, side]),
            of(&|x, y, side| [x, height - y, side]),
            of(&|x, y, side| [y, x, side]),
        ];
        let goal = Vec::from_iter((0..size as u16).map(colour));
        let group = MoveGroup::new(moves, goal.clone()).unwrap().with_symmetries(symmetries);
        Self { group: Arc::new(group), start: goal }
    }

    /// Each position with its distance, the nearest first.
    fn distances(&self) -> Vec<(Vec<u16>, Cost)> {
        let mut all = vec![(self.group.goal.clone(), 0)];
        let (mut seen, mut next) = (std::collections::HashSet::from([all[0].0.clone()]), 0);
        while let Some((position, distance)) = all.get(next).cloned() {
            let children = self.group.moves.iter().map(|it| it.rearranged(&position));
            all.extend(children.filter(|it| seen.insert(it.clone())).map(|it| (it, distance + 1)));
            next += 1;
        }
        all
    }

    /// The tables of all subgroups, each with every radius up to `most`.
    fn tables(&self, most: usize) -> Vec<CosetTable> {
        let rules = Rules::of(&self.group, vec![self.group.goal.clone()]).unwrap();
        let mut tables = Vec::new();
        for subgroup in 0..=rules.explore(&self.group) {
            let mut filters = Vec::new();
            for radius in 0..=most {
                let (what, mut table) = (
                    (&*rules, &rules.subgroup(subgroup).subgroup),
                    vec![0; Header::BYTES + 32_768],
                );
                let solver = Solver::new().with_threads(1 + radius % 2);
                fill::filter(what, (radius, 0.0, 0), &mut table, &solver, &|_| {}).unwrap();
                filters.push(Arc::new(table));
                let has_inverses = subgroup > 0 && rules.items.inverses.is_some() && radius % 3 > 0;
                let filters = filters.iter().cloned().map(Filter).collect();
                let (rules, sequences) = (rules.clone(), rules.sequences(1e5));
                tables.push(CosetTable { rules, subgroup, has_inverses, filters, sequences });
            }
        }
        tables
    }
}

impl Puzzle for Torus {
    type State = Vec<u16>;
    type Action = usize;

    fn start(&self) -> Vec<u16> {
        self.start.clone()
    }

    fn is_goal(&self, state: &Vec<u16>) -> bool {
        *state == self.group.goal
    }

    fn actions(&self, _: &Vec<u16>) -> impl Iterator<Item = usize> {
        0..self.group.moves.len()
    }

    fn apply(&self, state: &mut Vec<u16>, action: usize) {
        *state = self.group.moves[action].rearranged(state);
    }

    fn backward(&self) -> Option<&impl Backward<Vec<u16>>> {
        Some(self)
    }

    fn group(&self) -> Option<&impl Group<Vec<u16>>> {
        Some(self)
    }
}

impl Backward<Vec<u16>> for Torus {
    fn goals(&self) -> impl Iterator<Item = Vec<u16>> {
        std::iter::once(self.group.goal.clone())
    }
}

impl Group<Vec<u16>> for Torus {
    fn moves(&self) -> &Arc<MoveGroup> {
        &self.group
    }

    fn colours(&self, state: &Vec<u16>) -> Vec<u16> {
        state.clone()
    }
}

fn tori() -> [Torus; 4] {
    [
        Torus::new([3, 3, 1], |place| place),
        Torus::new([4, 2, 1], |place| place),
        Torus::new([3, 2, 2], |place| place),
        Torus::new([4, 3, 1], |place| place / 4),
    ]
}

#[test]
fn every_table_is_a_bound_and_a_perimeter_is_all_but_exact() {
    let (mut covering, mut beyond_the_radius) = (0, 0);
    for torus in tori() {
        let distances = torus.distances();
        for table in torus.tables(5) {
            let (reach, mut too_low) = (table.filters.len() as Cost, 0);
            let sample = distances.iter().take(2000).chain(distances.iter().step_by(41));
            for (position, distance) in sample.clone() {
                let estimate = Heuristic::estimate(&table, &torus, position);
                assert!(estimate <= *distance, "{position:?} in {}", table.subgroup);
                too_low += usize::from(estimate < reach.min(*distance));
                beyond_the_radius += usize::from(estimate > reach);
            }
            assert!(table.subgroup > 0 || too_low < sample.count() / 50, "{too_low}");
            covering += usize::from(table.subgroup > 0);
        }
    }
    assert!(covering > 10 && beyond_the_radius > 1000, "{covering} {beyond_the_radius}");
}

#[test]
fn ida_star_gives_the_first_shortest_solution_with_every_table() {
    let rng = &mut Rng::seed_from_u64(1);
    for mut torus in tori() {
        let all = torus.distances();
        let distances: HashMap<_, _> = all.iter().cloned().collect();
        for table in torus.tables(5).iter().filter(|table| table.filters.len() > 2) {
            for threads in [1, 3, 1, 1] {
                let (mut position, mut first) = (all.choose(rng).unwrap().0.clone(), Vec::new());
                torus.start = position.clone();
                while distances[&position] > 0 {
                    let mut children = torus.group.moves.iter().map(|it| it.rearranged(&position));
                    let action = children.position(|it| distances[&it] < distances[&position]);
                    torus.apply(&mut position, action.unwrap());
                    first.extend(action);
                }
                let solver = Solver::new().with_threads(threads);
                let outcome = solver.solve(&torus, &IdaStar::default(), table).unwrap();
                assert_eq!((outcome.status, outcome.actions), (Status::Optimal, Some(first)));
            }
        }
    }
}
