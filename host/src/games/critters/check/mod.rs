//! Holds what an animal did against what the handout prescribes.

mod chance;
mod observe;

use super::lineup::{self, Lineup};
use super::rules::{Rules, usual_symbol};
use crate::base::error::Result;
use crate::game::{Check, CheckName, Checking, Played, check};
use crate::seats::isolation::{self, Entrant};
use crate::seats::{Forfeit, House, Role};
use crate::text::{self, Call};
use chance::Share;
use observe::{Life, Plan, observe};
use plugin_api::Direction::{East, North, South, West};
use plugin_api::{Choice, Direction, Kind};

/// What holds, or what was expected and what was seen.
type Finding = Result<String, String>;

type Judge = fn(Kind, &[Life]) -> Finding;

pub fn animal(rules: &Rules, checking: &Checking, entrant: &Entrant) -> Result<Vec<Check>> {
    let (role, seed) = (entrant.role, checking.seed);
    let kind = role.kind().unwrap_or(Kind::Wolf);
    let watch = |plan| {
        let (entrant, rules) = (entrant.clone(), *rules);
        isolation::run_one(&checking.options, move |seating| {
            observe(seating, &rules, &entrant, kind, plan, seed)
        })
    };
    let forfeited = |forfeit: Forfeit| {
        let again = checking
            .commands
            .complete(Call::new("check", &[&entrant.name]).flag("seed", seed));
        failure(entrant, &forfeit, &format!("To see it again: {again}"))
    };
    let crowd = match watch(Plan::CROWD)? {
        Ok(lives) => lives,
        Err(forfeit) => return Ok(vec![forfeited(forfeit)]),
    };
    let mut checks = vec![Check::new(role, "symbol", symbol(kind, &crowd))];
    if kind == Kind::Wolf {
        checks.extend(wolf_in_a_world(rules, checking, entrant)?);
        return Ok(checks);
    }
    let alone = match watch(Plan::ALONE)? {
        Ok(lives) => lives,
        Err(forfeit) => return Ok([checks, vec![forfeited(forfeit)]].concat()),
    };

    // A fixed first direction would upset the crowd's figures too, and has a check of its own.
    let by_chance = matches!(kind, Kind::Bird | Kind::Frog);
    let mut settled = crowd.clone();
    settled
        .iter_mut()
        .filter(|_| by_chance)
        .for_each(|life| _ = life.moves.drain(..3));
    let mut shared = None;
    let judges = [("moves", moves as Judge), ("decisions", decisions)];
    let [moves_hold, decisions_hold] = judges.map(|(name, judge)| {
        let finding = judge(kind, &alone);
        let holds = finding.is_ok();
        if holds && shared.is_none() && judge(kind, &settled).is_err() {
            shared = judge(kind, &crowd).and(judge(kind, &settled)).err();
        }
        checks.push(Check::new(role, name, finding));
        holds
    });
    // The next two mean something only for behaviour that is right in a critter alone.
    if by_chance && moves_hold && shared.is_none() {
        let first_moves: Vec<_> = crowd.iter().map(|life| &life.moves[..1]).collect();
        let finding = uniform(&first_moves, "first move of a new critter").map_err(|problem| {
            problem + " Draw it when it is first asked to move, and do not start with a fixed one."
        });
        checks.push(Check::new(
            role,
            "first move",
            finding.map(|()| "The first move is random too.".into()),
        ));
    }
    let own_state = shared.map_or(Ok("Several at once do not disturb each other.".into()), |problem| {
        Err(format!("one {kind} alone behaves, but several at once do not: {problem}\nThey seem to share state. Keep it in each critter's own fields, not in a static or a global."))
    });
    checks.extend((moves_hold || decisions_hold).then(|| Check::new(role, "own state", own_state)));
    Ok(checks)
}

fn symbol(kind: Kind, lives: &[Life]) -> Finding {
    let expected = usual_symbol(kind);
    match lives.iter().find(|life| life.symbol != expected) {
        Some(life) => Err(format!("expected {expected:?}, and saw {:?}.", life.symbol)),
        None => Ok(format!("It shows as {expected}.")),
    }
}

