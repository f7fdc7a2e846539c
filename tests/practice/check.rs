//! `host check`, on right answers and on the mistakes that students make.

use crate::support::{Class, assert_has, changed, example, fixture, printed_command, rogue};
use serde_json::{Value, json};

/// The name and message of each failed check.
fn failures(report: &Value) -> Vec<(&str, &str)> {
    let failed = report["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["passed"] == false);
    failed
        .map(|check| {
            (
                check["name"].as_str().unwrap(),
                check["message"].as_str().unwrap(),
            )
        })
        .collect()
}

/// Checks one animal of the fixture after one change to it.
fn check_animal(role: &str, from: &str, to: &str) -> Value {
    let class = Class::new();
    let ran = class
        .add(
            &format!("ann{role}.so"),
            &changed(&fixture("animals"), from, to),
        )
        .run("check ann --seed 1 --json");
    assert_eq!(
        ran.status,
        Some(if ran.json()["passed"] == true { 0 } else { 1 })
    );
    ran.json()
}

#[test]
fn correct_animals_pass() {
    let class = Class::new();
    class
        .add("ann.so", &fixture("animals"))
        .add("annWolf.so", &example("beavisWolf"));
    let report = class.json("check ann --game critters --steps 100 --seed 2");
    assert_eq!(
        [&report["user"], &report["passed"], &report["missing"]],
        [&json!("ann"), &json!(true), &json!([])]
    );
}

#[test]
fn a_turtle_may_start_with_either_choice_and_may_restart() {
    for first in [0, 1] {
        let restart =
            format!("self.rounds = if last.is_none() {{ {first} }} else {{ self.rounds + 1 }};");
        assert_eq!(
            failures(&check_animal("Turtle", "self.rounds += 1;", &restart)),
            []
        );
    }
}

macro_rules! mistakes {
    ($($test:ident: $role:literal, $from:literal => $to:literal, $check:literal, $words:literal;)+) => {$(
        #[test]
        fn $test() {
            let report = check_animal($role, $from, $to);
            let failures = failures(&report);
            assert_eq!(failures.first().map(|failure| failure.0), Some($check), "{report}");
            assert_has(failures[0].1, $words);
        }
    )+};
}

mistakes! {
    a_wrong_symbol: "Bird", "'B'" => "'b'", "symbol", "expected 'B', and saw 'b'";
    a_three_way_bird: "Bird", "0..=3)" => "0..3)", "moves", "west 0%";
    a_biased_bird: "Bird", "rng.random_range(0..=3)" => "rng.random_range(0..15) % 4", "moves", "west 20%";
    a_bird_that_goes_round: "Bird", "rng.random_range(0..=3)" => "shared_count() % 4", "moves", "same way as the last";
    a_bird_that_retaliates: "Bird", "Choice::Cooperate // always" => "[Choice::Cooperate, Choice::Defect][(shared_count() % 500 == 499) as usize]", "decisions", "always to cooperate";
    a_frog_of_two_hops: "Frog", "hops % 3" => "hops % 2", "moves", "expected three moves";
    a_frog_of_four_hops: "Frog", "hops % 3" => "hops % 4", "moves", "expected three moves";
    a_frog_of_six_hops: "Frog", "hops % 3" => "hops % 6", "moves", "same way as the last";
    a_frog_that_never_repeats: "Frog", "rng.random_range(0..4)" => "(self.way + rng.random_range(1..4)) % 4", "moves", "and saw 0%";
    a_frog_that_starts_north: "Frog", "hops % 3 == 0" => "hops % 3 == 0 && self.hops > 0", "first move", "north 100%";
    a_loaded_coin: "Frog", "random_bool(0.5)" => "random_bool(0.55)", "decisions", "cooperates 50% of the time, and saw 55%";
    a_frog_that_copies: "Frog", "rng.random_bool(0.5)" => "last.map_or(rng.random_bool(0.5), |last| last == Choice::Cooperate)", "decisions", "copies";
    a_frog_with_a_static: "Frog", "self.hops % 3" => "shared_count() % 3", "own state", "not in a static";
    a_mouse_that_starts_north: "Mouse", "self.zigs % 2" => "(self.zigs + 1) % 2", "moves", "move 1 was north, not west";
    a_mouse_with_a_static: "Mouse", "self.zigs % 2" => "(shared_count() + 1) % 2", "own state", "not in a static";
    a_mouse_whose_counter_overflows: "Mouse", "self.zigs += 1;" => "self.zigs = (self.zigs as u8 + 1) as usize;", "no panic", "at step 256: panicked";
    a_turtle_of_four: "Turtle", "paces / 5" => "paces / 4", "moves", "4 south, 4 west";
    a_turtle_of_six: "Turtle", "paces / 5" => "paces / 6", "moves", "move 6 was south, not west";
    a_box_that_turns_the_wrong_way: "Turtle", "East][side]" => "East][(4 - side) % 4]", "moves", "5 south, 5 east";
    a_turtle_that_does_not_alternate: "Turtle", "self.rounds % 2" => "self.rounds / 2 % 2", "decisions", "expected it to alternate";
    a_turtle_that_decides_by_a_static: "Turtle", "self.rounds % 2" => "shared_count() % 2", "own state", "not in a static";
}

#[test]
fn a_role_that_was_not_submitted_fails_only_under_game() {
    let class = Class::new();
    class.add("annOffense.so", &example("beavisOffense"));
    let text = class.run("check ann --steps 8").ok().out;
    for words in [
        "slowest move",
        "against house: It burns",
        "Not submitted: Defense, Bird",
    ] {
        assert_has(&text, words);
    }
    let ran = class.run("check ann --game fire --steps 8 --json");
    assert_eq!(
        (ran.status, failures(&ran.json())),
        (
            Some(1),
            vec![(
                "submitted",
                "expected annDefense.rs or annDefense.so, and found neither."
            )]
        )
    );
}

#[test]
fn each_kind_of_forfeit_is_reported_once_with_a_command_that_repeats_it() {
    let class = Class::new();
    let rare = "assert!(board.trees().len() != 64); if board.trees().len() == 4 { return Some(PyroMove::new(5, 5, false)); }";
    class
        .add("annOffense.so", &rogue(&[("the Pyromaniac's move", rare)]))
        .write("annDefense.so", "");
    let report = class.run("check ann --steps 5 --seed 1 --json").json();
    let failures = failures(&report);
    assert_eq!(
        failures.iter().map(|failure| failure.0).collect::<Vec<_>>(),
        ["no illegal move", "no panic", "loads"]
    );
    std::fs::remove_file(class.path("annDefense.so")).unwrap();
    for ((_, message), kind) in failures.iter().zip(["illegal_move", "panic"]) {
        let again = class.json(printed_command(message, "To play it again"));
        assert_eq!(again["rounds"][0]["games"][0]["forfeits"][0]["kind"], kind);
    }
}

#[test]
fn a_wolf_that_fails_in_a_dilemma_fails_the_check() {
    let class = Class::new();
    class.add(
        "annWolf.so",
        &rogue(&[("in a Dilemma", "view.neighbor(2, 0);")]),
    );
    assert_has(
        failures(&class.run("check ann --json").json())[0].1,
        "neighbor(2, 0) is out of sight",
    );
}

#[test]
fn source_that_grading_would_refuse_is_warned_of() {
    let class = Class::new();
    class.write(
        "annOffense.rs",
        rogue(&[("in a move", "if false { std::thread::spawn(|| ()); }")]),
    );
    let ran = class.run_portable("check ann --steps 1").ok();
    assert_has(&ran.err, "seems to use threads");
    assert_eq!(ran.err.matches("this system lacks").count(), 1);
}
