//! The files that grading writes: a table of every part, and a note for each student.

use super::destination::{Destination, Files};
use super::{Grade, Grades, Part, rounded};
use crate::base::files;
use crate::site::Listing;
use crate::text;

pub fn files(grades: &Grades, site: &Listing, destination: &Destination) -> Files {
    let mut all = Files::from([(destination.table(), table(grades))]);
    for student in grades.students.iter().filter(|one| !one.parts.is_empty()) {
        let name = format!("{}.txt", files::name_for(&student.who.user));
        let note = feedback(grades, student, site);
        all.insert(destination.feedback().join(name), note.into_bytes());
    }
    all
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
    text::csv(heading, grades.students.iter().map(row))
}

fn feedback(grades: &Grades, student: &Grade, site: &Listing) -> String {
    let grade = student.grade.map_or("no grade yet".into(), |grade| {
        format!("{grade} out of {}", grades.points)
    });
    let mut lines = vec![format!("{}: {grade}\n", student.who.user)];
    lines.extend(
        student
            .team()
            .map(|team| format!("Team {team}: {}\n", text::list(&student.members))),
    );
    if let Some(page) = site.page(&student.entry) {
        lines.push(match site.pseudonyms.get(&student.entry) {
            Some(name) => format!("On the results site you are {name}, and your page is {page}\n"),
            None => format!("On the results site your page is {page}\n"),
        });
    }
    let mut sum = 0.0;
    for ((name, weight), part) in grades.parts.iter().zip(&student.parts) {
        let heading = format!("{name} ({}% of the grade)", percent(*weight));
        let Some(Part { share, luck, basis }) = part else {
            lines.push(format!("{heading}: not known"));
            continue;
        };
        let earned = share * weight * grades.points;
        let most = rounded(weight * grades.points);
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
