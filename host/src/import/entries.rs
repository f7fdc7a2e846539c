//! Joins the uploads that have one owner into an entry, and lists what the instructor must decide.

use super::choose::Strategy;
use super::ledger::Unopened;
use super::resolve::{Evidence, Owner, Resolver};
use super::sort::Upload;
use super::unpack::{self, MAX_UPLOAD_FILES, Unpacked};
use super::{Conflict, Ledger, Report, Unusable, choose, page};
use crate::base::error::Result;
use crate::lms::identity::as_username;
use crate::lms::roster::Roster;
use crate::lms::systems::{Status, Uploader};
use crate::submissions::names;
use crate::text;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// How many of an unusable upload's files are named.
const NAMED_AT_MOST: usize = 5;

/// An upload whose owner is known.
pub struct Claim {
    pub upload: Upload,
    pub owner: Owner,
    pub may_be_team: bool,
    pub notes: Vec<String>,
}

/// By the name that they play under. Of an entry's uploads, the one that counts for most is first.
pub type Entries = BTreeMap<String, Vec<Claim>>;

/// What an upload counts for among an entry's. The greatest counts for most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    /// By the instructor.
    pub is_chosen: bool,
    /// It is known to be from the entry itself, and not only from a member.
    is_the_teams: bool,
    is_vouched: bool,
}

impl Claim {
    pub fn standing(&self, entry: &str) -> Standing {
        let is_for_entry = self.owner.user == entry;
        let is_vouched = self.owner.evidence > Evidence::Named;
        Standing {
            is_chosen: is_for_entry && self.owner.evidence == Evidence::Stated,
            is_the_teams: is_for_entry && is_vouched,
            is_vouched,
        }
    }

    /// Whether the two have different files for one role.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.upload.strategies().any(|(_, ours)| {
            let theirs = other.upload.strategies().map(|(_, theirs)| theirs);
            let shares_a_role =
                |theirs: &&Strategy| theirs.roles.iter().any(|role| ours.roles.contains(role));
            let mut rivals = theirs.filter(shares_a_role).peekable();
            rivals.peek().is_some() && rivals.all(|theirs| theirs.hash != ours.hash)
        })
    }

    /// Whether a lesser claim to the same name can stand beside this one.
    fn admits(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.upload.uploader, &other.upload.uploader);
        let is_same_person = self
            .owner
            .person
            .as_ref()
            .zip(other.owner.person.as_ref())
            .is_none_or(|(a, b)| a == b);
        ours.is(theirs)
            || (self.owner.evidence == Evidence::Stated && other.owner.evidence > Evidence::Named)
            || ((ours.is_plain() || theirs.is_plain())
                && is_same_person
                && !self.differs_from(other))
    }
}

/// Notes in `ledger` what the instructor stated, and which uploads could not be used.
pub fn settle(
    uploads: Vec<Upload>,
    resolver: &mut Resolver,
    ledger: &mut Ledger,
    report: &mut Report,
) -> Result<Entries> {
    let owners = Vec::from_iter(uploads.iter().map(|upload| resolver.owner(upload)));
    let present = BTreeSet::from_iter(uploads.iter().map(|upload| upload.uploader.lasting_key()));
    let is_present = |uploader: &Uploader| present.contains(&uploader.lasting_key());
    ledger
        .unusable
        .retain(|earlier| !is_present(&earlier.uploader));
    ledger.stated.retain(|(uploader, user)| {
        !is_present(uploader) && !resolver.teams.regrouped.contains_key(user)
    });
    let possible_teams = possible_teams(&uploads, &owners, resolver, report);
    let statuses = Statuses::of(resolver);

    let mut by_user = Entries::new();
    for ((mut upload, owner), may_be_team) in uploads.into_iter().zip(owners).zip(possible_teams) {
        let known = owner.as_ref().ok();
        let notes = statuses
            .as_ref()
            .zip(known)
            .and_then(|(all, owner)| all.apply(&mut upload, owner, resolver));
        note_in_ledger(&upload, known, resolver, ledger, report);
        keep_what_is_wanted(&mut upload, report)?;
        match owner {
            _ if upload.files.is_empty() && upload.uploader.is_plain() => {}
            _ if upload.files.is_empty() => report.skip(
                &upload.uploader,
                "(everything)".into(),
                "the submission holds no strategy".into(),
            ),
            Ok(owner) => by_user.entry(owner.user.clone()).or_default().push(Claim {
                upload,
                owner,
                may_be_team,
                notes: Vec::from_iter(notes),
            }),
            Err(problem) => ask(&upload, &problem, resolver, report),
        }
    }

    let mut entries = Entries::new();
    for (user, mut claims) in by_user {
        let is_team = resolver.teams.all.contains_key(&user);
        withhold_rivals(&user, &mut claims, is_team, &present, ledger, report);
        if !claims.is_empty() {
            let entry = resolver.teams.entry_of(&user);
            entries.entry(entry.into()).or_default().extend(claims);
        }
    }
    for (entry, claims) in &mut entries {
        claims.sort_by_cached_key(|claim| {
            let number = claim.upload.files.iter().map(|file| file.number).max();
            Reverse((claim.standing(entry), claim.upload.attempt, number))
        });
    }
    Ok(entries)
}

