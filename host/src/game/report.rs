//! A match-up or a heat as text, as JSON, and in the terminal.

use crate::base::error::Result;
use crate::game::match_up::MatchUp;
use crate::game::record::{self, Record};
use crate::game::{Info, Played};
use crate::{terminal, text};
use serde_json::{Value, json};

/// Each game of one of [`Record::rounds`] and, for a match-up, who won and why.
pub fn text(game: &Info, round: &[Box<dyn Played>]) -> String {
    let Some(words) = game.match_ups() else {
        return round[0].text();
    };
    let games = (1..).zip(round);
    let mut parts = Vec::from_iter(games.map(|(n, played)| format!("Game {n}: {}", played.text())));
    if round.iter().any(|played| played.picture().is_some()) {
        parts.push(words.legend.into());
    }
    let Some(match_up) = MatchUp::of(round) else {
        parts.push(
            "The match-up is incomplete, since only one game was played, so it has no winner."
                .into(),
        );
        return parts.join("\n\n");
    };
    let names = record::names(round);
    let [a, b] = [0, 1].map(|player| format!("{} {:+}", names[player], match_up.margin(player)));
    let mut margins = format!("{}: {a}, {b}.", text::capitalised(words.margin));
    if match_up.scores().contains(&None) {
        margins += &match words.pot {
            Some(_) => " (A game that is forfeited counts as lost.)".into(),
            None => format!(
                " (A forfeit counts as the worst case: no {}s for the {}, all for the {}.)",
                words.unit,
                game.side(0),
                game.side(1)
            ),
        };
    }
    parts.push(format!(
        "{margins}\n{}",
        match_up.verdict(names, words, false)
    ));
    parts.join("\n\n")
}

pub fn json(game: &Info, round: &[Box<dyn Played>]) -> Value {
    let Some(words) = game.match_ups() else {
        return round[0].json();
    };
    let outcome = MatchUp::of(round).map(MatchUp::outcome);
    let winner = outcome.and_then(|outcome| outcome.winner());
    json!({
        "round": round[0].deal().1,
        "games": Vec::from_iter(round.iter().map(|played| played.json())),
        words.margin_key(): MatchUp::of(round).map(|both| [both.margin(0), both.margin(1)]),
        "outcome": outcome.map_or("incomplete", |outcome| outcome.name()),
        "winner": winner.map(|winner| record::names(round)[winner]),
    })
}

/// Shows a record in the terminal until the viewer leaves.
pub fn watch(record: &Record) -> Result<()> {
    let mut verdicts = Vec::new();
    for round in record.rounds() {
        verdicts.extend(round[1..].iter().map(|_| String::new()));
        verdicts.push(record::verdict(record.info, round).unwrap_or_default());
    }
    terminal::watch(&verdicts, |game| record.games[game].show())
}
