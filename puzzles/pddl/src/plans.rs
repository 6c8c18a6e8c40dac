//! Files of plans.

use statewalk_core::Cost;

/// What `solve` prints in place of a plan.
const STATUSES: [&str; 3] = ["unsolvable", "unknown", "exceeds-max-cost"];

/// A plan as planners write it, and as the validator VAL reads it.
pub(crate) fn print(moves: &[String], cost: Cost) -> String {
    moves.iter().map(|action| format!("{action}\n")).chain([format!("; cost = {cost}")]).collect()
}

/// The plans in a file for so many `instances`, each as one line after the number of its first. Of several,
/// each ends with its cost. A file of records, or one without such ends, has one a line and gives none.
pub(crate) fn split(text: &str, instances: usize) -> Option<Vec<(usize, String)>> {
    let text = text.to_lowercase().replace("\r\n", "\n");
    let (mut plans, mut lines, mut has_costs) = (Vec::new(), Vec::new(), false);
    for (line, number) in text.split(['\n', '\r']).map(str::trim).zip(1..) {
        if line.starts_with('{') {
            return None;
        }
        let (code, comment) = line.split_once(';').unwrap_or((line, ""));
        if !code.is_empty() && !code.starts_with('#') {
            lines.push((number, code.trim_end()));
        }
        let is_cost = code.is_empty() && comment.trim_start().starts_with("cost =");
        has_costs |= is_cost;
        if instances > 1 && (is_cost || STATUSES.contains(&code)) {
            plans.push(joined(&std::mem::take(&mut lines), number));
        }
    }
    if instances == 1 || !lines.is_empty() {
        plans.push(joined(&lines, 1));
    }
    (has_costs || instances == 1).then_some(plans)
}

/// The `lines` of one plan, less a title above its first bracket. An empty plan is on the line `otherwise`.
fn joined(lines: &[(usize, &str)], otherwise: usize) -> (usize, String) {
    let first = lines.iter().position(|line| line.1.contains('(')).unwrap_or(0);
    let text = Vec::from_iter(lines[first..].iter().map(|line| line.1)).join(" ");
    (lines.get(first).map_or(otherwise, |line| line.0), text)
}
