//! Puts the referee's questions ahead of it, so that one pass of the core serves many plugins.
//!
//! A lane is asked only the question that is certain to be its next, and only once it has answered
//! the one before. So it gets the same calls in the same order, and learns nothing early. The referee
//! still plays every move in order, and takes an answer only to the very question that it would put.

use super::dilemma::Dilemma;
use super::lanes::Lanes;
use super::players::Players;
use super::{Rules, Variety, World};
use crate::base::error::Result;
use crate::seats::Seat;
use plugin_api::abi::{Answer, Ask};
use plugin_api::{Choice, GameRng};

/// The most moves that it is ahead by, which bounds the answers that are kept.
pub const STRETCH: usize = 400;

/// Fewer plugins than this stay awake between their calls, and there is nothing to save.
const FEWEST_REMOTE: u32 = 3;

/// Moves that start further apart than this can change places: neither alters what the other sees,
/// before its step or in a Dilemma after it.
const REACH: i32 = 3;

/// How many unasked moves are looked past.
const HORIZON: usize = 64;

pub(super) struct Scout {
    rules: Rules,
    /// A copy, in which each move is made as soon as it is known.
    world: World,
    /// A copy too, drawn from in the order of the moves.
    lengths: GameRng,
    remote: Lanes,
    /// The moves of this stretch, in order.
    moves: Vec<Move>,
    /// For each of them: whom it has yet to ask. That is nobody once it is done with.
    waiting: Vec<Lanes>,
    /// The places among them that can be asked about now.
    ready: Vec<usize>,
    /// The movers that were passed over in looking for those.
    unasked: Vec<u32>,
}

enum Move {
    /// Once no earlier move can change it, it has the lanes that it could meet.
    Unasked(u32, Option<Lanes>),
    /// With the rounds played and, once every earlier meeting is known, the rounds in all.
    Met(Dilemma, u32, Option<u32>),
}

impl Scout {
    /// `None` where it would save nothing, and where critters die, which it does not foresee.
    pub fn new(rules: &Rules, world: &World, lengths: GameRng, remote: Lanes) -> Option<Self> {
        (rules.variety == Variety::Complex && remote.count_ones() >= FEWEST_REMOTE).then(|| Self {
            rules: *rules,
            world: world.clone(),
            lengths,
            remote,
            moves: Vec::new(),
            waiting: Vec::new(),
            ready: Vec::new(),
            unasked: Vec::new(),
        })
    }

    /// Asks all that these moves and their Dilemmas ask. Every earlier move has been played.
    pub fn ask_ahead<S: Seat>(&mut self, movers: &[u32], players: &mut Players<S>) -> Result<()> {
        self.moves.clear();
        self.moves
            .extend(movers.iter().map(|&mover| Move::Unasked(mover, None)));
        self.waiting.clear();
        self.waiting
            .extend(movers.iter().map(|&mover| players.lane(mover)));
        let mut first = 0;
        while let Some(done) = self.waiting[first..].iter().position(|&lanes| lanes != 0) {
            first += done;
            self.find_ready(first, players)?;
            let ready = std::mem::take(&mut self.ready);
            let mut has_changed = ready.is_empty();
            while !has_changed {
                ready
                    .iter()
                    .for_each(|&place| self.announce(place, players));
                for &place in &ready {
                    has_changed |= self.advance(place, players)?;
                }
            }
            self.ready = ready;
        }
        Ok(())
    }

