//! From two games to the result of a match-up, and from many match-ups to a tally.

use super::{Played, Summary, Words};
use crate::base::stats::{Estimate, Sample};
use crate::seats::Side;
use crate::text;
use std::fmt;

/// One of a match-up's two games: as much of it as scoring needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leg {
    /// What the first side scored, and the most that it could have.
    pub score: u64,
    pub out_of: u64,
    /// Whether each side forfeited.
    pub forfeited: [bool; 2],
}

impl Leg {
    pub fn of(game: &dyn Played) -> Self {
        let players = game.players();
        Self {
            score: players[0].score,
            out_of: game.out_of(),
            forfeited: [0, 1].map(|side| players[side].forfeit.is_some()),
        }
    }

    pub fn stored(Summary { out_of, parts, .. }: &Summary) -> Self {
        Self {
            score: parts[0].score,
            out_of: *out_of,
            forfeited: [0, 1].map(|side| parts[side].forfeit.is_some()),
        }
    }

    /// The score as it counts for this side. A forfeit is the worst case for whoever made it, so
    /// the sides differ only when both forfeited.
    pub fn counted(self, side: Side) -> i64 {
        let mut sides = [side, side.other()].into_iter();
        let at_fault = sides.find(|&side| self.forfeited[side]);
        at_fault.map_or(self.score, |side| [0, self.out_of][side]) as i64
    }

    /// "won", "drew" or "lost", where the two sides share what a game is worth.
    pub fn result(self, side: Side) -> &'static str {
        let first_lead = 2 * self.counted(side) - self.out_of as i64;
        match [first_lead, -first_lead][side] {
            1.. => "won",
            0 => "drew",
            _ => "lost",
        }
    }

    /// Whether it says anything of this side. A game that only the opponent forfeited does not.
    pub fn tells_of(self, side: Side) -> bool {
        self.forfeited[side] || !self.forfeited[side.other()]
    }
}

/// A finished match-up. Player 0 had the first side in the first game, and player 1 in the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchUp(pub [Leg; 2]);

impl MatchUp {
    /// `None` unless these are two games.
    pub fn of(games: &[Box<dyn Played>]) -> Option<Self> {
        let [first, second] = games else { return None };
        Some(Self([Leg::of(&**first), Leg::of(&**second)]))
    }

    /// The game in which this player had this side.
    pub fn game(self, player: usize, side: Side) -> Leg {
        self.0[player ^ side as usize]
    }

    /// What a player scored on the first side, and conceded on the second.
    pub fn counted(self, player: usize) -> [i64; 2] {
        Side::BOTH.map(|side| self.game(player, side).counted(side))
    }

    pub fn margin(self, player: usize) -> i64 {
        let [scored, conceded] = self.counted(player);
        scored - conceded
    }

    pub fn forfeits(self, player: usize) -> usize {
        let forfeited = |&side: &Side| self.game(player, side).forfeited[side];
        Side::BOTH.into_iter().filter(forfeited).count()
    }

    /// Each player's margin, or `None` after a forfeit.
    pub fn scores(self) -> [Option<i64>; 2] {
        [0, 1].map(|player| (self.forfeits(player) == 0).then(|| self.margin(player)))
    }

    pub fn outcome(self) -> Outcome {
        Outcome::of(self.scores())
    }

    /// A player's figure in a result such as "12 to 9".
    pub fn shown(self, player: usize, words: &Words) -> u64 {
        let [first, second] = Side::BOTH.map(|side| self.game(player, side));
        first.score + words.pot.map_or(0, |pot| pot.saturating_sub(second.score))
    }

