//! The shortest commands give grades that hold no luck which nobody chose, and that stay.

use crate::competition::remembering::{class, each};
use crate::support::{Class, assert_has, changed, example, graded, printed_command, rogue};
use serde_json::{Value, json};
use std::fs;

#[test]
fn a_bare_compete_settles_the_scores_and_a_bare_shard_is_not_graded() {
    let class = class();
    class.run("compete --shard 1/1").ok();
    let merged = class.json("merge results");
    assert_eq!(
        (&merged["rounds"], &merged["settled"]),
        (&json!(1), &json!(false))
    );
    class.run("freeze").fails(1, "not settled");
    let refusal = class.run("grade").fails(1, "not settled").err;
    assert_has(&refusal, " more: host compete");
    assert_eq!(
        printed_command(&refusal, "To settle"),
        "compete --game fire --precision 2"
    );
    assert!(!class.path("grades").exists());
    class.run("grade --draft").ok();

    let run = class.json("compete --isolation thread --exclude bob");
    assert_eq!(run["settled"], true);
    assert!(run["precision"].as_f64().unwrap() <= 2.0 && run["rounds"].as_u64().unwrap() > 1);
    class.run("grade").fails(1, "--allow-unconfined");
    class.run("grade --allow-unconfined").ok();
}

#[test]
fn a_class_in_which_nobody_ever_wins_is_soon_settled() {
    let class = Class::new().verbatim();
    class.enrol("ann", "beavis").enrol("bob", "beavis");
    let run = class.json("compete --steps 5");
    assert_eq!(
        (&run["rounds"], &run["settled"]),
        (&json!(20), &json!(true))
    );
}

#[test]
fn a_trials_length_does_not_become_the_finals() {
    let class = class();
    class.write("matchbox.toml", "steps = 12\n[compete]\nrounds = 4\n");
    let rounds = |command| class.json(command)["rounds"].clone();
    assert_eq!(rounds("compete --rounds 1"), 1);
    assert_eq!(rounds("compete --exclude cat"), 1);
    class.add("plugins/dan.so", &graded(60));
    assert_eq!(rounds("compete"), 4);
    assert_eq!(rounds("compete --rounds 2"), 2);
    class.run("grade").ok();
    class.add("plugins/eve.so", &graded(60));
    assert_eq!(rounds("compete"), 2);
}

#[test]
fn grading_and_a_students_check_play_the_same_games() {
    let slips = "if rng.below(5000) == 0 { return Some(PyroMove::new(9, 9, false)); }";
    let class = Class::new();
    class
        .add("ann.so", &rogue(&[("the Pyromaniac's move", slips)]))
        .enrol("bob", "beavis");
    let checked = class.run("check ann --game fire --json").json();
    let failed = checked["checks"].as_array().unwrap().iter();
    let failed = Vec::from_iter(failed.filter(|check| check["passed"] == false));
    for seed in 1..=3 {
        class
            .run(&format!("compete --seed {seed} --out {seed}"))
            .ok();
        let graded = class.json(&format!("grade --out {seed} --grades g{seed}"));
        let correctness = if failed.is_empty() { 100.0 } else { 62.5 };
        assert_eq!(graded["students"][0]["parts"]["correctness"], correctness);
        let note = class.read(&format!("g{seed}/feedback/ann.txt"));
        failed
            .iter()
            .for_each(|check| assert_has(&note, check["message"].as_str().unwrap()));
    }
}

#[test]
fn rank_and_grade_go_by_one_measure() {
    for (file, draw) in [("", 0.0), ("[grade]\ndraw = 1", 1.0)] {
        let class = class();
        class.write("matchbox.toml", format!("steps = 6\n{file}"));
        let standings = class.json("compete --seed 1 --rounds 30")["standings"].clone();
        let rows = standings.as_array().unwrap();
        assert!(rows.iter().all(|row| row["draws"] != 0));
        let points =
            |row: &Value| row["wins"].as_f64().unwrap() + draw * row["draws"].as_f64().unwrap();
        assert!(rows.is_sorted_by(|a, b| points(a) >= points(b)));
        for student in class.json("grade --weights game=1")["students"]
            .as_array()
            .unwrap()
        {
            let row = rows
                .iter()
                .find(|row| row["name"] == student["user"])
                .unwrap();
            let expected = 100.0 * points(row) / points(&rows[0]);
            assert!((student["grade"].as_f64().unwrap() - expected).abs() < 0.006);
        }
    }
}

