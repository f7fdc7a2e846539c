//! `host critters`, and the wolf tournament.

use crate::support::{Class, assert_has, example, fixture, printed_command, rogue};
use serde_json::{Value, json};

const SMALL: &str = "--width 20 --height 12 --count 6 --steps 40";

fn species<'a>(document: &'a Value, owner: &str, kind: &str) -> &'a Value {
    let all = document["species"].as_array().unwrap();
    all.iter()
        .find(|species| species["owner"] == owner && species["kind"] == kind)
        .unwrap_or_else(|| panic!("no {owner}/{kind} in {document}"))
}

fn owners(document: &Value) -> Vec<&str> {
    document["species"]
        .as_array()
        .unwrap()
        .iter()
        .map(|species| species["owner"].as_str().unwrap())
        .collect()
}

#[test]
fn a_seed_always_gives_the_same_default_world() {
    let class = Class::new();
    let scores = |variety: &str| -> Vec<u64> {
        let document = class.json(&format!("critters --seed 7 --variety {variety}"));
        document["species"]
            .as_array()
            .unwrap()
            .iter()
            .map(|species| species["score"].as_u64().unwrap())
            .collect()
    };
    assert_eq!(scores("complex"), [8402, 36647, 54178, 39057, 384_765]);
    assert_eq!(scores("simple"), [3, 1, 4, 1, 0]);
}

#[test]
fn the_same_seed_gives_the_same_world_however_plugins_are_run() {
    let class = Class::new();
    class
        .add("ann.so", &fixture("animals"))
        .add("annWolf.so", &example("beavisWolf"));
    for variety in ["simple", "complex"] {
        let command = format!("critters ann {SMALL} --variety {variety} --seed 9 --json");
        let document = class.run(&command).ok().json();
        assert_eq!(owners(&document), ["ann"; 5]);
        assert_eq!(
            class
                .run(&format!("{command} --isolation thread"))
                .ok()
                .json(),
            document
        );
        assert_eq!(class.run_portable(&command).ok().json(), document);
    }
}

#[test]
fn several_students_bring_only_their_wolves_and_the_money_adds_up() {
    let class = Class::new();
    class
        .add("ann.so", &fixture("animals"))
        .add("annWolf.so", &example("beavisWolf"))
        .add("bobWolf.so", &example("beavisWolf"));
    let document = class.json(&format!("critters bob ann house house {SMALL} --seed 1"));
    assert_eq!(
        owners(&document),
        [
            "house", "house", "house", "house", "ann", "bob", "house", "house#2"
        ]
    );
    for species in document["species"].as_array().unwrap() {
        let name = format!(
            "{}/{}",
            species["owner"].as_str().unwrap(),
            species["kind"].as_str().unwrap()
        );
        let sides = document["meetings"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|met| [(&met["a"], &met["money"][0]), (&met["b"], &met["money"][1])]);
        assert_eq!(
            species["money"],
            sides
                .filter(|side| *side.0 == name)
                .map(|side| side.1.as_u64().unwrap())
                .sum::<u64>()
        );
    }
    let text = class.run(&format!("critters bob ann {SMALL}")).ok().out;
    assert_eq!(
        class.run(printed_command(&text, "play it again")).ok().out,
        text
    );
}

/// A name, where the mischief goes, its code, and the kind of forfeit.
const BROKEN: [(&str, &str, &str, &str); 5] = [
    ("hang", "in a move", "if third { spin(); }", "timeout"),
    ("crash", "in a Dilemma", "std::process::abort();", "crash"),
    ("panic", "in a Dilemma", "view.neighbor(2, 0);", "panic"),
    ("slow", "in a move", "nap(20);", "timeout"),
    ("fragile", "while loading", "std::process::abort();", "load"),
];

