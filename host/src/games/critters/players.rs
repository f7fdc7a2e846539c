//! Puts the referee's questions to the right seat, and has the house take over after a forfeit.

use super::lanes::{self, Lanes};
use super::{Setup, Tape, house};
use crate::base::error::{Error, Result};
use crate::base::seeds;
use crate::seats::{Fault, Forfeit, HouseSeat, Role, Seat, Stop};
use plugin_api::abi::{Answer, Ask};
use plugin_api::{Choice, Direction};
use std::collections::VecDeque;

pub(super) struct Players<'a, S> {
    setup: &'a Setup,
    seats: &'a mut [S],
    /// For each species that has forfeited: why, and who plays it on.
    stand_ins: Vec<Option<(Forfeit, HouseSeat)>>,
    /// For each critter: its species, and its number among that species' instances.
    owners: Vec<(usize, u32)>,
    /// Each critter's lane.
    lanes: Vec<usize>,
    /// For each lane: what it was asked ahead of the referee, by critter, and its answers.
    early: Vec<VecDeque<(u32, Ask, Answer)>>,
    pub step: u32,
    pub tape: Tape,
}

impl<'a, S: Seat> Players<'a, S> {
    /// Makes every critter's instance.
    pub fn create(setup: &'a Setup, seats: &'a mut [S]) -> Result<Self> {
        let stand_ins = setup.species.iter().map(|_| None).collect();
        let mut players = Self {
            setup,
            seats,
            stand_ins,
            owners: Vec::new(),
            lanes: Vec::new(),
            early: vec![VecDeque::new(); lanes::COUNT],
            step: 0,
            tape: Tape::default(),
        };
        for species in 0..setup.species.len() {
            let count = setup.rules.count(setup.species[species].kind);
            players
                .owners
                .extend((0..count).map(|instance| (species, instance)));
            if let Err(stop) = create_all(setup, species, &mut players.seats[species]) {
                players.forfeit(species, None, stop)?;
            }
        }
        let owners = players.owners.iter().enumerate();
        players.lanes = owners
            .map(|(critter, owner)| lanes::of(setup, owner.0, critter))
            .collect();
        Ok(players)
    }

    pub fn symbol(&mut self, critter: u32) -> Result<char> {
        self.ask(critter, &Ask::Symbol, Answer::as_symbol)
    }

    #[inline]
    pub fn direction(&mut self, critter: u32, ask: &Ask) -> Result<Direction> {
        let direction = self.ask(critter, ask, Answer::as_direction)?;
        self.tape.push(direction as u8);
        Ok(direction)
    }

    pub fn choice(&mut self, critter: u32, ask: &Ask) -> Result<Choice> {
        let choice = self.ask(critter, ask, Answer::as_choice)?;
        self.tape.push(choice as u8);
        Ok(choice)
    }

    pub fn tell(&mut self, critter: u32, ask: &Ask) -> Result<()> {
        self.ask(critter, ask, |_| Some(()))
    }

    /// The tape, and each species' forfeit.
    pub fn finish(self) -> (Tape, impl Iterator<Item = Option<Forfeit>> + use<S>) {
        (
            self.tape,
            self.stand_ins
                .into_iter()
                .map(|stand_in| stand_in.map(|(forfeit, _)| forfeit)),
        )
    }

    #[inline]
    pub fn lane(&self, critter: u32) -> Lanes {
        1 << self.lanes[critter as usize]
    }

    /// Those that play from other processes.
    pub fn remote_lanes(&self) -> Lanes {
        let bit = |(species, seat): (usize, &S)| Lanes::from(seat.is_remote()) << species;
        self.seats.iter().enumerate().map(bit).sum()
    }

    /// For the question that is certain to be its lane's next.
    #[inline]
    pub fn announce(&mut self, critter: u32, ask: &Ask) {
        let (species, instance) = self.owners[critter as usize];
        if self.stand_ins[species].is_none() && self.seats[species].is_remote() {
            self.seats[species].announce(instance, ask);
        }
    }

    /// Puts that question, and keeps the answer until the referee comes to it.
    #[inline]
    pub fn ask_early<T>(
        &mut self,
        critter: u32,
        ask: Ask,
        read: impl Fn(&Answer) -> Option<T>,
    ) -> Result<T> {
        let (answer, value) = self.put(critter, &ask, |answer| Some((*answer, read(answer)?)))?;
        self.early[self.lanes[critter as usize]].push_back((critter, ask, answer));
        Ok(value)
    }

    #[inline]
    fn ask<T>(
        &mut self,
        critter: u32,
        ask: &Ask,
        read: impl Fn(&Answer) -> Option<T>,
    ) -> Result<T> {
        let Some(early) = self.early[self.lanes[critter as usize]].pop_front() else {
            return self.put(critter, ask, read);
        };
        let answer = read(&early.2).filter(|_| early.0 == critter && early.1 == *ask);
        answer.ok_or_else(|| {
            Error::Failed("the host has a bug: a critter was asked too early.".into())
        })
    }

    #[inline]
    fn put<T>(
        &mut self,
        critter: u32,
        ask: &Ask,
        read: impl Fn(&Answer) -> Option<T>,
    ) -> Result<T> {
        let (species, instance) = self.owners[critter as usize];
        loop {
            let answer = match &mut self.stand_ins[species] {
                Some((_, house)) => house.ask(self.step, instance, ask),
                None => self.seats[species].ask(self.step, instance, ask),
            };
            match answer.and_then(|answer| read(&answer).ok_or_else(|| Fault::garbled().into())) {
                Ok(value) => return Ok(value),
                Err(stop) => self.forfeit(species, Some(instance + 1), stop)?,
            }
        }
    }

    #[cold]
    fn forfeit(&mut self, species: usize, by: Option<u32>, stop: Stop) -> Result<()> {
        let forfeit = Forfeit {
            by,
            ..stop.into_fault()?.at(None, self.step)
        };
        let mut house = HouseSeat::new(house::MAKERS[self.setup.species[species].kind as usize]);
        create_all(self.setup, species, &mut house).expect("the house never fails");
        self.stand_ins[species] = Some((forfeit, house));
        Ok(())
    }
}

fn create_all(setup: &Setup, species: usize, seat: &mut impl Seat) -> Result<(), Stop> {
    let kind = setup.species[species].kind;
    (0..setup.rules.count(kind)).try_for_each(|instance| {
        let which: &[&[u8]] = &[&(species as u32).to_le_bytes(), &instance.to_le_bytes()];
        seat.create(Role::of(kind), seeds::key(setup.seed, "critter", which))
    })
}
