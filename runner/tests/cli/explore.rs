use std::fs;

use crate::support::{Folder, data, run};

fn counts(arguments: &str) -> Vec<u64> {
    let out = run(&format!("explore {arguments}"), "").ok();
    let count =
        |(depth, line): (usize, &str)| line.strip_prefix(&format!("{depth} "))?.parse().ok();
    out.lines().enumerate().map(|line| count(line).unwrap()).collect()
}

#[test]
fn half_of_all_arrangements_of_tiles_are_reached() {
    assert_eq!(counts("tiles --set puzzle.width=2"), [1, 2, 2, 2, 2, 2, 1]);
    assert_eq!(
        counts("tiles --set puzzle.width=4 --set puzzle.height=2").iter().sum::<u64>(),
        40320 / 2
    );
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn known_layers_are_reproduced() {
    let table = data("bfs-layers.tsv");
    for (row, config) in
        [("inverso", "inverso"), ("8puzzle-corner-blank", "tiles"), ("lightsout-5x5", "lights-out")]
    {
        let line = table.lines().find(|line| line.starts_with(row)).unwrap();
        let known: Vec<u64> =
            line.split_whitespace().skip(2).map(|it| it.parse().unwrap()).collect();
        assert_eq!(counts(config), known, "{row}");
    }
}

#[test]
fn a_small_space_is_written_as_dot() {
    let folder = Folder::new();
    folder.run("explore tiles --set puzzle.width=2 --dot ring.dot", "").ok();
    let dot = fs::read_to_string(folder.path().join("ring.dot")).unwrap();
    assert!(dot.starts_with("digraph") && dot.contains("[0, 1, 2, 3]"), "{dot}");
    assert_eq!(dot.matches("->").count(), 24);
}