fn moves(kind: Kind, lives: &[Life]) -> Finding {
    match kind {
        Kind::Mouse => repeats(lives, &[West, North], "west, north"),
        Kind::Turtle => repeats(
            lives,
            [[South; 5], [West; 5], [North; 5], [East; 5]].as_flattened(),
            "5 south, 5 west, 5 north, 5 east",
        ),
        Kind::Frog => {
            let leaps: Vec<Vec<Direction>> = lives.iter().map(leaps).collect::<Result<_, _>>()?;
            random(&leaps.iter().map(Vec::as_slice).collect::<Vec<_>>(), "leap")
                .map(|()| "It hops three times in a random direction.".into())
        }
        Kind::Bird | Kind::Wolf => random(
            &lives
                .iter()
                .map(|life| life.moves.as_slice())
                .collect::<Vec<_>>(),
            "move",
        )
        .map(|()| "It moves at random.".into()),
    }
}

fn repeats(lives: &[Life], pattern: &[Direction], words: &str) -> Finding {
    for life in lives {
        if let Some((at, (seen, expected))) = life
            .moves
            .iter()
            .zip(pattern.iter().cycle())
            .enumerate()
            .find(|(_, (seen, expected))| seen != expected)
        {
            let start = at / pattern.len() * pattern.len();
            return Err(format!(
                "expected {words}, over and over, but move {} was {}, not {}. From move {} it went {}.",
                at + 1,
                name(*seen),
                name(*expected),
                start + 1,
                runs(&life.moves[start..], 4),
            ));
        }
    }
    Ok(format!("It goes {words}."))
}

/// The direction of each three moves.
fn leaps(life: &Life) -> Result<Vec<Direction>, String> {
    let leap = |(index, hops): (usize, &[Direction; 3])| match hops
        .iter()
        .position(|&hop| hop != hops[0])
    {
        None => Ok(hops[0]),
        Some(turn) => Err(format!(
            "expected three moves in one direction before each new one, but it turned at move {}. It began {}.",
            3 * index + turn + 1,
            runs(&life.moves, 6)
        )),
    };
    life.moves
        .as_chunks()
        .0
        .iter()
        .enumerate()
        .map(leap)
        .collect()
}

/// Each direction is as likely as any other, whatever came before it.
fn random(series: &[&[Direction]], noun: &str) -> Result<(), String> {
    uniform(series, noun)?;
    let again = Share::of(
        series
            .iter()
            .flat_map(|one| one.windows(2))
            .map(|pair| pair[0] == pair[1]),
    );
    if !again.fits(0.25) {
        return Err(format!(
            "expected a {noun} to go the same way as the last 25% of the time, by chance, and saw {}. Choose among all four each time.",
            again.percent()
        ));
    }
    for pair in Direction::ALL
        .into_iter()
        .flat_map(|first| Direction::ALL.map(|second| [first, second]))
    {
        let share = Share::of(
            series
                .iter()
                .flat_map(|one| one.as_chunks().0)
                .map(|seen| *seen == pair),
        );
        if !share.fits(1.0 / 16.0) {
            return Err(format!(
                "expected each {noun} to be a fresh random choice, but {} then {} made up {} of pairs, not 6%.",
                name(pair[0]),
                name(pair[1]),
                share.percent()
            ));
        }
    }
    Ok(())
}

fn uniform(series: &[&[Direction]], noun: &str) -> Result<(), String> {
    let shares = Direction::ALL.map(|direction| {
        (
            direction,
            Share::of(
                series
                    .iter()
                    .copied()
                    .flatten()
                    .map(|&seen| seen == direction),
            ),
        )
    });
    if shares.iter().all(|(_, share)| share.fits(0.25)) {
        return Ok(());
    }
    let seen = shares.map(|(direction, share)| format!("{} {}", name(direction), share.percent()));
    Err(format!(
        "expected a {noun} to go each of the four ways 25% of the time, and saw {}.",
        text::list(seen)
    ))
}

