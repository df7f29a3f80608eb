//! Standard output and error, which stay text whatever users' files hold, and may close at any time.

use std::io::{self, ErrorKind, Write};

use noughts_core::text::{printable, printable_lines};
use noughts_core::{BotObserver, Error, Result};

/// Prints a line or more. Once the reader has gone, as after `| head`, the program ends quietly.
pub fn print(text: &str) -> Result<()> {
    write_line(&printable_lines(text))
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    write_line(&value.to_string())
}

fn write_line(text: &str) -> Result<()> {
    let mut output = io::stdout().lock();
    writeln!(output, "{text}").and_then(|()| output.flush()).map_err(failure)
}

pub fn failure(error: io::Error) -> Error {
    if error.kind() == ErrorKind::BrokenPipe {
        std::process::exit(0);
    }
    Error::system(format!("the terminal or the output failed: {error}"))
}

/// Prints to standard error.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable_lines(text));
}

/// Rows of cells, each column as wide as its widest.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width = |text: &str| unicode_width::UnicodeWidthStr::width(&*printable(text));
    let widest = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|text| width(text)).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(text, room)| format!("  {}{}", printable(text), " ".repeat(room - width(text))));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Sends what a bot prints to standard error.
pub struct BotOutput;

impl BotObserver for BotOutput {
    fn print(&self, text: &str) {
        note(text);
    }
}
