//! A student's tools for getting better: players by path, `compare`, `--worst`, many worlds and `build`.

use crate::support::{Class, Ran, assert_has, changed, example, fixture, printed_command, rogue};
use serde_json::{Value, json};
use std::fs;

const SMALL: &str = "--width 20 --height 12 --count 6 --steps 40";

/// `ann` has the stronger example, and had the weaker one in `old/`.
fn two_versions() -> Class {
    let class = Class::new();
    class.enrol("ann", "lookahead").enrol("old/ann", "beavis");
    class
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// What a command in a JSON document gives with `--json`.
fn follow(class: &Class, command: &Value) -> Value {
    class.json(command.as_str().unwrap().strip_prefix("host ").unwrap())
}

#[test]
fn two_players_of_one_name_are_told_apart_and_the_command_repeats_their_game() {
    let class = two_versions();
    let first = class.run("play ann old/").ok();
    assert_has(&first.out, "ann (Offense) against ann@old (Defense)");

    assert_eq!(
        class
            .run(printed_command(&first.out, "play it again"))
            .ok()
            .out,
        first.out
    );

    let by_path = class.json("play old/ house --seed 3");
    assert_eq!(by_path, class.json("play ann house --dir old --seed 3"));
    let one_file = class.run("play old/annOffense.so ann --seed 3 --json").ok();
    assert_has(
        &one_file.err,
        "ann@old/annOffense.so's Defense is missing: add annDefense.rs",
    );
    assert_eq!(
        one_file.json()["players"],
        json!(["ann@old/annOffense.so", "ann"])
    );

    class
        .add("annWolf.so", &example("beavisWolf"))
        .add("old/annWolf.so", &rogue(&[]));
    let world = class.run(&format!("critters ann old/ {SMALL}")).ok().out;
    assert_has(&world, "ann@old/Wolf");
    assert_eq!(
        class.run(printed_command(&world, "play it again")).ok().out,
        world
    );
    assert_has(
        &class.run(&format!("check old/annWolf.so {SMALL}")).ok().out,
        "ann passes every check",
    );
}

#[test]
fn a_path_that_is_not_one_player_says_what_it_holds() {
    let class = two_versions();
    class
        .write("class/annOffense.rs", "")
        .write("class/bobWolf.so", "")
        .write("notes/search.rs", "");
    for (path, words) in [
        ("class/", "2 users: ann and bob"),
        ("notes/", "no plugin in notes/.\nsearch.rs is ignored"),
        ("notes/search.rs", "is not a plugin"),
        ("gone/", "cannot read gone/"),
        ("old", "write ./old"),
    ] {
        class.run(&format!("play ann {path}")).fails(2, words);
    }
}

#[test]
fn compare_finds_the_better_version_and_stops_at_the_same_round_however_it_is_run() {
    let class = two_versions();
    let found = class.json("compare ann old/ --seed 1");
    assert_eq!(found["verdict"], "better");
    let rounds = found["rounds"].as_u64().unwrap();
    assert!((8..200).contains(&rounds), "{rounds}");
    assert_eq!(
        class.json("compare ann old/ --seed 1 --jobs 1 --isolation thread")["difference"],
        found["difference"]
    );
    let sooner = class.json(&format!(
        "compare ann old/ --seed 1 --rounds {}",
        rounds - 1
    ));
    assert_eq!(
        [&sooner["verdict"], &sooner["rounds"]],
        [&json!("undecided"), &json!(rounds - 1)]
    );

    // The same games, played by hand.
    let burned = |name: &str, side: usize| {
        let played = class.json(&format!(
            "play {name} house-medium --seed 1 --rounds {rounds}"
        ));
        played["summary"]["burned"][side]["value"].as_f64().unwrap()
    };
    let by_hand = [
        burned("ann", 0) - burned("old/", 0),
        burned("old/", 1) - burned("ann", 1),
    ];
    for (key, gain) in [
        ("offense", by_hand[0]),
        ("defense", by_hand[1]),
        ("difference", by_hand[0] + by_hand[1]),
    ] {
        assert!(
            (found[key]["value"].as_f64().unwrap() - gain).abs() < 1e-9,
            "{key}: {found}"
        );
    }

    let reversed = class.json("compare old/ ann --seed 1");
    assert_eq!(
        [&reversed["verdict"], &reversed["rounds"]],
        [&json!("worse"), &json!(rounds)]
    );
    let loss = &reversed["losses"][0];
    let margin = |one: usize| {
        follow(&class, &loss["commands"][one])["rounds"][0]["tree_score"][0]
            .as_i64()
            .unwrap()
    };
    assert_eq!(loss["difference"], margin(0) - margin(1));

    let text = class
        .run("compare old/ ann --against house,house-medium --seed 1")
        .ok()
        .out;
    assert!(text.starts_with("ann@old is worse than ann."), "{text}");
    assert_has(&text, "The forests where ann@old lost most ground");
    let again = class
        .run(printed_command(&text, "compare them again"))
        .ok()
        .out;
    assert_eq!(again.split("slowest").next(), text.split("slowest").next());
}

#[test]
fn compare_takes_the_roles_that_both_have_and_calls_a_copy_the_same() {
    let class = Class::new();
    class.enrol("ann", "beavis");
    let ran = class.run("compare ann ./annOffense.so --json").ok();
    assert_has(&ran.err, "Only the Offense is compared.");
    let found = ran.json();
    assert_eq!(
        [&found["verdict"], &found["defense"], &found["losses"]],
        [&json!("same"), &Value::Null, &json!([])]
    );
    class
        .run("compare ./annDefense.so ./annOffense.so")
        .fails(2, "no role in which");
    class.run("compare ann me").fails(2, "by keyboard");
}

#[test]
fn a_forfeit_comes_before_the_verdict() {
    let class = Class::new();
    class.add(
        "ann.so",
        &rogue(&[(
            "the Pyromaniac's move",
            "assert!(self.calls < 3, \"oops\");",
        )]),
    );
    let text = class.run("compare ann house --rounds 5").ok().out;
    assert!(
        text.starts_with("ann (Offense) forfeited 5 games (panic)."),
        "{text}"
    );
    assert_has(
        &class
            .run(printed_command(&text, "play that round again"))
            .ok()
            .out,
        "oops",
    );
}

#[test]
fn wolves_are_compared_in_a_full_heat() {
    let class = Class::new();
    let kind = rogue(&[("in a Dilemma", "return Choice::Cooperate;")]);
    class
        .add("annWolf.so", &example("beavisWolf"))
        .add("old/annWolf.so", &kind);
    let found = class.json(&format!(
        "compare old/ ann --game critters {SMALL} --seed 1"
    ));
    assert_eq!(
        [&found["verdict"], &found["against"]],
        [&json!("worse"), &json!(vec!["house"; 7])]
    );
    let loss = &found["losses"][0];
    let money = |one: usize| {
        follow(&class, &loss["commands"][one])["species"][4]["money"]
            .as_i64()
            .unwrap()
    };
    assert_eq!(loss["difference"], money(0) - money(1));
    class
        .run("compare old/ ann --game critters --against ann")
        .fails(2, "in one heat twice");
}

#[test]
fn the_worst_match_ups_are_listed_and_alone_recorded() {
    let class = two_versions();
    let play = "play old/ ann --seed 2 --rounds 30 --worst 3";
    let played = class.json(&format!("{play} --record all.json"));
    let key = |round: &Value| {
        (
            round["tree_score"][0].as_i64().unwrap(),
            round["round"].as_u64().unwrap(),
        )
    };
    let mut rounds = Vec::from_iter(list(&played["rounds"]).iter().map(key));
    rounds.sort_unstable();
    let worst = Vec::from_iter(rounds[..3].iter().map(|round| round.1));
    assert_eq!((rounds.len(), &played["worst"]), (30, &json!(worst)));

    let text = class.run(&format!("{play} --record few.json")).ok().out;
    assert_has(&text, "ann@old's slowest move took");
    assert_has(&text, " of the 3 s allowed (");
    let again = class.json(printed_command(&text, "worst match-ups"));
    assert_eq!(key(&again["rounds"][0]), rounds[0]);
    for file in ["all.json", "few.json"] {
        let replayed = class.json(&format!("replay {file}"));
        assert_eq!(
            Vec::from_iter(list(&replayed["rounds"]).iter().map(key)),
            rounds[..3]
        );
    }
}

#[test]
fn meetings_say_who_cooperated_and_a_students_own_come_first() {
    let class = Class::new();
    class.add("zoeWolf.so", &rogue(&[]));
    let command = format!("critters zoe {SMALL} --seed 1");
    let world = class.json(&command);
    let is_it = |met: &&Value| met["a"] == "house/Bird" && met["b"] == "zoe/Wolf";
    let met = list(&world["meetings"]).iter().find(is_it).unwrap();
    assert_eq!(met["cooperated"], json!([met["rounds"], 0]));

    let rows = |flags: &str| {
        let text = class.run(&format!("{command} {flags}")).ok().out;
        let rows = text.lines().filter(|line| line.contains('%'));
        Vec::from_iter(rows.map(|line| line.starts_with("zoe/Wolf")))
    };
    assert_eq!(rows(""), [true; 4]);
    let all = rows("--all-meetings");
    assert_eq!(
        (all.len(), &all[..4]),
        (list(&world["meetings"]).len(), &[true; 4][..])
    );
}

#[test]
fn many_worlds_are_summed_up_and_a_heat_is_filled_with_house_wolves() {
    let class = Class::new();
    class
        .add("ann.so", &fixture("animals"))
        .add("annWolf.so", &example("beavisWolf"));
    let command = format!("critters ann --heat {SMALL} --seed 4");
    let (one, many) = (
        class.json(&command),
        class.json(&format!("{command} --rounds 6")),
    );
    let by_name = class.json(&format!(
        "critters ann {} --wolves-only {SMALL} --seed 4",
        "house ".repeat(7)
    ));
    assert_eq!((&one, list(&one["species"]).len()), (&by_name, 12));
    assert_eq!(many, class.json(&format!("{command} --rounds 6 --jobs 1")));

    let ann = &many["species"][4];
    let own = |met: &Value| {
        (0..2)
            .filter(|&side| met[["a", "b"][side]] == "ann/Wolf")
            .map(|side| met["money"][side].as_f64().unwrap())
            .sum::<f64>()
    };
    let (mean, total) = (
        ann["score"]["value"].as_f64().unwrap(),
        list(&many["meetings"]).iter().map(own).sum::<f64>(),
    );
    assert!((6.0 * mean - total).abs() < 1e-6, "{ann}");
    assert!(ann["score"]["interval"][0].as_f64().unwrap() < mean);

    class.add(
        "annWolf.so",
        &rogue(&[("in a Dilemma", "view.neighbor(2, 0);")]),
    );
    let text = class.run(&format!("{command} --rounds 3")).ok().out;
    assert!(
        text.starts_with("ann (Wolf) forfeited 3 games (panic)."),
        "{text}"
    );
    assert_has(
        &class
            .run(printed_command(&text, "play that round again"))
            .ok()
            .out,
        "forfeit: panic",
    );
    class
        .run("critters --rounds 2 --html page.html")
        .fails(2, "cannot be used with");
}

#[test]
fn the_start_and_the_end_of_long_output_are_kept() {
    let class = Class::new();
    // About 100 KB and 2 MB: less and more than a child can pass on.
    for width in ["1000", "20000"] {
        let code =
            r#"println!("{} call {}", "x".repeat(WIDTH), self.calls); assert!(self.calls < 99);"#;
        class
            .add(
                "annOffense.so",
                &rogue(&[("in a move", &changed(code, "WIDTH", width))]),
            )
            .add("annDefense.so", &rogue(&[]));
        let play = "play ann ann --forest garden --html page.html";
        for Ran { err, .. } in [class.run(play).ok(), class.run_portable(play).ok()] {
            for words in [
                "call 1\n",
                "bytes dropped here)",
                "call 99\n",
                "only the start and the end",
            ] {
                assert_has(&err, words);
            }
            assert!(!err.contains("call 50\n") && err.len() < 150_000);
        }
        let page = class.read("page.html");
        assert!(page.contains("call 99") && !page.contains("not captured"));
    }
    class
        .run("play ann house --steps 1 --isolation thread --html page.html")
        .ok();
    assert_has(&class.read("page.html"), "was not captured");
}

#[test]
fn built_libraries_play_as_their_sources_do() {
    let class = Class::new();
    class
        .write("beavisOffense.rs", example("beavisOffense"))
        .write("beavisDefense.rs", example("beavisDefense"));
    assert_has(
        &class.run("build beavis --to old").ok().out,
        "Wrote old/beavisOffense.so",
    );
    assert_eq!(
        class.json("play old/ house --seed 1"),
        class.json("play beavis house --seed 1")
    );
    class
        .write("beavisDefense.rs", "fn broken(")
        .run("build beavis")
        .fails(1, "beavisDefense.rs does not compile");
    assert!(!class.path("beavisOffense.so").exists());
    class.run("build house").fails(2, "built in");
}

#[test]
fn a_second_game_is_added_to_the_folder_that_one_is_in() {
    let class = Class::new();
    class.run("new ada").ok();
    let inside = |arguments| Ran::of(class.command(arguments).current_dir(class.path("ada")));
    assert!(!inside("new ada --game critters").ok().out.contains("cd "));
    assert!(class.path("ada/adaWolf.rs").exists() && !class.path("ada/ada").exists());
    inside("new ada").fails(1, "never overwrites");

    // A home folder has its owner's name, and is no starter.
    fs::create_dir(class.path("bo")).unwrap();
    Ran::of(class.command("new bo").current_dir(class.path("bo"))).ok();
    assert!(class.path("bo/bo/boOffense.rs").exists());
}
