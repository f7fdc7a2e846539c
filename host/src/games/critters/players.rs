//! Puts the referee's questions to the right seat, and has the house take over after a forfeit.

use super::{Setup, Tape, house};
use crate::error::Result;
use crate::seat::{Fault, Forfeit, HouseSeat, Role, Seat, Stop};
use crate::seeds;
use plugin_api::abi::{Answer, Ask};
use plugin_api::{Choice, Direction, View};

pub(super) struct Players<'a, S> {
    setup: &'a Setup,
    seats: &'a mut [S],
    /// For each species that has forfeited: why, and who plays it on.
    stand_ins: Vec<Option<(Forfeit, HouseSeat)>>,
    /// For each critter: its species, and its number among that species' instances.
    owners: Vec<(usize, u32)>,
    /// For each species: the end of a Dilemma that it has been told of, and has not answered.
    endings: Vec<Option<(u32, Choice)>>,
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
            endings: vec![None; setup.species.len()],
            step: 0,
            tape: Tape::default(),
        };
        for species in 0..setup.species.len() {
            let count = setup.rules.count(setup.species[species].kind);
            players
                .owners
                .extend((0..count).map(|instance| (species, instance)));
            if let Err(stop) = create_all(setup, species, &mut players.seats[species]) {
                players.forfeit(species, stop)?;
            }
        }
        Ok(players)
    }

    pub fn symbol(&mut self, critter: u32) -> Result<char> {
        self.ask(critter, &Ask::Symbol, Answer::as_symbol)
    }

    /// How many species play from other processes.
    pub fn remote(&self) -> usize {
        self.seats.iter().filter(|seat| seat.is_remote()).count()
    }

    pub fn is_remote(&self, critter: u32) -> bool {
        self.seats[self.owners[critter as usize].0].is_remote()
    }

    /// For the question that is certain to be its species' next. Returns whether it has begun on it.
    #[inline]
    pub fn announce(&mut self, critter: u32, ask: &Ask) -> Result<bool> {
        let (species, instance) = self.owners[critter as usize];
        self.hear_ending(species)?;
        Ok(self.stand_ins[species].is_none() && self.seats[species].announce(instance, ask))
    }

    /// Lets the second of two critters work on its question while the first does.
    #[inline]
    pub fn announce_second(&mut self, pair: [u32; 2], ask: &Ask) -> Result<()> {
        let [first, second] = pair.map(|critter| self.owners[critter as usize].0);
        if first != second {
            self.announce(pair[1], ask)?;
        }
        Ok(())
    }

    /// It may be asked early, so the referee puts it on the tape.
    #[inline]
    pub fn direction(&mut self, critter: u32, view: View) -> Result<Direction> {
        self.ask(critter, &Ask::Walk(view), Answer::as_direction)
    }

    pub fn choice(&mut self, critter: u32, ask: &Ask) -> Result<Choice> {
        let choice = self.ask(critter, ask, Answer::as_choice)?;
        self.tape.push(choice as u8);
        Ok(choice)
    }

    /// Nothing depends on the answer, so it is not waited for until the species is next needed.
    pub fn tell_ended(&mut self, critter: u32, last: Choice) -> Result<()> {
        if self.announce(critter, &Ask::Ended(last))? {
            self.endings[self.owners[critter as usize].0] = Some((critter, last));
            return Ok(());
        }
        self.ask(critter, &Ask::Ended(last), |_| Some(()))
    }

    /// So that a forfeit falls in the step of its call.
    pub fn end_step(&mut self) -> Result<()> {
        (0..self.endings.len()).try_for_each(|species| self.hear_ending(species))
    }

    #[inline]
    fn hear_ending(&mut self, species: usize) -> Result<()> {
        match self.endings[species].take() {
            Some((critter, last)) => self.ask_now(critter, &Ask::Ended(last), |_| Some(())),
            None => Ok(()),
        }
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
    fn ask<T>(
        &mut self,
        critter: u32,
        ask: &Ask,
        read: impl Fn(&Answer) -> Option<T>,
    ) -> Result<T> {
        self.hear_ending(self.owners[critter as usize].0)?;
        self.ask_now(critter, ask, read)
    }

    #[inline]
    fn ask_now<T>(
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
                Err(stop) => self.forfeit(species, stop)?,
            }
        }
    }

    #[cold]
    fn forfeit(&mut self, species: usize, stop: Stop) -> Result<()> {
        let forfeit = stop.into_fault()?.at(None, self.step);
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
