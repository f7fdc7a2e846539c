//! A plugin in an ordinary child process, spoken to through pipes.
//!
//! Replies travel in the same pipe as what the plugin prints, each behind a marker that is not
//! UTF-8. That keeps the two in order, and needs nothing but standard streams.

use super::{
    Child, Ending, Event, Kind, LAST_WORDS_BYTES, Line, MAX_REPLY_BYTES, Opener, REQUEST_BYTES,
    Reside, STACK_BYTES, Serve, blocked, killed_from_outside, opener, os, process,
};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

const MODE: &str = "--run-plugin";
const RESIDENT_MODE: &str = "--run-resident";

/// Its first byte occurs nowhere else in it.
const MARKER: &[u8] = b"\xff\xfe\xc0reply\xc1";

/// What a child needs before a plugin has allocated anything. As on Linux, the plugin does not pay for it.
const OWN_BYTES: u64 = STACK_BYTES + (8 << 20);
const INTERPRETER_BYTES: u64 = 128 << 20;
const RESIDENT_BYTES: u64 = 512 << 20;

struct PipeChild {
    process: std::process::Child,
    _group: os::Group,
    reaped: bool,
    /// Written by a thread of their own, since a child that reads nothing would block the writer.
    requests: SyncSender<Vec<u8>>,
    replies: Receiver<Reply>,
    output: Arc<Mutex<Output>>,
    /// How much of the output has been handed on, and how much came before the latest reply.
    output_read: usize,
    output_until: usize,
}

/// Its bytes, and how much output had been kept before it.
type Reply = (Vec<u8>, usize);

pub fn launch(
    library: &Path,
    opener: &Opener,
    memory: u64,
    output_cap: usize,
) -> io::Result<Box<dyn Child>> {
    // A file that is gone, or in an antivirus's hands, is no fault of the plugin's.
    blocked::retry_while_busy(|| File::open(library))?;
    let (from_child, child_output) = process::pipe()?;
    let (child_input, mut to_child) = process::pipe()?;
    let mut command = Command::new(std::env::current_exe()?);
    let own_bytes = match opener {
        Opener::Host { .. } => {
            command.arg(MODE).arg(library).env_clear();
            OWN_BYTES
        }
        Opener::Interpreter(interpreter) => {
            command = interpreter.command();
            command.arg("--pipe").arg(library);
            INTERPRETER_BYTES
        }
        Opener::Resident(resident) => {
            resident.complete(command.arg(RESIDENT_MODE), memory);
            RESIDENT_BYTES
        }
    };
    command
        .envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)))
        .stdin(Stdio::from(child_input))
        .stdout(child_output.try_clone()?)
        .stderr(child_output);

    let output = Arc::new(Mutex::new(Output::with_room(output_cap)));
    let (requests, unsent) = mpsc::sync_channel::<Vec<u8>>(4);
    let (reply_sender, replies) = mpsc::sync_channel(4);
    let memory = memory.saturating_add(own_bytes);
    let (process, _group) = process::spawn(&mut command, Kind::Plugin, Some(memory))?;
    let child = PipeChild {
        process,
        _group,
        reaped: false,
        requests,
        replies,
        output: output.clone(),
        output_read: 0,
        output_until: usize::MAX,
    };
    thread::Builder::new().spawn(move || {
        unsent
            .iter()
            .try_for_each(|request| to_child.write_all(&request))
    })?;
    thread::Builder::new()
        .spawn(move || separate(BufReader::new(from_child), &output, &reply_sender))?;
    Ok(Box::new(child))
}

impl Child for PipeChild {
    fn send(&mut self, request: &[u8; REQUEST_BYTES], attached: &[u8]) {
        let length = (attached.len() as u32).to_le_bytes();
        // A child that is dead or deaf shows as such when its reply is awaited.
        let _ = self
            .requests
            .try_send([request, &length[..], attached].concat());
    }

