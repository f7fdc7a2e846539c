//! Canvas: its download, its gradebook and its export of a group set.

use super::{About, Holds, System, Upload, UploadTag, Uploader, plain, without_brackets};
use crate::lms::identity::{self, Field, Identity};
use crate::lms::numbers::{Number, is_digits};
use crate::lms::sheet::{self, Row, Sheet, is_among};
use crate::submissions::names;
use crate::text;

const KEY: &str = "canvas";
/// How an uploader's id begins while grading is anonymous.
const ANONYMOUS: &str = "anon_";
const ONLY_ITS_OWN: &str =
    "sisloginid sisuserid canvasuserid currentscore unpostedcurrentscore unpostedfinalscore";
const STUDENT_DETAILS: &str = "section integrationid rootaccount";

pub struct Canvas;

impl System for Canvas {
    fn key(&self) -> &'static str {
        KEY
    }

    /// `<name>[_LATE]_<user id>_<file id>_<file>`, or `[LATE_]anon_<id>_<file id>_<file>`, or from a
    /// quiz `<name><user id>_question_<id>_<file id>_<file>`. A group's name and a file's may hold
    /// numbers too, but those are shorter than ids.
    fn tags(&self, name: &str) -> Vec<UploadTag> {
        let tag = |id: &str, who: &str, late: bool, rest: &str| {
            let (number, original) = rest.split_once('_')?;
            // The second test keeps a dated folder such as fire_2026_03_01 from being a student.
            (is_number(number) && original.contains(char::is_alphabetic)).then(|| UploadTag {
                late,
                number: number.parse().unwrap_or(u64::MAX),
                merit: if late {
                    usize::MAX
                } else {
                    id.len() + number.len()
                },
                ..UploadTag::new(Uploader::new(KEY, id, who), &as_first_uploaded(original))
            })
        };
        let late = name.strip_prefix("LATE_").or(name.strip_prefix("late_"));
        if let Some(rest) = late.unwrap_or(name).strip_prefix(ANONYMOUS)
            && let Some((id, rest)) = rest.split_once('_').filter(|(id, _)| *id != "LATE")
        {
            return Vec::from_iter(tag(
                &format!("{ANONYMOUS}{id}"),
                "anonymous",
                late.is_some(),
                rest,
            ));
        }
        let read = |(at, _): (usize, _)| {
            let (who, (id, rest)) = (&name[..at], name[at + 1..].split_once('_')?);
            let unnumbered = who.trim_end_matches(|c: char| c.is_ascii_digit());
            if !is_number(id) || who.ends_with("_question") {
                let rest = rest
                    .split_once('_')
                    .filter(|_| id == "question" && unnumbered != who)?
                    .1;
                return tag(&who[unnumbered.len()..], unnumbered, false, rest);
            }
            let late = who.strip_suffix("_LATE").or(who.strip_suffix("_late"));
            tag(id, late.unwrap_or(who), late.is_some(), rest)
        };
        name.match_indices('_').filter_map(read).collect()
    }

    /// A group's upload has the group's name, and the id of one member.
    fn identity(&self, uploader: &Uploader) -> Identity {
        let mut who = Identity::default();
        if !uploader.id.starts_with(ANONYMOUS) {
            who.learn(Field::Account(KEY), &uploader.id);
            who.learn(Field::Name, &uploader.name);
        }
        who
    }

    fn how_to_give_teams(&self) -> &'static str {
        "In Canvas, open People and the group set, download its CSV, and give that as --teams."
    }

    fn headings(&self) -> &'static [(Field, &'static str)] {
        &[
            (Field::Login, "sisloginid"),
            (Field::Account(KEY), "canvasuserid id"),
            (Field::Number, "sisuserid"),
            (Field::Detail, STUDENT_DETAILS),
            (Field::Detail, "sections canvasgroupid groupid"),
        ]
    }

    fn wrote(&self, sheet: &Sheet) -> bool {
        let has = |headings| sheet.column(headings).is_some();
        let has_assignment = || {
            sheet
                .headings
                .iter()
                .any(|heading| assignment(heading).is_some())
        };
        let is_marked = || has("section") || self.maximum_row(sheet).is_some();
        has(ONLY_ITS_OWN) || (has("id") && has_assignment() && is_marked())
    }

    /// The Test Student's name is translated, and its login is a hash.
    fn is_test_account(&self, who: &Identity) -> bool {
        let is_hash =
            who.login.len() == 40 && who.login.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash || (who.numbers.is_empty() && identity::is_same_name(&who.name, "Test Student"))
    }

    /// In any language it is the row near the top that has numbers, and no ids.
    fn maximum_row<'a>(&self, sheet: &'a Sheet) -> Option<Row<'a>> {
        plain::maximum_row(sheet).or_else(|| {
            let ids = [
                sheet.column("id")?,
                sheet.column("sisloginid").or(sheet.column("id"))?,
            ];
            let is_nobody = |row: &Row| ids.iter().all(|&column| row.cell(column).is_empty());
            let mut top = sheet.rows().take(3).take_while(is_nobody);
            let found = top.find(|row| row.cells().any(|cell| Number::read(&cell).is_some()));
            found.filter(|_| sheet.filled(ids[0]).next().is_some())
        })
    }

    fn describe(&self, sheet: &Sheet) -> Vec<About> {
        let maximums = self.maximum_row(sheet);
        let mut columns = About::each(sheet, maximums);
        for (column, about) in columns.iter_mut().enumerate() {
            let heading = &sheet.headings[column];
            // It says "(read only)", in the course's language.
            let is_read_only =
                maximums.is_some_and(|row| without_brackets(&row.cell(column)).is_some());
            match assignment(heading) {
                _ if is_read_only => about.holds = Holds::TOTAL,
                // With the row of maximums gone, a hand may have written the (10) of style (10).
                Some((title, id)) if maximums.is_some() || id > 100 => {
                    (about.title, about.holds) = (title.into(), Holds::Grades);
                }
                _ if about.maximum.is_some() => about.holds = Holds::Grades,
                None if reserved_words(heading).is_some() => about.holds = Holds::TOTAL,
                _ => {}
            }
        }
        columns
    }

    /// The student's columns, which end with the section.
    fn needed_in_upload(&self, sheet: &Sheet) -> Vec<usize> {
        let is_detail = |&column: &usize| is_among(&sheet.headings[column], STUDENT_DETAILS);
        if sheet.column("section").is_some() {
            return sheet.columns().filter(is_detail).collect();
        }
        let first = sheet
            .headings
            .iter()
            .position(|heading| assignment(heading).is_some());
        (0..first.unwrap_or(0)).collect()
    }

    fn warning(&self, upload: &Upload) -> Option<String> {
        let rename = "Rename the assignment in Canvas, export again, and grade again.";
        let is_hidden = |column| upload.sheet.filled(column).any(|cell| cell == "N/A");
        let mut warnings = Vec::new();
        if let Some(words) = reserved_words(upload.heading) {
            warnings.push(format!(
                "Canvas ignores an uploaded column whose heading holds \"{words}\". {rename}"
            ));
        } else if upload.heading.contains("Final") {
            warnings.push(format!(
                "Canvas has been reported to ignore a column whose heading holds \"Final\", so check its preview. If the column is missing: {rename}"
            ));
        }
        if upload.column.is_some_and(is_hidden) {
            warnings.push("Canvas ignores an upload where it exports N/A: for a student who was not given the assignment, and for all until anonymous grades are posted. Post them first.".into());
        }
        if !upload.uneven_teams.is_empty() {
            warnings.push(format!(
                "The members of {} have different grades, and Canvas gives a whole group one. Before you upload, edit the assignment and tick \"Assign grades to each student individually\".",
                text::some_of(&upload.uneven_teams)
            ));
        }
        (!warnings.is_empty()).then(|| warnings.join(" "))
    }
}

