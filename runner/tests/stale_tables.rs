//! A maze whose rules change in every way, with a warm cache each time.
//!
//! This program is both the tests and, with the variable [`AS_PLUGIN`] set, statewalk with the maze.

use std::{
    collections::VecDeque,
    env, fs,
    hash::Hash,
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    process::{Command, ExitCode},
    sync::{Arc, LazyLock},
};

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use statewalk::{Options, prelude::*};
use statewalk_core::Backward;

const AS_PLUGIN: &str = "STATEWALK_MAZE_PLUGIN";
const SIDE: u8 = 250;
const START: [u8; 2] = [0, 19];
const GOAL: [u8; 2] = [249, 220];
/// A wall crosses the maze in this row, which is far from the goal.
const WALL_ROW: u8 = 5;

/// The number of doors in the wall, and what it costs to reach the goal. The second is a short cut.
const TRUTHS: [(u8, Option<u64>); 3] = [(0, None), (1, Some(488)), (2, Some(450))];
const DOOR_COLUMNS: [u8; 2] = [0, 100];

/// The doors that a build has in its code: the tests make a build by adding that byte to a copy.
static BUILT_IN_DOORS: LazyLock<u8> = LazyLock::new(|| {
    let (mut program, mut last) = (fs::File::open(env::current_exe().unwrap()).unwrap(), [0]);
    program.seek(SeekFrom::End(-1)).and_then(|_| program.read_exact(&mut last)).unwrap();
    last[0]
});

struct Maze {
    /// Without them, it has those of the build.
    doors: Option<u8>,
    states_its_data: bool,
}

impl Maze {
    fn is_open(&self, [row, column]: [u8; 2]) -> bool {
        let doors = || &DOOR_COLUMNS[..self.doors.unwrap_or_else(|| *BUILT_IN_DOORS).into()];
        row < SIDE && column < SIDE && (row != WALL_ROW || doors().contains(&column))
    }
}

impl Puzzle for Maze {
    type State = [u8; 2];
    type Action = [u8; 2];

    fn start(&self) -> [u8; 2] {
        START
    }

    fn is_goal(&self, cell: &[u8; 2]) -> bool {
        *cell == GOAL
    }

    fn actions(&self, &[row, column]: &[u8; 2]) -> impl Iterator<Item = [u8; 2]> {
        let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        let neighbours = [[row + 1, column], [row, column + 1], [up, column], [row, left]];
        neighbours.into_iter().filter(|&cell| self.is_open(cell))
    }

    fn apply(&self, cell: &mut [u8; 2], next: [u8; 2]) {
        *cell = next;
    }

    fn backward(&self) -> Option<&impl Backward<[u8; 2]>> {
        Some(self)
    }
}

impl Backward<[u8; 2]> for Maze {
    fn goals(&self) -> impl Iterator<Item = [u8; 2]> {
        [GOAL].into_iter()
    }

    fn rules_name(&self) -> Option<String> {
        Some("maze".to_owned())
    }

    fn rules_data(&self) -> Option<impl Hash> {
        self.states_its_data.then_some(self.doors)
    }
}

impl Notation for Maze {}

/// The first of these keys that is given says where the number of doors comes from. Without any, it
/// is the instance.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Spec {
    doors: Option<u8>,
    /// A file that is opened through `Files`.
    file: Option<String>,
    /// A file that the puzzle opens itself.
    own_file: Option<String>,
    /// An environment variable, which the framework cannot know of.
    variable: Option<String>,
    built_in: bool,
    states_its_data: bool,
}

impl PuzzleSpec for Spec {
    const KIND: &'static str = "maze";
    type Instance = u8;
    type Puzzles = (Maze,);

    fn open(&mut self, files: &Files) -> Result<(), KeyError> {
        let file = self.file.as_ref().map(|_| files.text("file")).transpose()?;
        let own_file = self.own_file.as_ref().map(|path| fs::read_to_string(path).unwrap());
        let variable = self.variable.as_ref().map(|name| env::var(name).unwrap());
        let text = file.or(own_file).or(variable);
        self.doors = self.doors.or(text.map(|text| text.parse().unwrap()));
        Ok(())
    }

    fn read(&self, text: &str) -> Result<Vec<u8>, InputError> {
        Ok(text.split_whitespace().map(|doors| doors.parse::<u8>().unwrap()).collect())
    }

