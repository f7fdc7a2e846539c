//! A child's end of the mailbox.

use super::mailbox::{self, Mailbox};
use super::{resident, turns};
use crate::system::{Line, REQUEST_BYTES};
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;

/// That of this process, if it is a template or a child.
pub static MAILBOX: OnceLock<&'static Mailbox> = OnceLock::new();

/// Says whether there is a mailbox to print into.
pub fn print(bytes: &[u8]) -> bool {
    MAILBOX.get().map(|mailbox| mailbox.print(bytes)).is_some()
}

pub struct MailboxLine {
    mailbox: &'static Mailbox,
    requests: u32,
    replies: u32,
}

impl MailboxLine {
    pub fn new(mailbox: &'static Mailbox) -> Self {
        Self {
            mailbox,
            requests: 0,
            replies: 0,
        }
    }

    /// Makes a system call between two calls of the plugin, in which the core may pass to another.
    fn idle(&self, call: impl FnOnce()) {
        let since = mailbox::stamp();
        call();
        self.mailbox.note_idle_wait(since);
    }
}

impl Line for MailboxLine {
    fn request(&mut self, attached: &mut Vec<u8>) -> [u8; REQUEST_BYTES] {
        let mailbox = self.mailbox;
        let is_asked = || mailbox.asked.load(SeqCst) != self.requests;
        turns::yield_until(
            || is_asked() || !mailbox.child_may_yield.get(),
            || self.idle(rustix::thread::sched_yield),
        );
        if !is_asked() {
            mailbox.child_is_asleep.set(true);
            while !is_asked() {
                mailbox.note_idle_nap();
                self.idle(|| mailbox::sleep_while(&mailbox.asked, self.requests, None));
            }
            mailbox.child_is_asleep.set(false);
        }
        self.requests = self.requests.wrapping_add(1);
        self.mailbox.read_request(attached)
    }

    fn reply(&mut self, bytes: &[u8], more: bool) {
        self.mailbox.post_reply(self.replies, bytes);
        self.replies = self.replies.wrapping_add(1);
        if !more && self.mailbox.host_is_asleep.get() {
            self.idle(|| mailbox::wake(&self.mailbox.answered));
        }
    }

    fn confine(&mut self) -> io::Result<()> {
        resident::confine()
    }
}
