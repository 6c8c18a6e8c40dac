//! Mazes that are drawn with `#` for walls, and `.` or spaces for floor.

use statewalk_input::{InputError, Reading, cells, counted, is_title, quoted, raw_lines};

use super::Item;
use crate::{
    Map,
    map::{MAX_SIDE, Terrain},
};

/// A row after the number of its line.
type Row<'a> = (usize, &'a str);

fn is_cell(cell: &str) -> bool {
    matches!(cell, "#" | "." | "S" | "s" | "G" | "g" | "E" | "e")
}

/// Whether a line of `text` is the row of a maze, and no mere rule of `#`.
pub(super) fn has_rows(text: &str) -> bool {
    let is_row = |line: &str| {
        let mut symbols = cells(line).flat_map(|word| word.split_inclusive(|_| true));
        line.contains('.') && symbols.all(is_cell)
    };
    raw_lines(text).any(|(_, line)| is_row(line))
}

/// The mazes in `text`, between blank lines, titles or comments.
pub(super) fn items(text: &str) -> Reading<(usize, Item<'static>)> {
    let (mut reading, mut rows) = (Reading::default(), Vec::new());
    for (number, line) in raw_lines(text).chain([(0, "")]) {
        let line = line.split("//").next().unwrap_or_default().trim_start_matches('\u{feff}');
        let words = line.trim_start_matches(['#', ' ']).trim_end_matches(['#', ' ']);
        let is_text = is_title(words, is_cell) && !words.contains('#') || line.starts_with("```");
        if is_text && !line.starts_with(['#', '`']) {
            reading.title(number, line);
        }
        if !is_text && cells(line).next().is_some() {
            rows.push((number, line));
        } else if let Some(&(first, _)) = rows.first() {
            reading.instances.push(maze(&rows).map(|maze| (first, maze)));
            rows.clear();
        }
    }
    reading
}

fn maze(rows: &[Row]) -> Result<Item<'static>, InputError> {
    let first = rows[0].0;
    let symbols = symbols(rows)?;
    let width = symbols[0].len();
    if rows.len().max(width) > MAX_SIDE {
        return Err(InputError::new(first, format!("a map has sides of 1 to {MAX_SIDE}")));
    }
    let (mut terrain, mut starts, mut goals) = (Vec::new(), Vec::new(), Vec::new());
    for (y, (row, &(line, _))) in symbols.iter().zip(rows).enumerate() {
        for (x, symbol) in row.chars().enumerate() {
            match symbol.to_ascii_uppercase() {
                '#' | '.' | ' ' => {}
                'S' => starts.push([x, y]),
                'G' | 'E' => goals.push([x, y]),
                _ => {
                    let symbol = quoted(&symbol.to_string());
                    let known = "`#` for a wall, `.` or a space for floor, S for the start and G or E for the goal";
                    return Err(InputError::new(
                        line,
                        format!("{symbol} is no cell of a maze: write {known}"),
                    ));
                }
            }
            terrain.push(if symbol == '#' { Terrain::Blocked } else { Terrain::Ground });
        }
        if row.len() != width {
            let cells = counted(row.len(), "cell");
            return Err(InputError::new(
                line,
                format!("this row has {cells}, but line {first} has {width}"),
            ));
        }
    }
    let ends = match (&starts[..], &goals[..]) {
        (&[start], &[goal]) => Some([start, goal]),
        _ => None,
    };
    Ok(Item::Map(Map::of(width, terrain), ends))
}

/// Each row's cells side by side. Spaces are floor, unless the maze has dots for that.
fn symbols(rows: &[Row]) -> Result<Vec<String>, InputError> {
    let has_separators = rows.iter().any(|(_, row)| row.contains(['.', ',', ';', '\t', '[', '"']));
    if has_separators {
        let joined = |&(line, row): &Row| match cells(row).any(str::is_empty) {
            true => Err(InputError::new(line, "this row has an empty cell: write `.` for floor")),
            false => Ok(cells(row).collect()),
        };
        return rows.iter().map(joined).collect();
    }
    let is_spaced =
        |(_, row): &Row| row.len() > 2 && row.bytes().skip(1).step_by(2).all(|it| it == b' ');
    if rows.iter().all(is_spaced) {
        let cause = "these spaces may be floor, or stand between the cells: write `.` for floor";
        return Err(InputError::new(rows[0].0, cause));
    }
    Ok(rows.iter().map(|(_, row)| (*row).to_owned()).collect())
}
