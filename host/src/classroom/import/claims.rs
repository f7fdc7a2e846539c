//! Decides which entry each uploaded file goes to, and what must be put to the instructor.

use super::choose::{self, Strategy, objection};
use super::owners::Owner;
use super::unpack::{self, Upload};
use super::{Conflict, Ledger, Options, Report, Skipped, Unusable, page};
use crate::classroom::identity::{Identity, as_username};
use crate::classroom::systems::{LOOSE, Uploader};
use crate::error::Result;
use crate::plugins::names;
use crate::text;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// How many of an unusable upload's files are named.
const NAMED_AT_MOST: usize = 5;

/// The files for one entry: one uploader's, or all of a team's.
pub struct Claim<'a> {
    pub user: String,
    /// For a team, the one that counts for most.
    pub upload: &'a Upload,
    pub strategies: Vec<Strategy<'a>>,
    /// The upload that holds its homepage.
    pub page: Option<&'a Upload>,
    /// Whether the course system or the instructor vouches for the name.
    pub certain: bool,
    pub person: Option<Identity>,
    pub may_be_team: bool,
    /// For a team, the uploaders that are vouched for, and who each is.
    pub uploaders: Vec<(Uploader, String)>,
    /// Whether `--owner` gave this upload to the team itself.
    pub is_instructors_choice: bool,
    pub notes: Vec<String>,
}

/// The claims that stand, in order of name.
pub fn settle<'a>(
    uploads: &'a [Upload],
    owners: &[Owner],
    options: &Options,
    ledger: &Ledger,
    report: &mut Report,
) -> Result<Vec<Claim<'a>>> {
    let mut by_user: BTreeMap<String, Vec<Claim>> = BTreeMap::new();
    let mut standing = Vec::new();
    for (upload, owner) in uploads.iter().zip(owners) {
        for claim in claims(upload, owner, options, ledger, report)? {
            if claim.certain && ledger.teams.contains_key(&claim.user) {
                standing.push(claim);
            } else {
                by_user.entry(claim.user.clone()).or_default().push(claim);
            }
        }
    }
    for (user, mut rivals) in by_user {
        // Someone who had the name after an earlier import still claims it, unless this one has
        // their files again. A plain folder says too little about uploaders for that.
        let earlier = ledger.students.get(&user).filter(|receipt| {
            !receipt.uploader.is_plain()
                && !uploads
                    .iter()
                    .any(|upload| upload.uploader.is(&receipt.uploader))
                && rivals.iter().any(|claim| !claim.upload.uploader.is_plain())
        });
        let certain: Vec<usize> = (0..rivals.len()).filter(|&at| rivals[at].certain).collect();
        let winner = match certain[..] {
            [only] => Some(rivals.remove(only)),
            [] if rivals.len() == 1 && earlier.is_none() => rivals.pop(),
            _ => None,
        };
        if !rivals.is_empty() {
            let holder = winner.as_ref().map(|claim| &claim.upload.uploader);
            let before = ledger.students.get(&user).map(|receipt| &receipt.uploader);
            let held_by = holder.or(before).cloned();
            let withheld = rivals.iter().map(|claim| claim.upload.uploader.clone());
            report.conflicts.push(Conflict {
                user,
                withheld: withheld.collect(),
                held_by,
            });
        }
        standing.extend(winner);
    }

    let mut by_entry: BTreeMap<String, Vec<Claim>> = BTreeMap::new();
    for claim in standing {
        let entry = ledger.team_of(&claim.user).unwrap_or(&claim.user);
        by_entry.entry(entry.into()).or_default().push(claim);
    }
    let mut settled = Vec::new();
    for (entry, claims) in by_entry {
        if ledger.teams.contains_key(&entry) {
            settled.extend(of_team(entry, claims)?);
        } else {
            settled.extend(claims);
        }
    }
    let plays = |user: &String| {
        settled
            .iter()
            .any(|claim| claim.user == *user && !claim.strategies.is_empty())
    };
    report
        .unusable
        .retain(|upload| !(ledger.teams.contains_key(&upload.user) && plays(&upload.user)));
    Ok(settled)
}

