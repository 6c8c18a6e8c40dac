//! A file with the pattern of a goal: one of twsearch's blocks, or a KPuzzle pattern.

use statewalk_core::plugin::InputError;
use statewalk_input::{is_title, quoted};

use super::{
    Definition, is_json,
    kpuzzle::{Pattern, json_error},
    tws::{Part, filled_lines, keyword, pattern_block},
};
use crate::mask::Mask;

/// The words with which the block may begin, and the number of the first piece after each.
const HEADERS: [(&str, usize); 5] =
    [("goal", 1), ("solved", 1), ("scramble", 1), ("scramblestate", 0), ("startstate", 0)];

pub(crate) fn read(definition: &Definition, text: &str) -> Result<Mask, InputError> {
    if is_json(text) {
        return from_kpuzzle(definition, text);
    }
    let layout = &definition.layout;
    let is_set = |line: &str| layout.find(line.trim_end_matches([',', ';'])).is_ok();
    let is_cell = |word: &str| word == "?" || word.parse::<u16>().is_ok();
    let first_piece = |line: &str| {
        let word = keyword(line).0;
        HEADERS.iter().find(|it| it.0 == word.trim_end_matches(':')).map(|it| it.1)
    };
    let lines: Vec<_> = filled_lines(text).collect();

    // A title may begin with `Goal` too, so the header is the last such line above the first set.
    let sets_begin = lines.iter().position(|it| is_set(it.1)).unwrap_or(lines.len());
    let mut above = lines[..sets_begin].iter().enumerate().rev();
    let Some((header, first)) = above.find_map(|(at, it)| Some((at, first_piece(it.1)?))) else {
        let line = lines.get(sets_begin).or(lines.first()).map_or(0, |it| it.0);
        return Err(InputError::new(line, "a pattern begins with a line such as `Goal NAME`"));
    };
    let (start, mut rest) = (lines[header].0, lines[header + 1..].iter().copied().peekable());
    let parts = pattern_block(&mut rest, start, layout, first)?;

    let mut outside = lines[..header].iter().copied().chain(rest);
    match outside.find(|it| is_set(it.1) || !is_title(it.1, is_cell)) {
        Some((number, line)) => {
            let rule = "a file holds one pattern, and a remark needs # before it";
            Err(InputError::new(number, format!("{} is outside the block: {rule}", quoted(line))))
        }
        None => definition.mask(start, &parts, first),
    }
}

fn from_kpuzzle(definition: &Definition, text: &str) -> Result<Mask, InputError> {
    let pattern: Pattern = serde_json::from_str(text).map_err(json_error)?;
    let mut parts = Vec::new();
    for (name, orbit) in &pattern.0 {
        let before = &text[..text.find(&format!("\"{name}\"")).unwrap_or(0)];
        let line = before.matches('\n').count() + 1;
        let (set, occupants) = (orbit.occupants(&definition.layout, name))
            .map_err(|cause| InputError::new(line, cause))?;
        parts.push(Part { line, set, occupants });
    }
    definition.mask(1, &parts, 0)
}
