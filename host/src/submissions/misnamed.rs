//! A source whose name only just misses a role, and what to call it instead.

use super::names;
use crate::languages;
use crate::seats::Role;
use crate::text;

pub struct Misnamed {
    /// Whom it seems to be from.
    pub user: String,
    /// Whether the fault is an ending too many. Otherwise it is a small letter, and jwolf.rs may just be jwolf's.
    pub is_certain: bool,
    pub note: String,
}

impl Misnamed {
    /// `shown` is its path in a message.
    pub fn of(file: &str, shown: &str) -> Option<Self> {
        let meant = names::as_meant(file);
        languages::of(meant)?;
        let (name, extension) = (
            names::parse_any(meant, None, true)?,
            meant.rsplit_once('.')?.1,
        );
        let in_small_letters = |role: Role| {
            let user = name.user.strip_suffix(&role.name().to_lowercase())?;
            Some((user, role))
        };
        let (user, role, why) = match name.role {
            Some(_) if meant == file => return None,
            Some(role) => (
                &*name.user,
                role,
                "An editor may add an ending, which Windows then hides",
            ),
            None => {
                let (user, role) = Role::ALL.into_iter().find_map(in_small_letters)?;
                (user, role, "The role starts with a capital")
            }
        };
        let note = format!(
            "{shown} is not {user}'s {role}: rename it to {user}{role}.{extension}. {why}."
        );
        Some(Self {
            user: user.into(),
            is_certain: meant != file,
            note: text::one_line(&note),
        })
    }
}
