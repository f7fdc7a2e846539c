//! What becomes of children when the host dies, and of the host when a child is killed.

use crate::support::processes::{descendants, eventually, signal, started};
use crate::support::{Class, assert_has, rogue};
use std::process::{Child, Stdio};
use std::time::Duration;

fn is_gone(pid: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "))
}

/// Starts a host on a source that takes the compiler a minute or more, and returns once it is at it.
fn slow_build(class: &Class, portable: &str) -> (Child, u32) {
    class.add("warm.so", &rogue(&[])).write(
        "annOffense.rs",
        format!("#![allow(long_running_const_eval)] const _: () = {{ let mut n = 0; while n < 40_000_000 {{ n += 1 }} }}; // {:?}", class.path("")),
    );
    let mut play = class.command("play ann house");
    play.env("MATCHBOX_PORTABLE", portable)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let host = play.spawn().unwrap();
    let mut compiler = None;
    eventually(|| {
        compiler = descendants(host.id())
            .into_iter()
            .map(|child| child.0)
            .find(is_compiling);
        compiler.is_some()
    });
    (host, compiler.unwrap())
}

fn is_compiling(pid: &u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/cmdline"))
        .is_ok_and(|line| line.contains("annOffense.rs"))
}

#[test]
fn no_compiler_outlives_the_host() {
    for (how, portable) in [
        (libc::SIGTERM, "1"),
        (libc::SIGKILL, "1"),
        (libc::SIGKILL, "0"),
    ] {
        let class = Class::new();
        let (mut host, compiler) = slow_build(&class, portable);
        signal(host.id(), how);
        host.wait().unwrap();
        eventually(|| is_gone(compiler));
    }
}

#[test]
fn a_build_that_runs_out_of_time_cites_only_the_limits_in_force() {
    for (portable, limits) in [
        ("0", "limits of 60 s and 2 GiB of memory."),
        ("1", "limit of 60 s."),
    ] {
        let class = Class::new();
        let (host, compiler) = slow_build(&class, portable);
        // What the kernel sends when the time is up.
        signal(compiler, libc::SIGXCPU);
        assert_has(
            &String::from_utf8_lossy(&host.wait_with_output().unwrap().stdout),
            limits,
        );
    }
}

#[test]
fn no_child_outlives_the_host() {
    let class = Class::new();
    // It first tries to cancel the signal that it is to get when its parent dies.
    let code = format!(
        "unsafe {{ syscall({}, {}, 0i64) }}; println!(\"stuck\"); nap(100_000);",
        libc::SYS_prctl,
        libc::PR_SET_PDEATHSIG
    );
    class.add("annOffense.so", &rogue(&[("in a move", &code)]));
    for (how, portable) in [
        (libc::SIGKILL, "0"),
        (libc::SIGTERM, "0"),
        (libc::SIGKILL, "1"),
    ] {
        let mut host = started(
            class
                .command("play ann house --move-time none")
                .env("MATCHBOX_PORTABLE", portable),
            "stuck",
        );
        let children = descendants(host.0.id());
        assert!(!children.is_empty());
        signal(host.0.id(), how);
        host.0.wait().unwrap();
        eventually(|| children.iter().all(|child| is_gone(child.0)));
    }
}

#[test]
fn a_child_killed_from_outside_is_the_hosts_failure_and_no_forfeit() {
    let class = Class::new();
    class.add("ann.so", &rogue(&[("in a move", "nap(600);")]));
    let compete = "compete --with house --steps 1 --jobs 1 --json";
    let host = class
        .command(compete)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let newest = || {
        descendants(host.id())
            .into_iter()
            .filter(|child| child.1 == 'S')
            .map(|child| child.0)
            .max()
    };
    let is_playing = |pid: u32| {
        std::fs::read_to_string(format!("/proc/{pid}/maps"))
            .is_ok_and(|maps| maps.contains("/libraries/"))
    };
    eventually(|| {
        newest().is_some_and(|pid| {
            is_playing(pid)
                && {
                    std::thread::sleep(Duration::from_millis(50));
                    is_playing(pid)
                }
                && {
                    signal(pid, libc::SIGKILL);
                    true
                }
        })
    });
    let output = host.wait_with_output().unwrap();
    assert_has(
        &String::from_utf8_lossy(&output.stderr),
        "killed from outside",
    );
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        class.run(compete).ok().json()["forfeits"],
        serde_json::json!([])
    );
}

#[test]
fn a_compiler_killed_from_outside_is_the_hosts_failure_and_is_not_remembered() {
    let class = Class::new();
    class.add("warm.so", &rogue(&[]));
    class.write(
        "annOffense.rs",
        format!("{}// {:?}", rogue(&[]), class.path("")),
    );
    let compete = "compete --steps 1 --json";
    let host = class
        .command(compete)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    eventually(|| {
        descendants(host.id())
            .into_iter()
            .map(|child| child.0)
            .find(is_compiling)
            .inspect(|&pid| signal(pid, libc::SIGKILL))
            .is_some()
    });
    let output = host.wait_with_output().unwrap();
    assert_has(
        &String::from_utf8_lossy(&output.stderr),
        "cannot build annOffense.rs: the compiler was killed",
    );
    let forfeits = class.run(compete).ok().json()["forfeits"].to_string();
    assert!(!forfeits.contains("load"), "{forfeits}");
}
