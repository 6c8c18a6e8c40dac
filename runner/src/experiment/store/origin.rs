//! Which program made a result, and on which machine.

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::{failure::Failure, process::program};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) version: String,
    /// The commit of statewalk's source, where it was built from a checkout.
    pub(crate) revision: Option<String>,
    /// The [identity](program::identity) of the program.
    pub(crate) build: String,
    pub(crate) cpu: String,
    pub(crate) host: String,
}

impl Origin {
    pub(crate) fn current() -> Result<Self, Failure> {
        let cpus = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(cpus).ok();
        let cpu = system.as_ref().and_then(|system| system.cpus().first());
        Ok(Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            revision: option_env!("STATEWALK_REVISION").map(str::to_owned),
            build: program::identity()?.to_owned(),
            cpu: cpu.map_or("", |cpu| cpu.brand().trim()).to_owned(),
            host: host(),
        })
    }
}

pub(super) fn host() -> String {
    System::host_name().unwrap_or_default()
}
