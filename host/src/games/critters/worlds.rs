//! Sums up many worlds of the same species.

use super::{Meeting, Setup, WorldLog, report};
use crate::base::stats::Sample;
use crate::text;
use crate::text::table::Table;
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Worlds {
    /// Of any of them: they differ only in the seed.
    setup: Option<Setup>,
    /// Each species' score in each world.
    scores: Vec<Sample>,
    meetings: BTreeMap<[usize; 2], Meeting>,
}

impl Worlds {
    pub fn add(&mut self, game: &WorldLog) {
        self.setup.get_or_insert_with(|| game.setup.clone());
        self.scores
            .resize(game.setup.species.len(), Sample::default());
        for (species, scores) in self.scores.iter_mut().enumerate() {
            scores.add(game.score(species) as i64);
        }
        for one in &game.meetings {
            let all = self.meetings.entry(one.species).or_default();
            all.species = one.species;
            all.count += one.count;
            all.rounds += one.rounds;
            for side in 0..2 {
                all.money[side] += one.money[side];
                all.survived[side] += one.survived[side];
                all.cooperated[side] += one.cooperated[side];
            }
        }
    }

    pub fn text(&self, all_meetings: bool) -> String {
        let Some(setup) = &self.setup else {
            return String::new();
        };
        let (rules, variety) = (&setup.rules, setup.rules.variety);
        let mut table = Table::new(&["Species", &format!(">{}", variety.scored_by())]);
        for species in report::order(setup, |species| self.scores[species].sum()) {
            table.row([
                setup.species[species].to_string(),
                self.scores[species].mean().plus_minus(),
            ]);
        }
        format!(
            "The mean of {} of {}×{} after {}, with 95% confidence intervals:\n\n{}\n\nIn all of them together:\n\n{}",
            text::count(self.scores[0].count(), &format!("{variety} world")),
            rules.width,
            rules.height,
            text::count(rules.steps, "step"),
            table.render(),
            report::meetings(setup, self.meetings.values(), all_meetings),
        )
    }

    pub fn json(&self, seed: u64, forfeits: Value) -> Value {
        let Some(setup) = &self.setup else {
            return Value::Null;
        };
        let species = setup.species.iter().zip(&self.scores).map(|(species, scores)| {
            json!({"owner": species.owner, "kind": species.kind.to_string(), "score": scores.mean()})
        });
        json!({
            "seed": seed,
            "rounds": self.scores[0].count(),
            "variety": setup.rules.variety,
            "steps": setup.rules.steps,
            "species": Value::from_iter(species),
            "meetings": Value::from_iter(self.meetings.values().map(|one| report::meeting_json(setup, one))),
            "forfeits": forfeits,
        })
    }
}
