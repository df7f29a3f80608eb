//! How a call failed, and where the script was.

use std::ffi::CStr;

use mlua::ffi;

#[derive(Debug, Default)]
pub struct Crash {
    pub message: String,
    /// The user's own, from the innermost.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub file: String,
    pub line: usize,
    pub function: Option<String>,
}

impl Crash {
    /// Blames the line where a function begins.
    #[must_use]
    pub fn or_at(mut self, origin: Option<&(String, usize)>) -> Self {
        if self.frames.is_empty() {
            let frame = origin.cloned().map(|(file, line)| Frame { file, line, function: None });
            self.frames.extend(frame);
        }
        self
    }
}

impl From<String> for Crash {
    fn from(message: String) -> Self {
        Self { message, frames: Vec::new() }
    }
}

/// # Safety
/// `state` is live.
pub(super) unsafe fn frames(state: *mut ffi::lua_State) -> Vec<Frame> {
    /// Endless recursion leaves some 200,000.
    const DEEPEST: i32 = 200;
    let mut frames = Vec::new();
    // SAFETY: `lua_getinfo` fills in the fields that are read, for a level that exists.
    unsafe {
        let mut info: ffi::lua_Debug = std::mem::zeroed();
        for level in 0..DEEPEST {
            if ffi::lua_getstack(state, level, &mut info) == 0 {
                break;
            }
            ffi::lua_getinfo(state, c"Sln".as_ptr(), &mut info);
            let text = |text| CStr::from_ptr(text).to_string_lossy().into_owned();
            // A user's chunk is named `@FILE`, and the stock library's `=NAME`.
            if let Some(file) = text(info.source).strip_prefix('@') {
                frames.push(Frame {
                    file: file.to_owned(),
                    line: info.currentline.max(1) as usize,
                    function: (!info.name.is_null()).then(|| text(info.name)),
                });
            }
        }
    }
    frames
}
