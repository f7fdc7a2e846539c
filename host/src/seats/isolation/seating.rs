//! Gives entrants their seats for a game. Each worker thread has a `Seating` of its own.

use super::children::Children;
use super::entrant::{Person, Player};
use super::process_seat::ProcessSeat;
use super::thread_seat::{self, ThreadSeat};
use super::watchdog::Watch;
use super::{
    Entrant, Isolation, LOAD_TIME, Limits, QuestionHook, Referee, RunOptions, Session, explain,
};
use crate::base::error::Result;
use crate::seats::tools::Toolbox;
use crate::seats::{Conduct, Fault, Forfeit, HouseSeat, Role, Seat, Stop};
use crate::system::{self, Opener};
use plugin_api::abi::{Answer, Ask};
use std::sync::Arc;
use std::time::Duration;

pub struct Seating {
    options: RunOptions,
    /// For a [stand-in](Self::stand_in).
    strict: RunOptions,
    children: Children,
    watch: Arc<Watch>,
}

impl Seating {
    pub(super) fn new(options: RunOptions, watch: Arc<Watch>) -> Self {
        Self {
            children: Children::new(options.limits.memory),
            strict: options.quiet_and_halved(),
            options,
            watch,
        }
    }

    /// Why the entrant would forfeit every game before it starts, if it would.
    pub fn load_fault(&self, entrant: &Entrant) -> Result<Option<Fault>> {
        Ok(match self.seat(entrant, None)?.kind {
            SeatKind::Nobody(fault) => Some(fault),
            _ => None,
        })
    }

    /// For one game of a course's own.
    pub fn session(&self, referee: &Referee) -> Result<Session<'_>> {
        let limit = self.own_limit();
        Session::open(referee, self.watch.guard_within(limit), limit)
    }

    /// A student's seat with the game's own `Random` in it, which has half a student's time. What it fails
    /// at is the game's doing.
    pub fn stand_in<'a>(&'a self, referee: &'a Referee) -> Result<AnySeat<'a>> {
        let (entrant, time) = (&referee.stand_in, self.strict.limits.game_time(None));
        let library = referee.library()?;
        let seat = ProcessSeat::new(&self.strict, &self.children, entrant, library, time);
        let kind = match seat.vet()? {
            Some(fault) => SeatKind::Nobody(fault),
            None => SeatKind::Process(Box::new(seat)),
        };
        Ok(AnySeat {
            kind,
            name: &entrant.name,
            on_question: None,
        })
    }

    pub fn limits(&self) -> Limits {
        self.options.limits
    }

    fn own_limit(&self) -> Option<Duration> {
        self.options
            .limits
            .move_time
            .map(|time| time.max(LOAD_TIME))
    }

    /// For a plugin inside the host.
    fn toolbox(&self, entrant: &Entrant, game_time: Option<Duration>) -> Toolbox {
        let mut toolbox = Toolbox::default();
        toolbox.params.clone_from(&entrant.params);
        toolbox.is_watched = self.options.is_watched;
        toolbox.meter.move_time = self.options.limits.move_time;
        toolbox.meter.game_time = game_time;
        toolbox.meter.ignores_load = system::clock_ignores_load();
        toolbox
    }

    /// Whether anyone is told of each question.
    pub fn reports_questions(&self) -> bool {
        self.options.on_question.is_some()
    }

    /// A seat for one game. `usual_game_time` holds unless the user chose another.
    pub fn seat<'a>(
        &'a self,
        entrant: &'a Entrant,
        usual_game_time: Option<Duration>,
    ) -> Result<AnySeat<'a>> {
        self.seat_at(entrant, None, usual_game_time)
    }

    /// The same in a game that is a course's own if it has a `referee`.
    pub fn seat_at<'a>(
        &'a self,
        entrant: &'a Entrant,
        referee: Option<&'a Referee>,
        usual_game_time: Option<Duration>,
    ) -> Result<AnySeat<'a>> {
        let (options, limits) = (&self.options, &self.options.limits);
        let kind = match &entrant.player {
            Player::House(maker) => SeatKind::House(HouseSeat::new(*maker)),
            Player::OwnHouse(referee, house) => {
                let (loaded, limit) = (referee.load()?, self.own_limit());
                let (guard, toolbox) =
                    (self.watch.guard_within(limit), self.toolbox(entrant, None));
                let mut seat = ThreadSeat::new(
                    loaded,
                    referee.library()?.program.runtime,
                    guard,
                    limit,
                    toolbox,
                );
                seat.house = Some(*house);
                SeatKind::Thread(Box::new(seat))
            }
            Player::Person(person, _) => SeatKind::Person(person),
            Player::Unplayable(fault) => SeatKind::Nobody(fault.clone()),
            Player::Library(library) => {
                let time = limits.game_time(usual_game_time);
                let mut in_child =
                    ProcessSeat::new(options, &self.children, entrant, library, time);
                if let Some(referee) = referee {
                    in_child.game = Some(&referee.library()?.program.path);
                }
                // Only a library can play inside the host.
                let isolation = match limits.isolation {
                    Isolation::Thread if matches!(library.opener(None)?, Opener::Host { .. }) => {
                        Isolation::Thread
                    }
                    _ => Isolation::Process,
                };
                match (in_child.vet()?, isolation) {
                    (Some(fault), _) => SeatKind::Nobody(fault),
                    (None, Isolation::Process) => SeatKind::Process(Box::new(in_child)),
                    (None, Isolation::Thread) => match thread_seat::load(library) {
                        Ok(loaded) => {
                            let guard = self.watch.guard(time);
                            SeatKind::Thread(Box::new(ThreadSeat::new(
                                loaded,
                                library.program.runtime,
                                guard,
                                limits.move_time,
                                self.toolbox(entrant, time),
                            )))
                        }
                        Err(fault) => SeatKind::Nobody(fault),
                    },
                }
            }
        };
        Ok(AnySeat {
            kind,
            name: &entrant.name,
            on_question: options.on_question.as_ref(),
        })
    }
}

