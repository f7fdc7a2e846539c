//! Gradescope: its export of submissions, and its files of grades.

use super::{About, Holds, Listing, Maximum, Stamp, System, Time, Upload, Uploader};
use crate::lms::identity::{Field, Identity};
use crate::lms::sheet::{Sheet, plain};
use crate::text;
use saphyr_parser::{Event, Parser};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

const KEY: &str = "gradescope";
pub const METADATA: &str = "submission_metadata.yml";
/// It holds all that the autograder ever printed.
pub const MAX_METADATA_BYTES: u64 = 128 << 20;
const MAX_DEPTH: usize = 64;
/// Of submissions, and of the values that later ones refer to.
const MAX_KEPT: usize = 100_000;
/// The parser holds a whole `[a, b]` in memory before it yields any of it.
const MAX_SIGNS_IN_ONE_VALUE: usize = 400_000;
const MAX_SUBMITTERS: usize = 100;
const MAX_VALUE_BYTES: usize = 300;
const MAXIMUM: &str = "maxpoints";

pub struct Gradescope;

impl System for Gradescope {
    fn key(&self) -> &'static str {
        KEY
    }

    /// The folders are numbered, and the metadata says whose each is.
    fn read(&self, listing: &Listing) -> Result<Vec<Vec<Stamp>>, String> {
        let mut stamps = vec![Vec::new(); listing.names.len()];
        let Some(at) = listing.names.iter().position(|name| *name == METADATA) else {
            return Ok(stamps);
        };
        let yaml = (listing.text)(at).map_err(|problem| {
            format!("{METADATA} is not read, since {problem}. Unpack the export, and remove the results from that file")
        })?;
        // To Ruby's YAML these end a line, and to the parser's they do not.
        let breaks = ['\u{85}', '\u{2028}', '\u{2029}'];
        let read = |as_what| read_metadata(&yaml.replace(breaks, as_what));
        let submissions = match !yaml.is_ascii() {
            true => read("\n").or_else(|_| read(" ")),
            false => read_metadata(&yaml),
        };
        let mut submissions = submissions.map_err(|problem| {
            format!("{METADATA} is damaged: {problem}. Export the submissions again")
        })?;
        if submissions.is_empty() {
            return Err(format!(
                "{METADATA} names no submitters. Export the submissions again"
            ));
        }
        for (stamps, name) in stamps.iter_mut().zip(listing.names) {
            let mut stamp = submissions.remove(*name).unwrap_or_default();
            stamp.people.retain(|who| !who.label().is_empty());
            stamp.people.sort_by(|a, b| a.label().cmp(b.label()));
            let Some(first) = stamp.people.first() else {
                continue;
            };
            // The folder's number changes with each resubmission, so it cannot be the id.
            let id = if first.email.is_empty() {
                first.label()
            } else {
                &first.email
            };
            let names = stamp.people.iter().map(|who| &who.name);
            stamp.uploader =
                Uploader::new(KEY, id, &text::list(names.filter(|name| !name.is_empty())));
            stamps.push(stamp);
        }
        stamps[at] = vec![Stamp::of_own_file()];
        Ok(stamps)
    }

    fn team_names<'a>(&self, _: &'a Uploader) -> Vec<&'a str> {
        Vec::new()
    }

    fn headings(&self) -> &'static [(Field, &'static str)] {
        &[(Field::Number, "sid"), (Field::Detail, "sectionname")]
    }

    fn wrote(&self, sheet: &Sheet) -> bool {
        maximums(sheet).iter().any(Option::is_some)
    }

    fn describe(&self, sheet: &Sheet) -> Vec<About> {
        let mut columns = About::each(sheet, None);
        let maximums = maximums(sheet);
        let marked = sheet
            .headings
            .iter()
            .zip(&maximums)
            .filter(|(_, maximum)| maximum.is_some());
        let marked: BTreeSet<String> = marked.map(|(heading, _)| plain(heading)).collect();
        let is_one_assignment = sheet.column(MAXIMUM).is_some();
        for (about, maximum) in columns.iter_mut().zip(maximums) {
            let is_detail = about
                .title
                .rsplit_once(" - ")
                .is_some_and(|(title, _)| marked.contains(&plain(title)));
            if maximum.is_some() {
                about.holds = Holds::Grades;
            } else if is_detail
                || is_one_assignment
                || about.title.contains("(H:M:S)")
                || plain(&about.title).ends_with(MAXIMUM)
            {
                about.holds = Holds::NO_ASSIGNMENT;
            }
            about.maximum = maximum.and_then(|column| Maximum::in_column(sheet, column));
        }
        columns
    }

    fn warning(&self, _: &Upload) -> Option<String> {
        Some("Gradescope takes no upload of grades. Give your course system's export as --gradebook.".into())
    }
}

/// For each column, the one that holds its maximum: `X - Max Points` for `X` in a course's file, and
/// `Max Points` for `Total Score` in one assignment's.
fn maximums(sheet: &Sheet) -> Vec<Option<usize>> {
    let headings: Vec<String> = sheet
        .headings
        .iter()
        .map(|heading| plain(heading))
        .collect();
    let columns: BTreeMap<&str, usize> = headings.iter().map(String::as_str).zip(0..).collect();
    let find = |heading: &String| {
        let alone = columns.get(MAXIMUM).filter(|_| heading == "totalscore");
        let own = columns
            .get(&*format!("{heading}{MAXIMUM}"))
            .filter(|_| !heading.is_empty());
        own.or(alone).copied()
    };
    headings.iter().map(find).collect()
}

