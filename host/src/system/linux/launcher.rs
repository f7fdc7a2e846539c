//! The host's side of its templates: starting them, and asking them for children.

use super::cores::Core;
use super::mailbox::Mapping;
use super::template::{CANNOT_CONFINE, MODE, OLD_LIBC_MODE, READY};
use super::turns::YieldBudget;
use crate::system::{Opener, STACK_BYTES};
use rustix::net::{
    self, AddressFamily, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    SocketFlags, SocketType, sockopt,
};
use rustix::process::{self, Pid, Resource, Signal};
use std::cell::{Cell, OnceCell, RefCell};
use std::fs::File;
use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// One thread's templates. Of each kind it has as many as it has ever had such children at once.
pub struct Launcher {
    memory: u64,
    core: OnceCell<Option<Core>>,
    templates: RefCell<Vec<Rc<Template>>>,
    seats: Cell<usize>,
    pub(super) yield_budget: YieldBudget,
}

impl Launcher {
    pub fn new(memory: u64) -> Self {
        Self {
            memory,
            core: OnceCell::new(),
            templates: RefCell::default(),
            seats: Cell::new(0),
            yield_budget: YieldBudget::default(),
        }
    }

    /// A new child that holds the library, and its template.
    pub(super) fn fork(
        &self,
        library: &Path,
        opener: &Opener,
        output_cap: usize,
    ) -> io::Result<(Rc<Template>, Pid)> {
        // Before the first template, which inherits the core.
        self.core.get_or_init(Core::claim);
        if let Opener::Resident(_) = opener {
            let mut own = Template::start(self.memory, opener)?;
            let pid = Pid::from_child(&own.process.take().ok_or(io::ErrorKind::InvalidData)?);
            own.child.set(Some(pid));
            let own = Rc::new(own);
            self.admit(&own, output_cap);
            return Ok((own, pid));
        }
        let template = self.idle_template(opener)?;
        template.mailbox.wipe(template.mailbox_file.as_fd())?;
        template.mailbox.output_cap.store(output_cap, Relaxed);
        send_file(template.socket.as_fd(), File::open(library)?.as_fd())?;
        let pid = Pid::from_raw(template.report()?).ok_or(io::ErrorKind::InvalidData)?;
        template.child.set(Some(pid));
        self.count_seats();
        Ok((template, pid))
    }

    /// A resident is among the templates only while it plays.
    pub(super) fn admit(&self, resident: &Rc<Template>, output_cap: usize) {
        resident.mailbox.forget_output(output_cap);
        self.templates.borrow_mut().push(resident.clone());
        self.count_seats();
    }

    pub(super) fn release(&self, resident: &Rc<Template>) {
        let mut templates = self.templates.borrow_mut();
        templates.retain(|one| !Rc::ptr_eq(one, resident));
    }

    fn count_seats(&self) {
        let templates = self.templates.borrow();
        let busy = templates.iter().filter(|one| Rc::strong_count(one) > 1);
        self.seats.set(self.seats.get().max(busy.count()));
    }

    fn idle_template(&self, opener: &Opener) -> io::Result<Rc<Template>> {
        let mut templates = self.templates.borrow_mut();
        // The list's own reference is the only one to a template that has no child.
        if let Some(idle) = templates
            .iter()
            .find(|template| Rc::strong_count(template) == 1 && template.opener == *opener)
        {
            return Ok(idle.clone());
        }
        let template = Rc::new(Template::start(self.memory, opener)?);
        templates.push(template.clone());
        Ok(template)
    }

    /// The most children that it has had at once.
    pub(super) fn seats(&self) -> usize {
        self.seats.get()
    }

    /// Among more children than two, one that has nothing to answer would only be in the way.
    pub(super) fn let_the_idle_sleep(&self) {
        if self.seats() > 2 {
            let templates = self.templates.borrow();
            let idle = templates.iter().filter(|one| one.child_is_idle.take());
            idle.for_each(|idle| idle.mailbox.child_may_yield.set(false));
        }
    }

    pub(super) fn pause_all_but(&self, spared: Pid) {
        for template in self.templates.borrow().iter() {
            if let Some(pid) = template.child.get().filter(|&pid| pid != spared)
                && !template.child_is_paused.replace(true)
            {
                let _ = process::kill_process(pid, Signal::STOP);
            }
        }
    }
}

