//! Planning tasks, beside Fast Downward. docs/benchmarks.md gives the method.
//!
//! Cases: `first`, `optimal`, `folders`, `hard`.

mod support;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Mutex,
};

use support::{Run, is_wanted, path_from};

const SECONDS: u32 = 30;
/// The newest folder of each domain in the satisficing tracks since 2011, but for those of the data folder.
const HARD_FOLDERS: &str = "agricola-sat18-strips barman-sat14-strips caldera-sat18-adl
    caldera-split-sat18-adl cavediving-14-adl childsnack-sat14-strips citycar-sat14-adl
    data-network-sat18-strips flashfill-sat18-adl floortile-sat14-strips folding-sat23-adl
    ged-sat14-strips hiking-sat14-strips labyrinth-sat23-adl maintenance-sat14-adl
    nomystery-sat11-strips nurikabe-sat18-adl openstacks-sat14-strips organic-synthesis-sat18-strips
    organic-synthesis-split-sat18-strips parcprinter-sat11-strips parking-sat14-strips
    quantum-layout-sat23-strips recharging-robots-sat23-adl ricochet-robots-sat23-adl
    scanalyzer-sat11-strips settlers-sat18-adl slitherlink-sat23-adl snake-sat18-strips
    spider-sat18-strips termes-sat18-strips tetris-sat14-strips thoughtful-sat14-strips
    tidybot-sat11-strips transport-sat14-strips";
/// The places of the hard tasks among the problems of their folder, in the order of the names.
const HARD_PLACES: [usize; 3] = [4, 9, 14];

/// A plan, and the time of the whole process and of its search alone.
struct Plan {
    text: String,
    cost: f64,
    seconds: f64,
    search_seconds: f64,
}

fn main() {
    let peer = path_from("FAST_DOWNWARD", "Fast Downward");
    let mut plans = Vec::new();
    if let Some((data, peer)) = path_from("STATEWALK_DATA", "first and optimal").zip(peer.as_ref())
    {
        let table = fs::read_to_string(data.join("pddl/tasks.tsv")).expect("the list of tasks");
        let rows = table.lines().skip(1).map(|row| Vec::from_iter(row.split('\t')));
        let rows = rows.map(|row| (data.join("pddl").join(row[1]), row[3].parse().ok(), row[4]));
        let (larger, smaller): (Vec<_>, Vec<_>) = rows.partition(|row| row.1.is_none());
        if is_wanted("first") {
            plans.extend(first_plans(larger.into_iter().map(|row| row.0), peer));
        }
        if is_wanted("optimal") {
            plans.extend(proofs(&smaller, peer));
        }
    }
    if let Some(collection) = path_from("DOWNWARD_BENCHMARKS", "folders and hard") {
        if is_wanted("folders") {
            plans.extend(first_of_each_folder(&collection));
        }
        if let Some(peer) = peer.filter(|_| is_wanted("hard")) {
            plans.extend(coverage(&collection, &peer));
        }
    }
    if let Some(validator) = path_from("VAL", "the validation of plans") {
        validate(&plans, &validator);
    }
}

fn first_plans(problems: impl Iterator<Item = PathBuf>, peer: &Path) -> Vec<(PathBuf, Plan)> {
    let (mut plans, mut ratios) = (Vec::new(), Vec::new());
    for problem in problems {
        let ours = ours("pddl-first", &problem, SECONDS).expect("a plan");
        ratios.push(ratios_of(&ours, &theirs(peer, None, &problem).expect("a plan of theirs")));
        plans.push((problem, ours));
    }
    println!("first plans for {} tasks: {}", plans.len(), means(&ratios));
    plans
}

fn proofs(tasks: &[(PathBuf, Option<f64>, &str)], peer: &Path) -> Vec<(PathBuf, Plan)> {
    let (mut plans, mut ratios, mut sums) = (Vec::new(), Vec::new(), [0.0; 2]);
    for (problem, optimum, heuristic) in tasks {
        let ours = ours("pddl-optimal", problem, SECONDS).expect("a proof");
        let theirs = theirs(peer, Some(heuristic), problem).expect("a proof of theirs");
        assert_eq!([Some(ours.cost), Some(theirs.cost)], [*optimum; 2], "{}", problem.display());
        sums = [sums[0] + ours.seconds, sums[1] + theirs.seconds];
        ratios.push(ratios_of(&ours, &theirs));
        plans.push((problem.clone(), ours));
    }
    let [ours, theirs] = sums;
    println!(
        "{} proofs: {ours:.2} s; Fast Downward: {theirs:.2} s, {:.1} times as long",
        tasks.len(),
        theirs / ours
    );
    println!("  {}", means(&ratios));
    plans
}

