//! `host grade --gradescope`, and the autograder that the docs give.

use crate::guides::{blocks, shell, shell_command};
use crate::seats::lacking_machines::{LANDLOCK, SECCOMP, deny};
use crate::submissions::cache::student;
use crate::support::{Class, Ran, assert_has, changed, example, printed_command, scratch};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

fn graded(class: &Class, flags: &str) -> Value {
    class
        .run(&format!(
            "grade --gradescope out/results.json --dir in {flags}"
        ))
        .ok();
    serde_json::from_str(&class.read("out/results.json")).unwrap()
}

/// The docs' two scripts, for the class's folder and its cache, less what installs software.
fn write_autograder(class: &Class, cache: &Path) {
    let scripts = blocks("gradescope", "bash");
    let [setup, run] = &scripts[..] else {
        panic!("{scripts:?}")
    };
    let installs = ["apt-get", "curl", "cargo install", "export RUSTUP_HOME"];
    for (name, script) in [("setup.sh", setup), ("run_autograder", run)] {
        assert!(!script.contains("--allow") && !script.contains("--seed"));
        shell(class.write("whole.sh", script), "bash -n whole.sh");
        let lines = script.split_inclusive('\n');
        let kept = lines.filter(|line| !installs.iter().any(|start| line.starts_with(start)));
        let script = String::from_iter(kept)
            .replace("/autograder", &class.path("autograder").to_string_lossy())
            .replace("/var/cache/matchbox", &cache.to_string_lossy());
        class.write(&format!("autograder/source/{name}"), script);
    }
}

fn script(class: &Class, name: &str) -> Command {
    shell_command(class, &format!("bash autograder/source/{name}"))
}

fn results(class: &Class) -> Value {
    serde_json::from_str(&class.read("autograder/results/results.json")).unwrap()
}

#[track_caller]
fn assert_no_score(results: &Value, words: &str) {
    assert_has(results["output"].as_str().unwrap(), words);
    assert_eq!((results.get("score"), results.get("tests")), (None, None));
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
    write_autograder(&class, &scratch().join("cache"));
    Ran::of(&mut script(&class, "setup.sh")).ok();
    assert!(!class.path("autograder/results/results.json").exists());
    Ran::of(&mut script(&class, "run_autograder")).ok();
    let results = results(&class);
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
}

#[test]
fn a_failure_of_the_host_records_no_score() {
    let class = Class::new();
    class.write(
        "autograder/submission/annOffense.rs",
        example("beavisOffense"),
    );
    write_autograder(&class, Path::new("/dev/null/cache"));
    Ran::of(&mut script(&class, "run_autograder")).fails(1, "cannot keep builds");
    assert_no_score(&results(&class), "The cause: cannot keep builds");

    write_autograder(&class, &scratch().join("cache"));
    class.write("autograder/source/matchbox.toml", "isolation = 'thread'");
    Ran::of(&mut script(&class, "run_autograder")).fails(2, "--allow-unconfined");
    assert_no_score(&results(&class), "--isolation thread");

    let run = class.read("autograder/source/run_autograder");
    class.write("autograder/source/matchbox.toml", "").write(
        "autograder/source/hurried",
        changed(&run, "timeout 570", "timeout 0.001"),
    );
    assert_eq!(Ran::of(&mut script(&class, "hurried")).status, Some(124));
    assert_no_score(&results(&class), "did not finish");
}

#[test]
fn a_container_that_cannot_confine_plugins_fails_at_setup() {
    let class = Class::new();
    write_autograder(&class, &scratch().join("cache"));
    let mut setup = script(&class, "setup.sh");
    Ran::of(deny(&mut setup, SECCOMP, libc::ENOSYS)).fails(1, "lacks confinement of plugins");
}

