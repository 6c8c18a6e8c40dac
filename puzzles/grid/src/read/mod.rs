//! Maps and queries, in the formats of Moving AI, as matrices, or as drawn mazes.

mod matrix;
mod maze;
mod moving_ai;

use statewalk_input::{InputError, Reading, cells, lines, number};

pub(crate) use self::moving_ai::Row;
use crate::Map;

/// A part of an input.
pub(crate) enum Item<'a> {
    /// With the start and the goal, if they are drawn on it.
    Map(Map, Option<[[usize; 2]; 2]>),
    Row(Row<'a>),
}

/// The maps and queries in `text`, each after its line. `wall` is the obstacle of a matrix.
pub(crate) fn items(text: &str, wall: u8) -> Result<Reading<(usize, Item<'_>)>, InputError> {
    let is_numbers = |line: &str| {
        cells(line).next().is_some_and(|cell| number::<f64>(cell.trim_matches(['(', ')'])).is_ok())
    };
    if lines(text).any(|(_, line)| moving_ai::is_typical(line)) {
        moving_ai::items(text)
    } else if maze::has_rows(text) || !text.contains('[') && !lines(text).any(|it| is_numbers(it.1))
    {
        Ok(refuse_cut_maps(maze::items(text)))
    } else {
        matrix::items(text, wall).map(refuse_cut_maps)
    }
}

/// Two maps of one width may be one with a blank line in it, unless each has its start and goal.
fn refuse_cut_maps(mut reading: Reading<(usize, Item<'_>)>) -> Reading<(usize, Item<'_>)> {
    let cut = reading.instances.windows(2).find_map(|pair| match pair {
        [Ok((_, Item::Map(above, ends))), Ok((line, Item::Map(below, other_ends)))] => {
            (above.width == below.width && ends.and(*other_ends).is_none()).then_some(*line)
        }
        _ => None,
    });
    if let Some(line) = cut {
        let cause = "a second map may begin here, or the line above may lie within one: remove that line, or give each map a file";
        reading.instances = vec![Err(InputError::new(line, cause))];
    }
    reading
}
