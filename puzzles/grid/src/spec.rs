//! The `[puzzle]` table.

use std::{collections::HashMap, sync::Arc};

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Puzzle, Rng, Solvability,
    plugin::{AnyPuzzle, Details, Files, InputError, KeyError, PuzzleSpec},
    rand::RngExt,
};
use statewalk_input::{Reading, Source, counted, quoted};

use crate::{
    Connect, Grid, Map,
    map::{MAX_SIDE, Terrain},
    read::{self, Item, Row},
};

/// Paths on a grid map.
///
/// Input: a Moving AI .scen file, which names its maps; or with `start` and `goal`, a .map file, a
/// matrix of 0 and 1, or a maze drawn with `#`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GridSpec {
    /// The path of a map, in place of the one that the scenario names.
    map: Option<String>,
    /// Where the path begins on a map without queries, as `[x, y]` from `[0, 0]` at the top left.
    start: Option<[usize; 2]>,
    /// Where it ends.
    goal: Option<[usize; 2]>,
    /// The neighbours of a cell: 8, where a diagonal step has the value √2 and cuts no corner, or 4.
    #[schemars(range(min = 4, max = 8))]
    connect: u8,
    /// The number that stands for an obstacle in a matrix of 0 and 1.
    #[schemars(range(max = 1))]
    wall: u8,
    /// The side of the maps that `generate` makes, a quarter of whose cells are obstacles.
    #[schemars(range(min = 2, max = MAX_SIDE))]
    size: usize,
    #[serde(skip)]
    opened: Option<Arc<Map>>,
}

impl Default for GridSpec {
    fn default() -> Self {
        Self { map: None, start: None, goal: None, connect: 8, wall: 1, size: 32, opened: None }
    }
}

/// A start and a goal on a map, with what its scenario says of it.
#[derive(Clone, Debug)]
pub struct Query {
    grid: Grid,
    bucket: Option<usize>,
    /// The length of a shortest path with 8 neighbours, and how exact that is.
    stated: Option<(f64, f64)>,
    /// Whether its map stands in its own text.
    has_map: bool,
}

impl Query {
    /// The files were made with √2 cut to a few digits.
    const TOLERANCE: f64 = 0.001;

    fn of(grid: Grid) -> Self {
        Self { grid, bucket: None, stated: None, has_map: true }
    }

    /// Its rules.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }
}

/// What a query calls the map that stands above it.
const ABOVE: &str = "-";

