//! Brightspace: its download, and the export of its grades.

use super::{About, Context, Holds, Maximum, Sender, Stamp, System, Uploader, time};
use crate::classroom::identity::{Field, Identity};
use crate::classroom::numbers::{ascii_signs, is_digits};
use crate::classroom::sheet::{Sheet, is_among};
use std::collections::BTreeSet;

const KEY: &str = "brightspace";
const BETWEEN: &str = " - ";
/// Stands before a time that cannot be read.
const UNREAD: char = '?';
/// How each month begins in English, French, Spanish, Portuguese, Italian, Dutch, German and Swedish.
const MONTHS: [&str; 12] = [
    "jan ene gen jän",
    "feb fév fev",
    "mar mär mrt mrz maa",
    "apr avr abr",
    "may mai mei mag maj",
    "jun juin giu",
    "jul juil lug",
    "aug aoû aou ago",
    "sep set",
    "oct okt out ott",
    "nov",
    "dec déc dic dez",
];
const MORNING: &str = "a am 午前 上午 오전";
const AFTERNOON: &str = "p pm 午後 下午 오후";
/// What follows an item's name in its heading.
const POINTS: &str = " Points Grade";

pub struct Brightspace;

impl System for Brightspace {
    fn key(&self) -> &'static str {
        KEY
    }

    fn name(&self) -> &'static str {
        "Brightspace"
    }

    /// `<id>-<id> - <name> - <time>[ - <file>]`. A student's number or group may precede the name.
    fn stamp(&self, name: &str) -> Option<Stamp> {
        let (ids, rest) = name.split_once(BETWEEN)?;
        let (id, folder) = ids.split_once('-')?;
        (is_digits(id, 1..=20) && is_digits(folder, 1..=20)).then_some(())?;
        // Some versions leave out the space between the name and its hyphen.
        rest.match_indices("- ").find_map(|(at, hyphen)| {
            let after = &rest[at + hyphen.len()..];
            let (time, original) = after.split_once(BETWEEN).unwrap_or((after, ""));
            let numbers = runs(time, |c| c.is_ascii_digit());
            (!time.contains("- ")
                && numbers.len() >= 3
                && numbers.iter().any(|number| is_year(number)))
            .then(|| Stamp {
                uploader: Uploader::new(KEY, id, rest[..at].trim()),
                attempt: attempt(time).unwrap_or(format!("{UNREAD}{time}")),
                original: original.into(),
                ..Stamp::default()
            })
        })
    }

    fn own_file(&self, name: &str, names: &BTreeSet<&str>) -> Option<u64> {
        (name == "index.html" && names.iter().any(|name| self.stamp(name).is_some())).then_some(0)
    }

    /// A time that cannot be read matters only where there is another to compare it with.
    fn complete(&self, senders: &mut [Sender], _: &Context) -> Result<(), String> {
        for sender in senders {
            let Some(time) = sender
                .attempts
                .iter()
                .find_map(|time| time.strip_prefix(UNREAD))
            else {
                continue;
            };
            if sender.attempts.len() > 1 {
                return Err(format!(
                    "{} submitted more than once, and the time \"{time}\" cannot be read. Set Brightspace's language to English and download again, or unpack the download and remove the earlier files",
                    sender.uploader
                ));
            }
            sender.attempt = Some(String::new());
        }
        Ok(())
    }

    fn identity(&self, uploader: &Uploader) -> Identity {
        let mut who = Identity::default();
        for part in uploader.name.rsplit(BETWEEN) {
            let (numbers, name): (Vec<&str>, _) =
                part.split(' ').partition(|word| is_student_number(word));
            numbers
                .into_iter()
                .for_each(|number| who.learn(Field::Number, number));
            who.learn(Field::Name, &name.join(" "));
        }
        who
    }

    fn team_names<'a>(&self, uploader: &'a Uploader) -> Vec<&'a str> {
        let name = uploader.name.as_str();
        [name]
            .into_iter()
            .chain(name.rsplit_once(BETWEEN).map(|parts| parts.0))
            .collect()
    }

    fn is_team(&self, uploader: &Uploader) -> bool {
        uploader
            .name
            .split(BETWEEN)
            .filter(|part| !is_student_number(part))
            .count()
            > 1
    }

    fn how_to_give_teams(&self) -> &'static str {
        "In Brightspace, export the grades with Group Membership ticked, and give that as --roster."
    }

    fn headings(&self) -> &'static [(Field, &'static str)] {
        &[
            (Field::Number, "orgdefinedid"),
            (Field::Detail, "endoflineindicator"),
        ]
    }

    fn wrote(&self, sheet: &Sheet) -> bool {
        sheet.column("orgdefinedid endoflineindicator").is_some()
            || sheet.headings.iter().any(|heading| item(heading).is_some())
            || line_end(sheet).is_some()
    }

    /// A `#` stands before each number and username. Where there are both, the number is first, or
    /// else is the one with digits only.
    fn fields(&self, sheet: &Sheet) -> Vec<(usize, Field)> {
        let is_marked = |&column: &usize| {
            sheet.holds_only(column, |cell| cell.starts_with('#'))
                && sheet.filled(column).any(|cell| cell.len() > 1)
        };
        let mut marked: Vec<usize> = sheet.columns().filter(is_marked).collect();
        let is_digits =
            |column| sheet.holds_only(column, |cell| is_digits(&cell[1..], 0..=usize::MAX));
        marked.sort_by_key(|&column| !is_digits(column));
        let found = match marked[..] {
            _ if sheet.column("orgdefinedid username").is_some() => Vec::new(),
            [number, login] => vec![(number, Field::Number), (login, Field::Login)],
            [either] => vec![(either, Field::Any)],
            _ => Vec::new(),
        };
        found
            .into_iter()
            .chain(line_end(sheet).map(|column| (column, Field::Detail)))
            .collect()
    }

    fn describe(&self, sheet: &Sheet) -> Vec<About> {
        let mut columns = About::each(sheet, None);
        let has_items = sheet.headings.iter().any(|heading| item(heading).is_some());
        for (about, heading) in columns.iter_mut().zip(&sheet.headings) {
            let (name, maximum) =
                item(heading).map_or((&**heading, None), |(name, most)| (name, Some(most)));
            let title = name.strip_suffix(POINTS);
            about.holds = if heading.ends_with("Numerator") || heading.ends_with("Denominator") {
                Holds::TOTAL
            } else if title.is_some() || maximum.is_some() {
                Holds::Grades
            } else if has_items {
                Holds::NO_ASSIGNMENT
            } else {
                Holds::Unknown
            };
            about.has_suffix = title.is_none() && maximum.is_some();
            (about.title, about.maximum) = (title.unwrap_or(name).into(), maximum);
        }
        columns
    }

    fn last_in_upload(&self, sheet: &Sheet) -> Option<usize> {
        sheet
            .column("endoflineindicator")
            .or_else(|| line_end(sheet))
    }

    fn new_heading(&self, title: &str, points: f64) -> String {
        format!("{title}{POINTS} <Numeric MaxPoints:{points}>")
    }
}

