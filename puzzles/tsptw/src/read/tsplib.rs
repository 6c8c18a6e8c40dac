//! TSPLIB's form (Reinelt, 1991), with the sections for windows and service that LKH adds.

use std::collections::BTreeMap;

use statewalk_core::plugin::InputError;
use statewalk_input::{self as input, Reading, counted, quoted};

use super::{city_count, is_title, note_services};
use crate::{
    Cities,
    distances::{self, Distances, Place},
    times::{check_time, check_window},
};

const KEYWORDS: [&str; 15] = [
    "NAME",
    "COMMENT",
    "TYPE",
    "DIMENSION",
    "EDGE_WEIGHT_TYPE",
    "EDGE_WEIGHT_FORMAT",
    "NODE_COORD_TYPE",
    "DISPLAY_DATA_TYPE",
    "SERVICE_TIME",
    "NODE_COORD_SECTION",
    "EDGE_WEIGHT_SECTION",
    "TIME_WINDOW_SECTION",
    "SERVICE_TIME_SECTION",
    "DEPOT_SECTION",
    "DISPLAY_DATA_SECTION",
];

/// A line's number and text.
type Line<'a> = (usize, &'a str);

/// What follows a keyword on its line, and the lines of a section.
struct Entry<'a> {
    line: usize,
    value: &'a str,
    rows: Vec<Line<'a>>,
}

/// One instance.
struct Entries<'a> {
    first_line: usize,
    by_keyword: BTreeMap<&'static str, Entry<'a>>,
}

/// The first word of `line`, and what follows it and its colon.
fn split(line: &str) -> (&str, &str) {
    let end = line.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(line.len());
    (
        &line[..end],
        line[end..].trim_start_matches(|it: char| it.is_whitespace() || ":,;\"".contains(it)),
    )
}

fn is_section(word: &str) -> bool {
    word.rsplit_once('_').is_some_and(|(_, last)| last.eq_ignore_ascii_case("SECTION"))
}

pub(super) fn is_format_of(text: &str) -> bool {
    text.contains('_') && input::lines(text).any(|(_, line)| is_section(split(line).0))
}

pub(super) fn read(text: &str, distances: Option<Distances>) -> Reading<Cities> {
    let lines: Vec<Line> = input::lines(text).filter(|(_, line)| !line.is_empty()).collect();
    let mut reading = Reading::default();
    for lines in lines.split(|(_, line)| line.eq_ignore_ascii_case("EOF")) {
        let entries = Entries::new(lines, &mut reading).transpose();
        let cities = entries.map(|entries| entries?.cities(distances, &mut reading));
        reading.instances.extend(cities);
    }
    reading
}

impl<'a> Entries<'a> {
    /// `None` if there are only titles.
    fn new(lines: &[Line<'a>], reading: &mut Reading<Cities>) -> Result<Option<Self>, InputError> {
        let (mut by_keyword, mut section) = (BTreeMap::new(), None);
        for &(line, text) in lines {
            let fail = |cause: String| Err(InputError::new(line, cause));
            let (word, value) = split(text);
            let is_capital =
                !word.is_empty() && word.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
            if let Some(keyword) = KEYWORDS.into_iter().find(|it| it.eq_ignore_ascii_case(word)) {
                let entry = Entry { line, value, rows: Vec::new() };
                if by_keyword.insert(keyword, entry).is_some() && keyword != "COMMENT" {
                    return fail(format!(
                        "`{keyword}` is given twice. End each instance with `EOF`"
                    ));
                }
                section = Some(keyword).filter(|it| is_section(it));
            } else if is_section(word) || is_capital && !by_keyword.is_empty() && text.contains(':')
            {
                return fail(format!("a tour cannot honour {}", quoted(word)));
            } else if is_title(text) {
                reading.title(line, text);
            } else if let Some(entry) = section.and_then(|keyword| by_keyword.get_mut(keyword)) {
                entry.rows.push((line, text));
            } else {
                return fail(format!("{} stands in no section", quoted(text)));
            }
        }
        let first_line = by_keyword.values().map(|entry| entry.line).min();
        Ok(first_line.map(|first_line| Self { first_line, by_keyword }))
    }

    fn needed(&self, keyword: &str) -> Result<&Entry<'a>, InputError> {
        let lack = || InputError::new(self.first_line, format!("this instance lacks `{keyword}`"));
        self.by_keyword.get(keyword).ok_or_else(lack)
    }

    fn cities(
        &self,
        distances: Option<Distances>,
        reading: &mut Reading<Cities>,
    ) -> Result<Cities, InputError> {
        let kind = self.by_keyword.get("TYPE");
        if let Some(kind) = kind.filter(|it| !["TSP", "ATSP", "TSPTW"].contains(&&*it.word())) {
            return Err(kind.unknown("TSP, ATSP and TSPTW"));
        }
        let dimension = self.needed("DIMENSION")?;
        let count = city_count(dimension.line, dimension.number()?)?;
        if let Some(depots) = self.by_keyword.get("DEPOT_SECTION")
            && !matches!(depots.numbers()?[..], [1.0] | [1.0, -1.0])
        {
            return Err(depots.error("the first city must be the one depot"));
        }
        let mut windows = vec![(0.0, f64::INFINITY); count];
        if self.by_keyword.contains_key("TIME_WINDOW_SECTION")
            || kind.is_some_and(|it| it.word() == "TSPTW")
        {
            let rows = self
                .needed("TIME_WINDOW_SECTION")?
                .by_city(count, |[opens, closes]| check_window((opens, closes)))?;
            windows = rows.into_iter().map(<(f64, f64)>::from).collect();
        }
        let (mut travel, services) = (self.travel(count, distances)?, self.services(count)?);
        distances::add_services(&mut travel, &services);
        note_services(reading, self.first_line, &services);
        Cities::new(&travel, &windows).map_err(|cause| InputError::new(self.first_line, cause))
    }

