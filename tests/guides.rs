//! Runs the commands in the guides, as they are printed there.

use crate::support::downloads::{file, zip};
use crate::support::{Class, Ran, assert_has, changed, graded, root, scratch};
use std::path::Path;
use std::process::{Command, Stdio};

/// The text of each fenced block of this language in `docs/<page>.md`.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(root().join(format!("docs/{page}.md"))).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    let own = fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    own.map(str::to_owned).collect()
}

/// Runs a script with `host` on the path. Any command that fails, fails the test.
#[track_caller]
pub fn shell(class: &Class, script: &str) -> Ran {
    Ran::of(&mut shell_command(class, script)).ok()
}

pub fn shell_command(class: &Class, script: &str) -> Command {
    let bin = Path::new(env!("CARGO_BIN_EXE_host")).parent().unwrap();
    let mut bash = Command::new("bash");
    bash.args(["-exc", script])
        .current_dir(class.path(""))
        .env(
            "PATH",
            format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()),
        )
        .env("MATCHBOX_CACHE", scratch().join("cache"))
        .env("CARGO_TARGET_DIR", scratch().join("guide-target"))
        .stdin(Stdio::null());
    bash
}

#[test]
fn the_students_guide_works_as_written() {
    let class = Class::new();
    let [better] = &blocks("students", "rust")[..] else {
        panic!("one strategy is expected")
    };
    // The reader saves the strategy where the guide shows it.
    class.write("better.txt", better);
    let script = blocks("students", "sh").concat();
    let edit = "cp ../better.txt beavisOffense.rs\nhost compare";
    let ran = shell(&class, &changed(&script, "host compare", edit));
    for words in [
        "Game 2:",
        "beavis is better than beavis@old.",
        "200 rounds",
        "worst match-ups",
        "ok. 1 passed",
        "passes every check",
        "beavis/Wolf",
    ] {
        assert_has(&ran.out, words);
    }
    let played = class.json("play beavis house --dir beavis --seed 1 --rounds 200");
    let lowest = played["summary"]["tree_score"]["interval"][0]
        .as_f64()
        .unwrap();
    assert!(lowest > 0.0, "{}", played["summary"]);
}

/// The reader saves the page's strategy over the starter's, which must make it better.
fn a_languages_page_works_as_written(page: &str, extension: &str) {
    let class = Class::new();
    class.write("better.txt", blocks(page, page).concat());
    let edit = format!(
        "host build beavis --to old\ncp ../better.txt beavisOffense.{extension}\nhost compare beavis old/\nhost check"
    );
    let script = changed(&blocks(page, "sh").concat(), "host check", &edit);
    let ran = shell(&class, &script);
    assert_has(&ran.out, "beavis is better than beavis@old.");
    assert_has(&ran.out, "passes every check");
}

#[test]
fn the_page_on_c_works_as_written() {
    a_languages_page_works_as_written("c", "c");
}

#[test]
#[ignore = "needs Python"]
fn the_page_on_python_works_as_written() {
    a_languages_page_works_as_written("python", "py");
}

#[test]
#[ignore = "needs a JDK"]
fn the_page_on_java_works_as_written() {
    a_languages_page_works_as_written("java", "java");
}

#[test]
fn the_instructors_guide_works_as_written() {
    let class = Class::new();
    let handed = |(id, user): (u32, &str)| {
        ["Offense", "Defense"].map(|role| {
            file(
                format!("madeup_{id}_{id}_{user}{role}.rs"),
                graded(if user == "beavis" { 100 } else { 0 }),
            )
        })
    };
    class
        .write("submissions.zip", zip([(1, "beavis"), (2, "daria")].map(handed).concat()))
        .write("export.csv", "Student,ID,SIS Login ID,Forest fire (7)\nPoints Possible,,,20\nA,1,beavis,\nB,2,daria,\n")
        .write("matchbox.toml", blocks("instructors", "toml").concat())
        .write("marks.csv", blocks("instructors", "csv").concat());
    let scripts = blocks("instructors", "sh");
    let readme = std::fs::read_to_string(root().join("README.md")).unwrap();
    assert_has(&readme, &format!("```sh\n{}```", scripts[0]));
    shell(&class, &scripts.concat());
    assert_has(
        &class.read("grades/gradebook.csv"),
        "A,1,beavis,19.60\nB,2,daria,11.",
    );
    assert!(class.path("results/site/index.html").exists());
}

#[test]
fn the_guide_to_a_courses_own_game_works_as_written() {
    let class = Class::new();
    class.write("course.toml", blocks("own-game", "toml").concat());
    let [write, student, grade] = &blocks("own-game", "sh")[..] else {
        panic!("three scripts are expected")
    };
    let hand_in = "cargo test --locked\ncd ..\nmv ada ..\nmkdir submissions.zip\ncp ../ada/adaPlayer.rs submissions.zip\n\
                   cp ../ada/adaPlayer.rs submissions.zip/boPlayer.rs\n";
    let script = [
        write,
        "cp ../course.toml matchbox.toml\n",
        student,
        hand_in,
        grade,
    ]
    .concat();
    let ran = shell(&class, &script);
    for words in [
        "whoever_takes_the_last_stone_wins ... ok",
        "stones passes every check",
        "--set heaps=5",
        "ada passes every check",
        "my_first_move_is_legal ... ok",
    ] {
        assert_has(&ran.out, words);
    }
    assert_eq!(class.read("stones/grades/grades.csv").lines().count(), 3);
}
