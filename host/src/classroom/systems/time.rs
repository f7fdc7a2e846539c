//! The time of an attempt, and the deadline.
//!
//! An attempt is spelled `YYYY-MM-DD-HH-MM-SS`, so that later ones sort later, and then its offset
//! from UTC if the system states one.

use crate::classroom::numbers::{ascii_signs, is_digits};
use std::time::UNIX_EPOCH;

/// No time zone is further than this from UTC, in seconds.
const WIDEST_OFFSET: i64 = 14 * 3600;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Due(Time);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Time {
    /// Seconds since 1970, by the clock on the wall.
    clock: i64,
    offset: Option<i64>,
}

impl Due {
    /// Reads `2026-03-01 23:59`, perhaps with `Z` or `-08:00` after it. What is left out runs to its
    /// end, so a date alone means the last second of that day.
    pub fn parse(written: &str) -> Result<Self, String> {
        let time = read(written).map(|(_, time)| Self(time));
        time.ok_or_else(|| "give a real date and a 24-hour time, as in \"2026-03-01 23:59\"".into())
    }

    /// Unless both state their zones, the clocks are compared as they are written.
    pub fn is_before(self, attempt: &str) -> bool {
        read(attempt).is_some_and(|(_, time)| match (self.0.offset, time.offset) {
            (Some(ours), Some(theirs)) => self.0.clock - ours < time.clock - theirs,
            _ => self.0.clock < time.clock,
        })
    }

    /// Whether the attempt is in UTC, and so near that the deadline's unstated zone decides.
    pub fn needs_zone_for(self, attempt: &str) -> bool {
        read(attempt).is_some_and(|(_, time)| {
            (self.0.offset, time.offset) == (None, Some(0))
                && (time.clock - self.0.clock).abs() <= WIDEST_OFFSET
        })
    }
}

/// A time that begins with its year, spelled as an attempt. `None` if there is no such time.
pub fn attempt(written: &str) -> Option<String> {
    read(written).map(|(spelled, _)| spelled)
}

fn read(written: &str) -> Option<(String, Time)> {
    let written = ascii_signs(written);
    let (clock, offset) = split_zone(written.trim());
    let whole_seconds = clock.split('.').next()?;
    let mut parts: Vec<&str> = whole_seconds
        .trim()
        .split(['-', '/', ' ', 'T', ':'])
        .collect();
    parts.extend(match parts.len() {
        3 => &["23", "59", "59"][..],
        5 => &["59"],
        _ => &[],
    });
    let is_fraction = |rest: &str| rest.is_empty() || is_digits(&rest[1..], 1..=9);
    let sound = parts.iter().all(|part| is_digits(part, 1..=4));
    (sound && parts.len() == 6 && is_fraction(&clock[whole_seconds.len()..])).then_some(())?;
    let parts: Vec<String> = parts.iter().map(|part| format!("{part:0>2}")).collect();
    let time = format!("{} {}", parts[..3].join("-"), parts[3..].join(":"));
    let since = humantime::parse_rfc3339_weak(&time)
        .ok()?
        .duration_since(UNIX_EPOCH)
        .ok()?;
    let zone = offset.map_or(String::new(), |offset| {
        let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60);
        format!(" {sign}{:02}:{:02}", minutes / 60, minutes % 60)
    });
    let clock = since.as_secs() as i64;
    Some((parts.join("-") + &zone, Time { clock, offset }))
}

/// Takes off a last `Z`, `UTC`, `+01:00` or `-0800`.
fn split_zone(written: &str) -> (&str, Option<i64>) {
    if let Some(clock) = written.strip_suffix('Z').or(written.strip_suffix("UTC")) {
        return (clock.trim_end(), Some(0));
    }
    let offset = || {
        let (clock, zone) = written.split_at(written.rfind(['+', '-'])?);
        let digits = zone[1..].replace(':', "");
        (is_digits(&digits, 4..=4) && (clock.contains(':') || clock.ends_with(' ')))
            .then_some(())?;
        let (hours, minutes): (i64, i64) = (digits[..2].parse().ok()?, digits[2..].parse().ok()?);
        let seconds = hours * 3600 + minutes * 60;
        let sign = if zone.starts_with('-') { -1 } else { 1 };
        (minutes < 60 && seconds <= WIDEST_OFFSET)
            .then_some((clock.trim_end(), Some(sign * seconds)))
    };
    offset().unwrap_or((written, None))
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
            let due = Due::parse(written).unwrap();
            let late = [last, first_late].map(|time| due.is_before(&attempt(time).unwrap()));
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
            assert!(Due::parse(wrong).is_err(), "{wrong}");
        }
    }
}
