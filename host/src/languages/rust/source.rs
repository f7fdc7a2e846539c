//! What a source's text says about it, before it is built.

use crate::seats::Role;

/// The roles that its `export!` names; `None` if it has no `export!`.
pub fn exports(source: &str) -> Option<Vec<Role>> {
    let code = without_comments(source);
    let mut pieces = code.split("/*");
    let first = pieces.next().unwrap_or_default();
    let outside = pieces.map(|piece| piece.split_once("*/").map_or(piece, |parts| parts.1));
    let code = String::from_iter([first].into_iter().chain(outside));
    let calls = code.split("export!").skip(1);
    let calls = calls.filter_map(|call| call.trim_start().strip_prefix(['{', '(', '[']));
    calls.map(keys).max_by_key(|roles| !roles.is_empty())
}

/// `call` starts inside the brackets of a macro.
fn keys(call: &str) -> Vec<Role> {
    let mut depth = 0;
    let inside = call.split(|c| {
        depth += i32::from(matches!(c, '{' | '(' | '[')) - i32::from(matches!(c, '}' | ')' | ']'));
        depth < 0
    });
    let key = |pair: &str| Role::named(pair.split_once(':')?.0.trim());
    inside
        .take(1)
        .flat_map(|inside| inside.split(','))
        .filter_map(key)
        .collect()
}

/// Without those that run to the end of a line.
pub fn without_comments(source: &str) -> String {
    let lines = source
        .lines()
        .map(|line| line.split("//").next().unwrap_or_default());
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use Role::{Defense, Offense, Wolf};

    #[test]
    fn only_the_keys_of_a_real_export_count() {
        for (source, roles) in [
            (
                "export! { offense: A, defense: B }",
                Some(vec![Offense, Defense]),
            ),
            (
                "plugin_api::export!(\r\n offense: S<[u8; 3], (A, B)>, // wolf: W\r\n defense: a::B,\r\n);",
                Some(vec![Offense, Defense]),
            ),
            (
                "export! { wolf: W }\nstruct S { x: u8, frog: u8 }\n/* export! { bird: B } */",
                Some(vec![Wolf]),
            ),
            (
                "export! { wolf: W }\nconst HINT: &str = \"write export!(…)\";",
                Some(vec![Wolf]),
            ),
            ("export! { attack: A }", Some(vec![])),
            (
                "// export! { wolf: W }\nfn search() { println!(\"export! me\") }",
                None,
            ),
        ] {
            assert_eq!(exports(source), roles, "{source}");
        }
    }
}
