//! `host freeze`: late work moves nobody else.

use crate::support::{Class, assert_has, example, fixture, root};
use serde_json::{Value, json};
use std::fs;

const SMALL: &str =
    "[fire]\nsteps = 25\n[critters]\nsteps = 60\ncount = 5\nwidth = 12\nheight = 12\n";

/// Four students, of whom `dan` does nothing.
fn class() -> Class {
    let class = Class::new().verbatim();
    class.write("matchbox.toml", SMALL);
    for name in ["ann", "bob", "cat"] {
        class.enrol(name, "beavis");
        class.add(&format!("{name}Wolf.so"), &example("beavisWolf"));
    }
    class.add("dan.so", &fixture("template"));
    class
}

fn find<'a>(rows: &'a Value, field: &str, name: &str) -> Option<&'a Value> {
    rows.as_array()
        .unwrap()
        .iter()
        .find(|row| row[field] == name)
}

#[test]
fn an_entrant_a_resubmission_and_a_withdrawal_move_nobody_else() {
    // The games that two late entries play: one plays all four, and one all but its frozen self.
    for (game, late_games) in [
        ("fire --rounds 3", 3 * 2 * (4 + 3)),
        ("critters --rounds 6 --heat-size 3", 6 * 2),
    ] {
        let class = class();
        let before = class.json(&format!(
            "compete --seed 1 --anonymous=false --playoff 4 --game {game}"
        ));
        let (graded, history) = (class.json("grade"), class.json("show ann"));
        class.run("freeze").ok();

        // A strong entrant, a far better dan, and no cat.
        class.enrol("abe", "lookahead").enrol("dan", "lookahead");
        class
            .add("abeWolf.so", &example("beavisWolf"))
            .add("danWolf.so", &example("beavisWolf"));
        for file in ["dan.so", "catOffense.so", "catDefense.so", "catWolf.so"] {
            fs::remove_file(class.path(file)).unwrap();
        }
        let name = game.split(' ').next().unwrap();
        let after = class.json(&format!("compete --game {name}"));
        assert_eq!(
            (&after["games_played"], &after["playoff"]),
            (&json!(late_games), &before["playoff"])
        );
        assert_eq!(class.json("show ann")["bouts"], history["bouts"]);
        let regraded = class.json("grade");
        for name in ["ann", "bob"] {
            let row = |run: &Value| find(&run["standings"], "name", name).unwrap().clone();
            let grade = |all: &Value| find(&all["students"], "user", name).unwrap().clone();
            assert_eq!(
                (row(&after), grade(&regraded)),
                (row(&before), grade(&graded))
            );
        }
        assert_eq!(find(&after["standings"], "name", "cat"), None);
        let changed = regraded["changed"].as_array().unwrap();
        assert_eq!(
            Vec::from_iter(changed.iter().map(|one| &one["user"])),
            ["cat", "dan"]
        );
        assert!(
            changed[0]["to"].is_null() && changed[1]["to"].as_f64() > changed[1]["from"].as_f64()
        );

        let published = Vec::from_iter(
            history["bouts"]
                .as_array()
                .unwrap()
                .iter()
                .map(|bout| &bout["seed"]),
        );
        for late in ["abe", "dan"] {
            assert_eq!(
                find(&after["standings"], "name", late).unwrap()["late"],
                true
            );
            let share = find(&regraded["students"], "user", late).unwrap()["parts"]["game"]
                .as_f64()
                .unwrap();
            assert!(share > 50.0 && share <= 100.0, "{share}");
            for bout in class.json(&format!("show {late}"))["bouts"]
                .as_array()
                .unwrap()
            {
                assert!(
                    !bout["opponents"].as_array().unwrap().contains(&json!(late))
                        && !published.contains(&&bout["seed"])
                );
            }
        }
        assert_has(&class.run("show").ok().out, "abe (late)");
        for page in ["index.html", "students/dan.html"] {
            let page = class.read(&format!("results/site/{page}"));
            assert!(
                !page
                    .split(|c: char| !c.is_alphabetic())
                    .any(|word| word == "late")
            );
        }
    }
}

#[test]
fn each_resubmission_gets_new_seeds_and_the_frozen_file_its_old_place() {
    let class = class();
    let frozen = class.json("compete --seed 1 --rounds 1");
    class.run("freeze").ok();
    let seeds = ["beavis", "lookahead"].map(|like| {
        class.enrol("dan", like).run("compete").ok();
        class.json("show dan")["bouts"][0]["seed"].clone()
    });
    assert_ne!(seeds[0], seeds[1]);
    for role in ["Offense", "Defense"] {
        fs::remove_file(class.path(&format!("dan{role}.so"))).unwrap();
    }
    assert_eq!(class.json("compete")["standings"], frozen["standings"]);
}

#[test]
fn what_would_move_a_frozen_run_is_refused_until_it_is_undone() {
    let class = class();
    class.run("freeze").fails(1, "there are no results");
    class
        .run("compete --seed 1 --rounds 2 --density 0.4 --shard 1/2")
        .ok();
    class.run("freeze").fails(1, "Finish it first");
    class.run("compete --rounds 2 --density 0.4").ok();
    assert_eq!(class.json("freeze")["changed"], true);
    assert_eq!(class.json("freeze")["changed"], false);
    for flag in [
        "--seed 2",
        "--new-seed",
        "--rounds 3",
        "--precision 1",
        "--density 0.5",
        "--move-time 1s",
        "--with house",
    ] {
        class
            .run(&format!("compete {flag}"))
            .fails(2, "host freeze --undo");
    }
    for same in ["", "--seed 1 --rounds 2 --density 0.4", "--precision 100"] {
        assert_eq!(class.json(&format!("compete {same}"))["games_played"], 0);
    }
    class.write("matchbox.toml", "steps = 26");
    class.run("compete").fails(2, "steps = 26 would change");

    class.write("matchbox.toml", SMALL).enrol("eve", "beavis");
    class.run("compete").ok();
    class.run("freeze --undo").ok();
    let thawed = class.json("compete --rounds 2 --density 0.4");
    assert_eq!(
        (&thawed["games_played"], &thawed["frozen"]),
        (&json!(0), &json!(false))
    );
    assert_eq!(
        find(&thawed["standings"], "name", "eve").unwrap()["late"],
        false
    );
}

#[test]
fn the_first_releases_store_can_be_frozen_and_extended() {
    let (class, samples) = (Class::new().verbatim(), root().join("tests/data/released"));
    for file in fs::read_dir(samples.join("plugins"))
        .unwrap()
        .map(Result::unwrap)
    {
        class.write(
            file.file_name().to_str().unwrap(),
            fs::read(file.path()).unwrap(),
        );
    }
    let store = "results/results.sqlite";
    class.write(store, fs::read(samples.join("stored").join(store)).unwrap());
    class.run("freeze --game fire").ok();
    let run = class.enrol("eve", "beavis").json("compete");
    assert_eq!(run["games_played"], 2 * 2 * 5);
    let then: Value =
        serde_json::from_slice(&fs::read(samples.join("printed/grade.json")).unwrap()).unwrap();
    let now = class.json("grade --game fire");
    for student in then["students"].as_array().unwrap() {
        let same = find(&now["students"], "user", student["user"].as_str().unwrap());
        assert_eq!(same.unwrap()["grade"], student["grade"]);
    }
}
