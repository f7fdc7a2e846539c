//! The house players of a course's own game: the built-in search, and those in files of their own.

use crate::competition::compete::work;
use crate::games::own_game::{LEFTMOST, course, player};
use crate::support::{Class, assert_has, changed, example_game};
use serde_json::json;

fn wins(class: &Class, players: &str, rounds: u32) -> u64 {
    let played = class.json(&format!("play {players} --seed 1 --rounds {rounds}"));
    played["summary"]["wins"][0].as_u64().unwrap()
}

#[test]
fn a_game_with_imagine_gets_a_ladder_that_repeats() {
    for game in ["connect-four", "liars-dice"] {
        let class = course(game, &[]);
        assert!(wins(&class, "house-medium house", 20) >= 18);
        assert!(wins(&class, "house-hard house", 4) == 4);
        let played = || class.json("play house-hard house-medium --seed 2");
        assert_eq!(played(), played());
    }
    assert_eq!(
        wins(&course("connect-four", &[]), "house-medium house-hard", 4),
        0
    );
}

#[test]
fn a_game_without_imagine_has_only_the_players_that_it_names() {
    let class = course("connect-four", &[]);
    let source = class.read("connect-four.game.rs");
    let source = changed(&source, "Some(view.clone())", "None");
    class.write(
        "connect-four.game.rs",
        changed(&source, "Random }", "Random, medium: Random }"),
    );
    class.json("play house-medium house");
    class
        .run("play house-hard house")
        .fails(1, "that needs imagine in the game, or house-hardPlayer.rs");
}

#[test]
fn a_house_player_in_a_file_plays_is_handed_out_as_a_library_and_is_no_student() {
    let class = course("connect-four", &["ann", "bob"]);
    class.write("house-hardPlayer.rs", player(LEFTMOST));
    let opening = |class: &Class, dir: &str| {
        let played = class.json(&format!("play house-hard house --dir {dir}"));
        let moves = &played["rounds"][0]["games"][0]["moves"];
        [moves[0].clone(), moves[2].clone()]
    };
    assert_eq!(opening(&class, "."), ["Column(0)", "Column(0)"]);

    class.json("build house-hard");
    class.json("new cat --game connect-four.game.rs");
    assert!(!class.path("cat/house-hardPlayer.rs").exists());
    assert_eq!(opening(&class, "cat"), ["Column(0)", "Column(0)"]);

    let ran = class.run("compete --seed 1 --json").ok();
    assert!(!ran.err.contains("house-hard"), "{}", ran.err);
    // The two that lie loose, and cat.
    assert_eq!(ran.json()["standings"].as_array().unwrap().len(), 3);
}

#[test]
fn a_change_to_a_house_players_file_replays_only_its_games_and_none_after_a_freeze() {
    let class = course("connect-four", &["ann", "bob"]);
    let careful = example_game("connect-four", "house-mediumPlayer.rs");
    class.write("house-mediumPlayer.rs", &careful);
    assert_eq!(
        work(&class.json("compete --seed 1 --with house-medium")),
        [6, 0]
    );
    class.write("house-mediumPlayer.rs", player(LEFTMOST));
    let changed = class.json("compete");
    assert_eq!(work(&changed), [4, 2]);

    class.json("freeze");
    class.write("house-mediumPlayer.rs", &careful);
    let frozen = class.json("compete");
    assert_eq!(
        (work(&frozen), &frozen["standings"]),
        ([0, 6], &changed["standings"])
    );
}

#[test]
fn a_house_players_fault_is_nobodys_forfeit() {
    let class = course("connect-four", &["ann"]);
    for (code, words) in [
        ("nonsense", "house-hardPlayer.rs does not compile"),
        ("Column(77)", "has a house-hard that chose Column(77)"),
    ] {
        class.write("house-hardPlayer.rs", player(code));
        for command in ["play ann house-hard", "compete --with house-hard"] {
            class
                .run(command)
                .fails(1, words)
                .fails(1, "obody forfeits");
        }
        assert_eq!(
            class.json("play ann house")["players"],
            json!(["ann", "house"])
        );
    }
    assert_has(&class.run("check").out, "FAIL  the house never forfeits");
}
