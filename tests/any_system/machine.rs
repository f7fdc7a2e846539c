//! A laptop's ways: a host that is killed, no Rust, and files that another program has open.

use crate::support::{Class, Ran, example, root};
use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Duration;

#[track_caller]
fn within_a_minute(mut happened: impl FnMut() -> bool) {
    assert!((0..1200).any(|_| happened() || {
        std::thread::sleep(Duration::from_millis(50));
        false
    }));
}

#[test]
fn what_a_tool_has_started_ends_when_the_host_is_killed() {
    let class = Class::new();
    class
        .write("annOffense.rs", example("beavisOffense"))
        .write("bin/lock", "");
    let mut rustc = Command::new("rustc");
    rustc
        .arg(root().join("tests/fixtures/idle_cargo.rs"))
        .arg("-o");
    Ran::of(rustc.arg(class.path(&format!("bin/cargo{EXE_SUFFIX}")))).ok();
    let usual = std::env::var_os("PATH").unwrap();
    let path = [class.path("bin")]
        .into_iter()
        .chain(std::env::split_paths(&usual));
    let mut host = class
        .command("play ann house")
        .env("PATH", std::env::join_paths(path).unwrap())
        .env("MATCHBOX_CACHE", class.path("cache"))
        .env("LOCK", class.path("bin/lock"))
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let is_running = || {
        File::open(class.path("bin/lock"))
            .unwrap()
            .try_lock()
            .is_err()
    };
    within_a_minute(is_running);
    host.kill().unwrap();
    host.wait().unwrap();
    within_a_minute(|| !is_running());
}

#[test]
fn without_rust_a_source_gets_this_systems_remedy() {
    let class = Class::new();
    class.write("annOffense.rs", example("beavisOffense"));
    let mut play = class.command("play ann house");
    play.env("PATH", class.path(""))
        .env("WINEPATH", "")
        .env("MATCHBOX_CACHE", class.path("cache"));
    let remedy = if cfg!(windows) {
        "winget"
    } else {
        "sh.rustup.rs"
    };
    Ran::of(&mut play)
        .fails(1, "rustc is not on your PATH")
        .fails(1, remedy);
}

#[cfg(windows)]
#[test]
fn a_file_that_is_open_elsewhere_is_waited_for_and_then_named() {
    use matchbox::inside::files;
    use std::os::windows::fs::OpenOptionsExt;
    const LET_OTHERS_READ: u32 = 1;
    let class = Class::new();
    let path = class.write("standings.csv", "old").path("standings.csv");
    let held = File::options()
        .read(true)
        .share_mode(LET_OTHERS_READ)
        .open(&path)
        .unwrap();
    files::write(&path, b"old").unwrap();
    let refusal = files::write(&path, b"new").unwrap_err().to_string();
    crate::support::assert_has(&refusal, "another program has it open");
    assert_eq!(std::fs::read_dir(class.path("")).unwrap().count(), 1);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            std::thread::sleep(Duration::from_millis(200));
            drop(held);
        });
        files::write(&path, b"new").unwrap();
    });
    assert_eq!(class.read("standings.csv"), "new");
}
