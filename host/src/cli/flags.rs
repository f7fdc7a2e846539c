//! The flags that several commands share, and the settings that they add up to.

use super::output;
use crate::error::{Error, Result};
use crate::games::seeds;
use crate::isolation::{self, Arena, Isolation};
use crate::plugins::Folder;
use crate::settings::{Commands, GameKind, Settings, course, values};
use plugin_api::rand::{self, RngExt};
use std::path::{Path, PathBuf};

/// How much of each plugin's output in a game is kept for its author to read.
pub const OUTPUT_CAP: usize = 64 << 10;

const MAX_JOBS: usize = 1024;

#[derive(clap::Args, Clone, Default)]
pub struct Common {
    /// The folder of plugins [default: plugins/ if it exists, else the current folder]
    #[arg(long)]
    pub dir: Option<PathBuf>,
    /// The same seed plays the same games [default: drawn and printed]
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 0..=seeds::LIMIT - 1))]
    pub seed: Option<u64>,
    /// Print one JSON document instead of text
    #[arg(long)]
    pub json: bool,
    /// The step limit [default: 100 in forest fire, 1000 in Critters]
    #[arg(long, value_name = "N", help_heading = "Rules and limits")]
    steps: Option<String>,
    /// The limit for each call; none lifts every timer, for a debugger [default: 3s]
    #[arg(long, value_name = "TIME", help_heading = "Rules and limits")]
    move_time: Option<String>,
    /// The limit for all of a plugin's calls in one game [default: none in forest fire, 60s in a default Critters world]
    #[arg(long, value_name = "TIME", help_heading = "Rules and limits")]
    game_time: Option<String>,
    /// The memory that each plugin may use [default: 512MiB]
    #[arg(long, value_name = "SIZE", help_heading = "Rules and limits")]
    memory: Option<String>,
    /// process: each plugin confined in a process of its own. thread: inside the host, unconfined, for a debugger or for tuning your own strategy [default: process]
    #[arg(long, value_name = "process|thread", help_heading = "Rules and limits")]
    isolation: Option<String>,
}

#[derive(clap::Args, Clone, Default)]
pub struct FireFlags {
    /// random, garden, checkerboard, jungle, or a file of 8 rows of T and . [default: random]
    #[arg(long, value_name = "NAME|FILE", help_heading = "Forest fire")]
    forest: Option<String>,
    /// The chance of a tree on each cell of a random forest [default: 0.5]
    #[arg(long, value_name = "P", help_heading = "Forest fire")]
    density: Option<String>,
}

#[derive(clap::Args, Clone, Default)]
pub struct CritterFlags {
    /// simple: a meeting kills one of the two. complex: it is a Prisoner's Dilemma [default: complex]
    #[arg(long, value_name = "simple|complex", help_heading = "Critters")]
    variety: Option<String>,
    /// Critters in each species: a number, or a list such as Bird=25,Frog=0 [default: 25]
    #[arg(long, value_name = "N|LIST", help_heading = "Critters")]
    count: Option<String>,
    /// Columns in the world [default: 100]
    #[arg(long, value_name = "N", help_heading = "Critters")]
    width: Option<String>,
    /// Rows in the world [default: 50]
    #[arg(long, value_name = "N", help_heading = "Critters")]
    height: Option<String>,
    /// The fewest and the most rounds of a Dilemma [default: 5-15]
    #[arg(long, value_name = "MIN-MAX", help_heading = "Critters")]
    dilemma_rounds: Option<String>,
    /// Let wolves of one author play each other
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = "Critters")]
    pack_plays: Option<String>,
}

#[derive(clap::Args, Clone, Default)]
pub struct Jobs {
    /// How many games to play at once [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = |value: &str| values::whole(value, 1..=MAX_JOBS))]
    pub jobs: Option<usize>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.unwrap_or_else(isolation::all_cores)
    }
}

type Pairs<'a> = Vec<(&'static str, &'a Option<String>)>;

impl FireFlags {
    pub fn pairs(&self) -> Pairs<'_> {
        vec![("forest", &self.forest), ("density", &self.density)]
    }
}

impl CritterFlags {
    pub fn pairs(&self) -> Pairs<'_> {
        vec![
            ("variety", &self.variety),
            ("count", &self.count),
            ("width", &self.width),
            ("height", &self.height),
            ("dilemma-rounds", &self.dilemma_rounds),
            ("pack-plays", &self.pack_plays),
        ]
    }
}

/// What a command plays with.
pub struct Context {
    pub dir: PathBuf,
    pub settings: Settings,
    pub commands: Commands,
}

impl Common {
    /// The defaults, then the folder's `matchbox.toml`, then these flags and the game's own.
    pub fn context(&self, game: GameKind, own: Pairs) -> Result<Context> {
        let dir = self.dir.clone().unwrap_or_else(Folder::default_path);
        let course = course::load(&dir, game)?;
        let shared = [
            ("steps", &self.steps),
            ("move-time", &self.move_time),
            ("game-time", &self.game_time),
            ("memory", &self.memory),
            ("isolation", &self.isolation),
        ];
        let given = |pairs: Pairs| -> Vec<_> {
            pairs
                .into_iter()
                .filter_map(|(key, value)| Some((key, value.clone()?)))
                .collect()
        };
        let own = given(own);
        if let Some((key, _)) = own.iter().find(|(key, _)| !game.own_keys().contains(key)) {
            let other = game.other();
            return Err(Error::Usage(format!(
                "--{key} belongs to the other game. Add --game {}, or leave it out.",
                other.name()
            )));
        }
        if let [("forest", forest), ("density", _)] = own.as_slice()
            && !forest.eq_ignore_ascii_case("random")
        {
            return Err(Error::Usage(
                "--density applies only to the random forest. Leave out --density or --forest."
                    .into(),
            ));
        }
        let mut settings = course;
        for (key, value) in given(shared.into()).into_iter().chain(own) {
            settings
                .set(key, &value, Path::new(""))
                .map_err(|problem| Error::Usage(format!("--{key} {value}: {problem}.")))?;
        }
        Ok(Context {
            commands: Commands::new(&settings, &course, self.dir.as_deref()),
            dir,
            settings,
        })
    }

    /// Whether any rule or limit was given.
    pub fn sets_rules(&self) -> bool {
        let rules = [
            &self.steps,
            &self.move_time,
            &self.game_time,
            &self.memory,
            &self.isolation,
        ];
        rules.iter().any(|rule| rule.is_some())
    }

    pub fn seed_or_drawn(&self) -> u64 {
        self.seed.unwrap_or_else(draw_seed)
    }
}

pub fn draw_seed() -> u64 {
    rand::rng().random_range(0..seeds::LIMIT)
}

/// How to run plugins under these settings, keeping `output_cap` bytes of what each prints.
pub fn arena(settings: &Settings, output_cap: usize) -> Result<Arena> {
    if settings.isolation == Isolation::Thread {
        output::shield_results()?;
    }
    Ok(Arena {
        limits: settings.limits,
        isolation: settings.isolation,
        output_cap,
        echo: None,
    })
}
