//! One source, `ann.rs`, for several roles.

use crate::support::{Class, assert_has, changed, example, rogue};
use serde_json::json;

#[test]
fn one_source_plays_and_is_built_checked_imported_and_graded() {
    let class = Class::new();
    let source = format!("{}// {:?}", rogue(&[]), class.path(""));
    class.write("ann.rs", &source);
    let played = class.run("play ann house --seed 1 --steps 5 --json").ok();
    assert_eq!(played.err, "Building ann.rs\n");
    assert_eq!(played.json()["rounds"][0]["games"][1]["defense"], "ann");
    assert!(!played.out.contains("\"message\""), "{}", played.out);
    let by_path = class.json("play ./ann.rs house --seed 1 --steps 5");
    assert_eq!(by_path["rounds"], played.json()["rounds"]);
    let built = class.json("build ann --to old");
    assert_eq!(built["libraries"].as_array().unwrap().len(), 3);

    class.add("bob.so", &rogue(&[]));
    let standings = class.json("compete --steps 5 --seed 1")["standings"].clone();
    let grades = class.json("grade")["students"].clone();
    assert_eq!(grades[0]["user"], "ann");
    assert_eq!(grades[0]["parts"], grades[1]["parts"]);

    class
        .write("download/ann.rs", &source)
        .write("download/bob.rs", rogue(&[]));
    class.json("import download --dir imported");
    let imported = class.json("compete --dir imported --out other --steps 5 --seed 1");
    assert_eq!(imported["standings"], standings);
}

#[test]
fn sources_that_are_no_plugins_stay_out_and_a_named_role_comes_first() {
    let class = Class::new();
    for file in ["lib.rs", "main.rs", "mod.rs", "nim.game.rs"] {
        class.write(file, rogue(&[]));
    }
    class
        .write("search.rs", "pub fn best() {}")
        .write("annOffense.rs", example("beavisOffense"))
        .write("ann.rs", rogue(&[]));
    let ran = class.run("compete --with house --steps 2 --json").ok();
    assert_eq!(ran.json()["standings"].as_array().unwrap().len(), 2);
    assert_eq!(ran.json()["forfeits"], json!([]));
    assert_has(&ran.err, "search.rs is ignored: it has no export!");
    assert_has(&ran.err, "ann's Offense is annOffense.rs, not ann.rs");
}

#[test]
fn a_missing_file_or_a_wrong_key_is_explained() {
    let class = Class::new();
    class
        .write(
            "annOffense.rs",
            format!("{}\nmod search;", example("beavisOffense")),
        )
        .write(
            "bob.rs",
            changed(&example("beavisOffense"), "offense:", "attack:"),
        );
    assert_has(
        &class.run("play ann house").ok().out,
        "needs search.rs, which is not among its author's files",
    );
    assert_has(
        &class.run("play bob house").ok().out,
        "`attack` is not a role",
    );
}
