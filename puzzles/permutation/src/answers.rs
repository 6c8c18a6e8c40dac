//! Turns an answer, which may have rotations, slices and wide turns, into the moves in use.

use statewalk_core::group::Permutation;
use statewalk_input::quoted;

use crate::{
    actions::power_name,
    algorithm::{Step, check_length, repeated},
    definition::{Definition, Move, Role},
    model::Model,
};

/// The actions that `steps` come to. A rotation costs nothing, and renames the moves after it.
pub(crate) fn actions_of(model: &Model, steps: &[Step]) -> Result<Vec<u16>, String> {
    let definition = &model.definition;
    // The steps so far have the effect of `actions`, followed by the rotation `frame`.
    let (mut actions, mut frame) = (Vec::new(), definition.identity());
    let mut waiting: Vec<Step> = steps.iter().rev().copied().collect();
    let mut taken = 0;
    while let Some(step @ (number, count)) = waiting.pop() {
        let Move { name, effect, role } = &definition.moves[number];
        let whole = effect.power(count);
        let is_free = *role == Role::Rotation && !model.actions.names.contains(name);
        if is_free || whole.is_identity() {
            frame = frame.then(&whole);
        } else if let Some((action, next_frame)) = as_action(model, &frame, &whole) {
            actions.push(action);
            frame = next_frame;
        } else if count.abs() > 1 && as_action(model, &frame, effect).is_some() {
            waiting.extend(repeated(&[(number, 1)], count)?);
        } else if let Role::Alias(parts) = role {
            waiting.extend(power_of_parts(definition, parts, count, &whole)?.iter().rev());
        } else {
            let name = quoted(&power_name(definition, step));
            return Err(format!("{name} is not among the moves in use"));
        }
        taken += 1;
        check_length(taken + waiting.len())?;
    }
    let solved = definition.layout.spread(&definition.layout.solved);
    if !model.rotations.contains(&frame) && frame.rearranged(&solved) != solved {
        let rule = "this definition is solved in one orientation only";
        return Err(format!("the rotations of an answer must cancel, since {rule}"));
    }
    Ok(actions)
}

/// The one action that has `effect` on a puzzle that is held as `frame`, and how it is then held.
/// On a cube, `r` is the action `L` and a rotation.
fn as_action(
    model: &Model,
    frame: &Permutation,
    effect: &Permutation,
) -> Option<(u16, Permutation)> {
    model.rotations.iter().find_map(|rotation| {
        let turn = effect.then(&rotation.inverse());
        Some((model.actions.find(&turn.within(frame))?, frame.then(rotation)))
    })
}

/// An alias played `count` times, which has the effect `whole`. Where its parts commute, each is
/// played just once, so that `M2` costs as much as `R2 L2`.
fn power_of_parts(
    definition: &Definition,
    parts: &[Step],
    count: i32,
    whole: &Permutation,
) -> Result<Vec<Step>, String> {
    let powers: Vec<Step> =
        parts.iter().map(|&(number, own)| (number, own.saturating_mul(count))).collect();
    let is_short = powers.iter().all(|it| check_length(it.1.unsigned_abs() as usize).is_ok());
    if is_short && definition.effect(&powers) == *whole {
        Ok(powers)
    } else {
        repeated(parts, count)
    }
}
