//! What `generate` writes with keys for its size reads back without any.

use serde_json::{Value, json};
use statewalk::{
    Rng,
    plugin::{PuzzleSpec, Reading},
    puzzles::*,
    rand::SeedableRng,
};

fn assert_read_back<S: PuzzleSpec + Default>(keys: &Value) {
    let (spec, plain) = (serde_json::from_value::<S>(keys.clone()).unwrap(), S::default());
    let rng = &mut Rng::seed_from_u64(0);
    for count in [1, 2, 3, 4, 9, 16, 150] {
        let texts =
            Vec::from_iter((0..count).map(|_| spec.write(&spec.generate(rng).unwrap()).unwrap()));
        let text = texts.concat();
        let read = plain.read(&text).and_then(|it| Reading::into_instances(it.into()));
        let read = read.unwrap_or_else(|error| panic!("{keys}: {error}\n{}", texts[0]));
        assert!(read.iter().map(|it| plain.write(it).unwrap()).eq(texts), "{keys}\n{text}");
    }
}

fn sizes(sides: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    sides.iter().flat_map(|&width| sides.iter().map(move |&height| (width, height)))
}

#[test]
fn flood_it() {
    for (width, height) in sizes(&[1, 2, 3, 4, 9]).chain([(25, 25), (36, 36)]) {
        for colours in [1, 3, 11, 12, 36] {
            let keys = json!({ "width": width, "height": height, "colours": colours });
            assert_read_back::<floodit::FloodItSpec>(&keys);
        }
    }
}

#[test]
fn lights_out_and_samegame() {
    for (width, height) in sizes(&[1, 2, 3, 4, 9]).chain([(16, 15), (25, 25)]) {
        assert_read_back::<lights_out::LightsOutSpec>(&json!({ "width": width, "height": height }));
        for colours in [2, 15] {
            let keys = json!({ "width": width, "height": height, "colours": colours });
            assert_read_back::<samegame::SameGameSpec>(&keys);
        }
    }
}

#[test]
fn tiles() {
    for (width, height) in sizes(&[1, 2, 3, 4, 9]).skip(1) {
        for goal in [None, Some("blank-last"), Some("snail")] {
            let keys = json!({ "width": width, "height": height, "goal": goal });
            assert_read_back::<tiles::TilesSpec>(&keys);
        }
    }
}

#[test]
fn pancakes_and_towers() {
    for size in [2, 3, 4, 9, 25] {
        assert_read_back::<pancake::PancakeSpec>(&json!({ "size": size }));
        assert_read_back::<hanoi::HanoiSpec>(&json!({ "discs": size - 1 }));
    }
}
