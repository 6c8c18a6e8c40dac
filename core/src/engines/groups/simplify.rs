//! Merges and cancels the moves where two words were joined.

use std::collections::HashMap;

use crate::group::MoveGroup;

#[derive(Clone, Copy)]
enum Relation {
    Cancel,
    Merge(u16),
    Commute,
    None,
}

/// How far a move looks back, past those with which it commutes.
const REACH: usize = 64;

/// A word with the effect of `actions`, in which no two moves that can meet are one move or none.
pub(super) fn simplified(group: &MoveGroup, actions: &[u16]) -> Vec<u16> {
    let mut relations = HashMap::<_, _, ahash::RandomState>::default();
    let mut word: Vec<u16> = Vec::with_capacity(actions.len());
    for &action in actions {
        let (mut waiting, mut place) = (Some(action), word.len());
        while let Some(action) = waiting
            && place > word.len().saturating_sub(REACH)
        {
            place -= 1;
            let pair = (word[place], action);
            match *relations.entry(pair).or_insert_with(|| relation(group, pair)) {
                Relation::Cancel => {
                    word.remove(place);
                    waiting = None;
                }
                // The product takes the earlier move's place, since it need not commute with the later ones.
                Relation::Merge(product) => {
                    word[place] = product;
                    waiting = None;
                }
                Relation::Commute => {}
                Relation::None => break,
            }
        }
        word.extend(waiting);
    }
    word
}

fn relation(group: &MoveGroup, (first, second): (u16, u16)) -> Relation {
    let [first, second] = [first, second].map(|action| &group.moves[usize::from(action)]);
    let product = first.then(second);
    match group.number_of(&product) {
        _ if product.is_identity() => Relation::Cancel,
        Some(action) => Relation::Merge(action),
        None if product == second.then(first) => Relation::Commute,
        None => Relation::None,
    }
}
