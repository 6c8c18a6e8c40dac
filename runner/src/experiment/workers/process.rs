//! One worker process, as its parent sees it.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, PipeReader, Read, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::Sender,
    thread,
};

use bytesize::MIB;

use super::{REPLY_MARK, Reply, Request};
use crate::{commands::terminal::note, failure::Failure, process::program::Program};

/// A worker's reply, or its end.
pub(super) struct Event {
    pub(super) worker: usize,
    pub(super) reply: Option<Reply>,
    /// The last that it printed during the job.
    pub(super) output: String,
}

/// Dropping it kills the process.
pub(super) struct Process(Child);

impl Process {
    pub(super) fn spawn(worker: usize, events: Sender<Event>) -> Result<Self, Failure> {
        let Program { words } = Program::own()?;
        let spawn = || -> io::Result<Self> {
            let (output, input) = io::pipe()?;
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]).args(["experiment", "worker"]).env("RUST_BACKTRACE", "0");
            command.stdin(Stdio::piped()).stdout(input.try_clone()?).stderr(input);
            let process = Self(command.spawn()?);
            thread::Builder::new().spawn(move || listen(worker, output, &events))?;
            Ok(process)
        };
        spawn().map_err(|error| Failure::at("cannot start a worker", error))
    }

    pub(super) fn send(&mut self, request: &Request) -> Result<(), Failure> {
        let line = serde_json::to_string(request);
        let line = line.map_err(|error| Failure::at(request.input.display(), error))? + "\n";
        // If the worker is dead, its end is on the way as an event.
        _ = self.0.stdin.as_mut().expect("it was piped").write_all(line.as_bytes());
        Ok(())
    }

    pub(super) fn end(&mut self) -> io::Result<ExitStatus> {
        _ = self.0.kill();
        self.0.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.end();
    }
}

/// Turns a worker's output into events, and shows the first lines of each job as they come.
fn listen(worker: usize, output: PipeReader, events: &Sender<Event>) {
    const MAX_REPLY_BYTES: u64 = 256 * MIB;
    const MAX_LINE_CHARS: usize = 400;
    const LINES_SHOWN: usize = 10;
    const LINES_KEPT: usize = 4;

    let mut output = BufReader::new(output);
    let (mut bytes, mut kept, mut printed) = (Vec::new(), VecDeque::new(), 0);
    loop {
        bytes.clear();
        let length = (&mut output).take(MAX_REPLY_BYTES).read_until(b'\n', &mut bytes);
        let has_ended = length.unwrap_or(0) == 0;
        let json = bytes.strip_prefix(REPLY_MARK.as_bytes());
        if has_ended || json.is_some() {
            let reply = json.and_then(|json| serde_json::from_slice(json).ok());
            let output = Vec::from(std::mem::take(&mut kept)).join(" ");
            if events.send(Event { worker, reply, output }).is_err() || has_ended {
                return;
            }
            printed = 0;
            continue;
        }
        let line = String::from_utf8_lossy(&bytes);
        let line: String = line.trim().chars().take(MAX_LINE_CHARS).collect();
        if !line.is_empty() && !line.contains("RUST_BACKTRACE") {
            printed += 1;
            if printed <= LINES_SHOWN {
                note(&line);
            }
            kept.push_back(line);
            kept.drain(..kept.len().saturating_sub(LINES_KEPT));
        }
    }
}
