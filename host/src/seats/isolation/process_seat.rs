//! A plugin in a child process, with a deadline on every call.

use super::children::Children;
use super::clock::{Call, Clock, TICK};
use super::entrant::Library;
use super::explain::{self, Doing, Task};
use super::protection::require_room;
use super::protocol::{QUICK, Reply, Request, Response, encode_params, runs_on};
use super::transcript::{Origin, Transcript};
use super::{Entrant, LOAD_TIME, RunOptions, Spending};
use crate::base::error::{Error, Result};
use crate::seats::{Conduct, Fault, Mark, Printed, Role, Seat, Stop, asked};
use crate::system::{self, Child, Event, MAX_OUTPUT_BYTES, Opener, Refused, Usage};
use plugin_api::abi::{Answer, Ask};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub struct ProcessSeat<'a> {
    options: &'a RunOptions,
    children: &'a Children,
    entrant: &'a Entrant,
    library: &'a Library,
    game_time: Option<Duration>,
    /// The library of the course's own game that it is to play.
    pub(super) game: Option<&'a Path>,
    /// From the first `create` until a forfeit.
    running: Option<Running>,
    /// The next call, if the child has its question already, from [`runs_on`] or [`Seat::announce`].
    ahead: Option<Call>,
    /// Whether its last call was quick. One that thinks for longer gets the core to itself.
    is_quick: bool,
    conduct: Conduct,
    /// The total of its finished calls that were not quick.
    long_calls: Duration,
    transcript: Transcript,
    /// The step in which the child had printed more than it can pass on, or any later one.
    overflowed: Option<Origin>,
    refused: Option<Refused>,
    buffer: Vec<u8>,
    /// Of the call in progress.
    origin: Origin,
}

struct Running {
    child: Box<dyn Child>,
    clock: Clock,
    opener: Opener,
}

impl<'a> ProcessSeat<'a> {
    pub(super) fn new(
        options: &'a RunOptions,
        children: &'a Children,
        entrant: &'a Entrant,
        library: &'a Library,
        game_time: Option<Duration>,
    ) -> Self {
        Self {
            options,
            children,
            entrant,
            library,
            game_time,
            game: None,
            running: None,
            ahead: None,
            is_quick: false,
            conduct: Conduct::default(),
            long_calls: Duration::ZERO,
            transcript: Transcript::new(options.output_cap),
            overflowed: None,
            refused: None,
            buffer: Vec::new(),
            origin: Origin::default(),
        }
    }

    /// Why the library cannot be loaded, if it cannot. It must be asked before the seat is used, and
    /// only the first caller starts a child.
    pub(super) fn vet(&self) -> Result<Option<Fault>> {
        let try_both = || match self.try_loading()? {
            // The loader may have been looking for a part of the C library.
            Some((_, Some(Refused::Files))) => {
                self.library.old_libc.store(true, Relaxed);
                self.try_loading()
            }
            outcome => Ok(outcome),
        };
        let explained = |(mut fault, refused): (Fault, Option<Refused>)| {
            if let Some(advice) = system::load_advice(&self.library.program.path, &fault.message) {
                let file = &self.library.program.file;
                return Err(Error::Failed(format!(
                    "cannot load {file}, and nobody forfeits for this. {advice}"
                )));
            }
            fault.message.extend(refused.map(explain::refusal));
            Ok(fault)
        };
        self.library
            .vetted
            .get_or_init(|| try_both()?.map(explained).transpose())
            .clone()
    }

    fn try_loading(&self) -> Result<Option<(Fault, Option<Refused>)>> {
        require_room(&self.options.limits)?;
        let quiet = RunOptions {
            echo: None,
            on_slow_call: None,
            ..self.options.clone()
        };
        let mut trial = ProcessSeat::new(&quiet, self.children, self.entrant, self.library, None);
        trial.game = self.game;
        let fault = trial
            .load([0; 32], true)
            .err()
            .map(Stop::into_fault)
            .transpose()?;
        let (_, refused) = trial.finish();
        Ok(fault.map(|fault| (fault, refused)))
    }

    pub(super) fn finish(mut self) -> (Conduct, Option<Refused>) {
        if let Some(Running { child, opener, .. }) = self.dismiss().filter(|_| self.ahead.is_none())
        {
            self.children.take_back(&self.entrant.name, opener, child);
        }
        (self.conduct, self.refused)
    }

