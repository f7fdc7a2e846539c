//! What the other languages cost, against the same players in Rust.

use crate::harness::{Bench, WANDERER};
use crate::measure::{Run, measure, medians};
use std::fs;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const IN_C: &str = include_str!("wanderer.c");
/// Each one's extension, its players, and its targets for a game and for a heat.
const LANGUAGES: [(&str, &str, [f64; 2]); 4] = [
    ("rs", WANDERER, [1.0, 1.0]),
    ("c", IN_C, [1.2, 1.2]),
    ("cpp", IN_C, [1.2, 1.2]),
    ("py", include_str!("wanderer.py"), [4.0, 5.0]),
];
const PELITA_PLAYER: &str =
    "TEAM_NAME = 'any'\ndef move(bot, state):\n    return bot.random.choice(bot.legal_positions)\n";

pub fn section(bench: &Bench) {
    for (extension, source, _) in LANGUAGES {
        write_class(bench, extension, 8, extension, source);
        // Builds them.
        compete(bench, extension, "--rounds 1");
    }
    let mut per_move = 0.0;
    for (kind, flags) in ["--rounds 20", "--game critters --rounds 2"]
        .into_iter()
        .enumerate()
    {
        let noun = ["a game", "a heat of eight"][kind];
        let [rust, ratios @ ..] = medians(|| {
            let costs = LANGUAGES.map(|(class, ..)| compete(bench, class, flags).cpu_per_game());
            [
                costs[0],
                costs[1] / costs[0],
                costs[2] / costs[0],
                costs[3] / costs[0],
            ]
        });
        println!("  {noun} in Rust: {:.2} ms of CPU", rust * 1e3);
        for ((extension, _, targets), ratio) in LANGUAGES[1..].iter().zip(ratios) {
            println!(
                "    .{extension}: {ratio:.2} x that (target {})",
                targets[kind]
            );
        }
        per_move = if kind == 0 {
            rust * ratios[2] / 300.0
        } else {
            per_move
        };
    }
    println!(
        "  a move in Python: {:.0} µs of CPU, with its share of the game's start",
        per_move * 1e6
    );
    if let Some(pelita) = pelita(bench) {
        println!("  a move in Pelita: {:.0} µs", pelita.cpu / 1200.0 * 1e6);
    }
    write_class(bench, "many", 200, "py", LANGUAGES[3].1);
    for flags in [
        "--rounds 1 --steps 5",
        "--game critters --rounds 1 --steps 20",
    ] {
        let peak = peak_memory(|| drop(compete(bench, "many", flags)));
        println!(
            "  200 in Python, {flags}: {:.0} MB in all processes (target 500)",
            peak / 1e6
        );
    }
}

/// A JVM lasts for many games, so this has a class of the usual size, and a short run beside a long one.
pub fn java(bench: &Bench) {
    let source = include_str!("wanderer.java");
    write_class(bench, "java", 30, "java", source);
    write_class(bench, "thirty", 30, "rs", WANDERER);
    for class in ["java", "thirty"] {
        compete(bench, class, "--rounds 1 --steps 1");
    }
    for (noun, flags, target) in [
        ("a game, over one round", "--rounds 1", "10, goal 5"),
        ("a game, over five rounds", "--rounds 5", "10, goal 5"),
        ("a heat", "--game critters --rounds 1", "3"),
    ] {
        let [ratio] = medians(|| {
            let [java, rust] =
                ["java", "thirty"].map(|class| compete(bench, class, flags).cpu_per_game());
            [java / rust]
        });
        println!("  {noun}: {ratio:.2} x the CPU time of Rust (target {target})");
    }
    write_class(bench, "crowd", 200, "java", source);
    for flags in [
        "--rounds 1 --steps 5",
        "--game critters --rounds 1 --steps 20",
    ] {
        let peak = peak_memory(|| drop(compete(bench, "crowd", &format!("{flags} --jobs 2"))));
        println!(
            "  200 students, {flags}: {:.0} MB for each job (target 1,000)",
            peak / 2e6
        );
    }
}

fn write_class(bench: &Bench, name: &str, students: usize, extension: &str, source: &str) {
    for student in 0..students {
        bench.write(&format!("{name}/s{student}.{extension}"), source);
    }
}

fn compete(bench: &Bench, class: &str, flags: &str) -> Run {
    let _ = fs::remove_dir_all(bench.folder.path().join("results"));
    bench.host(&format!("compete --seed 1 --dir {class} {flags}"))
}

/// One game of 300 rounds, in each of which four bots move. `None` unless it is installed.
fn pelita(bench: &Bench) -> Option<Run> {
    Command::new("pelita")
        .arg("--version")
        .stdout(Stdio::null())
        .status()
        .ok()?;
    fs::write(bench.folder.path().join("any.py"), PELITA_PLAYER).ok()?;
    let mut pelita = Command::new("pelita");
    Some(measure(
        pelita
            .args([
                "--null", "--seed", "1", "--rounds", "300", "any.py", "any.py",
            ])
            .current_dir(bench.folder.path()),
    ))
}

/// The most that this process's descendants hold at once, in bytes. A shared page counts once.
fn peak_memory(work: impl FnOnce()) -> f64 {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let mut peak = 0.0;
            while !is_done.load(Relaxed) {
                peak = memory_below(&std::process::id().to_string()).max(peak);
                std::thread::sleep(Duration::from_millis(100));
            }
            peak
        });
        work();
        is_done.store(true, Relaxed);
        watcher.join().expect("it only reads")
    })
}

fn memory_below(process: &str) -> f64 {
    let threads = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let children = Vec::from_iter(
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()),
    )
    .join(" ");
    let own = |child: &str| {
        let rollup = fs::read_to_string(format!("/proc/{child}/smaps_rollup")).ok()?;
        rollup
            .split_once("Pss:")?
            .1
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()
    };
    children
        .split_whitespace()
        .map(|child| 1024.0 * own(child).unwrap_or(0.0) + memory_below(child))
        .sum()
}
