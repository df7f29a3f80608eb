//! `tracing` output, on standard error unless the full screen is showing.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use noughts_host::Catalogue;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

use crate::output::warn;

/// Set once the log has left standard error, to its file if it has one.
static REDIRECTED: OnceLock<Option<File>> = OnceLock::new();

pub fn init(verbosity: u8) {
    let filter = match (verbosity, std::env::var("RUST_LOG")) {
        (0, Err(_)) => return,
        (0, Ok(text)) => read_filter(&text),
        (1, _) => Targets::new().with_default(Level::INFO),
        _ => Targets::new().with_default(Level::DEBUG),
    };
    let writer = || -> Box<dyn Write> {
        match REDIRECTED.get() {
            None => Box::new(io::stderr()),
            Some(Some(file)) => Box::new(file),
            Some(None) => Box::new(io::sink()),
        }
    };
    let format = tracing_subscriber::fmt::layer()
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_span_events(FmtSpan::CLOSE);
    let format = format.with_writer(writer).log_internal_errors(false);
    tracing_subscriber::registry().with(format).with(filter).init();
}

/// Reads `RUST_LOG`: a list of `LEVEL`, `TARGET` and `TARGET=LEVEL`. Filters on spans would need
/// `EnvFilter`, whose regular expressions are slow to build.
fn read_filter(text: &str) -> Targets {
    let parts = text.split(',').map(str::trim).filter(|part| !part.is_empty());
    let (good, bad): (Vec<_>, Vec<_>) =
        parts.partition(|part| !part.contains(['[', ']']) && part.parse::<Targets>().is_ok());
    for part in bad {
        warn(format!("skipped `{part}` in RUST_LOG; use a level such as `debug`, or TARGET=LEVEL"));
    }
    good.join(",").parse().unwrap_or_default()
}

/// Keeps the log off the screen from now on. If it goes to a file instead, this says which.
pub fn redirect(catalogue: &Catalogue) -> Option<PathBuf> {
    if !tracing::dispatcher::has_been_set() || !io::stderr().is_terminal() {
        return None;
    }
    let home = catalogue.home().filter(|home| std::fs::create_dir_all(&home.data).is_ok());
    let path = home.map(|home| home.data.join("noughts.log"));
    REDIRECTED.get_or_init(|| File::create(path.as_ref()?).ok()).as_ref().and(path)
}