    fn build(&self, &doors: &u8) -> AnyPuzzle {
        let doors = (!self.built_in).then_some(self.doors.unwrap_or(doors));
        AnyPuzzle::new(Maze { doors, states_its_data: self.states_its_data })
    }
}

/// A plugin's own table of exact distances, always under the same name.
#[derive(Deserialize, JsonSchema)]
struct DistancesSpec {}

/// Half of each cell's distance, rounded down, or 255 if it has no way to the goal.
struct Distances(Arc<Vec<u8>>);

fn place(cell: [u8; 2]) -> usize {
    u16::from_be_bytes(cell).into()
}

impl HeuristicSpec<Maze> for DistancesSpec {
    type Heuristic = Distances;

    fn build(&self, maze: &Maze, setup: &Setup) -> Result<Distances, SetupError> {
        let table = |setup: &Setup| {
            setup.tables.versioned_table("distances", 1, 1 << 16, &mut |table, _| {
                table.fill(u8::MAX);
                let mut queue = VecDeque::from([(GOAL, 0)]);
                while let Some((cell, distance)) = queue.pop_front() {
                    if table[place(cell)] == u8::MAX {
                        table[place(cell)] = (distance / 2).min(254) as u8;
                        queue.extend(maze.actions(&cell).map(|next| (next, distance + 1)));
                    }
                }
                Ok(())
            })
        };
        let table =
            if maze.states_its_data { setup.sharing(&maze.doors, table) } else { table(setup) };
        table.map(Distances)
    }
}

impl Heuristic<Maze> for Distances {
    fn estimate(&self, _: &Maze, &cell: &[u8; 2]) -> Cost {
        match self.0[place(cell)] {
            u8::MAX => INFINITE,
            half => 2 * Cost::from(half),
        }
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Admissible
    }
}

fn statewalk() -> Statewalk {
    Statewalk::new().puzzle::<Spec>().heuristic::<Spec, DistancesSpec>("distances")
}

const PERIMETER: &str = "kind = 'perimeter'\ngrow = false";
const DISTANCES: &str = "kind = 'distances'";

/// A config in a folder that has an empty cache at first.
struct Trip {
    folder: tempfile::TempDir,
    program: PathBuf,
    config: String,
}

impl Trip {
    fn new(puzzle_keys: &str, heuristic_keys: &str, states_its_data: bool) -> Self {
        let config = format!(
            "engine.kind = 'a-star'\nlimits.memory = '512MiB'\n[heuristic]\n{heuristic_keys}\n\
             [puzzle]\nkind = 'maze'\nstates_its_data = {states_its_data}\n{puzzle_keys}\n"
        );
        let (folder, program) = (tempfile::tempdir().unwrap(), env::current_exe().unwrap());
        let trip = Self { folder, program, config };
        trip.write("maze.toml", &trip.config);
        trip
    }