    fn receive(&mut self, wait: Duration, reply: &mut Vec<u8>) -> io::Result<Event> {
        self.output_until = usize::MAX;
        match self.replies.recv_timeout(wait) {
            Ok(received) => {
                (*reply, self.output_until) = received;
                Ok(Event::Reply)
            }
            Err(RecvTimeoutError::Timeout) => Ok(Event::Nothing),
            Err(RecvTimeoutError::Disconnected) => {
                // A dying process closes its pipes a moment before its status can be had.
                for _ in 0..250 {
                    if let Some(status) = self.process.try_wait()? {
                        self.reaped = true;
                        if os::was_ended_from_outside(status) {
                            return Err(killed_from_outside("its process"));
                        }
                        return Ok(Event::Ended(os::ending(status)));
                    }
                    thread::sleep(Duration::from_millis(2));
                }
                Ok(Event::Ended(Ending::HungUp))
            }
        }
    }

    fn printed(&mut self, into: &mut Vec<u8>) -> bool {
        let mut output = lock(&self.output);
        let count = output.fresh.len().min(self.output_until - self.output_read);
        into.extend(output.fresh.drain(..count));
        self.output_read += count;
        output.overflowed && output.fresh.is_empty()
    }

    fn last_words(&self) -> String {
        String::from_utf8_lossy(lock(&self.output).last_words.make_contiguous()).into_owned()
    }

    fn wake(&mut self, output_cap: usize) {
        *lock(&self.output) = Output::with_room(output_cap);
        self.output_read = 0;
    }
}

impl Drop for PipeChild {
    fn drop(&mut self) {
        if !self.reaped {
            let _ = os::kill(&mut self.process);
        }
    }
}

#[derive(Default)]
struct Output {
    fresh: Vec<u8>,
    kept: usize,
    room: usize,
    overflowed: bool,
    last_words: VecDeque<u8>,
}

impl Output {
    fn with_room(room: usize) -> Self {
        Self {
            room,
            ..Self::default()
        }
    }

    fn add(&mut self, bytes: &[u8]) {
        let kept = bytes.len().min(self.room);
        self.fresh.extend(&bytes[..kept]);
        self.room -= kept;
        self.kept += kept;
        self.overflowed |= kept < bytes.len();
        self.last_words
            .extend(&bytes[bytes.len().saturating_sub(LAST_WORDS_BYTES)..]);
        self.last_words
            .drain(..self.last_words.len().saturating_sub(LAST_WORDS_BYTES));
    }
}

fn lock(output: &Mutex<Output>) -> MutexGuard<'_, Output> {
    output.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sorts a child's stream into output and replies until it ends.
