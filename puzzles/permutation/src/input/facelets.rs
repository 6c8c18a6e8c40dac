//! A cube's 54 stickers: on one line, face by face, or as a net.

use statewalk_core::plugin::InputError;
use statewalk_input::{counted, quoted};

use super::{Found, Line};
use crate::{
    algorithm::is_gap,
    cube::{self, FACES},
    definition::Definition,
    position::Position,
};

const STICKERS: usize = 54;
/// Eighteen rows, with names and borders between them, take fewer lines.
const MAX_LINES: usize = 64;
const NET: [usize; 9] = [3, 3, 3, 12, 12, 12, 3, 3, 3];
const FACE_NAMES: [&[&str]; 6] = [
    &["u", "up", "top"],
    &["r", "right"],
    &["f", "front"],
    &["d", "down", "bottom"],
    &["l", "left"],
    &["b", "back"],
];
const COLOUR_NAMES: [&str; 6] = ["white", "yellow", "green", "blue", "red", "orange"];
/// Other symbols serve too, but only in a whole cube can they be told from words.
const USUAL_LETTERS: [&str; 4] = [FACES, "urfdlb", "WYGBRO", "wygbro"];
const USUAL_DIGITS: &str = "0123456";

/// The cube with which `lines` begin, or its fault if they come near to one. Nothing less will do
/// where a row such as `R U F` could be a scramble.
pub(super) fn whole_cube(
    definition: &Definition,
    lines: &[Line],
    is_title: &dyn Fn(&str) -> bool,
) -> Option<Found> {
    let lines = &lines[..lines.len().min(MAX_LINES)];
    let first = Row::of(lines[0]).filter(|first| !first.is_border())?;
    let rows = Rows::gather(lines.iter().copied());
    if rows.are_whole_cube() {
        let (position, own) = (rows.position(definition), &lines[..rows.0.len()]);
        let are_scrambles =
            || !rows.repeat_a_symbol() && own.iter().all(|it| definition.names.parse(it.1).is_ok());
        return (position.is_ok() || !are_scrambles()).then_some((position, own.len()));
    }
    if !first.is_usual && first.face.is_none() {
        return None;
    }
    interrupted_cube(lines, is_title).or_else(|| short_cube(definition, lines))
}

/// A heading between two faces must not turn their rows into scrambles.
fn interrupted_cube(lines: &[Line], is_title: &dyn Fn(&str) -> bool) -> Option<Found> {
    let is_heading = |line: Line| {
        line.1.split(|it: char| !it.is_alphabetic()).any(|letters| letters.len() > 1)
            && Row::of(line).is_none_or(|row| row.face.is_none() && !row.is_usual)
            && is_title(line.1)
    };
    let &(number, heading) = lines.iter().find(|&&it| is_heading(it))?;
    let rows = Rows::gather(lines.iter().copied().filter(|&it| !is_heading(it)));
    let last = rows.0.last().filter(|last| last.line > number && rows.are_whole_cube())?.line;
    let remedy = "name a face as in `U:` or `Front`, or put # before a remark";
    let cause = format!("{} stands among a cube's stickers: {remedy}", quoted(heading));
    Some((Err(InputError::new(number, cause)), lines.partition_point(|it| it.0 <= last)))
}

/// Nor must a lost row, column or face.
fn short_cube(definition: &Definition, lines: &[Line]) -> Option<Found> {
    let (mut rows, mut count) = (Rows(Vec::new()), 0);
    let is_row =
        |row: &Row| row.is_border() || row.is_usual && (2..=12).contains(&row.stickers.len());
    for row in lines.iter().copied().map_while(Row::of).take_while(is_row) {
        count += row.stickers.len();
        (count < STICKERS).then_some(())?;
        rows.0.push(row);
    }
    (count >= STICKERS - 12 && rows.repeat_a_symbol())
        .then(|| (rows.position(definition), rows.0.len()))
}

