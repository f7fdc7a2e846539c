//! Each guard, with a plugin that tries it. Every attempt is aimed at something the test itself
//! made, and is also run unconfined, to show that it succeeds where the guard is missing.

use crate::seats::misbehaviour::{assert_forfeit, forfeits};
use crate::support::processes::Own;
use crate::support::{Class, Ran, assert_has, rogue};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::Command;

pub const PLAY: &str = "play ann house --steps 1 --seed 1 --json";

/// Whether an attempt, an expression that is true on success, succeeds confined and unconfined.
fn succeeds(class: &Class, attempt: &str) -> [bool; 2] {
    class.add(
        "annOffense.so",
        &rogue(&[(
            "in a move",
            &format!("println!(\"succeeded: {{}}\", {{ {attempt} }});"),
        )]),
    );
    [class.run(PLAY), class.run_portable(PLAY)].map(|ran| {
        assert_has(&ran.err, "succeeded: ");
        assert!(
            forfeits(&ran.json()).is_empty(),
            "a refused call is an ordinary error: {}",
            ran.out
        );
        ran.err.contains("succeeded: true")
    })
}

#[track_caller]
fn assert_guarded(class: &Class, attempt: &str) {
    assert_eq!(succeeds(class, attempt), [false, true], "{attempt}");
}

#[test]
fn a_plugin_can_compute_allocate_read_the_clock_and_print() {
    let attempt = "let began = std::time::Instant::now(); nap(1); let big = std::hint::black_box(vec![1u8; 100 << 20]); eprintln!(\"{:?}\", std::time::SystemTime::now()); \
                   (big.len() as f64).ln() > 1.0 && began.elapsed().as_micros() >= 1000";
    assert_eq!(succeeds(&Class::new(), attempt), [true, true]);
}

#[test]
fn files_can_be_neither_read_nor_written_nor_looked_for() {
    let class = Class::new();
    class.write("gradebook.csv", "ann,F");
    let (book, new) = (class.path("gradebook.csv"), class.path("note"));
    assert_guarded(
        &class,
        &format!(
            "std::fs::read({book:?}).is_ok() || std::fs::metadata({book:?}).is_ok() || std::fs::read_dir({:?}).is_ok()",
            class.path("")
        ),
    );
    assert_guarded(
        &class,
        &format!("std::fs::write({new:?}, \"x\").is_ok() | std::fs::remove_file({book:?}).is_ok()"),
    );
}

#[test]
fn confinement_comes_before_the_library_is_opened() {
    let class = Class::new();
    class.add(
        "annOffense.so",
        &rogue(&[(
            "while loading",
            &format!("let _ = std::fs::write({:?}, \"x\");", class.path("note")),
        )]),
    );
    class.run(PLAY).ok();
    assert!(!class.path("note").exists());
    class.run_portable(PLAY).ok();
    assert!(class.path("note").exists());
}

#[test]
fn sockets_cannot_be_opened() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    assert_guarded(
        &Class::new(),
        &format!(
            "std::net::TcpStream::connect(\"{}\").is_ok()",
            listener.local_addr().unwrap()
        ),
    );
}

#[test]
fn threads_and_processes_cannot_be_started() {
    let class = Class::new();
    assert_guarded(&class, "std::thread::Builder::new().spawn(|| ()).is_ok()");
    assert_guarded(
        &class,
        "std::process::Command::new(\"/bin/true\").status().is_ok()",
    );
    // Exactly the fork that the template itself is allowed, after trying to undo what forbids it.
    let flags = libc::CLONE_PARENT | libc::CLONE_PIDFD | libc::SIGCHLD;
    let undo = format!(
        "syscall({}, 0, {}, &[100u64; 2], 0usize)",
        libc::SYS_prlimit64,
        libc::RLIMIT_NOFILE
    );
    let fork = format!(
        "syscall({}, {flags}i64, 0i64, &mut 0i32, 0i64, 0i64)",
        libc::SYS_clone
    );
    assert_guarded(
        &class,
        &format!(
            "0 < unsafe {{ {undo}; match {fork} {{ 0 => syscall({}, 0), pid => pid }} }}",
            libc::SYS_exit_group
        ),
    );
}

