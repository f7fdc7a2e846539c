//! The memory that the host shares with one child.
//!
//! The child can write any of it at any time. So every field is an atomic, the host copies what it
//! reads before it looks at it, and no value read here is used as a length without a bound.

use crate::system::{
    BetweenCalls, LAST_WORDS_BYTES, MAX_ATTACHED_BYTES, MAX_OUTPUT_BYTES, MAX_REPLY_BYTES,
    REQUEST_BYTES,
};
use rustix::fs::{self, FallocateFlags, MemfdFlags};
use rustix::mm::{self, MapFlags, ProtFlags};
use rustix::thread::futex;
use rustix::time::{self, ClockId};
use std::io;
use std::ops::Deref;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, AtomicUsize};
use std::time::Duration;

#[repr(C)]
pub struct Mailbox {
    /// Requests sent. The child sleeps on it.
    pub asked: AtomicU32,
    /// Replies sent. The host sleeps on it.
    pub answered: AtomicU32,
    /// Each side is woken only if it says that it needs to be.
    pub host_is_asleep: Flag,
    pub child_is_asleep: Flag,
    /// Whether the child should yield for a while before it sleeps: see `turns`.
    pub child_may_yield: Flag,
    /// One more than the first [`Refused`](crate::system::Refused), or 0.
    pub refused: AtomicU32,
    /// The signal that the child raised against itself, or 0.
    pub raised: AtomicU32,
    pub output_cap: AtomicUsize,
    /// Bytes printed, those past the cap included.
    printed: AtomicUsize,
    request: [AtomicU64; REQUEST_BYTES / 8],
    /// Two, because a request can have two replies.
    replies: [Reply; 2],
    /// A ring, indexed by `printed`.
    last_words: [AtomicU8; LAST_WORDS_BYTES],
    /// The [`stamp`] at which the host last woke or resumed the child.
    roused_at: AtomicU64,
    /// The child's [`BetweenCalls`], in nanoseconds and in naps.
    idle_wait: AtomicU64,
    idle_naps: AtomicU64,
    attached_length: AtomicUsize,
    attached: [AtomicU8; MAX_ATTACHED_BYTES],
    output: [AtomicU8; MAX_OUTPUT_BYTES],
}

/// Not an `AtomicBool`, since the child could store a byte that is neither true nor false.
#[repr(transparent)]
pub struct Flag(AtomicU8);

impl Flag {
    pub fn set(&self, value: bool) {
        self.0.store(value.into(), SeqCst);
    }

    pub fn get(&self) -> bool {
        self.0.load(SeqCst) != 0
    }
}

#[repr(C)]
struct Reply {
    length: AtomicUsize,
    bytes: [AtomicU8; MAX_REPLY_BYTES],
    /// What [`Mailbox::printed`] was.
    printed: AtomicUsize,
}

impl Mailbox {
    pub fn post_request(&self, request: &[u8; REQUEST_BYTES], attached: &[u8]) {
        store(&self.attached, attached);
        self.attached_length.store(attached.len(), Relaxed);
        for (word, bytes) in self.request.iter().zip(request.as_chunks().0) {
            word.store(u64::from_ne_bytes(*bytes), Relaxed);
        }
        self.asked.fetch_add(1, SeqCst);
        if self.child_is_asleep.get() {
            self.note_rousing();
            wake(&self.asked);
        }
    }

    /// The host is about to let the child run again.
    pub fn note_rousing(&self) {
        self.roused_at.store(stamp(), SeqCst);
    }

    /// The child has its core again, having been between calls since this [`stamp`]. The kernel has
    /// just counted the same wait, so the two counts agree whenever the host reads them.
    #[inline]
    pub fn note_idle_wait(&self, since: u64) {
        let waited = stamp().saturating_sub(since.max(self.roused_at.load(SeqCst)));
        self.idle_wait.fetch_add(waited, Relaxed);
    }

    pub fn note_idle_nap(&self) {
        self.idle_naps.fetch_add(1, Relaxed);
    }

    pub fn between_calls(&self) -> BetweenCalls {
        BetweenCalls {
            waited: Duration::from_nanos(self.idle_wait.load(SeqCst)),
            naps: self.idle_naps.load(SeqCst),
        }
    }

    pub fn read_request(&self, attached: &mut Vec<u8>) -> [u8; REQUEST_BYTES] {
        let length = self.attached_length.load(Relaxed).min(MAX_ATTACHED_BYTES);
        attached.clear();
        attached.extend(load(&self.attached[..length]));
        let mut request = [0; REQUEST_BYTES];
        for (word, bytes) in self.request.iter().zip(request.as_chunks_mut().0) {
            *bytes = word.load(Relaxed).to_ne_bytes();
        }
        request
    }

    /// Replies are numbered from 0.
    pub fn post_reply(&self, number: u32, bytes: &[u8]) {
        let reply = &self.replies[number as usize % 2];
        store(&reply.bytes, bytes);
        reply.length.store(bytes.len(), Relaxed);
        reply.printed.store(self.printed.load(Relaxed), Relaxed);
        self.answered.store(number.wrapping_add(1), SeqCst);
    }

    /// Returns how much had been printed before it.
    pub fn read_reply(&self, number: u32, into: &mut Vec<u8>) -> usize {
        let reply = &self.replies[number as usize % 2];
        into.clear();
        into.extend(load(
            &reply.bytes[..reply.length.load(Relaxed).min(MAX_REPLY_BYTES)],
        ));
        reply.printed.load(Relaxed)
    }

