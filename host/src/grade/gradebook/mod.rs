//! Fills one column of the instructor's own gradebook export: in a full copy, and in the least that
//! its system accepts as an upload.

mod column;

pub use column::Column;

use crate::base::error::Result;
use crate::lms::identity::Field;
use crate::lms::numbers::Number;
use crate::lms::roster::{Roster, Student};
use crate::lms::sheet::{Changes, Sheet, is_among};
use crate::lms::systems::Upload;
use crate::text;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What systems, and people, write for a student who need not do an assignment.
const EXCUSED: &str = "ex exc excused exempt exempted excluded entschuldigt befreit vrijgesteld \
    vrijstelling dispensé excusé exempté exento excusado dispensado isento esonerato 免除";

pub struct Gradebook {
    pub table: Roster,
    pub column: Column,
}

/// What a grading put in one column, kept so that a later copy of the gradebook can have it too.
#[derive(Serialize, Deserialize)]
pub struct EarlierColumn {
    pub heading: String,
    /// Whether it had to be added to the export.
    pub is_new: bool,
    pub points: f64,
    pub grades: Vec<(Student, Option<f64>)>,
}

#[derive(Debug, Default, Serialize)]
pub struct Filled {
    pub column: String,
    /// The whole export.
    #[serde(skip)]
    pub copy: Vec<u8>,
    /// Only the rows that were filled, and no other assignment. `None` if there are none.
    #[serde(skip)]
    pub upload: Option<Vec<u8>>,
    pub filled: usize,
    /// Of those, how many held another number before.
    pub replaced: usize,
    /// The words that other cells held before, such as "Needs Grading".
    pub replaced_words: BTreeSet<String>,
    /// Entries whose grade went to their uploader's row, which has another login.
    pub under_another_name: BTreeMap<String, String>,
    /// People in the gradebook whom no entry matches.
    pub without_submission: Vec<String>,
    /// Entries that match no row.
    pub not_in_gradebook: Vec<String>,
    /// Entries that match several rows, or share their row with another entry.
    pub ambiguous: Vec<String>,
    /// People whose cell says that they are excused, and stays as it is.
    pub excused: Vec<String>,
    /// People whose grade the system would skip, since it is locked there or above the maximum.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// Why the upload may not do what is meant.
    pub warning: Option<String>,
}

impl Filled {
    fn note_replaced(&mut self, before: &str, grade: f64, sheet: &Sheet) {
        if let Some(number) = Number::read(before) {
            self.replaced += usize::from(sheet.value_of(number) != Some(grade));
        } else if before.contains(char::is_alphanumeric) {
            self.replaced_words.insert(before.into());
        }
    }
}

impl Gradebook {
    /// Refuses a gradebook in which none of these students has a row of their own.
    pub fn check(&self, students: &[&Student]) -> Result<()> {
        let table = &self.table;
        if students
            .iter()
            .any(|student| table.rows_of(student).len() == 1)
        {
            return Ok(());
        }
        let some = |names: Vec<&str>| {
            if names.is_empty() {
                "nobody".into()
            } else {
                text::one_line(&text::list(names))
            }
        };
        Err(table.sheet.error(format!(
            "nobody in it matches a submission, so nothing is written. It begins with {}, and the submissions with {}. Check that it is this course's export. If it is, give it to host import as --roster, or name its column of usernames with --id-column.",
            some(table.people.iter().take(3).map(|person| person.label()).collect()),
            some(students.iter().take(3).map(|student| student.user.as_str()).collect()),
        )))
    }

    /// Whether that is the column to be filled now.
    pub fn is_filling(&self, earlier: &EarlierColumn) -> bool {
        self.find(earlier)
            .is_some_and(|found| found.heading == self.column.heading)
    }

    fn find(&self, earlier: &EarlierColumn) -> Option<Column> {
        Column::find(&self.table, Some(&earlier.heading), earlier.is_new).ok()
    }

