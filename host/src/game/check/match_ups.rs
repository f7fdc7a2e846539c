//! The check of a game of match-ups: both sides play every built-in opponent under varied rules, to
//! look for forfeits.

use super::varies;
use crate::base::error::Result;
use crate::base::seeds;
use crate::base::stats::Sample;
use crate::game::match_up::{Leg, MatchUp, Tally};
use crate::game::{
    Check, CheckName, Checking, Commands, Contestant, Forfeits, Game, Given, Info, Played, Player,
};
use crate::seats::isolation::{self, Entrant, Seating};
use crate::seats::{ForfeitKind, House, Role, Side, slow_loading, when};
use crate::{submissions, text};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// A role plays no further game once it has thought for this long, or timed out this often.
const BUDGET: Duration = Duration::from_secs(30);
const TIMEOUTS: u32 = 2;

/// How many of a role's games are played again, unless it has thought for so long in them.
const REPEATS: usize = 10;
const REPEAT_BUDGET: Duration = Duration::from_secs(3);

/// The match-ups against each of [`House::ALL`]: under the course's rules, and under each variant.
const USUAL_TRIALS: [u32; 3] = [100, 30, 3];
const VARIED_TRIALS: [u32; 3] = [5, 2, 0];

/// One match-up, which a command can repeat.
#[derive(Clone)]
struct Trial {
    game: Arc<dyn Game>,
    commands: Commands,
    /// Whether the rules are the course's own.
    usual: bool,
    house: House,
    opponent: Contestant,
    seed: u64,
}

/// Each of `variants` is one setting that changes the rules into others worth trying. `houses` are the
/// opponents.
pub fn check(
    game: Arc<dyn Game>,
    variants: &Given,
    houses: &[House],
    checking: &Checking,
    entrants: &[Entrant],
) -> Result<Vec<Check>> {
    let (info, trials) = (game.info(), trials(&game, variants, houses, checking));
    let own = |role: Role| entrants.iter().find(|one| one.role == role).cloned();
    let student = Student {
        entrants: info
            .seats
            .iter()
            .map(|&role| own(role).unwrap_or_else(|| submissions::missing("", role, None)))
            .collect(),
        allowances: [0, 1].map(|side| Mutex::new(own(info.seats[side]).map(|_| Allowance::FULL))),
    };
    let (shared, own_entrants) = (trials.clone(), student.entrants.clone());
    let work = move |seating: &Seating, index: usize| {
        let [first, second] = Side::BOTH.map(|side| student.play(seating, &shared[index], side));
        Ok([first?, second?])
    };
    let games = isolation::run_all(&checking.options, checking.jobs, trials.len(), work)?;
    let mut checks = Vec::new();
    for side in Side::BOTH {
        if own(info.seats[side as usize]).is_none() {
            continue;
        }
        let log = Log {
            info,
            side,
            trials: &trials,
            games: &games,
        };
        checks.extend(log.forfeits());
        checks.extend(log.slowest(checking.options.limits.move_time));
        checks.extend(log.against_house());
        checks.extend(log.repeats(&own_entrants, checking)?);
    }
    Ok(checks)
}

struct Student {
    entrants: Contestant,
    /// For each side. `None` once it is used up, and for a role that is not there.
    allowances: [Mutex<Option<Allowance>>; 2],
}

/// What a role may still use up before it plays no further game.
#[derive(Clone, Copy)]
struct Allowance {
    thinking: Duration,
    timeouts: u32,
}

impl Allowance {
    const FULL: Self = Self {
        thinking: BUDGET,
        timeouts: TIMEOUTS,
    };

    fn after(self, player: &Player) -> Option<Self> {
        let timed_out = player
            .forfeit
            .is_some_and(|one| one.kind == ForfeitKind::Timeout);
        let thinking = self.thinking.checked_sub(player.conduct.thinking())?;
        let timeouts = self.timeouts - u32::from(timed_out);
        (timeouts > 0).then_some(Self { thinking, timeouts })
    }
}

