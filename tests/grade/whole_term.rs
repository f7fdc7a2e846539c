//! A made-up class of 30, from each course system's download to its filled gradebook.

use crate::support::downloads::{Files, file, zip};
use crate::support::{Class, assert_has, example, library};
use matchbox::inside::Role;
use serde_json::{Value, json};

const SIZE: usize = 30;
const LATE: usize = 1;
const DOUBLED: usize = 2;
const MISNAMED: usize = 3;
const UNCOMPILABLE: usize = 4;
const MISSING: usize = 5;
const ZIPPED: usize = 6;
const OFFENSE_ONLY: usize = 7;
/// Hands in the one Defense that fights.
const BEST: usize = 8;

const IDLE: &str = "use plugin_api::prelude::*;
#[derive(Default)]
struct Idle;
impl Defense for Idle {
    fn next_move(&mut self, _: Fighter, _: &Board, _: &mut GameRng) -> Option<FighterMove> { None }
}
export! { defense: Idle }";

fn login(student: usize) -> String {
    format!("pupil_{student:02}")
}

/// A student's attempts, oldest first. Most hand in libraries, so that the class shares three builds.
fn attempts(student: usize) -> Vec<Files> {
    let user = login(student);
    let built =
        |name: &str, source: &str, role| file(name, std::fs::read(library(source, role)).unwrap());
    let source = example("beavisOffense");
    let offense = built(&format!("{user}Offense.so"), &source, Role::Offense);
    let defense = built(&format!("{user}Defense.so"), IDLE, Role::Defense);
    let broken = file(format!("{user}Offense.rs"), "fn oops( {");
    match student {
        DOUBLED => vec![
            vec![broken, defense],
            vec![file(format!("{user}Offense-1.rs"), source)],
        ],
        MISNAMED => vec![vec![
            file("strategy.rs", source),
            file("Defence.so", defense.1),
            file("notes.docx", ""),
        ]],
        UNCOMPILABLE => vec![vec![broken, defense]],
        MISSING => vec![],
        ZIPPED => {
            let inner = [
                offense,
                defense,
                file("target/debug/junk.so", ""),
                file(".DS_Store", ""),
            ];
            vec![vec![file(
                "work.zip",
                zip(inner.map(|(name, bytes)| (format!("hw3/{name}"), bytes))),
            )]]
        }
        OFFENSE_ONLY => vec![vec![offense]],
        BEST => vec![vec![
            offense,
            file(format!("{user}Defense.rs"), example("beavisDefense")),
        ]],
        _ => vec![vec![offense, defense]],
    }
}

/// `name` is given the student, the attempt and the file's own name.
fn download(name: impl Fn(usize, usize, &str) -> String) -> Files {
    let mut files = Files::new();
    for student in 0..SIZE {
        for (attempt, handed) in attempts(student).into_iter().enumerate() {
            files.extend(
                handed
                    .into_iter()
                    .map(|(own, bytes)| (name(student, attempt, &own), bytes)),
            );
        }
    }
    files
}

/// Runs the three commands and checks all that does not depend on the system. `export` writes the
/// gradebook with these grades in it, so the filled copy must equal it byte for byte.
fn teach(files: Files, flags: &str, points: f64, export: impl Fn(&[String]) -> Vec<u8>) -> Value {
    let class = Class::new();
    let marks: String = (0..SIZE)
        .map(|student| format!("{},8\n", login(student)))
        .collect();
    class
        .write("download.zip", zip(files))
        .write("export.csv", export(&vec![String::new(); SIZE]))
        .write("marks.csv", format!("user,documentation/10\n{marks}"))
        .write("plugins/matchbox.toml", "steps = 12\nforest = 'jungle'");
    let imported = class.json(&format!("import download.zip --roster export.csv {flags}"));
    assert_eq!(imported["students"].as_array().unwrap().len(), SIZE - 1);
    assert_eq!(imported["missing"], json!([login(MISSING)]));
    assert_eq!(imported["conflicts"], json!([]));

    let competed = class.json("compete --seed 1");
    assert_eq!(competed["games_played"], (SIZE - 1) * (SIZE - 2));
    let forfeits = competed["forfeits"].as_array().unwrap().iter();
    let forfeits: Vec<Value> = forfeits
        .map(|one| json!([one["name"], one["kind"]]))
        .collect();
    assert_eq!(
        forfeits,
        [
            json!([login(UNCOMPILABLE), "load"]),
            json!([login(OFFENSE_ONLY), "missing"])
        ]
    );

    let graded = class.json("grade --gradebook export.csv --column Fire --marks marks.csv");
    assert_eq!(
        graded["gradebook"]["without_submission"],
        json!([login(MISSING)])
    );
    assert_eq!(graded["gradebook"]["not_in_gradebook"], json!([]));
    // The best wins all 28. The 26 alike beat only the two who forfeit.
    let expected = |student| {
        let (correctness, game) = match student {
            MISSING => return String::new(),
            BEST => (1.0, 1.0),
            UNCOMPILABLE | OFFENSE_ONLY => (0.5, 0.0),
            _ => (1.0, 2.0 / 28.0),
        };
        format!(
            "{:.2}",
            points * (0.4 * correctness + 0.4 * game + 0.2 * 0.8)
        )
    };
    let filled = std::fs::read(class.path("grades/gradebook.csv")).unwrap();
    let wanted = export(&(0..SIZE).map(expected).collect::<Vec<_>>());
    assert!(filled == wanted, "{}", class.read("grades/grades.csv"));
    assert_has(
        &class.read(&format!("grades/feedback/{}.txt", login(UNCOMPILABLE))),
        "unclosed delimiter",
    );
    assert_has(
        &class.read("grades/grades.csv"),
        &format!("{},,,,,,submitted nothing", login(MISSING)),
    );
    graded
}

