//! Reading each kind of value that a setting takes. An error says what would do instead.

use crate::text;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

const MEMORY: RangeInclusive<u64> = 16 << 20..=1 << 40;
const TIMES: RangeInclusive<Duration> = Duration::from_millis(1)..=Duration::from_secs(1000 * 3600);

pub fn whole<N: FromStr + PartialOrd + Display>(
    value: &str,
    range: RangeInclusive<N>,
) -> Result<N, String> {
    let number = value
        .trim()
        .parse()
        .ok()
        .filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!(
            "give a whole number from {} to {}",
            range.start(),
            range.end()
        )
    })
}

/// `5-15`, `5..=15`, or one number for both ends.
pub fn range(value: &str, within: RangeInclusive<u32>) -> Result<[u32; 2], String> {
    let (low, high) = ["..=", "..", "-", ","]
        .iter()
        .find_map(|between| value.split_once(between))
        .unwrap_or((value, value));
    match (whole(low, within.clone()), whole(high, within.clone())) {
        (Ok(low), Ok(high)) if low <= high => Ok([low, high]),
        _ => Err(format!(
            "give the fewest and the most, as in 5-15, from {} to {}",
            within.start(),
            within.end()
        )),
    }
}

pub fn probability(value: &str) -> Result<f64, String> {
    let number = value
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number| (0.0..=1.0).contains(number));
    number
        .map(f64::abs)
        .ok_or_else(|| "give a probability from 0 to 1, such as 0.5".into())
}

/// A ± in points out of 100.
pub fn precision(value: &str) -> Result<f64, String> {
    let number = value.trim().trim_start_matches('±').replace(',', ".");
    let number = number
        .trim()
        .parse()
        .ok()
        .filter(|&number| number > 0.0 && number <= 100.0);
    number.ok_or_else(|| "give a number of points above 0 and up to 100, such as 2".into())
}

pub fn choice<T: Copy, const N: usize>(value: &str, choices: [(&str, T); N]) -> Result<T, String> {
    let chosen = choices
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(value));
    chosen
        .map(|choice| choice.1)
        .ok_or_else(|| format!("choose {}", choices.map(|choice| choice.0).join(" or ")))
}

/// `3s`, `250ms`, `2min`, a bare number of seconds, or `none`.
pub fn time(value: &str) -> Result<Option<Duration>, String> {
    let value = value.to_lowercase();
    if matches!(value.as_str(), "none" | "off") {
        return Ok(None);
    }
    let seconds = value
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds
        .or_else(|| humantime::parse_duration(&value).ok())
        .filter(|time| TIMES.contains(time));
    time.map(Some)
        .ok_or_else(|| "give a time from 1ms to 1000h, such as 3s or 250ms, or none".into())
}

pub fn spell_time(time: Option<Duration>) -> String {
    time.map_or("none".into(), |time| {
        humantime::format_duration(time)
            .to_string()
            .replace(' ', "")
    })
}

/// In bytes. `MB` and `M` are taken to mean `MiB`, as they nearly always do for memory.
pub fn memory(value: &str) -> Result<u64, String> {
    let (number, unit) = value.split_at(
        value
            .find(|c: char| c.is_alphabetic())
            .unwrap_or(value.len()),
    );
    let shift = match unit.to_lowercase().as_str() {
        "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let bytes = shift
        .zip(number.trim().parse::<f64>().ok())
        .map(|(shift, number)| (number * f64::from(1 << shift)) as u64);
    bytes.filter(|bytes| MEMORY.contains(bytes)).ok_or_else(|| {
        format!(
            "give a size from {} to {}, such as 512MiB",
            text::bytes(*MEMORY.start()),
            text::bytes(*MEMORY.end())
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_are_read_as_people_write_them() {
        for (value, millis) in [
            ("3s", 3000),
            ("3", 3000),
            ("0.25", 250),
            ("1.5s", 1500),
            ("250 ms", 250),
            ("2M", 120_000),
        ] {
            assert_eq!(
                time(value),
                Ok(Some(Duration::from_millis(millis))),
                "{value}"
            );
        }
        for (value, mebibytes) in [("512MiB", 512), ("64 mb", 64), ("1.5G", 1536)] {
            assert_eq!(memory(value), Ok(mebibytes << 20), "{value}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for value in ["", "0", "-1", "NaN", "inf", "1e30", "fast"] {
            assert!(
                time(value).is_err() && memory(&format!("{value}MiB")).is_err(),
                "{value}"
            );
        }
        assert!(
            memory("512").is_err() && probability("NaN").is_err() && range("9-3", 1..=10).is_err()
        );
    }
}
