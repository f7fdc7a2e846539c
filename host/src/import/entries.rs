//! Joins the uploads that have one owner into an entry, and lists what the instructor must decide.

use super::ledger::Unopened;
use super::resolve::{Evidence, Owner, Resolver};
use super::sort::Upload;
use super::unpack::{self, MAX_UPLOAD_FILES, Staged};
use super::{Conflict, Ledger, Report, Unusable, choose, page};
use crate::base::error::Result;
use crate::lms::identity::as_username;
use crate::lms::systems::Uploader;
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

impl Claim {
    /// The instructor's choice comes first, then an upload named for the team, then a known member's.
    pub fn standing(&self, entry: &str) -> (bool, bool, bool) {
        let (is_for_entry, is_vouched) = (
            self.owner.user == entry,
            self.owner.evidence > Evidence::Named,
        );
        (
            is_for_entry && self.owner.evidence == Evidence::Stated,
            is_for_entry && is_vouched,
            is_vouched,
        )
    }

    /// Whether the two have different files for one role.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.upload
            .files
            .iter()
            .filter_map(|file| file.strategy.as_ref())
            .any(|ours| {
                let theirs = other
                    .upload
                    .files
                    .iter()
                    .filter_map(|file| file.strategy.as_ref());
                let mut rivals = theirs
                    .filter(|theirs| theirs.roles.iter().any(|role| ours.roles.contains(role)))
                    .peekable();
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
    let owners: Vec<_> = uploads
        .iter()
        .map(|upload| resolver.owner(upload))
        .collect();
    let present: BTreeSet<_> = uploads
        .iter()
        .map(|upload| upload.uploader.lasting_key())
        .collect();
    ledger
        .unusable
        .retain(|earlier| !present.contains(&earlier.uploader.lasting_key()));
    ledger.stated.retain(|(uploader, user)| {
        !present.contains(&uploader.lasting_key()) && !resolver.teams.regrouped.contains_key(user)
    });
    let possible_teams = possible_teams(&uploads, &owners, resolver, report);
    let statuses = resolver
        .tables
        .roster
        .as_ref()
        .filter(|_| !resolver.tables.is_roster_borrowed)
        .map(|roster| (roster, roster.system.statuses(&roster.sheet)));

    let mut by_user = Entries::new();
    for ((mut upload, owner), may_be_team) in uploads.into_iter().zip(owners).zip(possible_teams) {
        let mut notes = Vec::new();
        if let (Some((roster, statuses)), Ok(owner)) = (&statuses, &owner)
            && roster.system.key() == upload.uploader.system
        {
            let members = resolver
                .teams
                .all
                .get(&owner.user)
                .into_iter()
                .flat_map(|team| team.members.values());
            let mut rows = owner
                .person
                .iter()
                .chain(members)
                .flat_map(|who| roster.find(who));
            if let Some(status) = rows.find_map(|at| statuses.get(&roster.people[at].row)) {
                upload.attempt = status.attempt;
                upload
                    .files
                    .iter_mut()
                    .for_each(|file| (file.attempt, file.late) = (status.attempt, status.late));
                notes.extend(
                    status
                        .is_draft
                        .then(|| "it is a draft, which was never submitted".into()),
                );
            }
        }
        if let (Ok(owner), false) = (&owner, upload.uploader.is_plain()) {
            let entry = resolver.teams.entry_of(&owner.user);
            let is_unopened =
                |file: &&Staged| unpack::is_archive(file.name()) && file.attempt == upload.attempt;
            match upload.files.iter().find(is_unopened) {
                Some(file) => ledger.unopened.insert(entry.into(), Unopened::of(file)),
                None => ledger.unopened.remove(entry),
            };
        }
        if !upload.files.iter().any(|file| file.strategy.is_some()) {
            let unusable = unusable(&upload, owner.as_ref().ok(), resolver);
            ledger.unusable.extend(unusable.clone());
            report.unusable.extend(unusable);
        }
        keep_what_is_wanted(&mut upload, report)?;
        if let Ok(Owner {
            user,
            evidence: Evidence::Stated,
            ..
        }) = &owner
        {
            ledger.stated.push((upload.uploader.clone(), user.clone()));
        }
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
                notes,
            }),
            Err(problem) => ask(&upload, &problem, resolver, report),
        }
    }

    let mut entries = Entries::new();
    for (user, mut claims) in by_user {
        withhold_rivals(
            &user,
            &mut claims,
            resolver.teams.all.contains_key(&user),
            &present,
            ledger,
            report,
        );
        if !claims.is_empty() {
            entries
                .entry(resolver.teams.entry_of(&user).into())
                .or_default()
                .extend(claims);
        }
    }
    for (entry, claims) in &mut entries {
        let latest = |upload: &Upload| {
            (
                upload.attempt,
                upload.files.iter().map(|file| file.number).max(),
            )
        };
        claims.sort_by_cached_key(|claim| Reverse((claim.standing(entry), latest(&claim.upload))));
    }
    Ok(entries)
}

/// Leaves only strategies and a homepage in an upload, and says why the rest is not taken.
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
    let in_page: BTreeSet<_> = page::gather(&upload.files)?
        .into_values()
        .map(|file| file.path.clone())
        .collect();
    let is_wanted = |file: &Staged| {
        file.refusal.is_none()
            && (file.strategy.is_some() || page::is_page(file) || in_page.contains(&file.path))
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
    let files: BTreeSet<String> = upload.files.iter().map(Staged::shown).collect();
    let in_name = upload.files.iter().find_map(|file| {
        let user = names::user_before_role(file.name())?;
        choose::objection(&user).is_none().then_some(user)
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
