//! An interpreter's memory: its limit, and the order in which its objects were made.

use std::alloc::{Layout, handle_alloc_error};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::rc::Rc;

use mlua::ffi;

/// Before each block is room for a serial number, padded to keep the block's alignment.
const HEADER: usize = 16;

#[derive(Default)]
pub(super) struct Heap {
    pub used: Cell<usize>,
    pub limit: usize,
    /// True only while Lua code runs.
    pub enforced: Cell<bool>,
    /// Counts tables, functions, userdata and coroutines.
    pub last_serial: Cell<u64>,
    /// The address of the newest one's header.
    pub last_header: Cell<usize>,
}

/// Memory that Rust holds for a script. It counts towards the limit until it is dropped.
pub struct Reservation(pub(super) Rc<Heap>, pub(super) usize);

impl Reservation {
    #[inline]
    pub fn grow_to(&mut self, bytes: usize) {
        if bytes > self.1 {
            self.0.used.update(|used| used + bytes - self.1);
            self.1 = bytes;
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.0.used.update(|used| used - self.1);
    }
}

/// Only our limit makes it fail. If the system has no memory, that is not the script's fault, and
/// the process ends as it does in Rust.
///
/// # Safety
/// Lua calls it as a `lua_Alloc`, with a valid [`Heap`] as its data.
pub(super) unsafe extern "C" fn allocate(
    heap: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
) -> *mut c_void {
    // SAFETY: as the caller promises. A block that is not null came from here, after its header.
    unsafe {
        let heap = &*heap.cast::<Heap>();
        if new_size == 0 {
            if !block.is_null() {
                heap.used.update(|used| used - old_size - HEADER);
                libc::free(block.byte_sub(HEADER));
            }
            return std::ptr::null_mut();
        }
        let old = if block.is_null() { 0 } else { old_size + HEADER };
        let new = new_size.saturating_add(HEADER);
        let used = (heap.used.get() - old).saturating_add(new);
        if used > heap.limit && new > old && heap.enforced.get() {
            return std::ptr::null_mut();
        }
        let header =
            if old == 0 { libc::malloc(new) } else { libc::realloc(block.byte_sub(HEADER), new) };
        if header.is_null() {
            handle_alloc_error(Layout::array::<u8>(new).unwrap_or(Layout::new::<u8>()));
        }
        heap.used.set(used);
        // For a new block, Lua passes the type of its object in place of the old size.
        if old == 0 && (ffi::LUA_TTABLE..=ffi::LUA_TTHREAD).contains(&(old_size as c_int)) {
            heap.last_serial.update(|last| last + 1);
            heap.last_header.set(header.addr());
            header.cast::<u64>().write(heap.last_serial.get());
        }
        header.byte_add(HEADER)
    }
}
