//! Warns of source that uses what confinement refuses, for students whose own system would let it pass.

use crate::base::files;
use crate::languages::rust::MAX_SOURCE_BYTES;
use crate::submissions::Submission;
use crate::submissions::names::Form;

const SIGNS: [(&str, &[&str]); 5] = [
    (
        "files",
        &[
            "std::fs",
            "fs::",
            "File::",
            "OpenOptions",
            "include_str!",
            "include_bytes!",
            "include!",
        ],
    ),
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

pub fn warnings(submission: &Submission) -> Vec<String> {
    let source = (submission.form == Form::Source)
        .then(|| files::read_text(&submission.path, MAX_SOURCE_BYTES).ok())
        .flatten();
    let warn = |(line, what)| {
        format!(
            "{}:{line} seems to use {what}. Grading refuses that, even if this machine does not.",
            submission.file
        )
    };
    uses(&source.unwrap_or_default())
        .into_iter()
        .map(warn)
        .collect()
}

/// The first line that shows each kind of use, leaving out comments and the unit tests at the end.
fn uses(source: &str) -> Vec<(usize, &'static str)> {
    let code = source.split("#[cfg(test)]").next().unwrap_or("");
    let shows = |line: &str, sign: &str| {
        let line = line.split("//").next().unwrap_or("");
        line.match_indices(sign)
            .any(|(at, _)| !line[..at].ends_with(|c: char| c.is_alphanumeric()))
    };
    let first = |signs: &[&str]| {
        code.lines()
            .position(|line| signs.iter().any(|sign| shows(line, sign)))
    };
    SIGNS
        .iter()
        .filter_map(|(what, signs)| Some((first(signs)? + 1, *what)))
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn code_is_flagged_but_comments_tests_and_lookalikes_are_not() {
        let source = "// std::net\nlet path = bfs::run();\nuse std::fs;\nstd::thread::spawn(f);\n#[cfg(test)]\nCommand::new(x);";
        assert_eq!(super::uses(source), [(3, "files"), (4, "threads")]);
    }
}
