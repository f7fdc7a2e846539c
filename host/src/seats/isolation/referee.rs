//! The library of a course's own game. Its author is trusted, so it runs inside the host, where the
//! watchdog catches a call that hangs.

use super::entrant::{Entrant, Library, Program};
use super::explain::{Doing, Runtime, Task};
use super::thread_seat::{self, judge};
use super::watchdog::Guard;
use crate::base::error::{Error, Result};
use crate::seats::{Fault, Role, Stop};
use crate::system;
use plugin_api::abi::referee::{Call, encode};
use plugin_api::abi::{Handle, Loaded};
use std::sync::OnceLock;
use std::time::Duration;

pub struct Referee {
    /// The name of the game's file.
    file: String,
    find: Box<dyn Fn() -> Result<Program> + Send + Sync>,
    library: OnceLock<Result<Library>>,
    /// What its library is called when it is given a student's seat.
    pub(super) stand_in: Entrant,
}

/// One game in progress inside a [`Referee`].
pub struct Session<'a> {
    loaded: Loaded,
    handle: Handle,
    runtime: &'static dyn Runtime,
    guard: Guard<'a>,
    limit: Option<Duration>,
    buffer: Vec<u8>,
}

impl Referee {
    /// `find` is asked for the library when that is first needed, which may be never.
    pub fn new(file: String, find: impl Fn() -> Result<Program> + Send + Sync + 'static) -> Self {
        Self {
            stand_in: Entrant::plugin(&file, Role::Player, Err(Fault::garbled())),
            file,
            find: Box::new(find),
            library: OnceLock::new(),
        }
    }

    pub(super) fn library(&self) -> Result<&Library> {
        let library = self.library.get_or_init(|| {
            super::divert_stdout()?;
            Ok(Library::new((self.find)()?))
        });
        library.as_ref().map_err(Error::clone)
    }

    pub(super) fn load(&self) -> Result<Loaded> {
        let library = self.library()?;
        thread_seat::load(library).map_err(|fault| {
            let advice = system::load_advice(&library.program.path, &fault.message);
            let what = fault.message.lines().next().unwrap_or_default();
            Error::Failed(format!(
                "{what}\nNobody forfeits for this. {}",
                advice.unwrap_or_default()
            ))
        })
    }
}

impl<'a> Session<'a> {
    pub(super) fn open(
        referee: &Referee,
        guard: Guard<'a>,
        limit: Option<Duration>,
    ) -> Result<Self> {
        let mut loaded = referee.load()?;
        let handle = loaded.open_session().map_err(|_| {
            Error::Failed(format!(
                "the library of {} is no game's. Run host compete again.",
                referee.file
            ))
        })?;
        Ok(Self {
            loaded,
            handle,
            runtime: referee.library()?.program.runtime,
            guard,
            limit,
            buffer: Vec::new(),
        })
    }

    /// Calls one of the game's methods. A fault is the game's.
    pub fn call(&mut self, method: &str, call: &Call) -> Result<&[u8], Stop> {
        encode(call, &mut self.buffer);
        // SAFETY: this library opened the session.
        let outcome = self
            .guard
            .call(|| unsafe { self.loaded.call(&mut self.handle, &self.buffer) });
        judge(
            outcome,
            Doing(Task::Refereeing(method), self.runtime),
            self.limit,
        )
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        // SAFETY: this library opened the session, which ends here.
        let _ = self
            .guard
            .call(|| unsafe { self.loaded.close_session(&mut self.handle) });
    }
}
