//! Whose a file is: no file reaches the wrong student, and each printed flag settles what it is printed for.

use crate::support::downloads::{Files, file, files_in, tar_gz, zip};
use crate::support::{Class, assert_has};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use std::collections::BTreeMap;

/// Login and name. Some logins lie within others, or within other people's names.
const CLASS: [(&str, &str); 7] = [
    ("ann", "Ann Ash"),
    ("ann-lee", "Ann Lee"),
    ("lee", "Kim Lee"),
    ("j_doe", "Jane Doe"),
    ("doe", "John Doe"),
    ("zoe.k", "Zoë König"),
    // Has left the course, and is not on the roster.
    ("ann-west", "Ann West"),
];

fn roster() -> String {
    let rows = CLASS[..6].iter().enumerate();
    let rows = rows.map(|(at, (login, name))| format!("{name},10{at},S900{at},{login},A\n"));
    format!(
        "Student,ID,SIS User ID,SIS Login ID,Section\n{}",
        String::from_iter(rows)
    )
}

fn source(author: &str, role: &str) -> String {
    format!("export! {{ {}: A }} // by {author}", role.to_lowercase())
}

/// The author of each strategy in the plugin folder, by the file's name.
fn authors(class: &Class) -> BTreeMap<String, String> {
    let files = class
        .path("plugins")
        .exists()
        .then(|| files_in(&class.path("plugins")));
    let author = |(name, bytes): (String, Vec<u8>)| {
        let stem = name
            .strip_suffix(".rs")
            .filter(|stem| !stem.contains('/'))?;
        Some((
            stem.into(),
            String::from_utf8(bytes).ok()?.split_once("by ")?.1.into(),
        ))
    };
    files.into_iter().flatten().filter_map(author).collect()
}

/// The ways in which each system, or an instructor, marks a student's file.
const MARKS: [&[&str]; 5] = [
    &[
        "{joined}_10{#}_90{#}{n}_{file}",
        "{joined}_LATE_10{#}_90{#}{n}_1_{file}",
    ],
    &["HW_1_{login}_attempt_2026-03-01-10-00-00_{file}"],
    &["{name}_7{#}_assignsubmission_file/{file}"],
    &["5{#}-9 - {name} - Mar 1, 2026 905 AM - {file}"],
    &[
        "{login}/{file}",
        "{name}/src/{file}",
        "S900{#}/{file}",
        "cs1-fire-{login}/{file}",
        "hw3 {name} final/{file}",
        "{file}",
    ],
];
/// The last two say nothing of whose the file is.
const FILES: [&str; 7] = [
    "{login}{role}.rs",
    "{login}{role} - Copy.rs",
    "{login}_{role} (2).rs",
    "{login}{role}_v2.rs",
    "Copy of {login}{role}.rs",
    "{role}.rs",
    "my{role}-1.rs",
];

#[derive(Clone, Debug)]
struct ImportedFile {
    student: usize,
    mark: usize,
    files: [usize; 2],
    section: usize,
}

