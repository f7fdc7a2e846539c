//! Whether a student's homepage is there, and whether its pictures and local links resolve.

use super::Report;
use crate::game::{Check, Games};
use crate::homepage::{FILE_NAME, Homepage};
use crate::text;
use std::path::Path;

impl Report {
    /// Not every course asks for a homepage, so a missing one is told and fails nothing. A student
    /// with no role of a game whose handout has one is not even told.
    pub fn add_homepage(&mut self, dir: &Path, games: &Games) {
        let check = |name: &str, passed, message| Check {
            role: "Homepage",
            name: name.into(),
            passed,
            message,
        };
        let Some(page) = Homepage::find(dir, &self.user) else {
            let asking = games
                .iter()
                .map(|game| game.info())
                .filter(|game| game.homepage);
            let mut roles = asking.flat_map(|game| game.roles);
            if roles.any(|role| !self.missing.contains(&role.name())) {
                let message = format!(
                    "There is none. If your course asks for a homepage, save it beside your strategies as {FILE_NAME}, all in lower case."
                );
                self.add([check(FILE_NAME, true, message)]);
            }
            return;
        };
        let review = page.review();
        self.add([
            check(FILE_NAME, true, "It is there.".into()),
            check(
                "pictures and links",
                review.broken.is_empty(),
                review.verdict(),
            ),
        ]);
        if !review.outside.is_empty() {
            self.warnings.push(format!(
                "the results site loads nothing from other sites, so it will show {FILE_NAME} without {}. Save pictures beside the page.",
                text::list(&review.outside)
            ));
        }
    }
}
