//! The pass over the rows that gives each its place.

use statewalk_core::plugin::{InputError, Reading, counted, quoted};

use super::{
    block::BlockReader,
    breaks::{self, has_rows},
    format::GridFormat,
    header::{Header, is_final_zero, is_size},
    layout::Layout,
    row::{Kind, Row},
};
use crate::{cells::is_separator, entries::Entry, game::Game, numbers::is_digits};

pub(super) struct Pass<'r, F> {
    pub(super) format: &'r F,
    pub(super) layout: Layout,
    pub(super) games: &'r [Result<Game, String>],
}

impl<F: GridFormat> Pass<'_, F> {
    pub(super) fn read(&self, mut rows: &[Row]) -> Reading<F::Board> {
        let mut reading = Reading::default();
        let (mut is_titled, mut had_header) = (false, false);
        while let Some(row) = rows.first() {
            let taken = match row.kind {
                Kind::Title => {
                    reading.title(row.line(), row.text());
                    1
                }
                Kind::Game(place) => {
                    self.read_game(row, &self.games[place as usize], &mut reading);
                    1
                }
                _ => self.read_cells(rows, is_titled, &mut had_header, &mut reading),
            };
            (rows, is_titled) = (&rows[taken.min(rows.len())..], row.kind == Kind::Title);
        }
        reading
    }

    /// Reads what begins at the first of `rows`, and gives the number of rows that it takes.
    fn read_cells(
        &self,
        rows: &[Row],
        is_titled: bool,
        had_header: &mut bool,
        reading: &mut Reading<F::Board>,
    ) -> usize {
        let (format, layout, row) = (self.format, &self.layout, &rows[0]);
        if let Err(error) = row.entry.check() {
            reading.instances.push(Err(error));
            return 1;
        }
        if row.list().is_none() && has_rows(row.text()) {
            reading.instances.push(self.rows_on_line(row));
            return 1;
        }
        if is_final_zero(rows) && !(reading.instances.is_empty() && format.is_cell("0")) {
            return 1;
        }
        let is_expected = std::mem::take(had_header);
        let own = if is_size(row) { 0 } else { format.own_form(rows, reading) };
        if own > 0 {
            return own;
        }
        let under_header = |it: Header| it.read(format, layout, rows, is_expected, reading);
        match Header::parse(row).map_or(0, under_header) {
            0 => breaks::read(&mut BlockReader { format, layout, reading }, rows, is_titled),
            taken => {
                *had_header = true;
                taken
            }
        }
    }

    /// The board in a line such as `0 1; 1 0`.
    fn rows_on_line(&self, row: &Row) -> Result<F::Board, InputError> {
        let parts = row.text().split(';').map(|part| part.trim_matches(is_separator));
        let is_decimal = |part: &str| {
            let (whole, fraction) = part.split_once(',').unwrap_or_default();
            is_digits(whole) && is_digits(fraction) && fraction.bytes().all(|digit| digit == b'0')
        };
        if parts.clone().all(is_decimal) && self.layout.width != Some(2) {
            let cause = "these may be rows of two cells, or numbers with a decimal comma: write whole numbers, or set `puzzle.width` to 2";
            return Err(row.error(cause));
        }
        let is_packed = |word: &str, is_alone| self.format.is_packed(word, is_alone);
        let part = |text| Row::new(Entry { text, ..row.entry }, &is_packed);
        let rows: Vec<Row> = parts.take(self.layout.max_side + 1).map(part).collect();
        self.format.board(self.layout.grid(&rows, rows[0].width())?)
    }

    fn read_game(&self, row: &Row, game: &Result<Game, String>, reading: &mut Reading<F::Board>) {
        let board = game.as_ref().map_err(String::clone).and_then(|game| {
            if let Some(other) = game.name.as_deref().filter(|&name| name != F::GAME) {
                return Err(format!("this is a saved game of another puzzle, {}", quoted(other)));
            }
            self.layout.check(game.height, game.width)?;
            if !game.moves.is_empty() {
                let made = counted(game.moves.len(), "move");
                let note = format!(
                    "the saved game is taken up after its {made}. For its start, give its game ID"
                );
                reading.note(row.line(), note);
            }
            self.format.game(game)
        });
        reading.instances.push(board.map_err(|cause| row.error(cause)));
    }
}
