//! `.tar.gz` and `.7z` wherever a zip may be, archives that are not opened, and what an import leaves behind.

use crate::support::downloads::{Files, file, files_in, seven_zip, tar_gz, zip};
use crate::support::{Class, assert_has, example};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

const ROSTER: &str = "Student,ID,SIS Login ID\nAnn Ash,11,ann\nBo Birch,12,bo\n";
type Pack = fn(Files) -> Vec<u8>;
const KINDS: [(&str, Pack); 3] = [("zip", zip), ("tar.gz", tar_gz), ("7z", seven_zip)];

#[test]
fn each_kind_is_opened_as_a_download_and_as_an_upload_within_the_same_limits() {
    for (ending, pack) in KINDS {
        let class = Class::new();
        let own = pack(vec![
            file("fire/target/debug/annDefense.rs", "built"),
            file("fire/Offense.rs", "ann's"),
        ]);
        let mut damaged = pack(vec![file("Offense.rs", "bo's".repeat(100))]);
        damaged.truncate(damaged.len() - 6);
        let nested = (0..3).fold(pack(vec![file("Defense.rs", "x")]), |inner, _| {
            pack(vec![file(format!("a.{ending}"), inner)])
        });
        let uploads = vec![
            file(format!("ashann_LATE_11_1_fire.{ending}"), own),
            file(format!("birchbo_12_2_cut.{ending}"), damaged),
            file(format!("birchbo_12_3_deep.{ending}"), nested),
        ];
        class
            .write(&format!("d.{ending}"), pack(uploads))
            .write("roster.csv", ROSTER);
        let told = class
            .run(&format!("import d.{ending} --roster roster.csv"))
            .ok()
            .out;
        for words in [
            "1 student into plugins, 1 late",
            "build output",
            "is damaged",
            "nested more than 3 deep",
        ] {
            assert_has(&told, words);
        }
        assert_eq!(class.read("plugins/annOffense.rs"), "ann's");
    }
}

#[test]
fn the_autograder_opens_each_kind() {
    for (ending, pack) in KINDS {
        let class = Class::new();
        let source = file("fire/Offense.rs", example("beavisOffense"));
        class.write(&format!("in/work.{ending}"), pack(vec![source]));
        class
            .run("grade --gradescope results.json --dir in --rounds 1 --steps 2")
            .ok();
        let results: serde_json::Value = serde_json::from_str(&class.read("results.json")).unwrap();
        assert!(
            results["tests"][0]["score"].as_f64().unwrap() > 0.0,
            "{results}"
        );
    }
}

/// A tar of one header, with no contents after it.
fn header_only(change: impl Fn(&mut tar::Header), filler: usize) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.set_path("Offense.rs").unwrap();
    header.set_size(0);
    change(&mut header);
    header.set_cksum();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(header.as_bytes()).unwrap();
    packed.write_all(&vec![0; filler]).unwrap();
    packed.finish().unwrap()
}

#[test]
fn a_tar_leads_nowhere_and_its_claims_are_checked_first() {
    let class = Class::new();
    let long_name = |header: &mut tar::Header| {
        header.set_entry_type(tar::EntryType::GNULongName);
        header.set_size(2 << 20);
    };
    let escaping = |header: &mut tar::Header| {
        header.as_old_mut().name[..15].copy_from_slice(b"../upOffense.rs")
    };
    class
        .write(
            "in/a_1_1_a.tgz",
            header_only(|header| header.set_size(5 << 30), 0),
        )
        .write(
            "in/b_2_2_b.tgz",
            header_only(
                |header| header.set_entry_type(tar::EntryType::Symlink),
                1024,
            ),
        )
        .write("in/c_3_3_c.tgz", header_only(escaping, 1024))
        .write("in/d_4_4_d.tgz", header_only(long_name, 3 << 20))
        .write("in/e_5_5_edOffense.rs", "x");
    let told = class.run("import in").ok().out;
    for words in [
        "unpacks to more than the limit",
        "it is a link",
        "leads outside",
        "is damaged",
        "Imported 1 student",
    ] {
        assert_has(&told, words);
    }
}