    /// Never waits, so printing cannot cost a plugin time that is the host's.
    pub fn print(&self, bytes: &[u8]) {
        let start = self.printed.load(Relaxed);
        let cap = self.output_cap.load(Relaxed).min(MAX_OUTPUT_BYTES);
        store(&self.output[start.min(cap)..cap], bytes);
        for (offset, &byte) in bytes
            .iter()
            .enumerate()
            .skip(bytes.len().saturating_sub(LAST_WORDS_BYTES))
        {
            self.last_words[start.wrapping_add(offset) % LAST_WORDS_BYTES].store(byte, Relaxed);
        }
        self.printed
            .store(start.saturating_add(bytes.len()), SeqCst);
    }

    /// For a child that is between games.
    pub fn forget_output(&self, cap: usize) {
        self.output_cap.store(cap, Relaxed);
        self.printed.store(0, SeqCst);
    }

    /// Appends the output from `*read` to `until`, and says whether that was cut off at `cap`.
    pub fn read_output(
        &self,
        read: &mut usize,
        until: usize,
        cap: usize,
        into: &mut Vec<u8>,
    ) -> bool {
        let printed = self.printed.load(SeqCst).min(until);
        let end = printed.clamp(*read, cap);
        into.extend(load(&self.output[*read..end]));
        *read = end;
        printed > cap
    }

    pub fn last_words(&self) -> Vec<u8> {
        let printed = self.printed.load(SeqCst);
        let places = printed.saturating_sub(LAST_WORDS_BYTES)..printed;
        places
            .map(|place| self.last_words[place % LAST_WORDS_BYTES].load(Relaxed))
            .collect()
    }
}

fn store(cells: &[AtomicU8], bytes: &[u8]) {
    cells
        .iter()
        .zip(bytes)
        .for_each(|(cell, &byte)| cell.store(byte, Relaxed));
}

fn load(cells: &[AtomicU8]) -> impl Iterator<Item = u8> {
    cells.iter().map(|cell| cell.load(Relaxed))
}

/// The time in nanoseconds, which unlike an `Instant` can be passed to another process.
#[inline]
pub fn stamp() -> u64 {
    let now = time::clock_gettime(ClockId::Monotonic);
    now.tv_sec as u64 * 1_000_000_000 + now.tv_nsec as u64
}

pub fn wake(word: &AtomicU32) {
    let _ = futex::wake(word, futex::Flags::empty(), 1);
}

/// Sleeps while `word` holds `value`. It may return early.
pub fn sleep_while(word: &AtomicU32, value: u32, at_most: Option<Duration>) {
    let timeout = at_most.and_then(|time| futex::Timespec::try_from(time).ok());
    let _ = futex::wait(word, futex::Flags::empty(), value, timeout.as_ref());
}

/// A whole number of pages of any size, so that no byte a child can reach escapes the wipe.
const SIZE: usize = size_of::<Mailbox>().next_multiple_of(64 << 10);

/// Where each field lies, and some sizes, for a child that is not this program.
pub fn layout() -> impl Iterator<Item = (&'static str, usize)> {
    macro_rules! offsets {
        ($($field:ident)+) => { [$((stringify!($field), std::mem::offset_of!(Mailbox, $field))),+] };
    }
    let fields = offsets!(
        asked answered host_is_asleep child_is_asleep child_may_yield output_cap printed request replies last_words
        roused_at idle_wait idle_naps attached_length attached output
    );
    fields.into_iter().chain([
        ("size", SIZE),
        ("request_size", REQUEST_BYTES),
        ("reply_size", size_of::<Reply>()),
        ("last_words_size", LAST_WORDS_BYTES),
    ])
}

/// A mailbox mapped into this process.
pub struct Mapping(NonNull<Mailbox>);

impl Mapping {
    /// A new, empty mailbox, and the file that another process can map it from.
    pub fn create() -> io::Result<(Self, OwnedFd)> {
        let file = fs::memfd_create("matchbox", MemfdFlags::CLOEXEC)?;
        fs::ftruncate(&file, SIZE as u64)?;
        Ok((Self::of(file.as_fd())?, file))
    }

    pub fn of(file: BorrowedFd) -> io::Result<Self> {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the kernel chooses the address, so no existing memory is touched.
        let address = unsafe {
            mm::mmap(
                std::ptr::null_mut(),
                SIZE,
                access,
                MapFlags::SHARED,
                file,
                0,
            )
        }?;
        NonNull::new(address.cast())
            .map(Self)
            .ok_or_else(|| io::ErrorKind::OutOfMemory.into())
    }

    /// Leaves nothing of one child for the next. The last child must be dead.
    pub fn wipe(&self, file: BorrowedFd) -> io::Result<()> {
        // Every game uses the first page, so clearing it is cheaper than having it made again.
        const FIRST_PAGE: usize = 4096;
        // SAFETY: the range is inside the mapping, which holds only atomics that nobody is using.
        unsafe { self.0.cast::<u8>().write_bytes(0, FIRST_PAGE) };
        let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        Ok(fs::fallocate(
            file,
            hole,
            FIRST_PAGE as u64,
            (SIZE - FIRST_PAGE) as u64,
        )?)
    }
}

impl Deref for Mapping {
    type Target = Mailbox;

    fn deref(&self) -> &Mailbox {
        // SAFETY: it is mapped until dropped, and any bytes are valid atomics.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: every reference to the mailbox borrowed from `self`.
        let _ = unsafe { mm::munmap(self.0.as_ptr().cast(), SIZE) };
    }
}
