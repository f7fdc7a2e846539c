//! `host grade` on a small class: its parts, its options and its refusals.

use crate::support::downloads::{file, zip};
use crate::support::{Class, assert_has, example};
use serde_json::{Value, json};

/// Always moves off the board.
const CLUMSY: &str = "use plugin_api::prelude::*;
#[derive(Default)]
struct Clumsy;
impl Defense for Clumsy {
    fn next_move(&mut self, _: Fighter, _: &Board, _: &mut GameRng) -> Option<FighterMove> {
        Some(FighterMove::new(9, 9, false))
    }
}
export! { defense: Clumsy }";

/// ann and bo are alike, and cy's Defense always forfeits.
fn competed(flags: &str) -> Class {
    let class = Class::new();
    for name in ["ann", "bo", "cy"] {
        class.enrol(&format!("plugins/{name}"), "beavis");
    }
    class.add("plugins/cyDefense.so", CLUMSY);
    class
        .run(&format!(
            "compete --seed 1 --steps 8 --forest jungle {flags}"
        ))
        .ok();
    class
}

fn each(graded: &Value, pointer: &str) -> Value {
    let students = graded["students"].as_array().unwrap().iter();
    students
        .map(|one| one.pointer(pointer).unwrap().clone())
        .collect()
}

#[test]
fn the_parts_are_weighted_and_shown() {
    let class = competed("");
    class.write(
        "marks.csv",
        "Username;Style (10);Comment\nANN;7,5;\nbo;;away\ncy;10;\n=1+1;5;",
    );
    let told = class
        .run("grade --marks marks.csv --points 10 --draw 0.5")
        .ok()
        .out;
    assert_has(&told, "40% correctness, 40% game and 20% style");
    assert_has(&told, "Left blank for the reason in the table: bo.");
    assert_eq!(
        class.read("grades/grades.csv"),
        "user,correctness,game,style,late,grade,notes,luck\n\
         '=1+1,,,,,,\"is in the marks file, but submitted nothing\",\n\
         ann,100.00,100.00,75.00,,9.50,,4.00\n\
         bo,100.00,100.00,,,,\"no style mark, so no grade\",\n\
         cy,62.50,0.00,100.00,,4.50,\"Defense fails \"\"no illegal move\"\"\",3.60\n"
    );
    assert_has(
        &class.read("grades/feedback/cy.txt"),
        "To play it again: host play cy house",
    );

    let graded = class.json("grade --forget marks,points --weights correctness=1,game=3");
    assert_eq!(each(&graded, "/grade"), json!([100.0, 100.0, 15.63]));
    let graded = class.json("grade --by-role");
    assert_eq!(each(&graded, "/parts/defense"), json!([100.0, 100.0, 0.0]));
    assert_eq!(
        each(&graded, "/parts/offense"),
        json!([100.0, 100.0, 100.0])
    );
}

#[test]
fn the_best_student_sets_the_scale_and_the_house_is_not_graded() {
    let class = Class::new();
    class
        .enrol("ann", "beavis")
        .enrol("bo", "beavis")
        .enrol("cy", "beavis");
    class
        .run("compete --seed 1 --steps 8 --with house-hard --exclude cy")
        .ok();
    let graded = class.json("grade --draft --draw 0.5");
    assert_eq!(each(&graded, "/user"), json!(["ann", "bo", "cy"]));
    let games = each(&graded, "/parts/game");
    assert!(games[0] == 100.0 || games[1] == 100.0, "{games}");
    assert_eq!(graded["students"][2]["grade"], Value::Null);

    class.run("compete --forget with").ok();
    assert_eq!(
        each(&class.json("grade"), "/parts/game"),
        json!([0.0, 0.0, null])
    );
}

#[test]
fn a_gradebook_is_matched_by_uploader_without_a_roster_at_import() {
    let class = Class::new();
    class.enrol("made/x", "beavis");
    let handed = |prefix: &str| {
        ["Offense", "Defense"].map(|role| {
            file(
                format!("{prefix}{role}.so"),
                std::fs::read(class.path(&format!("made/x{role}.so"))).unwrap(),
            )
        })
    };
    let files = ["a_LATE_11_1_nickname", "b_12_2_bo", "gone_99_3_dropped"].map(handed);
    let export = "Student,ID,SIS Login ID,Fire (1)\nA,11,ann,\nB,12,bo,3\nC,13,cy,4\n";
    class
        .write("d.zip", zip(files.concat()))
        .write("export.csv", export);
    class.run("import d.zip").ok();
    class.run("compete --steps 4").ok();
    let told = class
        .run("grade --gradebook export.csv --column fire --late-penalty 10% --draw 0.5")
        .ok()
        .out;
    assert_eq!(
        class.read("grades/gradebook.csv"),
        "Student,ID,SIS Login ID,Fire (1)\nA,11,ann,90.00\nB,12,bo,100.00\nC,13,cy,4\n"
    );
    assert_eq!(class.read("export.csv"), export);
    assert_has(&told, "1 of them in place of another number");
    assert_has(&told, "no submission to match: cy.");
    assert_has(&told, "nickname's files to ann.");
    assert_has(&told, "not in the gradebook: dropped.");
    class
        .run("grade --gradebook grades/gradebook.csv --column fire")
        .fails(2, "would be overwritten");
}

#[test]
fn wolves_are_graded_by_mean_score_and_all_five_animals_are_checked() {
    let class = Class::new();
    class
        .add("annWolf.so", &example("beavisWolf"))
        .add("boWolf.so", &example("beavisWolf"));
    let competed = class.json("compete --game critters --seed 1 --steps 40 --rounds 2");
    let graded = class.json("grade");
    let [best, second] = [0, 1].map(|rank| &competed["standings"][rank]);
    let share = second["mean_score"].as_f64().unwrap() / best["mean_score"].as_f64().unwrap();
    let parts = &graded["students"][usize::from(second["name"] == "bo")]["parts"];
    assert!(
        (parts["game"].as_f64().unwrap() - 100.0 * share).abs() < 0.01,
        "{parts}"
    );
    assert_eq!(parts["correctness"], 20.0);
    class.run("grade --by-role").fails(2, "is for match-ups");
}

#[test]
fn what_would_give_wrong_grades_is_refused() {
    Class::new().run("grade").fails(1, "Run host compete");
    let class = competed("");
    class
        .write("export.csv", "Username,Fire\nann,")
        .write("marks.csv", "user,game\nann,80");
    class
        .run("grade --gradebook export.csv")
        .fails(1, "--column");
    class
        .run("grade --weights gmae=1")
        .fails(2, "Did you mean game?");
    class
        .run("grade --weights marks=1")
        .fails(2, "--marks FILE");
    class
        .run("grade --marks marks.csv")
        .fails(1, "Rename that column");
    class.run("grade --steps 5").fails(2, "host compete");
    class.run_portable("grade").fails(1, "--allow-unconfined");
    class.add("plugins/annDefense.so", CLUMSY);
    class.run("grade").fails(1, "ann's files");
    assert!(!class.path("grades/grades.csv").exists());
    competed("--shard 1/2")
        .run("grade")
        .fails(1, "Finish it first");
}

#[test]
fn a_resubmission_is_checked_again() {
    let class = competed("");
    assert_eq!(
        class.json("grade")["students"][2]["parts"]["correctness"],
        62.5
    );
    class
        .enrol("plugins/cy", "beavis")
        .run("compete --steps 8 --forest jungle")
        .ok();
    assert_eq!(
        class.json("grade")["students"][2]["parts"]["correctness"],
        100.0
    );
}
