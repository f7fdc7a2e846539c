//! The two ends of the line between the host and a child, and what the host learns of one.

use std::io;
use std::time::Duration;

pub const REQUEST_BYTES: usize = 64;
/// The most that can go with a request: a view in a course's own game.
pub const MAX_ATTACHED_BYTES: usize = 64 << 10;
pub const MAX_REPLY_BYTES: usize = 1024;
pub const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// How much of the end of a child's output is kept, past any cap, to explain its death.
pub(super) const LAST_WORDS_BYTES: usize = 256;

/// The host's end of a child process that holds one plugin. Dropping it ends the process.
pub trait Child {
    fn send(&mut self, request: &[u8; REQUEST_BYTES], attached: &[u8]);

    /// Waits about this long for the next reply, and leaves its bytes in `reply`.
    fn receive(&mut self, wait: Duration, reply: &mut Vec<u8>) -> io::Result<Event>;

    /// Appends what it has printed since the last call, up to the cap, and says whether the cap was passed.
    /// After a reply, that is what it printed before the reply.
    fn printed(&mut self, into: &mut Vec<u8>) -> bool;

    fn last_words(&self) -> String;

    /// `None` where the system does not tell.
    fn usage(&mut self) -> Option<Usage> {
        None
    }

    /// The first thing that confinement refused it.
    fn refused(&self) -> Option<Refused> {
        None
    }

    /// Stops this thread's other children, until each is resumed.
    fn pause_others(&self) {}

    fn is_paused(&self) -> bool {
        false
    }

    fn resume(&self) {}

    /// A resident has finished a game, and is kept for another.
    fn rest(&mut self) {}

    /// A resident that has rested is to play again. What it printed before is forgotten.
    fn wake(&mut self, output_cap: usize);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Reply,
    Nothing,
    Ended(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Aborted,
    BadMemory,
    StackOverflow,
    Signal(i32),
    /// It closed or jammed its line to the host.
    HungUp,
}

/// What the kernel has counted for a child since it began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub computed: Duration,
    /// Waits for a core that have ended. One still going on is not counted yet.
    pub waited: Duration,
    /// How often it gave up its core by choice.
    pub naps: u64,
    pub state: State,
    pub between_calls: BetweenCalls,
    /// How long the host's own thread has waited for a core, since the first reading.
    pub host_waited: Duration,
}

/// The part of a child's waits and naps that lay outside its calls, by its own time stamps. The kernel
/// cannot tell them apart, and on a busy machine a wait is tens of milliseconds long.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BetweenCalls {
    pub waited: Duration,
    pub naps: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    /// On a core, or waiting for one.
    #[default]
    Awake,
    Asleep,
    /// By Ctrl-Z, or by someone else's signal.
    Stopped,
}

/// What a confined plugin tried to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "a system without confinement refuses nothing")]
pub enum Refused {
    Files,
    Network,
    ThreadsOrPrograms,
    OtherProcesses,
}

/// The child's end of the line to the host.
pub trait Line {
    /// Waits for the next request, and leaves what came with it in `attached`. The process ends if
    /// the host has gone.
    fn request(&mut self, attached: &mut Vec<u8>) -> [u8; REQUEST_BYTES];

    /// `more` says that another reply follows at once, so the host need not be woken for this one.
    fn reply(&mut self, bytes: &[u8], more: bool);

    /// A resident calls this once its runtime has started, and before any student's code runs.
    fn confine(&mut self) -> io::Result<()> {
        Ok(())
    }
}
