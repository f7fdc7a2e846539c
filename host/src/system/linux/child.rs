//! The host's end of one confined child.

use super::launcher::{Launcher, Template};
use super::mailbox;
use super::usage::Gauge;
use crate::system::{Child, Ending, Event, REQUEST_BYTES, Refused, Usage, process::ending_by};
use rustix::process::{self, Pid, Signal, WaitOptions};
use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};

pub(super) struct ConfinedChild<'a> {
    launcher: &'a Launcher,
    template: Rc<Template>,
    pid: Pid,
    gauge: Option<Gauge>,
    ended: Option<Ending>,
    /// Replies read so far.
    replies: u32,
    /// True from a request until the host first waits for its reply.
    just_asked: bool,
    output_read: usize,
    output_cap: usize,
}

impl<'a> ConfinedChild<'a> {
    pub fn new(
        launcher: &'a Launcher,
        template: Rc<Template>,
        pid: Pid,
        output_cap: usize,
    ) -> Self {
        Self {
            launcher,
            template,
            pid,
            gauge: None,
            ended: None,
            replies: 0,
            just_asked: false,
            output_read: 0,
            output_cap,
        }
    }

    fn has_reply(&self) -> bool {
        self.template.mailbox.answered.load(SeqCst) != self.replies
    }

    fn sleep_until_reply(&self, wait: Duration) {
        let mailbox = &self.template.mailbox;
        let deadline = Instant::now() + wait;
        let mut left = wait;
        mailbox.host_is_asleep.store(1, SeqCst);
        while !self.has_reply() && !left.is_zero() {
            mailbox::sleep_while(&mailbox.answered, self.replies, Some(left));
            left = deadline.saturating_duration_since(Instant::now());
        }
        mailbox.host_is_asleep.store(0, Relaxed);
    }

    fn ending(&self) -> io::Result<Option<Ending>> {
        let Some((_, status)) = process::waitpid(Some(self.pid), WaitOptions::NOHANG)? else {
            return Ok(None);
        };
        self.template.child.set(None);
        let raised = self.template.mailbox.raised.load(Relaxed) as i32;
        Ok(Some(match status.terminating_signal() {
            // A confined plugin cannot bring this about, so it must not be blamed for it.
            Some(libc::SIGKILL) => {
                return Err(io::Error::other(
                    "its process was killed from outside. If the machine ran out of memory, lower --jobs or --memory",
                ));
            }
            Some(signal) => ending_by(signal),
            None if raised != 0 => ending_by(raised),
            None => Ending::Exited(status.exit_status().unwrap_or(0)),
        }))
    }
}

impl Child for ConfinedChild<'_> {
    fn send(&mut self, request: &[u8; REQUEST_BYTES]) {
        if self.template.child_is_paused.replace(false) && self.template.child.get().is_some() {
            let _ = process::kill_process(self.pid, Signal::CONT);
        }
        self.template.mailbox.post_request(request);
        self.just_asked = true;
    }

    fn receive(&mut self, wait: Duration, reply: &mut Vec<u8>) -> io::Result<Event> {
        if std::mem::take(&mut self.just_asked) {
            self.launcher.yielding.give_way_until(|| self.has_reply());
        }
        if !self.has_reply() {
            self.sleep_until_reply(wait);
        }
        if !self.has_reply() && self.ended.is_none() {
            self.ended = self.ending()?;
        }
        // Looked at again, since it may have answered for fighter 1 just before it died.
        if !self.has_reply() {
            return Ok(self.ended.map_or(Event::Nothing, Event::Ended));
        }
        if self
            .template
            .mailbox
            .answered
            .load(SeqCst)
            .wrapping_sub(self.replies)
            > 2
        {
            return Ok(Event::Ended(Ending::HungUp));
        }
        self.template.mailbox.read_reply(self.replies, reply);
        self.replies = self.replies.wrapping_add(1);
        Ok(Event::Reply)
    }

    fn printed(&mut self, into: &mut Vec<u8>) -> bool {
        self.template
            .mailbox
            .read_output(&mut self.output_read, self.output_cap, into)
    }

    fn last_words(&self) -> String {
        String::from_utf8_lossy(&self.template.mailbox.last_words()).into_owned()
    }

    fn usage(&mut self) -> Option<Usage> {
        if self.gauge.is_none() {
            self.gauge = Gauge::open(self.template.child.get()?);
        }
        self.gauge.as_ref()?.read()
    }

    fn refused(&self) -> Option<Refused> {
        let all = [
            Refused::Files,
            Refused::Network,
            Refused::ThreadsOrPrograms,
            Refused::OtherProcesses,
        ];
        all.into_iter()
            .find(|&refused| refused as u32 + 1 == self.template.mailbox.refused.load(Relaxed))
    }

    fn pause_others(&self) {
        self.launcher.pause_all_but(self.pid);
    }
}

impl Drop for ConfinedChild<'_> {
    fn drop(&mut self) {
        self.template.child_is_paused.set(false);
        if let Some(pid) = self.template.child.take() {
            let _ = process::kill_process(pid, Signal::KILL);
            let _ = rustix::io::retry_on_intr(|| process::waitpid(Some(pid), WaitOptions::empty()));
        }
    }
}

/// Waiting by handing the core to the child, which is cheaper than sleeping and being woken.
///
/// On a busy core it hands a whole time slice to some other program instead. So time lost in long
/// yields is rationed, and when the ration is spent the host sleeps.
#[derive(Default)]
pub(super) struct Yielding {
    /// When the time lost so far will have been paid for.
    paid_at: Cell<Option<Instant>>,
}

impl Yielding {
    const LONG: Duration = Duration::from_micros(700);
    /// One part in this many may be lost.
    const RATION: u32 = 50;
    const CREDIT: Duration = Duration::from_millis(400);

    fn give_way_until(&self, done: impl Fn() -> bool) {
        let start = Instant::now();
        if done()
            || self
                .paid_at
                .get()
                .is_some_and(|paid_at| paid_at > start + Self::CREDIT)
        {
            return;
        }
        for _ in 0..2 {
            rustix::thread::sched_yield();
            if done() {
                break;
            }
        }
        let took = start.elapsed();
        if took > Self::LONG {
            let from = self
                .paid_at
                .get()
                .map_or(start, |paid_at| paid_at.max(start));
            self.paid_at.set(Some(
                from + took.min(Duration::from_millis(50)) * Self::RATION,
            ));
        }
    }
}
