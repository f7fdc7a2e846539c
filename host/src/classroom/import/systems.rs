//! What Canvas, Blackboard and Moodle write in front of a submitted file's name.

use crate::classroom::roster::Uploader;
use std::collections::BTreeSet;

/// What one name at the top of a download says.
#[derive(Debug, PartialEq, Eq)]
pub struct Stamp<'a> {
    /// For Blackboard the username still has the assignment's title before it: see [`usernames`].
    pub uploader: Uploader,
    /// Blackboard's `YYYY-MM-DD-HH-MM-SS`, and otherwise empty.
    pub attempt: &'a str,
    /// Canvas's number for the file, which rises with each upload, and otherwise 0.
    pub number: u64,
    pub late: bool,
    /// The student's own name for the file. Empty for Moodle's folders and Blackboard's receipts.
    pub original: &'a str,
}

type Reader = fn(&str) -> Option<Stamp<'_>>;

/// Canvas is last, since its pattern is the loosest: the others' names may fit it by chance.
const READERS: [Reader; 3] = [moodle, blackboard, canvas];

pub fn stamp(name: &str) -> Option<Stamp<'_>> {
    READERS.iter().find_map(|read| read(name))
}

/// Reads names as the system does that most of these fit. Otherwise a student on Canvas could pass
/// for another on Blackboard, by what they call a file.
pub fn reader_for(names: &BTreeSet<&str>) -> impl Fn(&str) -> Option<Stamp<'_>> + use<> {
    let fitting = |read: &Reader| names.iter().filter_map(|name| read(name)).count();
    let usual = READERS.into_iter().rev().max_by_key(fitting);
    move |name| usual.and_then(|read| read(name)).or_else(|| stamp(name))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn unmarked(uploader: Uploader, original: &str) -> Stamp<'_> {
    Stamp {
        uploader,
        attempt: "",
        number: 0,
        late: false,
        original,
    }
}

fn moodle(name: &str) -> Option<Stamp<'_>> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let uploader = Uploader::Moodle {
        id: id.into(),
        name: name.into(),
    };
    Some(unmarked(
        uploader,
        rest.split_once('_').unwrap_or_default().1,
    ))
}

fn blackboard(name: &str) -> Option<Stamp<'_>> {
    name.match_indices("_attempt_").find_map(|(at, marker)| {
        let (attempt, rest) = name[at + marker.len()..].split_at_checked(19)?;
        let is_time = attempt.split('-').filter(|part| is_number(part)).count() == 6;
        let uploader = Uploader::Blackboard {
            username: name[..at].into(),
        };
        is_time.then(|| Stamp {
            attempt,
            ..unmarked(uploader, rest.strip_prefix('_').unwrap_or_default())
        })
    })
}

fn canvas(name: &str) -> Option<Stamp<'_>> {
    name.match_indices('_').find_map(|(at, _)| {
        let (id, rest) = name[at + 1..].split_once('_')?;
        let (number, original) = rest.split_once('_')?;
        let on_time = ["_LATE", "_late"]
            .iter()
            .find_map(|late| name[..at].strip_suffix(late));
        let uploader = Uploader::Canvas {
            id: id.into(),
            name: on_time.unwrap_or(&name[..at]).into(),
        };
        // The last test keeps a dated folder such as fire_2026_03_01 from being a student.
        (is_number(id) && is_number(number) && original.contains(char::is_alphabetic)).then(|| {
            Stamp {
                number: number.parse().unwrap_or(u64::MAX),
                late: on_time.is_some(),
                ..unmarked(uploader, original)
            }
        })
    })
}

/// Blackboard's `<assignment>_<username>` prefixes without the assignment. Either may hold `_`, so
/// the title is what all prefixes begin with, cut back until it spares each `hint`: a name that is
/// known to be a username, as one on the roster is.
pub fn usernames<'a>(prefixes: &[&'a str], hint: impl Fn(usize, &str) -> bool) -> Vec<&'a str> {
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
pub fn username_in_receipt(receipt: &str) -> Option<&str> {
    let (_, rest) = receipt.lines().next()?.rsplit_once('(')?;
    rest.trim_end().strip_suffix(')')
}

/// A deadline such as `2026-03-01 23:59`, spelled so that it compares with an attempt. What is left
/// out runs to its end, so a date alone means the last second of that day.
pub fn parse_due(written: &str) -> Result<String, String> {
    let mut parts: Vec<&str> = written.trim().split(['-', ' ', 'T', ':']).collect();
    parts.extend(match parts.len() {
        3 => &["23", "59", "59"][..],
        5 => &["59"],
        _ => &[],
    });
    let parts: Vec<String> = parts.iter().map(|part| format!("{part:0>2}")).collect();
    let (date, time) = parts.split_at(parts.len() / 2);
    humantime::parse_rfc3339_weak(&format!("{} {}", date.join("-"), time.join(":")))
        .map(|_| parts.join("-"))
        .map_err(|_| "give a real date and a 24-hour time, as in \"2026-03-01 23:59\"".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_is_told_by_its_names() {
        for (name, uploader, late, original) in [
            (
                "doejane_LATE_12_345_a_1_2_b.rs",
                "doejane (12)",
                true,
                "a_1_2_b.rs",
            ),
            ("de_la_test_12_345_x.zip", "de_la_test (12)", false, "x.zip"),
            (
                "HW_1_2_j_doe_attempt_2026-03-01-10-00-00_x.zip",
                "HW_1_2_j_doe",
                false,
                "x.zip",
            ),
            (
                "HW_jdoe_attempt_2026-03-01-10-00-00.txt",
                "HW_jdoe",
                false,
                "",
            ),
            (
                "Zoë Test_77_assignsubmission_file_",
                "Zoë Test (77)",
                false,
                "",
            ),
            (
                "Zoë Test_77_assignsubmission_file_a_b.rs",
                "Zoë Test (77)",
                false,
                "a_b.rs",
            ),
        ] {
            let stamp = stamp(name).unwrap();
            assert_eq!(
                (&*stamp.uploader.to_string(), stamp.late, stamp.original),
                (uploader, late, original)
            );
        }
        for name in [
            "beavisOffense.rs",
            "team_1_offense.rs",
            "fire_2026_03_01",
            "a_attempt_é",
        ] {
            assert_eq!(stamp(name), None, "{name}");
        }
    }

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

    #[test]
    fn a_deadline_runs_to_its_end() {
        assert_eq!(parse_due("2026-3-1").unwrap(), "2026-03-01-23-59-59");
        assert_eq!(
            parse_due("2026-03-01 14:00").unwrap(),
            "2026-03-01-14-00-59"
        );
        for wrong in [
            "01-03-2026",
            "2026-03-01 2pm",
            "2026-02-30",
            "2026-03-01 24:00",
        ] {
            assert!(parse_due(wrong).is_err(), "{wrong}");
        }
    }
}
