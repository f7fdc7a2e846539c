//! Plays whatever a run still lacks, and stores each result soon after it is known.

use super::entrants::entrants;
use super::pace::Pace;
use super::store::NewGame;
use super::summaries::Stored;
use super::{Bout, Contest, Entry, Environment, Out, Playoff, Results, Store, Summaries};
use crate::error::Result;
use crate::game::{Part, Summary};
use crate::isolation::{self, Entrant, RunOptions, Seating};
use crate::seat::{ForfeitKind, House, Role};
use crate::seeds;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How much of each plugin's output in a game is stored.
const OUTPUT_CAP: usize = 8 << 10;

/// The most work that `kill -9` can lose, besides the games in progress.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);

/// What one command has done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub games_played: usize,
    pub games_reused: usize,
    pub moves: usize,
}

pub struct Runner<'a> {
    pub env: &'a Environment,
    retry_forfeits: bool,
    /// Where the run's libraries may be.
    libraries: Vec<PathBuf>,
    work: Work,
    has_named_the_slow: bool,
}

/// One game to play.
struct Task {
    /// Shared by its games.
    bout: Arc<Bout>,
    game: usize,
    attempt: u32,
}

impl<'a> Runner<'a> {
    /// Libraries are looked for in `--out`, and then `elsewhere`.
    pub fn new(env: &'a Environment, retry_forfeits: bool, elsewhere: &[Out]) -> Self {
        let folders = std::iter::once(&env.out).chain(elsewhere);
        Self {
            env,
            retry_forfeits,
            libraries: folders.map(Out::libraries).collect(),
            work: Work::default(),
            has_named_the_slow: false,
        }
    }

    /// What it has done towards this many games.
    pub fn work(mut self, games: usize) -> Work {
        self.work.games_reused = games.saturating_sub(self.work.games_played);
        self.work
    }

    /// Plays the playoff of a schedule that is finished.
    pub fn play_off(&mut self, mut results: Results) -> Result<Results> {
        let contest = results.contest.clone();
        let mut seen = Vec::new();
        loop {
            let bouts = results.playoff.iter().flat_map(Playoff::bouts);
            let due: Vec<Bout> = bouts
                .filter(|bout| !seen.contains(*bout))
                .cloned()
                .collect();
            if due.is_empty() {
                return Ok(results);
            }
            self.play_as_current(&contest, &due, &mut results.store, &mut results.summaries)?;
            results.follow_playoff()?;
            seen.extend(due);
        }
    }

    /// [`Runner::play`], having first made this the current run if there is anything to play, so that an
    /// interrupted run is known as one.
    pub fn play_as_current(
        &mut self,
        contest: &Arc<Contest>,
        bouts: &[Bout],
        store: &mut Store,
        summaries: &mut Summaries,
    ) -> Result<()> {
        if summaries.unplayed(contest, bouts) > 0 {
            store.begin_run(&contest.manifest, contest.game)?;
        }
        self.play(contest, bouts, store, summaries)
    }