    /// Who won, and why. `beside_one_game` makes it say that it speaks of the whole match-up.
    pub fn verdict(self, players: [&str; 2], words: &Words, beside_one_game: bool) -> String {
        let it = if beside_one_game { " the match-up" } else { "" };
        let count = |player: usize| text::count(self.shown(player, words), words.unit);
        match self.outcome() {
            Outcome::Win(winner) if self.forfeits(1 - winner) > 0 => format!(
                "{} wins{it}, because {} forfeited.",
                players[winner],
                players[1 - winner]
            ),
            Outcome::Win(winner) => format!(
                "{} wins{it}, {} {} to {}.",
                players[winner],
                count(winner),
                words.scored,
                self.shown(1 - winner, words)
            ),
            Outcome::Draw if beside_one_game => {
                format!("The match-up is a draw, {} each.", count(0))
            }
            Outcome::Draw => "It is a draw.".into(),
            Outcome::DoubleForfeit => format!("Both forfeited, so both lose{it}."),
        }
    }
}

/// How many match-ups add up for one player.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    /// Its margin in each. Heats have no wins or draws, and are tallied by its score in each.
    pub scores: Sample,
}

impl Tally {
    pub fn add(&mut self, match_up: MatchUp, player: usize) {
        self.wins += u64::from(match_up.outcome() == Outcome::Win(player));
        self.draws += u64::from(match_up.outcome() == Outcome::Draw);
        self.scores.add(match_up.margin(player));
    }

    pub fn count(&self) -> u64 {
        self.scores.count()
    }

    pub fn losses(&self) -> u64 {
        self.count() - self.wins - self.draws
    }

    pub fn win_rate(&self) -> Estimate {
        Estimate::proportion(self.wins as f64, self.count())
    }

    /// Its wins, and `draw` for each draw.
    pub fn points(&self, draw: f64) -> f64 {
        self.wins as f64 + draw * self.draws as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (wins, draws, losses) = (self.wins, self.draws, self.losses());
        write!(f, "won {wins}, drew {draws} and lost {losses}")
    }
}

/// How two players came out against each other, in a match-up or in a heat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// For the first player (0) or the second (1).
    Win(usize),
    Draw,
    DoubleForfeit,
}

impl Outcome {
    /// From each one's score, which is `None` after a forfeit.
    pub fn of(scores: [Option<i64>; 2]) -> Self {
        match scores {
            [None, None] => Self::DoubleForfeit,
            [first, second] if first == second => Self::Draw,
            [first, second] => Self::Win(usize::from(second > first)),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Win(_) => "win",
            Self::Draw => "draw",
            Self::DoubleForfeit => "double_forfeit",
        }
    }

    pub fn winner(self) -> Option<usize> {
        if let Self::Win(player) = self {
            Some(player)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(games: [(u64, [bool; 2]); 2], margins: [i64; 2], outcome: Outcome) {
        let match_up = MatchUp(games.map(|(score, forfeited)| Leg {
            score,
            out_of: 30,
            forfeited,
        }));
        assert_eq!([0, 1].map(|player| match_up.margin(player)), margins);
        assert_eq!(match_up.outcome(), outcome);
    }

    const CLEAN: [bool; 2] = [false; 2];

    #[test]
    fn the_higher_margin_wins() {
        check([(12, CLEAN), (9, CLEAN)], [3, -3], Outcome::Win(0));
        check([(9, CLEAN), (12, CLEAN)], [-3, 3], Outcome::Win(1));
        check([(9, CLEAN), (9, CLEAN)], [0, 0], Outcome::Draw);
    }

    #[test]
    fn a_forfeit_loses_and_counts_as_the_worst_case() {
        check([(25, [true, false]), (0, CLEAN)], [0, 0], Outcome::Win(1));
        check([(30, CLEAN), (2, [false, true])], [0, 0], Outcome::Win(1));
        check(
            [(5, [true, false]), (7, [true, false])],
            [0, 0],
            Outcome::DoubleForfeit,
        );
    }

    #[test]
    fn when_neither_can_start_each_has_its_own_worst_case() {
        check(
            [(0, [true, true]), (10, CLEAN)],
            [-10, -20],
            Outcome::DoubleForfeit,
        );
    }
}