fn late(graded: &Value) -> Vec<&str> {
    let students = graded["students"].as_array().unwrap().iter();
    students
        .filter(|one| one["late"] == true)
        .map(|one| one["user"].as_str().unwrap())
        .collect()
}

fn rows(grades: &[String], row: impl Fn(usize, &str) -> String) -> String {
    grades
        .iter()
        .enumerate()
        .map(|(student, grade)| row(student, grade))
        .collect()
}

#[test]
fn canvas() {
    let files = download(|student, attempt, own| {
        let late = if student == LATE { "_LATE" } else { "" };
        format!(
            "madeup{student}x{late}_{}_{}_{own}",
            100 + student,
            9000 + attempt
        )
    });
    let graded = teach(files, "", 20.0, |grades| {
        let row = |student, grade: &str| {
            format!(
                "\"Madeup, No. {student}\",{},,{},A,{grade},71.5\r\n",
                100 + student,
                login(student).to_uppercase()
            )
        };
        let top = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Fire (77),Final Score\r\n    Points Possible,,,,,20.00,(read only)\r\n";
        (top.to_owned() + &rows(grades, row)).into_bytes()
    });
    assert_eq!(late(&graded), [login(LATE)]);
}

#[test]
fn blackboard() {
    let prefix = |student, attempt| {
        let day = if student == LATE { 9 } else { 1 + attempt };
        format!(
            "HW 3_fire_{}_attempt_2026-03-0{day}-10-00-00",
            login(student)
        )
    };
    let mut files = download(|student, attempt, own| format!("{}_{own}", prefix(student, attempt)));
    files.push(file(
        prefix(0, 0) + ".txt",
        format!("Name: No. 0 Madeup ({})\n", login(0)),
    ));
    let graded = teach(files, "--due 2026-03-05", 50.0, |grades| {
        let row = |student, grade: &str| {
            format!(
                "\"Madeup\"\t\"No. {student}\"\t\"{}\"\t\"{grade}\"\n",
                login(student)
            )
        };
        let top = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Fire [Total Pts: 50 Score] |123\"\n";
        let text = top.to_owned() + &rows(grades, row);
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    });
    assert_eq!(late(&graded), [login(LATE)]);
}

#[test]
fn moodle() {
    let files = download(|student, _, own| {
        let between = if student < SIZE / 2 { '/' } else { '_' };
        format!(
            "Zoë{student} Madeup_{}_assignsubmission_file{between}{own}",
            500 + student
        )
    });
    let graded = teach(files, "", 100.0, |grades| {
        let row = |student, grade: &str| {
            format!(
                "Zoë{student};Madeup;;{}@example.edu;7,25;{}\n\n",
                login(student),
                grade.replace('.', ",")
            )
        };
        let top = "First name;Last name;ID number;Email address;Quiz: One (Real);Assignment: Fire (Real)\n";
        (top.to_owned() + &rows(grades, row)).into_bytes()
    });
    // Moodle's names do not say who was late.
    assert_eq!(late(&graded), [""; 0]);
}
