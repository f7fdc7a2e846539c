//! What must hold of every game in the list. Nothing here names a game.

use crate::support::{Class, assert_has, printed_command};
use matchbox::inside::{
    Entrant, ForfeitKind, Game, House, Limits, Part, Played, Record, RunOptions, Settings, Summary,
    all_games, missing, run_one,
};
use std::path::Path;
use std::sync::Arc;

/// The house in every seat.
fn houses(game: &Arc<dyn Game>) -> Vec<Entrant> {
    let seats = game.info().seats.iter();
    seats
        .map(|&role| game.house(House::Plain, role).unwrap())
        .collect()
}

fn play(game: &Arc<dyn Game>, entrants: Vec<Entrant>, seed: u64) -> Box<dyn Played> {
    let (game, options) = (game.clone(), RunOptions::new(Limits::default(), 0).unwrap());
    run_one(&options, move |seating| {
        game.play(seating, &entrants, seed, 1)
    })
    .unwrap()
}

#[test]
fn the_same_seed_repeats_and_another_does_not() {
    for game in all_games().iter() {
        let report = |seed| {
            let mut report = play(game, houses(game), seed).json();
            report.as_object_mut().unwrap().remove("seed");
            report
        };
        assert_eq!(report(1), report(1));
        assert_ne!(report(1), report(2));
    }
}

#[test]
fn a_record_and_a_stored_game_replay_to_the_same_game() {
    for game in all_games().iter() {
        let played = play(game, houses(game), 3);
        let players = played.players();
        let names: Vec<&str> = players.iter().map(|player| player.name).collect();
        let summary = Summary {
            digest: None,
            out_of: played.out_of(),
            parts: players.iter().map(Part::from).collect(),
        };
        let restored = game.restore(&played.detail(), &summary, &names, 3).unwrap();
        assert_eq!(restored.record().get(), played.record().get());

        let (info, report) = (game.info(), played.json());
        let json = Record {
            info,
            games: vec![played],
        }
        .to_json();
        let read = Record::from_json(&json, all_games()).unwrap();
        assert_eq!((read.games[0].json(), read.to_json()), (report, json));
    }
}

#[test]
fn a_fault_forfeits_for_its_own_player_and_is_explained_everywhere() {
    for game in all_games().iter() {
        for (seat, &role) in game.info().seats.iter().enumerate() {
            let mut entrants = houses(game);
            entrants[seat] = missing("absent", role, None);
            let played = play(game, entrants, 4);
            let players = played.players();
            let forfeits = players
                .iter()
                .filter_map(|one| Some((one.name, one.role, one.forfeit?.kind)));
            assert_eq!(
                Vec::from_iter(forfeits),
                [("absent", role, ForfeitKind::Missing)]
            );
            let explanation = format!("absent ({role}) forfeits before the first step");
            assert_has(&played.text(), &explanation);
            assert_has(played.page(0).unwrap().get(), &explanation);
            assert_has(
                &game.read(played.record().get()).unwrap().text(),
                &explanation,
            );
        }
    }
}

#[test]
fn every_setting_reads_back_exactly_and_refuses_nonsense() {
    for game in all_games().iter() {
        let usual = Settings::new(game);
        let again = usual.with(&usual.pairs(), Path::new("")).unwrap();
        assert_eq!(again.pairs(), usual.pairs());
        for flag in usual.flags() {
            let nonsense = [(flag.key.into(), "?".into())];
            assert_eq!(
                usual.with(&nonsense, Path::new("")).err().unwrap().key,
                flag.key
            );
        }
    }
}

#[test]
fn a_starter_plays_competes_and_is_graded() {
    for game in all_games().iter().map(|game| game.info()) {
        let (class, name) = (Class::new(), game.name);
        let made = class.run(&format!("new ada --game {name}")).ok();
        let first_game = printed_command(&made.out, "cd ada");
        let played = class
            .run(&format!("{first_game} --dir ada --steps 20"))
            .ok();
        assert!(!played.out.contains("forfeit"), "{}", played.out);
        // An unchanged starter is left blank.
        let file = format!("ada/ada{}.rs", game.seats[0]);
        class.write(&file, class.read(&file) + "pub const MINE: bool = true;\n");
        let run = class.json(&format!(
            "compete --game {name} --dir ada --with house --steps 20 --rounds 2"
        ));
        assert_eq!(run["standings"].as_array().unwrap().len(), 2);
        assert_eq!(run["forfeits"], serde_json::json!([]));
        assert_has(&class.read("results/site/index.html"), game.competition);
        assert!(class.json("grade")["students"][0]["grade"].is_f64());
    }
}
