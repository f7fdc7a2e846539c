//! `host new`, and the shell completions.

use crate::support::{Class, Ran, assert_has, scratch};
use std::process::Command;

fn cargo(class: &Class, folder: &str, arguments: &str) -> Ran {
    let mut cargo = Command::new("cargo");
    cargo
        .args(arguments.split(' '))
        .current_dir(class.path(folder))
        .env("CARGO_TARGET_DIR", scratch().join("starter-target"));
    Ran::of(&mut cargo).ok()
}

#[test]
fn the_starter_plays_at_once_and_legally() {
    let class = Class::new();
    assert_has(&class.run("new beavis").ok().out, "host play beavis house");
    let mut play = class.command("play beavis house --rounds 50 --json");
    let document = Ran::of(play.current_dir(class.path("beavis"))).ok().json();
    let rounds = document["rounds"].as_array().unwrap();
    let games: Vec<_> = rounds
        .iter()
        .flat_map(|round| round["games"].as_array().unwrap())
        .collect();
    assert_eq!(games.len(), 100);
    assert!(
        games
            .iter()
            .all(|game| game["forfeits"] == serde_json::json!([]))
    );
    assert!(
        games
            .iter()
            .any(|game| game["offense"] == "beavis" && game["burned"] != 0)
    );
}

#[test]
fn the_critters_starter_plays_without_forfeits() {
    let class = Class::new();
    class.run("new beavis --game critters").ok();
    let world = class.json("critters beavis --dir beavis --steps 30");
    let species = world["species"].as_array().unwrap();
    assert_eq!(species.len(), 5);
    for one in species {
        assert_eq!(one["owner"], "beavis");
        assert_eq!(one["forfeits"], serde_json::json!([]));
    }
}

#[test]
fn plain_cargo_builds_and_tests_both_games_under_an_awkward_name() {
    let class = Class::new();
    let user = "9zoë.van-test";
    class.run(&format!("new {user}")).ok();
    // The lock is complete, so the first build uses the versions that the host was tested with.
    cargo(&class, user, "build --locked");
    class.run(&format!("new {user} --game critters")).ok();
    let built = cargo(&class, user, "build");
    assert!(!built.err.contains("warning"), "{}", built.err);
    assert_eq!(
        cargo(&class, user, "test")
            .out
            .matches("ok. 1 passed")
            .count(),
        7
    );

    for role in [
        "Offense", "Defense", "Bird", "Frog", "Mouse", "Turtle", "Wolf",
    ] {
        let library = scratch().join(format!("starter-target/debug/lib9zoë_van_test{role}.so"));
        class.write(&format!("{user}{role}.so"), std::fs::read(library).unwrap());
    }
    let played = class.json(&format!("play {user} house"));
    for game in played["rounds"][0]["games"].as_array().unwrap() {
        assert_eq!(game["forfeits"], serde_json::json!([]));
    }
    let lock = class.read(&format!("{user}/Cargo.lock"));
    assert_has(
        &lock,
        "name = \"plugin-api\"\nversion = \"1.0.0\"\ndependencies",
    );
}

#[test]
fn nothing_is_overwritten() {
    let class = Class::new();
    class.write("beavis/README.md", "mine");
    assert_has(&class.run("new beavis").ok().err, "README.md");
    class.write("beavis/beavisDefense.rs", "my work");
    std::fs::remove_file(class.path("beavis/beavisOffense.rs")).unwrap();
    class.run("new beavis").fails(1, "never overwrites");
    assert_eq!(class.read("beavis/beavisDefense.rs"), "my work");
    assert_eq!(class.read("beavis/README.md"), "mine");
    assert!(!class.path("beavis/beavisOffense.rs").exists());
}

#[test]
fn a_name_that_could_not_play_is_refused_before_anything_is_written() {
    let class = Class::new();
    for name in ["house", "ME", "../up", "a/b", "a\"b", "bob-", "."] {
        class
            .run(&format!("new {name}"))
            .fails(2, "cannot be a username");
    }
    assert_eq!(std::fs::read_dir(class.path("")).unwrap().count(), 0);
}

#[test]
fn the_courses_rules_follow_the_student() {
    let class = Class::new();
    class
        .write("matchbox.toml", "steps = 2")
        .run("new Beavis")
        .ok();
    let played = class.json("play house house --dir Beavis");
    assert_eq!(played["rounds"][0]["games"][0]["steps"], 2);
    assert!(class.path("Beavis/beavisOffense.rs").exists());
}

#[test]
fn bash_completes_a_flag() {
    let class = Class::new();
    class.write("host.bash", class.run("completions bash").ok().out);
    let script = "source host.bash; COMP_WORDS=(host import --ros); COMP_CWORD=2; _host host --ros import; echo $COMPREPLY";
    let mut bash = Command::new("bash");
    let ran = Ran::of(bash.args(["-c", script]).current_dir(class.path("")));
    assert_eq!(ran.ok().out, "--roster\n");
    for shell in ["zsh", "fish", "powershell"] {
        assert_has(
            &class.run(&format!("completions {shell}")).ok().out,
            "roster",
        );
    }
}
