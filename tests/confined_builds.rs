//! The guards around the compiler.

use crate::confinement::PLAY;
use crate::misbehaviour::{assert_forfeit, forfeits};
use crate::support::{Class, Ran, rogue};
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
        matchbox::system::BuildLimits {
            time: Duration::from_secs(1),
            memory: 1 << 30,
            file_size: 1 << 20,
        },
    );
    let mut slow = Command::new("/bin/sh");
    slow.args(["-c", "i=0; while [ $i -lt 5000000 ]; do i=$((i+1)); done"]);
    let status =
        matchbox::system::run_compiler(slow, &[&class.path("")], &class.path(""), &limits).unwrap();
    assert_eq!(status.and_then(|status| status.code()), None);
}
