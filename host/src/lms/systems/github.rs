//! GitHub Classroom's roster, which ties the logins in the names of cloned repositories to students.

use super::{System, Upload, Uploader};
use crate::lms::identity::{Field, Identity};
use crate::lms::sheet::Sheet;

pub const KEY: &str = "github";

pub struct GitHub;

impl System for GitHub {
    fn key(&self) -> &'static str {
        KEY
    }

    /// Only stored imports have uploaders of this system.
    fn identity(&self, uploader: &Uploader) -> Identity {
        let mut who = Identity::default();
        who.learn(Field::Account(KEY), &uploader.username);
        who
    }

    fn account(&self, written: &str) -> String {
        written.trim_start_matches('@').to_lowercase()
    }

    fn headings(&self) -> &'static [(Field, &'static str)] {
        &[
            (Field::Any, "identifier rosteridentifier"),
            (Field::Account(KEY), "githubusername githublogin"),
            (Field::Detail, "githubid"),
        ]
    }

    fn wrote(&self, sheet: &Sheet) -> bool {
        sheet.column("githubusername").is_some()
            && sheet.column("identifier rosteridentifier").is_some()
    }

    /// Its `name` is whatever the student put in their GitHub profile.
    fn fields(&self, sheet: &Sheet) -> Vec<(usize, Field)> {
        Vec::from_iter(sheet.column("name").map(|column| (column, Field::Detail)))
    }

    fn warning(&self, _: &Upload) -> Option<String> {
        Some("GitHub Classroom takes no upload of grades. Give your course system's export as --gradebook.".into())
    }
}
