//! The successor generator: a trie of preconditions.

use smallvec::SmallVec;
use statewalk_core::Stop;

use super::{Facts, Ground, Test};
use crate::{budget::Budget, lists::Lists};

pub(crate) type Applicable = SmallVec<[u32; 32]>;

/// The trie in preorder.
#[derive(Clone, Copy)]
enum Node {
    /// If the test fails, the walk skips so many nodes.
    Test(Test, u32),
    Action(u32),
}

/// It finds the applicable actions from the true facts, and tests a precondition that actions share once.
pub(crate) struct Generator {
    /// For each fact, the trie of the actions that ask for it first. The last is for all other actions.
    tries: Lists<Node>,
}

impl Generator {
    pub(crate) fn new(
        ground: &Ground,
        start: &Facts,
        actions: &[u32],
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let (rarities, facts) = (rarities(ground, start), ground.atoms.len());
        let rank = |test: &Test| match test.literal() {
            Ok(literal) if literal.is_true() => (0, !rarities[literal.fact() as usize], *test),
            Ok(_) => (1, 0, *test),
            Err(_) => (2, 0, *test),
        };
        let (mut paths, mut roots, mut path) = (Lists::default(), Vec::new(), Vec::new());
        for &action in actions {
            ground.actions.preconditions[action].clone_into(&mut path);
            path.sort_unstable_by_key(rank);
            let first = path.first().and_then(|test| test.literal().ok()).filter(|it| it.is_true());
            roots.push(first.map_or(facts, |literal| literal.fact()));
            paths.push(path[usize::from(first.is_some())..].iter().copied());
            budget.claim(32 * (1 + path.len()))?;
        }

        let (mut tries, mut places) = (Lists::default(), Vec::new());
        for group in Lists::grouped(facts + 1, roots.iter().copied().zip(0..)).iter() {
            budget.work(group.len())?;
            group.clone_into(&mut places);
            places.sort_by_key(|&place| &paths[place]);
            tries.push(trie(places.iter().map(|&it| (&paths[it], actions[it as usize]))));
        }
        Ok(Self { tries })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.tries.bytes()
    }

    pub(crate) fn add_applicable(&self, ground: &Ground, state: &Facts, found: &mut Applicable) {
        state.iter().chain([ground.atoms.len()]).for_each(|root| {
            let (trie, mut place) = (&self.tries[root], 0);
            while let Some(&node) = trie.get(place) {
                place += 1;
                match node {
                    Node::Action(action) => found.push(action),
                    Node::Test(test, _) if ground.disjunctions.holds(&[test], state) => {}
                    Node::Test(_, below) => place += below as usize,
                }
            }
        });
    }
}

/// For each fact, of how many facts of its predicate one is true at the start. The rarest is tested first.
fn rarities(ground: &Ground, start: &Facts) -> Vec<u32> {
    let facts = Vec::from_iter(0..ground.atoms.len());
    let groups = facts.chunk_by(|&one, &other| ground.atoms[one][0] == ground.atoms[other][0]);
    let rarity =
        |group: &[u32]| group.len() / group.iter().filter(|&&it| start.has(it)).count().max(1);
    groups.flat_map(|group| std::iter::repeat_n(rarity(group) as u32, group.len())).collect()
}

/// The trie of `paths`, which are in order, each with its action.
fn trie<'a>(paths: impl Iterator<Item = (&'a [Test], u32)>) -> Vec<Node> {
    let (mut nodes, mut open) = (Vec::new(), Vec::<(Test, usize)>::new());
    let close = |nodes: &mut Vec<Node>, open: &mut Vec<(Test, usize)>, kept: usize| {
        for (test, place) in open.drain(kept..) {
            nodes[place] = Node::Test(test, (nodes.len() - place - 1) as u32);
        }
    };
    for (path, action) in paths {
        let shared = path.iter().zip(&open).take_while(|(test, above)| **test == above.0).count();
        close(&mut nodes, &mut open, shared);
        for &test in &path[shared..] {
            open.push((test, nodes.len()));
            nodes.push(Node::Test(test, 0));
        }
        nodes.push(Node::Action(action));
    }
    close(&mut nodes, &mut open, 0);
    nodes
}
