//! The course systems. All that is known of one lies in its own file, and [`ALL`] lists them.

mod blackboard;
mod brightspace;
mod canvas;
mod column;
mod download;
mod github;
mod gradescope;
mod moodle;
mod plain;
mod time;

pub use column::{
    About, Holds, Maximum, NoMark, is_time, is_total, split_maximum, without_brackets,
};
pub use download::{Listing, Status, UploadTag, Uploader};
pub use github::KEY as GITHUB;
pub use gradescope::{MAX_METADATA_BYTES, METADATA};
pub use plain::is_labelled;
pub use time::Time;

use super::identity::{self, Field, Identity};
use super::sheet::{Row, Sheet};
use std::collections::BTreeMap;

/// Where a name or a table fits several, the earlier has it, so the loosest patterns come last.
pub const ALL: [&dyn System; 6] = [
    &github::GitHub,
    &gradescope::Gradescope,
    &brightspace::Brightspace,
    &moodle::Moodle,
    &blackboard::Blackboard,
    &canvas::Canvas,
];

/// Each default is what holds for a plain folder, or for a table made by hand.
pub trait System {
    /// What `submissions.json` calls it.
    fn key(&self) -> &'static str;

    /// Each way in which it could have written this name, from the left. The roster picks among them.
    fn tags(&self, _name: &str) -> Vec<UploadTag> {
        Vec::new()
    }

    /// [`System::tags`] for each name in a folder, with what the rest of the folder adds.
    fn read(&self, listing: &Listing) -> Result<Vec<Vec<UploadTag>>, String> {
        Ok(listing.names.iter().map(|name| self.tags(name)).collect())
    }

    /// What an uploader's name and id say of who they are.
    fn identity(&self, _uploader: &Uploader) -> Identity {
        Identity::default()
    }

    /// What the team may be called, if this uploader is one.
    fn team_names<'a>(&self, uploader: &'a Uploader) -> Vec<&'a str> {
        vec![&uploader.name]
    }

    /// Whether the form of this uploader's name shows it to be a team's.
    fn is_team(&self, _uploader: &Uploader) -> bool {
        false
    }

    /// How to tell `import` who is in each team, as a sentence.
    fn how_to_give_teams(&self) -> &'static str {
        "Give --teams FILE, a table with the columns team and username."
    }

    /// One of its ids, in the spelling under which they are compared.
    fn account(&self, written: &str) -> String {
        identity::number(written)
    }

    /// Whether a person has one id in it, the same in every file.
    fn has_lasting_ids(&self) -> bool {
        true
    }

    /// Whether two who have the same id in it are the same person.
    fn confirms(&self, _one: &Identity, _other: &Identity) -> bool {
        true
    }

    /// Its own headings, in the form that [`Sheet::column`] takes. They count in any table.
    fn headings(&self) -> &'static [(Field, &'static str)] {
        &[]
    }

    /// Whether this table is one of its exports. The methods below are asked only about those.
    fn wrote(&self, sheet: &Sheet) -> bool;

    /// The columns about people that it knows by what they hold, and so in any language.
    fn fields(&self, _sheet: &Sheet) -> Vec<(usize, Field)> {
        Vec::new()
    }

    /// Whether this is an account that it makes for trying a course out.
    fn is_test_account(&self, _who: &Identity) -> bool {
        false
    }

    /// The row that gives each column's maximum.
    fn maximum_row<'a>(&self, sheet: &'a Sheet) -> Option<Row<'a>> {
        plain::maximum_row(sheet)
    }

    /// What each column is.
    fn describe(&self, sheet: &Sheet) -> Vec<About> {
        About::each(sheet, self.maximum_row(sheet))
    }

    /// The columns that an upload needs, besides who is who and the grade.
    fn needed_in_upload(&self, _sheet: &Sheet) -> Vec<usize> {
        Vec::new()
    }

    /// The column that an upload must end with.
    fn last_in_upload(&self, _sheet: &Sheet) -> Option<usize> {
        None
    }

    /// The heading under which an upload makes a new column.
    fn new_heading(&self, title: &str, _points: f64) -> String {
        title.to_owned()
    }

    /// What it says of each submission, by [`Row::index`].
    fn statuses(&self, _sheet: &Sheet) -> BTreeMap<usize, Status> {
        BTreeMap::new()
    }

    /// The rows whose grade an upload cannot change, by [`Row::index`].
    fn locked_rows(&self, _sheet: &Sheet) -> Vec<usize> {
        Vec::new()
    }

    /// Whether it skips an uploaded grade that is above the column's maximum.
    fn skips_excess(&self, _sheet: &Sheet) -> bool {
        false
    }

    /// Why it would take no number at all from an upload, and what to do.
    fn refusal(&self, _sheet: &Sheet) -> Option<&'static str> {
        None
    }

    /// Why an upload may not do what is meant, and what to do.
    fn warning(&self, _upload: &Upload) -> Option<String> {
        None
    }
}

