//! Whole courses that each release left on disk. `tests/data/courses/make.sh` made them.

use crate::support::{Class, assert_has, graded, root};
use serde_json::json;
use std::collections::BTreeMap;

const RELEASES: [&str; 2] = ["414d521", "9ffc5f6"];
const FLAGS: &str = "--marks marks.csv --late-penalty 10 --gradebook export.csv --column Fire";

fn course(release: &str, name: &str) -> Class {
    let class = Class::new().verbatim();
    class.copy_from(&root().join("tests/data/courses").join(release).join(name));
    class
}

/// By username, for those who have one.
fn grades(class: &Class, table: &str) -> BTreeMap<String, String> {
    let mut reader = csv::Reader::from_path(class.path(&format!("grades/{table}"))).unwrap();
    let rows = reader
        .deserialize::<BTreeMap<String, String>>()
        .map(Result::unwrap);
    let graded = rows.filter(|row| !row["grade"].is_empty());
    graded
        .map(|row| (row["user"].clone(), row["grade"].clone()))
        .collect()
}

#[test]
fn every_course_plays_no_game_again_and_regrades_to_the_same_grades() {
    let both = RELEASES.into_iter().flat_map(|release| {
        [
            (release, "named", "fire", FLAGS, "grades.csv"),
            (release, "anonymous", "critters", "", "grades.csv"),
        ]
    });
    for (release, name, game, flags, table) in both.chain([
        ("9ffc5f6", "frozen", "fire", "", "grades.csv"),
        ("9ffc5f6", "frozen", "critters", "", "grades-critters.csv"),
        ("9ffc5f6", "own", "stones", "", "grades.csv"),
    ]) {
        let class = course(release, name);
        let (posted, standings) = (
            grades(&class, table),
            class.json(&format!("show --game {game}")),
        );
        let key = std::fs::read(class.path("results/pseudonyms.csv")).ok();
        assert!(posted.len() >= 2);
        let run = class.json(&format!("compete --game {game}"));
        assert_eq!(run["games_played"], 0, "{release} {name}");
        assert_eq!(
            (&run["standings"], &run["playoff"]),
            (&standings["standings"], &standings["playoff"])
        );
        assert_eq!(
            class.json(&format!("grade --game {game} {flags}"))["changed"],
            json!([])
        );
        assert_eq!(grades(&class, table), posted);
        assert_eq!(
            std::fs::read(class.path("results/pseudonyms.csv")).ok(),
            key
        );
    }
}

#[test]
fn what_was_in_force_becomes_choices_and_posted_grades_stand() {
    for release in RELEASES {
        let class = course(release, "named");
        let choices = class.json("show")["choices"].clone();
        for (flag, value) in [
            ("rounds", "6"),
            ("density", "0.3"),
            ("draw", "0.5"),
            ("anonymous", "false"),
        ] {
            assert_eq!(choices[flag], json!({"value": value, "from": "typed"}));
        }
        let posted = grades(&class, "grades.csv");
        class.add("plugins/dan.so", &graded(100));
        assert_has(&class.run("compete").ok().err, "it is now frozen");
        assert_has(&class.read("results/site/index.html"), "students/ann.html");
        assert!(!class.path("results/index.html").exists());
        class.run("grade").fails(1, "Type those flags once more");
        class.run(&format!("grade {FLAGS}")).ok();
        let mut now = grades(&class, "grades.csv");
        assert!(now.remove("dan").is_some());
        assert_eq!(now, posted);
    }
}

#[test]
fn a_stored_entry_keeps_its_seeds_until_its_files_change() {
    let class = course("9ffc5f6", "named");
    std::fs::remove_dir_all(class.path("grades")).unwrap();
    class.write("plugins/catOffense.rs", class.read("plugins/bobOffense.rs"));
    let seed = |name, other| {
        class.json(&format!("show {name} --against {other}"))["bouts"][0]["seed"].clone()
    };
    let before = [seed("ann", "bob"), seed("ann", "cat")];
    assert_eq!(class.json("compete --rounds 6")["frozen"], false);
    assert!(seed("ann", "bob") == before[0] && seed("ann", "cat") != before[1]);
}
