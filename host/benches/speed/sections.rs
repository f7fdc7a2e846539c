//! The measurements, each with its target.

use crate::baseline;
use crate::harness::{BEAVIS, Bench, Busy, HUNTER, WANDERER};
use crate::measure::{Run, in_turns, measure, medians};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const CONNECT_FOUR: &str = include_str!("../../../example-games/connect-four/connect-four.game.rs");
const LIARS_DICE: &str = include_str!("../../../example-games/liars-dice/liars-dice.game.rs");
const SEARCH: &str = include_str!("../../src/languages/rust/assets/search.rs");
const REMATCHES: &str = include_str!("rematches.rs");
const GRADED: &str = include_str!("graded.rs");

type Section = fn(&Bench);

pub fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    if let [mode, library] = arguments.as_slice()
        && mode == "--baseline"
    {
        return baseline::run(library);
    }
    let bench = Bench::new();
    let sections: [(&str, Section); 16] = [
        ("game", game),
        ("cores", cores),
        ("scale", scale),
        ("rounds", rounds),
        ("settle", settle),
        ("wolves", crate::wolves::section),
        ("company", crate::wolves::company),
        ("critters", critters),
        ("heats", heats),
        ("own", own),
        ("search", search),
        ("languages", crate::languages::section),
        ("java", crate::languages::java),
        ("deadline", deadline),
        ("import", import),
        ("builds", crate::builds::section),
    ];
    for (name, section) in sections {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            println!("{name}");
            section(&bench);
        }
    }
}

fn earlier_host() -> Option<PathBuf> {
    std::env::var_os("MATCHBOX_EARLIER").map(PathBuf::from)
}

fn game(bench: &Bench) {
    let [bare, confined, ratio, threaded] = medians(|| {
        let bare = measure(
            Command::new(std::env::current_exe().expect("a path"))
                .arg("--baseline")
                .arg(&bench.library),
        )
        .cpu / f64::from(baseline::GAMES);
        let confined = bench.compete(40, "");
        let threaded = bench.compete(40, "--isolation thread --rounds 20");
        [
            bare,
            confined.cpu_per_game(),
            confined.cpu_per_game() / bare,
            threaded.moves_per_second() / confined.moves_per_second(),
        ]
    });
    println!("  bare baseline: {:.2} ms of CPU a game", bare * 1e3);
    println!(
        "  host compete:  {:.2} ms of CPU a game, {ratio:.2} x the baseline (target 1.0, goal 0.5)",
        confined * 1e3
    );
    println!("  --isolation thread: {threaded:.1} x as many moves a second (target 20)");
    if let Some(earlier) = earlier_host() {
        // Each builds the same sources, once.
        (0..40).for_each(|student| bench.write(&format!("sources/s{student}.rs"), WANDERER));
        let commands = || {
            let hosts = [
                ("now", Path::new(env!("CARGO_BIN_EXE_host"))),
                ("then", &earlier),
            ];
            hosts.map(|(out, host)| {
                let _ = fs::remove_dir_all(bench.folder.path().join(out));
                bench.command(
                    host,
                    &format!("compete --seed 1 --rounds 1 --dir sources --out {out}"),
                )
            })
        };
        commands()
            .iter_mut()
            .for_each(|command| _ = measure(command));
        let [ratio] = medians(|| {
            let [now, then] = in_turns(commands());
            assert_eq!(now.number("moves"), then.number("moves"));
            [now.cpu / then.cpu]
        });
        println!("  {ratio:.2} x the earlier host's CPU a game (target 1.0 of commit 9ffc5f6)");
    }
}

fn cores(bench: &Bench) {
    let [speed_up, slow_down] = medians(|| {
        let (one, two) = (bench.compete(40, "--jobs 1"), bench.compete(40, "--jobs 2"));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let _busy: Vec<Busy> = (0..cores).map(|_| Busy::start()).collect();
        [
            one.wall / two.wall,
            bench.compete(40, "--jobs 2").wall / two.wall,
        ]
    });
    println!("  two jobs: {speed_up:.2} x as fast as one (target 1.8)");
    println!(
        "  with a busy process on every core: {slow_down:.2} x as slow (in proportion would be 2)"
    );
}

fn scale(bench: &Bench) {
    let (small, large) = (bench.compete(60, ""), bench.compete(200, ""));
    let rerun = bench.host("compete --dir class-200");
    assert_eq!(rerun.json["games_played"], 0);
    println!(
        "  200 students: {:.0} s, and {:.2} x the CPU a game of 60 students",
        large.wall,
        large.cpu_per_game() / small.cpu_per_game()
    );
    println!(
        "  peak memory: {:.0} MB (target 200), within 1,024 open files",
        large.peak_bytes / 1e6
    );
    println!(
        "  rerun with nothing changed: {:.2} s (target 3)",
        rerun.wall
    );
}

