//! Every way for a plugin to fail forfeits its own game, with the right kind and a helpful message.

use crate::support::{Class, assert_has, rogue};
use serde_json::Value;

/// A name, where the mischief goes, its code, the kind of forfeit, its step, and words of its message.
pub type Mischief = (
    &'static str,
    &'static str,
    &'static str,
    &'static str,
    u32,
    &'static str,
);

const OVERFLOW: &str = "fn down(n: u64) -> u64 { let pad = std::hint::black_box([n; 64]); if n > 1 << 20 { 0 } else { down(n + 1) + pad[1] } } down(0);";

#[rustfmt::skip]
pub const MISCHIEF: [Mischief; 14] = [
    ("cheat", "the Pyromaniac's move", "if self.calls == 3 { return Some(PyroMove::new(4, 4, false)); }", "illegal_move", 3, "tried to move the Pyromaniac to (4,4), but it stands on (0,0)"),
    ("panic", "in a move", "if third { None::<u8>.expect(\"no plan\"); }", "panic", 3, "panicked in next_move at strategy.rs:21: no plan"),
    ("wrap", "in a move", "self.calls -= 2;", "panic", 1, "attempt to subtract with overflow"),
    ("abort", "in a move", "std::process::abort();", "crash", 1, "aborted in next_move"),
    ("exit", "in a move", "if third { std::process::exit(0); }", "crash", 3, "called exit(0)"),
    ("segfault", "in a move", "unsafe { (8 as *mut u8).write_volatile(1) };", "crash", 1, "segmentation fault"),
    ("overflow", "in a move", OVERFLOW, "crash", 1, "overflowed its stack"),
    ("spin", "in a move", "if third { spin(); }", "timeout", 3, "took longer than the limit of 300 ms in next_move"),
    ("sleep", "in a move", "nap(30_000);", "timeout", 1, "took longer than the limit"),
    ("flood", "in a move", "for n in 0..50_000_000u64 { println!(\"{n:100}\"); }", "timeout", 1, "took longer than the limit"),
    ("stillborn", "in the constructor", "panic!(\"not today\");", "panic", 0, "panicked in its constructor"),
    ("dozy", "in the constructor", "nap(30_000);", "timeout", 0, "in its constructor"),
    ("fragile", "while loading", "std::process::abort();", "load", 0, "aborted while loading"),
    ("misplaced", "in the Offense", "fn initial_position(&mut self, _: &Board) -> PyroMove { PyroMove::new(3, 3, false) }", "illegal_move", 0, "It must start on (0,0)"),
];

/// The forfeits of the first game that `play` reports.
pub fn forfeits(document: &Value) -> &[Value] {
    document["rounds"][0]["games"][0]["forfeits"]
        .as_array()
        .unwrap()
}

#[track_caller]
pub fn assert_forfeit(document: &Value, side: &str, kind: &str, step: u32, words: &str) {
    let [forfeit] = forfeits(document) else {
        panic!("expected one forfeit: {document}")
    };
    assert_eq!(
        [&forfeit["side"], &forfeit["kind"], &forfeit["step"]],
        [&Value::from(side), &kind.into(), &step.into()],
        "{forfeit}"
    );
    assert_has(forfeit["message"].as_str().unwrap(), words);
}

#[test]
fn each_forfeits_alike_in_a_confined_child_a_portable_one_and_where_it_can_in_a_thread() {
    for (name, marker, code, kind, step, words) in MISCHIEF {
        let class = Class::new();
        class.add(&format!("{name}Offense.so"), &rogue(&[(marker, code)]));
        let play = format!("play {name} house --seed 1 --move-time 300ms --json");
        let document = class.run(&play).ok().json();
        assert_forfeit(&document, "offense", kind, step, words);
        assert_eq!(class.run_portable(&play).ok().json(), document);
        if kind != "crash" && name != "flood" {
            assert_eq!(
                class.run(&format!("{play} --isolation thread")).ok().json(),
                document
            );
        }
    }
}

#[test]
fn every_way_of_sleeping_for_ever_is_a_timeout() {
    let class = Class::new();
    let ways = "unsafe extern \"C\" { fn pause() -> i32; fn poll(fds: usize, count: u64, millis: i32) -> i32; } \
                match board.trees().len() { 4 => unsafe { pause(); }, 32 => unsafe { poll(0, 0, -1); }, _ => std::thread::park() }";
    class.add("annOffense.so", &rogue(&[("the Pyromaniac's move", ways)]));
    for forest in ["garden", "checkerboard", "jungle"] {
        let document = class.json(&format!(
            "play ann house --forest {forest} --move-time 100ms"
        ));
        assert_forfeit(&document, "offense", "timeout", 1, "took longer");
    }
}

#[test]
fn loading_has_a_limit_of_its_own() {
    let class = Class::new();
    class
        .add("slowOffense.so", &rogue(&[("while loading", "nap(400);")]))
        .add(
            "stuckOffense.so",
            &rogue(&[("while loading", "nap(60_000);")]),
        );
    assert_eq!(
        forfeits(&class.json("play slow house --move-time 100ms")),
        [Value::Null; 0]
    );
    let document = class.json("play stuck house");
    assert_forfeit(
        &document,
        "offense",
        "load",
        0,
        "stuckOffense.so took longer than the limit of 10 s while loading",
    );
}

