//! Luck: `compete --precision` and `--time-budget`, and what `grade` says of it.

use crate::support::{Class, assert_has, example, graded, printed_command, root};
use serde_json::{Value, json};

/// Short games inside the host, so that many rounds are quick.
const QUICK: &str = "--steps 25 --isolation thread --no-site";

fn class() -> Class {
    let class = Class::new();
    for (name, skill) in [("ann", 100), ("bob", 60), ("cat", 20)] {
        class.add(&format!("{name}.so"), &graded(skill));
        class.add(&format!("{name}Wolf.so"), &example("beavisWolf"));
    }
    class
}

fn number(document: &Value, field: &str) -> f64 {
    document[field].as_f64().unwrap()
}

#[test]
fn the_same_seed_stops_at_the_same_round_however_it_got_there() {
    for (game, fewest) in [
        ("fire", 10.0),
        ("critters --count 5 --width 12 --height 12", 20.0),
    ] {
        let (class, compete) = (class(), format!("compete --seed 3 --game {game} {QUICK}"));
        let loose = class.json(&format!("{compete} --precision 100"));
        assert_eq!(number(&loose, "rounds"), fewest);
        let wanted = (number(&loose, "precision") / 2.0).floor();
        let extended = class.json(&format!("{compete} --precision {wanted}"));
        assert!(
            number(&extended, "precision") <= wanted && number(&extended, "rounds") > 2.0 * fewest,
            "{extended}"
        );
        assert_eq!(extended["games_reused"], loose["games_played"]);

        let again = class.json(&format!("{compete} --precision {wanted}"));
        let fresh = class.json(&format!("{compete} --precision {wanted} --out fresh -j 1"));
        let repeated = class.json(printed_command(&class.run("show").ok().out, "To reproduce"));
        assert_eq!([&again["games_played"], &repeated["games_played"]], [0, 0]);
        for other in [again, fresh, repeated] {
            for field in ["rounds", "precision", "standings"] {
                assert_eq!(other[field], extended[field]);
            }
        }
    }
}

#[test]
fn a_short_run_says_how_much_is_luck_and_which_command_settles_it() {
    let class = class();
    let ran = class
        .run(&format!("compete --seed 4 --rounds 2 --with house {QUICK}"))
        .ok();
    assert_has(&ran.out, "luck moves a game score by up to ±");
    let settle = printed_command(&ran.out, "To settle them to ± 2 takes about");
    assert_eq!(settle, "compete --game fire --precision 2");
    let one_heat = class.json(&format!("compete --game critters --rounds 1 {QUICK}"));
    assert_eq!(one_heat["precision"], json!(null));
}

#[test]
fn rounds_and_a_time_budget_bound_the_search() {
    let (class, compete) = (class(), format!("compete --seed 5 --precision 0.5 {QUICK}"));
    let bounded = class.json(&format!("{compete} --rounds 12"));
    assert!(bounded["rounds"] == 12 && number(&bounded, "precision") > 0.5);
    // With no time at all, it takes the rounds that are stored, or else plays the first.
    let stored = class
        .run(&format!("{compete} --time-budget 1ms --json"))
        .ok();
    assert_has(&stored.err, "The time budget allows no more than 12 rounds");
    assert_eq!(stored.json()["games_played"], 0);
    assert_eq!(
        class.json(&format!("{compete} --time-budget 1ms --out new"))["rounds"],
        1
    );
    class.run("grade --out new --allow-unconfined").ok();
}

#[test]
fn a_precision_out_of_reach_is_refused_after_the_first_rounds() {
    let class = class();
    let refused = class.run(&format!("compete --seed 6 --precision 0.001 {QUICK}"));
    refused.fails(2, "The most that can be reached is about ± 0.");
    assert_eq!(class.json("show")["rounds"], 10);
    for wrong in ["0", "101", "many"] {
        class
            .run(&format!("compete --precision {wrong}"))
            .fails(2, "such as 2");
    }
}

#[test]
fn shards_are_told_how_many_rounds_to_ask_for() {
    let (class, compete) = (class(), format!("compete --seed 7 {QUICK}"));
    let slurm = format!("{compete} --precision 2 --slurm 2");
    class.run(&slurm).fails(2, "Start with --rounds 10;");
    let reached = number(&class.json(&format!("{compete} --rounds 10")), "precision");
    let rounds = (10.0 * (reached / 2.0).powi(2)).ceil();
    class
        .run(&slurm)
        .fails(2, &format!("takes about --rounds {rounds}."));
}

