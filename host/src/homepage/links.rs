//! The addresses in a page, and where each leads.

use crate::text;
use encoding_rs::{Encoding, UTF_8};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use percent_encoding::percent_decode_str;
use std::collections::{BTreeMap, BTreeSet};
use unicode_normalization::UnicodeNormalization;

/// Each is looked for on disk, so further ones are passed over.
const MAX_LINKS: usize = 1000;
/// How far into a file its declaration is looked for.
const DECLARED_WITHIN: usize = 16 << 10;

#[derive(Debug)]
pub struct Link {
    pub written: String,
    pub target: Target,
    /// Loaded with the page, as a picture is, and not on a click.
    pub embedded: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Target {
    /// A path below the page's folder, with `/` between its parts and no `.` or `..` among them.
    Local(String),
    /// Elsewhere on the author's own machine.
    Unreachable,
    /// Another site, or a scheme such as `mailto:`.
    Outside,
    /// Within the page itself.
    Inline,
}

/// The text of a page or a style sheet.
pub fn decode(bytes: &[u8]) -> String {
    text::decode_as(bytes, declared(bytes)).0.into_owned()
}

/// What `<meta>`, `<?xml?>` or `@charset` declares, unless it is Unicode: templates declare that
/// whatever an editor then does.
pub fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let top = lossy(&bytes[..bytes.len().min(DECLARED_WITHIN)]).to_ascii_lowercase();
    let after = |text: &str, word: &str| {
        let mut words = text
            .split_once(word)?
            .1
            .split([' ', '=', '"', '\'', ';', '/']);
        text::encoding_named(words.find(|word| !word.is_empty())?).ok()
    };
    let in_meta = tokens(&top).find_map(|token| match token {
        Token::StartTag(tag) if tag.name.as_slice() == b"meta" => attributes(&tag)
            .into_iter()
            .find_map(|(key, value)| after(&format!("{key}={value}"), "charset")),
        _ => None,
    });
    in_meta
        .or_else(|| after(top.strip_prefix("<?xml")?.split_once("?>")?.0, "encoding"))
        .or_else(|| after(top.strip_prefix("@charset")?, ""))
        .filter(|encoding| encoding.output_encoding() != UTF_8)
}

/// Each distinct address in the page, in order.
pub fn links(html: &str) -> Vec<Link> {
    let mut found = Vec::new();
    let in_css = |css: &str, found: &mut Vec<(String, bool)>| {
        replace_urls(css, |url| {
            found.push((url.to_owned(), true));
            String::new()
        });
    };
    let mut in_style = false;
    for token in tokens(html) {
        match token {
            Token::StartTag(tag) => {
                let name = lossy(&tag.name);
                in_style = name == "style";
                for (key, value) in attributes(&tag) {
                    match key.as_str() {
                        "href" if name != "base" => found.push((value, name == "link")),
                        "src" | "poster" | "background" => found.push((value, true)),
                        "style" => in_css(&value, &mut found),
                        _ => {}
                    }
                }
            }
            Token::String(css) if in_style => in_css(&lossy(&css), &mut found),
            Token::EndTag(_) => in_style = false,
            _ => {}
        }
    }
    let mut seen = BTreeSet::new();
    found.retain(|(written, _)| seen.insert(written.clone()));
    let link = |(written, embedded): (String, bool)| Link {
        target: target(&written, ""),
        written,
        embedded,
    };
    found.into_iter().take(MAX_LINKS).map(link).collect()
}

/// Where an address leads from the file at `from`, a path below the page's folder.
pub fn target(written: &str, from: &str) -> Target {
    let address = written.trim().replace('\\', "/");
    let address = address.split(['#', '?']).next().unwrap_or_default();
    let scheme = address
        .split_once(':')
        .map(|(scheme, _)| scheme.to_lowercase());
    match scheme.as_deref().filter(|scheme| !scheme.contains('/')) {
        Some("data") => return Target::Inline,
        // One letter is a Windows drive.
        Some(scheme) if scheme == "file" || scheme.len() == 1 => return Target::Unreachable,
        Some(_) => return Target::Outside,
        None if address.starts_with("//") => return Target::Outside,
        None if address.starts_with('/') => return Target::Unreachable,
        None if address.is_empty() => return Target::Inline,
        None => {}
    }
    let address = composed(&percent_decode_str(address).decode_utf8_lossy());
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in address.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.pop().is_some() => {}
            ".." => return Target::Unreachable,
            _ if part.contains(':') => return Target::Unreachable,
            _ => parts.push(part),
        }
    }
    if parts.is_empty() {
        Target::Inline
    } else {
        Target::Local(parts.join("/"))
    }
}

/// macOS spells `é` in a file's name as two characters, and an editor as one.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// The style sheet with each `url(…)` replaced by what `replace` makes of its address.
pub fn replace_urls(css: &str, mut replace: impl FnMut(&str) -> String) -> String {
    let lower = css.to_ascii_lowercase();
    let mut changed = String::new();
    let mut at = 0;
    while let Some(start) = lower[at..].find("url(").map(|found| at + found) {
        let inside = css[start + 4..].trim_start();
        let quote = inside.chars().next().filter(|c| matches!(c, '"' | '\''));
        let (url, after) = match quote {
            Some(quote) => inside[1..].split_once(quote).unwrap_or_default(),
            None => inside.split_at(inside.find(')').unwrap_or(inside.len())),
        };
        changed += &css[at..start];
        changed += &replace(url.trim());
        at = css.len() - after.split_once(')').unwrap_or_default().1.len();
    }
    changed + &css[at..]
}

pub fn tokens(html: &str) -> impl Iterator<Item = Token> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

pub fn attributes(tag: &StartTag<()>) -> BTreeMap<String, String> {
    let pairs = tag.attributes.iter();
    pairs
        .map(|(key, value)| (lossy(key), lossy(value)))
        .collect()
}

pub fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_read_by_its_declaration() {
        for (label, page) in [
            (
                "koi8-r",
                "<!-- <meta charset=gbk> --><META CHARSET='KOI8-R'/>Я",
            ),
            (
                "cp1250",
                "<meta content='text/html; charset=windows-1250' http-equiv=Content-Type>ř",
            ),
            ("iso-8859-7", "<?xml version='1.0' encoding='ISO-8859-7'?>Ά"),
            ("shift_jis", "@charset \"Shift_JIS\";森"),
            ("utf-8", "<meta charset=windows-1251>Я"),
        ] {
            let saved = text::encode(page, text::encoding_named(label).unwrap());
            assert_eq!(decode(&saved), page);
        }
    }
}
