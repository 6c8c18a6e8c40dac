//! Stages that fix pieces, for a group in which dropping moves gives no subgroups of a useful size.
//!
//! The subgroups are levels of a stabiliser chain, and their moves are the shortest of its words.

use std::collections::HashSet;

use super::{
    move_set::MOST_MOVES,
    stage::{Subgroup, TOLERANCE},
};
use crate::{
    Stop,
    engines::groups::{Metered, Move, simplify::simplified, undoing, words::WordTable},
    group::{Allowance, MoveGroup, logarithm::ln},
};

/// So many of the shortest words become moves, and then as many as the subgroup needs.
const USUAL_MOVES: usize = 80;
/// In a longer chain, planning takes too long and the words are too long to gain from a search.
const MOST_LEVELS: usize = 100;
const LONGEST_MOVE: u64 = 200;

/// The moves of each stage, from the group of `letters` on, where a stage may have a logarithm of so
/// many cosets. There are none if the group is too large.
pub(super) fn stages(
    group: &MoveGroup,
    letters: Vec<Move>,
    ln_cosets: f64,
    work: &mut Metered,
) -> Result<Option<Vec<Vec<Move>>>, Stop> {
    let effects = Vec::from_iter(letters.iter().map(|it| it.effect.clone()));
    if Subgroup::passing(&effects, &group.goal, work)?.chain.levels.len() > MOST_LEVELS {
        return Ok(None);
    }
    let Some(table) = WordTable::new(group, letters, work)? else { return Ok(None) };
    let hidden = table.target.stabiliser(&table.chain, work)?.ln_orders;
    let sizes = Vec::from_iter(table.chain.levels.iter().map(|it| ln(it.points.len() as f64)));
    let ln_order = |level: usize| sizes[level..].iter().sum::<f64>();
    // From here on, all that is left to do is to swap identical pieces.
    let end =
        (0..=sizes.len()).find(|&it| ln_order(it) < hidden[it] + TOLERANCE).unwrap_or(sizes.len());

    let (mut stages, mut first) = (Vec::new(), 0);
    while first < end {
        let Some(moves) = moves_from(group, &table, first, ln_order(first), work)? else {
            return Ok(None);
        };
        stages.push(moves);
        let fits = |&level: &usize| ln_order(first) - ln_order(level) <= ln_cosets;
        first = (first + 1..=end).take_while(fits).last().unwrap_or(first + 1);
    }
    Ok(Some(stages))
}

/// Short words that generate the subgroup of level `first`, which has this order.
fn moves_from(
    group: &MoveGroup,
    table: &WordTable,
    first: usize,
    ln_order: f64,
    work: &mut Metered,
) -> Result<Option<Vec<Move>>, Stop> {
    let mut candidates = Vec::new();
    for (number, level) in table.chain.levels.iter().enumerate().skip(first) {
        for choice in (1..level.points.len()).map(|entry| (number, entry)) {
            if table.length_of(&[choice]) <= LONGEST_MOVE {
                let mut actions = Vec::new();
                table.spell(group, choice, &mut actions);
                work.spend(8 * actions.len() * group.size())?;
                candidates.push(simplified(group, &actions));
            }
        }
    }
    candidates.sort_by_key(Vec::len);

    let (mut moves, mut known) = (Vec::<Move>::new(), HashSet::new());
    let mut subgroup: Option<Subgroup> = None;
    for actions in candidates {
        if moves.len() >= USUAL_MOVES && subgroup.is_none() {
            subgroup = Some(subgroup_of(group, &moves, work)?);
        }
        let pair = [undoing(group, &actions), actions].map(|actions| Move::new(group, actions));
        match &subgroup {
            Some(subgroup) if subgroup.chain.ln_order() > ln_order - TOLERANCE => break,
            Some(subgroup) if subgroup.chain.contains(&pair[0].effect) => continue,
            _ => subgroup = None,
        }
        moves.extend(pair.into_iter().filter(|it| known.insert(it.effect.clone())));
    }
    let is_whole = subgroup_of(group, &moves, work)?.chain.ln_order() > ln_order - TOLERANCE;
    Ok((is_whole && moves.len() <= MOST_MOVES).then_some(moves))
}

fn subgroup_of(group: &MoveGroup, moves: &[Move], work: &mut Metered) -> Result<Subgroup, Stop> {
    Subgroup::passing(&Vec::from_iter(moves.iter().map(|it| it.effect.clone())), &group.goal, work)
}
