//! Blackboard: its download with its receipts, and the Grade Center's export.

use super::{About, Holds, Listing, Maximum, System, Time, Upload, UploadTag, Uploader, is_total};
use crate::lms::identity::{Field, Identity};
use crate::lms::numbers::{ascii_signs, is_digits};
use crate::lms::sheet::Sheet;
use crate::submissions::names;
use std::collections::BTreeSet;

const KEY: &str = "blackboard";

pub struct Blackboard;

impl System for Blackboard {
    fn key(&self) -> &'static str {
        KEY
    }

    /// Both the assignment and the username may hold `_`. A reading's merit is its title's length.
    fn tags(&self, name: &str) -> Vec<UploadTag> {
        let Some((prefix, attempt, rest)) = split(name) else {
            return Vec::new();
        };
        let tag = |(at, _): (usize, _)| UploadTag {
            attempt: Some(attempt),
            is_own_file: rest == ".txt",
            merit: at + 1,
            ..UploadTag::new(
                uploader(&prefix[at + 1..]),
                rest.strip_prefix('_').unwrap_or_default(),
            )
        };
        prefix.match_indices('_').map(tag).collect()
    }

    /// A receipt that names its student settles the title for everyone. Failing that, the title is no
    /// longer than what all names begin with, nor than it is where a file is named for its uploader.
    fn read(&self, listing: &Listing) -> Result<Vec<Vec<UploadTag>>, String> {
        let mut all: Vec<_> = listing.names.iter().map(|name| self.tags(name)).collect();
        let (mut stated, mut longest) = (BTreeSet::new(), None);
        let mut shared: Option<BTreeSet<&str>> = None;
        for (at, tags) in all.iter().enumerate().filter(|(_, tags)| !tags.is_empty()) {
            let title = |tag: &UploadTag| &listing.names[at][..tag.merit];
            let titles: BTreeSet<&str> = tags.iter().map(title).collect();
            shared = Some(shared.map_or(titles.clone(), |shared| &shared & &titles));
            let called = |user: &str| {
                tags.iter()
                    .find(|tag| tag.uploader.username.eq_ignore_ascii_case(user))
            };
            if tags[0].is_own_file {
                let receipt = (listing.text)(at).unwrap_or_default();
                stated.extend(username_in_receipt(&receipt).and_then(called).map(title));
            } else if let Some(file) = names::parse(&tags[0].original, None) {
                longest = longest.max(called(&file.user).map(|tag| tag.merit));
            }
        }
        let shared = shared.and_then(|titles| titles.last().map(|title| title.len()));
        for (tags, name) in all.iter_mut().zip(listing.names) {
            if let Some(known) = tags.iter().rfind(|tag| stated.contains(&name[..tag.merit])) {
                *tags = vec![known.clone()];
            } else if let Some(shared) = shared {
                tags.retain(|tag| tag.merit <= shared.min(longest.unwrap_or(shared)));
            }
        }
        Ok(all)
    }

    fn identity(&self, uploader: &Uploader) -> Identity {
        Identity::of_login(&uploader.username)
    }

    fn team_names<'a>(&self, uploader: &'a Uploader) -> Vec<&'a str> {
        vec![&uploader.username]
    }

    fn how_to_give_teams(&self) -> &'static str {
        "Copy the members from Blackboard's Groups page into a table with the columns team and username, and give that as --teams."
    }

    fn headings(&self) -> &'static [(Field, &'static str)] {
        &[
            (Field::Team, "groupcode"),
            (Field::Detail, "lastaccess availability childcourseid"),
        ]
    }

    fn wrote(&self, sheet: &Sheet) -> bool {
        let is_its_own = |heading: &String| {
            split_heading(heading).is_some_and(|parts| parts.has_id)
                || heading.to_lowercase().contains("total pts:")
        };
        sheet.headings.iter().any(is_its_own)
    }

    fn is_test_account(&self, who: &Identity) -> bool {
        who.login.ends_with("_previewuser")
    }

    fn describe(&self, sheet: &Sheet) -> Vec<About> {
        let mut columns = About::each(sheet, None);
        for about in &mut columns {
            let Some(Heading { title, points, .. }) = split_heading(&about.title) else {
                continue;
            };
            // A column that is worked out from others is worth "up to" so much.
            let is_sum = points.contains("up to") || is_total(&title);
            about.holds = if is_sum { Holds::TOTAL } else { Holds::Grades };
            (about.title, about.maximum) = (title, Maximum::in_heading(&points));
        }
        columns
    }

    fn warning(&self, upload: &Upload) -> Option<String> {
        upload.column.is_none().then(|| {
            "Blackboard makes a new column one of text, which counts towards no total. Edit the column there after the upload.".into()
        })
    }
}

