//! The law of [`Dominance::keeps_swaps`](crate::Dominance::keeps_swaps).

use super::{Law, Report, distances::Evidence, dominance::contains, law::Verdict};

/// About this many swaps are held against as many states.
const MAX_COMPARED: usize = 512;

/// A state's features, and its debt above some earlier state's cost so far.
type Standing = (Vec<u64>, i128);

fn spread<T: Copy>(items: &[T]) -> impl Iterator<Item = T> {
    items.iter().copied().step_by(items.len().div_ceil(MAX_COMPARED).max(1))
}

impl Evidence<'_> {
    pub(super) fn check_kept_swaps(&self, report: &mut Report) -> Verdict {
        let Self { subject, space, .. } = *self;
        for edge in space.nodes.iter().filter_map(|node| node.forced) {
            report.count(Law::KeptSwaps);
            let (before, after) = (self.standing(space.edges[edge].from), self.after(&[edge]));
            if !contains(&after.0, &before.0) || after.1 > before.1 {
                let name = subject.spell(&[edge]);
                let finding = format!("the forced move {name} loses a feature, or adds debt");
                return Err(subject.fault(Law::KeptSwaps, space.edges[edge].from, finding));
            }
        }
        let mut swaps = Vec::new();
        self.try_each_swap(&mut |last, next| {
            swaps.push((last, next));
            Ok(())
        })?;
        self.check_fixed_order(&swaps)?;

        let is_in_layers = |&node: &usize| {
            let own = &space.nodes[node];
            !(space.is_frontier(node) || own.is_goal || own.is_dead_end || own.forced.is_some())
        };
        let nodes: Vec<_> = (0..space.nodes.len()).filter(is_in_layers).collect();
        let stand_ins: Vec<_> = spread(&nodes).map(|node| (node, self.standing(node))).collect();
        for (last, next) in spread(&swaps) {
            let Some(first) = self.same_move_from(space.edges[last].from, next) else { continue };
            let (halfway, left_out) = (self.after(&[first]), self.after(&[last, next]));
            for (node, own) in stand_ins.iter().filter(|(_, own)| contains(&own.0, &halfway.0)) {
                report.count(Law::KeptSwaps);
                let finishes = self.same_move_from(*node, last).is_some_and(|edge| {
                    let (features, debt) = self.after(&[edge]);
                    contains(&features, &left_out.0) && halfway.1 + debt - own.1 <= left_out.1
                });
                if !(finishes || contains(&own.0, &left_out.0) && halfway.1 < left_out.1) {
                    let finding = format!(
                        "{} is left out, and {} has every feature of the state after {}, but does \
                         not make up for it with {}",
                        subject.spell(&[last, next]),
                        subject.state_text(*node),
                        subject.spell(&[first]),
                        subject.spell(&[last]),
                    );
                    return Err(subject.fault(Law::KeptSwaps, space.edges[last].from, finding));
                }
            }
        }
        Ok(())
    }

    /// Takes away the swaps whose `last` is the `next` of none, until none or only cycles are left.
    fn check_fixed_order(&self, swaps: &[(usize, usize)]) -> Verdict {
        let subject = self.subject;
        let mut left: Vec<(usize, usize)> = Vec::new();
        for &(last, next) in swaps {
            let is_same =
                |&(a, b): &_| subject.is_same_move(a, last) && subject.is_same_move(b, next);
            if left.len() < MAX_COMPARED && !left.iter().any(is_same) {
                left.push((last, next));
            }
        }
        let follows = |last, others: &[(usize, usize)]| {
            others.iter().any(|&(_, next)| subject.is_same_move(last, next))
        };
        while let Some(place) = left.iter().position(|&(last, _)| !follows(last, &left)) {
            left.swap_remove(place);
        }
        let Some(&(last, next)) = left.first() else { return Ok(()) };
        let moves = subject.spell(&[last, next]);
        let finding = format!("no one order of the moves leaves out {moves} and all other swaps");
        Err(subject.fault(Law::KeptSwaps, self.space.edges[last].from, finding))
    }

    fn standing(&self, node: usize) -> Standing {
        let (features, owed) = self.subject.standing(node).unwrap_or_default();
        (features, owed.into())
    }

    fn after(&self, edges: &[usize]) -> Standing {
        let edges = edges.iter().map(|&edge| &self.space.edges[edge]);
        let cost: i128 = edges.clone().map(|edge| i128::from(edge.cost)).sum();
        let (features, owed) = self.standing({ edges }.next_back().map_or(0, |edge| edge.to));
        (features, cost + owed)
    }
}
