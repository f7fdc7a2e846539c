//! Libraries from elsewhere: built by Cargo, by other compilers, against older APIs, or not at all.

use crate::support::{Class, Ran, assert_has, changed, example, library, root, scratch};
use matchbox::inside::{Role, inspect};
use plugin_api::GameRng;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

fn witness() -> String {
    fs::read_to_string(root().join("tests/frozen/strategy.rs")).unwrap()
}

/// What plain `cargo build` makes of a crate `annOffense` whose only dependency is this `plugin-api`.
fn cargo_build(name: &str, source: &str, api: &Path, rustc: Option<&str>) -> Vec<u8> {
    // Each build overwrites the last one's library.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let folder = Class::new();
    let manifest = format!(
        "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n[profile.dev]\ndebug = false\n\
         [dependencies]\nplugin-api = {{ path = '{}' }}\n",
        api.display()
    );
    folder
        .write("Cargo.toml", manifest)
        .write("src/lib.rs", source)
        .write("Cargo.lock", matchbox::inside::LOCK);
    if name == "older" {
        let link = "fn main() { println!(\"cargo::rustc-link-arg=-Wl,--no-as-needed,-l:libpthread.so.0,-l:libdl.so.2\"); }";
        folder.write("build.rs", link);
    }
    let target = scratch().join(if rustc.is_some() {
        "other-rustc"
    } else {
        "outside-crates"
    });
    let mut cargo = Command::new("cargo");
    cargo
        .arg("build")
        .arg("--target-dir")
        .arg(&target)
        .envs(rustc.map(|rustc| ("RUSTC", rustc)));
    Ran::of(cargo.current_dir(folder.path(""))).ok();
    fs::read(target.join(format!("debug/lib{name}.so"))).unwrap()
}

/// The witness, built against the frozen API with one change to one of its files.
fn frozen(change: Option<(&str, &str, &str)>) -> Vec<u8> {
    let api = Class::new();
    Ran::of(
        Command::new("cp")
            .arg("-R")
            .arg(root().join("tests/frozen/plugin-api/src"))
            .arg(api.path("src")),
    )
    .ok();
    api.write(
        "Cargo.toml",
        fs::read(root().join("tests/frozen/plugin-api/Cargo.toml.frozen")).unwrap(),
    );
    if let Some((file, from, to)) = change {
        api.write(file, changed(&api.read(file), from, to));
    }
    cargo_build("ann", &witness(), &api.path(""), None)
}

/// Every role of the witness plays, and its games follow from all that it is told.
fn assert_plays_like_todays_build(library: Vec<u8>) {
    let (theirs, ours) = (Class::new(), Class::new());
    theirs.write("plugins/libann.so", library);
    ours.add("plugins/ann.so", &witness());
    for command in [
        "play ann house --rounds 3",
        "play ann house --isolation thread",
        "critters ann --steps 40 --width 20 --height 15",
    ] {
        let command = format!("{command} --seed 3 --move-time 2s");
        let document = theirs.json(&command);
        assert_eq!(document, ours.json(&command));
        assert!(!document.to_string().contains("\"message\""), "{document}");
    }
}

#[test]
fn a_library_built_against_the_first_release_still_plays() {
    assert_plays_like_todays_build(frozen(None));
}

#[test]
fn a_crate_outside_the_workspace_plays() {
    assert_plays_like_todays_build(cargo_build(
        "ann",
        &witness(),
        &root().join("plugin-api"),
        None,
    ));
}

#[test]
fn a_library_that_names_the_parts_of_an_older_c_library_plays() {
    let library = cargo_build(
        "older",
        &example("beavisOffense"),
        &root().join("plugin-api"),
        None,
    );
    assert!(memchr::memmem::find(&library, b"libpthread.so.0").is_some());
    let class = Class::new();
    let document = class
        .write("libolder.so", library)
        .json("play older house --rounds 2");
    assert!(!document.to_string().contains("\"message\""), "{document}");
}

#[test]
#[ignore = "needs another version of rustc, named by MATCHBOX_OTHER_RUSTC"]
fn a_library_from_another_compiler_plays() {
    let other = std::env::var("MATCHBOX_OTHER_RUSTC").unwrap();
    let version = |rustc: &str| Ran::of(Command::new(rustc).arg("-V")).ok().out;
    assert_ne!(version(&other), version("rustc"));
    assert_plays_like_todays_build(cargo_build(
        "ann",
        &witness(),
        &root().join("plugin-api"),
        Some(&other),
    ));
}

#[track_caller]
fn assert_refused(bytes: &[u8], words: &str) {
    let class = Class::new();
    class.write("annOffense.so", bytes);
    for isolation in ["process", "thread"] {
        let forfeit = &class.json(&format!("play ann house --isolation {isolation}"))["rounds"][0]
            ["games"][0]["forfeits"][0];
        assert_eq!(
            (&forfeit["kind"], &forfeit["step"]),
            (&"load".into(), &0.into()),
            "{forfeit}"
        );
        let message = forfeit["message"].as_str().unwrap();
        assert_has(message, words);
        assert_eq!(
            message.lines().count(),
            2,
            "one sentence and a remedy: {message}"
        );
    }
}

#[test]
fn a_library_from_an_incompatible_api_is_refused() {
    assert_refused(
        &frozen(Some(("Cargo.toml", "\"1.0.0\"", "\"2.0.0\""))),
        "incompatible plugin-api: it uses version 2.0.0",
    );
    let wider = (
        "src/abi/boundary.rs",
        "pub move_time_nanos: u64,",
        "pub move_time_nanos: u64, pub more: u64,",
    );
    assert_refused(&frozen(Some(wider)), "incompatible plugin-api");
    assert_refused(
        &frozen(Some((
            "src/abi/adapter.rs",
            "CheckTypeLayout::Yes",
            "CheckTypeLayout::No",
        ))),
        "does not describe its interface",
    );
}