    /// Plays those games of these bouts that `summaries` lacks, and adds them to it and to the store.
    pub fn play(
        &mut self,
        contest: &Arc<Contest>,
        bouts: &[Bout],
        store: &mut Store,
        summaries: &mut Summaries,
    ) -> Result<()> {
        let tasks = Arc::new(self.tasks(contest, bouts, summaries));
        if tasks.is_empty() {
            return Ok(());
        }
        let (env, entries) = (self.env, &contest.manifest.entries);
        let work = {
            let entrants = entrants(contest, &self.libraries)?;
            let (contest, tasks) = (contest.clone(), tasks.clone());
            move |seating: &Seating, index: usize| {
                let began = Instant::now();
                let (game, moves) = play_one(seating, &contest, &entrants, &tasks[index])?;
                Ok((game, moves, began.elapsed()))
            }
        };
        let mut save = |games: &mut Vec<NewGame>| -> Result<()> {
            store.add(games)?;
            games
                .drain(..)
                .for_each(|game| summaries.insert(game.key, game.stored));
            Ok(())
        };
        let mut pace = Pace {
            busy: Duration::ZERO,
            thinking: vec![Duration::ZERO; entries.len()],
        };
        let (mut unsaved, mut saved, mut done) = (Vec::new(), Instant::now(), 0);
        let mut advance = env.console.progress(tasks.len(), "game");
        let options = RunOptions::new(contest.settings.limits, OUTPUT_CAP)?;
        let outcome = isolation::run(&options, env.jobs(), tasks.len(), work, |finished| {
            advance(finished.len());
            done += finished.len();
            for (index, (game, moves, took)) in finished {
                let seats = contest.seats(&tasks[index].bout, tasks[index].game);
                for ((entry, _), part) in seats.zip(&game.stored.summary.parts) {
                    pace.thinking[entry] += Duration::from_micros(part.thinking_us);
                }
                pace.busy += took;
                self.work.games_played += 1;
                self.work.moves += moves;
                unsaved.push(game);
            }
            if !unsaved.is_empty() && saved.elapsed() >= SAVE_INTERVAL {
                save(&mut unsaved)?;
                saved = Instant::now();
            }
            if !self.has_named_the_slow
                && let Some(note) = pace.complaint(entries, done == tasks.len())
            {
                env.console.note(&note);
                self.has_named_the_slow = true;
            }
            Ok(())
        });
        // What was finished before a failure is worth keeping too.
        outcome.and(save(&mut unsaved))
    }

    fn tasks(&self, contest: &Contest, bouts: &[Bout], summaries: &Summaries) -> Vec<Task> {
        let mut tasks = Vec::new();
        for bout in bouts {
            let mut shared = None;
            for game in 0..contest.games_per_bout() {
                let is_retried = |summary: &Summary| {
                    let mut seats = contest.seats(bout, game).zip(&summary.parts);
                    let entries = &contest.manifest.entries;
                    seats.any(|((entry, role), part)| deserves_retry(&entries[entry], role, part))
                };
                let attempt = match summaries.get(contest.key(bout, game)) {
                    None => 0,
                    Some(old) if self.retry_forfeits && is_retried(&old.summary) => old.attempt + 1,
                    Some(_) => continue,
                };
                let bout = Arc::clone(shared.get_or_insert_with(|| Arc::new(bout.clone())));
                tasks.push(Task {
                    bout,
                    game,
                    attempt,
                });
            }
        }
        // In a random order the games so far are a fair sample of the rest, so the estimate is honest.
        seeds::shuffle(&mut tasks, &mut seeds::generator(0, "order of play", &[]));
        tasks
    }
}

/// Whether the machine could have had a hand in a player's forfeit.
fn deserves_retry(entry: &Entry, role: Role, part: &Part) -> bool {
    match part.forfeit.as_ref().map(|forfeit| forfeit.kind) {
        Some(ForfeitKind::Timeout | ForfeitKind::Crash) => true,
        // There was a library, so it failed as it was loaded, and not as it was built or read.
        Some(ForfeitKind::Load) => entry.file(role).is_some_and(|file| file.library.is_ok()),
        _ => false,
    }
}

/// The game as it is stored, and its number of moves.
fn play_one(
    seating: &Seating,
    contest: &Contest,
    entrants: &[Vec<Entrant>],
    task: &Task,
) -> Result<(NewGame, usize)> {
    let (rules, bout, roles) = (&contest.settings.game, &*task.bout, contest.game.seats);
    let seats = contest.seats(bout, task.game).enumerate();
    let own = seats.map(|(seat, (entry, _))| entrants[entry][seat % roles.len()].clone());
    let fillers = (0..bout.fillers).filter_map(|_| rules.house(House::Plain, roles[0]));
    let seated: Vec<Entrant> = own.chain(fillers).collect();
    let played = rules.play(seating, &seated, bout.seed, 1)?;
    let players = seated[..bout.players.len()].iter();
    let players = players.filter_map(|one| played.player(&one.name, one.role));
    let summary = Summary {
        out_of: played.out_of(),
        parts: players.map(|player| Part::from(&player)).collect(),
    };
    let game = NewGame {
        key: contest.key(bout, task.game),
        stored: Stored {
            attempt: task.attempt,
            summary,
        },
        detail: played.detail(),
    };
    Ok((game, played.moves()))
}
