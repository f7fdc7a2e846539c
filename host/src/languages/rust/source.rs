//! What a source's text says about it, before it is built.

use crate::languages::text::{self, Refused};
use crate::seats::Role;

/// What confinement refuses, and the words that show a use of it.
const REFUSED: [Refused; 5] = [
    ("files", &["std::fs", "fs::", "File::", "OpenOptions"]),
    (
        "threads",
        &[
            "thread::spawn",
            "thread::scope",
            "thread::Builder",
            "thread::{",
        ],
    ),
    (
        "sockets",
        &["std::net", "net::", "TcpStream", "TcpListener", "UdpSocket"],
    ),
    ("other processes", &["process::Command", "Command::new"]),
    ("environment variables", &["env::var", "env!("]),
];

/// The roles that its `export!` names; `None` if it has no `export!`.
pub fn exports(source: &str) -> Option<Vec<Role>> {
    let code = text::without_block_comments(&without_comments(source));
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
    text::without_line_comments(source, "//")
}

/// The first line that shows each kind of use, leaving out comments and the unit tests at the end.
pub fn refused_uses(source: &str) -> Vec<(usize, &'static str)> {
    let code = source.split("#[cfg(test)]").next().unwrap_or("");
    text::first_uses(&without_comments(code), &REFUSED)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Role::{Defense, Offense, Wolf};

    #[test]
    fn code_is_flagged_but_comments_tests_and_lookalikes_are_not() {
        let source = "// std::net\nlet path = bfs::run();\nuse std::fs;\nstd::thread::spawn(f);\n#[cfg(test)]\nCommand::new(x);";
        assert_eq!(refused_uses(source), [(3, "files"), (4, "threads")]);
    }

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
