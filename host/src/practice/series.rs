//! Sums up many match-ups between two players.

use crate::base::stats::Sample;
use crate::game::match_up::{Leg, MatchUp, Tally};
use crate::game::{Forfeits, Info, Played, Words};
use crate::seats::Side;
use crate::text;
use crate::text::table::Table;
use serde_json::{Value, json};

pub struct Series {
    game: &'static Info,
    pub players: [String; 2],
    /// Each player's, over the whole match-ups.
    pub tallies: [Tally; 2],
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
            tallies: Default::default(),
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
            self.scored[first].add(Leg::of(&**played).counted(Side::First));
            self.forfeits.add(&**played, round, ());
        }
        if let Some(match_up) = MatchUp::of(games) {
            for (player, tally) in self.tallies.iter_mut().enumerate() {
                tally.add(match_up, player);
            }
        }
    }

    pub fn rounds(&self) -> u64 {
        self.out_of.count()
    }

    /// Nothing until a whole match-up has been played.
    pub fn so_far(&self) -> String {
        match self.tallies[0].count() {
            0 => String::new(),
            _ => format!("{} {}", self.players[0], self.tallies[0]),
        }
    }

    pub fn json(&self, words: &Words) -> Value {
        json!({
            "rounds": self.out_of.count(),
            "wins": self.tallies.map(|tally| tally.wins),
            "draws": self.tallies[0].draws,
            "win_rate": self.tallies.map(|tally| tally.win_rate()),
            words.margin_key(): self.tallies[0].scores.estimate(),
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
            let tally = self.tallies[player];
            let [wins, draws, losses] =
                [tally.wins, tally.draws, tally.losses()].map(|count| count.to_string());
            let scored = self.scored[player].estimate().map_or("-".into(), |scored| {
                let share = 100.0 * scored.value / out_of.max(f64::MIN_POSITIVE);
                format!("{} ({share:.1}%)", scored.plus_minus())
            });
            table.row([
                name,
                wins,
                draws,
                losses,
                tally.win_rate().percent(),
                scored,
            ]);
        }
        parts.push(table.render());
        if let Some(margin) = self.tallies[0].scores.estimate() {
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
