//! One student's stored results as text and as JSON.

use super::standings_report;
use crate::competition::{Bout, Results, Status, export};
use crate::game::match_up::Outcome;
use crate::game::record::Record;
use crate::game::{Part, report};
use crate::seats::{Forfeit, Role, slow_loading};
use crate::site::Key;
use crate::text;
use crate::text::table::Table;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;

const SLOWEST_SHOWN: usize = 5;

pub struct Report<'a> {
    results: &'a Results,
    entry: usize,
    bouts: Vec<Played<'a>>,
}

/// One bout, from the student's side.
struct Played<'a> {
    bout: &'a Bout,
    opponents: Vec<&'a str>,
    command: String,
    /// In order of role.
    parts: Vec<(Role, &'a Part)>,
    /// "win", "draw", "loss" or "unplayed"; "played" for a heat.
    result: &'static str,
    /// The margin, or the score in a heat.
    score: Option<i64>,
    /// Scored and conceded, as the margin counts them.
    counted: Option<[i64; 2]>,
}

impl<'a> Played<'a> {
    fn new(results: &'a Results, entry: usize, bout: &'a Bout) -> Self {
        let (contest, me) = (&results.contest, usize::from(bout.players[0] != entry));
        let own = results.parts(bout).filter(|part| part.0 == entry);
        let mut parts = Vec::from_iter(own.map(|(_, role, part)| (role, part)));
        parts.sort_by_key(|part| part.0);
        let match_up = results.summaries.match_up(contest, bout);
        let (result, score) = match match_up.map(|both| (both.outcome(), Some(both.margin(me)))) {
            Some((Outcome::Win(winner), margin)) if winner == me => ("win", margin),
            Some((Outcome::Draw, margin)) => ("draw", margin),
            Some((_, margin)) => ("loss", margin),
            None if parts.len() < contest.games_per_bout() => ("unplayed", None),
            None => ("played", Some(parts[0].1.score as i64)),
        };
        let others = bout.players.iter().filter(|&&other| other != entry);
        Self {
            bout,
            opponents: others.map(|&other| contest.name(other)).collect(),
            command: contest.command(bout, &contest.manifest.commands),
            parts,
            result,
            score,
            counted: match_up.map(|both| both.counted(me)),
        }
    }
}

