//! A mistake of a game's author is never a student's forfeit, and always stops the run under the game's name.

use crate::support::{Class, assert_has, fixture, printed_command};
use serde_json::json;

/// A player of Oops whose `next_move` is this code, which may use `view` and `rng`.
pub fn player(code: &str) -> String {
    format!(
        "use oops::*; use plugin_api::game::*;
         #[derive(Default)] struct Mine;
         impl Player<Oops> for Mine {{
             fn next_move(&mut self, view: &Oops, rng: &mut GameRng) -> Add {{ {code} }}
         }}
         export! {{ player: Mine }}"
    )
}

/// The game, and two players who keep to its rules.
pub fn oops() -> Class {
    let class = Class::new();
    class.write("oops.game.rs", fixture("oops.game"));
    for name in ["ann", "bob"] {
        class.write(
            &format!("{name}Player.rs"),
            player("Oops::moves(view).remove(0)"),
        );
    }
    class
}

#[test]
fn what_would_cost_a_player_the_game_stops_the_run_whether_the_proof_or_a_forfeit_shows_it() {
    let class = oops();
    for (mode, limit, words) in [
        (1, "", "a View that a player cannot read back"),
        (2, "", "#[serde(skip)]"),
        (3, "", "in place of a HashMap or a HashSet"),
        (4, "", "in place of a HashMap or a HashSet"),
        (5, "--move-time 200ms", "over half of a player's time"),
        (6, "--memory 32MiB", "ran out of memory"),
    ] {
        for from in [0, 6] {
            let flags =
                format!("--seed 1 --out {mode}-{from} --set mode={mode},from={from} {limit}");
            class
                .run(&format!("compete {flags}"))
                .fails(1, "oops.game.rs ")
                .fails(1, words)
                .fails(1, &format!("at step {} of seed", from + 1))
                .fails(1, "nobody forfeits");
            let shown = class.json(&format!("show --out {mode}-{from}"));
            assert_eq!(shown["forfeits"], json!([]));
        }
    }
}

#[test]
fn the_command_that_is_printed_finds_the_fault_under_the_same_limits() {
    let class = oops();
    let ran = class.run("compete --set mode=6 --memory 32MiB");
    let again = printed_command(&ran.err, "test it");
    assert_has(again, "--memory 32MiB --game oops --set mode=6");
}

#[test]
fn a_game_that_would_end_the_host_is_named_with_its_method_and_seed() {
    let class = oops();
    for (mode, words) in [
        (7, "overflowed its stack or crashed in play"),
        (8, "aborted, or took more than 1 GiB of memory, in play"),
        (9, "called exit in play"),
        (10, "1 GiB of memory, in moves"),
    ] {
        for command in ["compete", "check", "play ann bob"] {
            class
                .run(&format!("{command} --seed 5 --set mode={mode}"))
                .fails(1, words)
                .fails(1, "error: oops.game.rs ")
                .fails(1, "of seed 5");
        }
    }
}

#[test]
fn an_illegal_move_is_called_that_even_if_explain_panics() {
    let class = oops();
    class.write("wildPlayer.rs", player("Add(99, Default::default())"));
    let played = class.json("play wild ann --set mode=11");
    let forfeit = &played["rounds"][0]["games"][0]["forfeits"][0];
    assert_eq!(forfeit["kind"], "illegal_move");
    assert_has(forfeit["message"].as_str().unwrap(), "explain panicked");
}

#[test]
fn check_finds_leaks_symbols_and_the_ends_of_ranges() {
    let class = oops();
    assert_eq!(class.json("check --seed 1")["passed"], true);
    for (mode, failed, words) in [
        (11, "explain does not panic", "nothing to say"),
        (
            12,
            "nothing hidden is shown",
            "view shows something that is hidden",
        ),
        (13, "nothing hidden is shown", "The secret is"),
        (14, "every symbol can be drawn", "\\u{fe0f}"),
        (
            15,
            "a player finds the same moves",
            "has an imagine whose game",
        ),
        (20, "each setting works at both ends", "with from = 9"),
    ] {
        let ran = class.run(&format!("check --seed 1 --set mode={mode}"));
        assert_eq!(ran.status, Some(1));
        assert_has(&ran.out, &format!("FAIL  {failed}"));
        assert_has(&ran.out, words);
    }
}

#[test]
fn check_says_when_a_game_hides_nothing() {
    for (game, is_open) in [("connect-four", true), ("liars-dice", false)] {
        let (class, file) = (Class::new(), format!("{game}.game.rs"));
        class.write(&file, crate::support::example_game(game, &file));
        let out = class.run("check --seed 1").ok().out;
        assert_eq!(out.contains("seems to know everything"), is_open, "{out}");
    }
}

#[test]
fn a_wide_symbol_is_drawn_in_its_two_cells() {
    let played = oops().json("play ann bob");
    assert_eq!(played["rounds"][0]["games"][0]["final"][0], "⚫x ⚪");
}

#[test]
fn a_compilers_message_has_the_authors_type_and_comes_once() {
    let class = oops();
    class.write("typoPlayer.rs", player("view.nothing()"));
    let text = class.run("play typo ann").ok().out;
    assert_eq!(text.matches("error[E0599]").count(), 1, "{text}");
    assert_has(&text, "oops::Oops`");
}

#[test]
fn a_game_builds_under_the_first_landlock() {
    let class = oops();
    class.write("old.c", include_str!("../fixtures/first_landlock.c"));
    let mut cc = std::process::Command::new("cc");
    cc.args(["-shared", "-fPIC", "-o", "old", "old.c"]);
    assert!(cc.current_dir(class.path("")).status().unwrap().success());
    // So that it is not in the cache.
    let unique = format!("// {:?}\n", class.path(""));
    class.write("oops.game.rs", class.read("oops.game.rs") + &unique);
    let mut play = class.command("play ann house");
    let ran = crate::support::Ran::of(play.env("LD_PRELOAD", class.path("old"))).ok();
    assert!(!ran.out.contains("forfeit"), "{}", ran.out);
}
