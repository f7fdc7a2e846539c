//! In a course's own game, a student's fault is a forfeit and the game's fault never is.

use crate::games::own_game::{LEFTMOST, course, player};
use crate::support::{Class, assert_has, changed, example_game, printed_command};
use serde_json::json;

#[test]
fn each_fault_of_a_player_is_a_forfeit_with_the_picture_and_a_command() {
    let class = course("connect-four", &[]);
    // It writes an answer for a move that there is not into its mailbox, as the third of its replies.
    let forge = format!(
        "unsafe extern \"C\" {{ fn syscall(number: i64, ...) -> i64; }} {} unsafe {{ let words = mailbox as *mut u32; let slot = mailbox.add(104); \
         slot.write_bytes(0, 32); *slot = 21; *slot.add(16) = 1; *slot.add(17) = 99; words.add(1).write_volatile(3); syscall({}, words.add(1), 1, 1); }} \
         std::thread::sleep(std::time::Duration::from_secs(20)); Column(0)",
        crate::seats::confinement::find_mailbox(),
        libc::SYS_futex
    );
    for (name, code, kind, words) in [
        (
            "wide",
            "Column(usize::MAX)",
            "illegal_move",
            "The legal moves were Column(0), Column(1)",
        ),
        (
            "forger",
            &forge,
            "illegal_move",
            "a move that the game does not list",
        ),
        (
            "boom",
            "game.wins(Side::First, Column(9)); Column(0)",
            "panic",
            "connect-four.game.rs:",
        ),
        (
            "slow",
            "std::thread::sleep(std::time::Duration::from_secs(20)); Column(0)",
            "timeout",
            "in next_move",
        ),
        (
            "nosy",
            "std::fs::read(\"connect-four.game.rs\").unwrap(); Column(0)",
            "panic",
            "tried to use a file",
        ),
    ] {
        class.write(&format!("{name}Player.rs"), player(code));
        let text = class
            .run(&format!("play {name} house --move-time 300ms"))
            .ok()
            .out;
        assert_has(&text, words);
        assert_has(&text, "0 1 2 3 4 5 6");
        let round = &class.json(printed_command(&text, "play it again"))["rounds"][0];
        let forfeit = &round["games"][0]["forfeits"][0];
        assert_eq!(
            [&forfeit["kind"], &forfeit["side"], &round["winner"]],
            [kind, "first", "house"]
        );
        assert_eq!(forfeit["step"], 1);
    }
}

#[test]
fn a_library_for_another_game_or_version_is_refused_by_name() {
    let (class, other) = (
        course("connect-four", &["stale"]),
        course("liars-dice", &["ann"]),
    );
    class.write(
        "strayPlayer.so",
        std::fs::read(other.path("annPlayer.so")).unwrap(),
    );
    let said = |name: &str| class.run(&format!("play {name} house")).ok().out;
    assert_has(
        &said("stray"),
        "built for the game liars-dice, and not for connect-four",
    );
    assert!(!said("stale").contains("forfeit"));
    let source = class.read("connect-four.game.rs");
    class.write("connect-four.game.rs", source + "// another version");
    assert_has(&said("stale"), "built for another version of connect-four");
}

