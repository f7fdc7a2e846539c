//! A manifest, worked out: its settings, its schedule, and the key of each of its games.

use super::identity::{self, Key, Keys};
use super::{Bout, Manifest, Measure, Out, RELEASED_DRAW, Status, schedule};
use crate::base::error::{Error, Result};
use crate::game::MAX_HEAT_SIZE;
use crate::game::{Commands, Game, Games, Info, bout};
use crate::seats::{House, Role};
use crate::settings::Settings;
use crate::text::Call;
use std::path::Path;
use std::sync::Arc;

pub struct Contest {
    pub manifest: Manifest,
    pub settings: Settings,
    pub game: &'static Info,
    /// All but the playoff's.
    pub bouts: Vec<Bout>,
    keys: Keys,
}

impl Contest {
    pub fn new(manifest: Manifest, games: &Games) -> Result<Self> {
        let (name, own) = (&manifest.conditions.game, &manifest.conditions.own);
        let game = games.stored(name, own.as_ref());
        let game = game.ok_or_else(|| unknown(format!("the game {name}")))?;
        Self::of_game(manifest, &game)
    }

    fn of_game(manifest: Manifest, game: &Arc<dyn Game>) -> Result<Self> {
        let stored = &manifest.conditions.settings;
        let usual = Settings::new(game);
        if let Some((key, _)) = stored.iter().find(|(key, _)| !usual.has(key)) {
            return Err(unknown(format!("the setting {key}")));
        }
        let settings = usual.with(stored, Path::new(""));
        let game = game.info();
        Ok(Self {
            settings: settings.map_err(|no| unknown(format!("{} = {}", no.key, no.value)))?,
            game,
            bouts: schedule::bouts(&manifest, &game.format)?,
            keys: Keys::new(&manifest, game),
            manifest,
        })
    }

    /// The same run, longer or shorter.
    pub(super) fn with_rounds(&self, rounds: u32) -> Result<Self> {
        let mut manifest = self.manifest.clone();
        manifest.conditions.rounds = rounds;
        Self::of_game(manifest, &self.settings.game)
    }

    pub fn rounds(&self) -> u32 {
        self.manifest.conditions.rounds
    }

    /// What it is scored by.
    pub fn measure(&self) -> Measure {
        Measure::Overall(self.manifest.draw.unwrap_or(RELEASED_DRAW))
    }

    /// Whether one of a bout's players has it on its record. A late entry's bouts count for it alone.
    pub fn counts_for(&self, bout: &Bout, entry: usize) -> bool {
        let late = |at: usize| self.manifest.entries[at].status == Status::Late;
        late(entry) || !bout.players.iter().copied().any(late)
    }

    /// A call about this run's assignment, which remembers all else.
    pub fn call(&self, verb: &str, out: &Out) -> Call {
        let call = Call::new(verb, &[]).flag("game", self.game.name);
        call.flag_if("out", out.unusual().map(Path::display))
    }

    /// The `host compete` that plays this run again in `out`.
    pub fn command_line(&self, out: &Out) -> String {
        let run = &self.manifest;
        let heat_size = Some(run.conditions.heat_size).filter(|&size| size != MAX_HEAT_SIZE);
        let call = Call::new("compete", &[])
            .flag("seed", run.seed)
            .flag("game", self.game.name)
            .flag("rounds", self.rounds())
            .flag_if("heat-size", heat_size)
            .flag_if("playoff", run.playoff)
            .list("exclude", &run.selection.exclude)
            .list("with", &run.selection.with)
            .list("against", &run.selection.against)
            .flag_if("out", out.unusual().map(Path::display));
        run.commands.complete(call)
    }

    pub fn id(&self) -> String {
        identity::run(&self.manifest, self.game)
    }

    pub fn name(&self, entry: usize) -> &str {
        &self.manifest.entries[entry].name
    }

    /// Two in a match-up, and one in a heat.
    pub fn games_per_bout(&self) -> usize {
        self.game.seats.len()
    }

    /// The entry and role in each seat of one of a bout's games, in the order of its summary's parts.
    pub fn seats<'a>(
        &self,
        bout: &'a Bout,
        game: usize,
    ) -> impl Iterator<Item = (usize, Role)> + use<'a> {
        let roles = self.game.seats.iter().copied().cycle();
        bout::in_seat_order(&bout.players, game).copied().zip(roles)
    }

    pub(super) fn key(&self, bout: &Bout, game: usize) -> Key {
        self.keys.game(
            bout.seed,
            bout.fillers,
            self.seats(bout, game).map(|seat| seat.0),
        )
    }

    /// The key of each of these bouts' games, and how many play in it.
    pub(super) fn keys<'a>(&self, bouts: impl IntoIterator<Item = &'a Bout>) -> Vec<(Key, usize)> {
        let games = |bout: &'a Bout| {
            (0..self.games_per_bout()).map(move |game| (self.key(bout, game), bout.players.len()))
        };
        bouts.into_iter().flat_map(games).collect()
    }

    /// The command that plays a bout again. `commands` is the manifest's, with or without its folder.
    pub fn command(&self, bout: &Bout, commands: &Commands) -> String {
        let entries = bout.players.iter().map(|&at| &self.manifest.entries[at]);
        let students = entries.clone().filter(|entry| !entry.house).count();
        let fillers = std::iter::repeat_n(House::Plain.name(), bout.fillers);
        let names: Vec<&str> = entries.map(|entry| &*entry.name).chain(fillers).collect();
        commands.bout(self.game, &names, students == 1, bout.seed)
    }
}

fn unknown(what: String) -> Error {
    Error::Failed(format!(
        "the stored run has {what}, which this host cannot use. Install a newer Matchbox."
    ))
}
