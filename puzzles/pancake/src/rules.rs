//! The rules, the notation and the picture.

use std::fmt;

use statewalk_core::{
    Backward, FirstSolution, Packing, Piece, Pieces, Puzzle, Solvability, State, permutations,
    plugin::{Cell, Description, Draw, Notation, Picture},
};

use crate::MAX_SIZE;

/// The pancakes from the top, by their sizes from 0. The plate follows them, as the next size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stack(pub(crate) [u8; MAX_SIZE + 1]);

impl State for Stack {}

impl Stack {
    const FORGOTTEN: u8 = u8::MAX;

    fn sorted() -> Self {
        Self(std::array::from_fn(|place| place as u8))
    }

    /// Taking the stack by value lets a short flip keep it in registers.
    #[inline(never)]
    fn flipped(mut self, count: u8) -> Self {
        self.0[..count.into()].reverse();
        self
    }

    /// The size of what lies at `place`, counted from 0 at the top.
    #[inline(always)]
    pub fn at(&self, place: usize) -> u8 {
        self.0[place % (MAX_SIZE + 1)]
    }
}

/// Down to the last pancake that is out of place.
impl fmt::Debug for Stack {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let last = (0..MAX_SIZE).rfind(|&place| usize::from(self.at(place)) != place);
        self.0[..last.map_or(0, |place| place + 1)].fmt(formatter)
    }
}

/// A stack to sort. An action is the number of pancakes that are turned over.
#[derive(Clone, Debug)]
pub struct Pancakes {
    pub(crate) start: Stack,
    pub(crate) size: usize,
}

impl Pancakes {
    /// The stack with these pancakes, from the top. They are numbered from 0 or from 1.
    pub fn new(numbers: &[usize]) -> Result<Self, String> {
        let (size, first) = (numbers.len(), usize::from(!numbers.contains(&0)));
        if !(1..=MAX_SIZE).contains(&size) {
            return Err(format!("a stack has 1 to {MAX_SIZE} pancakes, but this has {size}"));
        }
        if let Some(missing) = (first..first + size).find(|it| !numbers.contains(it)) {
            let last = first + size - 1;
            return Err(format!(
                "this stack lacks {missing}: it needs each number from {first} to {last} once"
            ));
        }
        let mut start = Stack::sorted();
        start.0.iter_mut().zip(numbers).for_each(|(it, number)| *it = (number - first) as u8);
        Ok(Self { start, size })
    }
}

impl Puzzle for Pancakes {
    type State = Stack;
    type Action = u8;

    fn start(&self) -> Stack {
        self.start.clone()
    }

    fn is_goal(&self, stack: &Stack) -> bool {
        *stack == Stack::sorted()
    }

    #[inline(always)]
    fn actions(&self, _: &Stack) -> impl Iterator<Item = u8> {
        2..self.size as u8 + 1
    }

    #[inline(always)]
    fn apply(&self, stack: &mut Stack, count: u8) {
        let Some(spared) = 16u32.checked_sub(count.into()).filter(|_| count > 0) else {
            return *stack = stack.clone().flipped(count);
        };
        // Within two words this takes no branch.
        let top = stack.0.first_chunk_mut().expect("a stack is longer");
        let (bytes, turned) = (u128::from_le_bytes(*top), u128::MAX >> (8 * spared));
        *top = (bytes & !turned | bytes.swap_bytes() >> (8 * spared)).to_le_bytes();
    }

    fn undo(&self, count: u8) -> Option<u8> {
        Some(count)
    }

    fn solvability(&self) -> Solvability {
        Solvability::Solvable
    }

    fn packing(&self) -> impl Packing<Stack> {
        WithoutPlate(self.size)
    }

    fn backward(&self) -> Option<&impl Backward<Stack>> {
        Some(self)
    }

    fn first_solution(&self) -> Option<&impl FirstSolution<Stack, u8>> {
        Some(self)
    }

    fn pieces(&self) -> Option<&impl Pieces<Stack>> {
        Some(self)
    }
}

