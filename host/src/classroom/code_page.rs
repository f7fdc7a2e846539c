//! The encoding of a table or a homepage that is not Unicode.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};
use std::collections::BTreeSet;

/// How much is looked at, from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 256 << 10;
/// What spreadsheets save plain CSV in, around the world.
const USUAL: &str = "windows-1252 windows-1250 windows-1251 windows-1253 windows-1254 \
    windows-1255 windows-1256 windows-1257 windows-1258 windows-874 shift_jis gbk big5 euc-kr \
    macintosh iso-8859-2 koi8-r ibm866";

/// The likeliest encoding. A few names are too little for statistics to tell neighbouring code pages
/// apart, so the one that spells most of the `expected` words, which are in lower case, wins.
pub fn guess(bytes: &[u8], expected: &BTreeSet<String>) -> &'static Encoding {
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(100)..];
    let sample = &rest[..rest.len().min(SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == rest.len());
    let spelled = |encoding: &&'static Encoding| {
        let text = encoding
            .decode_without_bom_handling(sample)
            .0
            .to_lowercase();
        expected.iter().filter(|word| text.contains(*word)).count()
    };
    let usual = USUAL.split_whitespace().flat_map(named);
    let candidates = [detector.guess(None, Utf8Detection::Deny)].into_iter();
    let mut candidates: Vec<_> = candidates.chain(usual).collect();
    candidates.sort_by_cached_key(|encoding| std::cmp::Reverse(spelled(encoding)));
    let reads = |encoding: &&'static Encoding| !encoding.decode_without_bom_handling(bytes).1;
    candidates.into_iter().find(reads).unwrap_or(WINDOWS_1252)
}

/// The encoding with this name, as `--encoding` or a page's declaration gives it.
pub fn named(label: &str) -> Result<&'static Encoding, String> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_name_settles_what_statistics_cannot() {
        for (label, name) in [
            ("cp1250", "Łoś"),
            ("1257", "Ūla"),
            ("windows-1254", "Işık"),
            ("windows-1251", "Ян"),
            ("macintosh", "Zoë"),
            ("cp932", "林"),
            ("big5", "林"),
        ] {
            let text = format!("name,user\n{name},a\n");
            let bytes = named(label).unwrap().encode(&text).0;
            let guessed = guess(&bytes, &[name.to_lowercase()].into());
            assert_eq!(guessed.decode(&bytes).0, text, "{label}");
        }
        assert!(named("klingon").is_err());
    }
}
