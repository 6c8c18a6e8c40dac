//! Actions, facts and plans as text.

use statewalk_core::{
    Puzzle,
    plugin::{Description, Draw, Notation, Picture, counted, quoted},
};

use crate::{
    Facts, Task,
    lifted::{Named, Tuple, name_in},
    syntax::{Expression, find, normalised, parse},
};

/// "(stack a b)"
pub(crate) fn in_brackets<'a>(head: &str, rest: impl Iterator<Item = &'a str>) -> String {
    rest.fold(format!("({head}"), |text, word| text + " " + word) + ")"
}

impl Task {
    /// The name of one of the `declared`, followed by objects.
    fn spell<T>(&self, declared: &Named<T>, tuple: &[u32]) -> String {
        let objects = tuple[1..].iter().map(|&it| name_in(&self.instance.problem.objects, it));
        in_brackets(name_in(declared, tuple[0]), objects)
    }

    fn fact_name(&self, fact: u32) -> String {
        self.spell(&self.instance.domain.predicates, &self.ground.atoms[fact])
    }

    /// The action that `step` names, if it can be applied in `state`.
    fn read_step(&self, step: &Expression, state: &Facts) -> Result<u32, String> {
        let (domain, objects) = (&self.instance.domain, &self.instance.problem.objects);
        let Some([name, arguments @ ..]) = step.items.as_deref() else {
            return Err("is no action in brackets".to_owned());
        };
        let unknown =
            |error: statewalk_core::plugin::InputError| format!("has an {}", error.message);
        let mut tuple =
            Tuple::from_slice(&[find(&domain.schemas, "action", name).map_err(unknown)?]);
        let schema = &domain.schemas[tuple[0] as usize];
        if arguments.len() != schema.arity {
            return Err(format!("should have {}", counted(schema.arity, "argument")));
        }
        for (word, variable) in arguments.iter().zip(&schema.variables) {
            let object = find(objects, "object", word).map_err(unknown)?;
            if !domain.fits(&objects[object as usize], &variable.types) {
                let wanted = quoted(name_in(&domain.types, variable.types[0]));
                return Err(format!("has {}, which is no {wanted}", quoted(word.text)));
            }
            tuple.push(object);
        }
        let names = &self.ground.actions.names;
        let action =
            names.find_among(0..names.len(), &tuple).filter(|&it| self.is_applicable(state, it));
        action.ok_or_else(|| {
            match self.lack((&schema.precondition, &schema.variables), &tuple[1..], state) {
                Some(condition) => format!("lacks {condition}"),
                None => "has a cost to which the problem gives no value".to_owned(),
            }
        })
    }
}

/// The number of a step, such as `3:` or `0.001:`, or its duration, such as `[1]`. Planners print these.
fn is_timing(word: &str) -> bool {
    let number = word.strip_suffix(':').or_else(|| word.strip_prefix('[')?.strip_suffix(']'));
    number.is_some_and(|number| number.parse::<f64>().is_ok())
}

impl Notation for Task {
    fn move_name(&self, _: &Facts, action: u32) -> String {
        self.spell(&self.instance.domain.schemas, &self.ground.actions.names[action])
    }

    fn read_answer(&self, line: &str) -> Result<Vec<u32>, String> {
        let text = normalised(line).map_err(|error| error.message)?;
        let (mut state, mut actions) = (self.start(), Vec::new());
        for step in
            parse(&text).map_err(|error| error.message)?.iter().filter(|it| !is_timing(it.text))
        {
            let action = self.read_step(step, &state).map_err(|cause| {
                let shown: String =
                    step.text.chars().filter(|it| !it.is_control()).take(200).collect();
                format!("move {}, {shown}, {cause}", actions.len() + 1)
            })?;
            self.apply(&mut state, action);
            actions.push(action);
        }
        Ok(actions)
    }

    fn unmet_goal(&self, state: &Facts) -> Option<String> {
        let problem = &self.instance.problem;
        self.lack((&problem.goal, &problem.goal_variables), &[], state)
    }

    fn write_numbers(&self, state: &Facts, numbers: &mut Vec<i32>) {
        numbers.extend((0..self.ground.atoms.len()).map(|fact| i32::from(state.has(fact))));
    }

    fn allows(&self, state: &Facts, action: u32) -> bool {
        self.is_applicable(state, action)
    }
}

impl Draw for Task {
    fn draw(&self, state: &Facts) -> Picture {
        Picture::facts(state.iter().map(|fact| self.fact_name(fact)))
    }

    fn describe(&self, state: &Facts, action: u32) -> Option<Description> {
        let mut after = state.clone();
        self.apply(&mut after, action);
        let added = after.iter().filter(|&fact| !state.has(fact)).count();
        let deleted = state.iter().filter(|&fact| !after.has(fact)).count();
        Some(Description::new(format!("It adds {} and deletes {deleted}.", counted(added, "fact"))))
    }
}
