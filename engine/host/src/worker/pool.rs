//! Starts workers, asks them, and keeps idle ones so that a new game need not start a process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use noughts_core::{BotObserver, Budget, Error, NoObserver, Result, Variant};

use super::protocol::{ARGUMENT, BotOrder, Reply, Request, VARIABLE};
use crate::process::{NoReply, Process};
use crate::{Catalogue, Timing};

const LIBRARY_SECONDS: f64 = 5.0;

/// The workers of one engine. They end when it is dropped.
#[derive(Default)]
pub struct Workers {
    idle: Mutex<Vec<Worker>>,
}

pub(super) struct Worker {
    process: Process,
    /// The one that it has loaded.
    pub(super) variant: Option<Arc<Variant>>,
    /// The size of each memory that it has for that variant, by digest.
    pub(super) memories: BTreeMap<String, usize>,
    /// What its bot has changed in its memory, since this was last taken.
    pub(super) changes: String,
    /// Native code may leave anything behind, so a worker that has run some serves no other bot.
    library: Option<PathBuf>,
}

impl Workers {
    /// An idle worker that does not fit is ended, so there are never more than were once in use.
    pub(super) fn take(&self, library: Option<&Path>, memory: Option<&str>) -> Result<Worker> {
        let found = {
            let mut idle = self.idle();
            let has_memory =
                |worker: &Worker| memory.is_some_and(|it| worker.memories.contains_key(it));
            let fits = |worker: &Worker| worker.library.as_deref() == library;
            let fitting = idle.iter().rposition(has_memory).or_else(|| idle.iter().rposition(fits));
            fitting.or(idle.first().map(|_| 0)).map(|index| idle.remove(index))
        };
        if let Some(mut worker) = found
            && worker.library.as_deref() == library
            && worker.process.is_running()
        {
            return Ok(worker);
        }
        Ok(Worker { library: library.map(Path::to_owned), ..Worker::start()? })
    }

    pub(super) fn put_back(&self, worker: Worker) {
        self.idle().push(worker);
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if loading the library crashes or hangs. If no worker can be started, it is trusted.
    pub(crate) fn try_library(&self, file: &Path) -> Result<()> {
        let Ok(mut worker) = Worker::start() else { return Ok(()) };
        let request = Request::Load(file.to_owned());
        Err(Error::bad_input(
            match worker.ask(&request, LIBRARY_SECONDS, Timing::Wall, &NoObserver) {
                Ok(_) | Err(NoReply::Cancelled) => return Ok(()),
                Err(NoReply::Signalled(error)) => return Err(error),
                Err(NoReply::Late) => format!("it was still loading after {LIBRARY_SECONDS} s"),
                Err(NoReply::Gone(exit)) => {
                    let exit = exit.lines().next().unwrap_or_default();
                    format!("it {exit} while it was being loaded; build or copy it again")
                }
            },
        ))
    }
}

impl Catalogue {
    /// Runs the program's [`super::Task`] in a fresh worker. A crash or a hang is the rules' fault,
    /// since they are all the native code from elsewhere that runs there.
    pub fn run_task(&self, input: String, observer: &dyn BotObserver) -> Result<String> {
        self.workers.as_ref().ok_or_else(|| Error::system("this engine has no workers"))?;
        let mut worker = Worker::start()?;
        let observer = &Interrupter { observer, worker: worker.process.id(), told: false.into() };
        match worker.ask(&Request::Task(input), f64::INFINITY, Timing::Wall, observer) {
            Ok(Reply::Done(output)) => Ok(output),
            Ok(Reply::Failed(error)) | Err(NoReply::Signalled(error)) => Err(error),
            Err(NoReply::Gone(exit)) => {
                Err(Error::rules(format!("native code ended the process: it {exit}")))
            }
            _ => {
                Err(Error::rules("a call to the rules has not returned; look for an endless loop"))
            }
        }
    }
}

/// A task that is cancelled gets the signal of Ctrl-C, so that it can save its work and reply.
struct Interrupter<'a> {
    observer: &'a dyn BotObserver,
    worker: u32,
    told: AtomicBool,
}

impl BotObserver for Interrupter<'_> {
    fn cancelled(&self) -> bool {
        if self.observer.cancelled() && !self.told.swap(true, Relaxed) {
            noughts_platform::process::interrupt(self.worker);
        }
        false
    }

    fn report(&self, report: noughts_sdk::Report) {
        self.observer.report(report);
    }

    fn print(&self, text: &str) {
        self.observer.print(text);
    }
}

impl Worker {
    pub(super) fn start() -> Result<Self> {
        let process = noughts_platform::process::this_program().and_then(|mut command| {
            command.arg(ARGUMENT).env(VARIABLE, "1");
            Process::spawn(command)
        });
        let failed = |error| Error::io(&error, "a worker process could not be started");
        let process = process.map_err(|error| Error::system(failed(error).message))?;
        let (variant, memories, changes, library) = Default::default();
        Ok(Self { process, variant, memories, changes, library })
    }

    /// After anything but `Done` or `Chosen`, nobody knows what state the worker is in.
    pub(super) fn ask(
        &mut self,
        request: &Request<&BotOrder>,
        seconds: f64,
        timing: Timing,
        observer: &dyn BotObserver,
    ) -> std::result::Result<Reply, NoReply> {
        let mut timer = self.process.timer(seconds, timing);
        match serde_json::to_string(request) {
            Ok(line) => self.process.send(&line),
            Err(error) => return Ok(Reply::Failed(Error::bad_input(error.to_string()))),
        }
        // Endless output must not hide the deadline. The extra time is for lines already sent.
        let extra = if timing == Timing::Wall { Budget::GRACE } else { Duration::ZERO };
        loop {
            let line = self.process.receive(&timer, observer)?;
            let garbled = |_| NoReply::Gone("sent a reply that cannot be read".to_owned());
            match serde_json::from_str(&line).map_err(garbled)? {
                Reply::Print(text) => self.process.print(&text, observer),
                Reply::Changes(part) => self.changes += &part,
                Reply::Progress(answer) => observer.report(answer.report),
                Reply::Deadline(seconds) => {
                    timer = self.process.timer(seconds.unwrap_or(f64::INFINITY), timing)
                }
                reply => return Ok(reply),
            }
            if timer.is_past(Budget::GRACE + extra) {
                return Err(NoReply::Late);
            }
        }
    }
}
