//! The games that a run still lacks or is to play again, and playing one of them.

use super::store::NewGame;
use super::summaries::Stored;
use super::{Bout, Contest, Entry, Summaries};
use crate::base::error::Result;
use crate::base::seeds;
use crate::game::{Contestant, Part, Summary};
use crate::languages;
use crate::seats::isolation::{MAX_RESIDENTS, Seating};
use crate::seats::{Forfeit, House, Role};
use std::sync::Arc;

/// One game to play.
#[derive(Clone)]
pub struct Task {
    /// Shared by its games.
    bout: Arc<Bout>,
    game: usize,
    attempt: u32,
}

/// The games of these bouts that have no result, or a forfeit by an entry and role that `is_retried`.
pub fn due(
    contest: &Contest,
    bouts: &[Bout],
    summaries: &Summaries,
    mut is_retried: impl FnMut(usize, Role, &Forfeit) -> Result<bool>,
) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    for bout in bouts {
        let mut shared = None;
        for game in 0..contest.games_per_bout() {
            let old = summaries.get(contest.key(bout, game));
            let mut is_due = old.is_none();
            let parts = old.into_iter().flat_map(|old| &old.summary.parts);
            for ((entry, role), part) in contest.seats(bout, game).zip(parts) {
                if let Some(forfeit) = &part.forfeit {
                    is_due |= is_retried(entry, role, forfeit)?;
                }
            }
            tasks.extend(is_due.then(|| Task {
                bout: Arc::clone(shared.get_or_insert_with(|| Arc::new(bout.clone()))),
                game,
                attempt: old.map_or(0, |old| old.attempt + 1),
            }));
        }
    }
    // In a random order the games so far are a fair sample of the rest, so the estimate is honest.
    seeds::shuffle(&mut tasks, &mut seeds::generator(0, "order of play", &[]));
    spare_residents(contest, &mut tasks);
    Ok(tasks)
}

/// Where more students have residents than a thread keeps, a block of them at a time stays while the others pass by.
fn spare_residents(contest: &Contest, tasks: &mut [Task]) {
    const BLOCK: usize = MAX_RESIDENTS * 3 / 4;
    let has_resident = |entry: &Entry| {
        let mut written_in = entry
            .files
            .values()
            .filter_map(|file| languages::of(&file.name));
        written_in.any(|language| language.has_residents())
    };
    let entries = contest.manifest.entries.iter().enumerate();
    let residents = Vec::from_iter(
        entries
            .filter(|(_, entry)| has_resident(entry))
            .map(|(at, _)| at),
    );
    if residents.len() > MAX_RESIDENTS {
        tasks.sort_by_cached_key(|task| {
            let places = task
                .bout
                .players
                .iter()
                .filter_map(|entry| residents.binary_search(entry).ok());
            (
                places.clone().min().map(|first| first / BLOCK),
                places.max(),
            )
        });
    }
}

impl Task {
    /// The entry and role in each seat.
    pub fn seats(&self, contest: &Contest) -> impl Iterator<Item = (usize, Role)> {
        contest.seats(&self.bout, self.game)
    }

    /// The game as it is stored, and its number of moves.
    pub fn play(
        &self,
        seating: &Seating,
        contest: &Contest,
        entrants: &[Contestant],
    ) -> Result<(NewGame, usize)> {
        let (rules, bout) = (&contest.settings.game, &*self.bout);
        let house = rules.contestant(House::Plain).unwrap_or_default();
        let mut players = Vec::from_iter(bout.players.iter().map(|&entry| &entrants[entry]));
        players.extend(std::iter::repeat_n(&house, bout.fillers));
        let played = rules.play_game(seating, &players, self.game, bout.seed, 1)?;
        let seats = self.seats(contest);
        let players = seats.filter_map(|(entry, role)| played.player(contest.name(entry), role));
        let summary = Summary {
            out_of: played.out_of(),
            digest: contest.game.own.map(|_| played.digest()),
            parts: players.map(|player| Part::from(&player)).collect(),
        };
        let game = NewGame {
            key: contest.key(bout, self.game),
            stored: Stored {
                attempt: self.attempt,
                summary,
            },
            detail: played.detail(),
        };
        Ok((game, played.moves()))
    }
}
