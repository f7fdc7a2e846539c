//! Machines that lack something: Landlock, locks, or a C library as new as the one that built.

use crate::competition::compete::{class_of, work};
use crate::support::{Class, Ran, assert_has, rogue};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use serde_json::json;
use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// A system call, and the second arguments with which it fails: any, if there are none.
type Call = (i64, &'static [i32]);

pub const LANDLOCK: Call = (libc::SYS_landlock_create_ruleset, &[]);
pub const SECCOMP: Call = (libc::SYS_seccomp, &[]);
const FLOCK: Call = (libc::SYS_flock, &[]);
const RECORD_LOCKS: Call = (libc::SYS_fcntl, &[libc::F_GETLK, libc::F_SETLK]);

/// Runs `host` where the kernel answers this call with this error.
fn run_without(class: &Class, call: Call, error: i32, command: &str) -> Ran {
    Ran::of(deny(&mut class.command(command), call, error))
}

pub fn deny(command: &mut Command, (call, arguments): Call, error: i32) -> &mut Command {
    let rule = |&value: &i32| {
        let second =
            SeccompCondition::new(1, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, value as u64);
        SeccompRule::new(vec![second.unwrap()]).unwrap()
    };
    let filter = SeccompFilter::new(
        [(call, arguments.iter().map(rule).collect())].into(),
        SeccompAction::Allow,
        SeccompAction::Errno(error as u32),
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let program: BpfProgram = filter.unwrap().try_into().unwrap();
    // SAFETY: the closure only makes system calls.
    unsafe {
        command.pre_exec(move || seccompiler::apply_filter(&program).map_err(std::io::Error::other))
    }
}

/// The command with which a Slurm task plays the second of two shards.
pub fn second_shard(class: &Class) -> String {
    let store = rusqlite::Connection::open(class.path("results/results.sqlite")).unwrap();
    let id: String = store
        .query_row("SELECT id FROM runs ORDER BY number DESC", [], |row| {
            row.get(0)
        })
        .unwrap();
    format!("compete --run {id} --shard 2/2")
}

#[test]
fn without_landlock_only_building_a_source_needs_the_flag() {
    let class = class_of(2);
    let run = |command: &str| run_without(&class, LANDLOCK, libc::ENOSYS, command);
    let reader = rogue(&[("in a move", r#"std::fs::read("/etc/passwd").unwrap();"#)]);
    class.add("reader.so", &reader);
    let ran = run("compete --steps 3").ok();
    assert_has(&class.run("show").ok().out, "It had tried to use a file");
    assert!(!ran.err.contains("lacks"), "{}", ran.err);

    let new_source = |mark: u32| format!("{}// {mark} {:?}", rogue(&[]), class.path(""));
    class.write("annOffense.rs", new_source(1));
    run("compete --steps 3")
        .fails(1, "cannot build annOffense.rs")
        .fails(1, "lacks Landlock")
        .fails(1, "--allow-unconfined");
    // What a machine with Landlock has built will do for one without.
    class.json("compete --steps 3 --shard 1/2");
    run(&second_shard(&class)).ok();
    run("compete --steps 3").ok();

    class.write("annOffense.rs", new_source(2));
    let allowed = run("compete --steps 3 --allow-unconfined").ok();
    assert_has(&allowed.err, "Build only sources that you trust");
}

#[test]
fn without_locks_a_run_is_refused_and_results_can_still_be_read() {
    let class = class_of(2);
    let standings = class.json("compete --steps 3")["standings"].clone();
    class.enrol("late", "beavis");
    for error in [libc::ENOLCK, libc::ENOSYS] {
        for call in [FLOCK, RECORD_LOCKS] {
            for command in ["compete --steps 3", "compete --out new", "freeze"] {
                run_without(&class, call, error, command)
                    .fails(1, "cannot be locked")
                    .fails(1, "a folder on a local disk");
            }
            let shown = run_without(&class, call, error, "show --json").ok().json();
            assert_eq!(shown["standings"], standings);
        }
    }
    assert!(!class.path("new/results.sqlite").exists());
}

/// Makes a library ask for a version of the C library that no machine has.
fn needing_a_newer_libc(mut library: Vec<u8>) -> Vec<u8> {
    let at = memchr::memmem::find(&library, b"GLIBC_2.").unwrap();
    library[at + 6] = b'9';
    library
}

#[test]
fn a_node_that_cannot_load_what_was_built_stops_and_blames_nobody() {
    let class = Class::new();
    for name in ["ann", "bob", "cy"] {
        for role in ["Offense", "Defense"] {
            let source = crate::support::example(&format!("beavis{role}"));
            class.write(&format!("{name}{role}.rs"), source);
        }
    }
    class.json("compete --steps 3 --shard 1/2");
    // As if they had been built so: each under its own hash, which the run holds.
    let store = rusqlite::Connection::open(class.path("results/results.sqlite")).unwrap();
    for file in Vec::from_iter(fs::read_dir(class.path("results/libraries")).unwrap()) {
        let path = file.unwrap().path();
        let built = fs::read(&path).unwrap();
        let newer = needing_a_newer_libc(built.clone());
        let [old, new] = [&built, &newer].map(|bytes| blake3::hash(bytes).to_string());
        let rename = "UPDATE runs SET manifest = replace(replace(manifest, ?1, ?2), ?3, ?4)";
        store
            .execute(rename, [&old[..], &new[..], &old[..32], &new[..32]])
            .unwrap();
        fs::write(
            path.to_str().unwrap().replace(&old[..32], &new[..32]),
            newer,
        )
        .unwrap();
    }
    Ran::of(class.command(&second_shard(&class)).env("PATH", ""))
        .fails(1, "cannot load even a trivial plugin")
        .fails(1, "newer C library");
    assert_eq!(class.json("compete --steps 3")["forfeits"], json!([]));
}

#[test]
fn one_library_for_a_newer_machine_is_its_authors_forfeit_and_is_not_played_again() {
    let class = class_of(2);
    let library = fs::read(class.path("s0Offense.so")).unwrap();
    class.write("s0Offense.so", needing_a_newer_libc(library));
    let forfeits = class.json("compete --steps 3")["forfeits"].to_string();
    assert_has(&forfeits, "GLIBC_9.");
    assert_eq!(work(&class.json("compete --steps 3")), [0, 2]);
}
