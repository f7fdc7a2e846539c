//! `host import`, on tidy downloads and on awkward ones. It builds nothing, so any text is a source.

use crate::support::downloads::{file, files_in, zip};
use crate::support::{Class, assert_has};
use serde_json::{Value, json};
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

const CANVAS_ROSTER: &str = "Student,ID,SIS Login ID\nPoints Possible,,\n\"Test, Ann\",11,ann\n\"Test, Bo\",12,bo\n\"Test, Cy\",13,cy\n";

/// The files in `plugins/`, without the ledger.
fn imported(class: &Class) -> Vec<String> {
    let names = files_in(&class.path("plugins"))
        .into_iter()
        .map(|file| file.0);
    names
        .filter(|name| !["submissions.json", "choices.json", ".lock"].contains(&name.as_str()))
        .collect()
}

fn reasons(report: &Value) -> String {
    let skipped = report["skipped"].as_array().unwrap().iter();
    let line = |one: &Value| {
        format!(
            "{}: {}\n",
            one["file"].as_str().unwrap(),
            one["reason"].as_str().unwrap()
        )
    };
    skipped.map(line).collect()
}

#[test]
fn a_whole_starter_folder_gives_only_the_students_own_files() {
    let class = Class::new();
    class.run("new ann").ok();
    class
        .write("ann/target/debug/libannOffense.so", "old")
        .write("ann/build.rs", "fn main() {}")
        .write("ann/matchbox.toml", "move-time = 'none'")
        .write("ann/mypage.html", "<img src='pics/me.png'><a href=cv.pdf>")
        .write("ann/pics/me.png", "png")
        .write("ann/cv.pdf", "pdf");
    let mut files = files_in(&class.path(""));
    files.push(file("__MACOSX/ann/._annOffense.rs", "x"));
    class.write("d.zip", zip([file("testann_11_500_ann.zip", zip(files))]));
    let expected = [
        "annDefense.rs",
        "annOffense.rs",
        "homepages/ann/cv.pdf",
        "homepages/ann/mypage.html",
        "homepages/ann/pics/me.png",
    ];
    for download in ["d.zip", "ann"] {
        let report = class.json(&format!("import {download}"));
        assert_eq!(imported(&class), expected);
        assert_has(&reasons(&report), "build.rs: build scripts are never run");
        assert_has(&reasons(&report), "target: it is build output");
        assert!(!reasons(&report).contains("cv.pdf"), "{report}");
        assert_eq!(
            report["identical"][0],
            json!({"role": "Offense", "users": ["ann"], "starter": true})
        );
        std::fs::remove_dir_all(class.path("plugins")).unwrap();
    }
}

#[test]
fn a_name_that_two_uploaders_claim_is_put_to_the_instructor() {
    let class = Class::new();
    class.write("roster.csv", CANVAS_ROSTER).write(
        "d.zip",
        zip([
            file("testann_11_1_annOffense.rs", "ann's"),
            file("testbo_12_2_annOffense.rs", "bo's"),
            file("testcy_LATE_13_3_sighOffense.rs", "cy's"),
        ]),
    );
    let told = class.run("import d.zip").ok().out;
    assert_has(&told, "--owner 11=USER --owner 12=USER");
    assert_eq!(imported(&class), ["sighOffense.rs"]);

    class
        .run("import d.zip --owner 99=bo")
        .fails(2, "matches no uploader");
    class.run("import d.zip --owner 12=bo").ok();
    assert_eq!(class.read("plugins/annOffense.rs"), "ann's");
    assert_eq!(class.read("plugins/boOffense.rs"), "bo's");

    let report = class.json("import d.zip --roster roster.csv");
    assert_eq!(
        imported(&class),
        [
            "annOffense.rs",
            "boOffense.rs",
            "cyOffense.rs",
            "replaced/1/sighOffense.rs"
        ]
    );
    assert_eq!(report["students"][2]["late"], true);

    class.write("late.zip", zip([file("testdi_14_9_annOffense.rs", "di's")]));
    assert_eq!(
        class.json("import late.zip --forget roster")["conflicts"][0]["held_by"]["id"],
        "11"
    );
    assert_eq!(class.read("plugins/annOffense.rs"), "ann's");
}

