//! Every engine against exact distances, on seeded random puzzles that use every optional method in
//! every combination. `STATEWALK_RANDOM_PUZZLES` says how many, and `STATEWALK_FIRST_PUZZLE` from
//! which seed on.

mod analysis;
mod bounds;
mod counts;
mod engines;
mod estimates;
mod features;
mod first_solution;
mod graphs;
mod jumps;
mod knowledge;
mod lies;
mod phases;
mod puzzle;
mod rare;
mod regression;
mod shorten;
mod simplification;
mod slack;
mod stickers;
mod tokens;

use std::sync::atomic::{AtomicUsize, Ordering};

use statewalk_core::{
    Cost, Guarantee, Heuristic, INFINITE, Pieces, Pruning, Puzzle, Rng, Solver, Status, Stop,
    check::Law,
    derived::{Abstraction, Perimeter},
    rand::{RngExt, SeedableRng},
};

use self::{
    engines::{Answer, Choice},
    graphs::Graph,
    knowledge::Teacher,
    puzzle::{Estimates, Tabular},
};
use crate::network::Network;

/// How many runs met more paths than they could try. That must stay rare.
static RAN_OUT: AtomicUsize = AtomicUsize::new(0);

#[derive(Debug)]
struct Case {
    seed: u64,
    puzzle: Tabular,
    heuristic: Estimates,
    bound: Estimates,
    limit: Option<Cost>,
    threads: usize,
    pruning: Pruning,
    engines: Vec<Choice>,
    optimum: Cost,
}

impl Case {
    fn new(seed: u64, graph: fn(&mut Rng) -> Graph) -> Self {
        let rng = &mut Rng::seed_from_u64(seed);
        let graph = graph(rng);
        let (distances, dearest) = (graph.puzzle.network().distances(|it| it), graph.costs.end);
        let puzzle = Teacher::teach(&graph, &distances, rng)
            .with_first_moves(seed)
            .with_description(seed)
            .with_simplification(seed)
            .with_jumps(seed);
        let bound = estimates::bound(&puzzle, &distances, dearest, rng);
        let noise = rng.random_ratio(1, 4).then(|| estimates::noise(distances.len(), dearest, rng));
        let optimum = distances[0];
        let has_group = puzzle.group().is_some();
        let around = if optimum == INFINITE { dearest } else { optimum };
        Self {
            seed,
            puzzle,
            heuristic: noise.unwrap_or(bound.clone()),
            bound,
            limit: rng
                .random_ratio(1, 4)
                .then(|| (around + rng.random_range(0..4)).saturating_sub(2)),
            threads: rng.random_range(1..4),
            engines: Choice::all(has_group, rng),
            pruning: if rng.random_ratio(1, 3) { some_pruning(rng) } else { Pruning::default() },
            optimum,
        }
    }

    fn all() -> impl Iterator<Item = Self> {
        let count = std::env::var("STATEWALK_RANDOM_PUZZLES").map(|it| it.parse().unwrap());
        let first = std::env::var("STATEWALK_FIRST_PUZZLE").map_or(0, |it| it.parse().unwrap());
        (first..first + count.unwrap_or(8000)).map(|seed| Self::new(seed, Graph::small))
    }

    /// A puzzle that is given by hand, with no heuristic and no limit.
    fn plain(seed: u64, puzzle: Tabular) -> Self {
        let zero = Estimates::new(vec![0; puzzle.arcs.len()], Guarantee::Consistent);
        let optimum = puzzle.network().distances(|it| it)[0];
        let engines = Choice::all(puzzle.group().is_some(), &mut Rng::seed_from_u64(seed));
        Self {
            seed,
            puzzle,
            heuristic: zero.clone(),
            bound: zero,
            limit: None,
            threads: 1,
            pruning: Pruning::default(),
            engines,
            optimum,
        }
    }

    /// Without `nodes`, a limit far above any need turns an endless search into a failure.
    fn solve(&self, engine: &Choice, nodes: Option<u64>) -> Answer {
        let solver = self.solver(nodes.unwrap_or(self.enough_for(engine)));
        engine.solve(&solver, &self.puzzle, [&self.heuristic, &self.bound])
    }

    fn enough_for(&self, engine: &Choice) -> u64 {
        match engine.is_complete() {
            true if self.has_too_many_paths(engine) => 2_000_000,
            true => 2_000_000_000,
            false => 20 * self.puzzle.arcs.len() as u64,
        }
    }

