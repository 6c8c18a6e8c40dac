//! A solution as a sequence of steps, in the form that all three outputs draw.

use statewalk_core::{
    Status, Stop,
    plugin::{
        Form, Picture, Place,
        host::{ErasedPuzzle, Replay, SolutionValue},
        rounded,
    },
};

use super::{facts::Facts, grids::Grids};
use crate::{output::printable, solving::Record};

/// Beyond so many moves, only every so many are drawn.
const MAX_PICTURES: usize = 50_000;
/// The same for the stills of a filmstrip or a terminal.
pub(crate) const MAX_STILLS: usize = 2000;
const MAX_CELLS: usize = 4_000_000;

#[cfg_attr(not(feature = "pictures"), expect(dead_code))]
pub(crate) struct Film {
    pub(super) title: String,
    /// Why there are no moves, or how they are shown.
    pub(super) remark: Option<String>,
    /// What to try next.
    pub(super) hint: Option<String>,
    pub(super) moves: usize,
    /// The first is the start.
    pub(super) steps: Vec<Step>,
    pub(super) scene: Scene,
    /// Whether one picture serves all steps.
    pub(super) is_overview: bool,
    /// Whether a move is shown on the picture before it.
    pub(super) shows_before: bool,
}

#[derive(Default)]
#[cfg_attr(not(feature = "pictures"), expect(dead_code))]
pub(super) struct Step {
    /// "start" or "move 3: U"
    pub(super) heading: String,
    /// "Tile 8 slides down. Cost so far: 3." It is empty unless the step is a move.
    pub(super) caption: String,
    /// The cells that the move affects, if the puzzle says so.
    pub(super) marks: Option<Vec<Place>>,
    pub(super) is_move: bool,
}

/// The states of all steps.
pub(super) enum Scene {
    Grids(Grids),
    /// The lines of each.
    Texts(Vec<Vec<String>>),
    Facts(Facts),
}

impl Scene {
    fn new(first: Picture) -> Self {
        let mut scene = match first.form {
            Form::Grid => Self::Grids(Grids::like(&first)),
            Form::Text => Self::Texts(Vec::new()),
            Form::Facts => Self::Facts(Facts::default()),
        };
        scene.add(first);
        scene
    }

    fn add(&mut self, picture: Picture) {
        let lines = |picture: Picture| picture.rows.into_iter().flatten().map(|cell| cell.label);
        match self {
            Self::Grids(grids) => grids.add(picture),
            Self::Texts(texts) => texts.push(lines(picture).map(|it| printable(&it)).collect()),
            Self::Facts(facts) => facts.add(lines(picture)),
        }
    }
}

impl Film {
    /// Plays the record's answer, and draws each state or the one picture of it all.
    pub(crate) fn shoot(puzzle: &dyn ErasedPuzzle, record: &Record) -> Result<Self, String> {
        let mut replay = Replay::new(puzzle, record.answer.as_deref())?;
        let moves = record.moves.as_ref().map_or(0, Vec::len);
        let mut overview = if moves > 0 { replay.overview() } else { None };
        let is_overview = overview.is_some();
        let trail = overview.as_mut().map(|it| std::mem::take(&mut it.steps));
        let mut trail = trail.into_iter().flatten();
        let mut scene = Scene::new(overview.unwrap_or_else(|| replay.picture()));
        // What a move adds and deletes is known only from the state just before it.
        let has_facts = matches!(scene, Scene::Facts(_));
        let stride = if has_facts { 1 } else { moves.div_ceil(MAX_PICTURES) };

        let mut steps = vec![Step { heading: "start".to_owned(), ..Step::default() }];
        let (mut total, mut shows_before, mut lacks_end) = (None, false, false);
        for number in 1..=moves {
            let is_drawn = number.is_multiple_of(stride) || number == moves;
            let Some(played) = replay.next() else { break };
            let (so_far, on_trail) = (*total.insert(sum(total, played.worth)), trail.next());
            if !is_drawn {
                continue;
            }
            let (sentence, cells, is_before) = (played.description)
                .map_or_else(Default::default, |it| (it.sentence, it.cells, it.is_shown_before));
            lacks_end = is_before && !is_overview && matches!(scene, Scene::Grids(_));
            shows_before |= lacks_end;
            if !is_overview {
                scene.add(if lacks_end { replay.picture_before() } else { replay.picture() });
            }
            let tally = match record.solution_value() {
                Some(value) if number == moves => final_tally(value, replay.bonus()),
                _ => running_tally(so_far),
            };
            steps.push(Step {
                heading: printable(&format!("move {number}: {}", played.name)),
                caption: printable(format!("{sentence} {tally}").trim()),
                marks: if is_overview { Some(on_trail.unwrap_or_default()) } else { cells },
                is_move: true,
            });
        }
        if lacks_end {
            scene.add(replay.picture());
            steps.push(Step { heading: "end".to_owned(), ..Step::default() });
        }

        let value = record.solution_value().map(|it| format!(", {} {it}", it.noun()));
        let title = format!("{}: {}{}", record.instance, record.status, value.unwrap_or_default());
        let remark = match moves {
            0 => Some(why_no_moves(record)),
            _ => shows_before.then(|| "Each move is shown on the board before it.".to_owned()),
        };
        let (title, hint) = (printable(&title), record.hint.as_deref().map(printable));
        Ok(Self { title, remark, hint, moves, steps, scene, is_overview, shows_before })
    }

