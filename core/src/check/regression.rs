//! The laws of learning nogoods.

use super::{Law, Report, dominance::contains, law::Verdict, survey::Survey};
use crate::{
    Regression,
    rules::boxed::{BoxedAction, BoxedState},
    simd::ones,
};

type Rules<'a> = dyn Regression<BoxedState, BoxedAction> + 'a;

/// Each sampled state is held against the nogoods of so many states, its own first.
const NOGOODS_PER_STATE: usize = 8;

struct Nogood {
    facts: Vec<u64>,
    sources: Vec<u64>,
}

fn meet(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).any(|(one, other)| one & other != 0)
}

fn numbers(set: &[u64]) -> Vec<usize> {
    let numbers = |(word, &bits)| ones(bits).map(move |bit| 64 * word + bit);
    (0usize..).zip(set).flat_map(numbers).collect()
}

impl Survey<'_> {
    pub(super) fn check_regression(&self, report: &mut Report) -> Verdict {
        let Some(rules) = self.trial.puzzle.regression() else { return Ok(()) };
        let (rules, moves, mut nogoods) = (&*rules, rules.moves(), Vec::new());
        let nodes = Vec::from_iter(self.sample());
        // From the far end, since later states tend to lack only what earlier ones lack too.
        for &node in nodes.iter().rev() {
            self.focus.set(Some(node));
            self.check_gains(rules, &moves, node, report)?;
            nogoods.extend(self.nogoods_of(rules, node, report)?);
            let held = self.facts(rules, node);
            let clear = nogoods.iter().rev().filter(|nogood| !meet(&nogood.facts, &held));
            for nogood in clear.take(NOGOODS_PER_STATE) {
                self.check_nogood(rules, &moves, nogood, node, report)?;
            }
        }
        let goals = (0..self.space.nodes.len()).filter(|&node| self.space.nodes[node].is_goal);
        for goal in goals.take(NOGOODS_PER_STATE) {
            let held = self.facts(rules, goal);
            let clear = nogoods.iter().find(|nogood| !meet(&nogood.facts, &held));
            clear
                .map_or(Ok(()), |nogood| self.check_nogood(rules, &moves, nogood, goal, report))?;
        }
        self.check_forced_count(rules, report)
    }

    fn facts(&self, rules: &Rules, node: usize) -> Vec<u64> {
        let mut facts = vec![0; rules.fact_count().div_ceil(64)];
        rules.facts(self.state(node), &mut facts);
        facts
    }

    /// Each move is listed, costs 1 and loses no fact.
    fn check_gains(
        &self,
        rules: &Rules,
        moves: &[(BoxedAction, Vec<u64>)],
        node: usize,
        report: &mut Report,
    ) -> Verdict {
        let (edges, held) = (self.space.edges_from(node), self.facts(rules, node));
        let has_moves =
            !edges.is_empty() || self.space.nodes[node].is_goal || self.space.is_frontier(node);
        self.require(report, (Law::Regression, node), has_moves, &|| "it has no move".into())?;
        for place in edges {
            let edge = &self.space.edges[place];
            let is_listed = moves.iter().any(|it| it.0 == self.actions[place]);
            for (holds, fault) in [
                (is_listed, "is not among `moves`"),
                (edge.cost == 1, "does not cost 1"),
                (contains(&self.facts(rules, edge.to), &held), "loses a fact"),
            ] {
                let finding = || format!("{} {fault}", self.subject().spell(&[place]));
                self.require(report, (Law::Regression, node), holds, &finding)?;
            }
        }
        Ok(())
    }

    /// What `complete` makes of no fact, and of the lowest one that the state lacks.
    fn nogoods_of(&self, rules: &Rules, node: usize, report: &mut Report) -> Verdict<Vec<Nogood>> {
        let mut nogoods = Vec::new();
        let known = &self.space.nodes[node];
        if known.is_goal || known.forced.is_some() || self.space.is_frontier(node) {
            return Ok(nogoods);
        }
        let held = self.facts(rules, node);
        let lowest = (0..rules.fact_count()).find(|fact| held[fact / 64] >> (fact % 64) & 1 == 0);
        for fact in [None, lowest] {
            let mut given = vec![0; held.len()];
            if let Some(fact) = fact {
                given[fact / 64] = 1 << (fact % 64);
            }
            let (mut facts, mut sources) = (given.clone(), vec![0; held.len()]);
            rules.complete(self.state(node), &mut facts, &mut sources);
            let holds = contains(&facts, &given) && !meet(&facts, &held);
            self.require(report, (Law::Regression, node), holds, &|| {
                let [held, given, facts] = [&held, &given, &facts].map(|set| numbers(set));
                format!("it holds {held:?}, and `complete` turns {given:?} into {facts:?}")
            })?;
            nogoods.push(Nogood { facts, sources });
        }
        Ok(nogoods)
    }

    /// The state at `node` holds no fact of `nogood`.
    fn check_nogood(
        &self,
        rules: &Rules,
        moves: &[(BoxedAction, Vec<u64>)],
        nogood: &Nogood,
        node: usize,
        report: &mut Report,
    ) -> Verdict {
        let mut require = |holds, fault: &dyn Fn() -> String| {
            self.require(report, (Law::Regression, node), holds, &|| {
                format!("it holds no fact of the nogood {:?}, {}", numbers(&nogood.facts), fault())
            })
        };
        let known = &self.space.nodes[node];
        require(!known.is_goal, &|| "but it is a goal".into())?;
        let gains =
            |edge: usize| meet(&self.facts(rules, self.space.edges[edge].to), &nogood.facts);
        if let Some(forced) = known.forced {
            return require(!gains(forced), &|| "but its forced move gains one".into());
        }
        let mut sources = self.facts(rules, node);
        sources.iter_mut().zip(&nogood.sources).for_each(|(held, source)| *held &= source);
        for (action, used) in moves.iter().filter(|_| !self.space.is_frontier(node)) {
            let edge = self.space.edges_from(node).find(|&edge| self.actions[edge] == *action);
            let (gains, has_source) = (edge.is_some_and(gains), meet(&sources, used));
            require(gains == has_source, &|| match gains {
                true => format!("and no source that {action:?} uses, but that move gains one"),
                false => format!("and a source that {action:?} uses, but that move gains none"),
            })?;
        }
        Ok(())
    }

    /// Follows all paths that play their forced moves, and counts those.
    fn check_forced_count(&self, rules: &Rules, report: &mut Report) -> Verdict {
        let (promised, mut pending) = (rules.forced_moves(), vec![(0, 0)]);
        let mut seen = std::collections::HashSet::new();
        while let Some((node, count)) = pending.pop() {
            let known = &self.space.nodes[node];
            if known.is_goal {
                let finding =
                    || format!("`forced_moves` is {promised}, but a way here has another number");
                self.require(report, (Law::Regression, node), count == promised, &finding)?;
            }
            let edges = known.forced.map_or(self.space.edges_from(node), |edge| edge..edge + 1);
            // One more than promised shows the fault, and keeps a cycle from counting for ever.
            let count = (count + usize::from(known.forced.is_some())).min(promised + 1);
            let children = edges.map(|edge| (self.space.edges[edge].to, count));
            pending.extend(children.filter(|&child| seen.insert(child)));
        }
        Ok(())
    }
}