    /// Whether the engine walks every path, of which a few hundred states can have more than any run
    /// could try. So can fewer, if moves are free and the table that it is given cannot hold them. It
    /// may then run out of nodes, but what it says must still be true.
    fn has_too_many_paths(&self, engine: &Choice) -> bool {
        let (arcs, table) = (&self.puzzle.arcs, engine.keys["table"].as_u64().unwrap_or(0));
        let has_free_moves = arcs.iter().flatten().any(|&(_, _, cost)| cost == 0);
        let lacks_room = has_free_moves && (1..arcs.len() as u64).contains(&table);
        (arcs.len() > 32 || lacks_room) && ["bts", "ida-star"].contains(&engine.kind)
    }

    fn solver(&self, nodes: u64) -> Solver {
        let mut solver = Solver::new().with_threads(self.threads);
        (solver.limits.cost, solver.limits.nodes) = (self.limit, Some(nodes));
        (solver.seed, solver.pruning) = (self.seed, self.pruning);
        if let Some(value) = self.limit.and_then(|limit| self.puzzle.value_from(0, limit)) {
            (solver.limits.cost, solver.limits.value) = (None, Some(value));
        }
        solver
    }

    fn has_answer(&self) -> bool {
        self.optimum <= self.limit.unwrap_or(INFINITE - 1)
    }

    fn is_admissible(&self) -> bool {
        self.heuristic.guarantee.is_admissible()
    }

    /// Whether the engine must show that its solution is within its weight.
    fn is_bounded(&self, engine: &Choice) -> bool {
        let needs_no_reopening = self.heuristic.guarantee == Guarantee::Consistent
            && self.puzzle.resources().is_none()
            && self.puzzle.symmetry().is_none();
        let keeps_bound = engine.keys["reopen"] == true || needs_no_reopening;
        engine.kind == "ees" || engine.kind == "a-star" && self.is_admissible() && keeps_bound
    }

    /// Checks that all that `answer` says is true.
    fn assert_honest(&self, engine: &dyn std::fmt::Debug, answer: &Answer) {
        let outcome =
            answer.as_ref().unwrap_or_else(|error| panic!("{error}: {engine:?} {self:?}"));
        let is_true = match outcome.status {
            Status::Optimal => outcome.cost == Some(self.optimum),
            Status::Solved => outcome.cost >= Some(self.optimum),
            Status::Unsolvable => self.optimum == INFINITE,
            Status::ExceedsMaxCost => self.limit.is_some() && !self.has_answer(),
            _ => outcome.cost.is_none(),
        };
        let keeps_limit = self.limit.is_none() || outcome.cost <= self.limit;
        let bound_holds = outcome.lower_bound.unwrap_or(INFINITE) <= self.optimum;
        let value = |cost: Option<Cost>| self.puzzle.value_from(0, cost?);
        let values = (value(outcome.cost), value(outcome.lower_bound));
        assert_eq!((outcome.value, outcome.value_bound), values, "{engine:?} {self:?}");
        assert!(is_true && keeps_limit && bound_holds, "false: {engine:?} {outcome:?} {self:?}");
    }

    /// Checks that each engine is honest, and does all that it promises.
    fn assert_promises(&self) {
        for engine in &self.engines {
            let answer = self.solve(engine, None);
            self.assert_honest(engine, &answer);
            let outcome = answer.unwrap();
            if self.has_too_many_paths(engine) && outcome.stopped_by == Some(Stop::Nodes) {
                RAN_OUT.fetch_add(1, Ordering::Relaxed);
                continue;
            }
            let is_proved = !matches!(outcome.status, Status::Solved | Status::Unknown);
            let most = engine.weight().max(1.0) * outcome.lower_bound.unwrap_or(INFINITE) as f64;
            assert!(
                (is_proved || !engine.is_exact(self.is_admissible()))
                    && (outcome.cost.is_some() == self.has_answer() || !engine.is_complete())
                    && outcome
                        .cost
                        .is_none_or(|cost| !self.is_bounded(engine) || cost as f64 <= most),
                "weak: {engine:?} {outcome:?} {self:?}"
            );
        }
    }
}

