//! What holds for a strategy in any language.

use crate::support::processes::{descendants, eventually, signal, started};
use crate::support::{Class, Ran, assert_has, fixture, root};
use serde_json::{Value, json};
use std::fs;
use std::net::TcpListener;
use std::process::Command;

/// The text of `example-plugins/<file>`.
pub fn example(file: &str) -> String {
    fs::read_to_string(root().join("example-plugins").join(file)).unwrap()
}

/// Those of the first game.
pub fn forfeits(played: &Value) -> &Vec<Value> {
    played["rounds"][0]["games"][0]["forfeits"]
        .as_array()
        .unwrap()
}

/// What follows this word in each line that a player printed with it.
pub fn printed(ran: &Ran, word: &str) -> Vec<String> {
    Vec::from_iter(
        ran.err
            .lines()
            .filter_map(|line| Some(line.split_once(word)?.1.to_owned())),
    )
}

/// Asserts that sam's Offense forfeits in this way, and with all these words.
#[track_caller]
pub fn assert_forfeit(class: &Class, flags: &str, kind: &str, words: &[&str]) {
    let played = class.json(&format!("play sam house --seed 1 --forest jungle {flags}"));
    let forfeit = forfeits(&played)
        .first()
        .unwrap_or_else(|| panic!("no {kind}: {words:?}"));
    assert_eq!(forfeit["kind"], kind, "{forfeit}");
    words
        .iter()
        .for_each(|words| assert_has(forfeit["message"].as_str().unwrap(), words));
}

/// The example in this file plays move for move as the same strategy does in Rust, with its params and marks.
pub fn plays_as_rust_does(file: &str) {
    let (rust, other) = (Class::new(), Class::new());
    rust.add("sam.so", &fixture("like_the_examples"));
    other.write(
        &format!("sam.{}", file.rsplit('.').next().unwrap()),
        example(file),
    );
    for command in [
        "play sam:slips=40 house-medium --rounds 30",
        "play sam sam --rounds 5",
        "critters sam --steps 150",
    ] {
        let command = format!("{command} --seed 3 --json");
        let expected = rust.run(&command).ok().json();
        assert_eq!(other.run(&command).ok().json(), expected, "{command}");
        assert_eq!(
            other.run_portable(&command).ok().json(),
            expected,
            "{command}"
        );
    }
    let marks = |class: &Class, flags: &str| {
        class
            .run(&format!("play sam house --seed 1 --record r {flags}"))
            .ok();
        serde_json::from_str::<Value>(&class.read("r")).unwrap()["games"][0]["conduct"][0]["marks"]
            .take()
    };
    assert_eq!(marks(&rust, "")[0]["text"], "goal");
    assert_eq!(
        [marks(&other, ""), marks(&other, "--isolation thread")],
        [marks(&rust, ""), marks(&rust, "")]
    );
    other
        .run("play sam:slip=1 house")
        .fails(2, "Did you mean slips?");
}

/// From `host new` to a passing check and passing tests, where no Rust is to be found.
pub fn starts_without_rust(language: &str) {
    let class = Class::new();
    let path = std::env::var_os("PATH").unwrap();
    let folders = std::env::split_paths(&path)
        .filter(|folder| !folder.join("cargo").exists() && !folder.join("rustc").exists());
    let path = std::env::join_paths(folders).unwrap();
    let host = |command: &str, folder: &str| {
        let mut host = class.command(command);
        host.env("PATH", &path)
            .env("MATCHBOX_CACHE", class.path("cache"))
            .env("CARGO_HOME", class.path("none"));
        Ran::of(
            host.env_remove("CARGO")
                .env_remove("RUSTC")
                .current_dir(class.path(folder)),
        )
    };
    host(&format!("new j.doe --language {language}"), ".").ok();
    let checked = host("check j.doe --game fire --json", "j.doe").ok().json();
    assert_eq!(checked["warnings"], json!([]));
    host("new j.doe --game critters", "j.doe").ok();
    let world = host("critters j.doe --steps 20 --json", "j.doe")
        .ok()
        .json();
    let species = world["species"].as_array().unwrap();
    assert!(
        species
            .iter()
            .all(|one| one["owner"] == "j.doe" && one["forfeits"] == json!([])),
        "{world}"
    );
    host("build j.doe --to old", "j.doe").ok();
    assert_eq!(
        host("compare j.doe old/ --rounds 3 --json", "j.doe")
            .ok()
            .json()["difference"]["value"],
        0.0
    );
    let cache = fs::read_dir(class.path("cache"))
        .unwrap()
        .map(|one| one.unwrap().path());
    assert!(
        cache
            .filter(|path| path.is_dir())
            .all(|sdk| sdk.join("matchbox.py").exists())
    );

    let readme = class.read("j.doe/README.md");
    let tests = readme
        .split_once("run the tests")
        .unwrap()
        .1
        .split('`')
        .nth(1)
        .unwrap();
    let ran = Ran::of(
        Command::new("sh")
            .args(["-c", tests])
            .current_dir(class.path("j.doe")),
    )
    .ok();
    assert!(
        ran.out.contains("All tests passed") || ran.err.contains("Ran 3 tests"),
        "{ran:?}"
    );
}

