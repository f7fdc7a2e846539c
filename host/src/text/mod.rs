//! Small pure helpers for text that people wrote or will read.

mod shell;
pub mod table;

pub use shell::{Call, posix_word, shell_command, shell_word};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;
use std::time::Duration;
use unicode_width::UnicodeWidthChar;

/// Text that cannot move a terminal's cursor, recolour it or reorder what follows. Newlines and tabs
/// stay; every other control character is spelled out.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let harmful = |c: char| is_control(c) && c != '\n' && c != '\t';
    if !text.contains(harmful) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if harmful(c) {
            safe.extend(c.escape_unicode())
        } else {
            safe.push(c)
        }
    }
    Cow::Owned(safe)
}

/// [`harmless`], and on one line: for a file's name or a table's cell.
pub fn one_line(text: &str) -> String {
    harmless(text).replace('\n', "\\n").replace('\t', " ")
}

fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// How many cells of a display a symbol fills, if that is one or two.
pub fn cells(symbol: char) -> Option<usize> {
    let width = symbol.width().filter(|width| (1..=2).contains(width));
    width.filter(|_| !is_control(symbol))
}

/// The symbol itself if it fills exactly one cell of a display, else `?`.
pub fn narrow(symbol: char) -> char {
    if cells(symbol) == Some(1) {
        symbol
    } else {
        '?'
    }
}

/// The text of a file that says nothing of its encoding.
pub fn decode(bytes: &[u8]) -> String {
    decode_as(bytes, None).0.into_owned()
}

/// The text of a file, the encoding that it was read in, and whether some bytes were not in that one.
/// `stated` is for files that are not UTF-8 and have no byte-order mark.
pub fn decode_as<'a>(
    bytes: &'a [u8],
    stated: Option<&'static Encoding>,
) -> (Cow<'a, str>, &'static Encoding, bool) {
    match stated {
        Some(stated) if str::from_utf8(bytes).is_err() || bytes.contains(&0) => stated,
        _ => UTF_8,
    }
    .decode(bytes)
}

/// The encoding with this name, as `--encoding` or a page's declaration gives it.
pub fn encoding_named(label: &str) -> Result<&'static Encoding, String> {
    let label = label.trim().to_lowercase();
    let label = match label.trim_start_matches("cp").trim_start_matches('-') {
        "932" => "shift_jis".into(),
        "936" => "gbk".into(),
        "949" => "euc-kr".into(),
        "950" => "big5".into(),
        "latin-1" => "latin1".into(),
        page if page == "874" || page.starts_with("125") => format!("windows-{page}"),
        _ => label,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| "give a name such as windows-1250, shift_jis or gbk".into())
}

/// The reverse of decoding. `encoding_rs` reads UTF-16, but does not write it.
pub fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}

/// The candidate that `wanted` is most likely a slip for.
pub fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = wanted.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| {
            (
                strsim::jaro_winkler(&wanted, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(likeness, _)| likeness > 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// " Did you mean x?", or nothing.
pub fn suggestion<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(wanted, candidates).map_or(String::new(), |name| format!(" Did you mean {name}?"))
}

/// Text that a spreadsheet will not take for a formula.
pub fn spreadsheet_cell(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}

/// A table of the host's own making. Every row has a cell for each heading.
pub fn csv(headings: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in [headings].into_iter().chain(rows) {
        writer
            .write_record(row)
            .expect("rows of one length are written to memory");
    }
    writer.into_inner().expect("memory needs no flushing")
}

/// "1 game", "2 games".
pub fn count<N: std::fmt::Display>(number: N, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// The same words at the start of a sentence.
pub fn capitalised(words: &str) -> String {
    let first = words.chars().take(1).flat_map(char::to_uppercase);
    first.chain(words.chars().skip(1)).collect()
}

/// "a", "a and b", "a, b and c".
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}

/// A [`list`] that ends in "and 7 more" if it is long.
pub fn some_of<T: ToString>(all: &[T]) -> String {
    const NAMED: usize = 5;
    let rest = all.len().saturating_sub(NAMED);
    let named = all.iter().take(NAMED).map(T::to_string);
    list(named.chain((rest > 0).then(|| format!("{rest} more"))))
}

/// A time for people, to about three figures: "3 s", "1.25 s", "40 µs", "2 h 5 min".
pub fn duration(time: Duration) -> String {
    let seconds = time.as_secs_f64();
    let (value, unit) = match time.as_secs() {
        3600.. => {
            return format!(
                "{} h {} min",
                time.as_secs() / 3600,
                time.as_secs() / 60 % 60
            );
        }
        120.. => return format!("{} min {} s", time.as_secs() / 60, time.as_secs() % 60),
        1.. => (seconds, "s"),
        0 if seconds >= 1e-3 => (seconds * 1e3, "ms"),
        0 => (seconds * 1e6, "µs"),
    };
    let scale = if value < 10.0 {
        100.0
    } else if value < 100.0 {
        10.0
    } else {
        1.0
    };
    format!("{} {unit}", (value * scale).round() / scale)
}

/// A size in the largest unit that states it exactly: "512 MiB", "1500 B".
pub fn bytes(size: u64) -> String {
    let (shift, unit) = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
        .into_iter()
        .find(|(shift, _)| size > 0 && size.is_multiple_of(1 << shift))
        .unwrap_or((0, "B"));
    format!("{} {unit}", size >> shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_sequences_are_spelled_out() {
        assert_eq!(
            harmless("a\x1b[2J\u{9b}b\rc\r\n\td\u{202e}"),
            "a\\u{1b}[2J\\u{9b}b\\u{d}c\n\td\\u{202e}"
        );
        assert_eq!(one_line("a\nb"), "a\\nb");
    }

    #[test]
    fn only_a_narrow_symbol_is_shown() {
        assert_eq!(
            ['W', 'é', '\n', '\x1b', '狼', '🐺', '\u{301}'].map(narrow),
            ['W', 'é', '?', '?', '?', '?', '?']
        );
    }

    #[test]
    fn text_is_read_however_it_was_saved() {
        for saved in [
            &b"\xef\xbb\xbfZo\xc3\xab"[..],
            b"\xff\xfeZ\0o\0\xeb\0",
            b"\xfe\xff\0Z\0o\0\xeb",
        ] {
            assert_eq!(decode(saved), "Zoë");
        }
        for (saved, label) in [
            (&b"Z\0o\0\xeb\0"[..], "utf-16le"),
            (b"Zo\xeb", "cp1252"),
            (b"Zo\xc3\xab", "cp1252"),
        ] {
            assert_eq!(decode_as(saved, encoding_named(label).ok()).0, "Zoë");
        }
        assert_eq!(decode(b"Zo\xeb"), "Zo\u{fffd}");
    }

    #[test]
    fn quantities_read_naturally() {
        let times = [3_000_000, 1_254_000, 40, 250_000, 7_500_000_000]
            .map(|us| duration(Duration::from_micros(us)));
        assert_eq!(times, ["3 s", "1.25 s", "40 µs", "250 ms", "2 h 5 min"]);
        assert_eq!([512 << 20, 1500].map(bytes), ["512 MiB", "1500 B"]);
    }
}