    fn load(&mut self, entropy: [u8; 32], check_layout: bool) -> Result<(), Stop> {
        let opener = self.library.opener(self.game)?;
        // The end is found among all that it can pass on.
        let cap = if self.options.output_cap == 0 {
            0
        } else {
            MAX_OUTPUT_BYTES
        };
        let mut clock = Clock::new(Instant::now());
        let mut child = self
            .children
            .start(&self.entrant.name, &self.library.program.path, &opener, cap)
            .map_err(|cause| self.host_failure(&cause))?;
        if let Opener::Resident(_) = opener {
            // Its start and its earlier games are not charged.
            clock.rebase(Instant::now(), child.usage());
        }
        self.running = Some(Running {
            child,
            clock,
            opener,
        });
        let request = Request::Load {
            entropy,
            check_layout,
            is_watched: self.options.is_watched,
            clock_ignores_load: system::clock_ignores_load(),
        };
        let (library, params) = (self.library, encode_params(&self.entrant.params));
        self.call(
            request,
            &params,
            Doing(
                Task::Loading(&library.program.file),
                library.program.runtime,
            ),
        )
        .map(drop)
    }

    fn call(&mut self, request: Request, attached: &[u8], doing: Doing) -> Result<Answer, Stop> {
        let answer = self.exchange(request, attached, doing);
        self.hear();
        if answer.is_err() {
            self.dismiss();
        }
        answer
    }

    fn exchange(
        &mut self,
        request: Request,
        attached: &[u8],
        doing: Doing,
    ) -> Result<Answer, Stop> {
        let (mut call, step) = (self.send(request, attached)?, self.origin.step);
        loop {
            let child = &mut self.running.as_mut().ok_or_else(Fault::garbled)?.child;
            let mut event = child.receive(TICK, &mut self.buffer);
            let mut reading = None;
            if matches!(event, Ok(Event::Nothing)) {
                // A reading counts only if the call was still unanswered after it was taken.
                // Otherwise the child's wait for its next request would pass for sleep.
                reading = Some((Instant::now(), child.usage()));
                event = child.receive(Duration::ZERO, &mut self.buffer);
            }
            match event {
                Ok(Event::Reply) => return self.take_reply(call, step, doing),
                Ok(Event::Ended(ending)) => {
                    let memory =
                        system::plugins_have_a_memory_cap().then_some(self.options.limits.memory);
                    return Err(doing.ended(ending, &child.last_words(), memory).into());
                }
                Ok(Event::Nothing) => {
                    let (now, usage) = reading.unwrap_or((Instant::now(), None));
                    self.look_in(&mut call, now, usage, step, doing)?;
                }
                Err(cause) => return Err(self.host_failure(&cause).into()),
            }
        }
    }

    /// Sends the request, unless the child has it already, and lets the child run.
    #[inline]
    fn send(&mut self, request: Request, attached: &[u8]) -> Result<Call, Stop> {
        let Running { child, clock, .. } = self.running.as_mut().ok_or_else(Fault::garbled)?;
        if let Some(call) = &mut self.ahead
            && child.is_paused()
        {
            call.note_pause();
        }
        let mut call = self.ahead.take().unwrap_or_else(|| {
            let call = clock.begin(Instant::now(), || child.usage());
            child.send(&request.encode(), attached);
            call
        });
        child.resume();
        call.watch(Instant::now(), || child.usage());
        Ok(call)
    }

    /// Reads the reply in the buffer, and charges for the call.
    #[inline]
    fn take_reply(&mut self, call: Call, step: u32, doing: Doing) -> Result<Answer, Stop> {
        let reply = Reply::decode(&self.buffer).ok_or_else(Fault::garbled)?;
        let answer = answer_in(reply.response, doing)?;
        self.is_quick = reply.took < QUICK;
        let (now, limit) = (Instant::now(), self.limit(doing));
        let Running { child, clock, .. } = self.running.as_mut().ok_or_else(Fault::garbled)?;
        let charge = match doing.0 {
            Task::Answering(ask) if runs_on(ask, &answer, reply.took).is_some() => {
                let (charge, next) = clock.run_on(call, now, reply.took);
                self.ahead = Some(next);
                charge
            }
            _ => clock.end(call, now, reply.took, limit, || child.usage()),
        };
        let total = clock.total();
        self.note_time(step, doing, charge, total);
        self.check_limits(doing, charge, total)?;
        if charge >= QUICK {
            self.long_calls += charge;
            self.report_slow_call(step, self.long_calls)?;
        }
        Ok(answer)
    }

    /// Charges for a call that was still unanswered after `usage` was read.
    fn look_in(
        &mut self,
        call: &mut Call,
        now: Instant,
        usage: Option<Usage>,
        step: u32,
        doing: Doing,
    ) -> Result<(), Stop> {
        let Running { child, clock, .. } = self.running.as_mut().ok_or_else(Fault::garbled)?;
        let charge = clock.look(call, now, usage);
        let total = clock.total() + charge;
        // An opponent that computes out of turn would take half of this core.
        child.pause_others();
        self.note_time(step, doing, charge, total);
        self.hear();
        self.check_limits(doing, charge, total)?;
        Ok(self.report_slow_call(step, self.long_calls + charge)?)
    }

    /// For one call.
    fn limit(&self, doing: Doing) -> Option<Duration> {
        let move_time = self.options.limits.move_time;
        match doing.0 {
            Task::Loading(_) => move_time.and(Some(LOAD_TIME)),
            _ => move_time,
        }
    }

