//! The files that grading writes: a table of every part, and a note for each student.

use super::{Grade, Grades, Part, rounded};
use crate::error::{Error, Result};
use crate::{files, text};
use std::path::{Path, PathBuf};

/// The folder for grades. It is not the results' folder, because that one is published.
pub struct Destination {
    pub folder: PathBuf,
    /// `None` for the first game that was graded there, whose files have the plain names.
    pub game: Option<&'static str>,
    /// Whether this game has a copy of the gradebook to itself, and not a column in the shared one.
    pub own_gradebook: bool,
}

impl Destination {
    pub fn table(&self) -> PathBuf {
        self.file("grades", self.game, Path::new(""))
    }

    pub fn feedback(&self) -> PathBuf {
        self.subfolder("feedback")
    }

    pub fn checks(&self) -> PathBuf {
        self.subfolder("checks")
    }

    /// For the filled copy of this export.
    pub fn gradebook(&self, export: &Path) -> PathBuf {
        self.file(
            "gradebook",
            self.game.filter(|_| self.own_gradebook),
            export,
        )
    }

    /// For the part of it that is uploaded.
    pub fn upload(&self, export: &Path) -> PathBuf {
        self.file("upload", self.game, export)
    }

    /// It keeps the export's ending, by which Blackboard tells its formats.
    fn file(&self, stem: &str, game: Option<&str>, export: &Path) -> PathBuf {
        let name = game.map_or(stem.into(), |game| format!("{stem}-{game}"));
        let ending = export.extension().unwrap_or("csv".as_ref());
        self.folder.join(name).with_extension(ending)
    }

    fn subfolder(&self, name: &str) -> PathBuf {
        let mut path = self.folder.join(name);
        path.extend(self.game);
        path
    }

    /// Refuses to go on if one of the instructor's own files lies where grading would write.
    pub fn spare(&self, inputs: &[&Path], export: Option<&Path>) -> Result<()> {
        let outputs = [
            Some(self.table()),
            export.map(|export| self.gradebook(export)),
            export.map(|export| self.upload(export)),
        ];
        for output in outputs
            .iter()
            .flatten()
            .flat_map(|output| output.canonicalize())
        {
            if let Some(input) = inputs
                .iter()
                .find(|input| input.canonicalize().is_ok_and(|input| input == output))
            {
                return Err(Error::Usage(format!(
                    "{} would be overwritten. Rename it, or name another folder with --grades.",
                    input.display()
                )));
            }
        }
        Ok(())
    }

    pub fn write(&self, grades: &Grades) -> Result<()> {
        files::create_folder(&self.feedback())?;
        for student in grades
            .students
            .iter()
            .filter(|student| !student.parts.is_empty())
        {
            let path = self
                .feedback()
                .join(format!("{}.txt", files::name_for(&student.who.user)));
            files::write(&path, feedback(grades, student).as_bytes())?;
        }
        files::write(&self.table(), &table(grades))
    }
}

/// A share as a percentage, to the hundredth.
pub fn percent(share: f64) -> f64 {
    rounded(100.0 * share)
}

impl Grade {
    /// The share of the part at this place, in percent.
    pub fn percent(&self, part: usize) -> Option<f64> {
        self.parts
            .get(part)?
            .as_ref()
            .map(|part| percent(part.share))
    }
}

fn table(grades: &Grades) -> Vec<u8> {
    let words = |words: &str| text::spreadsheet_cell(&text::one_line(words)).into_owned();
    let number =
        |number: Option<f64>| number.map_or(String::new(), |number| format!("{number:.2}"));
    let has_teams = grades
        .students
        .iter()
        .any(|student| student.team().is_some());
    let mut heading = vec!["user".to_owned()];
    heading.extend(has_teams.then(|| "team".into()));
    heading.extend(grades.parts.iter().map(|(name, _)| match name.as_str() {
        "grade" | "team" | "luck" => format!("{name} (mark)"),
        name => words(name),
    }));
    heading.extend(["late", "grade", "notes", "luck"].map(String::from));
    let row = |student: &Grade| {
        let mut row = vec![words(&student.who.user)];
        row.extend(has_teams.then(|| words(student.team().unwrap_or_default())));
        row.extend((0..grades.parts.len()).map(|part| number(student.percent(part))));
        let late = if student.late { "late" } else { "" };
        row.extend([
            late.into(),
            number(student.grade),
            words(&student.notes.join("; ")),
            number(student.luck),
        ]);
        row
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in [heading].into_iter().chain(grades.students.iter().map(row)) {
        writer
            .write_record(row)
            .expect("rows of one length are written to memory");
    }
    writer.into_inner().expect("memory needs no flushing")
}

fn feedback(grades: &Grades, student: &Grade) -> String {
    let grade = student.grade.map_or("no grade yet".into(), |grade| {
        format!("{grade} out of {}", grades.points)
    });
    let mut lines = vec![format!("{}: {grade}\n", student.who.user)];
    lines.extend(
        student
            .team()
            .map(|team| format!("Team {team}: {}\n", text::list(&student.members))),
    );
    let mut sum = 0.0;
    for ((name, weight), part) in grades.parts.iter().zip(&student.parts) {
        let heading = format!("{name} ({}% of the grade)", percent(*weight));
        let Some(Part { share, luck, basis }) = part else {
            lines.push(format!("{heading}: not known"));
            continue;
        };
        let (earned, most) = (
            share * weight * grades.points,
            rounded(weight * grades.points),
        );
        let luck = luck
            .filter(|&luck| luck > 0.0)
            .map(|luck| format!(" ± {}", percent(luck)));
        lines.push(format!(
            "{heading}: {}%{}, which is {} of {most} points",
            percent(*share),
            luck.unwrap_or_default(),
            rounded(earned)
        ));
        lines.extend((!basis.is_empty()).then(|| format!("    {basis}")));
        sum += earned;
    }
    if let Some(grade) = student.grade {
        let late = format!(", less {}% for lateness: {grade}", percent(student.penalty));
        lines.push(format!(
            "Sum: {}{}",
            rounded(sum),
            if student.penalty > 0.0 { &late } else { "" }
        ));
        lines.push(match student.luck {
            Some(luck) => format!("Luck: ± {luck}. Over very many games the grade would come within that, 95 times in 100."),
            None => "Luck: too few games were played to say.".into(),
        });
    }
    lines.extend(student.notes.iter().map(|note| format!("Note: {note}.")));
    lines.extend(
        student
            .comment
            .iter()
            .map(|comment| format!("\nYour instructor's comment:\n{comment}")),
    );
    for role in &student.findings.roles {
        lines.push(format!(
            "\n{}: {}% correct\n{}",
            role.role,
            percent(role.share),
            role.text
        ));
    }
    text::harmless(&lines.join("\n")).into_owned() + "\n"
}
