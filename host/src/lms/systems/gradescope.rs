//! Gradescope: its export of submissions, and its files of grades.

use super::{About, Holds, Listing, Maximum, System, Time, Upload, UploadTag, Uploader};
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
    fn read(&self, listing: &Listing) -> Result<Vec<Vec<UploadTag>>, String> {
        let mut tags = vec![Vec::new(); listing.names.len()];
        let Some(at) = listing.names.iter().position(|name| *name == METADATA) else {
            return Ok(tags);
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
        for (tags, name) in tags.iter_mut().zip(listing.names) {
            let mut tag = submissions.remove(*name).unwrap_or_default();
            tag.people.retain(|who| !who.label().is_empty());
            tag.people.sort_by(|a, b| a.label().cmp(b.label()));
            let Some(first) = tag.people.first() else {
                continue;
            };
            // The folder's number changes with each resubmission, so it cannot be the id.
            let id = if first.email.is_empty() {
                first.label()
            } else {
                &first.email
            };
            let names = tag.people.iter().map(|who| &who.name);
            tag.uploader =
                Uploader::new(KEY, id, &text::list(names.filter(|name| !name.is_empty())));
            tags.push(tag);
        }
        tags[at] = vec![UploadTag::of_own_file()];
        Ok(tags)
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
fn read_metadata(yaml: &str) -> Result<BTreeMap<String, UploadTag>, String> {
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
    let mut metadata = Metadata::default();
    for event in Parser::new_from_iter(chars) {
        if signs.take() > MAX_SIGNS_IN_ONE_VALUE {
            return Err(format!(
                "one value has more than the limit of {MAX_SIGNS_IN_ONE_VALUE} commas, quotes and brackets"
            ));
        }
        metadata.check_size()?;
        let (event, span) = event.map_err(|error| error.to_string())?;
        match event {
            Event::MappingStart(anchor, ..) => metadata.enter(true, anchor, span.start.line())?,
            Event::SequenceStart(anchor, ..) => metadata.enter(false, anchor, span.start.line())?,
            Event::MappingEnd | Event::SequenceEnd => metadata.leave(),
            Event::Scalar(value, _, anchor, _) => {
                let is_absent = value.len() > MAX_VALUE_BYTES || matches!(&*value, "~" | "null");
                let value = if is_absent { "" } else { &value };
                metadata.anchors.insert(anchor, value.into());
                metadata.take(value);
            }
            Event::Alias(anchor) => {
                let value = metadata.anchors.get(&anchor).cloned();
                metadata.take(&value.unwrap_or_default());
            }
            _ => {}
        }
    }
    Ok(metadata.submissions)
}

/// What has been read of the file so far.
#[derive(Default)]
struct Metadata {
    submissions: BTreeMap<String, UploadTag>,
    anchors: BTreeMap<usize, String>,
    open: Vec<Level>,
}

impl Metadata {
    fn check_size(&self) -> Result<(), String> {
        if self.open.len() > MAX_DEPTH {
            Err(format!(
                "it is nested more than the limit of {MAX_DEPTH} deep"
            ))
        } else if self.submissions.len().max(self.anchors.len()) > MAX_KEPT {
            Err(format!(
                "it has more than the limit of {MAX_KEPT} submissions or anchors"
            ))
        } else {
            Ok(())
        }
    }

    fn enter(&mut self, is_mapping: bool, anchor: usize, line: usize) -> Result<(), String> {
        self.anchors.insert(anchor, String::new());
        if let [folder, "submitters", ""] = path(&self.open)[..] {
            let people = &mut self.submissions.entry(folder.into()).or_default().people;
            people.push(Identity::default());
            if people.len() > MAX_SUBMITTERS {
                return Err(format!(
                    "line {line} has more than {MAX_SUBMITTERS} submitters"
                ));
            }
        }
        self.open.push(Level {
            is_mapping,
            key: None,
        });
        Ok(())
    }

    fn leave(&mut self) {
        self.open.pop();
        if let Some(level) = self.open.last_mut() {
            level.key = None;
        }
    }

    /// A key, or the value of the last one.
    fn take(&mut self, value: &str) {
        match path(&self.open)[..] {
            [folder, "created_at"] => {
                self.submissions.entry(folder.into()).or_default().attempt = Time::read(value)
            }
            [folder, "submitters", "", key] => {
                let submission = self.submissions.get_mut(folder);
                match (submission.and_then(|one| one.people.last_mut()), key) {
                    (Some(who), "name") => who.learn(Field::Name, value),
                    (Some(who), "sid") => who.learn(Field::Number, value),
                    (Some(who), "email") => who.learn(Field::Email, value),
                    _ => {}
                }
            }
            _ => {}
        }
        if let Some(level) = self.open.last_mut().filter(|level| level.is_mapping) {
            level.key = match level.key {
                Some(_) => None,
                None => Some(value.trim_start_matches(':').to_owned()),
            };
        }
    }
}

/// The keys of the outermost few levels. A list has an empty one.
fn path(open: &[Level]) -> Vec<&str> {
    let levels = open.iter().take(5);
    levels
        .map(|level| level.key.as_deref().unwrap_or_default())
        .collect()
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
