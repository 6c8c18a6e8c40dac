//! What a field and a board are, for the shared reader.

use statewalk_core::plugin::InputError;
use statewalk_input::{Grid, GridFormat, Layout, Reading, Row, counted, quoted, read_grids};

/// Boards as grids or lines, or else as the judge has them: one stream of letters.
pub(crate) fn boards(text: &str) -> Result<Reading<u16>, InputError> {
    let shaped = read_grids(text, &Reader { is_stream: false });
    if shaped.as_ref().is_ok_and(Reading::is_faultless) {
        return shaped;
    }
    // A stream with a letter missing has no place at which to go on.
    let stream = read_grids(text, &Reader { is_stream: true });
    let has_boards = shaped.as_ref().is_ok_and(|it| it.instances.iter().any(Result::is_ok));
    if stream.as_ref().is_ok_and(Reading::is_faultless) || !has_boards { stream } else { shaped }
}

struct Reader {
    is_stream: bool,
}

impl GridFormat for Reader {
    /// A bit for each black field.
    type Board = u16;

    fn layout(&self) -> Layout {
        let mut layout = Layout::up_to(3, 9);
        (layout.width, layout.height) = (Some(3), Some(3));
        layout
    }

    fn is_cell(&self, cell: &str) -> bool {
        matches!(cell, "b" | "B" | "w" | "W")
    }

    fn board(&self, grid: Grid) -> Result<u16, InputError> {
        board(&grid.cells)
    }

    fn own_form(&self, rows: &[Row], reading: &mut Reading<u16>) -> usize {
        if !self.is_stream || rows[0].numbers().is_some() {
            return 0;
        }
        let length =
            rows.iter().take_while(|row| row.has_cells() && row.numbers().is_none()).count();
        match stream(&rows[..length]) {
            Ok(boards) => reading.instances.extend(boards.into_iter().map(Ok)),
            Err(error) => reading.instances.push(Err(error)),
        }
        length
    }
}

fn board(fields: &[(usize, &str)]) -> Result<u16, InputError> {
    let black = (0..).zip(fields).map(|(field, &(line, letter))| match letter {
        "b" | "B" => Ok(1 << field),
        "w" | "W" => Ok(0),
        _ => Err(InputError::new(line, format!("{} is not b or w", quoted(letter)))),
    });
    black.sum()
}

/// The boards in letters with any white space or none, perhaps right after their count.
fn stream(rows: &[Row]) -> Result<Vec<u16>, InputError> {
    let first = rows[0].text();
    let count =
        &first[..first.len() - first.trim_start_matches(|c: char| c.is_ascii_digit()).len()];
    let letters = rows.iter().flat_map(|row| {
        row.cells().flat_map(|word| word.split_inclusive(|_| true)).map(|it| (row.line(), it))
    });
    let (mut boards, mut fields) = (Vec::new(), Vec::new());
    for letter in letters.skip(count.len()) {
        fields.push(letter);
        if fields.len() == 9 {
            boards.push(board(&std::mem::take(&mut fields))?);
        }
    }
    if let Some(&(line, _)) = fields.first() {
        board(&fields)?;
        let message = format!("board {} has {} fields, not 9", boards.len() + 1, fields.len());
        return Err(InputError::new(line, message));
    }
    if !count.is_empty() && count.parse() != Ok(boards.len()) {
        let found = counted(boards.len(), "board");
        return Err(
            rows[0].error(format!("the count is {}, but the input has {found}", quoted(count)))
        );
    }
    Ok(boards)
}
