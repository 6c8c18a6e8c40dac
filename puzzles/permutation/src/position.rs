//! An instance.

use crate::{algorithm::Step, definition::Definition};

/// A position as it was read.
#[derive(Clone, Debug)]
pub struct Position {
    /// The colour on each slot's first sticker.
    pub(crate) colours: Vec<u8>,
    /// The moves that led to it, if they are known.
    pub(crate) scramble: Option<Vec<Step>>,
    pub(crate) name: String,
}

impl Position {
    pub(crate) fn after(definition: &Definition, steps: Vec<Step>) -> Self {
        let layout = &definition.layout;
        let mut colours = definition.effect(&steps).rearranged(&layout.spread(&layout.solved));
        colours.truncate(layout.solved.len());
        Self { colours, scramble: Some(steps), name: String::new() }
    }

    pub(crate) fn solved(definition: &Definition) -> Self {
        Self { colours: definition.layout.solved.clone(), scramble: None, name: String::new() }
    }

    /// A `Scramble` block.
    pub(crate) fn as_block(&self, definition: &Definition) -> String {
        let name = if self.name.is_empty() { "position" } else { &self.name };
        let mut text = format!("Scramble {name}\n");
        for set in &definition.layout.sets {
            let is_solved =
                self.colours[set.slots.clone()] == definition.layout.solved[set.slots.clone()];
            if is_solved && definition.centres().is_some_and(|it| it.slots == set.slots) {
                continue;
            }
            let all = set.occupants(&self.colours);
            let (numbers, orientations): (Vec<_>, Vec<_>) =
                all.map(|it| ((it.number + 1).to_string(), it.orientation.to_string())).unzip();
            text += &format!("{}\n{}\n{}\n", set.name, numbers.join(" "), orientations.join(" "));
        }
        text + "End\n"
    }
}