/// The times of attempts, where a system gives them in its roster and not in its download.
struct Statuses<'a> {
    roster: &'a Roster,
    by_row: BTreeMap<usize, Status>,
}

impl<'a> Statuses<'a> {
    fn of(resolver: &Resolver<'a>) -> Option<Self> {
        if resolver.tables.is_roster_borrowed {
            return None;
        }
        let roster = resolver.tables.roster.as_ref()?;
        let by_row = roster.system.statuses(&roster.sheet);
        Some(Self { roster, by_row })
    }

    /// Gives an upload the time of its owner's attempt. Returns a note if it was only a draft.
    fn apply(&self, upload: &mut Upload, owner: &Owner, resolver: &Resolver) -> Option<String> {
        if self.roster.system.key() != upload.uploader.system {
            return None;
        }
        let team = resolver.teams.all.get(&owner.user);
        let members = team.into_iter().flat_map(|team| team.members.values());
        let mut rows = owner
            .person
            .iter()
            .chain(members)
            .flat_map(|who| self.roster.find(who));
        let status = rows.find_map(|at| self.by_row.get(&self.roster.people[at].row))?;
        upload.attempt = status.attempt;
        for file in &mut upload.files {
            (file.attempt, file.late) = (status.attempt, status.late);
        }
        status
            .is_draft
            .then(|| "it is a draft, which was never submitted".into())
    }
}

/// What later imports and grading need to know of an upload, even if none of its files is taken.
fn note_in_ledger(
    upload: &Upload,
    owner: Option<&Owner>,
    resolver: &Resolver,
    ledger: &mut Ledger,
    report: &mut Report,
) {
    if upload.strategies().next().is_none() {
        let unusable = unusable(upload, owner, resolver);
        ledger.unusable.extend(unusable.clone());
        report.unusable.extend(unusable);
    }
    let Some(owner) = owner else { return };
    if owner.evidence == Evidence::Stated {
        ledger
            .stated
            .push((upload.uploader.clone(), owner.user.clone()));
    }
    if !upload.uploader.is_plain() {
        let entry = resolver.teams.entry_of(&owner.user);
        let is_unopened =
            |file: &&Unpacked| unpack::is_archive(file.name()) && file.attempt == upload.attempt;
        match upload.files.iter().find(is_unopened) {
            Some(file) => ledger.unopened.insert(entry.into(), Unopened::of(file)),
            None => ledger.unopened.remove(entry),
        };
    }
}

/// Leaves only strategies, their helpers and a homepage in an upload, and says why the rest is not taken.
fn keep_what_is_wanted(upload: &mut Upload, report: &mut Report) -> Result<()> {
    upload
        .files
        .sort_by_key(|file| (file.strategy.is_none(), !page::is_page(file)));
    if let Some(file) = upload
        .files
        .iter()
        .filter(|file| file.refusal.is_none())
        .nth(2 * MAX_UPLOAD_FILES)
    {
        report.skip(
            &upload.uploader,
            file.shown(),
            unpack::too_many(2 * MAX_UPLOAD_FILES),
        );
        upload.files.truncate(2 * MAX_UPLOAD_FILES);
    }
    let helpers = upload
        .strategies()
        .flat_map(|(_, strategy)| strategy.helpers.values());
    let in_use = page::gather(&upload.files)?.into_values().chain(helpers);
    let in_use = BTreeSet::from_iter(in_use.map(|file| file.path.clone()));
    let is_wanted = |file: &Unpacked| {
        file.refusal.is_none()
            && (file.strategy.is_some() || page::is_page(file) || in_use.contains(&file.path))
    };
    for file in upload.files.extract_if(.., |file| !is_wanted(file)) {
        if let Some(reason) = file.refusal.clone().or(choose::why_not(&file)) {
            report.skip(&upload.uploader, file.shown(), reason);
        }
    }
    Ok(())
}

fn ask(upload: &Upload, problem: &str, resolver: &Resolver, report: &mut Report) {
    let flag = text::shell_word(&format!("{}=USER", upload.uploader.key())).to_string();
    let is_anonymous = !upload.uploader.is_plain() && upload.identity().label().is_empty();
    let roster = if resolver.tables.roster.is_some() || is_anonymous {
        ""
    } else {
        "--roster, or "
    };
    for file in upload
        .files
        .iter()
        .filter(|file| file.strategy.is_some() || page::is_page(file))
    {
        report.skip(
            &upload.uploader,
            file.shown(),
            format!("{problem}; give {roster}--owner {flag}"),
        );
    }
    report.undecided.push(upload.uploader.clone());
}