/// Each attempt is the body of a move, which prints "did it" if it works. `{secret}`, `{new}` and `{port}` stand for a file,
/// a file to be, and the test's own socket.
pub fn only_confinement_stops(file: &str, strategy: fn(&str) -> String, attempts: &[&str]) {
    let class = Class::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    class.write("secret", "x");
    for attempt in attempts {
        let attempt = attempt
            .replace("{secret}", class.path("secret").to_str().unwrap())
            .replace("{new}", class.path("new").to_str().unwrap())
            .replace("{port}", &listener.local_addr().unwrap().port().to_string());
        class.write(file, strategy(&attempt));
        let play = "play sam house --steps 1 --memory 64MiB";
        let confined = class.run(play).ok();
        assert!(
            confined.err.contains("trying") && !confined.err.contains("did it"),
            "{attempt}\n{confined:?}"
        );
        assert!(!class.path("new").exists());
        assert_has(&class.run_portable(play).ok().err, "did it");
        let _ = fs::remove_file(class.path("new"));
    }
}

/// A language's copy of the rules and of the generator is held to the first, move for move.
pub fn has_rusts_rules(language: &str) {
    let class = Class::new();
    class.add("rustOffense.so", &fixture("rehearsal"));
    class.copy_from(&root().join("tests/fixtures/rehearsal"));
    let digests = |user: &str| {
        let play = format!("play {user} house --seed 1 --steps 1 --rounds 4 --jobs 1");
        printed(&class.run(&play).ok(), "digest")
    };
    let expected = digests("rust");
    assert_eq!(expected.len(), 4);
    assert_eq!(digests(language), expected);
}

/// `source` prints "trying" and then sleeps for 20 seconds.
pub fn no_child_outlives_a_killed_host(file: &str, source: &str) {
    let class = Class::new();
    class.write(file, source);
    for portable in ["0", "1"] {
        let mut play = class.command("play sam house --move-time none");
        let host = started(play.env("MATCHBOX_PORTABLE", portable), "trying");
        let children = descendants(host.0.id());
        assert!(!children.is_empty());
        signal(host.0.id(), libc::SIGKILL);
        let is_gone = |child: &(u32, char)| {
            fs::read_to_string(format!("/proc/{}/stat", child.0))
                .map_or(true, |stat| stat.contains(") Z "))
        };
        eventually(|| children.iter().all(is_gone));
    }
}

/// With `variable` set to `runtime`, the example in this file is played by another version.
pub fn an_update_plays_again_unless_frozen(file: &str, variable: &str, runtime: &str) {
    let (class, source) = (Class::new(), example(file));
    let named = |user| format!("{user}.{}", file.rsplit('.').next().unwrap());
    class
        .write(&named("ann"), &source)
        .write(&named("bo"), &source)
        .enrol("cy", "beavis")
        .enrol("di", "beavis");
    let updated = || {
        Ran::of(class.command("compete --json").env(variable, runtime))
            .ok()
            .json()
    };
    class.run("compete --seed 1").ok();
    assert_eq!(updated()["games_played"], 10);
    assert_eq!(class.json("compete")["games_played"], 0);
    class.run("freeze").ok();
    class.write(&named("ann"), format!("{source}\n"));
    let before = class.json("compete");
    let after = updated();
    assert_eq!(
        [&after["games_played"], &after["standings"]],
        [&json!(0), &before["standings"]]
    );
    // What the first compiled is played by the second.
    class.enrol("ed", "beavis");
    let rows = updated()["standings"].take();
    assert!(
        rows.as_array()
            .unwrap()
            .iter()
            .all(|row| row["forfeits"] == 0),
        "{rows}"
    );
}
