//! A competition that is run night after night: moves, ranks over time, and the file that keeps them.

use crate::guides::{blocks, shell};
use crate::site::files::{fire_class, mentions, page_text, published};
use crate::support::{Class, assert_has, example};
use serde_json::Value;
use std::fs;
use std::time::{Duration, SystemTime};

const COMPETE: &str = "compete --seed 1 --steps 20 --isolation thread";

/// The ranks that a player's page plots.
fn plotted(class: &Class, name: &str) -> Vec<u64> {
    let page = class.read(&format!("results/site/students/{name}.html"));
    let Some((_, rest)) = page.split_once("id=\"rank-data\" type=\"application/json\">") else {
        return Vec::new();
    };
    let points: Vec<Value> = serde_json::from_str(rest.split_once('<').unwrap().0).unwrap();
    points
        .iter()
        .map(|point| point[1].as_u64().unwrap())
        .collect()
}

fn rank(results: &Value, name: &str) -> u64 {
    let mut rows = results["standings"].as_array().unwrap().iter();
    rows.find(|row| row["name"] == name).unwrap()["rank"]
        .as_u64()
        .unwrap()
}

#[test]
fn each_new_standing_is_a_point_and_a_rerun_is_none() {
    let class = fire_class();
    let first = class.json(COMPETE);
    assert_has(&class.read("results/site/index.html"), "Standings of <time");
    assert!(!mentions(&class, ">Move<"));

    // The history needs no earlier run, and another game in between is not part of it.
    fs::remove_file(class.path("results/results.sqlite")).unwrap();
    class
        .run("compete --game critters --anonymous --steps 2 --count 2 --rounds 1")
        .ok();
    assert!(!mentions(&class, ">Move<"));
    fs::remove_file(class.path("mallory.so")).unwrap();
    class
        .enrol("mallory", "lookahead")
        .enrol("newcomer", "beavis");
    let compete = format!("{COMPETE} --exclude bartholomew");
    let second = class.json(&compete);
    let ranks = [&first, &second].map(|results| rank(results, "mallory"));
    assert_eq!(plotted(&class, "mallory"), ranks);
    let risen = format!("▲ {}", ranks[0] - ranks[1]);
    assert_has(&page_text(&class, "mallory"), &format!("|Move|{risen}|"));
    assert_has(&class.read("results/site/index.html"), &risen);
    assert_has(&page_text(&class, "newcomer"), "|Move|new|");
    assert!(!mentions(&class, "bartholomew"));

    let before = (published(&class), class.read("results/season.json"));
    class.run(&compete).ok();
    assert!(published(&class) == before.0);
    class.run(&format!("{compete} --playoff 2")).ok();
    class.run("freeze").ok();
    class.run("compete").ok();
    assert_eq!(class.read("results/season.json"), before.1);

    let late = class.enrol("mallory", "beavis").json("compete");
    assert_eq!(
        plotted(&class, "mallory"),
        [ranks[0], ranks[1], rank(&late, "mallory")]
    );
    assert!(plotted(&class, "mallory~frozen").is_empty());
    assert_has(&page_text(&class, "zoë"), "|Move|–|");
}

#[test]
fn ranks_shown_under_one_name_are_never_shown_under_another() {
    let class = fire_class();
    class.run(COMPETE).ok();
    class.run(&format!("{COMPETE} --rounds 2")).ok();
    class.write("results/pseudonyms.csv", "abigail,p1\n");
    let compete = COMPETE.replace("--seed 1", "--seed 2");
    class.run(&format!("{compete} --rounds 2 --anonymous")).ok();
    assert!(plotted(&class, "p1").is_empty() && !mentions(&class, ">Move<"));
    class.run(&format!("{compete} --rounds 3")).ok();
    class.run(&format!("{compete} --rounds 4")).ok();
    assert_eq!(plotted(&class, "p1").len(), 3);
    assert!(!mentions(&class, "abigail"));
    class
        .run(&format!("{COMPETE} --rounds 2 --anonymous=false"))
        .ok();
    assert_eq!(plotted(&class, "abigail").len(), 2);
}

#[test]
fn a_stored_season_goes_on_and_a_damaged_one_is_put_aside() {
    let class = fire_class();
    let first_format = r#"{"version":1,"games":{"fire":[
        {"made":"2026-03-01T02:00:00Z","digest":"","ranks":{"zoë":7,"gone":1}}]}}"#;
    let results = class
        .write("results/season.json", first_format)
        .json(COMPETE);
    assert_eq!(plotted(&class, "zoë"), [7, rank(&results, "zoë")]);
    assert_has(
        &page_text(&class, "zoë"),
        "moves since|2026-03-01 02:00:00 UTC",
    );

    class.write("results/season.json", &first_format[..40]);
    assert_has(&class.run(COMPETE).ok().err, "season.json is damaged");
    assert_eq!(class.read("results/season.damaged"), first_format[..40]);
    assert!(plotted(&class, "zoë").is_empty());
    assert!(!class.run(COMPETE).ok().err.contains("damaged"));

    class.write("results/season.json", r#"{"version":2}"#);
    class.run(COMPETE).fails(1, "a newer Matchbox");
    assert_eq!(class.read("results/season.json"), r#"{"version":2}"#);
}

#[test]
fn the_guides_nightly_run_takes_no_lasting_harm_from_a_half_copied_file() {
    let class = Class::new();
    let drop = |name: &str, source: &str, minutes_ago: u64| {
        let name = format!("dropbox/{name}");
        let file = fs::File::open(class.write(&name, source).path(&name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60 * minutes_ago))
            .unwrap();
    };
    let night = || {
        shell(&class, &blocks("instructors", "bash").concat());
        serde_json::from_str::<Value>(&class.read("season/standings.json")).unwrap()
    };
    let [offense, defense] = ["beavisOffense", "beavisDefense"].map(example);
    for name in ["ann", "bob"] {
        drop(&format!("{name}Offense.rs"), &offense, 60);
        drop(&format!("{name}Defense.rs"), &defense, 60);
    }
    drop("matchbox.toml", "a student's own rules", 60);
    drop("mine.game.rs", "a student's own game", 60);
    let whole = night();
    assert!(!class.path("practice/mine.game.rs").exists());
    assert_eq!(whole["forfeits"], Value::Array(Vec::new()));

    drop("annOffense.rs", &offense[..offense.len() / 2], 0);
    assert_eq!(night(), whole, "a file that is being written must wait");
    drop("annOffense.rs", &offense[..offense.len() / 2], 30);
    assert_eq!(night()["forfeits"][0]["name"], "ann");
    drop("annOffense.rs", &offense, 20);
    assert_eq!(night(), whole);
    let pseudonym = class.json("show ann --out season")["pseudonym"].clone();
    assert_has(
        &class.read(&format!(
            "season/site/students/{}.html",
            pseudonym.as_str().unwrap()
        )),
        "Rank over time",
    );
}
