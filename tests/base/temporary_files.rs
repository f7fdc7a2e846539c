//! Temporary files are closed to other users, and go however a command ends.

use crate::submissions::cache::student;
use crate::support::Class;
use crate::support::processes::{Own, eventually, signal};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::Stdio;

const SLOW_TO_BUILD: &str = "#![allow(long_running_const_eval)] const _: () = { let mut n = 0; while n < 40_000_000 { n += 1 } };";

/// The folders in which the student's commands keep temporary files.
fn scratch_folders(class: &Class) -> Vec<PathBuf> {
    let listed = |folder| fs::read_dir(class.path(folder)).unwrap();
    let all = listed("tmp").chain(listed("cache"));
    all.map(|entry| entry.unwrap().path())
        .filter(|path| path.to_string_lossy().contains(".matchbox-scratch-"))
        .collect()
}

/// An autograder that has unpacked a submission and is building it, with `action` for this signal.
fn at_work(class: &Class, sent: i32, action: libc::sighandler_t) -> Own {
    class.write("in/bobOffense.rs", SLOW_TO_BUILD);
    fs::create_dir_all(class.path("tmp")).unwrap();
    let mut command = class.command("grade --gradescope results.json --dir in");
    command
        .env("TMPDIR", class.path("tmp"))
        .env("MATCHBOX_CACHE", class.path("cache"))
        .stderr(Stdio::null());
    // SAFETY: the closure only makes system calls.
    unsafe {
        command.pre_exec(move || {
            libc::umask(0);
            libc::signal(sent, action);
            libc::signal(libc::SIGTERM, libc::SIG_DFL);
            Ok(())
        })
    };
    let host = Own(command.spawn().unwrap());
    let is_building = |folder: &PathBuf| {
        folder.join("files/.log").exists() && folder.join("files/bobOffense.rs").exists()
    };
    eventually(|| scratch_folders(class).iter().any(is_building));
    host
}

#[test]
fn temporary_files_are_private_and_a_signal_leaves_none() {
    let class = student();
    for sent in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGUSR1] {
        let mut host = at_work(&class, sent, libc::SIG_DFL);
        let folders = scratch_folders(&class);
        assert!(folders.iter().any(|one| one.starts_with(class.path("tmp"))));
        for folder in folders {
            let mode = folder.metadata().unwrap().permissions().mode();
            assert_eq!(mode & 0o077, 0, "{}", folder.display());
        }
        signal(host.0.id(), sent);
        assert_eq!(host.0.wait().unwrap().signal(), Some(sent));
        assert_eq!(scratch_folders(&class), Vec::<PathBuf>::new());
    }
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let class = student();
    let mut host = at_work(&class, libc::SIGHUP, libc::SIG_IGN);
    signal(host.0.id(), libc::SIGHUP);
    signal(host.0.id(), libc::SIGTERM);
    assert_eq!(host.0.wait().unwrap().signal(), Some(libc::SIGTERM));
}

#[test]
fn the_next_command_clears_what_a_killed_one_left_and_spares_a_running_ones() {
    let class = student();
    let play = || {
        let mut play = crate::submissions::cache::play(&class);
        crate::submissions::cache::plays(play.env("TMPDIR", class.path("tmp")));
    };
    let host = at_work(&class, libc::SIGINT, libc::SIG_DFL);
    let in_use = scratch_folders(&class);
    play();
    assert_eq!(scratch_folders(&class), in_use);
    drop(host);
    assert_eq!(scratch_folders(&class), in_use);
    play();
    assert_eq!(scratch_folders(&class), Vec::<PathBuf>::new());
}