    /// One for each heuristic, with and without sharing between instances.
    fn all(puzzle_keys: &str) -> [Self; 4] {
        [(PERIMETER, false), (PERIMETER, true), (DISTANCES, false), (DISTANCES, true)]
            .map(|(heuristic, states_its_data)| Self::new(puzzle_keys, heuristic, states_its_data))
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    /// Standard output and standard error.
    fn run(&self, arguments: &str, doors: u8) -> (String, String) {
        let mut command = Command::new(&self.program);
        command.args(arguments.split(' ')).current_dir(&self.folder);
        command.env(AS_PLUGIN, "1").env("STATEWALK_CACHE", self.folder.path().join("cache"));
        let ran = command.env("DOORS", doors.to_string()).output().unwrap();
        (String::from_utf8(ran.stdout).unwrap(), String::from_utf8(ran.stderr).unwrap())
    }

    /// Solves `input` twice. The answer is true both times, and only the first builds a table.
    fn expect(&self, input: &str, (doors, cost): (u8, Option<u64>)) {
        self.write("input", input);
        for is_cold in [true, false] {
            let (records, notes) = self.run("solve maze.toml input --json", doors);
            assert_eq!(proved_costs(&records), [cost], "{}{notes}", self.config);
            assert!(is_cold || !notes.contains("building"), "{}{notes}", self.config);
        }
    }
}

/// The optimal cost in each record, or `None` if it is unsolvable.
fn proved_costs(records: &str) -> Vec<Option<u64>> {
    let cost = |line: &str| {
        let record: Value = serde_json::from_str(line).unwrap();
        assert!(record["status"] == "optimal" || record["status"] == "unsolvable", "{record}");
        record["cost"].as_u64()
    };
    records.lines().map(cost).collect()
}

fn the_code_changes() {
    let (builds, mut trips) = (tempfile::tempdir().unwrap(), Trip::all("built_in = true"));
    for truth in TRUTHS {
        let program = builds.path().join(format!("maze{}{}", truth.0, env::consts::EXE_SUFFIX));
        fs::copy(env::current_exe().unwrap(), &program).unwrap();
        fs::File::options().append(true).open(&program).unwrap().write_all(&[truth.0]).unwrap();
        for trip in &mut trips {
            trip.program.clone_from(&program);
            trip.expect("0", truth);
        }
    }
}

fn a_key_changes() {
    for trip in Trip::all("") {
        for truth in TRUTHS {
            trip.write("maze.toml", &format!("{}doors = {}", trip.config, truth.0));
            trip.expect("0", truth);
        }
    }
}

fn a_file_changes() {
    for trip in ["file = 'doors'", "own_file = 'doors'"].into_iter().flat_map(Trip::all) {
        for truth in TRUTHS {
            trip.write("doors", &truth.0.to_string());
            trip.expect("0", truth);
        }
    }
}

fn the_input_changes() {
    for trip in Trip::all("") {
        TRUTHS.into_iter().for_each(|truth| trip.expect(&truth.0.to_string(), truth));
    }
}

fn the_rules_read_what_the_framework_cannot_see() {
    for (heuristic, states_its_data) in [(PERIMETER, false), (PERIMETER, true), (DISTANCES, true)] {
        let trip = Trip::new("variable = 'DOORS'", heuristic, states_its_data);
        TRUTHS.into_iter().for_each(|truth| trip.expect("0", truth));
    }
}

fn the_instances_of_a_batch_differ() {
    let costs = TRUTHS.map(|(_, cost)| cost).repeat(2);
    for trip in Trip::all("") {
        trip.write("input", "0 1 2 0 1 2");
        let (records, notes) = trip.run("solve maze.toml input --json --threads 2", 0);
        assert_eq!(proved_costs(&records), costs, "{}", trip.config);
        let builds = if trip.config.contains("states_its_data = true") { 3 } else { 6 };
        assert_eq!(notes.matches("building").count(), builds, "{}{notes}", trip.config);

        trip.write("e.toml", "inputs = ['input']\n[[run]]\nconfig = 'maze.toml'");
        trip.run("experiment run e.toml --out out --threads 1", 0);
        let (records, notes) = trip.run("experiment export out --json", 0);
        assert_eq!(proved_costs(&records), costs, "{}{notes}", trip.config);
    }
}

fn the_calls_of_a_library_differ() {
    for trip in Trip::all("") {
        let (records, notes) = trip.run("library", 0);
        assert_eq!(proved_costs(&records), TRUTHS.map(|(_, cost)| cost), "{}{notes}", trip.config);
    }
}

/// Solves each maze by a call of its own, on one `Runner`.
fn use_as_library() {
    let statewalk = statewalk();
    let runner = statewalk.load(Path::new("maze.toml"), &Options::default()).unwrap();
    for (doors, _) in TRUTHS {
        let records = runner.solve(&doors.to_string()).unwrap();
        println!("{}", serde_json::to_string(&records[0]).unwrap());
    }
}

fn main() -> ExitCode {
    if env::var_os(AS_PLUGIN).is_some() {
        if env::args().nth(1).is_some_and(|word| word == "library") {
            use_as_library();
            return ExitCode::SUCCESS;
        }
        return statewalk().main();
    }
    macro_rules! trials {
        ($($test:ident),* $(,)?) => {
            vec![$(Trial::test(stringify!($test), || {
                $test();
                Ok(())
            })),*]
        };
    }
    let trials = trials![
        the_code_changes,
        a_key_changes,
        a_file_changes,
        the_input_changes,
        the_rules_read_what_the_framework_cannot_see,
        the_instances_of_a_batch_differ,
        the_calls_of_a_library_differ,
    ];
    // A program cannot be started while another thread's child still holds it open for writing.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, trials).exit_code()
}
