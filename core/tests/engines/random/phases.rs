//! Random sequences of engines, each with a random budget.

use statewalk_core::{
    Rng, Status,
    rand::{RngExt, SeedableRng, seq::IndexedRandom},
};

use super::{Answer, Case, Choice, Graph};

const NAMES: [&str; 4] = ["first", "second", "third", "fourth"];

/// An engine, whether it is guided by the bound in place of the heuristic, and its budget.
type Step = (Choice, bool, u64);

impl Case {
    /// Two to four phases. All but the last have a budget of at most `most` nodes, or enough.
    fn draw_phases(&self, most: u64, rng: &mut Rng) -> Vec<Step> {
        let count = rng.random_range(2..=NAMES.len());
        let step = |number: usize| {
            let engine = self.engines.choose(rng).unwrap().clone();
            let is_cut = number + 1 < count && rng.random();
            let nodes = if is_cut { rng.random_range(0..=most) } else { self.enough_for(&engine) };
            (engine, rng.random(), nodes)
        };
        (0..count).map(step).collect()
    }

    fn solve_in_phases(&self, steps: &[Step]) -> Answer {
        let phases = steps.iter().zip(NAMES).map(|((engine, by_bound, nodes), name)| {
            let heuristic = if *by_bound { &self.bound } else { &self.heuristic };
            engine.as_phase(name, heuristic).with_bound(&self.bound).with_nodes(*nodes)
        });
        self.solver(u64::MAX).solve_in_phases(&self.puzzle, &Vec::from_iter(phases))
    }

    /// Checks that phases are honest, lose nothing that an earlier one found, and that the last keeps
    /// its engine's promises.
    pub(super) fn assert_promises_in_phases(&self) {
        let rng = &mut Rng::seed_from_u64(!self.seed);
        for _ in 0..4 {
            let steps = self.draw_phases(12, rng);
            let answer = self.solve_in_phases(&steps);
            self.assert_honest(&steps, &answer);
            let (whole, (last, by_bound, _)) = (answer.unwrap(), steps.last().unwrap());
            let earlier = self.solve_in_phases(&steps[..steps.len() - 1]).unwrap();
            let is_proved = !matches!(whole.status, Status::Solved | Status::Unknown);
            let names = whole
                .improvements
                .iter()
                .map(|it| NAMES.iter().position(|name| it.phase.as_deref() == Some(name)));
            let ran_out = self.has_too_many_paths(last) && whole.expanded >= self.enough_for(last);
            let is_exact = !ran_out && last.is_exact(*by_bound || self.is_admissible());
            let is_complete = !ran_out && last.is_complete();
            assert!(
                whole.cost.unwrap_or(u64::MAX) <= earlier.cost.unwrap_or(u64::MAX)
                    && whole.lower_bound.unwrap_or(u64::MAX)
                        >= earlier.lower_bound.unwrap_or(u64::MAX)
                    && (is_proved || !is_exact)
                    && (whole.cost.is_some() == self.has_answer() || !is_complete)
                    && names.is_sorted(),
                "weak: {steps:?} {whole:?} {self:?}"
            );
        }
    }
}

#[test]
fn a_phase_keeps_its_budget_and_names_its_solutions() {
    let mut named = 0;
    for case in Case::all().take(2000) {
        let steps = case.draw_phases(12, &mut Rng::seed_from_u64(case.seed));
        let first = case.solve_in_phases(&steps[..1]).unwrap();
        assert!(first.expanded <= steps[0].2, "{steps:?} {first:?} {case:?}");
        for improvement in first.improvements.iter().filter(|it| it.expanded > Some(0)) {
            assert_eq!(improvement.phase.as_deref(), Some("first"), "{steps:?} {case:?}");
            named += 1;
        }
    }
    assert!(named > 300, "{named}");
}

#[test]
fn budgets_cut_large_searches_alike_on_any_number_of_threads() {
    for seed in 0..4 {
        let mut case = Case::new(seed, Graph::large);
        let rng = &mut Rng::seed_from_u64(seed);
        for engine in case.engines.clone() {
            let steps = [(engine, true, rng.random_range(10_000..100_000))];
            let [alone, together] = [1, 3].map(|threads| {
                case.threads = threads;
                let answer = case.solve_in_phases(&steps);
                case.assert_honest(&steps, &answer);
                answer.map(|it| (it.actions, it.lower_bound, it.expanded)).unwrap()
            });
            assert_eq!(alone, together, "{steps:?}, seed {seed}");
        }
    }
}