#[test]
fn blackboard_gives_the_uploader_their_latest_attempt() {
    let class = Class::new();
    let attempt = |user: &str, day: u32, rest: &str| {
        format!("Fire 1_b_{user}_attempt_2026-03-0{day}-10-00-00{rest}")
    };
    class.write(
        "d.zip",
        zip([
            file(attempt("s_ann", 3, "_Offense.rs"), "new"),
            file(attempt("s_ann", 3, ".txt"), "Name: Ann Test (s_ann)\n"),
            file(attempt("s_ann", 1, "_s_annOffense.rs"), "old"),
            file(attempt("s_ann", 1, "_s_annDefense.rs"), "only"),
            file(attempt("s_bo", 1, "_s_annOffense.rs"), "bo's"),
            file(attempt("s_bo", 1, "_s_boDefense.rs.txt"), "only // copied"),
        ]),
    );
    let report = class.json("import d.zip --due 2026-03-02");
    let read = |name: &str| class.read(&format!("plugins/{name}.rs"));
    assert_eq!(
        ["s_annOffense", "s_annDefense", "s_boOffense"].map(read),
        ["new", "only", "bo's"]
    );
    assert_eq!(
        [0, 1].map(|at| report["students"][at]["late"] == true),
        [true, false]
    );
    assert_eq!(
        report["identical"],
        json!([{"role": "Defense", "users": ["s_ann", "s_bo"], "starter": false}])
    );
    assert_has(
        &reasons(&report),
        "the attempt of 2026-03-03-10-00-00 replaces it",
    );
}

#[test]
fn a_files_name_cannot_pass_for_another_systems_uploader() {
    let class = Class::new();
    let posing = "testbo_12_2_x_ann_attempt_2030-01-01-00-00-00_annOffense.rs";
    let files = [
        file("testann_11_1_annOffense.rs", "ann's"),
        file(posing, "bo's"),
    ];
    class
        .write("d.zip", zip(files))
        .write("roster.csv", CANVAS_ROSTER);
    class.run("import d.zip --roster roster.csv").ok();
    assert_eq!(class.read("plugins/annOffense.rs"), "ann's");
    assert_eq!(class.read("plugins/boOffense.rs"), "bo's");
}

#[test]
fn a_plain_folder_is_read_by_names_and_exports() {
    let class = Class::new();
    class
        .write("in/annOffense.rs", "first")
        .write("in/annOffense (2).rs", "second")
        .write(
            "in/bo/src/lib.rs",
            "// export! { wolf: A }\nexport! { offense: a::B, defense: C }",
        )
        .write(
            "in/cy.zip",
            zip([file("work\\cyoffense.rs", "export!(offense: A);")]),
        )
        .write("in/houseOffense.rs", "taken")
        .write("in/notes.txt", "");
    let report = class.json("import in");
    assert_eq!(
        imported(&class),
        [
            "annOffense.rs",
            "boDefense.rs",
            "boOffense.rs",
            "cyOffense.rs"
        ]
    );
    assert_eq!(class.read("plugins/annOffense.rs"), "second");
    assert_has(
        &reasons(&report),
        "houseOffense.rs: its name does not say whose",
    );
    class.run("import in --dir in").fails(2, "into itself");
    for _ in 0..2 {
        assert_eq!(class.json("import in --dir in/out")["conflicts"], json!([]));
    }
}

#[test]
fn importing_again_loses_nothing() {
    let class = Class::new();
    class
        .write("in/annOffense.rs", "broken")
        .run("import in")
        .ok();
    class.write("plugins/annOffense.rs", "mended by hand");
    assert_has(&class.run("import in").ok().out, "stays as edited");
    class
        .write("in/annOffense.rs", "resubmitted")
        .run("import in")
        .ok();
    assert_eq!(class.read("plugins/annOffense.rs"), "resubmitted");
    assert_eq!(
        class.read("plugins/replaced/1/annOffense.rs"),
        "mended by hand"
    );
}

#[test]
fn a_picture_that_the_upload_renamed_is_put_where_the_page_looks() {
    let class = Class::new();
    class.write(
        "d.zip",
        zip([
            file("testann_11_1_annWolf.rs", "w"),
            file("testann_11_2_mypage-1.html", "<img src=images/me.jpg>"),
            file("testann_11_3_me-1.jpg", "jpeg"),
        ]),
    );
    assert_has(
        &class.run("import d.zip").ok().out,
        "compete --game critters",
    );
    assert_eq!(class.read("plugins/homepages/ann/images/me.jpg"), "jpeg");
}

