//! Players in C and C++.

use super::alike::{self, assert_forfeit, forfeits};
use crate::support::{Class, Ran, assert_has};

/// An Offense that does this in each move, and then passes.
fn offense(code: &str) -> String {
    let headers = [
        "arpa/inet",
        "assert",
        "pthread",
        "signal",
        "sys/syscall",
        "sys/wait",
        "time",
        "unistd",
    ];
    let headers = String::from_iter(headers.map(|name| format!("#include <{name}.h>\n")));
    format!(
        "#include \"matchbox.h\"\n{headers}
        static void *nothing(void *given) {{ return given; }}
        static int deep(int n) {{ volatile char room[999]; room[0] = (char)n; return n ? deep(n - 1) + room[0] : 0; }}
        PyroMove next_pyro_move(const Board *board, Rng *rng) {{ static int calls; calls++; puts(\"trying\"); {code}; return pyro_pass(); }}"
    )
}

fn confinement_holds(file: &str) {
    alike::only_confinement_stops(
        file,
        offense,
        &[
            "if (fopen(\"{secret}\", \"r\")) puts(\"did it\")",
            "if (fopen(\"{new}\", \"w\")) puts(\"did it\")",
            "struct sockaddr_in to = {AF_INET, htons({port}), {htonl(INADDR_LOOPBACK)}};
             if (connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0) puts(\"did it\")",
            "pthread_t thread; if (pthread_create(&thread, NULL, nothing, NULL) == 0) puts(\"did it\")",
            "int child = fork(); if (child == 0) _exit(0); if (child > 0) puts(\"did it\")",
            "if (system(\"exit 0\") == 0) puts(\"did it\")",
            "if (kill(getppid(), 0) == 0) puts(\"did it\")",
            "void *volatile memory = malloc(200 << 20); if (memory) puts(\"did it\")",
        ],
    );
}

fn each_failure_is_explained(file: &str) {
    let class = Class::new();
    for (code, kind, words) in [
        (
            "*(volatile int *)(intptr_t)(calls - 1) = 1",
            "crash",
            "segmentation fault in next_pyro_move.\nLook for an index",
        ),
        (
            "volatile int zero = 0; printf(\"%d\", (calls + 6) / zero)",
            "crash",
            "division",
        ),
        (
            "printf(\"%d\", deep(1000000))",
            "crash",
            "overflowed its stack",
        ),
        (
            "assert(calls < 3)",
            "crash",
            "aborted in next_pyro_move.\nAn assert failed",
        ),
        ("exit(0)", "crash", "called exit(0)"),
        (
            "while (clock() < 20 * CLOCKS_PER_SEC) {}",
            "timeout",
            "next_pyro_move",
        ),
        ("sleep(20)", "timeout", "next_pyro_move"),
        (
            "return pyro_to(cell_at(5, 5))",
            "illegal_move",
            "one cell at a time",
        ),
        ("missing(1)", "load", "missing"),
        ("if (calls) {", "load", "end of input"),
    ] {
        class.write(file, offense(code));
        assert_forfeit(&class, "--move-time 300ms", kind, &[words]);
    }
    class.write(file, offense("").replace("next_pyro_move", "nextMove"));
    assert_forfeit(&class, "", "load", &["does not define next_pyro_move"]);
}

#[test]
fn c_plays_as_rust_does() {
    alike::plays_as_rust_does("cee.c");
}

#[test]
fn c_needs_no_rust() {
    alike::starts_without_rust("c");
}

#[test]
fn c_is_confined() {
    confinement_holds("samOffense.c");
}

#[test]
fn each_failure_in_c_is_explained() {
    each_failure_is_explained("samOffense.c");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn all_that_holds_for_cpp_too() {
    alike::plays_as_rust_does("plus.cpp");
    alike::starts_without_rust("cpp");
    confinement_holds("samOffense.cpp");
    each_failure_is_explained("samOffense.cpp");
    let class = Class::new();
    let with_library = |code| format!("#include <iostream>\n#include <vector>\n{}", offense(code));
    class.write(
        "samOffense.cpp",
        with_library("std::cout << \"at \" << calls; std::vector<int>().at(3)"),
    );
    assert_forfeit(
        &class,
        "",
        "panic",
        &["threw an exception in next_pyro_move: vector"],
    );
    assert_has(&class.run("play sam house").err, "step 1] at 1");
    class.write(
        "samOffense.cpp",
        with_library("std::vector<char> all(200 << 20, 1); std::cout << all[calls]"),
    );
    assert_forfeit(&class, "--memory 64MiB", "crash", &["ran out of memory"]);
}

#[test]
#[ignore = "needs clang"]
fn clang_builds_both() {
    for (file, variable, compiler) in [("cee.c", "CC", "clang"), ("plus.cpp", "CXX", "clang++")] {
        let class = Class::new();
        class.write(file, alike::example(file));
        let play = format!("play ./{file} house --seed 1 --rounds 5 --json");
        let mut with_clang = class.command(&play);
        with_clang
            .env(variable, compiler)
            .env("MATCHBOX_CACHE", class.path("cache"));
        assert_eq!(
            Ran::of(&mut with_clang).ok().json(),
            class.run(&play).ok().json()
        );
    }
}

#[test]
fn statics_and_rand_start_afresh_and_repeat() {
    let class = Class::new();
    class.write(
        "samOffense.c",
        offense("if (calls == 1) printf(\"drew %d\", rand())"),
    );
    let drawn = || {
        let err = class
            .run("play sam house --seed 1 --rounds 3 --jobs 1")
            .ok()
            .err;
        Vec::from_iter(
            err.lines()
                .filter_map(|line| Some(line.split_once("drew")?.1.to_owned())),
        )
    };
    let first = drawn();
    assert!(first.len() == 3 && first[0] != first[1], "{first:?}");
    assert_eq!(drawn(), first);
}

#[test]
fn a_header_brings_its_source_and_a_build_reads_nothing_else() {
    let class = Class::new();
    class
        .write("samOffense.c", format!("#include \"lib/util.h\"\n{}", offense("printf(\"got %d\", three() + (time_left() < 3))")))
        .write("lib/util.h", "int three(void);")
        .write("lib/util.c", "#include \"matchbox.h\"\n#include \"util.h\"\nint three(void) { return param(\"n\", 3); }");
    assert_has(&class.run("play sam:n=6 house --steps 1").ok().err, "got 7");
    let secret = class
        .write("elsewhere/secret.h", "#error the answer")
        .path("elsewhere/secret.h");
    class.write(
        "samOffense.c",
        format!("#include {secret:?}\n{}", offense("")),
    );
    let played = class.json("play sam house");
    assert!(!played.to_string().contains("the answer") && forfeits(&played)[0]["kind"] == "load");
}

#[test]
fn a_missing_compiler_is_nobodys_forfeit() {
    let class = Class::new();
    class.write("samOffense.c", offense(""));
    let mut play = class.command("play sam house");
    Ran::of(
        play.env("CC", "no-such-cc")
            .env("MATCHBOX_CACHE", class.path("cache")),
    )
    .fails(1, "Nobody forfeits for this. Install gcc");
}

#[test]
fn its_rules_are_rusts() {
    alike::has_rusts_rules("c");
}

#[test]
fn a_username_may_start_as_a_unit_test_does() {
    let class = Class::new();
    class.run("new test_student --language c").ok();
    class.write(
        "test_student/test_samOffense.c",
        "#include \"samOffense.c\"",
    );
    let imported = class.json("import test_student")["students"].take();
    assert_eq!(imported.as_array().unwrap().len(), 1);
    assert_eq!(imported[0]["user"], "test_student");
    let played = class.json("play test_student house --dir plugins");
    assert!(alike::forfeits(&played).is_empty());
}
