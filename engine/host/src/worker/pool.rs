//! Idle workers, kept so that a new game need not start a process.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use noughts_core::Variant;

use super::WORKER_COMMAND;
use crate::process::Process;

static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

pub(super) struct Worker {
    pub(super) process: Process,
    /// The one that it has loaded.
    pub(super) variant: Option<Arc<Variant>>,
    /// Native code may leave anything behind, so a worker that has run some serves no other bot.
    library: Option<PathBuf>,
}

impl Worker {
    /// An idle worker that does not fit is ended, so there are never more than were once in use.
    pub(super) fn take(library: Option<&Path>) -> io::Result<Self> {
        let found = {
            let mut idle = idle();
            let fitting = idle.iter().rposition(|worker| worker.library.as_deref() == library);
            fitting.or(idle.first().map(|_| 0)).map(|index| idle.remove(index))
        };
        if let Some(mut worker) = found
            && worker.library.as_deref() == library
            && worker.process.is_running()
        {
            return Ok(worker);
        }
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(WORKER_COMMAND);
        Ok(Self {
            process: Process::spawn(command)?,
            variant: None,
            library: library.map(Path::to_owned),
        })
    }

    pub(super) fn put_back(self) {
        idle().push(self);
    }
}

fn idle() -> MutexGuard<'static, Vec<Worker>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}
