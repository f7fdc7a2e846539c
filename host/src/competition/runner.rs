//! Plays whatever a run still lacks, and stores each result soon after it is known.

use super::store::{Row, fire_detail};
use super::summary::Stored;
use super::{Bout, Contest, Entry, Playoff, Results, Store, Summaries, Summary};
use crate::error::{Error, Result};
use crate::games::record::Record;
use crate::games::{Fault, ForfeitKind, HOUSE_VERSION, House, REFEREE_VERSION, Role, seeds};
use crate::isolation::{self, Arena, Entrant, Lineup, Table};
use crate::settings::GameKind;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How much of each plugin's output in a game is stored.
pub const OUTPUT_CAP: usize = 8 << 10;

/// The most work that `kill -9` can lose, besides the games in progress.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);

/// What one command has done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub games_played: usize,
    pub moves: u64,
}

/// How a batch of games is going.
pub struct Pace<'a> {
    pub done: usize,
    pub total: usize,
    /// The time that all workers together have spent on those games.
    pub busy: Duration,
    /// How much of it each entry spent thinking.
    pub thinking: &'a [Duration],
    pub entries: &'a [Entry],
}

pub struct Runner<'a> {
    pub arena: Arena,
    pub jobs: usize,
    /// Whether timeouts and crashes are played again.
    pub retry_forfeits: bool,
    /// Where the run's libraries may be.
    pub libraries: Vec<PathBuf>,
    /// Called a few times a second, and once when a batch is done.
    pub report: &'a mut dyn FnMut(&Pace),
    pub work: Work,
}

/// One game to play.
struct Task {
    bout: Bout,
    game: usize,
    attempt: u32,
}

impl Runner<'_> {
    /// Plays the schedule and then the playoff.
    pub fn complete(&mut self, contest: Contest, mut store: Store) -> Result<Results> {
        let contest = Arc::new(contest);
        let mut summaries = Summaries::default();
        self.play(&contest, &contest.bouts, &mut store, &mut summaries)?;
        let mut results = Results::new(contest, summaries, store)?;
        let mut seen = Vec::new();
        loop {
            let mut due: Vec<Bout> = results
                .playoff
                .iter()
                .flat_map(Playoff::bouts)
                .cloned()
                .collect();
            due.retain(|bout| !seen.contains(bout));
            if due.is_empty() {
                return Ok(results);
            }
            self.play(
                &results.contest,
                &due,
                &mut results.store,
                &mut results.summaries,
            )?;
            results.follow_playoff()?;
            seen.extend(due);
        }
    }

    /// Plays those games of these bouts that are in neither `summaries` nor the store, and adds them to both.
    pub(super) fn play(
        &mut self,
        contest: &Arc<Contest>,
        bouts: &[Bout],
        store: &mut Store,
        summaries: &mut Summaries,
    ) -> Result<()> {
        store.load(&contest.keys(bouts), summaries)?;
        let tasks = Arc::new(self.tasks(contest, bouts, summaries));
        if tasks.is_empty() {
            return Ok(());
        }
        let entrants = self.entrants(contest)?;
        let work = {
            let (contest, tasks) = (contest.clone(), tasks.clone());
            move |table: &Table, index: usize| {
                let began = Instant::now();
                play_one(table, &contest, &entrants, &tasks[index])
                    .map(|(row, moves)| (row, moves, began.elapsed()))
            }
        };

        let entries = &contest.manifest.entries;
        let (mut done, mut busy, mut thinking) =
            (0, Duration::ZERO, vec![Duration::ZERO; entries.len()]);
        let (mut unsaved, mut saved) = (Vec::new(), Instant::now());
        let mut save = |rows: &mut Vec<Row>| -> Result<()> {
            store.add(rows)?;
            rows.drain(..).for_each(
                |Row {
                     key,
                     attempt,
                     summary,
                     ..
                 }| summaries.insert(key, Stored { attempt, summary }),
            );
            Ok(())
        };
        let outcome = isolation::run(&self.arena, self.jobs, tasks.len(), work, |finished| {
            for (index, (row, moves, took)) in finished {
                for ((entry, _), part) in contest
                    .seats(&tasks[index].bout, tasks[index].game)
                    .zip(&row.summary.parts)
                {
                    thinking[entry] += Duration::from_micros(part.thinking_us);
                }
                (done, busy) = (done + 1, busy + took);
                self.work.games_played += 1;
                self.work.moves += moves;
                unsaved.push(row);
            }
            if !unsaved.is_empty() && saved.elapsed() >= SAVE_INTERVAL {
                save(&mut unsaved)?;
                saved = Instant::now();
            }
            (self.report)(&Pace {
                done,
                total: tasks.len(),
                busy,
                thinking: &thinking,
                entries,
            });
            Ok(())
        });
        // What was finished before a failure is worth keeping too.
        outcome.and(save(&mut unsaved))
    }

    fn tasks(&self, contest: &Contest, bouts: &[Bout], summaries: &Summaries) -> Vec<Task> {
        let mut tasks = Vec::new();
        for bout in bouts {
            for game in 0..contest.games_per_bout() {
                let attempt = match summaries.0.get(&contest.key(bout, game)) {
                    None => 0,
                    Some(stored) if self.retry_forfeits && deserves_retry(&stored.summary) => {
                        stored.attempt + 1
                    }
                    Some(_) => continue,
                };
                tasks.push(Task {
                    bout: bout.clone(),
                    game,
                    attempt,
                });
            }
        }
        // In a random order the games so far are a fair sample of the rest, so the estimate is honest.
        seeds::shuffle(&mut tasks, &mut seeds::generator(0, "order of play", &[]));
        tasks
    }

    /// For each entry, one for each role that competes.
    fn entrants(&self, contest: &Contest) -> Result<Vec<Vec<Entrant>>> {
        let format = &contest.manifest.format;
        if (format.referee_version, format.house_version) != (REFEREE_VERSION, HOUSE_VERSION) {
            return Err(Error::Failed("this run was started by another version of Matchbox. Finish it with that one, or run host compete afresh.".into()));
        }
        let of_entry = |entry: &Entry| {
            format
                .roles()
                .iter()
                .map(|&role| self.entrant(entry, role))
                .collect()
        };
        contest.manifest.entries.iter().map(of_entry).collect()
    }

    fn entrant(&self, entry: &Entry, role: Role) -> Result<Entrant> {
        let Some(file) = entry.file(role) else {
            return Ok(House::named(&entry.name).map_or_else(
                || Entrant::missing(&entry.name, role),
                |house| Entrant::house(house, role),
            ));
        };
        let library = match &file.library {
            Err(fault) => Err(abridge(fault, &entry.name)),
            Ok(name) => {
                let found = self
                    .libraries
                    .iter()
                    .map(|folder| folder.join(name))
                    .find(|path| path.is_file());
                Ok(found.and_then(|path| std::path::absolute(path).ok()).ok_or_else(|| {
                    Error::Failed(format!("the run's copy of {} (libraries/{name}) is gone. Run host compete again to restore it.", file.name))
                })?)
            }
        };
        Ok(Entrant::plugin(&entry.name, role, &file.name, library))
    }
}

