//! An interpreter's memory: its limit, and the order in which its objects were made.

use std::alloc::{Layout, handle_alloc_error};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::rc::Rc;

use mlua::ffi;

/// Before each block is room for this, which keeps the block's alignment. Only objects use it.
#[repr(align(16))]
struct Header {
    serial: u64,
    progress: Progress,
}

const HEADER: usize = size_of::<Header>();

/// Where `next` is in a table.
#[derive(Default)]
pub(super) struct Progress {
    /// The last index that it gave, or 0.
    pub place: Cell<u32>,
    /// The list's length when the loop began, or one of the states in [`super::next`].
    pub length: Cell<u32>,
}

#[derive(Default)]
pub(super) struct Heap {
    pub used: Cell<usize>,
    pub limit: usize,
    /// True only while Lua code runs.
    pub enforced: Cell<bool>,
    /// Counts tables, functions, userdata and coroutines.
    last_serial: Cell<u64>,
    /// The address of the newest one's header.
    last_header: Cell<usize>,
    /// How far an object's header is before the address that Lua gives for it, by its type.
    offsets: [Cell<usize>; ffi::LUA_TTHREAD as usize + 1],
}

/// A Lua state that uses a [`Heap`]. One that mlua has made cannot have another allocator.
pub(super) struct State {
    pub main: *mut ffi::lua_State,
    pub heap: Rc<Heap>,
}

impl State {
    pub fn new(limit: usize) -> Self {
        let heap = Rc::new(Heap { limit, ..Heap::default() });
        // SAFETY: the heap outlives the state. No allocation fails yet, and the stack has room.
        unsafe {
            let main = ffi::lua_newstate(allocate, Rc::as_ptr(&heap).cast_mut().cast());
            // The layout of Lua's structs is private, so measure one object of each type.
            for kind in ffi::LUA_TTABLE..=ffi::LUA_TTHREAD {
                match kind {
                    ffi::LUA_TTABLE => ffi::lua_newtable(main),
                    ffi::LUA_TFUNCTION => ffi::lua_pushcclosure(main, ffi::luaopen_base, 1),
                    ffi::LUA_TUSERDATA => _ = ffi::lua_newuserdatauv(main, 0, 0),
                    _ => _ = ffi::lua_newthread(main),
                }
                let offset = ffi::lua_topointer(main, -1).addr() - heap.last_header.get();
                heap.offsets[kind as usize].set(offset);
            }
            Self { main, heap }
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        // SAFETY: only the `Vm` keeps an `mlua::Lua`, which it drops first. mlua's handles are weak.
        unsafe { ffi::lua_close(self.main) };
    }
}

impl Heap {
    /// # Safety
    /// `address` is what `lua_topointer` gives for a live object of this heap, of the type `kind`.
    pub unsafe fn serial(&self, kind: c_int, address: *const c_void) -> u64 {
        // SAFETY: as the caller promises.
        unsafe { (*address.byte_sub(self.offsets[kind as usize].get()).cast::<Header>()).serial }
    }

    /// # Safety
    /// The index holds a table of this heap, which stays alive for as long as the result.
    #[inline]
    pub unsafe fn progress(&self, state: *mut ffi::lua_State, index: c_int) -> &Progress {
        let offset = self.offsets[ffi::LUA_TTABLE as usize].get();
        // SAFETY: as the caller promises.
        unsafe { &(*ffi::lua_topointer(state, index).byte_sub(offset).cast::<Header>()).progress }
    }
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
unsafe extern "C" fn allocate(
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
            let serial = heap.last_serial.get();
            header.cast::<Header>().write(Header { serial, progress: Progress::default() });
        }
        header.byte_add(HEADER)
    }
}
