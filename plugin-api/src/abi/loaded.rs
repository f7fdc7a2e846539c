//! The host's side of the boundary: a safe face for an opened library.

#![allow(missing_docs)]

use super::adapter::SESSION;
use super::ask::TURN;
use super::boundary::{
    CHOOSE, DONE, Entries, Header, ILLEGAL, NOTE_BYTES, Note, PANICKED, PluginRef, SET_TOOLS,
    SHAPE, Setup, Shape,
};
use super::player::code;
use super::{Answer, Question, Role, Tools};
use abi_stable::library::{AbiHeaderRef, LibHeader, LibraryError};
use std::time::Duration;

/// The address of what a library exports.
#[derive(Clone, Copy)]
pub enum Exported {
    Header(usize),
    /// In a library of boundary 1.0.0.
    Plugin(usize),
}

impl Exported {
    /// `find` gives the address of a symbol.
    pub fn find<E>(find: impl Fn(&std::ffi::CStr) -> Result<usize, E>) -> Result<Self, E> {
        find(c"MATCHBOX_HEADER")
            .map(Self::Header)
            .or_else(|missing| {
                let plugin = find(c"MATCHBOX_PLUGIN").map_err(|_| missing)?;
                Ok(Self::Plugin(plugin))
            })
    }
}

/// A library's entry points, and room for what they say.
pub struct Loaded {
    entries: Entries,
    note: Note,
}

/// One player inside a library, or one session of a referee's.
pub struct Handle(usize);

/// A call that gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// `file:line`, a newline, and the message.
    Panicked(String),
    /// What it chose, a newline, and what it could have.
    Illegal(String),
}

impl Loaded {
    /// The error says how the library differs from this crate.
    ///
    /// # Safety
    ///
    /// The library stays open for ever. `check_layout` is false only for a file that passed before.
    #[inline(always)]
    pub unsafe fn new(exported: Exported, check_layout: bool) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let entries = unsafe {
            match exported {
                Exported::Header(address) => in_header(address as *const Header),
                Exported::Plugin(address) => in_plugin(address as *const LibHeader, check_layout),
            }
        }?;
        Ok(Self {
            entries,
            note: Note {
                length: 0,
                bytes: [0; NOTE_BYTES],
            },
        })
    }

    /// A library that is too old to use them takes no notice.
    #[inline]
    pub fn lend(&mut self, tools: &'static Tools) {
        let address = std::ptr::from_ref(tools).cast_mut().cast();
        // SAFETY: this operation takes no handle, and only reads the tools.
        unsafe {
            (self.entries.general)(SET_TOOLS, 0, address, size_of::<Tools>(), &mut self.note)
        };
    }

    /// `house` chooses among the players in the library of a course's own game.
    #[inline]
    pub fn create(
        &mut self,
        role: Role,
        house: Option<u32>,
        seed: [u8; 32],
        move_time: Option<Duration>,
    ) -> Result<Handle, Failure> {
        let setup = Setup {
            role: code(role, house),
            seed,
            move_time_nanos: crate::limit::to_nanos(move_time),
        };
        let mut handle = 0;
        let status = (self.entries.create)(&setup, &mut handle, &mut self.note);
        self.outcome(status).map(|()| Handle(handle))
    }

    /// # Safety
    ///
    /// `handle` was made by this library.
    #[inline]
    pub unsafe fn ask(
        &mut self,
        handle: &mut Handle,
        question: &Question,
        attached: &[u8],
    ) -> Result<Answer, Failure> {
        if question.operation == TURN {
            // SAFETY: the handle is a player's, as below.
            let [value, x, y] =
                unsafe { self.general(CHOOSE, handle.0, attached) }?.map(u32::from_le_bytes);
            let [x, y] = [x, y].map(|word| word as i32);
            return Ok(Answer { value, x, y });
        }
        let mut answer = Answer::NONE;
        // SAFETY: a `Handle` is alive until `destroy` consumes it, and this one is borrowed uniquely.
        let status = unsafe { (self.entries.ask)(handle.0, question, &mut answer, &mut self.note) };
        self.outcome(status).map(|()| answer)
    }

    /// # Safety
    ///
    /// `handle` was made by this library.
    pub unsafe fn destroy(&mut self, handle: Handle) -> Result<(), Failure> {
        // SAFETY: as in `ask`, and the handle cannot be used again.
        let status = unsafe { (self.entries.destroy)(handle.0, &mut self.note) };
        self.outcome(status)
    }

    /// Only the library of a course's own game has sessions.
    pub fn open_session(&mut self) -> Result<Handle, Failure> {
        // SAFETY: this operation takes no handle.
        let [handle] = unsafe { self.general(SESSION[0], 0, &[]) }?;
        Ok(Handle(usize::from_ne_bytes(handle)))
    }

    /// # Safety
    ///
    /// `session` was opened by this library, which the host trusts.
    pub unsafe fn call<'a>(
        &mut self,
        session: &'a mut Handle,
        call: &[u8],
    ) -> Result<&'a [u8], Failure> {
        // SAFETY: the caller's promise. The answer lasts until the session is next used.
        unsafe {
            let [address, length] = self
                .general(SESSION[1], session.0, call)?
                .map(usize::from_ne_bytes);
            Ok(std::slice::from_raw_parts(address as *const u8, length))
        }
    }

    /// # Safety
    ///
    /// `session` was opened by this library, and is not used again.
    pub unsafe fn close_session(&mut self, session: &mut Handle) {
        // SAFETY: the caller's promise.
        let _ = unsafe { self.general::<0, 1>(SESSION[2], session.0, &[]) };
    }

    /// The first `COUNT` numbers of `SIZE` bytes in its note.
    unsafe fn general<const COUNT: usize, const SIZE: usize>(
        &mut self,
        operation: u32,
        handle: usize,
        bytes: &[u8],
    ) -> Result<[[u8; SIZE]; COUNT], Failure> {
        let (start, note) = (bytes.as_ptr().cast_mut(), &mut self.note);
        // SAFETY: the caller gives the handle that the operation takes, and none writes to the bytes.
        let status = unsafe { (self.entries.general)(operation, handle, start, bytes.len(), note) };
        self.outcome(status)?;
        Ok(std::array::from_fn(|number| {
            std::array::from_fn(|at| self.note.bytes[number * SIZE + at])
        }))
    }

    #[inline]
    fn outcome(&self, status: u32) -> Result<(), Failure> {
        match status {
            DONE => Ok(()),
            _ => Err(self.failure(status)),
        }
    }

    #[cold]
    fn failure(&self, status: u32) -> Failure {
        let text = || {
            let text = &self.note.bytes[..NOTE_BYTES.min(self.note.length as usize)];
            String::from_utf8_lossy(text).into_owned()
        };
        match status {
            PANICKED => Failure::Panicked(text()),
            ILLEGAL => Failure::Illegal(text()),
            _ => Failure::Panicked("\nthe library does not play this role".into()),
        }
    }
}

