//! Strategies that make the same moves when shown the same positions with the same generator.

use super::allowance::Allowance;
use super::answers::{self, Answers};
use super::likeness::{self, Field, Likeness, Origin, Strategy, TELLING};
use super::positions::{self, Script};
use super::{Audit, OUTPUT_CAP, public};
use crate::base::error::Result;
use crate::base::seeds;
use crate::languages;
use crate::seats::isolation::{self, Entrant, GameTime, Limits, RunOptions, Seating};
use crate::seats::{ForfeitKind, House};
use crate::text;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many scripts show whether two strategies could be alike.
const GLIMPSE: usize = 3;

#[derive(Default, Serialize)]
pub struct Likenesses {
    pub alike: Vec<Alike>,
    /// Students who play alike for a reason that is no lead.
    pub shared: Vec<Shared>,
}

#[derive(Serialize)]
pub struct Alike {
    /// A student.
    pub a: String,
    /// Another, a house player, or "the example NAME".
    pub b: String,
    pub role: &'static str,
    pub agreement: f64,
    pub positions: usize,
    pub same: usize,
    pub telling: usize,
    /// The same game with each of them, as far as they can be named in a command.
    pub commands: Vec<String>,
    #[serde(skip)]
    weight: f64,
}

/// Students whose every move is the same.
#[derive(Serialize)]
pub struct Shared {
    pub role: &'static str,
    pub users: Vec<String>,
    /// What they were handed, such as "the starter". `None` if their moves are too common or too plain to tell.
    pub source: Option<String>,
}

#[derive(Clone)]
struct Candidate {
    entrant: Entrant,
    origin: Origin,
    allowance: Allowance,
}

