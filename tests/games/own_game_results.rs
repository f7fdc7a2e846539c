//! How the results of a course's own game are told: with its secrets, without chance, and in its own words.

use crate::games::own_game::{LEFTMOST, course, player};
use crate::games::own_game_proof::oops;
use crate::support::{Class, assert_has};
use matchbox::inside::{BUDGET_BYTES, Homepages, Out, Publishing, Results, all_games, write_site};
use serde_json::{Value, json};

/// Four players who use no chance.
fn steady_class() -> Class {
    let class = course("connect-four", &[]).verbatim();
    for (name, code) in [
        ("left", LEFTMOST),
        ("right", "*ConnectFour::moves(game).last().unwrap()"),
        (
            "middle",
            "let moves = ConnectFour::moves(game); moves[moves.len() / 2]",
        ),
        ("wide", "Column(99)"),
    ] {
        class.write(&format!("{name}Player.rs"), player(code));
    }
    class
}

#[test]
fn rounds_that_repeat_stop_the_run_and_hold_no_luck() {
    let class = steady_class();
    let text = class.run("compete --seed 1").ok().out;
    assert_has(&text, "All 3 rounds went the same");
    assert!(!text.contains('±') && !text.contains("95%"), "{text}");
    let run = class.json("compete");
    assert_eq!(
        [&run["rounds"], &run["precision"], &run["settled"]],
        [&json!(3), &json!(0.0), &json!(true)]
    );
    for row in run["standings"].as_array().unwrap() {
        assert_eq!(row["rank_interval"], json!([row["rank"], row["rank"]]));
    }
    assert_has(
        &class.read("results/site/index.html"),
        "Every round is the same",
    );
    class.json("grade");
}

#[test]
fn one_player_who_uses_chance_keeps_the_run_going() {
    let class = steady_class();
    class.write(
        "dicePlayer.rs",
        player("*ConnectFour::moves(game).choose(rng).unwrap()"),
    );
    let run = class.json("compete --seed 1 --precision 15");
    assert!(run["rounds"].as_u64().unwrap() > 3 && run["precision"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_site_names_the_game_and_tells_each_side_as_the_terminal_does() {
    let class = steady_class();
    class.json("compete --seed 1 --rounds 1 --anonymous=false");
    let page = class.read("results/site/students/left.html");
    for words in [
        "Connect Four",
        ">As first<",
        ">As second<",
        ">won</a>",
        ">lost</a>",
        "Points as second",
    ] {
        assert_has(&page, words);
    }
    for page in [page, class.read("results/site/index.html")] {
        assert!(!page.contains("oncede") && !page.contains(" of 2<"));
    }
    assert_has(&class.read("results/site/replay.html"), "Connect Four");
}

/// The symbols that a viewer has been shown by the first frame: a side's, or with `None` a spectator's.
fn first_picture(game: &Value, viewer: Option<usize>) -> String {
    let frame = &game["frames"][0];
    let cells = &viewer.map_or(frame, |side| &frame["views"][side])["cells"];
    cells
        .as_array()
        .unwrap()
        .iter()
        .map(|cell| cell[2].as_str().unwrap())
        .collect()
}

#[test]
fn a_record_holds_each_sides_own_view_and_a_page_opens_in_the_students() {
    let class = course("liars-dice", &["ann"]);
    class.json("play house ann --seed 1 --record r --html page.html");
    let game = &serde_json::from_str::<Value>(&class.read("r")).unwrap()["games"][0];
    let all = first_picture(game, None);
    assert_eq!(first_picture(game, Some(0)), format!("{}?????", &all[..5]));
    assert_eq!(first_picture(game, Some(1)), format!("?????{}", &all[5..]));
    assert_has(&class.read("page.html"), "data-viewer=\"ann\"");
    assert_eq!(class.json("replay r")["refereed"], true);

    let open = course("connect-four", &[]);
    open.json("play house house --record r");
    assert!(!open.read("r").contains("views"));
}

#[test]
fn a_record_without_views_or_wide_symbols_is_still_true() {
    let class = oops();
    class.json("play ann bob --record r");
    let mut record: Value =
        serde_json::from_str(&class.read("r").replace(['⚫', '⚪'], "?")).unwrap();
    for game in record["games"].as_array_mut().unwrap() {
        for frame in game["frames"].as_array_mut().unwrap() {
            frame.as_object_mut().unwrap().remove("views");
        }
    }
    class.write("r", record.to_string());
    assert_eq!(class.json("replay r")["refereed"], true);
}

#[test]
fn long_games_keep_to_the_sites_budget_and_everyone_has_a_replay() {
    let class = oops();
    class.json("build ann --to built");
    for number in 0..6 {
        let library = std::fs::read(class.path("built/annPlayer.so")).unwrap();
        class.write(&format!("s{number}Player.so"), library);
    }
    class.json("compete --seed 1 --set mode=18 --no-site");
    let out = Out::new(&class.path("results"));
    let results = Results::open(&out, None, all_games()).unwrap();
    // Homepages take all but this of the budget. Each of the 28 match-ups needs over a megabyte.
    let room = 14_000_000;
    let homepages = Homepages {
        stamp: String::new(),
        html: &|user| (user == "ann").then(|| "x".repeat(BUDGET_BYTES - room)),
    };
    let shows = Publishing {
        no_site: false,
        anonymous: false,
        output: false,
    };
    write_site(
        &results,
        &out,
        shows,
        &homepages,
        &Default::default(),
        &|_| (),
    )
    .unwrap();
    let files = std::fs::read_dir(class.path("results/site/games")).unwrap();
    let bytes: u64 = files
        .map(|file| file.unwrap().metadata().unwrap().len())
        .sum();
    assert!((room / 2..room).contains(&(bytes as usize)), "{bytes}");
    for name in ["bob", "s0", "s5"] {
        let page = class.read(&format!("results/site/students/{name}.html"));
        assert_has(&page, "replay.html");
        assert_has(&page, "replays of only some");
    }
}
