//! Each kind of forfeit reads the same on every system.

use crate::support::{Class, assert_has, fixture};
use crate::{library_name, save_result};
use serde_json::Value;

fn class() -> Class {
    let class = Class::new();
    class.add(&library_name("annOffense"), &fixture("any_system"));
    class
}

/// The kind and the message of the one forfeit in ann's game as Offense.
#[track_caller]
fn forfeit(document: &Value) -> (&str, &str) {
    let [forfeit] = &document["rounds"][0]["games"][0]["forfeits"]
        .as_array()
        .unwrap()[..]
    else {
        panic!("expected one forfeit: {document}")
    };
    (
        forfeit["kind"].as_str().unwrap(),
        forfeit["message"].as_str().unwrap(),
    )
}

#[test]
fn each_mischief_forfeits_with_its_own_reason() {
    let class = class();
    for (millis, kind, words) in [
        (1001, "timeout", "took longer than the limit of 1 s"),
        (30_002, "illegal_move", "to (4,4)"),
        (30_003, "panic", "strategy.rs:32: no plan, Zoë"),
        (30_004, "crash", "aborted in next_move"),
        (30_005, "crash", "called exit(7)"),
        (30_006, "crash", "segmentation fault"),
        (30_007, "crash", "overflowed its stack"),
    ] {
        let document = class.json(&format!("play ann house --seed 1 --move-time {millis}ms"));
        assert_eq!(forfeit(&document).0, kind, "{document}");
        assert_has(forfeit(&document).1, words);
        save_result(&format!("forfeit-{millis}.json"), document);
    }
    // A competition's seeds are hashed from its files, and only a source is the same on every system.
    let no_defense = Class::new()
        .write("annOffense.rs", fixture("any_system"))
        .json("compete --with house --seed 1 --allow-unconfined");
    assert_eq!(no_defense["forfeits"][0]["kind"], "missing");
    save_result("forfeit-missing.json", no_defense);
}

#[test]
fn a_file_that_cannot_play_is_a_load_forfeit() {
    let foreign: &[u8] = if cfg!(windows) { b"\x7fELF" } else { b"MZ" };
    for (file, contents, words) in [
        (
            "annOffense.rs",
            &b"fn f() -> u8 {\r\n    \"one\"\r\n}\r\n"[..],
            "--> annOffense.rs:2:5",
        ),
        ("annOffense.dll", b"", "is empty"),
        ("annOffense.so", foreign, "was built for"),
    ] {
        let document = Class::new().write(file, contents).json("play ann house");
        assert_eq!(forfeit(&document).0, "load");
        assert_has(forfeit(&document).1, words);
    }
}

#[test]
fn the_memory_limit_is_cited_exactly_where_it_holds() {
    let class = class();
    let is_wine = std::env::var_os("WINEPREFIX").is_some();
    let is_capped = cfg!(target_os = "linux") || cfg!(windows) && !is_wine;
    let play = |flags: &str| {
        class
            .run(&format!("play ann house --steps 1 --json {flags}"))
            .ok()
    };
    let hungry = play("--memory 64MiB --move-time 30008ms");
    assert_eq!(
        hungry.err.contains("the memory cap"),
        !is_capped,
        "{}",
        hungry.err
    );
    assert_eq!(
        hungry
            .out
            .contains("ran out of memory (the limit is 64 MiB)"),
        is_capped
    );
    assert!(
        !play("--move-time 30008ms")
            .out
            .contains("ran out of memory")
    );
    // No system can give this much.
    let absurd = play("--move-time 30009ms").json();
    assert_has(forfeit(&absurd).1, "ran out of memory");
    assert_eq!(forfeit(&absurd).1.contains("the limit is"), is_capped);
}

#[test]
fn what_a_plugin_prints_stays_out_of_the_results() {
    let class = class();
    for isolation in ["process", "thread"] {
        let play = format!("play ann house --steps 1 --move-time 30010ms --isolation {isolation}");
        let ran = class.run(&play).ok();
        assert_has(&ran.err, "thinking of Zoë");
        assert!(!ran.out.contains("thinking of"), "{}", ran.out);
    }
}
