//! `host compete` and `host show`: true standings, and reruns that play only what is missing.

use crate::seats::misbehaviour::MISCHIEF;
use crate::support::{Class, assert_has, example, printed_command, rogue};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Students `s0`, `s1`, … of two strengths.
pub fn class_of(size: usize) -> Class {
    let class = Class::new();
    (0..size).for_each(|number| {
        _ = class.enrol(
            &format!("s{number}"),
            ["beavis", "lookahead"][usize::from(number % 5 == 1)],
        )
    });
    class
}

fn rows(document: &Value) -> &[Value] {
    document["standings"].as_array().unwrap()
}

fn row<'a>(document: &'a Value, name: &str) -> &'a Value {
    rows(document)
        .iter()
        .find(|row| row["name"] == name)
        .unwrap()
}

pub fn work(document: &Value) -> [u64; 2] {
    ["games_played", "games_reused"].map(|field| document[field].as_u64().unwrap())
}

#[test]
fn twenty_plugins_half_of_them_misbehaving_end_with_true_standings_for_any_jobs() {
    let class = class_of(10);
    let rogues = MISCHIEF
        .iter()
        .filter(|mischief| !["wrap", "dozy", "misplaced", "stillborn"].contains(&mischief.0));
    for (name, marker, code, ..) in rogues.clone() {
        class.add(&format!("{name}.so"), &rogue(&[(marker, code)]));
    }
    let compete = "compete --seed 1 --steps 20 --move-time 60ms";
    let document = class.json(&format!("{compete} --jobs 2"));
    std::fs::remove_dir_all(class.path("results")).unwrap();
    assert_eq!(class.json(&format!("{compete} --jobs 1")), document);
    assert_eq!((rows(&document).len(), work(&document)), (20, [380, 0]));

    // The truth for the honest half: each match-up played again by its printed command.
    let mut totals: BTreeMap<String, [i64; 3]> = BTreeMap::new();
    for name in (0..10).map(|number| format!("s{number}")) {
        for bout in class.json(&format!("show {name}"))["bouts"]
            .as_array()
            .unwrap()
        {
            let opponent = bout["opponents"][0].as_str().unwrap();
            if opponent.starts_with('s') && opponent.len() == 2 {
                let round = &class.json(&format!(
                    "play {name} {opponent} --steps 20 --seed {}",
                    bout["seed"]
                ))["rounds"][0];
                assert_eq!(round["tree_score"][0], bout["score"]);
                assert_eq!(round["winner"] == *name, bout["result"] == "win");
            } else {
                assert_eq!(bout["result"], "win");
            }
            let totals = totals.entry(name.clone()).or_default();
            *totals = [
                totals[0] + i64::from(bout["result"] == "win"),
                totals[1] + i64::from(bout["result"] == "draw"),
                totals[2] + bout["score"].as_i64().unwrap(),
            ];
        }
    }
    for (name, own) in &totals {
        let row = row(&document, name);
        assert_eq!(
            [
                &row["wins"],
                &row["draws"],
                &row["tree_score"],
                &row["forfeits"]
            ],
            [own[0], own[1], own[2], 0]
        );
        assert_eq!(
            row["rank"],
            1 + totals.values().filter(|other| *other > own).count()
        );
    }
    for (name, _, _, kind, ..) in rogues {
        let forfeit = document["forfeits"]
            .as_array()
            .unwrap()
            .iter()
            .find(|forfeit| forfeit["name"] == *name)
            .unwrap();
        assert_eq!(
            (&forfeit["role"], &forfeit["kind"]),
            (&json!("Offense"), &json!(kind))
        );
    }
}

#[test]
fn the_table_lists_forfeits_with_a_command_that_repeats_them() {
    let class = class_of(2);
    class.add(
        "halfOffense.so",
        &rogue(&[("in a move", "assert!(!third);")]),
    );
    let out = class.run("compete --steps 9 --forest jungle").ok().out;
    assert_has(&out, "half (Offense), 2 games (panic), first at step 3");
    assert_has(&out, "half (Defense), 2 games (missing)");
    let out = class
        .run(printed_command(&out, "Forfeits, which").trim_end_matches(" explains"))
        .ok()
        .out;
    class.add("halfDefense.so", &rogue(&[]));
    assert_has(
        &class
            .run(printed_command(&out, "To play it again"))
            .ok()
            .out,
        "half (Offense) forfeits at step 3",
    );
}

