//! Players in Python. `MATCHBOX_OTHER_PYTHON` names one of another version, with numpy.

use super::alike::{self, assert_forfeit, forfeits, printed};
use crate::support::{Class, Ran, assert_has, example_game};
use serde_json::Value;
use std::os::unix::fs::PermissionsExt;

/// An Offense that runs these lines in each move, and then passes.
fn offense(code: &str) -> String {
    let code = code.replace('\n', "\n        ");
    format!(
        "import os, random, sys, time
from matchbox import *
def reach(name):
    return sys.modules['importlib'].import_module(name)
class Mine(Offense):
    calls = 0
    def next_move(self, board, rng):
        Mine.calls += 1
        print('trying')
        {code}
"
    )
}

fn other_python() -> String {
    std::env::var("MATCHBOX_OTHER_PYTHON").expect("MATCHBOX_OTHER_PYTHON, as .ci/run sets it")
}

#[test]
#[ignore = "needs Python"]
fn it_plays_as_rust_does() {
    alike::plays_as_rust_does("snake.py");
}

#[test]
#[ignore = "needs Python"]
fn it_needs_no_rust() {
    alike::starts_without_rust("python");
}

#[test]
#[ignore = "needs Python"]
fn its_rules_are_rusts() {
    alike::has_rusts_rules("python");
}

#[test]
#[ignore = "needs Python"]
fn it_is_confined() {
    alike::only_confinement_stops(
        "samOffense.py",
        offense,
        &[
            "open('{secret}')\nprint('did it')",
            "open('{new}', 'w')\nprint('did it')",
            "s = reach('_socket')\ns.socket().connect(('127.0.0.1', {port}))\nprint('did it')",
            "reach('_thread').start_new_thread(int, ())\nprint('did it')",
            "os.fork() or os._exit(0)\nprint('did it')",
            "os.system('exit 0') or print('did it')",
            "os.kill(os.getppid(), 0)\nprint('did it')",
            "if reach('ctypes').CDLL(None).open(b'{secret}', 0) >= 0: print('did it')",
            "bytearray(200 << 20)\nprint('did it')",
            // The one fork that the filter admits.
            "c = reach('ctypes')\nchild = c.PyDLL(None).syscall({'x86_64': 56}.get(sys.implementation._multiarch[:6], 220), 0x9011, None, c.byref(c.c_int()), None, None)\nchild or os._exit(0)\nif child > 0: print('did it')",
            "r = reach('resource')\nr.setrlimit(r.RLIMIT_NOFILE, (9, 9))\nprint('did it')",
        ],
    );
}

#[test]
#[ignore = "needs Python"]
fn each_failure_is_explained() {
    let class = Class::new();
    for (code, kind, words) in [
        (
            "x = [][3]",
            "panic",
            &[
                "raised IndexError in next_move at samOffense.py:10: list index",
                "line 10, in next_move\n    x = [][3]",
            ][..],
        ),
        (
            "self.next_move(board, rng)",
            "panic",
            &["RecursionError", "recursion that never ends"],
        ),
        (
            "return (0, 1)",
            "panic",
            &["returned (0, 1) in next_move.\nIt must return a PyroMove"],
        ),
        ("return PyroMove(0.5, 1)", "panic", &["whole numbers"]),
        (
            "return PyroMove(10**30, 1)",
            "illegal_move",
            &["off the board"],
        ),
        ("input()", "panic", &["input() cannot be used"]),
        ("open('book.txt')", "panic", &["may not use files"]),
        (
            "import pandas",
            "panic",
            &["pandas is neither one of your files"],
        ),
        ("exit()", "crash", &["called exit(0)"]),
        (
            "self.all = [[n] for n in range(3_000_000)]",
            "crash",
            &["ran out of memory (the limit is 64 MiB)"],
        ),
        (
            "while time.process_time() < 20: pass",
            "timeout",
            &["in next_move"],
        ),
        ("time.sleep(20)", "timeout", &["in next_move"]),
        (
            "if True\n    pass",
            "load",
            &["does not compile", "line 10", "SyntaxError"],
        ),
        ("pass\n  pass", "load", &["IndentationError"]),
    ] {
        class.write("samOffense.py", offense(code));
        let time = if kind == "timeout" { "300ms" } else { "10s" };
        assert_forfeit(
            &class,
            &format!("--move-time {time} --memory 64MiB"),
            kind,
            words,
        );
    }
    for (source, kind, words) in [
        (
            offense("pass") + "secret_plan = oops\n",
            "load",
            "raised NameError while loading at samOffense.py:11",
        ),
        (
            offense("pass").replace("(Offense)", ""),
            "load",
            "no class in it derives from Offense",
        ),
        (
            offense("pass").replace("next_move", "nextMove"),
            "panic",
            "Mine needs a method next_move",
        ),
        (
            offense("pass").replace("self, board", "board"),
            "panic",
            "takes 2 positional arguments but 3",
        ),
        (
            offense("pass") + "class Other(Offense): pass\n",
            "panic",
            "Mine and Other could each play the Offense",
        ),
    ] {
        class.write("samOffense.py", source);
        assert_forfeit(&class, "", kind, &[words]);
        assert!(!class.run("play sam house").out.contains("secret_plan"));
    }
}