/// Connect Four, with a setting that chooses among several mistakes.
fn faulty() -> Class {
    let mut source = example_game("connect-four", "connect-four.game.rs");
    for (from, to) in [
        ("    pub height: usize,", "    pub height: usize, pub flaw: u32, pub extra: Vec<u8>,"),
        ("Setting::new(\"width\"", "Setting::new(\"flaw\", 0, 0..=10), Setting::new(\"width\""),
        ("            winner: None,", "winner: None, flaw: settings.get(\"flaw\"), extra: Vec::new(),"),
        (
            "        let side = self.to_move;",
            "let side = self.to_move; println!(\"the game speaks\"); match self.flaw {
                1 => panic!(\"a \\u{1b}[31m slip\"),
                2 => std::thread::sleep(std::time::Duration::from_secs(40)),
                3 => return,
                4 => self.extra = vec![0; 70_000],
                5 => self.extra = format!(\"{:?}\", std::time::Instant::now()).into_bytes(),
                6 if column.0 == 6 && self.columns.iter().all(Vec::is_empty) => panic!(\"a rare slip\"),
                9 if column.0 == 150 => panic!(\"a slip that chance does not find\"),
                _ => {} } let column = Column(column.0 % self.columns.len());",
        ),
        ("let has_room = |&x: &usize| view", "if view.flaw == 9 && view.columns.iter().all(Vec::is_empty) { return (0..200).map(Column).collect(); }
            let has_room = |&x: &usize| view.flaw != 7 && view"),
        ("house: Random }", "house: Random, medium: Wild }
            #[derive(Default)] pub struct Wild;
            impl Player<ConnectFour> for Wild {
                fn next_move(&mut self, view: &ConnectFour, _: &mut GameRng) -> Column {
                    if view.flaw == 8 { Column(77) } else { ConnectFour::moves(view)[0] }
                }
            }"),
        ("Some(view.clone())", "None"),
        ("        for (x, discs) in", "picture.caption(\"<b>\\u{1b}[2J</script>\"); if self.height == 5 { picture.put(9, 0, '\\u{1b}', Colour::Red); } for (x, discs) in"),
    ] {
        source = changed(&source, from, to);
    }
    let class = Class::new();
    class
        .write("connect-four.game.rs", source)
        .write("annPlayer.rs", player(LEFTMOST));
    class
}

#[test]
fn a_games_fault_stops_the_run_with_its_method_and_seed_and_nothing_is_stored() {
    let class = faulty();
    for (flaw, words) in [
        (
            1,
            "connect-four.game.rs panicked in play at connect-four.game.rs:",
        ),
        (2, "took longer than the limit of 10 s in play"),
        (3, "has not ended after 10000 moves"),
        (4, "a view that is larger than the limit of 64 KiB"),
        (7, "no legal move in moves"),
        (8, "has a house-medium that chose Column(77)"),
    ] {
        let ran = class
            .run(&format!("compete --with house-medium --set flaw={flaw}"))
            .fails(1, words)
            .fails(1, " of seed ")
            .fails(1, "nobody forfeits");
        assert!(!ran.err.contains('\u{1b}'), "{}", ran.err);
        assert_eq!(class.json("show")["forfeits"], json!([]));
    }
}

#[test]
fn checking_the_game_itself_finds_each_kind_of_fault() {
    let class = faulty();
    assert_eq!(class.json("check --game connect-four")["passed"], true);
    for (flaw, failed) in [
        (3, "random play ends"),
        (6, "random play ends"),
        (5, "the same seed repeats"),
        (9, "every listed move is accepted"),
        (8, "the house never forfeits"),
    ] {
        let ran = class.run(&format!(
            "check --game connect-four --seed 1 --set flaw={flaw}"
        ));
        assert_eq!(ran.status, Some(1));
        assert_has(&ran.out, &format!("FAIL  {failed}"));
    }
    let ran = class.run("check --game connect-four --set flaw=1");
    assert_eq!(class.run(printed_command(&ran.out, "test it")).out, ran.out);
    Class::new().run("check").fails(2, "give your username");
}

#[test]
fn a_games_text_stays_text_and_its_printing_stays_out_of_the_results() {
    let class = faulty();
    let ran = class
        .run("play ann house --set height=5 --html page.html")
        .ok();
    assert_has(&ran.out, "<b>\\u{1b}[2J");
    assert!(!ran.out.contains('\u{1b}') && !ran.out.contains("the game speaks"));
    assert!(!class.read("page.html").contains("[2J</script>"));
}

#[test]
fn a_game_that_does_not_compile_is_the_hosts_failure_with_its_line() {
    let class = course("connect-four", &["ann", "bob"]);
    let source = class.read("connect-four.game.rs");
    class.write(
        "connect-four.game.rs",
        changed(&source, "side.other();", "side.oter();"),
    );
    class
        .run("compete")
        .fails(1, "connect-four.game.rs does not compile")
        .fails(1, "--> connect-four.game.rs:");
    class.write(
        "connect-four.game.rs",
        changed(&source, "export_game!", "// export"),
    );
    class.run("compete").fails(1, "has no export_game!");
    class.write(
        "connect-four.game.rs",
        source + "struct Card; pub struct Hand(pub Card);",
    );
    class.run("compete").fails(1, "`Card` is more private than");
    assert!(!class.path("results").exists());
}
