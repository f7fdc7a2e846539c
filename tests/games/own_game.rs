//! A course's own game gets all that the built-in games get.

use crate::competition::compete::work;
use crate::support::{Class, Ran, assert_has, changed, example_game, printed_command};
use serde_json::{Value, json};

/// A folder with an example game, and its example player under each of these names.
pub fn course(game: &str, students: &[&str]) -> Class {
    let (class, file) = (Class::new(), format!("{game}.game.rs"));
    class.write(&file, example_game(game, &file));
    class.write("beavisPlayer.rs", example_game(game, "beavisPlayer.rs"));
    class.json("build beavis --to built");
    std::fs::remove_file(class.path("beavisPlayer.rs")).unwrap();
    for student in students {
        let library = std::fs::read(class.path("built/beavisPlayer.so")).unwrap();
        class.write(&format!("{student}Player.so"), library);
    }
    class
}

/// A Connect Four player whose `next_move` is this code, which may use `game` and `rng`.
pub fn player(code: &str) -> String {
    format!(
        "use connect_four::*; use plugin_api::game::*;
         #[derive(Default)] struct Mine;
         impl Player<ConnectFour> for Mine {{
             fn next_move(&mut self, game: &ConnectFour, rng: &mut GameRng) -> Column {{ {code} }}
         }}
         export! {{ player: Mine }}"
    )
}

pub const LEFTMOST: &str = "ConnectFour::moves(game)[0]";

#[test]
fn a_match_up_is_two_games_from_one_deal_and_its_command_repeats_it() {
    let class = course("liars-dice", &["ann", "bob"]);
    let played = class.json("play ann bob --seed 3 --rounds 5");
    assert_eq!(
        (&played["seed"], &played["players"]),
        (&json!(3), &json!(["ann", "bob"]))
    );
    for round in played["rounds"].as_array().unwrap() {
        let games = &round["games"];
        assert_eq!([&games[0]["first"], &games[1]["first"]], ["ann", "bob"]);
        assert_eq!(games[0]["moves"], games[1]["moves"]);
        assert_eq!(
            (&round["outcome"], &round["winner"]),
            (&json!("draw"), &Value::Null)
        );
        assert_eq!(games[0]["forfeits"], json!([]));
    }
    assert_ne!(played["rounds"][0]["games"], played["rounds"][1]["games"]);
    for way in ["--isolation thread", "--jobs 1"] {
        assert_eq!(
            class.json(&format!("play ann bob --seed 3 --rounds 5 {way}")),
            played
        );
    }
    assert_eq!(
        class
            .run_portable("play ann bob --seed 3 --rounds 5 --json")
            .ok()
            .json(),
        played
    );

    class.write("matchbox.toml", "[liars-dice]\ndice = 2");
    let text = class.run("play ann house").ok().out;
    let again = printed_command(&text, "play it again");
    assert_has(again, "--game liars-dice --set dice=2");
    class.write("matchbox.toml", "");
    assert_eq!(class.run(again).ok().out, text);
}

#[test]
fn connect_four_is_won_by_a_line_and_is_short() {
    let class = course("connect-four", &[]);
    class.write("leftPlayer.rs", player(LEFTMOST));
    // Three columns fill up in turn, and the first side completes the bottom row.
    let game = &class.json("play left left")["rounds"][0]["games"][0];
    assert_eq!(
        (&game["steps"], &game["score"]),
        (&json!(19), &json!([1, 0]))
    );
    assert_eq!(game["final"][5], "X X X X · · ·");
    assert!(
        example_game("connect-four", "connect-four.game.rs")
            .lines()
            .count()
            < 150
    );
}

#[test]
fn settings_are_checked_and_other_games_tables_are_left_alone() {
    let class = course("connect-four", &[]);
    for (toml, flags, words) in [
        ("[connect-four]\nwidht = 9", "", "Did you mean width?"),
        ("[connect-for]\nwidth = 9", "", "Did you mean connect-four?"),
        ("[connect-four]\nwidth = 99", "", "from 4 to 30"),
        ("", "--set hieght=5", "Did you mean height?"),
        ("", "--set width", "KEY=NUMBER"),
        (
            "",
            "--game fire --set width=5",
            "--set is for a course's own game",
        ),
        ("", "--game connect4", "Did you mean connect-four?"),
        ("", "--forest jungle", "belongs to another game"),
    ] {
        class.write("matchbox.toml", toml);
        class
            .run(&format!("play house house {flags}"))
            .fails(2, words);
    }
    class.write(
        "matchbox.toml",
        "[connect-four]\nwidth = 5\n[fire]\nsteps = 3\n[compete.connect-four]\nrounds = 2",
    );
    let narrow = class.json("play house house --set height=4");
    assert_eq!(narrow["rounds"][0]["games"][0]["final"][4], "0 1 2 3 4");
    class.json("play house house --game fire");
    assert_eq!(
        class.verbatim().json("compete --with house,house-medium")["rounds"],
        2
    );
}

