//! The host's end of one confined child.

use super::launcher::{Launcher, Template};
use super::usage::Gauge;
use super::{mailbox, turns};
use crate::system::{
    Child, Ending, Event, Opener, REQUEST_BYTES, Refused, Usage, killed_from_outside, os::ending_by,
};
use rustix::process::{self, Pid, Signal, WaitOptions};
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};

/// A game's first calls are slow, as they load its player. That says nothing of how busy the core is.
const COLD_CALLS: u32 = 4;

struct ConfinedChild {
    launcher: Rc<Launcher>,
    template: Rc<Template>,
    pid: Pid,
    gauge: Option<Gauge>,
    ended: Option<Ending>,
    /// Replies read so far.
    replies: u32,
    /// Those of this game.
    calls: u32,
    /// Whether the host's first wait for the reply may be by yielding.
    may_yield: bool,
    output_read: usize,
    /// Where the output of the call that was last answered ends. It may have gone on to the next.
    output_until: usize,
    output_cap: usize,
}

pub fn launch(
    launcher: &Rc<Launcher>,
    library: &Path,
    opener: &Opener,
    output_cap: usize,
) -> io::Result<Box<dyn Child>> {
    let (template, pid) = launcher.fork(library, opener, output_cap)?;
    Ok(Box::new(ConfinedChild {
        launcher: launcher.clone(),
        template,
        pid,
        gauge: None,
        ended: None,
        replies: 0,
        calls: 0,
        may_yield: false,
        output_read: 0,
        output_until: usize::MAX,
        output_cap,
    }))
}

impl ConfinedChild {
    fn has_reply(&self) -> bool {
        self.template.mailbox.answered.load(SeqCst) != self.replies
    }

    fn sleep_until_reply(&self, wait: Duration) {
        let mailbox = &self.template.mailbox;
        let deadline = Instant::now() + wait;
        let mut left = wait;
        mailbox.host_is_asleep.set(true);
        while !self.has_reply() && !left.is_zero() {
            mailbox::sleep_while(&mailbox.answered, self.replies, Some(left));
            left = deadline.saturating_duration_since(Instant::now());
        }
        mailbox.host_is_asleep.set(false);
    }

    fn ending(&self) -> io::Result<Option<Ending>> {
        let Some((_, status)) = process::waitpid(Some(self.pid), WaitOptions::NOHANG)? else {
            return Ok(None);
        };
        self.template.child.set(None);
        let raised = self.template.mailbox.raised.load(Relaxed) as i32;
        Ok(Some(match status.terminating_signal() {
            // A confined plugin cannot bring this about, so it must not be blamed for it.
            Some(libc::SIGKILL) => return Err(killed_from_outside("its process")),
            Some(signal) => ending_by(signal),
            None if raised != 0 => ending_by(raised),
            None => Ending::Exited(status.exit_status().unwrap_or(0)),
        }))
    }
}

impl Child for ConfinedChild {
    fn send(&mut self, request: &[u8; REQUEST_BYTES], attached: &[u8]) {
        self.calls = self.calls.saturating_add(1);
        let launcher = &self.launcher;
        self.may_yield = launcher.yield_budget.allows(launcher.seats());
        self.template.mailbox.child_may_yield.set(self.may_yield);
        self.template.mailbox.post_request(request, attached);
        self.template.child_is_idle.set(false);
    }

    fn receive(&mut self, wait: Duration, reply: &mut Vec<u8>) -> io::Result<Event> {
        self.output_until = usize::MAX;
        if std::mem::take(&mut self.may_yield) && !self.has_reply() {
            self.launcher.let_the_idle_sleep();
            let since = Instant::now();
            turns::yield_until(|| self.has_reply(), rustix::thread::sched_yield);
            if self.calls > COLD_CALLS {
                self.launcher.yield_budget.spend(since);
            }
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
        self.output_until = self.template.mailbox.read_reply(self.replies, reply);
        self.replies = self.replies.wrapping_add(1);
        self.template.child_is_idle.set(true);
        Ok(Event::Reply)
    }

    fn printed(&mut self, into: &mut Vec<u8>) -> bool {
        self.template.mailbox.read_output(
            &mut self.output_read,
            self.output_until,
            self.output_cap,
            into,
        )
    }

    fn last_words(&self) -> String {
        String::from_utf8_lossy(&self.template.mailbox.last_words()).into_owned()
    }

    fn usage(&mut self) -> Option<Usage> {
        if self.gauge.is_none() {
            let open = if self.template.is_resident() {
                Gauge::of_process
            } else {
                Gauge::open
            };
            self.gauge = open(self.template.child.get()?);
        }
        let (gauge, mailbox) = (self.gauge.as_ref()?, &self.template.mailbox);
        let read = || {
            let between_calls = mailbox.between_calls();
            gauge
                .read_while(!mailbox.child_is_asleep.get())
                .map(|usage| Usage {
                    between_calls,
                    ..usage
                })
        };
        // If the child ran in the middle of a reading, its count and the kernel's may disagree.
        read()
            .filter(|usage| usage.between_calls == mailbox.between_calls())
            .or_else(read)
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

    fn is_paused(&self) -> bool {
        self.template.child_is_paused.get()
    }

    fn resume(&self) {
        if self.template.child_is_paused.replace(false) && self.template.child.get().is_some() {
            self.template.mailbox.note_rousing();
            let _ = process::kill_process(self.pid, Signal::CONT);
        }
    }

    fn rest(&mut self) {
        self.template.mailbox.child_may_yield.set(false);
        self.launcher.release(&self.template);
        self.gauge = None;
    }

    fn wake(&mut self, output_cap: usize) {
        (self.calls, self.output_read, self.output_cap) = (0, 0, output_cap);
        self.launcher.admit(&self.template, output_cap);
    }
}

impl Drop for ConfinedChild {
    fn drop(&mut self) {
        if self.template.is_resident() {
            self.launcher.release(&self.template);
        }
        self.template.child_is_paused.set(false);
        self.template.child_is_idle.set(false);
        if let Some(pid) = self.template.child.take() {
            let _ = process::kill_process(pid, Signal::KILL);
            let _ = rustix::io::retry_on_intr(|| process::waitpid(Some(pid), WaitOptions::empty()));
        }
    }
}
