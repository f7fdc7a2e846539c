//! A flag holds until it is typed otherwise, changed in `matchbox.toml`, or forgotten.

use crate::support::{Class, assert_has, graded};
use serde_json::{Value, json};

/// Three students of falling skill in `plugins/`, all of them late. Games are short.
pub fn class() -> Class {
    let class = Class::new().verbatim();
    class.write("matchbox.toml", "[fire]\nsteps = 12\n");
    for (number, name, skill) in [(1, "ann", 100), (2, "bob", 60), (3, "cat", 20)] {
        class.add(
            &format!("download/{name}_LATE_{number}_1{number}_{name}.so"),
            &graded(skill),
        );
    }
    class.run("import download").ok();
    class
}

/// One field of every student's row.
pub fn each(graded: &Value, field: &str) -> Value {
    let students = graded["students"].as_array().unwrap().iter();
    students.map(|one| one[field].clone()).collect()
}

fn choice(class: &Class, flag: &str) -> Value {
    class.json("show")["choices"][flag].clone()
}

#[test]
fn bare_commands_repeat_the_grades_and_say_what_they_remember() {
    let class = class();
    class.write("m.csv", "user,style/10\nann,5\nbob,10\ncat,7\n");
    class.run("compete --rounds 15 --density 0.7").ok();
    let posted = class.json("grade --marks m.csv --late-penalty 10");
    class.run("import download").ok();
    let rerun = class.run("compete --json").ok();
    assert_has(&rerun.err, "Remembered: --density 0.7 --rounds 15 ");
    assert_eq!(
        (&rerun.json()["rounds"], &rerun.json()["games_played"]),
        (&json!(15), &json!(0))
    );
    let again = class.run("grade --json").ok();
    assert_has(&again.err, "Remembered: --late-penalty 10 --marks m.csv ");
    assert_eq!(again.json()["students"], posted["students"]);
    assert_eq!(
        choice(&class, "late-penalty"),
        json!({"value": "10", "from": "typed"})
    );
    assert_eq!(
        choice(&class, "steps"),
        json!({"value": "12", "from": "matchbox.toml"})
    );
    assert_has(
        &class.run("show").ok().out,
        "grade --late-penalty 10 --marks m.csv  (typed)",
    );
}

#[test]
fn waivers_and_exclusions_add_up_until_they_are_forgotten() {
    let class = class();
    class.write(
        "matchbox.toml",
        "steps = 12\n[grade]\nwaive-late = ['cat']\n",
    );
    class.run("compete --rounds 1").ok();
    class
        .run("grade --weights correctness=1 --late-penalty 10 --waive-late ann")
        .ok();
    let grades = |command| each(&class.json(command), "grade");
    assert_eq!(
        grades("grade --waive-late bob"),
        json!([100.0, 100.0, 100.0])
    );
    assert_eq!(
        grades("grade --forget waive-late --waive-late bob"),
        json!([90.0, 100.0, 100.0])
    );
    class
        .run("grade --forget waive-lat")
        .fails(2, "Did you mean waive-late?");

    let players = |command| class.json(command)["standings"].as_array().unwrap().len();
    assert_eq!(players("compete --exclude ann"), 2);
    assert_eq!(
        players("compete --out other --rounds 1 --with house --exclude bob"),
        3
    );
    assert_eq!(players("compete --out other --exclude cat"), 2);
    assert_eq!(
        players("compete --out other --forget exclude --rounds 1"),
        4
    );

    // Someone who was excluded, or given an extension, need not stay in the folder.
    for file in [
        "annOffense.so",
        "annDefense.so",
        "bobOffense.so",
        "bobDefense.so",
        "submissions.json",
    ] {
        std::fs::remove_file(class.path(&format!("plugins/{file}"))).unwrap();
    }
    class.add("plugins/dan.so", &graded(60));
    assert_eq!(players("compete"), 2);
    assert_eq!(grades("grade"), json!([100.0, 100.0]));
}

