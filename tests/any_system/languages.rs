//! The other languages, which `.ci/windows` installs for Wine too.

use crate::save_result;
use crate::support::{Class, Ran, assert_has, root};

/// From `host new` to a passing check in an awkward folder, and then the example with and without a mistake.
fn it_plays(language: &str, example: &str, [right, wrong, told]: [&str; 3]) {
    let (class, home) = (Class::new(), "Zoë O'Neil & co");
    let run = |folder: &str, arguments: &str| {
        Ran::of(
            class
                .command(arguments)
                .current_dir(class.path(home).join(folder)),
        )
        .ok()
        .out
    };
    let source = std::fs::read_to_string(root().join("example-plugins").join(example)).unwrap();
    class.write(&format!("{home}/{example}"), &source);
    run("", &format!("new sam --language {language}"));
    run("sam", "check sam --game fire");
    let user = example.split('.').next().unwrap();
    for (name, command) in [
        ("play", "play USER house --rounds 3"),
        ("critters", "critters USER --steps 20"),
    ] {
        let played = run(
            "",
            &format!("{} --seed 1 --json", command.replace("USER", user)),
        );
        assert!(!played.contains("\"message\""), "{played}");
        save_result(&format!("{language}-{name}.json"), played);
    }
    class.write(
        &format!("{home}/{example}"),
        source.replacen(right, wrong, 1),
    );
    assert_has(&run("", &format!("play {user} house --seed 1")), told);
}

#[test]
#[ignore = "needs Python"]
fn python_plays() {
    it_plays(
        "python",
        "snake.py",
        [
            "min(trees,",
            "min(tres,",
            "raised NameError in next_move at snake.py:",
        ],
    );
}

#[test]
#[ignore = "needs a JDK"]
fn java_plays() {
    it_plays(
        "java",
        "duke.java",
        [
            "trees.isEmpty()",
            "move() == null",
            "overflowed its stack in move",
        ],
    );
}

#[test]
#[ignore = "needs gcc or clang, which Rust for Windows does not"]
fn c_plays() {
    it_plays(
        "c",
        "cee.c",
        [
            "mark(trees[nearest], \"goal\");",
            "exit(3);",
            "called exit(3) in next_pyro_move",
        ],
    );
}
