//! A student's commands, from `host new` to `host check`.

use crate::save_result;
use crate::support::{Class, Ran, assert_has, printed_command, scratch};
use std::path::{MAIN_SEPARATOR, Path};
use std::process::Command;

/// Runs a line as it would be pasted into this system's shell.
fn paste(class: &Class, line: &str) -> Ran {
    #[cfg(windows)]
    let mut shell = {
        let mut shell = Command::new("cmd");
        std::os::windows::process::CommandExt::raw_arg(shell.arg("/c"), line);
        shell
    };
    #[cfg(unix)]
    let mut shell = {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", line]);
        shell
    };
    let host = std::path::absolute(Path::new(env!("CARGO_BIN_EXE_host"))).unwrap();
    shell
        .current_dir(class.path(""))
        .env("PATH", host.parent().unwrap())
        .env("MATCHBOX_CACHE", scratch().join("cache"));
    Ran::of(&mut shell).ok()
}

#[test]
fn a_student_starts_plays_checks_and_replays_in_an_awkward_folder() {
    let class = Class::new();
    let home = "Zoë O'Neil & co";
    class.write(&format!("{home}/notes.txt"), "");
    let run = |folder: &str, arguments: &str| {
        Ran::of(
            class
                .command(arguments)
                .current_dir(class.path(home).join(folder)),
        )
        .ok()
    };
    assert_has(&run("", "new zoë").out, "host play zoë house");
    let played = run("zoë", "play zoë house-medium --seed 1 --rounds 5 --json");
    assert!(!played.out.contains("\"message\""), "{}", played.out);
    save_result("play.json", &played.out);
    let threaded = run(
        "zoë",
        "play zoë house-medium --seed 1 --rounds 5 --json --isolation thread",
    );
    assert_eq!(threaded.out, played.out);

    let told = run(
        "zoë",
        "play zoë house --seed 2 --record game.json --html game.html",
    );
    save_result("play.txt", &told.out);
    assert_has(&class.read(&format!("{home}/zoë/game.html")), "zoë");
    save_result("replay.txt", run("zoë", "replay game.json").out);
    assert_has(
        &run("zoë", "check zoë --seed 1 --isolation thread").out,
        "passes every check",
    );

    // As a shell completes the folder's name.
    let s = MAIN_SEPARATOR;
    run("", &format!("new .{s}zoë{s} --game critters"));
    let world = run(
        "zoë",
        "critters zoë --seed 1 --steps 10 --count 5 --width 12 --height 10 --game-time 60s --json",
    );
    assert!(!world.out.contains("\"message\""), "{}", world.out);
    assert_eq!(world.json()["species"].as_array().unwrap().len(), 5);
    save_result("critters.json", &world.out);

    let mut play = class.command("play zoë house --dir");
    let first = Ran::of(play.arg(format!(".{s}{home}{s}zoë{s}"))).ok().out;
    let again = printed_command(&first, "To play it again");
    assert_eq!(paste(&class, &format!("host {again}")).out, first);
}

#[test]
fn a_username_that_windows_reserves_gets_a_folder_or_a_reason() {
    let class = Class::new();
    let folder = if cfg!(windows) { "con_" } else { "con" };
    assert_has(&class.run("new con").ok().out, &format!("cd {folder}\n"));
    assert!(class.path(folder).join("conOffense.rs").is_file());
    let dotted = class.run("new aux.b");
    if cfg!(windows) {
        dotted.fails(2, "Windows reserves");
    } else {
        dotted.ok();
    }
}