/// A compiler's message quotes the source, and would be stored and published with every game. The
/// manifest keeps it once.
fn abridge(fault: &Fault, name: &str) -> Fault {
    match fault.message.split_once('\n') {
        Some((first, rest)) if rest.contains('\n') => Fault::new(
            fault.kind,
            format!("{first}\n`host show {name}` gives the compiler's message."),
        ),
        _ => fault.clone(),
    }
}

/// Whether the machine could have had a hand in it.
fn deserves_retry(summary: &Summary) -> bool {
    summary
        .parts
        .iter()
        .filter_map(|part| part.forfeit.as_deref())
        .any(|forfeit| match forfeit.kind {
            ForfeitKind::Timeout | ForfeitKind::Crash => true,
            ForfeitKind::Load => isolation::failed_while_loading(&forfeit.message),
            _ => false,
        })
}

/// The game's row, and its number of moves.
fn play_one(
    table: &Table,
    contest: &Contest,
    entrants: &[Vec<Entrant>],
    Task {
        bout,
        game,
        attempt,
    }: &Task,
) -> Result<(Row, u64)> {
    let (summary, moves, detail) = match contest.game() {
        GameKind::Fire => {
            let players = [
                &entrants[bout.players[*game]][0],
                &entrants[bout.players[1 - game]][1],
            ];
            let played = table.fire(&contest.settings.fire, bout.seed, 1, players)?;
            (
                Summary::of_game(&played),
                played.game.moves.len(),
                fire_detail(played),
            )
        }
        GameKind::Critters => {
            let fillers =
                std::iter::repeat_n(Entrant::house(House::Plain, Role::Wolf), bout.fillers);
            let wolves = bout
                .players
                .iter()
                .map(|&entry| entrants[entry][0].clone())
                .chain(fillers);
            let played = table.critters(&Lineup::new(
                &contest.settings.critters,
                bout.seed,
                wolves.collect(),
            )?)?;
            let summary = Summary::of_heat(
                &played,
                bout.players.iter().map(|&entry| contest.name(entry)),
            );
            let moves = played.game.tape.answers();
            (
                summary,
                moves,
                String::from_utf8_lossy(&Record::Critters(Box::new(played)).to_json()).into_owned(),
            )
        }
    };
    Ok((
        Row {
            key: contest.key(bout, *game),
            attempt: *attempt,
            summary,
            detail,
        },
        moves as u64,
    ))
}
