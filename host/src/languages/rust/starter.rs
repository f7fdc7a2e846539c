//! The Cargo workspace that `host new` and `host new-game` write.

use super::{GameFile, Own, sdk};
use crate::languages::Files;
use crate::seats::{House, Role};
use crate::text;

/// The root of the crate that a course's own game becomes.
pub(super) const GAME_ROOT: &str = "game-crate.rs";

pub(super) fn source(user: &str, role: Role, own: Option<&Own>) -> String {
    let template = match role {
        Role::Offense => include_str!("assets/Offense.rs").into(),
        Role::Defense => include_str!("assets/Defense.rs").into(),
        Role::Player => player(own).unwrap_or_default(),
        _ => include_str!("assets/Animal.rs").into(),
    };
    fill(&template, user, role)
}

/// `None` without the game's file.
fn player(own: Option<&Own>) -> Option<String> {
    let (game, type_name) = (own?.file.as_ref()?, &own?.description.type_name);
    Some(for_game(include_str!("assets/Player.rs"), game, type_name))
}

fn for_game(template: &str, game: &GameFile, type_name: &str) -> String {
    template
        .replace("TheGame", type_name)
        .replace("the_game", &game.crate_name())
        .replace("{game}", &game.name)
}

pub(super) fn project(user: &str, roles: &[Role], game: Option<&GameFile>) -> Files {
    let readme = match game {
        None => include_str!("assets/README.md").into(),
        Some(game) => include_str!("assets/player.md").replace("{game}", &game.file_name()),
    };
    let mut files = workspace(user, roles, game);
    files.push(("README.md".into(), readme.replace("{user}", user)));
    files
}

/// The sources of a small working game of this name and of its `house-medium`, and the workspace around them.
pub fn first_game(name: &str) -> (Files, Files) {
    let words = Vec::from_iter(name.split(['-', '_']).map(text::capitalised));
    // It must not hide a name that the file imports.
    let type_name = format!("{}Game", words.concat().trim_end_matches("Game"));
    let game = GameFile {
        name: name.into(),
        source: include_str!("assets/first.game.rs")
            .replace("FirstGame", &type_name)
            .replace("First Game", &words.join(" "))
            .replace("first-game", name),
    };
    let house = House::Medium.name();
    let player = include_str!("assets/house-mediumPlayer.rs");
    let sources = vec![
        (game.file_name(), game.source.clone()),
        (
            format!("{house}Player.rs"),
            for_game(player, &game, &type_name),
        ),
    ];
    (sources, workspace(house, &[Role::Player], Some(&game)))
}

fn workspace(user: &str, roles: &[Role], game: Option<&GameFile>) -> Files {
    let mut files = vec![
        (
            "Cargo.toml".into(),
            include_str!("assets/workspace.toml").into(),
        ),
        ("Cargo.lock".into(), lock(roles, game.is_some())),
        (".gitignore".into(), "/target\n/results\n".into()),
    ];
    let mut dependencies = "";
    if let Some(game) = game {
        dependencies = ", features = [\"game\"] }\ngame = { path = \"../game\"";
        let package = include_str!("assets/game.toml")
            .replace("{crate}", &game.crate_name())
            .replace("{root}", GAME_ROOT);
        files.push(("crates/game/Cargo.toml".into(), package));
        files.push((
            format!("crates/game/{GAME_ROOT}"),
            game.crate_root("../../"),
        ));
    }
    for &role in roles {
        let package = fill(include_str!("assets/role.toml"), user, role);
        files.push((
            format!("crates/{}/Cargo.toml", role.name().to_lowercase()),
            package.replace("{more}", dependencies),
        ));
    }
    files
}

fn fill(template: &str, user: &str, role: Role) -> String {
    let in_crate_name = user.replace(|c: char| !c.is_alphanumeric(), "_");
    crate::languages::text::fill(template, user, role)
        .replace("{crate}", &format!("{in_crate_name}{role}"))
}

/// The host's own versions of every dependency, so that Cargo builds what the host builds.
fn lock(roles: &[Role], has_game: bool) -> String {
    let package = |name: &str, dependencies: &[&str]| {
        format!(
            "\n[[package]]\nname = {name:?}\nversion = \"1.0.0\"\ndependencies = {dependencies:?}\n"
        )
    };
    let (mut lock, mut dependencies) = (sdk::LOCK.to_owned(), vec!["plugin-api"]);
    if has_game {
        lock += &package("game", &["plugin-api", "serde"]);
        dependencies.insert(0, "game");
    }
    for role in roles {
        lock += &package(&role.name().to_lowercase(), &dependencies);
    }
    lock
}
