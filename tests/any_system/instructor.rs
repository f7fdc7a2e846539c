//! An instructor's commands, from a download to the gradebook.

use crate::support::downloads::{file, zip};
use crate::support::{Class, Ran, assert_has, example};
use crate::{library_name, save_result};

#[test]
fn a_download_becomes_standings_a_site_and_grades() {
    let class = Class::new();
    let handed = [(1, "beavis"), (2, "con")].map(|(id, user)| {
        ["Offense", "Defense"].map(|role| {
            file(
                format!("madeup_{id}_{id}_{user}{role}.rs"),
                example(&format!("beavis{role}")),
            )
        })
    });
    let export =
        "Student,ID,SIS Login ID,Forest (7)\r\nPoints Possible,,,20\r\nA,1,beavis,\r\nB,2,con,\r\n";
    class
        .write("submissions.zip", zip(handed.concat()))
        .write("export.csv", export);
    class.write("plugins/matchbox.toml", "steps = 8\r\n");
    class.run("import submissions.zip --dir plugins").ok();

    let compete = "compete --seed 1 --rounds 2 --with house --anonymous=false --allow-unconfined";
    let first = class.json(compete);
    assert_eq!(
        (&first["games_played"], &first["forfeits"]),
        (&12.into(), &serde_json::json!([]))
    );
    save_result("compete.json", &first);
    save_result("standings.csv", class.read("results/standings.csv"));
    assert_has(&class.read("results/site/index.html"), "beavis");
    assert_eq!(class.json(compete)["games_reused"], 12);
    assert_has(&class.run("show con").ok().out, "beavis");

    for shard in ["1/2", "2/2"] {
        class
            .run(&format!("{compete} --out split --shard {shard}"))
            .ok();
    }
    assert_eq!(
        class.json("merge split --out split")["standings"],
        first["standings"]
    );

    class
        .run("grade --gradebook export.csv --column Forest --allow-unconfined")
        .ok();
    let gradebook = class.read("grades/gradebook.csv");
    assert!(
        !gradebook.contains("beavis,\r") && !gradebook.contains("con,\r"),
        "{gradebook}"
    );
    save_result("gradebook.csv", gradebook);
    assert_eq!(
        std::fs::read_dir(class.path("grades/feedback"))
            .unwrap()
            .count(),
        2
    );
}

#[test]
fn identical_libraries_are_enrolled_by_many_threads_at_once() {
    let class = Class::new();
    for student in 0..8 {
        class.add(
            &library_name(&format!("s{student}Wolf")),
            &example("beavisWolf"),
        );
    }
    let compete = "compete --game critters --seed 1 --rounds 1 --steps 2 --count 2 --game-time 60s --jobs 8 --allow-unconfined --no-site";
    let runs = [(); 4].map(|()| {
        let document = class.json(compete);
        std::fs::remove_dir_all(class.path("results")).unwrap();
        document
    });
    assert_eq!(runs[0]["forfeits"], serde_json::json!([]));
    assert!(runs.iter().all(|run| *run == runs[0]));
}

/// From sources, since seeds are hashed from the files that play, and a library's bytes differ between systems.
#[test]
fn wolves_are_ranked_by_their_heats() {
    let class = Class::new();
    for student in ["ann", "bob", "cat"] {
        class.write(&format!("{student}Wolf.rs"), example("beavisWolf"));
    }
    let run = class.json("compete --game critters --seed 1 --rounds 2 --steps 30 --count 5 --game-time 60s --allow-unconfined --no-site");
    assert_eq!(run["forfeits"], serde_json::json!([]));
    let score = |place: usize| run["standings"][place]["mean_score"].as_f64().unwrap();
    assert!(score(0) > score(2) && score(2) > 0.0, "{run}");
    save_result("heats.json", &run);
}

#[test]
fn the_command_that_repeats_a_run_quotes_its_folder_once() {
    let class = Class::new();
    class.add(&library_name("annOffense"), &example("beavisOffense"));
    let mut compete = class.command("compete --with house --allow-unconfined --json --out");
    let document = Ran::of(compete.arg("my  results")).ok().json();
    let quote = if cfg!(windows) { '"' } else { '\'' };
    assert_has(
        document["command"].as_str().unwrap(),
        &format!("--out {quote}my  results{quote}"),
    );
}

#[test]
fn a_courses_own_game_goes_from_its_file_to_standings() {
    let class = Class::new();
    class.run("new-game stones").ok();
    class.run("new ada --game stones/stones.game.rs").ok();
    let played = class.json("play ada house-medium --dir ada --seed 1 --rounds 3");
    assert!(!played.to_string().contains("\"message\""), "{played}");
    save_result("own-play.json", &played);

    class.run("build ada --dir ada --to stones").ok();
    let run = class.json("compete --dir stones --seed 1 --with house --allow-unconfined");
    assert_eq!(
        (&run["games_played"], &run["forfeits"]),
        (&2.into(), &serde_json::json!([]))
    );
    // Seeds are hashed from the files that play, and only a source is the same on every system.
    class.write("stones/adaPlayer.rs", class.read("ada/adaPlayer.rs"));
    class.run("compete --allow-unconfined").ok();
    save_result("own-standings.csv", class.read("results/standings.csv"));
}
