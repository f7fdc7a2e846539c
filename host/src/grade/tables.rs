//! The instructor's tables, read with the help of who is known to have submitted.

use super::GradeFlags;
use crate::base::error::{Error, Result};
use crate::grade::gradebook::{Column, Gradebook};
use crate::grade::marks::{Marks, Wanted};
use crate::import::Ledger;
use crate::lms::roster::{Clues, Roster};
use crate::text;
use std::path::Path;

pub struct Tables {
    pub gradebook: Option<Gradebook>,
    roster: Option<Roster>,
    pub marks: Option<Marks>,
}

impl Tables {
    /// `played` names the entries in the competition.
    pub fn read<'a>(
        flags: &GradeFlags,
        ledger: &'a Ledger,
        played: impl Iterator<Item = &'a String>,
    ) -> Result<Self> {
        let weights = flags.weights();
        let (named, only_named) = weights.named_marks();
        let mut clues = Clues::default();
        for student in played
            .chain(ledger.entries())
            .flat_map(|entry| ledger.people(entry))
        {
            student.add_to(&mut clues);
        }
        ledger
            .teams
            .values()
            .for_each(|team| clues.add_name(&team.name));
        let read = |path: Option<&Path>, clues: &Clues| {
            path.map(|path| Roster::read(path, &flags.reading, clues))
                .transpose()
        };

        let roster = read(flags.roster.as_deref(), &clues)?;
        let book = read(flags.gradebook.as_deref(), &clues)?;
        let marks = read(
            flags.marks.as_deref(),
            &clues.with_people_of(roster.as_ref().or(book.as_ref())),
        )?;
        flags.reading.check(&Vec::from_iter(
            [&roster, &book, &marks].into_iter().flatten(),
        ))?;
        let gradebook = |table: Roster| {
            let column = Column::find(&table, flags.column.as_deref(), flags.add_column)?;
            if let Some(refusal) = table.system.refusal(&table.sheet) {
                return Err(table.sheet.error(refusal));
            } else if flags.points.is_none()
                && column.points.as_ref().is_some_and(|stated| stated.0 == 0.0)
            {
                return Err(table.sheet.error(format!(
                    "\"{}\" is worth 0 points, as extra credit is. Say what a full grade earns with --points.",
                    column.heading
                )));
            }
            Ok(Gradebook { table, column })
        };
        let gradebook = book.map(gradebook).transpose()?;
        let wanted = Wanted {
            out_of: flags.marks_out_of,
            named,
            only_named,
            being_filled: gradebook.as_ref().map(|book| book.column.heading.as_str()),
        };
        let marks = marks.map(|marks| Marks::of(marks, &wanted)).transpose()?;
        Ok(Self {
            gradebook,
            roster,
            marks,
        })
    }

    /// The column of the marks file that holds comments.
    pub fn comment_column(&self) -> Result<usize> {
        let missing = "--comments needs --marks, a file with a column headed comment.";
        let marks = &self
            .marks
            .as_ref()
            .ok_or(Error::Usage(missing.into()))?
            .roster;
        let mut columns = ["comment", "comments"]
            .into_iter()
            .flat_map(|name| marks.columns_called(name));
        columns.next().ok_or_else(|| {
            marks
                .sheet
                .error("it has no column headed comment. Add one, or leave out --comments.")
        })
    }

    /// Everyone who should have submitted.
    pub fn roster(&self) -> Option<&Roster> {
        self.roster
            .as_ref()
            .or(self.gradebook.as_ref().map(|book| &book.table))
    }

    /// What the grade is out of and where that is said, if it is said anywhere.
    pub fn points(&self, flag: Option<f64>) -> Option<(f64, String)> {
        flag.map(|points| (points, "--points".into())).or_else(|| {
            let book = self.gradebook.as_ref()?;
            let (points, origin) = book.column.points.as_ref()?;
            let file = book.table.sheet.path.display();
            Some((*points, format!("{origin} in {file}")))
        })
    }

    /// Each thing about them that may make a grade wrong.
    pub fn doubts(&self, flags: &GradeFlags) -> Vec<String> {
        let (book, marks) = (self.gradebook.as_ref(), self.marks.as_ref());
        let tables = [
            book.map(|book| &book.table),
            self.roster.as_ref(),
            marks.map(|marks| &marks.roster),
        ];
        let mut doubts: Vec<String> = tables
            .into_iter()
            .flatten()
            .flat_map(|table| table.guesses(&flags.reading))
            .collect();
        doubts.sort();
        doubts.dedup();
        if let Some((Gradebook { table, column }, flag)) = book.zip(flags.points)
            && let Some((stated, _)) = column
                .points
                .as_ref()
                .filter(|stated| ![flag, 0.0].contains(&stated.0))
        {
            let file = table.sheet.path.display();
            doubts.push(format!(
                "--points is {flag}, but {file} says that \"{}\" is out of {stated}.",
                column.heading
            ));
        }
        doubts.extend(marks.iter().flat_map(|marks| marks.doubts()));
        doubts.iter().map(|doubt| text::one_line(doubt)).collect()
    }
}
