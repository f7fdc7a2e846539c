//! No student holds up the class, and a job keeps to the cores that it was given.

use crate::competition::compete::{class_of, work};
use crate::support::processes::{descendants, started};
use crate::support::{Class, assert_has, example, rogue};

#[test]
fn a_slow_student_is_named_from_a_game_in_progress_and_plays_last() {
    let class = class_of(4);
    class.add("slugOffense.so", &rogue(&[("in a move", "nap(2900);")]));
    let mut command = class.command("compete --jobs 1 --seed 1 --forest jungle");
    let mut host = started(&mut command, "Now for 4 games of slug.");
    host.0.kill().unwrap();
    let rest = class.json("compete --forest jungle --exclude slug");
    assert_eq!(work(&rest), [0, 12]);
}

#[test]
fn a_game_that_was_put_off_is_played_whole_and_its_cost_is_foretold() {
    let class = class_of(1);
    class
        .add("slugOffense.so", &rogue(&[("in a move", "nap(1900);")]))
        .add("slugDefense.so", &example("beavisDefense"));
    let ran = class.run("compete --steps 3 --forest jungle --json").ok();
    for words in [
        "slug's Offense takes up to 1.",
        "s a move, so its 1 game could take 5",
        "--game-time",
        "--exclude slug",
    ] {
        assert_has(&ran.err, words);
    }
    assert_eq!(work(&ran.json()), [2, 0]);
    assert_eq!(ran.json()["forfeits"], serde_json::json!([]));
}

#[test]
fn a_student_whose_finished_games_stand_out_is_named_too() {
    let class = class_of(3);
    class.add("ponderer.so", &rogue(&[("in a move", "nap(100);")]));
    let err = class.run("compete --steps 3").ok().err;
    assert_has(&err, "ponderer's Defense takes about");
    assert!(!err.contains("s0's"), "{err}");
}

#[test]
fn a_slurm_job_takes_its_cores_from_its_allocation() {
    let class = Class::new();
    let thinking = "nap(200); println!(\"thinking\"); nap(5000);";
    class.add("annOffense.so", &rogue(&[("in a move", thinking)]));
    for variable in ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"] {
        let mut play = class.command("play ann house --rounds 8");
        let host = started(play.env(variable, "1"), "thinking");
        // A template and its child.
        assert_eq!(descendants(host.0.id()).len(), 2, "{variable}");
    }
}
