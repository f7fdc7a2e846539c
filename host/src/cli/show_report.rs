//! One student's stored results as text and as JSON.

use super::standings_report;
use crate::competition::{Bout, Forfeited, Results, Status, export};
use crate::game::match_up::Outcome;
use crate::game::record::Record;
use crate::game::{Words, report};
use crate::seats::{Role, Side, slow_loading};
use crate::site::Key;
use crate::text;
use crate::text::table::Table;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::time::Duration;

const SLOWEST_SHOWN: usize = 5;

pub struct Report<'a> {
    pub results: &'a Results,
    pub entry: usize,
    pub bouts: &'a [&'a Bout],
}

/// How one bout went for the student.
struct Went {
    /// "win", "draw", "loss" or "unplayed"; "played" for a heat.
    result: &'static str,
    /// The margin, or the score in a heat.
    score: Option<i64>,
    /// Scored and conceded, as the margin counts them.
    counted: Option<[i64; 2]>,
}

/// The slowest call of one game, or a slow loading, which has no step.
struct SlowCall<'a> {
    bout: &'a Bout,
    role: Role,
    time: Duration,
    step: Option<u32>,
}

impl<'a> Report<'a> {
    pub fn text(&self, pseudonyms: &Key) -> String {
        let mut parts = vec![self.standing(pseudonyms)];
        parts.extend(self.files());
        parts.push(match self.results.contest.game.match_ups() {
            Some(words) => self.match_up_table(words),
            None => self.heat_table(),
        });
        if let Some(bout) = self.bouts.first() {
            let command = self.command(bout);
            parts.push(format!(
                "To play one again, use its names and seed, as in: {command}"
            ));
        }
        parts.extend(self.forfeit_section());
        parts.extend(self.slowest_table());
        parts.join("\n\n")
    }

    fn standing(&self, pseudonyms: &Key) -> String {
        let contest = &self.results.contest;
        let name = contest.name(self.entry);
        match self.results.row(self.entry) {
            Some(row) => {
                standings_report::table(contest.game, std::slice::from_ref(row), pseudonyms)
            }
            None if contest.manifest.entries[self.entry].status == Status::Gone => {
                format!("{name} withdrew after the freeze, and stays in the field for the others.")
            }
            None => format!("{name} was an opponent for the others, and is not ranked."),
        }
    }

    /// A paragraph on each role's file.
    fn files(&self) -> Vec<String> {
        let contest = &self.results.contest;
        let entry = &contest.manifest.entries[self.entry];
        if entry.house {
            return Vec::new();
        }
        let paragraph = |&role: &Role| {
            let Some(file) = entry.file(role) else {
                return format!("{role}: not submitted");
            };
            let (name, modified, hash) = (&file.name, &file.modified, &file.hash);
            let facts = format!("{role}: {name}, last changed {modified}\nBLAKE3 {hash}");
            match &file.library {
                Ok(_) => facts,
                Err(fault) => format!("{facts}\n{}", fault.message),
            }
        };
        contest.game.competing().iter().map(paragraph).collect()
    }

    fn match_up_table(&self, words: &Words) -> String {
        let [margin, first, second] = [words.margin, words.heading(0), words.heading(1)]
            .map(|word| format!(">{}", text::capitalised(word)));
        let mut table = Table::new(&[
            ">Round", "Against", "Result", &margin, &first, &second, ">Seed",
        ]);
        for bout in self.bouts {
            let went = self.went(bout);
            let match_up = self.results.summaries.match_up(&self.results.contest, bout);
            let player = usize::from(bout.players[0] != self.entry);
            let share = |side: Side| {
                let game = match_up?.game(player, side);
                Some(match words.pot {
                    Some(_) => game.result(side).into(),
                    None => game.counted(side).to_string(),
                })
            };
            table.row([
                round(bout),
                self.opponents(bout).join(", "),
                went.result.into(),
                or_dash(went.score.map(|margin| format!("{margin:+}"))),
                or_dash(share(Side::First)),
                or_dash(share(Side::Second)),
                bout.seed.to_string(),
            ]);
        }
        table.render()
    }

    fn heat_table(&self) -> String {
        let mut table = Table::new(&[">Round", ">Score", ">Seed", "Against"]);
        for bout in self.bouts {
            let score = or_dash(self.went(bout).score);
            let against = self.opponents(bout).join(", ");
            table.row([round(bout), score, bout.seed.to_string(), against]);
        }
        table.render()
    }

    fn forfeit_section(&self) -> Option<String> {
        let name = self.results.contest.name(self.entry);
        let groups = self.results.forfeits_by(self.bouts.iter().copied(), |one| {
            (one.entry == self.entry).then(|| one.forfeit.explain(name, one.role))
        });
        let when = |one: &Forfeited| {
            format!(
                "{} (round {})",
                self.opponents(one.bout).join(", "),
                one.bout.round
            )
        };
        let paragraphs = groups.iter().map(|(explanation, games)| {
            let against = match games.len() {
                all @ 2.. if all == self.bouts.len() => "everyone".into(),
                _ => Vec::from_iter(games.iter().map(when)).join("; "),
            };
            let again = self.command(games[0].bout);
            format!("{explanation}\nAgainst: {against}\nTo play it again: {again}")
        });
        standings_report::section("Forfeits", paragraphs)
    }