#[test]
fn a_rerun_plays_only_what_is_missing() {
    let class = class_of(20);
    let compete = |flags: &str| class.json(&format!("compete --steps 10 {flags}"));
    let first = compete("");
    assert_eq!(work(&first), [380, 0]);
    let again = compete("");
    assert_eq!(
        (work(&again), &again["moves"], &again["seed"], rows(&again)),
        ([0, 380], &json!(0), &first["seed"], rows(&first))
    );

    class.enrol("s4", "lookahead");
    assert_eq!(work(&compete("")), [38, 342]);
    class.enrol("late", "beavis");
    assert_eq!(work(&compete("")), [40, 380]);
    let withdrawn = compete("--exclude late,s0");
    assert_eq!((work(&withdrawn), rows(&withdrawn).len()), ([0, 342], 19));
    assert_eq!(
        rows(&withdrawn),
        rows(&compete(&format!(
            "--exclude late,s0 --out fresh --seed {}",
            first["seed"]
        )))
    );
    assert_eq!(
        work(&compete("--forget exclude --exclude late --rounds 2")),
        [380, 380]
    );
}

#[test]
fn other_rules_or_a_new_seed_neither_mix_with_old_results_nor_destroy_them() {
    let class = class_of(3);
    let first = class.json("compete --seed 5");
    let forget = "--forget steps,forest,move-time,memory";
    for flags in [
        "--steps 50",
        "--forest garden",
        "--move-time 1s",
        "--memory 1GiB",
        "--new-seed",
    ] {
        let other = class.json(&format!("compete {forget} {flags}"));
        assert_eq!(
            (work(&other), other["seed"] == 5),
            ([6, 0], flags != "--new-seed"),
            "{flags}"
        );
    }
    assert_eq!(work(&class.json("compete")), [0, 6]);
    let back = class.json("compete --seed 5");
    assert_eq!((work(&back), rows(&back)), ([0, 6], rows(&first)));
}

#[test]
fn retrying_plays_timeouts_and_crashes_again_and_nothing_else() {
    let class = class_of(1);
    for (name, marker, code, ..) in MISCHIEF
        .iter()
        .filter(|mischief| ["sleep", "abort", "panic"].contains(&mischief.0))
    {
        class
            .add(&format!("{name}Offense.so"), &rogue(&[(marker, code)]))
            .add(&format!("{name}Defense.so"), &rogue(&[]));
    }
    class.json("compete --move-time 50ms");
    assert_eq!(
        work(&class.json("compete --move-time 50ms --retry-forfeits")),
        [6, 6]
    );
    assert_eq!(work(&class.json("compete --move-time 50ms")), [0, 12]);
}

#[test]
fn yardsticks_are_ranked_and_named_opponents_are_not() {
    let class = class_of(3);
    let with = class.json("compete --with house,house-medium --rounds 5 --seed 1");
    assert_eq!(
        (
            rows(&with).len(),
            &rows(&with)[4]["name"],
            &rows(&with)[4]["house"]
        ),
        (5, &json!("house"), &json!(true))
    );
    let against = class.json("compete --forget with --against house,s2 --rounds 5");
    assert_eq!((rows(&against).len(), work(&against)), (2, [0, 40]));
    class
        .run("compete --with huose")
        .fails(2, "Choose from house, house-medium and house-hard");
    class
        .run("compete --exclude s11")
        .fails(2, "Did you mean s1?");
    let other = Class::new();
    other.run("compete").fails(1, "nobody to rank");
    other.add("annWolf.so", &example("beavisWolf"));
    other.run("compete").fails(1, "add --game critters.");
}

