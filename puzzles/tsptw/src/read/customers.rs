//! Solomon's and Dumas's form: a row for each customer, with its place and its window.

use statewalk_core::plugin::InputError;
use statewalk_input::{self as input, Reading, counted};

use super::{city_count, note_services, rows::Row};
use crate::{
    Cities,
    distances::{Distances, Place, add_services},
    times::{check_time, check_window},
};

const WIDTH: usize = 7;
const COLUMNS: &str = "number, x, y, demand, ready time, due date and service time";
/// The row with which Dumas's files end.
const END: [f64; WIDTH] = [999.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

struct Customer {
    place: Place,
    demand: f64,
    window: (f64, f64),
    service: f64,
}

/// Whether it gives the number and the capacity of Solomon's vehicles.
pub(super) fn is_fleet(row: &Row) -> bool {
    row.width == 2 && row.heading.is_some_and(|it| it.to_lowercase().contains("capacity"))
}

/// Whether `rows` begin with customers. Seven rows of seven with windows below are a matrix.
pub(super) fn begin(rows: &[Row]) -> bool {
    let has_windows = || rows.get(WIDTH).is_some_and(|row| row.width == 2 && !is_fleet(row));
    let are_numbered = || {
        let number = |place: usize| Some(*rows.get(place)?.numbers().ok()?.first()?);
        matches!((number(0), number(1)), (Some(0.0), Some(1.0)) | (Some(1.0), Some(2.0)))
    };
    let is_table = || are_numbered() || !named_columns(&rows[0]).is_empty();
    let is_matrix = || rows.iter().take(WIDTH).all(|row| row.width == WIDTH) && has_windows();
    is_fleet(&rows[0]) || rows[0].width == WIDTH && is_table() && !is_matrix()
}

/// The instance that begins `rows`, and how many of them it takes.
pub(super) fn read(
    rows: &[Row],
    distances: Option<Distances>,
    reading: &mut Reading<Cities>,
) -> Result<(Cities, usize), InputError> {
    let fleet = Some(&rows[0]).filter(|row| is_fleet(row));
    let table = &rows[usize::from(fleet.is_some())..];
    let first = table.first().ok_or_else(|| rows[0].error("no customers follow the vehicles"))?;
    if !named_columns(first).is_sorted() {
        return Err(first.error(format!("the columns must be in the order {COLUMNS}")));
    }
    let (customers, taken) = customers(table)?;
    city_count(first.line, customers.len() as f64)?;
    if taken == WIDTH && named_columns(first).is_empty() && has_empty_diagonal(&table[..WIDTH]) {
        return Err(first.error(
            "these seven rows are customers, or a matrix that lacks its windows. Name the columns \
             above them, or add the windows",
        ));
    }
    if let Some(fleet) = fleet {
        check_fleet(fleet, &customers, reading)?;
    }

    let places: Vec<Place> = customers.iter().map(|customer| customer.place).collect();
    let mut travel = distances.unwrap_or(Distances::Exact).between(&places);
    if distances.is_none() && travel.iter().any(|distance| distance.fract() != 0.0) {
        return Err(first.error(
            "the distances are not whole, and the file does not say how to round them. Set \
             `puzzle.distances` to `exact`, `nearest`, `floor`, `ceiling`, `tenths` or `dumas`",
        ));
    }
    let services: Vec<f64> = customers.iter().map(|customer| customer.service).collect();
    add_services(&mut travel, &services);
    note_services(reading, first.line, &services);
    let windows: Vec<_> = customers.iter().map(|customer| customer.window).collect();
    let cities = Cities::new(&travel, &windows).map_err(|cause| first.error(cause))?;
    Ok((cities, rows.len() - table.len() + taken))
}

/// The customers, which are numbered from 0 or 1, and how many rows they take.
fn customers(rows: &[Row]) -> Result<(Vec<Customer>, usize), InputError> {
    let (mut customers, mut first) = (Vec::new(), None);
    for (place, row) in rows.iter().enumerate() {
        let numbers = row.numbers()?;
        if numbers == END {
            return Ok((customers, place + 1));
        }
        let Ok([number, x, y, demand, opens, closes, service]) = <[f64; WIDTH]>::try_from(numbers)
        else {
            if place > 0 && is_fleet(row) {
                break;
            }
            let found = counted(row.width, "number");
            return Err(row.error(format!("a customer is its {COLUMNS}, but this has {found}")));
        };
        let first = *first.get_or_insert(number.clamp(0.0, 1.0).floor());
        if place > 1 && (number == 0.0 || number == 1.0) {
            break;
        }
        let expected = first + place as f64;
        if number != expected {
            return Err(row.error(format!("customer {expected} comes next, and not {number}")));
        }
        if ![x, y, demand, service].iter().all(|number| number.is_finite()) {
            return Err(row.error("of a customer's numbers, only the due date may be infinite"));
        }
        check_window((opens, closes)).and(check_time(service)).map_err(|cause| row.error(cause))?;
        customers.push(Customer { place: [x, y], demand, window: (opens, closes), service });
    }
    let taken = customers.len();
    Ok((customers, taken))
}

/// The places in the table of the columns that the title above `row` names, in its order.
fn named_columns(row: &Row) -> Vec<usize> {
    const NAMES: [&[&str]; 6] = [
        &["xcoord"],
        &["ycoord"],
        &["demand"],
        &["ready", "open", "earl", "start"],
        &["due", "clos", "late", "end"],
        &["service", "duration"],
    ];
    let column = |word: &str| match word {
        "x" => Some(0),
        "y" => Some(1),
        _ => NAMES.iter().position(|names| names.iter().any(|name| word.starts_with(name))),
    };
    let heading = row.heading.unwrap_or_default().to_lowercase();
    let words = input::cells(&heading).flat_map(|cell| cell.split('_'));
    let columns: Vec<usize> = words.filter_map(column).collect();
    // A word or two may be part of any title.
    if columns.len() > 2 { columns } else { Vec::new() }
}

fn has_empty_diagonal(rows: &[Row]) -> bool {
    rows.iter().enumerate().all(|(place, row)| row.numbers().is_ok_and(|it| it[place] == 0.0))
}

/// A tour has one vehicle, which must carry all that is demanded.
fn check_fleet(
    fleet: &Row,
    customers: &[Customer],
    reading: &mut Reading<Cities>,
) -> Result<(), InputError> {
    let (numbers, demand) = (fleet.numbers()?, customers.iter().map(|it| it.demand).sum::<f64>());
    let (vehicles, capacity) = (numbers[0], numbers[1]);
    if demand > capacity {
        return Err(fleet.error(format!(
            "a tour has one vehicle, but the demand of {demand} exceeds its capacity of {capacity}. \
             To ignore the demand, delete this line"
        )));
    }
    if vehicles != 1.0 {
        reading.note(fleet.line, format!("a tour uses one of the {vehicles} vehicles"));
    }
    Ok(())
}
