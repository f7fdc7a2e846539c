//! Writes a page again from a list of harmless elements, with its pictures and styles inside it.
//!
//! Every `<` in the result is written here, so no browser can read it as other markup than was
//! judged. The policy at its top stops what CSS could still ask for.

use super::links::{self, Target, attributes, lossy};
use super::picture;
use crate::base::cache::Cache;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use html5gum::Token;
use percent_encoding::percent_decode_str;
use std::collections::BTreeMap;

const HEAD: &str = "<!doctype html><meta charset=\"utf-8\">\
    <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; \
    style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'\">\
    <style>:where(a[data-link]){color:LinkText;text-decoration:underline}</style>";

/// For all of a page's style sheets, each use counted.
const MAX_STYLE_BYTES: usize = 1 << 20;
const MAX_READS: usize = 200;

const ELEMENTS: &str = "a abbr address article aside b bdi bdo big blockquote body br button \
    caption center cite code col colgroup datalist dd del details dfn dialog div dl dt em fieldset \
    figcaption figure font footer form h1 h2 h3 h4 h5 h6 header hgroup hr html i img input ins kbd \
    label legend li main mark marquee menu meter nav ol optgroup option p pre progress q rp rt ruby \
    s samp section select small span strike strong sub summary sup table tbody td template textarea \
    tfoot th thead time tr tt u ul var wbr";
/// Elements whose text is not for reading.
const SILENT: &str = "script title iframe noembed noframes noscript";
/// Elements that are left out with all the elements inside them.
const DROPPED: &str = "svg annotation annotation-xml";
const ATTRIBUTES: &str = "align alt bgcolor border cellpadding cellspacing checked class color \
    cols colspan dir disabled face for height hidden id label lang max min multiple name open \
    placeholder popover reversed rows rowspan scope selected size span start text title type valign \
    value width";

pub struct Sanitised {
    pub html: String,
    /// How many pictures could not be made small enough.
    pub left_out: usize,
}

/// `read` gives the bytes of a file below the page's folder. The pictures add at most `room` bytes,
/// and those that have to be scaled are kept in `cache`.
pub fn sanitise(
    html: &str,
    read: &dyn Fn(&str) -> Option<Vec<u8>>,
    room: usize,
    cache: Option<&Cache>,
) -> Sanitised {
    // Base64 spells three bytes in four.
    let (mut room, mut sizes, mut left_out) = (room / 4 * 3, Vec::new(), 0);
    write(html, read, &mut |bytes| {
        sizes.push(bytes.len());
        None
    });
    let limit = picture::limit(sizes, room);
    let mut scaler = picture::Scaler::new(cache);
    let html = write(html, read, &mut |bytes| {
        let fitted = scaler.fit(bytes, limit.min(room));
        room -= fitted.as_ref().map_or(0, Vec::len);
        left_out += usize::from(fitted.is_none());
        fitted
    });
    Sanitised { html, left_out }
}

/// Gives the bytes to embed in place of a picture's.
type Fit<'a> = &'a mut dyn FnMut(Vec<u8>) -> Option<Vec<u8>>;

fn write(html: &str, read: &dyn Fn(&str) -> Option<Vec<u8>>, fit: Fit) -> String {
    let mut writer = Writer {
        read,
        fit,
        style_room: MAX_STYLE_BYTES,
        reads: 0,
    };
    let mut page = HEAD.to_owned();
    let (mut open, mut media, mut dropped_from) = (String::new(), None, Vec::new());
    for token in links::tokens(html) {
        match token {
            Token::StartTag(tag) => {
                let mut attributes = attributes(&tag);
                open = lossy(&tag.name);
                if listed(DROPPED, &open) && !tag.self_closing {
                    dropped_from.push(page.len());
                }
                page += &writer.start_tag(&open, &attributes);
                media = attributes.remove("media");
            }
            Token::EndTag(tag) => {
                let name = lossy(&tag.name);
                open.clear();
                if listed(ELEMENTS, &name) {
                    page += &format!("</{name}>");
                } else if listed(DROPPED, &name) {
                    page.truncate(dropped_from.pop().unwrap_or(page.len()));
                }
            }
            Token::String(css) if open == "style" => {
                page += &writer.style(&lossy(&css), "", media.as_ref());
            }
            Token::String(text) if !listed(SILENT, &open) => page += &escape(&lossy(&text)),
            _ => {}
        }
    }
    page
}

