//! The instructor's own marks: a table with a row for each student and a column for each mark.

mod choose;
mod column;

pub use column::Column;

use crate::base::error::Result;
use crate::lms::roster::Roster;
use crate::lms::sheet::plain;
use crate::lms::systems::NoMark;
use crate::text;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

pub struct Marks {
    pub roster: Roster,
    pub columns: Vec<Column>,
    /// All other columns but those that say who is who.
    pub passed_over: Vec<PassedOver>,
}

#[derive(Serialize)]
pub struct PassedOver {
    pub heading: String,
    pub reason: NoMark,
}

/// What the instructor's flags say about the marks.
#[derive(Default)]
pub struct Wanted<'a> {
    /// For columns that state no maximum; without it they are percentages.
    pub out_of: Option<f64>,
    /// The marks that have weights of their own. Those are marks whatever they look like.
    pub named: Vec<&'a str>,
    /// Whether only those count. A fault in any other column then stops nothing.
    pub only_named: bool,
    /// The heading of the gradebook's column that is being filled.
    pub being_filled: Option<&'a str>,
}

impl Marks {
    pub fn of(roster: Roster, wanted: &Wanted) -> Result<Self> {
        let named = |&name| match roster.columns_called(name)[..] {
            [column] => Some((column, name)),
            _ => None,
        };
        let named: BTreeMap<usize, &str> = wanted.named.iter().filter_map(named).collect();
        let (mut columns, mut passed_over) = (Vec::new(), Vec::new());
        let (mut names, is_export) = (BTreeSet::new(), choose::is_export(&roster));
        for (index, reason_against) in
            choose::judge(&roster, wanted, &Vec::from_iter(named.keys().copied()))?
        {
            let heading = roster.sheet.headings[index].clone();
            let own_name = named.get(&index);
            // An export holds the whole course, which has no place in this assignment's feedback.
            let reason_against = reason_against
                .or((wanted.only_named && is_export && !named.is_empty())
                    .then_some(NoMark::Unweighted));
            let read = match reason_against.filter(|_| own_name.is_none()) {
                Some(reason) => Err(reason),
                None => match Column::read(&roster, index, wanted.out_of) {
                    Err(_) if wanted.only_named && own_name.is_none() => {
                        Err(NoMark::UnweightedAndFaulty)
                    }
                    read => Ok(read?),
                },
            };
            match read {
                Err(reason) => passed_over.push(PassedOver { heading, reason }),
                Ok(mut column) => {
                    if let Some(name) = own_name.filter(|name| plain(name) != plain(&column.name)) {
                        column.name = name.to_lowercase();
                    } else if names.contains(&column.name) && is_export {
                        column.name = heading.to_lowercase();
                    }
                    if !names.insert(column.name.clone()) {
                        return Err(roster.sheet.error(format!(
                            "two columns are named {}. Rename one.",
                            column.name
                        )));
                    }
                    columns.push(column);
                }
            }
        }
        let marks = Self {
            roster,
            columns,
            passed_over,
        };
        if marks.columns.is_empty() {
            return Err(marks.roster.sheet.error(format!(
                "there is no column of marks. {}Write a header such as username,documentation/10.",
                marks
                    .passed_over_in_words()
                    .map_or(String::new(), |words| words + " ")
            )));
        }
        marks.refuse_repeats()?;
        Ok(marks)
    }

    /// One of the roster's people's marks, as a share of the column's maximum.
    pub fn share(&self, column: &Column, person: usize) -> Option<f64> {
        column.share(&self.roster, person).ok().flatten()
    }

