//! The plugin's side of the boundary: entry points that catch a panic and return it as a value.

#![allow(missing_docs)]

use super::boundary::{
    CHOOSE, DONE, Entries, GET_LABEL, Header, ILLEGAL, NOTE_BYTES, Note, PANICKED, SET_TOOLS,
    SHAPE, Setup, UNSUPPORTED,
};
use super::player::code;
use super::{Answer, Ask, Maker, Player, Question};
use std::cell::Cell;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// What `export!` says about a library.
pub trait Exports {
    /// Names the boundary's version, the crate and its roles. The host finds it among the file's
    /// bytes, and so learns these without running the library.
    const LABEL: &'static str;
    const MAKERS: &'static [Maker];

    fn makers() -> impl Iterator<Item = &'static Maker> {
        Self::MAKERS.iter()
    }

    /// Only a referee's library has one to give.
    #[cfg(feature = "game")]
    fn session() -> Option<Box<dyn super::session::Session>> {
        None
    }
}

/// The general call's operations on a referee's library. The first returns a session's handle, the
/// second the address and the length of its answer, and the third ends it.
#[cfg(feature = "game")]
pub(super) const SESSION: [u32; 3] = [1000, 1001, 1002];

/// The value of the one symbol that a plugin exports.
pub const fn header<E: Exports>() -> Header {
    Header {
        shape: SHAPE,
        entries: Entries {
            create: create::<E>,
            ask,
            destroy,
            general: general::<E>,
        },
    }
}

extern "C" fn create<E: Exports>(setup: &Setup, handle: &mut usize, note: &mut Note) -> u32 {
    hear_panics();
    crate::limit::set_nanos(setup.move_time_nanos);
    guarded(note, || {
        let maker = E::makers().find(|maker| code(maker.role, maker.house) == setup.role)?;
        *handle = Box::into_raw(Box::new(maker.make(setup.seed))) as usize;
        Some(())
    })
}

/// # Safety
///
/// `handle` came from `create`, has not been destroyed, and is in no other use.
unsafe extern "C" fn ask(
    handle: usize,
    question: &Question,
    answer: &mut Answer,
    note: &mut Note,
) -> u32 {
    // SAFETY: the caller's promise.
    let player = unsafe { &mut *(handle as *mut Player) };
    guarded(note, || {
        *answer = player.answer(&Ask::decode(question)?)?;
        Some(())
    })
}

/// # Safety
///
/// As for `ask`; the handle is dead afterwards.
unsafe extern "C" fn destroy(handle: usize, note: &mut Note) -> u32 {
    // SAFETY: the caller's promise.
    let player = unsafe { Box::from_raw(handle as *mut Player) };
    guarded(note, || {
        drop(player);
        Some(())
    })
}

/// # Safety
///
/// `bytes` holds `length` bytes, and `handle` is what the operation takes, as for `ask`.
unsafe extern "C" fn general<E: Exports>(
    operation: u32,
    handle: usize,
    bytes: *mut u8,
    length: usize,
    note: &mut Note,
) -> u32 {
    // SAFETY: the caller's promise.
    let given = || unsafe { std::slice::from_raw_parts(bytes, length) };
    match operation {
        GET_LABEL => {
            // Hidden from the optimiser, so that the label stays in the file in one piece.
            write_note(note, std::hint::black_box(E::LABEL));
            DONE
        }
        SET_TOOLS => {
            crate::tools::set(bytes.cast());
            DONE
        }
        CHOOSE => {
            // SAFETY: the caller's promise.
            let (player, mut chosen) = (unsafe { &mut *(handle as *mut Player) }, None);
            let status = guarded(note, || {
                player.choose(given()).map(|one| chosen = Some(one))
            });
            match chosen {
                Some(Ok(Answer { value, x, y })) => {
                    write_note(
                        note,
                        [value, x as u32, y as u32]
                            .map(u32::to_le_bytes)
                            .as_flattened(),
                    );
                    DONE
                }
                Some(Err(what)) => {
                    write_note(note, what);
                    ILLEGAL
                }
                None => status,
            }
        }
        #[cfg(feature = "game")]
        _ if SESSION.contains(&operation) => {
            hear_panics();
            let (session, mut words) = (handle as *mut Box<dyn super::session::Session>, [0; 2]);
            let status = guarded(note, || {
                match operation - SESSION[0] {
                    0 => words[0] = Box::into_raw(Box::new(E::session()?)) as usize,
                    1 => {
                        // SAFETY: the caller's promise.
                        let answer = unsafe { &mut *session }.call(given())?;
                        words = [answer.as_ptr() as usize, answer.len()];
                    }
                    // SAFETY: the caller's promise.
                    _ => drop(unsafe { Box::from_raw(session) }),
                }
                Some(())
            });
            if status == DONE {
                write_note(note, words.map(usize::to_ne_bytes).as_flattened());
            }
            status
        }
        _ => UNSUPPORTED,
    }
}

thread_local! {
    /// `file:line`, a newline, and the message of this thread's latest panic.
    static LAST_PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

fn hear_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_panic_hook);
}

fn install_panic_hook() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let payload = info.payload();
        let message = (payload.downcast_ref::<&str>().copied())
            .or(payload.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("(the panic carried no text)");
        let place = info
            .location()
            .map(|at| format!("{}:{}", at.file(), at.line()));
        let _ = LAST_PANIC
            .try_with(|last| last.set(Some(format!("{}\n{message}", place.unwrap_or_default()))));
        // With panic = "abort" nothing is returned, so printing is the only way to be heard.
        if cfg!(panic = "abort") {
            print(info);
        }
    }));
}

#[inline]
fn guarded(note: &mut Note, call: impl FnOnce() -> Option<()>) -> u32 {
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    // A `print!` without a newline belongs to this call, not to a later one.
    let _ = std::io::stdout().flush();
    match outcome {
        Ok(Some(())) => DONE,
        Ok(None) => UNSUPPORTED,
        Err(payload) => {
            // Dropping the payload could panic again.
            std::mem::forget(payload);
            write_note(note, LAST_PANIC.take().unwrap_or_default());
            PANICKED
        }
    }
}

fn write_note(note: &mut Note, bytes: impl AsRef<[u8]>) {
    let length = bytes.as_ref().len().min(NOTE_BYTES);
    note.bytes[..length].copy_from_slice(&bytes.as_ref()[..length]);
    note.length = length as u32;
}
