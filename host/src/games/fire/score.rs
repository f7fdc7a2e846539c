//! From two games to the result of a match-up.

use crate::games::Side;
use serde::Serialize;

/// As much of a game as scoring needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub trees: u8,
    pub burned: u8,
    /// By the Offense, and by the Defense.
    pub forfeited: [bool; 2],
}

impl Tally {
    /// The trees that count as burned in this side's tree-score. A forfeit is the worst case for
    /// whoever made it, so the sides differ only when both forfeited.
    pub fn counted(self, side: Side) -> i32 {
        let worst = |side| if side == Side::Offense { 0 } else { self.trees };
        let at_fault = [side, side.other()]
            .into_iter()
            .find(|&side| self.forfeited[side as usize]);
        at_fault.map_or(self.burned, worst).into()
    }
}

/// The result of a match-up between a first and a second player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    pub tree_score: [i32; 2],
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// For the first player (0) or the second (1).
    Win(usize),
    Draw,
    DoubleForfeit,
}

impl Outcome {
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

/// Judges a match-up. Player 0 was the Offense of the first game, and player 1 of the second.
pub fn judge(games: [Tally; 2]) -> Verdict {
    let halves = [0, 1].map(|player| (games[player], games[1 - player]));
    let tree_score = halves
        .map(|(attack, defence)| attack.counted(Side::Offense) - defence.counted(Side::Defense));
    let forfeited = halves.map(|(attack, defence)| attack.forfeited[0] || defence.forfeited[1]);
    let outcome = match forfeited {
        [true, true] => Outcome::DoubleForfeit,
        [true, false] => Outcome::Win(1),
        [false, true] => Outcome::Win(0),
        _ if tree_score[0] == tree_score[1] => Outcome::Draw,
        _ => Outcome::Win(usize::from(tree_score[1] > tree_score[0])),
    };
    Verdict {
        tree_score,
        outcome,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(games: [(u8, [bool; 2]); 2], tree_score: [i32; 2], outcome: Outcome) {
        let games = games.map(|(burned, forfeited)| Tally {
            trees: 30,
            burned,
            forfeited,
        });
        assert_eq!(
            judge(games),
            Verdict {
                tree_score,
                outcome
            }
        );
    }

    const CLEAN: [bool; 2] = [false; 2];

    #[test]
    fn the_higher_tree_score_wins() {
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
