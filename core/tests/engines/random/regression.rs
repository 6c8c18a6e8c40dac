//! Puzzles whose facts spread along the arcs of a random graph, so that the search can learn nogoods.

use std::collections::HashMap;

use statewalk_core::{
    Regression, Rng, SearchError, Solver,
    check::Law,
    rand::{RngExt, SeedableRng},
    simd::ones,
};

use super::{
    Case,
    puzzle::{Label, Tabular},
    some_pruning,
};

/// A move adds what its held facts lead to. Sets of facts and of moves are bits.
#[derive(Clone, Debug)]
pub struct Spread {
    /// For each move, the facts that it uses.
    used: Vec<u64>,
    leads_to: Vec<u64>,
    /// A goal holds these.
    targets: u64,
    /// A goal has also *closed* these moves, by playing each while it held all the facts that it uses.
    closing: u64,
    /// The engine sees fact `f` as number `f × stride`, so that its sets have any size.
    stride: usize,
    /// Each state's facts and closed moves.
    states: Vec<(u64, u64)>,
    flaw: Option<Flaw>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    NoSources,
    AllSources,
    NotClosed,
    NoTarget,
    ForcedMoves,
}

impl Spread {
    fn random(rng: &mut Rng) -> Self {
        let (facts, moves) = (rng.random_range(3..16), rng.random_range(2..5));
        let (mut used, mut leads_to) = (vec![0; moves], vec![0; facts]);
        for fact in 0..facts {
            used[rng.random_range(0..moves)] |= 1 << fact;
            leads_to[rng.random_range(fact.saturating_sub(4)..fact.max(1))] |= 1 << fact;
            if rng.random_ratio(1, 3) {
                used[rng.random_range(0..moves)] |= 1 << fact;
                leads_to[rng.random_range(0..facts)] |= 1 << fact;
            }
        }
        let targets = rng.random_range(0..1 << facts) | 1 << (facts - 1);
        let closing = if rng.random() { rng.random_range(0..1 << moves) } else { 0 };
        let stride = [1, 1, 30, 60, 130, 500][rng.random_range(0..6)];
        Self { used, leads_to, targets, closing, stride, states: vec![(1, 0)], flaw: None }
    }

    fn gained(&self, held: u64, label: Label) -> u64 {
        ones(held & self.used[label]).fold(0, |all, fact| all | self.leads_to[fact])
    }

    fn sources(&self, facts: u64) -> u64 {
        let all = 0..self.leads_to.len();
        all.filter(|&fact| self.leads_to[fact] & facts != 0).map(|fact| 1 << fact).sum()
    }

    /// With `offers_all`, moves that change nothing are open too.
    fn tabulate(mut self, offers_all: bool) -> Tabular {
        let mut puzzle = Tabular { is_acyclic: !offers_all, ..Tabular::default() };
        let mut numbers = HashMap::from([(self.states[0], 0)]);
        while let Some(&(held, closed)) = self.states.get(puzzle.arcs.len()) {
            let closable = ones(self.closing & !closed).filter(|&it| self.used[it] & !held == 0);
            let closable = Vec::from_iter(closable);
            let mut arcs = Vec::new();
            for label in 0..self.used.len() {
                let closes = u64::from(closable.contains(&label)) << label;
                let next = (held | self.gained(held, label), closed | closes);
                if offers_all || next != (held, closed) {
                    let head = *numbers.entry(next).or_insert_with(|| {
                        self.states.push(next);
                        self.states.len() - 1
                    });
                    arcs.push((label, head, 1));
                }
            }
            if self.targets & !held == 0 && closed == self.closing {
                puzzle.goals.push(puzzle.arcs.len());
            }
            puzzle.forced.push(closable.first().copied());
            puzzle.arcs.push(arcs);
        }
        Tabular { spread: Some(self), ..puzzle }
    }

    fn write(&self, facts: u64, words: &mut [u64]) {
        for number in ones(facts).map(|fact| fact * self.stride) {
            words[number / 64] |= 1 << (number % 64);
        }
    }

    fn read(&self, words: &[u64]) -> u64 {
        let bit = |number: usize| words[number / 64] >> (number % 64) & 1;
        (0..self.leads_to.len()).map(|fact| bit(fact * self.stride) << fact).sum()
    }
}

