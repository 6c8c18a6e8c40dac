//! `statewalk cache`.

use std::time::Duration;

use bytesize::ByteSize;
use statewalk_input::counted;

use crate::{
    commands::terminal::{note, print},
    failure::{Exit, Failure},
    output::printable,
    solving::CacheFolder,
};

/// List the stored tables with their sizes, or delete them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  statewalk cache
  statewalk cache clear

STATEWALK_CACHE names the folder, and STATEWALK_CACHE_SIZE bounds it (4GiB by default).")]
pub(crate) struct Cache {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Delete every stored table, and no other file
    Clear,
}

impl Cache {
    pub(crate) fn run(self) -> Result<Exit, Failure> {
        let lack = || Failure::Invalid("you have no cache folder: set STATEWALK_CACHE".to_owned());
        let folder = CacheFolder::from_environment()?.ok_or_else(lack)?;
        let place = folder.path.display();
        folder.delete_abandoned_drafts();
        let tables = folder.tables().map_err(|error| Failure::at(&place, error))?;
        let (count, mut exit) = (counted(tables.len(), "table"), Exit::Success);
        let size = ByteSize(tables.iter().map(|table| table.bytes).sum());
        match self.action {
            None => {
                for table in &tables {
                    let age = in_words(table.last_used.elapsed().unwrap_or_default());
                    let size = ByteSize(table.bytes).to_string();
                    print(&format!("{size:>10}  used {age:<15} {}", printable(&table.file_name)))?;
                }
                print(&format!(
                    "{count} in {place}: {size} of at most {}",
                    ByteSize(folder.limit)
                ))?;
            }
            Some(Action::Clear) => {
                for table in &tables {
                    if let Err(error) = folder.delete(table) {
                        note(format!("error: {place}/{}: {error}", printable(&table.file_name)));
                        exit = Exit::Invalid;
                    }
                }
                if exit == Exit::Success {
                    print(&format!("deleted {count} in {place}: {size}"))?;
                }
            }
        }
        Ok(exit)
    }
}

fn in_words(age: Duration) -> String {
    let minutes = (age.as_secs() / 60) as usize;
    match minutes {
        0..60 => format!("{} ago", counted(minutes, "minute")),
        60..1440 => format!("{} ago", counted(minutes / 60, "hour")),
        _ => format!("{} ago", counted(minutes / 1440, "day")),
    }
}
