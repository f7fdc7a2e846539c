//! What the first release printed and stored for a class with working and broken entries must still
//! hold. `tests/data/released/make.sh` made the samples with that release's own program.

use crate::support::{Class, root};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

/// Fields that hold a measured time or a file's date.
const VARYING_FIELDS: [&str; 3] = ["slowest", "modified", "conduct"];
/// Fields that hold sentences for people. Their wording may change, as long as something is still said.
const PROSE_FIELDS: [&str; 3] = ["message", "output", "reason"];

fn sample(name: &str) -> PathBuf {
    root().join("tests/data/released").join(name)
}

fn json_in(name: &str) -> Value {
    serde_json::from_slice(&fs::read(sample(name)).unwrap()).unwrap()
}

fn class() -> Class {
    let class = Class::new();
    for file in fs::read_dir(sample("plugins")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let bytes = fs::read(sample("plugins").join(&name)).unwrap();
        class.write(&format!("plugins/{name}"), &bytes);
        if name.starts_with("ann") {
            class.write(&format!("one/{name}"), &bytes);
        } else if name == "matchbox.toml" {
            class.write(&name, &bytes);
        }
    }
    class
}

/// Each command's name and arguments, in order.
fn commands() -> Vec<(String, String)> {
    let list = fs::read_to_string(sample("commands.txt")).unwrap();
    let lines = list.lines().map(|line| line.split_once(' ').unwrap());
    lines
        .map(|(name, command)| (name.into(), command.trim().into()))
        .collect()
}

