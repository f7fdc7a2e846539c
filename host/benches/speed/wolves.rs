//! How soon a Wolf tournament settles, how often its stated luck holds, and whether evening out the company shifts a mean.

use crate::harness::{BEAVIS, Bench, HUNTER, WANDERER};
use serde_json::Value;
use std::fs;

const SEEDS: u32 = 30;
const LONG_RUN: u32 = 600;

pub fn section(bench: &Bench) {
    for (number, source) in mixed().enumerate() {
        bench.write(&format!("mixed/w{number}Wolf.rs"), source);
        let turning = format!("random_bool(0.{})", 20 + number);
        bench.write(
            &format!("equals/w{number}Wolf.rs"),
            BEAVIS.replace("random_bool(0.2)", &turning),
        );
    }
    for class in ["mixed", "equals"] {
        let (_, truth) = graded(bench, class, 0, &format!("--rounds {LONG_RUN}"));
        let (mut rounds, mut held) = (Vec::new(), Vec::new());
        for seed in 1..=SEEDS {
            let (played, scores) = graded(bench, class, seed, "--precision 2");
            rounds.push(played);
            held.extend(
                scores
                    .iter()
                    .zip(&truth)
                    .map(|([score, luck], [truth, _])| (score - truth).abs() <= *luck),
            );
        }
        rounds.sort_unstable();
        let share = 100.0 * held.iter().filter(|&&held| held).count() as f64 / held.len() as f64;
        println!(
            "  {class}: settles in {} to {} rounds, median {} (target 100, goal 40); its luck held {share:.1}% (target 90 to 99)",
            rounds[0],
            rounds[rounds.len() - 1],
            rounds[rounds.len() / 2]
        );
    }
}

/// The hunters' `mean_score` after 20 rounds, against the plain mean of their scores in a long run. They are alike, and company matters most to them.
pub fn company(bench: &Bench) {
    let libraries = Vec::from_iter(mixed().map(|source| {
        bench.write("one/anyWolf.rs", &source);
        bench.host("build any --dir one --to built");
        let library = fs::read(bench.folder.path().join("built/anyWolf.so")).expect("a library");
        (source == HUNTER, library)
    }));
    for (size, long_run, seeds) in [(16, 500, 8), (200, 60, 1)] {
        let mut hunters = Vec::new();
        for (number, (is_hunter, library)) in libraries.iter().cycle().take(size).enumerate() {
            let name = format!("w{number}");
            let file = format!("company-{size}/{name}Wolf.so");
            bench.write(&file, [library, name.as_bytes()].concat());
            hunters.extend(is_hunter.then_some(name));
        }
        let shown = |seed: u32, rounds: u32| {
            let place = format!("--game critters --out company-{size}-{seed}");
            bench.host(&format!(
                "compete {place} --dir company-{size} --seed {seed} --rounds {rounds} --steps 100 --isolation thread --no-site"
            ));
            let show = |name| bench.host(&format!("show {name} {place}")).json;
            Vec::from_iter(hunters.iter().map(show))
        };
        let truth = mean(shown(0, long_run).iter().map(plain_mean));
        let short = Vec::from_iter((1..=seeds).flat_map(|seed| shown(seed, 20)));
        let misses = |score: fn(&Value) -> f64| {
            let each = short.iter().map(|one| 100.0 * (score(one) / truth - 1.0));
            (
                mean(each.clone()),
                mean(each.map(|miss| miss * miss)).sqrt(),
            )
        };
        let (shift, evened) =
            misses(|one| one["standing"]["mean_score"].as_f64().expect("a number"));
        println!(
            "  {size} students: mean_score is {shift:+.1}% from the long run's on average; one hunter's misses by {evened:.1}%, and its plain mean by {:.1}%",
            misses(plain_mean).1
        );
    }
}

fn plain_mean(shown: &Value) -> f64 {
    let heats = shown["bouts"].as_array().expect("heats").iter();
    mean(heats.map(|heat| heat["score"].as_f64().expect("a number")))
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// Six of the example, four that hunt, and six simple ones.
fn mixed() -> impl Iterator<Item = String> {
    let (roams, copies) = (
        "Direction::ALL[rng.below(4) as usize]",
        "last.unwrap_or(Choice::Cooperate)",
    );
    let simple = [roams, "Direction::East"].into_iter().flat_map(move |way| {
        [copies, "Choice::Cooperate", "Choice::Defect"]
            .map(|choice| WANDERER.replace(roams, way).replace(copies, choice))
    });
    let others = [[BEAVIS; 6].as_slice(), &[HUNTER; 4]].concat();
    others.into_iter().map(String::from).chain(simple)
}

/// The rounds that were played, and each student's game score and its luck. Inside the host, the same heats take far less time.
fn graded(bench: &Bench, class: &str, seed: u32, length: &str) -> (u32, Vec<[f64; 2]>) {
    let place = format!("--game critters --out {class}-{seed}");
    let run = bench.host(&format!(
        "compete {place} --dir {class} --seed {seed} {length} --isolation thread --no-site"
    ));
    let grades = bench.host(&format!(
        "grade {place} --draft --weights game=1 --allow-unconfined"
    ));
    let figures =
        |student: &Value| ["grade", "luck"].map(|field| student[field].as_f64().expect("a number"));
    let students = grades.json["students"].as_array().expect("students");
    (
        run.number("rounds") as u32,
        students.iter().map(figures).collect(),
    )
}