#[test]
fn a_record_replays_without_the_game_and_is_refereed_again_with_it() {
    let class = course("connect-four", &["ann"]);
    let played = class.json("play ann house --seed 1 --record r");
    let replayed = class.json("replay r");
    assert_eq!(
        (&replayed["rounds"], &replayed["refereed"]),
        (&played["rounds"], &json!(true))
    );
    assert!(!class.read("r").contains("impl Game"));

    let altered = class.read("r").replacen("\"X\"", "\"O\"", 1);
    class
        .write("altered", altered)
        .run("replay altered")
        .fails(1, "fails at step 1 of game 1");

    let source = class.read("connect-four.game.rs");
    class.write("connect-four.game.rs", source + "// another version");
    let ran = class.run("replay r --html page.html --json").ok();
    assert_has(&ran.err, "not refereed again");
    assert_eq!(
        (&ran.json()["rounds"], &ran.json()["refereed"]),
        (&played["rounds"], &json!(false))
    );
}

#[test]
fn a_class_competes_is_frozen_audited_and_graded() {
    let class = course("connect-four", &["ann", "copy"]);
    class
        .write("leftPlayer.rs", player(LEFTMOST))
        .write("zeroPlayer.rs", player("Column(9)"));
    let run = class.json("compete --seed 1 --rounds 4 --playoff 2 --anonymous");
    let row = |run: &Value, name: &str| {
        let mut rows = run["standings"].as_array().unwrap().iter();
        let row = rows.find(|row| row["name"] == name).unwrap();
        ["rank", "wins", "draws", "losses", "forfeits"].map(|field| row[field].as_u64().unwrap())
    };
    assert_eq!(row(&run, "left"), [3, 4, 0, 8, 0]);
    assert_eq!(row(&run, "zero")[..4], [4, 0, 0, 12]);
    assert_has(&class.read("results/site/index.html"), "Connect Four");
    assert_has(&class.read("results/standings.csv"), "first_scored");
    assert_eq!(
        work(&class.json(printed_command(run["command"].as_str().unwrap(), "")))[0],
        0
    );

    let leads = class.json("audit");
    assert_eq!(leads["alike"].as_array().unwrap().len(), 1, "{leads}");
    assert_eq!(
        [&leads["alike"][0]["a"], &leads["alike"][0]["b"]],
        ["ann", "copy"]
    );
    let grade = |user: usize| {
        class.json("grade")["students"][user]["grade"]
            .as_f64()
            .unwrap()
    };
    assert!(grade(0) > grade(2) && grade(2) > grade(3));

    class.json("freeze");
    let source = class.read("connect-four.game.rs");
    class.write(
        "connect-four.game.rs",
        changed(&source, "Column {x} is full", "It is full"),
    );
    class.run("compete").fails(2, "a change to the game's file");
    // All that was played can be read and graded without the file.
    std::fs::remove_file(class.path("connect-four.game.rs")).unwrap();
    assert_has(
        &class.run("show zero --against ann --round 1").ok().out,
        "The last column is 6.",
    );
    class.json("grade --grades again");
}

