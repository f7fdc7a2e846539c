//! Downloads and tables as each course system writes them, in other languages and encodings.

use crate::support::downloads::{file, files_in, zip};
use crate::support::{Class, Ran, assert_has, root, scratch};
use serde_json::json;
use std::process::Command;

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Fire (501)\nPoints Possible,,,,,20.00\n\"Ash, Ann\",11,S1,ann,A,\n\"Birch, Bo\",12,S2,bo,A,\n\"Cedar, Cy\",13,S3,cy,A,\n";

fn encoded(text: &str, label: &str) -> Vec<u8> {
    matchbox::inside::encoding_named(label)
        .unwrap()
        .encode(text)
        .0
        .into_owned()
}

#[test]
#[ignore = "needs Python"]
fn every_sample_case_gives_its_right_result() {
    let cases = root().join("tests/data/cases");
    let mut python = Command::new("python3");
    python
        .arg(cases.join("try.py"))
        .arg(env!("CARGO_BIN_EXE_host"))
        .arg(&cases);
    let ran = Ran::of(python.env("MATCHBOX_CACHE", scratch().join("cache"))).ok();
    assert_has(&ran.out, "ok   zip-deflate64");
}

#[test]
fn a_students_zip_may_use_deflate64() {
    let class = Class::new();
    let zipped = std::fs::read(
        root().join("tests/data/cases/zip-deflate64/download/veyada_101_9001_fire.zip"),
    );
    class
        .write("in/avey.zip", zipped.unwrap())
        .run("import in")
        .ok();
    assert_has(&class.read("plugins/aveyOffense.rs"), "offense: Idle");
}

#[test]
fn brightspace_gives_the_latest_submission_or_says_that_it_cannot() {
    let class = Class::new();
    let names = |times: [&str; 2]| {
        let handed = |time| file(format!("5-9 - Ann Ash - {time} - Offense.rs"), time);
        zip(times
            .map(handed)
            .into_iter()
            .chain([file("index.html", "")]))
    };
    class.write(
        "roster.csv",
        "Identifiant,Nom de famille,Prénom,Fin\n#ann,Ash,Ann,#",
    );
    class.write("d.zip", names(["9 bře 2026 905", "10 bře 2026 905"]));
    class
        .run("import d.zip --roster roster.csv")
        .fails(1, "\"10 bře 2026 905\" cannot be read");
    assert!(!class.path("plugins").exists());

    class.write(
        "d.zip",
        names(["9 mars 2026 09 h 05", "10 févr. 2026 23 h 00"]),
    );
    let report = class.json("import d.zip --roster roster.csv --due 2026-03-01");
    assert_eq!(class.read("plugins/annOffense.rs"), "9 mars 2026 09 h 05");
    assert_eq!(report["students"][0]["late"], true);
    assert_eq!(report["skipped"].as_array().unwrap().len(), 1);
    class
        .run("import d.zip --due 2026-02-30")
        .fails(2, "real date");
}

#[test]
fn gradescope_is_matched_by_number_and_its_times_have_zones() {
    let class = Class::new();
    let metadata = "submission_7:\n  :submitters:\n  - :name: Nan\n    :sid: S1\n    :email: bo@elsewhere.example\n  :created_at: 2026-03-02 05:00:00.000000000 Z\n";
    class
        .write("in/submission_metadata.yml", metadata)
        .write("in/submission_7/Offense.rs", "x")
        .write("roster.csv", CANVAS);
    let told = class
        .run("import in --roster roster.csv --due 2026-03-01")
        .ok()
        .out;
    assert_has(&told, "times are in UTC");
    assert_has(&told, "1 late");
    let report = class.json("import in --roster roster.csv --due 2026-03-01T23:59-08:00");
    assert_eq!(
        [
            &report["students"][0]["user"],
            &report["students"][0]["late"]
        ],
        [&json!("ann"), &json!(false)]
    );
    class
        .write("in/submission_metadata.yml", "a:\n  - 'b")
        .run("import in")
        .fails(1, "is damaged");
}

#[test]
fn a_github_identifier_may_be_a_name_a_number_or_an_address() {
    let class = Class::new();
    for (login, folder) in [("x", "fox"), ("y", "Ember-Fox"), ("z", "c")] {
        class.enrol(&format!("made/{login}"), "beavis");
        let built = std::fs::read(class.path(&format!("made/{login}Offense.so"))).unwrap();
        class.write(&format!("in/hw-1-{folder}/Offense.so"), built);
    }
    class
        .write("roster.csv", "name,github_username,identifier\nBo Birch,fox,\"Ash, Ann\"\n,ember-fox,S2\n,c,cy@example.edu")
        .write("export.csv", CANVAS);
    class.run("import in --roster roster.csv").ok();
    class.run("compete --steps 2 --no-site").ok();
    let graded = class.json("grade --gradebook export.csv --column Fire");
    assert_eq!(
        graded["gradebook"]["under_another_name"],
        json!({"fox": "ann", "s2": "bo"})
    );
    assert_eq!(graded["gradebook"]["filled"], 3);
}