impl Student {
    fn play(
        &self,
        seating: &Seating,
        trial: &Trial,
        side: Side,
    ) -> Result<Option<Box<dyn Played>>> {
        let allowance = || {
            self.allowances[side]
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if allowance().is_none() {
            return Ok(None);
        }
        let players = [&self.entrants, &trial.opponent];
        let played = trial
            .game
            .play_game(seating, &players, side as usize, trial.seed, 1)?;
        let mut left = allowance();
        *left = left.and_then(|left| left.after(&played.players()[side as usize]));
        Ok(Some(played))
    }
}

/// One of every kind first, so that a slow strategy meets them all before its time is up.
fn trials(
    usual: &Arc<dyn Game>,
    variants: &Given,
    houses: &[House],
    checking: &Checking,
) -> Vec<Trial> {
    let mut rules = vec![(usual.clone(), checking.commands.clone(), USUAL_TRIALS)];
    for variant in variants {
        let game = usual.with(std::slice::from_ref(variant), Path::new(""));
        let game = game.expect("a game's own variants are valid");
        let commands = checking
            .commands
            .varied(variant, &usual.flags(), &game.flags());
        rules.push((game, commands, VARIED_TRIALS));
    }
    let mut trials = Vec::new();
    for turn in 0..USUAL_TRIALS[0] {
        for (game, commands, counts) in &rules {
            let due = |&house: &House| turn < counts[house as usize];
            for house in houses.iter().copied().filter(due) {
                let Some(opponent) = game.contestant(house) else {
                    continue;
                };
                let number = (trials.len() as u32).to_le_bytes();
                trials.push(Trial {
                    game: game.clone(),
                    commands: commands.clone(),
                    usual: Arc::ptr_eq(game, usual),
                    house,
                    opponent,
                    seed: seeds::derive(checking.seed, "check", &[&number]),
                });
            }
        }
    }
    trials
}

/// What happened to the student on one side.
struct Log<'a> {
    info: &'a Info,
    side: Side,
    trials: &'a [Trial],
    /// For each trial, the game in which the student had each side.
    games: &'a [[Option<Box<dyn Played>>; 2]],
}

