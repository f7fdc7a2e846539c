//! The folder that `host new` gives a student.

use crate::error::{Error, Result};
use crate::game::Game;
use crate::plugins::{Folder, names, sdk};
use crate::seat::Role;
use crate::settings::course;
use crate::{files, text};
use std::path::Path;

const WORKSPACE: &str = include_str!("../../assets/starter/workspace.toml");
const PACKAGE: &str = include_str!("../../assets/starter/role.toml");
const README: &str = include_str!("../../assets/starter/README.md");

pub struct Starter {
    pub user: String,
    /// The files to edit.
    pub sources: Vec<String>,
    /// Supporting files that were there already, and were left as they were.
    pub kept: Vec<String>,
    /// Whether the course's `matchbox.toml` was copied in.
    pub has_course_rules: bool,
}

/// Writes a game's starter into `folder`, which may already hold another game's. It replaces
/// nothing. A `matchbox.toml` in `course_folder` is copied, so that its rules follow the student.
pub fn write(name: &str, game: &dyn Game, folder: &Path, course_folder: &Path) -> Result<Starter> {
    let (user, roles) = (username(name)?, game.info().roles);
    let exists = |file: &str| folder.join(file).symlink_metadata().is_ok();
    let source_name = |role: &Role| format!("{user}{role}.rs");
    let sources: Vec<String> = roles.iter().map(source_name).collect();
    if let Some(taken) = sources.iter().find(|file| exists(file)) {
        return Err(Error::Failed(format!(
            "{} already exists, and host new never overwrites. To start again, rename that folder or run this in another.",
            folder.join(taken).display()
        )));
    }

    let mut wanted = vec![
        ("Cargo.toml".to_owned(), WORKSPACE.to_owned()),
        ("Cargo.lock".to_owned(), lock(roles)),
        ("README.md".to_owned(), README.replace("{user}", &user)),
        (".gitignore".to_owned(), "/target\n/results\n".to_owned()),
    ];
    let rules = course_folder.join(course::FILE_NAME);
    let has_course_rules = rules.is_file() && !exists(course::FILE_NAME);
    if has_course_rules {
        let rules = files::read_text(&rules, course::MAX_BYTES)?;
        wanted.push((course::FILE_NAME.to_owned(), rules));
    }
    for role in roles {
        let manifest = format!("crates/{}/Cargo.toml", role.name().to_lowercase());
        wanted.push((manifest, fill(PACKAGE, &user, *role)));
    }
    // The sources come last, so that a run which failed half-way can be repeated.
    let source_of = |role: &Role| (source_name(role), source(game, &user, *role));
    wanted.extend(roles.iter().map(source_of));

    files::create_folder(folder)?;
    if !exists("plugin-api") {
        sdk::write_api(&folder.join("plugin-api"))?;
    }
    let mut kept = Vec::new();
    for (file, contents) in wanted {
        let path = folder.join(&file);
        if exists(&file) {
            kept.push(file);
        } else {
            path.parent().map_or(Ok(()), files::create_folder)?;
            files::write(&path, contents.as_bytes())?;
        }
    }
    Ok(Starter {
        user,
        sources,
        kept,
        has_course_rules,
    })
}

/// Whether [`write()`] has made this folder for this user. Its name says nothing: a home folder has that too.
pub fn is_in(folder: &Path, name: &str) -> bool {
    let has_files = || Folder::open(folder).is_ok_and(|found| found.student(name).is_ok());
    folder.join("plugin-api").is_dir() && has_files()
}

/// The text of one role's starter file.
pub fn source(game: &dyn Game, user: &str, role: Role) -> String {
    fill(&game.starter(role), user, role)
}

fn username(name: &str) -> Result<String> {
    let user = names::normalise(name);
    names::objection_to_new(&user).map_or(Ok(user), |objection| {
        Err(Error::Usage(format!(
            "\"{}\" cannot be a username: {objection}. Use your course login, as in host new beavis.",
            text::one_line(name)
        )))
    })
}

fn fill(template: &str, user: &str, role: Role) -> String {
    let in_crate_name = user.replace(|c: char| !c.is_alphanumeric(), "_");
    template
        .replace("{Role}", role.name())
        .replace("{role}", &role.name().to_lowercase())
        .replace("{crate}", &format!("{in_crate_name}{role}"))
        .replace("{user}", user)
}

/// The host's own versions of every dependency, so that Cargo builds what the host builds.
fn lock(roles: &[Role]) -> String {
    let package = |role: &Role| {
        format!(
            "\n[[package]]\nname = \"{}\"\nversion = \"1.0.0\"\ndependencies = [\n \"plugin-api\",\n]\n",
            role.name().to_lowercase()
        )
    };
    sdk::LOCK.to_owned() + &roles.iter().map(package).collect::<String>()
}
