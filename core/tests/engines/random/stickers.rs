//! Random rules whose moves form a group: they permute a few stickers, of which some may be alike.

use std::{fmt, sync::Arc};

use statewalk_core::{
    Group, Heuristic, INFINITE, Puzzle, Rng, Solver, Status,
    check::Law,
    derived::Cosets,
    engines::IdaStar,
    group::{MoveGroup, Permutation},
    rand::{RngExt, SeedableRng, seq::SliceRandom},
};

use super::{Case, graphs::Graph, puzzle::Tabular};

#[derive(Clone)]
pub struct Stickers {
    group: Arc<MoveGroup>,
    pub moves: usize,
    /// Those of each state.
    colours: Vec<Vec<u16>>,
}

impl fmt::Debug for Stickers {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.colours.fmt(formatter)
    }
}

impl Stickers {
    pub fn graph(rng: &mut Rng) -> Graph {
        std::iter::repeat_with(|| Self::graph_if_small(rng)).flatten().next().unwrap()
    }

    fn graph_if_small(rng: &mut Rng) -> Option<Graph> {
        const MOST_STATES: usize = 72;
        let size = rng.random_range(3..=7);
        let shuffle = |count: usize, rng: &mut Rng| {
            let (mut places, mut effect) =
                (Permutation::identity(size).0, Permutation::identity(size));
            places.shuffle(rng);
            let mut sources = places[..count].to_vec();
            sources.shuffle(rng);
            places
                .iter()
                .zip(sources)
                .for_each(|(&place, source)| effect.0[usize::from(place)] = source);
            effect
        };
        // A mirror is a symmetry once each move has its image.
        let mirror = Permutation((0..size as u16).rev().collect());
        let [has_mirror, has_powers]: [bool; 2] = rng.random();
        let mut moves = Vec::new();
        for _ in 0..rng.random_range(1..=3) {
            let effect = shuffle(rng.random_range(2..=size), rng);
            let powers = [1, -1, 2, -2].map(|it| effect.power(it)).into_iter();
            for power in powers.take(if has_powers { 4 } else { 2 }) {
                for image in
                    [power.within(&mirror), power].into_iter().skip(usize::from(!has_mirror))
                {
                    moves.extend(Some(image).filter(|it| !moves.contains(it)));
                }
            }
        }
        let kinds = rng.random_range(2..=2 * size as u16);
        let goal = Vec::from_iter((0..size).map(|_| rng.random_range(0..kinds)));

        // The start need not be within reach of the goal.
        let mut colours = vec![shuffle(size, rng).rearranged(&goal)];
        let costs = [1..2, 1..2, 1..2, 0..2, 1..4][rng.random_range(0..5)].clone();
        let prices = Vec::from_iter(moves.iter().map(|_| rng.random_range(costs.clone())));
        let mut arcs = Vec::new();
        while let Some(state) = colours.get(arcs.len()).cloned() {
            let arc = |(label, effect): (usize, &Permutation)| {
                let next = effect.rearranged(&state);
                colours.extend(Some(next.clone()).filter(|it| !colours.contains(it)));
                (label, colours.iter().position(|it| *it == next).unwrap(), prices[label])
            };
            arcs.push(moves.iter().enumerate().map(arc).collect());
            (colours.len() <= MOST_STATES).then_some(())?;
        }
        let mut goals = Vec::from_iter(colours.iter().position(|it| *it == goal));
        let further = rng.random_range(0..4 * colours.len());
        goals.extend(Some(further).filter(|&it| it < colours.len() && !goals.is_empty()));

        let (labels, marks) = (moves.len(), vec![0; colours.len()]);
        let group = Arc::new(MoveGroup::new(moves, goal).unwrap().with_symmetries([mirror]));
        let stickers = Some(Self { group, moves: labels, colours });
        let puzzle = Tabular { arcs, goals, stickers, ..Tabular::default() };
        (labels <= 8).then_some(Graph { puzzle, labels, marks, costs })
    }
}

