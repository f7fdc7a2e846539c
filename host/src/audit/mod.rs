//! Leads on copied strategies and thrown games in a stored run. It only reads the run.

mod alike;
mod allowance;
mod answers;
mod expected;
mod likeness;
mod positions;
mod public;
mod rematch;
mod shortfall;
mod thrown;

pub use alike::{Alike, Likenesses, Shared};
pub use thrown::Thrown;

use crate::base::console::Console;
use crate::base::error::Result;
use crate::competition::{Entry, Libraries, Out, Results, Status};
use crate::game::{Commands, Games, Info};
use crate::languages::Builder;
use crate::seats::isolation::{self, Entrant, Isolation, Limits};
use crate::text;
use allowance::Allowance;
use serde::Serialize;
use std::path::Path;

/// What plugins print is not looked at.
const OUTPUT_CAP: usize = 1 << 10;

/// A `None` is something that the instructor did not say.
pub struct Request<'a> {
    pub out: Out,
    pub game: Option<&'a str>,
    /// The folder of plugins, for printed commands.
    pub dir: Option<&'a Path>,
    pub seed: Option<u64>,
    pub jobs: usize,
    pub allow_unconfined: bool,
}

/// Each list has its strongest lead first.
#[derive(Serialize)]
pub struct Leads {
    #[serde(skip)]
    pub game: &'static Info,
    pub students: usize,
    #[serde(flatten)]
    pub likenesses: Likenesses,
    pub thrown: Vec<Thrown>,
    #[serde(skip)]
    pub has_sought_thrown: bool,
    /// What could not be looked into, and why.
    pub gaps: Vec<String>,
}

/// What both searches work from.
struct Audit<'a> {
    request: &'a Request<'a>,
    results: &'a Results,
    /// For each entry, one for each role that competes.
    entrants: Vec<Vec<Entrant>>,
    allowances: Vec<Vec<Allowance>>,
    limits: Limits,
    seed: u64,
    commands: Commands,
    console: &'static dyn Console,
}

pub fn run(request: &Request, games: &Games, console: &'static dyn Console) -> Result<Leads> {
    let results = Results::open(&request.out, request.game, games)?;
    if let (None, Some(note)) = (request.game, results.other_games()) {
        console.note(&note);
    }
    let (contest, manifest) = (&results.contest, &results.contest.manifest);
    // Whatever the run allowed, no plugin may end or hang the audit.
    let stated = contest.settings.limits;
    let limits = Limits {
        isolation: Isolation::Process,
        move_time: stated.move_time.or(Limits::default().move_time),
        ..stated
    };
    isolation::require_protection(request.allow_unconfined, console)?;
    let commands = &manifest.commands;
    let libraries = Libraries {
        folders: std::slice::from_ref(&request.out),
        builder: Builder::new(console, contest.game.file()).for_class(request.allow_unconfined),
    };
    let audit = Audit {
        request,
        results: &results,
        entrants: libraries.entrants(contest)?,
        allowances: Allowance::of_everyone(&results),
        limits,
        seed: request.seed.unwrap_or(manifest.seed),
        commands: request
            .dir
            .map_or_else(|| commands.clone(), |dir| commands.with_dir(dir)),
        console,
    };
    let mut gaps = Vec::new();
    if results.unplayed > 0 {
        let lacking = text::count(results.unplayed, "game");
        gaps.push(format!("The run is unfinished: it lacks {lacking}."));
    }
    let likenesses = alike::find(&audit, &mut gaps)?;
    let thrown = thrown::find(&audit, &mut gaps)?;
    Ok(Leads {
        game: contest.game,
        students: manifest
            .entries
            .iter()
            .filter(|entry| is_student(entry))
            .count(),
        likenesses,
        has_sought_thrown: thrown.is_some(),
        thrown: thrown.unwrap_or_default(),
        gaps,
    })
}

/// Whether it is a student's present entry, and not one that was withdrawn or replaced after a freeze.
fn is_student(entry: &Entry) -> bool {
    !entry.house && entry.status != Status::Gone
}