#[test]
#[ignore = "needs Python"]
fn nothing_passes_between_games_and_chance_repeats() {
    let class = Class::new();
    let code = "if Mine.calls == 1:
    things = {type('A', (), {'n': n})() for n in range(9)} | {Mine() for _ in range(3)}
    print('drew', random.random(), random.Random().random(), os.urandom(2), list({'a', 'b', 'c', (None, 1)}), hasattr(sys, 'seen'), [getattr(one, 'n', 0) for one in things])
    sys.seen = True";
    class.write("samOffense.py", offense(code));
    let drawn = |rounds: &str| {
        let mut play = class.command(&format!(
            "play sam house --seed 1 --steps 2 --jobs 1 {rounds}"
        ));
        // The first run finds the cache empty.
        printed(
            &Ran::of(play.env("MATCHBOX_CACHE", class.path("cache"))).ok(),
            "drew",
        )
    };
    let all = drawn("--rounds 3");
    assert!(
        all.len() == 3 && all[0] != all[1] && !all.concat().contains("True"),
        "{all:?}"
    );
    assert_eq!(drawn("--rounds 3"), all);
    // Objects with no hash of their own go by their addresses, which only the same command repeats.
    let start = |line: &String| line.split_once("False").unwrap().0.to_owned();
    assert_eq!(start(&drawn("--round 3")[0]), start(&all[2]));
}

#[test]
#[ignore = "needs Python"]
fn helpers_and_the_standard_library_work() {
    let class = Class::new();
    let code = "import dataclasses, fractions, heapq, json, re, statistics
from lib.util import half
import queue
Pair = dataclasses.make_dataclass('Pair', ['a'], order=True)
print('got', Pair(half(3)), statistics.mean([1, 2]), re.sub('a', 'é', json.dumps(queue.MINE)), 2.5 < time_left() < 3)";
    class
        .write(
            "samOffense.py",
            format!("\u{feff}{}", offense(code).replace('\n', "\r\n")),
        )
        .write(
            "lib/util.py",
            "from . import deeper\nhalf = lambda n: deeper.Fraction(n, 2)",
        )
        .write("lib/deeper.py", "from fractions import Fraction")
        .write("queue.py", "MINE = 'a'");
    for ran in [
        class.run("play sam house --steps 1"),
        class.run_portable("play sam house --steps 1"),
    ] {
        assert_eq!(
            printed(&ran, "step 1] got "),
            ["Pair(a=Fraction(3, 2)) 1.5 \"é\" True"],
            "{ran:?}"
        );
    }
}

#[test]
#[ignore = "needs Python"]
fn a_search_that_asks_for_its_time_stays_within_it() {
    let class = Class::new();
    class.write(
        "samOffense.py",
        offense("time.sleep(0.002)\nend = time_left() * 0.9\nwhile time_left() > end: pass"),
    );
    assert_eq!(
        *forfeits(&class.json("play sam house --steps 15 --forest jungle --game-time 500ms")),
        [] as [Value; 0]
    );
}

#[test]
#[ignore = "needs Python"]
fn no_interpreter_outlives_a_killed_host() {
    alike::no_child_outlives_a_killed_host("samOffense.py", &offense("time.sleep(20)"));
}

