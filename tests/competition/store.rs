//! The store, through kills, rivals, full disks, damage and versions.

use crate::competition::compete::{class_of, work};
use crate::support::processes::{Own, eventually};
use crate::support::{Class, Ran, assert_has, rogue, root};
use plugin_api::GameRng;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Duration;

fn spawn(class: &Class, arguments: &str) -> Own {
    Own(class
        .command(arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap())
}

fn stored_games(class: &Class) -> i64 {
    let open = || {
        rusqlite::Connection::open_with_flags(
            class.path("results/results.sqlite"),
            rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE,
        )
    };
    open()
        .and_then(|store| store.query_row("SELECT count(*) FROM games", [], |row| row.get(0)))
        .unwrap_or(0)
}

/// A class whose competition lasts a few seconds.
fn slow_class() -> Class {
    let class = class_of(6);
    class.add("slow.so", &rogue(&[("in the constructor", "nap(100);")]));
    class
}

#[test]
fn a_run_killed_at_ten_random_moments_ends_with_the_same_standings() {
    let class = slow_class();
    let compete = "compete --seed 3 --rounds 5 --steps 20";
    class.json(&format!("{compete} --out whole"));
    let mut rng = GameRng::new(1);
    let mut stored = 0;
    for kill in 0..10 {
        // With one job, the slow student's naps alone outlast all of these runs together.
        let run = spawn(&class, &format!("{compete} --jobs 1"));
        if kill % 5 == 0 {
            eventually(|| stored_games(&class) as u64 > stored);
        }
        std::thread::sleep(Duration::from_millis(rng.below(300).into()));
        drop(run);
        let before = std::mem::replace(&mut stored, stored_games(&class) as u64);
        assert!(before <= stored && stored < 210, "{before}, then {stored}");
    }
    assert_eq!(work(&class.json(compete)), [210 - stored, stored]);
    for file in ["standings.json", "standings.csv"] {
        assert_eq!(
            class.read(&format!("results/{file}")),
            class.read(&format!("whole/{file}"))
        );
    }
}

#[test]
fn replacing_a_file_in_mid_run_changes_nothing_and_a_second_run_waits_its_turn() {
    let class = slow_class();
    let compete = "compete --seed 3 --rounds 2 --steps 20 --jobs 1 --json";
    let expected = class.run(compete).ok().json();
    fs::remove_dir_all(class.path("results")).unwrap();
    let mut first = spawn(&class, compete);
    eventually(|| stored_games(&class) > 0);
    class.write("s2Offense.so", "");
    let second = class.run(compete).ok();
    assert_eq!(
        serde_json::from_reader::<_, serde_json::Value>(first.0.stdout.take().unwrap()).unwrap(),
        expected
    );
    assert_eq!(work(&second.json()), [24, 60]);
}

#[test]
fn a_full_disk_is_a_clear_error_and_loses_nothing() {
    let class = class_of(4);
    let before = class.json("compete --seed 1");
    let room = fs::metadata(class.path("results/results.sqlite"))
        .unwrap()
        .len();
    let mut full = class.command("compete --rounds 40 --isolation process");
    // The mailbox is a file too, so the limit has to be above its size; the store is padded to match.
    let limit = room + (2 << 20);
    let store = rusqlite::Connection::open(class.path("results/results.sqlite")).unwrap();
    store
        .execute_batch("CREATE TABLE ballast AS SELECT zeroblob(2 * 1024 * 1024)")
        .unwrap();
    drop(store);
    // SAFETY: only system calls. With the signal ignored, a write past the limit fails as on a full disk.
    unsafe {
        full.pre_exec(move || {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::setrlimit(
                libc::RLIMIT_FSIZE,
                &libc::rlimit {
                    rlim_cur: limit + 32_768,
                    rlim_max: limit + 32_768,
                },
            );
            Ok(())
        })
    };
    Ran::of(&mut full).fails(1, "what was already stored is safe");
    let after = class.json("compete");
    assert_eq!(
        (work(&after), &after["standings"]),
        ([0, 12], &before["standings"])
    );
}

#[test]
fn a_read_only_folder_is_a_clear_error_and_can_still_be_shown() {
    let class = class_of(2);
    class.json("compete");
    let set_mode = |mode: u32| {
        for entry in fs::read_dir(class.path("results"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .chain([class.path("results")])
        {
            fs::set_permissions(entry, fs::Permissions::from_mode(mode)).unwrap();
        }
    };
    let bound_by_permissions = |arguments: &str| {
        let mut command = class.command(arguments);
        // SAFETY: one system call. It takes CAP_DAC_OVERRIDE from root, and fails harmlessly for others.
        Ran::of(unsafe { command.pre_exec(|| Ok(_ = libc::prctl(libc::PR_CAPBSET_DROP, 1))) })
    };
    set_mode(0o555);
    let (compete, show) = (
        bound_by_permissions("compete --rounds 2"),
        bound_by_permissions("show s0"),
    );
    set_mode(0o755);
    compete.fails(1, "Check its permissions");
    show.ok();
}

#[test]
fn a_damaged_foreign_or_newer_store_is_named_and_left_untouched() {
    let class = class_of(4);
    class.json("compete --rounds 5");
    let path = class.path("results/results.sqlite");
    let good = fs::read(&path).unwrap();
    let with = |offset: usize, bytes: &[u8]| {
        [&good[..offset], bytes, &good[offset + bytes.len()..]].concat()
    };
    for (bad, words) in [
        (
            b"not a database, but long enough to be taken for one".repeat(9),
            "is damaged",
        ),
        (good[..good.len() / 2].to_vec(), "is damaged"),
        (with(4096, &vec![0xa5; good.len() - 4096]), "is damaged"),
        (
            with(60, &99u32.to_be_bytes()),
            "written by a newer Matchbox",
        ),
        (with(68, b"Else"), "is not a Matchbox store"),
    ] {
        fs::write(&path, &bad).unwrap();
        for command in ["compete --rounds 5", "show s0", "merge results --out other"] {
            class.run(command).fails(1, words);
        }
        assert!(fs::read(&path).unwrap() == bad);
    }
}

/// `tests/data/store-1` holds a run of each game, and the standings that its own version wrote.
#[test]
fn a_store_of_format_1_opens_whole() {
    let (class, kept) = (Class::new(), root().join("tests/data/store-1"));
    class.write(
        "results/results.sqlite",
        fs::read(kept.join("results.sqlite")).unwrap(),
    );
    for game in ["fire", "critters"] {
        let then: serde_json::Value =
            serde_json::from_slice(&fs::read(kept.join(format!("{game}.json"))).unwrap()).unwrap();
        for row in then["standings"].as_array().unwrap() {
            let name = row["name"].as_str().unwrap();
            let now = class.json(&format!(
                "show {name} --game {game} --round 1 --record taken.json"
            ));
            assert!(
                row.as_object()
                    .unwrap()
                    .iter()
                    .all(|(field, value)| now["standing"][field] == *value),
                "{now}"
            );
            class.run("replay taken.json").ok();
        }
    }
    class.run("show broken").fails(2, "also holds --game fire");
    assert_has(
        &class.run("show broken --game fire").ok().out,
        "error: expected",
    );
    assert_has(
        &class
            .run("show chatty --game fire --against house")
            .ok()
            .out,
        "[chatty Offense, step 1] hello",
    );
}

#[test]
fn dropping_old_runs_keeps_all_that_is_current_in_both_games() {
    let class = class_of(3);
    class
        .add("s0Wolf.so", &crate::support::example("beavisWolf"))
        .add("s1Wolf.so", &rogue(&[]))
        .write("results/libraries/notes.txt", "mine");
    let (fire, wolves) = (
        "compete --steps 5 --playoff 2",
        "compete --game critters --steps 5 --rounds 1",
    );
    class.json(wolves);
    class.json(&format!("{fire} --seed 1 --shard 1/2"));
    class.json(&format!("{fire} --seed 2"));
    class.enrol("s1", "beavis");
    let before = class.json(fire);
    let libraries = || {
        fs::read_dir(class.path("results/libraries"))
            .unwrap()
            .count()
    };
    let (games, copies) = (stored_games(&class), libraries());

    let dropping = class.run(&format!("{fire} --drop-old-runs")).ok();
    assert_has(&dropping.err, "Dropped 2 old runs");
    assert_eq!(libraries(), copies - 2);
    assert_eq!(class.read("results/libraries/notes.txt"), "mine");
    let after = class.json(fire);
    assert_eq!(work(&after)[0], 0);
    assert_eq!(stored_games(&class), work(&after)[1] as i64 + 1);
    assert!(stored_games(&class) < games);
    for field in ["standings", "playoff"] {
        assert_eq!(after[field], before[field]);
    }
    assert_eq!(work(&class.json(wolves)), [0, 1]);
}
