//! Lookahead with random restarts.

mod horizon;

use rand::RngExt;

use self::horizon::Horizon;
use crate::{
    Cost, Engine, Heuristic, INFINITE, Packing, Puzzle, Search, Stop,
    rules::{has_no_cycles, outlined},
    store::StateSet,
};

engine! {
    /// Searches a few moves ahead, plays toward the best evaluation, and repeats; then restarts.
    ///
    /// A restart keeps the sequence up to a random step, plays a different move there and rebuilds the
    /// rest. If that is no better, the next restart does the same one step earlier. With a cost limit,
    /// restarts end once a solution keeps it. It never revisits a state, and proves nothing.
    pub struct Lookahead("lookahead", Ranking) {
        /// How many moves it looks ahead.
        #[range(min = 1, max = 1000)]
        depth: usize = 5 => with_depth,
        /// The most restarts. Without it: 10,000 while no solution keeps the cost limit, or else 20.
        restarts: Option<u64> = None => with_restarts,
        /// The length at which a sequence that has reached no goal is given up.
        #[range(min = 1)]
        max_moves: usize = 10_000 => with_max_moves,
    }
}

impl Engine for Lookahead {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        ranking: &H,
    ) -> Result<(), Stop> {
        self.run(search, ranking)
    }
}

/// A sequence of moves from the start, and its cost if it reaches a goal or else `INFINITE`.
struct Attempt<A> {
    actions: Vec<A>,
    cost: Cost,
}

impl Lookahead {
    const RESTARTS_TO_FIND: u64 = 10_000;
    const RESTARTS_TO_SHORTEN: u64 = 20;

    fn run<P: Puzzle>(&self, search: &Search<P>, ranking: &dyn Heuristic<P>) -> Result<(), Stop> {
        let mut rng = search.rng();
        let mut horizon = Horizon::new(search, ranking, self.depth.max(1));
        let mut kept = self.complete(search, &mut horizon, Vec::new(), INFINITE)?;
        // The step of the last restart; zero asks for a new random one.
        let mut step = 0;
        for restarts in 0.. {
            if !self.wants_restart(search, restarts) || kept.actions.is_empty() {
                break;
            }
            search.poll()?;
            step = match step {
                0 => rng.random_range(0..kept.actions.len() as u64) as usize,
                _ => step - 1,
            };
            let Some(prefix) = deviation(search.puzzle(), &kept.actions[..=step], &mut rng) else {
                continue;
            };
            let attempt = self.complete(search, &mut horizon, prefix, kept.cost)?;
            // Taking an equally good sequence gives later restarts new places to start from.
            if attempt.cost <= kept.cost {
                step = if attempt.cost < kept.cost { 0 } else { step };
                kept = attempt;
            }
        }
        Ok(())
    }

    fn wants_restart<P: Puzzle>(&self, search: &Search<P>, restarts: u64) -> bool {
        let usual = match (search.own_best_cost(), search.cost_limit()) {
            (None, _) => Self::RESTARTS_TO_FIND,
            (Some(_), None) => Self::RESTARTS_TO_SHORTEN,
            (Some(_), Some(_)) => return false,
        };
        restarts < self.restarts.unwrap_or(usual) && !search.is_decided()
    }

    /// Plays `actions` and goes on by lookahead, until a goal, a dead end or a cost above `most`.
    #[inline(never)]
    fn complete<P: Puzzle>(
        &self,
        search: &Search<P>,
        horizon: &mut Horizon<P>,
        mut actions: Vec<P::Action>,
        most: Cost,
    ) -> Result<Attempt<P::Action>, Stop> {
        let puzzle = search.puzzle();
        let packing = puzzle.packing();
        let mut visited = StateSet::new(search);
        let mut state = puzzle.start();
        let (mut cost, mut played) = (0, 0);
        while !outlined::is_goal(puzzle, &state) {
            if !has_no_cycles(puzzle, &state) {
                visited.insert(packing.pack(&state))?;
            }
            if played == actions.len() && played < self.max_moves && cost <= most {
                let is_visited =
                    |state: &_| !visited.is_empty() && visited.find(&packing.pack(state)).is_some();
                actions.extend_from_slice(horizon.plan(&state, is_visited)?);
            }
            let Some(&action) = actions.get(played) else {
                return Ok(Attempt { actions, cost: INFINITE });
            };
            cost = search.add(cost, search.outlined_cost(&state, action));
            outlined::apply(puzzle, &mut state, action);
            played += 1;
        }
        search.report(actions.clone());
        Ok(Attempt { actions, cost })
    }
}

/// `actions` with a different, random move in place of the last, if there is one.
fn deviation<P: Puzzle>(
    puzzle: &P,
    actions: &[P::Action],
    rng: &mut crate::Rng,
) -> Option<Vec<P::Action>> {
    let (&replaced, before) = actions.split_last()?;
    let mut state = puzzle.start();
    before.iter().for_each(|&action| outlined::apply(puzzle, &mut state, action));
    let mut others = Vec::new();
    for &action in outlined::actions(puzzle, &state).as_slice() {
        if action != replaced {
            others.push(action);
        }
    }
    let choice = (!others.is_empty()).then(|| rng.random_range(0..others.len() as u64))?;
    let mut changed = actions.to_vec();
    changed[before.len()] = others[choice as usize];
    Some(changed)
}
