//! KPuzzle patterns.

use statewalk_core::plugin::InputError;

use crate::{
    definition::{
        Definition,
        kpuzzle::{Pattern, json_error},
    },
    position::Position,
};

/// Patterns one after the other, or in a list.
pub(super) fn read(definition: &Definition, text: &str) -> Vec<Result<Position, InputError>> {
    let position = |line: usize, pattern: Pattern| {
        let (layout, mut position) = (&definition.layout, Position::solved(definition));
        for (name, orbit) in &pattern.0 {
            let painted = (orbit.occupants(layout, name))
                .and_then(|(set, all)| layout.paint(&mut position.colours, set, &all, 0));
            painted.map_err(|cause| InputError::new(line, cause))?;
        }
        Ok(position)
    };
    let (mut positions, mut rest, mut line) = (Vec::new(), text, 1);
    loop {
        let start = rest.trim_start_matches(|it: char| it.is_whitespace() || "[],".contains(it));
        line += rest[..rest.len() - start.len()].matches('\n').count();
        let mut stream = serde_json::Deserializer::from_str(start).into_iter();
        match stream.next() {
            None => return positions,
            Some(Ok(pattern)) => positions.push(position(line, pattern)),
            Some(Err(error)) => {
                let InputError { line: within, message, .. } = json_error(error);
                let message = format!("{message}; nothing after this was read");
                positions.push(Err(InputError::new(line + within.saturating_sub(1), message)));
                return positions;
            }
        }
        let (read, after) = start.split_at(stream.byte_offset());
        (rest, line) = (after, line + read.matches('\n').count());
    }
}