impl Group<usize> for Stickers {
    fn moves(&self) -> &Arc<MoveGroup> {
        &self.group
    }

    fn colours(&self, &state: &usize) -> Vec<u16> {
        self.colours[state].clone()
    }
}

impl Case {
    /// Checks IDA* with the heuristic `cosets`, if that has a table here, which it tells.
    pub fn assert_promises_with_cosets(&self) -> bool {
        let solver = self.solver(2_000_000);
        let cosets = Cosets::default().with_memory(1 << (4 + self.seed % 16));
        let cosets = self.puzzle.group().map(|_| cosets.build(&self.puzzle, &solver).unwrap());
        let Some(cosets) = cosets.filter(|it| it.as_coset_table().is_some()) else { return false };
        let answer = solver.solve(&self.puzzle, &IdaStar::default(), &cosets);
        self.assert_honest(&"ida-star with cosets", &answer);
        let outcome = answer.unwrap();
        let is_proved = !matches!(outcome.status, Status::Solved | Status::Unknown);
        assert!(is_proved || outcome.stopped_by.is_some(), "{outcome:?} {self:?}");
        true
    }
}

fn cases() -> impl Iterator<Item = Case> {
    (0..600).map(|seed| Case::plain(seed, Stickers::graph(&mut Rng::seed_from_u64(seed)).puzzle))
}

#[test]
fn the_group_and_its_engines_decide_each_position_as_brute_force_does() {
    let (mut unsolvable, mut shortened) = (0, 0);
    for case in cases() {
        let stickers = case.puzzle.stickers.as_ref().unwrap();
        let is_solvable = case.optimum != INFINITE;
        assert_eq!(stickers.group.can_solve(&stickers.colours[0]), Some(is_solvable), "{case:?}");
        for engine in case.engines.iter().filter(|engine| engine.needs_group()) {
            let answer = case.solve(engine, Some(1_000_000));
            case.assert_honest(engine, &answer);
            let outcome = answer.unwrap();
            assert_eq!(outcome.cost.is_some(), is_solvable, "{engine:?} {case:?}");
            assert_eq!(outcome.status == Status::Unsolvable, !is_solvable, "{engine:?} {case:?}");
            shortened +=
                usize::from(engine.kind == "subgroup-chain" && outcome.improvements.len() > 1);
        }
        unsolvable += usize::from(!is_solvable);
    }
    assert!(unsolvable > 50 && shortened > 10, "{unsolvable} {shortened}");
}

#[test]
fn random_positions_are_those_within_reach_and_come_equally_often() {
    const EXPECTED: usize = 200;
    for case in cases().filter(|case| case.optimum != INFINITE).take(60) {
        let Stickers { group, colours, .. } = case.puzzle.stickers.as_ref().unwrap();
        let (mut counts, rng) = (vec![0usize; colours.len()], &mut Rng::seed_from_u64(case.seed));
        for _ in 0..EXPECTED * colours.len() {
            let drawn = group.random_colours(rng).unwrap();
            counts[colours.iter().position(|it| *it == drawn).expect("it is within reach")] += 1;
        }
        // That is five standard deviations.
        assert!(counts.iter().all(|count| count.abs_diff(EXPECTED) < 71), "{counts:?} {case:?}");
    }
}

#[test]
fn the_check_catches_colours_that_do_not_follow_the_moves() {
    let mut caught = 0;
    for mut case in cases().filter(|case| case.puzzle.arcs.len() > 5).take(100) {
        case.puzzle.stickers.as_mut().unwrap().colours.swap(0, 1);
        if let Err(fault) = Solver::new().check(&case.puzzle, &case.bound) {
            assert_eq!(fault.law, Law::Group, "{fault}");
            caught += 1;
        }
    }
    assert!(caught > 90, "{caught}");
}
