//! The folder that `host new` gives a student.

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::game::Game;
use crate::languages::rust::{GameFile, sdk};
use crate::seats::Role;
use crate::settings::course;
use crate::submissions::{Folder, names};
use crate::text;
use std::path::Path;

const WORKSPACE: &str = include_str!("../../assets/starter/workspace.toml");
const PACKAGE: &str = include_str!("../../assets/starter/role.toml");
const README: &str = include_str!("../../assets/starter/README.md");

const GAME_PACKAGE: &str = include_str!("../../assets/starter/game.toml");
const PLAYER_README: &str = include_str!("../../assets/starter/player.md");
const FIRST_GAME: &str = include_str!("../../assets/starter/first.game.rs");

/// The root of the crate that a course's own game becomes.
pub const GAME_ROOT: &str = "game-crate.rs";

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
    let own = game.info().file();
    let readme = own.map_or(README.into(), |own| {
        PLAYER_README.replace("{game}", &own.file_name())
    });
    let mut wanted = vec![("README.md".to_owned(), readme.replace("{user}", &user))];
    let rules = course_folder.join(course::FILE_NAME);
    let has_course_rules = rules.is_file() && !folder.join(course::FILE_NAME).exists();
    if has_course_rules {
        let rules = files::read_text(&rules, course::MAX_BYTES)?;
        wanted.push((course::FILE_NAME.to_owned(), rules));
    }
    let dependencies = own.map_or(
        "",
        |_| ", features = [\"game\"] }\ngame = { path = \"../game\"",
    );
    for role in roles {
        let manifest = format!("crates/{}/Cargo.toml", role.name().to_lowercase());
        wanted.push((
            manifest,
            fill(PACKAGE, &user, *role).replace("{more}", dependencies),
        ));
    }
    wanted.push(lock(roles, own.is_some()));
    wanted.extend(own.into_iter().flat_map(game_crate));
    wanted.extend(own.map(|own| (own.file_name(), own.source.clone())));
    let source_of = |role: &Role| (format!("{user}{role}.rs"), source(game, &user, *role));
    let sources = Vec::from_iter(roles.iter().map(source_of));
    Ok(Starter {
        kept: write_folder(folder, wanted, &sources)?,
        sources: sources.into_iter().map(|source| source.0).collect(),
        user,
        has_course_rules,
    })
}

/// Writes a small working game into `folder`, and returns its file's name.
pub fn write_game(name: &str, folder: &Path) -> Result<String> {
    let words = name.split(['-', '_']).map(text::capitalised);
    let (title, type_name) = (
        Vec::from_iter(words.clone()).join(" "),
        String::from_iter(words),
    );
    // It must not hide a name that the file imports.
    let type_name = format!("{}Game", type_name.trim_end_matches("Game"));
    let source = FIRST_GAME
        .replace("FirstGame", &type_name)
        .replace("First Game", &title);
    let game = GameFile {
        name: name.into(),
        source: source.replace("first-game", name),
    };
    write_folder(
        folder,
        [&game_crate(&game)[..], &[lock(&[], true)]].concat(),
        &[(game.file_name(), game.source.clone())],
    )?;
    Ok(game.file_name())
}

fn game_crate(game: &GameFile) -> [(String, String); 2] {
    let package = GAME_PACKAGE.replace("{crate}", &game.crate_name());
    [
        (
            "crates/game/Cargo.toml".into(),
            package.replace("{root}", GAME_ROOT),
        ),
        (
            format!("crates/game/{GAME_ROOT}"),
            game.crate_root("../../"),
        ),
    ]
}

/// Writes a Cargo workspace with these files in it, each a name and its text. Returns the names of
/// those that were there already. It refuses if one of the `sources` is.
fn write_folder(
    folder: &Path,
    mut wanted: Vec<(String, String)>,
    sources: &[(String, String)],
) -> Result<Vec<String>> {
    let exists = |file: &str| folder.join(file).symlink_metadata().is_ok();
    if let Some((taken, _)) = sources.iter().find(|source| exists(&source.0)) {
        return Err(Error::Failed(format!(
            "{} already exists, and host new never overwrites. To start again, rename that folder or run this in another.",
            folder.join(taken).display()
        )));
    }
    let workspace = [
        ("Cargo.toml", WORKSPACE),
        (".gitignore", "/target\n/results\n"),
    ];
    wanted.splice(
        ..0,
        workspace.map(|(name, text)| (name.into(), text.into())),
    );
    // The sources come last, so that a run which failed half-way can be repeated.
    wanted.extend_from_slice(sources);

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
    Ok(kept)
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
fn lock(roles: &[Role], has_game: bool) -> (String, String) {
    let package = |name: &str, dependencies: &[&str]| {
        format!(
            "\n[[package]]\nname = {name:?}\nversion = \"1.0.0\"\ndependencies = {dependencies:?}\n"
        )
    };
    let of_role = |role: &Role| {
        package(
            &role.name().to_lowercase(),
            &["game", "plugin-api"][usize::from(!has_game)..],
        )
    };
    let game = has_game.then(|| package("game", &["plugin-api", "serde"]));
    let packages = String::from_iter(game.into_iter().chain(roles.iter().map(of_role)));
    ("Cargo.lock".into(), sdk::LOCK.to_owned() + &packages)
}
