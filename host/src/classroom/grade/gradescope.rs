//! Grades one submission against the house, as the `results.json` of a Gradescope autograder.

use super::{CORRECTNESS, Findings, GAME, HOMEPAGE, Weights, rounded};
use crate::classroom::check::Examiner;
use crate::classroom::homepage::Homepage;
use crate::classroom::import;
use crate::error::{OrFile, Result};
use crate::games::fire::{self, Outcome};
use crate::games::{House, Role, seeds};
use crate::isolation::{self, Entrant, Lineup, Table};
use crate::plugins::{self, Folder, Student};
use crate::settings::GameKind;
use crate::text;
use serde::Serialize;
use std::path::Path;

pub struct Autograder<'a> {
    pub examiner: &'a Examiner<'a>,
    pub game: GameKind,
    /// Whom a forest-fire strategy plays.
    pub against: House,
    /// Match-ups, or worlds.
    pub rounds: u32,
    pub weights: &'a Weights,
    pub draw: f64,
    pub points: f64,
}

#[derive(Serialize)]
pub struct Document {
    pub score: f64,
    pub output: String,
    /// Without these, Gradescope would render a student's own words as HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    tests: Vec<Test>,
    leaderboard: Vec<Figure>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    score: f64,
    max_score: f64,
    status: &'static str,
    output: String,
}

#[derive(Serialize)]
struct Figure {
    name: &'static str,
    value: f64,
    order: &'static str,
}

/// How a submission did against the house.
struct Showing {
    share: f64,
    forfeited: bool,
    text: String,
    figures: Vec<(&'static str, f64)>,
}

impl Autograder<'_> {
    /// A fault of the student's, even an empty submission, is a score and not an error.
    pub fn grade(&self, submission: &Path) -> Result<Document> {
        let shares = self
            .weights
            .shares(&[CORRECTNESS, GAME, HOMEPAGE].map(String::from), 0)?;
        let dir = tempfile::tempdir().or_file("write in", &std::env::temp_dir())?;
        let options = import::Options {
            single: true,
            ..Default::default()
        };
        let imported = import::import(submission, dir.path(), &options)?;
        let skipped = imported
            .skipped
            .iter()
            .filter(|skipped| !skipped.is_routine());
        let mut lines: Vec<String> = skipped
            .map(|one| format!("{} is left out: {}.", one.file, one.reason))
            .collect();

        let (mut students, _) = Folder::open(dir.path())?.everyone();
        for student in &mut students {
            student
                .roles
                .retain(|role, _| self.game.roles().contains(role));
        }
        students.retain(|student| !student.roles.is_empty());
        let [student] = &students[..] else {
            let problem = if students.is_empty() {
                let wanted = self
                    .game
                    .roles()
                    .iter()
                    .map(|role| format!("USERNAME{role}.rs"));
                format!("No strategy was found. Submit {}.", text::list(wanted))
            } else {
                let names = text::list(students.iter().map(|student| &student.name));
                format!(
                    "The files are named for {names}. Submit only your own, all under your username."
                )
            };
            lines.insert(0, problem);
            return Ok(document(&lines, Vec::new(), Vec::new()));
        };

        let mut tests = Vec::new();
        let mut test = |name: String, weight: f64, share: f64, passed: bool, output: &str| {
            tests.push(Test {
                name,
                score: share * weight * self.points,
                max_score: weight * self.points,
                status: if passed { "passed" } else { "failed" },
                output: text::harmless(output).into_owned(),
            });
        };
        let findings = Findings::of(&self.examiner.check(student)?, self.game);
        for role in &findings.roles {
            let weight = shares[0] / findings.roles.len() as f64;
            test(
                format!("{}: correctness", role.role),
                weight,
                role.share,
                role.failed.is_empty(),
                &role.text,
            );
        }
        let showing = match self.game {
            GameKind::Fire => self.match_ups(student)?,
            GameKind::Critters => self.worlds(student)?,
        };
        test(
            "Game score".into(),
            shares[1],
            showing.share,
            !showing.forfeited,
            &showing.text,
        );
        let page = Homepage::imported(dir.path(), &student.name);
        if page.is_some() || shares[2] > 0.0 {
            let (share, output) = Homepage::score(page.as_ref());
            test("Homepage".into(), shares[2], share, share == 1.0, &output);
        }
        lines.insert(
            0,
            format!("Graded {}'s files against the house.", student.name),
        );
        Ok(document(&lines, tests, showing.figures))
    }

    fn entrant(&self, student: &Student, role: Role) -> Result<Entrant> {
        let Some(submission) = student.roles.get(&role) else {
            return Ok(Entrant::missing(&student.name, role));
        };
        let plugin = plugins::prepare(submission, role, self.examiner.builder, None)?;
        Ok(Entrant::plugin(
            &student.name,
            role,
            &plugin.file,
            plugin.library,
        ))
    }

