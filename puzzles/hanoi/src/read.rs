//! Positions, as the peg of each disc or as the discs on each peg.

use statewalk_input::{Entry, Reading, cells, counted, entries, numbers, quoted, read_entries};

use crate::{Hanoi, MAX_DISCS};

/// The positions in `text`, on so many `pegs`.
pub(crate) fn positions(text: &str, pegs: usize) -> Reading<Hanoi> {
    let all: Vec<Entry> = entries(text).collect();
    let has_letters = |entry: &Entry| {
        entry.text.contains(char::is_alphabetic) && numbers::<u64>(entry.text).is_err()
    };
    let lists =
        all.chunk_by(|one, next| one.list.is_some() && one.list == next.list && !has_letters(one));
    read_entries(lists, |list| match list {
        [line] if line.list.is_none() || has_letters(line) => from_letters(line.text, pegs),
        _ => from_lists(list, pegs),
    })
}

/// The peg of each disc, smallest first.
fn from_letters(line: &str, pegs: usize) -> Result<Hanoi, String> {
    let of = |letters: &str| {
        Hanoi::new(pegs, &Vec::from_iter(letters.bytes().map(|it| it.to_ascii_uppercase() - b'A')))
    };
    if line.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return of(line);
    }
    if line.contains(['"', '\'', ',']) && cells(line).filter(|word| word.len() > 1).count() > 1 {
        return Err("these may be several positions or one: write one a line".to_owned());
    }
    let letters: String = cells(line).collect();
    if let Some(other) = letters.chars().find(|it| !it.is_ascii_alphabetic()) {
        let line = quoted(line);
        return Err(format!("{other:?} in {line} is no peg: write a letter for each disc"));
    }
    of(&letters)
}

/// The sizes of the discs on each peg, from the bottom.
fn from_lists(lists: &[Entry], pegs: usize) -> Result<Hanoi, String> {
    if lists.len() != pegs {
        let found = counted(lists.len(), "peg");
        return Err(format!("this position has {found}, but `puzzle.pegs` is {pegs}"));
    }
    let mut discs = Vec::new();
    for (peg, list) in (0_u8..).zip(lists) {
        let sizes: Vec<u64> = numbers(list.text)?;
        if let Some(pair) = sizes.windows(2).find(|pair| pair[0] < pair[1]) {
            let (below, above) = (pair[0], pair[1]);
            return Err(format!(
                "disc {above} lies on the smaller {below}: list each peg from the bottom"
            ));
        }
        discs.extend(sizes.into_iter().take(MAX_DISCS + 1).map(|size| (size, peg)));
    }
    discs.sort_unstable();
    if let Some(pair) = discs.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(format!("disc {} is there twice", pair[0].0));
    }
    Hanoi::new(pegs, &Vec::from_iter(discs.iter().map(|&(_, peg)| peg)))
}
