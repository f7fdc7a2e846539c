//! Grades one submission against the house, as the `results.json` of a Gradescope autograder.

use super::{CORRECTNESS, Findings, GAME, HOMEPAGE, Weights, rounded};
use crate::base::error::{Error, Result};
use crate::base::scratch::Scratch;
use crate::base::{files, seeds};
use crate::game::{Contestant, Game, Info, Played, Player, Words};
use crate::homepage::Homepage;
use crate::practice::Series;
use crate::practice::check::Checker;
use crate::seats::isolation::{self, Seating};
use crate::seats::{House, Role};
use crate::submissions::{self, Folder, Student};
use crate::{competition, import, languages, text};
use serde::Serialize;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;

pub struct Autograder<'a> {
    /// For one game, which is the one that is graded.
    pub checker: &'a Checker,
    pub against: House,
    /// The instructor's, which students are then shown. Otherwise each grading draws one, and keeps it to itself.
    pub seed: Option<u64>,
    /// Match-ups, or heats; `None` for the usual number.
    pub rounds: Option<u32>,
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

impl Document {
    pub fn write(&self, path: &Path) -> Result<()> {
        write(&json!(self), path)
    }
}

/// Results with no score, since a failure of the host's says nothing of the student's work.
pub fn write_failure(error: &Error, path: &Path) -> Result<()> {
    let output = format!(
        "The autograder failed, so this submission has no score yet. Submit again, and tell your instructor if this comes back.\nThe cause: {error}"
    );
    let output = text::harmless(&output);
    write(&json!({"output": output, "output_format": "text"}), path)
}

fn write(results: &Value, path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), files::create_folder)?;
    files::write(path, format!("{results:#}\n").as_bytes())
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
    name: String,
    value: f64,
    order: &'static str,
}

/// How a submission did against the house.
struct Showing {
    share: f64,
    forfeited: bool,
    text: String,
    figures: Vec<(String, f64)>,
}