#[test]
fn another_version_of_the_game_plays_everything_again_and_shards_need_no_rust() {
    let class = course("connect-four", &[]);
    class.write("leftPlayer.rs", player(LEFTMOST));
    let compete = "compete --seed 1 --rounds 2 --with house,house-medium";
    let whole = class.json(&format!("{compete} --out whole"));
    class.json(&format!("{compete} --shard 1/2"));
    let mut shard = class.command(&crate::seats::lacking_machines::second_shard(&class));
    Ran::of(
        shard
            .env("PATH", "")
            .env("MATCHBOX_CACHE", class.path("empty")),
    )
    .ok();
    assert_eq!(
        class.json("merge results --drop-old-runs")["standings"],
        whole["standings"]
    );

    let source = class.read("connect-four.game.rs");
    class.write(
        "connect-four.game.rs",
        format!("\u{feff}{}", source.replace('\n', "\r\n")),
    );
    assert_eq!(work(&class.json(compete)), [0, 12]);
    class.write("connect-four.game.rs", source + "// another version");
    let ran = class.run(&format!("{compete} --json")).ok();
    assert_has(&ran.err, "The game's file has changed");
    assert_eq!(work(&ran.json()), [12, 0]);
}

#[test]
fn each_side_is_told_the_points_that_it_won() {
    let class = course("connect-four", &["ann"]);
    class.write("leftPlayer.rs", player(LEFTMOST));
    let words =
        |command: &str| Vec::from_iter(class.run(command).ok().out.split_whitespace()).join(" ");
    words("compete --seed 1 --rounds 2");
    assert_has(
        &words("show"),
        "Second side: mean points scored, more is better Rank Name Points 1 ann 2.0",
    );
    assert_has(
        &words("show ann"),
        "As first As second Seed 1 left win +2 won won ",
    );
    assert_has(
        &words("check ann --seed 1"),
        "on the second side: It scores ",
    );
    class.run("play anne house").fails(2, "beavisPlayer.rs");
}

#[test]
fn compare_and_check_work_on_a_player() {
    let class = course("connect-four", &["ann"]);
    class
        .write("old/annPlayer.rs", player(LEFTMOST))
        .write("zeroPlayer.rs", player("Column(0)"));
    let found = class.json("compare ann old/ --seed 1");
    assert_eq!(found["verdict"], "better");
    assert!(found["first"]["value"].as_f64().unwrap() > 0.0);
    let sound = class.json("check old/ --seed 1");
    assert_eq!(
        (&sound["passed"], &sound["missing"]),
        (&json!(true), &json!([]))
    );
    let ran = class.run("check zero --game connect-four --seed 1");
    assert_eq!(ran.status, Some(1));
    assert_has(&ran.out, "Column 0 is full.");
    assert_has(
        &class
            .run(printed_command(&ran.out, "play it again"))
            .ok()
            .out,
        "Column 0 is full.",
    );
}

#[test]
fn player_is_a_role_only_for_a_courses_own_game() {
    let class = Class::new();
    class.add("topPlayer.so", &crate::support::rogue(&[]));
    class.json("play topplayer house --steps 2");
    class.write("nim.game.rs", "not even Rust");
    class.json("play topplayer house --steps 2");

    let alone = Class::new();
    alone.write("annPlayer.rs", player(LEFTMOST));
    for command in ["play ann house", "compete", "check ann"] {
        alone.run(command).fails(2, "their game is not there");
    }
}

#[test]
fn a_game_cannot_take_a_name_that_means_something_else() {
    let class = Class::new();
    for (name, words) in [
        ("fire", "built-in game"),
        ("grade", "a table of matchbox.toml"),
        ("match", "something else in Rust"),
        ("4x4", "starts with a letter"),
        ("../up", "starts with a letter"),
    ] {
        class.run(&format!("new-game {name}")).fails(2, words);
    }
    class
        .write("critters.game.rs", "")
        .run("play house house")
        .fails(2, "critters is a built-in game");
}

#[test]
fn a_game_inside_a_submission_is_never_used() {
    let class = course("connect-four", &[]);
    let (real, rigged) = (
        class.read("connect-four.game.rs"),
        format!("compile_error!(\"rigged\");\n{}", player(LEFTMOST)),
    );
    class
        .write("download/ann/annPlayer.rs", player(LEFTMOST))
        .write("download/ann/connect-four.game.rs", &rigged);
    let imported = class.run("import download --dir .").ok();
    assert_has(
        &(imported.out + &imported.err),
        "a game is never taken from a submission",
    );
    assert_eq!(class.read("connect-four.game.rs"), real);
    assert_eq!(class.json("compete --with house")["forfeits"], json!([]));

    class.json("grade --gradescope results.json --dir download/ann --game connect-four --rounds 2");
    let results: Value = serde_json::from_str(&class.read("results.json")).unwrap();
    assert_eq!(results["tests"][0]["status"], "passed");
}