/// A mapping or a list that is open.
struct Level {
    is_mapping: bool,
    /// In a mapping, the key whose value comes next or is being read.
    key: Option<String>,
}

/// Each folder's submission. It is read as a stream, and takes nothing from `:history:` or from
/// what an autograder printed.
fn read_metadata(yaml: &str) -> Result<BTreeMap<String, Stamp>, String> {
    // Ruby closes a quoted text that ends in a newline at the margin, which strict YAML forbids.
    let margin = " ".repeat(20);
    let lines = yaml
        .lines()
        .map(|line| [if line == "'" { &margin } else { "" }, line, "\n"]);
    let signs = Cell::new(0);
    let chars = lines.flatten().flat_map(str::chars).take_while(|c| {
        signs.set(signs.get() + usize::from(",[]{}:?&*!\"'".contains(*c)));
        signs.get() <= MAX_SIGNS_IN_ONE_VALUE
    });
    let mut submissions: BTreeMap<String, Stamp> = BTreeMap::new();
    let mut anchors: BTreeMap<usize, String> = BTreeMap::new();
    let mut open: Vec<Level> = Vec::new();
    for event in Parser::new_from_iter(chars) {
        if signs.take() > MAX_SIGNS_IN_ONE_VALUE {
            return Err(format!(
                "one value has more than the limit of {MAX_SIGNS_IN_ONE_VALUE} commas, quotes and brackets"
            ));
        } else if open.len() > MAX_DEPTH {
            return Err(format!(
                "it is nested more than the limit of {MAX_DEPTH} deep"
            ));
        } else if submissions.len().max(anchors.len()) > MAX_KEPT {
            return Err(format!(
                "it has more than the limit of {MAX_KEPT} submissions or anchors"
            ));
        }
        let (event, span) = event.map_err(|error| error.to_string())?;
        let path: Vec<&str> = open
            .iter()
            .take(5)
            .map(|level| level.key.as_deref().unwrap_or_default())
            .collect();
        let value = match event {
            Event::MappingStart(anchor, ..) | Event::SequenceStart(anchor, ..) => {
                anchors.insert(anchor, String::new());
                if let [folder, "submitters", ""] = path[..] {
                    let people = &mut submissions.entry(folder.into()).or_default().people;
                    people.push(Identity::default());
                    if people.len() > MAX_SUBMITTERS {
                        return Err(format!(
                            "line {} has more than {MAX_SUBMITTERS} submitters",
                            span.start.line()
                        ));
                    }
                }
                open.push(Level {
                    is_mapping: matches!(event, Event::MappingStart(..)),
                    key: None,
                });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop();
                open.last_mut()
                    .into_iter()
                    .for_each(|level| level.key = None);
                continue;
            }
            Event::Scalar(value, _, anchor, _) => {
                let is_absent = value.len() > MAX_VALUE_BYTES || matches!(&*value, "~" | "null");
                let value = if is_absent {
                    String::new()
                } else {
                    value.into_owned()
                };
                anchors.insert(anchor, value.clone());
                value
            }
            Event::Alias(anchor) => anchors.get(&anchor).cloned().unwrap_or_default(),
            _ => continue,
        };
        match path[..] {
            [folder, "created_at"] => {
                submissions.entry(folder.into()).or_default().attempt = Time::read(&value)
            }
            [folder, "submitters", "", key] => {
                let who = submissions
                    .get_mut(folder)
                    .and_then(|submission| submission.people.last_mut());
                let fields = [
                    ("name", Field::Name),
                    ("sid", Field::Number),
                    ("email", Field::Email),
                ];
                if let Some((who, (_, field))) =
                    who.zip(fields.into_iter().find(|field| field.0 == key))
                {
                    who.learn(field, &value);
                }
            }
            _ => {}
        }
        if let Some(level) = open.last_mut().filter(|level| level.is_mapping) {
            level.key = level
                .key
                .is_none()
                .then(|| value.trim_start_matches(':').to_owned());
        }
    }
    Ok(submissions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_submissions_own_submitters_are_read() {
        let yaml = "---\nsubmission_1:\n  :history:\n  - :submitters:\n    - :name: Old\n    :created_at: 2026-01-01 00:00:00 Z\n  \
            :results:\n    output: 'printed\n\n      :submitters:\n\n'\n    at: &1 2026-03-01 09:05:00.000000000 Z\n  :created_at: *1\n  \
            :submitters:\n  - :email: A@example.edu\n    :sid: \n    :name: \"Zo\\xEB: O'Test\"\n  - {:name: Bo, :sid: '007'}\n";
        let submission = &read_metadata(yaml).unwrap()["submission_1"];
        let [zoe, bo] = &submission.people[..] else {
            panic!()
        };
        assert_eq!(
            (&*zoe.name, &*zoe.email, zoe.numbers.len()),
            ("Zoë: O'Test", "a@example.edu", 0)
        );
        assert_eq!((&*bo.name, &*bo.numbers[0]), ("Bo", "7"));
        assert_eq!(
            submission.attempt.unwrap().to_string(),
            "2026-03-01-09-05-00 +00:00"
        );
        assert!(
            read_metadata("a:\n  - 'b")
                .err()
                .unwrap()
                .contains("line 2")
        );
    }
}
