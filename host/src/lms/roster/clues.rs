//! What helps to read a table whose headings are unknown: the submissions, and the instructor's flags.

use crate::lms::identity::{self, Field, Identity};
use crate::lms::systems;
use encoding_rs::Encoding;
use std::collections::{BTreeMap, HashSet};

const FIELDS: [(&str, Field); 7] = [
    ("username", Field::Login),
    ("email", Field::Email),
    ("id", Field::Number),
    ("name", Field::Name),
    ("first-name", Field::FirstName),
    ("last-name", Field::LastName),
    ("team", Field::Team),
];

/// The instructor's own word on how to read their tables.
#[derive(clap::Args, Clone, Default)]
pub struct Reading {
    /// Name a column that says who is who, as in username=Kennung. The other kinds are email, id, name, first-name, last-name and team. May be repeated
    #[arg(long = "id-column", value_name = "KIND=HEADING", value_parser = Reading::parse_column, hide_short_help = true)]
    pub columns: Vec<(Field, String)>,
    /// The encoding of files that are not UTF-8 and declare none, as in windows-1252
    #[arg(long, value_name = "NAME", value_parser = crate::text::encoding_named, hide_short_help = true)]
    pub encoding: Option<&'static Encoding>,
}

/// What a table of this class is likely to hold.
#[derive(Clone, Default)]
pub struct Clues {
    pub(super) usernames: HashSet<String>,
    /// As [`identity::letters`] spells them. Some may be teams'.
    pub(super) names: HashSet<String>,
    pub(super) numbers: HashSet<String>,
    /// By the system's key.
    pub(super) accounts: BTreeMap<&'static str, HashSet<String>>,
}

impl Reading {
    /// Reads `--id-column`'s `KIND=HEADING`. A heading alone is that of the usernames.
    pub fn parse_column(written: &str) -> Result<(Field, String), String> {
        let (kind, heading) = written
            .split_once(['=', '＝'])
            .unwrap_or(("username", written));
        let field = FIELDS
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(kind.trim()));
        match field {
            Some((_, field)) if heading.contains(char::is_alphanumeric) => {
                Ok((*field, heading.trim().into()))
            }
            _ => Err(format!(
                "write what the column holds and then its heading, as in username=Kennung. The kinds are {}",
                crate::text::list(FIELDS.map(|field| field.0))
            )),
        }
    }
}

impl Clues {
    pub fn add(&mut self, who: &Identity) {
        self.usernames.extend(who.usernames().map(str::to_owned));
        self.numbers.extend(who.numbers.iter().cloned());
        for (system, id) in &who.accounts {
            let system = systems::with_key(system);
            self.accounts
                .entry(system.key())
                .or_default()
                .insert(system.account(id));
        }
        self.add_name(&who.name);
    }

    /// A person's or a team's.
    pub fn add_name(&mut self, name: &str) {
        self.names
            .extend(Some(identity::letters(name)).filter(|letters| !letters.is_empty()));
    }
}