/// One column of grades, about to be uploaded.
pub struct Upload<'a> {
    pub sheet: &'a Sheet,
    /// `None` for a new one.
    pub column: Option<usize>,
    pub heading: &'a str,
    pub exceeds_maximum: bool,
    /// The teams whose members do not all get the same.
    pub uneven_teams: Vec<&'a str>,
}

pub fn with_key(key: &str) -> &'static dyn System {
    ALL.into_iter()
        .find(|system| system.key() == key)
        .unwrap_or(&plain::Plain)
}

pub fn author_of(sheet: &Sheet) -> &'static dyn System {
    ALL.into_iter()
        .find(|system| system.wrote(sheet))
        .unwrap_or(&plain::Plain)
}

/// The likeliest reading of a name by itself.
pub fn tag(name: &str) -> Option<UploadTag> {
    let likeliest =
        |system: &&dyn System| system.tags(name).into_iter().max_by_key(|tag| tag.merit);
    ALL.iter().find_map(likeliest)
}

/// The readings of each name in a folder. The system that most of them fit comes first. Otherwise a
/// student on Canvas could pass for another on Blackboard, by what they call a file.
pub fn read(listing: &Listing) -> Result<Vec<Vec<UploadTag>>, String> {
    let by_system = ALL.iter().map(|system| system.read(listing));
    let mut by_system = by_system.collect::<Result<Vec<_>, _>>()?;
    by_system.sort_by_key(|names| names.iter().filter(|tags| tags.is_empty()).count());
    let first = |at: usize| {
        let mut readings = by_system
            .iter_mut()
            .map(|names| std::mem::take(&mut names[at]));
        readings.find(|tags| !tags.is_empty()).unwrap_or_default()
    };
    Ok((0..listing.names.len()).map(first).collect())
}

impl Uploader {
    pub fn system(&self) -> &'static dyn System {
        with_key(&self.system)
    }

    pub fn identity(&self) -> Identity {
        self.system().identity(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_is_told_by_its_names() {
        let time = "2026-03-01-10-00-00";
        for (name, expected) in [
            (
                "doejane_LATE_12_345_a_1_2_b.rs",
                "canvas|doejane (12)|late||a_1_2_b.rs",
            ),
            ("team_1_101_9001_a.rs", "canvas|team_1 (101)|||a.rs"),
            (
                "vey_ada101_question_555_9001_a.rs",
                "canvas|vey_ada (101)|||a.rs",
            ),
            (
                "x_1_9_a-3f2b8c1e-9a4d-4e7b-8c55-0d1e2f3a4b5c.tar.gz",
                "canvas|x (1)|||a.tar.gz",
            ),
            ("de_la_test_12_345_x.zip", "canvas|de_la_test (12)|||x.zip"),
            (
                "LATE_anon_3mZx8_9_a.rs",
                "canvas|anonymous (anon_3mZx8)|late||a.rs",
            ),
            ("anon_12345_9_a.rs", "canvas|anonymous (anon_12345)|||a.rs"),
            (
                "x_1_9_s-12.o.neOffense.rs",
                "canvas|x (1)|||s.o.neOffense-12.rs",
            ),
            ("x_1_9_style-3.6.css", "canvas|x (1)|||style-3.6.css"),
            ("HW_1_2_j_doe_attempt_@_x.zip", "blackboard|doe||@|x.zip"),
            ("HW_jdoe_attempt_@.txt", "blackboard|jdoe||@|"),
            ("HW_jdoe_försök_@_x.rs", "blackboard|jdoe||@|x.rs"),
            (
                "HW_jdoe_尝试_@_y_attempt_2030-01-01-00-00-00",
                "blackboard|jdoe||@|y_attempt_2030-01-01-00-00-00",
            ),
            (
                "Zoë Test_77_assignsubmission_file_",
                "moodle|Zoë Test (77)|||",
            ),
            (
                "Zoë Test_77_assignsubmission_file_a_b.rs",
                "moodle|Zoë Test (77)|||a_b.rs",
            ),
            (
                "Default group_assignsubmission_file",
                "moodle|Default group|||",
            ),
            (
                "5-7 - Al Bo - Mar 1, 2026 1000 AM - a - b.rs",
                "brightspace|Al Bo (5)||@|a - b.rs",
            ),
            (
                "5-7 - 9001 - Al Bo- 1 mars 2026 10 h 00",
                "brightspace|9001 - Al Bo (5)||@|",
            ),
        ] {
            let UploadTag {
                uploader,
                late,
                attempt,
                original,
                ..
            } = tag(&name.replace('@', time)).unwrap();
            let attempt = attempt.map_or(String::new(), |time| time.to_string());
            let late = if late { "late" } else { "" };
            assert_eq!(
                format!("{}|{uploader}|{late}|{attempt}|{original}", uploader.system),
                expected.replace('@', time)
            );
        }
        for name in [
            "beavisOffense.rs",
            "team_1_offense.rs",
            "fire_2026_03_01",
            "a_attempt_é",
            "gradebook_cs101_Fire_2026-03-01-10-00-00.zip",
            "ann_backup_2026-03-01-10-00-00",
            "1-2 - notes - draft",
        ] {
            assert!(tag(name).is_none(), "{name}");
        }
    }
}
