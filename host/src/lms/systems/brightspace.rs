//! Brightspace: its download, and the export of its grades.

use super::time::{is_year, runs};
use super::{About, Holds, Listing, Maximum, System, Time, Upload, UploadTag, Uploader};
use crate::lms::identity::{Field, Identity};
use crate::lms::numbers::is_digits;
use crate::lms::sheet::Sheet;
use std::collections::BTreeMap;

const KEY: &str = "brightspace";
const BETWEEN: &str = " - ";
/// What follows an item's name in its heading.
const POINTS: &str = " Points Grade";

pub struct Brightspace;

impl System for Brightspace {
    fn key(&self) -> &'static str {
        KEY
    }

    fn tags(&self, name: &str) -> Vec<UploadTag> {
        Vec::from_iter(split(name).map(|(tag, _)| tag))
    }

    /// A time that cannot be read matters only where there is another to compare it with.
    fn read(&self, listing: &Listing) -> Result<Vec<Vec<UploadTag>>, String> {
        let mut first = BTreeMap::new();
        for (tag, time) in listing.names.iter().filter_map(|name| split(name)) {
            let other = *first.entry(tag.uploader.id.clone()).or_insert(time);
            let unread = [other, time]
                .into_iter()
                .find(|time| Time::in_words(time).is_none());
            if let Some(unread) = unread
                && other != time
            {
                return Err(format!(
                    "{} submitted more than once, and the time \"{unread}\" cannot be read. Set Brightspace's language to English and download again, or unpack the download and remove the earlier files",
                    tag.uploader
                ));
            }
        }
        let read = |name: &&str| match *name {
            "index.html" if !first.is_empty() => vec![UploadTag::of_own_file()],
            name => self.tags(name),
        };
        Ok(listing.names.iter().map(read).collect())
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

    fn warning(&self, upload: &Upload) -> Option<String> {
        upload.exceeds_maximum.then(|| {
            "Brightspace cuts a grade down to the item's maximum, unless the item is set to Can Exceed.".into()
        })
    }

    fn new_heading(&self, title: &str, points: f64) -> String {
        format!("{title}{POINTS} <Numeric MaxPoints:{points}>")
    }
}

/// Reads `<id>-<id> - <name> - <time>[ - <file>]`, and gives the time as written too. A student's
/// number or group may precede the name.
fn split(name: &str) -> Option<(UploadTag, &str)> {
    let (ids, rest) = name.split_once(BETWEEN)?;
    let (id, folder) = ids.split_once('-')?;
    (is_digits(id, 1..=20) && is_digits(folder, 1..=20)).then_some(())?;
    // Some versions leave out the space between the name and its hyphen.
    rest.match_indices("- ").find_map(|(at, hyphen)| {
        let after = &rest[at + hyphen.len()..];
        let (time, original) = after.split_once(BETWEEN).unwrap_or((after, ""));
        let numbers = runs(time, |c| c.is_ascii_digit());
        if time.contains("- ") || numbers.len() < 3 || !numbers.into_iter().any(is_year) {
            return None;
        }
        let tag = UploadTag {
            attempt: Time::in_words(time),
            ..UploadTag::new(Uploader::new(KEY, id, rest[..at].trim()), original)
        };
        Some((tag, time))
    })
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
