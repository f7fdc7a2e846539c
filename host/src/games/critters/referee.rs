//! Runs one world.

use super::dilemma::Dilemma;
use super::players::Players;
use super::scout::{self, Scout};
use super::{Encounter, Meeting, Setup, Standing, Variety, World, WorldLog};
use crate::base::error::{Error, Result};
use crate::base::seeds;
use crate::seats::Seat;
use plugin_api::abi::Ask;
use plugin_api::{Choice, GameRng, Kind};
use std::collections::BTreeMap;

/// Plays a world to its last step, with one seat for each species. `watch` is shown the world at
/// the start (step 0) and after every step.
pub fn play<S: Seat>(
    setup: &Setup,
    seats: &mut [S],
    watch: &mut dyn FnMut(u32, &World),
) -> Result<WorldLog> {
    setup.validate().map_err(Error::Usage)?;
    let generator = |purpose| seeds::generator(setup.seed, purpose, &[]);
    let world = World::scatter(setup, &mut generator("places"));
    let players = Players::create(setup, seats)?;
    let lengths = || generator("dilemma length");
    let mut referee = Referee {
        setup,
        scout: Scout::new(&setup.rules, &world, lengths(), players.remote_lanes()),
        world,
        players,
        order: generator("order"),
        coin: generator("coin"),
        lengths: lengths(),
        meetings: BTreeMap::new(),
        digest: 0,
    };
    let mut everyone: Vec<u32> = (0..setup.population() as u32).collect();
    let mut wolves = everyone.clone();
    wolves.retain(|&id| referee.world.critter(id).kind == Kind::Wolf);
    let symbols = everyone
        .iter()
        .map(|&id| referee.players.symbol(id))
        .collect::<Result<_>>()?;
    let mut checks = Vec::new();
    watch(0, &referee.world);
    for step in 1..=setup.rules.steps {
        referee.players.step = step;
        referee.world.encounters.clear();
        referee.move_each(&mut everyone)?;
        referee.move_each(&mut wolves)?;
        checks.push((referee.digest >> 48) as u16);
        watch(step, &referee.world);
    }
    Ok(referee.finish(symbols, checks))
}

/// The dollars that one round of a Dilemma pays the critter that chose `mine`.
pub fn payoff(mine: Choice, theirs: Choice) -> u64 {
    match (mine, theirs) {
        (Choice::Cooperate, Choice::Cooperate) => 2,
        (Choice::Cooperate, Choice::Defect) => 0,
        (Choice::Defect, Choice::Cooperate) => 3,
        (Choice::Defect, Choice::Defect) => 1,
    }
}

struct Referee<'a, S> {
    setup: &'a Setup,
    world: World,
    players: Players<'a, S>,
    scout: Option<Scout>,
    // A generator for each purpose, so that what a critter can observe of one predicts no other.
    order: GameRng,
    coin: GameRng,
    lengths: GameRng,
    meetings: BTreeMap<[usize; 2], Meeting>,
    digest: u64,
}

impl<S: Seat> Referee<'_, S> {
    fn move_each(&mut self, movers: &mut Vec<u32>) -> Result<()> {
        movers.retain(|&id| self.world.critter(id).alive);
        seeds::shuffle(movers, &mut self.order);
        for stretch in movers.chunks(scout::STRETCH) {
            if let Some(scout) = &mut self.scout {
                scout.ask_ahead(stretch, &mut self.players)?;
            }
            for &id in stretch {
                if self.world.critter(id).alive {
                    self.move_one(id)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn move_one(&mut self, mover: u32) -> Result<()> {
        let direction = self
            .players
            .direction(mover, &Ask::Walk(self.world.view(mover)))?;
        self.world.walk(mover, direction);
        let critter = self.world.critter(mover);
        self.absorb((critter.x as u64) << 16 | critter.y as u64);
        let rules = &self.setup.rules;
        match (self.world.met_by(mover, rules), rules.variety) {
            (None, _) => {}
            (Some(other), Variety::Simple) => self.fight([mover, other]),
            (Some(other), Variety::Complex) => self.dilemma([mover, other])?,
        }
        Ok(())
    }

    fn fight(&mut self, pair: [u32; 2]) {
        let survivor = self.coin.below(2) as usize;
        self.world.kill(pair[1 - survivor]);
        self.note([pair[survivor], pair[1 - survivor]], 0);
        let (meeting, places) = self.meeting(pair);
        meeting.survived[places[survivor]] += 1;
    }

    fn dilemma(&mut self, pair: [u32; 2]) -> Result<()> {
        let rounds = Dilemma::length(&self.setup.rules, &mut self.lengths);
        let mut dilemma = Dilemma::new(pair, &self.world);
        let (mut money, mut cooperated) = ([0; 2], [0; 2]);
        for _ in 0..rounds {
            let choices = [
                self.players.choice(pair[0], &dilemma.question(0))?,
                self.players.choice(pair[1], &dilemma.question(1))?,
            ];
            money = [0, 1].map(|me| money[me] + payoff(choices[me], choices[1 - me]));
            cooperated =
                [0, 1].map(|me| cooperated[me] + u64::from(choices[me] == Choice::Cooperate));
            self.absorb(choices[0] as u64 * 2 + choices[1] as u64);
            dilemma.previous = Some(choices);
        }
        for me in 0..2 {
            self.world.pay(pair[me], money[me]);
            if let Some(ending) = dilemma.ending(me) {
                self.players.tell(pair[me], &ending)?;
            }
        }
        self.note(pair, rounds);
        let (meeting, places) = self.meeting(pair);
        meeting.rounds += u64::from(rounds);
        for me in 0..2 {
            meeting.money[places[me]] += money[me];
            meeting.cooperated[places[me]] += cooperated[me];
        }
        Ok(())
    }

    /// Tells whoever watches of a meeting that has just ended.
    fn note(&mut self, pair: [u32; 2], rounds: u32) {
        let end = self.players.tape.answers();
        let choices = end - 2 * rounds as usize..end;
        self.world.encounters.push(Encounter { pair, choices });
    }

    /// Counts one meeting, and gives the place of each of the two in its totals.
    fn meeting(&mut self, pair: [u32; 2]) -> (&mut Meeting, [usize; 2]) {
        let [a, b] = pair.map(|id| usize::from(self.world.critter(id).species));
        let (species, places) = if a <= b {
            ([a, b], [0, 1])
        } else {
            ([b, a], [1, 0])
        };
        let meeting = self.meetings.entry(species).or_insert(Meeting {
            species,
            ..Meeting::default()
        });
        meeting.count += 1;
        (meeting, places)
    }

    #[inline]
    fn absorb(&mut self, event: u64) {
        self.digest = (self.digest.rotate_left(23) ^ event)
            .wrapping_add(1)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(self, symbols: Vec<char>, checks: Vec<u16>) -> WorldLog {
        let (tape, forfeits) = self.players.finish();
        let mut standings: Vec<Standing> = forfeits
            .map(|forfeit| Standing {
                forfeit,
                ..Standing::default()
            })
            .collect();
        for critter in self.world.critters() {
            let standing = &mut standings[usize::from(critter.species)];
            standing.alive += u32::from(critter.alive);
            standing.money += critter.money;
        }
        let meetings = self.meetings.into_values().collect();
        WorldLog {
            setup: self.setup.clone(),
            standings,
            meetings,
            symbols,
            tape,
            checks,
        }
    }
}
