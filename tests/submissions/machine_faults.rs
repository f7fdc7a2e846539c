//! A fault of the machine, while plugins are built or loaded, is named and is nobody's forfeit.

use crate::submissions::cache::{play, plays, student};
use crate::support::processes::{preload, started};
use crate::support::{Class, Ran, example, rogue};
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// `play`, with a toolchain whose compiler is this script whenever it is given a source.
fn play_with_compiler(class: &Class, script: &str) -> Command {
    let real = Ran::of(Command::new("rustc").args(["--print", "sysroot"]))
        .ok()
        .out;
    let (real, root) = (Path::new(real.trim()), class.path("rust"));
    let script = format!(
        "#!/bin/sh\nreal={}/bin/rustc\ncase $1 in -vV) exec $real -vV;; --print) echo {}; exit;; esac\n{script}",
        real.display(),
        root.display()
    );
    class.write("rust/script", script);
    symlink(real.join("lib"), root.join("lib")).unwrap();
    // Copied by a child, since a file that this process has had open for writing can be "busy".
    Ran::of(
        Command::new("install")
            .args(["-D", "script", "bin/rustc"])
            .current_dir(&root),
    )
    .ok();
    let mut play = play(class);
    play.env("PATH", format!("{}/bin:/usr/bin:/bin", root.display()));
    play
}

#[test]
fn a_compiler_that_can_build_nothing_blames_no_source_and_is_not_remembered() {
    for (script, words) in [
        (
            "echo 'error[E0786]: invalid metadata\n --> a.rs:1:5' >&2; exit 1",
            "invalid metadata",
        ),
        (
            "echo 'rustc: error while loading shared libraries: libLLVM.so' >&2; exit 127",
            "Use a Rust from rustup",
        ),
        ("kill -s SEGV $$", "SIGSEGV"),
    ] {
        let class = student();
        let ran = Ran::of(&mut play_with_compiler(&class, script)).fails(1, words);
        assert!(!ran.err.contains("huge constants"), "{}", ran.err);
        plays(&mut play(&class));
    }
}

#[test]
fn a_build_that_was_denied_a_thread_is_tried_again() {
    let class = student();
    let once = "[ -e tried ] && exec $real \"$@\"; : >tried; echo 'Resource temporarily unavailable' >&2; exit 101";
    // Unconfined, so that the script may run the real compiler.
    plays(play_with_compiler(&class, once).env("MATCHBOX_PORTABLE", "1"));
}

#[test]
fn a_cache_without_locks_is_refused_with_the_remedy() {
    let class = Class::new();
    class.write("annOffense.rs", example("beavisOffense"));
    let flock = format!(
        "unsafe extern \"C\" {{ fn __errno_location() -> *mut i32; }}
         #[unsafe(no_mangle)] unsafe extern \"C\" fn flock() -> i32 {{ unsafe {{ *__errno_location() = {} }}; -1 }}",
        libc::ENOLCK
    );
    preload(&class, &flock);
    Ran::of(play(&class).env("LD_PRELOAD", class.path("preload")))
        .fails(1, "cannot be locked")
        .fails(1, "Set MATCHBOX_CACHE");
}

#[test]
fn files_deleted_during_the_builds_still_play() {
    let class = Class::new();
    class.enrol("zed", "beavis");
    for name in ["annOffense.rs", "annDefense.rs"] {
        class.write(name, format!("{}// {:?}", rogue(&[]), class.path("")));
    }
    let mut host = started(
        &mut class.command("compete --jobs 1 --json"),
        "Building annOffense.rs",
    );
    for name in ["annDefense.rs", "zedOffense.so"] {
        fs::remove_file(class.path(name)).unwrap();
    }
    let document: serde_json::Value =
        serde_json::from_reader(host.0.stdout.take().unwrap()).unwrap();
    assert_eq!(
        (&document["games_played"], &document["forfeits"]),
        (&2.into(), &serde_json::json!([]))
    );
}

#[test]
fn a_limit_of_one_process_is_an_error_that_advises_fewer_jobs() {
    let class = Class::new();
    class.enrol("ann", "beavis").enrol("bob", "beavis");
    Ran::of(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_host"))
            .arg(class.path("host")),
    )
    .ok();
    fs::set_permissions(class.path(""), Permissions::from_mode(0o777)).unwrap();
    for arguments in ["play ann bob", "compete --jobs 2"] {
        let mut host = Command::new(class.path("host"));
        host.args(arguments.split(' ')).current_dir(class.path(""));
        // SAFETY: the call has no preconditions.
        if unsafe { libc::geteuid() } == 0 {
            // The limit does not bind root.
            host.uid(65534).gid(65534);
        }
        let one = libc::rlimit {
            rlim_cur: 1,
            rlim_max: 1,
        };
        // SAFETY: the closure only makes a system call, which only reads the struct.
        unsafe {
            host.pre_exec(move || {
                libc::setrlimit(libc::RLIMIT_NPROC, &raw const one);
                Ok(())
            })
        };
        Ran::of(&mut host).fails(1, "Lower --jobs");
    }
}

/// Runs a script in the class's folder, with a new file system at `mounted` that only it can see.
fn with_mount(class: &Class, options: &str, script: &str) -> Ran {
    let mut shell = Command::new("unshare");
    let script = format!("mkdir -p mounted; mount -t tmpfs -o {options} test mounted; {script}");
    shell
        .args(["--mount", "sh", "-ec", &script])
        .current_dir(class.path(""));
    Ran::of(
        shell
            .env("HOST", env!("CARGO_BIN_EXE_host"))
            .env("MATCHBOX_CACHE", "mounted"),
    )
}

#[test]
#[ignore = "needs root, to mount"]
fn a_noexec_mount_is_named_and_no_forfeit_is_stored() {
    let class = Class::new();
    class.enrol("ann", "beavis").enrol("bob", "beavis");
    let compete = "$HOST compete --out mounted || { code=$?; cp -R mounted results; exit $code; }";
    with_mount(&class, "noexec", compete).fails(1, "mounted noexec");
    assert_eq!(class.json("compete")["forfeits"], serde_json::json!([]));
    class.write("annOffense.rs", example("beavisOffense"));
    with_mount(&class, "noexec", "$HOST play ann bob")
        .fails(1, "mounted noexec")
        .fails(1, "MATCHBOX_CACHE");
}

#[test]
#[ignore = "needs root, to mount"]
fn a_full_cache_is_named() {
    let class = student();
    // This fits in no room that is left below, though a trivial plugin fits in the larger.
    let table = "static TABLE: [u8; 20 << 20] = [1; 20 << 20]; std::hint::black_box(&TABLE);";
    class.write("annOffense.rs", rogue(&[("in a move", table)]));
    for room in ["64K", "30M"] {
        let script = format!(
            "cp -R cache/* mounted; head -c {room} /dev/zero >mounted/room
             head -c 400M /dev/zero >mounted/filler 2>/dev/null || rm mounted/room; $HOST play ann house"
        );
        with_mount(&class, "size=400m", &script).fails(1, "Free some space");
    }
}
