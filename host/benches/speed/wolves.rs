//! How soon a Wolf tournament settles, and how often its stated luck holds.

use crate::harness::{BEAVIS, Bench, HUNTER, WANDERER};
use serde_json::Value;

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
