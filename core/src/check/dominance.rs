//! The laws of dominance.

use super::{
    Law, Report,
    distances::{Evidence, add, at_least},
    law::Verdict,
    space::Subject,
};
use crate::INFINITE;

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
            chosen.filter_map(|&node| Some((node, subject.standing(node)?))).collect()
        };
        let (solvable, others) = (spread(&solvable), spread(&others));
        // One word for each state rules out most pairs.
        let folded = |features: &[u64]| features.iter().fold(0, |all, word| all | word);
        let all = Vec::from_iter(solvable.iter().chain(&others));
        let summaries = Vec::from_iter(all.iter().map(|(_, (features, _))| folded(features)));
        for &(weak, (ref weak_features, weak_owed)) in &solvable {
            let needed = folded(weak_features);
            for place in (0..all.len()).filter(|&place| needed & !summaries[place] == 0) {
                let &(strong, (ref features, owed)) = all[place];
                if strong == weak || !contains(features, weak_features) {
                    continue;
                }
                report.count(Law::Dominance);
                if add(weak_owed, distances.least[strong]) > add(owed, distances.most[weak]) {
                    let finding = format!(
                        "here {}, with {weak_owed} owed\n\
                         {} from the start reaches {}\n\
                         that has every feature of this state, but from it {}, with {owed} owed",
                        self.witness(weak),
                        subject.spell(&space.path_to(strong)),
                        subject.state_text(strong),
                        at_least(distances.least[strong]),
                    );
                    return Err(subject.fault(Law::Dominance, weak, finding));
                }
            }
        }
        Ok(())
    }
}
