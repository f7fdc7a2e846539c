//! Runs that are split into shards, by hand and by Slurm.

use crate::competition::compete::{class_of, work};
use crate::support::{Class, Ran, assert_has, example, root};
use std::process::Command;

const RUN: &str = "compete --seed 8 --rounds 2 --steps 30 --playoff 4";

#[test]
fn three_shards_merged_give_the_standings_of_one_run() {
    let class = class_of(6);
    let whole = class.json(&format!("{RUN} --out whole"));
    let played: Vec<u64> = (1..=3)
        .map(|shard| work(&class.json(&format!("{RUN} --shard {shard}/3 --out part{shard}")))[0])
        .collect();
    assert_eq!(played, [20; 3]);

    class
        .run("merge part1 part3 --out all")
        .fails(1, "shard 2/3");
    assert!(!class.path("all/standings.json").exists());
    let merged = class.json("merge part1 part2 part3 --out all");
    assert_eq!(
        (&merged["standings"], &merged["playoff"]),
        (&whole["standings"], &whole["playoff"])
    );
    assert_eq!(
        class.read("all/standings.csv"),
        class.read("whole/standings.csv")
    );
    let again = class.json("merge part3 part1 part2 part2 --out all");
    assert_eq!(
        (work(&again), &again["standings"]),
        ([0, work(&whole)[0]], &whole["standings"])
    );
    assert_eq!(work(&class.json(&format!("{RUN} --out all")))[0], 0);
}

#[test]
fn shards_that_share_a_folder_share_its_seed_and_its_roster() {
    let class = class_of(5);
    let seed = class.json("compete --shard 1/3")["seed"].clone();
    let whole = class.json(&format!("compete --seed {seed} --out whole"));
    class.enrol("s0", "lookahead").enrol("late", "beavis");
    std::thread::scope(|scope| {
        for shard in [2, 3] {
            let class = &class;
            scope.spawn(move || {
                assert_has(
                    &class.run(&format!("compete --shard {shard}/3")).ok().err,
                    "Submissions have changed",
                )
            });
        }
    });
    assert_eq!(class.json("merge results")["standings"], whole["standings"]);
    let played: u64 = (1..=3)
        .map(|shard| work(&class.json(&format!("compete --shard {shard}/3")))[0])
        .sum();
    assert_eq!(
        (
            played,
            class.json("merge results")["standings"]
                .as_array()
                .unwrap()
                .len()
        ),
        (18, 6)
    );
}

#[test]
fn a_shard_that_excludes_a_student_starts_a_new_run() {
    let class = class_of(4);
    class.json("compete --shard 1/2");
    (1..=2).for_each(|shard| _ = class.json(&format!("compete --shard {shard}/2 --exclude s1")));
    assert_eq!(
        class.json("merge results")["standings"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    assert_has(&class.run("compete").ok().err, "Remembered: --exclude s1 ");
}

#[test]
fn shards_of_different_runs_are_refused() {
    let class = class_of(3);
    class.json("compete --seed 1 --shard 1/2 --out a");
    class.json("compete --seed 2 --shard 2/2 --out seed");
    class.json("compete --seed 1 --shard 2/2 --steps 5 --out rules");
    class
        .enrol("s2", "lookahead")
        .json("compete --seed 1 --shard 2/2 --out roster");
    for (other, words) in [
        ("seed", "their seeds are 1 and 2"),
        ("rules", "their rules"),
        ("roster", "s2's submission"),
        ("nowhere", "holds no run"),
    ] {
        class.run(&format!("merge a {other}")).fails(1, words);
    }
    assert!(!class.path("results").exists());
    for shard in ["0/2", "3/2", "1", "1/0"] {
        class
            .run(&format!("compete --shard {shard}"))
            .fails(2, "I from 1 to N");
    }
}

#[test]
fn the_wolf_tournament_splits_too() {
    let class = Class::new();
    (0..5).for_each(|number| _ = class.add(&format!("s{number}Wolf.so"), &example("beavisWolf")));
    let run = "compete --game critters --seed 2 --steps 20 --rounds 2 --heat-size 3";
    (1..=2).for_each(|shard| drop(class.json(&format!("{run} --shard {shard}/2"))));
    assert_eq!(
        class.json("merge results")["standings"],
        class.json(&format!("{run} --out whole"))["standings"]
    );
}

#[test]
fn without_sbatch_the_error_says_where_slurm_is_for() {
    Ran::of(class_of(2).command("compete --slurm 2").env("PATH", "")).fails(1, "login node");
}

#[test]
#[ignore = "needs Slurm, munge and root"]
fn a_competition_runs_through_a_real_slurm() {
    let class = class_of(6);
    class.json(&format!("{RUN} --out whole"));
    let script = format!(
        r#"set -e
        finish() {{ for _ in $(seq 600); do [ -z "$(squeue -h)" ] && return; sleep 0.2; done; exit 1; }}
        "$HOST" {RUN} --out 'my results' --slurm 3 --json -- --comment=passed-on --begin=now+2 -c 2 > first.json
        squeue -h -o '%j %k %C %E' > queue.txt
        finish
        cp 'my results/standings.json' first-standings.json

        # A run whose second shard was lost.
        for shard in 1 3; do "$HOST" {RUN} --out lost --shard $shard/3; done
        "$HOST" {RUN} --out lost --slurm 3 --json > second.json
        finish
        "$HOST" {RUN} --out lost --slurm 3 --json > third.json

        # A shard that cannot take its lock.
        mkdir -p failed/shards/2-of-2.lock
        if "$HOST" {RUN} --out failed --slurm 2 -- --wait 2> failed.txt; then exit 1; fi
        ! "$HOST" {RUN} --out refused --slurm 3 -- --partition=nonesuch 2> refused.txt"#
    );
    let mut cluster = Command::new(root().join("tests/slurm-cluster.sh"));
    Ran::of(
        cluster
            .args(["bash", "-c", &script])
            .env("HOST", env!("CARGO_BIN_EXE_host"))
            .current_dir(class.path("")),
    )
    .ok();

    let json = |name: &str| serde_json::from_str::<serde_json::Value>(&class.read(name)).unwrap();
    assert_has(
        &class.read("queue.txt"),
        "matchbox-merge passed-on 1 afterany:",
    );
    assert_has(&class.read("queue.txt"), "matchbox passed-on 2");
    assert_has(
        &class.read("failed.txt"),
        "shard 2/2 failed; failed/shards/slurm-",
    );
    assert_eq!(
        (
            json("first.json")["shards"].to_string(),
            json("second.json")["shards"].to_string()
        ),
        ("[1,2,3]".into(), "[2]".into())
    );
    for standings in ["first-standings.json", "lost/standings.json"] {
        assert_eq!(class.read(standings), class.read("whole/standings.json"));
    }
    assert_eq!(work(&json("third.json"))[0], 0);
    assert_has(&class.read("refused.txt"), "sbatch refused the job");
}