#[test]
fn an_unchanged_starter_is_left_blank() {
    let class = Class::new();
    for name in ["ann", "bob"] {
        class.run(&format!("new {name}")).ok();
        for role in ["Offense", "Defense"] {
            let starter = class.read(&format!("{name}/{name}{role}.rs"));
            class.write(
                &format!("{name}{role}.rs"),
                format!("// by {name}\r\n{starter}"),
            );
        }
    }
    class.write("bobOffense.rs", example("beavisOffense"));
    class.run("compete --steps 5").ok();
    let graded = class.json("grade --weights correctness=1");
    assert_eq!(each(&graded, "grade"), json!([null, 100.0]));
    assert_eq!(
        each(&graded, "notes")[0],
        json!(["handed in the starter unchanged"])
    );
}

#[test]
fn a_new_version_plays_new_forests_and_the_run_equals_a_fresh_one() {
    let class = class();
    let seeds = |name| {
        let bouts = class.json(&format!("show {name}"))["bouts"].clone();
        Vec::from_iter(
            bouts
                .as_array()
                .unwrap()
                .iter()
                .map(|bout| bout["seed"].clone()),
        )
    };
    class.run("compete --seed 1 --rounds 2").ok();
    let published = seeds("cat");
    class
        .add("download/cat_LATE_3_13_cat.so", &graded(60))
        .run("import download")
        .ok();
    let run = class.json("compete --rounds 2");
    assert_eq!(
        (&run["games_played"], &run["games_reused"]),
        (&json!(8), &json!(4))
    );
    assert!(seeds("cat").iter().all(|seed| !published.contains(seed)));
    assert_eq!(
        class.json("compete --seed 1 --rounds 2 --out fresh")["standings"],
        run["standings"]
    );
}

#[test]
fn a_draft_changes_nothing_and_a_grading_freezes_the_run() {
    let class = class();
    class.write("export.csv", "username,Fire\nann,\nbob,\ncat,\n");
    class.run("compete --rounds 3").ok();
    let draft = class.json("grade --draft --gradebook export.csv --column Fire");
    assert!(class.path("grades/draft/feedback/ann.txt").exists());
    for file in [
        "grades.csv",
        "upload.csv",
        "draft/upload.csv",
        "draft/gradebook.csv",
    ] {
        assert!(!class.path(&format!("grades/{file}")).exists(), "{file}");
    }
    assert_eq!(class.json("show")["frozen"], false);

    let posted = class.json("grade --gradebook export.csv --column Fire");
    assert_eq!(posted["students"], draft["students"]);
    class.add("plugins/dan.so", &graded(100));
    assert_eq!(class.json("compete")["frozen"], true);
    let later = class.json("grade");
    assert_eq!(
        later["students"].as_array().unwrap()[..3],
        posted["students"].as_array().unwrap()[..]
    );
}

#[test]
fn a_field_that_most_of_the_class_has_left_behind_offers_both_ways_on() {
    for way in ["If no grade has been posted", "If grades have been posted"] {
        let class = class();
        class.write("matchbox.toml", "steps = 12\n[compete]\nrounds = 2\n");
        class.run("compete").ok();
        class.run("grade").ok();
        class
            .add("plugins/dan.so", &graded(60))
            .add("plugins/eve.so", &graded(60));
        let refusal = class
            .run("compete")
            .fails(1, "frozen with 3 students, and 2 have")
            .err;
        class.run(printed_command(&refusal, way)).ok();
        let run = class.add("plugins/fay.so", &graded(60)).json("compete");
        assert_eq!(run["standings"].as_array().unwrap().len(), 6);
        assert_eq!(run["frozen"], way == "If grades have been posted");
    }
}

