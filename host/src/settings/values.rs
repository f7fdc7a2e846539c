//! Reading each kind of value that a setting takes. An error says what would do instead.

use crate::games::Role;
use crate::games::fire::Forest;
use crate::{files, text};
use plugin_api::{Board, Kind};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

const MAX_FOREST_BYTES: u64 = 64 << 10;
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

/// `25` for every species, or `Bird=25,Frog=0` for some.
pub fn counts(value: &str, mut counts: [u32; 5]) -> Result<[u32; 5], String> {
    let count = |number| {
        whole(number, 0..=crate::games::critters::MAX_CRITTERS)
            .map_err(|problem| format!("{problem}, or a list such as Bird=25,Frog=0"))
    };
    if !value.contains('=') {
        return count(value).map(|count| [count; 5]);
    }
    for part in value.split(',').filter(|part| !part.trim().is_empty()) {
        let (name, number) = part.split_once('=').unwrap_or((part, ""));
        let name = name.trim();
        let kind = Role::named(name).and_then(Role::kind).ok_or_else(|| {
            let animals = Kind::ALL.map(|kind| Role::of(kind).name());
            format!(
                "{name} is not an animal.{} The animals are {}",
                text::suggestion(name, animals),
                text::list(animals)
            )
        })?;
        counts[kind as usize] = count(number)?;
    }
    Ok(counts)
}

/// A preset's name, a file's, or the eight rows themselves with `/` between them.
pub fn forest(value: &str, folder: &Path) -> Result<Forest, String> {
    if let Some(preset) = Forest::preset(value) {
        return Ok(preset);
    }
    if let Ok(trees) = Board::parse_forest(&value.replace('/', "\n")) {
        return Ok(Forest::Fixed(trees));
    }
    let path = folder.join(value);
    if value.is_empty() || !path.exists() {
        let presets = Forest::PRESETS.map(|preset| preset.0);
        return Err(format!(
            "there is no such file or forest.{} The built-in forests are {}",
            text::suggestion(value, presets),
            text::list(presets)
        ));
    }
    let picture = files::read_text(&path, MAX_FOREST_BYTES)
        .map_err(|error| error.to_string().trim_end_matches('.').to_owned())?;
    Board::parse_forest(&picture)
        .map(Forest::Fixed)
        .map_err(|error| error.to_string())
}

/// A forest from a file is spelled out, so that a printed command still works without the file.
pub fn spell_forest(forest: Forest) -> String {
    match (
        forest,
        Forest::PRESETS.iter().find(|preset| preset.1 == forest),
    ) {
        (_, Some((name, _))) => (*name).into(),
        (Forest::Random(_), None) => "random".into(),
        (Forest::Fixed(trees), None) => Board::new(trees).rows().join("/"),
    }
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
        assert!(
            counts("Brid=3", [1; 5])
                .unwrap_err()
                .contains("Did you mean Bird?")
        );
    }
}
