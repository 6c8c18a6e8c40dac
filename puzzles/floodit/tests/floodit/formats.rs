//! Every form of a board reads as the same board, or is refused with its cause.

use serde_json::json;
use statewalk_core::{
    Rng,
    plugin::{InputError, PuzzleSpec},
    rand::SeedableRng,
};
use statewalk_floodit::{Board, FloodItSpec};

use crate::model::spec;

trait Boards {
    fn boards(&self, text: &str) -> Result<Vec<Board>, InputError>;
}

impl Boards for FloodItSpec {
    fn boards(&self, text: &str) -> Result<Vec<Board>, InputError> {
        self.read(text)?.into_instances()
    }
}

/// The boards of `text` as the writer spells them.
fn reread(spec: &FloodItSpec, text: &str) -> String {
    let boards = spec.boards(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    boards.iter().map(|board| spec.write(board).unwrap()).collect()
}

fn read(text: &str) -> String {
    reread(&FloodItSpec::default(), text)
}

#[track_caller]
fn refused(text: &str, line: usize, cause: &str) {
    let error = FloodItSpec::default().boards(text).expect_err("it was read");
    assert!(error.line == line && error.message.contains(cause), "{error}");
}

fn rows(count: usize, width: usize) -> String {
    (0..count)
        .flat_map(|row| {
            (0..width).map(move |column| ['1', '2', '3'][row * column % 3]).chain(['\n'])
        })
        .collect()
}

#[test]
fn all_forms_of_one_board_agree() {
    let forms = [
        "1231\n2312\n3123\n1122",
        "1231\r\n2312\r\n3123\r\n1122\r\n\r\n\u{1a}",
        "1231\r2312\r3123\r1122\r",
        "1231\n\n2312\n\n3123\n\n1122\n",
        "1231 2312 3123 1122",
        "1231231231231122\n",
        "1,2,3,1,2,3,1,2,3,1,2,3,1,1,2,2",
        "1 2 3 1\n2\t3\t1\t2\n3;1;2;3;\n\"1\", \"1\", \"2\", \"2\"\n",
        "[[1, 2, 3, 1],\n [2, 3, 1, 2],\n [3, 1, 2, 3],\n [1, 1, 2, 2]]",
        "My favourite board\n1231\n2312 # tricky\n// more\n3123\n1122",
        "Test\n1231\n2312\n3123\n1122",
        "Board 1 (4x4),,,\n,,,\n1,2,3,1\n2,3,1,2\n3,1,2,3\n1,1,2,2\n",
        "4 4 3\n1 2 3 1 2 3 1 2 3 1 2 3 1 1 2 2\n0\n",
        "# sized\n4 4 3\n\n1231\n2312\n3123\n1122\n",
        "4 4\n1 2 3 1\n2 3 1 2\n3 1 2 3\n1 1 2 2\n",
        "[[1,2,3,1],[2,3,1,2],[3,1,2,3],[1,1,2,2]]",
        "[\n[\n1,\n2,3,1\n],\n[2,3,\n1,2],[3,1,2,3],[1,1,2,2]\n]",
        "A,B,C,D\n1,2,3,1\n2,3,1,2\n3,1,2,3\n1,1,2,2",
        "|1|2|3|1|\n|---|---|---|---|\n|2|3|1|2|\n|3|1|2|3|\n|1|1|2|2|",
        "[1 2 3 1\n 2 3 1 2\n 3 1 2 3\n 1 1 2 2]",
        "[1 2 3 1 2 3 1 2 3 1\n 2 3 1 1 2 2]",
        "V1;V2;V3;V4\n1;2;3;1\n2;3;1;2\n3;1;2;3\n1;1;2;2",
        "1\n\n1231\n2312\n3123\n1122",
        "4\n1231\n2312\n3123\n1122",
        "4x4:1231231231231122,9",
        "Daily puzzle\n4X4c3m5:1231231231231122",
    ];
    for form in forms {
        assert_eq!(read(form), "1231\n2312\n3123\n1122\n\n", "{form:?}");
    }
}

#[test]
fn colours_keep_the_files_names() {
    assert_eq!(read("Level one\nRGB\nGBR\nBRG"), "RGB\nGBR\nBRG\n\n");
    assert_eq!(
        read("My board\nRed,green,blue\nGREEN,red,red\n"),
        "2 3 3\nRed green blue\ngreen Red Red\n0\n\n"
    );
    assert_eq!(read("9a9\nabc\n9b7"), "9a9\nabc\n9b7\n\n");
    for form in ["10 11 12\n13 14 15\n16 17 10", "10 11 12 13 14 15 16 17 10"] {
        assert_eq!(read(form), "3 3 8\n10 11 12\n13 14 15\n16 17 10\n0\n\n");
    }
    assert_eq!(read("0,1,2;1,2,0"), "2 3 3\n0 1 2\n1 2 0\n0\n\n");
    assert_eq!(read("10 2\n2 11\n"), "2 2 3\n10 2\n2 11\n0\n\n");
    assert_eq!(reread(&spec(json!({ "palette": "bB" })), "bB\nBb"), "bB\nBb\n\n");
    assert_eq!(reread(&spec(json!({ "palette": "01x" })), "01\n1X"), "01\n1X\n\n");
}

#[test]
fn many_boards_stay_apart() {
    let spec = FloodItSpec::default();
    let count = |text: &str| spec.boards(text).unwrap().len();
    assert_eq!(count("Board 1\n12\n21\n\nBoard 2\n11\n21\n\n\n123\n321\n"), 3);
    assert_eq!(count("# a\n012\n120\n201\n# b\n01\n12\n"), 2);
    assert_eq!(count("2\n\n01\n10\n\n00\n01"), 2);
    assert_eq!(count("[[[0,1],[1,0]],[[0,1],[1,1]]]"), 2);
    assert_eq!(count("1,2,3,4,5\n1,2,3,4,5"), 1);
    assert_eq!(count("123 231 312\n111 222 333\n"), 2);
    assert_eq!(count("2 2 2\n1 2 2 1\n2\n2 2 2\n1 2 2 2\n1\n2x1:12,3\n"), 3);
    assert_eq!(
        [(16, 16), (25, 25), (3, 196), (200, 100)].map(|(n, w)| count(&rows(n, w))),
        [1, 1, 3, 200]
    );
}

#[test]
fn two_readings_name_the_key_that_decides() {
    for text in [rows(100, 100), rows(10, 25), "2 3 3\n1 2 3\n3 2 1\n".into()] {
        refused(&text, 1, "`puzzle.format`");
    }
    refused(&format!("{}\n{}", rows(6, 14), rows(8, 14)), 8, "`puzzle.format`");
    let count = |format| spec(json!({ "format": format })).boards(&rows(100, 100)).unwrap().len();
    assert_eq!([count("grid"), count("lines")], [1, 100]);
    refused(&format!("{}\n{}", rows(2, 7), rows(3, 7)), 4, "blank line above");
    refused(&format!("{}\n{}\n{}", rows(7, 7), rows(2, 7), rows(5, 7)), 12, "blank line above");
    refused("easy\nrgby\ngbyr\nbyrg\nyrgb", 1, "a title or a row");
    refused("red red red\nred rde red", 2, "`puzzle.palette`");
    refused(&rows(3, 16), 1, "one 16×3 board or 3 of 4×4");
    refused(&rows(64, 64), 1, "one 64×64 board or 64 of 8×8");
    refused("board\n12312\n23123\n", 1, "a title or a row");
    refused("0,1,2\nr,g,b\ng,b,r", 1, "first row may be");
    refused("0,1,2\n0,1,1\n1,2,0\n2,2,1", 1, "first row may be");
    refused("0,r,g,b\n1,g,b,r\n2,b,b,g", 1, "first column may be");
    refused("\"\",V1,V2,V3\n1,0,1,1\n2,1,2,0\n3,2,2,1", 2, "first column may be");
    refused("ab\nbA", 2, "`puzzle.palette`");
}

#[test]
fn slips_are_refused_at_their_line() {
    refused(",2,3,1\n2,3,1,2\n3,1,2,3\n1,1,2,2", 1, "empty cell");
    refused("123\n2312\n3123\n1122", 1, "ragged");
    refused("rgbyr\nrgby\nybgr\nrrgg", 1, "ragged");
    refused("red green\nred green blue\nblue red red", 1, "ragged");
    refused("1231 2312 312 1122", 1, "`1231` is not a colour");
    refused("1231\n2312\n31O3\n1122", 3, "`O`");
    refused("x231\n2312\n3123\n1122", 1, "`x`");
    refused("1231\n2312\n31?3\n1122", 3, "`?`");
    refused("rgby\nrg0y\nybgr\nrrgg", 2, "`0`");
    refused(&(rows(2, 196) + &rows(1, 195)), 3, "195 cells");
    refused(&(rows(1, 195) + &rows(2, 196)), 1, "195 cells");
    refused("2 2 3\n1 2 3 1 2\n", 2, "5 cells");
    refused("4 4 3\n1 2 3 1 2 3 1 2 3 1 2 3 1 1 2\n2\n", 2, "15 cells");
    refused("2 2 2\n1 2 3 1\n", 1, "2 colours");
    refused("3x3:12312312,5", 1, "8 cells");
    refused("12x12c6m5#12345", 1, "seed");
    refused("about 1,2,3,1\n2,3,1,2\n3,1,2,3", 1, "ragged");
    refused("2x1:12,3\n1,2,3", 2, "no square");
    refused("1 012\n2 120\n3 201", 1, "`012` is not a colour");
    refused("3\n\n01\n10\n\n00\n01", 1, "count of the file's 2 boards");
    refused("4 2\n0 1 2 0\n1 2 0 1", 2, "4 cells");
    refused("012\n120\n# b\n001\n122\n", 4, "comment above");
    refused(&rows(1, 3), 1, "`puzzle.width`");
    refused("4\n5\n4", 1, "`puzzle.width`");
}

#[test]
fn sizes_past_the_limit_are_refused() {
    refused("1000000 1000000 6\n1 2\n", 1, "1 to 128");
    refused("1000000x99999999999999999999999:12", 1, "1 to 128");
    refused(&rows(129, 130), 1, "1 to 128");
    refused(&rows(1, 129 * 129), 1, "1 to 128");
    refused(&(0..81).map(|colour| format!("{colour} ")).collect::<String>(), 1, "64 colours");
    let error = spec(json!({ "start": [3, 0] })).boards("\n12\n21").unwrap_err();
    assert!(error.line == 2 && error.message.contains("`puzzle.start`"));
}

#[test]
fn each_format_reads_what_it_writes() {
    for format in ["grid", "lines", "sized", "game-id"] {
        let spec = spec(json!({ "format": format, "width": 4, "height": 4 }));
        let board = spec.generate(&mut Rng::seed_from_u64(1)).unwrap();
        assert_eq!(spec.boards(&spec.write(&board).unwrap().repeat(2)), Ok(vec![board; 2]));
    }
    assert!(
        spec(json!({ "width": 3 }))
            .boards("12\n21")
            .unwrap_err()
            .message
            .contains("`puzzle.width`")
    );
}

#[test]
fn generated_boards_read_back_together() {
    let mut rng = Rng::seed_from_u64(5);
    for (height, width) in [
        (1, 1),
        (1, 4),
        (4, 1),
        (2, 2),
        (2, 3),
        (3, 2),
        (3, 3),
        (4, 4),
        (7, 14),
        (25, 25),
        (100, 100),
    ] {
        for colours in [1, 3, 11, 12, 36] {
            let spec = spec(json!({ "height": height, "width": width, "colours": colours }));
            for count in [1, 2, 4] {
                let boards: Vec<_> = (0..count).map(|_| spec.generate(&mut rng).unwrap()).collect();
                let text: String = boards.iter().map(|board| spec.write(board).unwrap()).collect();
                assert_eq!(spec.boards(&text), Ok(boards), "{text}");
            }
        }
    }
}
