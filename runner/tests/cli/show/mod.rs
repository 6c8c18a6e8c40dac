mod captions;

use crate::support::{Folder, run};

const BOARD: &str = "01\n12\n";

#[test]
fn a_pipe_gets_plain_steps() {
    let expected = "stdin#1: optimal, cost 2\n\nstart       move 1: 1   move 2: 2\n\
 0 1         1 1         2 2\n\
 1 2         1 2         2 2\n\n\
 move 1: 1. The flood takes the colour 1 and gains 2 cells. It now holds 3 of 4. Cost so far: 1.\n\
 move 2: 2. The flood takes the colour 2 and gains 1 cell. It now holds 4 of 4. Cost in all: 2.\n";
    assert_eq!(run("show floodit -", BOARD).ok(), expected);
}

#[test]
fn colour_can_be_forced_and_forbidden() {
    let folder = Folder::new().with("in", BOARD);
    let has_colour = |no_colour: &str| {
        let mut command = folder.command("show floodit in");
        command
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_colour)
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!([has_colour(""), has_colour("1")], [true, false]);
}

#[test]
fn files_hold_every_step_and_keep_text_as_text() {
    let folder = Folder::new().with("a<script>&.txt", "<&\n&>\n");
    for file in ["f.svg", "f.HTML"] {
        folder
            .run(&format!("show floodit a<script>&.txt --set puzzle.palette=<&> --out {file}"), "")
            .ok();
        let page = std::fs::read_to_string(folder.path().join(file)).unwrap();
        let texts = ["a&lt;script&gt;&amp;.txt#1", "start", "move 1: &amp;", "move 2: &gt;"];
        assert!(texts.iter().all(|text| page.contains(text)), "{page}");
    }
    folder.run("show floodit - --out f.png", BOARD).is_refused(&["f.png", ".svg or .html"]);
    folder.run("show floodit - --instance 2", BOARD).is_refused(&["no instance 2"]);
}

#[test]
fn an_instance_without_moves_shows_the_start_and_says_why() {
    let ran = run("show floodit - --max-cost 1", BOARD);
    let start = "stdin#1: exceeds-max-cost\n\nstart\n0 1\n1 2\n\nThis instance was proved";
    assert!(ran.code == 1 && ran.out.starts_with(start), "{ran:?}");
    for (command, input, reason) in [
        ("show tiles", "0 2 1 3 4 5 6 7 8", "was proved to have no solution."),
        ("show tiles", "0 1 2 3 4 5 6 7 8", "The start is a goal already."),
        ("show tiles-manhattan --node-limit 1", "8 7 6 5 4 3 2 1 0", "reached its limit on nodes"),
        ("show tsptw", "2\n0 9\n9 0\n0 20\n0 5\n", "was proved to have no solution."),
    ] {
        let shown = run(command, input).out;
        assert!(shown.contains(reason), "{shown}");
    }
}

#[test]
fn instances_are_counted_across_files() {
    let folder = Folder::new().with("a", "2 1 3\n").with("b", "3 2 1\n");
    assert!(folder.run("show pancake a b --instance 2", "").ok().starts_with("b#1: optimal"));
}
