//! `host grade --gradescope`, and the autograder that the docs give.

use crate::guides::{blocks, shell};
use crate::support::{Class, assert_has, changed, example};
use serde_json::{Value, json};

fn graded(class: &Class, flags: &str) -> Value {
    class
        .run(&format!(
            "grade --gradescope out/results.json --dir in {flags}"
        ))
        .ok();
    serde_json::from_str(&class.read("out/results.json")).unwrap()
}

#[test]
fn the_autograder_in_the_docs_grades_a_submission_by_the_courses_rules() {
    let class = Class::new();
    class
        .write(
            "autograder/submission/hw3/annOffense.rs",
            example("beavisOffense"),
        )
        .add(
            "autograder/submission/hw3/annDefense.so",
            &example("beavisDefense"),
        )
        .write("autograder/submission/matchbox.toml", "steps = 1")
        .write("autograder/source/matchbox.toml", "steps = 30");
    let scripts = blocks("gradescope", "bash");
    let [setup, run] = &scripts[..] else {
        panic!("{scripts:?}")
    };
    class.write("setup.sh", setup);
    shell(&class, "bash -n setup.sh");
    // The script finds Cargo in a place that only Gradescope's machine has.
    let run = run.replace("source /root/.cargo/env\n", "");
    let run = run.replace("/autograder", &class.path("autograder").to_string_lossy());
    let results_of = |script: &str| -> Value {
        shell(&class, script);
        serde_json::from_str(&class.read("autograder/results/results.json")).unwrap()
    };
    let killed = results_of(&changed(&run, "timeout 570", "timeout 0.001"));
    assert_has(killed["output"].as_str().unwrap(), "did not finish");
    let failed = results_of(&format!("MATCHBOX_CACHE=/dev/null/cache\n{run}"));
    assert_has(
        failed["output"].as_str().unwrap(),
        "The cause: cannot keep builds",
    );
    assert_eq!(
        (&killed["score"], &failed["score"]),
        (&json!(0), &json!(0.0))
    );

    let results = results_of(&run);
    let tests = results["tests"].as_array().unwrap();
    let sum = |key: &str| {
        tests
            .iter()
            .map(|test| test[key].as_f64().unwrap())
            .sum::<f64>()
    };
    assert_eq!(sum("max_score"), 100.0);
    assert!((sum("score") - results["score"].as_f64().unwrap()).abs() < 0.02);
    assert!(
        tests.iter().all(|test| test["status"] == "passed"),
        "{results}"
    );
    assert_eq!(results["output_format"], "text");
    assert_has(tests[2]["output"].as_str().unwrap(), "--steps 30");

    let played = class
        .json("play ann house --dir autograder/submission/hw3 --steps 30 --seed 1 --rounds 50");
    let wins = played["summary"]["wins"][0].as_f64().unwrap();
    assert_eq!(
        results["leaderboard"][0],
        json!({"name": "Wins", "value": wins, "order": "desc"})
    );
    assert_eq!(
        tests[2]["score"],
        wins + played["summary"]["draws"].as_f64().unwrap() / 2.0
    );
}

#[test]
fn a_students_fault_is_a_score_and_not_an_error() {
    let class = Class::new();
    class.write("in/essay.pdf", "");
    let results = graded(&class, "");
    assert_eq!(results["score"], 0.0);
    assert_has(results["output"].as_str().unwrap(), "No strategy was found");

    class.write("in/Offense.rs", "fn oops( {");
    class.add("in/Defense.so", &example("beavisDefense"));
    let results = graded(&class, "--steps 5 --rounds 2 --points 20");
    assert_eq!(results["score"], 5.0);
    assert_has(
        results["tests"][0]["output"].as_str().unwrap(),
        "unclosed delimiter",
    );
    assert_eq!(results["tests"][2]["status"], "failed");

    class
        .write("in/annOffense.rs", "")
        .write("in/boOffense.rs", "");
    assert_has(
        graded(&class, "")["output"].as_str().unwrap(),
        "named for ann and bo",
    );
}

#[test]
fn a_wolf_is_measured_against_the_houses_and_always_alike() {
    let class = Class::new();
    class.add("in/annWolf.so", &example("beavisWolf"));
    let flags = "--game critters --steps 40 --rounds 2";
    let (first, second) = (graded(&class, flags), graded(&class, flags));
    assert_eq!(
        (&first["score"], &first["leaderboard"]),
        (&second["score"], &second["leaderboard"])
    );
    assert!(first["leaderboard"][0]["value"].as_f64().unwrap() > 0.0);
    assert_eq!(first["tests"][0]["status"], "failed");
    assert_eq!(first["tests"][4]["score"], 10.0);
}