fn separate(
    mut stream: impl BufRead,
    output: &Mutex<Output>,
    replies: &SyncSender<Reply>,
) -> io::Result<()> {
    let mut matched = 0;
    loop {
        let buffer = stream.fill_buf()?;
        let Some(&first) = buffer.first() else {
            return Ok(());
        };
        if first == MARKER[matched] {
            stream.consume(1);
            matched += 1;
        } else if matched > 0 {
            lock(output).add(&MARKER[..std::mem::take(&mut matched)]);
        } else {
            let plain = memchr::memchr(MARKER[0], buffer).unwrap_or(buffer.len());
            lock(output).add(&buffer[..plain]);
            stream.consume(plain);
        }
        if matched == MARKER.len() {
            matched = 0;
            let mut length = [0; 2];
            stream.read_exact(&mut length)?;
            let mut reply = vec![0; usize::from(u16::from_le_bytes(length)).min(MAX_REPLY_BYTES)];
            stream.read_exact(&mut reply)?;
            let reply = (reply, lock(output).kept);
            replies.send(reply).map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
    }
}

struct PipeLine {
    requests: Receiver<([u8; REQUEST_BYTES], Vec<u8>)>,
    replies: File,
}

/// Becomes a child, never to return, if the `arguments` are those of one.
pub fn start(arguments: &[OsString], serve: Serve, reside: Reside) {
    if let [mode, library] = arguments
        && mode == MODE
    {
        let library = PathBuf::from(library);
        run_child(move |line| serve(line, &library));
    }
    if let Some((memory, rest)) = opener::in_mode(arguments, RESIDENT_MODE) {
        let rest = rest.to_vec();
        run_child(move |line| reside(line, memory, &rest));
    }
}

fn run_child(serve: impl FnOnce(&mut dyn Line) + Send + 'static) -> ! {
    let Ok((mut input, replies)) = os::duplicate_standard_streams() else {
        os::give_up()
    };
    let (sender, requests) = mpsc::channel();
    // This thread sees the pipe close however the host ends, even while the plugin is stuck.
    let listener = thread::Builder::new().spawn(move || {
        while read_request(&mut input).is_ok_and(|request| sender.send(request).is_ok()) {}
        os::exit_now()
    });
    if listener.is_err() {
        os::give_up()
    }
    // A thread, because the main one's stack is only 1 MiB on Windows.
    let player = thread::Builder::new()
        .name("main".into())
        .stack_size(STACK_BYTES as usize);
    // Joining panics if the system has ended that thread, as Wine does when its stack overflows.
    let (joiner, report) = (thread::current().id(), std::panic::take_hook());
    std::panic::set_hook(Box::new(move |panic| {
        if thread::current().id() != joiner {
            report(panic);
        }
        std::process::abort()
    }));
    let play = move || serve(&mut PipeLine { requests, replies });
    let _ = player.spawn(play).unwrap_or_else(|_| os::give_up()).join();
    os::exit_now()
}

/// On the pipe, a request is followed by the length of what is attached, and then by that.
fn read_request(input: &mut File) -> io::Result<([u8; REQUEST_BYTES], Vec<u8>)> {
    let (mut request, mut length) = ([0; REQUEST_BYTES], [0; 4]);
    input.read_exact(&mut request)?;
    input.read_exact(&mut length)?;
    let mut attached = vec![0; u32::from_le_bytes(length) as usize];
    input.read_exact(&mut attached)?;
    Ok((request, attached))
}

impl Line for PipeLine {
    fn request(&mut self, attached: &mut Vec<u8>) -> [u8; REQUEST_BYTES] {
        let request;
        (request, *attached) = self.requests.recv().unwrap_or_else(|_| os::exit_now());
        request
    }

    fn reply(&mut self, bytes: &[u8], _: bool) {
        if self.replies.write_all(&frame(bytes)).is_err() {
            os::exit_now();
        }
    }
}

fn frame(reply: &[u8]) -> Vec<u8> {
    [MARKER, &(reply.len() as u16).to_le_bytes(), reply].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn sorted(stream: &[u8], buffer: usize, room: usize) -> (Output, Vec<Vec<u8>>) {
        let output = Mutex::new(Output::with_room(room));
        let (sender, replies) = mpsc::sync_channel(1000);
        let _ = separate(BufReader::with_capacity(buffer, stream), &output, &sender);
        (
            output.into_inner().unwrap(),
            replies.try_iter().map(|reply| reply.0).collect(),
        )
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn replies_are_found_among_any_output(
            parts in prop::collection::vec((any::<Vec<u8>>(), 0..MARKER.len(), any::<Vec<u8>>()), 0..6),
            buffer in 1..40usize,
        ) {
            let (mut stream, mut printed) = (Vec::new(), Vec::new());
            for (text, false_start, reply) in &parts {
                printed.extend([text, &MARKER[..*false_start]].concat());
                stream.extend([text, &MARKER[..*false_start], &frame(reply)].concat());
            }
            let (output, replies) = sorted(&stream, buffer, usize::MAX);
            prop_assert_eq!(output.fresh, printed);
            prop_assert_eq!(replies, parts.into_iter().map(|part| part.2).collect::<Vec<_>>());
        }

        #[test]
        fn any_stream_stays_within_the_caps(before: Vec<u8>, after in prop::collection::vec(any::<u8>(), 0..3000)) {
            let (output, replies) = sorted(&[&before, MARKER, &after].concat(), 64, 10);
            prop_assert!(output.fresh.len() <= 10 && output.last_words.len() <= LAST_WORDS_BYTES);
            prop_assert!(replies.iter().all(|reply| reply.len() <= MAX_REPLY_BYTES));
        }
    }
}
