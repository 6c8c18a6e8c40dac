//! Stages that fix pieces, for a group in which dropping moves gives no subgroups of a useful size.
//!
//! The subgroups are levels of a stabiliser chain, and their moves are the shortest of its words.

use std::{collections::HashSet, ops::Range};

use super::{move_set::MOST_MOVES, stage::TOLERANCE};
use crate::{
    Stop,
    engines::groups::{Metered, Move, simplify::simplified, undoing, words::WordTable},
    group::{Allowance, MoveGroup, StabiliserChain, logarithm::ln},
};

/// Beside those that the subgroup needs, a stage's moves are filled up to the first number with its
/// shortest words, and to the second with the shortest that move the pieces that it fixes.
const USUAL_MOVES: [usize; 2] = [48, 96];
/// In a longer chain, planning takes too long and the words are too long to gain from a search.
const MOST_LEVELS: usize = 100;
const LONGEST_MOVE: u64 = 500;

/// The moves of each stage, from the group of `letters` on, where a stage may have a logarithm of so
/// many cosets. There are none if the group is too large.
pub(super) fn stages(
    group: &MoveGroup,
    letters: Vec<Move>,
    ln_cosets: f64,
    work: &mut Metered,
) -> Result<Option<Vec<Vec<Move>>>, Stop> {
    if chain_of(group, &letters, work)?.levels.len() > MOST_LEVELS {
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
        let fits = |&level: &usize| ln_order(first) - ln_order(level) <= ln_cosets;
        let next = (first + 1..=end).take_while(fits).last().unwrap_or(first + 1);
        let Some(moves) = moves_of(group, &table, first..next, ln_order(first), work)? else {
            return Ok(None);
        };
        stages.push(moves);
        first = next;
    }
    Ok(Some(stages))
}

/// The moves of the stage that fixes the base points of these `levels`, whose subgroup has this order.
fn moves_of(
    group: &MoveGroup,
    table: &WordTable,
    levels: Range<usize>,
    ln_order: f64,
    work: &mut Metered,
) -> Result<Option<Vec<Move>>, Stop> {
    let mut candidates = Vec::new();
    for (number, level) in table.chain.levels.iter().enumerate().skip(levels.start) {
        for choice in (1..level.points.len()).map(|entry| (number, entry)) {
            if table.length_of(&[choice]) <= LONGEST_MOVE {
                let mut actions = Vec::new();
                table.spell(group, choice, &mut actions);
                work.spend(64 * actions.len())?;
                candidates.push((simplified(group, &actions), choice));
            }
        }
    }
    candidates.sort_by_key(|(actions, _)| actions.len());

    let (mut moves, mut known) = (Vec::<Move>::new(), HashSet::new());
    let mut add = |moves: &mut Vec<Move>, actions: &Vec<u16>| {
        let pair = [undoing(group, actions), actions.clone()].map(|it| Move::new(group, it));
        moves.extend(pair.into_iter().filter(|it| known.insert(it.effect.clone())));
    };
    let mut chain = chain_of(group, &moves, work)?;
    for (actions, (level, entry)) in &candidates {
        let undoing = &table.chain.levels[*level].undoings[*entry];
        if chain.ln_order() < ln_order - TOLERANCE && !chain.contains(undoing) {
            add(&mut moves, actions);
            chain = chain_of(group, &moves, work)?;
        }
    }
    if chain.ln_order() < ln_order - TOLERANCE || moves.len() > MOST_MOVES {
        return Ok(None);
    }
    for (most, last_level) in USUAL_MOVES.into_iter().zip([usize::MAX, levels.end]) {
        for (actions, _) in candidates.iter().filter(|(_, (level, _))| *level < last_level) {
            if moves.len() < most {
                add(&mut moves, actions);
            }
        }
    }
    Ok(Some(moves))
}

fn chain_of(
    group: &MoveGroup,
    moves: &[Move],
    work: &mut Metered,
) -> Result<StabiliserChain, Stop> {
    let (effects, order) = (moves.iter().map(|it| &it.effect), (0..group.size() as u16).collect());
    Ok(work.leasing(|work| StabiliserChain::new(effects, order, work))?.0)
}
