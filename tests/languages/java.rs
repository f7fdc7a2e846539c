//! Players in Java. `MATCHBOX_JDK` chooses the JDK, and `MATCHBOX_OTHER_JDK` names a later one.

use super::alike::{self, assert_forfeit, forfeits, printed};
use crate::seats::lacking_machines::{LANDLOCK, deny};
use crate::support::processes::{Own, descendants, load};
use crate::support::{Class, Ran, assert_has, changed, example_game};
use serde_json::Value;
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

/// An Offense that runs this code, which is on line 10, in each move, and then passes.
fn offense(code: &str) -> String {
    format!(
        r#"import java.util.*;
public class samOffense implements Offense {{
    static int calls;
    enum Way {{ UP, DOWN, LEFT, RIGHT }}
    static class Thing {{ final int n; Thing(int n) {{ this.n = n; }} public String toString() {{ return "" + n; }} }}
    static void say(Object what) {{ System.out.println(what); }}
    public PyroMove getInitialPosition() {{ return new PyroMove(0, 0, false); }}
    public PyroMove move() {{ calls++; say("trying"); try {{ act(); }} catch (RuntimeException e) {{ throw e; }} catch (Exception e) {{ throw new RuntimeException(e); }} return null; }}
    void act() throws Exception {{
        {code}
    }}
}}"#
    )
}

fn assert_plays(class: &Class, flags: &str) {
    let played = class.json(&format!("play sam house --forest jungle {flags}"));
    assert_eq!(*forfeits(&played), [] as [Value; 0]);
}

#[test]
#[ignore = "needs a JDK"]
fn it_plays_as_rust_does() {
    alike::plays_as_rust_does("duke.java");
    alike::has_rusts_rules("java");
}

#[test]
#[ignore = "needs a JDK"]
fn it_needs_no_rust() {
    alike::starts_without_rust("java");
}

#[test]
#[ignore = "needs a JDK"]
fn it_is_confined() {
    alike::only_confinement_stops(
        "samOffense.java",
        offense,
        &[
            r#"new java.io.FileReader("{secret}"); say("did it");"#,
            r#"if (new java.io.File("{secret}").length() > 0) say("did it");"#,
            r#"java.nio.file.Files.createFile(java.nio.file.Path.of("{new}")); say("did it");"#,
            r#"new java.net.Socket("127.0.0.1", {port}); say("did it");"#,
            r#"new Thread().start(); say("did it");"#,
            r#"new ProcessBuilder("/bin/true").start().waitFor(); say("did it");"#,
            r#"if (ProcessHandle.current().parent().isPresent()) say("did it");"#,
            // The finalizer's thread was there before the filter.
            r#"new Object() { protected void finalize() throws Exception { new java.io.FileReader("{secret}"); say("did it"); } }; System.gc(); Thread.sleep(300);"#,
            r#"var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe"); field.setAccessible(true); ((sun.misc.Unsafe) field.get(null)).allocateMemory(400 << 20); say("did it");"#,
        ],
    );
}

#[test]
#[ignore = "needs a JDK"]
fn it_is_confined_without_landlock_too() {
    let class = Class::new();
    let secret = class.write("secret", "x").path("secret");
    let code = format!(
        r#"say(String.format("%.1f", 0.5)); new java.io.FileReader({secret:?}); say("did it");"#
    );
    class.write("samOffense.java", offense(&code));
    let ran = Ran::of(deny(
        &mut class.command("play sam house"),
        LANDLOCK,
        libc::ENOSYS,
    ))
    .ok();
    assert!(
        ran.err.contains("0.5") && !ran.err.contains("did it"),
        "{ran:?}"
    );
    class.write("annOffense.java", offense("say(1);"));
    Ran::of(deny(&mut class.command("compete"), LANDLOCK, libc::ENOSYS))
        .fails(1, "--allow-unconfined");
    class.run_portable("compete").fails(1, "--allow-unconfined");
}