#[test]
#[ignore = "needs root, to build as another user"]
fn without_landlock_a_submission_is_graded_and_cannot_read_the_courses_files() {
    let class = student();
    // As in a container: Rust lies where every user can run it.
    shell(
        &class,
        "chmod 755 .; mkdir rust; from=$(rustc --print sysroot); cp -al $from/{bin,lib} rust || cp -a $from/{bin,lib} rust",
    );
    write_autograder(&class, &class.path("cache"));
    class.write("autograder/source/solution.rs", "the secret");
    let solution = class.path("autograder/source/solution.rs");
    class
        .write(
            "autograder/submission/annOffense.rs",
            format!("compile_error!(include_str!({solution:?}));"),
        )
        .write(
            "autograder/submission/annDefense.rs",
            example("beavisDefense"),
        );
    let run = class.read("autograder/source/run_autograder");
    class
        .write(
            "autograder/source/left-open",
            changed(&run, "chmod 700", "chmod 755"),
        )
        .write(
            "autograder/source/unconfined",
            changed(&run, "--jobs 1", "--allow-unconfined"),
        );
    let run = |name: &str| {
        let script =
            format!("LD_LIBRARY_PATH= PATH=$PWD/rust/bin:$PATH bash autograder/source/{name}");
        Ran::of(deny(
            &mut shell_command(&class, &script),
            LANDLOCK,
            libc::ENOSYS,
        ))
    };
    shell(&class, "chmod 700 cache rust");
    run("setup.sh").fails(1, "RUSTUP_HOME");
    shell(&class, "chmod 755 rust");
    run("setup.sh").ok();

    run("left-open").fails(1, "close it with chmod 700");
    assert_no_score(&results(&class), "lacks Landlock");

    run("run_autograder").ok();
    let graded = results(&class);
    assert!(!graded.to_string().contains("the secret"), "{graded}");
    assert_has(&graded["tests"][0].to_string(), "Permission denied");
    assert_eq!(graded["tests"][1]["status"], "passed");

    // Without the guard, the same source gets at it.
    run("unconfined").ok();
    assert_has(&results(&class).to_string(), "the secret");
}

#[test]
fn the_games_are_new_each_time_and_their_seed_is_hidden_unless_one_is_given() {
    let class = Class::new();
    class.enrol("in/ann", "beavis");
    let figures = |results: &Value| [0, 1].map(|at| results["leaderboard"][at]["value"].as_f64());
    let drawn = [(); 5].map(|()| graded(&class, "--steps 30"));
    // Two seeds seldom give the same figures, and five as good as never.
    assert!(drawn.iter().any(|one| figures(one) != figures(&drawn[0])));
    assert!(!drawn[0].to_string().contains("seed"), "{}", drawn[0]);

    let chosen = graded(&class, "--steps 30 --seed 7 --draw 0.5");
    let command = printed_command(chosen["tests"][2]["output"].as_str().unwrap(), "again");
    assert_has(command, "--seed 7");
    let played = &class.json(&format!("{command} --dir in"))["summary"];
    let wins = played["wins"][0].as_f64().unwrap();
    assert_eq!(
        chosen["leaderboard"][0],
        json!({"name": "Wins", "value": wins, "order": "desc"})
    );
    assert_eq!(
        chosen["tests"][2]["score"],
        wins + played["draws"].as_f64().unwrap() / 2.0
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
fn a_wolf_is_measured_against_the_houses_and_alike_for_one_seed() {
    let class = Class::new();
    class.add("in/annWolf.so", &example("beavisWolf"));
    let flags = "--game critters --steps 40 --rounds 2 --seed 1";
    let (first, second) = (graded(&class, flags), graded(&class, flags));
    assert_eq!(
        (&first["score"], &first["leaderboard"]),
        (&second["score"], &second["leaderboard"])
    );
    assert!(first["leaderboard"][0]["value"].as_f64().unwrap() > 0.0);
    assert_eq!(first["tests"][0]["status"], "failed");
    assert_eq!(first["tests"][4]["score"], 10.0);
}
