//! Jump point search with the crate grid_pathfinding. It lets a diagonal step cut a corner, so its paths
//! can be a little shorter than a scenario's.

use grid_pathfinding::PathingGrid;
use grid_util::{grid::ValueGrid, point::Point};

/// The length of each query of a scenario on its map.
pub fn lengths(map: &str, scenario: &str) -> Vec<f64> {
    let rows: Vec<&[u8]> = map.lines().skip(4).map(str::as_bytes).collect();
    let mut grid = PathingGrid::new(rows[0].len(), rows.len(), false);
    for (y, row) in (0..).zip(&rows) {
        (0..).zip(*row).for_each(|(x, &cell)| grid.set(x, y, cell != b'.'));
    }
    grid.initialize();
    grid.generate_components();
    let length = |line: &str| {
        let numbers: Vec<i32> =
            line.split('\t').skip(4).take(4).map(|it| it.parse().expect("a place")).collect();
        let [start, goal] = [0, 2].map(|at| Point::new(numbers[at], numbers[at + 1]));
        let path = grid.get_path_single_goal(start, goal, false).expect("a path");
        let step =
            |pair: &[Point]| f64::from(pair[0].x - pair[1].x).hypot((pair[0].y - pair[1].y).into());
        path.windows(2).map(step).sum()
    };
    scenario.lines().skip(1).map(length).collect()
}