/// Each switch on or off.
fn some_pruning(rng: &mut Rng) -> Pruning {
    let mut switches = serde_json::to_value(Pruning::default()).unwrap();
    switches.as_object_mut().unwrap().values_mut().for_each(|it| *it = rng.random::<bool>().into());
    serde_json::from_value(switches).unwrap()
}

#[test]
fn no_engine_claims_more_than_is_true_or_does_less_than_it_promises() {
    let (mut puzzles, mut by_cosets) = (0, 0);
    for case in Case::all() {
        case.assert_promises();
        case.assert_promises_in_phases();
        by_cosets += usize::from(case.assert_promises_with_cosets());
        puzzles += 1;
    }
    let ran_out = RAN_OUT.load(Ordering::Relaxed);
    println!("{ran_out} runs on {puzzles} puzzles ran out of nodes");
    assert!(ran_out <= 2 + puzzles / 500, "{ran_out}");
    assert!(by_cosets >= puzzles / 1000, "{by_cosets}");
}

#[test]
fn the_puzzles_pass_the_check_and_put_each_law_to_the_test() {
    let laws = [
        Law::Undo,
        Law::Rank,
        Law::DeadEnd,
        Law::Forced,
        Law::Swap,
        Law::Dominance,
        Law::Acyclic,
        Law::KeptSwaps,
        Law::Backward,
        Law::Symmetry,
        Law::Pieces,
        Law::Uniform,
        Law::TowardStart,
        Law::Objective,
        Law::Resources,
        Law::Progress,
        Law::LegalActions,
        Law::ActionsAfter,
        Law::FirstSolution,
        Law::Group,
        Law::Features,
        Law::Macros,
        Law::Advisor,
        Law::Simplification,
        Law::Jumps,
    ];
    let mut tested = laws.map(|_| 0);
    for case in Case::all().take(2000) {
        let report = Solver::new().check(&case.puzzle, &case.bound);
        let report = report.unwrap_or_else(|fault| panic!("{fault} {case:?}"));
        (0..laws.len()).for_each(|law| tested[law] += usize::from(report.tests(laws[law]) > 0));
    }
    assert!(tested.iter().all(|&puzzles| puzzles > 50), "{laws:?} {tested:?}");
}

#[test]
fn derived_estimates_are_bounds_and_are_exact_in_enough_memory() {
    for Case { puzzle, bound, .. } in Case::all() {
        let (distances, solver) = (puzzle.network().distances(|it| it), Solver::new());
        assert!(bound.values.iter().zip(&distances).all(|(it, most)| it <= most), "{puzzle:?}");
        if puzzle.tokens.is_none() || distances.iter().any(|it| (250..INFINITE).contains(it)) {
            continue;
        }
        let perimeter = Perimeter::default().with_memory(1 << 20).build(&puzzle, &solver).unwrap();
        assert_eq!(perimeter.estimate(&puzzle, &0), distances[0], "{puzzle:?}");
        if puzzle.pieces().is_some_and(|rules| rules.contexts() == 1) && distances[0] != INFINITE {
            let abstraction = Abstraction::default().build(&puzzle, &solver).unwrap();
            assert_eq!(abstraction.estimate(&puzzle, &0), distances[0], "{puzzle:?}");
        }
    }
}

#[test]
fn large_puzzles_give_the_same_moves_on_any_number_of_threads() {
    let mut shared = 0;
    for seed in 0..12 {
        let mut case = Case::new(seed, Graph::large);
        for engine in case.engines.clone() {
            let [alone, together] = [1, 3].map(|threads| {
                case.threads = threads;
                let answer = case.solve(&engine, Some(300_000));
                case.assert_honest(&engine, &answer);
                answer.unwrap()
            });
            if alone.stopped_by.or(together.stopped_by).is_none() {
                assert_eq!(alone.actions, together.actions, "{engine:?}, seed {seed}");
                shared += usize::from(alone.expanded > 10_000);
            }
        }
    }
    assert!(shared > 5, "{shared}");
}

#[test]
fn an_inadmissible_heuristic_proves_nothing() {
    for case in Case::all().filter(|case| !case.is_admissible() && case.optimum != INFINITE) {
        for engine in case
            .engines
            .iter()
            .filter(|it| ["a-star", "ara-star", "bts", "ida-star", "greedy"].contains(&it.kind))
        {
            let outcome = case.solve(engine, None).unwrap();
            assert_eq!(outcome.lower_bound, Some(case.bound.values[0]), "{engine:?} {case:?}");
        }
    }
}

