//! The sections of a problem.

use ahash::HashMap;
use statewalk_core::plugin::{InputError, quoted};

use super::{
    Definition, Expression,
    formulas::{NUMERIC, Scope, is_total_cost},
    names::{declare_objects, number, refusal},
};
use crate::lifted::{Domain, Formula, Named, Problem, Tuple, Types, name_in};

const SECTIONS: [&str; 7] =
    [":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"];

/// `note` gets the line and the text of each remark.
pub(super) fn read(
    definition: &Definition,
    domain: &Domain,
    note: &mut dyn FnMut(usize, String),
) -> Result<Problem, InputError> {
    definition.check_sections(&SECTIONS)?;
    for (section, _) in definition.all(":domain") {
        let [name] = section.operands("`(:domain NAME)`")?;
        if name.text != &*domain.name {
            let (named, real) = (quoted(name.text), quoted(&domain.name));
            note(
                name.line,
                format!("the problem names the domain {named}, and is read with {real}"),
            );
        }
    }
    let mut objects = domain.constants.clone();
    for (_, items) in definition.all(":objects") {
        declare_objects(&mut objects, &domain.types, items)?;
    }
    let mut problem = Problem {
        name: definition.name.into(),
        objects: Named::default(),
        init: Default::default(),
        values: Default::default(),
        goal: Formula::TRUE,
        goal_variables: Vec::new(),
        has_metric: has_metric(definition)?,
        text: definition.text.into(),
    };
    let mut scope = Scope::new(domain, &objects);
    let mut denied = HashMap::default();
    for item in definition.all(":init").flat_map(|(_, items)| items) {
        match item.as_form() {
            Some(("=", _)) => value(item, &scope, &mut problem)?,
            Some(("not", [atom])) => _ = denied.insert(scope.changed_atom(atom)?.ground(&[]), item),
            Some(("at", [_, atom])) if atom.items.is_some() => {
                return Err(refusal(item, "temporal planning"));
            }
            _ => {
                let atom = scope.changed_atom(item)?.ground(&[]);
                wrong_type(domain, &objects, &atom).into_iter().for_each(|it| note(item.line, it));
                problem.init.insert(atom);
            }
        }
    }
    if let Some(denial) = problem.init.iter().find_map(|atom| denied.get(atom)) {
        return Err(denial.error("the initial state also has this atom as true"));
    }
    let missing = || InputError::new(definition.line, "the problem has no `(:goal …)`");
    let [goal] = definition.one(":goal")?.ok_or_else(missing)?.operands("`(:goal CONDITION)`")?;
    problem.goal = scope.condition(goal, true)?;
    problem.goal_variables = scope.variables;
    Ok(Problem { objects, ..problem })
}

fn value(item: &Expression, scope: &Scope, problem: &mut Problem) -> Result<(), InputError> {
    let [function, value] = item.operands("`(= (FUNCTION OBJECTS) NUMBER)`")?;
    let value = number(value)?;
    if is_total_cost(function) {
        return Ok(());
    }
    match problem.values.insert(scope.function(function)?.ground(&[]), value) {
        Some(earlier) if earlier != value => {
            Err(item.error(format!("{} already has the value {earlier}", quoted(function.text))))
        }
        _ => Ok(()),
    }
}

/// Planners take such an atom as it is, but its arguments are most likely in the wrong order.
fn wrong_type(domain: &Domain, objects: &Named<Types>, atom: &Tuple) -> Option<String> {
    let mut arguments = atom[1..].iter().zip(&domain.predicates[atom[0] as usize].parameters);
    let (&object, types) =
        arguments.find(|(it, types)| !domain.fits(&objects[**it as usize], types))?;
    Some(format!(
        "{} is no {}, which {} takes there",
        quoted(name_in(objects, object)),
        quoted(name_in(&domain.types, types[0])),
        quoted(name_in(&domain.predicates, atom[0]))
    ))
}

fn has_metric(definition: &Definition) -> Result<bool, InputError> {
    let Some(section) = definition.one(":metric")? else { return Ok(false) };
    let [direction, measure] = section.operands("`(:metric minimize (total-cost))`")?;
    let is_length =
        matches!(measure.as_form(), Some(("total-time", []))) || measure.text == "total-time";
    if direction.text == "minimize" && (is_length || is_total_cost(measure)) {
        return Ok(!is_length);
    }
    let cause =
        format!("any metric but `minimize (total-cost)` needs {NUMERIC}, which is not supported");
    Err(section.error(cause))
}
