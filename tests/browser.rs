//! The pages, in real Chromium. Each test fills a folder, and a scenario in `tests/pages` drives it.

use crate::records::{fire_games, world};
use crate::site::{MARKUP, fire_class, wolf_class};
use crate::support::{Class, Ran, fixture, root};
use matchbox::games::critters;
use serde_json::{Value, json};
use std::process::Command;

#[track_caller]
pub fn drive(class: &Class, scenario: &str, expected: &Value) {
    class.write("expected.json", expected.to_string());
    let mut node = Command::new("node");
    node.arg(root().join("tests/pages/drive.js"))
        .arg(scenario)
        .arg(class.path(""));
    Ran::of(&mut node).ok();
}

#[test]
#[ignore = "needs Chromium and Node: run .ci/pages"]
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
#[ignore = "needs Chromium and Node: run .ci/pages"]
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
    let expected = json!({"steps": game.steps, "boards": boards, "burned": game.board.burned()});
    drive(&class, "controls", &expected);
}

#[test]
#[ignore = "needs Chromium and Node: run .ci/pages"]
fn a_forfeit_is_marked_and_its_markup_stays_text() {
    let class = Class::new();
    class.add("mallory.so", &fixture("markup"));
    class
        .run("play mallory house --seed 1 --html page.html")
        .ok();
    drive(&class, "forfeits", &json!({"markup": MARKUP}));
}

#[test]
#[ignore = "needs Chromium and Node: run .ci/pages"]
fn the_page_shows_the_world_that_the_referee_computed() {
    let class = Class::new();
    class.add("malloryWolf.so", &fixture("markup"));
    class.run("critters mallory --variety simple --width 30 --height 12 --count 8 --steps 25 --seed 1 --record r --html page.html").ok();
    let (game, mut spots) = (world(&class.read("r")).game, Vec::new());
    critters::replay(&game, &mut |_, world| {
        let critters = world.critters().iter();
        spots.push(
            critters
                .map(|one| json!([one.x, one.y, one.alive]))
                .collect::<Value>(),
        );
    })
    .unwrap();
    let scores: Vec<u64> = (0..5).map(|species| game.score(species)).collect();
    assert!(scores.iter().sum::<u64>() < 40, "some should have died");
    drive(&class, "world", &json!({"spots": spots, "scores": scores}));
}

#[test]
#[ignore = "needs Chromium and Node: run .ci/pages"]
fn the_site_sorts_searches_and_leads_to_every_replay() {
    let class = fire_class();
    let homepage =
        "<style>h1 { color: rgb(1, 2, 3) }</style><h1>My hobbies</h1><script>alert(1)</script>";
    class.write("homepages/abigail/mypage.html", homepage);
    let mut results = class.json("compete --seed 2 --playoff 3");
    results["markup"] = MARKUP.into();
    drive(&class, "fireSite", &results);
}

#[test]
#[ignore = "needs Chromium and Node: run .ci/pages"]
fn the_wolves_playoff_can_be_watched() {
    let class = wolf_class();
    let results = class.json("compete --game critters --steps 30 --rounds 2 --seed 2 --playoff 2");
    drive(&class, "wolfSite", &results);
}