    fn slowest_table(&self) -> Option<String> {
        let calls = self.slowest();
        let mut table = Table::new(&[">Time", "Role", ">Step", ">Round", "Against"]);
        for call in &calls {
            table.row([
                text::duration(call.time),
                call.role.to_string(),
                call.step.map_or("loading".into(), |step| step.to_string()),
                call.bout.round.to_string(),
                self.opponents(call.bout).join(", "),
            ]);
        }
        (!calls.is_empty()).then(|| format!("Slowest moves\n{}", table.render()))
    }

    /// `record` holds the games that were asked for in full.
    pub fn json(&self, record: &Record) -> Value {
        let (game, manifest) = (record.info, &self.results.contest.manifest);
        let files = manifest.entries[self.entry].files.iter().map(|(role, file)| {
            let problem = file.library.as_ref().err().map(|fault| &fault.message);
            json!({ "role": role, "file": file.name, "hash": file.hash, "modified": file.modified, "problem": problem })
        });
        let bouts = self.bouts.iter().map(|bout| {
            let went = self.went(bout);
            let mut line = json!({
                "round": bout.round, "playoff": bout.playoff, "opponents": self.opponents(bout),
                "result": went.result, "score": went.score, "seed": bout.seed, "command": self.command(bout),
            });
            if let Some((words, counted)) = game.match_ups().zip(went.counted) {
                line[words.scored] = json!(counted);
            }
            line
        });
        let own = |one: &Forfeited| (one.entry == self.entry).then_some(one.role);
        let in_bout = |&bout| {
            self.results
                .forfeits_by([bout], own)
                .into_values()
                .flatten()
        };
        let forfeits = self.bouts.iter().flat_map(in_bout).map(|one| {
            let mut line = json!(one.forfeit);
            line["round"] = json!(one.bout.round);
            line["opponents"] = json!(self.opponents(one.bout));
            line["command"] = json!(self.command(one.bout));
            line
        });
        let slowest = self.slowest().into_iter().map(|call| {
            json!({
                "role": call.role.name(), "microseconds": call.time.as_micros() as u64,
                "step": call.step, "loading": call.step.is_none(),
                "round": call.bout.round, "opponents": self.opponents(call.bout),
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

    fn went(&self, bout: &Bout) -> Went {
        let contest = &self.results.contest;
        let player = usize::from(bout.players[0] != self.entry);
        if let Some(match_up) = self.results.summaries.match_up(contest, bout) {
            return Went {
                result: match match_up.outcome() {
                    Outcome::Win(winner) if winner == player => "win",
                    Outcome::Draw => "draw",
                    _ => "loss",
                },
                score: Some(match_up.margin(player)),
                counted: Some(match_up.counted(player)),
            };
        }
        let own = self.results.parts(bout).find(|part| part.0 == self.entry);
        let in_heat = own.filter(|_| contest.game.match_ups().is_none());
        Went {
            result: in_heat.map_or("unplayed", |_| "played"),
            score: in_heat.map(|(.., part)| part.score as i64),
            counted: None,
        }
    }

    /// The slowest first.
    fn slowest(&self) -> Vec<SlowCall<'a>> {
        let mut calls = Vec::new();
        for &bout in self.bouts {
            for (_, role, part) in self.results.parts(bout).filter(|part| part.0 == self.entry) {
                let mut add = |time, step| {
                    calls.push(SlowCall {
                        bout,
                        role,
                        time,
                        step,
                    })
                };
                if let Some(time) = slow_loading(part.loading_us) {
                    add(time, None);
                }
                if part.slowest_us > 0 {
                    add(
                        Duration::from_micros(part.slowest_us),
                        Some(part.slowest_step),
                    );
                }
            }
        }
        calls.sort_by_key(|call| Reverse(call.time));
        calls.truncate(SLOWEST_SHOWN);
        calls
    }

    fn opponents(&self, bout: &Bout) -> Vec<&'a str> {
        let others = bout.players.iter().filter(|&&other| other != self.entry);
        others
            .map(|&other| self.results.contest.name(other))
            .collect()
    }

    fn command(&self, bout: &Bout) -> String {
        let contest = &self.results.contest;
        contest.command(bout, &contest.manifest.commands)
    }
}

fn round(bout: &Bout) -> String {
    let stage = if bout.playoff { "playoff " } else { "" };
    format!("{stage}{}", bout.round)
}

fn or_dash(figure: Option<impl ToString>) -> String {
    figure.map_or("-".into(), |figure| figure.to_string())
}