/// Inside the host, where games are cheapest and so any cost of the store's size shows most.
fn rounds(bench: &Bench) {
    let flags = "--isolation thread";
    let one = bench.compete(200, flags);
    let many = bench.compete(200, &format!("{flags} --rounds 20"));
    let rerun = bench.host(&format!("compete --dir class-200 {flags} --rounds 20"));
    assert_eq!(rerun.json["games_played"], 0);
    println!(
        "  200 students, 20 rounds: {:.0} s, and {:.2} x the CPU a game of one round (target 1.2)",
        many.wall,
        many.cpu_per_game() / one.cpu_per_game()
    );
    let peak = many.peak_bytes.max(rerun.peak_bytes) / 1e6;
    println!("  peak memory: {peak:.0} MB (target 500)");
    println!(
        "  rerun with nothing changed: {:.2} s (target 10)",
        rerun.wall
    );
    let site = size(&bench.folder.path().join("results/site"));
    println!("  site: {:.0} MB (target 100)", site as f64 / 1e6);
}

fn size(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(inside) => inside.flatten().map(|entry| size(&entry.path())).sum(),
        Err(_) => fs::metadata(path).expect("a file").len(),
    }
}

fn settle(bench: &Bench) {
    let folder = bench.folder.path().join("graded");
    fs::create_dir_all(&folder).expect("a scratch folder");
    for student in 0..30 {
        let source = GRADED.replace(
            "SKILL: u32 = 0",
            &format!("SKILL: u32 = {}", 13 + 3 * student),
        );
        for role in ["Offense", "Defense"] {
            fs::write(folder.join(format!("s{student}{role}.rs")), &source)
                .expect("a scratch folder");
        }
    }
    let first = bench.host("compete --seed 1 --dir graded --out first --rounds 1 --no-site");
    let settled = bench.host("compete --seed 1 --dir graded --out settled --precision 2");
    println!(
        "  30 students of graded skill: ± {:.1} after one round, and ± {:.2} after {} in {:.0} s (target 180)",
        first.number("precision"),
        settled.number("precision"),
        settled.number("rounds"),
        settled.wall
    );
}

fn critters(bench: &Bench) {
    bench.class(1);
    let large = "--count 250 --width 316 --height 158";
    let [house, house_large, plugin, plugin_large] = medians(|| {
        [
            String::new(),
            large.into(),
            "s0".into(),
            format!("s0 {large}"),
        ]
        .map(|flags| {
            bench
                .host(&format!("critters --seed 1 --dir class-1 {flags}"))
                .wall
        })
    });
    println!(
        "  house animals: {:.0} ms (target 50); ten times the critters and area: {:.1} x",
        house * 1e3,
        house_large / house
    );
    println!(
        "  with a plugin Wolf: {plugin:.2} s (target 1); ten times the critters and area: {:.1} x",
        plugin_large / plugin
    );
}

/// Eight packs of one Wolf: one that roams, and one that fills the heat with Dilemmas.
fn heats(bench: &Bench) {
    let earlier = earlier_host();
    for (name, source) in [("beavis", BEAVIS), ("hunter", HUNTER)] {
        let folder = bench.folder.path().join(name);
        fs::create_dir_all(&folder).expect("a scratch folder");
        let packs = Vec::from_iter((0..8).map(|pack| format!("w{pack}")));
        for pack in &packs {
            fs::write(folder.join(format!("{pack}Wolf.rs")), source).expect("a scratch folder");
        }
        let heat = format!("critters {} --seed 1 --dir {name}", packs.join(" "));
        bench.host(&format!("{heat} --steps 1"));
        earlier
            .iter()
            .for_each(|host| _ = bench.run(host, &format!("{heat} --steps 1")));
        let [confined, of_threaded, of_earlier] = medians(|| {
            let (now, threaded) = (
                bench.host(&heat),
                bench.host(&format!("{heat} --isolation thread")),
            );
            let then = earlier.as_ref().map(|host| bench.run(host, &heat));
            for other in then.iter().chain([&threaded]) {
                assert_eq!(now.json["species"], other.json["species"]);
            }
            [
                now.cpu,
                now.cpu / threaded.cpu,
                then.map_or(f64::NAN, |then| now.cpu / then.cpu),
            ]
        });
        println!(
            "  eight of {name}: {confined:.2} s of CPU, {of_threaded:.0} x that in one process (goal 5)"
        );
        if earlier.is_some() {
            println!(
                "    {of_earlier:.2} x the earlier host (target 0.65 of the first release, goal 0.5)"
            );
        }
    }
}

/// Connect Four between random players. One game of it is so short that starting the players is most
/// of its cost, so it is also played on for as many moves as forest fire has.
fn own(bench: &Bench) {
    let rules = CONNECT_FOUR.split("export_game!").next().expect("a source");
    bench.own_class("once", CONNECT_FOUR, "ConnectFour");
    bench.own_class("long", &format!("{rules}{REMATCHES}"), "Rematches");
    let [long, large, once, game] = medians(|| {
        let fire = bench.compete(40, "");
        let [long, large, once] =
            ["long", "long --set width=20,height=15,line=30", "once"].map(|dir| {
                let _ = fs::remove_dir_all(bench.folder.path().join("own-results"));
                bench.host(&format!(
                    "compete --seed 1 --rounds 1 --out own-results --dir {dir}"
                ))
            });
        assert_eq!(long.number("moves"), fire.number("moves"));
        let a_move = |run: &Run| run.cpu / run.number("moves");
        [
            a_move(&long) / a_move(&fire),
            a_move(&large) / a_move(&fire),
            a_move(&once) / a_move(&fire),
            once.cpu_per_game() / fire.cpu_per_game(),
        ]
    });
    println!("  300 moves: {long:.2} x the CPU a move of forest fire (target 2)");
    println!("  the same on a board of 20 by 15: {large:.2} x");
    println!("  one game: {once:.1} x the CPU a move, and {game:.2} x the CPU a game");
}