/// Of several who claim one name, only one with better evidence than the rest keeps it.
fn withhold_rivals(
    user: &str,
    claims: &mut Vec<Claim>,
    is_team: bool,
    present: &BTreeSet<(String, String)>,
    ledger: &Ledger,
    report: &mut Report,
) {
    claims.sort_by_key(|claim| Reverse(claim.owner.evidence));
    let (best, receipt) = (&claims[0], ledger.students.get(user));
    // Someone who had the name after an earlier import still claims it, unless this one has their
    // files again. A plain folder says too little about uploaders for that.
    let is_held = receipt.is_some_and(|receipt| {
        let is_another = receipt
            .person
            .as_ref()
            .zip(best.owner.person.as_ref())
            .is_some_and(|(a, b)| !a.email.is_empty() && !b.email.is_empty() && a.email != b.email);
        !receipt.uploader.is_plain()
            && !best.upload.uploader.is_plain()
            && !present.contains(&receipt.uploader.lasting_key())
            && (best.owner.evidence == Evidence::Named
                || (is_another && best.owner.evidence != Evidence::Stated))
    });
    let stands = |at: usize| {
        let claim = &claims[at];
        (is_team && claim.owner.evidence > Evidence::Named)
            || claims[..at].iter().all(|better| better.admits(claim))
    };
    let is_tied =
        (1..claims.len()).any(|at| claims[at].owner.evidence == best.owner.evidence && !stands(at));
    let mut stands =
        Vec::from_iter((0..claims.len()).map(|at| !is_held && !is_tied && stands(at))).into_iter();
    let withheld: Vec<Uploader> = claims
        .extract_if(.., |_| stands.next() == Some(false))
        .map(|claim| claim.upload.uploader)
        .collect();
    if !withheld.is_empty() {
        let held_by = claims
            .first()
            .map(|claim| &claim.upload.uploader)
            .or(receipt.map(|receipt| &receipt.uploader));
        report.conflicts.push(Conflict {
            user: user.into(),
            withheld,
            held_by: held_by.cloned(),
        });
    }
}

/// For each upload, whether it looks like that of a team whose members are unknown.
fn possible_teams(
    uploads: &[Upload],
    owners: &[Result<Owner, String>],
    resolver: &Resolver,
    report: &mut Report,
) -> Vec<bool> {
    let is_open = |upload: &Upload, owner: &Result<Owner, String>| {
        let is_known = |owner: &Owner| {
            owner.evidence == Evidence::Stated
                || resolver
                    .teams
                    .all
                    .contains_key(resolver.teams.entry_of(&owner.user))
        };
        !upload.uploader.identity().label().is_empty() && !owner.as_ref().is_ok_and(is_known)
    };
    let is_stranger = |upload: &Upload| {
        resolver
            .tables
            .roster
            .as_ref()
            .is_some_and(|roster| roster.find(&upload.identity()).is_empty())
    };
    let open = || {
        uploads
            .iter()
            .zip(owners)
            .map(|(upload, owner)| is_open(upload, owner).then_some(upload))
    };
    // A few strangers have left the course, but a download full of them is of teams.
    let is_full = open()
        .flatten()
        .filter(|upload| is_stranger(upload))
        .count()
        * 2
        >= uploads.len();
    let doubted = Vec::from_iter(open().map(|upload| {
        upload.filter(|upload| resolver.may_be_team(upload) || (is_full && is_stranger(upload)))
    }));
    let uploaders = Vec::from_iter(doubted.iter().flatten().map(|upload| &upload.uploader));
    report.notes.extend(uploaders.first().map(|first| format!(
        "Some uploads are not named for a known student: {}. If these are teams, their members are unknown and would not all get the grade. {}",
        text::some_of(&uploaders),
        first.system().how_to_give_teams()
    )));
    doubted.iter().map(Option::is_some).collect()
}

/// An upload with no strategy, unless it is only files that lie loose beside the students'.
fn unusable(upload: &Upload, owner: Option<&Owner>, resolver: &Resolver) -> Option<Unusable> {
    let uploader = &upload.uploader;
    let files: BTreeSet<String> = upload.files.iter().map(Unpacked::shown).collect();
    let in_name = upload.files.iter().find_map(|file| {
        let user = names::user_before_role(file.name())?;
        choose::username_problem(&user).is_none().then_some(user)
    });
    let by_uploader = (!uploader.name.starts_with('.'))
        .then(|| as_username(unpack::without_endings(&uploader.to_string())));
    let user = owner
        .map(|owner| owner.user.clone())
        .or(in_name)
        .or(by_uploader)?;
    Some(Unusable {
        user: resolver.teams.entry_of(&user).into(),
        uploader: uploader.clone(),
        person: owner.and_then(|owner| owner.person.clone()),
        files: files.into_iter().take(NAMED_AT_MOST).collect(),
    })
}
