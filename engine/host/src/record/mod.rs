//! Record files on disk. `noughts_core::record` has their lines.

mod encoding;
mod fingerprint;
mod reader;
mod writer;

use std::io;
use std::path::Path;

pub use fingerprint::fingerprint;
use noughts_core::Error;
pub use reader::{Entry, RecordReader, RecordedGame};
pub use writer::RecordWriter;

/// Room for the longest script or game that the other limits allow.
const MAX_LINE_BYTES: usize = 64 << 20;

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::bad_input(match error.kind() {
        io::ErrorKind::NotFound => "there is no such file; check the path".to_owned(),
        _ => format!("it cannot be read: {error}"),
    })
    .at(path.display())
}
