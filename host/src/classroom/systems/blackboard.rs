//! Blackboard: its download with its receipts, and the Grade Center's export.

use super::{About, Context, Holds, Maximum, Sender, Stamp, System, Uploader, is_total};
use crate::classroom::identity::{self, Field, Identity};
use crate::classroom::numbers::{ascii_signs, is_digits};
use crate::classroom::sheet::Sheet;
use crate::plugins::names;
use std::collections::BTreeSet;

const KEY: &str = "blackboard";
/// Only a receipt's first line is wanted.
const RECEIPT_BYTES: u64 = 512;

pub struct Blackboard;

impl System for Blackboard {
    fn key(&self) -> &'static str {
        KEY
    }

    fn name(&self) -> &'static str {
        "Blackboard"
    }

    /// `<assignment>_<username>_attempt_<time>_<file>`, with `attempt` in the site's language. The
    /// assignment stays in front of the username until [`System::complete`].
    fn stamp(&self, name: &str) -> Option<Stamp> {
        name.match_indices('_').find_map(|(at, _)| {
            let (attempt, rest) = name[at + 1..].split_at_checked(19)?;
            let is_time = attempt
                .split('-')
                .filter(|part| is_digits(part, 2..=4))
                .count()
                == 6;
            let (prefix, word) = name[..at].rsplit_once('_').filter(|_| is_time)?;
            let is_word = word.contains(char::is_alphabetic) && !word.contains(char::is_numeric);
            (word == "attempt" || (is_word && prefix.contains('_'))).then(|| Stamp {
                uploader: uploader(prefix),
                attempt: attempt.into(),
                original: rest.strip_prefix('_').unwrap_or_default().into(),
                ..Stamp::default()
            })
        })
    }

    fn own_file(&self, name: &str, _: &BTreeSet<&str>) -> Option<u64> {
        self.stamp(name)?
            .original
            .is_empty()
            .then_some(RECEIPT_BYTES)
    }

    fn complete(&self, senders: &mut [Sender], context: &Context) -> Result<(), String> {
        let mut ours: Vec<_> = senders
            .iter_mut()
            .filter(|sender| sender.uploader.system == KEY)
            .collect();
        let prefixes: Vec<String> = ours
            .iter()
            .map(|sender| sender.uploader.username.clone())
            .collect();
        let prefixes: Vec<&str> = prefixes.iter().map(String::as_str).collect();
        let guessed = usernames(&prefixes, |index, name| {
            let login = names::normalise(identity::username(name));
            let mut named = ours[index]
                .files
                .iter()
                .filter_map(|file| names::parse(file, None));
            named.any(|file| file.user == login) || (context.is_listed)(&uploader(name))
        });
        // One receipt that names its student settles the assignment's title for everyone.
        let title = |(name, receipt): (&String, &String)| {
            let prefix = self.stamp(name)?.uploader.username;
            let title = prefix.strip_suffix(username_in_receipt(receipt)?)?;
            title.ends_with('_').then(|| title.to_owned())
        };
        let titles: BTreeSet<String> = context.own_files.iter().filter_map(title).collect();
        for ((sender, prefix), guessed) in ours.iter_mut().zip(&prefixes).zip(guessed) {
            let stated = titles
                .iter()
                .rev()
                .find_map(|title| prefix.strip_prefix(title));
            sender.uploader = uploader(stated.unwrap_or(guessed));
        }
        Ok(())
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

    fn warning(&self, _: &Sheet, column: Option<usize>, _: &str) -> Option<String> {
        column.is_none().then(|| {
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

/// `<assignment>_<username>` prefixes without the assignment. Either may hold `_`, so
/// the title is what all prefixes begin with, cut back until it spares each `hint`: a name that is
/// known to be a username, as one on the roster is.
fn usernames<'a>(prefixes: &[&'a str], hint: impl Fn(usize, &str) -> bool) -> Vec<&'a str> {
    let cuts = |prefix: &'a str| prefix.match_indices('_').map(|(at, _)| at + 1);
    let shared = prefixes.first().and_then(|first| {
        let starts_all = |&cut: &usize| {
            prefixes
                .iter()
                .all(|other| other.starts_with(&first[..cut]))
        };
        cuts(first).rfind(starts_all)
    });
    let username = |(index, prefix): (usize, &&'a str)| {
        let hinted = cuts(prefix).find(|&cut| hint(index, &prefix[cut..]));
        let cut = match (hinted, shared) {
            (Some(hinted), Some(shared)) => Some(hinted.min(shared)),
            _ => hinted.or(shared).or_else(|| cuts(prefix).next_back()),
        };
        &prefix[cut.unwrap_or(0)..]
    };
    prefixes.iter().enumerate().map(username).collect()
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
        assert_eq!(
            usernames(&["HW_1_j_doe", "HW_1_al"], |_, _| false),
            ["j_doe", "al"]
        );
        assert_eq!(
            usernames(&["HW_1_j_doe", "HW_1_al"], |_, name| name == "doe"),
            ["j_doe", "al"]
        );
        assert_eq!(
            usernames(&["HW_1_j_doe"], |_, name| name == "j_doe"),
            ["j_doe"]
        );
        assert_eq!(
            username_in_receipt("Name: J (Jo) Doe (j_doe)\r\n"),
            Some("j_doe")
        );
    }
}
