//! Standard output and error. Control characters are escaped, and either stream may close at any time.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::time::Duration;

use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use noughts_core::text::{printable, printable_lines};
use noughts_core::{BotObserver, Error, Result};

/// Prints a line or more. If the output is closed, as by `| head`, the program ends quietly.
pub fn print(text: &str) -> Result<()> {
    write_line(&printable_lines(text))
}

/// Prints a file's contents as they are. Users' text in them has been escaped as its format needs.
pub fn print_data(text: &str) -> Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes()).and_then(|()| output.flush()).map_err(failure)
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    write_line(&value.to_string())
}

/// Prints an object with one more field: a list that may be too long to hold in memory.
pub fn print_json_with_list(
    object: &serde_json::Value,
    key: &str,
    items: impl Iterator<Item = Result<serde_json::Value>>,
) -> Result<()> {
    let (mut output, head) = (io::BufWriter::new(io::stdout().lock()), object.to_string());
    write!(output, "{},\"{key}\":[", &head[..head.len() - 1]).map_err(failure)?;
    for (index, item) in items.enumerate() {
        write!(output, "{}{}", if index == 0 { "" } else { "," }, item?).map_err(failure)?;
    }
    writeln!(output, "]}}").and_then(|()| output.flush()).map_err(failure)
}

fn write_line(text: &str) -> Result<()> {
    print_data(&format!("{text}\n"))
}

pub fn failure(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::BrokenPipe => std::process::exit(0),
        ErrorKind::InvalidData => Error::bad_input(error.to_string()),
        _ => Error::system(format!("the terminal or the output failed: {error}")),
    }
}

/// Prints to standard error.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable_lines(text));
}

pub fn warn(text: impl Display) {
    note(&format!("warning: {text}"));
}

/// Only on a terminal, and not among the lines of a log.
pub fn progress_bar(seed: u64, games: u64) -> Option<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left, {msg}");
    let bar = ProgressBar::new(games).with_style(style.ok()?).with_message(format!("seed {seed}"));
    Some(bar)
        .filter(|bar| !bar.is_hidden() && !tracing::dispatcher::has_been_set())
        .inspect(|bar| bar.enable_steady_tick(Duration::from_millis(100)))
}

/// One line on standard error, if that is a terminal. It is cleared when it is dropped.
pub fn progress_line(label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{label}: {{wide_msg}}"));
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}

/// Rows of cells, each column as wide as its widest.
pub fn columns(rows: impl IntoIterator<Item: IntoIterator<Item: Display>>) -> String {
    table(rows, 0..0)
}

/// As [`columns`], with the columns in `numbers` aligned to the right.
pub fn table(
    rows: impl IntoIterator<Item: IntoIterator<Item: Display>>,
    numbers: Range<usize>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in rows {
        table.add_row(row.into_iter().map(|cell| printable(&cell.to_string()).into_owned()));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        if numbers.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// Sends what a bot prints to standard error.
pub struct BotOutput;

impl BotObserver for BotOutput {
    fn print(&self, text: &str) {
        note(text);
    }
}
