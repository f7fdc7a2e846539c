//! One course file, an anonymous site that stays so, and two games in one gradebook.

use crate::support::{Class, assert_has, example};
use serde_json::json;
use std::fs;

const RULES: &str =
    "[fire]\nsteps = 20\n[critters]\nsteps = 30\ncount = 5\nwidth = 12\nheight = 12\n";

fn class(flags: &str) -> Class {
    let class = Class::new().verbatim();
    class.write("plugins/matchbox.toml", format!("{RULES}{flags}"));
    for name in ["abigail", "bernard"] {
        class.enrol(&format!("plugins/{name}"), "beavis");
        class.add(&format!("plugins/{name}Wolf.so"), &example("beavisWolf"));
    }
    class
}

fn shows_names(class: &Class, out: &str) -> bool {
    class
        .read(&format!("{out}/site/index.html"))
        .contains("abigail")
}

#[test]
fn the_file_holds_the_flags_and_a_flag_overrides_it() {
    let class = class(
        "[compete]\nrounds = 3\nwith = ['house']\nno_site = true\n[compete.critters]\nrounds = 2\n[grade]\npoints = 20\nby-role = true\nweights = { correctness = 1, game = 3 }",
    );
    let run = class.json("compete");
    assert_eq!(
        (&run["rounds"], run["standings"].as_array().unwrap().len()),
        (&json!(3), 3)
    );
    assert!(!class.path("results/site/index.html").exists());
    let graded = class.json("grade");
    assert_eq!(
        (&graded["points"], &graded["weights"]["offense"]),
        (&json!(20.0), &json!(37.5))
    );
    assert_eq!(class.json("grade --by-role=false")["weights"]["game"], 75.0);
    assert_eq!(class.json("compete --game critters")["rounds"], 2);
    assert_eq!(
        class.json("compete --out other --rounds 1 --no-site=false")["rounds"],
        1
    );
    assert_eq!(
        class.json("compete --out other --precision 100")["rounds"],
        10
    );
    assert!(class.path("other/site/index.html").exists());
    class.run("grade --column Fire").fails(2, "--gradebook");
    // Students have the same file.
    class.run("play abigail house").ok();
}

#[test]
fn a_wrong_key_is_refused_by_file_table_and_name() {
    for (table, words) in [
        ("[compete]\nseed = 1", "since students are given this file"),
        (
            "[grade.fire]\nseed = 1",
            "since students are given this file",
        ),
        (
            "[compete]\nnew-seed = true",
            "new-seed is for one call only",
        ),
        (
            "[compete]\nround = 3",
            "under [compete], round is not a flag. Did you mean rounds?",
        ),
        ("[compete]\nrounds = 0", "rounds = 0: give a whole number"),
        ("[compete]\nanonymous = 'yes'", "choose true or false"),
        ("[compete]\nout = ['a', 'b']", "out takes one value"),
        ("[compete.critter]\nrounds = 1", "critter is not a flag"),
        ("[compet]\nrounds = 1", "Did you mean compete?"),
    ] {
        let class = class(table);
        assert_has(&class.run("compete").fails(2, words).err, "matchbox.toml");
        assert!(!class.path("results").exists());
    }
}

#[test]
fn an_anonymous_site_stays_anonymous_until_it_is_told_otherwise() {
    let class = class("[compete]\nrounds = 1");
    class.run("compete").ok();
    // Deleting the key draws new pseudonyms, and exposes nobody.
    fs::remove_file(class.path("results/pseudonyms.csv")).unwrap();
    class
        .enrol("plugins/cordelia", "beavis")
        .run("compete")
        .ok();
    class
        .run("compete --publish-output")
        .fails(2, "--anonymous=false");
    class.run("merge results --out merged").ok();
    assert!(!shows_names(&class, "results") && !shows_names(&class, "merged"));
    class.run("compete --anonymous=false").ok();
    class.run("compete").ok();
    assert!(shows_names(&class, "results"));
    // Nor does losing what was remembered.
    class.run("compete --anonymous --new-seed").ok();
    fs::remove_file(class.path("results/assignment.json")).unwrap();
    class.run("compete").ok();
    assert!(!shows_names(&class, "results"));
}

