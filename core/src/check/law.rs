//! The laws, and the evidence that one is broken.

use std::fmt;

/// Declares [`Law`] so that each law's documentation is also its statement in messages.
macro_rules! laws {
    ($($law:ident $name:literal $statement:literal,)*) => {
        /// Something that engines or commands take for granted.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Law {
            $(#[doc = $statement] $law,)*
        }

        impl Law {
            pub(super) const ALL: &[Law] = &[$(Law::$law),*];

            fn name_and_statement(self) -> (&'static str, &'static str) {
                match self {
                    $(Law::$law => ($name, $statement),)*
                }
            }
        }
    };
}

laws! {
    Hash "hash" "Equal states hash alike.",
    Equality "equality" "Equal states have the same future.",
    Repeatable "repeatable" "A method gives the same result whenever it is asked the same.",
    Undo "undo" "The move that `undo` names restores the state.",
    Packing "packing" "Unpacking restores a packed state, and equal states pack alike.",
    Rank "rank" "Each state has a rank of its own, below `ranks`, from which `unrank` restores it.",
    Update "update" "`update` equals `estimate`.",
    Batch "batch" "`estimate_batch` equals `estimate`.",
    Admissible "admissible" "An admissible estimate never exceeds the cost of a solution.",
    Consistent "consistent" "No move lowers a consistent estimate by more than its cost.",
    DeadEnd "dead-end" "A dead end, or a state whose estimate is infinite, has no solution.",
    Forced "forced" "A forced move begins a cheapest solution, and a run of them ends.",
    Swap "swap" "Two moves that are left out do as well in the other order, which is kept.",
    Pruning "pruning" "The rules that leave out moves keep a cheapest solution, all together.",
    Dominance "dominance" "A state that has every feature of another is no worse.",
    Owed "owed" "No solution costs less than `owed`.",
    Acyclic "acyclic" "No path of an acyclic puzzle visits a state twice.",
    Solvability "solvability" "What `solvability` says is true, and generated instances are solvable.",
    Engines "engines" "What an engine proves is true, so the exact engines agree.",
    Notation "notation" "`read_answer` takes back a solution as it is printed.",
    Format "format" "`read` takes back what `write` gives.",
    Panic "panic" "No method panics on a state that can be reached.",
    KeptSwaps "kept-swaps" "A state that dominates the first half of a swap can finish it.",
    Backward "backward" "`goals` lists the goals, and the predecessors of a state are those with a move to it.",
    Symmetry "symmetry" "A symmetry keeps goals, moves and costs, and a class has one representative.",
    Pieces "pieces" "Forgetting pieces makes no move harder, and what `Pieces` promises is true.",
    Uniform "uniform" "All states have the moves of `reference_state`, and its equal sequences.",
    TowardStart "toward-start" "The estimate toward the start keeps its guarantee.",
    Objective "objective" "Values are finite, `best_to_come` bounds them, and `cost` follows from them.",
    Resources "resources" "Among states with one key, one that has spent no more is no worse.",
    Progress "progress" "`progress` rises with every move.",
    LegalActions "legal-actions" "`legal_actions` include `actions`, and give no cheaper solution.",
    ActionsAfter "actions-after" "`actions_after` keeps a cheapest way to every state, whichever way came first.",
    Refute "refute" "`refute` marks no state that has a solution within its budget.",
    FirstSolution "first-solution" "A first solution has only legal moves, and reaches a goal unless it gives up.",
    Group "group" "Each move rearranges the colours as its permutation does, and the group's goal is a goal.",
    Features "features" "Equal states have the same features, and all have equally many numbers, at most seven.",
    Macros "macros" "A macro is a sequence of legal moves, and macros keep an optimum if they promise to.",
    Advisor "advisor" "The moves of an advisor's step are legal, and lead where the step does.",
    Simplification "simplification" "Simplifying makes no move harder, and takes goals to simplified goals.",
    Jumps "jumps" "A jump ends where its moves do, and passes no goal and no state with another jump.",
    Regression "regression" "Moves only add facts, and gain one of a nogood exactly if they use one of its sources.",
}

/// The law's short name, such as `dead-end`.
impl fmt::Display for Law {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name_and_statement().0)
    }
}

/// A case in which a law is broken. `Debug` prints it like `Display`, for `unwrap` in tests.
#[derive(Clone)]
#[non_exhaustive]
pub struct Counterexample {
    /// The law.
    pub law: Law,
    /// The heuristic that takes part, if any does.
    pub heuristic: Option<String>,
    /// Where the instance came from, and below that its text, if its spec writes one.
    pub instance: Option<String>,
    /// The moves from the start to the state.
    pub moves: Vec<String>,
    /// The state's `Debug` form, unless the instance as a whole is at fault.
    pub state: Option<String>,
    /// The values that contradict each other.
    pub finding: String,
}

impl Counterexample {
    /// A fault of the instance as a whole.
    pub(crate) fn new(law: Law, finding: String) -> Box<Self> {
        let (heuristic, instance, state) = (None, None, None);
        Box::new(Self { law, heuristic, instance, moves: Vec::new(), state, finding })
    }

    pub(super) fn blaming(mut self: Box<Self>, heuristic: &str) -> Box<Self> {
        self.heuristic = Some(heuristic.to_owned());
        self
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (name, statement) = self.law.name_and_statement();
        write!(formatter, "broken law `{name}`: {statement}")?;
        let moves = match self.moves.is_empty() {
            true => "none: this is the start".to_owned(),
            false => self.moves.join(" "),
        };
        let fields = [
            ("heuristic", self.heuristic.as_ref()),
            ("instance", self.instance.as_ref()),
            ("moves", self.state.as_ref().and(Some(&moves))),
            ("state", self.state.as_ref()),
            ("finding", Some(&self.finding)),
        ];
        for (mut label, text) in fields {
            for line in text.into_iter().flat_map(|text| text.trim_matches('\n').lines()) {
                write!(formatter, "\n  {:<11}{line}", std::mem::take(&mut label))?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Counterexample {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Counterexample {}

/// The result of testing some laws.
pub(crate) type Verdict<T = ()> = Result<T, Box<Counterexample>>;
