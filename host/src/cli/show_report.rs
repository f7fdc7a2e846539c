//! One student's stored results as text and as JSON.

use super::table::Table;
use super::{critters_report, fire_report, standings_report};
use crate::competition::{Bout, Results, Standings};
use crate::games::fire::Outcome;
use crate::games::record::Record;
use crate::games::{Forfeit, Role, Side};
use crate::settings::GameKind;
use crate::text;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;

const SLOWEST_SHOWN: usize = 5;

pub struct Dossier<'a> {
    results: &'a Results,
    entry: usize,
    bouts: Vec<BoutLine<'a>>,
    forfeits: Vec<ForfeitLine<'a>>,
    slowest: Vec<SlowLine<'a>>,
}

#[derive(Serialize)]
struct BoutLine<'a> {
    round: u32,
    playoff: bool,
    opponents: Vec<&'a str>,
    /// "win", "draw", "loss" or "unplayed"; "played" for a heat.
    result: &'static str,
    /// The tree-score, or the wolf's score.
    score: Option<i64>,
    /// By its Offense, and against its Defense, as the tree-score counts them.
    #[serde(skip_serializing_if = "Option::is_none")]
    burned: Option<[i32; 2]>,
    seed: u64,
    command: String,
}

#[derive(Serialize)]
struct ForfeitLine<'a> {
    #[serde(skip)]
    role: Role,
    round: u32,
    opponents: Vec<&'a str>,
    #[serde(flatten)]
    forfeit: &'a Forfeit,
    command: String,
}

#[derive(Serialize)]
struct SlowLine<'a> {
    role: &'static str,
    microseconds: u64,
    step: u32,
    round: u32,
    opponents: Vec<&'a str>,
}

impl<'a> Dossier<'a> {
    pub fn new(results: &'a Results, entry: usize, bouts: &[&'a Bout]) -> Self {
        let mut dossier = Self {
            results,
            entry,
            bouts: Vec::new(),
            forfeits: Vec::new(),
            slowest: Vec::new(),
        };
        bouts.iter().for_each(|bout| dossier.add(bout));
        dossier
            .slowest
            .sort_by_key(|slow| std::cmp::Reverse(slow.microseconds));
        dossier.slowest.truncate(SLOWEST_SHOWN);
        dossier
    }

    fn add(&mut self, bout: &'a Bout) {
        let (results, contest) = (self.results, &self.results.contest);
        let opponents: Vec<&str> = bout
            .players
            .iter()
            .filter(|&&other| other != self.entry)
            .map(|&other| contest.name(other))
            .collect();
        let (round, command) = (
            bout.round,
            contest.command(bout, &contest.manifest.commands),
        );
        let mut own: Vec<_> = results
            .parts(bout)
            .filter(|&(entry, ..)| entry == self.entry)
            .collect();
        own.sort_by_key(|&(_, role, _)| role);
        for &(_, role, part) in &own {
            if let Some(forfeit) = &part.forfeit {
                self.forfeits.push(ForfeitLine {
                    role,
                    round,
                    opponents: opponents.clone(),
                    forfeit,
                    command: command.clone(),
                });
            }
            if part.slowest_us > 0 {
                self.slowest.push(SlowLine {
                    role: role.name(),
                    microseconds: part.slowest_us,
                    step: part.slowest_step,
                    round,
                    opponents: opponents.clone(),
                });
            }
        }
        let me = usize::from(bout.players[0] != self.entry);
        let (result, score, burned) = match (contest.game(), own.as_slice()) {
            (GameKind::Critters, [(.., part)]) => ("played", Some(part.score as i64), None),
            (GameKind::Fire, [_, _]) => {
                let verdict = results.summaries.verdict(contest, bout);
                let result = match verdict.map(|verdict| verdict.outcome) {
                    Some(Outcome::Win(winner)) if winner == me => "win",
                    Some(Outcome::Draw) => "draw",
                    _ => "loss",
                };
                (
                    result,
                    verdict.map(|verdict| verdict.tree_score[me].into()),
                    results.summaries.bout(contest, bout).map(|games| {
                        [
                            games[me].tally().counted(Side::Offense),
                            games[1 - me].tally().counted(Side::Defense),
                        ]
                    }),
                )
            }
            _ => ("unplayed", None, None),
        };
        self.bouts.push(BoutLine {
            round,
            playoff: bout.playoff,
            opponents,
            result,
            score,
            burned,
            seed: bout.seed,
            command,
        });
    }
}

