//! A limit that the host inherits from a shell or a batch system is never charged to a student.

use crate::seats::misbehaviour::forfeits;
use crate::submissions::cache::{play, plays, student};
use crate::support::{Class, Ran, rogue};
use libc::{__rlimit_resource_t as Resource, RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_STACK};
use serde_json::json;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// Within the rules: 400 MiB of memory, and 2 to 4 MiB of stack.
const ROOMY: &str = "std::hint::black_box(Vec::<u8>::with_capacity(400 << 20));
    fn deep(n: u32) -> u32 { let a = std::hint::black_box([n; 1024]); if n == 0 { 0 } else { deep(n - 1) + std::hint::black_box(a)[1] } }
    std::hint::black_box(deep(500));";

const TIGHT: [(Resource, u64, &str); 3] = [
    (RLIMIT_AS, 350 << 20, "358400 KiB (ulimit -v)"),
    (RLIMIT_DATA, 300 << 20, "307200 KiB (ulimit -d)"),
    (RLIMIT_STACK, 1 << 20, "1024 KiB (ulimit -s)"),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Soft,
    Hard,
}

fn run_under(command: &mut Command, resource: Resource, value: u64, kind: Kind) -> Ran {
    // SAFETY: the closure only makes system calls, on a struct for which all zeroes is valid.
    unsafe {
        command.pre_exec(move || {
            let mut limit: libc::rlimit = std::mem::zeroed();
            libc::getrlimit(resource, &raw mut limit);
            limit.rlim_cur = value;
            if kind == Kind::Hard {
                limit.rlim_max = value;
            }
            libc::setrlimit(resource, &raw const limit);
            Ok(())
        })
    };
    Ran::of(command)
}

fn class_with(code: &str) -> Class {
    let class = Class::new();
    class
        .enrol("ann", "beavis")
        .add("big.so", &rogue(&[("in a move", code)]));
    class
}

#[test]
fn a_hard_limit_below_the_rules_stops_every_command_and_stores_no_forfeit() {
    let class = class_with(ROOMY);
    let compete = "compete --steps 1 --rounds 1 --jobs 1 --no-site";
    for (resource, value, words) in TIGHT {
        for (command, portable) in [
            (compete, "0"),
            ("play big house --steps 1", "0"),
            ("play big house --steps 1", "1"),
            ("check big --steps 1", "0"),
            ("compare big ann --steps 1", "0"),
        ] {
            let mut command = class.command(command);
            command.env("MATCHBOX_PORTABLE", portable);
            run_under(&mut command, resource, value, Kind::Hard)
                .fails(1, words)
                .fails(1, "Raise that");
        }
    }
    assert_eq!(class.json(compete)["forfeits"], json!([]));
}

#[test]
fn the_limit_that_the_message_asks_for_is_enough() {
    let class = class_with(ROOMY);
    for (resource, value, _) in TIGHT {
        for portable in ["0", "1"] {
            let play = |value| {
                let mut play = class.command("play big house --steps 1 --memory 402M --json");
                let play = play.env("MATCHBOX_PORTABLE", portable);
                run_under(play, resource, value, Kind::Hard)
            };
            let said = play(value).err;
            let before = said.split_once(" are needed").unwrap().0;
            let needed: u64 = before.rsplit(' ').next().unwrap().parse().unwrap();
            assert!(forfeits(&play(needed << 10).ok().json()).is_empty());
        }
    }
}

#[test]
fn a_soft_limit_is_raised() {
    let class = class_with(ROOMY);
    for (resource, value, _) in TIGHT {
        for portable in ["0", "1"] {
            let mut play = class.command("play big house --steps 1 --json");
            play.env("MATCHBOX_PORTABLE", portable);
            let played = run_under(&mut play, resource, value, Kind::Soft).ok();
            assert!(forfeits(&played.json()).is_empty(), "{}", played.out);
        }
    }
}

#[test]
fn a_limit_on_cpu_time_is_raised_or_named() {
    let class = Class::new();
    class.add("annOffense.so", &rogue(&[("in a move", "compute(1200);")]));
    for portable in ["0", "1"] {
        let play = |kind| {
            let mut play = class.command("play ann house --steps 1 --move-time 60s --json");
            run_under(play.env("MATCHBOX_PORTABLE", portable), RLIMIT_CPU, 1, kind)
        };
        play(Kind::Hard).fails(1, "ulimit -t");
        assert!(forfeits(&play(Kind::Soft).ok().json()).is_empty());
    }
}

#[test]
fn a_build_that_a_limit_denied_room_is_not_the_sources_fault_and_is_not_remembered() {
    let class = student();
    let table = "static TABLE: [u8; 700 << 20] = [0; 700 << 20]; const FIRST: u8 = TABLE[0];
        std::hint::black_box(FIRST);";
    class.write("annOffense.rs", rogue(&[("in a move", table)]));
    run_under(&mut play(&class), RLIMIT_DATA, 600 << 20, Kind::Hard)
        .fails(1, "cannot build annOffense.rs")
        .fails(1, "ulimit -d");
    // Too little for the compiler even to start.
    run_under(&mut play(&class), RLIMIT_AS, 200 << 20, Kind::Hard).fails(1, "ulimit -v");
    plays(&mut play(&class));

    class.write("annOffense.rs", "fn oops( {");
    let ran = run_under(&mut play(&class), RLIMIT_DATA, 600 << 20, Kind::Hard);
    assert!(format!("{ran:?}").contains("unclosed delimiter"), "{ran:?}");
}