fn first_of_each_folder(collection: &Path) -> Vec<(PathBuf, Plan)> {
    let folders =
        fs::read_dir(collection).expect("the collection").map(|it| it.expect("an entry").path());
    let firsts =
        Vec::from_iter(folders.filter_map(|folder| problems_in(&folder).into_iter().next()));
    let mut plans = Vec::new();
    for problem in &firsts {
        let record = &Run::of_any_status(&mut solve("pddl-first", problem, 1)).records()[0];
        assert!(record["error"].is_null(), "{record}");
        plans.extend(plan_in(record, 0.0).map(|plan| (problem.clone(), plan)));
    }
    println!(
        "the first tasks of {} folders are read, and {} solved within 1 s",
        firsts.len(),
        plans.len()
    );
    plans
}

/// Two runs go at a time, and both planners take their turns on both cores.
fn coverage(collection: &Path, peer: &Path) -> Vec<(PathBuf, Plan)> {
    let folders = Vec::from_iter(HARD_FOLDERS.split_whitespace());
    let chosen = |folder: &&str| {
        HARD_PLACES.map(|place| problems_in(&collection.join(folder))[place].clone())
    };
    let problems = Vec::from_iter(folders.iter().flat_map(chosen));
    let mut results = Vec::from_iter(problems.iter().map(|_| [None, None]));
    let runs = problems
        .iter()
        .zip(&mut results)
        .flat_map(|(problem, [our, their])| [(problem, true, our), (problem, false, their)]);
    let runs = Mutex::new(runs);
    let next = || runs.lock().expect("no run panicked").next();
    let work = || {
        while let Some((problem, is_ours, result)) = next() {
            *result = if is_ours {
                ours("pddl-first", problem, SECONDS)
            } else {
                theirs(peer, None, problem)
            };
            let (planner, seconds) =
                (if is_ours { "ours" } else { "theirs" }, result.as_ref().map(|it| it.seconds));
            eprintln!("{}, {planner}: {seconds:.2?}", problem.display());
        }
    };
    std::thread::scope(|scope| _ = [scope.spawn(work), scope.spawn(work)]);
    drop(runs);

    let solved = |results: &[[Option<Plan>; 2]]| {
        [0, 1].map(|side| results.iter().filter(|it| it[side].is_some()).count())
    };
    for (folder, results) in folders.iter().zip(results.chunks(HARD_PLACES.len())) {
        println!("  {folder}: {:?}", solved(results));
    }
    let [ours, theirs] = solved(&results);
    println!(
        "of {} hard tasks, {ours} are solved in {SECONDS} s; Fast Downward: {theirs}",
        problems.len()
    );
    let both = Vec::from_iter(
        results
            .iter()
            .filter_map(|[ours, theirs]| Some(ratios_of(ours.as_ref()?, theirs.as_ref()?))),
    );
    println!("  on the {} that both solve: {}", both.len(), means(&both));
    problems
        .into_iter()
        .zip(results)
        .filter_map(|(problem, [ours, _])| Some((problem, ours?)))
        .collect()
}

fn validate(plans: &[(PathBuf, Plan)], validator: &Path) {
    let (file, mut accepted) = (tempfile::NamedTempFile::new().expect("a scratch file"), 0);
    for (problem, plan) in plans {
        fs::write(&file, &plan.text).expect("room for a plan");
        let mut command = Command::new(validator);
        command.args([&domain_of(problem), problem]).arg(file.path());
        let verdict = Run::of_any_status(&mut command).output;
        if verdict.contains("Plan valid") {
            accepted += 1;
        } else if verdict.contains("Checking plan") {
            println!("  VAL REFUSES the plan for {}: {verdict}", problem.display());
        } else {
            println!("  VAL cannot read {}", problem.display());
        }
    }
    println!("VAL accepts {accepted} of {} plans", plans.len());
}

