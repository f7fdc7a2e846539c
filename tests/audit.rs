//! `host audit` on real classes: honest ones, and ones with copies and a handshake.

use crate::guides::{blocks, shell};
use crate::support::{Class, assert_has, changed, example, fixture, library, rogue, root};
use matchbox::inside::{Role, USUAL, all_games};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Gives a student one of the strategies in the fixture `pupil`: a part and three digits.
fn pupil(class: &Class, name: &str, which: &str) {
    let mut bytes = fs::read(library(&fixture("pupil"), Role::Offense)).unwrap();
    let mark = b"which pupil:0000";
    let end = bytes
        .windows(mark.len())
        .position(|bytes| bytes == mark)
        .unwrap()
        + mark.len();
    bytes[end - 4..end].copy_from_slice(which.as_bytes());
    class.write(&format!("plugins/{name}.so"), bytes);
}

fn honest(students: usize) -> Class {
    let class = Class::new();
    for number in 0..students {
        pupil(&class, &format!("p{number}"), &format!("h{number:03}"));
    }
    class
}

fn untouched(class: &Class, name: &str, game: usize) {
    let game = &all_games().built_in[game];
    for &role in game.info().seats {
        class.add(
            &format!("plugins/{name}{role}.so"),
            &USUAL.starter("someone", role, None).unwrap(),
        );
    }
}

/// `house-hard`'s files, pasted into one.
fn house_hard() -> String {
    let module = |name: &str| {
        let path = root().join(format!("host/src/games/fire/house/{name}.rs"));
        format!("mod {name} {{\n{}\n}}\n", fs::read_to_string(path).unwrap())
    };
    ["hard", "medium", "playout", "tactics"]
        .map(module)
        .concat()
        + "plugin_api::export! { offense: hard::HardOffense, defense: hard::HardDefense }"
}

/// "a b Role" for each lead, sorted.
fn pairs(leads: &[Value]) -> Vec<String> {
    let words = |lead: &Value| {
        ["a", "b", "role"]
            .map(|key| lead[key].as_str().unwrap())
            .join(" ")
    };
    let mut pairs = Vec::from_iter(leads.iter().map(words));
    pairs.sort();
    pairs
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        match path.is_dir() {
            true => all.extend(files(&path)),
            false => all.extend([(path.clone(), fs::read(path).unwrap())]),
        }
    }
    all
}

/// What a printed command gives with `--json`.
fn follow(class: &Class, command: &Value) -> Value {
    shell(class, &format!("{} --json", command.as_str().unwrap())).json()
}

#[test]
fn copies_and_a_handshake_are_the_leads_after_one_round() {
    let class = honest(6);
    pupil(&class, "cat", "h100");
    pupil(&class, "fay", "t901");
    pupil(&class, "gus", "s902");
    let disguised =
        changed(&fixture("pupil"), "pupil:0000", "pupil:h100").replace("taste", "genes");
    class
        .add("plugins/dan.so", &disguised)
        .add("plugins/eve.so", &house_hard())
        .add("plugins/halOffense.so", &example("lookaheadOffense"));
    pupil(&class, "halDefense", "h101");
    untouched(&class, "ida", 0);
    untouched(&class, "jon", 0);
    class.add("plugins/kimOffense.so", &blocks("students", "rust")[0]);
    class.run("compete --seed 1 --out it's").ok();
    let before = files(&class.path("it's"));

    let leads = class.json("audit --out it's");
    let alike = leads["alike"].as_array().unwrap();
    let copies = [
        "cat dan Defense",
        "cat dan Offense",
        "eve house-hard Defense",
        "eve house-hard Offense",
        "hal the example lookahead Offense",
    ];
    assert_eq!(pairs(alike), copies);
    assert!(alike.iter().all(|lead| lead["agreement"] == 1.0));
    let shared =
        |role, users: &[&str], source| json!({"role": role, "users": users, "source": source});
    assert_eq!(
        leads["shared"],
        json!([
            shared("Offense", &["ida", "jon"], "the starter"),
            shared("Offense", &["kim"], "the guide"),
            shared("Defense", &["ida", "jon"], "the starter"),
        ])
    );
    let [thrown] = &leads["thrown"].as_array().unwrap()[..] else {
        panic!("{}", leads["thrown"])
    };
    assert_eq!([&thrown["by"], &thrown["for"]], ["fay", "gus"]);
    assert_eq!([&thrown["match_ups"], &thrown["rematches"]], [1, 15]);
    assert!(files(&class.path("it's")) == before);

    let shown = follow(&class, &thrown["command"]);
    assert_eq!(shown["bouts"][0]["opponents"], json!(["gus"]));
    assert_eq!(shown["bouts"][0]["result"], "loss");
    let copy = alike.iter().find(|lead| lead["a"] == "cat").unwrap();
    let [cat, dan] = [0, 1].map(|one| follow(&class, &copy["commands"][one]));
    assert_eq!([&cat["players"][0], &dan["players"][0]], ["cat", "dan"]);
    let end = |played: &Value| played["rounds"][0]["games"][0]["final"].clone();
    assert!(!end(&cat).is_null() && end(&cat) == end(&dan));
}

