//! Definitions whose groups are too large to find.

use crate::support::Folder;

/// Rings of 255 pieces, with a move that shifts three pieces of each and one that shifts all.
/// Both are even permutations.
fn rings(count: usize) -> String {
    let shift = |name: &str, length: usize| {
        let source =
            |slot: usize| if slot <= length { slot % length + 1 } else { slot }.to_string();
        let sources = Vec::from_iter((1..=255).map(source)).join(" ");
        let parts: String = (0..count).map(|ring| format!("RING{ring}\n{sources}\n")).collect();
        format!("Move {name}\n{parts}End\n")
    };
    let sets: String = (0..count).map(|ring| format!("Set RING{ring} 255 1\n")).collect();
    sets + &shift("A", 3) + &shift("B", 255)
}

fn position(first_three: &str) -> String {
    let rest = Vec::from_iter((4..=255).map(|piece| piece.to_string())).join(" ");
    format!("Scramble s\nRING0\n{first_three} {rest}\nEnd\n")
}

const SOLVE: &str = "solve permutation --set puzzle.definition=d --set puzzle.metric=quarter-turn";

#[test]
fn an_odd_position_of_a_huge_puzzle_is_unsolvable_without_a_search() {
    let folder = Folder::new().with("d", rings(32));
    let ran = folder.run(&format!("{SOLVE} --json --node-limit 10"), &position("2 1 3"));
    assert_eq!(ran.records()[0]["status"], "unsolvable");
}

#[test]
fn a_huge_puzzle_leaves_room_to_search_under_a_small_memory_limit() {
    let folder = Folder::new().with("d", rings(32));
    let limits = "--memory-limit 64MiB --node-limit 1000";
    let ran = folder.run(&format!("{SOLVE} --json {limits}"), &position("2 3 1"));
    assert_eq!(ran.records()[0]["stopped_by"], "nodes", "{ran:?}");
    assert!(ran.err.contains("has 8160 pieces"), "{ran:?}");
}
