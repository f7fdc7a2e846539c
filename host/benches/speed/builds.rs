//! What it costs to build the host from nothing, against an earlier checkout that `MATCHBOX_EARLIER_SOURCE` names.

use crate::harness::Bench;
use crate::measure::{Run, measure};
use std::path::Path;
use std::process::Command;

const FIRST_GAME: &str = "-- play beavis house --dir example-plugins";

pub fn section(bench: &Bench) {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let [first] = from_nothing(bench, &own, [&format!("run --profile quick {FIRST_GAME}")]);
    println!(
        "  the README's first command: {:.0} s of CPU, {:.0} s in all",
        first.cpu, first.wall
    );
    // At the same time, since a machine's speed drifts by more than the target allows.
    let ([release], then) = std::thread::scope(|scope| {
        let commands =
            ["build --release", &format!("run --release {FIRST_GAME}")].map(String::from);
        let earlier = std::env::var_os("MATCHBOX_EARLIER_SOURCE").map(|checkout| {
            scope.spawn(move || {
                from_nothing(
                    bench,
                    Path::new(&checkout),
                    commands.each_ref().map(String::as_str),
                )
            })
        });
        (
            from_nothing(bench, &own, ["build --release"]),
            earlier.map(|thread| thread.join().expect("it builds")),
        )
    });
    println!("  a release build: {:.0} s of CPU", release.cpu);
    if let Some([build, game]) = then {
        println!(
            "    {:.2} x and {:.2} x the earlier checkout's (targets 0.5 and 1.1 of commit 9ffc5f6)",
            first.cpu / (build.cpu + game.cpu),
            release.cpu / build.cpu
        );
    }
}

/// Runs Cargo with each of these in turn, starting with nothing built.
fn from_nothing<const N: usize>(bench: &Bench, checkout: &Path, commands: [&str; N]) -> [Run; N] {
    let scratch = tempfile::tempdir_in(bench.folder.path()).expect("a scratch folder");
    commands.map(|arguments| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split(' ')).current_dir(checkout);
        cargo.env("CARGO_TARGET_DIR", scratch.path().join("target"));
        measure(cargo.env("MATCHBOX_CACHE", scratch.path().join("cache")))
    })
}
