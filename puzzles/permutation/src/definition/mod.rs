//! What a definition file says.

pub(crate) mod goal_file;
pub(crate) mod kpuzzle;
pub(crate) mod tws;

use statewalk_core::{group::Permutation, plugin::InputError};
use statewalk_input::quoted;

use crate::{
    algorithm::Step,
    mask::Mask,
    names::Names,
    stickers::{Layout, Set},
};

const MAX_MOVES: usize = 1024;

pub(crate) const SHIPPED: [(&str, &str); 9] = [
    ("2x2x2", include_str!("../../definitions/2x2x2.tws")),
    ("3x3x3", include_str!("../../definitions/3x3x3.tws")),
    ("4x4x4", include_str!("../../definitions/4x4x4.tws")),
    ("5x5x5", include_str!("../../definitions/5x5x5.tws")),
    ("fto", include_str!("../../definitions/fto.tws")),
    ("megaminx", include_str!("../../definitions/megaminx.tws")),
    ("pyraminx", include_str!("../../definitions/pyraminx.tws")),
    ("skewb", include_str!("../../definitions/skewb.tws")),
    ("topspin", include_str!("../../definitions/topspin.tws")),
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Definition {
    /// Empty if the file gives none.
    pub(crate) name: String,
    /// A shipped puzzle is solved however it is held. A user's file has just the goal that it gives.
    pub(crate) is_shipped: bool,
    pub(crate) layout: Layout,
    pub(crate) moves: Vec<Move>,
    pub(crate) names: Names,
    /// The goals beside the solved position, after their names.
    pub(crate) goals: Vec<(String, Mask)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) name: String,
    pub(crate) effect: Permutation,
    pub(crate) role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Solutions are made of these.
    Turn,
    /// It turns the whole puzzle.
    Rotation,
    /// A name for these steps, for scrambles and answers.
    Alias(Vec<Step>),
}

/// A move that is given as a sequence of others.
struct Derived<'a> {
    name: &'a str,
    sequence: &'a str,
    is_alias: bool,
}

impl Role {
    /// twsearch tells a rotation by its name: `x`, `y` or `z`, alone or before `2` or `'`, or
    /// capitals and then `v`. cubing.js uses the same names.
    fn of(name: &str) -> Self {
        let is_grip =
            |it: &str| !it.is_empty() && it.chars().all(|it| matches!(it, 'A'..='Z' | '_'));
        let axis = name.strip_suffix(['2', '\'']).unwrap_or(name);
        let is_rotation =
            matches!(axis, "x" | "y" | "z") || name.strip_suffix('v').is_some_and(is_grip);
        if is_rotation { Self::Rotation } else { Self::Turn }
    }
}

impl Definition {
    pub(crate) fn read(text: &str) -> Result<Self, InputError> {
        let definition = if is_json(text) { kpuzzle::read(text) } else { tws::read(text) }?;
        if definition.moves.is_empty() {
            return Err(InputError::new(0, "the definition has no move"));
        }
        Ok(definition)
    }

    /// The shipped puzzle called `name`, in any letter case.
    pub(crate) fn shipped(name: &str) -> Option<Self> {
        let (_, text) = SHIPPED.iter().find(|it| it.0.eq_ignore_ascii_case(name))?;
        let mut definition = Self::read(text).expect("shipped definitions are valid");
        definition.is_shipped = true;
        // Although `2U` is a slice of the 3×3×3, nobody who writes `R2U2` means it. On larger cubes
        // they may, and `BR` is a face of the other two.
        definition.names.needs_gaps =
            matches!(&*definition.name, "4x4x4" | "5x5x5" | "fto" | "megaminx");
        Some(definition)
    }

    pub(crate) fn is_cube(&self) -> bool {
        self.is_shipped && self.name == "3x3x3"
    }

    /// The stickers along an edge, if this is a shipped cube of any size.
    pub(crate) fn cube_side(&self) -> Option<usize> {
        (2..=5).find(|side| self.is_shipped && self.name == format!("{side}x{side}x{side}"))
    }

