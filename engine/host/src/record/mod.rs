//! Record files on disk. `noughts_core::record` has their lines.

mod fingerprint;
mod listener;
mod reader;
mod writer;

pub use fingerprint::fingerprint;
pub use listener::RecordListener;
pub use reader::{Entry, RecordReader, RecordedGame};
pub use writer::RecordWriter;

/// Room for the longest script or game that the other limits allow.
const MAX_LINE_BYTES: usize = 64 << 20;
