//! Plays an Offense and a Defense on many forests against every kind of opponent, looking for forfeits.

use super::{Check, Ground};
use crate::error::Result;
use crate::games::fire::{self, Forest, Outcome, Played, Rules};
use crate::games::{ForfeitKind, House, Side, seeds};
use crate::isolation::{self, Entrant, Table};
use crate::stats::Sample;
use crate::text;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

/// A role plays no further game once it has thought for this long, or timed out this often.
const BUDGET: Duration = Duration::from_secs(30);
const TIMEOUTS: u32 = 2;

/// One match-up, which `host play` can repeat.
#[derive(Clone, Copy)]
struct Trial {
    rules: Rules,
    opponent: House,
    seed: u64,
}

/// The games of a trial in which the student had the Offense, and the Defense.
type Games = [Option<Played>; 2];

/// `own` holds the student's Offense and Defense, where they load.
pub fn check(
    ground: &Ground,
    own: [Option<Entrant>; 2],
    seed: u64,
    jobs: usize,
) -> Result<Vec<Check>> {
    let sides: Vec<Side> = Side::BOTH
        .into_iter()
        .filter(|&side| own[side as usize].is_some())
        .collect();
    let trials = trials(ground.settings.fire, seed);
    let mut games: Vec<Games> = vec![[None, None]; trials.len()];
    let work = {
        let (trials, used) = (trials.clone(), Mutex::new([(Duration::ZERO, 0); 2]));
        move |table: &Table, index: usize| -> Result<Games> {
            let play = |side: Side| {
                let may_go_on = used.lock().is_ok_and(|used| {
                    used[side as usize].0 < BUDGET && used[side as usize].1 < TIMEOUTS
                });
                let Some(student) = own[side as usize].as_ref().filter(|_| may_go_on) else {
                    return Ok(None);
                };
                let played = play(table, &trials[index], student, side)?;
                if let Ok(mut used) = used.lock() {
                    let (time, timeouts) = &mut used[side as usize];
                    *time += played.conduct[side as usize].thinking();
                    *timeouts += u32::from(
                        played
                            .game
                            .forfeit(side)
                            .is_some_and(|forfeit| forfeit.kind == ForfeitKind::Timeout),
                    );
                }
                Ok(Some(played))
            };
            Ok([play(Side::Offense)?, play(Side::Defense)?])
        }
    };
    isolation::run(&ground.arena, jobs, trials.len(), work, |finished| {
        finished
            .into_iter()
            .for_each(|(index, played)| games[index] = played);
        Ok(())
    })?;

    let log = Log {
        ground,
        trials: &trials,
        games: &games,
    };
    Ok(sides
        .into_iter()
        .flat_map(|side| {
            [
                log.forfeits(side),
                log.slowest(side).into_iter().collect(),
                log.record(side).into_iter().collect(),
            ]
        })
        .flatten()
        .collect())
}

fn play(table: &Table, trial: &Trial, student: &Entrant, side: Side) -> Result<Played> {
    let house = Entrant::house(trial.opponent, side.other().role());
    table.fire(
        &trial.rules,
        trial.seed,
        1,
        if side == Side::Offense {
            [student, &house]
        } else {
            [&house, student]
        },
    )
}

/// One of every kind first, so that a slow strategy meets them all before its time is up.
fn trials(course: Rules, seed: u64) -> Vec<Trial> {
    let others = Forest::PRESETS
        .map(|preset| preset.1)
        .into_iter()
        .chain([0.15, 0.85, 0.0].map(Forest::Random));
    let mut kinds: Vec<(Forest, House, u32)> = vec![
        (course.forest, House::Plain, 100),
        (course.forest, House::Medium, 30),
        (course.forest, House::Hard, 3),
    ];
    kinds.extend(
        others
            .filter(|&forest| forest != course.forest)
            .flat_map(|forest| [(forest, House::Plain, 5), (forest, House::Medium, 2)]),
    );
    let each = (0..100).flat_map(|turn| kinds.iter().filter(move |kind| turn < kind.2));
    let trial = |(number, &(forest, opponent, _)): (u32, _)| Trial {
        rules: Rules { forest, ..course },
        opponent,
        seed: seeds::derive(seed, "check", &[&number.to_le_bytes()]),
    };
    (0..).zip(each).map(trial).collect()
}

struct Log<'a> {
    ground: &'a Ground,
    trials: &'a [Trial],
    games: &'a [Games],
}

