//! The build cache: shared between machines, damaged, interrupted and old.

use crate::support::processes::preload;
use crate::support::{Class, Ran, assert_has, example, rogue, scratch};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime};

/// A student with a source, and a cache of her own that holds only `plugin-api`.
pub fn student() -> Class {
    let class = Class::new();
    class
        .add("warm.txt", &rogue(&[]))
        .write("annOffense.rs", example("beavisOffense"));
    fs::create_dir(class.path("cache")).unwrap();
    for entry in fs::read_dir(scratch().join("cache"))
        .unwrap()
        .map(Result::unwrap)
    {
        if entry.path().join("checksum").exists() {
            Ran::of(
                Command::new("cp")
                    .arg("-R")
                    .arg(entry.path())
                    .arg(class.path("cache")),
            )
            .ok();
        }
    }
    class
}

pub fn play(class: &Class) -> Command {
    let mut play = class.command("play ann house --seed 1 --json");
    play.env("MATCHBOX_CACHE", class.path("cache"));
    play
}

/// Plays with no forfeit, and returns the notes.
#[track_caller]
pub fn plays(command: &mut Command) -> String {
    let ran = Ran::of(command).ok();
    assert!(!ran.out.contains("\"message\""), "{}", ran.out);
    ran.err
}

/// What the cache holds with this in its name.
fn cached(class: &Class, part: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(class.path("cache"))
        .unwrap()
        .map(Result::unwrap);
    let named = entries.filter(|entry| entry.file_name().to_str().unwrap().contains(part));
    named.map(|entry| entry.path()).collect()
}

fn zero_the_middle(path: &std::path::Path) {
    let mut bytes = fs::read(path).unwrap();
    let length = bytes.len();
    bytes[length / 20..length - length / 20].fill(0);
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_library_built_with_another_c_library_is_not_reused() {
    let class = student();
    plays(&mut play(&class));
    preload(
        &class,
        r#"#[unsafe(no_mangle)] extern "C" fn gnu_get_libc_version() -> *const u8 { b"2.17\0".as_ptr() }"#,
    );
    plays(play(&class).env("PATH", ""));
    Ran::of(
        play(&class)
            .env("PATH", "")
            .env("LD_PRELOAD", class.path("preload")),
    )
    .fails(1, "rustc is not on your PATH");
}

#[test]
fn a_damaged_library_or_note_is_built_again() {
    let class = student();
    plays(&mut play(&class));
    for part in [".so", ".note"] {
        zero_the_middle(&cached(&class, part)[0]);
        assert_has(&plays(&mut play(&class)), "Building annOffense.rs");
    }
    let compete = || {
        plays(
            class
                .command("compete --with house --new-seed --exclude ann --json")
                .env("MATCHBOX_CACHE", class.path("cache")),
        )
    };
    class.enrol("bob", "beavis");
    compete();
    for kept in fs::read_dir(class.path("results/libraries")).unwrap() {
        zero_the_middle(&kept.unwrap().path());
    }
    compete();
}

#[test]
fn a_damaged_plugin_api_is_built_again() {
    let class = student();
    for sdk in cached(&class, "sdk-") {
        zero_the_middle(&sdk.join("libraries/libplugin_api.rlib"));
    }
    // Unoptimised only to be quick.
    assert_has(
        &plays(play(&class).env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")),
        "plugin-api is damaged",
    );
}

#[test]
fn what_has_not_been_used_for_a_month_is_pruned_and_nothing_else() {
    let class = student();
    let sources = [
        example("beavisOffense"),
        rogue(&[]),
        rogue(&[("in a move", "nap(0);")]),
    ];
    let build = |source: usize| {
        plays(&mut play(class.write("annOffense.rs", &sources[source]))).contains("Building ann")
    };
    assert!(build(0) && build(1));
    let (old_sdk, own) = (
        "cache/sdk-0123456789abcdef",
        ["cache/mine.so", "cache/sdk-mine/lock"],
    );
    class
        .write(&format!("{old_sdk}/lock"), "")
        .write(own[0], "")
        .write(own[1], "");
    let long_ago = SystemTime::now() - Duration::from_secs(31 * 24 * 60 * 60);
    for path in cached(&class, "") {
        let file = if path.is_dir() {
            path.join("lock")
        } else {
            path
        };
        File::open(file).unwrap().set_modified(long_ago).unwrap();
    }
    assert!(!build(0) && build(2));
    assert_eq!(
        [".note", ".so", "sdk-"].map(|part| cached(&class, part).len()),
        [2, 3, 2]
    );
    assert!(!class.path(old_sdk).exists() && own.iter().all(|name| class.path(name).exists()));
    assert!(!build(0) && build(1));
}
