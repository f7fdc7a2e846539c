//! Numbers as people and spreadsheets write them, in any country.

use std::ops::RangeInclusive;
use unicode_normalization::UnicodeNormalization;

const MAX_BYTES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// With `mark` read as the decimal mark.
    pub value: f64,
    pub mark: Option<char>,
    /// What it is if `mark` separates thousands instead, as it may in `1,250`.
    pub if_grouped: Option<f64>,
}

impl Number {
    /// Reads `7.5`, `7,5`, `1,000.00`, `1.000,00`, `1 000`, `1'000` and `７．５`.
    pub fn read(written: &str) -> Option<Self> {
        if written.is_empty() || written.len() > MAX_BYTES {
            return None;
        }
        let text = ascii_signs(written);
        let text = text.trim();
        let last = text.rfind(['.', ',']).map(|at| text.split_at(at));
        let (whole, mark, fraction) = match last {
            Some((whole, rest)) if !whole.contains(&rest[..1]) => {
                (whole, rest.chars().next(), &rest[1..])
            }
            _ => (text, None, ""),
        };
        let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'']).collect();
        let leads = |group: &str| is_digits(group, 1..=3) && !group.starts_with('0');
        if let [first, between @ .., last] = &groups[..] {
            // India groups by two, but for the last three digits.
            let regular = between.iter().all(|group| is_digits(group, 2..=3));
            (leads(first) && regular && is_digits(last, 3..=3)).then_some(())?;
        }
        let parse = |point: &str| {
            let number: f64 = format!("{}{point}{fraction}", groups.concat())
                .parse()
                .ok()?;
            number.is_finite().then_some(number)
        };
        Some(Self {
            value: parse(mark.map_or("", |_| "."))?,
            mark,
            if_grouped: parse("").filter(|_| leads(whole) && is_digits(fraction, 3..=3)),
        })
    }

    /// Its value where decimals follow `decimal_mark`. `None` if that is not known, and matters.
    pub fn given(self, decimal_mark: Option<char>) -> Option<f64> {
        match self.if_grouped {
            Some(grouped) if self.mark != Some(decimal_mark?) => Some(grouped),
            _ => Some(self.value),
        }
    }

    /// Its value in a heading, where nobody pads a fraction with zeros: `1.000` is a thousand.
    pub fn unpadded(self) -> f64 {
        let grouped = self.if_grouped.filter(|grouped| grouped % 10.0 == 0.0);
        grouped.unwrap_or(self.value)
    }
}

/// The number that a flag gives.
pub fn flag(written: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let wanted = || format!("give a number from {} to {}", range.start(), range.end());
    let number = Number::read(written).ok_or_else(wanted)?;
    let value = match number.if_grouped.filter(|grouped| range.contains(grouped)) {
        None => number.value,
        Some(grouped) => match (number.mark, number.unpadded() == grouped) {
            (Some(','), true) => grouped,
            (Some('.'), false) => number.value,
            _ => {
                return Err(format!(
                    "that could be {} or {grouped}. Write one of those, with no thousands separator",
                    number.value
                ));
            }
        },
    };
    range.contains(&value).then_some(value).ok_or_else(wanted)
}

/// The first number among words, as in `up to 1 000,5 pts`.
pub fn first_in(words: &str) -> Option<Number> {
    let words = ascii_signs(words);
    let from = &words[words.find(|c: char| c.is_ascii_digit())?..];
    let mut runs = from.split(|c: char| !c.is_ascii_digit() && !".,' ".contains(c));
    let run = runs.next()?.trim_end_matches(['.', ',', '\'', ' ']);
    Number::read(run).or_else(|| Number::read(run.split(' ').next()?))
}

/// The text with full-width and Arabic digits and signs, and every kind of space, as ASCII has them.
pub fn ascii_signs(text: &str) -> String {
    let digit = |c: char, zero: char| char::from(b'0' + (c as u32 - zero as u32) as u8);
    let ascii = |c: char| match c {
        '٠'..='٩' => digit(c, '٠'),
        '۰'..='۹' => digit(c, '۰'),
        '٫' | '。' => '.',
        '٬' | '’' => '\'',
        '٪' => '%',
        '−' => '-',
        '【' | '〔' => '[',
        '】' | '〕' => ']',
        c => c,
    };
    if text.is_ascii() {
        text.to_owned()
    } else {
        text.nfkc().map(ascii).collect()
    }
}

pub fn is_digits(text: &str, length: RangeInclusive<usize>) -> bool {
    length.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_in_any_countrys_spelling() {
        for written in [
            "1250.5",
            "1250,5",
            "1,250.50",
            "1.250,50",
            "1 250,5",
            "1\u{202f}250,5",
            "1’250.5",
            "１，２５０．５",
            "١٢٥٠٫٥",
            "1.2505e3",
        ] {
            assert_eq!(Number::read(written).unwrap().given(None), Some(1250.5));
        }
        assert_eq!(Number::read("1.000.000").unwrap().given(None), Some(1e6));
        assert_eq!(Number::read("0,125").unwrap().given(None), Some(0.125));
        for written in [
            "", ".", "NaN", "inf", "1e999", "1.3.2026", "7 5", "1,2,3", "8 pts",
        ] {
            assert_eq!(Number::read(written), None, "{written}");
        }
    }

    #[test]
    fn three_digits_after_a_mark_are_not_guessed_at() {
        let number = Number::read("1,250").unwrap();
        assert_eq!(
            [None, Some(','), Some('.')].map(|mark| number.given(mark)),
            [None, Some(1.25), Some(1250.0)]
        );
        let points = |written| flag(written, 0.01..=1e6);
        for written in ["1,000", "1 000", "１，０００", "1.000,00", "1,000.0"] {
            assert_eq!(points(written), Ok(1000.0), "{written}");
        }
        assert_eq!(points("12.125"), Ok(12.125));
        assert!(points("1.000").unwrap_err().contains("1 or 1000"));
        assert_eq!(flag("12,500", 0.0..=100.0), Ok(12.5));
    }
}
