//! Features that mean nothing, macros that may lose every solution, and an advisor that drops states.

use statewalk_core::{
    Advisor, Attempt, Cost, Course, Features, INFINITE, Macros, Outlook, Rating, Rng, Solver,
    Status,
    check::Law,
    rand::{RngExt, SeedableRng, seq::IndexedRandom},
};

use super::{
    Case,
    puzzle::{Label, Tabular},
};
use crate::network::Network;

/// What a puzzle tells the engines that use features.
#[derive(Clone, Debug, Default)]
pub struct Description {
    pub salt: u64,
    /// How many numbers the start has, and how many every other state.
    pub numbers: [u64; 2],
    /// Whether it leaves the features to its pieces, if it has any.
    pub prefers_pieces: bool,
    /// Each state's macros, or none.
    pub macros: Vec<Vec<Vec<Label>>>,
    pub keeps_optimum: bool,
    pub has_advisor: bool,
    /// What the advisor adds to each move that it names.
    pub slip: Label,
}

impl Tabular {
    pub fn with_description(mut self, seed: u64) -> Self {
        let rng = &mut Rng::seed_from_u64(seed ^ 0xfea7);
        self.description = Description {
            salt: rng.random(),
            numbers: [rng.random_range(0..8); 2],
            prefers_pieces: rng.random(),
            has_advisor: rng.random_ratio(1, 3),
            ..Description::default()
        };
        if rng.random_ratio(2, 3) {
            let singles = rng.random_range(6..=10);
            let macros = (0..self.arcs.len()).map(|state| self.draw_macros(state, singles, rng));
            self.description.macros = macros.collect();
            let is_kept =
                self.through_macros().distances(|it| it) == self.network().distances(|it| it);
            self.description.keeps_optimum = is_kept && rng.random_ratio(3, 4);
        }
        self
    }

    /// So many tenths of the `singles`, and some random walks, which may pass a goal.
    fn draw_macros(&self, start: usize, singles: u32, rng: &mut Rng) -> Vec<Vec<Label>> {
        let kept = self.arcs[start].iter().filter(|_| rng.random_ratio(singles, 10));
        let mut macros: Vec<_> = kept.map(|arc| vec![arc.0]).collect();
        for _ in 0..2 {
            let (mut state, mut walk) = (start, Vec::new());
            while let Some(&(label, head, _)) =
                self.arcs[state].choose(rng).filter(|_| walk.len() < 3)
            {
                walk.push(label);
                state = head;
            }
            macros.extend((!walk.is_empty()).then_some(walk));
        }
        macros
    }

    /// The graph in which each macro is one arc.
    fn through_macros(&self) -> Network {
        let play = |mut state: usize, moves: &[Label]| {
            let mut total: Cost = 0;
            for &label in moves {
                let (head, cost) = self.step(state, label).expect("macros are legal");
                (state, total) = (head, total + cost);
                if self.goals.contains(&state) {
                    break;
                }
            }
            (state, total)
        };
        let macros = self.description.macros.iter().enumerate();
        let arcs = macros.map(|(state, macros)| macros.iter().map(|it| play(state, it)).collect());
        Network { arcs: arcs.collect(), ..self.network() }
    }

    /// A number below `limit` that depends only on the state and on `key`.
    fn scrambled(&self, state: usize, key: u64, limit: u64) -> u64 {
        let mixed =
            (self.description.salt ^ (state as u64) << 8 ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> 40) % limit
    }
}

impl Features<usize> for Tabular {
    fn facts(&self, &state: &usize, facts: &mut Vec<u64>) {
        facts.extend(
            (0..self.scrambled(state, 10, 4)).map(|key| self.scrambled(state, 20 + key, 9)),
        );
    }

    fn numbers(&self, &state: &usize, numbers: &mut Vec<i32>) {
        let count = self.description.numbers[usize::from(state > 0)];
        numbers.extend((0..count).map(|key| self.scrambled(state, key, 3) as i32 - 1));
    }
}

impl Macros<usize, Label> for Tabular {
    fn offer(&self, &state: &usize, add: &mut dyn FnMut(&[Label])) {
        self.description.macros[state].iter().for_each(|moves| add(moves));
    }