const DIFFERS: &str = "its interface differs from this host's";

/// # Safety
///
/// It points to a [`Shape`], and to the rest of a header if that shape is this crate's.
#[inline]
unsafe fn in_header(header: *const Header) -> Result<Entries, String> {
    // SAFETY: the caller's promise.
    match unsafe { *header.cast::<Shape>() } {
        // SAFETY: the caller's promise.
        SHAPE => Ok(unsafe { (*header).entries }),
        [version, ..] if version != SHAPE[0] => Err(format!(
            "it uses version {version}, and this host has {}",
            SHAPE[0]
        )),
        _ => Err(DIFFERS.into()),
    }
}

/// # Safety
///
/// As for [`Loaded::new`].
unsafe fn in_plugin(header: *const LibHeader, check_layout: bool) -> Result<Entries, String> {
    let plugin: PluginRef = if check_layout {
        // SAFETY: an `AbiHeaderRef` is a pointer to the start of a header, and `upgrade` looks
        // at its magic bytes before it trusts the rest.
        let header: AbiHeaderRef = unsafe { std::mem::transmute(header) };
        let header = header.upgrade().map_err(explain)?;
        if header.layout().is_none() {
            return Err("it does not describe its interface".into());
        }
        header.init_root_module().map_err(explain)?
    } else {
        // SAFETY: the caller has seen this file pass the check above.
        unsafe { (*header).unchecked_layout() }.map_err(|error| error.to_string())?
    };
    Ok(Entries {
        create: plugin.create(),
        ask: plugin.ask(),
        destroy: plugin.destroy(),
        general: plugin.general(),
    })
}

fn explain(error: LibraryError) -> String {
    match error {
        LibraryError::IncompatibleVersionNumber {
            expected_version,
            actual_version,
            ..
        } => {
            format!("it uses version {actual_version}, and this host has {expected_version}")
        }
        _ => DIFFERS.into(),
    }
}
