//! Many heats among the same players.

use super::{CutOutput, OUTPUT_CAP, Timing};
use crate::base::console::Console;
use crate::base::error::Result;
use crate::base::stats::Sample;
use crate::game::{Contestant, Forfeits, Played};
use crate::seats::isolation::{self, Echo, Entrant, RunOptions, Seating};
use crate::settings::Settings;

pub struct Heats<'a> {
    pub settings: &'a Settings,
    pub entrants: Vec<Entrant>,
    pub seed: u64,
    pub rounds: u32,
    pub jobs: usize,
    /// Whether what the plugins mark will be seen.
    pub is_watched: bool,
    pub echo: Echo,
}

impl Heats<'_> {
    /// Gives each heat and its round to `finished`, in no fixed order.
    pub fn play(
        self,
        timing: &mut Timing,
        console: &dyn Console,
        mut finished: impl FnMut(u32, Box<dyn Played>),
    ) -> Result<Forfeits<()>> {
        let mut options = RunOptions::new(self.settings.limits, OUTPUT_CAP)?;
        options.echo = Some(self.echo);
        (options.is_watched, options.is_interruptible) = (self.is_watched, true);
        let rivals = self.entrants.iter().filter(|one| !one.is_house());
        let mut scores = Vec::from_iter(rivals.map(|one| (one.clone(), Sample::default())));
        let (game, rounds) = (self.settings.game.clone(), self.rounds as usize);
        let players = Vec::from_iter(self.entrants.into_iter().map(|entrant| vec![entrant]));
        let mut show = console.running_score(Some(rounds), game.info().place);
        let work = move |seating: &Seating, index: usize| {
            let players: Vec<&Contestant> = players.iter().collect();
            game.play_game(seating, &players, 0, self.seed, index as u32 + 1)
        };
        let (mut forfeits, mut cut) = (Forfeits::default(), CutOutput::default());
        isolation::run(&options, self.jobs, rounds, work, |ended| {
            let done = ended.len();
            for (index, played) in ended {
                cut.note(&*played, console);
                forfeits.add(&*played, index as u32 + 1, ());
                timing.add(&*played, index as u32 + 1);
                for (one, scores) in &mut scores {
                    let player = played.player(&one.name, one.role);
                    scores.add(player.map_or(0, |player| player.score as i64));
                }
                finished(index as u32 + 1, played);
            }
            show(done, &so_far(&scores));
            Ok(())
        })?;
        Ok(forfeits)
    }
}

/// Each student's mean score.
fn so_far(scores: &[(Entrant, Sample)]) -> String {
    let mean = |(one, scores): &(Entrant, Sample)| {
        Some(format!(
            "{}/{} {:.0}",
            one.name,
            one.role,
            scores.estimate()?.value
        ))
    };
    Vec::from_iter(scores.iter().rev().filter_map(mean)).join(", ")
}
