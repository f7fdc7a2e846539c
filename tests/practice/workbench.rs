//! What a student tunes and studies a strategy with.

use crate::support::processes::{signal, started};
use crate::support::{Class, assert_has, example, printed_command, rogue};
use serde_json::{Value, json};
use std::io::Read;

/// Its Pyromaniac plays as the house does for `param!("steps", 100)` moves.
fn tunable() -> String {
    rogue(&[
        (
            "the Pyromaniac's move",
            "mark(board.pyro()?, format_args!(\"<{}>\", self.calls));
            if self.calls <= param!(\"steps\", 100) { return Offense::next_move(&mut HousePlayer, board, rng); }",
        ),
        ("a fighter's move", "if self.calls < 3 { println!(\"call {}\", self.calls); }"),
    ])
}

fn with_sam(source: &str) -> Class {
    let class = Class::new();
    class.add("sam.so", source);
    class
}

fn first_game(played: &Value) -> &Value {
    &played["rounds"][0]["games"][0]
}

#[test]
fn a_param_changes_the_game_wherever_a_player_is_named() {
    let class = with_sam(&tunable());
    let burned = |player: &str| {
        first_game(&class.json(&format!("play {player} house --seed 1 --forest jungle")))["burned"]
            .clone()
    };
    assert_eq!(burned("sam:steps=0"), 0);
    assert_ne!(burned("sam"), 0);
    assert_eq!(burned("./sam.so:steps=100"), burned("sam"));

    let compared = class.json("compare sam:steps=0 sam --seed 1 --against sam:steps=1,house");
    assert_eq!(compared["verdict"], "worse");
    assert_eq!(compared["against"], json!(["sam:steps=1", "house"]));
    assert!(
        compared["win_rate"]["interval"][0].as_f64().unwrap()
            < compared["win_rate"]["value"].as_f64().unwrap()
    );
    assert!(compared["win_rate"]["value"].as_f64().unwrap() < 0.0);

    let text = class.run("play sam:steps=0 sam --seed 1").ok().out;
    assert_has(printed_command(&text, "To play it again"), "sam:steps=0");
    class
        .run("play sam:step=1 house")
        .fails(2, "no param named step. Did you mean steps?");
    class
        .run("play sam:steps=0.5 house")
        .fails(2, "must be a whole number");
    class
        .run("play sam:steps house")
        .fails(2, "one value to each name");
    class
        .run("play house:steps=1 sam")
        .fails(2, "has no params");
    class
        .run("check sam:steps=1")
        .fails(2, "goes by the defaults");
}

#[test]
fn marks_reach_a_record_and_never_the_site() {
    let class = with_sam(&tunable());
    for isolation in ["process", "thread"] {
        let ran = class
            .run(&format!(
                "play sam house --seed 1 --record r.json --isolation {isolation}"
            ))
            .ok();
        assert!(!ran.err.contains("<1>"), "{}", ran.err);
        let record: Value = serde_json::from_str(&class.read("r.json")).unwrap();
        let first = &record["games"][0]["conduct"][0]["marks"][0];
        assert_eq!(*first, json!({"step": 1, "x": 0, "y": 0, "text": "<1>"}));
    }
    let ran = class
        .run_portable("play sam house --seed 1 --record r.json")
        .ok();
    assert_has(&class.read("r.json"), "<2>");
    assert_has(&ran.err, "[sam Defense, fighter 2, step 1] call 2");
    assert_has(
        &class.run("play house sam").ok().err,
        "[sam Defense, fighter 1, step 1] call 1",
    );

    class
        .run("compete --with house --anonymous=false --publish-output")
        .ok();
    let games = class.read("results/site/games/0.js");
    assert_has(&games, "call 2");
    assert!(!games.contains("marks"), "{games}");
}

#[test]
fn time_left_counts_the_games_total_and_keeps_a_search_in_time() {
    let careful = rogue(&[(
        "in a move",
        "let left = time_left().unwrap();
        if self.calls == 1 { println!(\"has {}\", left.as_millis() / 100); }
        while time_left().unwrap() > left - left / 20 {}",
    )]);
    let class = with_sam(&careful);
    let ran = class
        .run("play sam house --steps 20 --game-time 480ms --json")
        .ok();
    assert_has(&ran.err, "has 4\n");
    for game in ran.json()["rounds"][0]["games"].as_array().unwrap() {
        assert_eq!(game["forfeits"], json!([]));
    }
    let unlimited = rogue(&[("in a move", "assert_eq!(time_left(), None);")]);
    let played = with_sam(&unlimited).json("play sam house --move-time none");
    assert_eq!(first_game(&played)["forfeits"], json!([]));
}

#[test]
fn a_position_is_played_again_and_its_record_replays() {
    let class = with_sam(&rogue(&[(
        "a fighter's move",
        "if self.calls == 1 { println!(\"{fighter:?} {}\", board.burned()); }",
    )]));
    let board = "   0  1  2  3  4  5  6  7\r
0  #  B  iP T  .  .  T  .\r
1  .  i  .  .  T  T  T  .\r
2  .  T  .  .  .  T  .  .\r
3  .  .  .  T  T  .  .  .\r
4  .  T  .  .  D2 T  T  T\r
5  .  T  .1 T  .  .  .  T\r
6  T  .  T  .  T  T  T  .\r
7  .  .  .  .  .  T  .  .\r
";
    class.write("lost.txt", format!("\u{feff}{board}Fighter 2 to move\r\n"));
    let ran = class
        .run("play sam sam --from lost.txt --record r.json")
        .ok();
    assert_has(&ran.err, "fighter 2, step 1] Two 1");
    assert_has(printed_command(&ran.out, "To play it again"), "#BiPT..T./");
    let played = class.json("play sam sam --from lost.txt");
    // Nobody moves, so the fire takes the six trees that it can reach.
    assert_eq!(first_game(&played)["burned"], 6);
    assert_eq!(
        first_game(&class.json("replay r.json")),
        first_game(&played)
    );
    class
        .write("bad.txt", "T T\n")
        .run("play sam house --from bad.txt")
        .fails(2, "bad.txt");
    class
        .run("play sam house --from lost.txt --forest jungle")
        .fails(2, "Leave out one");
}

#[test]
fn ctrl_c_keeps_what_has_been_played() {
    let slow = rogue(&[("in the constructor", "nap(20); println!(\"begun\");")]);
    let class = with_sam(&slow);
    for (command, count) in [
        (
            "play sam house --rounds 2000 --record r.json",
            "/summary/rounds",
        ),
        ("critters sam --rounds 2000 --count 1 --steps 5", "/rounds"),
    ] {
        let mut host = started(
            &mut class.command(&format!("{command} --json --jobs 1")),
            "begun",
        );
        std::thread::sleep(std::time::Duration::from_secs(2));
        signal(host.0.id(), libc::SIGINT);
        let mut out = String::new();
        host.0
            .stdout
            .take()
            .unwrap()
            .read_to_string(&mut out)
            .unwrap();
        assert_eq!(host.0.wait().unwrap().code(), Some(130));
        let document: Value = serde_json::from_str(&out).unwrap();
        let rounds = document.pointer(count).and_then(Value::as_u64).expect(&out);
        assert!((1..2000).contains(&rounds), "{document}");
        assert!(!out.contains("crash"), "{out}");
    }
    assert!(class.json("replay r.json")["rounds"][0].is_object());
}

#[test]
fn check_says_whether_a_strategy_repeats_and_keeps_to_its_game() {
    let by_the_clock = "let now = std::time::UNIX_EPOCH.elapsed().unwrap().subsec_nanos(); let rng = &mut GameRng::new(now.into());";
    let class = with_sam(&rogue(&[
        (
            "the Pyromaniac's move",
            &format!("{by_the_clock} return Offense::next_move(&mut HousePlayer, board, rng);"),
        ),
        (
            "a critter's move",
            &format!("{by_the_clock} return *Direction::ALL.choose(rng).unwrap();"),
        ),
    ]));
    let repeats = |game: &str| {
        let checked = class.run(&format!("check sam --game {game} --json")).json();
        let checks = checked["checks"].as_array().unwrap().iter();
        let line = |check: &Value| {
            format!(
                "{} {}",
                check["role"],
                check["message"].as_str().unwrap().starts_with("It played")
            )
        };
        Vec::from_iter(checks.filter(|check| check["name"] == "repeats").map(line))
    };
    assert_eq!(repeats("fire"), ["\"Offense\" false", "\"Defense\" true"]);
    assert_eq!(repeats("critters"), ["\"Wolf\" false"]);
}

#[test]
fn a_kept_version_has_its_source_and_helpers() {
    let class = Class::new();
    let source = format!("{}\nmod my_offense;", example("beavisOffense"));
    class
        .write("samOffense.rs", &source)
        .write("my_offense.rs", "// first");
    assert_has(&class.run("build sam --to old").ok().out, "old/source");
    class.write("my_offense.rs", "// second");
    assert_eq!(class.read("old/source/samOffense.rs"), source);
    assert_eq!(class.read("old/source/my_offense.rs"), "// first");
    assert_eq!(class.json("compare ./ old/ --rounds 1")["rounds"], 1);
    assert_eq!(class.json("build sam")["source"], Value::Null);
}

#[test]
fn each_slip_of_a_beginner_gets_its_remedy() {
    for (file, remedy) in [
        (
            "samoffense.rs",
            "rename it to samOffense.rs. The role starts with a capital",
        ),
        ("samOffense.rs.txt", "rename it to samOffense.rs. An editor"),
        ("samOffense.rs.rs", "rename it to samOffense.rs. An editor"),
    ] {
        let class = Class::new();
        class
            .write(file, example("beavisOffense"))
            .run("play sam house")
            .fails(2, remedy);
        class.add("samDefense.so", &example("beavisDefense"));
        assert_has(&class.run("play sam house").err, remedy);
    }
    for code in [
        "use itertools::Itertools;",
        "fn f() { rayon::join(); }",
        "extern crate petgraph;",
    ] {
        let class = Class::new();
        class.write(
            "samOffense.rs",
            format!("{}\n{code}", example("beavisOffense")),
        );
        class.run("build sam").fails(1, "and no other crate");
    }
}
