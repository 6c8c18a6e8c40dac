//! Random positions, and the scrambles that lead to them.

use std::sync::Arc;

use statewalk_core::{
    MemoryPool, Phase, Rng, Solver, Zero,
    engines::{ShortWords, SubgroupChain},
    rand::RngExt,
};

use crate::{
    Large, Scrambled,
    actions::Metric,
    algorithm::{MAX_STEPS, Step},
    model::Model,
    position::Position,
};

/// Up to this size, any position has an answer within seconds.
pub(crate) const MOST_PIECES: usize = 256;

/// Random actions, of which none merges with the one before it or cancels it.
pub(crate) fn of_length(model: &Model, metric: Metric, length: usize, rng: &mut Rng) -> Position {
    let mut steps: Vec<Step> = Vec::new();
    for _ in 0..length {
        let is_fresh = |&(number, count): &Step| match (steps.last(), metric) {
            (Some(last), Metric::HalfTurn) => last.0 != number,
            (Some(&last), Metric::QuarterTurn) => last.0 != number || last == (number, count),
            (None, _) => true,
        };
        let fresh: Vec<_> = model.actions.steps.iter().copied().filter(is_fresh).collect();
        steps.extend(fresh.get(rng.random_range(0..fresh.len().max(1))));
    }
    Position::after(&model.definition, steps)
}

/// Any position that can be solved, each with the same chance. If the group is too large for that, it
/// is the longest scramble.
pub(crate) fn uniform(model: &Arc<Model>, metric: Metric, rng: &mut Rng) -> Position {
    let Some(homes) = model.has_group().then(|| model.group().random_colours(rng)).flatten() else {
        return of_length(model, metric, MAX_STEPS, rng);
    };
    let layout = &model.definition.layout;
    let solved = layout.spread(&layout.solved);
    let colours = homes[..layout.solved.len()].iter().map(|&home| solved[usize::from(home)]);
    let position = Position { colours: colours.collect(), scramble: None, name: String::new() };
    let solution = (layout.solved.len() <= MOST_PIECES).then(|| solution(model, &position));
    match solution.flatten().filter(|actions| actions.len() <= MAX_STEPS) {
        Some(actions) => {
            let undoing = |&action: &u16| {
                model.actions.steps[usize::from(model.actions.inverses[usize::from(action)])]
            };
            Position::after(&model.definition, actions.iter().rev().map(undoing).collect())
        }
        None => position,
    }
}

/// A solution that is soon found, and the same in every run. The larger tables are for the puzzles
/// that have no stages with the smaller.
fn solution(model: &Arc<Model>, position: &Position) -> Option<Vec<u16>> {
    const TABLES_AND_NODES: [(usize, u64); 2] = [(1, 20_000), (16, 400_000)];
    let (puzzle, mut solver) = (Scrambled::<Large>::at(model, position), Solver::new());
    solver.memory = MemoryPool::new(256 << 20);
    let mut actions = None;
    for (table_mib, nodes) in TABLES_AND_NODES {
        let stages = SubgroupChain::default().with_table_mib(table_mib).with_grow(false);
        let phases = [
            Phase::new("words", ShortWords::default().with_attempts(20), &Zero),
            Phase::new("stages", stages, &Zero).with_nodes(nodes),
        ];
        let outcome = solver.solve_in_phases(&puzzle, &phases).ok()?;
        actions = outcome.actions;
        if outcome.improvements.last()?.phase.as_deref() != Some("words") {
            break;
        }
    }
    actions
}
