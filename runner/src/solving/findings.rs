//! What an analysis finds, as text and as JSON.

use serde_json::{Map, Value, json};
use statewalk_core::{
    Cost, Status,
    analysis::{Count, Hardest, Questions},
    plugin::host::{Analysed, Instance, SolutionValue},
};
use statewalk_input::counted;

use super::{Record, Session};

/// What is known of one instance.
pub(crate) struct Findings {
    pub(crate) record: Record,
    count: Option<Count>,
    listed: Vec<(String, Cost, SolutionValue)>,
    has_slack: bool,
    first_moves: Vec<(String, Option<(Cost, SolutionValue)>)>,
}

impl Findings {
    pub(crate) fn new(
        session: &Session,
        name: String,
        instance: &Instance,
        questions: Questions,
    ) -> Self {
        let strategy = session.config.strategy_for_analysis();
        let has_slack = questions.slack.is_some();
        match session.ask(instance, |puzzle, setup| puzzle.analyse(strategy, setup, questions)) {
            Ok(Analysed { answer, count, listed, first_moves }) => {
                Self { record: Record::new(name, answer), count, listed, has_slack, first_moves }
            }
            Err(error) => {
                let record = Record::failed(name, error);
                Self { record, count: None, listed: Vec::new(), has_slack, first_moves: Vec::new() }
            }
        }
    }

    pub(crate) fn solutions(&self) -> impl Iterator<Item = &str> {
        self.listed.iter().map(|(line, ..)| line.as_str())
    }

    pub(crate) fn headline(&self) -> String {
        let record = &self.record;
        let mut parts = vec![match (record.solution_value(), record.bound()) {
            (Some(value), _) => format!("{} {value}", value.noun()),
            (None, Some(bound)) if record.stopped_by.is_some() => {
                format!("{} {} {bound}", bound.noun(), bound.side())
            }
            _ => record.status.to_string(),
        }];
        let count = self.count.as_ref().filter(|_| record.status == Status::Optimal);
        parts.extend(count.map(|count| match count.to_string().as_str() {
            "infinite" => "infinitely many optimal solutions".to_owned(),
            "1" => counted(1, "optimal solution"),
            count => format!("{count} optimal solutions"),
        }));
        if let Some((.., last)) = self.listed.last().filter(|_| self.has_slack) {
            let solutions = counted(self.listed.len(), "solution");
            parts.push(format!("{solutions} listed, the last with {} {last}", last.noun()));
        }
        parts.extend(record.stopped_by.map(|stop| match count {
            _ if self.has_slack => format!("stopped by {stop} before the list was complete"),
            Some(_) => format!("stopped by {stop} before the rest was known"),
            None => format!("stopped by {stop} before the solutions were counted"),
        }));
        format!("{}: {}", record.instance, parts.join(", "))
    }

    pub(crate) fn as_text(&self) -> String {
        let width =
            self.first_moves.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let lines = self.first_moves.iter().map(|(name, best)| match best {
            Some((cost, value)) if Some(*cost) == self.record.cost => {
                format!("\n  {name:width$}  {value}  best")
            }
            Some((_, value)) => format!("\n  {name:width$}  {value}"),
            None => format!("\n  {name:width$}  no solution"),
        });
        self.headline() + &lines.collect::<String>()
    }

    // Scripts rely on these fields: add, but never rename or remove.
    pub(crate) fn as_json(&self, has_list: bool) -> Value {
        let record = &self.record;
        let by_move = |field: fn((Cost, SolutionValue)) -> Value| -> Map<_, _> {
            let moves = self.first_moves.iter();
            moves.map(|(name, best)| (name.clone(), best.map_or(Value::Null, field))).collect()
        };
        let mut json = json!({
            "instance": record.instance,
            "status": record.status,
            "cost": record.cost,
            "optimal_solutions": self.count.as_ref().map(Count::to_string),
            "first_moves": by_move(|(cost, _)| cost.into()),
            "stopped_by": record.stopped_by,
            "expanded": record.expanded,
            "seconds": record.seconds,
        });
        if let Some(value) = record.value {
            json["value"] = value.into();
            json["first_move_values"] = by_move(|(_, value)| value.number().into()).into();
        }
        if has_list {
            json["solutions"] = self.solutions().collect();
            json["solution_costs"] = self.listed.iter().map(|&(_, cost, _)| cost).collect();
        }
        if has_list && record.value.is_some() {
            json["solution_values"] = self.listed.iter().map(|it| it.2.number()).collect();
        }
        if let Some(error) = &record.error {
            json["error"] = error.as_str().into();
        }
        json
    }
}

/// `slack`, if a user may ask for it.
pub(crate) fn checked_slack(slack: f64) -> Result<f64, String> {
    (slack >= 0.0).then_some(slack).ok_or_else(|| "the slack must be 0 or more".to_owned())
}

pub(crate) fn hardest_as_json(name: &str, hardest: &Hardest<Result<String, String>>) -> Value {
    let is_whole = hardest.stopped_by.is_none();
    let mut json = json!({
        "instance": name,
        "cost": hardest.cost,
        "hardest": Vec::from_iter(hardest.states.iter().map(|(Ok(text) | Err(text))| text)),
        "states": is_whole.then_some(hardest.reachable),
        "solvable_states": is_whole.then_some(hardest.solvable),
        "stopped_by": hardest.stopped_by,
    });
    if let Some(value) = hardest.value {
        json["value"] = value.into();
    }
    json
}
