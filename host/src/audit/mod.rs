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
use crate::competition::{Libraries, Out, Results};
use crate::game::{Commands, Contestant, Info};
use crate::languages::Builder;
use crate::seats::isolation::{self, Isolation, Limits};
use crate::settings::flags::{Common, Jobs};
use crate::text;
use allowance::Allowance;
use serde::Serialize;

/// What plugins print is not looked at.
const OUTPUT_CAP: usize = 1 << 10;

#[derive(clap::Args)]
#[command(
    mut_arg("dir", |dir| dir.help("The folder of plugins that printed commands name [default: the run's]")),
    mut_arg("seed", |seed| seed.help("Another seed shows the strategies other positions [default: the run's]"))
)]
pub struct AuditFlags {
    #[command(flatten)]
    jobs: Jobs,
    /// Run the submissions even where this system cannot confine them
    #[arg(long)]
    allow_unconfined: bool,
    #[command(flatten)]
    pub common: Common,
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
    out: &'a Out,
    jobs: usize,
    results: &'a Results,
    /// What plays for each entry.
    entrants: Vec<Contestant>,
    /// For each entry, one for each role that competes.
    allowances: Vec<Vec<Allowance>>,
    limits: Limits,
    seed: u64,
    commands: Commands,
    console: &'static dyn Console,
}

pub fn run(
    flags: &AuditFlags,
    results: &Results,
    out: &Out,
    console: &'static dyn Console,
) -> Result<Leads> {
    let (contest, manifest) = (&results.contest, &results.contest.manifest);
    // Whatever the run allowed, no plugin may end or hang the audit.
    let stated = contest.settings.limits;
    let limits = Limits {
        isolation: Isolation::Process,
        move_time: stated.move_time.or(Limits::default().move_time),
        ..stated
    };
    isolation::require_protection(flags.allow_unconfined, console)?;
    let commands = &manifest.commands;
    let libraries = Libraries {
        folders: std::slice::from_ref(out),
        builder: Builder::new(console, contest.game.file()).for_class(flags.allow_unconfined),
    };
    let audit = Audit {
        out,
        jobs: flags.jobs.count(),
        results,
        entrants: libraries.entrants(contest)?,
        allowances: Allowance::of_everyone(results),
        limits,
        seed: flags.common.seed.unwrap_or(manifest.seed),
        commands: flags
            .common
            .dir
            .as_ref()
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
        students: manifest.students().count(),
        likenesses,
        has_sought_thrown: thrown.is_some(),
        thrown: thrown.unwrap_or_default(),
        gaps,
    })
}