impl Regression<usize, Label> for Spread {
    fn fact_count(&self) -> usize {
        self.leads_to.len() * self.stride
    }

    fn facts(&self, &state: &usize, facts: &mut [u64]) {
        self.write(self.states[state].0, facts);
    }

    fn moves(&self) -> Vec<(Label, Vec<u64>)> {
        let words = |&facts| {
            let mut words = vec![0; self.fact_count().div_ceil(64)];
            self.write(facts, &mut words);
            words
        };
        self.used.iter().map(words).enumerate().collect()
    }

    fn complete(&self, &state: &usize, nogood: &mut [u64], sources: &mut [u64]) {
        let (held, mut facts) = (self.states[state].0, self.read(nogood));
        let highest = |facts: u64| (facts & !held).checked_ilog2().map_or(0, |fact| 1 << fact);
        let needed = ones(self.closing).fold(self.targets, |all, label| all | self.used[label]);
        if facts & needed == 0 && self.flaw != Some(Flaw::NoTarget) {
            facts |= highest(needed);
        }
        // A move cannot be closed, and so is not forced, while it lacks one of its facts.
        for _ in (0..self.used.len()).filter(|_| self.flaw != Some(Flaw::NotClosed)) {
            for used in ones(self.closing).map(|label| self.used[label]) {
                if used & facts == 0 && used & self.sources(facts) != 0 {
                    facts |= highest(used);
                }
            }
        }
        self.write(facts, nogood);
        match self.flaw {
            Some(Flaw::NoSources) => {}
            Some(Flaw::AllSources) => sources.fill(!0),
            _ => self.write(self.sources(facts), sources),
        }
    }

    fn forced_moves(&self) -> usize {
        self.closing.count_ones() as usize + usize::from(self.flaw == Some(Flaw::ForcedMoves))
    }
}

fn case(seed: u64, flaw: Option<Flaw>) -> Case {
    let rng = &mut Rng::seed_from_u64(seed);
    let mut case = Case::plain(seed, Spread { flaw, ..Spread::random(rng) }.tabulate(rng.random()));
    case.limit = rng.random_ratio(1, 4).then(|| case.optimum + rng.random_range(0..3) - 1);
    if rng.random_ratio(1, 8) {
        case.pruning = some_pruning(rng);
    }
    // A wider beam would leave nothing to prove.
    let engine = case.engines.iter().find(|it| it.kind == "branch-and-bound").unwrap();
    case.engines.insert(0, engine.with("width", 1));
    case
}

#[test]
fn nogoods_keep_the_optimum_under_any_node_limit() {
    let mut improved = 0;
    for seed in 0..2000 {
        let mut case = case(seed, None);
        if seed % 20 == 0 {
            case.assert_promises_in_phases();
        } else {
            case.engines.truncate(1);
        }
        case.assert_promises();
        let engine = &case.engines[0];
        let outcome = case.solve(engine, None).unwrap();
        improved += usize::from(outcome.improvements.len() > 1);
        let nodes = seed % (outcome.expanded + 1);
        case.assert_honest(engine, &case.solve(engine, Some(nodes)));
    }
    assert!(improved > 200, "{improved}");
}

#[test]
fn the_check_passes_these_puzzles_and_names_each_flaw() {
    let check = |case: Case| Solver::new().check(&case.puzzle, &case.bound);
    for seed in 0..100 {
        assert!(check(case(seed, None)).unwrap().tests(Law::Regression) > 0);
    }
    for (flaw, finding) in [
        (Flaw::NoSources, "but that move gains one"),
        (Flaw::AllSources, "but that move gains none"),
        (Flaw::NotClosed, "but its forced move gains one"),
        (Flaw::NoTarget, "but it is a goal"),
        (Flaw::ForcedMoves, "`forced_moves` is"),
    ] {
        let fault = (0..100).find_map(|seed| check(case(seed, Some(flaw))).err()).unwrap();
        assert!(fault.law == Law::Regression && fault.finding.contains(finding), "{fault}");
    }
}

#[test]
fn sources_that_explain_no_failure_are_an_error() {
    let answers = (0..20).map(|seed| case(seed, Some(Flaw::AllSources)));
    let error = answers.filter_map(|case| case.solve(&case.engines[0], None).err()).next().unwrap();
    assert!(
        matches!(error, SearchError::Engine { .. }) && error.to_string().contains("Regression")
    );
}
