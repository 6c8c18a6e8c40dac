//! What becomes of the results that another build of the program stored.
//!
//! Any edit of the code may change a result, so they count only if the user says so. `--redo`
//! *retires* their builds: the plan names them, and their results stay in the folder unused.

use std::collections::BTreeSet;

use statewalk_input::counted;

use super::store::{Journal, Results, Store};
use crate::{failure::Failure, process::program};

#[derive(clap::Args)]
pub(crate) struct OtherBuilds {
    /// Let the results that another build of the program stored count, and do only the rest
    #[arg(long)]
    pub(super) keep_results: bool,
    /// Do the runs of other builds again. Their results stay in DIR, but no longer count
    #[arg(long, conflicts_with = "keep_results")]
    pub(super) redo: bool,
}

impl OtherBuilds {
    /// The builds whose results are not to count. `queued` are those that Slurm has tasks of.
    pub(super) fn retired<'a>(
        &self,
        store: &Store,
        queued: impl IntoIterator<Item = &'a String>,
    ) -> Result<BTreeSet<String>, Failure> {
        let mut retired = store.retired_builds();
        if self.redo {
            retired.extend(queued.into_iter().cloned());
            Journal::scan(store, "", |line| {
                retired.insert(line.origin.build);
                Ok(())
            })?;
        }
        if self.is_decided() {
            retired.remove(program::identity()?);
        }
        Ok(retired)
    }

    /// Fails if another build has done or `queued` some runs, unless a flag allows for that.
    pub(super) fn check(
        &self,
        store: &Store,
        results: &Results,
        queued: usize,
    ) -> Result<(), Failure> {
        let own = program::identity()?;
        let stored = results.iter().filter(|(_, entry)| entry.origin.build != own).count();
        let finding = match (stored, queued) {
            _ if self.is_decided() => return Ok(()),
            (1.., _) => format!("stored {} here", counted(stored, "result")),
            (_, 1..) => format!("queued {}", counted(queued, "run")),
            _ if results.plan.retired_builds.contains(own) => {
                "has replaced this one's results".to_owned()
            }
            _ => return Ok(()),
        };
        let cause = format!(
            "another build of the program {finding}, and this build may give other numbers. Add \
             --redo to do those runs again, or --keep-results to let them count. Neither deletes \
             anything"
        );
        Err(Failure::at(store.folder.display(), cause))
    }

    fn is_decided(&self) -> bool {
        self.keep_results || self.redo
    }
}
