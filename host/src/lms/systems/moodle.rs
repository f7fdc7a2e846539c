//! Moodle: its download, an assignment's grading worksheet, and the gradebook's export.
//!
//! Every heading is translated, so its tables are known by their shape.

use super::{
    About, Holds, Maximum, Status, System, Time, Upload, UploadTag, Uploader, is_time, is_total,
    without_brackets,
};
use crate::lms::identity::{self, Field, Identity};
use crate::lms::numbers::{Number, is_digits};
use crate::lms::sheet::{Row, Sheet, is_among, plain};
use std::collections::{BTreeMap, BTreeSet};

const KEY: &str = "moodle";
const ASSIGNMENT: &str =
    "assignment aufgabe tarefa tarea devoir opdracht compito zadanie задание 課題 作业";
const NO: &str = "no nein non não nee nie nej nei ne nem ei hayır нет ні いいえ 否 아니오";
/// Words in the status of a submission.
const DRAFT: &str = "draft entwurf brouillon borrador rascunho bozza concept utkast черновик";
const LATE: &str = "late später tard retard tarde retraso atrasado ritardo laat";

pub struct Moodle;

impl System for Moodle {
    fn key(&self) -> &'static str {
        KEY
    }

    /// `<name>_<id>_assignsubmission_file[_<file>]`. The default group has no id.
    fn tags(&self, name: &str) -> Vec<UploadTag> {
        let Some((who, rest)) = name.split_once("_assignsubmission_") else {
            return Vec::new();
        };
        let (name, id) = who.rsplit_once('_').unwrap_or((who, ""));
        let original = rest.split_once('_').unwrap_or_default().1;
        let tag = UploadTag::new(Uploader::new(KEY, id, name), original);
        Vec::from_iter(is_digits(id, 0..=usize::MAX).then_some(tag))
    }

    fn identity(&self, uploader: &Uploader) -> Identity {
        let mut who = Identity::default();
        who.learn(Field::Account(KEY), &uploader.id);
        who.learn(Field::Name, &uploader.name);
        who
    }

    /// Older versions give each member a copy, under `<group>-<member>`.
    fn team_names<'a>(&self, uploader: &'a Uploader) -> Vec<&'a str> {
        let name = uploader.name.as_str();
        let before_hyphens = name.rmatch_indices('-').map(|(at, _)| &name[..at]);
        [name].into_iter().chain(before_hyphens).collect()
    }

    fn is_team(&self, uploader: &Uploader) -> bool {
        uploader.id.is_empty()
    }

    fn how_to_give_teams(&self) -> &'static str {
        "In Moodle, download the assignment's grading worksheet, which names each student's group, and give that as --roster."
    }

    /// The worksheet has `Participant 123`.
    fn account(&self, written: &str) -> String {
        identity::number(&written[word_before_id(written).len()..])
    }

    /// Each assignment numbers its participants anew.
    fn has_lasting_ids(&self) -> bool {
        false
    }

    /// A group's number may equal a participant's, so the names must agree too. In anonymous grading
    /// the download has the word for a participant in the name's place.
    fn confirms(&self, one: &Identity, other: &Identity) -> bool {
        let is_unnamed = |who: &Identity, listed: &Identity| {
            let mut words = listed
                .accounts
                .iter()
                .map(|(_, id)| plain(word_before_id(id)));
            words.any(|word| !word.is_empty() && word == plain(&who.name))
        };
        let is_hidden = |who: &Identity| who.name.is_empty();
        identity::names_overlap(&one.name, &other.name)
            || is_unnamed(one, other)
            || is_unnamed(other, one)
            || is_hidden(one)
            || is_hidden(other)
    }

    fn headings(&self) -> &'static [(Field, &'static str)] {
        &[(Field::Detail, "institution department")]
    }

    fn wrote(&self, sheet: &Sheet) -> bool {
        let has_addresses = || {
            sheet
                .columns()
                .any(|column| sheet.holds_only(column, identity::is_address))
        };
        let is_activity =
            |heading: &String| item(heading).is_some_and(|(kind, _)| !kind.is_empty());
        participants(sheet).is_some()
            || sheet
                .headings
                .iter()
                .any(|heading| heading.ends_with("(Real)"))
            || (sheet.headings.iter().any(is_activity) && has_addresses())
    }

    fn fields(&self, sheet: &Sheet) -> Vec<(usize, Field)> {
        Vec::from_iter(participants(sheet).map(|column| (column, Field::Account(KEY))))
    }

    fn describe(&self, sheet: &Sheet) -> Vec<About> {
        let mut columns = About::each(sheet, self.maximum_row(sheet));
        match participants(sheet) {
            Some(participants) => describe_worksheet(sheet, participants, &mut columns),
            None => describe_export(sheet, &mut columns),
        }
        columns
    }

    /// A worksheet needs the time of the last grade. In another language that is one of the columns
    /// of times, and Moodle reads nothing from the others.
    fn needed_in_upload(&self, sheet: &Sheet) -> Vec<usize> {
        match (participants(sheet), sheet.column("lastmodifiedgrade")) {
            (None, _) => Vec::new(),
            (_, Some(column)) => vec![column],
            (Some(ids), None) => sheet
                .columns()
                .filter(|&column| holds_times(sheet, ids, column))
                .collect(),
        }
    }

    /// In another language the submission's time is the last but one, before the grade's.
    fn statuses(&self, sheet: &Sheet) -> BTreeMap<usize, Status> {
        let Some(ids) = participants(sheet) else {
            return BTreeMap::new();
        };
        let mut times = sheet
            .columns()
            .filter(|&column| holds_times(sheet, ids, column));
        let time = sheet
            .column("lastmodifiedsubmission")
            .or_else(|| times.nth_back(1));
        let status = sheet.column("status statut estado stato статус");
        let read = |row: Row| {
            let words = status.map_or(Vec::new(), |column| identity::words(&row.cell(column)));
            let status = Status {
                attempt: time.and_then(|column| Time::in_words(&row.cell(column))),
                late: words.iter().any(|word| is_among(word, LATE)),
                is_draft: words.iter().any(|word| is_among(word, DRAFT)),
            };
            (row.index, status)
        };
        sheet.rows().map(read).collect()
    }

    /// In another language, whether a grade can be changed follows the maximum.
    fn locked_rows(&self, sheet: &Sheet) -> Vec<usize> {
        let after_maximum = || Some(maximum_column(sheet, participants(sheet)?)? + 1);
        let column = sheet.column("gradecanbechanged").or_else(after_maximum);
        let is_locked = |row: &Row| column.is_some_and(|column| is_among(&row.cell(column), NO));
        sheet
            .rows()
            .filter(is_locked)
            .map(|row| row.index)
            .collect()
    }

    fn skips_excess(&self, sheet: &Sheet) -> bool {
        participants(sheet).is_some()
    }

    /// In place of the maximum, every row then has the scale's steps, one to a line.
    fn refusal(&self, sheet: &Sheet) -> Option<&'static str> {
        let rows = numbered_rows(sheet, participants(sheet)?).count();
        let has_steps = |column| {
            let first = sheet.filled(column).next().unwrap_or_default();
            first.contains('\n')
                && sheet.filled(column).filter(|cell| *cell == first).count() == rows
        };
        let is_scale = sheet.column("scale").is_some()
            || (sheet.column("grade").is_none() && sheet.columns().any(has_steps));
        is_scale.then_some("the assignment is graded on a scale, and Moodle skips every number that is uploaded to it. Set its grade type to Point, and download the worksheet again.")
    }

    fn warning(&self, upload: &Upload) -> Option<String> {
        participants(upload.sheet)?;
        Some(match upload.column {
            None => "Moodle ignores a new column in a grading worksheet. Name its own column of grades with --column.",
            Some(_) => "Moodle skips anyone who was graded since this worksheet was downloaded, as by an earlier upload. To regrade, download it again, or tick \"Allow updating records that have been modified more recently\" as you upload.",
        }.into())
    }
}

