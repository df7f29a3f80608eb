//! `tracing` output, on standard error unless a full screen is in the way.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tracing_subscriber::EnvFilter;
use tracing_subscriber::fmt::format::FmtSpan;

/// Set once the log has left standard error, to its file if it has one.
static DIVERTED: OnceLock<Option<File>> = OnceLock::new();

pub fn init(verbosity: u8) {
    let filter = match verbosity {
        0 if std::env::var_os(EnvFilter::DEFAULT_ENV).is_none() => return,
        0 => EnvFilter::from_default_env(),
        1 => EnvFilter::new("info"),
        _ => EnvFilter::new("debug"),
    };
    let writer = || -> Box<dyn Write> {
        match DIVERTED.get() {
            None => Box::new(io::stderr()),
            Some(Some(file)) => Box::new(file),
            Some(None) => Box::new(io::sink()),
        }
    };
    let format = tracing_subscriber::fmt()
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_span_events(FmtSpan::CLOSE);
    format.with_env_filter(filter).with_writer(writer).log_internal_errors(false).init();
}

/// Keeps the log off the screen from now on. If it goes to a file instead, this says which.
pub fn divert(folder: Option<&Path>) -> Option<PathBuf> {
    if DIVERTED.get().is_some()
        || !tracing::dispatcher::has_been_set()
        || !io::stderr().is_terminal()
    {
        return None;
    }
    let path = folder
        .filter(|folder| std::fs::create_dir_all(folder).is_ok())
        .map(|folder| folder.join("noughts.log"));
    DIVERTED.get_or_init(|| File::create(path.as_ref()?).ok()).as_ref().and(path)
}
