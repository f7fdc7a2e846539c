//! The plugin's side of the boundary: entry points that catch a panic and return it as a value.

#![allow(missing_docs)]

use super::boundary::{
    DONE, GET_LABEL, NOTE_BYTES, Note, PANICKED, Plugin, PluginRef, Setup, UNSUPPORTED,
};
use super::{Answer, Ask, Maker, Player, Question};
use abi_stable::library::{
    __call_root_module_loader, CheckTypeLayout, LibHeader, RootModuleResult,
};
use abi_stable::prefix_type::PrefixTypeTrait;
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
}

pub type Header = LibHeader;

/// The value of the one symbol that a plugin exports.
pub const fn header<E: Exports>() -> Header {
    extern "C" fn root<E: Exports>() -> RootModuleResult {
        __call_root_module_loader(|| {
            Plugin {
                create: create::<E>,
                ask,
                destroy,
                general: general::<E>,
            }
            .leak_into_prefix()
        })
    }
    // SAFETY: `root` returns the module type named here.
    unsafe { LibHeader::from_constructor::<PluginRef>(root::<E>, CheckTypeLayout::Yes) }
}

extern "C" fn create<E: Exports>(setup: &Setup, handle: &mut usize, note: &mut Note) -> u32 {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_panic_hook);
    crate::limit::set_nanos(setup.move_time_nanos);
    guarded(note, || {
        let maker = E::MAKERS
            .iter()
            .find(|maker| maker.role as u32 == setup.role)?;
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

extern "C" fn general<E: Exports>(
    operation: u32,
    _: usize,
    _: *mut u8,
    _: usize,
    note: &mut Note,
) -> u32 {
    match operation {
        GET_LABEL => {
            // Hidden from the optimiser, so that the label stays in the file in one piece.
            write_note(note, std::hint::black_box(E::LABEL));
            DONE
        }
        _ => UNSUPPORTED,
    }
}

thread_local! {
    /// `file:line`, a newline, and the message of this thread's latest panic.
    static LAST_PANIC: Cell<Option<String>> = const { Cell::new(None) };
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
            write_note(note, &LAST_PANIC.take().unwrap_or_default());
            PANICKED
        }
    }
}

fn write_note(note: &mut Note, text: &str) {
    let length = text.len().min(NOTE_BYTES);
    note.bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
    note.length = length as u32;
}
