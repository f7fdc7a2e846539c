//! The time of an attempt, and the deadline.

use crate::lms::numbers::ascii_signs;
use crate::lms::sheet::is_among;
use jiff::civil::DateTime;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use std::fmt;

/// No time zone is further than this from UTC.
const WIDEST_OFFSET: SignedDuration = SignedDuration::from_hours(14);
/// What may follow a date, and what may follow that.
const CLOCKS: [&str; 4] = ["", " %H:%M", " %H:%M:%S%.f", "-%H-%M-%S"];
const ZONES: [&str; 3] = ["", " %:z", " %z"];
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    /// Taken to be in UTC if no zone is stated.
    instant: Timestamp,
    clock: DateTime,
    offset: Option<Offset>,
}

impl Time {
    /// Reads `--due`.
    pub fn deadline(written: &str) -> Result<Self, String> {
        Self::read(written)
            .ok_or_else(|| "give a real date and a 24-hour time, as in \"2026-03-01 23:59\"".into())
    }

    /// Reads `2026-03-01 23:59`, perhaps with `Z` or `-08:00` after it. What is left out runs to its
    /// end, so a date alone means the last second of that day.
    pub fn read(written: &str) -> Option<Self> {
        let written = ascii_signs(written)
            .replace("UTC", "Z")
            .replace('Z', "+00:00");
        let written = written.replace('/', "-").replace('T', " ");
        let mut formats = ZONES
            .iter()
            .flat_map(|zone| CLOCKS.map(|clock| format!("%Y-%m-%d{clock}{zone}")));
        let time = formats.find_map(|format| BrokenDownTime::parse(format, written.trim()).ok())?;
        let (hour, minute, second) = (time.hour(), time.minute(), time.second());
        let date = time.to_date().ok()?;
        let clock = date.at(
            hour.unwrap_or(23),
            minute.unwrap_or(59),
            second.unwrap_or(59),
            0,
        );
        let zone = time.offset().unwrap_or(Offset::UTC);
        if date.year() < 1970 || zone.duration_since(Offset::UTC).abs() > WIDEST_OFFSET {
            return None;
        }
        Some(Self {
            instant: zone.to_timestamp(clock).ok()?,
            clock,
            offset: time.offset(),
        })
    }

    /// Reads `Mar 1, 2026 905 AM`, `1 mars 2026 09 h 05` and `2026-03-01 0905`. A date in digits with its
    /// year last could have its day or its month first, so it is not read.
    pub fn in_words(written: &str) -> Option<Self> {
        let written = ascii_signs(written).to_lowercase();
        let numbers = runs(&written, |c| c.is_ascii_digit());
        let words = runs(&written, char::is_alphabetic);
        let named = |word: &&str| {
            MONTHS
                .iter()
                .position(|month| month.split(' ').any(|start| word.starts_with(start)))
        };
        let (year, month, day, clock) = match (words.iter().rev().find_map(named), &numbers[..]) {
            (Some(month), [day, year, clock @ ..]) if is_year(year) => {
                (year, month + 1, day, clock)
            }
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
        Self::read(&format!("{year}-{month}-{day} {hour}:{minute}:00"))
    }

    /// Unless both state their zones, the clocks are compared as they are written.
    pub fn is_before(self, other: Self) -> bool {
        match self.offset.and(other.offset) {
            Some(_) => self.instant < other.instant,
            None => self.clock < other.clock,
        }
    }

    /// Whether the attempt is in UTC, and so near that this deadline's unstated zone decides.
    pub fn needs_zone_for(self, attempt: Self) -> bool {
        (self.offset, attempt.offset) == (None, Some(Offset::UTC))
            && self.clock.duration_since(attempt.clock).abs() <= WIDEST_OFFSET
    }
}

/// As `submissions.json` has it.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut time = BrokenDownTime::from(self.clock);
        time.set_offset(self.offset);
        let zone = self.offset.map_or("", |_| " %:z");
        let spelled = time.to_string(format!("%Y-%m-%d-%H-%M-%S{zone}"));
        f.write_str(&spelled.map_err(|_| fmt::Error)?)
    }
}

pub fn runs(text: &str, belongs: fn(char) -> bool) -> Vec<&str> {
    text.split(|c| !belongs(c))
        .filter(|run| !run.is_empty())
        .collect()
}

pub fn is_year(number: &str) -> bool {
    number.len() == 4 && number.starts_with("20")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_runs_to_its_end() {
        for (written, last, first_late) in [
            ("2026-3-1", "2026-03-01-23-59-59", "2026-03-02-00-00-00"),
            (
                "2026-03-01 14:00",
                "2026-03-01-14-00-59",
                "2026-03-01-14-01-00",
            ),
            (
                "２０２８－０２－２９　１４：００",
                "2028-02-29-14-00-59",
                "2028-02-29-14-01-00",
            ),
            (
                "2026-03-01 23:59 -08:00",
                "2026-03-02 07:59:59.5 Z",
                "2026-03-02T09:00:00+01:00",
            ),
        ] {
            let due = Time::deadline(written).unwrap();
            let late = [last, first_late].map(|time| due.is_before(Time::read(time).unwrap()));
            assert_eq!(late, [false, true], "{written}");
        }
    }

    #[test]
    fn an_impossible_deadline_is_refused() {
        for wrong in [
            "01-03-2026",
            "2026-03-01 2pm",
            "2026-02-29",
            "2026-04-31",
            "2026-13-01",
            "2026-03-01 24:00",
            "2026-03-01 12:60",
            "2026-03-01 12:00 +25:00",
            "2026-03-01 12.30",
            "2026-03-01.5x",
            "2026--1",
            "",
        ] {
            assert!(Time::deadline(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_time_is_read_in_many_languages_or_not_at_all() {
        for (written, expected) in [
            ("Mar 1, 2026 1205 AM", "2026-03-01-00-05-00"),
            ("Mar 1, 2026 1205\u{202f}PM", "2026-03-01-12-05-00"),
            ("1 March, 2026 9_05 p.m.", "2026-03-01-21-05-00"),
            ("14 juil. 2026 21 h 05", "2026-07-14-21-05-00"),
            ("1 de dic de 2026 a las 1205", "2026-12-01-12-05-00"),
            ("1 mrt 2026 2026", "2026-03-01-20-26-00"),
            ("Sunday, March 1, 2026, 9:05 PM", "2026-03-01-21-05-00"),
            ("mardi 3 février 2026, 09:05", "2026-02-03-09-05-00"),
            ("2026年3月1日 下午905", "2026-03-01-21-05-00"),
        ] {
            assert_eq!(
                Time::in_words(written).unwrap().to_string(),
                expected,
                "{written}"
            );
        }
        for written in ["01-03-2026 0905", "1 bře 2026 905", "Feb 30, 2026 905 AM"] {
            assert_eq!(Time::in_words(written), None, "{written}");
        }
    }
}