/// A later release may add fields, and nothing else.
#[track_caller]
fn assert_kept(then: &Value, now: &Value, place: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (field, value) in then {
                assert!(now.contains_key(field), "{place} has lost {field}");
                if PROSE_FIELDS.contains(&field.as_str()) {
                    assert_eq!(speaks(value), speaks(&now[field]), "{place}.{field}");
                } else if !VARYING_FIELDS.contains(&field.as_str()) {
                    assert_kept(value, &now[field], &format!("{place}.{field}"));
                }
            }
        }
        (Value::Array(then), Value::Array(now)) => {
            assert_eq!(then.len(), now.len(), "{place}");
            for (index, (then, now)) in then.iter().zip(now).enumerate() {
                assert_kept(then, now, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(then, now, "{place}"),
    }
}

/// The path of every field in a document, with no place in any list.
fn fields(document: &Value) -> BTreeSet<String> {
    match document {
        Value::Array(items) => items.iter().flat_map(fields).collect(),
        Value::Object(all) => {
            let below = |(name, value)| {
                fields(value)
                    .into_iter()
                    .map(move |rest| format!("{name}.{rest}"))
            };
            all.iter()
                .flat_map(below)
                .chain(all.keys().cloned())
                .collect()
        }
        _ => BTreeSet::new(),
    }
}

fn speaks(prose: &Value) -> bool {
    prose.as_str().is_some_and(|text| !text.is_empty())
}

/// Each row by its headings, so that a later release may add columns.
fn table(csv: &[u8]) -> Value {
    let mut reader = csv::Reader::from_reader(csv);
    let rows = reader.deserialize::<std::collections::BTreeMap<String, String>>();
    serde_json::to_value(rows.map(Result::unwrap).collect::<Vec<_>>()).unwrap()
}

/// He handed in nothing for Critters, so its grades have no blank row for him.
fn drop_dan(rows: &mut Value) {
    rows.as_array_mut()
        .unwrap()
        .retain(|row| row["user"] != "dan");
}

/// `check --game` checks no other game.
fn keep_to_one_game(report: &mut Value, is_fire: bool) {
    let is_own = |role: &Value| {
        is_fire
            == ["Offense", "Defense", "Homepage"]
                .iter()
                .any(|own| role == own)
    };
    report["checks"]
        .as_array_mut()
        .unwrap()
        .retain(|check| is_own(&check["role"]));
    report["missing"].as_array_mut().unwrap().retain(is_own);
}

/// The release's store, whose entries keep their seeds, with every game still to be played.
fn with_unplayed_store(class: &Class) {
    let store = "results/results.sqlite";
    class.write(store, fs::read(sample("stored").join(store)).unwrap());
    let store = rusqlite::Connection::open(class.path(store)).unwrap();
    store.execute("DELETE FROM games", []).unwrap();
}

#[test]
fn every_command_gives_the_results_that_the_release_gave() {
    let class = class();
    with_unplayed_store(&class);
    for (name, command) in commands() {
        // These begin new runs, whose seeds are hashed from the files, so only their fields can be the same.
        let is_new_run = command.contains("--out");
        // The upgrade step that keeps an autograder's scores.
        let flags = if name.starts_with("autograde") {
            "--seed 1 --draw 0.5"
        } else {
            ""
        };
        let mut now = class.run(&format!("{command} {flags} --json")).json();
        // A measurement that the release did not take, and that cannot fail.
        if let Some(Value::Array(checks)) = now.get_mut("checks") {
            checks.retain(|check| check["name"] != "repeats");
        }
        let mut then = json_in(&format!("printed/{name}.json"));
        if command.starts_with("check") && command.contains("--game") {
            keep_to_one_game(&mut then, command.contains("--game fire"));
        }
        if name == "grade-wolves" {
            drop_dan(&mut then["students"]);
        }
        if is_new_run {
            assert!(fields(&then).is_subset(&fields(&now)), "{name}");
        } else {
            assert_kept(&then, &now, &name);
        }
    }
    for file in [
        "grades/grades.csv",
        "by-role/grades.csv",
        "wolves/grades.csv",
    ] {
        let mut then = table(&fs::read(sample("stored").join(file)).unwrap());
        if file.starts_with("wolves") {
            drop_dan(&mut then);
        }
        assert_kept(&then, &table(class.read(file).as_bytes()), file);
    }
    let then = |file| table(&fs::read(sample("stored").join(file)).unwrap());
    let now = |file| table(class.read(file).as_bytes());
    let (wolves, merged) = ("results/standings.csv", "merged/standings.csv");
    assert_kept(&then(wolves), &now(wolves), wolves);
    assert_eq!(fields(&then(merged)), fields(&now(merged)));
    for file in ["play.record", "world.record"] {
        let now = serde_json::from_str(&class.read(file)).unwrap();
        assert_kept(&json_in(&format!("stored/{file}")), &now, file);
    }
}

#[test]
fn the_releases_store_is_reused_with_no_game_played_again() {
    let (class, store) = (class(), "results/results.sqlite");
    class.write(store, fs::read(sample("stored").join(store)).unwrap());
    let runs = commands()
        .into_iter()
        .filter(|(name, _)| name.starts_with("compete"));
    let mut checked = 0;
    for (name, command) in runs {
        let mut expected = json_in(&format!("printed/{name}.json"));
        expected["games_reused"] = std::mem::replace(&mut expected["games_played"], 0.into());
        expected["moves"] = 0.into();
        assert_kept(&expected, &class.json(&command), &name);
        checked += 1;
    }
    assert_eq!(checked, 2);
}

/// The hashes are part of the store's format.
#[test]
fn runs_and_games_have_the_ids_and_keys_that_the_release_gave_them() {
    let class = class();
    with_unplayed_store(&class);
    class.write(
        "old.sqlite",
        fs::read(sample("stored/results/results.sqlite")).unwrap(),
    );
    for (_, command) in commands().iter().filter(|run| run.0.starts_with("compete")) {
        class.run(command).ok();
    }
    let hashes = |file| -> Vec<String> {
        let store = rusqlite::Connection::open(class.path(file)).unwrap();
        let mut all = store
            .prepare("SELECT id FROM runs UNION SELECT hex(key) FROM games")
            .unwrap();
        all.query_map([], |row| row.get(0))
            .unwrap()
            .map(Result::unwrap)
            .collect()
    };
    assert!(hashes("old.sqlite").len() > 40);
    assert_eq!(hashes("results/results.sqlite"), hashes("old.sqlite"));
}

#[test]
fn the_releases_records_replay_to_the_same_report() {
    let class = Class::new();
    for name in ["play", "world"] {
        let record = fs::read(sample(&format!("stored/{name}.record"))).unwrap();
        let now = class.write("old", record).json("replay old");
        assert_kept(&json_in(&format!("printed/replay-{name}.json")), &now, name);
    }
}

#[test]
fn a_rerun_clears_the_forfeits_that_a_noexec_mount_caused() {
    let class = Class::new();
    for name in ["annOffense", "annDefense", "bobOffense", "bobDefense"] {
        let source = fs::read(sample(&format!("plugins/{name}.rs"))).unwrap();
        class.write(&format!("{name}.rs"), source);
    }
    let store = fs::read(sample("noexec.sqlite")).unwrap();
    class.write("results/results.sqlite", store);
    assert_eq!(class.json("show")["forfeits"].as_array().unwrap().len(), 4);
    let rerun = class.json("compete --steps 5");
    assert_eq!(rerun["games_played"], 2);
    assert_eq!(rerun["forfeits"], serde_json::json!([]));
    assert_eq!(class.json("compete --steps 5")["games_played"], 0);
}
