//! What is true of a game whatever its rules.

use super::Own;
use crate::base::stats::Estimate;
use crate::languages::GameFile;
use crate::seats::Role;
use crate::text;

/// The most players in one heat.
pub const MAX_HEAT_SIZE: usize = 8;

pub struct Info {
    /// As in `--game`, `matchbox.toml`, records and the store.
    pub name: &'static str,
    pub title: &'static str,
    /// A few words for `--help`.
    pub about: &'static str,
    /// The heading of the results site.
    pub competition: &'static str,
    /// What one game is played in, such as a forest.
    pub place: &'static str,
    /// The command that plays it outside a competition.
    pub command: &'static str,
    pub format: Format,
    /// Every role that its handout asks for.
    pub roles: &'static [Role],
    /// The roles that compete: one for each side of a match-up, or the one that plays in heats.
    pub seats: &'static [Role],
    /// Raised whenever the same players and seed could be refereed to another result.
    pub referee_version: u32,
    /// Raised whenever a house player could answer differently.
    pub house_version: u32,
    /// Whether its handout asks for a homepage.
    pub homepage: bool,
    pub page: Page,
    pub negligible: Negligible,
    /// `None` for a built-in game.
    pub own: Option<&'static Own>,
}

/// A difference between two players' mean scores that does not matter: the greater of these.
pub struct Negligible {
    pub least: f64,
    /// Of their score.
    pub share: f64,
}

/// How games add up to a ranking.
pub enum Format {
    /// Two players meet in two games, with sides swapped. In each, the first side wants one count
    /// high and the second wants it low.
    MatchUps(Words),
    /// Many players share one game, and each gets a score.
    Heats {
        /// The flag of [`Info::command`] that leaves out a lone student's other roles, as a heat does.
        seats_only: &'static str,
    },
}

/// What a game of match-ups calls the count that is played for.
pub struct Words {
    /// What is counted: "tree".
    pub unit: &'static str,
    /// What the first side does to it, in the present and the past: "burns" and "burned".
    pub scores: &'static str,
    pub scored: &'static str,
    /// What a player scored less what it conceded: "tree-score".
    pub margin: &'static str,
    /// What a game is worth, if the second side gets what the first does not.
    pub pot: Option<u64>,
    /// What a draw is worth where a win is 1, unless an instructor says otherwise.
    pub draw: f64,
    /// The key to [`Played::picture`](super::Played::picture).
    pub legend: &'static str,
}

/// A game's share of the replay page.
pub struct Page {
    /// It ends by calling `startReplay`.
    pub script: &'static str,
    pub style: &'static str,
    /// Pieces for the slots of `templates/replay.html`, each after a line such as `<!-- picture -->`.
    pub markup: &'static str,
}

impl Info {
    /// `None` for a game of heats.
    pub fn match_ups(&self) -> Option<&Words> {
        match &self.format {
            Format::MatchUps(words) => Some(words),
            Format::Heats { .. } => None,
        }
    }

    /// What a draw is worth. Heats have none.
    pub fn draw(&self) -> f64 {
        self.match_ups().map_or(0.0, |words| words.draw)
    }

    /// The file of a course's own game, if it is at hand.
    pub fn file(&self) -> Option<&GameFile> {
        self.own?.file.as_ref()
    }

    /// Those that compete, each once.
    pub fn competing(&self) -> &'static [Role] {
        match self.seats {
            [first, second] if first == second => &self.seats[..1],
            seats => seats,
        }
    }

    /// What people call a side: its role, unless both have the same.
    pub fn side(&self, side: usize) -> &'static str {
        match self.competing().len() < self.seats.len() {
            true => ["first side", "second side"][side],
            false => self.seats[side].name(),
        }
    }

    /// A side's name in JSON, in CSV and among the parts of a grade.
    pub fn side_key(&self, side: usize) -> String {
        self.side(side).trim_end_matches(" side").to_lowercase()
    }

    /// "match-up" or "heat".
    pub fn bout(&self) -> &'static str {
        self.match_ups().map_or("heat", |_| "match-up")
    }
}

impl Words {
    /// "trees burned".
    pub fn scoring(&self) -> String {
        format!("{}s {}", self.unit, self.scored)
    }

    /// What to tell of a side, given what the first side scored: with a pot, its own share.
    pub fn share(&self, side: usize, counted: f64) -> f64 {
        match self.pot {
            Some(pot) if side == 1 => pot as f64 - counted,
            _ => counted,
        }
    }

    /// [`Words::share`] of a mean.
    pub fn shown(&self, side: usize, counted: Option<Estimate>) -> Option<Estimate> {
        counted.map(|mean| mean.mapped(|counted| self.share(side, counted)))
    }

    /// Of a column of that figure.
    pub fn heading(&self, side: usize) -> &'static str {
        match self.pot {
            Some(_) => ["as first", "as second"][side],
            None => [self.scored, "conceded"][side],
        }
    }

    /// The same where the side is not plain: "Offense burns", or "points as first".
    pub fn label(&self, game: &Info, side: usize) -> String {
        text::capitalised(&match self.pot {
            Some(_) => format!("{}s {}", self.unit, self.heading(side)),
            None => format!("{} {}", game.side(side), [self.scores, "concedes"][side]),
        })
    }

    /// What a margin is.
    pub fn margin_hint(&self, game: &Info) -> String {
        let (scoring, first, second) = (self.scoring(), game.side(0), game.side(1));
        match self.pot {
            Some(_) => "games won less games lost".into(),
            None => format!(
                "{scoring} by its {first}, less those {} against its {second}",
                self.scored
            ),
        }
    }

    /// Whether that figure is one that the side wants low.
    pub fn is_loss(&self, side: usize) -> bool {
        side == 1 && self.pot.is_none()
    }

    /// The margin's name in JSON and CSV.
    pub fn margin_key(&self) -> String {
        self.margin.replace('-', "_")
    }
}