/// What is wrong with the rows of stickers with which `lines` begin, if they are no scrambles.
pub(super) fn broken_cube(
    definition: &Definition,
    lines: &[Line],
    is_scramble: &dyn Fn(&str) -> bool,
) -> Option<Found> {
    let is_stickers = |&line: &Line| {
        Row::of(line).is_some_and(|row| row.is_usual || row.is_border()) && !is_scramble(line.1)
    };
    let rows = Rows::gather(lines.iter().copied().take(MAX_LINES).take_while(is_stickers));
    let is_row = |row: &Row| row.stickers.len() >= 9 || row.stickers.len() == 3;
    rows.0.first().is_some_and(is_row).then(|| (rows.position(definition), rows.0.len()))
}

/// How many stickers `word` has, if it is a row of the usual letters, has a face of them in it, or is
/// as long as a cube.
pub(super) fn stickers_in(word: &str) -> Option<usize> {
    let runs = USUAL_LETTERS.iter().flat_map(|letters| word.split(|it| !letters.contains(it)));
    let longest = runs.map(str::len).max().unwrap_or(0);
    let is_stickers = longest >= word.len().clamp(3, 9) || word.len().abs_diff(STICKERS) <= 1;
    is_stickers.then_some(word.len())
}

/// A line that has nothing but stickers, perhaps after the name of their face.
struct Row {
    line: usize,
    face: Option<usize>,
    stickers: Vec<char>,
    /// Whether it has stickers, and they are face letters, colours or digits.
    is_usual: bool,
}

impl Row {
    fn of((line, text): Line) -> Option<Self> {
        // Unless it opens a quotation, an apostrophe belongs to a move.
        let is_quoted = text.trim_start_matches(['[', ' ']).starts_with('\'');
        let is_separator = |it| is_gap(it) || ",[]/+-.:=_".contains(it) || it == '\'' && is_quoted;
        if !text.chars().all(|it| it.is_alphanumeric() || is_separator(it)) {
            return None;
        }
        let mut words: Vec<&str> = text.split(is_separator).filter(|it| !it.is_empty()).collect();
        let face = words.split_first().and_then(|(first, rest)| {
            let is_named = |names: &&[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(first));
            let is_apart = first.len() > 1 || text.contains([':', '=']) || rest.is_empty();
            let has_face_after = matches!(rest, [word] if word.len() == 9 || *word == "face");
            FACE_NAMES.iter().position(is_named).filter(|_| is_apart || has_face_after)
        });
        if face.is_some() {
            words.remove(0);
            words.retain(|word| !word.eq_ignore_ascii_case("face"));
        }
        let is_colour = |word: &&str| COLOUR_NAMES.iter().any(|it| it.eq_ignore_ascii_case(word));
        let symbols: String = match words.iter().all(is_colour) {
            true => words.iter().map(|word| word[..1].to_uppercase()).collect(),
            false => words.concat(),
        };
        let is_time = symbols.starts_with(char::is_numeric) && text.contains(['.', '-', '/']);
        let is_among = |usual: &&str| symbols.chars().all(|it| usual.contains(it));
        let is_usual = !symbols.is_empty()
            && !is_time
            && USUAL_LETTERS.iter().chain([&USUAL_DIGITS]).any(is_among);
        let stickers = symbols.chars().map(|it| it.to_ascii_uppercase()).collect();
        Some(Self { line, face, stickers, is_usual })
    }

    fn is_border(&self) -> bool {
        self.face.is_none() && self.stickers.is_empty()
    }
}

/// The rows of one cube.
struct Rows(Vec<Row>);