#[test]
#[ignore = "needs a JDK"]
fn each_failure_is_explained() {
    let class = Class::new();
    for (code, kind, words) in [
        (
            "Game.getTreeStatus(8, 0);",
            "panic",
            &[
                "threw ArrayIndexOutOfBoundsException in move at samOffense.java:10: (8,0) is off the board",
                "\n  at samOffense.act(samOffense.java:10)\n  at samOffense.move(samOffense.java:8)\n",
            ][..],
        ),
        (
            "act();",
            "panic",
            &[
                "overflowed its stack in move.\nLook for recursion that never ends, in samOffense.act.",
            ],
        ),
        (
            "new Thread().start();",
            "panic",
            &["tried to start a thread in move at samOffense.java:10."],
        ),
        (
            r#"new Scanner(new java.io.File("book.txt"));"#,
            "panic",
            &["may not use files"],
        ),
        (
            "System.exit(3);",
            "crash",
            &["called exit(3) in move", "System.exit"],
        ),
        (
            "List<long[]> all = new ArrayList<>(); while (all.size() < 3000) all.add(new long[10_000]);",
            "crash",
            &["ran out of memory (the limit is 64 MiB) in move"],
        ),
        (
            "for (long end = System.nanoTime() + 20_000_000_000L; System.nanoTime() < end; );",
            "timeout",
            &["in move.\nLook for a loop"],
        ),
        ("Thread.sleep(20_000);", "timeout", &["in move"]),
        (
            "int x = 1",
            "load",
            &["does not compile.\nsamOffense.java:10: error: ';' expected\n        int x = 1\n"],
        ),
        (
            "Helper helper;",
            "load",
            &["cannot find symbol", "handed in with it"],
        ),
    ] {
        class.write("samOffense.java", offense(code));
        let time = if kind == "timeout" { "300ms" } else { "10s" };
        assert_forfeit(
            &class,
            &format!("--move-time {time} --memory 64MiB"),
            kind,
            words,
        );
    }
    for (from, to, kind, words) in [
        (
            " implements Offense",
            "",
            "load",
            "no class in it implements Offense",
        ),
        (
            "new PyroMove(0, 0, false)",
            "null",
            "panic",
            "returned null in getInitialPosition",
        ),
        (
            "static int calls;",
            "static int calls = 1 / \"\".length();",
            "panic",
            "ArithmeticException in getInitialPosition at samOffense.java:3",
        ),
        (
            "static int calls;",
            "static int calls; samOffense(int x) {}",
            "panic",
            "samOffense needs a constructor that takes no arguments",
        ),
    ] {
        class.write("samOffense.java", changed(&offense(""), from, to));
        assert_forfeit(&class, "", kind, &[words]);
    }
}

