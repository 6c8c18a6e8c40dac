//! Replaying answers, ours or another solver's.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Value, json};
use statewalk_core::{
    Cost, Limits, Solver, Status,
    plugin::host::{ErasedPuzzle, Instance, SolutionValue},
};
use statewalk_input::{counted, lines, raw_lines};

use crate::{failure::Failure, input::Inputs};

pub(crate) struct Verdict {
    instance: String,
    /// Or why the answer is invalid.
    pub(crate) total: Result<(Cost, SolutionValue), String>,
}

impl Verdict {
    /// One for each of `inputs`, on the answers in `text`, which is that of `file`.
    pub(crate) fn of_all(
        inputs: &Inputs,
        (file, text): (&str, &str),
        solver: &Solver,
    ) -> Result<impl Iterator<Item = Self>, Failure> {
        let answers =
            pair(&inputs.instances, text, solver).map_err(|cause| Failure::at(file, cause))?;
        Ok(answers.into_iter().enumerate().map(move |(index, (line, whole, answer))| {
            let instance = &inputs.instances[index];
            let total = instance.with_rules(solver, |it, _| replay(it, &whole, &answer));
            let total = total.map_err(String::from).flatten();
            let total = total.and_then(|it| within(it, solver.limits));
            let total = total.map_err(|cause| match instance.error() {
                Some(_) => cause,
                None => format!("{file}:{line}: {cause}"),
            });
            Self { instance: inputs.name(index), total }
        }))
    }

    // Scripts rely on these fields: add, but never rename or remove.
    pub(crate) fn as_json(&self) -> Value {
        let (cost, total) = self.total.as_ref().ok().copied().unzip();
        let (instance, error) = (&self.instance, self.total.as_ref().err());
        let mut json =
            json!({ "instance": instance, "valid": error.is_none(), "cost": cost, "error": error });
        if let Some(value) = total.and_then(SolutionValue::value) {
            json["value"] = value.into();
        }
        json
    }
}

/// The number of an answer's line, the whole line, and the line without comments.
type Line<'a> = (usize, Cow<'a, str>, Cow<'a, str>);

/// One line for each instance. A blank line is the answer to an instance that is solved already,
/// and otherwise only a gap; the number of lines tells which.
fn pair<'a>(
    instances: &[Instance],
    text: &'a str,
    solver: &Solver,
) -> Result<Vec<Line<'a>>, String> {
    let mismatch = |answers: usize, advice: &str| {
        format!(
            "{} for {}{advice}",
            counted(answers, "answer"),
            counted(instances.len(), "instance")
        )
    };
    if let Some(split) = instances.first().and_then(|it| it.split_answers(text, instances.len())) {
        let line = |(number, line): (usize, String)| (number, line.clone().into(), line.into());
        return match split.len() == instances.len() {
            true => Ok(split.into_iter().map(line).collect()),
            false => Err(mismatch(split.len(), "")),
        };
    }
    let mut raw = raw_lines(text);
    let with_whole = |(number, tidy): (usize, &'a str)| {
        let whole = raw.find(|line| line.0 == number).map_or(tidy, |line| line.1);
        (number, whole.trim_start_matches('\u{feff}').into(), tidy.into())
    };
    let all: Vec<Line> = lines(text).map(with_whole).collect();
    let filled: Vec<Line> = all.iter().filter(|(.., line)| !line.is_empty()).cloned().collect();
    if filled.len() == instances.len() {
        return Ok(filled);
    }
    if all.len() == instances.len() {
        return Ok(all);
    }
    let is_solved =
        |each: &Instance| each.with_rules(solver, |it, _| it.verify("").is_ok()).unwrap_or(false);
    let is_solved: Vec<bool> = instances.iter().map(is_solved).collect();
    if is_solved.iter().filter(|&&is_solved| !is_solved).count() == filled.len() {
        let mut filled = filled.into_iter();
        let answer =
            |is_solved: bool| if is_solved { Some(Line::default()) } else { filled.next() };
        return Ok(is_solved.into_iter().filter_map(answer).collect());
    }
    Err(mismatch(filled.len(), ": give one a line, and start any other line with #"))
}

/// What is verified of a result record.
#[derive(Deserialize)]
struct Claim {
    moves: Option<Vec<String>>,
    cost: Option<Cost>,
    value: Option<f64>,
}

fn within(
    (cost, total): (Cost, SolutionValue),
    limits: Limits,
) -> Result<(Cost, SolutionValue), String> {
    let missed = limits.value.filter(|&limit| total.misses(limit));
    match (limits.cost.filter(|&limit| cost > limit), missed) {
        (Some(limit), _) => Err(format!("it costs {cost}, above the limit of {limit}")),
        (_, Some(limit)) => Err(format!("its value is {total}, worse than the limit of {limit}")),
        _ => Ok((cost, total)),
    }
}

fn replay(
    puzzle: &dyn ErasedPuzzle,
    whole: &str,
    answer: &str,
) -> Result<(Cost, SolutionValue), String> {
    // A move's name may hold what is otherwise a comment or a separator.
    let uncommented = whole.split('#').next().unwrap_or(whole);
    let is_record = whole.starts_with('{') && puzzle.verify(whole).is_err();
    let mut readings = [whole, uncommented].into_iter().filter(|_| !is_record);
    if let Some(line) = readings.find(|line| puzzle.can_read(line)) {
        return puzzle.verify(line);
    }
    if answer.starts_with('{') {
        let claim: Claim = serde_json::from_str(whole).map_err(|error| error.to_string())?;
        let moves = claim.moves.ok_or("the record has no moves")?;
        let (cost, total) = puzzle.verify(&moves.join(" "))?;
        // Another solver may have rounded each move's value to nine decimals.
        let rounding = |value: f64| 1e-9 * moves.len() as f64 + 1e-12 * value.abs();
        // Only a value means the same in every version of a puzzle.
        return match (claim.value.zip(total.value()), claim.cost) {
            (Some((claimed, value)), _) if (claimed - value).abs() > rounding(value) => {
                Err(format!("its value is {value}, not {claimed}"))
            }
            (None, Some(claimed)) if claimed != cost => {
                Err(format!("it costs {cost}, not {claimed}"))
            }
            _ => Ok((cost, total)),
        };
    }
    // An apostrophe that closes no quotation is part of the last move, as in `R'`.
    let answer = match whole.split_once(answer) {
        Some((before, after)) if after.starts_with('\'') && !before.ends_with('\'') => uncommented,
        _ => answer,
    };
    puzzle.verify(answer).map_err(|cause| {
        match serde_json::from_value::<Status>(answer.to_lowercase().into()) {
            Ok(status) => format!("`{status}` is no solution"),
            Err(_) => cause,
        }
    })
}
