//! The ways to ask a heuristic, which must all give the same answer.

use super::{Law, Report, distances::Evidence, law::Verdict, survey::Survey};
use crate::{INFINITE, rules::boxed::BoxedState};

impl Survey<'_> {
    /// Records each heuristic's estimate for a new node.
    pub(super) fn evaluate(&mut self, node: usize, report: &mut Report) -> Verdict {
        let trial = self.trial;
        for (place, &(_, heuristic)) in trial.heuristics.iter().enumerate() {
            if self.space.nodes[node].is_dead_end {
                self.estimates[place].values.push(INFINITE);
                continue;
            }
            let estimate = heuristic.estimate(self.state(node));
            self.estimates[place].values.push(estimate);
            // Full batches take turns with shorter ones of every length.
            let (waiting, batches) = &mut self.batches[place];
            let full = heuristic.properties().batch_size;
            let length = if *batches % 2 == 0 { full } else { 1 + *batches / 2 % full };
            waiting.push(node);
            if waiting.len() >= length {
                self.check_batch(place, report)?;
            }
        }
        Ok(())
    }

    pub(super) fn check_last_batches(&mut self, report: &mut Report) -> Verdict {
        (0..self.batches.len()).try_for_each(|place| self.check_batch(place, report))
    }

    fn check_batch(&mut self, place: usize, report: &mut Report) -> Verdict {
        let nodes = std::mem::take(&mut self.batches[place].0);
        if nodes.is_empty() {
            return Ok(());
        }
        self.batches[place].1 += 1;
        let (name, heuristic) = self.trial.heuristics[place];
        let states: Vec<_> = nodes.iter().map(|&node| self.state(node)).collect();
        let mut values = vec![0; nodes.len()];
        heuristic.estimate_batch(&states, &mut values);
        for (index, (&node, value)) in nodes.iter().zip(values).enumerate() {
            let estimate = self.estimates[place].values[node];
            if value != estimate {
                self.check_repeats(place, node)?;
            }
            let finding = || {
                let (index, length) = (index + 1, nodes.len());
                format!("as state {index} of {length} it gets {value}, but alone {estimate}")
            };
            self.require(report, (Law::Batch, node), value == estimate, &finding)
                .map_err(|fault| fault.blaming(name))?;
        }
        Ok(())
    }

    /// Each state's budget is the cost of the best solution that is known, so none may be refuted.
    pub(super) fn check_refutations(&self, evidence: Evidence, report: &mut Report) -> Verdict {
        let most = &evidence.distances.most;
        let mut nodes = Vec::from_iter((0..most.len()).filter(|&node| most[node] != INFINITE));
        nodes.sort_by_key(|&node| most[node]);
        for &(name, heuristic) in self.trial.heuristics.iter() {
            if !heuristic.guarantee().is_admissible() {
                continue;
            }
            for nodes in nodes.chunks(heuristic.properties().batch_size) {
                let states: Vec<_> = nodes.iter().map(|&node| self.state(node)).collect();
                let budgets: Vec<_> = nodes.iter().map(|&node| most[node]).collect();
                let mut is_refuted = vec![false; nodes.len()];
                heuristic.refute(&states, &budgets, &mut is_refuted);
                for (&node, is_refuted) in nodes.iter().zip(is_refuted) {
                    let finding = || {
                        let (budget, witness) = (most[node], evidence.witness(node));
                        format!("it is refuted for a budget of {budget}, but {witness}")
                    };
                    self.require(report, (Law::Refute, node), !is_refuted, &finding)
                        .map_err(|fault| fault.blaming(name))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn check_updates(
        &self,
        edge: usize,
        child: &BoxedState,
        report: &mut Report,
    ) -> Verdict {
        let (from, to) = (self.space.edges[edge].from, self.space.edges[edge].to);
        let step = (self.state(from), &self.actions[edge], child);
        for (place, &(name, heuristic)) in self.trial.heuristics.iter().enumerate() {
            let values = &self.estimates[place].values;
            // Engines go on from no hopeless state, and estimate no dead end.
            if values[from] == INFINITE || self.space.nodes[to].is_dead_end {
                continue;
            }
            report.count(Law::Update);
            let updated = heuristic.update(step, values[from]);
            if updated == values[to] {
                continue;
            }
            self.check_repeats(place, to)?;
            let played = self.subject().spell(&[edge]);
            let (estimate, stored) = (heuristic.estimate(child), values[to]);
            let (law, finding) = if updated == estimate {
                let both = format!("{estimate}, but that of an equal state is {stored}");
                (Law::Equality, format!("after {played}, the estimate is {both}"))
            } else {
                let both = format!("{updated}, but `estimate` gives {estimate}");
                (Law::Update, format!("after {played}, `update` gives {both}"))
            };
            return Err(self.subject().fault(law, from, finding).blaming(name));
        }
        Ok(())
    }

    /// Tells a heuristic that changes its mind from one whose methods disagree.
    fn check_repeats(&self, place: usize, node: usize) -> Verdict {
        let (name, heuristic) = self.trial.heuristics[place];
        let first = self.estimates[place].values[node];
        let again = heuristic.estimate(self.state(node));
        if again == first {
            return Ok(());
        }
        let finding = format!("asked twice, `estimate` gives {first} and {again}");
        Err(self.subject().fault(Law::Repeatable, node, finding).blaming(name))
    }
}
