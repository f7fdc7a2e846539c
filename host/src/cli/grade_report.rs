//! What `host grade` prints.

use super::output;
use crate::grade::marks::Marks;
use crate::grade::{Book, Grade, Graded, Grades, percent};
use crate::text;
use crate::text::table::Table;
use serde_json::{Map, Value, json};

/// Where a maximum comes from when nothing states it.
const ASSUMED: &str = "assumed";

pub fn print(graded: &Graded, as_json: bool) {
    if as_json {
        return output::json(&document(graded));
    }
    let (grades, destination) = (&graded.grades, &graded.destination);
    output::result(table(grades) + "\n");
    let counted = grades.parts.iter().filter(|(_, weight)| *weight > 0.0);
    say(format!(
        "Parts are in percent. A grade is out of {}: {}.",
        grades.points,
        text::list(counted.map(|(name, weight)| format!("{}% {name}", percent(*weight))))
    ));
    graded.marks.iter().for_each(print_marks);
    let blank = |submitted: bool| {
        let students = grades
            .students
            .iter()
            .filter(move |student| student.grade.is_none() && student.submitted == submitted);
        students.map(|student| &student.who.user)
    };
    name("Submitted nothing, and left blank", blank(false));
    name("Left blank for the reason in the table", blank(true));
    match graded.changed.as_deref() {
        None => {}
        Some([]) => say("No grade differs from the last grading.".into()),
        Some(changes) => {
            say("Changed since the last grading:".into());
            for change in changes {
                let to = change.to.map_or("no grade".into(), |to| to.to_string());
                say(format!(
                    "    {} from {} to {to}: {}",
                    change.user, change.from, change.cause
                ));
            }
        }
    }
    say(format!(
        "Wrote {}, and a note for each student in {}.",
        destination.table().display(),
        destination.feedback().display()
    ));
    if graded.is_draft {
        return say(
            "This is a draft. Without --draft, the same flags give the grades and freeze the run."
                .into(),
        );
    }
    if let Some(earlier) = &graded.earlier {
        say(format!(
            "The grading before this is kept in {}.",
            earlier.display()
        ));
    }
    say("The run is frozen, so late work will move nobody else's grade.".into());
    if let Some(book) = &graded.book {
        let column = &book.report.column;
        say(match &graded.points_from {
            Some(origin) => format!("\"{column}\" is out of {}, from {origin}.", grades.points),
            None => format!(
                "The gradebook states no maximum for \"{column}\", so {} is assumed. --points sets another.",
                grades.points
            ),
        });
        print_book(book);
    }
}

fn say(line: String) {
    output::result(text::one_line(&line));
}

fn name<T: ToString>(heading: &str, names: impl IntoIterator<Item = T>) {
    let names = text::list(names);
    if !names.is_empty() {
        say(format!("{heading}: {names}."));
    }
}

fn print_marks(marks: &Marks) {
    let used = marks
        .columns
        .iter()
        .map(|column| match &column.out_of_from {
            Some(origin) => format!("{} (out of {}, from {origin})", column.name, column.out_of),
            None => format!(
                "{} ({} is assumed, as no maximum is stated)",
                column.name, column.out_of
            ),
        });
    name("Used as marks", used);
    marks.passed_over_in_words().into_iter().for_each(say);
}

fn print_book(
    Book {
        path,
        upload,
        report,
    }: &Book,
) {
    let renamed = report.under_another_name.iter();
    name(
        "Credited to their uploader",
        renamed.map(|(user, login)| format!("{user}'s files to {login}")),
    );
    name(
        "In the gradebook, with no submission to match",
        &report.without_submission,
    );
    name(
        "Submitted, but not in the gradebook",
        &report.not_in_gradebook,
    );
    name(
        "Not filled in, since the gradebook's rows do not match them one to one",
        &report.ambiguous,
    );
    name("Excused in the gradebook, and left so", &report.excused);
    name(
        "Grades took the place of these words",
        report
            .replaced_words
            .iter()
            .map(|words| format!("\"{words}\"")),
    );
    let Some(upload) = upload else {
        return say(
            "No cell was filled, for the reasons above, so there is nothing to upload.".into(),
        );
    };
    let replaced = match report.replaced {
        0 => String::new(),
        count => format!(", {count} of them in place of another number"),
    };
    say(format!(
        "Wrote {} with {} under \"{}\"{replaced}. Keep that full copy for your records.",
        path.display(),
        text::count(report.filled, "grade"),
        report.column
    ));
    say(format!(
        "Upload {upload}, which has only those grades and so undoes no others."
    ));
}

fn table(grades: &Grades) -> String {
    let mut headings = vec!["Student".to_owned()];
    headings.extend(
        grades
            .parts
            .iter()
            .map(|(name, _)| format!(">{}", text::one_line(name))),
    );
    headings.extend([">Grade", ">Luck", "Notes"].map(String::from));
    let mut table = Table::new(&headings);
    for student in &grades.students {
        let mut row = vec![student.who.user.clone()];
        let parts = (0..grades.parts.len()).map(|part| student.percent(part));
        row.extend(parts.map(|part| part.map_or(String::new(), |part| format!("{part:.1}"))));
        row.push(
            student
                .grade
                .map_or(String::new(), |grade| format!("{grade:.2}")),
        );
        row.push(
            student
                .luck
                .map_or(String::new(), |luck| format!("± {luck:.2}")),
        );
        let team = student.team().map(|team| format!("in {team}"));
        let late = student.late.then(|| "late".to_owned());
        row.push(
            team.into_iter()
                .chain(late)
                .chain(student.notes.clone())
                .collect::<Vec<_>>()
                .join("; "),
        );
        table.row(row);
    }
    table.render()
}

fn document(graded: &Graded) -> Value {
    let (grades, book) = (&graded.grades, graded.book.as_ref());
    let by_part = |value: &dyn Fn(usize) -> Option<f64>| -> Map<String, Value> {
        let parts = grades.parts.iter().enumerate();
        parts
            .map(|(at, (name, _))| (name.clone(), json!(value(at))))
            .collect()
    };
    let student = |student: &Grade| {
        json!({
            "user": student.who.user, "submitted": student.submitted, "late": student.late,
            "parts": by_part(&|at| student.percent(at)), "grade": student.grade, "notes": student.notes,
            "luck": student.luck, "team": student.team(),
        })
    };
    let marks = |marks: &Marks| {
        let used = marks.columns.iter().map(|column| {
            let from = column.out_of_from.as_deref().unwrap_or(ASSUMED);
            json!({"name": column.name, "heading": column.heading, "out_of": column.out_of, "out_of_from": from})
        });
        json!({"used": Vec::from_iter(used), "passed_over": marks.passed_over})
    };
    let written = [
        Some(graded.destination.table()),
        book.map(|book| book.path.clone()),
    ];
    json!({
        "points": grades.points,
        "points_from": graded.points_from.as_deref().unwrap_or(ASSUMED),
        "marks": graded.marks.as_ref().map(marks),
        "weights": by_part(&|at| Some(percent(grades.parts[at].1))),
        "students": grades.students.iter().map(student).collect::<Vec<_>>(),
        "changed": graded.changed.as_deref().unwrap_or_default(),
        "gradebook": book,
        "files": written.iter().flatten().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
    })
}
