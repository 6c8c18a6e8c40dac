//! Random definitions against a breadth-first search that shares no code with the product.

use std::collections::{HashMap, VecDeque};

use statewalk::{
    Rng,
    rand::{RngExt, SeedableRng, seq::SliceRandom},
};

use crate::support::Folder;

/// The piece in each slot, and its orientation. As a move: where it comes from, and its twist.
type Position = Vec<(usize, usize)>;

struct Definition {
    orientations: usize,
    solved: Position,
    /// For each piece, whether its orientation does not matter.
    is_wild: Vec<bool>,
    moves: Vec<Position>,
}

impl Definition {
    fn random(rng: &mut Rng) -> Self {
        let orientations = rng.random_range(1..=3);
        let size = rng.random_range(3..=8 - orientations);
        let kinds = if rng.random() { size } else { rng.random_range(2..size) };
        let is_wild = (0..kinds).map(|_| orientations > 1 && rng.random_ratio(1, 6)).collect();
        let random_move = |rng: &mut Rng| {
            let mut slots = Vec::from_iter(0..size);
            let (first, length) = (rng.random_range(0..size - 1), rng.random_range(2..=4));
            slots[first..size.min(first + length)].shuffle(rng);
            let twist = |(slot, source)| {
                (source, if slot == source { 0 } else { rng.random_range(0..orientations) })
            };
            slots.into_iter().enumerate().map(twist).collect::<Position>()
        };
        let mut moves = vec![random_move(rng), random_move(rng)];
        // Mirrored moves make symmetries, which the solved position may or may not have.
        for original in moves.clone() {
            let mirror = |&(source, twist): &(usize, usize)| (size - 1 - source, twist);
            moves.push(if rng.random_ratio(3, 4) {
                original.iter().rev().map(mirror).collect()
            } else {
                random_move(rng)
            });
        }
        moves.retain(|it| it.iter().enumerate().any(|(slot, &(source, _))| slot != source));
        Self {
            orientations,
            solved: (0..size).map(|slot| (slot % kinds, 0)).collect(),
            is_wild,
            moves,
        }
    }

    fn play(&self, position: &Position, played: &Position) -> Position {
        let arrive = |&(source, twist): &(usize, usize)| {
            let (piece, turn) = position[source];
            (piece, if self.is_wild[piece] { 0 } else { (turn + twist) % self.orientations })
        };
        played.iter().map(arrive).collect()
    }

    /// Any power of a move counts 1.
    fn distances(&self) -> HashMap<Position, u64> {
        let mut distances = HashMap::from([(self.solved.clone(), 0)]);
        let mut queue = VecDeque::from([self.solved.clone()]);
        while let Some(position) = queue.pop_front() {
            for played in &self.moves {
                let (mut next, distance) = (self.play(&position, played), distances[&position] + 1);
                while next != position {
                    distances.entry(next.clone()).or_insert_with(|| {
                        queue.push_back(next.clone());
                        distance
                    });
                    next = self.play(&next, played);
                }
            }
        }
        distances
    }

    /// The position after an answer such as `F G2 H'`.
    fn after(&self, position: &Position, answer: &str) -> Position {
        let mut position = position.clone();
        for name in answer.split_whitespace() {
            let played = &self.moves["FGHK".find(&name[..1]).unwrap()];
            let count = name[1..].trim_end_matches('\'').parse().unwrap_or(1);
            for _ in 0..count {
                let mut next = self.play(&position, played);
                // The position before a move is the last before it comes round again.
                while name.ends_with('\'') && self.play(&next, played) != position {
                    next = self.play(&next, played);
                }
                position = next;
            }
        }
        position
    }

    fn block(&self, head: &str, position: &Position, shows_wild: bool) -> String {
        let pieces: Vec<_> = position.iter().map(|it| it.0.to_string()).collect();
        let turn = |&(piece, turn): &(usize, usize)| {
            if shows_wild && self.is_wild[piece] { "?".into() } else { turn.to_string() }
        };
        let turns: Vec<_> = position.iter().map(turn).collect();
        format!("{head}\nA\n{}\n{}\nEnd\n", pieces.join(" "), turns.join(" "))
    }

