//! The standings as JSON and as CSV. Both are the same however the games came to be played.

use super::{Out, Playoff, Results, Standings};
use crate::error::Result;
use crate::games::ForfeitKind;
use crate::settings::GameKind;
use crate::stats::Estimate;
use crate::{files, text};
use serde::Serialize;

#[derive(Serialize)]
pub struct Document<'a> {
    game: GameKind,
    seed: u64,
    rounds: u32,
    standings: &'a Standings,
    forfeits: Vec<ForfeitJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    playoff: Option<PlayoffJson<'a>>,
}

#[derive(Serialize)]
struct ForfeitJson<'a> {
    name: &'a str,
    role: &'static str,
    kind: ForfeitKind,
    games: usize,
    step: u32,
    message: &'a str,
    command: String,
}

#[derive(Serialize)]
struct PlayoffJson<'a> {
    champion: Option<&'a str>,
    seeds: Vec<&'a str>,
    stages: Vec<Vec<TieJson<'a>>>,
}

#[derive(Serialize)]
struct TieJson<'a> {
    /// One for a bye.
    players: Vec<&'a str>,
    winner: Option<&'a str>,
    by_seed: bool,
    commands: Vec<String>,
}

pub fn document(results: &Results) -> Document<'_> {
    let contest = &results.contest;
    let manifest = &contest.manifest;
    let name = |entry| contest.name(entry);
    let forfeits = results.forfeits().into_iter().map(|group| ForfeitJson {
        name: name(group.entry),
        role: group.role.name(),
        kind: group.forfeit.kind,
        games: group.games,
        step: group.forfeit.step,
        message: &group.forfeit.message,
        command: contest.command(group.bout, &manifest.commands),
    });
    let playoff = results.playoff.as_ref().map(|playoff: &Playoff| {
        let tie = |tie: &super::Tie| TieJson {
            players: [Some(tie.players.0), tie.players.1]
                .into_iter()
                .flatten()
                .map(name)
                .collect(),
            winner: tie.winner.map(name),
            by_seed: tie.by_seed,
            commands: tie
                .bouts
                .iter()
                .map(|bout| contest.command(bout, &manifest.commands))
                .collect(),
        };
        PlayoffJson {
            champion: playoff.champion().map(name),
            seeds: playoff.seeds.iter().copied().map(name).collect(),
            stages: playoff
                .stages
                .iter()
                .map(|ties| ties.iter().map(tie).collect())
                .collect(),
        }
    });
    Document {
        game: contest.game(),
        seed: manifest.seed,
        rounds: manifest.format.rounds,
        standings: &results.standings,
        forfeits: forfeits.collect(),
        playoff,
    }
}

/// Writes `standings.json` and `standings.csv`.
pub fn write(results: &Results, out: &Out) -> Result<()> {
    let json = serde_json::to_string_pretty(&document(results))
        .expect("standings hold only strings, numbers and lists");
    files::write(&out.path().join("standings.json"), (json + "\n").as_bytes())?;
    files::write(
        &out.path().join("standings.csv"),
        csv(&results.standings).as_bytes(),
    )
}

/// A username holds no comma, quote or line break, so no cell needs quoting.
fn csv(standings: &Standings) -> String {
    let estimate = |estimate: Option<Estimate>| {
        let [low, high] = estimate
            .and_then(|estimate| estimate.interval)
            .map_or([None; 2], |interval| interval.map(Some));
        [estimate.map(|estimate| estimate.value), low, high]
            .map(|figure| figure.map_or(String::new(), |figure| format!("{figure:.3}")))
            .join(",")
    };
    let (heading, rows): (&str, Vec<String>) = match standings {
        Standings::Fire(rows) => (
            "rank,name,wins,draws,losses,forfeits,tree_score,rank_low,rank_high,win_rate,win_rate_low,win_rate_high,\
             offense_burned,offense_low,offense_high,defense_conceded,defense_low,defense_high",
            rows.iter()
                .map(|row| {
                    let ([best, worst], name) =
                        (row.rank_interval, text::spreadsheet_cell(&row.name));
                    let estimates = [Some(row.win_rate), row.offense, row.defense]
                        .map(estimate)
                        .join(",");
                    format!(
                        "{},{name},{},{},{},{},{},{best},{worst},{estimates}",
                        row.rank, row.wins, row.draws, row.losses, row.forfeits, row.tree_score
                    )
                })
                .collect(),
        ),
        Standings::Critters(rows) => (
            "rank,name,heats,mean_score,score_low,score_high,forfeits,rank_low,rank_high",
            rows.iter()
                .map(|row| {
                    let ([best, worst], name) =
                        (row.rank_interval, text::spreadsheet_cell(&row.name));
                    let score = estimate(Some(Estimate {
                        value: row.mean_score,
                        interval: row.score_interval,
                    }));
                    format!(
                        "{},{name},{},{score},{},{best},{worst}",
                        row.rank, row.heats, row.forfeits
                    )
                })
                .collect(),
        ),
    };
    format!("{heading}\n{}\n", rows.join("\n"))
}
