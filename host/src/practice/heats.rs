//! Many heats among the same players.

use super::{CutOutput, OUTPUT_CAP, Timing};
use crate::base::console::Console;
use crate::base::error::Result;
use crate::game::{Contestant, Forfeits, Played};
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
        let players = Vec::from_iter(self.entrants.into_iter().map(|entrant| vec![entrant]));
        let progress = console.progress(rounds, game.info().place);
        let work = move |seating: &Seating, index: usize| {
            let players: Vec<&Contestant> = players.iter().collect();
            game.play_game(seating, &players, 0, self.seed, index as u32 + 1)
        };
        let (mut forfeits, mut cut) = (Forfeits::default(), CutOutput::default());
        isolation::run_each(
            &options,
            self.jobs,
            rounds,
            progress,
            work,
            |index, played| {
                cut.note(&*played, console);
                forfeits.add(&*played, index as u32 + 1, ());
                timing.add(&*played, index as u32 + 1);
                finished(played);
            },
        )?;
        Ok(forfeits)
    }
}
