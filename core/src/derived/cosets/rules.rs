//! What is found out about a group and its goals once, and kept for all its instances.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock},
};

use super::{
    ball::Ball,
    items::{Item, Items},
    subgroup::Subgroup,
};
use crate::{
    Monitor, Solver,
    control::lock,
    derived::layout::Header,
    group::{MoveGroup, Permutation},
    rules::stable_hash,
    store::Sequences,
};

pub(super) struct Rules {
    pub(super) items: Items,
    pub(super) goals: Vec<Vec<Item>>,
    /// For each item, a bit for each goal that has it.
    goals_with: Vec<u128>,
    /// That of all that goes into a table.
    pub(super) digest: u64,
    /// The factor by which one more move multiplies the positions.
    pub(super) branching: f64,
    trivial: OnceLock<Option<Trial>>,
    covering: OnceLock<Vec<Trial>>,
    effects: Vec<Permutation>,
    /// By the number of sequences that were tried for each.
    automata: Mutex<HashMap<usize, Arc<Sequences<u16>>>>,
    /// Those of the filters that were seen, by name, so that none is loaded just to plan the next.
    pub(super) headers: Mutex<HashMap<String, Header>>,
}

/// A subgroup, and what a short search from the goals has shown of it.
pub(super) struct Trial {
    pub(super) subgroup: Subgroup,
    /// The cosets within each distance. There are at least three entries.
    pub(super) cosets: Vec<f64>,
}

/// The rules for each list of goals.
#[derive(Default)]
struct Kept(Mutex<HashMap<Vec<Colours>, Option<Arc<Rules>>>>);

type Colours = Vec<u16>;

impl Rules {
    pub(super) const MOST_GOALS: usize = u128::BITS as usize;
    /// Where positions multiply more slowly, filters would repeat each other, and walks themselves.
    const LEAST_BRANCHING: f64 = 1.5;

    /// The rules of `group` toward goals with these colours, if tables of cosets suit them.
    pub(super) fn of(group: &MoveGroup, goals: Vec<Colours>) -> Option<Arc<Self>> {
        let mut kept = lock(&group.kept(Kept::default).0);
        kept.entry(goals).or_insert_with_key(|goals| Self::new(group, goals).map(Arc::new)).clone()
    }

    fn new(group: &MoveGroup, goals: &[Colours]) -> Option<Self> {
        (1..=Self::MOST_GOALS).contains(&goals.len()).then_some(())?;
        let items = Items::new(group)?;
        let symmetries = Vec::from_iter(group.symmetries.iter().map(|it| &it.stickers));
        let digest = stable_hash(&(&group.moves, &group.goal, symmetries, goals));
        let goals = goals.iter().map(|goal| items.position(goal)).collect::<Option<Vec<_>>>()?;
        let mut goals_with = vec![0; items.contents.len()];
        for (number, goal) in goals.iter().enumerate() {
            goal.iter().for_each(|&item| goals_with[usize::from(item)] |= 1 << number);
        }
        let mut rules = Self {
            items,
            goals,
            goals_with,
            digest,
            branching: Self::LEAST_BRANCHING,
            trivial: OnceLock::new(),
            covering: OnceLock::new(),
            effects: group.moves.clone(),
            automata: Mutex::default(),
            headers: Mutex::default(),
        };
        let trial = rules.trivial.get_or_init(|| rules.trial(Subgroup::trivial(&rules.items)));
        let &[.., before, inner, last] = &trial.as_ref()?.cosets[..] else { return None };
        // Two kinds of move may take turns, so one step alone could mislead.
        let branching = (last / before).sqrt();
        let is_whole = last == inner;
        rules.branching = rules.branching.max(branching);
        (is_whole || branching >= Self::LEAST_BRANCHING).then_some(rules)
    }

    fn trial(&self, subgroup: Subgroup) -> Option<Trial> {
        const ENOUGH: usize = 150;
        const MOST_GENERATED: usize = 1 << 18;
        const DEEPEST: usize = 24;
        let (unlimited, sequences) = (Solver::new(), self.sequences(0.0));
        let monitor = Monitor::new(&unlimited);
        let mut ball =
            Ball::new((&self.items, &subgroup), &self.goals, &sequences, &monitor).ok()?;
        let mut cosets = vec![ball.cosets_at(0)];
        while cosets.len() < 3 || (1..ENOUGH).contains(&ball.rim().len()) {
            let is_cheap = ball.rim().len() * self.effects.len() <= MOST_GENERATED;
            (is_cheap && cosets.len() <= DEEPEST).then_some(())?;
            ball.grow(&monitor).ok()?;
            cosets.push(cosets[cosets.len() - 1] + ball.cosets_at(cosets.len()));
        }
        drop(ball);
        Some(Trial { subgroup, cosets })
    }

    /// Number 0 is the trivial subgroup. The others are there once they were [explored](Self::explore).
    pub(super) fn subgroup(&self, number: usize) -> &Trial {
        let trial = match number {
            0 => self.trivial.get().and_then(Option::as_ref),
            _ => self.covering.get().and_then(|all| all.get(number - 1)),
        };
        trial.expect("it was tried")
    }

    /// Finds and tries the other subgroups, and tells how many there are.
    pub(super) fn explore(&self, group: &MoveGroup) -> usize {
        let find = || {
            // Their bounds count on a last move that leads to the group's own goal.
            let has_one_goal = self.goals == Vec::from_iter(self.items.position(&group.goal));
            let all = if has_one_goal { Subgroup::covering(group, &self.items) } else { vec![] };
            all.into_iter().filter_map(|subgroup| self.trial(subgroup)).collect()
        };
        self.covering.get_or_init(find).len()
    }

    /// The automaton that is worth finding for a walk of so many nodes.
    pub(super) fn sequences(&self, work: f64) -> Arc<Sequences<u16>> {
        const WORK_PER_SEQUENCE: f64 = 256.0;
        const MOST: usize = 1 << 16;
        let earned = ((work / WORK_PER_SEQUENCE) as usize).clamp(1, MOST);
        // Without all pairs of moves, walks would repeat themselves exponentially often.
        let budget = (1 << (earned.ilog2() / 2 * 2)).max((self.effects.len() + 1).pow(2));
        let find = || Arc::new(Sequences::of_permutations(&self.effects, budget));
        lock(&self.automata).entry(budget).or_insert_with(find).clone()
    }

    #[inline(always)]
    pub(super) fn is_goal(&self, position: &[Item]) -> bool {
        let mut goals = u128::MAX;
        position.iter().all(|&item| {
            goals &= self.goals_with[usize::from(item)];
            goals != 0
        })
    }
}
