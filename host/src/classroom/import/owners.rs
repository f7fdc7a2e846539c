//! Decides whose each uploaded file is, and what must be put to the instructor.

use super::choose::{self, Strategy};
use super::sort::LOOSE;
use super::unpack::Upload;
use super::{Conflict, Ledger, Options, Report, Skipped, page};
use crate::classroom::roster::{self, Uploader};
use crate::error::{Error, Result};
use crate::plugins::names;
use crate::seat::Role;
use crate::text;
use std::collections::{BTreeMap, BTreeSet};

/// One uploader's files for one username.
pub struct Claim<'a> {
    pub user: String,
    pub upload: &'a Upload,
    pub strategies: Vec<Strategy<'a>>,
    /// False where one upload holds several students' files.
    pub has_page: bool,
    /// Whether the course system or the instructor vouches for the name.
    pub certain: bool,
    pub notes: Vec<String>,
}

/// The claims that stand, in order of username.
pub fn settle<'a>(
    uploads: &'a [Upload],
    options: &Options,
    ledger: &Ledger,
    report: &mut Report,
) -> Result<Vec<Claim<'a>>> {
    for (key, _) in options.owners {
        let matching = uploads
            .iter()
            .filter(|upload| is_called(&upload.uploader, key));
        let problem = match matching.count() {
            0 => "matches no uploader",
            1 => continue,
            _ => "matches several uploaders",
        };
        return Err(Error::Usage(format!(
            "--owner {key} {problem}. Give the id, or else the name, that the import's table shows."
        )));
    }
    let mut by_user: BTreeMap<String, Vec<Claim>> = BTreeMap::new();
    for upload in uploads {
        for claim in claims(upload, options, ledger, &mut report.skipped)? {
            by_user.entry(claim.user.clone()).or_default().push(claim);
        }
    }
    let mut standing = Vec::new();
    for (user, mut rivals) in by_user {
        // Someone who had the name after an earlier import still claims it, unless this one has
        // their files again. A plain folder says too little about uploaders for that.
        let earlier = ledger.students.get(&user).filter(|receipt| {
            !matches!(receipt.uploader, Uploader::Plain { .. })
                && !uploads
                    .iter()
                    .any(|upload| upload.uploader.is(&receipt.uploader))
                && rivals
                    .iter()
                    .any(|claim| !matches!(claim.upload.uploader, Uploader::Plain { .. }))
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
    Ok(standing)
}

fn is_called(uploader: &Uploader, key: &str) -> bool {
    let same = |name: &str| names::normalise(name) == names::normalise(key);
    same(uploader.key())
        || matches!(uploader, Uploader::Canvas { name, .. } | Uploader::Moodle { name, .. } if same(name))
}

/// The uploader's username if it is known, or else perhaps a note on why not.
fn owner(
    uploader: &Uploader,
    options: &Options,
    ledger: &Ledger,
) -> Result<String, Option<String>> {
    if let Some((_, user)) = options
        .owners
        .iter()
        .find(|(key, _)| is_called(uploader, key))
    {
        return Ok(user.clone());
    }
    // What the instructor settled in an earlier import holds.
    let mut receipts = ledger.students.iter();
    let settled = receipts.find(|(_, receipt)| receipt.certain && receipt.uploader.is(uploader));
    let unknown = |note: Option<String>| settled.map(|(user, _)| user.clone()).ok_or(note);
    let login = match (uploader, options.roster) {
        (Uploader::Blackboard { username }, _) if settled.is_none() => roster::login(username),
        (Uploader::Blackboard { .. }, _) | (_, None) => return unknown(None),
        (_, Some(roster)) => match roster.who_could_be(uploader)[..] {
            [only] if roster.people[only].login().is_some() => {
                roster.people[only].label().to_owned()
            }
            [_] => return unknown(Some("the roster has no login for them".into())),
            [] if matches!(uploader, Uploader::Plain { .. }) => return unknown(None),
            [] => return unknown(Some("the uploader is not on the roster".into())),
            _ => {
                return unknown(Some(
                    "several people on the roster could be the uploader".into(),
                ));
            }
        },
    };
    match objection(&login) {
        Some(objection) => unknown(Some(format!(
            "the login {login} cannot be used: {objection}"
        ))),
        None => Ok(login),
    }
}

/// Why files cannot be named after this user, if they cannot.
fn objection(user: &str) -> Option<String> {
    let read_back = names::parse(&format!("{user}{}.rs", Role::ALL[0]), None);
    names::objection(user).or_else(|| {
        let other = read_back.filter(|name| name.user != user)?.user;
        Some(format!("its files would be taken for {other}'s"))
    })
}

fn claims<'a>(
    upload: &'a Upload,
    options: &Options,
    ledger: &Ledger,
    skipped: &mut Vec<Skipped>,
) -> Result<Vec<Claim<'a>>> {
    let mut skip = |file: String, reason: String| {
        skipped.push(Skipped {
            uploader: upload.uploader.to_string(),
            file,
            reason,
        });
    };
    let page = page::gather(upload)?;
    let has_page = !page.is_empty();
    let mut strategies = Vec::new();
    for file in &upload.files {
        match choose::strategy(file)? {
            Some(strategy) => strategies.push(strategy),
            None if page::is_page(file) || page.values().any(|kept| kept.path == file.path) => {}
            None if choose::is_scaffolding(file) => {}
            None => skip(file.shown(), choose::why_not(file).into()),
        }
    }
    let claim = |user: String, strategies, certain, notes| Claim {
        user,
        upload,
        strategies,
        has_page,
        certain,
        notes,
    };
    if strategies.is_empty() && !has_page {
        if !matches!(upload.uploader, Uploader::Plain { .. }) {
            skip(
                "(everything)".into(),
                "the submission holds no strategy".into(),
            );
        }
        return Ok(Vec::new());
    }
    let doubt = match owner(&upload.uploader, options, ledger) {
        Ok(user) => return Ok(vec![claim(user, strategies, true, Vec::new())]),
        Err(doubt) => doubt,
    };

    let usable = |strategy: &Strategy| {
        strategy
            .user
            .clone()
            .filter(|user| objection(user).is_none())
    };
    let named: BTreeSet<String> = strategies.iter().filter_map(usable).collect();
    if options.single && named.len() <= 1 {
        let user = named.first().map_or("student", String::as_str).to_owned();
        return Ok(vec![claim(user, strategies, false, Vec::new())]);
    }
    let folder = match &upload.uploader {
        Uploader::Plain { name } if !name.starts_with(LOOSE) && !strategies.is_empty() => {
            Some(names::normalise(name.trim_end_matches(".zip")))
                .filter(|user| objection(user).is_none())
        }
        _ => None,
    };
    // Whose a file is when its own name does not say.
    let fallback = match named.len() {
        0 => folder,
        1 => named.first().cloned(),
        _ => folder.filter(|user| named.contains(user)),
    };
    let remedy = format!(
        "give --roster, or --owner {}",
        text::shell_word(&format!("{}=USER", upload.uploader.key()))
    );
    let mut by_user: BTreeMap<String, Vec<Strategy>> = BTreeMap::new();
    for strategy in strategies {
        match usable(&strategy).or_else(|| fallback.clone()) {
            Some(user) => by_user.entry(user).or_default().push(strategy),
            None => skip(
                strategy.file.shown(),
                format!("its name does not say whose it is; {remedy}"),
            ),
        }
    }
    if has_page && fallback.is_none() {
        skip(
            "mypage.html".into(),
            format!("nothing says whose it is; {remedy}"),
        );
    }
    let mut notes =
        Vec::from_iter(doubt.map(|doubt| format!("{doubt}, so the files' names decide")));
    if named.len() > 1 && !matches!(upload.uploader, Uploader::Plain { .. }) {
        notes.push(format!(
            "one uploader's files name {}; {remedy}",
            text::list(&named)
        ));
    }
    let claims = by_user.into_iter().map(|(user, strategies)| Claim {
        has_page: has_page && fallback.as_ref() == Some(&user),
        ..claim(user, strategies, false, notes.clone())
    });
    Ok(claims.collect())
}