#[test]
fn a_typed_choice_holds_over_the_file_until_the_file_changes_it() {
    let class = class();
    let file =
        |steps, penalty| format!("[fire]\nsteps = {steps}\n[grade]\nlate-penalty = {penalty}\n");
    class.write("matchbox.toml", file(12, 10));
    class.run("compete --rounds 1 --steps 5").ok();
    assert_eq!(class.json("compete")["games_played"], 0);
    class.write("matchbox.toml", file(7, 10));
    assert_has(
        class.json("compete")["command"].as_str().unwrap(),
        "--steps 7",
    );

    class
        .run("grade --weights correctness=1 --late-penalty 20")
        .ok();
    assert_eq!(each(&class.json("grade"), "grade")[0], 80.0);
    class.write("matchbox.toml", file(7, 30));
    assert_eq!(each(&class.json("grade"), "grade")[0], 70.0);
    assert_eq!(choice(&class, "late-penalty")["from"], "matchbox.toml");
}

#[test]
fn flags_of_one_call_and_of_a_refused_one_are_not_kept() {
    let class = class();
    class
        .run("compete --rounds 1 --no-site --jobs 1 --isolation thread --new-seed")
        .ok();
    class.run("compete --exclude nobody").fails(2, "nobody");
    let run = class.json("compete");
    assert!(!run["command"].as_str().unwrap().contains("thread"));
    assert!(class.path("results/site/index.html").exists());
    class
        .run("grade --late-penalty 50 --marks missing.csv")
        .fails(1, "missing.csv");
    class.run("grade --draft --late-penalty 50").ok();
    let choices = class.json("show")["choices"].clone();
    assert_eq!(
        Vec::from_iter(choices.as_object().unwrap().keys()),
        ["steps", "rounds"]
    );
}

#[test]
fn an_imports_deadline_and_teams_hold_for_their_own_game() {
    let class = Class::new();
    let hand_in = |folder: &str, name: &str, role: &str| {
        class.write(
            &format!("{folder}/HW_{name}_attempt_2026-03-02-10-00-00_{role}.rs"),
            folder,
        );
    };
    hand_in("fire", "ann", "Offense");
    hand_in("more", "cat", "Offense");
    hand_in("wolves", "ann", "Wolf");
    class.write("teams.csv", "team,username\nred,ann\nred,bob\n");
    let first = |command: &str| {
        let student = &class.json(command)["students"][0];
        (
            student["user"].as_str().unwrap().to_owned(),
            student["late"] == true,
        )
    };
    assert_eq!(
        first("import fire --due 2026-03-01 --teams teams.csv"),
        ("red".into(), true)
    );
    assert_eq!(first("import wolves"), ("ann".into(), false));
    assert_has(
        &class.run("import more").ok().err,
        "Remembered: --due 2026-03-01 --teams teams.csv ",
    );
    assert_eq!(first("import more"), ("cat".into(), true));
    assert_eq!(first("import fire --forget teams"), ("ann".into(), true));
}

#[test]
fn the_file_beside_the_plugins_is_read_and_two_that_disagree_are_refused() {
    let class = class();
    let command = |flags| class.json(&format!("compete --rounds 1 {flags}"))["command"].clone();
    assert_has(command("").as_str().unwrap(), "--steps 12");
    class.write("plugins/matchbox.toml", "# the same\n[fire]\nsteps=12");
    assert_has(command("").as_str().unwrap(), "--steps 12");
    class.write("plugins/matchbox.toml", "[fire]\nsteps = 13");
    for command in ["compete", "grade", "play ann bob"] {
        class
            .run(command)
            .fails(2, "plugins/matchbox.toml and matchbox.toml disagree");
    }
}

#[test]
fn a_misspelt_forest_is_not_blamed_on_the_density() {
    let class = class();
    class.write("matchbox.toml", "[fire]\nforest = 'randm'\ndensity = 0.6\n");
    class.run("compete").fails(
        2,
        "forest = randm: there is no such file or forest. Did you mean random?",
    );
}

#[test]
fn a_damaged_or_newer_file_stops_the_command_and_is_left_alone() {
    let class = class();
    class.run("compete --rounds 1").ok();
    class.run("grade").ok();
    for file in [
        "results/assignment.json",
        "grades/graded.json",
        "plugins/submissions.json",
    ] {
        let whole = class.read(file);
        for (text, words) in [
            (&whole[..whole.len() / 2], "is damaged"),
            ("{\"version\": 99}", "newer Matchbox"),
        ] {
            assert_has(
                &class.write(file, text).run("grade").fails(1, words).err,
                file,
            );
            assert_eq!(class.read(file), text);
        }
        class.write(file, whole);
    }
    class.write("grades/checks/ann.json", "{");
    assert_eq!(class.json("grade")["changed"], json!([]));
}