/// Tries it. Any failure but the kernel's refusal is left to be reported by the first real launch,
/// so that a passing shortage of memory cannot turn confinement off.
pub fn can_confine_plugins() -> bool {
    !Template::start(1 << 20, &Opener::Host { old_libc: false })
        .is_err_and(|error| error.kind() == io::ErrorKind::Unsupported)
}

/// A resident counts as one that has become its own child.
pub(super) struct Template {
    /// `None` for a resident.
    process: Option<std::process::Child>,
    opener: Opener,
    socket: OwnedFd,
    mailbox_file: OwnedFd,
    pub mailbox: Mapping,
    /// Its child, until that has been waited for and the number may be someone else's.
    pub child: Cell<Option<Pid>>,
    pub child_is_paused: Cell<bool>,
    /// It has answered, and has not been told to sleep.
    pub child_is_idle: Cell<bool>,
}

impl Template {
    fn start(memory: u64, opener: &Opener) -> io::Result<Self> {
        let (socket, theirs) = net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        // Only if someone kills a child before it can report would the wait never end.
        sockopt::set_socket_timeout(
            &socket,
            sockopt::Timeout::Recv,
            Some(Duration::from_secs(600)),
        )?;
        let (mailbox, mailbox_file) = Mapping::create()?;
        send_file(socket.as_fd(), mailbox_file.as_fd())?;

        let mut command = match opener {
            Opener::Host { old_libc } => {
                let mut command = own_command(if *old_libc { OLD_LIBC_MODE } else { MODE })?;
                command.arg(memory.to_string()).env_clear();
                command
            }
            Opener::Resident(resident) => {
                let mut command = own_command(super::resident::MODE)?;
                resident.complete(&mut command, memory);
                command
            }
            Opener::Interpreter(interpreter) => super::interpreter::command(interpreter, memory)?,
        };
        command
            .current_dir("/")
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        super::end_with_host(&mut command);
        // The same stack for everyone, whatever the user's shell allows.
        // SAFETY: the closure only makes system calls.
        unsafe { command.pre_exec(|| super::limit(Resource::Stack, STACK_BYTES)) };
        // A group of its own also matters because children are paused: when a shell exits, the kernel
        // hangs up on every group that it leaves behind with a stopped member.
        let process = command.process_group(0).spawn()?;
        drop(command);

        let template = Self {
            process: Some(process),
            opener: opener.clone(),
            socket,
            mailbox_file,
            mailbox,
            child: Cell::new(None),
            child_is_paused: Cell::new(false),
            child_is_idle: Cell::new(false),
        };
        match template.report()? {
            READY => Ok(template),
            _ => Err(io::ErrorKind::InvalidData.into()),
        }
    }

    pub fn is_resident(&self) -> bool {
        self.process.is_none()
    }

    fn report(&self) -> io::Result<i32> {
        let mut bytes = [0; 4];
        let (length, _) =
            rustix::io::retry_on_intr(|| net::recv(&self.socket, &mut bytes, RecvFlags::empty()))?;
        match i32::from_ne_bytes(bytes) {
            _ if length < 4 => Err(io::Error::other(
                "the process that starts plugins was ended from outside, or could not start",
            )),
            CANNOT_CONFINE => Err(io::ErrorKind::Unsupported.into()),
            error @ ..0 => Err(io::Error::from_raw_os_error(-error)),
            number => Ok(number),
        }
    }
}

impl Drop for Template {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}

fn own_command(mode: &str) -> io::Result<Command> {
    // This link still names the running program after its file has been replaced.
    let own = Path::new("/proc/self/exe");
    let mut command = Command::new(if own.exists() {
        own.to_owned()
    } else {
        std::env::current_exe()?
    });
    command.arg0("host").arg(mode);
    Ok(command)
}

fn send_file(socket: BorrowedFd, file: BorrowedFd) -> io::Result<()> {
    let files = [file];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(&files));
    rustix::io::retry_on_intr(|| {
        net::sendmsg(
            socket,
            &[IoSlice::new(&[0])],
            &mut attached,
            SendFlags::NOSIGNAL,
        )
    })?;
    Ok(())
}
