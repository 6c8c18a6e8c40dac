//! The laws of dominance.

use super::{
    Law, Report,
    distances::{Evidence, add, at_least},
    law::Verdict,
    space::Subject,
};
use crate::{Cost, INFINITE};

/// Pairs are compared among about this many solvable states, and as many others.
const MAX_COMPARED: usize = 1024;

pub(super) fn contains(features: &[u64], others: &[u64]) -> bool {
    features.iter().zip(others).all(|(word, other)| other & !word == 0)
}

/// Whether the puzzle's dominance says that `node` is no further from a goal than `other`.
pub(super) fn dominates(subject: &dyn Subject, node: usize, other: usize) -> bool {
    let standings = subject.standing(node).zip(subject.standing(other));
    standings.is_some_and(|(own, other)| contains(&own.0, &other.0) && own.1 <= other.1)
}

impl Evidence<'_> {
    pub(super) fn check_dominance(&self, report: &mut Report) -> Verdict {
        let Self { subject, space, distances } = *self;
        let alive = (0..space.nodes.len()).filter(|&node| !space.nodes[node].is_dead_end);
        let (solvable, others): (Vec<_>, Vec<_>) =
            alive.partition(|&node| distances.most[node] != INFINITE);
        for &node in &solvable {
            let Some((_, owed)) = subject.standing(node) else { return Ok(()) };
            report.count(Law::Owed);
            if owed > distances.most[node] {
                let finding = format!("`owed` is {owed}, but {}", self.witness(node));
                return Err(subject.fault(Law::Owed, node, finding));
            }
        }

        let spread = |nodes: &[usize]| -> Vec<_> {
            let chosen = nodes.iter().step_by(nodes.len().div_ceil(MAX_COMPARED).max(1));
            chosen.filter_map(|&node| Compared::new(self, node)).collect()
        };
        let mut all = spread(&solvable);
        let solvable = all.len();
        all.extend(spread(&others));
        for weak in &all[..solvable] {
            let (most, mut cases) = (distances.most[weak.node], 0);
            for strong in &all {
                // Whether one state has another's features cannot be predicted, so no branch asks.
                let dominates = (strong.node != weak.node) & strong.has_all_of(weak);
                cases += u64::from(dominates);
                if dominates & (add(weak.owed, strong.least) > add(strong.owed, most)) {
                    let finding = format!(
                        "here {}, with {} owed\n\
                         {} from the start reaches {}\n\
                         that has every feature of this state, but from it {}, with {} owed",
                        self.witness(weak.node),
                        weak.owed,
                        subject.spell(&space.path_to(strong.node)),
                        subject.state_text(strong.node),
                        at_least(strong.least),
                        strong.owed,
                    );
                    return Err(subject.fault(Law::Dominance, weak.node, finding));
                }
            }
            report.count_many(Law::Dominance, cases);
        }
        Ok(())
    }
}

/// A state that is compared with many others.
struct Compared {
    node: usize,
    features: Vec<u64>,
    owed: Cost,
    /// No solution from it is cheaper.
    least: Cost,
}

impl Compared {
    fn new(evidence: &Evidence, node: usize) -> Option<Self> {
        let (mut features, owed) = evidence.subject.standing(node)?;
        // Small instances use only the first words.
        while features.pop_if(|word| *word == 0).is_some() {}
        Some(Self { node, features, owed, least: evidence.distances.least[node] })
    }

    fn has_all_of(&self, other: &Self) -> bool {
        match (&self.features[..], &other.features[..]) {
            ([own], [other]) => other & !own == 0,
            (own, other) => own.len() >= other.len() && contains(own, other),
        }
    }
}