fn is_student_number(part: &str) -> bool {
    part.chars().filter(char::is_ascii_digit).count() > 3 && !part.contains(' ')
}

/// The column that has `#` in every row.
fn line_end(sheet: &Sheet) -> Option<usize> {
    let is_it = |&column: &usize| {
        sheet.filled(column).all(|cell| cell == "#")
            && sheet.filled(column).count() * 2 >= sheet.rows().len().max(1)
    };
    sheet.columns().rfind(is_it)
}

/// Reads `Fire Points Grade <Numeric MaxPoints:20 Weight:25>`. In any language the maximum is first.
fn item(heading: &str) -> Option<(&str, Maximum)> {
    let (name, inside) = heading.strip_suffix('>')?.rsplit_once('<')?;
    let (_, rest) = inside
        .split_once("MaxPoints:")
        .or_else(|| inside.split_once([':', '：']))?;
    rest.trim_start()
        .starts_with(char::is_numeric)
        .then_some(())?;
    Some((name.trim(), Maximum::in_heading(rest)?))
}

fn runs(text: &str, belongs: fn(char) -> bool) -> Vec<&str> {
    text.split(|c| !belongs(c))
        .filter(|run| !run.is_empty())
        .collect()
}

fn is_year(number: &str) -> bool {
    number.len() == 4 && number.starts_with("20")
}

/// Reads `Mar 1, 2026 905 AM`, `1 mars 2026 09 h 05` and `2026-03-01 0905`. A date in digits with its
/// year last could have its day or its month first, so it is not read.
fn attempt(written: &str) -> Option<String> {
    let written = ascii_signs(written).to_lowercase();
    let (numbers, words) = (
        runs(&written, |c| c.is_ascii_digit()),
        runs(&written, char::is_alphabetic),
    );
    let named = |word: &&str| {
        MONTHS
            .iter()
            .position(|month| month.split(' ').any(|start| word.starts_with(start)))
    };
    let (year, month, day, clock) = match (words.iter().rev().find_map(named), &numbers[..]) {
        (Some(month), [day, year, clock @ ..]) if is_year(year) => (year, month + 1, day, clock),
        (None, [year, month, day, clock @ ..]) if is_year(year) => {
            (year, month.parse().ok()?, day, clock)
        }
        _ => return None,
    };
    let (hour, minute): (u32, &str) = match *clock {
        [both] if both.len() >= 3 => (
            both[..both.len() - 2].parse().ok()?,
            &both[both.len() - 2..],
        ),
        [hour, minute, ..] => (hour.parse().ok()?, minute),
        _ => return None,
    };
    // Only the words after the hour's digits, so that the "a" of "a las" is not the morning.
    let last_words = written
        .rsplit(|c: char| c.is_ascii_digit())
        .next()
        .map(|rest| runs(rest, char::is_alphabetic))?;
    let says = |half| {
        words
            .iter()
            .any(|word| is_among(word, half) && (!word.is_ascii() || last_words.contains(word)))
    };
    let hour = match (says(MORNING), says(AFTERNOON)) {
        (_, true) => hour % 12 + 12,
        (true, _) => hour % 12,
        _ => hour,
    };
    time::attempt(&format!("{year}-{month}-{day} {hour}:{minute}:00"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_in_many_languages_or_not_at_all() {
        for (written, expected) in [
            ("Mar 1, 2026 1205 AM", "2026-03-01-00-05-00"),
            ("Mar 1, 2026 1205\u{202f}PM", "2026-03-01-12-05-00"),
            ("1 March, 2026 9_05 p.m.", "2026-03-01-21-05-00"),
            ("14 juil. 2026 21 h 05", "2026-07-14-21-05-00"),
            ("1 de dic de 2026 a las 1205", "2026-12-01-12-05-00"),
            ("1 mrt 2026 2026", "2026-03-01-20-26-00"),
            ("2026年3月1日 下午905", "2026-03-01-21-05-00"),
        ] {
            assert_eq!(attempt(written).as_deref(), Some(expected), "{written}");
        }
        for written in ["01-03-2026 0905", "1 bře 2026 905", "Feb 30, 2026 905 AM"] {
            assert_eq!(attempt(written), None, "{written}");
        }
    }
}
