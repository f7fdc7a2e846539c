//! The results site in real browsers, as it is published night after night, and on a phone.

use crate::games::replay_page::drive;
use crate::site::files::{fire_class, named_class, published, wolf_class};
use crate::support::{Class, example, rogue};
use serde_json::json;

/// Runs a competition, and keeps what it would publish in this folder.
fn publish(class: &Class, compete: &str, folder: &str) {
    class.run(compete).ok();
    for (path, text) in published(class) {
        let name = path.strip_prefix(class.path("results")).unwrap();
        class.write(&format!("{folder}/{}", name.display()), text);
    }
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn links_stay_true_when_the_site_is_published_again_behind_a_warm_cache() {
    let class = fire_class();
    let key = "abigail,p2\nbartholomew,p3\nmallory,p4\nzoë,pé\nnewcomer,p1\n";
    class.write("results/pseudonyms.csv", key);
    // With this many rounds, the games fill more than one file.
    let compete = "compete --seed 1 --steps 10 --rounds 20 --playoff 2 --anonymous";
    publish(&class, compete, "before");
    class
        .enrol("abigail", "lookahead")
        .enrol("newcomer", "beavis");
    publish(&class, &format!("{compete} --exclude bartholomew"), "after");
    let links = json!({"p4": "same", "p2": "old", "p3": "gone"});
    drive(
        &class,
        "republished",
        &json!({"student": "pé", "links": links}),
    );
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn so_do_links_to_heats() {
    let class = wolf_class();
    for name in ["yan", "zed"] {
        class.add(&format!("{name}Wolf.so"), &example("beavisWolf"));
    }
    let compete = "compete --game critters --seed 1 --steps 20 --count 4 --heat-size 2 --playoff 2";
    publish(&class, &format!("{compete} --rounds 3"), "before");
    class.add("malloryWolf.so", &example("beavisWolf"));
    publish(&class, &format!("{compete} --rounds 2"), "after");
    let mut links = json!({});
    for heat in class.json("show zed")["bouts"].as_array().unwrap() {
        links[heat["opponents"][0].as_str().unwrap()] = "same".into();
    }
    assert!(links.get("mallory").is_some());
    links["mallory"] = "old".into();
    let third = ["abigail", "yan"]
        .into_iter()
        .find(|name| links.get(name).is_none());
    links[third.unwrap()] = "old".into();
    drive(
        &class,
        "republished",
        &json!({"student": "zed", "links": links}),
    );
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn the_sites_pages_suit_a_phone_and_a_printer() {
    let class = fire_class();
    class.add("abigailWolf.so", &example("beavisWolf"));
    publish(
        &class,
        "compete --game critters --seed 1 --steps 5 --count 2 --rounds 2 --heat-size 3",
        "wolves",
    );
    // Each game is to have the front page of its copy.
    std::fs::remove_dir_all(class.path("results")).unwrap();
    let compete = "compete --seed 1 --steps 1 --playoff 3 --isolation thread";
    class.run(compete).ok();
    for number in 0..6 {
        class.enrol(&format!("student-with-a-long-name-{number}"), "beavis");
    }
    publish(&class, compete, "fire");
    drive(&class, "phone", &class.json(compete));
}

/// It wanders off the board as a Defense, so its forfeit is in game 2.
fn stumbler() -> String {
    rogue(&[(
        "a fighter's move",
        "if self.calls == 5 { return Some(FighterMove::new(9, 9, false)); }",
    )])
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn a_frozen_site_shows_the_games_that_count() {
    let class = named_class().verbatim();
    class
        .enrol("aaron", "lookahead")
        .enrol("bea", "beavis")
        .enrol("cy", "beavis");
    class.add("di-with-a-name-that-goes-on-and-on.so", &stumbler());
    publish(
        &class,
        "compete --seed 1 --steps 30 --rounds 3 --playoff 4",
        "before",
    );
    let frozen = class.json("compete");
    class.run("freeze").ok();
    for role in ["Offense", "Defense"] {
        std::fs::remove_file(class.path(&format!("aaron{role}.so"))).unwrap();
    }
    class.add("aaron.so", &stumbler());
    publish(&class, "compete", "after");
    drive(&class, "frozenSite", &frozen);
    drive(&class, "bracketRevealed", &frozen);
}

#[test]
#[ignore = "needs Chromium, Firefox and Node: run .ci/pages"]
fn a_replay_opens_where_things_went_wrong() {
    let class = Class::new();
    class.add("sam.so", &stumbler());
    class
        .run("play sam house --seed 1 --rounds 2 --html fire.html")
        .ok();
    let wolf = "if self.calls == 1 { println!(\"at {}\", view.x()); mark((view.x(), view.y()), \"here\"); }
        static CALLS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        assert!(CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < 40);
        return [Direction::East, Direction::South][self.calls as usize % 2];";
    class.add("zed.so", &rogue(&[("a critter's move", wolf)]));
    class.add("amyWolf.so", &example("beavisWolf"));
    let world = class.json("critters zed amy --seed 1 --steps 12 --count 3 --html world.html");
    let zed = world["species"]
        .as_array()
        .unwrap()
        .iter()
        .find(|one| one["owner"] == "zed");
    drive(&class, "mishaps", &zed.unwrap()["forfeits"][0]);
}