#[test]
fn anonymous_grading_in_moodle_goes_by_the_worksheets_numbers() {
    let class = Class::new();
    class.enrol("made/x", "beavis");
    let built = std::fs::read(class.path("made/xOffense.so")).unwrap();
    let files = [4, 5].map(|id| {
        file(
            format!("Teilnehmerin_{id}_assignsubmission_file/Offense.so"),
            &built,
        )
    });
    let worksheet = "ID,Status,Bewertung,Bestwertung,Zuletzt\nTeilnehmer/in4,ok,,\"20,00\",-\nTeilnehmer/in5,ok,,\"20,00\",-\n";
    class.write("d.zip", zip(files)).write("w.csv", worksheet);
    assert!(
        !class
            .run("import d.zip --roster w.csv")
            .ok()
            .out
            .contains("teams")
    );
    class.run("compete --steps 2 --no-site").ok();
    class
        .run("grade --weights correctness=1 --gradebook w.csv --column Bewertung")
        .ok();
    assert_eq!(
        class.read("grades/upload.csv"),
        "ID,Bewertung,Zuletzt\nTeilnehmer/in4,\"10,00\",-\nTeilnehmer/in5,\"10,00\",-\n"
    );
}

#[test]
fn moodles_worksheet_tells_who_is_late_and_what_is_a_draft() {
    for (header, statuses, time) in [
        (
            "Identifier,Full name,Email address,Status,Last modified (submission),Last modified (grade)",
            [
                "Submitted for grading",
                "Submitted for grading - 2 days late",
                "Draft (not submitted)",
            ],
            "Wednesday, 4 March 2026, 3:05 AM",
        ),
        (
            "ID,Vollständiger Name,E-Mail,Status,Zuletzt (Abgabe),Zuletzt (Bewertung)",
            [
                "Abgegeben",
                "Abgegeben - 2 Tage später",
                "Entwurf (nicht abgegeben)",
            ],
            "Mittwoch, 4. März 2026, 03:05",
        ),
    ] {
        let (class, mut worksheet) = (Class::new(), header.to_owned());
        for (id, (user, status)) in ["ann", "bo", "cy"].into_iter().zip(statuses).enumerate() {
            worksheet += &format!(
                "\nParticipant {id}1,{user} Test,{user}@example.edu,{status},\"{time}\",-"
            );
            class.write(
                &format!("in/{user} Test_{id}1_assignsubmission_file/Offense.rs"),
                user,
            );
        }
        class.write("w.csv", worksheet);
        for (flags, late) in [
            ("", [false, true, false]),
            ("--due 2026-03-04T03:04", [true; 3]),
        ] {
            let report = class.json(&format!("import in --roster w.csv {flags}"));
            assert_eq!(
                [0, 1, 2].map(|at| report["students"][at]["late"] == true),
                late
            );
            assert_has(&report["students"][2]["notes"].to_string(), "a draft");
        }
    }
}

#[test]
fn a_legacy_encoding_is_asked_for_and_then_used() {
    for (label, name) in [
        ("windows-1250", "Łucja Żółwik"),
        ("windows-1251", "Ян Ким"),
        ("shift_jis", "林 花"),
        ("gbk", "王 美"),
    ] {
        let class = Class::new();
        let page = format!("<p>{name}");
        let handed =
            |own: &str, bytes| file(format!("{name}_1_assignsubmission_file/{own}"), bytes);
        class
            .write(
                "d.zip",
                zip([
                    handed("Offense.rs", vec![b'x']),
                    handed("mypage.html", encoded(&page, label)),
                ]),
            )
            .write(
                "roster.csv",
                encoded(&format!("Osoba;Poczta\n{name};ann@example.edu"), label),
            );
        assert_has(
            &class.run("import d.zip --roster roster.csv").out,
            "give --encoding",
        );
        class
            .run(&format!(
                "import d.zip --roster roster.csv --encoding {label}"
            ))
            .ok();
        assert!(class.path("plugins/annOffense.rs").exists(), "{label}");
        assert_eq!(
            class.read("plugins/homepages/ann/mypage.html"),
            format!("\u{feff}{page}")
        );
        class
            .run("import d.zip --roster roster.csv --encoding utf-8")
            .fails(1, "line 2 is not in UTF-8");
    }
}

