//! The tutorial's page shows this crate's code, and what it really prints.

use std::process::{Command, Output};

const PAGE: &str = include_str!("../../adding-a-puzzle.md");
const FIRST: &str = include_str!("../src/bin/first.rs");
const FINISHED: &str = include_str!("../src/main.rs");

const FIRST_PROGRAM: &str = env!("CARGO_BIN_EXE_first");
const FINISHED_PROGRAM: &str = env!("CARGO_BIN_EXE_rush-hour");

const HARD: &str = "GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo";
const MILD: &str = "DDoWGGUUoWoFoAAWoFKNNNoFKoTTTooooCCo";

/// The code blocks of one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// The lines that say something: not blank, and no mere end of a block.
fn statements(code: &str) -> Vec<&str> {
    let lines = code.lines().map(str::trim);
    lines.filter(|line| !["", "}"].contains(line)).collect()
}

/// Runs `script`, in which `cargo run … --` stands for `program`.
fn run(program: &str, script: &str) -> Output {
    let cargo = r#"cargo() { until [ "$1" = -- ]; do shift; done; shift; "$PROGRAM" "$@"; }"#;
    Command::new("sh")
        .args(["-ec", &format!("{cargo}\n{script}")])
        .env("PROGRAM", program)
        .current_dir(env!("CARGO_TARGET_TMPDIR"))
        .output()
        .unwrap()
}

