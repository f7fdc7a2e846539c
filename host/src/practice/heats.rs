//! Many heats among the same players.

use super::{CutOutput, Forfeits, OUTPUT_CAP, Timing};
use crate::base::console::Console;
use crate::base::error::Result;
use crate::base::seeds;
use crate::game::Played;
use crate::seats::isolation::{self, Echo, Entrant, RunOptions, Seating};
use crate::settings::Settings;

pub struct Heats<'a> {
    pub settings: &'a Settings,
    pub entrants: Vec<Entrant>,
    pub seed: u64,
    pub rounds: u32,
    pub jobs: usize,
    pub echo: Echo,
}

/// A heat has no rounds, so each round has a seed of its own. The first has the one that was given.
pub fn seed_of_heat(seed: u64, round: u32) -> u64 {
    match round {
        1 => seed,
        _ => seeds::derive(seed, "heat", &[&round.to_le_bytes()]),
    }
}

impl Heats<'_> {
    /// Gives each heat to `finished`, in no fixed order.
    pub fn play(
        self,
        timing: &mut Timing,
        console: &dyn Console,
        mut finished: impl FnMut(Box<dyn Played>),
    ) -> Result<Forfeits<()>> {
        let mut options = RunOptions::new(self.settings.limits, OUTPUT_CAP)?;
        options.echo = Some(self.echo);
        let (game, rounds) = (self.settings.game.clone(), self.rounds as usize);
        let mut advance = (rounds > 1).then(|| console.progress(rounds, game.info().place));
        let work = move |seating: &Seating, index: usize| {
            game.play(
                seating,
                &self.entrants,
                seed_of_heat(self.seed, index as u32 + 1),
                1,
            )
        };
        let (mut forfeits, mut cut) = (Forfeits::default(), CutOutput::default());
        isolation::run(&options, self.jobs, rounds, work, |heats| {
            advance.iter_mut().for_each(|advance| advance(heats.len()));
            for (index, played) in heats {
                cut.note(&*played, console);
                forfeits.add(&*played, index as u32 + 1, ());
                timing.add(&*played, index as u32 + 1);
                finished(played);
            }
            Ok(())
        })?;
        Ok(forfeits)
    }
}
