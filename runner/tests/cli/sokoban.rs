//! Sokoban from the command line.

use crate::support::Folder;

#[test]
fn answers_and_records_verify() {
    let level = "; Bend\n######\n#@   #\n# $  #\n#  . #\n#    #\n######\n";
    let folder = Folder::new().with("level.xsb", level);
    let solved = folder.run("solve sokoban level.xsb --json", "");
    assert_eq!(solved.records()[0]["details"]["title"], "Bend");
    let line = folder.run("solve sokoban level.xsb", "").ok();
    for answer in [&*line, &*solved.out, "drurd"] {
        assert_eq!(folder.run("verify sokoban level.xsb -", answer).ok(), "valid 2\n");
    }
}

#[test]
fn steps_can_count_in_place_of_pushes() {
    let folder =
        Folder::new().with("level.xsb", "######\n#@   #\n# $  #\n#  . #\n#    #\n######\n");
    let steps = "sokoban level.xsb --set puzzle.metric=steps";
    let solved = folder.run(&format!("solve {steps} --json"), "");
    assert_eq!(
        (&solved.records()[0]["status"], &solved.records()[0]["cost"]),
        (&"optimal".into(), &5.into())
    );
    // Detours count, and so do steps after the last push.
    for (answer, cost) in [(&*solved.out, 5), ("drurd", 5), ("dudrurd", 7), ("drurdl", 6)] {
        assert_eq!(
            folder.run(&format!("verify {steps} -"), answer).ok(),
            format!("valid {cost}\n")
        );
    }
}
