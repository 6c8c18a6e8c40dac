//! Real Sokoban levels, beside Festival. docs/benchmarks.md gives the method.
//!
//! Cases: `xsokoban90`, `sasquatch`, `microban`.

mod support;

use std::{fs, path::Path, process::Command};

use support::{Run, is_wanted, path_from, statewalk};

const SECONDS: u32 = 10;

/// A level's first solution: when it came and its pushes, and the pushes of the last.
#[derive(Clone, Copy)]
struct Solved {
    seconds: f64,
    first_pushes: u64,
    pushes: u64,
}

fn main() {
    let Some(data) = path_from("STATEWALK_DATA", "sokoban") else { return };
    let festival = path_from("FESTIVAL", "Festival");
    for name in ["xsokoban90", "sasquatch", "microban"].into_iter().filter(|it| is_wanted(it)) {
        let levels = data.join(format!("sokoban/{name}.xsb"));
        if !levels.exists() {
            println!("skipped {name}: there is no {}", levels.display());
            continue;
        }
        let ours = ours(name, &levels);
        if let Some(program) = &festival {
            let theirs: Vec<_> =
                (1..=ours.len()).map(|number| peer(program, &levels, number)).collect();
            println!("  Festival: {}", counts(&theirs));
            let both: Vec<_> =
                ours.iter().zip(&theirs).filter_map(|(one, other)| one.zip(*other)).collect();
            let total = |pushes: fn(&(Solved, Solved)) -> u64| both.iter().map(pushes).sum::<u64>();
            println!(
                "  pushes on the {} that both solve: {} at first, {} in the end; Festival: {}",
                both.len(),
                total(|it| it.0.first_pushes),
                total(|it| it.0.pushes),
                total(|it| it.1.pushes),
            );
        }
    }
}

fn counts(levels: &[Option<Solved>]) -> String {
    let solved = || levels.iter().flatten();
    let quick = solved().filter(|it| it.seconds <= 1.0).count();
    format!("{} of {} solved, {quick} within 1 s", solved().count(), levels.len())
}

fn ours(name: &str, levels: &Path) -> Vec<Option<Solved>> {
    let mut solve =
        statewalk(&["solve", "sokoban", "--json", "--threads=1", "--memory-limit=2GiB"]);
    let run = Run::of_any_status(solve.arg(format!("--time-limit={SECONDS}s")).arg(levels));
    let records = run.records();
    let solved = records.iter().map(|record| {
        let first = &record["improvements"][0];
        let (seconds, first_pushes) = (first["seconds"].as_f64()?, first["cost"].as_u64()?);
        Some(Solved { seconds, first_pushes, pushes: record["cost"].as_u64()? })
    });
    let solved: Vec<_> = solved.collect();
    let proved = records.iter().filter(|record| record["status"] == "optimal").count();
    println!("{name}: {}, {proved} proved, in {:.0} MiB", counts(&solved), run.peak_mib());
    solved
}

/// Festival's time for a solution leaves out the kernel's, which is mostly for the memory that it starts with.
fn peer(program: &Path, levels: &Path, number: usize) -> Option<Solved> {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let mut festival = Command::new("timeout");
    festival.arg(SECONDS.to_string()).arg(program).arg(levels);
    festival.args(["-level", &number.to_string(), "-cores", "1", "-out_dir"]).arg(scratch.path());
    let run = Run::of_any_status(&mut festival);
    let written = fs::read_to_string(scratch.path().join("solutions.sok")).ok()?;
    let solution = written.lines().skip_while(|line| line.trim() != "Solution").nth(1)?;
    let pushes = solution.matches(char::is_uppercase).count() as u64;
    Some(Solved { seconds: run.user_seconds, first_pushes: pushes, pushes })
}
