//! Plays whatever a run still lacks, and stores each result soon after it is known.

use super::enrol::KNOWN_GOOD;
use super::pace::Pace;
use super::store::NewGame;
use super::tasks::{self, Task};
use super::{Bout, Contest, Environment, Libraries, Out, Playoff, Results, Store, Summaries};
use crate::base::error::{Error, Result};
use crate::game::Contestant;
use crate::seats::isolation::{self, RunOptions, Seating};
use crate::seats::{Forfeit, ForfeitKind, Role};
use crate::{languages, text};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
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
    /// Spent in playing.
    pub time: Duration,
}

pub struct Runner<'a> {
    pub env: &'a Environment,
    retry_forfeits: bool,
    /// Where the run's libraries may be.
    folders: Vec<Out>,
    /// Found when a game is first to be played. More rounds have the same.
    entrants: OnceCell<Vec<Contestant>>,
    work: Work,
    /// How many games it is expected to have played in the end.
    expected: usize,
    /// From its first game on.
    progress: Option<Box<dyn FnMut(usize, usize)>>,
    pace: Arc<Mutex<Pace>>,
    /// Whether a plugin that is known to be good has been tried here.
    has_tried_loading: bool,
}

/// Games to play, and all that a worker needs for them.
struct Batch {
    contest: Arc<Contest>,
    entrants: Vec<Contestant>,
    tasks: Vec<Task>,
    /// Whether a slow player's games are left for later.
    puts_off: bool,
}

impl<'a> Runner<'a> {
    /// Libraries are looked for in `--out`, and then `elsewhere`.
    pub fn new(env: &'a Environment, retry_forfeits: bool, elsewhere: &[Out]) -> Self {
        let folders = std::iter::once(&env.out).chain(elsewhere);
        Self {
            env,
            retry_forfeits,
            folders: folders.cloned().collect(),
            entrants: OnceCell::new(),
            work: Work::default(),
            expected: 0,
            progress: None,
            pace: Arc::default(),
            has_tried_loading: false,
        }
    }

    /// So many more games are likely to be played, in any number of calls.
    pub fn expect(&mut self, games: usize) {
        self.expected = self.work.games_played + games;
    }

    /// How long those would take, once it has played any.
    pub fn time_left(&self) -> Option<Duration> {
        let each = self.work.time.checked_div(self.work.games_played as u32)?;
        Some(each.mul_f64(self.expected.saturating_sub(self.work.games_played) as f64))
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
        self.expect(0);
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
        let tasks = self.tasks(contest, bouts, summaries)?;
        if tasks.is_empty() {
            return Ok(());
        }
        let (entrants, began) = (self.entrants(contest)?.clone(), Instant::now());
        let batch = |tasks, puts_off| Batch {
            contest: contest.clone(),
            entrants: entrants.clone(),
            tasks,
            puts_off,
        };
        let count = tasks.len();
        self.expected = self.expected.max(self.work.games_played + count);
        let left = self.play_batch(batch(tasks, true), store, summaries)?;
        if (1..count).contains(&left.len()) {
            self.env.console.note(&format!(
                "Everyone else's games are done, and kept. Now for {} of {}.",
                text::count(left.len(), "game"),
                text::some_of(&lock(&self.pace).names())
            ));
        }
        self.play_batch(batch(left, false), store, summaries)?;
        self.work.time += began.elapsed();
        Ok(())
    }