fn word_before_id(written: &str) -> &str {
    written.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// A worksheet's column of `Participant 123`: one word, as neither a login nor a code is spelled,
/// and then a number that differs in each row.
fn participants(sheet: &Sheet) -> Option<usize> {
    let is_most = |column| numbered_rows(sheet, column).count() * 2 >= sheet.rows().len().max(1);
    if let Some(column) = sheet.column("identifier") {
        return is_most(column).then_some(column);
    }
    let fits = |&column: &usize| {
        let first = sheet.filled(column).next().unwrap_or_default();
        let word = word_before_id(&first);
        let mut seen = BTreeSet::new();
        word.len() >= 6
            && !word.contains(char::is_numeric)
            && word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
            && word.contains(|c: char| c.is_alphabetic() && !c.is_uppercase())
            && is_most(column)
            && numbered_rows(sheet, column)
                .map(|row| row.cell(column))
                .all(|cell| word_before_id(&cell) == word && seen.insert(cell))
    };
    let found = sheet.columns().find(fits)?;
    let is_export = sheet
        .headings
        .iter()
        .any(|heading| item(heading).is_some_and(|item| !item.0.is_empty()));
    let has_maximum =
        |column| repeated(sheet, found, column).is_some_and(|number| number.mark.is_some());
    let is_its_own = |column| holds_times(sheet, found, column) || has_maximum(column);
    (!is_export && sheet.columns().any(is_its_own)).then_some(found)
}

/// The rows whose cell in this column ends in a number, which leaves out notes and averages.
fn numbered_rows(sheet: &Sheet, column: usize) -> impl Iterator<Item = Row<'_>> {
    sheet
        .rows()
        .filter(move |row| row.cell(column).ends_with(|c: char| c.is_ascii_digit()))
}