    fn text(&self) -> String {
        let named = self.moves.iter().zip("FGHK".chars());
        let moves =
            named.map(|(it, name)| self.block(&format!("MoveTransformation {name}"), it, false));
        let set = format!("Set A {} {}\n", self.solved.len(), self.orientations);
        set + &self.block("StartState", &self.solved, true) + &moves.collect::<String>()
    }
}

#[test]
fn costs_and_layers_agree_and_the_laws_hold() {
    let strategies = [
        "",
        "--set heuristic.memory=2KiB",
        "--set engine.kind=a-star",
        "--set engine.kind=bidirectional --set heuristic.kind=zero",
    ];
    let (mut symmetric, mut unsolvable) = (0, 0);
    for seed in 0..60 {
        let rng = &mut Rng::seed_from_u64(seed);
        let definition = Definition::random(rng);
        if definition.moves.is_empty() {
            continue;
        }
        let (distances, text) = (definition.distances(), definition.text());
        let shuffled = |_| {
            let mut any: Position = (0..definition.solved.len()).map(|slot| (slot, 0)).collect();
            any.shuffle(rng);
            any[0].1 = rng.random_range(0..definition.orientations);
            definition.play(&definition.solved, &any)
        };
        let mut positions: Vec<Position> = (0..4).map(shuffled).collect();
        positions.extend(
            distances.iter().map(|(it, distance)| (distance, it)).max().map(|it| it.1.clone()),
        );
        let blocks = positions.iter().map(|it| definition.block("ScrambleState s", it, false));
        let folder = Folder::new().with("d", &text).with("in", blocks.collect::<String>());
        let run = |command: &str, rest: &str| {
            folder.run(&format!("{command} permutation --set puzzle.definition=d {rest}"), "")
        };

        let mut layers = vec![0; distances[&positions[4]] as usize + 1];
        distances.values().for_each(|&distance| layers[distance as usize] += 1);
        assert_eq!(super::counts(&run("explore", "").ok()), layers, "{text}");
        let is_distinct = definition.is_wild.len() == definition.solved.len();
        let by_pieces =
            is_distinct.then_some("--set heuristic.kind=abstraction --set heuristic.memory=600B");
        for strategy in strategies.into_iter().chain(by_pieces) {
            let ran = run("solve", &format!("in --json --node-limit 20000000 {strategy}"));
            assert_eq!(ran.records().len(), positions.len(), "{text} {ran:?}");
            for (record, position) in ran.records().iter().zip(&positions) {
                let cost = distances.get(position).copied();
                let status = if cost.is_some() { "optimal" } else { "unsolvable" };
                let found = (record["status"].as_str(), record["cost"].as_u64());
                assert_eq!(found, (Some(status), cost), "{text} {position:?} {strategy} {record}");
                unsolvable += usize::from(cost.is_none());
            }
            symmetric += usize::from(ran.err.contains("symmetries"));
        }
        for engine in ["short-words", "subgroup-chain"] {
            let ran =
                run("solve", &format!("in --json --node-limit 20000 --set engine.kind={engine}"));
            assert_eq!(ran.records().len(), positions.len(), "{text} {ran:?}");
            for (record, position) in ran.records().iter().zip(&positions) {
                let end = super::answer(record).map(|it| definition.after(position, &it));
                let is_right = match distances.contains_key(position) {
                    true => end.as_ref() == Some(&definition.solved),
                    false => record["status"] == "unsolvable",
                };
                assert!(is_right, "{text} {position:?} {record}");
            }
        }
        run("check", "in --node-limit 300").ok();
    }
    assert!(symmetric > 20 && unsolvable > 20, "{symmetric} {unsolvable}");
}