#[test]
fn an_honest_class_has_no_leads() {
    let class = honest(20);
    class.add("plugins/oddOffense.so", &rogue(&[]));
    pupil(&class, "oddDefense", "h200");
    class.run("compete --seed 2 --with house").ok();
    let report = class.run("audit").ok().out;
    assert_has(&report, "Strategies that play alike: none found.");
    assert_has(&report, "Games that may have been thrown: none found.");
    assert_has(&report, "JPlag or MOSS");
    assert!(!report.contains("Not looked into"), "{report}");
}

#[test]
fn a_hundred_rounds_show_the_handshake_alone_without_playing_again() {
    let class = honest(6);
    pupil(&class, "-fay", "t901");
    pupil(&class, "gus", "s902");
    class
        .run("compete --seed 3 --rounds 100 --isolation thread")
        .ok();
    let report = class.run("audit").ok().out;
    assert_has(
        &report,
        "thrown:\n\n-fay, for gus\n  Over 100 match-ups in the run, -fay burned",
    );
    assert_eq!(report.matches("host show").count(), 1, "{report}");
    let command = report
        .lines()
        .find(|line| line.contains("host show"))
        .unwrap();
    assert_has(&shell(&class, command).out, "gus wins");

    // Handing in an honest Offense and Defense after a freeze does not take back what gus was given,
    // and nobody is a copy of their own frozen entry.
    class.run("freeze").ok();
    pupil(&class, "-fay", "h901");
    class.run("compete --rounds 100 --isolation thread").ok();
    let leads = class.json("audit");
    assert_eq!(
        [&leads["alike"], &leads["students"]],
        [&json!([]), &json!(8)]
    );
    let [thrown] = &leads["thrown"].as_array().unwrap()[..] else {
        panic!("{}", leads["thrown"])
    };
    assert_eq!([&thrown["by"], &thrown["for"]], ["-fay", "gus"]);
    assert_eq!(
        follow(&class, &thrown["command"])["bouts"][0]["result"],
        "win"
    );
}