/// The built-in search of a course's own game. Only a plugin's moves are timed, so it also plays as one.
fn search(bench: &Bench) {
    for (game, source, type_name, target) in [
        (
            "connect-four",
            CONNECT_FOUR,
            "connect_four::ConnectFour",
            95,
        ),
        ("liars-dice", LIARS_DICE, "liars_dice::LiarsDice", 80),
    ] {
        let folder = bench.folder.path().join(game);
        let player = format!(
            "{SEARCH}
             #[derive(Default)] struct Timed(Hard);
             impl Player<{type_name}> for Timed {{
                 fn next_move(&mut self, view: &ViewOf<{type_name}>, rng: &mut GameRng) -> MoveOf<{type_name}> {{
                     Player::<{type_name}>::next_move(&mut self.0, view, rng)
                 }}
             }}
             export! {{ player: Timed }}"
        );
        fs::create_dir_all(&folder).expect("a scratch folder");
        fs::write(folder.join(format!("{game}.game.rs")), source).expect("a scratch folder");
        fs::write(folder.join("timedPlayer.rs"), player).expect("a scratch folder");
        let wins = |players: &str| {
            let run = bench.host(&format!(
                "play {players} --dir {game} --seed 1 --rounds 100 --record r"
            ));
            run.json["summary"]["wins"][0].clone()
        };
        let [medium, ladder, hard] = [
            "house-medium house",
            "house-hard house-medium",
            "timed house",
        ]
        .map(wins);
        let record = fs::read(bench.folder.path().join("r")).expect("a record");
        let record: serde_json::Value = serde_json::from_slice(&record).expect("a record");
        let games = record["games"].as_array().expect("games").iter();
        let times =
            games.flat_map(|game| [0, 1].map(|side| game["conduct"][side]["slowest_us"].as_u64()));
        let slowest = times.flatten().max().unwrap_or(0) as f64 / 1000.0;
        println!(
            "  {game}: of 100 match-ups against house, house-hard wins {hard} (target {target}) and house-medium {medium}"
        );
        println!(
            "  house-hard wins {ladder} against house-medium, and its slowest move takes {slowest:.0} ms (target 50)"
        );
    }
}

fn deadline(bench: &Bench) {
    let stuck = WANDERER.replace(
        "any(board.steps(Piece::Pyro), rng)",
        "{ std::thread::sleep(std::time::Duration::from_secs(60)); None }",
    );
    fs::write(bench.folder.path().join("stuckOffense.rs"), stuck).expect("a scratch folder");
    bench.host("play stuck house --move-time 1ms");
    let run = bench.host("play stuck house");
    assert_eq!(
        run.json["rounds"][0]["games"][0]["forfeits"][0]["kind"],
        "timeout"
    );
    println!(
        "  a whole run with one hung move: {:.3} s (target 3.2)",
        run.wall
    );
}

/// Target: about 10.
fn import(bench: &Bench) {
    let command = |students: usize| {
        let folder = bench.folder.path().join(format!("import-{students}"));
        fs::create_dir_all(folder.join("download")).unwrap();
        let (mut roster, mut teams) = (
            "Student,ID,SIS Login ID\n".to_owned(),
            "team,username\n".to_owned(),
        );
        for student in 0..students {
            let (id, team) = (10_000 + student, student / 2);
            roster += &format!("Pupil No{student},{id},s{student}\n");
            teams += &format!("pair {team},s{student}\n");
            let role = ["Offense", "Defense"][student % 2];
            let name = format!("download/no{student}pupil_{id}_9{id}_{role}.rs");
            fs::write(
                folder.join(name),
                format!("{WANDERER} const ID: u32 = {id};"),
            )
            .unwrap();
        }
        fs::write(folder.join("roster.csv"), roster).unwrap();
        fs::write(folder.join("teams.csv"), teams).unwrap();
        let command = "import @/download --dir @/plugins --roster @/roster.csv --teams @/teams.csv";
        let command = command.replace('@', &format!("import-{students}"));
        assert_eq!(
            bench.host(&command).json["students"]
                .as_array()
                .unwrap()
                .len(),
            students / 2
        );
        command
    };
    let commands = [200, 2000].map(command);
    let [small, large] = medians(|| commands.each_ref().map(|command| bench.host(command).cpu));
    println!(
        "  importing a class in pairs again: {small:.3} s of CPU for 200 students, and {large:.3} s for 2,000, which is {:.1} times that",
        large / small
    );
}