    /// Fills `ready` with places that share no lane. What needs no other process is done on the way,
    /// so that it holds up nothing behind it.
    fn find_ready<S: Seat>(&mut self, first: usize, players: &mut Players<S>) -> Result<()> {
        // The lanes that may be due some other call first, and whether a meeting may be unknown.
        let (mut held, mut may_meet) = (0, false);
        self.ready.clear();
        self.unasked.clear();
        for place in first..self.moves.len() {
            while self.waiting[place] != 0
                && self.is_certain(place, may_meet, players)
                && held & self.waiting[place] == 0
            {
                if self.waiting[place] & self.remote != 0 {
                    self.ready.push(place);
                    break;
                }
                self.advance(place, players)?;
            }
            if self.waiting[place] == 0 {
                continue;
            }
            held |= self.waiting[place];
            if let Move::Unasked(mover, settled) = self.moves[place] {
                self.unasked.push(mover);
                held |= settled.unwrap_or_else(|| self.beside(mover, players));
                may_meet |= settled != Some(0);
            }
            if held & self.remote == self.remote || self.unasked.len() == HORIZON {
                break;
            }
        }
        Ok(())
    }

    /// Whether no earlier move can change this one's next question.
    #[inline]
    fn is_certain<S: Seat>(&mut self, place: usize, may_meet: bool, players: &Players<S>) -> bool {
        match &mut self.moves[place] {
            Move::Unasked(_, Some(_)) => true,
            &mut Move::Unasked(mover, None) => {
                let is_near = |&earlier: &u32| self.world.distance([earlier, mover]) <= REACH;
                let is_settled = !self.unasked.iter().any(is_near);
                if is_settled {
                    self.moves[place] = Move::Unasked(mover, Some(self.beside(mover, players)));
                }
                is_settled
            }
            Move::Met(_, played, length) => {
                if length.is_none() && !may_meet {
                    *length = Some(Dilemma::length(&self.rules, &mut self.lengths));
                }
                length.is_some() || *played < self.rules.dilemma_rounds[0]
            }
        }
    }

    fn beside<S: Seat>(&self, mover: u32, players: &Players<S>) -> Lanes {
        let others = self.world.beside(mover);
        others.fold(0, |all, other| all | players.lane(other))
    }

    fn announce<S: Seat>(&self, place: usize, players: &mut Players<S>) {
        match &self.moves[place] {
            Move::Unasked(mover, _) => {
                players.announce(*mover, &Ask::Walk(self.world.view(*mover)));
            }
            Move::Met(dilemma, played, length) => {
                // Two of one species are asked one after the other.
                for me in 0..self.waiting[place].count_ones() as usize {
                    let ask = next_question(dilemma, me, Some(*played) == *length);
                    ask.inspect(|ask| players.announce(dilemma.pair[me], ask));
                }
            }
        }
    }

    /// Asks about one step, or one round. Returns whether that may change what is ready.
    fn advance<S: Seat>(&mut self, place: usize, players: &mut Players<S>) -> Result<bool> {
        self.waiting[place] = match &mut self.moves[place] {
            &mut Move::Unasked(mover, _) => {
                let world = &mut self.world;
                let ask = Ask::Walk(world.view(mover));
                world.walk(mover, players.ask_early(mover, ask, Answer::as_direction)?);
                world.met_by(mover, &self.rules).map_or(0, |other| {
                    self.moves[place] = Move::Met(Dilemma::new([mover, other], world), 0, None);
                    players.lane(mover) | players.lane(other)
                })
            }
            Move::Met(dilemma, played, length) if Some(*played) != *length => {
                let mut choose = |me: usize| -> Result<Choice> {
                    players.ask_early(dilemma.pair[me], dilemma.question(me), Answer::as_choice)
                };
                dilemma.previous = Some([choose(0)?, choose(1)?]);
                *played += 1;
                return Ok(length.is_none() && *played == self.rules.dilemma_rounds[0]);
            }
            Move::Met(dilemma, ..) => {
                for (me, ending) in (0..2).filter_map(|me| Some((me, dilemma.ending(me)?))) {
                    players.ask_early(dilemma.pair[me], ending, |_| Some(()))?;
                }
                0
            }
        };
        Ok(true)
    }
}

fn next_question(dilemma: &Dilemma, me: usize, is_over: bool) -> Option<Ask> {
    if is_over {
        dilemma.ending(me)
    } else {
        Some(dilemma.question(me))
    }
}
