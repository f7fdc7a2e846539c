//! What several languages do alike with the text of a source.

use super::{Files, Language};
use crate::seats::Role;

/// Something that confinement refuses, and the words that show a use of it.
pub type Refused = (&'static str, &'static [&'static str]);

/// Without those that run from `start` to the end of a line.
pub fn without_line_comments(source: &str, start: &str) -> String {
    let lines = source
        .lines()
        .map(|line| line.split(start).next().unwrap_or_default());
    lines.collect::<Vec<_>>().join("\n")
}

pub fn without_block_comments(code: &str) -> String {
    let mut pieces = code.split("/*");
    let first = pieces.next().unwrap_or_default();
    let outside = pieces.map(|piece| piece.split_once("*/").map_or(piece, |parts| parts.1));
    String::from_iter([first].into_iter().chain(outside))
}

/// Whether `sign` is in the code, and not as the end of a longer name.
fn shows(code: &str, sign: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    code.match_indices(sign)
        .any(|(at, _)| !code[..at].ends_with(is_in_name))
}

/// The first line that shows each.
pub fn first_uses(code: &str, refused: &[Refused]) -> Vec<(usize, &'static str)> {
    let first = |signs: &[&str]| {
        code.lines()
            .position(|line| signs.iter().any(|sign| shows(line, sign)))
    };
    let found = refused
        .iter()
        .filter_map(|(what, signs)| Some((first(signs)? + 1, *what)));
    found.collect()
}

/// The folder of a file, with its `/`.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// A starter's template, for one user and role.
pub fn fill(template: &str, user: &str, role: Role) -> String {
    let task = match role {
        Role::Wolf => "How it moves and decides is up to you.",
        _ => "Make it look, move and decide as the handout says.",
    };
    template
        .replace("{task}", task)
        .replace("{Role}", role.name())
        .replace("{role}", &role.name().to_lowercase())
        .replace("{user}", user)
}

/// The project of a language whose API lies beside the student's files, with the one to read last. Each is a name and a
/// text, and `run` runs the tests of forest fire.
pub fn project(
    language: &dyn Language,
    user: &str,
    roles: &[Role],
    api: &[(&str, &str)],
    tests: (String, String),
    run: &str,
) -> Files {
    let games = match roles.contains(&Role::Player) {
        true => String::new(),
        false => format!(
            "| run a Critters world | `host critters {user}` |\n| run the tests of forest fire | `{run}` |\n"
        ),
    };
    let readme = include_str!("starter.md")
        .replace("{api}", api.last().map_or("", |file| file.0))
        .replace(
            "{sources}",
            &crate::text::list(
                roles
                    .iter()
                    .map(|&role| format!("`{}`", language.file(user, role))),
            ),
        )
        .replace("{games}", &games);
    let mut files = Files::from_iter(api.iter().map(|&(name, text)| (name.into(), text.into())));
    files.push(("README.md".into(), readme.replace("{user}", user)));
    files.extend(roles.contains(&Role::Offense).then_some(tests));
    files
}