    /// `points` is what the grades are out of. The full copy gets those of `others` that it has a place for.
    pub fn fill(
        &self,
        grades: &[(Student, Option<f64>)],
        points: f64,
        others: &[&EarlierColumn],
    ) -> Filled {
        let sheet = &self.table.sheet;
        let mut free = sheet.headings.len()..;
        let mut place = |column: &Column| column.index.or_else(|| free.next()).unwrap_or_default();
        let mut all = Changes::new();
        for (other, column) in others
            .iter()
            .filter_map(|other| Some((other, self.find(other)?)))
        {
            all.extend(
                self.changes(&column, place(&column), &other.grades, other.points)
                    .1,
            );
        }
        let index = place(&self.column);
        let (mut report, changes, rows) = self.changes(&self.column, index, grades, points);
        let columns = self.uploaded_columns(index);
        let spared = self.matched_columns();
        report.upload =
            (report.filled > 0).then(|| sheet.excerpt(&rows, &columns, &changes, &spared));
        all.extend(changes);
        report.copy = sheet.changed(&all, &spared);
        report.warning = self.warning(&report, grades);
        report
    }

    fn warning(&self, report: &Filled, grades: &[(Student, Option<f64>)]) -> Option<String> {
        let mut teams: BTreeMap<&str, Vec<Option<f64>>> = BTreeMap::new();
        for (student, grade) in grades {
            if let Some(team) = &student.team {
                teams.entry(team).or_default().push(*grade);
            }
        }
        teams.retain(|_, grades| grades.iter().any(|grade| *grade != grades[0]));
        let by_system = self.table.system.warning(&Upload {
            sheet: &self.table.sheet,
            column: self.column.index,
            heading: &report.column,
            exceeds_maximum: grades
                .iter()
                .any(|(_, grade)| grade.is_some_and(|grade| self.column.is_exceeded_by(grade))),
            uneven_teams: teams.into_keys().collect(),
        });
        let left_out = (!report.left_out.is_empty()).then(|| format!(
            "The upload leaves out {}: the course system skips a grade that is locked there, or above the maximum. Enter those by hand.",
            text::one_line(&text::list(&report.left_out))
        ));
        left_out
            .into_iter()
            .chain(by_system)
            .reduce(|one, other| one + " " + &other)
    }

    /// Those by which the system finds a student: its own id and the login, or else the next best.
    fn matched_columns(&self) -> Vec<usize> {
        let fields = &self.table.fields;
        let surest = fields
            .iter()
            .filter(|(_, field)| matches!(field, Field::Account(_) | Field::Login));
        let surest: Vec<usize> = surest.map(|(column, _)| *column).collect();
        let others = [Field::Email, Field::Any, Field::Number, Field::Name];
        match surest.is_empty() {
            true => Vec::from_iter(
                others
                    .into_iter()
                    .find_map(|field| self.table.column_of(field)),
            ),
            false => surest,
        }
    }

    /// What filling one column, at the place `column`, changes; and the rows that an upload needs.
    fn changes(
        &self,
        target: &Column,
        column: usize,
        grades: &[(Student, Option<f64>)],
        points: f64,
    ) -> (Filled, Changes, Vec<usize>) {
        let (table, sheet) = (&self.table, &self.table.sheet);
        let matches: Vec<Vec<usize>> = grades
            .iter()
            .map(|(student, _)| table.rows_of(student))
            .collect();
        let mut claims = vec![0; table.people.len()];
        for rows in matches.iter().filter(|rows| rows.len() == 1) {
            claims[rows[0]] += 1;
        }
        let locked = table.system.locked_rows(sheet);
        let skips_excess = table.system.skips_excess(sheet);
        let mark = sheet.decimal_mark.unwrap_or('.').to_string();
        let spell = |number: f64| format!("{number:.2}").replace('.', &mark);

        let mut report = Filled::default();
        let mut changes = Changes::new();
        for ((student, grade), rows) in grades.iter().zip(&matches) {
            let user = student.user.clone();
            match (rows.as_slice(), *grade) {
                ([], _) => report.not_in_gradebook.push(user),
                (&[row], Some(grade)) if claims[row] == 1 && !self.is_excused(row, column) => {
                    let person = &table.people[row];
                    if locked.contains(&person.row)
                        || (skips_excess && target.is_exceeded_by(grade))
                    {
                        report.left_out.push(person.label().into());
                        continue;
                    }
                    if person.who.username().is_some() && !table.with_login(&user).contains(&row) {
                        report
                            .under_another_name
                            .insert(user, person.label().into());
                    }
                    report.note_replaced(&table.row(row).cell(column), grade, sheet);
                    changes.insert((person.row, column), spell(grade));
                }
                (&[row], _) if claims[row] == 1 => {}
                _ => report.ambiguous.push(user),
            }
        }
        report.filled = changes.len();
        self.list_others(&mut report, &matches, column);
        report.column.clone_from(&target.heading);
        let maximums = table.system.maximum_row(sheet).map(|row| row.index);
        let graded = changes.keys().map(|(row, _)| *row);
        let rows: BTreeSet<usize> = [0].into_iter().chain(maximums).chain(graded).collect();
        if target.index.is_none() {
            report.column = table.system.new_heading(&target.heading, points);
            changes.insert((0, column), report.column.clone());
            changes.extend(maximums.map(|row| ((row, column), spell(points))));
            for row in sheet.rows() {
                changes.entry((row.index, column)).or_default();
            }
        }
        (report, changes, Vec::from_iter(rows))
    }

