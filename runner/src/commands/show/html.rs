//! The player: one page that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::{Value, json};
use statewalk_core::plugin::Place;

use super::{
    film::{Film, Scene, Step},
    grids::{Grids, Look},
    key::{hex, key, needs_labels},
};

pub(crate) fn player(film: &Film) -> String {
    let (title, has_moves) = (film.title_of(&film.steps), film.moves > 0);
    let controls = html! {
        @if has_moves {
            nav {
                button #back type="button" { "Back" }
                button #play type="button" { "Play" }
                button #step type="button" { "Step" }
                input #position type="range" min="0" max=(film.steps.len() - 1) value="0" aria-label="Move";
            }
        }
        div #caption aria-live="polite" {}
    };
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
                @if let Some(remark) = &film.remark { p #remark { (remark) } }
                @if let Some(hint) = film.hint.as_ref().filter(|_| !has_moves) { p.aside { "Hint: " (hint) } }
                // What changes its height comes after the buttons, so that they stay in place.
                main {
                    @match &film.scene {
                        Scene::Grids(grids) => {
                            div #board { canvas role="img" aria-labelledby="caption" {} }
                            (colour_key(film, grids))
                            (controls)
                        }
                        Scene::Texts(_) => { (controls) pre #text {} }
                        Scene::Facts(_) => { (controls) details #facts { summary {} ul.facts {} } }
                    }
                    @if has_moves {
                        p #help .aside { "Keys: ← and → step, Home and End jump, space plays." }
                        details #moves { summary { "List of moves" } ol {} }
                    }
                }
                div #film hidden { (data(film).to_string()) }
                script type="module" { (PreEscaped(include_str!("player.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

/// The film as `player.js` reads it.
fn data(film: &Film) -> Value {
    let mut data = match &film.scene {
        Scene::Grids(grids) => json!({ "grids": grids_data(grids) }),
        Scene::Texts(texts) => json!({ "texts": texts }),
        Scene::Facts(it) => json!({ "facts": { "names": it.names, "changes": it.changes } }),
    };
    let cell = |&(row, column): &Place| match &film.scene {
        Scene::Grids(it) if row < it.rows && column < it.columns => Some(row * it.columns + column),
        _ => None,
    };
    let step = |step: &Step| {
        let marks = step.marks.as_ref().map(|it| Vec::from_iter(it.iter().filter_map(cell)));
        json!([step.heading, step.caption, if step.is_move { marks } else { Some(Vec::new()) }])
    };
    data["steps"] = film.steps.iter().map(step).collect();
    data
}

fn grids_data(grids: &Grids) -> Value {
    let look = |it: &Look| {
        json!([
            it.shown(),
            it.fill.map(hex),
            hex(it.ink()),
            it.label.is_empty() && it.meaning.is_none()
        ])
    };
    json!({
        "rows": grids.rows,
        "columns": grids.columns,
        "rowHeadings": grids.row_headings,
        "columnHeadings": grids.column_headings,
        "isChart": grids.is_chart(),
        "needsLabels": needs_labels(grids),
        "looks": Vec::from_iter(grids.looks.iter().map(look)),
        "changes": Vec::from_iter(grids.changes.iter().map(|it| json!([it.toggled, it.runs]))),
    })
}

fn colour_key(film: &Film, grids: &Grids) -> Markup {
    let moves = || film.steps.iter().filter(|step| step.is_move);
    let outlined = if moves().any(|step| step.marks.is_none()) {
        Some("differs from the step before")
    } else if moves().flat_map(|step| &step.marks).all(Vec::is_empty) {
        None
    } else {
        Some(if film.shows_before { "removed by the move" } else { "affected by the move" })
    };
    html! {
        ul #key aria-label="Colour key" {
            @for (name, fills) in key(grids) {
                li { @for fill in fills { span style={ "background: " (hex(fill)) } {} } (name) }
            }
            @if let Some(meaning) = outlined { li { span.outlined {} (meaning) } }
        }
    }
}
