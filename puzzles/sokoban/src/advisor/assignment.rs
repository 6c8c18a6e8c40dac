//! A largest matching of boxes to places, of which there are at most 128.

/// Finds augmenting paths (Kuhn). A set of places is the bits of a number.
pub(super) struct Assignment {
    /// For each place that is taken, the places that its box could have.
    options: [u128; 128],
    taken: u128,
}

impl Assignment {
    pub(super) fn new() -> Self {
        Self { options: [0; 128], taken: 0 }
    }

    /// Starts afresh, with a box for each set of `options`. Gives the number that get a place.
    pub(super) fn assign(&mut self, options: impl Iterator<Item = u128>) -> u32 {
        self.taken = 0;
        for options in options {
            self.place(options, &mut 0);
        }
        self.taken.count_ones()
    }

    fn place(&mut self, options: u128, tried: &mut u128) -> bool {
        let free = options & !self.taken;
        if free != 0 {
            self.taken |= 1 << free.trailing_zeros();
            self.options[free.trailing_zeros() as usize] = options;
            return true;
        }
        let untried = options & !*tried;
        *tried |= options;
        for place in places(untried) {
            if self.place(self.options[place], tried) {
                self.options[place] = options;
                return true;
            }
        }
        false
    }

    /// The places among `all` that are free, or can be freed, for one more box.
    pub(super) fn available(&self, all: u128) -> u128 {
        let mut available = all & !self.taken;
        loop {
            let before = available;
            for place in places(self.taken & !available) {
                available |= u128::from(self.options[place] & available != 0) << place;
            }
            if available == before {
                return available;
            }
        }
    }
}

fn places(set: u128) -> impl Iterator<Item = usize> {
    let rest = |&set: &u128| Some(set & set.wrapping_sub(1));
    std::iter::successors(Some(set), rest)
        .take_while(|&set| set != 0)
        .map(|set| set.trailing_zeros() as usize)
}