#[test]
fn an_archive_that_is_unpacked_by_hand_stays_late() {
    for (unpacked, again) in [
        ("in/ashann_LATE_11_1_fire/Offense.rs", "in"),
        ("mail/annOffense.rs", "mail"),
    ] {
        let class = Class::new();
        class
            .write("in/ashann_LATE_11_1_fire.rar", "Rar!")
            .write("in/birchbo_12_2_Offense.rs", "x")
            .write("roster.csv", ROSTER);
        assert_has(
            &class.run("import in --roster roster.csv").ok().out,
            "into a folder named ashann_LATE_11_1_fire in its place",
        );
        let report = class
            .write(unpacked, "ann's")
            .json(&format!("import {again} --roster roster.csv"));
        assert_eq!(report["students"][0]["user"], "ann");
        assert_eq!(report["students"][0]["late"], true);
    }
}

fn gradescope(results: &str) -> Class {
    let class = Class::new();
    let yaml = format!(
        "submission_1:\n  :results:\n{results}  :submitters:\n  - :email: ann@example.edu\n"
    );
    class
        .write("in/submission_metadata.yml", yaml)
        .write("in/submission_1/Offense.rs", "x");
    class
}

#[test]
fn what_an_autograder_printed_stops_no_import() {
    for results in [
        "    output: |-\n      a\u{2028}      b\u{2028}",
        "    output: 'a\u{2028}      b\u{2028}'\n",
        "    output: 'a\u{2028}b\u{85}c'\n",
    ] {
        assert_eq!(
            gradescope(results).json("import in")["students"][0]["user"],
            "ann"
        );
    }
}

#[test]
fn metadata_that_would_fill_memory_is_refused() {
    for (results, words) in [
        (format!("    {}x\n", "- ".repeat(1000)), "limit of 64 deep"),
        (
            format!("  - [{}a]\n", "a,".repeat(500_000)),
            "limit of 400000 commas",
        ),
    ] {
        gradescope(&results).run("import in").fails(1, words);
    }
}

#[test]
fn an_import_waits_for_another_and_leaves_nothing_if_it_is_stopped() {
    let class = Class::new();
    class
        .write("d.zip", zip([file("annOffense.rs", "ann's")]))
        .write("plugins/.lock", "");
    std::fs::create_dir(class.path("tmp")).unwrap();
    let lock = std::fs::File::open(class.path("plugins/.lock")).unwrap();
    lock.lock().unwrap();
    let waiting = || {
        let mut command = class.command("import d.zip");
        command
            .env("TMPDIR", class.path("tmp"))
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut line = String::new();
        std::io::BufRead::read_line(
            &mut std::io::BufReader::new(child.stderr.as_mut().unwrap()),
            &mut line,
        )
        .unwrap();
        assert_has(&line, "Waiting for another command");
        child
    };

    let mut stopped = waiting();
    assert!(
        files_in(&class.path("tmp"))
            .iter()
            .any(|file| file.1 == b"ann's")
    );
    for folder in std::fs::read_dir(class.path("tmp")).unwrap() {
        assert_eq!(
            folder.unwrap().metadata().unwrap().permissions().mode() & 0o077,
            0
        );
    }
    let kill = std::process::Command::new("sh")
        .args(["-c", &format!("kill -TERM {}", stopped.id())])
        .status();
    assert!(kill.unwrap().success() && !stopped.wait().unwrap().success());
    assert_eq!(files_in(&class.path("tmp")), []);

    // What is written while it waits is not lost.
    let mut second = waiting();
    class
        .write("other/b_LATE_2_2_boOffense.rs", "bo's")
        .run("import other --dir made")
        .ok();
    class.write(
        "plugins/submissions.json",
        class.read("made/submissions.json"),
    );
    drop(lock);
    assert!(second.wait().unwrap().success());
    for words in ["\"ann\"", "\"bo\"", "\"late\": true"] {
        assert_has(&class.read("plugins/submissions.json"), words);
    }
}
