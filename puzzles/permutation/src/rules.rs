//! The rules.

use std::sync::Arc;

use statewalk_core::{Backward, Group, Packing, Pieces, Puzzle, Solvability, State, Symmetry};

use crate::{
    actions::Metric, definition::Definition, goal::Goal, model::Model, position::Position,
};

/// The state of a puzzle with up to 32 pieces and 64 stickers. A move is a vector shuffle.
pub type Small = [u8; Model::SMALL_STICKERS];
/// The state of any puzzle.
pub type Large = Vec<u8>;

/// The colour of each sticker: [`Small`] or [`Large`].
pub trait Stickers: State + Ord + AsRef<[u8]> + AsMut<[u8]> + storage::Storage {}

impl Stickers for Small {}
impl Stickers for Large {}

mod storage {
    use super::{Large, Model, Small, State};

    pub trait Storage {
        /// The first sticker of each slot.
        type Packed: State + AsRef<[u8]>;
        const NAME: &str;

        fn fits(model: &Model) -> bool;
        fn of(colours: &[u8]) -> Self;
        fn packed(&self, slots: usize) -> Self::Packed;
        fn play(&mut self, model: &Model, action: usize);
    }

    impl Storage for Small {
        type Packed = [u8; Model::SMALL_SLOTS];
        const NAME: &str = "small";

        fn fits(model: &Model) -> bool {
            model.is_small()
        }

        fn of(colours: &[u8]) -> Self {
            std::array::from_fn(|sticker| colours.get(sticker).copied().unwrap_or(0))
        }

        /// The further stickers that come along follow from the first ones.
        #[inline(always)]
        fn packed(&self, _: usize) -> Self::Packed {
            std::array::from_fn(|sticker| self[sticker])
        }

        #[inline(always)]
        fn play(&mut self, model: &Model, action: usize) {
            model.shuffles[action].apply(self);
        }
    }

    impl Storage for Large {
        type Packed = Box<[u8]>;
        const NAME: &str = "large";

        fn fits(_: &Model) -> bool {
            true
        }

        fn of(colours: &[u8]) -> Self {
            colours.to_vec()
        }

        fn packed(&self, slots: usize) -> Box<[u8]> {
            self[..slots].into()
        }

        #[inline(always)]
        fn play(&mut self, model: &Model, action: usize) {
            let colours = &mut self[..];
            model.swaps[action].iter().for_each(|&[a, b]| colours.swap(a.into(), b.into()));
        }
    }
}

/// A position of a permutation puzzle. An action is the number of a move's power.
pub struct Scrambled<S> {
    pub(crate) model: Arc<Model>,
    /// Unless the goal is the solved puzzle. `model` is then one of those that this has.
    pub(crate) partial_goal: Option<Arc<Goal>>,
    /// The colours of the position as it was read, which `start` may rename or merge.
    pub(crate) given: Vec<u8>,
    start: S,
    pub(crate) goal: S,
    /// The solved puzzle held in other ways, where the moves can turn it round.
    pub(crate) further_goals: Vec<S>,
    solvability: Solvability,
}

impl<S: Stickers> Scrambled<S> {
    /// The puzzle with this .tws or KPuzzle text after `scramble`, in the half-turn metric.
    pub fn new(definition: &str, scramble: &str) -> Result<Self, String> {
        let definition = Definition::read(definition).map_err(|error| error.to_string())?;
        let position = Position::after(&definition, definition.names.parse(scramble)?);
        let model = Model::new(definition, Metric::HalfTurn, &[]).map_err(|error| error.message)?;
        S::fits(&model).then_some(()).ok_or("this puzzle needs the state `Large`")?;
        Ok(Self::at(&Arc::new(model), &position))
    }

    pub(crate) fn at(model: &Arc<Model>, position: &Position) -> Self {
        let (start, solvability) = model.start(position);
        Self::starting(model, position, &start, solvability)
    }

    pub(crate) fn toward(goal: &Arc<Goal>, position: &Position) -> Self {
        let (model, start, solvability) = goal.start(position);
        let partial_goal = Some(goal.clone());
        Self { partial_goal, ..Self::starting(model, position, &start, solvability) }
    }

    fn starting(
        model: &Arc<Model>,
        position: &Position,
        start: &[u8],
        solvability: Solvability,
    ) -> Self {
        let layout = &model.definition.layout;
        let solved = layout.spread(&layout.solved);
        let (goal, mut further_goals) = (S::of(&solved), Vec::new());
        for rotation in &model.goals[1..] {
            // A partial goal may look the same from several sides.
            let turned = S::of(&rotation.rearranged(&solved));
            if turned != goal && !further_goals.contains(&turned) {
                further_goals.push(turned);
            }
        }
        Self {
            model: model.clone(),
            partial_goal: None,
            given: position.colours.clone(),
            start: S::of(&layout.spread(start)),
            goal,
            further_goals,
            solvability,
        }
    }

    /// The definition with all its pieces, whatever the goal.
    pub(crate) fn whole(&self) -> &Definition {
        &self.partial_goal.as_ref().map_or(&self.model, |goal| &goal.whole).definition
    }
}

impl<S: Stickers> Puzzle for Scrambled<S> {
    type State = S;
    type Action = u16;

    fn start(&self) -> S {
        self.start.clone()
    }

    #[inline(always)]
    fn is_goal(&self, state: &S) -> bool {
        *state == self.goal || self.further_goals.contains(state)
    }

    #[inline(always)]
    fn actions(&self, _: &S) -> impl Iterator<Item = u16> {
        0..self.model.swaps.len() as u16
    }

    #[inline(always)]
    fn apply(&self, state: &mut S, action: u16) {
        state.play(&self.model, action.into());
    }

    fn undo(&self, action: u16) -> Option<u16> {
        Some(self.model.actions.inverses[usize::from(action)])
    }

    fn solvability(&self) -> Solvability {
        self.solvability
    }

    fn packing(&self) -> impl Packing<S> {
        self
    }

    fn backward(&self) -> Option<&impl Backward<S>> {
        Some(self)
    }

    fn pieces(&self) -> Option<&impl Pieces<S>> {
        (!self.model.pieces.is_empty()).then_some(self)
    }

    #[inline(always)]
    fn symmetry(&self) -> Option<&impl Symmetry<S>> {
        let holds = self.solvability == Solvability::Solvable || self.model.is_symmetric_everywhere;
        (holds && self.model.classes.is_some()).then_some(self)
    }

    fn group(&self) -> Option<&impl Group<S>> {
        self.model.has_group().then_some(self)
    }

    fn reference_state(&self) -> Option<S> {
        let layout = &self.model.definition.layout;
        let own_colour = |sticker| {
            let ((slot, turns), set) = (layout.place(sticker), layout.set_of(sticker));
            ((slot - set.slots.start) * set.orientations + turns) as u8
        };
        Some(S::of(&(0..layout.len()).map(own_colour).collect::<Vec<_>>()))
    }
}

impl<S: Stickers> Packing<S> for &Scrambled<S> {
    type Packed = S::Packed;

    #[inline(always)]
    fn pack(&self, state: &S) -> S::Packed {
        state.packed(self.model.definition.layout.solved.len())
    }

    fn unpack(&self, packed: &S::Packed) -> S {
        let mut state = self.goal.clone();
        self.model.definition.layout.spread_to(packed.as_ref(), state.as_mut());
        state
    }
}