/// One claim for all that a team's members handed in.
fn of_team(entry: String, mut claims: Vec<Claim>) -> Result<Option<Claim>> {
    let standing = |claim: &Claim| {
        u8::from(claim.certain)
            + u8::from(claim.certain && claim.user == entry)
            + u8::from(claim.is_instructors_choice)
    };
    let latest = |claim: &Claim| {
        claim
            .upload
            .files
            .iter()
            .map(|file| (file.attempt.clone(), file.number))
            .max()
    };
    claims.sort_by_cached_key(|claim| Reverse((standing(claim), latest(claim))));
    let vouched = claims.iter().filter(|claim| claim.certain);
    let uploaders = vouched
        .map(|claim| (claim.upload.uploader.clone(), claim.user.clone()))
        .collect();
    let (mut strategies, mut notes) = (Vec::new(), Vec::new());
    for claim in &mut claims {
        let standing = standing(claim);
        // It is all the team's, whichever member a file is named for.
        strategies.extend(claim.strategies.drain(..).map(|strategy| Strategy {
            standing,
            user: None,
            ..strategy
        }));
        notes.append(&mut claim.notes);
    }
    if let Some(claim) = claims.get(1).filter(|_| !claims[0].is_instructors_choice)
        && members_differ(&strategies)?
    {
        notes.push(format!(
            "its members handed in different files for one role; to choose whose play, give a flag such as --owner {}",
            text::shell_word(&format!("{}={entry}", claim.upload.uploader.key()))
        ));
    }
    let page = claims.iter().find_map(|claim| claim.page);
    let first = claims.into_iter().next();
    Ok(first.map(|first| Claim {
        user: entry,
        strategies,
        page,
        uploaders,
        notes,
        person: None,
        may_be_team: false,
        ..first
    }))
}

