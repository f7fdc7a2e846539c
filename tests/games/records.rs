//! `--record`, `host replay` and `--html`.

use crate::support::{Class, assert_has, fixture, root};
use matchbox::inside::{DIGITS, Fault, MAX_BYTES, Played, Record, all_games, critters, fire};
use serde_json::{Value, json};
use std::fs::{self, File};

pub fn fire_games(json: &str) -> Vec<fire::PlayedFire> {
    let read = |game: &Value| fire::record::read(&game.to_string()).unwrap();
    let record: Value = serde_json::from_str(json).unwrap();
    record["games"]
        .as_array()
        .unwrap()
        .iter()
        .map(read)
        .collect()
}

pub fn world(json: &str) -> critters::PlayedWorld {
    let record: Value = serde_json::from_str(json).unwrap();
    critters::record::read(&record["world"].to_string()).unwrap()
}

/// A record that an earlier version wrote.
fn kept(name: &str) -> String {
    fs::read_to_string(root().join(format!("tests/data/{name}.json"))).unwrap()
}

#[track_caller]
fn refused(name: &str, alter: impl FnOnce(&mut Value), words: &str) {
    let mut record: Value = serde_json::from_str(&kept(name)).unwrap();
    alter(&mut record);
    let class = Class::new();
    class
        .write("r", record.to_string())
        .run("replay r --html page.html")
        .fails(1, words);
    assert!(!class.path("page.html").exists());
}

#[test]
fn a_replay_gives_the_same_results_without_the_plugins() {
    let class = Class::new();
    class.add("mallory.so", &fixture("markup"));
    let played = class.json("play mallory house --rounds 3 --seed 4 --record fire");
    let world = class.json("critters mallory --steps 20 --seed 4 --record world");
    fs::remove_file(class.path("mallory.so")).unwrap();
    let replayed = class.json("replay fire");
    for field in ["seed", "players", "rounds"] {
        assert_eq!(replayed[field], played[field]);
    }
    assert_eq!(class.json("replay world"), world);
    let text = class.run("replay fire").ok().out;
    assert_has(&text, "mallory (Offense) forfeits at step 3: panicked");
    assert_has(&text, "Refereed 6 games again");
}

/// The one round of a page.
fn paged(class: &Class, file: &str) -> Value {
    let page = class.read(file);
    let data = page.split_once("application/json\">").unwrap().1;
    serde_json::from_str::<Value>(data.split_once("</script>").unwrap().0).unwrap()[0].take()
}

#[test]
fn a_pages_command_plays_the_same_games_even_from_a_record() {
    let class = Class::new();
    class.add("mallory.so", &fixture("markup"));
    class
        .run("compete --with house --seed 3 --rounds 2 --steps 9 --no-site")
        .ok();
    for command in [
        "play house mallory --round 3",
        "play house-medium house --density 0.9 --steps 7",
        "critters --steps 9 --count Frog=0 --variety simple",
        "critters mallory house house --steps 9 --count 3 --width 9 --pack-plays",
        "show mallory --against house --round 2",
    ] {
        class
            .run(&format!("{command} --record r --html own.html"))
            .ok();
        class.run("replay r --html replayed.html").ok();
        for round in ["own.html", "replayed.html"].map(|file| paged(&class, file)) {
            let again = &round["command"].as_str().unwrap()["host ".len()..];
            assert_has(again, &format!("--seed {}", round["seed"]));
            class.run(&format!("{again} --html again.html")).ok();
            assert_eq!(
                paged(&class, "again.html")["games"],
                round["games"],
                "{again}"
            );
        }
    }
}

#[test]
fn a_worlds_page_keeps_to_its_room_and_spells_no_name_by_chance() {
    let class = Class::new();
    class
        .run("critters house house --width 9 --height 9 --count 9 --steps 100 --seed 1 --record r")
        .ok();
    let played = world(&class.read("r"));
    let [whole, small] = [1_000_000, 8_000].map(|room| played.page(room).unwrap());
    assert!(whole.get().len() > 30_000 && small.get().len() < 11_000);
    let page: Value = serde_json::from_str(whole.get()).unwrap();
    for code in [
        &page["changes"],
        &page["scores"],
        &page["species"][4]["diaries"]["code"],
    ] {
        assert!(
            code.as_str()
                .unwrap()
                .bytes()
                .all(|sign| DIGITS.contains(&sign))
        );
    }
}

#[test]
fn a_world_is_won_among_its_wolves_and_never_by_one_that_forfeited() {
    let class = Class::new();
    class
        .run("critters house house --steps 1 --count 1 --seed 1 --record r")
        .ok();
    let verdict = |money: [u64; 2], forfeited: &[usize]| {
        let mut game = world(&class.read("r")).game;
        (
            game.standings[0].money,
            game.standings[4].money,
            game.standings[5].money,
        ) = (9_999_999, money[0], money[1]);
        for &pack in forfeited {
            game.standings[4 + pack].forfeit = Some(Fault::garbled().at(None, 1));
        }
        game.verdict()
    };
    assert_eq!(
        verdict([5, 1_002_003], &[]),
        "house#2/Wolf wins, with $1,002,003."
    );
    assert_eq!(verdict([0, 7], &[1]), "house/Wolf wins, with $0.");
    assert_eq!(
        verdict([7, 7], &[]),
        "house#2/Wolf and house/Wolf draw, with $7 each."
    );
    assert_eq!(
        verdict([7, 7], &[0, 1]),
        "Every rival forfeited, so nobody wins."
    );
}