fn is_number(text: &str) -> bool {
    is_digits(text, 1..=usize::MAX)
}

/// The title and the id in `Fire (123)`.
fn assignment(heading: &str) -> Option<(&str, u64)> {
    let (title, id) = without_brackets(heading)?;
    Some((title, id.parse().ok()?))
}

/// The words by which Canvas takes a heading for one of its own totals.
fn reserved_words(heading: &str) -> Option<String> {
    let pair = |first| ["Score", "Points", "Grade"].map(|second| format!("{first} {second}"));
    let heading = sheet::plain(heading);
    let mut pairs = ["Current", "Final", "Override"].into_iter().flat_map(pair);
    pairs.find(|pair| heading.contains(&sheet::plain(pair)))
}

/// Canvas marks a repeated name before its first dot, which may lie within the username. The mark is
/// a number, which is moved to the end, or after many uploads a UUID, which is dropped.
fn as_first_uploaded(file: &str) -> String {
    let (first, endings) = file.split_at(file.find('.').unwrap_or(file.len()));
    if let Some((stem, mark)) = first.split_at_checked(first.len().saturating_sub(37))
        && mark.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
    {
        return format!("{stem}{endings}");
    }
    let moved = || {
        let (first, rest) = file.split_once('.')?;
        let (first, copy) = names::split_copy(first)?;
        let (middle, extension) = rest.rsplit_once('.')?;
        let moved = format!("{first}.{middle}-{copy}.{extension}");
        names::parse(&moved, None).map(|_| moved)
    };
    moved().unwrap_or_else(|| file.to_owned())
}
