//! What a partial goal tells apart.
//!
//! Pieces that the goal does not tell apart become identical, and orientations that it does not ask
//! for are ignored. The goal is then the one solved position of a coarser puzzle.

use statewalk_input::quoted;

use crate::stickers::{Layout, Occupant};

#[derive(Clone, Debug)]
pub(crate) struct Mask {
    /// That of the coarser puzzle.
    pub(crate) layout: Layout,
    /// For each set, the coarser colour for each colour of the whole puzzle.
    colours: Vec<Vec<u8>>,
}

impl Mask {
    /// The mask that hides nothing.
    pub(crate) fn new(whole: &Layout) -> Self {
        let colours = whole.sets.iter().map(|set| (0..set.colours.len() as u8).collect());
        Self { layout: whole.clone(), colours: colours.collect() }
    }

    /// Asks for `pattern` in the slots of a set. The file counts its pieces from `first`.
    pub(crate) fn ask_for(
        &mut self,
        whole: &Layout,
        set_number: usize,
        pattern: &[Occupant],
        first: usize,
    ) -> Result<(), String> {
        let set = &whole.sets[set_number];
        let in_set = |cause| format!("in {}, {cause}", quoted(&set.name));
        let pieces: Vec<_> = set.occupants(&whole.solved).collect();
        let classes = classes(&pieces, pattern, first).map_err(in_set)?;

        let mut wanted = pattern.to_vec();
        for (slot, asked) in wanted.iter_mut().zip(pattern) {
            let members = pieces.iter().zip(&classes).filter(|it| *it.1 == asked.number);
            let mut periods = members.map(|(piece, _)| gcd(piece.period, asked.period));
            slot.period = periods.next().expect("a class has a piece for each of its slots");
            let is_alike = |it: &Occupant| it.number != asked.number || it.period == asked.period;
            if periods.any(|period| period != slot.period) || !pattern.iter().all(is_alike) {
                let rule = "pieces that may trade places must all have their orientation ignored";
                let remedy = "To keep two kinds apart, give each kind a number of its own";
                return Err(in_set(format!("{rule}, or none. {remedy}")));
            }
        }
        self.layout.set_solved(set_number, &wanted)?;

        let coarser = &self.layout.sets[set_number];
        let colour = |own: &Occupant| {
            let class = classes[pieces.iter().position(|it| it.number == own.number)?];
            let unturned = coarser.colours.iter().position(|it| it.number == class)?;
            Some(coarser.turned(unturned as u8, own.orientation))
        };
        let colours: Option<_> = set.colours.iter().map(colour).collect();
        self.colours[set_number] = colours.expect("every piece has a class");
        Ok(())
    }

    /// A position of the whole puzzle in the coarser colours.
    pub(crate) fn apply(&self, position: &[u8]) -> Vec<u8> {
        let colours = position.iter().enumerate();
        colours.map(|(slot, &colour)| self.colour(slot, colour)).collect()
    }

    fn colour(&self, slot: usize, colour: u8) -> u8 {
        self.colours[self.layout.set_number(slot)][usize::from(colour)]
    }

    /// A position of the whole puzzle that looks like `masked`. Pieces are at home where they can be.
    pub(crate) fn example(&self, whole: &Layout, masked: &[u8]) -> Option<Vec<u8>> {
        let mut position = whole.solved.clone();
        for set in &whole.sets {
            let placed = |home: usize, slot: usize| {
                let turned = (0..set.orientations).map(|it| set.turned(whole.solved[home], it));
                { turned }.find(|&colour| self.colour(slot, colour) == masked[slot])
            };
            let (at_home, away): (Vec<_>, Vec<_>) =
                set.slots.clone().partition(|&slot| placed(slot, slot).is_some());
            for slot in at_home {
                position[slot] = placed(slot, slot)?;
            }
            let mut unused = away.clone();
            for slot in away {
                let home = unused.iter().position(|&home| placed(home, slot).is_some())?;
                position[slot] = placed(unused.swap_remove(home), slot)?;
            }
        }
        Some(position)
    }
}

/// For each of the solved position's `pieces`, the number that stands for it in `pattern`.
///
/// A number names its piece. If it is repeated more often than there are such pieces, it names a
/// group instead, as in twsearch: the pieces that belong in those slots.
fn classes(pieces: &[Occupant], pattern: &[Occupant], first: usize) -> Result<Vec<usize>, String> {
    let count = |all: &[Occupant], number| all.iter().filter(|it| it.number == number).count();
    let is_group =
        |number| number != Occupant::ANY && count(pattern, number) > count(pieces, number).max(1);
    let is_named = |number| count(pattern, number) > 0 && !is_group(number);
    let split = |number: usize| {
        let number = number + first;
        format!("the pieces {number} are identical, so the pattern must treat them all alike")
    };

    let mut classes: Vec<usize> = Vec::new();
    for (piece, asked) in pieces.iter().zip(pattern) {
        if asked.number != Occupant::ANY && is_named(asked.number) {
            match count(pieces, asked.number) {
                0 => return Err(format!("there is no piece {}", asked.number + first)),
                supply if supply > count(pattern, asked.number) => return Err(split(asked.number)),
                _ => {}
            }
        }
        let class = match (is_named(piece.number), is_group(asked.number)) {
            (true, true) => {
                let (piece, group) = (piece.number + first, asked.number + first);
                return Err(format!(
                    "the piece {piece} is asked for alone, and also as one of the group {group}, \
                     in whose slots it belongs"
                ));
            }
            (true, false) => piece.number,
            (false, true) => asked.number,
            (false, false) => Occupant::ANY,
        };
        if pieces.iter().zip(&classes).any(|it| it.0.number == piece.number && *it.1 != class) {
            return Err(split(piece.number));
        }
        classes.push(class);
    }
    Ok(classes)
}

fn gcd(first: usize, second: usize) -> usize {
    if second == 0 { first } else { gcd(second, first % second) }
}