    fn services(&self, count: usize) -> Result<Vec<f64>, InputError> {
        match ["SERVICE_TIME", "SERVICE_TIME_SECTION"].map(|keyword| self.by_keyword.get(keyword)) {
            [Some(common), Some(_)] => Err(common.error("the times of service are given twice")),
            [Some(common), None] => {
                let service = common.number()?;
                check_time(service).map_err(|cause| common.error(cause))?;
                Ok((0..count).map(|city| if city == 0 { 0.0 } else { service }).collect())
            }
            [None, Some(section)] => {
                Ok(section.by_city(count, |[time]| check_time(time))?.concat())
            }
            [None, None] => Ok(vec![0.0; count]),
        }
    }

    /// `rounding` takes the place of that of a Euclidean type.
    fn travel(&self, count: usize, rounding: Option<Distances>) -> Result<Vec<f64>, InputError> {
        let places = || {
            let check = |place: Place| match place.iter().all(|it| it.is_finite()) {
                true => Ok(()),
                false => Err("a coordinate must be finite".to_owned()),
            };
            self.needed("NODE_COORD_SECTION")?.by_city(count, check)
        };
        let euclidean = |stated| Ok(rounding.unwrap_or(stated).between(&places()?));
        let by = |distance: fn(Place, Place) -> f64| Ok(distances::matrix(&places()?, distance));
        let kind = self.needed("EDGE_WEIGHT_TYPE")?;
        match &*kind.word() {
            "EXPLICIT" => self.explicit(count),
            "EUC_2D" => euclidean(Distances::Nearest),
            "CEIL_2D" => euclidean(Distances::Ceiling),
            "FLOOR_2D" => euclidean(Distances::Floor),
            "MAN_2D" => by(|a, b| ((a[0] - b[0]).abs() + (a[1] - b[1]).abs()).round()),
            "MAX_2D" => by(|a, b| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()).round()),
            "ATT" => by(distances::pseudo_euclidean),
            "GEO" => by(distances::geographical),
            _ => {
                Err(kind
                    .unknown("EXPLICIT, EUC_2D, CEIL_2D, FLOOR_2D, MAN_2D, MAX_2D, ATT and GEO"))
            }
        }
    }

    fn explicit(&self, count: usize) -> Result<Vec<f64>, InputError> {
        let (format, section) =
            (self.needed("EDGE_WEIGHT_FORMAT")?, self.needed("EDGE_WEIGHT_SECTION")?);
        // A triangle by columns is the other one by rows.
        let is_given: fn(&(usize, usize)) -> bool = match &*format.word() {
            "FULL_MATRIX" => |_| true,
            "UPPER_ROW" | "LOWER_COL" => |(from, to)| from < to,
            "LOWER_ROW" | "UPPER_COL" => |(from, to)| from > to,
            "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => |(from, to)| from <= to,
            "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => |(from, to)| from >= to,
            _ => return Err(format.unknown("FULL_MATRIX, and triangles such as UPPER_ROW")),
        };
        let given = (0..count * count).map(|place| (place / count, place % count)).filter(is_given);
        let (times, needed) = (section.numbers()?, given.clone().count());
        if times.len() != needed {
            let found = times.len();
            return Err(
                section.error(format!("the matrix needs {needed} numbers, but has {found}"))
            );
        }
        let mut travel = vec![0.0; count * count];
        for ((from, to), time) in given.zip(times) {
            travel[from * count + to] = time;
            if !is_given(&(to, from)) {
                travel[to * count + from] = time;
            }
        }
        Ok(travel)
    }
}

impl Entry<'_> {
    fn error(&self, cause: impl Into<String>) -> InputError {
        InputError::new(self.line, cause)
    }

    fn unknown(&self, known: &str) -> InputError {
        self.error(format!("{} cannot be read as a tour, only {known}", quoted(self.value)))
    }

    /// The first word of the value, in capitals.
    fn word(&self) -> String {
        split(self.value).0.to_uppercase()
    }

    fn number(&self) -> Result<f64, InputError> {
        match self.numbers()?[..] {
            [number] => Ok(number),
            _ => Err(self.error(format!("{} is not one number", quoted(self.value)))),
        }
    }

    /// All its numbers, however the lines break.
    fn numbers(&self) -> Result<Vec<f64>, InputError> {
        let mut all = Vec::new();
        for &(line, text) in [(self.line, self.value)].iter().chain(&self.rows) {
            all.extend(input::numbers::<f64>(text).map_err(|cause| InputError::new(line, cause))?);
        }
        Ok(all)
    }

    /// A row for each city, after its number from 1.
    fn by_city<const N: usize>(
        &self,
        count: usize,
        check: impl Fn([f64; N]) -> Result<(), String>,
    ) -> Result<Vec<[f64; N]>, InputError> {
        if self.rows.len() != count {
            let rows = counted(self.rows.len(), "row");
            return Err(
                self.error(format!("{count} cities need as many rows, but this has {rows}"))
            );
        }
        let read = |text, city: usize| {
            let numbers = input::numbers::<f64>(text)?;
            let values = numbers.strip_prefix(&[city as f64]).and_then(|it| it.try_into().ok());
            let form =
                || format!("this row must be the city, {city}, and {}", counted(N, "number"));
            values.ok_or_else(form).and_then(|values| check(values).map(|()| values))
        };
        let rows = self.rows.iter().zip(1..);
        rows.map(|(&(line, text), city)| read(text, city).map_err(|it| InputError::new(line, it)))
            .collect()
    }
}
