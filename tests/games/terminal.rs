//! `--watch` and `me`, in a real terminal: a tmux server of each test's own.

use crate::games::records::fire_games;
use crate::support::{Class, Ran, assert_has, fixture, scratch};
use matchbox::inside::fire::Act;
use std::process::Command;
use std::time::{Duration, Instant};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal<'a>(&'a Class);

impl<'a> Terminal<'a> {
    /// Runs `host` at 80×24, under a shell that afterwards reports on the terminal's settings.
    fn run(class: &'a Class, variables: &str, arguments: &str) -> Self {
        let script = format!(
            "before=$(stty -g)\n\
             env -u NO_COLOR {variables} MATCHBOX_CACHE='{}' sh -c 'echo $$ >pid; exec \"$@\"' - '{}' {arguments}\n\
             echo status $?; [ $before = $(stty -g) ] && echo settings restored; read line",
            scratch().join("cache").display(),
            env!("CARGO_BIN_EXE_host"),
        );
        let terminal = Self(class.write("run.sh", script));
        terminal.tmux("new-session -d -x 80 -y 24 sh run.sh");
        terminal
    }

    fn command(&self, arguments: &str) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"])
            .arg(self.0.path("tmux"));
        tmux.args(arguments.split(' ')).current_dir(self.0.path(""));
        tmux
    }

    fn tmux(&self, arguments: &str) -> String {
        Ran::of(&mut self.command(arguments)).ok().out
    }

    /// Presses these keys, and returns the screen once it shows the words.
    #[track_caller]
    fn press(&self, keys: &str, words: &str) -> String {
        self.tmux(&format!("send-keys {keys}"));
        self.wait(words)
    }

    #[track_caller]
    fn wait(&self, words: &str) -> String {
        let began = Instant::now();
        while !self.tmux("capture-pane -p").contains(words) && began.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(20));
        }
        let screen = self.tmux("capture-pane -p");
        assert_has(&screen, words);
        screen
    }

    fn has_colour(&self) -> bool {
        self.tmux("capture-pane -p -e").contains("8;5;")
    }

    #[track_caller]
    fn ends_restored(&self, status: i32) {
        assert_has(&self.wait("settings restored"), &format!("status {status}"));
        assert_eq!(
            self.tmux("display -p #{alternate_on}#{cursor_flag}"),
            "01\n"
        );
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        let _ = self.command("kill-server").output();
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_game_can_be_stepped_with_its_output_and_forfeit_beside_it() {
    let class = Class::new();
    class.add("mallory.so", &fixture("markup"));
    let terminal = Terminal::run(&class, "", "play mallory house --seed 1 --watch");
    terminal.wait("Step 3 of 3  ended");
    terminal.wait("mallory (Offense) forfeits at");
    assert!(terminal.has_colour());
    terminal.press("Home Right", "\\u{1b}[2Jfirst words");
    let screen = terminal.press("Right", "Step 2 of 3  paused");
    assert!(screen.contains("said </script>") && !screen.contains("first words"));
    terminal.press("Left + +", "Step 1 of 3  paused     4×");
    terminal.press("n End", "house wins the match-up");
    terminal.wait("►");
    terminal.press("q", "Seed 1.");
    terminal.ends_restored(0);
}

#[test]
#[ignore = "needs tmux"]
fn it_follows_resizing_and_honours_no_color() {
    let class = Class::new();
    let terminal = Terminal::run(
        &class,
        "NO_COLOR=1",
        "play house house --seed 1 --forest jungle --watch",
    );
    terminal.wait("Game 1 of 2");
    terminal.press("Home", "Burned 0 of 64");
    assert!(!terminal.has_colour());
    terminal.tmux("resize-window -x 120 -y 40");
    terminal.wait("▟███▙");
    terminal.tmux("resize-window -x 40 -y 10");
    terminal.wait("at least 50×14");
    terminal.tmux("resize-window -x 50 -y 14");
    terminal.wait("▟█▙▟█▙");
    terminal.tmux("resize-window -x 80 -y 24");
    terminal.press("C-c", "status");
    terminal.ends_restored(0);
}

#[test]
#[ignore = "needs tmux"]
fn a_world_is_scaled_or_scrolled_and_a_signal_restores_the_terminal() {
    let class = Class::new();
    class.add("malloryWolf.so", &fixture("markup"));
    let money = &class.json("critters mallory --seed 1 --steps 50")["species"][4]["money"];
    let terminal = Terminal::run(
        &class,
        "",
        "critters mallory --seed 1 --steps 50 --watch --json >out",
    );
    terminal.wait("scaled to fit");
    terminal.press("Home Right", "mallory (Wolf) printed");
    terminal.press("End", &format!("${money}"));
    terminal.press("z d w", "full size, from (10,45)");
    Ran::of(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill {}", class.read("pid"))),
    )
    .ok();
    terminal.ends_restored(143);
    assert!(class.read("out").starts_with('{') && !class.read("out").contains('\x1b'));
}

#[test]
#[ignore = "needs tmux"]
fn a_world_owns_up_to_dropped_output_and_a_forfeit_and_names_its_winner() {
    let class = Class::new();
    class.add("annWolf.so", &crate::games::replay_page::talker());
    let world = "critters ann --width 6 --height 6 --count 2 --steps 21 --seed 7 --watch";
    let terminal = Terminal::run(&class, "", world);
    let screen = terminal.press("End", "wins, with $");
    assert!(screen.contains("forfeit $0") && screen.contains("It scores 0, and the house"));
    terminal.press("Home NPage", "output was dropped here");
}

#[test]
#[ignore = "needs tmux"]
fn a_person_plays_both_roles_with_no_clock_and_no_forfeit() {
    let class = Class::new();
    class.enrol("beavis", "beavis");
    let arguments =
        "play me beavis --seed 1 --forest garden --steps 2 --move-time 200ms --record r";
    let terminal = Terminal::run(&class, "", arguments);
    terminal.wait("Pyromaniac on (0,0)");
    terminal.press("Up", "to (0,-1), but that is off");
    terminal.press("Space", "You tried to ignite (0,0)");
    terminal.press("x", "That key does nothing");
    std::thread::sleep(Duration::from_millis(600));
    terminal.press("Right", "Pyromaniac on (1,0)");
    terminal.press("s", "Press Enter");
    terminal.press("Enter", "Fighter 1 on (6,7)");
    terminal.press("Right", "A plugin would forfeit");
    terminal.press("Up Left . .", "The match-up is a draw");
    terminal.press("Enter", "Recorded in r");
    terminal.ends_restored(0);
    let games = fire_games(&class.read("r"));
    assert!(games.iter().all(|played| played.game.forfeits.is_empty()));
    let [attack, defence] = [0, 1].map(|game| Act::spell(&games[game].game.moves));
    assert_eq!(
        [&attack[..1], &attack[3..4], &defence[1..3], &defence[4..]],
        ["E", "S", "NW", ".."]
    );
}

#[test]
#[ignore = "needs tmux"]
fn two_people_can_share_the_keyboard_and_leaving_keeps_the_finished_game() {
    let class = Class::new();
    let terminal = Terminal::run(
        &class,
        "",
        "play me me --seed 1 --forest jungle --steps 1 --record r",
    );
    terminal.wait("Pyromaniac on (0,0)");
    terminal.press("Space Up Space", "Press Enter");
    terminal.press("Enter", "your move");
    terminal.press("q", "Recorded in r");
    terminal.ends_restored(0);
    let games = fire_games(&class.read("r"));
    assert_eq!(
        (games.len(), Act::spell(&games[0].game.moves).as_str()),
        (1, "*N*")
    );
}

#[test]
#[ignore = "needs tmux"]
fn a_slow_game_is_shown_as_it_is_played_and_can_be_left_in_mid_move() {
    let class = Class::new();
    let stuck = fixture("markup").replace(
        "_ => panic!(\"{MARKUP} by mallory\")",
        "_ => std::thread::sleep(std::time::Duration::from_secs(100))",
    );
    class.add("mallory.so", &stuck);
    let terminal = Terminal::run(&class, "", "play mallory house --watch --move-time none");
    terminal.wait("Step 3: mallory is thinking");
    terminal.press("C-c", "You left before the end");
    terminal.ends_restored(0);
}

#[test]
#[ignore = "needs tmux"]
fn a_person_plays_a_courses_own_game_and_sees_only_their_own_hand() {
    let class = crate::games::own_game::course("liars-dice", &[]);
    let arguments = "play me house-medium --seed 1 --set dice=1 --record r";
    let terminal = Terminal::run(&class, "", arguments);
    let screen = terminal.wait("> Raise(Bid { count: 1, face: 1 })");
    assert!(
        screen.contains('?') && screen.contains("(1 of 12)"),
        "{screen}"
    );
    terminal.press("Up", "> Raise(Bid { count: 2, face: 6 })");
    terminal.press("Enter", "Press Enter");
    terminal.press("Enter", "> Call");
    terminal.press("Enter", "the match-up");
    terminal.press("Enter", "Recorded in r");
    terminal.ends_restored(0);
    drop(terminal);
    let moves = &class.json("replay r")["rounds"][0]["games"][0]["moves"];
    assert_eq!(
        *moves,
        serde_json::json!(["Raise(Bid { count: 2, face: 6 })", "Call"])
    );
    let terminal = Terminal::run(&class, "", "replay r --watch");
    assert!(terminal.press("Home", "As me sees it").contains('?'));
    assert!(
        !terminal
            .press("v v", "As a spectator sees it")
            .contains('?')
    );
    terminal.press("End", "house-medium plays Call");
}

#[test]
#[ignore = "needs tmux"]
fn a_person_never_meets_a_deal_twice() {
    let class = crate::games::own_game::course("liars-dice", &[]);
    let terminal = Terminal::run(
        &class,
        "",
        "play me me --seed 1 --set dice=1 --rounds 3 --record r",
    );
    // Each game is one bid and one call.
    for _ in 0..6 {
        terminal.wait("Step 1: your move");
        terminal.press("Enter", "Step 2: your move");
        terminal.press("Enter", "Press Enter");
        terminal.tmux("send-keys Enter");
    }
    terminal.wait("Recorded in r");
    let record: serde_json::Value = serde_json::from_str(&class.read("r")).unwrap();
    let deal = |game: usize| &record["games"][game]["frames"][0]["cells"];
    assert_ne!([0, 2, 4].map(deal), [1, 3, 5].map(deal));
    let replayed = class.json("replay r");
    assert_eq!(replayed["rounds"].as_array().unwrap().len(), 3);
    assert_eq!(replayed["refereed"], true);
}