fn uploader(username: &str) -> Uploader {
    Uploader {
        username: username.into(),
        ..Uploader::new(KEY, "", "")
    }
}

struct Heading {
    title: String,
    /// What follows the colon in the square brackets.
    points: String,
    has_id: bool,
}

/// Reads `Fire [Total Pts: 20 Score] |123`, whose words are in the site's language.
fn split_heading(heading: &str) -> Option<Heading> {
    let heading = ascii_signs(heading);
    let with_id = heading
        .rsplit_once('|')
        .filter(|(_, id)| is_digits(id.trim(), 1..=20));
    let rest = with_id.map_or(&*heading, |parts| parts.0).trim();
    let (title, inside) = match rest
        .strip_suffix(']')
        .and_then(|rest| rest.rsplit_once('['))
    {
        Some((title, inside)) if with_id.is_some() || inside.contains(':') => (title, inside),
        _ => (with_id?.0, ""),
    };
    Some(Heading {
        title: title.trim().into(),
        points: inside.rsplit(':').next()?.into(),
        has_id: with_id.is_some(),
    })
}

/// What stands before and after the time in `<assignment>_<username>_attempt_<time>_<file>`, where
/// `attempt` is in the site's language.
fn split(name: &str) -> Option<(&str, Time, &str)> {
    name.match_indices('_').find_map(|(at, _)| {
        let (attempt, rest) = name[at + 1..].split_at_checked(19)?;
        let (prefix, word) = name[..at].rsplit_once('_')?;
        let is_word = word.contains(char::is_alphabetic) && !word.contains(char::is_numeric);
        // The whole download is called gradebook_<course>_<assignment>_<time>.zip.
        let is_upload =
            rest.starts_with('_') || rest == ".txt" || (rest.is_empty() && word == "attempt");
        if !is_word || !is_upload || attempt.split('-').count() != 6 {
            return None;
        }
        Some((prefix, Time::read(attempt)?, rest))
    })
}

/// The username in a receipt's first line, `Name: Jane Doe (jdoe)`.
fn username_in_receipt(receipt: &str) -> Option<&str> {
    super::without_brackets(receipt.lines().next()?.trim_end()).map(|(_, username)| username)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_username_may_hold_underscores() {
        for (names, expected) in [
            (
                &["HW_1_j_doe@_a.rs", "HW_1_al@_a.rs"][..],
                &["1_j_doe", "j_doe"][..],
            ),
            (&["HW_1_j_doe@_j_doeWolf.rs"], &["1_j_doe", "j_doe"]),
            (&["HW_1_j_doe@_a.rs", "HW_1_j_doe@.txt"], &["j_doe"]),
        ] {
            let names = Vec::from_iter(
                names
                    .iter()
                    .map(|name| name.replace('@', "_attempt_2026-03-01-10-00-00")),
            );
            let listing = Listing {
                names: &Vec::from_iter(names.iter().map(String::as_str)),
                text: &|_| Ok("Name: J (Jo) Doe (j_doe)\r\n".into()),
            };
            let read = Blackboard.read(&listing).unwrap();
            assert_eq!(
                Vec::from_iter(read[0].iter().map(|tag| tag.uploader.key())),
                expected
            );
        }
    }
}
