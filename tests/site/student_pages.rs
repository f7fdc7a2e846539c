//! What a student's own page on the results site tells them.

use crate::site::files::{fire_class, mentions, named_class, page_text, wolf_class};
use crate::support::{assert_has, example, printed_command, rogue};
use serde_json::Value;

const TINY_WORLDS: &str =
    "--game critters --steps 8 --count 3 --width 6 --height 6 --isolation thread";

#[test]
fn forfeits_are_told_by_cause_and_counted_as_the_standings_count_them() {
    let class = named_class();
    // Off the board on ever another cell, or too far.
    let leap = "return Some(PyroMove::new(4, [6, 9, 10][rng.below(3) as usize], false));";
    class.add("ann.so", &rogue(&[("the Pyromaniac's move", leap)]));
    class.enrol("bob", "beavis");
    let results =
        class.json("compete --seed 1 --steps 3 --rounds 12 --playoff 2 --isolation thread");
    assert_eq!(results["standings"][1]["forfeits"], 12);
    let page = page_text(&class, "ann");
    assert_has(&page, "Forfeited 12 games, and 1 more in the playoff|");
    for rule in [
        "x and y run from 0 to 7",
        "A piece moves one cell at a time",
    ] {
        assert_eq!(page.matches(rule).count(), 1, "{page}");
    }
    let counts = page.split("This happened in ").skip(1);
    let counts = counts.map(|rest| rest.split_once(' ').unwrap().0.parse::<u32>().unwrap());
    assert_eq!(counts.sum::<u32>(), 12);
}

#[test]
fn the_site_advises_only_what_a_student_can_run() {
    let class = fire_class();
    class.write("brokenOffense.rs", "fn secret_plan() -> u8 { \"no\" }");
    class.run("compete --seed 1 --steps 5").ok();
    assert!(!mentions(&class, "host show") && !mentions(&class, "host play"));
    let advice = page_text(&class, "broken").replace('`', "\n");
    let checked = class.run(printed_command(&advice, "does not compile"));
    assert_has(&checked.out, "mismatched types");

    class.run("compete --steps 5 --against house").ok();
    let page = page_text(&class, "mallory").replace('|', "\n");
    let played = class.run(printed_command(&page, "To play it again:"));
    assert_has(&played.out, "by mallory");
    class.run("compete --anonymous --new-seed").ok();
    assert!(!mentions(&class, "host show"));
}

#[test]
fn a_heats_row_counts_and_shows_the_house_in_a_spare_seat() {
    let class = wolf_class();
    class.add("zedWolf.so", &example("beavisWolf"));
    let compete =
        "compete --game critters --steps 60 --rounds 4 --heat-size 3 --seed 2 --with house";
    class.add("yanWolf.so", &example("beavisWolf"));
    class
        .run(&format!("{compete} --count 5 --width 9 --height 9"))
        .ok();
    let (page, mut spare) = (page_text(&class, "zed"), 0);
    for heat in class.json("show zed")["bouts"].as_array().unwrap() {
        let world = class.json(printed_command(heat["command"].as_str().unwrap(), ""));
        let wolves = &world["species"].as_array().unwrap()[4..];
        let ahead = |wolf: &&Value| wolf["score"].as_u64() > heat["score"].as_u64();
        let row = page.split_once(&format!("|{}|{}|", heat["round"], heat["score"]));
        let row = row.unwrap().1.split_once("Watch").unwrap().0;
        assert_has(
            row,
            &format!("{} of 3|", wolves.iter().filter(ahead).count() + 1),
        );
        if heat["opponents"].as_array().unwrap().len() == 1 {
            let house = wolves
                .iter()
                .rfind(|wolf| wolf["owner"].as_str().unwrap().starts_with("house"));
            assert_has(
                row,
                &format!("house (spare seat, scored {})", house.unwrap()["score"]),
            );
            spare += 1;
        }
    }
    assert!(spare > 0);
    assert_eq!(page.matches("spare seat").count(), spare);
}

#[test]
fn among_many_heats_the_best_and_the_worst_can_be_watched() {
    let class = wolf_class();
    class
        .run(&format!(
            "compete {TINY_WORLDS} --against house --rounds 80 --seed 1"
        ))
        .ok();
    for name in ["abigail", "mallory"] {
        let shown = class.json(&format!("show {name}"));
        let scores = shown["bouts"].as_array().unwrap().iter();
        let scores = scores.map(|heat| heat["score"].as_u64().unwrap());
        let page = page_text(&class, name);
        for (score, mark) in [(scores.clone().min(), "worst"), (scores.max(), "best")] {
            let row = page
                .split_once(&format!("|{}|{mark}|", score.unwrap()))
                .unwrap()
                .1;
            assert_eq!(row.split('|').nth(2), Some("Watch"));
        }
    }

    // Any other has the command that plays it again.
    let page = class.read("results/site/students/mallory.html");
    let (row, command) = page.split_once("class=\"command\">").unwrap();
    let command = printed_command(command.split_once('<').unwrap().0, "");
    let score = &class.json(command)["species"][5]["score"];
    assert_has(
        row.rsplit_once("<tr>").unwrap().1,
        &format!("<td>{score}</td>"),
    );
}

#[test]
fn one_rule_that_is_broken_on_any_kind_of_cell_is_one_cause() {
    let class = named_class();
    let ignites = "if self.calls > rng.below(4) { return Some(PyroMove::ignite(board.pyro()?)); }";
    let waits = "if self.calls > 1 && rng.below(3) > 0 { return None; }";
    class.add(
        "ann.so",
        &rogue(&[("the Pyromaniac's move", &format!("{waits} {ignites}"))]),
    );
    class
        .run("compete --with house --seed 1 --rounds 30 --isolation thread")
        .ok();
    assert_eq!(
        page_text(&class, "ann")
            .matches("Only an unburnt tree")
            .count(),
        1
    );
}

#[test]
fn a_forfeit_in_a_courses_own_game_is_watched_in_its_own_game() {
    let class = named_class();
    let file = "connect-four.game.rs";
    class.write(file, crate::support::example_game("connect-four", file));
    class.run("new ann --game connect-four").ok();
    let starter = class.read("ann/annPlayer.rs");
    std::fs::remove_dir_all(class.path("ann")).unwrap();
    let as_second = "assert!(view.columns.concat().len() % 2 == 0); let moves =";
    let source = starter.replace("let moves =", as_second);
    class.write("annPlayer.rs", source);
    class.run("compete --with house --seed 1").ok();
    let page = class.read("results/site/students/ann.html");
    let link = page
        .split_once("id=\"forfeits\"")
        .unwrap()
        .1
        .split_once("href=")
        .unwrap()
        .1;
    assert_has(link.split_once('>').unwrap().0, "game=2");
}
