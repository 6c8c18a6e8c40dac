//! All that the positions of one puzzle share.

use std::sync::{Arc, OnceLock};

use statewalk_core::{
    Solvability, group::MoveGroup, group::Permutation, plugin::KeyError, simd::Shuffle,
};

use crate::{
    actions::{Actions, Metric},
    classes::Classes,
    definition::Definition,
    orientations,
    position::Position,
    reach::Reach,
    stickers::{Layout, Occupant, Set},
    symmetries,
};

pub struct Model {
    pub(crate) definition: Definition,
    pub(crate) actions: Actions,
    /// The ways in which it may be held when it is solved, with the identity first.
    pub(crate) rotations: Vec<Permutation>,
    /// Those of them that the actions can bring about.
    pub(crate) goals: Vec<Permutation>,
    /// All slots, or all but the centres if no action moves those. Searches then ignore them.
    pub(crate) slots_in_play: usize,
    pub(crate) classes: Option<Classes>,
    /// Whether `classes` hold for positions that cannot be solved, too.
    pub(crate) is_symmetric_everywhere: bool,
    reach: Reach,
    symmetries: Vec<Permutation>,
    group: OnceLock<Arc<MoveGroup>>,
    /// Tables are cached under it.
    pub(crate) digest: u128,
    /// For each action, if the puzzle [is small](Self::is_small).
    pub(crate) shuffles: Vec<Shuffle>,
    /// For each action, swaps of stickers that have its effect.
    pub(crate) swaps: Vec<Vec<[u16; 2]>>,
    /// For each set in play and each colour, the number of its piece. Empty unless the pieces can be
    /// told apart.
    pub(crate) pieces: Vec<Vec<u8>>,
    /// [`Layout::homes`], which are the colours of its group.
    pub(crate) homes: Vec<Vec<u16>>,
}

impl Model {
    pub(crate) const SMALL_STICKERS: usize = 64;
    pub(crate) const SMALL_SLOTS: usize = 32;
    const MAX_PIECES: usize = 256;

    pub(crate) fn new(
        definition: Definition,
        metric: Metric,
        moves: &[String],
    ) -> Result<Self, KeyError> {
        let (layout, actions) = (&definition.layout, Actions::new(&definition, metric, moves)?);
        let reach = Reach::new(layout, &actions);
        let rotations = orientations::rotations(&definition);
        let is_within_reach = |rotation: &&Permutation| {
            let turned = rotation.rearranged(&layout.spread(&layout.solved));
            rotation.is_identity() || reach.of(layout, &actions, &turned) != Solvability::Unsolvable
        };
        let goals: Vec<_> = rotations.iter().filter(is_within_reach).cloned().collect();

        let is_still = |slot| actions.generator_effects().all(|it| usize::from(it[slot]) == slot);
        let still_centres = definition.centres().filter(|set| set.slots.clone().all(is_still));
        let slots_in_play = still_centres.map_or(layout.solved.len(), |set| set.slots.start);

        let (mut group, is_symmetric_everywhere) =
            symmetries::find(&definition, &actions, Classes::most(layout));
        group.retain(|symmetry| goals.iter().all(|goal| goals.contains(&goal.within(symmetry))));
        // A position is as far from the goals as its inverse, if every goal has the same moves.
        let keeps_actions = |goal: &Permutation| {
            actions.generator_effects().all(|it| actions.find(&it.within(goal)).is_some())
        };
        let merges_inverses =
            layout.sets.iter().all(Set::has_distinct_stickers) && goals.iter().all(keeps_actions);

        let mut model = Self {
            digest: digest(layout, slots_in_play, [&actions.effects, &goals, &group]),
            classes: Classes::new(layout, slots_in_play, group.clone(), merges_inverses),
            symmetries: group,
            group: OnceLock::new(),
            shuffles: Vec::new(),
            swaps: actions.effects.iter().map(swaps).collect(),
            pieces: Vec::new(),
            homes: layout.homes(),
            definition,
            actions,
            rotations,
            goals,
            slots_in_play,
            is_symmetric_everywhere,
            reach,
        };
        model.pieces = model.numbered_pieces();
        if model.is_small() {
            model.shuffles = model.actions.effects.iter().map(shuffle).collect();
        }
        Ok(model)
    }