#[test]
fn files_that_cannot_be_used_are_not_nothing() {
    let class = Class::new();
    class
        .enrol("plugins/ann", "beavis")
        .enrol("plugins/zed", "beavis");
    let files = [
        file(
            "ashann_11_1_annOffense.rs",
            crate::support::example("beavisOffense"),
        ),
        file("birchbo_12_2_Offense.java", "x"),
        file("birchbo_12_3_essay.pdf", "x"),
    ];
    class.write("d.zip", zip(files)).write("export.csv", CANVAS);
    let told = class.run("import d.zip --roster export.csv").ok().out;
    assert_has(
        &told,
        "Handed in nothing that can be used: bo (only Offense.java and essay.pdf).",
    );
    assert_has(&told, "with nothing imported: cy.");
    class.run("compete --steps 2 --no-site").ok();
    let graded = class.json("grade --gradebook export.csv --column Fire");
    assert_eq!(
        graded["students"][1]["notes"],
        json!(["handed in only Offense.java and essay.pdf, so nothing could play"])
    );
    assert_eq!(graded["gradebook"]["without_submission"], json!(["cy"]));

    class
        .write("in/cy/Main.java", "x")
        .write("in/docs/a.pdf", "x")
        .write("in/diOffense.rs", "x");
    class.run("import in").ok();
    let table = class.run("grade --roster export.csv").ok().out;
    assert_has(&table, "only cy/Main.java");
    assert!(!table.contains("docs"), "{table}");

    class
        .write("mail/boOffense.rs", "x")
        .run("import mail")
        .ok();
    assert!(!class.read("plugins/submissions.json").contains("essay"));
}

#[test]
fn every_maximum_is_told_with_its_origin_and_no_match_is_an_error() {
    let class = Class::new();
    class.enrol("ann", "beavis").enrol("bo", "beavis");
    class.run("compete --steps 2 --no-site").ok();
    class.write("other.csv", "Username,Fire\nzed,\n");
    class
        .run("grade --gradebook other.csv --column Fire")
        .fails(1, "nobody in it matches");
    assert!(!class.path("grades").exists());

    class
        .write("export.csv", CANVAS)
        .write("bare.csv", "Username,Fire\nann,\n")
        .write(
            "marks.csv",
            "user,style/10,report,total,notes\nann,5,50,55,good\nbo,,,,",
        );
    let told = class
        .run("grade --gradebook export.csv --column Fire --marks marks.csv")
        .ok()
        .out;
    for words in [
        "out of 20, from the row of maximums on line 2 in export.csv",
        "Used as marks: style (out of 10, from its heading).",
        "\"total\" (a total); \"notes\" (comments); \"report\" (no maximum is stated).",
        "Upload grades/upload.csv",
    ] {
        assert_has(&told, words);
    }
    let told = class
        .run("grade --gradebook export.csv --column Fire --points 1,000 --weights correctness＝１")
        .ok();
    assert_has(
        &told.err,
        "--points is 1000, but export.csv says that \"Fire (501)\" is out of 20",
    );
    assert_has(&class.read("grades/upload.csv"), "ann,A,1000.00");
    assert_has(
        &class
            .run("grade --gradebook bare.csv --column Fire")
            .ok()
            .out,
        "100 is assumed",
    );

    class.write("bare.csv", "Username,Fire\nann,EX\n");
    let told = class
        .run("grade --gradebook bare.csv --column Fire")
        .ok()
        .out;
    assert_has(&told, "nothing to upload");
    assert!(
        files_in(&class.path("grades"))
            .iter()
            .all(|file| !file.0.starts_with("upload"))
    );
}

/// The limit is ten times the file, and 8 MiB for the program itself.
#[test]
fn a_table_of_tiny_cells_is_read_in_proportional_memory() {
    let class = Class::new();
    let header = String::from_iter((1..2000).map(|column| format!(",q{column}")));
    let rows = (0..1000).map(|row| format!("s{row}{}\n", ",".repeat(1999)));
    let table = format!("Username{header}\n{}", String::from_iter(rows));
    class
        .write("in/s7/Offense.rs", "x")
        .write("wide.csv", &table);
    let limit = (10 * table.len() + (8 << 20)) / 1024;
    let ran = crate::guides::shell(
        &class,
        &format!("ulimit -d {limit}; host import in --roster wide.csv --json"),
    );
    assert_eq!(ran.json()["missing"].as_array().unwrap().len(), 999);
}
