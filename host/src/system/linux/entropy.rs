//! Makes a plugin's "system" randomness a function of the game's seed.
//!
//! `HashMap` and `rand::rng()` seed themselves by calling `getrandom`. The executable exports its
//! own (see `build.rs`), which a library finds before the C library's.

use libc::{c_uint, c_void};
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering};

/// Null, or never freed. A `OnceLock` would cost each child a page fault.
static KEY: AtomicPtr<[u8; 32]> = AtomicPtr::new(std::ptr::null_mut());
static POSITION: AtomicU64 = AtomicU64::new(0);

/// From now on, this process's randomness comes from `key`. Only a child calls it.
#[inline]
pub fn repeat_randomness(key: [u8; 32]) {
    KEY.store(Box::into_raw(Box::new(key)), Ordering::Release);
    // Keeps the export through link-time optimisation.
    std::hint::black_box(getrandom as *const ());
}

/// False, having written nothing, outside a child.
///
/// # Safety
///
/// `buffer` has room for `length` bytes.
pub unsafe fn fill(buffer: *mut u8, length: usize) -> bool {
    // SAFETY: see `KEY`.
    let Some(key) = (unsafe { KEY.load(Ordering::Acquire).as_ref() }) else {
        return false;
    };
    if length > 0 {
        let mut stream = blake3::Hasher::new_keyed(key).finalize_xof();
        stream.set_position(POSITION.fetch_add(length as u64, Ordering::Relaxed));
        // SAFETY: the caller's promise; the bytes are initialised before they become a slice.
        stream.fill(unsafe {
            buffer.write_bytes(0, length);
            std::slice::from_raw_parts_mut(buffer, length)
        });
    }
    true
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(buffer: *mut c_void, length: usize, flags: c_uint) -> isize {
    // SAFETY: this function's callers make the same promise as the system call's.
    unsafe {
        if fill(buffer.cast(), length) {
            length as isize
        } else {
            libc::syscall(libc::SYS_getrandom, buffer, length, flags) as isize
        }
    }
}
