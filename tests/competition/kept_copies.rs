//! What a run kept is checked before it is used, and two commands at once lose nothing.

use crate::competition::remembering::{class, each};
use crate::support::{Class, Ran, assert_has, graded};
use serde_json::json;
use std::fs;
use std::process::Stdio;

/// A frozen field from which ann has withdrawn, and a late dan who is yet to play it.
fn frozen(hand_in: impl Fn(&Class, &str, u32)) -> Class {
    let class = Class::new().verbatim();
    class.write("matchbox.toml", "steps = 12");
    for (name, skill) in [("ann", 100), ("bob", 60), ("cat", 20)] {
        hand_in(&class, name, skill);
    }
    class.run("compete --seed 1 --rounds 5").ok();
    class.run("freeze").ok();
    fs::create_dir(class.path("gone")).unwrap();
    for name in ["ann.rs", "ann.so"] {
        let _ = fs::rename(class.path(name), class.path(&format!("gone/{name}")));
    }
    hand_in(&class, "dan", 20);
    class
}

fn empty_the_libraries(class: &Class) {
    for file in fs::read_dir(class.path("results/libraries")).unwrap() {
        fs::write(file.unwrap().path(), "").unwrap();
    }
}

#[test]
fn a_lost_or_damaged_library_is_built_again_from_the_store() {
    let frozen =
        || frozen(|class, name, skill| _ = class.write(&format!("{name}.rs"), graded(skill)));
    let whole = frozen().json("compete")["standings"].clone();
    let (emptied, deleted) = (frozen(), frozen());
    empty_the_libraries(&emptied);
    fs::remove_dir_all(deleted.path("results/libraries")).unwrap();
    for class in [emptied, deleted] {
        assert_eq!(class.json("compete")["standings"], whole);
        empty_the_libraries(&class);
        class.run("audit").ok();
    }
}

#[test]
fn one_that_cannot_be_stops_the_run_with_a_remedy_that_works() {
    let frozen =
        || frozen(|class, name, skill| _ = class.add(&format!("{name}.so"), &graded(skill)));
    let (class, whole) = (frozen(), frozen().json("compete")["standings"].clone());
    empty_the_libraries(&class);
    class
        .run("compete")
        .fails(1, "copy of ann.so is lost or damaged");
    fs::rename(class.path("gone/ann.so"), class.path("ann.so")).unwrap();
    class.run("compete").ok();
    fs::remove_file(class.path("ann.so")).unwrap();
    assert_eq!(class.json("compete")["standings"], whole);
}

#[test]
fn gradings_at_once_keep_each_others_waivers() {
    let class = class();
    class.run("compete --rounds 1").ok();
    class
        .run("grade --weights correctness=1 --late-penalty 10")
        .ok();
    let start = |name| {
        class
            .command(&format!("grade --waive-late {name}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut grading in ["ann", "bob", "cat"].map(start) {
        assert!(grading.wait().unwrap().success());
    }
    assert_eq!(
        each(&class.json("grade"), "grade"),
        json!([100.0, 100.0, 100.0])
    );
}

#[test]
fn a_writer_says_what_it_waits_for_and_a_reader_does_not_wait() {
    use std::io::{BufRead, BufReader};
    let class = class();
    class.run("compete --rounds 1").ok();
    class.run("grade").ok();
    for (lock, command) in [
        ("plugins/.lock", "compete"),
        ("plugins/.lock", "grade"),
        ("plugins/.lock", "import download"),
        ("results/results.lock", "grade"),
        ("results/results.lock", "freeze"),
        ("grades/.lock", "grade"),
    ] {
        let held = fs::File::create(class.path(lock)).unwrap();
        held.lock().unwrap();
        let mut waiting = class
            .command(command)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut said = BufReader::new(waiting.stderr.take().unwrap()).lines();
        let note = said.find(|line| line.as_ref().unwrap().starts_with("Waiting"));
        assert_has(
            &note.expect(command).unwrap(),
            lock.split('/').next().unwrap(),
        );
        Ran::of(&mut class.command("show")).ok();
        drop(held);
        assert!(waiting.wait().unwrap().success());
    }
}
