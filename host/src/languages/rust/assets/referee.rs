//! The root of the library with which the host referees a course's own game.

mod foreign;
mod search;

use plugin_api::abi::{Header, Referee, header};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[unsafe(no_mangle)]
static MATCHBOX_HEADER: Header =
    header::<Referee<the_game::MatchboxGame, search::Medium, search::Hard>>();

/// # Safety
///
/// `given` holds so many bytes. See [`foreign::call`] for the rest.
#[unsafe(no_mangle)]
unsafe extern "C" fn matchbox_foreign(operation: u32, game: usize, number: usize, given: *const u8, size: usize, length: &mut usize) -> *const u8 {
    // SAFETY: the caller's promise.
    unsafe {
        let given = std::slice::from_raw_parts(given, size);
        foreign::call::<the_game::MatchboxGame>(operation, game, number, given, length)
    }
}

/// The game runs inside the host, so one that takes memory without end is made to abort, which the host
/// can explain, before the system ends the host, which it cannot.
#[global_allocator]
static MEMORY: Capped = Capped;

const MAX_BYTES: isize = 1 << 30;

thread_local! {
    /// A game stays on one thread.
    static HELD: Cell<isize> = const { Cell::new(0) };
}

struct Capped;

// SAFETY: all memory is the system allocator's, and null is how an allocator refuses.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let held = HELD.get().saturating_add_unsigned(layout.size());
        if held > MAX_BYTES {
            return std::ptr::null_mut();
        }
        HELD.set(held);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(address, layout) }
    }
}
