//! Rules and limits, as flags and in `matchbox.toml`.

use crate::support::{Class, assert_has, printed_command};
use matchbox::inside::{Course, Settings, all_games};
use std::path::Path;

fn with(game: &str, pairs: &[(&str, &str)]) -> Settings {
    let pairs: Vec<_> = pairs.iter().map(|&(a, b)| (a.into(), b.into())).collect();
    let usual = Settings::new(&all_games().named(game).unwrap());
    usual.with(&pairs, Path::new("")).unwrap()
}

fn from_file(source: &str, game: &str) -> Result<Settings, String> {
    let (class, game) = (Class::new(), all_games().named(game).unwrap());
    class.write("matchbox.toml", source);
    let settings =
        Course::read(&class.path("")).and_then(|course| course.settings(all_games(), &game));
    settings.map_err(|error| error.to_string())
}

#[test]
fn unusual_settings_read_back_exactly() {
    let rows = ["TT.....T"; 8].join("/");
    for (game, pairs) in [
        (
            "fire",
            &[
                ("density", "0.37"),
                ("move-time", "1.5s"),
                ("game-time", "2min"),
                ("memory", "100MB"),
            ][..],
        ),
        (
            "fire",
            &[
                ("forest", "garden"),
                ("move-time", "none"),
                ("isolation", "thread"),
            ],
        ),
        (
            "fire",
            &[("forest", &rows), ("steps", "7"), ("game-time", "none")],
        ),
        (
            "critters",
            &[
                ("variety", "Simple"),
                ("count", "wolf=3, Frog=0"),
                ("width", "9"),
                ("dilemma-rounds", "4"),
            ],
        ),
    ] {
        let (usual, spelled) = (with(game, &[]), with(game, pairs).pairs());
        let changed = spelled.iter().filter(|pair| !usual.pairs().contains(pair));
        assert_eq!(changed.count(), pairs.len(), "{spelled:?}");
        assert_eq!(
            usual.with(&spelled, Path::new("")).unwrap().pairs(),
            spelled
        );
    }
}

#[test]
fn a_section_overrides_the_top_for_its_own_game() {
    let source = "steps = 50\r\nMove_Time = “1s”\rvariety = 'simple'\n[fire]\nsteps = 200\n[critters]\ncount = { Frog = 0 }\ndilemma-rounds = [2, 4]";
    let fire = [("steps", "200"), ("move-time", "1s")];
    let critters = [
        ("steps", "50"),
        ("move-time", "1s"),
        ("variety", "simple"),
        ("count", "Frog=0"),
        ("dilemma-rounds", "2-4"),
    ];
    for (game, expected) in [("fire", &fire[..]), ("critters", &critters)] {
        assert_eq!(
            from_file(source, game).unwrap().pairs(),
            with(game, expected).pairs()
        );
    }
}

#[test]
fn mistakes_in_the_file_are_named_with_their_remedy() {
    for (source, expected) in [
        (
            "move-tiem = '1s'",
            "move-tiem is not a setting. Did you mean move-time?",
        ),
        ("[critter]\nsteps = 1", "Did you mean critters?"),
        (
            "[critters]\nforest = 'jungle'",
            "under [critters], forest is not a setting.",
        ),
        (
            "steps = 0",
            "steps = 0: give a whole number from 1 to 100000.",
        ),
        ("move-time = 3s", "line 1"),
        ("move-time = 1\nmove_time = 2", "set twice"),
        (
            "forest = 'jungle'\ndensity = 0.3",
            "only to the random forest",
        ),
        ("count = 'Brid=3'", "Did you mean Bird?"),
    ] {
        assert_has(&from_file(source, "fire").err().unwrap(), expected);
    }
}

#[test]
fn a_printed_command_carries_what_is_unusual_and_what_overrides_the_course() {
    let class = Class::new();
    class.write("course/matchbox.toml", "steps = 200");
    let played = class
        .run("play house house --seed 7 --steps 100 --forest jungle --memory 512MiB --dir course");
    assert_eq!(
        printed_command(&played.ok().out, "To play it again"),
        "play house house --seed 7 --steps 100 --forest jungle --dir course"
    );
}

#[test]
fn short_help_leaves_the_rules_and_limits_to_long_help() {
    let class = Class::new();
    for (command, rule) in [
        ("play", "--forest"),
        ("critters", "--width"),
        ("check", "--width"),
        ("compete", "--forest"),
        ("grade", "--width"),
    ] {
        let [short, long] =
            ["-h", "--help"].map(|flag| class.run(&format!("{command} {flag}")).ok().out);
        assert_has(&short, "--seed");
        for flag in [rule, "--steps", "--move-time"] {
            assert!(!short.contains(flag), "{short}");
            assert_has(&long, flag);
        }
    }
}

#[test]
fn show_says_that_it_does_not_use_dir() {
    let class = Class::new();
    class.run("compete --with house,house-medium").ok();
    assert_has(
        &class.run("show house --dir elsewhere").ok().err,
        "--dir is not used",
    );
}