impl Autograder<'_> {
    /// A fault of the student's, even an empty submission, is a score and not an error.
    pub fn grade(&self, submission: &Path) -> Result<Document> {
        let game = self.game().info();
        competition::check_house(self.against.name(), &**self.game())?;
        let shares = self
            .weights
            .shares(&[CORRECTNESS, GAME, HOMEPAGE].map(String::from), 0)?;
        let dir = Scratch::new()?;
        let options = import::Options {
            single: true,
            ..Default::default()
        };
        let imported = import::import(submission, dir.path(), &options)?;
        let skipped = imported
            .skipped
            .iter()
            .filter(|skipped| !skipped.is_routine());
        let left_out = skipped.map(|one| format!("{} is left out: {}.", one.file, one.reason));
        let student = match only_student(&Folder::open(dir.path())?, game) {
            Ok(student) => student,
            Err(problem) => return Ok(document(problem, left_out, Vec::new(), Vec::new())),
        };

        let findings = Findings::of(&self.checker.check(&student)?, game);
        let mut tests = Vec::new();
        for role in &findings.roles {
            let name = format!("{}: correctness", role.role);
            let weight = shares[0] / findings.roles.len() as f64;
            tests.push(self.test(
                &name,
                weight,
                role.share,
                role.failed.is_empty(),
                &role.text,
            ));
        }
        let seed = self.seed.unwrap_or_else(seeds::draw);
        let Showing {
            share,
            forfeited,
            text,
            figures,
        } = match game.match_ups() {
            Some(words) => self.match_ups(&student, words, seed)?,
            None => self.heats(&student, seed)?,
        };
        tests.push(self.test("Game score", shares[1], share, !forfeited, &text));
        let page = Homepage::imported(dir.path(), &student.name);
        if page.is_some() || shares[2] > 0.0 {
            let (share, output) = Homepage::score(page.as_ref());
            tests.push(self.test("Homepage", shares[2], share, share == 1.0, &output));
        }
        let headline = format!("Graded {}'s files against the house.", student.name);
        Ok(document(headline, left_out, tests, figures))
    }

    /// One part of the score, of which the student earned `share`.
    fn test(&self, name: &str, weight: f64, share: f64, passed: bool, output: &str) -> Test {
        Test {
            name: name.into(),
            score: share * weight * self.points,
            max_score: weight * self.points,
            status: if passed { "passed" } else { "failed" },
            output: text::harmless(output).into_owned(),
        }
    }

    fn game(&self) -> &Arc<dyn Game> {
        &self.checker.games[0].settings.game
    }

    fn rounds(&self) -> u32 {
        let usual = self.game().info().match_ups().map_or(5, |_| 50);
        self.rounds.unwrap_or(usual)
    }

    /// Each round's games. `deal` gives a round's seed and number from its place.
    fn play(
        &self,
        student: &Student,
        deal: impl Fn(u32) -> (u64, u32) + Send + Sync + 'static,
    ) -> Result<Vec<Vec<Box<dyn Played>>>> {
        let game = self.game().clone();
        let checking = self.checker.checking(&self.checker.games[0])?;
        let entrant = |&role: &Role| {
            let plugin = self.checker.prepare(student, &[role])?.pop();
            let missing = || submissions::missing(&student.name, role, student.any_file());
            Ok(plugin.map_or_else(missing, |plugin| plugin.entrant(&student.name)))
        };
        let own: Contestant = game
            .info()
            .seats
            .iter()
            .map(entrant)
            .collect::<Result<_>>()?;
        let house = game.contestant(self.against).unwrap_or_default();
        let work = move |seating: &Seating, index: usize| {
            let (seed, round) = deal(index as u32);
            game.play_bout(seating, &[&own, &house], seed, round)
        };
        isolation::run_all(
            &checking.options,
            checking.jobs,
            self.rounds() as usize,
            work,
        )
    }

    fn match_ups(&self, student: &Student, words: &Words, seed: u64) -> Result<Showing> {
        let game = self.game().info();
        let rounds = self.play(student, move |index| (seed, index + 1))?;
        let players = [&student.name, self.against.name()];
        let mut series = Series::new(game, players);
        rounds.iter().for_each(|round| series.add(round));
        let tally = series.tallies[0];
        let margin = tally.scores.mean().value;
        let mut text = format!(
            "{} against {}, with a mean {} of {margin:.2}.",
            text::capitalised(&tally.to_string()),
            players[1],
            words.margin
        );
        let forfeit = rounds
            .iter()
            .flatten()
            .find_map(|game| first_forfeit(&**game));
        text.extend(forfeit.as_deref());
        let commands = &self.checker.games[0].commands;
        text += &self.invitation("these", seed, |seed| {
            commands.rounds(game, players, seed, 1..self.rounds() + 1)
        });
        Ok(Showing {
            share: tally.points(self.draw) / f64::from(self.rounds()),
            forfeited: forfeit.is_some(),
            text,
            figures: vec![
                ("Wins".into(), tally.wins as f64),
                (format!("Mean {}", words.margin), margin),
            ],
        })
    }

    /// The student and the house share each heat.
    fn heats(&self, student: &Student, seed: u64) -> Result<Showing> {
        let game = self.game().info();
        let seed_of =
            move |index: u32| seeds::derive(seed, "autograder", &[&u64::from(index).to_le_bytes()]);
        let rounds = self.play(student, move |index| (seed_of(index), 1))?;
        let players = [&student.name, self.against.name()];
        let role = game.seats[0];
        let place = game.place;
        let [own, house] = players.map(|name| {
            let parts = rounds
                .iter()
                .filter_map(|round| round[0].player(name, role));
            parts.map(|part| part.score as f64).sum::<f64>() / f64::from(self.rounds())
        });
        let forfeit = (0..)
            .zip(&rounds)
            .find_map(|(at, round)| Some((at, first_forfeit(&*round[0])?)));
        let (at, words) = forfeit.clone().unwrap_or_default();
        let commands = &self.checker.games[0].commands;
        let invitation = self.invitation(&format!("{place} {}", at + 1), seed_of(at), |seed| {
            commands.bout(game, &players, true, seed)
        });
        Ok(Showing {
            share: (own / house.max(f64::MIN_POSITIVE)).min(1.0),
            forfeited: forfeit.is_some(),
            text: format!(
                "In {}, your {role}'s mean score was {own:.1} and the house {role}'s {house:.1}.{words}{invitation}",
                text::count(self.rounds(), place),
            ),
            figures: vec![("Mean score".into(), own)],
        })
    }

    /// A line with the `command` that plays `what` again if the seed may be shown, and otherwise its like.
    fn invitation(&self, what: &str, seed: u64, command: impl Fn(Option<u64>) -> String) -> String {
        match self.seed {
            Some(_) => format!("\nTo play {what} again: {}", command(Some(seed))),
            None => format!(
                "\nEach submission gets new games. To play others like them: {}",
                command(None)
            ),
        }
    }
}

/// The one student with files for this game, or what to tell whoever submitted otherwise.
fn only_student(folder: &Folder, game: &Info) -> Result<Student, String> {
    let (mut students, _) = folder.everyone();
    students.retain(|student| student.has_any(game.roles));
    if students.len() > 1 {
        let names = text::list(students.iter().map(|student| &student.name));
        return Err(format!(
            "The files are named for {names}. Submit only your own, all under your username."
        ));
    }
    let mut student = students.pop().ok_or_else(|| {
        let wanted = game
            .roles
            .iter()
            .map(|&role| languages::usual_file("USERNAME", role));
        format!("No strategy was found. Submit {}.", text::list(wanted))
    })?;
    student.roles.retain(|role, _| game.roles.contains(role));
    Ok(student)
}

/// Lines to add to the output, with the board, since a student may not be able to play the game again.
fn first_forfeit(game: &dyn Played) -> Option<String> {
    let explanation = game.players().iter().find_map(Player::explanation)?;
    let board = game
        .picture()
        .map(|board| format!("\n{}", board.trim_end()));
    Some(format!(
        "\nThe first forfeit: {explanation}{}",
        board.unwrap_or_default()
    ))
}

fn document(
    headline: String,
    notes: impl Iterator<Item = String>,
    mut tests: Vec<Test>,
    figures: Vec<(String, f64)>,
) -> Document {
    let lines = Vec::from_iter([headline].into_iter().chain(notes));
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
