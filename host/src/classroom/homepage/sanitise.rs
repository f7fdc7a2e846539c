//! Writes a page again from a list of harmless elements, with its pictures and styles inside it.
//!
//! Every `<` in the result is written here, so no browser can read it as other markup than was
//! judged. The policy at its top stops what CSS could still ask for.

use super::links::{self, Target, attributes, lossy};
use base64::prelude::{BASE64_STANDARD, Engine};
use html5gum::Token;
use percent_encoding::{AsciiSet, utf8_percent_encode};
use std::collections::BTreeMap;

const HEAD: &str = "<!doctype html><meta charset=\"utf-8\">\
    <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; \
    style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'\">\
    <style>:where(a[data-link]){color:LinkText;text-decoration:underline}</style>";

/// For all that is embedded in one page, each use counted.
const MAX_EMBEDDED_BYTES: usize = 16 << 20;
const MAX_READS: usize = 200;

/// What would end a `url("…")`.
const QUOTE: AsciiSet = AsciiSet::EMPTY.add(b'"');

const ELEMENTS: &str = "a abbr address article aside b bdi bdo big blockquote body br button \
    caption center cite code col colgroup dd del details dfn div dl dt em fieldset figcaption \
    figure font footer form h1 h2 h3 h4 h5 h6 header hgroup hr html i img input ins kbd label \
    legend li main mark marquee menu meter nav ol optgroup option p pre progress q s samp section \
    select small span strike strong sub summary sup table tbody td textarea tfoot th thead time tr \
    tt u ul var wbr";
/// Elements whose text is not for reading.
const SILENT: &str = "script title iframe noembed noframes noscript";
const ATTRIBUTES: &str = "align alt bgcolor border cellpadding cellspacing checked class color \
    cols colspan dir disabled face for height hidden id label lang max min multiple name open \
    placeholder reversed rows rowspan scope selected size span start text title type valign value \
    width";

/// `read` gives the bytes of a file below the page's folder.
pub fn sanitise(html: &str, read: &dyn Fn(&str) -> Option<Vec<u8>>) -> String {
    let mut writer = Writer {
        read,
        room: MAX_EMBEDDED_BYTES,
        reads: 0,
    };
    let mut page = HEAD.to_owned();
    let mut open = String::new();
    for token in links::tokens(html) {
        match token {
            Token::StartTag(tag) => {
                open = lossy(&tag.name);
                page += &writer.start_tag(&open, &attributes(&tag));
            }
            Token::EndTag(tag) => {
                open.clear();
                if listed(ELEMENTS, &lossy(&tag.name)) {
                    page += &format!("</{}>", lossy(&tag.name));
                }
            }
            Token::String(css) if open == "style" => page += &writer.style(&lossy(&css), ""),
            Token::String(text) if !listed(SILENT, &open) => page += &escape(&lossy(&text)),
            _ => {}
        }
    }
    page
}

struct Writer<'a> {
    read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    room: usize,
    reads: usize,
}

impl Writer<'_> {
    fn start_tag(&mut self, name: &str, attributes: &BTreeMap<String, String>) -> String {
        let value = |key: &str| attributes.get(key).map_or("", String::as_str);
        if name == "link"
            && value("rel").eq_ignore_ascii_case("stylesheet")
            && let Target::Local(path) = links::target(value("href"), "")
            && let Some(css) = self.take(&path)
        {
            return self.style(&super::decode::decode(&css), &path);
        }
        if !listed(ELEMENTS, name) {
            return String::new();
        }
        let mut tag = format!("<{name}");
        for (key, value) in attributes {
            let kept = match key.as_str() {
                "style" => Some(self.css(value, "")),
                "src" | "background" => self.picture(value, ""),
                // It still looks like a link, and says where it led, but leads nowhere.
                "href" if name == "a" => {
                    tag += &format!(" title=\"{}\" data-link", escape(value));
                    None
                }
                _ => listed(ATTRIBUTES, key).then(|| value.clone()),
            };
            tag.extend(kept.map(|value| format!(" {key}=\"{}\"", escape(&value))));
        }
        tag + ">"
    }

    fn style(&mut self, css: &str, from: &str) -> String {
        format!(
            "<style>{}</style>",
            self.css(css, from).replace('<', "\\3c ")
        )
    }

    fn css(&mut self, css: &str, from: &str) -> String {
        let css = links::replace_urls(css, |url| {
            let picture = self.picture(url, from);
            picture.map_or("none".into(), |picture| format!("url(\"{picture}\")"))
        });
        css.replace("@import", "@removed")
    }

    /// A `data:` address for the picture, if it is one and there is room.
    fn picture(&mut self, written: &str, from: &str) -> Option<String> {
        let path = match links::target(written, from) {
            Target::Local(path) => path,
            _ if written.starts_with("data:image/") => {
                return Some(utf8_percent_encode(written, &QUOTE).to_string());
            }
            _ => return None,
        };
        let kind = match path.rsplit_once('.')?.1.to_lowercase().as_str() {
            "jpg" | "jpeg" | "jfif" => "jpeg".to_owned(),
            // As a picture, an SVG runs no script and loads nothing.
            "svg" => "svg+xml".to_owned(),
            kind @ ("png" | "gif" | "webp" | "avif" | "bmp") => kind.to_owned(),
            _ => return None,
        };
        let bytes = BASE64_STANDARD.encode(self.take(&path)?);
        Some(format!("data:image/{kind};base64,{bytes}"))
    }

    fn take(&mut self, path: &str) -> Option<Vec<u8>> {
        self.reads += 1;
        let bytes = (self.reads <= MAX_READS).then(|| (self.read)(path))??;
        self.room = self.room.checked_sub(bytes.len())?;
        Some(bytes)
    }
}

fn listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body(html: &str) -> String {
        let read = |path: &str| match path {
            "pics/me.png" => Some(b"png".to_vec()),
            "css/a.css" => Some(b"p{background:URL( '../pics/me.png' )}</style>".to_vec()),
            "big.png" => Some(vec![0; MAX_EMBEDDED_BYTES / 2 + 1]),
            _ => None,
        };
        sanitise(html, &read).strip_prefix(HEAD).unwrap().to_owned()
    }

    #[test]
    fn text_pictures_and_styles_are_kept() {
        assert_eq!(
            body(
                "<link rel=stylesheet href=css/a.css><H1 class=x>1 &lt; 2</h1><img src='./pics/me.png' alt='\"'>"
            ),
            "<style>p{background:url(\"data:image/png;base64,cG5n\")}\\3c /style></style>\
             <h1 class=\"x\">1 &lt; 2</h1><img alt=\"&quot;\" src=\"data:image/png;base64,cG5n\">"
        );
    }

    #[test]
    fn scripts_and_requests_are_dropped() {
        let page = "<meta http-equiv=refresh content='0;url=https://example.invalid'>\
            <base href=//example.invalid><link rel=dns-prefetch href=//example.invalid>\
            <script>alert('<b>')</script><iframe src=//example.invalid><b></iframe>\
            <object data=//example.invalid></object><form action=//example.invalid></form>\
            <img src=//example.invalid/a.png srcset=//example.invalid onerror=alert(1)>\
            <p style='background:url(//example.invalid)'><a href=javascript:go() ping=x>hi</a>";
        assert_eq!(
            body(page),
            "<form></form><img><p style=\"background:none\"><a title=\"javascript:go()\" data-link>hi</a>"
        );
    }

    #[test]
    fn a_repeated_picture_cannot_swell_the_page() {
        let page = body(&"<img src=big.png>".repeat(4));
        assert_eq!(page.matches("data:image").count(), 1);
    }
}
