//! GitHub Classroom: a folder of cloned repositories, and the classroom's roster.

use super::{Context, Sender, System, Uploader};
use crate::classroom::identity::{Field, Identity};
use crate::classroom::sheet::Sheet;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const KEY: &str = "github";

pub struct GitHub;

impl System for GitHub {
    fn key(&self) -> &'static str {
        KEY
    }

    fn name(&self) -> &'static str {
        "GitHub Classroom"
    }

    /// A clone is `<assignment>-<login or team>`, inside `<assignment>-submissions`. Both parts may
    /// hold hyphens, so without that folder the assignment is what leaves most names on the roster.
    fn complete(&self, senders: &mut [Sender], context: &Context) -> Result<(), String> {
        let mut clones: Vec<_> = senders
            .iter_mut()
            .filter(|sender| sender.uploader.is_plain())
            .collect();
        let mut votes: BTreeMap<String, usize> = BTreeMap::new();
        for name in clones.iter().map(|clone| repository(&clone.uploader)) {
            let cuts = name.match_indices('-').map(|(at, _)| at + 1);
            for cut in cuts.filter(|&cut| (context.is_listed)(&uploader(&name[cut..]))) {
                *votes.entry(name[..cut].into()).or_default() += 1;
            }
        }
        let stated = context.folder.strip_suffix("submissions").filter(|start| {
            start.ends_with('-')
                && clones
                    .iter()
                    .any(|clone| clone.uploader.name.starts_with(start))
        });
        // The 1 of team-1 may be a team's name too, and no repository's.
        let is_plain = || {
            clones
                .iter()
                .any(|clone| (context.is_listed)(&clone.uploader))
        };
        let likeliest = votes
            .iter()
            .max_by_key(|(start, count)| (**count, Reverse(start.len())));
        let Some(start) = stated.or(likeliest
            .filter(|_| !is_plain())
            .map(|(start, _)| start.as_str()))
        else {
            return Ok(());
        };
        for clone in &mut clones {
            if let Some(login) = repository(&clone.uploader)
                .strip_prefix(start)
                .filter(|login| !login.is_empty())
            {
                clone.uploader = uploader(login);
            }
        }
        Ok(())
    }

    fn identity(&self, uploader: &Uploader) -> Identity {
        let mut who = Identity::default();
        who.learn(Field::Account(KEY), &uploader.username);
        who
    }

    fn team_names<'a>(&self, uploader: &'a Uploader) -> Vec<&'a str> {
        vec![&uploader.username]
    }

    fn how_to_give_teams(&self) -> &'static str {
        "For teams or not, download GitHub Classroom's roster, with any set of teams chosen, and give that as --roster."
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

    fn warning(&self, _: &Sheet, _: Option<usize>, _: &str) -> Option<String> {
        Some("GitHub Classroom takes no upload of grades. Give your course system's export as --gradebook.".into())
    }
}

fn uploader(login: &str) -> Uploader {
    Uploader {
        username: login.into(),
        ..Uploader::new(KEY, "", "")
    }
}

fn repository(folder: &Uploader) -> &str {
    folder.name.trim_end_matches(".zip")
}