fn members_differ(strategies: &[Strategy]) -> Result<bool> {
    let mut first = BTreeMap::new();
    for strategy in strategies {
        let hash = blake3::hash(&unpack::contents(strategy.file)?);
        for role in &strategy.roles {
            let (uploader, theirs) = *first.entry(role).or_insert((strategy.uploader, hash));
            if uploader != strategy.uploader && theirs != hash {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn claims<'a>(
    upload: &'a Upload,
    owner: &Owner,
    options: &Options,
    ledger: &Ledger,
    report: &mut Report,
) -> Result<Vec<Claim<'a>>> {
    let uploader = &upload.uploader;
    let page = page::gather(upload)?;
    let mut strategies = Vec::new();
    for file in &upload.files {
        match choose::strategy(file, uploader)? {
            Some(strategy) => strategies.push(strategy),
            None if page::is_page(file) || page.values().any(|kept| kept.path == file.path) => {}
            None if choose::is_scaffolding(file) => {}
            None => report.skip(uploader, file.shown(), choose::why_not(file).into()),
        }
    }
    let page = (!page.is_empty()).then_some(upload);
    if strategies.is_empty() {
        let unusable = unusable(upload, owner, ledger, report);
        report.unusable.extend(unusable);
        if page.is_none() {
            if !uploader.is_plain() {
                report.skip(
                    uploader,
                    "(everything)".into(),
                    "the submission holds no strategy".into(),
                );
            }
            return Ok(Vec::new());
        }
    }
    let claim = |user: String, strategies, notes| Claim {
        is_instructors_choice: owner.is_stated && ledger.teams.contains_key(&user),
        user,
        upload,
        strategies,
        page,
        certain: owner.user.is_some(),
        person: owner.person.clone(),
        may_be_team: owner.may_be_team,
        uploaders: Vec::new(),
        notes,
    };
    if let Some(user) = &owner.user {
        return Ok(vec![claim(user.clone(), strategies, Vec::new())]);
    }

    let usable = |strategy: &Strategy| {
        strategy
            .user
            .clone()
            .filter(|user| objection(user).is_none())
    };
    let named: BTreeSet<String> = strategies.iter().filter_map(usable).collect();
    let teams: BTreeSet<_> = named.iter().map(|user| ledger.team_of(user)).collect();
    if (options.single && named.len() <= 1) || matches!(Vec::from_iter(teams)[..], [Some(_)]) {
        let user = named.first().map_or("student", String::as_str).to_owned();
        return Ok(vec![claim(user, strategies, Vec::new())]);
    }
    let is_folder = uploader.is_plain() && !uploader.name.starts_with(LOOSE);
    let folder = is_folder.then(|| names::normalise(uploader.name.trim_end_matches(".zip")));
    let folder = folder
        .filter(|user| objection(user).is_none())
        .or(owner.fallback.clone())
        .filter(|_| !strategies.is_empty());
    // Whose a file is when its own name does not say.
    let fallback = match named.len() {
        0 => folder,
        1 => named.first().cloned(),
        _ => folder.filter(|user| named.contains(user)),
    };
    let remedy = remedy(upload, owner, options);
    let mut by_user: BTreeMap<String, Vec<Strategy>> = BTreeMap::new();
    for strategy in strategies {
        match usable(&strategy).or_else(|| fallback.clone()) {
            Some(user) => by_user.entry(user).or_default().push(strategy),
            None => report.skip(
                uploader,
                strategy.file.shown(),
                format!("its name does not say whose it is; {remedy}"),
            ),
        }
    }
    if page.is_some() && fallback.is_none() {
        report.skip(
            uploader,
            "mypage.html".into(),
            format!("nothing says whose it is; {remedy}"),
        );
    }
    let decides = if named.is_empty() {
        "a name is made up"
    } else {
        "the files' names decide"
    };
    let mut notes = Vec::from_iter(
        owner
            .doubt
            .as_ref()
            .map(|doubt| format!("{doubt}, so {decides}")),
    );
    if named.len() > 1 && !uploader.is_plain() {
        notes.push(format!(
            "one uploader's files name {}; {remedy}",
            text::list(&named)
        ));
    }
    let claims = by_user.into_iter().map(|(user, strategies)| Claim {
        page: page.filter(|_| fallback.as_ref() == Some(&user)),
        ..claim(user, strategies, notes.clone())
    });
    Ok(claims.collect())
}

/// What would tell whose an upload is, as the end of a sentence.
fn remedy(upload: &Upload, owner: &Owner, options: &Options) -> String {
    let flag = format!(
        "--owner {}",
        text::shell_word(&format!("{}=USER", upload.uploader.key()))
    );
    match (&owner.doubt, options.roster) {
        _ if !upload.uploader.is_plain() && upload.identity().label().is_empty() => {
            format!("download again once grading is no longer anonymous, or give {flag}")
        }
        (_, None) => format!("give --roster, or {flag}"),
        (Some(doubt), Some(_)) => format!("{doubt}, so give {flag}"),
        (None, Some(_)) => format!("give {flag}"),
    }
}

/// An upload with no strategy, unless it is only files that lie loose beside the students'.
fn unusable(upload: &Upload, owner: &Owner, ledger: &Ledger, report: &Report) -> Option<Unusable> {
    let uploader = &upload.uploader;
    let skipped = report
        .skipped
        .iter()
        .filter(|skipped| skipped.uploader == uploader.to_string());
    let mut files: BTreeSet<String> = upload.files.iter().map(|file| file.shown()).collect();
    files.extend(skipped.map(|skipped| skipped.file.clone()));
    let in_name = |file: &String| {
        let stem = file.rsplit('/').next()?.rsplit_once('.')?.0;
        Some(names::parse(&format!("{stem}.rs"), None)?.user)
            .filter(|user| objection(user).is_none())
    };
    let is_folder = || {
        upload
            .files
            .iter()
            .any(|file| file.parts.len() > 1 && file.parts[0] == uploader.name)
    };
    let last_resort = (!uploader.is_plain() || is_folder())
        .then(|| as_username(uploader.to_string().trim_end_matches(".zip")));
    let user = owner
        .user
        .clone()
        .or(files.iter().find_map(in_name))
        .or(owner.fallback.clone())
        .or(last_resort)?;
    Some(Unusable {
        user: ledger.team_of(&user).map_or(user.clone(), str::to_owned),
        uploader: uploader.clone(),
        person: owner.person.clone(),
        files: files.into_iter().take(NAMED_AT_MOST).collect(),
    })
}

impl Report {
    fn skip(&mut self, uploader: &Uploader, file: String, reason: String) {
        self.skipped.push(Skipped {
            uploader: uploader.to_string(),
            file,
            reason,
        });
    }
}