    fn is_excused(&self, row: usize, column: usize) -> bool {
        is_among(&self.table.row(row).cell(column), EXCUSED)
    }

    /// Those who are excused, and those whom no entry `matches`.
    fn list_others(&self, report: &mut Filled, matches: &[Vec<usize>], column: usize) {
        let matched: BTreeSet<&usize> = matches.iter().flatten().collect();
        for (row, person) in self.table.people.iter().enumerate() {
            if !matched.contains(&row) {
                report.without_submission.push(person.label().into());
            }
            if self.is_excused(row, column) {
                report.excused.push(person.label().into());
            }
        }
    }

    fn uploaded_columns(&self, filled: usize) -> Vec<usize> {
        let table = &self.table;
        let people = table
            .sheet
            .columns()
            .filter(|&column| table.identifies(column));
        let needed = table.system.needed_in_upload(&table.sheet);
        let mut columns = Vec::from_iter(
            people
                .chain(needed)
                .chain([filled])
                .collect::<BTreeSet<_>>(),
        );
        let last = table.system.last_in_upload(&table.sheet);
        columns.retain(|&column| Some(column) != last);
        columns.extend(last);
        columns
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lms::systems::Uploader;

    fn student(user: &str) -> Student {
        Student {
            user: user.into(),
            ..Student::default()
        }
    }

    fn gradebook(export: &str) -> Gradebook {
        let table = Roster::of_text(export).unwrap();
        let column = Column::find(&table, Some("Fire"), true).unwrap();
        Gradebook { table, column }
    }

    fn fill(export: &str, students: &[Student]) -> Filled {
        let grades: Vec<_> = students
            .iter()
            .map(|student| (student.clone(), Some(7.5)))
            .collect();
        gradebook(export).fill(&grades, 10.0, &[])
    }

    #[test]
    fn nobody_is_guessed_and_everyone_unmatched_is_named() {
        let export = "Email;Fire\nA@x.example;1,25\nb@x.example;\nb@y.example;\nc@x.example;3\n";
        let filled = fill(export, &["a", "b", "d"].map(student));
        assert_eq!(filled.copy, export.replace("1,25", "7,50").as_bytes());
        assert_eq!((filled.filled, filled.replaced), (1, 1));
        assert_eq!(
            [
                filled.ambiguous,
                filled.without_submission,
                filled.not_in_gradebook
            ],
            [["b"], ["c"], ["d"]]
        );
        assert!(
            gradebook(export)
                .check(&[&student("b"), &student("d")])
                .is_err()
        );
    }

    #[test]
    fn the_uploader_gets_the_grade_whatever_the_files_were_called() {
        let student = Student {
            uploader: Some(Uploader::new("canvas", "2", "bee")),
            ..student("a")
        };
        assert_eq!(
            fill("ID,SIS Login ID\nPoints Possible,\n1,a\n2,b\n", &[student]).copy,
            b"ID,SIS Login ID,Fire\nPoints Possible,,10.00\n1,a,\n2,b,7.50\n"
        );
    }

    #[test]
    fn an_excused_student_is_left_alone() {
        let filled = fill(
            "user,Fire\na,EX\nb, ex \nc,Exempt\nd,Needs Grading\n",
            &["a", "b", "c", "d"].map(student),
        );
        assert_eq!(filled.copy, b"user,Fire\na,EX\nb, ex \nc,Exempt\nd,7.50\n");
        assert_eq!(filled.upload.unwrap(), b"user,Fire\nd,7.50\n");
        assert_eq!(filled.excused, ["a", "b", "c"]);
        assert_eq!(filled.replaced_words, ["Needs Grading".into()].into());
        assert_eq!(fill("user,Fire\na,EX\n", &[student("a")]).upload, None);
    }

    #[test]
    fn an_upload_holds_what_its_system_needs_and_nothing_that_may_be_stale() {
        for (export, upload) in [
            (
                "Student,ID,SIS Login ID,Integration ID,Section,Notes,Quiz (7),Fire (8),Final Score\n,,,,,,,Manual Posting,\nPoints Possible,,,,,,5,10,(read only)\nA,1,a,i,S,n,4,,80\nB,2,b,j,S,,3,,60\n",
                "Student,ID,SIS Login ID,Integration ID,Section,Fire (8)\nPoints Possible,,,,,10\nA,1,a,i,S,7.50\n",
            ),
            (
                "Username\tLast Access\tQuiz [Total Pts: 5 Score] |1\tFire [Total Pts: 10 Score] |2\na\t\t4\t\nb\t\t\t\n",
                "Username\tFire [Total Pts: 10 Score] |2\na\t7.50\n",
            ),
            (
                "Tunniste,Posti,Tila,Fire,Enintään,Arvioitu,Palaute\nOsallistuja 1,a@example.edu,ok,,\"10,00\",-,vanha\n",
                "Tunniste,Posti,Fire,Arvioitu\nOsallistuja 1,a@example.edu,\"7,50\",-\n",
            ),
            (
                "Username,Quiz Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator\n#a,4,#\n",
                "Username,Fire Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#a,7.50,#\n",
            ),
        ] {
            let filled = fill(export, &[student("a")]);
            assert_eq!(String::from_utf8(filled.upload.unwrap()).unwrap(), upload);
            assert_eq!(filled.warning.is_some(), export.starts_with("Tunniste"));
        }
    }

    #[test]
    fn what_moodle_would_skip_is_left_out_and_told() {
        for header in [
            "Identifier,Email address,Fire,Maximum grade,Grade can be changed,Last modified (grade)",
            "ID,E-Mail,Fire,Bestwertung,Kann geändert werden,Zuletzt",
        ] {
            let row =
                |id, user, open| format!("\nParticipant {id},{user}@example.edu,,10.00,{open},-");
            let worksheet = format!(
                "{header}{}{}{}",
                row(1, "a", "Yes"),
                row(2, "b", "No"),
                row(3, "c", "Yes")
            );
            let grades = [("a", 10.0), ("b", 5.0), ("c", 11.0)]
                .map(|(user, grade)| (student(user), Some(grade)));
            let filled = gradebook(&worksheet).fill(&grades, 10.0, &[]);
            assert_eq!(
                (filled.filled, filled.left_out),
                (1, vec!["b".into(), "c".into()])
            );
            let warning = filled.warning.unwrap();
            assert!(warning.contains("leaves out b and c") && warning.contains("Allow updating"));
        }
    }

    #[test]
    fn a_formula_stays_text_in_both_files() {
        let filled = fill(
            "Student,ID,SIS Login ID,Section,Fire (8)\n=1+1,1,-a,@x,\n",
            &[student("-a")],
        );
        let expected = b"Student,ID,SIS Login ID,Section,Fire (8)\n'=1+1,1,-a,'@x,7.50\n";
        assert_eq!([filled.copy, filled.upload.unwrap()], [expected; 2]);
    }

    #[test]
    fn what_canvas_would_ignore_is_told() {
        for (heading, cell, expected) in [
            ("Fire (Current Points) (8)", "", "holds \"Current Points\""),
            ("Fire (Final) (8)", "", "reported to ignore"),
            ("Fire (8)", "N/A", "anonymous"),
        ] {
            let export = format!("SIS Login ID,{heading}\nPoints Possible,10\na,{cell}");
            let table = Roster::of_text(&export).unwrap();
            let column = Column::find(&table, Some("8"), false).unwrap();
            let warning = Gradebook { table, column }
                .fill(&[], 10.0, &[])
                .warning
                .unwrap();
            assert!(warning.contains(expected), "{warning}");
        }
    }
}
