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

pub use column::{About, Holds, Maximum, is_time, is_total, split_maximum, without_brackets};
pub use download::{Context, Sender, Stamp, Uploader};
pub use plain::{LOOSE, is_labelled};
pub use time::Due;

use super::identity::{self, Field, Identity};
use super::sheet::{Row, Sheet};
use std::collections::BTreeSet;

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

    fn name(&self) -> &'static str;

    /// What it wrote into a name at the top of a download, if it wrote that name.
    fn stamp(&self, _name: &str) -> Option<Stamp> {
        None
    }

    /// If this is a file of the system's own among those `names`, how many bytes of it
    /// [`System::complete`] wants.
    fn own_file(&self, _name: &str, _names: &BTreeSet<&str>) -> Option<u64> {
        None
    }

    /// Works out what no name says alone. It sees everyone in any download, and changes its own.
    fn complete(&self, _senders: &mut [Sender], _context: &Context) -> Result<(), String> {
        Ok(())
    }

    /// What an uploader's name and id say of who they are.
    fn identity(&self, uploader: &Uploader) -> Identity;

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

    /// Why an upload of this column may not do what is meant, and what to do. `column` is `None`
    /// for a new one.
    fn warning(&self, _sheet: &Sheet, _column: Option<usize>, _heading: &str) -> Option<String> {
        None
    }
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

pub fn stamp(name: &str) -> Option<Stamp> {
    ALL.iter().find_map(|system| system.stamp(name))
}

/// Reads names as the system does that most of these fit. Otherwise a student on Canvas could pass
/// for another on Blackboard, by what they call a file.
pub fn reader_for(names: &BTreeSet<&str>) -> impl Fn(&str) -> Option<Stamp> + use<> {
    let fitting = |system: &&dyn System| names.iter().filter_map(|name| system.stamp(name)).count();
    let usual = ALL.into_iter().rev().max_by_key(fitting);
    move |name| {
        usual
            .and_then(|system| system.stamp(name))
            .or_else(|| stamp(name))
    }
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
            (
                "HW_1_2_j_doe_attempt_@_x.zip",
                "blackboard|HW_1_2_j_doe||@|x.zip",
            ),
            ("HW_jdoe_attempt_@.txt", "blackboard|HW_jdoe||@|"),
            ("HW_jdoe_försök_@_x.rs", "blackboard|HW_jdoe||@|x.rs"),
            (
                "HW_jdoe_尝试_@_y_attempt_2030-01-01-00-00-00",
                "blackboard|HW_jdoe||@|y_attempt_2030-01-01-00-00-00",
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
            let Stamp {
                uploader,
                late,
                attempt,
                original,
                ..
            } = stamp(&name.replace('@', time)).unwrap();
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
            "ann_backup_2026-03-01-10-00-00",
            "1-2 - notes - draft",
        ] {
            assert_eq!(stamp(name), None, "{name}");
        }
    }
}
