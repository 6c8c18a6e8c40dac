//! The line that names the columns of a list of edges.

use statewalk_input::cells;

const TAILS: [&str; 5] = ["from", "source", "src", "tail", "u"];
const HEADS: [&str; 5] = ["to", "target", "dst", "head", "v"];
const WEIGHTS: [&str; 5] = ["weight", "cost", "length", "distance", "w"];

/// For each word of `line`, the column that it names, if all words name different ones.
fn places(line: &str) -> Option<Vec<usize>> {
    let place = |word: &str| {
        let is_named = |names: &[&str; 5]| names.iter().any(|it| it.eq_ignore_ascii_case(word));
        [TAILS, HEADS, WEIGHTS].iter().position(is_named)
    };
    let places: Vec<usize> = cells(line).take(4).map(place).collect::<Option<_>>()?;
    let is_once = |column| places.iter().filter(|&&it| it == column).count() == 1;
    // The nodes `u` and `v` may have an edge.
    let is_edge = places.len() == 2 && cells(line).all(|word| word.len() == 1);
    ((0..places.len().max(2)).all(is_once) && !is_edge).then_some(places)
}

/// The number of columns that `line` names, if it does.
pub(super) fn count(line: &str) -> Option<usize> {
    places(line).map(|places| places.len())
}

pub(super) fn have_other_order(line: &str) -> bool {
    places(line).is_some_and(|places| !places.is_sorted())
}