/// The maps that the queries of one input name.
struct Maps<'a> {
    neighbours: &'a Files<'a>,
    /// The last one that stood in the input itself.
    above: Option<Arc<Map>>,
    named: HashMap<String, Result<Arc<Map>, String>>,
    /// Whether the queries name more than one.
    are_several: bool,
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl GridSpec {
    fn connect(&self) -> Connect {
        if self.connect == 4 { Connect::Four } else { Connect::Eight }
    }

    /// The one map in the text of a file.
    fn only_map(&self, text: &str) -> Result<Arc<Map>, String> {
        let items = read::items(text, self.wall).and_then(Reading::into_instances);
        match <[_; 1]>::try_from(items.map_err(|it| it.to_string())?) {
            Ok([(_, Item::Map(map, _))]) => Ok(Arc::new(map)),
            _ => Err("it must hold one map, and nothing else".to_owned()),
        }
    }

    fn queries(&self, text: &str, neighbours: &Files) -> Result<Reading<Query>, InputError> {
        let mut reading = read::items(text, self.wall)?;
        let items = std::mem::take(&mut reading.instances);
        let mut names = items.iter().flatten().filter_map(|(_, item)| match item {
            Item::Row(row) => Some(&row.map),
            Item::Map(..) => None,
        });
        let are_several = names.next().is_some_and(|first| names.any(|name| name != first));
        let mut maps = Maps { neighbours, above: None, named: HashMap::new(), are_several };
        let (mut items, mut queries) = (items.into_iter().peekable(), Vec::new());
        while let Some(item) = items.next() {
            let (line, query) = match item {
                Err(error) => (error.line, Err(error.message)),
                Ok((line, Item::Map(map, ends))) => {
                    let map = maps.above.insert(Arc::new(map));
                    let has_queries = matches!(items.peek(), Some(Ok((_, Item::Row(_)))));
                    if has_queries
                        || matches!(items.peek(), Some(Err(_)))
                            && self.start.is_none()
                            && ends.is_none()
                    {
                        continue;
                    }
                    (line, self.query_on(map, ends))
                }
                Ok((line, Item::Row(row))) => {
                    if self.start.is_some() {
                        reading.note(line, "`puzzle.start` and `puzzle.goal` have no effect on a scenario's queries");
                    }
                    let has_map = self.opened.is_none() && row.map == ABOVE;
                    let map = self.map_of(&row.map, &mut maps);
                    (line, map.and_then(|map| self.query(&map, &row, has_map)))
                }
            };
            queries.push(query.map_err(|cause| InputError::new(line, cause)));
        }
        Ok(reading.with_instances(queries))
    }

    /// The map that a query calls `path`.
    fn map_of(&self, path: &str, maps: &mut Maps) -> Result<Arc<Map>, String> {
        if let Some((map, key)) = self.opened.as_ref().zip(self.map.as_ref()) {
            let is_meant = !maps.are_several || file_name(path) == file_name(key);
            let cause = || {
                format!(
                    "this query is for {}, but `puzzle.map` stands for only one of the scenario's maps",
                    quoted(path)
                )
            };
            return is_meant.then(|| map.clone()).ok_or_else(cause);
        }
        if path == ABOVE {
            return maps
                .above
                .clone()
                .ok_or("no map stands above this query: set `puzzle.map`".to_owned());
        }
        let read = || {
            let advice = match maps.above {
                Some(_) => "for the map above, write `-` in place of the name, or set `puzzle.map`",
                None => "put the map beside the scenario, or set `puzzle.map`",
            };
            let text =
                maps.neighbours.text(path).or_else(|_| maps.neighbours.text(file_name(path)));
            let text = text.map_err(|error| format!("{error}: {advice}"))?;
            self.only_map(&text).map_err(|cause| format!("{path}: {cause}"))
        };
        if !maps.named.contains_key(path) {
            let map = read();
            maps.named.insert(path.to_owned(), map);
        }
        maps.named[path].clone()
    }

    /// The query of the keys, or else that between the `ends` that are drawn on the map.
    fn query_on(&self, map: &Arc<Map>, ends: Option<[[usize; 2]; 2]>) -> Result<Query, String> {
        let [start, goal] = self.start.zip(self.goal).map(Into::into).or(ends).ok_or(
            "this map has no query: give its .scen file, or add --set puzzle.start=[x,y] --set puzzle.goal=[x,y]",
        )?;
        Grid::new(map, self.connect(), start, goal).map(Query::of)
    }

    fn query(&self, map: &Arc<Map>, row: &Row, has_map: bool) -> Result<Query, String> {
        let [width, height] = row.size;
        if row.size != [map.width, map.height] {
            return Err(format!(
                "this query is for a map of {width}×{height}, but its map is {}×{}",
                map.width, map.height
            ));
        }
        let grid = Grid::new(map, self.connect(), row.start, row.goal)?;
        let stated = row.length.and_then(|text| {
            // A length is only as exact as its last digit: 1014.0021 is published as 1014.
            let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
            let decimals = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            let last_digit = 10f64.powf(exponent.parse::<f64>().ok()? - decimals as f64);
            Some((text.parse().ok()?, last_digit / 2.0 + Query::TOLERANCE))
        });
        // The benchmarks give a length of 0 where there is no path.
        let is_meant = |&(length, _): &(f64, f64)| length > 0.0 || row.start == row.goal;
        let stated = stated.filter(is_meant).filter(|_| grid.connect == Connect::Eight);
        Ok(Query { grid, bucket: Some(row.bucket), stated, has_map })
    }

    fn random(&self, side: usize, rng: &mut Rng) -> Option<Query> {
        let terrain = |_| if rng.random_ratio(1, 4) { Terrain::Blocked } else { Terrain::Ground };
        let mut terrain: Vec<_> = (0..side * side).map(terrain).collect();
        terrain[0] = Terrain::Ground;
        let map = Arc::new(Map::of(side, terrain));
        let mut cell = || [(); 2].map(|()| rng.random_range(0..side as u32) as usize);
        let mut grids =
            std::iter::repeat_with(|| Grid::new(&map, self.connect(), cell(), cell())).flatten();
        grids.find(|grid| grid.solvability() == Solvability::Solvable).map(Query::of)
    }
}