impl<'a> Log<'a> {
    fn each(&self) -> impl Iterator<Item = (&'a Trial, &'a dyn Played, Player<'a>)> + use<'a> {
        let (side, all) = (self.side, self.trials.iter().zip(self.games));
        all.filter_map(move |(trial, games)| {
            let played = games[side].as_deref()?;
            Some((trial, played, played.players()[side as usize]))
        })
    }

    fn check(&self, name: impl Into<CheckName>, outcome: Result<String, String>) -> Check {
        let role = self.info.seats[self.side as usize];
        let side = self.info.side(self.side as usize);
        let name = match name.into() {
            name if side == role.name() => name,
            CheckName::Measurement(name) => {
                CheckName::Measurement(format!("{name}, on the {side}"))
            }
            name => CheckName::Rule(format!("{name}, on the {side}")),
        };
        Check::new(role, name, outcome)
    }

    fn command(&self, trial: &Trial, student: Player) -> String {
        let names = [student.name, trial.house.name()];
        trial.commands.bout(self.info, &names, true, trial.seed)
    }

    /// Each kind of forfeit once, or that there was none.
    fn forfeits(&self) -> Vec<Check> {
        let all = Vec::from_iter(self.each());
        let mut forfeits = Forfeits::default();
        for (number, (_, played, _)) in (0..).zip(&all) {
            forfeits.add(*played, number, ());
        }
        let games = text::count(all.len(), "game");
        let mut checks = Vec::new();
        for (kind, group) in forfeits.groups() {
            let (trial, played, student) = all[group.round as usize];
            let mut lines = vec![format!(
                "expected no forfeit, and saw {} in {games}. The first:",
                group.count
            )];
            lines.extend(student.explanation().into_iter().chain(played.picture()));
            lines.push(format!(
                "To play it again: {}",
                self.command(trial, student)
            ));
            checks.push(self.check(&*format!("no {kind}"), Err(lines.join("\n"))));
        }
        if checks.is_empty() {
            let cut = format!(" (all that fit in {} of thinking)", text::duration(BUDGET));
            let cut = if all.len() < self.trials.len() {
                &cut
            } else {
                ""
            };
            let place = self.info.place;
            let message =
                format!("It finished {games}{cut} on varied {place}s against the house players.");
            checks.push(self.check("no forfeits", Ok(message)));
        }
        checks
    }

    fn slowest(&self, limit: Option<Duration>) -> Option<Check> {
        let (trial, _, student) = self.each().max_by_key(|game| game.2.conduct.slowest_us)?;
        let (time, step) = (student.conduct.slowest(), student.conduct.slowest_step);
        let allowed = limit.map(|limit| format!(", of the {} allowed", text::duration(limit)));
        let mut message = format!(
            "{} {}{}.",
            text::duration(time),
            when(step),
            allowed.unwrap_or_default()
        );
        if limit.is_some_and(|limit| time > limit / 2) {
            message += " The grading machine may be slower than this one: ";
            message += &self.command(trial, student);
        }
        if let Some(time) = slow_loading(student.conduct.loading_us) {
            let time = text::duration(time);
            message += &format!("\nLoading it took {time}, which counts towards --game-time.");
        }
        let within = limit.is_none_or(|limit| time <= limit);
        let outcome = if within { Ok(message) } else { Err(message) };
        Some(self.check(CheckName::Measurement("slowest move".into()), outcome))
    }

    /// Plays its first few games again. Not repeating is no fault.
    fn repeats(&self, student: &Contestant, checking: &Checking) -> Result<Option<Check>> {
        let is_timely = |player: &Player| {
            player
                .forfeit
                .is_none_or(|one| one.kind != ForfeitKind::Timeout)
        };
        let (mut thinking, mut count) = (Duration::ZERO, 0);
        for (trial, played, own) in self.each().filter(|game| is_timely(&game.2)).take(REPEATS) {
            let (again, student, side) = (trial.clone(), student.clone(), self.side as usize);
            let digest = isolation::run_one(&checking.options, move |seating| {
                let players = [&student, &again.opponent];
                Ok(again
                    .game
                    .play_game(seating, &players, side, again.seed, 1)?
                    .digest())
            })?;
            count += 1;
            if digest != played.digest() {
                return Ok(Some(self.check(
                    CheckName::repeats(),
                    Ok(varies(&self.command(trial, own))),
                )));
            }
            thinking += own.conduct.thinking();
            if thinking > REPEAT_BUDGET {
                break;
            }
        }
        let message = format!(
            "It played {} again, move for move.",
            text::count(count, "game")
        );
        Ok((count > 0).then(|| self.check(CheckName::repeats(), Ok(message))))
    }

    /// How it does against `house` under the course's own rules. Losing is no fault.
    fn against_house(&self) -> Option<Check> {
        let mut scores = Sample::default();
        let mut out_of = Sample::default();
        let mut tally = Tally::default();
        for (trial, games) in self.trials.iter().zip(self.games) {
            if !trial.usual || trial.house != House::Plain {
                continue;
            }
            let legs = games.each_ref().map(|game| game.as_deref().map(Leg::of));
            if let Some(own) = legs[self.side] {
                scores.add(own.counted(self.side));
                out_of.add(own.out_of as i64);
            }
            if let [Some(first), Some(second)] = legs {
                tally.add(MatchUp([first, second]), 0);
            }
        }
        let (words, side) = (self.info.match_ups()?, self.side as usize);
        let share = scores.estimate()?.mapped(|mean| words.share(side, mean));
        let verb = if words.is_loss(side) {
            "loses"
        } else {
            words.scores
        };
        let mut message = format!(
            "It {verb} {} of {:.1} {}s on average.",
            share.plus_minus(),
            out_of.mean().value,
            words.unit
        );
        if self.side == Side::Second && tally.count() > 0 {
            let both = match self.info.competing() {
                [first, _] => format!("With the {first}"),
                _ => "Over both sides".into(),
            };
            message += &format!(" {both} it {tally} match-ups.");
        }
        Some(self.check(CheckName::Measurement("against house".into()), Ok(message)))
    }
}