pub(super) fn find(audit: &Audit, gaps: &mut Vec<String>) -> Result<Likenesses> {
    let (contest, mut found) = (&audit.results.contest, Likenesses::default());
    for (seat, &role) in contest.game.competing().iter().enumerate() {
        let entries = contest.manifest.entries.iter().enumerate();
        let students = entries
            .filter(|(_, entry)| entry.is_student())
            .map(|(entry, _)| Candidate {
                entrant: audit.entrants[entry][seat].clone(),
                origin: Origin::Student,
                allowance: audit.allowances[entry][seat],
            });
        let files = contest
            .manifest
            .entries
            .iter()
            .filter_map(|entry| entry.file(role));
        let used = Vec::from_iter(
            files.map(|file| languages::of(&file.name).unwrap_or(languages::USUAL).name()),
        );
        let used = Vec::from_iter(
            languages::ALL
                .into_iter()
                .filter(|one| used.contains(&one.name())),
        );
        let public = public::strategies(&*contest.settings.game, role, &used, audit.console, gaps);
        let public = public.into_iter().map(|(entrant, origin)| Candidate {
            entrant,
            origin,
            allowance: Allowance::default(),
        });
        let candidates = Vec::from_iter(students.chain(public));
        let strategies = examine(audit, seat, &candidates, gaps)?;
        compare(audit, &candidates, &Field::new(&strategies), &mut found);
    }
    let strength = |lead: &Alike| [lead.agreement, lead.weight / lead.positions as f64];
    found.alike.sort_by(|a, b| {
        strength(b)
            .partial_cmp(&strength(a))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    Ok(found)
}

/// Each candidate's moves in the same positions.
fn examine(
    audit: &Audit,
    seat: usize,
    candidates: &[Candidate],
    gaps: &mut Vec<String>,
) -> Result<Vec<Strategy>> {
    let scripts: Arc<[Script]> =
        positions::record(&audit.results.contest, seat, audit.seed)?.into();
    // The strongest house player costs as much as a class, so it is asked the rest only if someone begins like it.
    let costly = candidates
        .iter()
        .position(|one| one.entrant.name == House::Hard.name());
    let wanted = |at| {
        if Some(at) == costly {
            GLIMPSE
        } else {
            scripts.len()
        }
    };
    let tasks = candidates
        .iter()
        .enumerate()
        .map(|(at, one)| (one.clone(), wanted(at)));
    let mut all = ask(audit, tasks.collect(), &scripts)?;
    if let Some(costly) = costly {
        let mut students = candidates
            .iter()
            .zip(&all)
            .filter(|(one, _)| one.origin == Origin::Student);
        if students.any(|(_, answers)| likeness::may_be_alike(&answers.moves, &all[costly].moves)) {
            all[costly] = ask(
                audit,
                vec![(candidates[costly].clone(), scripts.len())],
                &scripts,
            )?
            .remove(0);
        }
    }
    let positions = all.iter().map(|one| one.moves.len()).max().unwrap_or(0);
    let strategy = |(candidate, mut answers): (&Candidate, Answers)| {
        gaps.extend(gap(&candidate.entrant, &answers));
        answers.moves.resize(positions, None);
        Strategy {
            origin: candidate.origin,
            moves: answers.moves,
        }
    };
    Ok(candidates.iter().zip(all).map(strategy).collect())
}

/// Puts the first so many scripts to each candidate.
fn ask(
    audit: &Audit,
    tasks: Vec<(Candidate, usize)>,
    scripts: &Arc<[Script]>,
) -> Result<Vec<Answers>> {
    let (game, scripts) = (audit.results.contest.settings.game.clone(), scripts.clone());
    let count = tasks.len();
    let role = tasks.first().map_or("", |task| task.0.entrant.role.name());
    let work = move |seating: &Seating, index: usize| {
        let (
            Candidate {
                entrant, allowance, ..
            },
            wanted,
        ) = &tasks[index];
        answers::collect(
            seating,
            &*game,
            entrant,
            allowance,
            &scripts[..scripts.len().min(*wanted)],
        )
    };
    let limits = Limits {
        game_time: GameTime::Usual,
        ..audit.limits
    };
    let (options, mut all) = (RunOptions::new(limits, OUTPUT_CAP)?, BTreeMap::new());
    let progress = audit.console.progress(count, role);
    isolation::run_each(
        &options,
        audit.jobs,
        count,
        progress,
        work,
        |index, answers| {
            all.insert(index, answers);
        },
    )?;
    Ok(all.into_values().collect())
}

/// What to say of a strategy that moved in fewer than half of the positions.
fn gap(Entrant { name, role, .. }: &Entrant, answers: &Answers) -> Option<String> {
    let (made, asked) = (answers.moves.iter().flatten().count(), answers.moves.len());
    let reason = match answers.fault.as_ref().map(|fault| fault.kind) {
        Some(ForfeitKind::Missing) => return None,
        Some(ForfeitKind::Load) => "it does not load".into(),
        Some(ForfeitKind::Timeout) | None => "it is slow".into(),
        Some(ForfeitKind::IllegalMove) => "it stops with an illegal move".into(),
        Some(kind) => format!("it stops with a {kind}"),
    };
    match made {
        _ if 2 * made >= asked => None,
        ..TELLING => Some(format!("{name}'s {role} was not compared: {reason}.")),
        _ => Some(format!(
            "{name}'s {role} was compared in only {made} of {}: {reason}.",
            text::count(asked, "position")
        )),
    }
}

fn compare(audit: &Audit, candidates: &[Candidate], field: &Field, found: &mut Likenesses) {
    let of = |origin| (0..candidates.len()).filter(move |&at| candidates[at].origin == origin);
    let name = |at: usize| candidates[at].entrant.name.clone();
    // By the one that they are the same as: something handed out, or the first of them.
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let mut own_work = Vec::new();
    for student in of(Origin::Student) {
        match of(Origin::HandedOut).find(|&given| field.likeness(student, given).is_total()) {
            Some(given) => groups.entry(given).or_default().push(student),
            None => own_work.push(student),
        }
    }
    let mut is_placed = vec![false; candidates.len()];
    for (index, &a) in own_work.iter().enumerate() {
        // A lead to a public source says more than a group would, so those are looked at first.
        for b in of(Origin::Public).chain(own_work[index + 1..].iter().copied()) {
            let likeness = field.likeness(a, b);
            if likeness.is_lead() {
                found
                    .alike
                    .push(lead(audit, [&candidates[a], &candidates[b]], likeness));
                is_placed[a] |= likeness.is_total();
            } else if likeness.is_total()
                && !is_placed[a]
                && candidates[b].origin == Origin::Student
            {
                groups.entry(a).or_insert_with(|| vec![a]).push(b);
                is_placed[b] = true;
            }
        }
    }
    found
        .shared
        .extend(groups.into_iter().map(|(like, users)| Shared {
            role: candidates[like].entrant.role.name(),
            users: users.into_iter().map(name).collect(),
            source: (candidates[like].origin == Origin::HandedOut).then(|| name(like)),
        }));
}

fn lead(audit: &Audit, pair: [&Candidate; 2], likeness: Likeness) -> Alike {
    let game = &audit.results.contest.settings.game;
    let info = audit.results.contest.game;
    let opponent = [House::Medium, House::Plain]
        .into_iter()
        .find(|&house| game.has(house));
    let opponent = opponent.filter(|_| info.match_ups().is_some());
    // Short enough to type, and no clue to the run's seed.
    let seed = seeds::derive(audit.seed, "audit command", &[]) % 1000;
    let command = |Candidate {
                       entrant, origin, ..
                   }: &Candidate| {
        let (name, is_student) = (entrant.name.as_str(), *origin == Origin::Student);
        let names = Vec::from_iter([name].into_iter().chain(opponent.map(House::name)));
        (is_student || House::named(name).is_some())
            .then(|| audit.commands.bout(info, &names, is_student, seed))
    };
    Alike {
        a: pair[0].entrant.name.clone(),
        b: pair[1].entrant.name.clone(),
        role: pair[0].entrant.role.name(),
        agreement: likeness.agreement,
        positions: likeness.positions,
        same: likeness.same,
        telling: likeness.telling,
        commands: pair.into_iter().filter_map(command).collect(),
        weight: likeness.weight,
    }
}