    fn libraries(&self, contest: &Contest) -> Libraries<'_> {
        Libraries {
            folders: &self.folders,
            builder: self.env.builder(contest.game),
        }
    }

    fn entrants(&self, contest: &Contest) -> Result<&Vec<Contestant>> {
        if let Some(found) = self.entrants.get() {
            return Ok(found);
        }
        let found = self.libraries(contest).entrants(contest)?;
        if let Some(own) = contest.settings.game.as_own() {
            own.prove(contest.settings.limits, contest.manifest.seed)?;
        }
        Ok(self.entrants.get_or_init(|| found))
    }

    fn tasks(&self, contest: &Contest, bouts: &[Bout], summaries: &Summaries) -> Result<Vec<Task>> {
        let mut loads_now = BTreeMap::new();
        let is_retried = |entry: usize, role, forfeit: &Forfeit| {
            if self.retry_forfeits {
                return Ok(
                    matches!(forfeit.kind, ForfeitKind::Timeout | ForfeitKind::Crash)
                        || failed_as_it_loaded(contest, entry, role, forfeit),
                );
            }
            // Playing them would move the grades that a freeze has fixed.
            if contest.manifest.frozen || !isolation::was_not_opened(forfeit) {
                return Ok(false);
            }
            Ok(match loads_now.entry((entry, role)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(self.loads_now(contest, entry, role)?),
            })
        };
        tasks::due(contest, bouts, summaries, is_retried)
    }

    /// Whether a library that an earlier run could not open does so here.
    fn loads_now(&self, contest: &Contest, entry: usize, role: Role) -> Result<bool> {
        let seat = contest.game.seats.iter().position(|&seat| seat == role);
        let entrant = self.entrants(contest)?[entry][seat.unwrap_or(0)].clone();
        let options = RunOptions::new(contest.settings.limits, 0)?;
        let fault = isolation::run_one(&options, move |seating| seating.load_fault(&entrant))?;
        if fault.is_none() {
            let name = contest.name(entry);
            self.env.console.note(&format!(
                "{name}'s {role} loads now, so the games that it forfeited for that are played again."
            ));
        }
        Ok(fault.is_none())
    }

    /// Returns the games that were put off.
    fn play_batch(
        &mut self,
        batch: Batch,
        store: &mut Store,
        summaries: &mut Summaries,
    ) -> Result<Vec<Task>> {
        if batch.tasks.is_empty() {
            return Ok(Vec::new());
        }
        let (batch, env) = (Arc::new(batch), self.env);
        let (options, work) = (self.options(&batch)?, {
            let (batch, pace) = (batch.clone(), self.pace.clone());
            move |seating: &Seating, index: usize| batch.play(seating, index, &pace)
        });
        let mut save = |games: &mut Vec<NewGame>| -> Result<()> {
            store.add(games)?;
            games
                .drain(..)
                .for_each(|game| summaries.insert(game.key, game.stored));
            Ok(())
        };
        let (mut unsaved, mut saved, mut left) = (Vec::new(), Instant::now(), Vec::new());
        let mut advance = self
            .progress
            .take()
            .unwrap_or_else(|| env.console.open_progress("game"));
        let outcome = isolation::run(&options, env.jobs(), batch.tasks.len(), work, |finished| {
            let played = finished.iter().filter(|one| one.1.is_some());
            advance(played.count(), self.expected);
            for (index, played) in finished {
                let task = &batch.tasks[index];
                match played {
                    Some((game, moves)) => {
                        self.accept(&batch.contest, task, &game, &options)?;
                        self.work.games_played += 1;
                        self.work.moves += moves;
                        unsaved.push(game);
                    }
                    None => left.push(task.clone()),
                }
            }
            if !unsaved.is_empty() && saved.elapsed() >= SAVE_INTERVAL {
                save(&mut unsaved)?;
                saved = Instant::now();
            }
            self.name_the_slow(&batch);
            Ok(())
        });
        self.progress = Some(advance);
        // What was finished before a failure is worth keeping too.
        outcome.and(save(&mut unsaved)).map(|()| left)
    }

    fn options(&self, batch: &Batch) -> Result<RunOptions> {
        let settings = &batch.contest.settings;
        let mut options = RunOptions::new(settings.limits, OUTPUT_CAP)?;
        let (pace, steps) = (self.pace.clone(), settings.game.steps());
        if batch.puts_off {
            options.on_slow_call = Some(Arc::new(move |spending| {
                if lock(&pace).is_too_slow(spending, steps) {
                    return Err(Error::Failed("this game has been put off".into()));
                }
                Ok(())
            }));
        }
        Ok(options)
    }

    /// Learns from a finished game, and fails if its result may be the machine's doing.
    fn accept(
        &mut self,
        contest: &Contest,
        task: &Task,
        game: &NewGame,
        options: &RunOptions,
    ) -> Result<()> {
        let parts = || task.seats(contest).zip(&game.stored.summary.parts);
        lock(&self.pace).finished(parts().map(|((at, role), part)| (contest.name(at), role, part)));
        let has_failed = parts().any(|((entry, role), part)| {
            let forfeit = part.forfeit.as_deref();
            forfeit.is_some_and(|forfeit| failed_as_it_loaded(contest, entry, role, forfeit))
        });
        if !has_failed || std::mem::replace(&mut self.has_tried_loading, true) {
            return Ok(());
        }
        let libraries = self.libraries(contest);
        let kept = libraries.hosts_own(&contest.manifest, &KNOWN_GOOD);
        let kept = kept.map(|path| languages::program(&KNOWN_GOOD, path));
        let known_good =
            kept.or_else(|| Some(libraries.builder.known_good(languages::USUAL)?.program));
        known_good.map_or(Ok(()), |program| {
            isolation::require_loading(options, program)
        })
    }

    fn name_the_slow(&self, Batch { contest, tasks, .. }: &Batch) {
        let news = lock(&self.pace).news();
        for slow in news {
            let is_it = |(entry, role)| (contest.name(entry), role) == (&slow.name, slow.role);
            let games = tasks.iter().filter(|task| task.seats(contest).any(is_it));
            let note = slow.note(games.count(), self.env.jobs());
            self.env.console.note(&note);
        }
    }
}

impl Batch {
    /// `None` for a game that is put off.
    fn play(
        &self,
        seating: &Seating,
        index: usize,
        pace: &Mutex<Pace>,
    ) -> Result<Option<(NewGame, usize)>> {
        let (contest, task) = (&*self.contest, &self.tasks[index]);
        let is_slow = |(entry, role)| lock(pace).is_slow(contest.name(entry), role);
        let is_put_off = || self.puts_off && task.seats(contest).any(is_slow);
        if is_put_off() {
            return Ok(None);
        }
        match task.play(seating, contest, &self.entrants) {
            // A fault of any other kind comes back when the game is played later.
            Err(_) if is_put_off() => Ok(None),
            played => played.map(Some),
        }
    }
}

fn lock(pace: &Mutex<Pace>) -> MutexGuard<'_, Pace> {
    pace.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether there was a library, so that it failed as it was loaded, and not as it was built or read.
fn failed_as_it_loaded(contest: &Contest, entry: usize, role: Role, forfeit: &Forfeit) -> bool {
    let file = contest.manifest.entries[entry].file(role);
    forfeit.kind == ForfeitKind::Load && file.is_some_and(|file| file.library.is_ok())
}
