//! Collections in the XML format .slc: a `Level` for each level, and in it an `L` for each row.

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use statewalk_core::plugin::InputError;
use statewalk_input::{Reading, counted};

use crate::{
    Level,
    board::level,
    rows::{Row, row},
};

pub(crate) fn is_slc(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with("<?xml") || text.starts_with('<') && text.contains("</L>")
}

pub(crate) fn read(text: &str) -> Result<Reading<Level>, InputError> {
    let mut xml = Reader::from_str(text);
    xml.config_mut().expand_empty_elements = true;
    let mut reading = Reading::default();
    let (mut line, mut counted_to, mut depth) = (1, 0, 0_usize);
    let mut draft: Option<Draft> = None;
    loop {
        let position = xml.buffer_position() as usize;
        line += text.as_bytes()[counted_to..position].iter().filter(|&&it| it == b'\n').count();
        counted_to = position;
        let fail = |cause: &dyn ToString| InputError::new(line, cause.to_string());
        let is = str::eq_ignore_ascii_case;
        match xml.read_event().map_err(|error| fail(&error))? {
            Event::Start(tag) if is(tag.local_name().as_ref(), "L") => {
                let draft = draft.as_mut().ok_or_else(|| fail(&"this row is in no `Level`"))?;
                let squares = xml.read_text(tag.name()).map_err(|error| fail(&error))?;
                let squares = quick_xml::escape::unescape(&squares).map_err(|error| fail(&error));
                draft.rows.push(squares.and_then(|squares| row(line, &squares)));
            }
            Event::Start(tag) => {
                depth += 1;
                if is(tag.local_name().as_ref(), "Level") {
                    reading.instances.extend(draft.replace(Draft::new(line, &tag)).map(Draft::end));
                }
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                if is(tag.local_name().as_ref(), "Level") {
                    reading.instances.extend(draft.take().map(Draft::end));
                }
            }
            Event::Text(loose) if loose.contains('#') && (depth == 0 || draft.is_some()) => {
                return Err(fail(&"a row that follows is in no `L`"));
            }
            Event::Eof if depth > 0 => return Err(fail(&"the collection is cut short")),
            Event::Eof => return Ok(reading),
            _ => {}
        }
    }
}

struct Draft {
    line: usize,
    title: Option<String>,
    height: Option<usize>,
    rows: Vec<Result<Row, InputError>>,
}

impl Draft {
    fn new(line: usize, tag: &BytesStart) -> Self {
        let value = |name| {
            let attribute = tag.try_get_attribute(name).ok()??;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
            Some(value.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let height = value("Height").and_then(|height| height.parse().ok());
        Self { line, title: value("Id").filter(|id| !id.is_empty()), height, rows: Vec::new() }
    }

    fn end(self) -> Result<Level, InputError> {
        let rows = self.rows.into_iter().collect::<Result<Vec<_>, _>>()?;
        let has = format!("this level has {}", counted(rows.len(), "row"));
        match self.height {
            Some(height) if height != rows.len() => {
                Err(InputError::new(self.line, format!("{has}, but its `Height` is {height}")))
            }
            _ if rows.is_empty() => Err(InputError::new(self.line, has)),
            _ => Ok(Level { title: self.title, ..level(&rows)? }),
        }
    }
}
