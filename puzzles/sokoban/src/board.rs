//! A level from its rows, and back.

use statewalk_core::plugin::InputError;
use statewalk_input::counted;

use crate::{
    Level,
    level::{MAX_BOXES, MAX_SIDE},
    rows::{Row, too_large},
};

/// There is at least one row.
pub(crate) fn level(rows: &[Row]) -> Result<Level, InputError> {
    let length = |(_, row): &Row| row.chars().count();
    if let Some(&(line, _)) = rows.iter().find(|row| length(row) > MAX_SIDE) {
        return Err(too_large(line));
    }
    if let Some(&(line, _)) = rows.get(MAX_SIDE) {
        return Err(too_large(line));
    }
    let width = rows.iter().map(length).max().unwrap_or(0);
    let padded = |(_, row): &Row| format!("{row:width$}");
    let squares: Vec<char> = rows.iter().map(padded).collect::<String>().chars().collect();
    let find = |symbols: [char; 2]| -> Vec<usize> {
        (0..squares.len()).filter(|&square| symbols.contains(&squares[square])).collect()
    };
    let error =
        |square: usize, message: String| InputError::new(rows[square / width.max(1)].0, message);

    let (boxes, goals) = (find(['$', '*']), find(['.', '*']));
    let player = match find(['@', '+'])[..] {
        [player] => player,
        [] => {
            let last = rows[rows.len() - 1].0;
            return Err(error(0, format!("the level from here to line {last} has no player, `@`")));
        }
        [_, second, ..] => {
            let message = "a second player: levels need a blank line or a title between them";
            return Err(error(second, message.to_owned()));
        }
    };
    let is_wall = squares.iter().map(|&square| square == '#').collect();
    let mut level = Level { title: None, width, is_wall, goals, boxes, player };
    level.goals.extend((squares[player] == '+').then_some(player));
    level.goals.sort_unstable();

    if let Err(gap) = level.interior() {
        let column = gap % width + 1;
        return Err(error(gap, format!("the wall around the player is open at column {column}")));
    }
    let (boxes, goals) = (level.boxes.len(), level.goals.len());
    if boxes != goals {
        let boxes = format!("{boxes} {}", if boxes == 1 { "box" } else { "boxes" });
        return Err(error(0, format!("this level has {boxes} and {}", counted(goals, "goal"))));
    }
    if boxes > MAX_BOXES {
        return Err(error(0, format!("this level has {boxes} boxes: the most is {MAX_BOXES}")));
    }
    Ok(level)
}

pub(crate) fn write(level: &Level) -> String {
    let symbol = |at| level.symbol(at, level.boxes.contains(&at), at == level.player);
    let mut text: String = level.title.iter().map(|title| format!("; {title}\n")).collect();
    for row in 0..level.height() {
        let squares: String = (row * level.width..(row + 1) * level.width).map(symbol).collect();
        text += squares.trim_end();
        text.push('\n');
    }
    text + "\n"
}