#[test]
fn wolves_are_compared_too_and_the_same_run_gives_the_same_leads() {
    let class = honest(6);
    pupil(&class, "cat", "c100");
    pupil(&class, "dan", "d100");
    untouched(&class, "ida", 1);
    let north = rogue(&[("a critter's move", "return Direction::North;")]);
    class
        .add(
            "plugins/halWolf.so",
            &changed(&example("beavisWolf"), "'W'", "'h'"),
        )
        .add("plugins/nedWolf.so", &north)
        .add("plugins/noaWolf.so", &north);
    class
        .run("compete --game critters --seed 1 --steps 60 --rounds 1")
        .ok();
    fs::rename(class.path("plugins"), class.path("moved")).unwrap();

    let leads = class.json("audit --dir moved");
    let alike = leads["alike"].as_array().unwrap();
    assert_eq!(
        pairs(alike),
        ["cat dan Wolf", "hal the example beavis Wolf"]
    );
    assert_eq!(
        leads["shared"],
        json!([
            {"role": "Wolf", "users": ["ned", "noa"], "source": null},
            {"role": "Wolf", "users": ["ida"], "source": "the starter"},
        ])
    );
    assert_eq!([&leads["thrown"], &leads["gaps"]], [&json!([]); 2]);
    assert_eq!(class.json("audit --dir moved --jobs 1"), leads);

    let copy = alike.iter().find(|lead| lead["a"] == "cat").unwrap();
    let money = |one: usize| follow(&class, &copy["commands"][one])["species"][4]["money"].as_u64();
    assert!(money(0) > Some(0) && money(0) == money(1));
}

#[test]
fn strategies_that_fail_hang_or_dawdle_are_named_and_stop_nothing() {
    let class = honest(2);
    pupil(&class, "twin", "h001");
    let in_a_move = |code| rogue(&[("in a move", code)]);
    class
        .add("plugins/crashWolf.so", &in_a_move("std::process::abort();"))
        .add("plugins/hangWolf.so", &in_a_move("spin();"))
        .write("plugins/junkWolf.so", "no library");
    class
        .run("compete --game critters --seed 1 --steps 40 --rounds 1 --move-time 200ms")
        .ok();
    let report = class.run("audit").ok().out;
    for words in [
        "p1 and twin (Wolf)",
        "crash's Wolf was not compared: it stops with a crash.",
        "hang's Wolf was not compared: it is slow.",
        "junk's Wolf was not compared: it does not load.",
    ] {
        assert_has(&report, words);
    }
}

#[test]
fn plugins_are_confined_even_if_the_run_was_not() {
    let class = honest(1);
    let trace = class.path("trace");
    let writes = format!("if third {{ let _ = std::fs::write({trace:?}, \"here\"); }}");
    class.add("plugins/spyWolf.so", &rogue(&[("in a move", &writes)]));
    class
        .run("compete --game critters --steps 5 --rounds 1 --isolation thread")
        .ok();
    fs::remove_file(&trace).unwrap();
    class.run("audit").ok();
    assert!(!trace.exists());
    class.run_portable("audit").fails(1, "--allow-unconfined");
}

#[test]
fn what_is_missing_is_named_with_its_remedy() {
    let class = honest(2);
    class.run("audit").fails(1, "Run host compete first");
    assert!(!class.path("results").exists());
    class.run("compete --steps 2").ok();
    class
        .run("audit --game critters")
        .fails(1, "Run host compete --game critters first");
    let mut without_rust = class.command("audit");
    without_rust
        .env("PATH", "")
        .env("MATCHBOX_CACHE", class.path("empty"));
    let report = crate::support::Ran::of(&mut without_rust).ok().out;
    assert_has(
        &report,
        "No Offense was compared with the starter, the guide, the example beavis, the example lookahead: rustc is not on your PATH",
    );
    assert_has(&report, "that takes 5 players");
    fs::remove_dir_all(class.path("results/libraries")).unwrap();
    class.run("audit").fails(1, "is lost or damaged");
}

#[test]
fn the_host_carries_every_example_as_it_is_published() {
    let mut carried = Vec::new();
    for one in USUAL.examples() {
        let (file, text) = one.source.files().next().unwrap();
        if one.is_handed_out {
            let in_the_guide = blocks("students", "rust").remove(0);
            assert!(
                in_the_guide.as_bytes().starts_with(text),
                "{file} differs from the guide"
            );
        }
        assert_has(str::from_utf8(text).unwrap(), "export!");
        carried.push(file.to_owned());
    }
    for entry in fs::read_dir(root().join("example-plugins")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        assert!(
            !file.ends_with(".rs") || carried.contains(&file),
            "{file} is not listed in example-plugins/src/lib.rs"
        );
    }
}
