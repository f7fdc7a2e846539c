//! Submissions of several files, from the download to the grade.

use crate::support::downloads::{file, zip};
use crate::support::{Class, assert_has};
use serde_json::Value;
use std::fs;

/// It burns the tree underfoot if the helper's `burns` says so.
const OFFENSE: &str = "use plugin_api::prelude::*;
mod util;
#[derive(Default)] struct Mine;
impl Offense for Mine {
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        util::burns().then(|| Offense::next_move(&mut HousePlayer, board, rng)).flatten()
    }
}
export! { offense: Mine }";
const DEFENSE: &str = "use plugin_api::prelude::*;\nexport! { defense: HousePlayer }";
const WOLF: &str = "mod util;\nexport! { wolf: Mine }";
const UTIL: &str = "pub fn burns() -> bool { include_str!(\"data/book.txt\") == \"yes\" }";

fn work(folder: &str, book: &str) -> Vec<(String, Vec<u8>)> {
    vec![
        file(format!("{folder}samOffense.rs"), OFFENSE),
        file(format!("{folder}samDefense.rs"), DEFENSE),
        file(format!("{folder}util.rs"), UTIL),
        file(format!("{folder}data/book.txt"), book),
    ]
}

fn class_with(files: Vec<(String, Vec<u8>)>) -> Class {
    let class = Class::new();
    for (name, bytes) in files {
        class.write(&name, bytes);
    }
    class
}

fn listing(class: &Class, folder: &str) -> Vec<String> {
    let files = crate::support::downloads::files_in(&class.path(folder));
    let mut names = Vec::from_iter(files.into_iter().map(|(name, _)| name));
    names.retain(|name| !name.ends_with(".json") && !name.starts_with('.'));
    names.sort();
    names
}

fn forfeits_of(competed: &Value, user: &str) -> u64 {
    let mut rows = competed["standings"].as_array().unwrap().iter();
    rows.find(|row| row["name"] == user).unwrap()["forfeits"]
        .as_u64()
        .unwrap()
}

#[test]
fn helpers_arrive_however_they_were_handed_in() {
    let flattened = vec![
        file("in/sam_1_1_samOffense.rs", OFFENSE),
        file("in/sam_1_2_samDefense.rs", DEFENSE),
        file("in/sam_1_3_Util-2.rs", UTIL),
        file("in/sam_1_4_book.txt", "yes"),
    ];
    for download in [
        vec![file("in/sam_1_1_work.zip", zip(work("project/", "yes")))],
        work("in/sam/", "yes"),
        work("in/", "yes"),
        flattened,
    ] {
        let class = class_with(download);
        let report = class.json("import in");
        assert_eq!(report["skipped"], serde_json::json!([]));
        assert_eq!(
            listing(&class, "plugins"),
            [
                "sam/data/book.txt",
                "sam/samDefense.rs",
                "sam/samOffense.rs",
                "sam/util.rs"
            ]
        );
        class.run("import in").ok();
        assert!(!class.path("plugins/replaced").exists());
    }
}

#[test]
fn a_role_is_the_files_that_its_build_reads() {
    let class = class_with(work("in/sam/", "yes"));
    class.run("import in").ok();
    class.enrol("plugins/ann", "beavis");
    let first = class.json("compete --seed 1");
    assert_eq!(forfeits_of(&first, "sam"), 0);
    let played = || class.json("compete")["games_played"].as_u64().unwrap();

    // A Wolf with another util.rs, and a new README.
    class
        .write("later/sam/samWolf.rs", WOLF)
        .write("later/sam/util.rs", "// other");
    class
        .write("plugins/sam/README.md", "new")
        .run("import later")
        .ok();
    assert_eq!(class.read("plugins/sam/util.rs"), UTIL);
    assert_eq!(class.read("plugins/sam/wolf-only/util.rs"), "// other");
    assert_has(
        &class.run("check sam --game critters").out,
        "samWolf.rs does not compile",
    );
    assert_eq!(played(), 0);

    class
        .write("in/sam/data/book.txt", "no")
        .run("import in")
        .ok();
    assert_eq!(
        listing(&class, "plugins/replaced/1"),
        ["sam/data/book.txt", "sam/samOffense.rs", "sam/util.rs"]
    );
    assert!(played() > 0);

    // The store alone can build it again.
    let frozen = class.json("freeze");
    assert_eq!(frozen["frozen"], true);
    let shown = class.json("show sam --against ann");
    fs::remove_dir_all(class.path("plugins/sam")).unwrap();
    fs::remove_dir_all(class.path("results/libraries")).unwrap();
    class.enrol("plugins/bo", "beavis");
    let after = class.json("compete");
    assert_eq!(forfeits_of(&after, "bo"), 0);
    assert!(after["games_played"].as_u64().unwrap() > 0, "{shown}");
}