impl<'a> Report<'a> {
    pub fn new(results: &'a Results, entry: usize, bouts: &[&'a Bout]) -> Self {
        let bouts = bouts.iter().map(|bout| Played::new(results, entry, bout));
        let bouts = bouts.collect();
        Self {
            results,
            entry,
            bouts,
        }
    }

    fn parts(&self) -> impl Iterator<Item = (&Played<'a>, Role, &'a Part)> {
        let bouts = self.bouts.iter();
        bouts.flat_map(|one| one.parts.iter().map(move |&(role, part)| (one, role, part)))
    }

    fn forfeits(&self) -> impl Iterator<Item = (&Played<'a>, Role, &'a Forfeit)> {
        self.parts()
            .filter_map(|(one, role, part)| Some((one, role, part.forfeit.as_deref()?)))
    }

    /// The slowest call of each game, and any slow loading, which has no step.
    fn slowest(&self) -> impl Iterator<Item = (&Played<'a>, Role, Duration, Option<u32>)> {
        let mut all = Vec::from_iter(self.parts().flat_map(|(one, role, part)| {
            let call = (
                Duration::from_micros(part.slowest_us),
                Some(part.slowest_step),
            );
            let loading = slow_loading(part.loading_us).map(|time| (time, None));
            let times = loading
                .into_iter()
                .chain((part.slowest_us > 0).then_some(call));
            times.map(move |(time, step)| (one, role, time, step))
        }));
        all.sort_by_key(|one| std::cmp::Reverse(one.2));
        all.into_iter().take(SLOWEST_SHOWN)
    }

    pub fn text(&self, pseudonyms: &Key) -> String {
        let contest = &self.results.contest;
        let (entry, name) = (
            &contest.manifest.entries[self.entry],
            contest.name(self.entry),
        );
        let mut parts = vec![match self.results.row(self.entry) {
            Some(row) => {
                standings_report::table(contest.game, std::slice::from_ref(row), pseudonyms)
            }
            None if entry.status == Status::Gone => {
                format!("{name} withdrew after the freeze, and stays in the field for the others.")
            }
            None => format!("{name} was an opponent for the others, and is not ranked."),
        }];
        for &role in contest.game.competing().iter().filter(|_| !entry.house) {
            parts.push(
                entry
                    .file(role)
                    .map_or(format!("{role}: not submitted"), |file| {
                        let problem = file.library.as_ref().err();
                        let problem =
                            problem.map_or(String::new(), |fault| format!("\n{}", fault.message));
                        let (name, modified, hash) = (&file.name, &file.modified, &file.hash);
                        format!("{role}: {name}, last changed {modified}\nBLAKE3 {hash}{problem}")
                    }),
            );
        }
        parts.push(self.bout_table());
        if let Some(Played { command, .. }) = self.bouts.first() {
            parts.push(format!(
                "To play one again, use its names and seed, as in: {command}"
            ));
        }
        let mut alike: BTreeMap<String, Vec<&Played>> = BTreeMap::new();
        for (one, role, forfeit) in self.forfeits() {
            alike
                .entry(forfeit.explain(name, role))
                .or_default()
                .push(one);
        }
        let forfeits = alike.iter().map(|(explanation, games)| {
            let when =
                |one: &&Played| format!("{} (round {})", one.opponents.join(", "), one.bout.round);
            let when = match games.len() {
                all @ 2.. if all == self.bouts.len() => "everyone".into(),
                _ => Vec::from_iter(games.iter().map(when)).join("; "),
            };
            let again = &games[0].command;
            format!("{explanation}\nAgainst: {when}\nTo play it again: {again}")
        });
        parts.extend(standings_report::section("Forfeits", forfeits));
        let mut table = Table::new(&[">Time", "Role", ">Step", ">Round", "Against"]);
        for (one, role, time, step) in self.slowest() {
            table.row([
                text::duration(time),
                role.to_string(),
                step.map_or("loading".into(), |step| step.to_string()),
                one.bout.round.to_string(),
                one.opponents.join(", "),
            ]);
        }
        parts.extend(
            self.slowest()
                .next()
                .map(|_| format!("Slowest moves\n{}", table.render())),
        );
        parts.join("\n\n")
    }

    fn bout_table(&self) -> String {
        let words = self.results.contest.game.match_ups();
        let own = words.map(|words| {
            let [first, second] = words
                .pot
                .map_or([words.scored, "lost"], |_| ["as first", "as second"]);
            [words.margin, first, second].map(|word| format!(">{}", text::capitalised(word)))
        });
        let mut table = match &own {
            Some([margin, first, second]) => Table::new(&[
                ">Round", "Against", "Result", margin, first, second, ">Seed",
            ]),
            None => Table::new(&[">Round", ">Score", ">Seed", "Against"]),
        };
        for one in &self.bouts {
            let stage = if one.bout.playoff { "playoff " } else { "" };
            let (round, seed) = (
                format!("{stage}{}", one.bout.round),
                one.bout.seed.to_string(),
            );
            let figure =
                |figure: Option<i64>| figure.map_or("-".into(), |figure| figure.to_string());
            let against = one.opponents.join(", ");
            if let Some(words) = words {
                let margin = one.score.map_or("-".into(), |margin| format!("{margin:+}"));
                let share = |side| Some(words.share(side, one.counted?[side] as f64) as i64);
                table.row([
                    round,
                    against,
                    one.result.into(),
                    margin,
                    figure(share(0)),
                    figure(share(1)),
                    seed,
                ]);
            } else {
                table.row([round, figure(one.score), seed, against]);
            }
        }
        table.render()
    }

    /// `record` holds the games that were asked for in full.
    pub fn json(&self, record: &Record) -> Value {
        let (game, manifest) = (record.info, &self.results.contest.manifest);
        let files = manifest.entries[self.entry].files.iter().map(|(role, file)| {
            let problem = file.library.as_ref().err().map(|fault| &fault.message);
            json!({ "role": role, "file": file.name, "hash": file.hash, "modified": file.modified, "problem": problem })
        });
        let bouts = self.bouts.iter().map(|one| {
            let mut line = json!({
                "round": one.bout.round, "playoff": one.bout.playoff, "opponents": one.opponents,
                "result": one.result, "score": one.score, "seed": one.bout.seed, "command": one.command,
            });
            if let Some((words, counted)) = game.match_ups().zip(one.counted) {
                line[words.scored] = json!(counted);
            }
            line
        });
        let forfeits = self.forfeits().map(|(one, _, forfeit)| {
            let mut line = json!(forfeit);
            (line["round"], line["opponents"]) = (json!(one.bout.round), json!(one.opponents));
            line["command"] = json!(one.command);
            line
        });
        let slowest = self.slowest().map(|(one, role, time, step)| {
            json!({
                "role": role.name(), "microseconds": time.as_micros() as u64,
                "step": step.unwrap_or(0), "loading": step.is_none(),
                "round": one.bout.round, "opponents": one.opponents,
            })
        });
        json!({
            "user": manifest.entries[self.entry].name,
            "game": game.name,
            "seed": manifest.seed,
            "standing": self.results.row(self.entry).map(|row| export::row(game, row)),
            "files": Vec::from_iter(files),
            "bouts": Vec::from_iter(bouts),
            "forfeits": Vec::from_iter(forfeits),
            "slowest": Vec::from_iter(slowest),
            "details": Vec::from_iter(record.rounds().map(|round| report::json(game, round))),
        })
    }
}