#[test]
fn records_of_version_1_still_open() {
    let class = Class::new();
    class
        .write("fire", kept("record-1-fire"))
        .write("world", kept("record-1-critters"));
    let stored: Value = serde_json::from_str(&kept("record-1-fire")).unwrap();
    let games = &class.json("replay fire")["rounds"][0]["games"];
    for game in [0, 1] {
        for field in ["offense", "burned", "final", "forfeits"] {
            assert_eq!(games[game][field], stored["games"][game][field]);
        }
    }
    let stored: Value = serde_json::from_str(&kept("record-1-critters")).unwrap();
    assert_eq!(
        class.json("replay world")["species"][4]["money"],
        stored["world"]["species"][4]["money"]
    );
}

#[test]
fn an_altered_move_is_caught_at_its_own_step() {
    let json = kept("record-1-fire");
    let frames = fire_games(&json)[1].game.frames();
    let steps: Vec<u32> = frames
        .iter()
        .filter_map(|frame| frame.moved.map(|_| frame.step))
        .collect();
    let record: Value = serde_json::from_str(&json).unwrap();
    let moves = record["games"][1]["moves"].as_str().unwrap();
    assert_eq!(moves.len(), steps.len());
    for (index, step) in steps.into_iter().enumerate() {
        for other in [".", "N", "E", "*"]
            .into_iter()
            .filter(|&other| other != &moves[index..=index])
        {
            let mut altered = record.clone();
            altered["games"][1]["moves"] = [&moves[..index], other, &moves[index + 1..]]
                .concat()
                .into();
            let error = Record::from_json(&altered.to_string(), all_games())
                .err()
                .unwrap();
            assert_has(
                &error.to_string(),
                &format!("fails at step {step} of game 2"),
            );
        }
    }
}

#[test]
fn an_altered_result_forest_or_forfeit_is_refused() {
    let fire = |field: &str, value: Value, words: &str| {
        refused(
            "record-1-fire",
            |record| record["games"][0][field] = value,
            words,
        );
    };
    fire(
        "burned",
        json!(63),
        "its result is not the one that its moves give",
    );
    fire(
        "forest",
        json!(["TTTTTTTT"; 8].as_slice()),
        "fails at step 0 of game 1",
    );
    fire(
        "moves",
        json!("N"),
        "fails at step 1 of game 1: it holds an illegal move",
    );
    fire("moves", json!("x"), "'x' is not a move");
    fire(
        "forfeits",
        json!([]),
        "its moves stop before the game is over",
    );
    fire("step_limit", json!(u32::MAX), "its step limit is above");
}

#[test]
fn an_altered_world_is_refused() {
    let world = |alter: fn(&mut Value), words| {
        refused(
            "record-1-critters",
            |record| alter(&mut record["world"]),
            words,
        )
    };
    world(|world| world["seed"] = json!(999), "fails at step 1 ");
    world(
        |world| world["species"][0]["money"] = json!(1),
        "its result is not the one",
    );
    world(|world| world["width"] = json!(0), "out of range");
    world(
        |world| world["symbols"] = json!(""),
        "its result is not the one",
    );
    world(|world| world["answers"] = json!(1), "miscounts its moves");
}

#[test]
fn a_truncated_oversized_newer_or_foreign_file_gets_a_clear_error() {
    let (class, whole) = (Class::new(), kept("record-1-fire"));
    for length in [0, 10, whole.len() / 2, whole.len() - 2] {
        class
            .write("r", &whole[..length])
            .run("replay r")
            .fails(1, "r is cut short or damaged");
    }
    File::create(class.path("r"))
        .unwrap()
        .set_len(MAX_BYTES + 1)
        .unwrap();
    class
        .run("replay r")
        .fails(1, "larger than the limit of 64 MiB");
    class
        .write("r", b"\x7fELF\xff\0")
        .run("replay r")
        .fails(1, "is not a Matchbox record");
    class.run("replay absent").fails(1, "cannot read absent");
    refused(
        "record-1-fire",
        |record| record["version"] = json!(2),
        "Install a newer Matchbox",
    );
}

#[test]
fn a_page_never_replaces_its_record() {
    let class = Class::new();
    class.write("r", kept("record-1-fire"));
    class
        .run("replay r --html ./r")
        .fails(2, "would replace the record");
    class
        .run("play house house --record x --html x")
        .fails(2, "would replace the record");
    assert_eq!(class.read("r"), kept("record-1-fire"));
}

#[test]
fn no_text_in_a_record_can_end_the_pages_script() {
    let class = Class::new();
    let name = "</script><!--<b>\\u001b[2J";
    class.write(
        "r",
        kept("record-1-fire").replace("\"house\"", &format!("\"{name}\"")),
    );
    let ran = class.run("replay r --html page.html").ok();
    assert!(!ran.out.contains('\x1b'));
    let page = class.read("page.html");
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(
        !page.contains("<!--")
            && !page.contains(" src=")
            && !page.contains("http://")
            && !page.contains("https://")
    );
}

#[test]
fn what_needs_a_terminal_says_so() {
    let class = Class::new();
    class.write("r", kept("record-1-fire"));
    for command in [
        "play house house --watch",
        "critters --watch",
        "replay r --watch",
        "play me house",
        "play house ME",
    ] {
        assert_eq!(class.run(command).fails(2, "needs a terminal").out, "");
    }
}
