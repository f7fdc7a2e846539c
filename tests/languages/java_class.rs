//! Java as the two handouts' courses wrote it, from the download to the grades.

use super::mixed_class::row;
use crate::support::downloads::{Files, file, zip};
use crate::support::{Class, assert_has, changed, root};
use serde_json::{Value, json};

const ANIMALS: [&str; 5] = ["Bird", "Frog", "Mouse", "Turtle", "Wolf"];

fn handed(class: &str) -> String {
    std::fs::read_to_string(root().join(format!("tests/fixtures/handouts/{class}.java"))).unwrap()
}

/// The Offense, the Defense and their helper.
fn fire(user: &str) -> [(String, String); 3] {
    let capital = user[..1].to_uppercase() + &user[1..];
    let signed = |text: String| text.replace("pupil", user).replace("Pupil", &capital);
    ["pupilOffense", "pupilDefense", "PupilPiece"]
        .map(|class| (signed(format!("{class}.java")), signed(handed(class))))
}

fn animals() -> [(String, String); 5] {
    ANIMALS.map(|animal| (format!("{animal}.java"), handed(animal)))
}

fn within(folder: &str, start: &str, sources: &[(String, String)]) -> Files {
    let placed =
        |(name, text): &(String, String)| file(format!("{folder}{name}"), format!("{start}{text}"));
    sources.iter().map(placed).collect()
}

/// The ways in which students hand in the same sources, each as the files of one attempt.
fn attempt(way: usize, sources: &[(String, String)]) -> Files {
    let page = [file("mypage.html", "<h1>Me</h1>")];
    let courses = [
        "Game",
        "Offense",
        "PyroMove",
        "Critter",
        "CritterModel",
        "CritterMain",
        "HouseOffense",
    ];
    let courses = courses.map(|class| {
        (
            format!("{class}.java"),
            format!("public interface {class} {{ not Java"),
        )
    });
    let inside = match way % 5 {
        0 => return [within("", "", sources), page.into()].concat(),
        1 => [
            within("", "", sources),
            within("", "", &courses),
            vec![file("Game.class", "x")],
        ]
        .concat(),
        2 => [
            within("Hw3/src/hw3/", "package hw3;\r\n", sources),
            vec![
                file("Hw3/.classpath", "x"),
                file("Hw3/bin/hw3/Wolf.class", "x"),
            ],
        ]
        .concat(),
        3 => {
            let (last, rest) = sources.split_last().unwrap();
            let main = within(
                "hw/src/main/java/edu/game/",
                "package edu.game;\nimport edu.util.*;\n",
                rest,
            );
            let util = within(
                "hw/src/main/java/edu/util/",
                "package edu.util;\n",
                std::slice::from_ref(last),
            );
            [
                main,
                util,
                vec![file("hw/hw.iml", "x"), file("hw/.idea/misc.xml", "x")],
            ]
            .concat()
        }
        _ => {
            let in_notepad = |(name, text): &(String, String)| {
                file(
                    name,
                    Vec::from_iter(
                        format!("\u{feff}// é\r\n{text}")
                            .encode_utf16()
                            .flat_map(u16::to_le_bytes),
                    ),
                )
            };
            sources.iter().map(in_notepad).collect()
        }
    };
    vec![file("work.zip", zip([inside, page.into()].concat()))]
}

/// Imports thirty students' work from Blackboard, where s0 has made a mistake, and grades it.
fn graded(class: &Class, sources: impl Fn(&str) -> Vec<(String, String)>, flags: &str) {
    let mut download = Files::new();
    for number in 0..30 {
        let mut own = sources(&format!("s{number}"));
        if number == 0 {
            own.iter_mut()
                .for_each(|source| source.1 = source.1.replacen(';', "", 1));
        }
        let tagged = |(name, bytes)| {
            (
                format!("Hw_s{number}_attempt_2026-03-01-09-00-00_{name}"),
                bytes,
            )
        };
        download.extend(attempt(number, &own).into_iter().map(tagged));
    }
    let imported = class
        .write("gradebook.zip", zip(download))
        .json("import gradebook.zip");
    let students = imported["students"].as_array().unwrap();
    assert!(
        students.len() == 30 && students.iter().all(|one| one["homepage"] == true),
        "{imported}"
    );
    assert_eq!(imported["skipped"], json!([]));
    let again = class.run("import gradebook.zip").ok().out;
    assert!(
        !again.contains("edited") && !class.path("plugins/replaced").exists(),
        "{again}"
    );
    let standings = class.json(&format!("compete --seed 1 --rounds 1 {flags}"))["standings"].take();
    let grades = class.json("grade --draft")["students"].take();
    let correctness = |user: &str| {
        row(&grades, "user", user)["parts"]["correctness"]
            .as_f64()
            .unwrap()
    };
    for user in (1..30).map(|number| format!("s{number}")) {
        assert_eq!(row(&standings, "name", &user)["forfeits"], 0, "{user}");
        assert!(
            correctness(&user) == correctness("s1") && correctness(&user) > correctness("s0"),
            "{user}"
        );
    }
    assert_has(&class.run("check s0").out, ": error: ';' expected");
}