struct Writer<'a> {
    read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    fit: Fit<'a>,
    style_room: usize,
    reads: usize,
}

impl Writer<'_> {
    fn start_tag(&mut self, name: &str, attributes: &BTreeMap<String, String>) -> String {
        let value = |key: &str| attributes.get(key).map_or("", String::as_str);
        if name == "link"
            && value("rel").eq_ignore_ascii_case("stylesheet")
            && !attributes.contains_key("disabled")
            && let Target::Local(path) = links::target(value("href"), "")
            && self.may_read()
            && let Some(css) = (self.read)(&path)
            && let Some(room) = self.style_room.checked_sub(css.len())
        {
            self.style_room = room;
            return self.style(&super::decode(&css), &path, attributes.get("media"));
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

    fn style(&mut self, css: &str, from: &str, media: Option<&String>) -> String {
        let media = media.map_or(String::new(), |only| format!(" media=\"{}\"", escape(only)));
        let css = self.css(css, from).replace('<', "\\3c ");
        format!("<style{media}>{css}</style>")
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
        let (kind, bytes) = match links::target(written, from) {
            Target::Local(path) => {
                let kind = picture::kind(path.rsplit_once('.')?.1)?;
                (kind, self.may_read().then(|| (self.read)(&path))??)
            }
            _ => pasted(written)?,
        };
        let bytes = (self.fit)(bytes)?;
        let kind = if picture::is_jpeg(&bytes) {
            "jpeg"
        } else {
            kind
        };
        let bytes = BASE64_STANDARD.encode(bytes);
        Some(format!("data:image/{kind};base64,{bytes}"))
    }

    fn may_read(&mut self) -> bool {
        self.reads += 1;
        self.reads <= MAX_READS
    }
}

/// The kind and the bytes of a picture that is written out in its address.
fn pasted(address: &str) -> Option<(&'static str, Vec<u8>)> {
    let (format, data) = address.strip_prefix("data:image/")?.split_once(',')?;
    let mut bytes = Vec::from_iter(percent_decode_str(data));
    if format.ends_with(";base64") {
        bytes.retain(|&byte| !byte.is_ascii_whitespace() && byte != b'=');
        bytes = BASE64_STANDARD_NO_PAD.decode(bytes).ok()?;
    }
    Some((picture::kind(format.split([';', '+']).next()?)?, bytes))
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
            "big.png" => Some(vec![0; 2000]),
            _ => None,
        };
        let page = sanitise(html, &read, 4000, None).html;
        page.strip_prefix(HEAD).unwrap().to_owned()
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
    fn what_a_browser_would_not_show_stays_unseen() {
        let kept = "<style media=\"print\">p{}</style><template><p>a</p></template>\
            <dialog>b</dialog><datalist><option>c</option></datalist><p popover=\"\">d</p>";
        assert_eq!(body(kept), kept);
        let sheets = "<link rel=stylesheet href=css/a.css media=print><link rel=stylesheet href=css/a.css disabled>";
        assert!(body(sheets).starts_with("<style media=\"print\">"));
        assert_eq!(body(sheets).matches("<style").count(), 1);
        let drawing =
            "a<svg><desc><p>no</p></desc><svg/><svg><text>no</text></svg>no</svg>b<svg><p>c";
        assert_eq!(body(drawing), "ab<p>c");
    }

    #[test]
    fn a_pasted_picture_is_kept_and_takes_its_share() {
        assert_eq!(
            body(
                "<img src='data:image/svg+xml;utf8,%3Csvg/>'><img src='data:image/png;base64,cG\n5n'>"
            ),
            "<img src=\"data:image/svg+xml;base64,PHN2Zy8+\"><img src=\"data:image/png;base64,cG5n\">"
        );
        let large = format!("<img src=data:image/png;base64,{}>", "A".repeat(4004));
        assert_eq!(body(&large), "<img>");
    }

    #[test]
    fn a_repeated_picture_cannot_swell_the_page() {
        let page = body(&"<img src=big.png>".repeat(4));
        assert_eq!(page.matches("data:image").count(), 1);
    }
}
