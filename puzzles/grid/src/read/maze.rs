//! Mazes that are drawn with `#` for walls, and `.` or spaces for floor.

use statewalk_input::{
    InputError, Reading, cells, counted, has_empty_cell, is_title, numbers, quoted, raw_lines,
};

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
        line.contains(['.', 'S', 'G', 'E']) && symbols.all(is_cell)
    };
    raw_lines(text).any(|(_, line)| is_row(line))
}

/// The mazes in `text`, between blank lines, titles or comments.
pub(super) fn items(text: &str) -> Reading<(usize, Item<'static>)> {
    let (mut reading, mut rows, mut size) = (Reading::default(), Vec::<Row>::new(), None);
    for (number, line) in raw_lines(text).chain([(0, "")]) {
        let line = line.split("//").next().unwrap_or_default().trim_start_matches('\u{feff}');
        let words = line.trim_start_matches(['#', ' ']).trim_end_matches(['#', ' ']);
        let is_text = is_title(words, is_cell) && !words.contains('#') || line.starts_with("```");
        if is_text && !line.starts_with(['#', '`']) {
            reading.title(number, line);
        }
        // Where spaces are floor, a row may have nothing else.
        let is_floor =
            rows.last().is_some_and(|last| last.1.len() == line.len() && !last.1.contains('.'));
        if let Some(stated) = size_in(line).filter(|_| rows.is_empty()) {
            size = Some((number, stated));
        } else if !is_text && (is_floor || cells(line).next().is_some()) {
            rows.extend(rows_on(line).into_iter().map(|row| (number, row)));
        } else if let Some(&(first, _)) = rows.first() {
            let maze = maze(&rows).and_then(|maze| with_size(maze, size.take()));
            reading.instances.push(maze.map(|maze| (first, maze)));
            rows.clear();
        }
    }
    reading
}

/// The two numbers of a line such as `4 3` or `4x3`.
fn size_in(line: &str) -> Option<[usize; 2]> {
    let line = Some(line).filter(|line| line.len() < 48)?;
    numbers(&line.replace(['x', 'X', '×'], " ")).ok()?.try_into().ok()
}

fn with_size(maze: Item<'_>, size: Option<(usize, [usize; 2])>) -> Result<Item<'_>, InputError> {
    match (&maze, size) {
        (Item::Map(Map { width, height, .. }, _), Some((line, size)))
            if size != [*width, *height] && size != [*height, *width] =>
        {
            Err(InputError::new(line, format!("the maze below is {width}×{height}")))
        }
        _ => Ok(maze),
    }
}

/// The rows on a line, which may be a list of lists or of strings, or have semicolons between them.
fn rows_on(line: &str) -> Vec<&str> {
    let is_row = |part: &&str| cells(part).flat_map(str::chars).nth(1).is_some();
    let parts =
        |mark| Some(Vec::from_iter(line.split(mark).filter(is_row))).filter(|it| it.len() > 1);
    parts(']').or_else(|| parts(';')).or_else(|| parts(',')).unwrap_or_else(|| vec![line])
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
    let has_separators =
        rows.iter().any(|(_, row)| row.contains(['.', ',', ';', '\t', '[', '"', '\'']));
    if has_separators {
        let joined = |&(line, row): &Row| match has_empty_cell(row) {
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
