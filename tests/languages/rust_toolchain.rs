//! A Rust that cannot build strategies gives one message, with the remedy, and no forfeit. A newer one builds them.

use crate::submissions::cache::plays;
use crate::support::{Class, Ran, assert_has, example};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A student with an empty cache, and only these of the real tools in `bin`.
fn student_with(tools: &[&str]) -> Class {
    let class = Class::new();
    class
        .write("annOffense.rs", example("beavisOffense"))
        .write("annDefense.rs", example("beavisDefense"));
    fs::create_dir(class.path("bin")).unwrap();
    let sysroot = Ran::of(Command::new("rustc").args(["--print", "sysroot"]))
        .ok()
        .out;
    for tool in tools {
        symlink(
            Path::new(sysroot.trim()).join("bin").join(tool),
            class.path("bin").join(tool),
        )
        .unwrap();
    }
    class
}

fn play(class: &Class) -> Command {
    let mut play = class.command("play ann house");
    play.env("PATH", class.path("bin"))
        .env("MATCHBOX_CACHE", class.path("cache"));
    play
}

#[track_caller]
fn assert_one_message(play: &mut Command, cause: &str, remedy: &str) {
    let ran = Ran::of(play).fails(1, cause);
    let message = ran.err.split_once("error: ").unwrap().1;
    assert_has(message, remedy);
    assert!(
        message.lines().count() <= 3 && ran.out.is_empty(),
        "{ran:?}"
    );
}

#[test]
fn no_cargo() {
    let class = student_with(&["rustc"]);
    assert_one_message(
        &mut play(&class),
        "cargo is not on your PATH",
        "sh.rustup.rs",
    );
}

#[test]
fn no_linker() {
    let class = student_with(&["rustc", "cargo"]);
    assert_one_message(&mut play(&class), "no linker", "build-essential");
}

#[test]
fn no_network() {
    let class = student_with(&["rustc", "cargo"]);
    let registry = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = registry.local_addr().unwrap();
    std::thread::spawn(move || registry.incoming().for_each(drop));
    class.write(
        ".cargo/config.toml",
        format!("[source.crates-io]\nreplace-with = 'silent'\n[source.silent]\nregistry = 'sparse+http://{address}/'\n[net]\nretry = 0\n[http]\nproxy = ''"),
    );
    let mut play = play(&class);
    play.env("CARGO_HOME", class.path(".cargo"))
        .env_remove("CARGO_NET_OFFLINE");
    assert_one_message(&mut play, "could not fetch", "Connect to the internet");
}

#[test]
fn a_rust_that_is_too_old_for_another_cpu_or_not_there() {
    for (script, cause, remedy) in [
        (
            "echo 'release: 1.63.0'",
            "Rust 1.63.0 is too old",
            "rustup update",
        ),
        (
            "echo 'host: i686-unknown-linux-gnu'; echo 'release: 1.95.0'",
            "builds for i686",
            "Install Rust for",
        ),
        (
            "echo 'error: rustup could not choose a version of rustc to run' >&2; exit 1",
            "rustup has no Rust",
            "rustup default stable",
        ),
    ] {
        let class = student_with(&[]);
        // Written by a child, since a file that this process has had open for writing can be "busy".
        let mut write = Command::new("sh");
        write.args([
            "-c",
            "printf '#!/bin/sh\\n%s\\n' \"$0\" >rustc; chmod +x rustc",
            script,
        ]);
        Ran::of(write.current_dir(class.path("bin"))).ok();
        assert_one_message(&mut play(&class), cause, remedy);
    }
}

#[test]
fn a_cargo_that_keeps_metadata_in_files_of_its_own_builds_strategies_and_games() {
    let class = student_with(&[]);
    class.run("new-game stones").ok();
    class.run("new ann --game stones/stones.game.rs").ok();
    fs::copy(
        class.path("ann/annPlayer.rs"),
        class.path("stones/annPlayer.rs"),
    )
    .unwrap();
    for folder in ["", "stones"] {
        let mut play = class.command("play ann house --json");
        play.current_dir(class.path(folder))
            .env("MATCHBOX_CACHE", class.path("cache"))
            .env("RUSTC_BOOTSTRAP", "1")
            // The flag's name in Rust 1.95, and later.
            .env("CARGO_UNSTABLE_NO_EMBED_METADATA", "true")
            .env("CARGO_UNSTABLE_EMBED_METADATA", "false")
            // Unoptimised only to be quick.
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
        plays(&mut play);
    }
    let is_sdk = |path: &PathBuf| path.join("libraries").exists();
    let cached = fs::read_dir(class.path("cache")).unwrap();
    let sdks = Vec::from_iter(cached.map(|one| one.unwrap().path()).filter(is_sdk));
    assert_eq!(sdks.len(), 2);
    class.write("alone.rs", "pub use plugin_api::Board;");
    for sdk in sdks {
        let mut rustc = Command::new("rustc");
        rustc
            .arg(class.path("alone.rs"))
            .args(["--edition=2024", "--crate-type=lib", "-Ldependency=."])
            .arg("--extern=plugin_api=libplugin_api.rlib");
        // So the flag was on.
        Ran::of(rustc.current_dir(sdk.join("libraries"))).fails(1, "only metadata stub found");
    }
}