#[test]
fn another_process_can_be_neither_signalled_nor_inspected() {
    let (class, victim) = (
        Class::new(),
        Own(Command::new("sleep").arg("120").spawn().unwrap()),
    );
    let pid = victim.0.id();
    let calls = [
        format!("syscall({}, {pid}, 0)", libc::SYS_kill),
        format!("syscall({}, {pid}, 0)", libc::SYS_pidfd_open),
        format!(
            "syscall({}, {}, {pid})",
            libc::SYS_getpriority,
            libc::PRIO_PROCESS
        ),
        // Its CPU-time clock.
        format!(
            "syscall({}, (!{pid}i32) << 3 | 2, &mut [0i64; 2])",
            libc::SYS_clock_gettime
        ),
    ];
    assert_guarded(
        &class,
        &format!(
            "unsafe {{ [{}] }}.iter().any(|&result| result >= 0)",
            calls.join(", ")
        ),
    );
}

#[test]
fn tracing_is_refused_by_the_filter_and_not_by_luck() {
    // A process cannot trace a number that is nobody's; only the kernel can say so (ESRCH).
    let attempt = format!(
        "(unsafe {{ syscall({}, {}, i32::MAX, 0i64, 0i64) }}, std::io::Error::last_os_error().raw_os_error()).1 == Some({})",
        libc::SYS_ptrace,
        libc::PTRACE_ATTACH,
        libc::ESRCH
    );
    assert_guarded(&Class::new(), &attempt);
}

#[test]
fn the_hosts_environment_arguments_and_descriptors_are_out_of_reach() {
    let class = Class::new();
    let look = format!(
        "println!(\"{{:?}} {{:?}}\", std::env::vars().collect::<Vec<_>>(), std::env::args()); \
         let mut text = [0u8; 6]; unsafe {{ syscall({}, 77, text.as_mut_ptr(), 6usize, 0i64) }}; println!(\"{{}}\", String::from_utf8_lossy(&text));",
        libc::SYS_pread64
    );
    class
        .add("annOffense.so", &rogue(&[("in a move", &look)]))
        .write("key", "LEAKED");
    let seen = |isolation: &str| {
        let key = std::fs::File::open(class.path("key")).unwrap();
        let mut host = class.command(&format!(
            "play ann house --steps 1 --seed 918273645 --isolation {isolation}"
        ));
        // SAFETY: one system call, on a descriptor that the closure owns.
        unsafe {
            host.pre_exec(move || Ok(_ = libc::dup2(std::os::fd::AsRawFd::as_raw_fd(&key), 77)))
        };
        let err = Ran::of(host.env("COURSE_TOKEN", "hunter2")).ok().err;
        ["hunter2", "918273645", "LEAKED"].map(|secret| err.contains(secret))
    };
    assert_eq!((seen("process"), seen("thread")), ([false; 3], [true; 3]));
}

#[test]
fn a_forfeit_after_a_refused_call_says_what_plugins_may_not_do() {
    let class = Class::new();
    class.add(
        "annOffense.so",
        &rogue(&[("in a move", "std::thread::spawn(|| ());")]),
    );
    assert_forfeit(
        &class.run(PLAY).json(),
        "offense",
        "panic",
        1,
        "It had tried to start a thread or a process. Plugins may not use files",
    );
}

#[test]
fn running_out_of_memory_is_reported_as_that() {
    let class = Class::new();
    class.add(
        "annOffense.so",
        &rogue(&[(
            "in a move",
            "for _ in 0..200 { std::hint::black_box(Vec::<u8>::with_capacity(1 << 20)).leak(); }",
        )]),
    );
    assert_forfeit(
        &class.run(&format!("{PLAY} --memory 64MiB")).json(),
        "offense",
        "crash",
        1,
        "ran out of memory (the limit is 64 MiB)",
    );
    assert!(forfeits(&class.run(PLAY).json()).is_empty());
}

#[test]
fn nothing_is_kept_from_one_game_to_the_next() {
    let class = Class::new();
    let count = "static GAMES: std::sync::Mutex<u32> = std::sync::Mutex::new(0); *GAMES.lock().unwrap() += 1; println!(\"game {:?}\", GAMES.lock().unwrap());";
    class.add("annOffense.so", &rogue(&[("in the constructor", count)]));
    let remembers = |flags: &str| {
        class
            .run(&format!("{PLAY} --rounds 3 --jobs 1 {flags}"))
            .ok()
            .err
            .contains("game 2")
    };
    assert_eq!(
        [remembers(""), remembers("--isolation thread")],
        [false, true]
    );
}