fn holds_times(sheet: &Sheet, participants: usize, column: usize) -> bool {
    let mut cells = numbered_rows(sheet, participants).map(|row| row.cell(column));
    cells.all(|cell| matches!(&*cell, "-" | "'-") || is_time(&cell))
}

/// The number that every participant has in this column.
fn repeated(sheet: &Sheet, participants: usize, column: usize) -> Option<Number> {
    let mut cells = numbered_rows(sheet, participants).map(|row| row.cell(column));
    let first = cells.next()?;
    Number::read(&first).filter(|_| cells.all(|cell| cell == first))
}

fn maximum_column(sheet: &Sheet, participants: usize) -> Option<usize> {
    sheet.column("maximumgrade").or_else(|| {
        // It is written with decimals, unlike a room or a year, and no grade is larger.
        let merit = |number: Number| (number.mark.is_some(), number.unpadded().to_bits());
        let named = sheet.column("grade");
        let others = sheet.columns().filter(|&column| Some(column) != named);
        let found = others
            .filter_map(|column| Some((merit(repeated(sheet, participants, column)?), column)));
        found.max().map(|(_, column)| column)
    })
}

/// A worksheet has one column of grades, and repeats their maximum in every row of the next.
fn describe_worksheet(sheet: &Sheet, participants: usize, columns: &mut [About]) {
    let named = sheet.column("grade");
    let stated = maximum_column(sheet, participants);
    let maximum = stated.and_then(|column| Maximum::in_column(sheet, column));
    let is_id = |cell: &str| is_digits(cell, 5..=usize::MAX);
    let may_be_grades = |column| {
        Some(column) != stated
            && sheet
                .filled(column)
                .all(|cell| Number::read(&cell).is_some())
            && !sheet.holds_only(column, is_id)
    };
    let before = stated.and_then(|column| column.checked_sub(1));
    let grade =
        named
            .or(before
                .filter(|&column| may_be_grades(column) && sheet.filled(column).next().is_some()));
    for (column, about) in columns.iter_mut().enumerate() {
        let is_grade = grade.map_or_else(|| may_be_grades(column), |grade| grade == column);
        about.holds = if is_grade {
            Holds::Grades
        } else {
            Holds::NO_ASSIGNMENT
        };
        about.maximum = maximum.clone().filter(|_| is_grade || named.is_none());
    }
}

/// An export states no maximum. It may show each grade several ways, and ends with the course's total
/// and the time of the export.
fn describe_export(sheet: &Sheet, columns: &mut [About]) {
    let items: Vec<_> = sheet.headings.iter().map(|heading| item(heading)).collect();
    let is_export_time = |column| sheet.holds_only(column, |cell| is_digits(cell, 10..=10));
    let is_whole = sheet.columns().next_back().is_some_and(is_export_time);
    let last = items.iter().flatten().next_back().filter(|_| is_whole);
    let mut seen = BTreeSet::new();
    for (about, item) in columns.iter_mut().zip(&items) {
        let Some(item @ (kind, title)) = item else {
            continue;
        };
        let is_repeat = !seen.insert(item);
        about.title = (*title).into();
        about.is_second_choice = is_repeat || !is_among(kind, ASSIGNMENT);
        about.holds = match kind.is_empty() {
            _ if is_repeat => Holds::NoGrades(super::NoMark::Repeat),
            true if is_total(title) || last == Some(item) => Holds::TOTAL,
            true => Holds::Unknown,
            false => Holds::Grades,
        };
    }
}

/// The kind and the title in `Assignment: Fire (Real)`. A total, or an item made by hand, has no kind.
fn item(heading: &str) -> Option<(&str, &str)> {
    let (name, _) =
        without_brackets(heading).filter(|(_, shown)| !shown.contains(char::is_numeric))?;
    let (kind, title) = name.split_once([':', '：']).unwrap_or(("", name));
    Some((kind.trim(), title.trim()))
}