#[test]
#[ignore = "needs Python"]
fn a_missing_or_old_python_is_nobodys_forfeit() {
    let class = Class::new();
    class
        .write("samOffense.py", offense("pass"))
        .enrol("ann", "beavis");
    class.write(
        "old",
        r#"#!/bin/sh
echo '{"program": "/opt/python", "prefix": "/opt", "version": [3, 9], "numpy": null}'"#,
    );
    std::fs::set_permissions(class.path("old"), PermissionsExt::from_mode(0o755)).unwrap();
    for (python, words) in [
        ("./none", "there is no ./none that runs"),
        ("./old", "/opt/python is Python 3.9"),
    ] {
        for command in ["play sam house", "compete"] {
            Ran::of(class.command(command).env("MATCHBOX_PYTHON", python)).fails(1, words);
        }
    }
}

#[test]
#[ignore = "needs a second Python, with numpy"]
fn numpy_works_where_it_is_installed() {
    let class = Class::new();
    let code = "import numpy as np
square = np.ones((300, 300))
print('got', (square @ square)[0, 0], np.median(np.unique([3, 1, 2])), np.linalg.norm([3, 4]), np.random.rand(), np.random.default_rng().integers(9999), np.arange(2))
return PyroMove(np.int64(0), np.int8(1))";
    class.write("samOffense.py", offense(code));
    let play = || {
        Ran::of(
            class
                .command("play sam house --steps 1 --seed 1 --json")
                .env("MATCHBOX_PYTHON", other_python()),
        )
        .ok()
    };
    let first = play();
    assert_eq!(*forfeits(&first.json()), [] as [Value; 0]);
    assert_has(&first.err, "got 300.0 2.0 5.0 0.");
    assert_eq!(printed(&play(), "got"), printed(&first, "got"));
}

#[test]
#[ignore = "needs a second Python, with numpy"]
fn another_python_plays_again_unless_the_run_is_frozen() {
    alike::an_update_plays_again_unless_frozen("snake.py", "MATCHBOX_PYTHON", &other_python());
}

#[test]
#[ignore = "needs Python"]
fn a_courses_own_game_is_played_and_looked_ahead_in() {
    let class = Class::new();
    for game in ["connect-four", "liars-dice"] {
        let file = format!("{game}.game.rs");
        class.write(&file, example_game(game, &file));
    }
    class
        .run("new sam --language c --game liars-dice.game.rs")
        .fails(2, "only the built-in games");
    class
        .run("new sam --language python --game liars-dice.game.rs")
        .ok();
    class.run("check sam --game liars-dice").ok();
    // The starter draws its move as `house` does.
    assert_eq!(
        class.json("play sam house --game liars-dice --rounds 5")["summary"]["draws"],
        5
    );

    let searcher = "from matchbox import *
class Mine(Player):
    def next_move(self, view, moves, rng):
        print('sees', view['height'], view['columns'][0][:1] in ([], ['First'], ['Second']), moves[-1].numbers[0] < 7)
        start = Game.imagine(view, rng)
        me = start.turn()
        assert start.view(me) == view and start.moves() == moves
        def worth(move):
            game = start.copy()
            game.play(move)
            while game.turn() is not None:
                game.play(rng.choice(game.moves()))
            return game.score()[me] - game.score()[1 - me]
        return max(moves, key=lambda move: sum(worth(move) for _ in range(8)))";
    class.write("annPlayer.py", searcher);
    let play = "play ann house --game connect-four --rounds 6 --seed 1 --json";
    let ran = class.run(play).ok();
    assert_has(&ran.err, "sees 6 True True");
    assert!(
        ran.json()["summary"]["wins"][0].as_u64() >= Some(5),
        "{}",
        ran.out
    );
    assert_eq!(class.run_portable(play).ok().json(), ran.json());
    let starter = class.read("sam/samPlayer.py");
    class.write(
        "bobPlayer.py",
        starter.replace("rng.choice(moves)", "moves[0]"),
    );
    class.write(
        "cyPlayer.py",
        starter.replace("rng.choice(moves)", "moves[0]"),
    );
    class
        .run("compete --game liars-dice --rounds 1 --exclude ann")
        .ok();
    let audited = class.run("audit").ok().out;
    assert!(!audited.contains("not compared"), "{audited}");
    class.write(
        "samPlayer.py",
        searcher.replace("return max", "return 3 or max"),
    );
    let played = class.json("play ./samPlayer.py house --game connect-four");
    assert_has(
        &forfeits(&played)[0].to_string(),
        "chose 3, which is not a legal move.\\nThe legal moves were Column(0)",
    );
}
