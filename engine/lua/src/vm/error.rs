//! Why a call failed, and where the script was.

use mlua::{Function, Table, Thread};

use super::{Read, Slot};

/// Lua's own message.
pub(super) const OUT_OF_MEMORY: &str = "not enough memory";

pub struct ScriptError {
    pub message: String,
    /// Only those in the user's files, from the innermost.
    pub frames: Vec<Frame>,
}

#[derive(Clone, PartialEq)]
pub struct Frame {
    pub file: String,
    pub line: usize,
    pub function: Option<String>,
}

impl Frame {
    /// `None` outside the user's files. Their chunks are named `@FILE`, and ours `=NAME`.
    fn new(chunk: &str, line: usize, function: Option<String>) -> Option<Self> {
        Some(Self { file: chunk.strip_prefix('@')?.to_owned(), line, function })
    }

    /// Where a function begins. A whole file has no such line.
    pub(super) fn start_of(function: &Function) -> Option<Self> {
        let info = function.info();
        Self::new(&info.source?, info.line_defined.filter(|&line| line > 0)?, None)
    }
}

impl ScriptError {
    /// Reads the frames of `thread`. `get_info` is Lua's `debug.getinfo`.
    pub(super) fn new(message: String, get_info: &Function, thread: &Thread) -> Self {
        /// Endless recursion leaves about 200,000.
        const MAX_FRAMES: i32 = 200;
        let frame = |info: Table| {
            let line = info.get::<i64>("currentline").ok()?.max(1) as usize;
            Frame::new(&info.get::<String>("source").ok()?, line, info.get("name").ok()?)
        };
        let levels = (0..MAX_FRAMES).map_while(|level| get_info.call((thread, level, "Sln")).ok());
        Self { message, frames: levels.filter_map(frame).collect() }
    }
}

impl From<String> for ScriptError {
    fn from(message: String) -> Self {
        Self { message, frames: Vec::new() }
    }
}

pub fn message(error: mlua::Error) -> String {
    match error {
        mlua::Error::SyntaxError { message, .. } => message,
        other => other.to_string(),
    }
}

/// The message for a value that a script raised as an error.
pub(super) fn describe(raised: Slot, memory_limit: usize) -> String {
    match raised.bytes() {
        Some(text) if text == OUT_OF_MEMORY.as_bytes() => {
            format!("it used more than its {} MB of memory", memory_limit >> 20)
        }
        Some(text) => String::from_utf8_lossy(&text[..text.len().min(1500)]).into(),
        None => format!("it called `error` with {}", raised.shown()),
    }
}
