//! The manual cannot drift from the binary.

use std::{
    fs,
    path::{Path, PathBuf},
};

#[cfg(unix)]
use crate::support::Folder;
use crate::support::run;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The README and each page of the manual, after its path.
fn pages() -> Vec<(PathBuf, String)> {
    let entries = ["docs", "docs/puzzles"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(repository().join(folder)).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path()).chain([repository().join("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The page's code blocks in one language.
#[cfg(unix)]
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// A folder that has `configs/`, in which one page's commands run.
#[cfg(unix)]
fn reader_folder() -> Folder {
    let folder = Folder::new();
    std::os::unix::fs::symlink(repository().join("configs"), folder.path().join("configs"))
        .unwrap();
    folder
}

/// Runs `script` with our binary on the path.
#[cfg(unix)]
fn bash(script: &str, folder: &Folder, cache: &Folder) -> std::process::Output {
    let binaries = Path::new(env!("CARGO_BIN_EXE_statewalk")).parent().unwrap();
    let search_path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = std::process::Command::new("bash");
    shell.args(["-c", script]).current_dir(folder.path());
    shell.env("PATH", search_path).env("STATEWALK_CACHE", cache.path()).output().unwrap()
}

/// A `console` block shows commands after `$ `, and their standard output. A page's `sh` blocks
/// must succeed. They run in one shell, and may use the files that its `console` blocks wrote.
/// A `pddl` block is the file that its first line names.
#[cfg(unix)]
#[test]
fn its_commands_succeed_and_print_what_it_shows() {
    let cache = Folder::new();
    let (mut sessions, mut scripts) = (0, 0);
    // The tutorial's crate tests that page.
    for (path, text) in pages().into_iter().filter(|it| !it.0.ends_with("adding-a-puzzle.md")) {
        let folder = blocks(&text, "pddl").into_iter().fold(reader_folder(), |folder, file| {
            folder.with(file.lines().next().unwrap().trim_start_matches("; "), file)
        });
        for session in blocks(&text, "console") {
            let (mut commands, mut shown) = (String::new(), String::new());
            for line in session.split_inclusive('\n') {
                match line.strip_prefix("$ ") {
                    Some(command) => commands += command,
                    None => shown += line,
                }
            }
            let printed = String::from_utf8(bash(&commands, &folder, &cache).stdout).unwrap();
            assert_eq!(printed, shown, "{}:\n{commands}", path.display());
            sessions += 1;
        }
        let script = blocks(&text, "sh");
        let output = bash(&format!("set -euxo pipefail\n{}", script.concat()), &folder, &cache);
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{}:\n{log}", path.display());
        scripts += script.len();
    }
    assert!(sessions > 10 && scripts > 10);
}

/// Whether `page` has a heading that a link can name as `anchor`.
fn has_heading(page: &str, anchor: &str) -> bool {
    page.lines().filter(|line| line.starts_with('#')).any(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&it| it.is_alphanumeric() || "-_".contains(it)).eq(anchor.chars())
    })
}

#[test]
fn its_links_lead_to_files_and_headings() {
    for (path, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            if !anchor.is_empty() {
                let page = fs::read_to_string(target).unwrap();
                assert!(has_heading(&page, anchor), "{}: {link}", path.display());
            }
        }
    }
}

#[test]
fn the_reference_and_the_schema_are_current() {
    for (file, command) in
        [("docs/reference.md", "list --markdown"), ("docs/config.schema.json", "schema")]
    {
        let is_current =
            fs::read_to_string(repository().join(file)).unwrap() == run(command, "").ok();
        assert!(is_current, "run `statewalk {command} > {file}`");
    }
}