    fn check_limits(&self, doing: Doing, charge: Duration, total: Duration) -> Result<(), Fault> {
        match (self.limit(doing), self.game_time) {
            (Some(limit), _) if charge > limit => Err(doing.too_slow(limit)),
            (_, Some(limit)) if total > limit => Err(doing.too_slow_in_total(limit)),
            _ => Ok(()),
        }
    }

    fn note_time(&mut self, step: u32, doing: Doing, charge: Duration, total: Duration) {
        let (conduct, charge) = (&mut self.conduct, charge.as_micros() as u64);
        conduct.thinking_us = total.as_micros() as u64;
        if matches!(doing.0, Task::Loading(_)) {
            conduct.loading_us = charge;
        } else if charge > conduct.slowest_us {
            (conduct.slowest_us, conduct.slowest_step) = (charge, step);
        }
    }

    fn report_slow_call(&self, step: u32, long_calls: Duration) -> Result<()> {
        self.options
            .on_slow_call
            .as_ref()
            .map_or(Ok(()), |on_slow_call| {
                on_slow_call(&Spending {
                    entrant: self.entrant,
                    step,
                    conduct: &self.conduct,
                    long_calls,
                    game_time: self.game_time,
                })
            })
    }

    /// Files whatever the plugin has printed or marked in this call.
    fn hear(&mut self) {
        let Some(running) = &mut self.running else {
            return;
        };
        let (mut bytes, origin) = (Vec::new(), self.origin);
        if running.child.printed(&mut bytes) {
            self.overflowed = Some(origin);
        }
        if self.options.is_watched {
            Mark::take_from(&mut bytes, origin.step, origin.by, &mut self.conduct.marks);
        }
        if let Some(printed) = self.transcript.add(origin, &bytes) {
            self.keep(printed);
        }
    }

    fn keep(&mut self, printed: Printed) {
        if let Some(echo) = &self.options.echo {
            echo(&self.entrant.name, self.entrant.role, &printed);
        }
        match self.conduct.printed.last_mut() {
            Some(last) if (last.step, last.by) == (printed.step, printed.by) => {
                last.text += &printed.text
            }
            _ => self.conduct.printed.push(printed),
        }
    }

    /// Files its last output, and hands over the child.
    fn dismiss(&mut self) -> Option<Running> {
        let running = self.running.take()?;
        self.refused = running.child.refused();
        if let Some(origin) = self.overflowed {
            self.transcript
                .end_with(origin, &running.child.last_words());
        }
        self.conduct.truncated = self.transcript.has_dropped();
        for printed in self.transcript.take_end() {
            self.keep(printed);
        }
        Some(running)
    }

    fn host_failure(&self, cause: &std::io::Error) -> Error {
        let advice = system::advice(cause).unwrap_or("Run the command again.");
        Error::Failed(format!(
            "cannot run {}: {cause}. Nobody forfeits for this. {advice}",
            self.library.program.file
        ))
    }
}

fn answer_in(response: Response, doing: Doing) -> Result<Answer, Fault> {
    match (response, doing.0) {
        (Response::Done(answer), _) => Ok(answer),
        (Response::Failed(failure), _) => Err(doing.failed(&failure)),
        (Response::NotOpened(reason), Task::Loading(file)) => {
            Err(explain::not_opened(file, &reason))
        }
        (Response::Incompatible(how), Task::Loading(file)) => {
            Err(explain::incompatible(file, &how))
        }
        _ => Err(Fault::garbled()),
    }
}

impl Seat for ProcessSeat<'_> {
    fn create(&mut self, role: Role, seed: [u8; 32]) -> Result<(), Stop> {
        if self.running.is_none() {
            self.load(blake3::keyed_hash(&seed, b"entropy").into(), false)?;
        }
        let request = Request::Create {
            role,
            seed,
            move_time: self.options.limits.move_time,
            game_time: self.game_time,
        };
        self.call(
            request,
            &[],
            Doing(Task::Constructing, self.library.program.runtime),
        )
        .map(drop)
    }

    fn ask(&mut self, step: u32, instance: u32, ask: &Ask) -> Result<Answer, Stop> {
        let (by, question) = (asked(instance, ask), ask.encode());
        self.origin = Origin { step, by };
        let request = Request::Ask { instance, question };
        self.call(
            request,
            ask.attached(),
            Doing(Task::Answering(ask), self.library.program.runtime),
        )
    }

    fn announce(&mut self, instance: u32, ask: &Ask) {
        if let Some(running) = self
            .running
            .as_mut()
            .filter(|_| self.is_quick && self.ahead.is_none())
        {
            let question = ask.encode();
            let request = Request::Ask { instance, question }.encode();
            let Running { child, clock, .. } = running;
            self.ahead = Some(clock.begin(Instant::now(), || child.usage()));
            child.send(&request, ask.attached());
        }
    }
}