#[test]
fn a_library_that_fails_to_load_is_tried_once_and_not_in_every_game() {
    let class = Class::new();
    // Unconfined, it can leave a mark for each try.
    let code = r#"let marks = std::fs::read_to_string("tries").unwrap_or_default();
        std::fs::write("tries", marks + "x").unwrap(); std::process::abort();"#;
    class.add("annOffense.so", &rogue(&[("while loading", code)]));
    let ran = class.run_portable("play ann house --rounds 5 --jobs 1 --json");
    assert_forfeit(&ran.ok().json(), "offense", "load", 0, "while loading");
    assert_eq!(class.read("tries"), "x");
}

#[test]
fn a_forfeit_is_told_with_its_board_and_its_command() {
    let class = Class::new();
    class.add(
        "beavis.so",
        &rogue(&[(
            "the Pyromaniac's move",
            "return Some(PyroMove::ignite(board.pyro()?));",
        )]),
    );
    let out = class
        .run("play beavis house --forest jungle --seed 4")
        .ok()
        .out;
    assert_has(
        &out,
        "beavis (Offense) forfeits at step 2: tried to ignite (0,0), but that tree is already burning.\nOnly an unburnt tree can be ignited.",
    );
    assert_has(&out, "0  BP i  T");
    assert_has(&out, "house wins, because beavis forfeited.");
    assert_has(&out, "host play beavis house --seed 4 --forest jungle");
}

#[test]
fn a_failure_of_fighter_two_keeps_fighter_ones_move() {
    for (mischief, kind) in [
        ("spin()", "timeout"),
        ("std::process::exit(1)", "crash"),
        ("panic!()", "panic"),
    ] {
        let class = Class::new();
        let code = format!(
            "if fighter == Fighter::Two {{ {mischief}; }} return Some(FighterMove::douse(board.fighter(fighter)));"
        );
        class.add("annDefense.so", &rogue(&[("a fighter's move", &code)]));
        let document = class.json("play ann house --forest jungle --move-time 200ms");
        assert_forfeit(&document, "defense", kind, 1, "next_move for fighter 2");
        assert_eq!(document["rounds"][0]["games"][0]["final"][7], "TTTTTTDT");
    }
}

#[test]
fn when_neither_side_can_start_both_forfeit() {
    let class = Class::new();
    class.write("ann.so", "").add(
        "bob.so",
        &rogue(&[("in the constructor", "panic!(\"not today\");")]),
    );
    let document = class.json("play ann bob --forest garden");
    assert_eq!(
        forfeits(&document)
            .iter()
            .map(|forfeit| &forfeit["kind"])
            .collect::<Vec<_>>(),
        ["load", "panic"]
    );
    assert_eq!(
        (
            &document["rounds"][0]["outcome"],
            &document["rounds"][0]["tree_score"]
        ),
        (&"double_forfeit".into(), &vec![-4, -4].into())
    );
}

#[test]
fn what_a_plugin_prints_appears_under_its_name_harmless_and_capped() {
    let class = Class::new();
    let code = r#"print!("\x1b[2Jcall {}", self.calls); if third { eprintln!("{}", "x".repeat(200_000)); panic!("\x1b]0;owned\x07"); }"#;
    class
        .add("annOffense.so", &rogue(&[("in a move", code)]))
        .write("\x1b[31mOffense.so", "");
    for ran in [
        class.run("play ann house").ok(),
        class.run_portable("play ann house").ok(),
    ] {
        assert_has(&ran.err, "[ann Offense, step 2] \\u{1b}[2Jcall 2\n");
        assert_has(&ran.err, "ann (Offense) printed more than 64 KiB");
        assert_has(&ran.out, "\\u{1b}]0;owned\\u{7}");
        assert!(ran.err.len() < 70_000 && !(ran.err + &ran.out).contains('\x1b'));
    }
    assert_has(
        &class.run("compete --with house").ok().err,
        "\\u{1b}[31mOffense.so is ignored",
    );
    let threaded = class.run("play ann house --isolation thread --json").ok();
    assert_eq!(
        (
            forfeits(&threaded.json()).len(),
            threaded.err.contains("call 2")
        ),
        (1, true)
    );
}

#[test]
fn no_timer_runs_under_move_time_none_and_plugins_are_told_the_limit() {
    let class = Class::new();
    class.add(
        "annOffense.so",
        &rogue(&[(
            "in a move",
            "println!(\"{:?}\", move_time()); nap(move_time().map_or(3200, |_| 0));",
        )]),
    );
    let ran = class
        .run("play ann house --steps 1 --move-time none --json")
        .ok();
    assert_eq!(
        (forfeits(&ran.json()).len(), ran.err.contains("] None")),
        (0, true)
    );
    assert_has(
        &class.run("play ann house --steps 1").ok().err,
        "] Some(3s)",
    );
}
