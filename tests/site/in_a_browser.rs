//! The results site in real Chromium, as it is published night after night, and on a phone.

use crate::games::replay_page::drive;
use crate::site::files::{fire_class, published, wolf_class};
use crate::support::{Class, example};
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
#[ignore = "needs Chromium and Node: run .ci/pages"]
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
    let links = json!({"p4": "same", "p2": "again", "p3": "gone"});
    drive(
        &class,
        "republished",
        &json!({"student": "pé", "links": links}),
    );
}

#[test]
#[ignore = "needs Chromium and Node: run .ci/pages"]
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
    links["mallory"] = "again".into();
    let third = ["abigail", "yan"]
        .into_iter()
        .find(|name| links.get(name).is_none());
    links[third.unwrap()] = "gone".into();
    drive(
        &class,
        "republished",
        &json!({"student": "zed", "links": links}),
    );
}

#[test]
#[ignore = "needs Chromium and Node: run .ci/pages"]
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
