//! Sums up many match-ups between two players.

use super::Forfeits;
use crate::base::stats::{Estimate, Sample};
use crate::game::match_up::{MatchUp, Outcome, Tally};
use crate::game::{Info, Played, Words};
use crate::seats::Side;
use crate::text;
use crate::text::table::Table;
use serde_json::{Value, json};

pub struct Series {
    game: &'static Info,
    pub players: [String; 2],
    wins: [u64; 2],
    pub draws: u64,
    /// The first player's, in each whole match-up.
    pub margins: Sample,
    out_of: Sample,
    /// By each player on the first side, with forfeits at their worst case.
    scored: [Sample; 2],
    forfeits: Forfeits<()>,
}

impl Series {
    pub fn new(game: &'static Info, players: [&str; 2]) -> Self {
        Self {
            game,
            players: players.map(String::from),
            wins: [0; 2],
            draws: 0,
            margins: Sample::default(),
            out_of: Sample::default(),
            scored: Default::default(),
            forfeits: Forfeits::default(),
        }
    }

    pub fn add(&mut self, games: &[Box<dyn Played>]) {
        self.out_of.add(games[0].out_of() as i64);
        for (index, played) in games.iter().enumerate() {
            let (sides, round) = (played.players(), played.deal().1);
            let first = index.max(usize::from(sides[0].name != self.players[0]));
            self.scored[first].add(Tally::of(&**played).counted(Side::First));
            self.forfeits.add(&**played, round, ());
        }
        if let Some(match_up) = MatchUp::of(games) {
            self.margins.add(match_up.margin(0));
            match match_up.outcome() {
                Outcome::Win(winner) => self.wins[winner] += 1,
                Outcome::Draw => self.draws += 1,
                Outcome::DoubleForfeit => {}
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.out_of.count() == 0
    }

    /// A player's wins and losses.
    pub fn record(&self, player: usize) -> [u64; 2] {
        let wins = self.wins[player];
        [wins, self.margins.count() - wins - self.draws]
    }

    fn win_rate(&self, player: usize) -> Estimate {
        Estimate::proportion(self.wins[player] as f64, self.margins.count())
    }

    pub fn json(&self, words: &Words) -> Value {
        json!({
            "rounds": self.out_of.count(),
            "wins": self.wins,
            "draws": self.draws,
            "win_rate": [self.win_rate(0), self.win_rate(1)],
            words.margin_key(): self.margins.estimate(),
            format!("{}s", words.unit): self.out_of.mean().value,
            words.scored: self.scored.map(|scored| scored.estimate()),
        })
    }

    /// `again` gives the command that plays one round.
    pub fn text(&self, words: &Words, again: impl Fn(u32) -> String) -> String {
        let (game, players) = (self.game, self.players.each_ref().map(String::as_str));
        let mut parts = self.forfeits.text(|round, ()| again(round));
        let out_of = self.out_of.mean().value;
        let size = match words.pot {
            Some(_) => String::new(),
            None => format!(
                " on {}s of {out_of:.1} {}s on average",
                game.place, words.unit
            ),
        };
        let rounds = text::count(self.out_of.count(), "round");
        parts.push(format!("{rounds}{size}, with 95% confidence intervals:"));
        let scored = format!(">{} {}", text::capitalised(game.side(0)), words.scored);
        let mut table = Table::new(&["Player", ">Wins", ">Draws", ">Losses", ">Win rate", &scored]);
        for (player, name) in self.players.iter().cloned().enumerate() {
            let [wins, losses] = self.record(player).map(|count| count.to_string());
            let scored = self.scored[player].estimate().map_or("-".into(), |scored| {
                let share = 100.0 * scored.value / out_of.max(f64::MIN_POSITIVE);
                format!("{} ({share:.1}%)", scored.plus_minus())
            });
            let rate = self.win_rate(player).percent();
            table.row([name, wins, self.draws.to_string(), losses, rate, scored]);
        }
        parts.push(table.render());
        if let Some(margin) = self.margins.estimate() {
            let ahead =
                |player: usize| format!("{} is ahead by more than luck explains.", players[player]);
            let reading = match margin.interval {
                Some([low, _]) if low > 0.0 => ahead(0),
                Some([_, high]) if high < 0.0 => ahead(1),
                _ => "That is too close to call; more --rounds narrow the interval.".into(),
            };
            let (name, mean) = (players[0], margin.plus_minus());
            parts.push(format!(
                "{name}'s mean {} is {mean}. {reading}",
                words.margin
            ));
        }
        parts.join("\n\n")
    }
}
