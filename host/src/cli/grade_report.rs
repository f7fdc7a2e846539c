//! What `host grade` prints.

use super::output;
use crate::classroom::grade::{Book, Destination, Grade, Grades, percent};
use crate::text;
use crate::views::table::Table;
use serde_json::{Map, Value, json};

pub fn print(grades: &Grades, destination: &Destination, book: Option<&Book>, as_json: bool) {
    if as_json {
        return output::json(&document(grades, destination, book));
    }
    output::result(table(grades) + "\n");
    let counted = grades.parts.iter().filter(|(_, weight)| *weight > 0.0);
    output::result(format!(
        "Parts are in percent. A grade is out of {}: {}.",
        grades.points,
        text::list(counted.map(|(name, weight)| format!("{}% {name}", percent(*weight))))
    ));
    let name = |heading: &str, names: Vec<&String>| {
        if !names.is_empty() {
            output::result(text::one_line(&format!(
                "{heading}: {}.",
                text::list(names)
            )));
        }
    };
    let blank = |submitted: bool| {
        let students = grades
            .students
            .iter()
            .filter(|student| student.grade.is_none() && student.submitted == submitted);
        students.map(|student| &student.user).collect()
    };
    name("Submitted nothing, and left blank", blank(false));
    name("Left blank for the reason in the table", blank(true));
    output::result(format!(
        "Wrote {}, and a note for each student in {}.",
        destination.table().display(),
        destination.feedback().display()
    ));
    if let Some(Book {
        path,
        column,
        report,
    }) = book
    {
        let replaced = match report.replaced {
            0 => String::new(),
            count => format!(", {count} of them in place of another number"),
        };
        output::result(format!(
            "Wrote {} with {} under \"{column}\"{replaced}. Upload that file.",
            path.display(),
            text::count(report.filled, "grade")
        ));
        let renamed = report.under_another_name.iter();
        let renamed: Vec<String> = renamed
            .map(|(user, login)| format!("{user}'s files to {login}"))
            .collect();
        name("Credited to their uploader", renamed.iter().collect());
        name(
            "In the gradebook, with no submission to match",
            report.without_submission.iter().collect(),
        );
        name(
            "Submitted, but not in the gradebook",
            report.not_in_gradebook.iter().collect(),
        );
        name(
            "Not filled in, since the gradebook's rows do not match them one to one",
            report.ambiguous.iter().collect(),
        );
    }
}

fn table(grades: &Grades) -> String {
    let mut headings = vec!["Student".to_owned()];
    headings.extend(
        grades
            .parts
            .iter()
            .map(|(name, _)| format!(">{}", text::one_line(name))),
    );
    headings.extend([">Grade", "Notes"].map(String::from));
    let mut table = Table::new(&headings.iter().map(String::as_str).collect::<Vec<_>>());
    for student in &grades.students {
        let mut row = vec![student.user.clone()];
        let parts = (0..grades.parts.len()).map(|part| student.percent(part));
        row.extend(parts.map(|part| part.map_or(String::new(), |part| format!("{part:.1}"))));
        row.push(
            student
                .grade
                .map_or(String::new(), |grade| format!("{grade:.2}")),
        );
        let late = student.late.then(|| "late".to_owned());
        row.push(
            late.into_iter()
                .chain(student.notes.clone())
                .collect::<Vec<_>>()
                .join("; "),
        );
        table.row(row);
    }
    table.render()
}

fn document(grades: &Grades, destination: &Destination, book: Option<&Book>) -> Value {
    let by_part = |value: &dyn Fn(usize) -> Option<f64>| -> Map<String, Value> {
        let parts = grades.parts.iter().enumerate();
        parts
            .map(|(at, (name, _))| (name.clone(), json!(value(at))))
            .collect()
    };
    let student = |student: &Grade| {
        json!({
            "user": student.user, "submitted": student.submitted, "late": student.late,
            "parts": by_part(&|at| student.percent(at)), "grade": student.grade, "notes": student.notes,
        })
    };
    let written = [
        Some(destination.table()),
        book.map(|book| book.path.clone()),
    ];
    json!({
        "points": grades.points,
        "weights": by_part(&|at| Some(percent(grades.parts[at].1))),
        "students": grades.students.iter().map(student).collect::<Vec<_>>(),
        "gradebook": book,
        "files": written.iter().flatten().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
    })
}