#[test]
fn a_header_of_another_version_or_shape_is_refused() {
    for (file, from, to, words) in [
        (
            "Cargo.toml",
            "version = \"1.0.0\"",
            "version = \"2.0.0\"",
            "it uses version 2,",
        ),
        (
            "src/abi/boundary.rs",
            "NOTE_BYTES: usize = 1000",
            "NOTE_BYTES: usize = 2000",
            "its interface differs",
        ),
    ] {
        let api = Class::new();
        api.copy_from(&root().join("plugin-api"));
        api.write(file, changed(&api.read(file), from, to));
        assert_refused(&cargo_build("ann", &witness(), &api.path(""), None), words);
    }
}

#[test]
fn a_file_that_is_no_plugin_gets_one_sentence_and_a_remedy() {
    let good = fs::read(library(&example("beavisOffense"), Role::Offense)).unwrap();
    let mut other_cpu = good.clone();
    other_cpu[18] ^= 62 ^ 183;
    assert_refused(b"", "annOffense.so is empty");
    assert_refused(b"fn main() {}", "is not a library");
    for length in [10, 100, good.len() / 2, good.len() - 1] {
        assert_refused(&good[..length], "is truncated");
    }
    assert_refused(&other_cpu, "built for another CPU");
    assert_refused(b"\xcf\xfa\xed\xfe\x0c\x00\x00\x01", "built for macOS");
    assert_refused(b"MZ\x90\x00", "built for Windows");
    assert_refused(&fs::read("/bin/sh").unwrap(), "not a Matchbox plugin");
    assert_refused(
        &fs::read(library(&example("beavisDefense"), Role::Defense)).unwrap(),
        "has no Offense",
    );
}

#[test]
fn a_library_that_plays_is_refused_when_cut_anywhere() {
    let whole = fs::read(library(&example("beavisOffense"), Role::Offense)).unwrap();
    // With no table of sections at its end, only its segments say how long it is.
    let mut stripped = whole.clone();
    stripped[0x28..0x30].fill(0);
    for (bytes, needed) in [(&whole, whole.len()), (&stripped, whole.len() / 2)] {
        assert_eq!(inspect::why_unplayable(bytes, Role::Offense), None);
        for length in (4..200).chain((200..needed).step_by(997)) {
            let problem = inspect::why_unplayable(&bytes[..length], Role::Offense);
            assert_has(&problem.unwrap(), "is truncated");
        }
    }
}

#[test]
fn junk_behind_a_real_magic_number_is_named_for_what_it_seems() {
    let mut rng = GameRng::new(1);
    for (magic, words) in [
        (&b"\x7fELF\x02\x01\x01"[..], ["another CPU", "is truncated"]),
        (b"MZ", ["built for Windows"; 2]),
        (b"\xcf\xfa\xed\xfe", ["built for macOS"; 2]),
    ] {
        for length in 0..300 {
            let junk = (0..length).map(|_| rng.below(256) as u8);
            let bytes: Vec<u8> = magic.iter().copied().chain(junk).collect();
            let said = inspect::why_unplayable(&bytes, Role::Offense).unwrap();
            assert!(words.iter().any(|words| said.contains(words)), "{said}");
        }
    }
}

#[test]
fn a_compile_error_is_shown_against_the_students_own_file() {
    let class = Class::new();
    class.write(
        "ann_offense (1).rs",
        "use plugin_api::prelude::*;\nfn f() -> Cell { 3 }\n",
    );
    let out = class.run("play ann house").ok().out;
    for words in [
        "does not compile",
        "error[E0308]: mismatched types",
        "--> ann_offense (1).rs:2:18",
    ] {
        assert_has(&out, words);
    }
}

#[test]
fn of_several_files_a_source_plays_and_then_the_newest() {
    let class = Class::new();
    let age = |name: &str, days: u64| {
        let then = std::time::SystemTime::now() - std::time::Duration::from_secs(days * 86_400);
        fs::File::open(class.path(name))
            .unwrap()
            .set_modified(then)
            .unwrap();
    };
    class
        .write("beavisOffense-1.so", "")
        .add("beavis_offence.dll", &example("beavisOffense"));
    age("beavisOffense-1.so", 1);
    assert_has(
        &class.run("play beavis house").ok().err,
        "is beavis_offence.dll, not beavisOffense-1.so: it is newer",
    );
    class
        .write("beavisOffense.rs", example("beavisOffense"))
        .write("houseOffense.so", "");
    age("beavisOffense.rs", 2);
    let ran = class.run("play beavis house").ok();
    assert_has(
        &ran.err,
        "is beavisOffense.rs, not beavis_offence.dll: source beats a library",
    );
    assert!(!ran.out.contains("forfeit"), "{}", ran.out);
}

#[test]
fn several_hosts_can_build_one_new_source_at_once_and_then_nobody_builds_it() {
    let class = Class::new();
    class.write(
        "annOffense.rs",
        format!("{}\n// {:?}\n", example("beavisOffense"), class.path("")),
    );
    let runs: Vec<Ran> = std::thread::scope(|scope| {
        let running = [(); 3].map(|()| scope.spawn(|| class.run("play ann house --seed 1").ok()));
        running.map(|thread| thread.join().unwrap()).into()
    });
    assert!(
        runs.iter()
            .all(|ran| ran.out == runs[0].out && !ran.out.contains("forfeit"))
    );
    assert!(
        runs.iter()
            .any(|ran| ran.err.contains("Building annOffense.rs"))
    );
    let cached = Ran::of(class.command("play ann house --seed 1").env("PATH", "")).ok();
    assert_eq!(cached.out, runs[0].out);
}