fn decisions(kind: Kind, lives: &[Life]) -> Finding {
    let games = || lives.iter().flat_map(|life| &life.dilemmas);
    let cooperates = Share::of(
        games()
            .flatten()
            .map(|&(_, choice)| choice == Choice::Cooperate),
    );
    let always = |expected: Choice, verb: &str| match games()
        .flatten()
        .filter(|round| round.1 != expected)
        .count()
    {
        0 => Ok(format!("It always {verb}s.")),
        wrong => Err(format!(
            "expected it always to {verb}, and it did not in {wrong} of {} rounds.",
            games().flatten().count()
        )),
    };
    match kind {
        Kind::Bird => always(Choice::Cooperate, "cooperate"),
        Kind::Mouse => always(Choice::Defect, "defect"),
        Kind::Turtle => match games()
            .find(|game| game.windows(2).any(|pair| pair[0].1 == pair[1].1))
        {
            None => Ok("It alternates.".into()),
            Some(game) => {
                let seen: Vec<String> = game.iter().map(|round| format!("{:?}", round.1)).collect();
                Err(format!(
                    "expected it to alternate between Cooperate and Defect, and in one Dilemma saw {}.",
                    seen.join(", ")
                ))
            }
        },
        Kind::Frog | Kind::Wolf => {
            let again = Share::of(
                games()
                    .flat_map(|game| game.windows(2))
                    .map(|pair| pair[0].1 == pair[1].1),
            );
            let copies = Share::of(
                games()
                    .flatten()
                    .filter_map(|&(last, choice)| Some(last? == choice)),
            );
            let tests = [
                (cooperates, "cooperates"),
                (again, "repeats its own last choice"),
                (copies, "copies its opponent's last choice"),
            ];
            match tests.iter().find(|(share, _)| !share.fits(0.5)) {
                None => Ok("It decides by a fair coin.".into()),
                Some((share, what)) => Err(format!(
                    "expected a fair coin in every round, which {what} 50% of the time, and saw {}.",
                    share.percent()
                )),
            }
        }
    }
}

fn wolf_in_a_world(rules: &Rules, checking: &Checking, wolf: &Entrant) -> Result<Vec<Check>> {
    let play = || {
        let wolves = vec![wolf.clone(), lineup::house(Kind::Wolf)];
        let lineup = Lineup::new(rules, checking.seed, wolves)?;
        isolation::run_one(&checking.options, move |seating| lineup.play(seating))
    };
    let played = play()?;
    let names = [&wolf.name, House::Plain.name()];
    let [own, house] = names.map(|name| <dyn Played>::player(&played, name, Role::Wolf));
    let (own, house) = own.zip(house).expect("both wolves were in the world");
    let again = checking
        .commands
        .bout(&super::INFO, &names, true, checking.seed);
    if let Some(forfeit) = own.forfeit {
        return Ok(vec![failure(
            wolf,
            forfeit,
            &format!("To play it again: {again}"),
        )]);
    }
    let time = text::duration(own.conduct.thinking());
    let message = format!(
        "It scored {} to the house Wolf's {}, and thought for {time} in all: {again}",
        own.score, house.score
    );
    let repeats = match play()?.digest() == played.digest() {
        true => "It played that world again, move for move.".into(),
        false => check::varies(&again),
    };
    Ok(vec![
        Check::new(Role::Wolf, "a whole world", Ok(message)),
        Check::new(Role::Wolf, CheckName::repeats(), Ok(repeats)),
    ])
}

fn failure(entrant: &Entrant, forfeit: &Forfeit, advice: &str) -> Check {
    let message = format!("{}\n{advice}", forfeit.explain(&entrant.name, entrant.role));
    Check::new(entrant.role, &*format!("no {}", forfeit.kind), Err(message))
}

fn name(direction: Direction) -> String {
    format!("{direction:?}").to_lowercase()
}

/// The first few straight runs, as in "4 south, 5 west".
fn runs(moves: &[Direction], most: usize) -> String {
    let runs = moves.chunk_by(|a, b| a == b).take(most);
    runs.map(|run| format!("{} {}", run.len(), name(run[0])))
        .collect::<Vec<_>>()
        .join(", ")
}
