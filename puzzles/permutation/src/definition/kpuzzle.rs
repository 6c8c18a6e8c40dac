//! cubing.js's JSON format.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{Error, IgnoredAny, MapAccess, Visitor},
};
use statewalk_core::plugin::{InputError, input::quoted};

use super::{Definition, Role};
use crate::stickers::{Layout, Occupant};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct KPuzzle {
    #[serde(rename = "$schema")]
    _schema: Option<IgnoredAny>,
    name: Option<String>,
    orbits: Vec<Orbit>,
    default_pattern: Pattern,
    moves: Entries<Entries<Transformation>>,
    derived_moves: Option<Entries<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Orbit {
    orbit_name: String,
    num_pieces: usize,
    num_orientations: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Transformation {
    permutation: Vec<usize>,
    orientation_delta: Option<Vec<usize>>,
}

pub(crate) type Pattern = Entries<OrbitPattern>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct OrbitPattern {
    pieces: Vec<u16>,
    orientation: Option<Vec<usize>>,
    orientation_mod: Option<Vec<usize>>,
}

impl OrbitPattern {
    /// The number of the set `name`, and what this puts in its slots.
    pub(crate) fn occupants(
        &self,
        layout: &Layout,
        name: &str,
    ) -> Result<(usize, Vec<Occupant>), String> {
        let place = layout.find(name)?;
        let (set, zeros) = (&layout.sets[place], vec![0; self.pieces.len()]);
        let orientations = self.orientation.as_ref().unwrap_or(&zeros);
        let periods = self.orientation_mod.as_ref().unwrap_or(&zeros);
        set.check_length("number", self.pieces.len())?;
        set.check_orientations(orientations)?;
        set.check_length("`orientationMod` value", periods.len())?;
        let occupant = |slot: usize| {
            let period = if periods[slot] == 0 { set.orientations } else { periods[slot] };
            if set.orientations % period != 0 {
                return Err(format!(
                    "`orientationMod` {period} does not divide {}",
                    set.orientations
                ));
            }
            Ok(Occupant {
                number: self.pieces[slot].into(),
                orientation: orientations[slot],
                period,
            })
        };
        Ok((place, (0..zeros.len()).map(occupant).collect::<Result<_, _>>()?))
    }
}

/// An object's entries in their order. A map would lose that, and all but one of a repeated key.
pub(crate) struct Entries<T>(pub(crate) Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        struct InOrder<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for InOrder<T> {
            type Value = Entries<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Entries<T>, M::Error> {
                let (mut entries, mut keys) = (Vec::new(), std::collections::HashSet::new());
                while let Some(key) = map.next_key::<String>()? {
                    if !keys.insert(key.clone()) {
                        return Err(M::Error::custom(format!("{} is given twice", quoted(&key))));
                    }
                    entries.push((key, map.next_value()?));
                }
                Ok(Entries(entries))
            }
        }
        object.deserialize_map(InOrder(PhantomData))
    }
}

pub(crate) fn json_error(error: serde_json::Error) -> InputError {
    let message = error.to_string();
    InputError::new(error.line(), message.rsplit_once(" at line").map_or(&*message, |it| it.0))
}

pub(super) fn read(text: &str) -> Result<Definition, InputError> {
    let file: KPuzzle = serde_json::from_str(text).map_err(json_error)?;
    // The line of the last of `keys`, each of which follows the one before it.
    let at = |keys: &[&str], cause: String| {
        let next = |from: usize, key| from + text[from..].find(&format!("\"{key}\"")).unwrap_or(0);
        InputError::new(text[..keys.iter().fold(0, next)].matches('\n').count() + 1, cause)
    };
    let mut definition =
        Definition { name: file.name.unwrap_or_default(), ..Definition::default() };
    let layout = &mut definition.layout;
    for Orbit { orbit_name: name, num_pieces, num_orientations } in &file.orbits {
        layout.add(name, *num_pieces, *num_orientations).map_err(|it| at(&["orbits", name], it))?;
    }
    for (name, pattern) in &file.default_pattern.0 {
        let solved =
            pattern.occupants(layout, name).and_then(|(set, all)| layout.set_solved(set, &all));
        solved.map_err(|cause| at(&["defaultPattern", name], cause))?;
    }
    for (name, parts) in &file.moves.0 {
        let (layout, mut effect) = (&definition.layout, definition.identity());
        for (orbit, part) in &parts.0 {
            let here = |cause| at(&["moves", name, orbit], cause);
            let (set, zeros) = (layout.find(orbit).map_err(here)?, vec![0; part.permutation.len()]);
            let twists = part.orientation_delta.as_ref().unwrap_or(&zeros);
            layout.sets[set].check_sources(&part.permutation, 0).map_err(here)?;
            layout.sets[set].check_orientations(twists).map_err(here)?;
            layout.permute(&mut effect, set, &part.permutation, twists);
        }
        definition.add(name, effect, Role::of(name)).map_err(|it| at(&["moves", name], it))?;
    }
    let derived = file.derived_moves.map_or(Vec::new(), |it| it.0);
    derive(&mut definition, &derived)
        .map_err(|(name, cause)| at(&["derivedMoves", name], cause))?;
    Ok(definition)
}

/// Adds moves that are sequences of others, which may come later. An error has the move's name.
fn derive<'a>(
    definition: &mut Definition,
    derived: &'a [(String, String)],
) -> Result<(), (&'a str, String)> {
    let first = definition.moves.len();
    for (name, _) in derived {
        definition.add(name, definition.identity(), Role::of(name)).map_err(|it| (&**name, it))?;
    }
    let parse = |(name, text): &'a (String, String)| {
        definition.names.parse(text).map(Some).map_err(|cause| (&**name, cause))
    };
    let mut waiting = derived.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    while let Some(stuck) = waiting.iter().position(Option::is_some) {
        let is_known =
            |&(number, _): &(usize, i32)| number < first || waiting[number - first].is_none();
        let ready =
            waiting.iter().position(|it| it.as_ref().is_some_and(|it| it.iter().all(is_known)));
        let circle = || (&*derived[stuck].0, "derived moves are defined by each other".to_owned());
        let ready = ready.ok_or_else(circle)?;
        let steps = waiting[ready].take().unwrap_or_default();
        definition.moves[first + ready].effect = definition.effect(&steps);
    }
    Ok(())
}