#[test]
fn a_grade_states_its_luck_and_its_whole_sum_but_never_the_seed() {
    let class = class();
    class.write(
        "marks.csv",
        "username,style/10,comment\nann,5,\"Tidy, but slow\"\nbob,10,\ncat,10,\n",
    );
    for game in ["fire", "critters --count 5 --width 12 --height 12"] {
        let run = class.json(&format!(
            "compete --seed 987654321 --rounds 6 --game {game} {QUICK}"
        ));
        let flags =
            "--marks marks.csv --weights game=3,style=1 --points 20 --grades g --allow-unconfined";
        let _ = std::fs::remove_dir_all(class.path("g"));
        let graded = class.run(&format!("grade {flags} --json")).ok();
        let students = graded.json()["students"].clone();
        let lucks = students
            .as_array()
            .unwrap()
            .iter()
            .map(|one| number(one, "luck"));
        let widest = lucks.fold(0.0, f64::max);
        assert!(
            (widest - number(&run, "precision") * 0.75 * 0.2).abs() < 0.006,
            "{widest} {run}"
        );

        let note = class.read("g/feedback/ann.txt");
        assert_has(
            &note,
            "style (25% of the grade): 50%, which is 2.5 of 5 points",
        );
        assert_has(&note, "where the best in the class had");
        assert_has(
            &note,
            &format!(
                "Sum: {}\nLuck: ± {}.",
                number(&students[0], "grade"),
                number(&students[0], "luck")
            ),
        );
        assert!(
            !note.contains("987654321") && !note.contains("Tidy"),
            "{note}"
        );
        class.run(&format!("grade {flags} --comments")).ok();
        assert_has(
            &class.read("g/feedback/ann.txt"),
            "comment:\nTidy, but slow",
        );
    }
    class
        .run("grade --allow-unconfined --forget marks,weights")
        .fails(2, "needs --marks");
    let certain = class.json("grade --allow-unconfined --weights correctness=1");
    assert_eq!(certain["students"][0]["luck"], 0.0);
}

#[test]
fn a_forecast_from_few_heats_leaves_out_what_more_will_take_away_and_is_made_again() {
    let class = Class::new().verbatim();
    for number in 0..6 {
        class.add(&format!("b{number}Wolf.so"), &example("beavisWolf"));
    }
    let compete = "compete --game critters --seed 1 --heat-size 3 --steps 50 --isolation thread --precision 1 --rounds 20";
    let said = class.run(compete).ok().err;
    let figure = |lead: &str| -> f64 {
        let rest = said.split_once(lead).expect(&said).1;
        rest.split([';', ',']).next().unwrap().parse().unwrap()
    };
    let (reached, all) = (
        figure("After 6 rounds, scores are known to ± "),
        figure("will take about "),
    );
    // Student's t is 2.78 after six heats, and 2.10 after twenty.
    let share = all / (6.0 * reached * reached);
    assert!((0.55..0.6).contains(&share), "{said}");
    assert_has(&said, "After 12 rounds, scores are known to ±");
}

#[test]
fn a_wolfs_score_is_evened_out_for_its_company_and_a_freeze_keeps_it() {
    let class = Class::new().verbatim();
    let hunter = std::fs::read_to_string(root().join("host/benches/speed/hunter.rs")).unwrap();
    for number in 0..4 {
        class.add(&format!("h{number}Wolf.so"), &hunter);
        class.add(&format!("b{number}Wolf.so"), &example("beavisWolf"));
    }
    let compete = "compete --game critters --seed 1 --heat-size 4 --steps 150 --isolation thread --precision 2 --rounds 12";
    assert_has(
        &class.run(compete).ok().err,
        "After 6 rounds, scores are known to ±",
    );
    let shown = class.json("show h0");
    let heats = shown["bouts"].as_array().unwrap();
    let scores = Vec::from_iter(heats.iter().map(|heat| number(heat, "score")));
    let plain = scores.iter().sum::<f64>() / 12.0;
    let plain_error = (scores
        .iter()
        .map(|score| (score - plain).powi(2))
        .sum::<f64>()
        / 11.0
        / 12.0)
        .sqrt();
    let mean = number(&shown["standing"], "mean_score");
    let margin = shown["standing"]["score_interval"][1].as_f64().unwrap() - mean;
    assert!(
        mean != plain && margin < 1.5 * plain_error,
        "{mean} ± {margin}, {plain} ± {plain_error}"
    );

    let before = class.json(compete)["standings"].take();
    class.run("freeze").ok();
    class.add("lateWolf.so", &hunter).add("b0Wolf.so", &hunter);
    let after = class.json("compete --game critters")["standings"].take();
    let unchanged = |rows: &Value| {
        let rows = rows.as_array().unwrap().iter();
        Vec::from_iter(
            rows.filter(|row| row["name"] != "b0" && row["name"] != "late")
                .cloned(),
        )
    };
    assert_eq!(unchanged(&after), unchanged(&before));
}