    /// The numbers of about `most` steps at even intervals, with the first and the last.
    pub(super) fn sample(&self, most: usize) -> Vec<usize> {
        let most = match &self.scene {
            Scene::Grids(it) if !self.is_overview => (MAX_CELLS / it.size()).clamp(1, most),
            _ => most,
        };
        let last = self.steps.len() - 1;
        (0..last).step_by(last.div_ceil(most).max(1)).chain([last]).collect()
    }

    /// The title of these steps, which says so if they are not all.
    pub(super) fn title_of<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> String {
        match steps.into_iter().filter(|step| step.is_move).count() {
            shown if shown == self.moves => self.title.clone(),
            shown => format!("{} ({shown} of the {} moves)", self.title, self.moves),
        }
    }
}

impl Step {
    /// The heading and the caption as one line.
    pub(super) fn line(&self) -> String {
        match self.caption.is_empty() {
            true => self.heading.clone(),
            false => format!("{}. {}", self.heading, self.caption),
        }
    }
}

fn sum(total: Option<SolutionValue>, worth: SolutionValue) -> SolutionValue {
    match (total, worth) {
        (None, _) => worth,
        (Some(SolutionValue::Cost(total)), SolutionValue::Cost(cost)) => {
            SolutionValue::Cost(total.saturating_add(cost))
        }
        (Some(total), _) => worth.with(total.number() + worth.number()),
    }
}

/// "Cost" and "12"
fn noun_and_number(value: SolutionValue) -> (&'static str, String) {
    match value {
        SolutionValue::Cost(cost) => ("Cost", cost.to_string()),
        SolutionValue::Value(value) => ("Value", rounded(value).to_string()),
        SolutionValue::Score(score) => ("Score", rounded(score).to_string()),
    }
}

fn running_tally(total: SolutionValue) -> String {
    match noun_and_number(total) {
        // A value such as a makespan is only known at the end.
        _ if total == SolutionValue::Value(0.0) => String::new(),
        (noun, number) => format!("{noun} so far: {number}."),
    }
}

fn final_tally(value: SolutionValue, bonus: f64) -> String {
    match noun_and_number(value) {
        (noun, number) if bonus == 0.0 || bonus == value.number() => {
            format!("{noun} in all: {number}.")
        }
        (noun, number) => format!("{noun} in all: {number}, with {} for the end.", rounded(bonus)),
    }
}

fn why_no_moves(record: &Record) -> String {
    let stopped = |cause: &str| {
        format!("The search {cause} before it found a solution. There may still be one.")
    };
    match (record.status, record.stopped_by) {
        (Status::Optimal | Status::Solved, _) => "The start is a goal already.".to_owned(),
        (Status::Unsolvable, _) => "This instance was proved to have no solution.".to_owned(),
        (Status::ExceedsMaxCost, _) => {
            "This instance was proved to have no solution within the limit on cost or value.".into()
        }
        (_, Some(Stop::Time)) => stopped("reached its time limit"),
        (_, Some(Stop::Memory)) => stopped("reached its memory limit"),
        (_, Some(Stop::Nodes)) => stopped("reached its limit on nodes"),
        (_, Some(Stop::Interrupt)) => stopped("was interrupted"),
        _ => stopped("ended"),
    }
}
