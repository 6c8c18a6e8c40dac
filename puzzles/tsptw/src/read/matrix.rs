//! López-Ibáñez and Blum's form: the number of cities, which may be left out, the matrix, and the windows.

use statewalk_core::plugin::InputError;
use statewalk_input::counted;

use super::{city_count, customers, rows::Row};
use crate::{
    Cities,
    times::{check_time, check_window},
};

/// The instance that begins `rows`, and how many of them it takes.
pub(super) fn read(rows: &[Row]) -> Result<(Cities, usize), InputError> {
    let (first, header) = (&rows[0], usize::from(rows[0].is_count()));
    let count = match first.numbers()?[..] {
        [count] => city_count(first.line, count)?,
        [_, _] => {
            return Err(first.error(
                "two numbers could be a place, a window or a row of a matrix. Above a matrix of two \
                 cities, write the count 2; give places as a table of customers or in TSPLIB's form",
            ));
        }
        _ => city_count(first.line, first.width as f64)?,
    };
    let (mut travel, mut windows) = (Vec::with_capacity(count * count), Vec::new());
    let (mut last, end) = (first, header + 2 * count);
    let body = rows[header..].iter().take(2 * count).take_while(|row| !row.is_count());
    for (place, row) in body.enumerate() {
        let (times, found) = (row.numbers()?, counted(row.width, "number"));
        let checked = if place >= count {
            let &[opens, closes] = &times[..] else {
                return Err(row.error(format!("a window is 2 numbers, but this has {found}")));
            };
            windows.push((opens, closes));
            check_window((opens, closes))
        } else if times.len() == count {
            travel.extend(&times);
            let is_road = |&(to, time): &(usize, f64)| to != place || time.is_nan();
            times.into_iter().enumerate().filter(is_road).try_for_each(|(_, time)| check_time(time))
        } else {
            Err(format!("a row of the matrix has {count} numbers, but this has {found}"))
        };
        checked.map_err(|cause| row.error(cause))?;
        last = row;
    }
    if windows.len() < count {
        let (rows, windows) =
            (counted(travel.len() / count, "row"), counted(windows.len(), "window"));
        return Err(last.error(format!(
            "{count} cities need as many rows and windows, but it ends after {rows} and {windows}"
        )));
    }
    if let Some(extra) = rows.get(end).filter(|row| row.width == 2 && !customers::is_fleet(row)) {
        return Err(extra.error(format!("all {count} windows were given above this line")));
    }
    Ok((Cities::new(&travel, &windows).map_err(|cause| first.error(cause))?, end))
}
