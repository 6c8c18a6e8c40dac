//! The .map and .scen formats (Sturtevant, 2012).

use std::iter::Peekable;

use statewalk_core::plugin::InputError;
use statewalk_input::{self as input, Reading, cells, counted, has_empty_cell, is_title, quoted};

use super::Item;
use crate::{
    Map,
    map::{MAX_SIDE, Terrain},
};

/// A query of a scenario.
pub(crate) struct Row<'a> {
    /// The map's path as it was written, or `-` for the map above.
    pub(crate) map: String,
    pub(crate) size: [usize; 2],
    pub(crate) start: [usize; 2],
    pub(crate) goal: [usize; 2],
    pub(crate) bucket: usize,
    /// A number as it was written.
    pub(crate) length: Option<&'a str>,
}

const HEADERS: [&str; 4] = ["type", "height", "width", "map"];

/// A line's first word in small letters, and its second, unless it has more.
fn header(line: &str) -> Option<(String, &str)> {
    let mut words = cells(line).flat_map(|it| it.split([':', '='])).filter(|it| !it.is_empty());
    let (key, value) = (words.next()?.to_lowercase(), words.next().unwrap_or_default());
    let is_header = match &*key {
        "type" => !value.is_empty(),
        "map" => value.is_empty(),
        key => ["height", "width", "version"].contains(&key),
    };
    (is_header && words.next().is_none()).then_some((key, value))
}

/// The maps and queries in `text`, each after its line. A faulty map is an error of the whole text.
pub(super) fn items(text: &str) -> Result<Reading<(usize, Item<'_>)>, InputError> {
    let mut reading = Reading::default();
    let mut lines =
        input::raw_lines(text).filter(|(_, line)| cells(line).next().is_some()).peekable();
    while let Some(&(number, raw)) = lines.peek() {
        let line = input::lines(raw).next().map_or("", |(_, line)| line);
        match header(line) {
            Some((key, _)) if HEADERS.contains(&&*key) => {
                reading.instances.push(Ok((number, Item::Map(map(&mut lines)?, None))));
                continue;
            }
            Some((_, version)) if version.parse() != Ok(1.0) => {
                return Err(InputError::new(number, "only scenarios of `version 1` can be read"));
            }
            Some(_) => {}
            None if line.is_empty() => {}
            None if is_terrain(line) => {
                let cause = "this row is outside a map, which has the lines `height`, `width` and `map`, and then so many rows";
                return Err(InputError::new(number, cause));
            }
            None => match row(line) {
                Ok(row) => reading.instances.push(Ok((number, Item::Row(row)))),
                Err(_) if is_title(line, |cell| cell.parse::<f64>().is_ok()) => {
                    reading.title(number, line)
                }
                Err(cause) => reading.instances.push(Err(InputError::new(number, cause))),
            },
        }
        lines.next();
    }
    Ok(reading)
}

fn is_terrain(line: &str) -> bool {
    cells(line).flat_map(str::chars).all(|it| Terrain::of(it).is_ok())
        && line.contains(['.', '@', 'T'])
}

/// Whether `line` belongs to these formats, and to no plain map.
pub(super) fn is_typical(line: &str) -> bool {
    header(line).is_some_and(|(key, _)| key != "map" && key != "type")
        || row(line).is_ok()
        || line.contains(".map")
}

fn map<'a>(
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
) -> Result<Map, InputError> {
    let (mut width, mut height, mut last) = (None, None, 0);
    let is_comment = |line: &str| input::lines(line).next().is_none();
    while let Some((number, line)) =
        lines.next_if(|&(_, line)| header(line).is_some() || is_comment(line))
    {
        last = number;
        let Some((key, value)) = header(line) else { continue };
        let side = input::number(value).ok().filter(|it| (1..=MAX_SIDE).contains(it));
        let side = side.ok_or_else(|| {
            InputError::new(number, format!("the {key} must be a number from 1 to {MAX_SIDE}"))
        });
        match &*key {
            "width" => width = Some(side?),
            "height" => height = Some(side?),
            "map" => break,
            _ => {}
        }
    }
    let (Some(width), Some(height)) = (width, height) else {
        return Err(InputError::new(last, "a map needs a `height` and a `width` above its rows"));
    };
    let mut terrain = Vec::new();
    for row in 0..height {
        let too_few =
            || format!("the map ends after {}, but its height is {height}", counted(row, "row"));
        let (number, line) = lines.next().ok_or_else(|| InputError::new(last, too_few()))?;
        last = number;
        if has_empty_cell(line) {
            return Err(InputError::new(number, "this row has an empty cell"));
        }
        for symbol in cells(line).flat_map(str::chars) {
            terrain.push(Terrain::of(symbol).map_err(|cause| InputError::new(number, cause))?);
        }
        let length = terrain.len() - row * width;
        if length != width {
            let cause =
                format!("this row has {}, but the width is {width}", counted(length, "cell"));
            return Err(InputError::new(number, cause));
        }
    }
    Ok(Map::of(width, terrain))
}

fn row(line: &str) -> Result<Row<'_>, String> {
    const FORM: &str = "a query has a bucket, a map, its width and height, the start's x and y, the goal's, and a length or `?`";
    if has_empty_cell(line) {
        return Err("this line has an empty cell".to_owned());
    }
    let fields: Vec<&str> = cells(line).take(64).collect();
    let [bucket, ref name @ .., width, height, from_x, from_y, to_x, to_y, length] = fields[..]
    else {
        return Err(FORM.to_owned());
    };
    // A further number would pass for a part of the name, and shift all others.
    if name.last().is_none_or(|word| word.parse::<f64>().is_ok()) {
        return Err(format!("this line has {}, but {FORM}", counted(fields.len(), "cell")));
    }
    let number = |cell: &str| {
        input::number(cell).map_err(|_| format!("{} is no whole number: {FORM}", quoted(cell)))
    };
    let length = Some(length).filter(|&it| it != "?");
    if let Some(text) =
        length.filter(|it| !it.parse::<f64>().is_ok_and(|it| (0.0..1e12).contains(&it)))
    {
        return Err(format!("{} is no length: {FORM}", quoted(text)));
    }
    Ok(Row {
        map: name.join(" ").replace('\\', "/"),
        size: [number(width)?, number(height)?],
        start: [number(from_x)?, number(from_y)?],
        goal: [number(to_x)?, number(to_y)?],
        bucket: number(bucket)?,
        length,
    })
}