impl Rows {
    /// Rows until they have a cube's stickers, give or take one. Only one may have an odd length.
    fn gather<'a>(lines: impl Iterator<Item = Line<'a>>) -> Self {
        let (mut rows, mut count, mut has_slip) = (Vec::new(), 0, false);
        for row in lines.map_while(Row::of) {
            let length = row.stickers.len();
            if length == 1 || length % 3 != 0 && std::mem::replace(&mut has_slip, true) {
                break;
            }
            count += length;
            rows.push(row);
            if count >= STICKERS - 1 {
                break;
            }
        }
        Self(rows)
    }

    /// Each sticker with its line, as they were written.
    fn stickers(&self) -> Vec<(char, usize)> {
        self.0.iter().flat_map(|row| row.stickers.iter().map(|&it| (it, row.line))).collect()
    }

    fn are_whole_cube(&self) -> bool {
        let mut symbols: Vec<char> = self.stickers().into_iter().map(|it| it.0).collect();
        let names = self.0.iter().filter(|row| row.face.is_some()).count();
        // A lone `U` above a cube is a scramble, unless the other faces are named too.
        if symbols.len().abs_diff(STICKERS) > 1 || self.0[0].stickers.is_empty() && names != 6 {
            return false;
        }
        symbols.sort_unstable();
        let mut counts: Vec<usize> = symbols.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        counts.sort_unstable_by(|a, b| b.cmp(a));
        let proper: usize = counts.iter().take(6).map(|&count| count.min(9)).sum();
        let has_six_centres = || {
            let Ok(stickers) = self.in_order() else { return false };
            (1..6)
                .all(|face| (0..face).all(|it| stickers[9 * it + 4].0 != stickers[9 * face + 4].0))
        };
        proper >= STICKERS - 1 || counts.len() == 6 && has_six_centres()
    }

    /// Whether a symbol stands twice in a row, as stickers nearly always do and moves hardly ever.
    fn repeat_a_symbol(&self) -> bool {
        self.0.iter().any(|row| row.stickers.windows(2).any(|pair| pair[0] == pair[1]))
    }

    /// The stickers face by face, in the order U R F D L B.
    fn in_order(&self) -> Result<Vec<(char, usize)>, String> {
        let stickers = self.stickers();
        if stickers.len() != STICKERS {
            let found = counted(stickers.len(), "sticker");
            let remedy = "moves need spaces between them, and a title needs # before it";
            let remedy = if stickers.len() <= 12 {
                format!(" If it is none, {remedy}")
            } else {
                String::new()
            };
            return Err(format!("a cube has {STICKERS} stickers, but this has {found}.{remedy}"));
        }
        let (mut lengths, mut starts, mut count) = (Vec::new(), Vec::new(), 0);
        for row in &self.0 {
            starts.extend(row.face.map(|face| (face, count)));
            lengths.extend(Some(row.stickers.len()).filter(|&length| length > 0));
            count += row.stickers.len();
        }
        // Where each face starts, and how far apart its rows are.
        let mut faces: [(usize, usize); 6] = std::array::from_fn(|face| (9 * face, 3));
        if lengths == NET && starts.is_empty() {
            faces = [(0, 3), (15, 12), (12, 12), (45, 3), (9, 12), (18, 12)];
        } else if ![3, 9, STICKERS].iter().any(|length| lengths.iter().all(|it| it == length)) {
            let forms =
                "one line of 54, six of 9, eighteen of 3, or a net with rows of 3, 12 and 3";
            return Err(format!("a cube's stickers are written as {forms}"));
        } else if !starts.is_empty() {
            let is_each_named = starts.iter().map(|it| it.1).eq(faces.map(|it| it.0));
            for (face, (start, _)) in faces.iter_mut().enumerate() {
                let named = starts.iter().find(|it| it.0 == face).filter(|_| is_each_named);
                *start = named.ok_or("name each of the six faces once, or none of them")?.1;
            }
        }
        let face = |(start, stride)| (0..9).map(move |cell| start + cell / 3 * stride + cell % 3);
        Ok(faces.into_iter().flat_map(face).map(|place: usize| stickers[place]).collect())
    }

    fn position(&self, definition: &Definition) -> Result<Position, InputError> {
        let stickers = self.in_order().map_err(|cause| InputError::new(self.0[0].line, cause))?;
        let (symbols, lines): (Vec<char>, Vec<usize>) = stickers.into_iter().unzip();
        let colours = cube::position(&definition.layout, &symbols).map_err(|(place, cause)| {
            InputError::new(lines[place], format!("no cube has these stickers: {cause}"))
        })?;
        Ok(Position { colours, ..Position::solved(definition) })
    }
}
