//! A match-up or a heat as text, as JSON, and in the terminal.

use crate::base::error::Result;
use crate::game::match_up::MatchUp;
use crate::game::record::{self, Record};
use crate::game::{Info, Played};
use crate::seats::ForfeitKind;
use crate::{terminal, text};
use serde_json::{Value, json};

/// Each game of one of [`Record::rounds`] and, for a match-up, who won and why.
pub fn text(game: &Info, round: &[Box<dyn Played>]) -> String {
    let Some(words) = game.match_ups() else {
        return round[0].text();
    };
    let mut parts = vec![format!("Game 1: {}", round[0].text())];
    if let Some(second) = round.get(1) {
        parts.push(format!("Game 2: {}", text_after(&**second, &*round[0])));
    }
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

/// A game's text, without the compiler's message that the `first` game has given in full.
fn text_after(played: &dyn Played, first: &dyn Played) -> String {
    let mut text = played.text();
    for forfeit in first.players().iter().filter_map(|one| one.forfeit) {
        if let (ForfeitKind::Load, Some((what, _))) =
            (forfeit.kind, forfeit.message.split_once('\n'))
        {
            text = text.replace(&forfeit.message, &format!("{what} See game 1."));
        }
    }
    text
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

/// Shows a record in the terminal, at first as the player `viewer` saw it.
pub fn watch(record: &Record, viewer: &str) -> Result<()> {
    let mut verdicts = Vec::new();
    for round in record.rounds() {
        verdicts.extend(round[1..].iter().map(|_| String::new()));
        verdicts.push(record::verdict(record.info, round).unwrap_or_default());
    }
    terminal::watch(&verdicts, |game| {
        let mut show = record.games[game].show()?;
        show.look_as(viewer);
        Ok(show)
    })
}