impl Log<'_> {
    fn of(&self, side: Side) -> impl Iterator<Item = (&Trial, &Played)> {
        self.trials
            .iter()
            .zip(self.games)
            .filter_map(move |(trial, games)| Some((trial, games[side as usize].as_ref()?)))
    }

    fn command(&self, trial: &Trial, played: &Played, side: Side) -> String {
        let commands = self
            .ground
            .commands
            .on_forest(&self.ground.settings, trial.rules.forest);
        commands.play(
            [&played.players[side as usize], trial.opponent.name()],
            trial.seed,
            1,
        )
    }

    /// Each kind of forfeit once, or that there was none.
    fn forfeits(&self, side: Side) -> Vec<Check> {
        let mut kinds = BTreeMap::new();
        for (trial, played) in self.of(side) {
            if let Some(forfeit) = played.game.forfeit(side) {
                kinds
                    .entry(forfeit.kind)
                    .or_insert((0, trial, played, forfeit))
                    .0 += 1;
            }
        }
        let count = self.of(side).count();
        let games = text::count(count, "game");
        if kinds.is_empty() {
            let cut = if count < self.trials.len() {
                format!(" (all that fit in {} of thinking)", text::duration(BUDGET))
            } else {
                String::new()
            };
            return vec![Check::new(
                side.role(),
                "no forfeits",
                Ok(format!(
                    "It finished {games}{cut} on varied forests against the house players."
                )),
            )];
        }
        let failure = |(kind, (times, trial, played, forfeit)): (
            ForfeitKind,
            (u32, &Trial, &Played, &crate::games::Forfeit),
        )| {
            let board = if forfeit.step > 0 {
                format!("\n{}", played.game.board)
            } else {
                String::new()
            };
            let explanation = forfeit.explain(&played.players[side as usize], side.role());
            let message = format!(
                "expected no forfeit, and saw {times} in {games}. The first:\n{explanation}{board}\nTo play it again: {}",
                self.command(trial, played, side)
            );
            Check::new(side.role(), &format!("no {kind}"), Err(message))
        };
        kinds.into_iter().map(failure).collect()
    }

    fn slowest(&self, side: Side) -> Option<Check> {
        let (trial, played) = self
            .of(side)
            .max_by_key(|(_, played)| played.conduct[side as usize].slowest_us)?;
        let (conduct, limit) = (
            &played.conduct[side as usize],
            self.ground.settings.limits.move_time,
        );
        let mut message = format!(
            "{} at step {}",
            text::duration(conduct.slowest()),
            conduct.slowest_step
        );
        message += &limit.map_or(".".into(), |limit| {
            format!(", of the {} allowed.", text::duration(limit))
        });
        if limit.is_some_and(|limit| conduct.slowest() > limit / 2) {
            message += &format!(
                " The grading machine may be slower than this one: {}",
                self.command(trial, played, side)
            );
        }
        let within = limit.is_none_or(|limit| conduct.slowest() <= limit);
        Some(Check::new(
            side.role(),
            "slowest move",
            if within { Ok(message) } else { Err(message) },
        ))
    }

    /// How it does against `house` on the course's own forests. Losing is no fault.
    fn record(&self, side: Side) -> Option<Check> {
        let usual = |trial: &Trial| {
            trial.opponent == House::Plain && trial.rules == self.ground.settings.fire
        };
        let (mut burned, mut trees) = (Sample::default(), Sample::default());
        for (_, played) in self.of(side).filter(|(trial, _)| usual(trial)) {
            burned.add(played.game.tally().counted(side).into());
            trees.add(played.game.forest.len() as i64);
        }
        let verb = if side == Side::Offense {
            "burns"
        } else {
            "loses"
        };
        let mut message = format!(
            "It {verb} {} of {:.1} trees on average.",
            burned.mean().plus_minus(),
            trees.mean().value
        );

        let both = self
            .trials
            .iter()
            .zip(self.games)
            .filter(|(trial, _)| usual(trial));
        let outcomes: Vec<Outcome> = both
            .filter_map(|(_, [a, b])| {
                Some(fire::judge([a.as_ref()?.game.tally(), b.as_ref()?.game.tally()]).outcome)
            })
            .collect();
        if side == Side::Defense && !outcomes.is_empty() {
            let [wins, draws] = [Outcome::Win(0), Outcome::Draw].map(|wanted| {
                outcomes
                    .iter()
                    .filter(|&&outcome| outcome == wanted)
                    .count()
            });
            message += &format!(
                " With the Offense it won {wins}, drew {draws} and lost {} match-ups.",
                outcomes.len() - wins - draws
            );
        }
        (burned.count() > 0).then(|| Check::new(side.role(), "against house", Ok(message)))
    }
}
