//! A class in several languages, from the download to the grades.

use super::alike::example;
use crate::support::downloads::{file, files_in, zip};
use crate::support::{Class, assert_has, fixture};
use serde_json::Value;

pub fn row<'a>(rows: &'a Value, key: &str, user: &str) -> &'a Value {
    let mut rows = rows.as_array().unwrap().iter();
    rows.find(|row| row[key] == user)
        .unwrap_or_else(|| panic!("no {user}"))
}

#[test]
#[ignore = "needs Python and a C++ compiler"]
fn thirty_students_in_four_languages_are_graded() {
    let (class, starter) = (Class::new(), Class::new());
    starter.run("new idle --language python").ok();
    let sources = [
        ("rs", fixture("like_the_examples")),
        ("py", example("snake.py")),
        ("c", example("cee.c")),
        ("cpp", example("plus.cpp")),
    ];
    let (python, c, cpp) = (&sources[1].1, &sources[2].1, &sources[3].1);
    let mut uploads = Vec::new();
    for number in 0..20 {
        let (extension, source) = &sources[if number < 2 {
            0
        } else if number < 4 {
            3
        } else {
            1 + number % 2
        }];
        uploads.push((
            format!("good{number}"),
            file(format!("good{number}.{extension}"), source),
        ));
    }
    let split = python
        .replace(
            "from matchbox import (",
            "import matchbox, tuning\nfrom matchbox import (",
        )
        .replace(", 10)", ", tuning.SLIPS)");
    let project = [
        file("matchbox/zipped.py", split),
        file("matchbox/tuning.py", "SLIPS = 10"),
        file("matchbox/matchbox.py", "raise SystemExit"),
        file("matchbox/test_offense.py", "import unittest"),
        file("matchbox/__pycache__/tuning.cpython-311.pyc", "x"),
    ];
    let utf16 = Vec::from_iter(
        format!("\u{feff}{python}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    let more = [
        ("zipped", file("work.zip", zip(project))),
        ("notepad", file("notepad.py.txt", utf16)),
        (
            "main",
            file("main.c", format!("{c}\nint main(void) {{ return 0; }}")),
        ),
        (
            "idle",
            file("idle.zip", zip(files_in(&starter.path("idle")))),
        ),
        (
            "indent",
            file(
                "indent.py",
                python.replace("        goal = min", "         goal = min"),
            ),
        ),
        (
            "raises",
            file("raises.py", python.replace("min(trees,", "min(tres,")),
        ),
        (
            "semicolon",
            file("semicolon.c", c.replace("int best = 0;", "int best = 0")),
        ),
        (
            "pointer",
            file(
                "pointer.c",
                c.replace(
                    "mark(trees[nearest], \"goal\");",
                    "*(volatile int *)(intptr_t)(count < 0) = 1;",
                ),
            ),
        ),
        (
            "throws",
            file(
                "throws.cpp",
                cpp.replace("mark(goal, \"goal\");", "trees.at(64) = goal;"),
            ),
        ),
        ("notebook", file("notebook.ipynb", "{}")),
    ];
    uploads.extend(more.map(|(user, upload)| (user.to_owned(), upload)));
    let mut roster =
        "Student,ID,SIS Login ID,Section,Fire (1)\n    Points Possible,,,,100\n".to_owned();
    for (at, (user, (name, bytes))) in uploads.iter().enumerate() {
        class.write(
            &format!("download/{user}x_{}_{}_{name}", 100 + at, 900 + at),
            bytes,
        );
        roster += &format!("\"{user}, X\",{},{user},A,\n", 100 + at);
    }
    let imported = class
        .write("roster.csv", roster)
        .json("import download --roster roster.csv");
    assert_eq!(
        imported["students"].as_array().unwrap().len(),
        29,
        "{imported}"
    );
    for shard in ["1/2", "2/2"] {
        class
            .run(&format!("compete --seed 1 --steps 30 --shard {shard}"))
            .ok();
    }
    let standings = class.json("merge results")["standings"].take();
    let grades = class.json("grade")["students"].take();
    for (user, _) in &uploads[..23] {
        assert_eq!(row(&standings, "name", user)["forfeits"], 0, "{user}");
        assert_eq!(
            row(&grades, "user", user)["parts"]["correctness"],
            row(&grades, "user", "good0")["parts"]["correctness"],
            "{user}"
        );
    }
    assert_eq!(row(&grades, "user", "idle")["grade"], Value::Null);
    for (user, words) in [
        ("indent", "IndentationError"),
        ("raises", "NameError"),
        ("semicolon", "expected"),
        ("pointer", "segmentation fault"),
        ("throws", "threw an exception"),
    ] {
        assert!(
            row(&grades, "user", user)["grade"].as_f64()
                < row(&grades, "user", "good0")["grade"].as_f64()
        );
        assert_has(&class.run(&format!("show {user}")).ok().out, words);
    }
    // The good ones all play alike, whatever their language.
    let audit = class.json("audit").to_string();
    assert!(
        ["good0", "good2", "good4", "good5"]
            .iter()
            .all(|user| audit.contains(user)),
        "{audit}"
    );

    class
        .write("one/work.zip", &uploads[20].1.1)
        .run("grade --gradescope results.json --dir one")
        .ok();
    let result: Value = serde_json::from_str(&class.read("results.json")).unwrap();
    assert_eq!(result["tests"][0]["status"], "passed", "{result}");
}

#[test]
fn a_course_can_limit_its_languages() {
    let class = Class::new();
    class
        .write("ann.c", example("cee.c"))
        .write("bo.c", example("cee.c"))
        .write("cy.py", "class A(Offense): not Python");
    class.enrol("di", "beavis").run("build bo").ok();
    std::fs::remove_file(class.path("bo.c")).unwrap();
    class.write("matchbox.toml", "languages = [\"C\"]");
    let standings = class.json("compete")["standings"].take();
    let is_refused = |user| row(&standings, "name", user)["forfeits"] != 0;
    assert_eq!(
        ["ann", "bo", "cy", "di"].map(is_refused),
        [false, false, true, true]
    );
    assert_has(
        &class.run("check cy").out,
        "cy.py is in Python, and this course allows only C.",
    );
    assert_eq!(class.json("new ed")["sources"][0], "edOffense.c");
    class
        .run("new fay --language rust")
        .fails(2, "allows only c");
    class.write("matchbox.toml", "languages = [\"cobol\"]");
    class
        .run("compete")
        .fails(2, "the languages are rust, python, java, c and cpp");
}