/// Stores so many pancakes.
struct WithoutPlate(usize);

impl Packing<Stack> for WithoutPlate {
    /// The top 16 places, and the rest of a taller stack.
    type Packed = (u128, Option<Box<[u8]>>);

    #[inline(always)]
    fn pack(&self, stack: &Stack) -> Self::Packed {
        let (top, rest) = stack.0.split_first_chunk().expect("a stack is longer");
        (u128::from_le_bytes(*top), self.0.checked_sub(17).map(|more| rest[..=more].into()))
    }

    #[inline(always)]
    fn unpack(&self, (top, rest): &Self::Packed) -> Stack {
        let mut stack = Stack::sorted();
        stack.0[..16].copy_from_slice(&top.to_le_bytes());
        rest.iter().for_each(|rest| stack.0[16..self.0].copy_from_slice(rest));
        stack
    }

    /// Two bits for each of the 13! stacks take 1.6 GB.
    #[inline(always)]
    fn ranks(&self) -> Option<usize> {
        (self.0 <= 13).then(|| permutations::count(self.0))
    }

    #[inline(always)]
    fn rank(&self, (top, _): &Self::Packed) -> usize {
        permutations::rank(self.0, |place| (top >> (8 * place)) as u8)
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> Option<Self::Packed> {
        Some((u128::from_le_bytes(permutations::unrank(rank)), None))
    }
}

impl Backward<Stack> for Pancakes {
    fn goals(&self) -> impl Iterator<Item = Stack> {
        std::iter::once(Stack::sorted())
    }

    fn rules_name(&self) -> Option<String> {
        Some(format!("pancake {}", self.size))
    }

    fn has_shipped_tables(&self) -> bool {
        true
    }
}

impl Pieces<Stack> for Pancakes {
    fn list(&self) -> Vec<Piece> {
        vec![Piece::new(self.size).in_orbit(0); self.size]
    }

    fn locate(&self, stack: &Stack, places: &mut [u8]) {
        (0..self.size).for_each(|place| places[usize::from(stack.at(place))] = place as u8);
    }

    fn forget(&self, stack: &mut Stack, piece: usize) {
        let own = stack.0.iter_mut().filter(|it| usize::from(**it) == piece);
        own.for_each(|it| *it = Stack::FORGOTTEN);
    }
}

impl Notation for Pancakes {
    fn write_numbers(&self, stack: &Stack, numbers: &mut Vec<i32>) {
        numbers.extend(stack.0[..self.size].iter().map(|&size| i32::from(size)));
    }

    fn write_start(&self, stack: &Stack) -> Option<String> {
        let numbers = Vec::from_iter(stack.0[..self.size].iter().map(|it| (it + 1).to_string()));
        Some(numbers.join(" ") + "\n")
    }

    /// Turning over the top pancake alone is legal, and changes nothing.
    fn allows(&self, _: &Stack, count: u8) -> bool {
        (1..=self.size).contains(&count.into())
    }

    fn read_answer(&self, line: &str) -> Result<Vec<u8>, String> {
        statewalk_input::numbers(line)
    }
}

impl Draw for Pancakes {
    fn draw(&self, stack: &Stack) -> Picture {
        self.draw_after(stack, 0)
    }

    /// One row, with the top on the left.
    fn draw_after(&self, stack: &Stack, count: u8) -> Picture {
        const TURNED: u32 = 0xfdd49e;
        const LEFT: u32 = 0x9ecae1;
        Picture::grid(1, self.size, |_, place| {
            let cell = Cell::new((stack.at(place) + 1).to_string());
            match place < count.into() {
                true => cell.on(TURNED).meaning("flipped"),
                false => cell.on(LEFT).meaning("not flipped"),
            }
        })
    }

    fn describe(&self, stack: &Stack, count: u8) -> Option<Description> {
        let top = stack.at(usize::from(count) - 1) + 1;
        let sentence = format!("The top {count} pancakes are flipped, which puts {top} on top.");
        Some(Description::new(sentence).affecting((0..count.into()).map(|place| (0, place))))
    }
}
