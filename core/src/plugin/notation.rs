//! How moves and answers are written.

use crate::{Puzzle, rules::outlined, wording::quoted};

/// The written form of a puzzle's moves. The defaults write each action's `Debug` form, with
/// spaces between.
pub trait Notation: Puzzle {
    /// The name of `action`, played in `state`.
    fn move_name(&self, _state: &Self::State, action: Self::Action) -> String {
        format!("{action:?}")
    }

    /// The names of a solution's moves, for the result record.
    fn move_names(&self, actions: &[Self::Action]) -> Vec<String> {
        let (mut state, mut names) = (self.start(), Vec::with_capacity(actions.len()));
        for &action in actions {
            names.push(self.move_name(&state, action));
            outlined::apply(self, &mut state, action);
        }
        names
    }

    /// A solution as one line of text.
    fn write_answer(&self, actions: &[Self::Action]) -> String {
        with_spaces(self.move_names(actions))
    }

    /// The moves in a line from [`write_answer`](Self::write_answer), or from another solver.
    /// It also gets the names of a record's moves, with spaces between.
    ///
    /// The default takes the name of an open move at each step. Failing that, it allows for other
    /// letter case, and for other separators between and within names: `(1,2)` for `(1, 2)`.
    fn read_answer(&self, line: &str) -> Result<Vec<Self::Action>, String> {
        let (mut state, mut actions) = (self.start(), Vec::new());
        let mut unread = Unread::new(line);
        while unread.has_more() {
            let legal = outlined::legal_actions(self, &state);
            let legal = legal.as_slice();
            let name_at = |place: usize| self.move_name(&state, legal[place]);
            if let Some(place) = unread.take_move(legal.len(), &name_at)? {
                outlined::apply(self, &mut state, legal[place]);
                actions.push(legal[place]);
            }
        }
        Ok(actions)
    }

    /// What `state`, which is no goal, lacks to be one. `verify` says this of an answer that ends there.
    fn unmet_goal(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// The input for an instance that starts in `state`, in the form that `PuzzleSpec::write` gives.
    fn write_start(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// Appends `state` as numbers, equally many for every state and the same for equal ones. A learned
    /// heuristic gets these. The default, none, says that the puzzle has no such form.
    fn write_numbers(&self, _state: &Self::State, _numbers: &mut Vec<i32>) {}

    /// Whether the game's rules let another solver play `action` in `state`. Override this where
    /// [`legal_actions`](Puzzle::legal_actions) leaves out moves that are legal but useless.
    fn allows(&self, state: &Self::State, action: Self::Action) -> bool {
        outlined::legal_actions(self, state).any(|open| open == action)
    }
}

fn with_spaces(names: Vec<String>) -> String {
    names.join(" ")
}

/// What is left of an answer.
struct Unread<'a> {
    rest: &'a str,
    moves_read: usize,
}

impl<'a> Unread<'a> {
    fn new(line: &'a str) -> Self {
        Self { rest: line.trim(), moves_read: 0 }
    }

    fn has_more(&self) -> bool {
        !self.rest.is_empty()
    }

    /// Takes the name that fits best among `count` moves, and gives its place. Failing that, it takes
    /// a separator.
    fn take_move(
        &mut self,
        count: usize,
        name_at: &dyn Fn(usize) -> String,
    ) -> Result<Option<usize>, String> {
        let rest = self.rest;
        let matches = (0..count).filter_map(|place| Some((fit(rest, &name_at(place))?, place)));
        if let Some(((_, length), place)) = matches.reduce(|a, b| if b.0 > a.0 { b } else { a }) {
            self.rest = rest[length..].trim_start();
            self.moves_read += 1;
            return Ok(Some(place));
        }
        self.rest = rest.strip_prefix(is_separator).ok_or_else(|| {
            let name = quoted(words(rest).next().unwrap_or(rest));
            format!("move {}, {name}, is not legal", self.moves_read + 1)
        })?;
        Ok(None)
    }
}

/// What people put between moves, and between the parts of one.
fn is_separator(character: char) -> bool {
    character.is_whitespace() || ",;|[]\"'".contains(character)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// How closely `text` begins with `name`, and the length of that beginning. Higher is better.
fn fit(text: &str, name: &str) -> Option<(u8, usize)> {
    let ends_at = |length: usize| text[length..].chars().next().is_none_or(is_separator);
    if !name.is_empty() && text.starts_with(name) && ends_at(name.len()) {
        return Some((2, name.len()));
    }
    let (mut length, mut is_same_case) = (0, true);
    for cell in words(name) {
        let start = text.len() - text[length..].trim_start_matches(is_separator).len();
        let typed = text.get(start..start + cell.len())?;
        (length, is_same_case) = (start + cell.len(), is_same_case && typed == cell);
        typed.eq_ignore_ascii_case(cell).then_some(())?;
        ends_at(length).then_some(())?;
    }
    (length > 0).then_some((u8::from(is_same_case), length))
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use super::*;

    /// Any of the moves, at any time.
    struct Free<A>(Vec<A>);

    impl<A: crate::Action> Puzzle for Free<A> {
        type State = ();
        type Action = A;

        fn start(&self) {}

        fn is_goal(&self, (): &()) -> bool {
            true
        }

        fn actions(&self, (): &()) -> impl Iterator<Item = A> {
            self.0.iter().copied()
        }

        fn apply(&self, (): &mut (), _: A) {}
    }

    impl<A: crate::Action> Notation for Free<A> {}

    fn assert_read_back<A: crate::Action + Debug>(moves: &[A]) {
        let puzzle = Free(moves.to_vec());
        let pairs = moves.iter().flat_map(|&first| moves.iter().flat_map(move |&it| [first, it]));
        let answer: Vec<A> = pairs.collect();
        assert_eq!(puzzle.read_answer(&puzzle.write_answer(&answer)), Ok(answer));
    }

    #[test]
    fn the_default_reads_back_what_it_prints() {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        enum Move {
            Pour { from: u8, to: u8 },
            Fill(u8),
            Wait,
        }
        assert_read_back(&[(1, 2), (1, -2), (12, 1)]);
        assert_read_back(&[[1, 2], [2, 1]]);
        assert_read_back(&['a', 'A', ',', ' ', '\'', '#', 'é']);
        assert_read_back(&["a", "a b", "b", ""]);
        assert_read_back(&[None, Some(('x', true))]);
        assert_read_back(&[Move::Pour { from: 0, to: 1 }, Move::Fill(1), Move::Wait]);
    }

    #[test]
    fn the_default_reads_moves_as_people_type_them() {
        let pairs = Free(vec![(1, 2), (12, 1)]);
        assert_eq!(pairs.read_answer("[(1,2), (12;1)]"), Ok(vec![(1, 2), (12, 1)]));
        assert_eq!(pairs.read_answer("(1, 2) (1, 3)"), Err("move 2, `(1`, is not legal".into()));
        assert_eq!(Free(vec!['a', 'A', 'b']).read_answer("A,a B"), Ok(vec!['A', 'a', 'b']));
    }
}