fn class_handing_in() -> impl Strategy<Value = Vec<ImportedFile>> {
    let one = |student| {
        (0..6usize, [0..FILES.len(), 0..FILES.len()], 0..2usize).prop_map(
            move |(mark, files, section)| ImportedFile {
                student,
                mark,
                files,
                section,
            },
        )
    };
    let all = Vec::from_iter((0..CLASS.len()).map(one)).prop_shuffle();
    (all, 2..=CLASS.len()).prop_map(|(all, count)| all[..count].to_vec())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(23),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_file_reaches_the_wrong_student(
        handed in class_handing_in(),
        system in prop_oneof![0..MARKS.len(), Just(MARKS.len() - 1)],
        nesting in 0..8usize,
        has_roster in prop::bool::weighted(0.8),
    ) {
        let is_plain = system == MARKS.len() - 1;
        let (mut files, mut expected) = (Files::new(), Vec::new());
        for ImportedFile { student, mark, files: names, section } in handed {
            let ((login, name), mark) = (CLASS[student], MARKS[system][mark % MARKS[system].len()]);
            for (n, role) in ["Offense", "Defense"].into_iter().enumerate() {
                let path = mark.replace("{file}", FILES[names[n]]).replace("{role}", role).replace("{n}", &n.to_string());
                let path = path.replace("{#}", &student.to_string()).replace("{login}", login).replace("{name}", name);
                let path = path.replace("{joined}", &name.replace(' ', "").to_lowercase());
                let path = if nesting == 5 { format!("section {section}/{path}") } else { path };
                if files.iter().all(|(taken, _)| *taken != path) {
                    files.push(file(path, source(login, role)));
                    // A system's word settles it, and so does a folder with the student's full name or number.
                    let is_marked = !is_plain || mark.contains("{name}") || mark.starts_with('S');
                    expected.extend((has_roster && student < 6 && is_marked).then(|| format!("{login}{role}")));
                }
            }
        }
        let within = |folder: &str| Files::from_iter(files.iter().map(|(path, bytes)| file(format!("{folder}/{path}"), bytes)));
        let beside = file("export.csv", roster());
        let download = match nesting {
            1 => zip(within("fall/cs_101_2026_fire")),
            2 => zip(within("submissions").into_iter().chain([beside])),
            3 => zip([file("submissions.zip", zip(files.clone())), beside]),
            4 => tar_gz(within("fire")),
            6 => zip(within("gradebook_cs101_Fire_2026-03-02-10-00-00")),
            7 => zip([file("cs_101_2026_fire.zip", zip(files.clone())), beside]),
            _ => zip(files.clone()),
        };
        let class = Class::new();
        class.write("d.zip", download).write("roster.csv", roster());
        let told = class.run(if has_roster { "import d.zip --roster roster.csv" } else { "import d.zip" });
        prop_assert!(told.status == Some(0) || told.err.contains("whose it is"), "{told:?}");

        let authors = authors(&class);
        for (entry, author) in &authors {
            let user = &entry[..entry.len() - "Offense".len()];
            // With no roster, a folder such as S9001 is all that there is to call someone by.
            let is_folder = !has_roster && is_plain && CLASS.iter().all(|(login, _)| *login != user);
            let own_files = files.iter().filter(|(_, bytes)| bytes.ends_with(format!("by {author}").as_bytes()));
            let is_own_folder = is_folder && own_files.into_iter().any(|(path, _)| path.to_lowercase().contains(&format!("{user}/")));
            prop_assert!(user == author || is_own_folder, "{entry} is {author}'s\n{}", told.out);
        }
        for entry in expected {
            prop_assert!(authors.contains_key(&entry), "{entry} is missing\n{}", told.out);
        }
    }
}

/// Imports these files, each by the student beside it, with the roster.
fn import(files: &[(&str, &str)], flags: &str) -> (Class, String) {
    let class = Class::new();
    for (path, author) in files {
        let role = if path.contains("Defense") {
            "Defense"
        } else {
            "Offense"
        };
        class.write(&format!("in/{path}"), source(author, role));
    }
    class.write("roster.csv", roster());
    let told = class
        .run(&format!("import in --roster roster.csv {flags}"))
        .out;
    (class, told)
}

