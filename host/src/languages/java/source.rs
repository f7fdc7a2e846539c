//! What a source's text says about it, before it is compiled.

use crate::languages::text::Refused;
use crate::seats::Role;
use std::collections::BTreeSet;

pub const REFUSED: [Refused; 5] = [
    ("files", &["new File", "new RandomAccessFile", "Files."]),
    (
        "threads",
        &[
            "new Thread",
            "extends Thread",
            "Executors.",
            "new Timer(",
            "CompletableFuture.",
        ],
    ),
    ("sockets", &["java.net."]),
    ("other processes", &["ProcessBuilder", "getRuntime().exec"]),
    ("environment variables", &["System.getenv"]),
];

/// Without its comments, and without what lies between quotes unless it `keeps_texts`. Lines keep their numbers.
pub fn code(text: &str, keeps_texts: bool) -> String {
    const BRACKETS: [(&str, &str); 5] = [
        ("//", "\n"),
        ("/*", "*/"),
        ("\"\"\"", "\"\"\""),
        ("\"", "\""),
        ("'", "'"),
    ];
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut kept, mut rest) = (String::new(), &*text);
    while let Some(first) = rest.chars().next() {
        let Some((start, end)) = BRACKETS.into_iter().find(|pair| rest.starts_with(pair.0)) else {
            kept.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        let (is_comment, mut at) = (start.starts_with('/'), start.len());
        while at < rest.len() && !rest.as_bytes()[at..].starts_with(end.as_bytes()) {
            at += if !is_comment && rest.as_bytes()[at] == b'\\' {
                2
            } else {
                1
            };
        }
        let inside;
        (inside, rest) = rest.split_at(rest.len().min(at + end.len()));
        match !is_comment && keeps_texts {
            true => kept += inside,
            false => kept.extend([" "].into_iter().chain(inside.matches('\n'))),
        }
    }
    kept
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// Its names, and each other sign by itself.
fn words(code: &str) -> Vec<&str> {
    let pieces = code.split_inclusive(|c| !is_in_name(c));
    let parted = pieces.flat_map(|piece| {
        let name = piece.trim_end_matches(|c| !is_in_name(c));
        [name, piece[name.len()..].trim()]
    });
    parted.filter(|word| !word.is_empty()).collect()
}

/// A class, an interface, an enum or a record.
struct Declared<'a> {
    name: &'a str,
    is_nested: bool,
    can_be_made: bool,
    /// The words between its name and its body.
    heading: &'a [&'a str],
}

fn declared<'a>(words: &'a [&'a str]) -> Vec<Declared<'a>> {
    const MAX_HEADING: usize = 100;
    let (mut all, mut depth, mut is_abstract) = (Vec::new(), 0, false);
    for (at, &word) in words.iter().enumerate() {
        depth += i32::from(word == "{") - i32::from(word == "}");
        is_abstract = word == "abstract" || (is_abstract && word.starts_with(is_in_name));
        if let ["class" | "interface" | "enum" | "record", name, rest @ ..] = &words[at..]
            && name.starts_with(is_in_name)
        {
            let length = rest
                .iter()
                .take(MAX_HEADING)
                .position(|word| matches!(*word, "{" | ";"));
            all.push(Declared {
                name,
                is_nested: depth > 0,
                can_be_made: word == "class" && !is_abstract,
                heading: &rest[..length.unwrap_or(0)],
            });
        }
    }
    all
}

/// As a student writes it.
pub fn interface_of(role: Role) -> &'static str {
    match role {
        Role::Offense | Role::Defense => role.name(),
        Role::Player => "Matchbox.Player",
        _ => "Critter",
    }
}

impl Declared<'_> {
    fn derives_from(&self, interface: &str) -> bool {
        let wanted = words(interface);
        self.heading.windows(wanted.len()).any(|run| run == wanted)
    }
}

pub fn derives_from(text: &str, interface: &str) -> bool {
    declared(&words(&code(text, false)))
        .iter()
        .any(|one| one.derives_from(interface))
}

/// Those of its classes. A critter is a Wolf unless its name ends in another animal.
pub fn roles(text: &str) -> Vec<Role> {
    let (code, mut roles) = (code(text, false), BTreeSet::new());
    for class in declared(&words(&code)).iter().filter(|one| one.can_be_made) {
        let is_named = |role: &Role| class.name.ends_with(role.name());
        let animal = Role::ALL
            .into_iter()
            .filter(|role| role.kind().is_some())
            .find(is_named);
        // What it inherits is in another file, so its name has to say.
        let inherits = class.heading.contains(&"extends") && !class.is_nested;
        let named = Role::ALL
            .into_iter()
            .filter(|&role| role != Role::Player)
            .find(is_named);
        roles.extend(named.filter(|_| inherits));
        let possible = [
            Role::Offense,
            Role::Defense,
            animal.unwrap_or(Role::Wolf),
            Role::Player,
        ];
        roles.extend(
            possible
                .into_iter()
                .filter(|&role| class.derives_from(interface_of(role))),
        );
    }
    roles.into_iter().collect()
}

/// The classes that another file can name.
pub fn declarations(text: &str) -> Vec<String> {
    let code = code(text, false);
    let words = words(&code);
    let outermost = declared(&words).into_iter().filter(|one| !one.is_nested);
    outermost.map(|one| one.name.into()).collect()
}

/// Every name in it that could be that of a class in another file.
pub fn mentions(text: &str) -> Vec<String> {
    let code = code(text, false);
    let words = words(&code);
    let own = BTreeSet::from_iter(declared(&words).into_iter().map(|one| one.name));
    // After a dot it is a member's, but for the end of an import.
    let is_class =
        |run: &&[&str]| (run[0] != "." || run[2] == ";") && run[1].starts_with(is_in_name);
    let names = BTreeSet::from_iter(words.windows(3).filter(is_class).map(|run| run[1]));
    names.difference(&own).map(|&name| name.into()).collect()
}

/// Its words, with the role alone in place of a name such as beavisOffense.
pub fn without_author(text: &str) -> String {
    let code = code(text, true);
    let plain = |word| {
        let mut roles = Role::ALL.into_iter().map(Role::name);
        roles
            .find(|role| str::ends_with(word, role))
            .unwrap_or(word)
    };
    let words = words(&code).into_iter().filter(|&word| word != "public");
    Vec::from_iter(words.map(plain)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const TEXT: &str = r#"package a; // class No implements Defense {
        public class MyFrog extends Base implements Comparable<Cell>, Critter {
            char quote = '"'; String s = "\"class Not {" + Bird.class; /* Nor
            this */ static class Inner implements Offense {}
        }
        abstract class Half implements Defense {} enum Way { UP } class P implements Matchbox.Player { }"#;

    #[test]
    fn comments_and_texts_declare_nothing() {
        assert_eq!(roles(TEXT), [Role::Offense, Role::Frog, Role::Player]);
        assert_eq!(declarations(TEXT), ["MyFrog", "Half", "Way", "P"]);
        assert_eq!(roles(&TEXT.replace('\n', "\r")), roles(TEXT));
        let is_mentioned = |name: &str| mentions(TEXT).contains(&name.into());
        let names = ["Base", "Cell", "Bird", "Not", "Nor", "Inner", "Player"];
        assert_eq!(
            names.map(is_mentioned),
            [true, true, true, false, false, false, false]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_text_keeps_its_lines(text in r#"([/*"'\\\né{ ]|class|a){0,30}"#) {
            prop_assert_eq!(code(&text, false).matches('\n').count(), text.matches('\n').count());
            prop_assert!(declarations(&text).iter().all(|name| text.contains(name)));
        }
    }
}