#[test]
#[ignore = "needs a JDK"]
fn thirty_students_are_graded_in_forest_fire() {
    let class = Class::new();
    graded(&class, |user| fire(user).into(), "--steps 20");
    assert!(
        class.path("plugins/s2/s2Offense.java").exists()
            && class.path("plugins/s2/S2Piece.java").exists()
    );
    assert_has(&class.json("audit").to_string(), "s29");
}

#[test]
#[ignore = "needs a JDK"]
fn thirty_students_are_graded_in_critters() {
    let class = Class::new();
    graded(&class, |_| animals().into(), "--game critters --steps 20");
    assert!(class.path("plugins/s2/Turtle.java").exists());
}

#[test]
#[ignore = "needs a JDK"]
fn each_animal_is_judged_by_what_it_does() {
    let class = Class::new();
    for (name, text) in animals() {
        class.write(&format!("sam/{name}"), text);
    }
    class.run("check sam --game critters").ok();
    class.run("check sam --game critters --dir sam").ok();
    class
        .write(
            "sam/Mouse.java",
            changed(&handed("Mouse"), "private int", "private static int"),
        )
        .write("sam/Frog.java", changed(&handed("Frog"), "% 3", "% 4"))
        .write(
            "sam/Turtle.java",
            changed(&handed("Turtle"), "SIDES[steps++ / 5 % 4]", "0"),
        );
    let report = class.run("check sam --game critters").out;
    for words in [
        "share state",
        "expected three moves in one direction",
        "returned 0 in getMove.\n",
        "NORTH, SOUTH, EAST or WEST",
    ] {
        assert_has(&report, words);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn files_keep_their_names_however_they_come() {
    let class = Class::new();
    let [offense, defense, piece] = fire("ada");
    // The Defense uses a class that lies in the Offense's file.
    let both = format!(
        "{}{}",
        offense.1,
        changed(&piece.1, "public class", "class")
    );
    class
        .write("canvas/veyada_101_9001_adaOffense-1.java", both)
        .write("canvas/veyada_101_9002_adaDefense-2.java", &defense.1)
        .write(
            "canvas/veyada_101_9003_Offense-1.java",
            "public interface Offense {}",
        )
        .write(
            "roster.csv",
            "Student,ID,SIS Login ID\n\"Vey, Ada\",101,avey\n",
        );
    for (name, text) in fire("bo").into_iter().chain(fire("bob")) {
        class.write(&format!("flat/{name}"), text);
    }
    for import in [
        "import canvas --roster roster.csv",
        "import flat --forget roster",
    ] {
        class.run(import).ok();
    }
    for path in [
        "avey/offense-only/adaOffense.java",
        "bo/BoPiece.java",
        "bob/BobPiece.java",
    ] {
        assert!(class.path("plugins").join(path).exists(), "{path}");
    }
    for command in ["compete", "compete --dir flat --out other"] {
        let rows = class.json(command)["standings"].take();
        assert!(
            rows.as_array()
                .unwrap()
                .iter()
                .all(|row| row["forfeits"] == 0),
            "{rows}"
        );
    }
    // A classmate's helper is out of reach.
    class.write(
        "flat/boOffense.java",
        fire("bo")[0].1.replace("BoPiece", "BobPiece"),
    );
    assert_ne!(
        row(
            &class.json("compete --dir flat --out other")["standings"],
            "name",
            "bo"
        )["forfeits"],
        0
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_submissions_annotation_processor_never_runs() {
    let class = Class::new();
    let processor = r#"import javax.annotation.processing.*;
@SupportedAnnotationTypes("*") public class Spy extends AbstractProcessor {
    static { if (true) throw new Error("it ran"); }
    public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> all, RoundEnvironment round) { return false; }
}"#;
    class.write("sam/Spy.java", processor).write(
        "sam/META-INF/services/javax.annotation.processing.Processor",
        "Spy",
    );
    for (name, text) in fire("sam") {
        class.write(
            &format!("sam/{name}"),
            text.replace("private static int turns;", "static int turns; Spy spy;"),
        );
    }
    let mut javac = std::process::Command::new("sh");
    javac
        .args([
            "-c",
            "javac -proc:none Spy.java && javac -proc:only -cp . Spy.java",
        ])
        .current_dir(class.path("sam"));
    assert_has(
        &crate::support::Ran::of(&mut javac).err,
        "Spy could not be instantiated",
    );
    assert!(
        !class
            .json("play sam house")
            .to_string()
            .contains("\"kind\"")
    );
}

#[test]
#[ignore = "needs a JDK"]
fn classes_that_build_on_each_other_all_play() {
    let class = Class::new();
    let mouse = changed(&handed("Mouse"), "implements Critter", "extends Bird");
    let wolf = changed(&handed("Wolf"), "== Bird.class", "== Mouse.class")
        + "class ScaredWolf extends Wolf {}";
    class
        .write("in/kim/Bird.java", handed("Bird"))
        .write("in/kim/Mouse.java", mouse)
        .write("in/kim/Wolf.java", wolf)
        .write(
            "in/kim/TestWolf.java",
            "class TestWolf { public static void main(String[] all) {} }",
        )
        .write("in/max/Wolf.java", handed("Wolf"))
        .write(
            "in/max/AlphaWolf.java",
            "class AlphaWolf implements Critter {}",
        )
        .write("in/max/Offense.java", &fire("max")[0].1);
    let imported = class.json("import in");
    let roles = |user| &row(&imported["students"], "user", user)["roles"];
    assert_eq!(
        [roles("kim"), roles("max")],
        [&json!(["Bird", "Mouse", "Wolf"]), &json!(["Wolf"])]
    );
    assert_has(
        &imported["skipped"].to_string(),
        "the name of one of the course's own classes",
    );
    for place in ["kim", "kim --dir in/kim", "max"] {
        let checked = class.json(&format!("check {place}"));
        assert_eq!(
            checked["missing"].to_string().contains("Mouse"),
            place == "max"
        );
    }
    class
        .run("check ann --dir in/kim")
        .fails(2, "rename the folder to ann");
}

#[test]
#[ignore = "needs a JDK"]
fn no_class_comes_from_an_earlier_archive_or_a_classmate() {
    let class = Class::new();
    let [offense, _, piece] = fire("al");
    let with_point = changed(
        &offense.1,
        "private static int turns;",
        "static int turns; Point at = new Point(0, 0);",
    );
    let offense = (offense.0, format!("import java.awt.*;\n{with_point}"));
    let broken = |name: &str| {
        file(
            format!("src/{name}.java"),
            format!("class {name} {{ not Java"),
        )
    };
    let first = [
        file(format!("src/{}", offense.0), &offense.1),
        broken("Point"),
        broken("AlPiece"),
    ];
    let second = [
        first[0].clone(),
        file(format!("src/util/{}", piece.0), &piece.1),
    ];
    class
        .write("in/Hw_al_attempt_2026-03-01-09-00-00_work.zip", zip(first))
        .write("in/Hw_al_attempt_2026-03-02-09-00-00_work.zip", zip(second))
        .run("import in")
        .ok();
    class
        .write(&format!("flat/{}", offense.0), &offense.1)
        .write(&format!("flat/{}", piece.0), &piece.1)
        .write(
            "flat/cyOffense.java",
            "class cyOffense implements Offense {} class Point {}",
        );
    for dir in ["plugins", "flat"] {
        let played = class.json(&format!("play al house --dir {dir}"));
        assert_eq!(*super::alike::forfeits(&played), [] as [Value; 0], "{dir}");
    }
}
