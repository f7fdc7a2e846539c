//! Makes a plugin's "system" randomness a function of the game's seed.
//!
//! `HashMap` and `rand::rng()` seed themselves by calling `getrandom`. The executable exports its
//! own (see `build.rs`), which a library finds before the C library's.

use libc::{c_uint, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

static KEY: OnceLock<[u8; 32]> = OnceLock::new();
static POSITION: AtomicU64 = AtomicU64::new(0);

/// From now on, this process's randomness comes from `key`. Only a child calls it.
#[inline]
pub fn repeat_randomness(key: [u8; 32]) {
    KEY.get_or_init(|| key);
    // Keeps the export through link-time optimisation.
    std::hint::black_box(getrandom as *const ());
}

/// False, having written nothing, outside a child.
///
/// # Safety
///
/// `buffer` has room for `length` bytes.
pub unsafe fn fill(buffer: *mut u8, length: usize) -> bool {
    let Some(key) = KEY.get() else { return false };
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
