//! An interpreter's memory: its limit, and the order in which its objects were made.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::rc::Rc;

use foldhash::HashMap;
use mlua::ffi;

/// About how many bytes the system's allocator adds to a block, and `serials` needs for an object.
const BLOCK_OVERHEAD: usize = 16;
const SERIAL_OVERHEAD: usize = 24;

pub(super) struct Heap {
    /// mlua's allocator, which does the work, and its data.
    pub inner: (ffi::lua_Alloc, *mut c_void),
    pub used: Cell<usize>,
    pub limit: usize,
    /// True only while Lua code runs.
    pub enforced: Cell<bool>,
    /// The serial number of each table, function, userdata and coroutine, by its block's address.
    serials: RefCell<HashMap<usize, u64>>,
    last_serial: Cell<u64>,
    serials_size: Cell<usize>,
    /// The [`size_bit`] of every object so far. Most other blocks are freed with no look-up.
    object_sizes: Cell<u64>,
}

fn size_bit(size: usize) -> u64 {
    1 << (size % 64)
}

impl Heap {
    pub fn new(inner: (ffi::lua_Alloc, *mut c_void), used: usize, limit: usize) -> Self {
        Self {
            inner,
            used: Cell::new(used),
            limit,
            enforced: Cell::new(false),
            serials: RefCell::default(),
            last_serial: Cell::new(0),
            serials_size: Cell::new(0),
            object_sizes: Cell::new(0),
        }
    }

    #[inline]
    pub fn exceeds_limit_with(&self, more: usize) -> bool {
        (self.used.get() + self.serials_size.get()).saturating_add(more) > self.limit
    }

    #[inline(never)]
    pub fn add_object(&self, address: usize) {
        self.last_serial.update(|last| last + 1);
        self.serials.borrow_mut().insert(address, self.last_serial.get());
        self.serials_size.update(|size| size + SERIAL_OVERHEAD);
    }

    #[inline(never)]
    fn remove_object(&self, address: usize) {
        if self.serials.borrow_mut().remove(&address).is_some() {
            self.serials_size.update(|size| size - SERIAL_OVERHEAD);
        }
    }

    /// The address that Lua gives for an object may be a little after the start of its block.
    pub fn serial(&self, address: usize) -> Option<u64> {
        let serials = self.serials.borrow();
        (0..=64).step_by(4).find_map(|back| serials.get(&address.wrapping_sub(back)).copied())
    }
}

/// Memory that Rust holds for a script. It counts towards the limit until it is dropped.
pub struct Reservation {
    pub(super) heap: Rc<Heap>,
    pub(super) bytes: usize,
}

impl Reservation {
    #[inline]
    pub fn grow_to(&mut self, bytes: usize) {
        if bytes > self.bytes {
            self.heap.used.update(|used| used + bytes - self.bytes);
            self.bytes = bytes;
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.heap.used.update(|used| used.saturating_sub(self.bytes));
    }
}

/// # Safety
/// Lua calls it as a `lua_Alloc`, with a valid [`Heap`] as its data.
pub(super) unsafe extern "C" fn allocate(
    heap: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
) -> *mut c_void {
    // SAFETY: as the caller promises.
    let heap = unsafe { &*heap.cast::<Heap>() };
    let old = if block.is_null() { 0 } else { old_size + BLOCK_OVERHEAD };
    let new = if new_size == 0 { 0 } else { new_size.saturating_add(BLOCK_OVERHEAD) };
    if new == old {
        return block;
    }
    if new > old && heap.enforced.get() && heap.exceeds_limit_with(new - old) {
        return std::ptr::null_mut();
    }
    // SAFETY: these are Lua's arguments, and every block came from this allocator.
    let result = unsafe { (heap.inner.0)(heap.inner.1, block, old_size, new_size) };
    heap.used.update(|used| (used + new).saturating_sub(old));
    // For a new block, Lua passes the type of its object in place of the old size.
    if block.is_null() && (ffi::LUA_TTABLE..=ffi::LUA_TTHREAD).contains(&(old_size as c_int)) {
        heap.object_sizes.update(|sizes| sizes | size_bit(new_size));
        heap.add_object(result.addr());
    } else if new == 0 && heap.object_sizes.get() & size_bit(old_size) != 0 {
        heap.remove_object(block.addr());
    }
    result
}
