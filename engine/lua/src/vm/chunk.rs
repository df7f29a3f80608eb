//! Compiling Lua.

use std::ffi::{CStr, CString, c_int, c_void};
use std::sync::OnceLock;

use mlua::ffi;

use super::push::Top;
use super::{Push, Value, reserve};

/// Lua source of our own. It is compiled once for the process, since each game has a new
/// interpreter, and stripped, so that it never shows in a traceback.
pub struct Prelude {
    source: &'static str,
    bytecode: OnceLock<Vec<u8>>,
}

impl Prelude {
    pub const fn new(source: &'static str) -> Self {
        Self { source, bytecode: OnceLock::new() }
    }
}

impl Push for &Prelude {
    fn push(self, Top(state): Top) {
        // SAFETY: the state is live, and the only bytecode that is loaded was dumped here.
        unsafe {
            let bytecode = self.bytecode.get_or_init(|| {
                load(state, "=prelude", self.source.as_bytes(), c"t").expect("our Lua is valid");
                let mut bytecode = Vec::new();
                ffi::lua_dump(state, append, (&raw mut bytecode).cast(), 1);
                ffi::lua_pop(state, 1);
                bytecode
            });
            load(state, "=prelude", bytecode, c"b").expect("our bytecode is valid");
        }
    }
}

unsafe extern "C-unwind" fn append(
    _: *mut ffi::lua_State,
    piece: *const c_void,
    length: usize,
    bytecode: *mut c_void,
) -> c_int {
    // SAFETY: `lua_dump` passes a piece of this length, and the vector that it was given.
    unsafe {
        let piece = std::slice::from_raw_parts(piece.cast(), length);
        (*bytecode.cast::<Vec<u8>>()).extend_from_slice(piece);
    }
    0
}

/// Pushes the chunk's function, or gives the syntax error.
///
/// # Safety
/// `state` is live, and `mode` allows bytecode only if that is our own.
pub(super) unsafe fn load(
    state: *mut ffi::lua_State,
    name: &str,
    chunk: &[u8],
    mode: &CStr,
) -> Result<(), String> {
    let name = CString::new(name.replace('\0', "")).unwrap_or_default();
    // SAFETY: as the caller promises. Loading catches its own errors.
    unsafe {
        reserve(state, 2);
        let (start, length) = (chunk.as_ptr().cast(), chunk.len());
        if ffi::luaL_loadbufferx(state, start, length, name.as_ptr(), mode.as_ptr()) == ffi::LUA_OK
        {
            return Ok(());
        }
        let error =
            Value::at(state, ffi::lua_gettop(state)).text().unwrap_or_default().into_owned();
        ffi::lua_pop(state, 1);
        Err(error)
    }
}