#[test]
fn paths_and_links_lead_nowhere() {
    let class = Class::new();
    class.write("secret.rs", "private").write("work/keep", "");
    let absolute = class.path("absOffense.rs").display().to_string();
    let mut inner = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    inner
        .add_symlink(
            "annDefense.rs",
            class.path("secret.rs").display().to_string(),
            options,
        )
        .unwrap();
    for name in [
        "annOffense.rs",
        "mypage.html",
        "../../up.png",
        "..\\..\\back.png",
        &absolute,
    ] {
        inner.start_file(name, options).unwrap();
        inner.write_all(b"<img src=../../up.png>").unwrap();
    }
    let inner = inner.finish().unwrap().into_inner();
    class.write(
        "d.zip",
        zip([
            file("testann_11_1_a.zip", inner),
            file("../outOffense.rs", "x"),
        ]),
    );
    let report = class.json("import d.zip --dir work/plugins");
    assert_eq!(
        reasons(&report).matches("leads outside").count(),
        4,
        "{report}"
    );
    assert_has(&reasons(&report), "annDefense.rs: it is a link");
    let names: Vec<String> = files_in(&class.path(""))
        .into_iter()
        .map(|file| file.0)
        .collect();
    let expected = "d.zip secret.rs work/keep work/plugins/.lock work/plugins/annOffense.rs work/plugins/homepages/ann/mypage.html work/plugins/submissions.json";
    assert_eq!(names.join(" "), expected);

    class.write("in/boOffense.rs", "b");
    std::os::unix::fs::symlink(class.path("secret.rs"), class.path("in/boDefense.rs")).unwrap();
    assert_has(&reasons(&class.json("import in")), "it is a link");
    assert_eq!(imported(&class), ["boOffense.rs"]);
}

/// The zip with its only file's size stated as `size`.
fn misstated(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    let directory = zip
        .windows(4)
        .rposition(|four| four == b"PK\x01\x02")
        .unwrap();
    zip[directory + 24..directory + 28].copy_from_slice(&size.to_le_bytes());
    zip
}

#[test]
fn one_bad_submission_never_stops_the_rest() {
    let class = Class::new();
    let nested = (0..4).fold(file("deepOffense.rs", "x"), |inner, _| {
        file("a.zip", zip([inner]))
    });
    let one = |name: &str| zip([file(name, "x".repeat(1000))]);
    class.write(
        "d.zip",
        zip([
            file("a_1_1_a.zip", nested.1),
            file("b_2_2_b.zip", "not a zip"),
            file("c_3_3_c.zip", misstated(one("hugeOffense.rs"), 1 << 31)),
            file("d_4_4_d.zip", misstated(one("liarOffense.rs"), 10)),
            file(
                "e_5_5_e.zip",
                zip((0..600).map(|n| file(format!("{n}.png"), ""))),
            ),
            file("f_6_6_f.rar", "Rar!"),
            file("g_7_7_\x1b[2JOffense.rs", "x"),
            file("h_8_8_goodOffense.rs", "x"),
        ]),
    );
    let told = class.run("import d.zip").ok().out;
    for words in [
        "nested more than 3 deep",
        "not a zip",
        "larger than the limit of 16 MiB",
        "d.zip/liarOffense.rs",
        "more than the limit of 500 files",
        "only .zip",
        "\\u{1b}[2J",
    ] {
        assert_has(&told, words);
    }
    assert_eq!(imported(&class), ["goodOffense.rs"]);
}

#[test]
fn a_download_that_is_no_use_says_so() {
    let class = Class::new();
    class.run("import gone.zip").fails(1, "Check the name");
    class.write("cut.zip", &zip([file("aOffense.rs", "x")])[..40]);
    class.run("import cut.zip").fails(1, "damaged");
    class.write("essays.zip", zip([file("a_1_1_essay.pdf", "x")]));
    class
        .run("import essays.zip")
        .fails(1, "nothing in essays.zip");
    class
        .run("import essays.zip --roster cut.zip")
        .fails(1, "as CSV");
    class.write(
        "many.zip",
        zip((0..5001).map(|n| file(format!("s{n}Wolf.rs"), ""))),
    );
    class.run("import many.zip").fails(1, "limit of 5000");
    assert!(!class.path("plugins").exists());
}
