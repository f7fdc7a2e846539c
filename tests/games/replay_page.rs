//! The pages, in real Chromium. Each test fills a folder, and a scenario in `tests/pages` drives it.

use crate::games::records::{fire_games, world};
use crate::site::files::{MARKUP, fire_class, wolf_class};
use crate::support::{Class, Ran, example, fixture, rogue, root};
use matchbox::inside::{Played, critters};
use serde_json::{Value, json};
use std::process::Command;

#[track_caller]
pub fn drive(class: &Class, scenario: &str, expected: &Value) {
    class.write("expected.json", expected.to_string());
    for browser in ["chromium", "firefox"] {
        let mut node = Command::new("node");
        node.arg(root().join("tests/pages/drive.js"))
            .args([browser, scenario])
            .arg(class.path(""));
        Ran::of(&mut node).ok();
    }
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn the_page_shows_every_state_that_the_referee_computed() {
    let class = Class::new();
    class
        .run("play house house-medium --seed 5 --rounds 4 --steps 300 --record r --html page.html")
        .ok();
    let games = fire_games(&class.read("r"));
    assert!(games.iter().any(|played| played.game.captured()));
    let pictures = games.iter().map(|played| {
        let frames = played.game.frames();
        frames
            .iter()
            .map(|frame| frame.board.to_string())
            .collect::<Value>()
    });
    drive(&class, "everyState", &pictures.collect());
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn a_replay_steps_scrubs_plays_links_and_copies() {
    let class = Class::new();
    class
        .run("play house house --seed 1 --steps 30 --record r")
        .ok();
    class.run("replay r --html page.html").ok();
    let game = &fire_games(&class.read("r"))[0].game;
    let frames = game.frames();
    let steps = frames.chunk_by(|a, b| a.step == b.step);
    let boards: Vec<String> = steps
        .map(|step| step.last().unwrap().board.to_string())
        .collect();
    let second = frames.iter().filter(|frame| frame.step == 2);
    let seen = Vec::from_iter(second.take(3).map(|frame| frame.board.to_string()));
    let expected =
        json!({"steps": game.steps, "boards": boards, "burned": game.board.burned(), "seen": seen});
    drive(&class, "controls", &expected);
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn a_forfeit_is_marked_and_its_markup_stays_text() {
    let class = Class::new();
    class.add("mallory.so", &fixture("markup"));
    class
        .run("play mallory house --seed 1 --html page.html")
        .ok();
    drive(&class, "forfeits", &json!({"markup": MARKUP}));
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn the_page_shows_the_world_that_the_referee_computed() {
    let class = Class::new();
    class.add("malloryWolf.so", &fixture("markup"));
    class.run("critters mallory --variety simple --width 30 --height 12 --count 8 --steps 25 --seed 1 --record r --html page.html").ok();
    let (game, mut spots) = (world(&class.read("r")).game, Vec::new());
    let mut fight = Value::Null;
    critters::replay(&game, &mut |step, world| {
        let met = |id| world.encounters.iter().any(|one| one.pair.contains(&id));
        if let Some(one) = world.encounters.first() {
            assert!(!world.critters()[one.pair[1] as usize].alive);
            fight = json!({"step": step, "loser": one.pair[1]});
        }
        spots.push(
            (0..)
                .zip(world.critters())
                .map(|(id, one)| json!([one.x, one.y, one.alive, met(id)]))
                .collect::<Value>(),
        );
    })
    .unwrap();
    let scores: Vec<u64> = (0..5).map(|species| game.score(species)).collect();
    assert!(scores.iter().sum::<u64>() < 40, "some should have died");
    drive(
        &class,
        "world",
        &json!({"spots": spots, "scores": scores, "fight": fight}),
    );
}

/// Prints more than is kept. After 40 calls its Wolf panics, and its pieces leave the board.
pub fn talker() -> String {
    rogue(&[
        (
            "in a move",
            r#"println!("{} call {}", "x".repeat(2500), self.calls);"#,
        ),
        ("a critter's move", "assert!(self.calls < 40);"),
        (
            "the Pyromaniac's move",
            "if self.calls == 40 { return Some(PyroMove::new(-1, 0, false)); }",
        ),
        (
            "a fighter's move",
            "if self.calls == 79 { return Some(FighterMove::new(6, 8, false)); }",
        ),
    ])
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn a_move_off_the_board_is_marked_beside_it_and_dropped_output_is_owned_up_to() {
    let class = Class::new();
    class.add("ann.so", &talker());
    class
        .run("play ann house --forest checkerboard --seed 1 --record r --html page.html")
        .ok();
    let games = fire_games(&class.read("r"));
    let boards = Vec::from_iter(games.iter().map(|played| played.game.board.to_string()));
    drive(&class, "offTheBoard", &json!({"boards": boards}));
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn an_audience_learns_the_result_at_the_end() {
    let class = Class::new();
    class.add("mallory.so", &fixture("markup"));
    class
        .run("play mallory house --seed 1 --html page.html")
        .ok();
    let verdict = "house wins the match-up, because mallory forfeited.";
    drive(&class, "heldBack", &json!({"verdict": verdict}));
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn many_rounds_are_summed_up_and_work_by_keyboard() {
    let class = Class::new();
    let play = "play house-medium house --seed 0 --rounds 3 --html page.html";
    let summary = &class.json(play)["summary"];
    let (wins, margin) = (
        &summary["wins"],
        summary["tree_score"]["value"].as_f64().unwrap(),
    );
    let overall = format!(
        "Of these 3 match-ups, house-medium won {}, drew {} and lost {}, with a total tree-score of {:+.0}.",
        wins[0],
        summary["draws"],
        wins[1],
        3.0 * margin
    );
    drive(&class, "manyRounds", &json!({"overall": overall}));
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn a_forfeited_wolfs_line_ends_and_it_scores_nothing() {
    let class = Class::new();
    class.add("annWolf.so", &talker());
    let report = class
        .json("critters ann --width 6 --height 6 --count 2 --steps 150 --seed 7 --html page.html");
    drive(&class, "forfeitedWolf", &report);
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn a_critter_can_be_followed_through_every_round_of_its_dilemmas() {
    let class = Class::new();
    class.add("beavisWolf.so", &example("beavisWolf"));
    let report = class.json("critters beavis --width 30 --height 15 --count 6 --steps 200 --seed 1 --record r --html page.html");
    let played = world(&class.read("r"));
    let choice = |at: usize| played.game.tape.bytes()[at / 4] >> (at % 4 * 2) & 3;
    let (mut diaries, mut start, mut money) = (vec![Vec::new(); 30], Vec::new(), Vec::new());
    critters::replay(&played.game, &mut |step, world| {
        if step == 0 {
            start.extend(world.critters().iter().map(|one| [one.x, one.y]));
        }
        money = world.critters().iter().map(|one| one.money).collect();
        for critters::Encounter { pair, choices } in &world.encounters {
            for (own, other) in [(0, 1), (1, 0)] {
                let round = |at| 2 * choice(at + own) + choice(at + other);
                let rounds = Vec::from_iter(choices.clone().step_by(2).map(round));
                diaries[pair[own] as usize].push(json!([step, pair[other], own == 0, rounds]));
            }
        }
    })
    .unwrap();
    let small = played.page(3000).unwrap();
    let expected = json!({"diaries": diaries, "money": money, "start": start, "report": report, "small": small});
    drive(&class, "following", &expected);
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn both_replays_fit_a_phone_and_a_finger() {
    let class = Class::new();
    class
        .run("play house house --seed 1 --steps 30 --rounds 2 --html fire.html")
        .ok();
    class
        .run("critters --width 20 --height 10 --count 5 --steps 30 --seed 1 --html world.html")
        .ok();
    drive(&class, "replaysOnAPhone", &Value::Null);
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn the_site_sorts_searches_and_leads_to_every_replay() {
    let class = fire_class();
    let homepage =
        "<style>h1 { color: rgb(1, 2, 3) }</style><h1>My hobbies</h1><script>alert(1)</script>";
    class.write("homepages/abigail/mypage.html", homepage);
    let mut results = class.json("compete --seed 2 --playoff 3 --publish-output");
    results["markup"] = MARKUP.into();
    drive(&class, "fireSite", &results);
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn the_wolves_playoff_can_be_watched() {
    let class = wolf_class();
    let results = class.json("compete --game critters --steps 30 --rounds 2 --seed 2 --playoff 2");
    drive(&class, "wolfSite", &results);
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn a_courses_own_game_is_drawn_on_its_page_and_on_the_site() {
    use crate::games::own_game::{course, player};
    let class = course("connect-four", &["ann"]);
    class.write("zeroPlayer.rs", player("Column(0)"));
    let played = class.json("play ann zero --seed 1 --html page.html");
    class.json("compete --seed 1 --playoff 2 --anonymous=false");
    std::fs::remove_file(class.path("connect-four.game.rs")).unwrap();
    drive(&class, "ownGame", &played["rounds"][0]["games"][0]);
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn a_game_with_secrets_opens_in_the_students_own_view() {
    let class = crate::games::own_game::course("liars-dice", &["ann", "bob"]);
    class.json("play house ann --seed 1 --html page.html");
    class.json("compete --seed 1 --anonymous=false");
    drive(&class, "secrets", &Value::Null);
}
