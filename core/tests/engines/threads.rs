//! Searches that are large enough to be shared among threads, or to look states up in batches.

use std::{
    array::from_fn,
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use statewalk_core::{
    Cost, Guarantee, Outcome, Problem, Rng, Solvability, Solver, Status,
    engines::AStar,
    rand::{RngExt, SeedableRng},
};

use crate::network::{Kind, Network, Table};

const NODES: usize = 200_000;

/// Three arcs from each node, and goals of which several are equally far away.
fn large(seed: u64, dearest: Cost) -> (Network, Vec<Cost>) {
    let rng = &mut Rng::seed_from_u64(seed);
    let arc = |arc| (arc / 3, rng.random_range(0..NODES), rng.random_range(1..=dearest));
    let mut network = Network::new(NODES, &(0..3 * NODES).map(arc).collect::<Vec<_>>(), &[0]);
    // On the reversed graph, these are the distances from the start.
    let reversed = network.arcs.iter().enumerate();
    let reversed =
        reversed.flat_map(|(tail, arcs)| arcs.iter().map(move |&(head, cost)| (head, tail, cost)));
    let from_start = Network::new(NODES, &reversed.collect::<Vec<_>>(), &[0]).distances(|it| it);
    let mut by_distance: Vec<usize> = (0..NODES).collect();
    by_distance.sort_by_key(|&node| from_start[node]);
    network.goals = by_distance[NODES * 3 / 4..].iter().copied().step_by(500).take(6).collect();
    (network, from_start)
}

#[test]
fn any_number_of_threads_gives_the_same_moves() {
    for (seed, dearest, solvability) in
        [(1, 1, Solvability::Solvable), (2, 4, Solvability::Unknown)]
    {
        let (mut network, from_start) = large(seed, dearest);
        network.solvability = solvability;
        let optimum = from_start[network.goals[0]];
        let noise = (0..NODES as Cost).map(|node| node % 3).collect();
        let noise = Table { values: noise, guarantee: Guarantee::None, scale: 1 };
        let ida_star = Kind::IdaStar { table: 0 };
        let kinds = [
            Kind::AStar { weight: 1.0 },
            ida_star,
            Kind::AnytimeBeam,
            Kind::BranchAndBound { width: 32 },
        ];
        let zero = Table::ZERO;
        let exact = kinds.into_iter().map(|kind| (kind, &zero));
        for (kind, table) in
            exact.chain([(ida_star, &noise), (Kind::Beam { width: 20_000 }, &noise)])
        {
            let solve = |threads| {
                Solver::new().with_threads(threads).solve(&network, &kind, table).unwrap()
            };
            let alone = solve(1);
            if table.guarantee.is_admissible() {
                assert_eq!(
                    (alone.status, alone.cost),
                    (Status::Optimal, Some(optimum)),
                    "{kind:?}"
                );
            }
            assert!(alone.actions.is_some() && alone.expanded > 50_000, "{kind:?} {alone:?}");
            for threads in [2, 5] {
                assert_eq!(solve(threads).actions, alone.actions, "{kind:?} on {threads}");
            }
        }
    }
}

/// A cube of `side`³ cells, of which one in seven is a wall, with the goal in the far corner.
fn crossing(side: i32, threads: usize) -> Outcome<[i32; 3]> {
    let steps = move |&cell: &[i32; 3]| {
        let step = move |turn: usize| {
            from_fn(|axis| cell[axis] + i32::from(axis == turn / 2) * [1, -1][turn % 2])
        };
        (0..6).map(step).filter(move |next| is_open(side, *next)).map(|next| (next, 1))
    };
    // It is admissible, but so uneven that states are opened again.
    let estimate = move |cell: &[i32; 3]| match cell.iter().sum::<i32>() % 3 {
        0 => (side - 1 - cell[0]) as Cost / 4,
        _ => 0,
    };
    Problem::new([0; 3], steps, move |&cell| cell == [side - 1; 3])
        .with_heuristic(Guarantee::Admissible, estimate)
        .solve(&Solver::new().with_threads(threads), &AStar::default())
        .unwrap()
}

fn is_open(side: i32, cell: [i32; 3]) -> bool {
    let [x, y, z] = cell;
    cell.iter().all(|it| (0..side).contains(it)) && (x * y + y * z + 3 * x + z) % 7 != 3
}

#[test]
fn a_star_in_shards_is_optimal_and_the_same_on_any_threads() {
    let side = 72;
    let (mut layer, mut seen, mut optimum) = (vec![[0; 3]], HashSet::from([[0; 3]]), 0);
    while !layer.contains(&[side - 1; 3]) {
        let around =
            |[x, y, z]: [i32; 3]| [-1, 1].map(|d| [[x + d, y, z], [x, y + d, z], [x, y, z + d]]);
        let next = layer.into_iter().flat_map(around).flatten();
        layer = next.filter(|&cell| is_open(side, cell) && seen.insert(cell)).collect();
        optimum += 1;
        assert!(!layer.is_empty());
    }
    let [alone, shared] = [1, 3].map(|threads| crossing(side, threads));
    assert_eq!((alone.status, alone.cost), (Status::Optimal, Some(optimum)));
    assert!(alone.expanded > 250_000, "too few to be dealt out: {}", alone.expanded);
    assert_eq!((shared.actions, shared.expanded), (alone.actions, alone.expanded));
}

/// In a sparse random graph, duplicates are rare at first, so that children wait outside the table.
#[test]
fn a_star_in_shards_is_optimal_where_duplicates_are_rare() {
    const BITS: u32 = 21;
    let arcs = |&node: &u32| {
        [1u32, 2, 3].map(|arc| {
            let mixed = (4 * node + arc).wrapping_mul(0x9e37_79b9);
            let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
            (mixed >> (32 - BITS), 1 + Cost::from(mixed >> 5 & 1))
        })
    };
    let (mut costs, mut order) = (vec![None; 1 << BITS], Vec::new());
    let mut open = BinaryHeap::from([Reverse((0, 0))]);
    while order.len() < 700_000 {
        let Reverse((cost, node)) = open.pop().unwrap();
        if costs[node as usize].is_none() {
            costs[node as usize] = Some(cost);
            order.push(node);
            open.extend(arcs(&node).map(|(head, step)| Reverse((cost + step, head))));
        }
    }
    for goal in [order[500_000], order[699_999]] {
        // No solution from a state is cheaper than this, and the gaps make it inconsistent.
        let (optimum, costs) = (costs[goal as usize].unwrap(), &costs);
        let estimate = move |&node: &u32| match costs[node as usize] {
            Some(cost) if node % 4 == 0 => optimum.saturating_sub(cost).min(3),
            _ => 0,
        };
        let problem = Problem::new(0, arcs, move |&node| node == goal)
            .with_heuristic(Guarantee::Admissible, estimate);
        let [alone, shared] = [1, 3]
            .map(|it| problem.solve(&Solver::new().with_threads(it), &AStar::default()).unwrap());
        assert_eq!((alone.status, alone.cost), (Status::Optimal, Some(optimum)));
        assert!(alone.expanded > 250_000, "too few to be dealt out: {}", alone.expanded);
        assert_eq!((shared.actions, shared.expanded), (alone.actions, alone.expanded));
    }
}

#[test]
fn large_breadth_first_searches_agree_with_dijkstra() {
    let (network, from_start) = large(3, 1);
    let outcome = Kind::Bfs.solve(&network, &Table::ZERO).unwrap();
    assert_eq!(
        (outcome.status, outcome.cost),
        (Status::Optimal, Some(from_start[network.goals[0]]))
    );
    let shared = Solver::new().with_threads(3);
    assert_eq!(shared.solve(&network, &Kind::Bfs, &Table::ZERO).unwrap().actions, outcome.actions);
    let at = |depth| from_start.iter().filter(|&&distance| distance == depth).count() as u64;
    let layers: Vec<u64> = (0..).map(at).take_while(|&count| count > 0).collect();
    assert_eq!(Solver::new().explore(&network).layers, layers);
    assert_eq!(shared.explore(&network).layers, layers);
}