/// The host's JVMs whenever a player says that it is "resting", and all that follows a "saw ".
fn watch(class: &Class, command: &str) -> (BTreeSet<u32>, Vec<String>) {
    let mut command = class.command(command);
    let mut host = Own(command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap());
    let (mut processes, mut lines) = (BTreeSet::new(), Vec::new());
    for line in BufReader::new(host.0.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
    {
        lines.extend(line.split_once("saw ").map(|parts| parts.1.to_owned()));
        if line.ends_with("resting") {
            let is_jvm = |pid: &u32| {
                std::fs::read_to_string(format!("/proc/{pid}/maps"))
                    .is_ok_and(|maps| maps.contains("libjvm"))
            };
            processes.extend(
                descendants(host.0.id())
                    .iter()
                    .map(|one| one.0)
                    .filter(is_jvm),
            );
        }
    }
    (processes, lines)
}

#[test]
#[ignore = "needs a JDK"]
fn nothing_passes_between_games() {
    let class = Class::new();
    let is_kept = [
        r#"say("saw " + calls); System.out.printf("%5d%n", calls);"#,
        r#"say("saw " + new Object().hashCode() + " " + new Thing(1).hashCode() + " " + Way.UP.hashCode());"#,
        r#"say("saw " + Matchbox.board().cells(Game.DOUSED_TREE)); Matchbox.show(Matchbox.Board.parse("D".repeat(64)));"#,
    ];
    let is_fresh = [
        r#"say("saw " + System.setProperty("seen", "yes"));"#,
        r#"say("saw " + Locale.getDefault()); Locale.setDefault(Locale.GERMANY);"#,
        r#"String word = "x".repeat(9); say("saw " + (word.intern() == word));"#,
        r#"say("saw " + Thread.currentThread().getName()); Thread.currentThread().setName("seen");"#,
        r#"var field = Matchbox.class.getDeclaredField("seen"); field.setAccessible(true); say("saw " + field.get(null));"#,
        r#"try { say("saw it"); } catch (StackOverflowError full) { say(0); }"#,
    ];
    for (code, count) in is_kept
        .map(|code| (code, 1))
        .into_iter()
        .chain(is_fresh.map(|code| (code, 3)))
    {
        class.write(
            "samOffense.java",
            offense(&format!(r#"{code} say("resting"); Thread.sleep(150);"#)),
        );
        let (processes, seen) = watch(
            &class,
            "play sam house --seed 1 --steps 1 --rounds 3 --jobs 1",
        );
        assert_eq!((processes.len(), seen.len()), (count, 3), "{code}");
        assert!(seen.iter().all(|one| *one == seen[0]), "{code}\n{seen:?}");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn two_students_never_share_a_jvm() {
    let class = Class::new();
    let source = offense(r#"say("resting"); Thread.sleep(150);"#);
    class
        .write("annOffense.java", &source)
        .write("boOffense.java", &source);
    class.enrol("ann", "beavis").enrol("bo", "beavis");
    // Their Defenses are libraries, so one JVM plays at a time.
    let (processes, _) = watch(&class, "play ann bo --steps 1 --rounds 2 --jobs 1");
    assert_eq!(processes.len(), 2);
}

#[test]
#[ignore = "needs a JDK"]
fn chance_repeats_with_the_seed() {
    let class = Class::new();
    let code = r#"List<Integer> deck = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8)); Collections.shuffle(deck);
        Set<Object> things = new HashSet<>(List.of(Way.values())); for (int n = 0; n < 9; n++) things.add(new Thing(n));
        say("drew " + Math.random() + ";" + new Random().nextInt() + ";" + UniformRandom.uniform(1, 99999) + ";" + deck + ";"
            + java.util.concurrent.ThreadLocalRandom.current().nextInt() + ";" + things + Set.of("a", "b", "c", "d", "e"));
        UniformRandom.set_seed(1); for (int n = 1; n < 10_000; n++) UniformRandom.uniform();
        say("last " + Math.round(UniformRandom.uniform() * Integer.MAX_VALUE));"#;
    class.write("samOffense.java", offense(code));
    let play = |rounds: &str| format!("play sam house --seed 1 --steps 1 --jobs 1 {rounds}");
    let ran = class.run(&play("--rounds 3")).ok();
    let all = printed(&ran, "drew");
    let differing = all[0]
        .split(';')
        .zip(all[1].split(';'))
        .filter(|(a, b)| a != b);
    assert_eq!(differing.count(), 5, "{all:?}");
    assert_eq!(
        printed(&class.run(&play("--round 3")).ok(), "drew"),
        all[2..]
    );
    assert_eq!(
        printed(&class.run_portable(&play("--rounds 3")).ok(), "drew"),
        all
    );
    // The C++ standard gives this as the 10,000th number of the same generator.
    assert_eq!(printed(&ran, "last ")[0], "399268537");
}

#[test]
#[ignore = "needs a JDK"]
fn javas_library_works_without_its_files() {
    let class = Class::new();
    for (code, expected) in [
        (
            r#"String.format("%,.2f %s", 1234.5, "é".toUpperCase()) + "a1".replaceAll("\\d", "b")"#,
            "1,234.50 Éab",
        ),
        (
            "java.util.stream.IntStream.range(0, 99).parallel().sum() + \" \" + new java.math.BigDecimal(\"1.5\").pow(2)",
            "4851 2.25",
        ),
        (
            "new Date(0) + \" \" + (java.time.LocalDate.now().getYear() > 2000)",
            "Thu Jan 01 00:00:00 UTC 1970 true",
        ),
        (r#"new java.text.DecimalFormat("0.0").format(0.26)"#, "0.3"),
        (
            r#"new Scanner("7 8").nextInt() + " " + new Scanner(System.in).hasNext()"#,
            "7 false",
        ),
        (r#"String.format("%tT", 61_000L)"#, "00:01:01"),
        (
            "new java.awt.geom.Line2D.Double(0, 0, 2, 2).getBounds().width",
            "2",
        ),
        (
            "UUID.randomUUID().toString().length() + new java.security.SecureRandom().nextInt(1)",
            "36",
        ),
        ("new java.awt.Point(3, 4).distance(0, 0)", "5.0"),
        (
            "new java.awt.Rectangle(2, 2).contains(1, 1) + \" \" + java.awt.Color.RED.getRed()",
            "true 255",
        ),
        (
            r#"java.util.logging.Logger.getLogger("sam").getName()"#,
            "sam",
        ),
    ] {
        class.write(
            "samOffense.java",
            offense(&format!("say(\"got \" + ({code}));")),
        );
        let ran = class.run("play sam house --steps 1").ok();
        assert_eq!(printed(&ran, "got "), [expected], "{ran:?}");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn garbage_is_charged_and_the_start_and_the_load_are_not() {
    let class = Class::new();
    let until = |millis: u32, work: &str| {
        format!(
            "double end = Matchbox.timeLeft() - {millis} / 1e3; while (Matchbox.timeLeft() > end) {{ {work} }}"
        )
    };
    // Nearly all of this is the collector's work, on a thread of its own.
    let hoard = "List<Thing> all = new ArrayList<>(); for (int n = 0; n < 1_000_000; n++) all.add(new Thing(n));";
    let collect = format!("{hoard} for (int n = 0; n < 300; n++) System.gc(); say(all.size());");
    class.write("samOffense.java", offense(&collect));
    assert_forfeit(&class, "--steps 1 --move-time 1s", "timeout", &["in move"]);
    class.write("samOffense.java", offense(""));
    assert_plays(&class, "--steps 5 --game-time 60ms");
    class.write(
        "samOffense.java",
        offense(&format!(
            "{hoard} {} say(all.size());",
            until(200, "System.gc();")
        )),
    );
    class.run("build sam").ok();
    let _load = load();
    assert_plays(&class, "--steps 1 --move-time 800ms");
}

#[test]
#[ignore = "needs a JDK"]
fn a_search_that_asks_for_its_time_stays_within_it() {
    let class = Class::new();
    let code = "double end = Matchbox.timeLeft() * 0.9; while (Matchbox.timeLeft() > end) Matchbox.board().legalPyroMoves();";
    class.write("samOffense.java", offense(code));
    let played = class
        .json("play sam house --steps 15 --rounds 3 --jobs 1 --forest jungle --game-time 500ms");
    assert!(!played.to_string().contains("timeout"), "{played}");
}

#[test]
#[ignore = "needs a JDK"]
fn no_jvm_outlives_a_killed_host() {
    alike::no_child_outlives_a_killed_host("samOffense.java", &offense("Thread.sleep(20_000);"));
}

#[test]
#[ignore = "needs a JDK"]
fn a_missing_or_old_jdk_is_nobodys_forfeit() {
    let class = Class::new();
    class
        .write("samOffense.java", offense(""))
        .enrol("ann", "beavis");
    class.write(
        "old/bin/javac",
        "#!/bin/sh\nprintf ' java.home = /opt/8\\n java.specification.version = 1.8\\n' >&2",
    );
    std::fs::set_permissions(
        class.path("old/bin/javac"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    for (jdk, words) in [
        ("none", "there is no none/bin/javac that runs"),
        ("old", "/opt/8 is JDK 8"),
    ] {
        for command in ["play sam house", "compete"] {
            Ran::of(class.command(command).env("MATCHBOX_JDK", jdk)).fails(1, words);
        }
    }
}

#[test]
#[ignore = "needs two JDKs"]
fn another_jdk_plays_again_unless_the_run_is_frozen() {
    let later =
        std::env::var("MATCHBOX_OTHER_JDK").expect("MATCHBOX_OTHER_JDK, as .ci/run sets it");
    alike::an_update_plays_again_unless_frozen("duke.java", "MATCHBOX_JDK", &later);
}

#[test]
#[ignore = "needs a JDK"]
fn a_courses_own_game_is_played_and_looked_ahead_in() {
    let class = Class::new();
    for game in ["connect-four", "liars-dice"] {
        let file = format!("{game}.game.rs");
        class.write(&file, example_game(game, &file));
    }
    class
        .run("new sam --language java --game liars-dice.game.rs")
        .ok();
    class.run("check sam --game liars-dice").ok();
    // The starter draws its move as `house` does.
    assert_eq!(
        class.json("play sam house --game liars-dice --rounds 5")["summary"]["draws"],
        5
    );

    let searcher = r#"import java.util.*;
public class annPlayer implements Matchbox.Player {
    public String move(Matchbox.Value view, List<String> moves) {
        System.out.println("sees " + view.get("height").asInt() + " " + view.get("columns").size() + " " + Matchbox.numbers(moves.get(0)));
        Matchbox.Imagined start = Matchbox.imagine(view);
        int me = start.turn();
        Map<String, Long> worth = new HashMap<>();
        for (int trial = 0; trial < 1100; trial++) {
            Matchbox.Imagined game = start.copy();
            String first = moves.get(trial % moves.size());
            game.play(first);
            while (trial < 8 * moves.size() && !game.isOver()) game.play(Matchbox.rng().choice(game.moves()));
            worth.merge(first, game.isOver() ? game.score(me) - game.score(1 - me) : 0, Long::sum);
        }
        if (!start.view(me).equals(view) || !start.moves().equals(moves)) throw new AssertionError();
        return Collections.max(moves, Comparator.comparing(worth::get));
    }
}"#;
    class.write("annPlayer.java", searcher);
    let play = "play ann house --game connect-four --rounds 6 --seed 1 --json";
    let ran = class.run(play).ok();
    assert_has(&ran.err, "sees 6 7 [0]");
    assert!(
        ran.json()["summary"]["wins"][0].as_u64() >= Some(5),
        "{}",
        ran.out
    );
    assert_eq!(class.run_portable(play).ok().json(), ran.json());
    class.write(
        "annPlayer.java",
        changed(
            searcher,
            "return Collections",
            "return me >= 0 ? \"3\" : Collections",
        ),
    );
    assert_has(
        &forfeits(&class.json("play ann house --game connect-four"))[0].to_string(),
        "chose 3, which is not a legal move.\\nThe legal moves were Column(0)",
    );
}