#[test]
fn a_replaced_grading_is_kept_and_each_change_has_its_cause() {
    let class = class();
    class.write("m.csv", "user,style/10\nann,5\nbob,10\ncat,7\n");
    class.run("compete --rounds 1").ok();
    class
        .run("grade --marks m.csv --weights correctness=1,marks=1")
        .ok();
    let (table, note) = (
        class.read("grades/grades.csv"),
        class.read("grades/feedback/cat.txt"),
    );
    class.run("grade").ok();
    assert!(!class.path("grades/earlier").exists());

    class.write("m.csv", changed(&class.read("m.csv"), "ann,5", "ann,6"));
    class.run("compete --exclude cat").ok();
    let expected = json!([
        {"user": "ann", "from": 75.0, "to": 80.0, "cause": "style from 50% to 60%"},
        {"user": "bob", "from": 100.0, "to": 90.0, "cause": "late penalty from 0 to 10"},
        {"user": "cat", "from": 85.0, "to": null, "cause": "did not play in this competition"},
    ]);
    assert_eq!(
        class.json("grade --late-penalty 10 --waive-late ann")["changed"],
        expected
    );
    assert_eq!(class.read("grades/earlier/001-fire/grades.csv"), table);
    assert_eq!(class.read("grades/earlier/001-fire/feedback/cat.txt"), note);
    assert!(!class.path("grades/feedback/cat.txt").exists());
}

#[test]
fn dropping_old_runs_keeps_the_games_that_were_graded() {
    let class = class();
    class.run("compete --seed 1 --rounds 2").ok();
    class.run("grade").ok();
    class.run("freeze --undo").ok();
    class.run("compete --seed 2").ok();
    class.run("compete --seed 3 --drop-old-runs").ok();
    assert_eq!(class.json("compete --seed 1")["games_played"], 0);
    assert_eq!(class.json("compete --seed 2")["games_played"], 12);
}

#[test]
fn the_first_grading_asks_about_a_leader_who_is_not_on_the_roster() {
    for leaves in [true, false] {
        let class = class();
        class.write("roster.csv", "username\nbob\ncat\n");
        assert_eq!(
            class.json("compete --seed 1 --rounds 20")["standings"][0]["name"],
            "ann"
        );
        let refusal = class
            .run("grade --roster roster.csv")
            .fails(1, "that of ann, who is not in roster.csv");
        assert_eq!(class.json("show")["frozen"], false);
        if leaves {
            class
                .run(printed_command(&refusal.err, "left the course"))
                .ok();
        } else {
            class.run("grade --roster roster.csv --allow-unlisted").ok();
        }
        let graded = class.json("grade --roster roster.csv");
        assert_eq!(graded["students"][1]["parts"]["game"] == 100.0, leaves);
    }
}

#[test]
fn another_section_is_refused_until_it_has_folders_of_its_own() {
    let class = class();
    class.run("compete --rounds 1").ok();
    class.run("grade").ok();
    let own = || ["grades/grades.csv", "results/site/index.html"].map(|file| class.read(file));
    let before = own();
    class
        .add("b/dan.so", &graded(100))
        .add("b/eve.so", &graded(20));
    for command in ["compete --dir b --rounds 1", "grade --dir b"] {
        assert_has(&class.run(command).fails(2, "--out").err, "--grades");
    }
    class.run("compete --dir b --rounds 1 --out b-results").ok();
    class.run("grade --out b-results").fails(2, "--grades");
    class.run("grade --out b-results --grades b-grades").ok();
    assert_eq!(class.json("compete --out b-results")["games_played"], 0);
    assert_eq!(
        each(&class.json("grade --out b-results"), "user"),
        json!(["dan", "eve"])
    );
    assert_eq!(own(), before);
}

#[test]
fn a_copied_course_is_a_course_of_its_own() {
    let (class, copy) = (class(), Class::new().verbatim());
    class.write("m.csv", "user,style/10\nann,5\nbob,5\ncat,5\n");
    class
        .run(&format!(
            "compete --rounds 1 --dir {}",
            class.path("plugins").display()
        ))
        .ok();
    class
        .run(&format!(
            "grade --weights marks=1 --late-penalty 50 --marks {}",
            class.path("m.csv").display()
        ))
        .ok();
    copy.copy_from(&class.path(""));
    copy.write("m.csv", "user,style/10\nann,8\nbob,8\ncat,8\n");
    fs::remove_file(copy.path("plugins/submissions.json")).unwrap();
    assert_eq!(copy.json("compete")["games_played"], 0);
    assert_eq!(
        each(&copy.json("grade"), "grade"),
        json!([80.0, 80.0, 80.0])
    );
    assert_eq!(class.json("grade")["changed"], json!([]));
}

#[test]
fn compete_leads_with_the_standings_and_ends_with_the_next_step() {
    let told = class().run("compete --rounds 1").ok().out;
    assert!(
        told.starts_with("Standings") && told.ends_with("Next: host grade --game fire\n"),
        "{told}"
    );
    assert_eq!(told.lines().count(), 3 + 7, "{told}");
}
