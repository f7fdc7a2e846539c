//! The instructor's files survive mistakes and accidents, and a machine's fault is not graded.

use crate::support::{Class, Ran, assert_has, changed, fixture, rogue};
use std::fs;
use std::os::unix::process::CommandExt;

const COMPETE: &str = "compete --with house,house-medium --steps 20";

#[test]
fn a_front_page_that_is_not_ours_is_never_replaced() {
    let class = Class::new();
    class.write("results/index.html", "<h1>My course</h1>");
    class.write("results/site/index.html", "<h1>My course</h1>");
    class
        .run(COMPETE)
        .fails(1, "site, which Matchbox did not make");
    fs::remove_file(class.path("results/site/index.html")).unwrap();
    class.run(COMPETE).ok();
    assert_eq!(class.read("results/index.html"), "<h1>My course</h1>");
}

#[test]
fn a_site_that_cannot_be_finished_leaves_the_old_one_whole() {
    let class = Class::new();
    class.add(
        "ann.so",
        &rogue(&[("in a move", "println!(\"{:4000}\", 1);")]),
    );
    class
        .run("compete --with house --steps 5 --anonymous=false")
        .ok();
    let pages = || {
        [
            "site/index.html",
            "site/students/house.html",
            "site/games/0.js",
        ]
        .map(|page| class.read(&format!("results/{page}")))
    };
    let before = pages();
    // The games are stored first, so that only the page with this in it passes the limit, which the mailbox is under.
    class.write("homepages/ann/mypage.html", "<b>1</b>".repeat(100_000));
    let longer = "compete --with house --steps 5 --rounds 100";
    class.run(&format!("{longer} --no-site")).ok();
    for signal in [libc::SIG_IGN, libc::SIG_DFL] {
        let mut limited = class.command(&format!("{longer} --publish-output"));
        let limit = libc::rlimit {
            rlim_cur: 1_300_000,
            rlim_max: 1_300_000,
        };
        // SAFETY: only system calls. A write past the limit fails as on a full disk.
        unsafe {
            limited.pre_exec(move || {
                libc::signal(libc::SIGXFSZ, signal);
                libc::setrlimit(libc::RLIMIT_FSIZE, &limit);
                Ok(())
            })
        };
        Ran::of(&mut limited).fails(1, "Free some space");
        assert_eq!(pages(), before);
    }
    // As a killed run leaves it.
    class.write("results/.matchbox-scratch-0/files/site/site.css", "");
    class.run(longer).ok();
    assert_has(&pages()[0], "100 rounds");
    assert!(!class.path("results/.matchbox-scratch-0").exists());
}

#[test]
fn an_emptied_store_is_damaged_and_not_a_fresh_start() {
    let class = Class::new();
    class.run(COMPETE).ok();
    let standings = class
        .write("results/results.sqlite", "")
        .read("results/standings.json");
    for command in [COMPETE, "show house", "grade"] {
        class
            .run(command)
            .fails(1, "is damaged (it has been emptied)");
    }
    assert_eq!(class.read("results/standings.json"), standings);
    fs::remove_file(class.path("results/results.sqlite")).unwrap();
    class.run(COMPETE).ok();
}

#[test]
fn a_class_that_all_fails_to_load_is_graded_only_on_request() {
    let class = Class::new();
    for name in ["ann", "bob", "cat", "dan"] {
        class.write(
            &format!("{name}Offense.so"),
            format!("not {name}'s library"),
        );
    }
    class.run("compete").ok();
    class
        .run("grade")
        .fails(1, "4 of 4 students failed in the same way: the file ");
    assert!(!class.path("grades").exists());
    class.run("grade --allow-load-failures").ok();
}

#[test]
fn the_fixed_animals_are_checked_in_the_courses_world() {
    let (class, source) = (Class::new(), fixture("animals"));
    let start = "impl Critter for Mouse {";
    let (before, mouse) = source.split_once(start).unwrap();
    let (signature, body) = mouse.split_once("-> Direction {").unwrap();
    let signature = changed(signature, "_: &View", "view: &View");
    let fussy = "assert!(view.width() == 7 && view.height() == 9 && view.x() < 7 && view.y() < 9);";
    class.add(
        "annMouse.so",
        &format!("{before}{start}{signature}-> Direction {{ {fussy}{body}"),
    );
    class.run("check ann --width 7 --height 9").ok();
    assert_eq!(class.run("check ann").status, Some(1));
}
