//! The speed of `perft`, and its allocations, which must not grow with the number of moves.
#![allow(unsafe_code, reason = "counting allocations takes a global allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use noughts_sdk::{Options, Position, Value};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from `alloc` above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn main() -> noughts_sdk::Result<()> {
    for (name, size, line, gravity, depth) in [
        ("3x3", vec![3, 3], 3, false, 9),
        ("connect4", vec![7, 6], 4, true, 9),
        ("4d", vec![4; 4], 4, false, 3),
    ] {
        let options = Options::default()
            .with("size", Value::Integers(size))
            .with("line", Value::Integer(line))
            .with("gravity", Value::Bool(gravity));
        let mut position =
            Position::start(
                &noughts_grid::plugin().create_game(2, &options, None, &|_, _| Ok(0))?,
            )?;
        let (before, started) = (ALLOCATIONS.load(Ordering::Relaxed), Instant::now());
        let sequences: u64 = noughts_lab::perft(&mut position, depth)?.iter().sum();
        let (time, allocations) = (started.elapsed(), ALLOCATIONS.load(Ordering::Relaxed) - before);
        println!(
            "{name:8} depth {depth}: {sequences} sequences in {time:.1?}, {allocations} allocations"
        );
    }
    Ok(())
}
