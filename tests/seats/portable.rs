//! The path that macOS takes, run on Linux under macOS's conditions.

use crate::support::processes::preload;
use crate::support::{Class, Ran, example, fixture, rogue};
use std::os::unix::process::CommandExt;

#[test]
fn a_low_soft_limit_on_open_files_is_raised() {
    let class = Class::new();
    for student in 0..16 {
        class.add(&format!("s{student}Wolf.so"), &example("beavisWolf"));
    }
    let mut compete = class.command("compete --game critters --rounds 8 --jobs 16 --steps 20 --count 2 --allow-unconfined --no-site --json");
    let lower = || {
        let limit = libc::rlimit {
            rlim_cur: 256,
            rlim_max: 1024,
        };
        // SAFETY: the call only reads the struct.
        unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &raw const limit) };
        Ok(())
    };
    // SAFETY: the closure only makes a system call.
    unsafe { compete.pre_exec(lower) };
    let document = Ran::of(compete.env("MATCHBOX_PORTABLE", "1")).ok().json();
    assert_eq!(document["games_played"], 16);
}

#[test]
fn no_child_inherits_another_games_pipe() {
    let class = Class::new();
    preload(&class, &fixture("slow_pipe"));
    let count = r#"let files = std::fs::read_dir("/proc/self/fd").unwrap().flat_map(|file| std::fs::read_link(file.unwrap().path()));
        println!("holds {}", files.filter(|file| file.to_string_lossy().starts_with("pipe:")).count());"#;
    class.add("annOffense.so", &rogue(&[("in the constructor", count)]));
    let counts = |jobs: u32| {
        let mut play = class.command(&format!(
            "play ann house --rounds 40 --steps 1 --jobs {jobs}"
        ));
        let said = Ran::of(
            play.env("MATCHBOX_PORTABLE", "1")
                .env("LD_PRELOAD", class.path("preload")),
        )
        .ok()
        .err;
        Vec::from_iter(
            said.lines()
                .filter_map(|line| Some(line.split_once("holds ")?.1.to_owned())),
        )
    };
    let alone = counts(1);
    assert_eq!(alone.len(), 40);
    assert_eq!(counts(8), alone);
}
