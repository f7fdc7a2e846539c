//! One thread's children: a fresh one for each game, or a resident that the same student has had before.

use super::protocol::{Reply, Request, Response};
use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::files;
use crate::system::{Child, Event, Launcher, MAX_ATTACHED_BYTES, Opener};
use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::time::Duration;

/// How many residents a thread keeps. The one that has rested longest goes first.
pub const MAX_RESIDENTS: usize = 32;

/// For a resident's own work, in which no student's code runs.
const PATIENCE: Duration = Duration::from_secs(600);
const LOOK: Duration = Duration::from_millis(100);

pub struct Children {
    launcher: Launcher,
    resting: RefCell<Vec<Resting>>,
}

struct Resting {
    owner: String,
    opener: Opener,
    child: Box<dyn Child>,
}

impl Children {
    pub fn new(memory: u64) -> Self {
        Self {
            launcher: Launcher::new(memory),
            resting: RefCell::default(),
        }
    }

    /// A child that is ready to load this file.
    pub fn start(
        &self,
        owner: &str,
        file: &Path,
        opener: &Opener,
        output_cap: usize,
    ) -> io::Result<Box<dyn Child>> {
        let mut resting = self.resting.borrow_mut();
        let is_theirs = |one: &Resting| one.owner == owner && one.opener == *opener;
        let mut child = match resting.iter().position(is_theirs) {
            Some(at) => {
                let mut child = resting.remove(at).child;
                child.wake(output_cap);
                child
            }
            None => self.launcher.launch(file, opener, output_cap)?,
        };
        if let Opener::Resident(_) = opener {
            let bytes = files::read(file, MAX_LIBRARY_BYTES).map_err(io::Error::other)?;
            for piece in bytes.chunks(MAX_ATTACHED_BYTES) {
                tell(&mut *child, Request::Piece, piece)?;
            }
        }
        Ok(child)
    }

    /// Takes back a child that has answered every call of its game. It is ended unless it is a resident that may stay.
    pub fn take_back(&self, owner: &str, opener: Opener, mut child: Box<dyn Child>) {
        let may_stay = matches!(&opener, Opener::Resident(resident) if resident.may_stay);
        if !may_stay || tell(&mut *child, Request::Leave, &[]).ok() != Some(1) {
            return;
        }
        child.rest();
        let mut resting = self.resting.borrow_mut();
        if resting.len() == MAX_RESIDENTS {
            resting.remove(0);
        }
        let owner = owner.into();
        resting.push(Resting {
            owner,
            opener,
            child,
        });
    }
}

/// Waits for the answer, with no clock.
fn tell(resident: &mut dyn Child, request: Request, attached: &[u8]) -> io::Result<u32> {
    resident.send(&request.encode(), attached);
    resident.resume();
    let mut reply = Vec::new();
    for _ in 0..PATIENCE.as_millis() / LOOK.as_millis() {
        if resident.receive(LOOK, &mut reply)? != Event::Nothing {
            break;
        }
    }
    match Reply::decode(&reply).map(|reply| reply.response) {
        Some(Response::Done(answer)) => Ok(answer.value),
        Some(Response::NotOpened(reason)) => Err(io::Error::other(reason)),
        _ => Err(io::Error::other(
            "its runtime did not start, as when --memory or ulimit -v is too low for it",
        )),
    }
}
