//! The guards around the compiler.

use crate::seats::confinement::PLAY;
use crate::seats::misbehaviour::{assert_forfeit, forfeits};
use crate::support::{Class, Ran, rogue};
use matchbox::inside::Compiled;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;

#[test]
fn a_build_can_read_neither_files_nor_the_environment() {
    let class = Class::new();
    class.write("bobOffense.txt", "bob's secret");
    let secret = class.path("bobOffense.txt");
    for theft in [
        format!("include_str!({secret:?})"),
        format!("/* {secret:?} */ env!(\"COURSE_TOKEN\")"),
    ] {
        class.write(
            "annOffense.rs",
            rogue(&[("in a move", &format!("println!(\"{{}}\", {theft});"))]),
        );
        let stolen = |portable: &str| {
            let ran = Ran::of(
                class
                    .command(PLAY)
                    .env("COURSE_TOKEN", "the secret")
                    .env("MATCHBOX_PORTABLE", portable),
            )
            .ok();
            (
                forfeits(&ran.json()).len(),
                (ran.out + &ran.err).contains(" secret"),
            )
        };
        assert_eq!(
            [stolen("0"), stolen("1")],
            [(1, false), (0, true)],
            "{theft}"
        );
    }
}

#[test]
fn a_build_has_a_limit_of_memory() {
    let class = Class::new();
    // 3 GiB of zeroes, which the compiler asks for at once and never touches.
    class.write(
        "annOffense.rs",
        rogue(&[(
            "in a move",
            "const HUGE: u8 = { let huge = [0u8; 3 << 30]; huge[5] }; self.calls += HUGE as u32;",
        )]),
    );
    assert_forfeit(&class.run(PLAY).json(), "offense", "load", 0, "memory");
}

#[test]
fn a_build_has_a_limit_of_time() {
    let (class, limits) = (
        Class::new(),
        matchbox::inside::BuildLimits {
            time: Duration::from_secs(1),
            memory: 1 << 30,
            file_size: 1 << 20,
        },
    );
    let mut slow = Command::new("/bin/sh");
    slow.args(["-c", "i=0; while [ $i -lt 5000000 ]; do i=$((i+1)); done"]);
    let status =
        matchbox::inside::run_compiler(slow, Some(&[&class.path("")]), &class.path(""), &limits)
            .unwrap();
    assert!(
        matches!(status, Compiled::Ended(status) if status.signal() == Some(libc::SIGXCPU)),
        "{status}"
    );
}

#[test]
fn a_build_that_waits_for_ever_is_a_remembered_forfeit() {
    let class = Class::new();
    // The compiler's own pipe, to which only it could write.
    let code = format!(
        "include_bytes!(\"/proc/self/fd/3\"); // {:?}",
        class.path("")
    );
    class.write("annOffense.rs", rogue(&[("in a move", &code)]));
    let [first, second] = [(); 2].map(|()| class.run(PLAY).ok());
    assert_forfeit(
        &first.json(),
        "offense",
        "load",
        0,
        "left the compiler waiting",
    );
    assert_eq!(second.out, first.out);
    assert_eq!(
        [&first, &second].map(|ran| ran.err.contains("Building annOffense.rs")),
        [true, false]
    );
}

#[test]
fn a_compiler_that_waits_for_a_busy_linker_is_not_stuck() {
    let class = Class::new();
    let limits = matchbox::inside::BuildLimits {
        time: Duration::from_secs(60),
        memory: 1 << 30,
        file_size: 1 << 20,
    };
    let mut waiting = Command::new("/bin/sh");
    waiting.args([
        "-c",
        "timeout --foreground 5 sh -c 'while :; do :; done'; exit 0",
    ]);
    let ending =
        matchbox::inside::run_compiler(waiting, Some(&[&class.path("")]), &class.path(""), &limits);
    assert!(
        matches!(ending, Ok(Compiled::Ended(status)) if status.success()),
        "{ending:?}"
    );
}
