//! The player: one page that needs no other file.

use maud::{DOCTYPE, PreEscaped, html};
use serde_json::json;

use super::{
    film::{Film, Look},
    svg::hex,
};

pub(crate) fn player(film: &Film) -> String {
    let look = |it: &Look| json!([it.shown(), it.fill.map(hex), hex(it.ink())]);
    let changes = film.changes.iter().map(|it| json!([it.caption, it.toggled, it.runs]));
    let data = json!({
        "rows": film.rows,
        "columns": film.columns,
        "looks": Vec::from_iter(film.looks.iter().map(look)),
        "changes": Vec::from_iter(changes),
    });
    let title = film.title_of(film.changes.len());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("player.css"))) }
            }
            body {
                h1 { (title) }
                main {
                    canvas role="img" aria-labelledby="caption" {}
                    p #caption aria-live="polite" {}
                }
                nav {
                    button #back type="button" { "Back" }
                    button #play type="button" { "Play" }
                    button #step type="button" { "Step" }
                    input #position type="range" min="0" max=(film.changes.len() - 1) value="0" aria-label="Move";
                }
                ul #key aria-label="Colour key" {
                    @for (fill, name) in key(film) {
                        li { span style={ "background: " (hex(fill)) } {} (name) }
                    }
                    @if film.moves > 0 { li { span.changed {} "changed by the move" } }
                }
                p #help { "Keys: ← and → step, Home and End jump, space plays." }
                div #film hidden { (data.to_string()) }
                script type="module" { (PreEscaped(include_str!("player.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

/// Each fill that stands for one thing, with its name.
fn key(film: &Film) -> Vec<(u32, &str)> {
    let named =
        film.looks.iter().filter_map(|it| Some((it.fill?, it.meaning.unwrap_or(&it.label))));
    let mut all: Vec<_> = named.filter(|(_, name)| !name.is_empty()).collect();
    all.sort_unstable();
    all.dedup();
    let mut key: Vec<_> =
        all.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() == 1).map(|it| it[0]).collect();
    key.sort_by_key(|&(_, name)| (name.parse().unwrap_or(u64::MAX), name));
    key
}
