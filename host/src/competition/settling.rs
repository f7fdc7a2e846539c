//! Whether a run is fit to be graded, and what it would take to make it so.

use super::{Assignment, Results, SETTLED, rounds};
use crate::base::error::{Error, Result};
use crate::text;
use std::time::Duration;

impl Results {
    /// Whether every game score is known as well as was asked for.
    pub fn is_settled(&self) -> bool {
        let wanted = self.contest.manifest.precision.unwrap_or(SETTLED);
        self.unplayed == 0 && self.precision().is_some_and(|reached| reached <= wanted)
    }

    /// Whether its scores hold more luck than anybody chose to accept.
    pub fn needs_more_rounds(&self) -> bool {
        let run = &self.contest.manifest;
        run.open_ended && !run.frozen && !self.is_settled()
    }

    pub fn require_finished(&self) -> Result<()> {
        match self.unplayed {
            0 => Ok(()),
            games => Err(Error::Failed(format!(
                "the competition lacks {}. Finish it first: run host compete again, or host merge its shards.",
                text::count(games, "game")
            ))),
        }
    }

    /// Refuses a run that is not fit to be frozen or graded.
    pub fn require_final(&self, assignment: &Assignment) -> Result<()> {
        self.require_finished()?;
        if !self.needs_more_rounds() {
            return Ok(());
        }
        Err(Error::Failed(format!(
            "the scores are not settled. {}\n{}\nOr accept that luck, with: {}",
            self.luck_in_words(),
            self.how_to_settle(assignment),
            self.contest
                .call("compete", &assignment.out)
                .flag("rounds", self.contest.rounds())
        )))
    }

    /// Whether every round is the same.
    pub fn repeats(&self) -> bool {
        self.standings.iter().all(|row| row.repeats)
    }

    pub fn luck_in_words(&self) -> String {
        let rounds = text::count(self.contest.rounds(), "round");
        match self.precision() {
            _ if self.repeats() => format!(
                "All {rounds} went the same, move for move: neither the game nor the players use chance. So there is no luck in the scores, and more rounds would tell nothing."
            ),
            Some(widest) => format!(
                "After {rounds}, luck moves a game score by up to ± {widest:.1} points in 100."
            ),
            None => format!("After {rounds}, the game scores may be mostly luck."),
        }
    }

    /// What it takes to settle the scores: words that end in the command.
    pub fn how_to_settle(&self, assignment: &Assignment) -> String {
        let (contest, played) = (&self.contest, self.contest.rounds());
        let wanted = contest.manifest.precision.unwrap_or(SETTLED);
        let (roughly, all) = match self.precision() {
            Some(reached) => ("about", rounds::needed(wanted, contest, reached)),
            None => ("at least", 0),
        };
        let all = all.max(rounds::fewest(contest)).max(played + 1);
        let more = rounds::games_until(all, contest) as f64;
        let time = assignment
            .memory()
            .seconds_a_game
            .and_then(|each| Duration::try_from_secs_f64(each * more).ok());
        let time = time.map(|time| format!(", or {} more", rounds::in_round_figures(time)));
        format!(
            "To settle them to ± {wanted} takes {roughly} {all} rounds{}: {}",
            time.unwrap_or_default(),
            contest
                .call("compete", &assignment.out)
                .flag("precision", wanted)
        )
    }
}
