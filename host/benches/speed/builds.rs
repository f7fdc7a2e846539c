//! What it costs to build the host from nothing, against an earlier checkout that `MATCHBOX_EARLIER_SOURCE` names.

use crate::harness::{Bench, measure};
use std::path::Path;
use std::process::Command;

const FIRST_GAME: &str = "-- play beavis house --dir example-plugins";

pub fn section(bench: &Bench) {
    let cost = |checkout: &Path, arguments: &str| {
        let scratch = tempfile::tempdir_in(bench.folder.path()).expect("a scratch folder");
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split(' ')).current_dir(checkout);
        cargo.env("CARGO_TARGET_DIR", scratch.path().join("target"));
        measure(cargo.env("MATCHBOX_CACHE", scratch.path().join("cache")))
    };
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (first, release) = (
        cost(&own, &format!("run {FIRST_GAME}")),
        cost(&own, "build --release"),
    );
    println!(
        "  the README's first command: {:.0} s of CPU, {:.0} s in all",
        first.cpu, first.wall
    );
    println!(
        "  a release build: {:.0} s of CPU, {:.0} s in all",
        release.cpu, release.wall
    );
    if let Some(earlier) = std::env::var_os("MATCHBOX_EARLIER_SOURCE") {
        let then = |arguments: &str| cost(Path::new(&earlier), arguments).cpu;
        println!(
            "    {:.2} x and {:.2} x the earlier checkout's (targets 0.5 and 1.1 of commit 9ffc5f6)",
            first.cpu / then(&format!("run --release {FIRST_GAME}")),
            release.cpu / then("build --release")
        );
    }
}