#[test]
fn bfs_gives_the_first_of_the_shortest_solutions_within_the_limit() {
    for mut case in Case::all().filter(Case::has_answer) {
        case.puzzle.hidden.clear();
        let bfs = case.engines.iter().find(|engine| engine.kind == "bfs").unwrap();
        let (puzzle, outcome) = (&case.puzzle, case.solve(bfs, None).unwrap());
        if let Some(limit) = case.limit {
            // The least cost of each state after so many moves.
            let mut costs = vec![INFINITE; puzzle.arcs.len()];
            costs[0] = 0;
            let mut moves = 0;
            while puzzle.goals.iter().all(|&goal| costs[goal] > limit) {
                for (arcs, before) in puzzle.arcs.iter().zip(costs.clone()) {
                    for &(_, head, cost) in arcs {
                        costs[head] = costs[head].min(before.saturating_add(cost));
                    }
                }
                moves += 1;
            }
            assert_eq!(outcome.actions.unwrap().len(), moves, "{case:?}");
            continue;
        }
        let moves_left = puzzle.network().distances(|_| 1);
        let nearer = |state: usize| {
            puzzle.arcs[state].iter().find(|arc| moves_left[arc.1] < moves_left[state])
        };
        let first = std::iter::successors(nearer(0), |arc| nearer(arc.1)).map(|arc| arc.0);
        assert_eq!(outcome.actions, Some(first.collect()), "{case:?}");
        if puzzle.arcs.iter().flatten().all(|arc| arc.2 == 1) {
            assert_eq!(outcome.status, Status::Optimal, "{case:?}");
        }
    }
}

#[test]
fn a_run_cut_by_the_node_limit_is_honest_and_repeats() {
    let mut cut = 0;
    for (case, nodes) in Case::all().zip((0..7).cycle()) {
        for engine in &case.engines {
            let answers = [(); 2].map(|()| case.solve(engine, Some(nodes)));
            case.assert_honest(engine, &answers[0]);
            let [first, second] = answers.map(Result::unwrap).map(|it| {
                (it.expanded, it.stopped_by, it.generated, it.actions, it.status, it.lower_bound)
            });
            assert!(
                first == second && first.0 <= nodes,
                "{engine:?} {first:?} {second:?} {case:?}"
            );
            cut += usize::from(first.1 == Some(Stop::Nodes));
        }
    }
    assert!(cut > 1000);
}

#[test]
fn explore_counts_the_states_at_each_distance() {
    for Case { puzzle, .. } in Case::all().take(500) {
        let network = puzzle.network();
        let mut layers = vec![0; network.arcs.len()];
        for state in 0..network.arcs.len() {
            let distance = Network { goals: vec![state], ..network.clone() }.distances(|_| 1)[0];
            layers.get_mut(distance as usize).into_iter().for_each(|count| *count += 1);
        }
        layers.retain(|&count| count > 0);
        assert_eq!(Solver::new().explore(&puzzle).layers, layers, "{puzzle:?}");
    }
}

#[test]
fn explore_counts_alike_with_ranks_or_without_and_on_any_number_of_threads() {
    for seed in 0..4 {
        let mut puzzle = Graph::large(&mut Rng::seed_from_u64(seed)).puzzle;
        let hashed = Solver::new().explore(&puzzle).layers;
        for (has_unrank, threads) in [(false, 3), (true, 1), (true, 3)] {
            (puzzle.has_ranks, puzzle.has_unrank) = (true, has_unrank);
            assert_eq!(Solver::new().with_threads(threads).explore(&puzzle).layers, hashed);
        }
    }
}

#[test]
fn a_false_promise_to_keep_swaps_is_caught_before_it_misleads() {
    let mut caught = 0;
    for mut case in Case::all().filter(|case| case.puzzle.is_acyclic && !case.puzzle.keeps_swaps) {
        case.puzzle.keeps_swaps = true;
        match Solver::new().check(&case.puzzle, &case.bound) {
            Ok(_) => case.assert_promises(),
            Err(fault) => {
                assert_eq!(fault.law, Law::KeptSwaps, "{case:?}");
                caught += 1;
            }
        }
    }
    assert!(caught > 100, "{caught}");
}
