//! An interpreter's memory: its cap, and the order in which its objects were made.

use std::cell::Cell;
use std::ffi::c_void;
use std::rc::Rc;

/// Before each block is its serial number, padded to keep the block's alignment.
const HEADER: usize = 16;

pub(super) struct Heap {
    used: Cell<usize>,
    pub(super) limit: usize,
    /// Off while Rust is calling Lua's API, so that no allocation fails and jumps over its frames.
    pub(super) enforced: Cell<bool>,
    made: Cell<u64>,
}

impl Heap {
    pub(super) fn new(limit: usize) -> Self {
        Self { used: Cell::new(0), limit, enforced: Cell::new(false), made: Cell::new(0) }
    }

    pub(super) fn used(&self) -> usize {
        self.used.get()
    }

    #[inline]
    pub(super) fn is_overdrawn(&self) -> bool {
        self.used.get() > self.limit
    }
}

/// Memory that Rust holds for a script. It counts against the cap until it is dropped.
pub struct Charge {
    heap: Rc<Heap>,
    bytes: usize,
}

impl Charge {
    pub(super) fn new(heap: Rc<Heap>) -> Self {
        Self { heap, bytes: 0 }
    }

    #[inline]
    pub fn raise_to(&mut self, bytes: usize) {
        if bytes > self.bytes {
            self.heap.used.set(self.heap.used.get() + bytes - self.bytes);
            self.bytes = bytes;
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.heap.used.set(self.heap.used.get() - self.bytes);
    }
}

/// # Safety
/// `block` is a live block from [`allocate`].
pub(super) unsafe fn serial(block: *const c_void) -> u64 {
    // SAFETY: `allocate` wrote the header.
    unsafe { block.byte_sub(HEADER).cast::<u64>().read() }
}

/// # Safety
/// It is called as a `lua_Alloc` whose user data is a live [`Heap`].
pub(super) unsafe extern "C" fn allocate(
    heap: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
) -> *mut c_void {
    // SAFETY: as the caller promises. A block that is not null came from here, after its header.
    unsafe {
        let heap = &*heap.cast::<Heap>();
        let (start, old) = match block.is_null() {
            true => (block, 0),
            false => (block.byte_sub(HEADER), old_size + HEADER),
        };
        let others = heap.used.get() - old;
        if new_size == 0 {
            heap.used.set(others);
            if !start.is_null() {
                libc::free(start);
            }
            return std::ptr::null_mut();
        }
        let new = new_size.saturating_add(HEADER);
        if new > old && heap.enforced.get() && others.saturating_add(new) > heap.limit {
            return std::ptr::null_mut();
        }
        let moved = if start.is_null() { libc::malloc(new) } else { libc::realloc(start, new) };
        if moved.is_null() {
            if !heap.enforced.get() {
                std::alloc::handle_alloc_error(std::alloc::Layout::new::<u8>());
            }
            return moved;
        }
        heap.used.set(others + new);
        // For a new block, Lua passes the type of its object in place of a size.
        let has_identity = mlua::ffi::LUA_TTABLE as usize..=mlua::ffi::LUA_TTHREAD as usize;
        if block.is_null() && has_identity.contains(&old_size) {
            heap.made.set(heap.made.get() + 1);
            moved.cast::<u64>().write(heap.made.get());
        }
        moved.byte_add(HEADER)
    }
}