/// Finds the mailbox by printing a word and searching for it, and leaves its address in `mailbox`.
/// Reading unmapped memory is avoided by asking the kernel to read each page first.
pub fn find_mailbox() -> String {
    format!(
        "println!(\"NEEDLE\"); let start = syscall as *const () as usize & !4095; \
         let readable = |page: usize| unsafe {{ syscall({futex}, page, 0, 0x5eed, &[0i64, 1], 0i64, 0) == 0 || std::io::Error::last_os_error().raw_os_error() != Some({fault}) }}; \
         let holds = |page: usize| unsafe {{ matches!(*(page as *const [u32; 2]), [3, 2] | [4, 3] | [5, 4]) && (*(page as *const [u8; 4096])).windows(7).any(|bytes| bytes == b\"NEEDLE\\n\") }}; \
         let mailbox = (0..8192).map(|n| start - (16 << 20) + n * 4096).find(|&page| readable(page) && holds(page)).expect(\"no mailbox\") as *mut u8;",
        futex = libc::SYS_futex,
        fault = libc::EFAULT
    )
}

#[test]
fn nothing_is_kept_in_the_memory_that_is_shared_with_the_host() {
    let class = Class::new();
    let hide = "for offset in [4000, 500_000, (1 << 20) + 60_000] { unsafe { println!(\"found {}\", mailbox.add(offset).replace(77)) } }";
    class.add(
        "annOffense.so",
        &rogue(&[("in a move", &format!("{} {hide}", find_mailbox()))]),
    );
    let err = class.run(&format!("{PLAY} --rounds 3 --jobs 1")).ok().err;
    assert_eq!(err.matches("found 0").count(), 9, "{err}");
}

#[test]
fn scribbling_on_shared_memory_or_descriptors_costs_only_ones_own_games() {
    let class = Class::new();
    let (write, close) = (libc::SYS_write, libc::SYS_close);
    class.enrol("ann", "beavis").enrol("bob", "lookahead");
    let expected = class.json("compete --seed 1 --out clean")["standings"].clone();
    class.add(
        "memory.so",
        &rogue(&[(
            "in a move",
            &format!(
                "{} unsafe {{ mailbox.write_bytes(0xff, 1 << 20) }}; nap(50);",
                find_mailbox()
            ),
        )]),
    );
    let descriptors = format!(
        "for fd in 0..64 {{ unsafe {{ syscall({write}, fd, [0xffu8; 999].as_ptr(), 999usize); syscall({close}, fd); }} }} spin();"
    );
    class.add("descriptors.so", &rogue(&[("in a move", &descriptors)]));
    let compete = "compete --seed 1 --jobs 1 --move-time 200ms --json";
    for ran in [
        class.run(compete),
        class.run_portable(&format!(
            "{compete} --out portable --allow-unconfined --exclude memory"
        )),
    ] {
        let document = ran.ok().json();
        let standings = document["standings"].as_array().unwrap();
        for clean in expected.as_array().unwrap() {
            let mut top = standings[..2].iter();
            let row = top.find(|row| row["name"] == clean["name"]).unwrap();
            assert_eq!(row["forfeits"], 0);
            assert_eq!(
                row["wins"].as_u64().unwrap(),
                clean["wins"].as_u64().unwrap() + standings.len() as u64 - 2
            );
        }
        assert!(!document.to_string().contains("no mailbox"));
    }
}

#[test]
fn hash_maps_and_the_threads_generator_repeat_with_the_seed() {
    let class = Class::new();
    let code = "println!(\"{:?} {}\", (0..20).collect::<std::collections::HashSet<u8>>(), rand::rng().random::<u64>());";
    class.add("annOffense.so", &rogue(&[("in a move", code)]));
    let printed = |ran: Ran| {
        ran.ok()
            .err
            .lines()
            .find(|line| line.starts_with("[ann"))
            .unwrap()
            .to_owned()
    };
    let first = printed(class.run(PLAY));
    assert_eq!(
        [printed(class.run(PLAY)), printed(class.run_portable(PLAY))],
        [first.clone(), first.clone()]
    );
    assert_ne!(
        printed(class.run("play ann house --steps 1 --seed 2")),
        first
    );
}

#[test]
fn without_protection_play_says_so_once_and_compete_asks_for_a_flag() {
    let class = Class::new();
    class.enrol("ann", "beavis").enrol("bob", "beavis");
    assert_eq!(
        class
            .run_portable("play ann bob --rounds 2")
            .ok()
            .err
            .matches("lacks confinement of plugins")
            .count(),
        1
    );
    class.run_portable("compete").fails(1, "--allow-unconfined");
    class.run_portable("compete --allow-unconfined").ok();
    assert_eq!(class.run("play ann bob").ok().err, "");
}
