//! The text of a page or a style sheet: by what it declares, and else by detection.

use super::links::{attributes, tokens};
use crate::classroom::code_page;
use crate::text;
use encoding_rs::Encoding;
use html5gum::Token;
use std::collections::BTreeSet;

/// How far into a file its declaration is looked for.
const DECLARED_WITHIN: usize = 16 << 10;

pub fn decode(bytes: &[u8]) -> String {
    let encoding = stated(bytes).unwrap_or_else(|| code_page::guess(bytes, &BTreeSet::new()));
    text::decode_as(bytes, encoding)
}

/// Whether [`decode`] has to guess.
pub fn is_undeclared(bytes: &[u8]) -> bool {
    stated(bytes).is_none()
}

/// An editor saves a page as Unicode without changing its declaration, and a template declares UTF-8
/// whatever the editor then does. So the bytes come first, wherever they can tell.
fn stated(bytes: &[u8]) -> Option<&'static Encoding> {
    let unicode = text::unicode_encoding(bytes);
    let declared =
        || declared(bytes).filter(|encoding| encoding.output_encoding() != encoding_rs::UTF_8);
    if bytes.is_ascii() && !bytes.contains(&0) {
        declared().or(unicode)
    } else {
        unicode.or_else(declared)
    }
}

/// By `<meta charset>`, `<meta http-equiv>`, `<?xml encoding?>` or `@charset`.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let top =
        String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARED_WITHIN)]).to_ascii_lowercase();
    let after = |text: &str, word: &str| {
        let value = text
            .split_once(word)?
            .1
            .trim_start_matches([' ', '=', '"', '\'']);
        code_page::named(value.split([' ', ';', '"', '\'', '/']).next()?).ok()
    };
    let in_meta = tokens(&top).find_map(|token| match token {
        Token::StartTag(tag) if tag.name.as_slice() == b"meta" => {
            let attributes = attributes(&tag);
            let in_content = || {
                after(
                    attributes
                        .get("content")
                        .filter(|_| attributes.contains_key("http-equiv"))?,
                    "charset",
                )
            };
            attributes
                .get("charset")
                .and_then(|label| after(label, ""))
                .or_else(in_content)
        }
        _ => None,
    });
    in_meta
        .or_else(|| after(top.strip_prefix("<?xml")?.split_once("?>")?.0, "encoding"))
        .or_else(|| after(top.strip_prefix("@charset")?, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_read_by_its_declaration_or_else_by_its_look() {
        let sentence = "Моя стратегия тушит лес, пока огонь ещё мал";
        for (label, top, words) in [
            (
                "koi8-r",
                "<!-- <meta charset=gbk> --><META CHARSET='KOI8-R'/>",
                "Я",
            ),
            (
                "windows-1250",
                "<meta content=\"text/html; charset=windows-1250\" http-equiv=Content-Type>",
                "ř",
            ),
            (
                "iso-8859-7",
                "<?xml version='1.0' encoding='ISO-8859-7'?>",
                "Ά",
            ),
            ("shift_jis", "@charset \"Shift_JIS\";", "森"),
            ("iso-2022-jp", "<meta charset=iso-2022-jp>", "森"),
            ("windows-1251", "", sentence),
            ("windows-1251", "<meta charset=utf-8>", sentence),
            ("utf-8", "<meta charset=windows-1251>", sentence),
        ] {
            let page = format!("{top}<p>{words}");
            assert_eq!(
                decode(&code_page::named(label).unwrap().encode(&page).0),
                page
            );
        }
    }
}