/// What a script that succeeds prints.
fn shell(program: &str, script: &str) -> String {
    let output = run(program, script);
    assert!(output.status.success(), "{script}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// A number in the record of solving `board`.
fn figure(program: &str, board: &str, flags: &str, field: &str) -> u64 {
    let script = format!("echo {board} | cargo run -- solve rush-hour --json --threads 1 {flags}");
    let record = shell(program, &script);
    let (_, rest) = record.split_once(&format!("\"{field}\":")).unwrap();
    rest.split(',').next().unwrap().parse().unwrap()
}

/// The flags and the numbers in each row of the table that begins with `header`.
fn table(header: &str) -> Vec<(String, Vec<u64>)> {
    let (_, rest) = PAGE.split_once(header).unwrap();
    let rows = rest.lines().skip(2).take_while(|row| !row.is_empty());
    let read = |row: &str| {
        let mut cells = row.trim_matches('|').split('|');
        let settings = cells.next().unwrap().split('`').skip(1).step_by(2);
        let flags = settings.map(|setting| format!(" --set {setting}"));
        let numbers = cells.map(|cell| cell.trim().replace(',', "").parse().unwrap());
        (flags.collect(), numbers.collect())
    };
    rows.map(read).collect()
}

/// The page's first section, which builds the first program, and the rest of the page.
fn sections() -> (&'static str, &'static str) {
    PAGE.split_once("\n## 2.").unwrap()
}

#[test]
fn the_first_section_shows_the_first_program_whole() {
    assert_eq!(blocks(sections().0, "rust").join("\n"), FIRST);
}

#[test]
fn the_later_blocks_turn_the_first_puzzle_into_the_finished_one() {
    let finished = statements(FINISHED);
    let mut shown = statements(FIRST);
    for block in blocks(sections().1, "rust") {
        let block = statements(block);
        let is_in_crate = finished.windows(block.len()).any(|lines| lines == block);
        assert!(is_in_crate, "not in src/main.rs: {block:#?}");
        shown.extend(block);
    }
    for line in &finished {
        assert!(shown.contains(line), "not on the page: {line}");
    }
    shown.retain(|line| !finished.contains(line));
    assert_eq!(shown, ["Statewalk::new().puzzle::<Spec>().main()"]);
}

#[test]
fn the_commands_print_what_the_page_says() {
    let (first, rest) = sections();
    for (part, program) in [(first, FIRST_PROGRAM), (rest, FINISHED_PROGRAM)] {
        assert!(!blocks(part, "console").is_empty());
        for block in blocks(part, "console") {
            let (commands, printed): (Vec<_>, Vec<_>) = block
                .split_inclusive('\n')
                .partition(|line| line.starts_with("$ "));
            let script: String = commands.iter().map(|line| &line[2..]).collect();
            assert_eq!(shell(program, &script), printed.concat());
        }
    }
}

#[test]
fn the_tables_give_the_real_node_counts() {
    assert!(PAGE.contains(HARD) && PAGE.contains(MILD));
    for (flags, counts) in table("| `--set` | A* expands |") {
        let flags = format!("--set engine.kind=a-star {flags}");
        assert_eq!(counts, [figure(FINISHED_PROGRAM, HARD, &flags, "expanded")]);
    }
    for (flags, counts) in table("| `--set` | A* generates | IDA* generates |") {
        let generated = |engine| {
            let flags = format!("--set engine.kind={engine} {flags}");
            figure(FINISHED_PROGRAM, MILD, &flags, "generated")
        };
        assert_eq!(counts, ["a-star", "ida-star"].map(generated));
    }
}

#[test]
fn the_hardest_boards_have_their_published_figures() {
    let walled = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM";
    for program in [FIRST_PROGRAM, FINISHED_PROGRAM] {
        for (board, states, moves) in [(HARD, 4780, 51), (walled, 2332, 60)] {
            let script = format!("echo {board} | cargo run -- explore rush-hour | cut -d ' ' -f 2");
            let layers = shell(program, &script);
            let counts = layers.lines().map(|count| count.parse::<u64>().unwrap());
            assert_eq!(counts.sum::<u64>(), states);
            assert_eq!(figure(program, board, "", "cost"), moves);
            assert_eq!(figure(program, &board.replace('o', "."), "", "cost"), moves);
        }
    }
}

#[test]
fn the_first_reader_refuses_bad_boards() {
    for (board, complaint) in [
        ("............AA.....................", "36 characters"),
        ("............AA.......................", "36 characters"),
        ("............AA....................éé", "'é' must be"),
        ("bb..........AA......................", "'b' must be"),
        ("............AA.....................B", "'B' must be"),
        (".....BB.....AA......................", "'B' must be"),
        ("BB.BB.......AA......................", "'B' must be"),
        ("BB....B.....AA......................", "'B' must be"),
        ("....................................", "third row"),
        ("AA..................................", "third row"),
        ("............A.....A.................", "third row"),
    ] {
        let script = format!("echo {board} | cargo run -- solve rush-hour");
        let output = run(FIRST_PROGRAM, &script);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{board}: {message}");
        assert!(message.contains(complaint), "{board}: {message}");
    }
}

/// The finished crate with its own test, beside the mistake that the page describes.
#[expect(dead_code, reason = "`main` is not called")]
mod finished {
    include!("../src/main.rs");

    #[derive(Clone, Deserialize, JsonSchema)]
    struct CountsEmptyCells {}

    impl Heuristic<RushHour> for CountsEmptyCells {
        fn estimate(&self, puzzle: &RushHour, board: &Board) -> Cost {
            let ahead = EXIT_ROW.iter().rev();
            let cells = ahead.take_while(|&&cell| board[cell] != 'A').count();
            cells as Cost + Cost::from(!puzzle.is_goal(board))
        }

        fn guarantee(&self) -> Guarantee {
            Guarantee::Consistent
        }
    }

    #[test]
    fn the_counterexample_is_real() {
        let program = Statewalk::new().puzzle::<Spec>();
        let program = program.heuristic::<Spec, CountsEmptyCells>("blockers");
        let found = format!("{:?}", program.check(Spec {}).unwrap_err());
        let shown = super::blocks(super::PAGE, "text").pop().unwrap();
        let (before, after) = shown.split_once("…\n").unwrap();
        assert!(found.starts_with(before), "{found}");
        assert!(found.trim().ends_with(after.trim()), "{found}");
    }
}
