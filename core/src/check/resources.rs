//! The law of resources.

use std::collections::HashMap;

use super::{
    Law, Report,
    distances::{Evidence, at_least},
    law::Verdict,
    survey::Survey,
};
use crate::{Cost, INFINITE, store::StateSet};

/// Each state is compared with this many others of its key.
const MAX_COMPARED: usize = 64;

/// A state's node, what it has spent, and its potential.
type Member = (usize, Vec<i64>, i64);

impl Survey<'_> {
    pub(super) fn check_resources(&self, evidence: Evidence, report: &mut Report) -> Verdict {
        let puzzle = self.trial.puzzle;
        let (mut keys, mut groups) = (StateSet::new(self.monitor), HashMap::<_, Vec<_>>::new());
        for node in (0..self.space.nodes.len()).filter(|&it| !self.space.nodes[it].is_dead_end) {
            self.focus.set(Some(node));
            let state = self.state(node);
            let Some((key, spent)) = puzzle.resources(state) else { return Ok(()) };
            let Ok((key, _)) = keys.insert(key) else { break };
            groups.entry(key).or_default().push((node, spent, puzzle.potential(state)));
        }
        (0..keys.len()).try_for_each(|key| evidence.check_rivals(&groups[&key], report))
    }
}

impl Evidence<'_> {
    fn check_rivals(&self, members: &[Member], report: &mut Report) -> Verdict {
        let Self { subject, space, distances } = *self;
        let rest = |cost: Cost, potential: i64| match cost {
            INFINITE => i128::MAX,
            _ => i128::from(cost) + i128::from(potential),
        };
        let step = members.len().div_ceil(MAX_COMPARED);
        for (turn, &(weak, ref most, weak_potential)) in members.iter().enumerate() {
            for &(strong, ref spent, potential) in members.iter().skip(turn % step).step_by(step) {
                if strong == weak || spent.iter().zip(most).any(|(own, other)| own > other) {
                    continue;
                }
                report.count(Law::Resources);
                let least = distances.least[strong];
                if rest(least, potential) > rest(distances.most[weak], weak_potential) {
                    let finding = format!(
                        "here {most:?} is spent, and {}\n\
                         {} from the start reaches {}\n\
                         that has the same key and has spent {spent:?}, but does worse: {}",
                        self.witness(weak),
                        subject.spell(&space.path_to(strong)),
                        subject.state_text(strong),
                        at_least(least),
                    );
                    return Err(subject.fault(Law::Resources, weak, finding));
                }
            }
        }
        Ok(())
    }
}