    pub(crate) fn is_small(&self) -> bool {
        let layout = &self.definition.layout;
        layout.len() <= Self::SMALL_STICKERS && layout.solved.len() <= Self::SMALL_SLOTS
    }

    /// Whether the actions are few enough for core to keep them again, as a [group](Self::group).
    pub(crate) fn has_group(&self) -> bool {
        self.actions.effects.len() * self.definition.layout.len() <= 1 << 21
    }

    pub(crate) fn group(&self) -> &Arc<MoveGroup> {
        self.group.get_or_init(|| {
            let layout = &self.definition.layout;
            let goal = layout.global_colours(&layout.spread(&layout.solved));
            let group = MoveGroup::new(self.actions.effects.clone(), goal);
            Arc::new(group.expect("powers come in pairs").with_symmetries(self.symmetries.clone()))
        })
    }

    pub(crate) fn sets_in_play(&self) -> impl Iterator<Item = &Set> {
        self.definition.layout.sets.iter().filter(|set| set.slots.start < self.slots_in_play)
    }

    fn numbered_pieces(&self) -> Vec<Vec<u8>> {
        let (mut pieces, mut count) = (Vec::new(), 0);
        for set in self.sets_in_play() {
            let piece = |it: &Occupant| {
                count += usize::from(it.orientation == 0);
                (count - 1) as u8
            };
            pieces.push(set.colours.iter().map(piece).collect());
        }
        if count == self.slots_in_play && count <= Self::MAX_PIECES { pieces } else { Vec::new() }
    }

    /// Whether the actions can take these colours, as they are, to the solved position.
    pub(crate) fn solvability(&self, colours: &[u8]) -> Solvability {
        self.reach.of(&self.definition.layout, &self.actions, colours)
    }

    /// The colours with which a search of `position` starts, and whether it can succeed.
    pub(crate) fn start(&self, position: &Position) -> (Vec<u8>, Solvability) {
        let is_action = |&(number, count): &(usize, i32)| {
            let effect = &self.definition.moves[number].effect;
            self.actions.find(effect).or_else(|| self.actions.find(&effect.power(count))).is_some()
        };
        if position.scramble.as_ref().is_some_and(|steps| steps.iter().all(is_action)) {
            return (position.colours.clone(), Solvability::Solvable);
        }
        let (layout, still) = (&self.definition.layout, self.slots_in_play..);
        let mut first = None;
        for rotation in &self.rotations {
            let colours = orientations::recoloured(layout, &position.colours, rotation);
            if colours[still.clone()] != layout.solved[still.clone()] {
                continue;
            }
            match self.solvability(&colours) {
                Solvability::Unsolvable => first = first.or(Some(colours)),
                solvability => return (colours, solvability),
            }
        }
        (first.unwrap_or_else(|| position.colours.clone()), Solvability::Unsolvable)
    }
}

fn swaps(effect: &Permutation) -> Vec<[u16; 2]> {
    let cycles = effect.cycles();
    let mut swaps: Vec<_> =
        cycles.iter().flat_map(|cycle| cycle.windows(2).map(|it| [it[0], it[1]])).collect();
    swaps.shrink_to_fit();
    swaps
}

fn shuffle(effect: &Permutation) -> Shuffle {
    Shuffle::new(std::array::from_fn(|at| effect.0.get(at).map_or(at as u8, |&it| it as u8)))
}

/// FNV-1a of all that a table depends on: the pieces, and the lists of actions, goals and
/// symmetries. Each list follows its length, so that no two puzzles give the same numbers.
fn digest(layout: &Layout, slots_in_play: usize, lists: [&[Permutation]; 3]) -> u128 {
    let mut hash: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    let mut add = |number: usize| {
        for byte in (number as u16).to_le_bytes() {
            hash = (hash ^ u128::from(byte)).wrapping_mul(1 << 88 | 0x13b);
        }
    };
    add(slots_in_play);
    add(layout.sets.len());
    for set in &layout.sets {
        add(set.slots.len());
        add(set.orientations);
    }
    layout.spread(&layout.solved).into_iter().for_each(|colour| add(colour.into()));
    for list in lists {
        add(list.len());
        list.iter().flat_map(|it| &it.0).for_each(|&sticker| add(sticker.into()));
    }
    hash
}
