//! `host play`, as a student meets it.

use crate::support::{Class, Ran, assert_has, example, printed_command, root};
use serde_json::{Value, json};
use std::process::Stdio;

fn burned(document: &Value) -> Vec<u64> {
    let games = document["rounds"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|round| round["games"].as_array().unwrap());
    games.map(|game| game["burned"].as_u64().unwrap()).collect()
}

#[test]
fn the_examples_play_from_source_and_beat_the_house() {
    let class = Class::new();
    for name in ["beavis", "lookahead"] {
        let mut command = class.command(&format!(
            "play {name} house --rounds 100 --seed 1 --json --dir"
        ));
        let summary = &Ran::of(command.arg(root().join("example-plugins")))
            .ok()
            .json()["summary"];
        assert!(summary["wins"][0].as_u64().unwrap() >= 70, "{summary}");
        assert!(
            summary["tree_score"]["interval"][0].as_f64().unwrap() > 0.0,
            "{summary}"
        );
    }
}

#[test]
fn a_seed_always_gives_the_same_games() {
    let document = Class::new().json("play house house --seed 7 --rounds 3");
    assert_eq!(burned(&document), [17, 17, 16, 16, 30, 30]);
    assert_eq!(document["rounds"][0]["games"][0]["forest"][0], ".T....T.");
}

#[test]
fn the_way_of_running_and_the_order_of_names_change_nothing() {
    let class = Class::new();
    class.enrol("ann", "beavis").enrol("bob", "lookahead");
    let play = "play ann bob --seed 5 --rounds 6 --json";
    let expected = class.run(play).ok().json();
    assert_eq!(
        class
            .run(&format!("{play} --isolation thread --jobs 1"))
            .ok()
            .json(),
        expected
    );
    assert_eq!(
        class.run(&format!("{play} --move-time none")).ok().json(),
        expected
    );
    assert_eq!(class.run_portable(play).ok().json(), expected);
    let swapped = class.json("play BOB Ann --seed 5 --round 4");
    assert_eq!(
        swapped["rounds"][0]["games"][0],
        expected["rounds"][3]["games"][1]
    );
}

#[test]
fn the_report_ends_with_a_command_that_plays_it_again() {
    let class = Class::new();
    class
        .enrol("ann", "beavis")
        .write("trees.txt", "TTTT..TT\n".repeat(8));
    let first = class
        .run("play ann house --forest trees.txt --steps 30 --move-time 2s")
        .ok()
        .out;
    for words in [
        "ann (Offense) against house (Defense)",
        "of 48 trees",
        "Tree-score: ann ",
    ] {
        assert_has(&first, words);
    }
    std::fs::remove_file(class.path("trees.txt")).unwrap();
    assert_eq!(
        class.run(printed_command(&first, "play it again")).ok().out,
        first
    );
}

#[test]
fn an_offense_alone_plays_its_one_game() {
    let class = Class::new();
    class.add("plugins/beavisOffense.so", &example("beavisOffense"));
    let ran = class.run("play house beavis --json").ok();
    assert_has(&ran.err, "beavis's Defense is missing");
    let round = &ran.json()["rounds"][0];
    assert_eq!(round["games"].as_array().unwrap().len(), 1);
    assert_eq!(
        [
            &round["games"][0]["offense"],
            &round["outcome"],
            &round["winner"],
            &round["tree_score"]
        ],
        [
            &json!("beavis"),
            &json!("incomplete"),
            &Value::Null,
            &Value::Null
        ]
    );
    class
        .run("play beavis beavis")
        .fails(1, "neither game can be played");
}

#[test]
fn an_unknown_name_is_met_with_the_folder_and_the_nearest_name() {
    let class = Class::new();
    class
        .write("plugins/beavisOffense.rs", "")
        .write("plugins/butthead.rs", "");
    let ran = class
        .run("play baevis house")
        .fails(2, "Did you mean beavis?");
    assert_has(&ran.err, "plugins.");
    class
        .write("other/carloffense.rs", "")
        .run("compete --dir other")
        .fails(1, "carloffense.rs is ignored");
    class
        .run("play butthead house")
        .fails(2, "butthead.rs is ignored");
    class
        .run("play beavis house --dir nowhere")
        .fails(2, "--dir");
}

#[test]
fn a_forest_file_reads_the_same_however_it_was_saved() {
    let class = Class::new();
    let clean = "T.T.TT..\n".repeat(8);
    let utf16: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}\n\n{}", clean.to_lowercase().replace('\n', "\n\n")).into_bytes(),
        clean.replace('T', "T ").replace('.', ". ").trim().into(),
        utf16,
    ];
    for saved in variants {
        class.write("forest.txt", saved);
        assert_eq!(
            class.json("play house house --forest forest.txt")["rounds"][0]["games"][0]["forest"],
            json!(vec!["T.T.TT.."; 8])
        );
    }
    for (wrong, words) in [
        (
            clean.replacen("TT", "TX", 1),
            "line 1, column 6: 'X' is not a cell",
        ),
        (
            format!("\n{}", &clean[1..]),
            "line 2, column 8: this row has 7 cells",
        ),
        (clean[9..].into(), "there are 7 rows"),
        (
            clean.repeat(2),
            "line 9, column 1: there are more than 8 rows",
        ),
        (clean.repeat(1000), "larger than the limit"),
    ] {
        class
            .write("forest.txt", wrong)
            .run("play house house --forest forest.txt")
            .fails(2, words);
    }
}

#[test]
fn wrong_values_are_refused_by_name() {
    let class = Class::new();
    for (flags, words) in [
        ("--forest jungel", "Did you mean jungle?"),
        ("--density 1.5", "--density 1.5: give a probability"),
        ("--forest garden --density 0.1", "only to the random forest"),
        ("--steps 0", "--steps 0"),
        ("--rounds 0", "--rounds"),
        ("--move-time soon", "such as 3s"),
        ("--memory 1KiB", "such as 512MiB"),
        ("--seed 9007199254740992", "--seed"),
    ] {
        class
            .run(&format!("play house house {flags}"))
            .fails(2, words);
    }
}

#[test]
fn a_course_file_sets_the_rules_and_flags_override_it() {
    let class = Class::new();
    class.write("matchbox.toml", "[fire]\nforest = 'jungle'\nsteps = 3\n");
    let game = |flags: &str| {
        class.json(&format!("play house house {flags}"))["rounds"][0]["games"][0].clone()
    };
    assert_eq!([&game("")["trees"], &game("")["steps"]], [64, 3]);
    assert_eq!(
        [
            &game("--forest garden")["trees"],
            &game("--density 0")["trees"],
            &game("--steps 5")["steps"]
        ],
        [4, 0, 5]
    );
    class
        .write("matchbox.toml", "stpes = 3")
        .run("play house house")
        .fails(2, "Did you mean steps?");
}

#[test]
fn a_closed_output_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let class = Class::new();
    let ran = Ran::of(
        class
            .command("play house house")
            .stdout(writer)
            .stderr(Stdio::piped()),
    )
    .ok();
    assert_eq!(ran.err, "");
}