    fn keep_an_optimum(&self) -> bool {
        self.description.keeps_optimum
    }
}

/// A step is a move's label, and above it the state at the step's far end.
pub struct Guesser<'a> {
    pub puzzle: &'a Tabular,
    pub attempts: u64,
}

impl Guesser<'_> {
    fn course(&self) -> Course {
        [Course::Relaxed, Course::Forward, Course::Backward][self.attempts as usize % 3]
    }

    fn rating(&self, state: usize) -> Rating {
        std::array::from_fn(|key| self.puzzle.scrambled(state, key as u64, 3) as i32)
    }
}

impl Advisor<usize, Label> for Guesser<'_> {
    fn next_attempt(&mut self, best_path: &[usize]) -> Option<Attempt<usize>> {
        if let (Some(first), Course::Forward) = (best_path.first(), self.course()) {
            assert_eq!(*first, 0);
        }
        self.attempts += 1;
        let course = self.course();
        let roots = if course == Course::Backward { self.puzzle.goals.clone() } else { vec![0] };
        let (work, axes) = (self.attempts / 2, self.attempts as usize % 4);
        (self.attempts < 12).then_some(Attempt { course, roots, work, axes, advised: 3 })
    }

    fn rate(&mut self, &state: &usize, outlook: &mut Outlook) {
        let Self { puzzle, .. } = *self;
        outlook.rating = self.rating(state);
        puzzle.facts(&state, &mut outlook.facts);
        let mut add = |label: Label, other: usize| {
            outlook.steps.push(((other as u64) << 32 | label as u64, self.rating(other)));
        };
        if self.course() != Course::Backward {
            return puzzle.arcs[state].iter().for_each(|arc| add(arc.0, arc.1));
        }
        for &(tail, _) in &puzzle.reversed()[state] {
            puzzle.arcs[tail].iter().filter(|arc| arc.1 == state).for_each(|arc| add(arc.0, tail));
        }
    }

    fn take(&mut self, _: &usize, step: u64) -> Option<usize> {
        Some((step >> 32) as usize).filter(|&next| self.puzzle.scrambled(next, 30, 8) > 0)
    }

    fn moves(&mut self, _: &usize, step: u64, moves: &mut Vec<Label>) {
        moves.push(step as u32 as Label + self.puzzle.description.slip);
    }
}

#[test]
fn macros_that_lose_the_optimum_feed_no_proof() {
    let mut lost = 0;
    for mut case in Case::all().filter(|case| !case.puzzle.description.macros.is_empty()) {
        if case.optimum == INFINITE
            || case.puzzle.through_macros().distances(|it| it)[0] == case.optimum
        {
            continue;
        }
        // Only the optimum is within this limit, so the engines must go on with single moves.
        case.limit = Some(case.optimum);
        for kind in ["novelty", "feature-space"] {
            let engine =
                case.engines.iter().find(|it| it.kind == kind).unwrap().with("macros", true);
            let engine = if kind == "novelty" { engine } else { engine.with("advisor", false) };
            assert_eq!(case.solve(&engine, None).unwrap().cost, Some(case.optimum), "{case:?}");
        }
        case.puzzle.description.keeps_optimum = true;
        assert_eq!(Solver::new().check(&case.puzzle, &case.bound).unwrap_err().law, Law::Macros);
        lost += 1;
    }
    assert!(lost > 5, "{lost}");
}

#[test]
fn an_advisor_finds_solutions_and_proves_nothing() {
    let mut solved = 0;
    for case in Case::all().filter(|case| case.puzzle.description.has_advisor && case.optimum > 0) {
        let engine = case.engines.iter().find(|it| it.kind == "feature-space").unwrap();
        let outcome = case.solve(&engine.with("advisor", true), Some(u64::MAX)).unwrap();
        if outcome.status != Status::Unsolvable || outcome.expanded > 0 {
            assert_eq!(outcome.lower_bound, Some(case.bound.values[0]), "{case:?}");
        }
        solved += usize::from(outcome.cost.is_some());
    }
    assert!(solved > 20, "{solved}");
}
