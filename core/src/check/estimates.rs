//! A heuristic's promises, and its quality, against the true distances.

use super::{
    Law, Report,
    distances::{Evidence, add},
    law::Verdict,
};
use crate::{Cost, Guarantee, INFINITE};

/// One heuristic's value for each node. That of a dead end is never asked for, and is infinite.
pub(super) struct Estimates {
    pub(super) name: &'static str,
    pub(super) guarantee: Guarantee,
    pub(super) scale: Cost,
    pub(super) values: Vec<Cost>,
}

impl Estimates {
    pub(super) fn check(&self, evidence: Evidence, report: &mut Report) -> Verdict {
        self.check_bounds(evidence, report)
            .and_then(|()| self.check_consistency(evidence, report))
            .map_err(|fault| fault.blaming(self.name))
    }

    fn check_bounds(&self, evidence: Evidence, report: &mut Report) -> Verdict {
        let Evidence { subject, space, distances } = evidence;
        for (node, &estimate) in self.values.iter().enumerate() {
            let (law, value) = match estimate {
                _ if space.nodes[node].is_dead_end => continue,
                INFINITE => (Law::DeadEnd, &"infinite" as &dyn std::fmt::Display),
                _ if self.guarantee.is_admissible() => (Law::Admissible, &estimate as _),
                _ => continue,
            };
            if distances.most[node] == INFINITE && distances.exact(node).is_none() {
                continue;
            }
            report.count(law);
            if evidence.refutes(node, estimate) {
                let finding = format!("the estimate is {value}, but {}", evidence.witness(node));
                return Err(subject.fault(law, node, finding));
            }
        }
        Ok(())
    }

    fn check_consistency(&self, evidence: Evidence, report: &mut Report) -> Verdict {
        if self.guarantee != Guarantee::Consistent {
            return Ok(());
        }
        for (place, edge) in evidence.space.edges.iter().enumerate() {
            let (before, after) = (self.values[edge.from], self.values[edge.to]);
            if before == INFINITE {
                continue;
            }
            report.count(Law::Consistent);
            if before > evidence.space.unrounded(add(edge.cost, after), 1) {
                let finding = format!(
                    "{} costs {} and lowers the estimate from {before} to {after}",
                    evidence.subject.spell(&[place]),
                    edge.cost
                );
                return Err(evidence.subject.fault(Law::Consistent, edge.from, finding));
            }
        }
        Ok(())
    }

    pub(super) fn measure(&self, evidence: Evidence, report: &mut Report) {
        let quality = report.quality_of(self.name, self.guarantee);
        let scale = self.scale.max(1);
        for (node, &estimate) in self.values.iter().enumerate() {
            let distance = evidence.distances.exact(node).filter(|&cost| cost != INFINITE);
            if let Some(distance) = distance.filter(|_| !evidence.space.nodes[node].is_goal) {
                quality.states += 1;
                quality.exact += usize::from(estimate == distance.saturating_mul(scale));
                quality.too_high += usize::from(estimate > distance.saturating_mul(scale));
                quality.estimates += estimate as f64 / scale as f64;
                quality.distances += distance as f64;
            }
        }
    }
}
