//! The other files that a source names with `mod` and `include_str!`, found without building it.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

const INCLUDES: [&str; 3] = ["include", "include_str", "include_bytes"];
/// No deeper nest of `mod name { … }` is looked into.
const MAX_FOLDER_BYTES: usize = 500;

/// Code that is yet to be looked through.
struct Block {
    tokens: TokenStream,
    /// The folders that the inline modules around it stand for, each with its `/`.
    within: String,
}

/// What the attributes before an item say.
#[derive(Default)]
struct Attributes {
    is_for_tests: bool,
    path: Option<String>,
}

/// See [`Language::helpers_in`](crate::languages::Language::helpers_in). What only unit tests read is left out.
pub fn named_in(path: &str, is_main: bool, text: &str) -> Vec<Vec<String>> {
    let folder = crate::languages::text::folder_of(path);
    // The modules of a.rs lie in a/, unless it was itself brought in by a path.
    let mut homes = vec![folder.to_owned()];
    if !is_main && &path[folder.len()..] != "mod.rs" {
        homes.insert(0, format!("{}/", path.trim_end_matches(".rs")));
    }
    let (mut found, mut blocks) = (Vec::new(), Vec::new());
    blocks.extend(text.parse().ok().map(|tokens| Block {
        tokens,
        within: String::new(),
    }));
    while let Some(Block { tokens, within }) = blocks.pop() {
        let tokens = Vec::from_iter(tokens);
        let (mut rest, mut attributes) = (&tokens[..], Attributes::default());
        let in_homes = |files: &[String]| {
            let each = homes
                .iter()
                .flat_map(|home| files.iter().map(move |file| (home, file)));
            Vec::from_iter(each.map(|(home, file)| join(&format!("{home}{within}"), file)))
        };
        while let [first, after @ ..] = rest {
            match (first, after) {
                (TokenTree::Punct(_), [TokenTree::Group(group), ..]) if is(first, "#") => {
                    attributes.note(group);
                }
                _ if attributes.is_for_tests => {}
                (_, [TokenTree::Ident(name), end, ..]) if is(first, "mod") => {
                    let name = name.to_string().replace("r#", "");
                    match (end, attributes.path.take()) {
                        (TokenTree::Group(body), path) => {
                            let within = format!("{within}{}/", path.unwrap_or(name));
                            let tokens = body.stream();
                            blocks.extend(
                                (within.len() < MAX_FOLDER_BYTES)
                                    .then_some(Block { tokens, within }),
                            );
                        }
                        (_, Some(path)) if within.is_empty() => {
                            found.push(vec![join(folder, &path)])
                        }
                        (_, Some(path)) => found.push(in_homes(&[path])),
                        (_, None) => {
                            found.push(in_homes(&[format!("{name}.rs"), format!("{name}/mod.rs")]))
                        }
                    }
                    rest = &after[2..];
                    continue;
                }
                (_, [bang, TokenTree::Group(group), ..])
                    if is(bang, "!") && INCLUDES.iter().any(|name| is(first, name)) =>
                {
                    let file = group.stream().into_iter().next().as_ref().and_then(string);
                    found.extend(file.map(|file| vec![join(folder, &file)]));
                }
                (TokenTree::Group(group), _) => blocks.push(Block {
                    tokens: group.stream(),
                    within: within.clone(),
                }),
                _ => {}
            }
            if ends_an_item(first) {
                attributes = Attributes::default();
            }
            rest = after;
        }
    }
    found
}

impl Attributes {
    fn note(&mut self, attribute: &Group) {
        match &Vec::from_iter(attribute.stream())[..] {
            [name, _, value] if is(name, "path") => self.path = string(value),
            [name, TokenTree::Group(condition)] if is(name, "cfg") => {
                let condition = Vec::from_iter(condition.stream());
                self.is_for_tests |= matches!(&condition[..], [only] if is(only, "test"));
            }
            [name] => self.is_for_tests |= is(name, "test"),
            _ => {}
        }
    }
}

fn is(token: &TokenTree, word: &str) -> bool {
    match token {
        TokenTree::Ident(name) => name == word,
        TokenTree::Punct(sign) => word.starts_with(sign.as_char()),
        _ => false,
    }
}

fn ends_an_item(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => is(token, ";") || is(token, ","),
    }
}

/// What stands between the quotes of a string.
fn string(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = token else {
        return None;
    };
    Some(
        literal
            .to_string()
            .split_once('"')?
            .1
            .rsplit_once('"')?
            .0
            .into(),
    )
}

fn join(folder: &str, file: &str) -> String {
    let folder = if file.starts_with('/') { "" } else { folder };
    format!("{folder}{file}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn likeliest(path: &str, text: &str) -> Vec<String> {
        let found = named_in(path, path == "main.rs", text).into_iter();
        let mut found = Vec::from_iter(found.map(|mut places| places.remove(0)));
        found.sort();
        found
    }

    #[test]
    fn a_file_is_looked_for_where_rustc_looks() {
        let text = r##"
            pub(crate) mod r#util;
            #[path = "lib/x.rs"] #[allow(unused)] pub mod renamed;
            mod outer { mod inner; #[path = "y.rs"] mod other; }
            fn book() -> &'static str { std::include_str!(r#"../book.txt"#) }
        "##;
        assert_eq!(
            likeliest("main.rs", text),
            [
                "../book.txt",
                "lib/x.rs",
                "outer/inner.rs",
                "outer/y.rs",
                "util.rs"
            ]
        );
        assert_eq!(
            likeliest("a/b.rs", text),
            [
                "a/../book.txt",
                "a/b/outer/inner.rs",
                "a/b/outer/y.rs",
                "a/b/util.rs",
                "a/lib/x.rs"
            ]
        );
        assert_eq!(likeliest("a/mod.rs", "mod c;"), ["a/c.rs"]);
    }

    #[test]
    fn comments_strings_and_unit_tests_name_nothing() {
        let text = r#"
            // mod a;
            /* mod b; */ const HINT: &str = "mod c;";
            #[cfg(test)] mod tests;
            #[cfg(test)] mod more { const BOARD: &str = include_str!("board.txt"); }
            #[test] fn alone() { include_str!("other.txt"); }
            mod real;
        "#;
        assert_eq!(likeliest("main.rs", text), ["real.rs"]);
    }

    #[test]
    fn a_deep_nest_does_not_overflow_the_stack() {
        let text = format!(
            "{}include!(\"x.rs\"){}",
            "(".repeat(200_000),
            ")".repeat(200_000)
        );
        assert_eq!(likeliest("main.rs", &text), ["x.rs"]);
    }
}
