//! Gradescope: its export of submissions, and its files of grades.

use super::{About, Context, Holds, Maximum, Sender, System, Uploader, time};
use crate::classroom::identity::{Field, Identity};
use crate::classroom::sheet::{Sheet, plain};
use crate::text;
use saphyr_parser::{Event, Parser};
use std::collections::{BTreeMap, BTreeSet};

const KEY: &str = "gradescope";
const METADATA: &str = "submission_metadata.yml";
/// It holds all that the autograder ever printed.
const MAX_METADATA_BYTES: u64 = 256 << 20;
const MAX_SUBMITTERS: usize = 100;
const MAX_VALUE_BYTES: usize = 300;
const MAXIMUM: &str = "maxpoints";

pub struct Gradescope;

impl System for Gradescope {
    fn key(&self) -> &'static str {
        KEY
    }

    fn name(&self) -> &'static str {
        "Gradescope"
    }

    fn own_file(&self, name: &str, _: &BTreeSet<&str>) -> Option<u64> {
        (name == METADATA).then_some(MAX_METADATA_BYTES)
    }

    /// The folders are numbered, and the metadata says whose each is.
    fn complete(&self, senders: &mut [Sender], context: &Context) -> Result<(), String> {
        let Some(metadata) = context.own_files.get(METADATA) else {
            return Ok(());
        };
        if metadata.len() as u64 >= MAX_METADATA_BYTES {
            let limit = text::bytes(MAX_METADATA_BYTES);
            return Err(format!(
                "{METADATA} is larger than the limit of {limit}. Unpack the export, and remove the results from that file"
            ));
        }
        let mut submissions = read_metadata(metadata).map_err(|problem| {
            format!("{METADATA} is damaged: {problem}. Export the submissions again")
        })?;
        if submissions.is_empty() {
            return Err(format!(
                "{METADATA} names no submitters. Export the submissions again"
            ));
        }
        for sender in senders
            .iter_mut()
            .filter(|sender| sender.uploader.is_plain())
        {
            let Some(mut submission) = submissions.remove(&sender.uploader.name) else {
                continue;
            };
            submission.people.retain(|who| !who.label().is_empty());
            submission.people.sort_by(|a, b| a.label().cmp(b.label()));
            let Some(first) = submission.people.first() else {
                continue;
            };
            // The folder's number changes with each resubmission, so it cannot be the id.
            let id = if first.email.is_empty() {
                first.label()
            } else {
                &first.email
            };
            let names = submission
                .people
                .iter()
                .map(|who| &who.name)
                .filter(|name| !name.is_empty());
            sender.uploader = Uploader::new(KEY, id, &text::list(names));
            sender.attempt = time::attempt(&submission.time);
            sender.people = submission.people;
        }
        Ok(())
    }

    /// The metadata lists the people, so the uploader adds nothing.
    fn identity(&self, _: &Uploader) -> Identity {
        Identity::default()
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

    fn warning(&self, _: &Sheet, _: Option<usize>, _: &str) -> Option<String> {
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

#[derive(Default)]
struct Submission {
    people: Vec<Identity>,
    time: String,
}

/// A mapping or a list that is open.
struct Level {
    is_mapping: bool,
    /// In a mapping, the key whose value comes next or is being read.
    key: Option<String>,
}

/// Each folder's submission. It is read as a stream, and takes nothing from `:history:` or from
/// what an autograder printed.
fn read_metadata(yaml: &str) -> Result<BTreeMap<String, Submission>, String> {
    // Ruby closes a quoted text that ends in a newline at the margin, which strict YAML forbids.
    let yaml = yaml
        .replace("\r\n", "\n")
        .replace("\n'\n", &format!("\n{:20}'\n", ""));
    let mut submissions: BTreeMap<String, Submission> = BTreeMap::new();
    let mut anchors: BTreeMap<usize, String> = BTreeMap::new();
    let mut open: Vec<Level> = Vec::new();
    for event in Parser::new_from_str(&yaml) {
        let (event, span) = event.map_err(|error| error.to_string())?;
        let path: Vec<&str> = open
            .iter()
            .take(5)
            .map(|level| level.key.as_deref().unwrap_or_default())
            .collect();
        let value = match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => {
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
            [folder, "created_at"] => submissions
                .entry(folder.into())
                .or_default()
                .time
                .clone_from(&value),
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
            time::attempt(&submission.time).unwrap(),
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