#[test]
fn a_build_never_sees_a_classmates_file() {
    let class = class_with(work("plugins/sam/", "yes"));
    let thief =
        |path: &str| format!("compile_error!(include_str!({path:?}));\nexport! {{ offense: X }}");
    class
        .write("plugins/secret.txt", "the flat secret")
        .write("plugins/sam/data/book.txt", "the deep secret")
        .write("plugins/flatOffense.rs", thief("secret.txt"))
        .write("plugins/deepOffense.rs", thief("sam/data/book.txt"))
        .write("plugins/up/upOffense.rs", thief("../secret.txt"))
        .write("plugins/link/linkOffense.rs", thief("mine.txt"));
    std::os::unix::fs::symlink("../secret.txt", class.path("plugins/link/mine.txt")).unwrap();
    class.run("compete").ok();
    for (user, words) in [
        ("flat", "go together in flat/"),
        ("deep", "needs sam/data/book.txt"),
        ("up", "outside its own folder"),
        ("link", "needs mine.txt"),
    ] {
        let shown = class.json(&format!("show {user}")).to_string();
        assert_has(&shown, words);
        assert!(
            !shown.contains("flat secret") && !shown.contains("deep secret"),
            "{shown}"
        );
    }
}

#[test]
fn the_hosts_own_folders_are_nobodys() {
    let class = Class::new();
    class
        .enrol("plugins/ann", "beavis")
        .enrol("plugins/bo/bo", "beavis");
    for folder in ["homepages", "replaced", "old", "results", "v2"] {
        class.enrol(&format!("plugins/{folder}/cy"), "beavis");
    }
    class
        .enrol("plugins/old/old", "beavis")
        .enrol("plugins/bo/di", "beavis");
    let ran = class.run("compete --json").ok();
    let mut names = Vec::from_iter(
        ran.json()["standings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["name"].to_string()),
    );
    names.sort();
    assert_eq!(names, ["\"ann\"", "\"bo\""]);
    assert_has(
        &ran.err,
        "bo/diOffense.so is ignored: only files named for bo",
    );

    let class = Class::new();
    class
        .write("in/old_1_1_oldOffense.rs", OFFENSE)
        .write("in/old_1_2_util.rs", "pub fn burns() -> bool { true }");
    class.run("import in").ok();
    assert_eq!(
        listing(&class, "plugins"),
        ["old_/oldOffense.rs", "old_/util.rs"]
    );
    assert_has(&class.run("check old").out, "oldOffense.rs loads");
}

#[test]
fn a_missing_helper_is_named_and_a_late_one_makes_its_role_late() {
    let class = Class::new();
    class
        .write("in/ann_1_1_annOffense.rs", OFFENSE)
        .write(
            "in/bo_2_2_boOffense.rs",
            "mod greedy_offense;\nexport! { offense: X }",
        )
        .write("in/bo_LATE_2_3_greedy_offense.rs", "pub struct X;");
    let report = class.json("import in");
    assert_has(
        &report["students"][0].to_string(),
        "annOffense.rs will not build: it needs util.rs",
    );
    assert_eq!(report["students"][1]["late"], true);
    assert_eq!(
        listing(&class, "plugins"),
        ["annOffense.rs", "bo/boOffense.rs", "bo/greedy_offense.rs"]
    );
}

#[test]
fn helpers_past_the_limit_are_refused_by_name() {
    let class = class_with(work("", &"x".repeat(9 << 20)));
    let ran = class.run("check sam");
    assert_eq!(ran.status, Some(1));
    assert_has(
        &ran.out,
        "needs data/book.txt, which takes its helpers past the limit of 200 files and 8 MiB",
    );
}
