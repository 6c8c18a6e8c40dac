//! One square of a picture, and its colours.

/// One square of a [`Picture`](super::Picture).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// A few characters. They must tell the state by themselves, for output without colour.
    pub label: String,
    /// The background as `0xRRGGBB`. The label's colour is chosen to contrast with it.
    pub fill: Option<u32>,
    /// Whether colour output leaves the label out, because the fill says the same.
    pub is_plain: bool,
    /// What the fill stands for, in the player's key. Without it, the key gives the label.
    pub meaning: Option<&'static str>,
}

impl Cell {
    /// A cell that shows `label` on no background.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), fill: None, is_plain: false, meaning: None }
    }

    /// The same cell on the background `0xRRGGBB`.
    pub fn on(self, fill: u32) -> Self {
        Self { fill: Some(fill), ..self }
    }

    /// The same cell, with what its fill stands for.
    pub fn meaning(self, meaning: &'static str) -> Self {
        Self { meaning: Some(meaning), ..self }
    }

    /// The same cell in the colour numbered `place` of `count` that must be told apart.
    pub fn in_colour(self, place: usize, count: usize) -> Self {
        /// Okabe and Ito's colours, which colour-blind people can tell apart.
        const DISTINCT: [u32; 8] =
            [0x0072b2, 0xe69f00, 0x009e73, 0xf0e442, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x333333];
        // Past eight, fills come again ever paler, and the label tells colours apart.
        let paler = |fill: u32, _| (fill >> 1 & 0x7f7f7f) + 0x808080;
        let fill = (0..place / DISTINCT.len()).fold(DISTINCT[place % DISTINCT.len()], paler);
        if count <= DISTINCT.len() { self.plain(fill) } else { self.on(fill) }
    }

    /// A cell for each of these names of colours. One such as `red` or `r` is taken at its word.
    pub fn swatches(names: &[String]) -> Vec<Self> {
        let is_initial = |name: &String| NAMED.iter().any(|known| is_short_for(name, known.0));
        // Among letters such as a to f, `b` is no colour's name.
        let has_initials =
            names.iter().all(is_initial) || names.iter().any(|it| it.eq_ignore_ascii_case("r"));
        let (mut free, mut fills) = (NAMED.to_vec(), vec![None; names.len()]);
        let mut deal = |fills: &mut [Option<u32>], fits: &dyn Fn(&str, &str) -> bool| {
            for (name, fill) in names.iter().zip(fills).filter(|it| it.1.is_none()) {
                let name = name.to_lowercase().replace("gray", "grey");
                *fill = free.iter().position(|it| fits(&name, it.0)).map(|it| free.remove(it).1);
            }
        };
        deal(&mut fills, &|name, known| name == known);
        deal(&mut fills, &|name, known| has_initials && is_short_for(name, known));
        let is_told_by_fill = fills.iter().all(Option::is_some);
        if fills.iter().any(Option::is_some) {
            deal(&mut fills, &|_, _| true);
        }
        let swatch = |(place, (name, fill)): (usize, (&String, Option<u32>))| match fill {
            Some(fill) if is_told_by_fill => Self::new(name).plain(fill),
            Some(fill) => Self::new(name).on(fill),
            None => Self::new(name).in_colour(place, names.len()),
        };
        names.iter().zip(fills).enumerate().map(swatch).collect()
    }

    /// The same cell as a plain square of `0xRRGGBB`, whose label shows only without colour.
    pub fn plain(self, fill: u32) -> Self {
        Self { is_plain: true, ..self.on(fill) }
    }
}

/// Of two with one initial, the first gets it.
const NAMED: [(&str, u32); 14] = [
    ("red", 0xd62728),
    ("green", 0x2ca02c),
    ("blue", 0x1f5fd0),
    ("yellow", 0xf5d90a),
    ("orange", 0xff8c1a),
    ("purple", 0x8e44ad),
    ("pink", 0xf7a1c4),
    ("brown", 0x8c564b),
    ("cyan", 0x17becf),
    ("white", 0xf4f4f4),
    ("black", 0x222222),
    ("grey", 0x909090),
    ("magenta", 0xd633c4),
    ("violet", 0xb08ae8),
];

fn is_short_for(name: &str, colour: &str) -> bool {
    name.eq_ignore_ascii_case(&colour[..1]) || colour == "black" && name.eq_ignore_ascii_case("k")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fills(names: &str) -> Vec<u32> {
        let names = Vec::from_iter(names.split(' ').map(str::to_owned));
        Cell::swatches(&names).into_iter().map(|cell| cell.fill.unwrap()).collect()
    }

    #[test]
    fn a_colour_is_drawn_as_it_is_called_and_no_two_alike() {
        let [red, green, blue] = [0, 1, 2].map(|place| NAMED[place].1);
        assert_eq!(fills("b g r"), [blue, green, red]);
        assert_eq!(fills("Blue RED"), [blue, red]);
        assert_eq!((fills("x r 7")[1], fills("mud red")[1]), (red, red));
        assert_eq!(fills("a b c"), fills("0 1 2"));
        for names in ["r g b B y", "r red x", "grey gray g"] {
            let distinct = std::collections::HashSet::<u32>::from_iter(fills(names));
            assert_eq!(distinct.len(), names.split(' ').count(), "{names}");
        }
    }
}