pub fn text(dossier: &Dossier) -> String {
    let Dossier { results, entry, .. } = *dossier;
    let (manifest, name) = (&results.contest.manifest, results.contest.name(entry));
    let mut parts = vec![match &results.standings {
        _ if !manifest.entries[entry].ranked => {
            format!("{name} was an opponent for the others, and is not ranked.")
        }
        Standings::Fire(rows) => {
            standings_report::fire_table(rows.iter().filter(|row| row.entry == entry))
        }
        Standings::Critters(rows) => {
            standings_report::wolf_table(rows.iter().filter(|row| row.entry == entry))
        }
    }];

    for &role in manifest
        .format
        .roles()
        .iter()
        .filter(|_| !manifest.entries[entry].house)
    {
        parts.push(match manifest.entries[entry].file(role) {
            None => format!("{role}: not submitted"),
            Some(file) => {
                let problem = file
                    .library
                    .as_ref()
                    .err()
                    .map_or(String::new(), |fault| format!("\n{}", fault.message));
                format!(
                    "{role}: {}, last changed {}\nBLAKE3 {}{problem}",
                    file.name, file.modified, file.hash
                )
            }
        });
    }

    parts.push(bout_table(dossier));
    parts.extend(dossier.bouts.first().map(|line| {
        format!(
            "To play one again, use its names and seed, as in: {}",
            line.command
        )
    }));
    if !dossier.forfeits.is_empty() {
        let mut alike: BTreeMap<String, Vec<&ForfeitLine>> = BTreeMap::new();
        for line in &dossier.forfeits {
            alike
                .entry(line.forfeit.explain(name, line.role))
                .or_default()
                .push(line);
        }
        let mut lines = vec!["Forfeits".to_owned()];
        for (explanation, games) in alike {
            let when = games
                .iter()
                .map(|line| format!("{} (round {})", line.opponents.join(", "), line.round));
            let when = if games.len() == dossier.bouts.len() && games.len() > 1 {
                "everyone".into()
            } else {
                when.collect::<Vec<_>>().join("; ")
            };
            lines.push(
                format!(
                    "{explanation}\nAgainst: {when}\nTo play it again: {}",
                    games[0].command
                )
                .replace('\n', "\n    "),
            );
        }
        parts.push(lines.join("\n"));
    }
    if !dossier.slowest.is_empty() {
        let mut table = Table::new(&[">Time", "Role", ">Step", ">Round", "Against"]);
        for slow in &dossier.slowest {
            let time = text::duration(Duration::from_micros(slow.microseconds));
            table.row([
                time,
                slow.role.into(),
                slow.step.to_string(),
                slow.round.to_string(),
                slow.opponents.join(", "),
            ]);
        }
        parts.push(format!("Slowest moves\n{}", table.render()));
    }
    parts.join("\n\n")
}

fn bout_table(dossier: &Dossier) -> String {
    let fire = dossier.results.contest.game() == GameKind::Fire;
    let mut table = Table::new(if fire {
        &[
            ">Round",
            "Against",
            "Result",
            ">Tree-score",
            ">Burned",
            ">Lost",
            ">Seed",
        ]
    } else {
        &[">Round", ">Score", ">Seed", "Against"]
    });
    for line in &dossier.bouts {
        let round = if line.playoff {
            format!("playoff {}", line.round)
        } else {
            line.round.to_string()
        };
        let (opponents, seed) = (line.opponents.join(", "), line.seed.to_string());
        let score = line.score.map_or("-".into(), |score| {
            if fire {
                format!("{score:+}")
            } else {
                score.to_string()
            }
        });
        let [burned, lost] = line.burned.map_or(["-".into(), "-".into()], |burned| {
            burned.map(|trees| trees.to_string())
        });
        table.row(if fire {
            vec![
                round,
                opponents,
                line.result.into(),
                score,
                burned,
                lost,
                seed,
            ]
        } else {
            vec![round, score, seed, opponents]
        });
    }
    table.render()
}

/// `records` are the games that were asked for in full.
pub fn json(dossier: &Dossier, records: &[Record]) -> Value {
    let Dossier { results, entry, .. } = *dossier;
    let manifest = &results.contest.manifest;
    let standing = match &results.standings {
        Standings::Fire(rows) => json!(rows.iter().find(|row| row.entry == entry)),
        Standings::Critters(rows) => json!(rows.iter().find(|row| row.entry == entry)),
    };
    let files = manifest.entries[entry].files.iter().map(|(role, file)| {
        let problem = file.library.as_ref().err().map(|fault| &fault.message);
        json!({ "role": role, "file": file.name, "hash": file.hash, "modified": file.modified, "problem": problem })
    });
    let details = records.iter().map(|record| match record {
        Record::Fire(games) => json!(fire_report::round_json(games)),
        Record::Critters(played) => json!(critters_report::json(&played.game)),
    });
    json!({
        "user": results.contest.name(entry),
        "game": manifest.format.game,
        "seed": manifest.seed,
        "standing": standing,
        "files": files.collect::<Vec<_>>(),
        "bouts": dossier.bouts,
        "forfeits": dossier.forfeits,
        "slowest": dossier.slowest,
        "details": details.collect::<Vec<_>>(),
    })
}
