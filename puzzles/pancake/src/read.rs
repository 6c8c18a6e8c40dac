//! Stacks, one a line.

use statewalk_input::{
    Entry, InputError, Reading, cells, counted, each_line, entries, number, numbers,
};

use crate::{MAX_SIZE, Pancakes};

enum Line {
    Stack(Pancakes),
    /// The count of the stacks, or the size of the next.
    Number(usize),
}

/// The stacks in `text`, each of which must have `size` pancakes if that is given.
pub(crate) fn stacks(text: &str, size: Option<usize>) -> Result<Reading<Pancakes>, InputError> {
    if size.is_none() {
        refuse_numbering(text)?;
    }
    let line = |line: &str| match lone_number(line) {
        Some(number) => Ok(Line::Number(number)),
        None => stack(without_rank(line), size).map(Line::Stack),
    };
    let mut reading: Reading<Line> = each_line(text, line)?;
    let lines = std::mem::take(&mut reading.instances);
    let count = lines.iter().filter(|line| !matches!(line, Ok(Line::Number(_)))).count();
    let mut lone_numbers = entries(text).filter(|entry| lone_number(entry.text).is_some());
    let (mut lines, mut stacks) = (lines.into_iter().enumerate().peekable(), Vec::new());
    while let Some((place, line)) = lines.next() {
        match line {
            Ok(Line::Stack(stack)) => stacks.push(Ok(stack)),
            Err(error) => stacks.push(Err(error)),
            Ok(Line::Number(stated)) => {
                let line = lone_numbers.next().map_or(0, |entry| entry.line);
                let is_size =
                    matches!(lines.peek(), Some((_, Ok(Line::Stack(next)))) if next.size == stated);
                let is_final_zero = stated == 0 && lines.peek().is_none();
                if !(is_size || is_final_zero || place == 0 && stated == count) {
                    stacks.push(Err(InputError::new(line, ALONE)));
                }
            }
        }
    }
    Ok(reading.with_instances(stacks))
}

fn lone_number(line: &str) -> Option<usize> {
    cells(line).nth(1).is_none().then(|| number(line).ok())?
}

/// `line` without its number in a list, as in `1. 30 10 20`. NumPy ends every number with a point.
fn without_rank(line: &str) -> &str {
    let rest = line.trim_start_matches(|it: char| it.is_ascii_digit());
    let stack = [". ", ") ", ": "].iter().find_map(|mark| rest.strip_prefix(mark));
    stack.filter(|stack| !stack.contains(". ") && !stack.ends_with('.')).unwrap_or(line)
}

/// Refuses stacks whose first numbers count up, as a table's rows do, unless each is numbered from 0 or 1.
fn refuse_numbering(text: &str) -> Result<(), InputError> {
    let stack = |entry: Entry| Some((entry.line, numbers::<f64>(without_rank(entry.text)).ok()?));
    let stacks = entries(text).filter_map(stack).filter(|(_, numbers)| numbers.len() > 1);
    let (mut first, mut count, mut are_numbered) = (None, 0, true);
    for (line, numbers) in stacks {
        let (_, start) = *first.get_or_insert((line, numbers[0]));
        if ![0.0, 1.0].contains(&start) || numbers[0] != start + f64::from(count) {
            return Ok(());
        }
        count += 1;
        are_numbered &= is_numbered(numbers.into_iter());
    }
    let cause = "the first column may be pancakes or only a numbering: remove a numbering. If it is pancakes, set `puzzle.size`";
    match first {
        Some((line, _)) if count > 1 && !are_numbered => Err(InputError::new(line, cause)),
        _ => Ok(()),
    }
}

const ALONE: &str =
    "a number alone is no stack, and this is no count of the stacks nor the size of the next";

fn stack(line: &str, size: Option<usize>) -> Result<Pancakes, String> {
    let numbers: &[f64] = &numbers(line)?;
    let length = numbers.len();
    // Judges write the size of a stack in front of it.
    let may_have_size = length > 2 && numbers[0] == (length - 1) as f64;
    let sizes = match size {
        _ if length < 2 => return Err(ALONE.to_owned()),
        Some(size) if may_have_size && size + 1 == length => &numbers[1..],
        Some(size) if size != length => {
            let found = counted(length, "pancake");
            return Err(format!("this stack has {found}, but `puzzle.size` is {size}"));
        }
        None if may_have_size
            && !is_numbered(numbers.iter().copied())
            && ranks(&numbers[1..]).is_ok() =>
        {
            return Err(format!(
                "the first number may be a pancake, or count the others: set `puzzle.size` to {length} or {}",
                length - 1
            ));
        }
        _ => numbers,
    };
    if sizes.iter().any(|&it| it < 0.0) && is_numbered(sizes.iter().map(|it| it.abs())) {
        return Err("these are burnt pancakes, whose signs this puzzle does not play".to_owned());
    }
    Pancakes::new(&ranks(sizes)?)
}

/// Whether these are the numbers from 0 or from 1 on, in any order.
fn is_numbered(numbers: impl Iterator<Item = f64>) -> bool {
    let mut sorted = Vec::from_iter(numbers);
    sorted.sort_unstable_by(f64::total_cmp);
    [0, 1].into_iter().any(|first| (first..).zip(&sorted).all(|(it, &size)| f64::from(it) == size))
}

/// For each pancake, the number of smaller ones.
fn ranks(sizes: &[f64]) -> Result<Vec<usize>, String> {
    if sizes.len() > MAX_SIZE {
        return Err(format!("a stack has 1 to {MAX_SIZE} pancakes, but this has {}", sizes.len()));
    }
    if let Some(odd) = sizes.iter().find(|size| !size.is_finite()) {
        return Err(format!("{odd} is no size of a pancake"));
    }
    let rank = |size: &f64| sizes.iter().filter(|&it| it < size).count();
    let ranks = Vec::from_iter(sizes.iter().map(rank));
    let mut is_taken = [false; MAX_SIZE];
    match ranks.iter().position(|&rank| std::mem::replace(&mut is_taken[rank], true)) {
        Some(place) => {
            Err(format!("{} is twice in this stack: the sizes must differ", sizes[place]))
        }
        None => Ok(ranks),
    }
}
