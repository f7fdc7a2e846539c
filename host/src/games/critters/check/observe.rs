//! Puts an animal through made-up lives, and notes what it does.

use crate::base::error::Result;
use crate::base::seeds;
use crate::games::critters::Rules;
use crate::seats::isolation::{AnySeat, Entrant, Seating};
use crate::seats::{Fault, Forfeit, Role, Seat, Stop};
use plugin_api::abi::{Answer, Ask};
use plugin_api::{Animal, Choice, Direction, GameRng, Kind, View};
use std::time::Duration;

const TOTAL_TIME: Duration = Duration::from_secs(60);

/// How many critters live side by side in one process, and how long.
#[derive(Clone, Copy)]
pub struct Plan {
    critters: u32,
    moves: u32,
    /// A Dilemma follows one move in this many.
    moves_per_dilemma: u32,
}

impl Plan {
    /// One critter, for long enough to judge its chances.
    pub const ALONE: Self = Self {
        critters: 1,
        moves: 30_000,
        moves_per_dilemma: 15,
    };
    /// Many, taking turns in no regular order, which upsets any state that they share.
    pub const CROWD: Self = Self {
        critters: 500,
        moves: 24,
        moves_per_dilemma: 24,
    };
}

/// What one critter did.
#[derive(Clone, Default)]
pub struct Life {
    pub symbol: char,
    pub moves: Vec<Direction>,
    /// Each round of each Dilemma: the opponent's last choice, and its own.
    pub dilemmas: Vec<Vec<(Option<Choice>, Choice)>>,
}

/// Every critter's life, or the forfeit that cut them short. Its step is that critter's move.
pub fn observe(
    seating: &Seating,
    rules: &Rules,
    entrant: &Entrant,
    kind: Kind,
    plan: Plan,
    seed: u64,
) -> Result<Result<Vec<Life>, Forfeit>> {
    let mut trial = Trial {
        seat: seating.seat(entrant, Some(TOTAL_TIME))?,
        kind,
        size: [rules.width, rules.height].map(|side| side as i32),
        rng: seeds::generator(seed, "check", &[&plan.critters.to_le_bytes()]),
        places: Vec::new(),
        lives: Vec::new(),
        step: 0,
    };
    let mut forfeit = trial
        .run(plan, seed)
        .err()
        .map(Stop::into_fault)
        .transpose()?
        .map(|fault| fault.at(None, trial.step));
    trial.seat.finish(forfeit.as_mut());
    Ok(forfeit.map_or(Ok(trial.lives), Err))
}

struct Trial<'a> {
    seat: AnySeat<'a>,
    kind: Kind,
    /// That of the course's world.
    size: [i32; 2],
    rng: GameRng,
    places: Vec<(i32, i32)>,
    lives: Vec<Life>,
    step: u32,
}

impl Trial<'_> {
    fn run(&mut self, plan: Plan, seed: u64) -> Result<(), Stop> {
        for critter in 0..plan.critters {
            self.seat.create(
                Role::of(self.kind),
                seeds::key(
                    seed,
                    "checked critter",
                    &[&plan.critters.to_le_bytes(), &critter.to_le_bytes()],
                ),
            )?;
            let symbol = self.ask(critter, Ask::Symbol, Answer::as_symbol)?;
            self.lives.push(Life {
                symbol,
                ..Life::default()
            });
            let [x, y] = self.size.map(|side| self.rng.below(side as u32) as i32);
            self.places.push((x, y));
        }
        let mut order: Vec<u32> = (0..plan.critters).collect();
        for step in 1..=plan.moves {
            self.step = step;
            seeds::shuffle(&mut order, &mut self.rng);
            for &critter in &order {
                self.walk(critter)?;
                if self.rng.below(plan.moves_per_dilemma) == 0 {
                    // In a crowd, two play at once, as when a critter meets its own kind.
                    let partner = self.rng.below(plan.critters);
                    self.dilemma(&[critter, partner][..1 + usize::from(partner != critter)])?;
                }
            }
        }
        Ok(())
    }

    fn walk(&mut self, critter: u32) -> Result<(), Stop> {
        let ask = Ask::Walk(self.view(critter));
        let direction = self.ask(critter, ask, Answer::as_direction)?;
        let ((x, y), (dx, dy)) = (self.places[critter as usize], direction.offset());
        self.places[critter as usize] = (
            (x + dx).rem_euclid(self.size[0]),
            (y + dy).rem_euclid(self.size[1]),
        );
        self.lives[critter as usize].moves.push(direction);
        Ok(())
    }

    /// Each is told of an opponent that chooses by a coin.
    fn dilemma(&mut self, critters: &[u32]) -> Result<(), Stop> {
        let opponent = self.any_animal();
        let mut games: Vec<_> = critters
            .iter()
            .map(|&critter| (critter, self.view(critter), Vec::new()))
            .collect();
        for round in 0..5 + self.rng.below(11) {
            for (critter, view, rounds) in &mut games {
                let last = (round > 0).then(|| self.any_choice());
                rounds.push((
                    last,
                    self.ask(
                        *critter,
                        Ask::Decide {
                            last,
                            opponent,
                            view: *view,
                        },
                        Answer::as_choice,
                    )?,
                ));
            }
        }
        for (critter, _, rounds) in games {
            let ended = Ask::Ended(self.any_choice());
            self.ask(critter, ended, |_| Some(()))?;
            self.lives[critter as usize].dilemmas.push(rounds);
        }
        Ok(())
    }

    fn view(&mut self, critter: u32) -> View {
        let (x, y) = self.places[critter as usize];
        let view = View::new(self.kind, x, y).with_size(self.size[0], self.size[1]);
        match [0, 1].map(|_| self.rng.below(3) as i32 - 1) {
            [dx, dy] if (dx, dy) != (0, 0) && self.rng.below(3) == 0 => {
                view.with_neighbor(dx, dy, self.any_animal())
            }
            _ => view,
        }
    }

    fn any_animal(&mut self) -> Animal {
        Animal::new(
            Kind::ALL[self.rng.below(5) as usize],
            self.rng.below(2) == 0,
        )
    }

    fn any_choice(&mut self) -> Choice {
        [Choice::Cooperate, Choice::Defect][self.rng.below(2) as usize]
    }

    fn ask<T>(
        &mut self,
        critter: u32,
        ask: Ask,
        read: impl Fn(&Answer) -> Option<T>,
    ) -> Result<T, Stop> {
        read(&self.seat.ask(self.step, critter, &ask)?).ok_or_else(|| Fault::garbled().into())
    }
}
