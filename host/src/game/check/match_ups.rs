//! The check of a game of match-ups: both sides play every built-in opponent under varied rules, to
//! look for forfeits.

use crate::base::error::Result;
use crate::base::seeds;
use crate::base::stats::Sample;
use crate::game::match_up::{MatchUp, Outcome, Tally};
use crate::game::{Check, CheckName, Checking, Commands, Game, Given, Info, Played, Player};
use crate::seats::isolation::{self, Entrant, Seating};
use crate::seats::{ForfeitKind, House, Side, slow_loading};
use crate::text;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A role plays no further game once it has thought for this long, or timed out this often.
const BUDGET: Duration = Duration::from_secs(30);
const TIMEOUTS: u32 = 2;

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
    opponent: House,
    seed: u64,
}

/// Each of `variants` is one setting that changes the rules into others worth trying.
pub fn check(
    game: Arc<dyn Game>,
    variants: &Given,
    checking: &Checking,
    entrants: &[Entrant],
) -> Result<Vec<Check>> {
    let (info, trials) = (game.info(), trials(&game, variants, checking));
    let own = [0, 1].map(|side| {
        entrants
            .iter()
            .find(|one| one.role == info.seats[side])
            .cloned()
    });
    let sides = Side::BOTH.into_iter().filter(|&side| own[side].is_some());
    let sides: Vec<Side> = sides.collect();
    let (shared, used) = (
        trials.clone(),
        [(); 2].map(|()| Mutex::new((Duration::ZERO, 0))),
    );
    let work = move |seating: &Seating, index: usize| {
        let trial = &shared[index];
        let [first, second] = Side::BOTH.map(|side| -> Result<_> {
            let may_go_on = used[side]
                .lock()
                .is_ok_and(|used| used.0 < BUDGET && used.1 < TIMEOUTS);
            let house = trial
                .game
                .house(trial.opponent, info.seats[side.other() as usize]);
            let (true, Some(student), Some(house)) = (may_go_on, own[side].clone(), house) else {
                return Ok(None);
            };
            let mut seats = [student, house];
            seats.rotate_left(side as usize);
            let played = trial.game.play(seating, &seats, trial.seed, 1)?;
            let player = played.players()[side as usize];
            if let Ok(mut used) = used[side].lock() {
                used.0 += player.conduct.thinking();
                used.1 += u32::from(
                    player
                        .forfeit
                        .is_some_and(|one| one.kind == ForfeitKind::Timeout),
                );
            }
            Ok(Some(played))
        });
        Ok([first?, second?])
    };
    let games = isolation::run_all(&checking.options, checking.jobs, trials.len(), work)?;
    let checks = sides.into_iter().flat_map(|side| {
        let log = Log {
            info,
            side,
            trials: &trials,
            games: &games,
        };
        let measured = log.slowest(checking.options.limits.move_time);
        log.forfeits()
            .into_iter()
            .chain(measured)
            .chain(log.against_house())
    });
    Ok(checks.collect())
}

/// One of every kind first, so that a slow strategy meets them all before its time is up.
fn trials(usual: &Arc<dyn Game>, variants: &Given, checking: &Checking) -> Vec<Trial> {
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
            let due = |&house: &House| turn < counts[house as usize] && game.has(house);
            for opponent in House::ALL.into_iter().filter(due) {
                let number = (trials.len() as u32).to_le_bytes();
                trials.push(Trial {
                    game: game.clone(),
                    commands: commands.clone(),
                    usual: Arc::ptr_eq(game, usual),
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
        let (role, side) = (
            self.info.seats[self.side as usize],
            self.info.side(self.side as usize),
        );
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
        let names = [student.name, trial.opponent.name()];
        trial.commands.bout(self.info, &names, true, trial.seed)
    }

    /// Each kind of forfeit once, or that there was none.
    fn forfeits(&self) -> Vec<Check> {
        let mut kinds = BTreeMap::new();
        for game in self.each() {
            if let Some(forfeit) = game.2.forfeit {
                kinds.entry(forfeit.kind).or_insert((0, game)).0 += 1;
            }
        }
        let count = self.each().count();
        let (games, place) = (text::count(count, "game"), self.info.place);
        if kinds.is_empty() {
            let cut = format!(" (all that fit in {} of thinking)", text::duration(BUDGET));
            let cut = if count < self.trials.len() { &cut } else { "" };
            let message =
                format!("It finished {games}{cut} on varied {place}s against the house players.");
            return vec![self.check("no forfeits", Ok(message))];
        }
        let failures = kinds
            .into_iter()
            .map(|(kind, (times, (trial, played, student)))| {
                let mut lines = vec![format!(
                    "expected no forfeit, and saw {times} in {games}. The first:"
                )];
                lines.extend(student.explanation().into_iter().chain(played.picture()));
                lines.push(format!(
                    "To play it again: {}",
                    self.command(trial, student)
                ));
                self.check(&*format!("no {kind}"), Err(lines.join("\n")))
            });
        failures.collect()
    }

    fn slowest(&self, limit: Option<Duration>) -> Option<Check> {
        let (trial, _, student) = self.each().max_by_key(|game| game.2.conduct.slowest_us)?;
        let (time, step) = (student.conduct.slowest(), student.conduct.slowest_step);
        let allowed = limit.map(|limit| format!(", of the {} allowed", text::duration(limit)));
        let mut message = format!(
            "{} at step {step}{}.",
            text::duration(time),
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

    /// How it does against `house` under the course's own rules. Losing is no fault.
    fn against_house(&self) -> Option<Check> {
        let (mut scores, mut out_of, mut outcomes) =
            (Sample::default(), Sample::default(), Vec::new());
        for (trial, games) in self.trials.iter().zip(self.games) {
            let tallies = games.each_ref().map(|game| game.as_deref().map(Tally::of));
            if let (true, House::Plain, Some(own)) =
                (trial.usual, trial.opponent, tallies[self.side])
            {
                scores.add(own.counted(self.side));
                out_of.add(own.out_of as i64);
                outcomes.extend(
                    tallies[0]
                        .zip(tallies[1])
                        .map(|both| MatchUp(both.into()).outcome()),
                );
            }
        }
        let words = self.info.match_ups()?;
        let share = scores
            .estimate()?
            .mapped(|mean| words.share(self.side as usize, mean));
        let mut message = format!(
            "It {} {} of {:.1} {}s on average.",
            [words.scores, "loses"][usize::from(words.is_loss(self.side as usize))],
            share.plus_minus(),
            out_of.mean().value,
            words.unit
        );
        if self.side == Side::Second && !outcomes.is_empty() {
            let count = |wanted| outcomes.iter().filter(|&&one| one == wanted).count();
            let (wins, draws) = (count(Outcome::Win(0)), count(Outcome::Draw));
            let both = match self.info.competing() {
                [first, _] => format!("With the {first}"),
                _ => "Over both sides".into(),
            };
            let losses = outcomes.len() - wins - draws;
            message += &format!(" {both} it won {wins}, drew {draws} and lost {losses} match-ups.");
        }
        Some(self.check(CheckName::Measurement("against house".into()), Ok(message)))
    }
}
