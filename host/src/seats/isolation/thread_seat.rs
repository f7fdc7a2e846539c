//! A plugin inside the host's own process, called straight from the worker thread.

use super::entrant::Library;
use super::explain::{self, Doing, Runtime, Task};
use super::watchdog::{Barred, Guard, Lapse};
use crate::base::error::Error;
use crate::seats::tools::{TOOLS, Toolbox};
use crate::seats::{Conduct, Fault, House, Mark, Role, Seat, Stop, asked};
use plugin_api::abi::{Answer, Ask, Exported, Failure, Handle, Loaded};
use std::ffi::{CStr, c_void};
use std::path::Path;
use std::time::Duration;

pub struct ThreadSeat<'a> {
    loaded: Loaded,
    runtime: &'static dyn Runtime,
    instances: Vec<Handle>,
    guard: Guard<'a>,
    move_time: Option<Duration>,
    toolbox: Toolbox,
    marks: Vec<Mark>,
    /// Which of them plays, if the library is a course's own game.
    pub house: Option<House>,
}

/// Opens a library for the life of the process, and finds its header.
///
/// # Safety
///
/// This runs the library's code, with all the rights of the process.
pub unsafe fn open(path: &Path) -> Result<Exported, String> {
    let describe = |error: libloading::Error| {
        let reason =
            std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
        reason.replace(&format!("{}: ", path.display()), "")
    };
    // SAFETY: the caller's promise.
    let library = Box::leak(Box::new(
        unsafe { libloading::Library::new(path) }.map_err(describe)?,
    ));
    // SAFETY: the symbol is only taken as an address.
    let address =
        |name: &CStr| unsafe { library.get::<*const c_void>(name) }.map(|at| *at as usize);
    Exported::find(address).map_err(describe)
}

/// The library must be trusted or vetted: one that hung while loading would hold the loader's lock,
/// and with it every other thread.
pub(super) fn load(library: &Library) -> Result<Loaded, Fault> {
    // SAFETY: the user chose to trust this library, as a game or by asking for `--isolation thread`.
    let opened = library
        .opened
        .get_or_init(|| match unsafe { open(&library.program.path) } {
            Ok(exported) => Ok(exported),
            Err(reason) => Err(explain::not_opened(&library.program.file, &reason)),
        });
    // SAFETY: the library is never closed. Its layout was checked when it was vetted, or this host built it.
    let loaded = unsafe { Loaded::new(opened.clone()?, false) };
    loaded.map_err(|difference| explain::incompatible(&library.program.file, &difference))
}

impl<'a> ThreadSeat<'a> {
    /// `move_time` is what the `guard` allows.
    pub(super) fn new(
        mut loaded: Loaded,
        runtime: &'static dyn Runtime,
        guard: Guard<'a>,
        move_time: Option<Duration>,
        toolbox: Toolbox,
    ) -> Self {
        loaded.lend(&TOOLS);
        Self {
            toolbox,
            marks: Vec::new(),
            loaded,
            runtime,
            instances: Vec::new(),
            guard,
            move_time,
            house: None,
        }
    }

    #[inline]
    fn call<T>(&mut self, call: impl FnOnce(&mut Loaded, &mut [Handle]) -> T) -> Result<T, Barred> {
        self.toolbox.meter.begin(None);
        let call = || {
            self.toolbox
                .lend(|| call(&mut self.loaded, &mut self.instances))
        };
        let outcome = self.guard.call(call);
        self.toolbox.meter.end(Duration::ZERO);
        outcome
    }

    pub(super) fn finish(mut self) -> Conduct {
        for instance in self.instances {
            // A child process never drops its instances, so a failure here must not count either.
            // SAFETY: the handle was made by this library.
            let _ = self.guard.call(|| unsafe { self.loaded.destroy(instance) });
        }
        match self.house {
            Some(_) => Conduct::default(),
            None => Conduct {
                uncaptured: true,
                marks: self.marks,
                ..self.guard.conduct()
            },
        }
    }
}

impl Seat for ThreadSeat<'_> {
    fn create(&mut self, role: Role, seed: [u8; 32]) -> Result<(), Stop> {
        let (house, move_time) = (self.house.map(|house| house as u32), self.move_time);
        let outcome = self.call(|loaded, _| loaded.create(role, house, seed, move_time));
        self.instances.push(judge(
            outcome,
            Doing(Task::Constructing, self.runtime),
            self.move_time,
        )?);
        Ok(())
    }

    #[inline]
    fn ask(&mut self, step: u32, instance: u32, ask: &Ask) -> Result<Answer, Stop> {
        // SAFETY: the handle was made by this library.
        let outcome = self.call(|loaded, handles| unsafe {
            loaded.ask(
                &mut handles[instance as usize],
                &ask.encode(),
                ask.attached(),
            )
        });
        if self.toolbox.is_watched {
            let by = asked(instance, ask);
            Mark::take_from(&mut self.toolbox.take_marks(), step, by, &mut self.marks);
        }
        judge(
            outcome,
            Doing(Task::Answering(ask), self.runtime),
            self.move_time,
        )
    }
}

#[inline]
pub(super) fn judge<T>(
    outcome: Result<Result<T, Failure>, Barred>,
    doing: Doing,
    move_time: Option<Duration>,
) -> Result<T, Stop> {
    Err(match outcome {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(failure)) => doing.failed(&failure).into(),
        Err(Barred::Lapsed(Lapse {
            total: Some(total), ..
        })) => doing.too_slow_in_total(total).into(),
        Err(Barred::Lapsed(_)) => doing.too_slow(move_time.unwrap_or_default()).into(),
        Err(Barred::Abandoned) => {
            Error::Failed("this game has been handed to another thread".into()).into()
        }
    })
}