/// An entrant's seat in one game, of whichever kind.
pub struct AnySeat<'a> {
    kind: SeatKind<'a>,
    name: &'a str,
    on_question: Option<&'a QuestionHook>,
}

enum SeatKind<'a> {
    House(HouseSeat),
    Person(&'a Person),
    Process(Box<ProcessSeat<'a>>),
    Thread(Box<ThreadSeat<'a>>),
    Nobody(Fault),
}

impl AnySeat<'_> {
    /// Ends the player. If confinement refused it anything, its forfeit is made to say so.
    pub fn finish(self, forfeit: Option<&mut Forfeit>) -> Conduct {
        match self.kind {
            SeatKind::House(_) | SeatKind::Person(_) | SeatKind::Nobody(_) => Conduct::default(),
            SeatKind::Thread(seat) => seat.finish(),
            SeatKind::Process(seat) => {
                let (conduct, refused) = seat.finish();
                if let Some(forfeit) = forfeit {
                    forfeit.message.extend(refused.map(explain::refusal));
                }
                conduct
            }
        }
    }
}

impl Seat for AnySeat<'_> {
    fn create(&mut self, role: Role, seed: [u8; 32]) -> Result<(), Stop> {
        match &mut self.kind {
            SeatKind::Person(_) => Ok(()),
            SeatKind::House(seat) => seat.create(role, seed),
            SeatKind::Process(seat) => seat.create(role, seed),
            SeatKind::Thread(seat) => seat.create(role, seed),
            SeatKind::Nobody(fault) => Err(fault.clone().into()),
        }
    }

    #[inline]
    fn ask(&mut self, step: u32, instance: u32, ask: &Ask) -> Result<Answer, Stop> {
        if let Some(on_question) = self.on_question {
            on_question(self.name, step, instance, ask);
        }
        match &mut self.kind {
            SeatKind::Person(person) => person(step, ask),
            SeatKind::House(seat) => seat.ask(step, instance, ask),
            SeatKind::Process(seat) => seat.ask(step, instance, ask),
            SeatKind::Thread(seat) => seat.ask(step, instance, ask),
            SeatKind::Nobody(fault) => Err(fault.clone().into()),
        }
    }

    #[inline]
    fn announce(&mut self, instance: u32, ask: &Ask) {
        if let SeatKind::Process(seat) = &mut self.kind {
            seat.announce(instance, ask);
        }
    }

    fn is_remote(&self) -> bool {
        matches!(self.kind, SeatKind::Process(_))
    }
}