impl PuzzleSpec for GridSpec {
    const KIND: &'static str = "grid";
    const BOUND: &'static str = "octile";
    type Instance = Query;
    type Puzzles = (Grid,);

    fn read(&self, text: &str) -> Result<Reading<Query>, InputError> {
        self.load(&mut Source::new(text.as_bytes()))
    }

    /// A scenario names its maps.
    fn load(&self, source: &mut Source) -> Result<Reading<Query>, InputError> {
        let (text, neighbours) = source.text_and_neighbours()?;
        self.queries(text, neighbours)
    }

    fn build(&self, query: &Query) -> AnyPuzzle {
        AnyPuzzle::drawn(query.grid.clone())
    }

    fn open(&mut self, files: &Files) -> Result<(), KeyError> {
        if self.map.is_some() {
            self.opened =
                Some(self.only_map(&files.text("map")?).map_err(|it| KeyError::new("map", it))?);
        }
        Ok(())
    }

    fn validate(&self) -> Result<(), KeyError> {
        match (self.connect, self.start, self.goal) {
            (5..=7, ..) => Err(KeyError::new("connect", "a cell has 4 or 8 neighbours")),
            (_, Some(_), None) => Err(KeyError::new("start", "it needs a `goal` too")),
            (_, None, Some(_)) => Err(KeyError::new("goal", "it needs a `start` too")),
            _ => Ok(()),
        }
    }

    fn describe(&self, queries: &[&Query]) -> String {
        let maps: HashMap<_, _> =
            queries.iter().map(|it| (Arc::as_ptr(&it.grid.map), &it.grid.map)).collect();
        let maps = match Vec::from_iter(maps.values())[..] {
            [map] => format!("a map of {}×{}", map.width, map.height),
            ref all => counted(all.len(), "map"),
        };
        format!("{} on {maps}, {} neighbours", counted(queries.len(), "path"), self.connect)
    }

    fn details(&self, query: &Query) -> Details {
        let map = &query.grid.map;
        let mut details = Details::of_size(format!("{}x{}", map.width, map.height));
        details.fields.extend(query.bucket.map(|bucket| ("bucket", bucket.into())));
        if let Some((length, tolerance)) = query.stated {
            details.fields.extend([
                ("stated_optimum", length.into()),
                ("stated_tolerance", tolerance.into()),
            ]);
        }
        details
    }

    /// A scenario's thousands of queries do not each repeat its map.
    fn write(&self, query: &Query) -> Option<String> {
        let Grid { map, start: [from_x, from_y], goal: [to_x, to_y], .. } = &query.grid;
        let (width, height) = (map.width, map.height);
        query.has_map.then(|| {
            format!("{map}0\t-\t{width}\t{height}\t{from_x}\t{from_y}\t{to_x}\t{to_y}\t?\n")
        })
    }

    fn generate(&self, rng: &mut Rng) -> Option<Query> {
        self.random(self.size, rng)
    }

    fn sample(&self, rng: &mut Rng) -> Option<Query> {
        self.random(rng.random_range(2..=6u32) as usize, rng)
    }
}