#[test]
fn a_student_with_one_broken_half_still_gets_credit_for_the_other() {
    let class = class_of(3);
    class
        .enrol("-half", "lookahead")
        .write("-halfDefense.so", "");
    let document = class.json("compete --rounds 10 --seed 1");
    let (half, plain) = (row(&document, "-half"), row(&document, "s0"));
    assert_eq!(
        (&half["rank"], &half["wins"], &half["rank_interval"]),
        (&json!(4), &json!(0), &json!([4, 4]))
    );
    assert!(half["offense"]["value"].as_f64() > plain["offense"]["value"].as_f64());
    let [low, high] = [0, 1].map(|end| plain["win_rate"]["interval"][end].as_f64().unwrap());
    assert!((low..high).contains(&(plain["wins"].as_f64().unwrap() / 30.0)));

    assert_eq!(
        serde_json::from_str::<Value>(&class.read("results/standings.json")).unwrap()["standings"],
        document["standings"]
    );
    let csv = class.read("results/standings.csv");
    assert!(
        csv.lines()
            .last()
            .unwrap()
            .starts_with("4,'-half,0,0,30,30,"),
        "{csv}"
    );
    class
        .run(printed_command(
            document["forfeits"][0]["command"].as_str().unwrap(),
            "",
        ))
        .ok();
}

#[test]
fn one_match_up_settles_no_rank() {
    let document = class_of(1).json("compete --with house --seed 1");
    assert_eq!(rows(&document)[0]["wins"], 1);
    assert!(
        rows(&document)
            .iter()
            .all(|row| row["rank_interval"] == json!([1, 2])),
        "{document}"
    );
}

#[test]
fn a_playoff_gives_byes_to_the_top_seeds_and_draws_to_the_higher_seed() {
    let class = Class::new();
    class.enrol("ace", "lookahead");
    ["b", "c", "d", "e", "f"]
        .iter()
        .for_each(|name| _ = class.add(&format!("{name}.so"), &rogue(&[])));
    let document = class.json("compete --playoff 5 --with house --steps 30 --seed 1");
    let playoff = &document["playoff"];
    assert_eq!(
        (
            &playoff["champion"],
            playoff["seeds"].as_array().unwrap().len()
        ),
        (&json!("ace"), 5)
    );
    let seed = |number: usize| &playoff["seeds"][number - 1];
    let first: Vec<&Value> = playoff["stages"][0]
        .as_array()
        .unwrap()
        .iter()
        .map(|tie| &tie["players"])
        .collect();
    assert_eq!(
        first,
        [
            &json!([seed(1)]),
            &json!([seed(4), seed(5)]),
            &json!([seed(2)]),
            &json!([seed(3)])
        ]
    );
    let level = &playoff["stages"][0][1];
    assert_eq!(
        (
            &level["winner"],
            &level["by_seed"],
            level["commands"].as_array().unwrap().len()
        ),
        (seed(4), &json!(true), 5)
    );
    assert_eq!(
        work(&class.json("compete --playoff 5 --with house --steps 30")),
        [0, work(&document)[0]]
    );
}

#[test]
fn show_settles_a_dispute() {
    let class = class_of(2);
    let source = "fn main() { let x: u8 = \"no\"; }";
    class.write("annDefense.rs", source).add(
        "annOffense.so",
        &rogue(&[(
            "in a move",
            "println!(\"call {}\", self.calls); if third { nap(30); }",
        )]),
    );
    class.json("compete --seed 1");
    let out = class.run("show ANN").ok().out;
    for words in [
        &blake3::hash(source.as_bytes()).to_string(),
        "annDefense.rs, last changed 20",
        "error[E0308]",
        "Slowest moves",
        "Against: everyone",
    ] {
        assert_has(&out, words);
    }
    assert_eq!(class.json("show ann")["slowest"][0]["step"], 3);
    assert_has(
        &class
            .run("show ann --against s1 --record game.json")
            .ok()
            .out,
        "[ann Offense, step 2] call 2",
    );
    assert_eq!(
        class.json("replay game.json")["rounds"][0]["games"],
        class.json("show ann --against s1")["details"][0]["games"]
    );
    class.run("show anne").fails(2, "Did you mean ann?");
    class
        .run("show ann --out nowhere")
        .fails(1, "Run host compete first");
}