#[test]
fn two_games_share_a_gradebook_and_nothing_else() {
    let class = class(
        "[compete]\nrounds = 2\n[grade]\ngradebook = 'export.csv'\nadd-column = true\n[grade.fire]\ncolumn = 'Fire'\n[grade.critters]\ncolumn = 'Wolves'",
    );
    class.write("export.csv", "username,Fire\nabigail,\nbernard,\n");
    let [fire, wolves] = ["fire", "critters"].map(|game| {
        class.run(&format!("compete --seed 1 --game {game}")).ok();
        let graded = class.run("grade --json").ok();
        assert_eq!(graded.json()["changed"], json!([]));
        format!(
            "{:.2}",
            graded.json()["students"][0]["grade"].as_f64().unwrap()
        )
    });
    for _ in 0..2 {
        assert_has(
            &class.read("grades/gradebook.csv"),
            &format!("username,Fire,Wolves\nabigail,{fire},{wolves}\n"),
        );
        assert_has(
            &class.read("grades/upload.csv"),
            &format!("username,Fire\nabigail,{fire}\n"),
        );
        assert_has(
            &class.read("grades/upload-critters.csv"),
            &format!("username,Wolves\nabigail,{wolves}\n"),
        );
        assert_has(&class.read("grades/feedback/abigail.txt"), "Offense: ");
        assert_has(
            &class.read("grades/feedback/critters/abigail.txt"),
            "Wolf: ",
        );
        assert!(
            class.read("grades/grades.csv").contains(&fire)
                && class.read("grades/grades-critters.csv").contains(&wolves)
        );
        assert_has(&class.run("grade --game fire").ok().out, "No grade differs");
    }
    class
        .run("grade --column Fire")
        .fails(2, "holds the grades of --game fire");
}

#[test]
fn what_the_first_release_graded_is_not_overwritten_by_another_game() {
    let class = class("[compete]\nrounds = 2");
    class.write("export.csv", "username,Fire,Wolves\nabigail,,\nbernard,,\n");
    class.run("compete").ok();
    class.run("grade --gradebook export.csv --column Fire").ok();
    fs::remove_file(class.path("grades/graded.json")).unwrap();
    let kept = || {
        ["gradebook.csv", "grades.csv", "feedback/abigail.txt"]
            .map(|file| class.read(&format!("grades/{file}")))
    };
    let before = kept();
    class.run("compete --game critters").ok();
    class
        .run("grade --gradebook export.csv --column Wolves")
        .ok();
    assert_eq!(kept(), before);
    assert!(class.path("grades/gradebook-critters.csv").exists());
}

#[test]
fn a_waiver_lifts_the_late_penalty_and_the_change_is_listed() {
    let class = Class::new();
    for (uploader, user) in [("ann_LATE_1_11", "ann"), ("bob_LATE_2_12", "bob")] {
        class.enrol(&format!("download/{uploader}_{user}"), "beavis");
    }
    class.run("import download").ok();
    class.run("compete --steps 20").ok();
    let grade = "grade --weights correctness=1 --late-penalty 10";
    class.run(grade).ok();
    let waived = class.json(&format!("{grade} --waive-late Ann"));
    assert_eq!(
        waived["changed"],
        json!([{"user": "ann", "from": 90.0, "to": 100.0, "cause": "late penalty from 10 to 0"}])
    );
    assert_has(
        &class.read("grades/feedback/bob.txt"),
        "Sum: 100, less 10% for lateness: 90",
    );
    class
        .run(&format!("{grade} --waive-late anne"))
        .fails(2, "Did you mean ann?");
}