    /// Each thing about them that may make a grade wrong.
    pub fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        for column in &self.columns {
            let name = &column.name;
            let people = self.roster.people.iter().enumerate();
            let above = people.filter(|(at, _)| self.share(column, *at) > Some(1.0));
            let above: Vec<&str> = above.map(|(_, person)| person.label()).collect();
            if !above.is_empty() {
                doubts.push(format!(
                    "{name} is above its maximum for {}, which counts as a bonus.",
                    text::some_of(&above)
                ));
            }
        }
        let unstated = self
            .passed_over
            .iter()
            .filter(|column| column.reason == NoMark::NoMaximum);
        doubts.extend(unstated.map(|PassedOver { heading, .. }| {
            format!("\"{heading}\" states no maximum, so it does not count. If it is a mark, head it as in {heading}/10, or name it in --weights.")
        }));
        doubts
    }

    /// A sentence, if any column was.
    pub fn passed_over_in_words(&self) -> Option<String> {
        let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for column in &self.passed_over {
            by_reason
                .entry(column.reason.words())
                .or_default()
                .push(format!("\"{}\"", column.heading));
        }
        let groups: Vec<String> = by_reason
            .iter()
            .map(|(reason, headings)| format!("{} ({reason})", text::list(headings)))
            .collect();
        (!groups.is_empty()).then(|| format!("Passed over: {}.", groups.join("; ")))
    }

    fn refuse_repeats(&self) -> Result<()> {
        for person in &self.roster.people {
            let rows = person
                .who
                .username()
                .map(|login| self.roster.with_login(login));
            if let Some(&[first, second, ..]) = rows.as_deref() {
                let [first, second] = [first, second].map(|at| self.roster.row(at).line());
                return Err(self.roster.sheet.error(format!(
                    "{} is on both line {first} and line {second}. Keep one.",
                    person.label()
                )));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(text: &str) -> Result<Marks> {
        Marks::of(Roster::of_text(text)?, &Wanted::default())
    }

    /// Asserts that the table has one mark, `style`, in which a has 75% and b nothing.
    #[track_caller]
    fn assert_style(text: &str, wanted: &Wanted) {
        let marks = Marks::of(Roster::of_text(text).unwrap(), wanted)
            .unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(marks.roster.with_login("a"), [0], "{text}");
        let columns: Vec<_> = marks.columns.iter().map(|column| &*column.name).collect();
        assert_eq!(columns, ["style"], "{text}");
        assert_eq!(
            [0, 1].map(|at| marks.share(&marks.columns[0], at)),
            [Some(0.75), None],
            "{text}"
        );
    }

    #[test]
    fn a_mark_is_a_share_however_it_is_written() {
        for text in [
            "user,style\na,75\nb,",
            "Username;Style (10);Comments\nA;7,5;fine\nb;-;",
            "name\tstyle out of 4\na\t3\nb",
            "email,style\nPoints Possible,20\na@example.edu,15\nb@example.edu,n/a",
            "student,style\na,3/4\nb,\nAverage,0.75",
            "user,style/8\na,75%\nb,",
            "user,style（１０）\na,７．５\nb,－",
            "user,style【10分】\na,７５％\nb,",
            "user,style／8\na,３／４\nb,",
            "user,\"style/2,000\"\na,\"1,500\"\nb,",
            "user;style/2.000\na;1.500\nb;",
            "user\tstyle/1,5\na\t1,125\nb\t",
            "user,style (200)\na,150\nb,",
            "user,style,max\na,15,20\nb,,20",
            "SIS Login ID,style (12345)\na,75\nb,EX",
            "SIS Login ID,style (20)\na,15\nb,",
        ] {
            assert_style(text, &Wanted::default());
        }
    }

    #[test]
    fn totals_ids_times_and_words_are_not_marks() {
        for text in [
            "user,style/4,total/4,section,Gruppe,notes,Bemerkung,handed in\na,3,3,1,2,tidy,gut,2026-03-01\nb,,,1,2,,,",
            "user,style/4,Current Score,Final Grade\na,3,75,C\nb,,,",
            "user,style/4,final grade,Kurs gesamt (Punkte)\na,3,75,75\nb,,,",
            "S.No,user,style\n1,a,75\n2,b,",
            "Place,user,style\n1,a,75\n2,b,\n3,c,",
            "user,year,style/4,seat\na,2,3,14\nb,1,,7",
            "user,style,points_available\na,15,20\nb,,20",
            "user,Nummer,style/4\na,9001,3\nb,9002,",
            "SIS Login ID,Aktuelle Punktzahl,style (7),Fire (8)\nPoints Possible,(schreibgeschützt),4,20\na,75,3,\nb,,,",
            "SIS Login ID,style (501),Unposted Current Score,Homework Final Points\na,75,30,3\nb,,,",
            "Username,Last Access,Totaal [Punten: 9 Score] |1,Sum so far [Total Pts: up to 9 Score] |2,style [Punten: 4 Score] |3\na,2026-03-01 09:05:00,3,3,3\nb,,,,",
            "Username,style Points Grade <Numeric MaxPoints:4>,Calculated Final Grade Numerator,Teams,End-of-Line Indicator\n#a,3,3,1,#\n#b,,,1,#",
            "style - Max Points,Email,style,style - Lateness (H:M:S),Total Lateness (H:M:S)\n4,a@example.edu,3,0,0\n4,b@example.edu,,0,0",
            "Posti,Tehtävä: style (Pisteet),Tehtävä: style (Prosentti),Kurssin tulos (Pisteet),Ladattu\na@example.edu,75,75 %,30,1772366400\nb@example.edu,-,-,-,1772366400",
            "Tunniste,Posti,style,Enintään,Aika\nOsallistuja 1,a@example.edu,15.00,20.00,-\nOsallistuja 2,b@example.edu,,20.00,-",
        ] {
            assert_style(text, &Wanted::default());
        }
    }

    #[test]
    fn a_heading_that_only_begins_like_a_comments_is_a_marks() {
        let text = "user,notebook/5,group project/5,Note/5,comments/5,section 2 quiz/5,feedback for student\na,1,1,1,1,1,";
        let marks = marks(text).unwrap();
        assert_eq!(marks.columns.len(), 5);
        assert_eq!(
            marks.passed_over_in_words().unwrap(),
            "Passed over: \"feedback for student\" (empty)."
        );
    }

    #[test]
    fn weights_choose_among_an_exports_columns() {
        let named = |name| Wanted {
            named: vec![name],
            only_named: true,
            ..Wanted::default()
        };
        assert_style(
            "SIS Login ID,Quiz (1),Style (2)\nPoints Possible,5,4\na,5,3\nb,4,",
            &named("style"),
        );
        assert_style(
            "Username,Style Note en points <Numérique PointsMax:4>\n#a,3\n#b,",
            &named("style"),
        );
        assert_style("user,bonus/5,style/4\na,6,3\nb,complete,", &named("style"));
        let total = Roster::of_text("user,x/5,total/5\na,1,2").unwrap();
        assert_eq!(Marks::of(total, &named("total")).unwrap().columns.len(), 2);
        let regraded = Wanted {
            being_filled: Some("Fire (1)"),
            ..Wanted::default()
        };
        assert_style(
            "SIS Login ID,Fire (1),Style (2)\nPoints Possible,5,4\na,5,3\nb,,",
            &regraded,
        );
    }

    #[test]
    fn a_bonus_counts_and_is_told() {
        let marks = marks("user,style/10\na,11\nb,10").unwrap();
        assert_eq!(marks.share(&marks.columns[0], 0), Some(1.1));
        assert_eq!(
            marks.doubts(),
            ["style is above its maximum for a, which counts as a bonus."]
        );
    }

    #[test]
    fn mistakes_are_named_by_line() {
        for (text, expected) in [
            ("user,style/10\na,21", "line 2: a's style is \"21\""),
            ("user,style\na,101", "from 0 to 100"),
            ("user,style\na,8", "its highest mark is 8"),
            (
                "user,year,style\na,2,75",
                "\"year\" and \"style\" state no maximum",
            ),
            ("user,year,total\na,2,75", "state no maximum"),
            ("user,max,style\na,20,15", "--marks-out-of"),
            ("user,style\na,1\nb,good", "line 3: b's style is \"good\""),
            ("user,x/5,style/5\na,1,B+", "line 2: a's style is \"B+\""),
            ("user,style\na,NaN", "from 0 to 100"),
            ("user,style\na,0/0", "from 0 to 100"),
            ("user,style/5\na,1\nA,2", "both line 2 and line 3"),
            ("user,comment\na,1", "no column of marks"),
            (
                "user,style (12345)\na,90",
                "line 1: the 12345 in \"style (12345)\"",
            ),
            ("user,style (501)\na,90", "the 501 in"),
            (
                "user\tstyle/2000\na\t1,250",
                "line 2: a's style could be 1.25 or 1250",
            ),
        ] {
            let problem = marks(text).err().unwrap().to_string();
            assert!(problem.contains(expected), "{problem}");
        }
    }
}