/// Our speed as a process, our speed in the search alone, and our cost, each over theirs.
fn ratios_of(ours: &Plan, theirs: &Plan) -> [f64; 3] {
    // Fast Downward's clock for the search shows 0 for the shortest.
    let search = |plan: &Plan| plan.search_seconds.max(0.001);
    [
        theirs.seconds / ours.seconds,
        search(theirs) / search(ours),
        ours.cost.max(1.0) / theirs.cost.max(1.0),
    ]
}

fn means(ratios: &[[f64; 3]]) -> String {
    let mean = |place: usize| {
        (ratios.iter().map(|it| it[place].ln()).sum::<f64>() / ratios.len() as f64).exp()
    };
    format!(
        "{:.1} times its speed, {:.1} in the search alone, at {:.2} times its cost",
        mean(0),
        mean(1),
        mean(2)
    )
}

fn problems_in(folder: &Path) -> Vec<PathBuf> {
    let names =
        fs::read_dir(folder).into_iter().flatten().map(|it| it.expect("an entry").file_name());
    let is_problem = |name: &String| name.ends_with(".pddl") && !name.contains("domain");
    let mut names = Vec::from_iter(names.filter_map(|it| it.into_string().ok()).filter(is_problem));
    names.sort();
    names.iter().map(|name| folder.join(name)).collect()
}

fn domain_of(problem: &Path) -> PathBuf {
    let stem = problem.file_stem().expect("a file").to_string_lossy();
    let number = stem.split('-').next().unwrap_or_default();
    let names = [
        format!("{stem}-domain"),
        format!("domain-{stem}"),
        format!("domain_{stem}"),
        format!("{number}-domain"),
    ];
    let mut paths = names.iter().map(|name| problem.with_file_name(format!("{name}.pddl")));
    paths.find(|path| path.exists()).unwrap_or(problem.with_file_name("domain.pddl"))
}

fn solve(config: &str, problem: &Path, seconds: u32) -> Command {
    let mut command =
        support::statewalk(&["solve", config, "--json", "--threads=1", "--memory-limit=4GiB"]);
    command.arg(format!("--time-limit={seconds}s")).args([&domain_of(problem), problem]);
    command
}

fn ours(config: &str, problem: &Path, seconds: u32) -> Option<Plan> {
    let run = Run::of_any_status(&mut solve(config, problem, seconds));
    let record = run.records().pop().expect("a record");
    let is_as_asked = config != "pddl-optimal" || record["status"] == "optimal";
    plan_in(&record, run.seconds).filter(|_| is_as_asked && run.seconds <= seconds.into())
}

fn plan_in(record: &serde_json::Value, seconds: f64) -> Option<Plan> {
    let time = |field: &str| record[field].as_f64().unwrap_or(0.0);
    Some(Plan {
        text: record["moves"]
            .as_array()?
            .iter()
            .flat_map(|it| [it.as_str().expect("a name"), "\n"])
            .collect(),
        cost: record["cost"].as_f64()?,
        seconds,
        search_seconds: time("seconds") - time("build_seconds") - time("setup_seconds"),
    })
}

/// A* with `heuristic`, or else `lama-first`.
fn theirs(peer: &Path, heuristic: Option<&str>, problem: &Path) -> Option<Plan> {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let mut command = Command::new("timeout");
    command
        .arg(SECONDS.to_string())
        .arg(env::var("PYTHON").unwrap_or("python3".to_owned()))
        .arg(peer);
    command.args(["--overall-memory-limit", "4G"]).current_dir(scratch.path());
    match heuristic {
        Some(name) => command
            .args([&domain_of(problem), problem])
            .args(["--search", &format!("astar({name}())")]),
        None => command.args(["--alias", "lama-first"]).args([&domain_of(problem), problem]),
    };
    let run = Run::of_any_status(&mut command);
    let figure =
        |label: &str| run.output.split_once(label)?.1.split(['s', '\n']).next()?.parse().ok();
    let (cost, search_seconds) = (figure("Plan cost: ")?, figure("Search time: ")?);
    Some(Plan { text: String::new(), cost, seconds: run.seconds, search_seconds })
}