    /// The centres of a shipped puzzle, if its turns leave them in place. They are its last set.
    pub(crate) fn centres(&self) -> Option<&Set> {
        self.layout.sets.last().filter(|set| self.is_shipped && self.is_still(set))
    }

    pub(crate) fn turns(&self) -> impl Iterator<Item = &Permutation> {
        self.moves.iter().filter(|it| it.role == Role::Turn).map(|it| &it.effect)
    }

    fn is_still(&self, set: &Set) -> bool {
        self.turns().all(|turn| set.slots.clone().all(|slot| usize::from(turn[slot]) == slot))
    }

    /// The goal with this name, in any letter case.
    pub(crate) fn goal(&self, name: &str) -> Option<&Mask> {
        self.goals.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| &it.1)
    }

    /// The mask for the pattern that begins on line `start`, whose pieces count from `first`.
    fn mask(&self, start: usize, parts: &[tws::Part], first: usize) -> Result<Mask, InputError> {
        let mut mask = Mask::new(&self.layout);
        for part in parts {
            let asked = mask.ask_for(&self.layout, part.set, &part.occupants, first);
            asked.map_err(|cause| InputError::new(part.line, cause))?;
        }
        // A set that is left out may be meant as solved, or as ignored.
        for (number, set) in self.layout.sets.iter().enumerate() {
            if parts.iter().all(|part| part.set != number) && !self.is_still(set) {
                let remedy = "give its pieces, or one `?` if none of them matters";
                let cause = format!("the pattern leaves out {}: {remedy}", quoted(&set.name));
                return Err(InputError::new(start, cause));
            }
        }
        Ok(mask)
    }

    fn add(&mut self, name: &str, effect: Permutation, role: Role) -> Result<(), String> {
        if self.moves.len() == MAX_MOVES {
            return Err(format!("a definition can have {MAX_MOVES} moves at most"));
        }
        self.names.add(name)?;
        self.moves.push(Move { name: name.to_owned(), effect, role });
        Ok(())
    }

    /// Adds moves that may use each other in any order. An error comes with its move's index.
    fn derive(&mut self, derived: &[Derived]) -> Result<(), (usize, String)> {
        let (first, given_names) = (self.moves.len(), self.names.clone());
        for (index, Derived { name, .. }) in derived.iter().enumerate() {
            self.add(name, self.identity(), Role::of(name)).map_err(|cause| (index, cause))?;
        }
        let mut waiting = Vec::new();
        for (index, Derived { sequence, .. }) in derived.iter().enumerate() {
            let mut steps = self.names.parse(sequence).map_err(|cause| (index, cause))?;
            // In its own sequence, a name such as `R2` can only be a power of a given move.
            if steps.iter().any(|step| step.0 == first + index) {
                steps = given_names.parse(sequence).unwrap_or(steps);
            }
            waiting.push(Some(steps));
        }
        while let Some(stuck) = waiting.iter().position(Option::is_some) {
            let is_known =
                |&(number, _): &Step| number < first || waiting[number - first].is_none();
            let is_ready = |steps: &Option<Vec<Step>>| {
                steps.as_ref().is_some_and(|it| it.iter().all(is_known))
            };
            let circle =
                || (stuck, "this move depends on moves that are defined by each other".to_owned());
            let ready = waiting.iter().position(is_ready).ok_or_else(circle)?;
            let steps = waiting[ready].take().unwrap_or_default();
            self.moves[first + ready].effect = self.effect(&steps);
            let role = &mut self.moves[first + ready].role;
            if derived[ready].is_alias && *role == Role::Turn {
                *role = Role::Alias(steps);
            }
        }
        Ok(())
    }

    pub(crate) fn identity(&self) -> Permutation {
        Permutation::identity(self.layout.len())
    }

    pub(crate) fn effect(&self, steps: &[Step]) -> Permutation {
        let effects = steps.iter().map(|&(number, count)| self.moves[number].effect.power(count));
        effects.fold(self.identity(), |all, next| all.then(&next))
    }
}

/// Whether `text` begins as an object does, or a list of them. A commutator begins with `[` too.
pub(crate) fn is_json(text: &str) -> bool {
    text.trim_start_matches(|it: char| it.is_whitespace() || it == '[').starts_with('{')
}