#[test]
fn a_broken_wolf_forfeits_alone() {
    let class = Class::new();
    class.add("annWolf.so", &example("beavisWolf"));
    for (name, marker, code, kind) in BROKEN {
        class.add(&format!("{name}Wolf.so"), &rogue(&[(marker, code)]));
        for isolation in ["process", "thread"]
            .iter()
            .take(if kind == "crash" { 1 } else { 2 })
        {
            let document = class.json(&format!(
                "critters ann {name} {SMALL} --seed 1 --move-time 200ms --isolation {isolation}"
            ));
            let (broken, ann) = (
                species(&document, name, "Wolf"),
                species(&document, "ann", "Wolf"),
            );
            assert_eq!(
                (
                    &broken["money"],
                    &broken["forfeits"][0]["kind"],
                    broken["forfeits"][0].get("side")
                ),
                (&json!(0), &json!(kind), None),
                "{broken}"
            );
            assert_eq!(
                (&ann["forfeits"], ann["money"].as_u64().unwrap() > 0),
                (&json!([]), true)
            );
            if name == "slow" {
                assert_has(
                    broken["forfeits"][0]["message"].as_str().unwrap(),
                    "its total of 1 s",
                );
            }
        }
    }
}

#[test]
fn impossible_worlds_are_refused_by_name() {
    let class = Class::new();
    for (flags, words) in [
        ("--count 1001", "5005 critters do not fit on the 5000 cells"),
        (
            "--count Bird=3,Wofl=2",
            "Wofl is not an animal. Did you mean Wolf?",
        ),
        (
            "--width 2001",
            "--width 2001: give a whole number from 2 to 2000",
        ),
        ("--count 99999999999", "--count"),
        (
            "--width 2000 --height 2000 --count 20000 --steps 100000",
            "more than the limit",
        ),
        ("--dilemma-rounds 9-3", "--dilemma-rounds"),
        ("--count 0", "no critters"),
        ("house-hard", "only house has them"),
    ] {
        class.run(&format!("critters {flags}")).fails(2, words);
    }
    class
        .run("compete --variety simple")
        .fails(2, "--game critters");
}

#[test]
fn thirty_wolves_five_of_them_broken_all_play_the_same_number_of_heats() {
    let class = Class::new();
    for number in 0..25 {
        class.add(&format!("s{number}Wolf.so"), &example("beavisWolf"));
    }
    for (name, marker, code, _) in BROKEN {
        class.add(&format!("{name}Wolf.so"), &rogue(&[(marker, code)]));
    }
    let compete = format!(
        "compete --game critters {SMALL} --rounds 3 --move-time 200ms --game-time 300ms --seed 1"
    );
    let document = class.json(&compete);
    let standings = document["standings"].as_array().unwrap();
    assert_eq!(
        (standings.len(), &document["games_played"]),
        (30, &json!(12))
    );
    for (place, row) in standings.iter().enumerate() {
        let broken = place >= 25;
        assert_eq!(
            (&row["heats"], &row["forfeits"], row["mean_score"] == 0.0),
            (&json!(3), &json!(if broken { 3 } else { 0 }), broken),
            "{row}"
        );
        assert_eq!(row["rank"] == 26, broken);
    }

    let heat = &class.json("show s7")["bouts"][0];
    let again = class.json(printed_command(heat["command"].as_str().unwrap(), ""));
    assert_eq!(
        (
            owners(&again).len(),
            &species(&again, "s7", "Wolf")["money"]
        ),
        (4 + 8, &heat["score"])
    );

    class.add("s7Wolf.so", &rogue(&[]));
    assert_eq!(class.json(&compete)["games_played"], 3);
}

#[test]
fn head_to_head_heats_have_a_playoff_and_a_record() {
    let class = Class::new();
    class
        .add("annWolf.so", &example("beavisWolf"))
        .add("bobWolf.so", &rogue(&[]))
        .add("cyWolf.so", &example("beavisWolf"))
        .add("ann.so", &fixture("animals"));
    let document = class.json(&format!("compete --game critters {SMALL} --variety simple --heat-size 2 --rounds 3 --playoff 2 --seed 1"));
    assert!(document["playoff"]["champion"].is_string());
    let dossier = class.json("show ann");
    let heats: Vec<&Value> = dossier["bouts"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|bout| bout["playoff"] == false)
        .collect();
    let mut met: Vec<String> = heats
        .iter()
        .map(|heat| heat["opponents"].to_string())
        .collect();
    met.sort();
    assert_eq!(met, [r#"["bob"]"#, r#"["cy"]"#, "[]"]);
    for heat in heats {
        let stored = &class.json(&format!(
            "show ann --round {} --record heat.json",
            heat["round"]
        ))["details"][0];
        assert_eq!(
            &class.json(printed_command(heat["command"].as_str().unwrap(), "")),
            stored
        );
        class.run("replay heat.json").ok();
    }
    class.run("show ann --record all.json").fails(2, "--round");
}
