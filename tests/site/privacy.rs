//! `results/site/` can be published as it is, and nothing else can be read by other users.

use crate::competition::remembering::class;
use crate::support::{Class, assert_has, example, graded, rogue};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use walkdir::WalkDir;

fn site_mentions(class: &Class, words: &str) -> bool {
    let all = WalkDir::new(class.path("results/site"))
        .into_iter()
        .flatten();
    all.filter(|entry| entry.file_type().is_file())
        .any(|entry| {
            entry.file_name().to_str().unwrap().contains(words)
                || fs::read_to_string(entry.path()).unwrap().contains(words)
        })
}

fn with_wolves(class: Class) -> Class {
    class.write(
        "matchbox.toml",
        "steps = 12\n[critters]\ncount = 3\nwidth = 9\nheight = 9\n",
    );
    class.add("plugins/cordeliaWolf.so", &example("beavisWolf"));
    class.add("plugins/cordelia.so", &graded(60));
    class
}

#[test]
fn only_the_site_is_open_to_other_users() {
    let class = with_wolves(class());
    class.write("export.csv", "username,Fire\nann,\nbob,\ncat,\ncordelia,\n");
    for command in [
        "compete --rounds 1 --shard 1/1",
        "merge results",
        "compete --game critters --rounds 1",
        "grade --game fire --gradebook export.csv --column Fire",
    ] {
        class.run(command).ok();
    }
    let is_open = |entry: &walkdir::DirEntry| {
        fs::metadata(entry.path()).unwrap().permissions().mode() & 0o077 != 0
    };
    for folder in ["results", "grades"] {
        let reachable = WalkDir::new(class.path(folder))
            .into_iter()
            .filter_entry(is_open)
            .flatten();
        for entry in reachable.filter(|entry| entry.file_type().is_file()) {
            let is_public = entry.path().starts_with(class.path("results/site"));
            assert!(
                is_public || entry.metadata().unwrap().len() == 0,
                "{entry:?}"
            );
        }
    }
    assert!(
        WalkDir::new(class.path("results/site"))
            .into_iter()
            .flatten()
            .all(|entry| is_open(&entry))
    );
}

#[test]
fn the_site_has_pseudonyms_which_only_the_instructor_and_their_owners_are_told() {
    let class = with_wolves(class());
    let told = class.run("compete --rounds 1").ok().out;
    assert!(!site_mentions(&class, "cordelia"));
    assert_has(
        &class.read("results/site/index.html"),
        "<meta name=\"robots\" content=\"noindex",
    );
    let shown = class.json("show cordelia");
    let pseudonym = shown["pseudonym"].as_str().unwrap();
    assert!(
        told.lines()
            .any(|line| line.contains("cordelia") && line.ends_with(pseudonym))
    );
    class.run("grade").ok();
    let page = format!("students/{pseudonym}.html");
    assert_has(
        &class.read("grades/feedback/cordelia.txt"),
        &format!("you are {pseudonym}, and your page is {page}"),
    );
    assert!(class.path(&format!("results/site/{page}")).exists());
}

#[test]
fn a_second_game_has_a_site_and_standings_of_its_own() {
    let class = with_wolves(class());
    class.run("compete --rounds 1").ok();
    let standings = class.read("results/standings.csv");
    class.run("compete --game critters --rounds 1").ok();
    assert_eq!(class.read("results/standings.csv"), standings);
    assert_has(&class.read("results/standings-critters.csv"), "mean_score");
    let wolves = class.read("results/site/critters/index.html");
    for rounds in [1, 2] {
        assert_has(
            &class.read("results/site/index.html"),
            "href=\"critters/index.html\"",
        );
        assert_has(&class.read("results/site/index.html"), "Win rate");
        class.run(&format!("compete --rounds {}", rounds + 1)).ok();
        assert_eq!(class.read("results/site/critters/index.html"), wolves);
    }
    class.run("grade --game critters").ok();
    assert_has(
        &class.read("grades/feedback/cordelia.txt"),
        "your page is critters/students/",
    );
}

#[test]
fn the_text_of_a_panic_is_public_only_when_output_is() {
    let class = class();
    class.add(
        "plugins/dan.so",
        &rogue(&[("in a move", "assert!(self.calls > 77_000);")]),
    );
    class.run("compete --rounds 1 --anonymous=false").ok();
    assert!(site_mentions(&class, "panicked") && !site_mentions(&class, "77_000"));
    class.run("compete --publish-output").ok();
    assert!(site_mentions(&class, "77_000"));
}

#[test]
fn a_named_site_becomes_anonymous_only_on_other_games_and_is_not_left_behind() {
    let class = with_wolves(class());
    class
        .run("compete --rounds 1 --seed 1 --anonymous=false")
        .ok();
    class.run("compete --game critters --rounds 1").ok();
    for flags in ["--anonymous", "--forget anonymous"] {
        class
            .run(&format!("compete {flags}"))
            .fails(2, "--new-seed");
    }
    class.run("compete --no-site").ok();
    assert!(site_mentions(&class, "cordelia"));
    class.run("compete --anonymous --no-site").ok();
    assert!(!site_mentions(&class, "cordelia"));
    assert!(class.path("results/site/critters/index.html").exists());
    class.run("compete").fails(2, "--new-seed");
    class.run("compete --new-seed").ok();
    assert!(class.path("results/site/index.html").exists() && !site_mentions(&class, "cordelia"));
    class.run("compete --seed 1").fails(2, "--new-seed");
}