#[test]
fn what_no_rule_settles_is_settled_by_the_printed_flag() {
    for unclear in [
        "Defense.rs",
        "greedy.rs",
        "Ann West/Offense.rs",
        "late/Defense.rs",
        "ann/doe/Defense.rs",
        "westann_999_9001_annDefense.rs",
        "fire-ann-west/Offense.rs",
    ] {
        let files = [
            ("ann/Offense.rs", "ann"),
            ("leeOffense.rs", "lee"),
            ("late/j_doeOffense.rs", "j_doe"),
            (unclear, "west"),
        ];
        let (class, told) = import(&files, "");
        assert!(
            !authors(&class).values().any(|author| author == "west"),
            "{unclear}\n{told}"
        );
        assert_has(&told, "For you to decide");
        let flag = told
            .split_once("--owner ")
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap();
        let flag = flag.replace('\'', "").replace("USER", "west");
        let mut settling = class.command("import in --roster roster.csv --owner");
        crate::support::Ran::of(settling.arg(flag)).ok();
        for _ in 0..2 {
            let authors = authors(&class);
            assert_eq!(authors.len(), 4, "{unclear}: {authors:?}");
            assert!(
                authors
                    .iter()
                    .all(|(entry, author)| entry.starts_with(author)),
                "{unclear}: {authors:?}"
            );
            assert_eq!(
                class.json("import in --roster roster.csv")["undecided"],
                json!(null)
            );
        }
    }
}

#[test]
fn what_was_said_of_one_loose_file_does_not_hold_for_the_next() {
    let (class, _) = import(
        &[("Defense.rs", "ann"), ("leeOffense.rs", "lee")],
        "--owner ./Defense.rs=ann",
    );
    class
        .write("in/Defense.rs", source("doe", "Defense"))
        .run("import in")
        .ok();
    assert_eq!(authors(&class)["annDefense"], "ann");
}

#[test]
fn what_was_said_of_a_folder_does_not_hold_once_it_is_a_classs() {
    let (class, _) = import(&[("Defense.rs", "ann")], "--owner in=ann");
    class.write("in/lee/Offense.rs", source("lee", "Offense"));
    class.run("import in --roster roster.csv").ok();
    assert_eq!(
        Vec::from_iter(authors(&class).into_keys()),
        ["annDefense", "leeOffense"]
    );
}

#[test]
fn a_lab_groups_folder_is_not_a_team() {
    let class = Class::new();
    class
        .write(
            "roster.csv",
            "username,group\nann,Lab A\nbo,Lab A\ncy,Lab B",
        )
        .write("in/Lab A/ann/Offense.rs", source("ann", "Offense"))
        .write("in/Lab A/bo/Offense.rs", source("bo", "Offense"))
        .write("in/Lab B/cy/Offense.rs", source("cy", "Offense"));
    class.run("import in --roster roster.csv").ok();
    assert_eq!(
        Vec::from_iter(authors(&class).into_keys()),
        ["annOffense", "boOffense", "cyOffense"]
    );
}

#[test]
fn a_table_of_teams_that_would_lose_members_is_refused() {
    for teams in [
        "Team,Member 1,Member 2\nRed,S9000,S9001",
        "Team,Student,With\nRed,Ann Ash,Kim Lee",
        "Team,Members\nRed,Ann Ash and Kim Lee",
        "Team,Members\nRed,S9000 S9001",
        "Team,Email,Email 2\nRed,ann@example.edu,stranger@example.edu",
        "team,username\nRed,ann\n,lee\nBlue,doe\n,j_doe",
    ] {
        let (class, _) = import(&[("annOffense.rs", "ann")], "");
        class
            .write("teams.csv", teams)
            .run("import in --roster roster.csv --teams teams.csv")
            .fails(1, "a row of their own");
    }
}

#[test]
fn a_username_may_be_a_common_word() {
    let class = Class::new();
    for name in [
        "bestOffense.rs",
        "wolfOffense.rs",
        "a_1_1_annOffense.rs",
        "a_1_2_oldOffense.rs",
        "final.rs",
    ] {
        class.write(&format!("in/{name}"), source(name, "Offense"));
    }
    class.run("import in").ok();
    assert_eq!(
        Vec::from_iter(authors(&class).into_keys()),
        ["annOffense", "bestOffense", "wolfOffense"]
    );
    assert_eq!(authors(&class)["annOffense"], "a_1_1_annOffense.rs");
}
