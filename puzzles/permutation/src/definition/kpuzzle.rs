//! cubing.js's JSON format.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{Error, IgnoredAny, MapAccess, Visitor},
};
use statewalk_core::plugin::InputError;
use statewalk_input::quoted;

use super::{Definition, Derived, Role};
use crate::stickers::{Layout, Occupant};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct KPuzzle {
    #[serde(rename = "$schema")]
    _schema: Option<IgnoredAny>,
    /// The geometry from which cubing.js made the moves.
    #[serde(rename = "experimentalPuzzleDescription")]
    _description: Option<IgnoredAny>,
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
    orientation_delta: Option<Vec<i32>>,
}

impl Transformation {
    /// A negative `orientationDelta` turns a piece the other way.
    fn twists(&self, orientations: usize) -> Vec<usize> {
        let twist = |delta: &i32| delta.rem_euclid(orientations as i32) as usize;
        match &self.orientation_delta {
            Some(deltas) => deltas.iter().map(twist).collect(),
            None => vec![0; self.permutation.len()],
        }
    }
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
        let mut orientations = self.orientation.as_ref().unwrap_or(&zeros).clone();
        let periods = self.orientation_mod.as_ref().unwrap_or(&zeros);
        set.check_length("number", self.pieces.len())?;
        // cubing.js lets a cube's centres turn, but says that this does not matter.
        for (orientation, _) in orientations.iter_mut().zip(periods).filter(|it| *it.1 == 1) {
            *orientation = 0;
        }
        set.check_orientations(&orientations)?;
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

impl<T> Entries<T> {
    /// The entries that count. cubing.js passes over orbits that are not declared, and some files
    /// rely on that. But while a declared one is missing, a further name may be a slip, and stays.
    fn of<'a>(&'a self, orbits: &'a [Orbit]) -> impl Iterator<Item = &'a (String, T)> {
        let is_declared = |entry: &&(String, T)| orbits.iter().any(|it| it.orbit_name == entry.0);
        let is_complete = self.0.iter().filter(is_declared).count() == orbits.len();
        self.0.iter().filter(move |entry| !is_complete || is_declared(entry))
    }
}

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
    for (name, pattern) in file.default_pattern.of(&file.orbits) {
        let solved =
            pattern.occupants(layout, name).and_then(|(set, all)| layout.set_solved(set, &all));
        solved.map_err(|cause| at(&["defaultPattern", name], cause))?;
    }
    for (name, parts) in &file.moves.0 {
        let (layout, mut effect) = (&definition.layout, definition.identity());
        for (orbit, part) in parts.of(&file.orbits) {
            let here = |cause| at(&["moves", name, orbit], cause);
            let set = layout.find(orbit).map_err(here)?;
            let twists = &part.twists(layout.sets[set].orientations);
            layout.sets[set].check_sources(&part.permutation, 0).map_err(here)?;
            layout.sets[set].check_orientations(twists).map_err(here)?;
            layout.permute(&mut effect, set, &part.permutation, twists);
        }
        definition.add(name, effect, Role::of(name)).map_err(|it| at(&["moves", name], it))?;
    }
    // cubing.js looks in `moves` first, so a derived move of the same name is never used.
    let derived: Vec<_> = (file.derived_moves.iter().flat_map(|it| &it.0))
        .filter(|(name, _)| definition.names.number(name).is_none())
        .map(|(name, sequence)| Derived { name, sequence, is_alias: false })
        .collect();
    definition
        .derive(&derived)
        .map_err(|(index, cause)| at(&["derivedMoves", derived[index].name], cause))?;
    Ok(definition)
}