    /// The result of each round, in order.
    fn play<R: Send + 'static>(
        &self,
        arena: &isolation::Arena,
        work: impl Fn(&Table, usize) -> Result<R> + Send + Sync + 'static,
    ) -> Result<Vec<R>> {
        let mut all = Vec::new();
        isolation::run(
            arena,
            self.examiner.jobs,
            self.rounds as usize,
            work,
            |finished| {
                all.extend(finished);
                Ok(())
            },
        )?;
        all.sort_by_key(|(round, _)| *round);
        Ok(all.into_iter().map(|(_, result)| result).collect())
    }

    fn match_ups(&self, student: &Student) -> Result<Showing> {
        let (ground, seed) = (&self.examiner.fire, self.examiner.seed);
        let house = |role| Entrant::house(self.against, role);
        let games = [
            [self.entrant(student, Role::Offense)?, house(Role::Defense)],
            [house(Role::Offense), self.entrant(student, Role::Defense)?],
        ];
        let rules = ground.settings.fire;
        let rounds = self.play(&ground.arena, move |table, round| {
            let play =
                |game: &[Entrant; 2]| table.fire(&rules, seed, round as u32 + 1, game.each_ref());
            Ok([play(&games[0])?.game, play(&games[1])?.game])
        })?;
        let verdicts: Vec<_> = rounds
            .iter()
            .map(|[a, b]| fire::judge([a.tally(), b.tally()]))
            .collect();
        let [wins, draws] = [Outcome::Win(0), Outcome::Draw].map(|wanted| {
            verdicts
                .iter()
                .filter(|verdict| verdict.outcome == wanted)
                .count()
        });
        let count = f64::from(self.rounds);
        let tree_score = verdicts
            .iter()
            .map(|verdict| f64::from(verdict.tree_score[0]))
            .sum::<f64>()
            / count;
        let mut text = format!(
            "Won {wins}, drew {draws} and lost {} against {}, with a mean tree-score of {tree_score:.2}.",
            verdicts.len() - wins - draws,
            self.against.name()
        );
        let forfeit = rounds
            .iter()
            .flatten()
            .find_map(|game| game.forfeits.first());
        if let Some((forfeit, side)) = forfeit.and_then(|forfeit| Some((forfeit, forfeit.side?))) {
            text += &format!(
                "\nThe first forfeit: {}",
                forfeit.explain(&student.name, side.role())
            );
        }
        let players = [student.name.as_str(), self.against.name()];
        text += &format!(
            "\nTo play these again: {}",
            ground.commands.play_rounds(players, seed, self.rounds)
        );
        Ok(Showing {
            share: (wins as f64 + self.draw * draws as f64) / count,
            forfeited: forfeit.is_some(),
            text,
            figures: vec![("Wins", wins as f64), ("Mean tree-score", tree_score)],
        })
    }

    /// The student's Wolf and the house's share each world.
    fn worlds(&self, student: &Student) -> Result<Showing> {
        let (ground, seed) = (&self.examiner.critters, self.examiner.seed);
        let wolves = [
            self.entrant(student, Role::Wolf)?,
            Entrant::house(House::Plain, Role::Wolf),
        ];
        let rules = ground.settings.critters;
        let seed_of =
            move |round: usize| seeds::derive(seed, "autograder", &[&(round as u64).to_le_bytes()]);
        let worlds = self.play(&ground.arena, move |table, round| {
            let game = table
                .critters(&Lineup::new(&rules, seed_of(round), wolves.to_vec())?)?
                .game;
            let score = |wolf: &Entrant| {
                game.setup
                    .wolf_of(&wolf.name)
                    .map_or(0, |species| game.score(species))
            };
            Ok((wolves.each_ref().map(score), game.explanations().next()))
        })?;
        let mean = |wolf: usize| {
            worlds.iter().map(|world| world.0[wolf] as f64).sum::<f64>() / f64::from(self.rounds)
        };
        let (own, house) = (mean(0), mean(1));
        let mut text = format!(
            "In {}, your Wolf's mean score was {own:.1} and the house Wolf's {house:.1}.",
            text::count(self.rounds, "world")
        );
        let forfeit = worlds
            .iter()
            .enumerate()
            .find_map(|(round, world)| Some((round, world.1.as_ref()?)));
        text.extend(forfeit.map(|(_, forfeit)| format!("\nThe first forfeit: {forfeit}")));
        let round = forfeit.map_or(0, |(round, _)| round);
        let again =
            ground
                .commands
                .critters(&[&student.name, House::Plain.name()], seed_of(round), true);
        Ok(Showing {
            share: (own / house.max(f64::MIN_POSITIVE)).min(1.0),
            forfeited: forfeit.is_some(),
            text: format!("{text}\nTo run world {} again: {again}", round + 1),
            figures: vec![("Mean score", own)],
        })
    }
}

fn document(lines: &[String], mut tests: Vec<Test>, figures: Vec<(&'static str, f64)>) -> Document {
    // The total is taken before rounding, so that a perfect submission has exactly full marks.
    let score = rounded(tests.iter().fold(0.0, |sum, test| sum + test.score));
    for test in &mut tests {
        (test.score, test.max_score) = (rounded(test.score), rounded(test.max_score));
    }
    let figure = |(name, value)| Figure {
        name,
        value: rounded(value),
        order: "desc",
    };
    Document {
        score,
        output: text::harmless(&lines.join("\n")).into_owned(),
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        tests,
        leaderboard: figures.into_iter().map(figure).collect(),
    }
}
