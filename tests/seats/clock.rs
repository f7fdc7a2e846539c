//! A move is charged what it computed or slept, and nothing else.

use crate::seats::misbehaviour::{assert_forfeit, forfeits};
use crate::support::processes::{descendants, eventually, load, signal, started};
use crate::support::{Class, assert_has, rogue};
use std::time::Duration;

#[test]
fn on_a_busy_machine_sixty_percent_never_forfeits_and_a_hundred_and_ten_always_does() {
    let class = Class::new();
    for (name, code) in [
        ("thrifty", "compute(120);"),
        ("spinner", "compute(220);"),
        ("sleeper", "nap(220);"),
        ("both", "compute(110); nap(110);"),
    ] {
        class.add(&format!("{name}.so"), &rogue(&[("in a move", code)]));
    }
    class.add("twins.so", &rogue(&[("a fighter's move", "compute(16);")]));
    let _load = load();
    // Fighter 2 may be thinking before the host has read fighter 1's answer.
    let twins = class.json("play twins house --steps 5 --move-time 20ms");
    assert!(forfeits(&twins).is_empty(), "{twins}");
    for (name, expected) in [("thrifty", 0), ("spinner", 4), ("sleeper", 4), ("both", 4)] {
        let document = class
            .json(&format!(
                "play {name} house --steps 1 --rounds 2 --move-time 200ms"
            ))
            .to_string();
        assert_eq!(
            document.matches("\"timeout\"").count(),
            expected,
            "{document}"
        );
        assert!(
            !document.contains("fighter 2"),
            "fighter 1 is the first to be late: {document}"
        );
    }
}

/// A course's own game and its house players are timed in the same way.
#[test]
fn on_a_busy_machine_a_call_inside_the_host_is_charged_only_its_own_time() {
    let class = Class::new();
    let players = [("thrifty", "compute(120);", 0), ("sleeper", "nap(400);", 1)];
    for (name, code, _) in players {
        class.add(&format!("{name}.so"), &rogue(&[("in a move", code)]));
    }
    let _load = load();
    for (name, _, expected) in players {
        let play = format!("play {name} house --steps 1 --move-time 200ms --isolation thread");
        assert_eq!(forfeits(&class.json(&play)).len(), expected, "{name}");
    }
}

#[test]
fn on_a_busy_machine_a_sleep_is_charged_what_it_lasted() {
    let class = Class::new();
    // Fighter 2's call follows a quick one unasked, so it begins before the host knows of it.
    for (role, call) in [("Offense", 3), ("Defense", 4)] {
        let code = format!("if self.calls == {call} {{ nap(60); }}");
        class.add(&format!("ann{role}.so"), &rogue(&[("in a move", &code)]));
    }
    let _load = load();
    class.json("play ann ann --steps 4 --rounds 10 --forest jungle --seed 3 --record games.json");
    let record: serde_json::Value = serde_json::from_str(&class.read("games.json")).unwrap();
    let games = record["games"].as_array().unwrap();
    for side in 0..2 {
        let charge = |game: &serde_json::Value| game["conduct"][side]["slowest_us"].as_u64();
        let charges = Vec::from_iter(games.iter().filter_map(charge));
        let exact = charges.iter().filter(|&us| (55_000..65_000).contains(us));
        // A hypervisor may take the core at the moment of waking, which no counter shows.
        assert!(exact.count() >= 19 && charges.len() == 20, "{charges:?}");
    }
}

#[test]
fn each_fighter_is_charged_its_own_time_when_the_host_is_slow_to_read_the_first_answer() {
    let class = Class::new();
    let think = "println!(\"thinking\"); compute(300);";
    class.add("annDefense.so", &rogue(&[("a fighter's move", think)]));
    let play = "play house ann --steps 1 --record game.json";
    let mut host = started(&mut class.command(play), "thinking");
    // As on a contended core: fighter 1 is kept waiting, and then the host is, long enough for
    // fighter 2 to have thought as well.
    signal(host.0.id(), libc::SIGSTOP);
    let children = descendants(host.0.id());
    for (sent, millis) in [(libc::SIGSTOP, 400), (libc::SIGCONT, 1500)] {
        children.iter().for_each(|child| signal(child.0, sent));
        std::thread::sleep(Duration::from_millis(millis));
    }
    signal(host.0.id(), libc::SIGCONT);
    assert!(host.0.wait().unwrap().success());
    let record: serde_json::Value = serde_json::from_str(&class.read("game.json")).unwrap();
    let slowest = record["games"][0]["conduct"][1]["slowest_us"]
        .as_u64()
        .unwrap();
    assert!((290_000..450_000).contains(&slowest), "{slowest} µs");
}

#[test]
fn a_suspended_run_costs_a_plugin_nothing() {
    let class = Class::new();
    class.add(
        "annOffense.so",
        &rogue(&[(
            "in a move",
            "println!(\"thinking\"); for _ in 0..20 { nap(10); }",
        )]),
    );
    for portable in ["0", "1"] {
        let mut host = started(
            class
                .command("play ann house --steps 1 --move-time 1s --json")
                .env("MATCHBOX_PORTABLE", portable),
            "thinking",
        );
        signal(host.0.id(), libc::SIGSTOP);
        let children = descendants(host.0.id());
        children
            .iter()
            .for_each(|child| signal(child.0, libc::SIGSTOP));
        std::thread::sleep(Duration::from_millis(1500));
        children
            .iter()
            .for_each(|child| signal(child.0, libc::SIGCONT));
        signal(host.0.id(), libc::SIGCONT);
        let document = serde_json::from_reader(host.0.stdout.take().unwrap()).unwrap();
        assert!(forfeits(&document).is_empty(), "{document}");
    }
}

#[test]
fn a_plugin_that_answers_early_and_computes_on_is_paused_during_its_opponents_turn() {
    let class = Class::new();
    // It forges a pass in the mailbox, and then keeps the core.
    let forge = format!(
        "{} unsafe {{ let words = mailbox as *mut u32; let slot = mailbox.add(104 + 1040); slot.write_bytes(0, 32); *slot = 21; *slot.add(16) = 1; \
         words.add(1).write_volatile(4); syscall({}, words.add(1), 1, 1); }} spin();",
        crate::seats::confinement::find_mailbox(),
        libc::SYS_futex
    );
    class
        .add("slyOffense.so", &rogue(&[("in a move", &forge)]))
        .add(
            "annDefense.so",
            &rogue(&[("in a move", "println!(\"my turn\"); nap(400);")]),
        );
    let mut host = started(
        &mut class.command("play sly ann --steps 2 --move-time 1s --json"),
        "my turn",
    );
    eventually(|| descendants(host.0.id()).iter().any(|child| child.1 == 'T'));
    assert_forfeit(
        &serde_json::from_reader(host.0.stdout.take().unwrap()).unwrap(),
        "offense",
        "timeout",
        2,
        "took longer",
    );
}

#[test]
fn many_short_calls_add_up_against_the_games_total() {
    let class = Class::new();
    for (name, code) in [("spinner", "compute(2);"), ("sleeper", "nap(2);")] {
        class.add(&format!("{name}Offense.so"), &rogue(&[("in a move", code)]));
        let play = format!("play {name} house --forest jungle --seed 3");
        let document = class.json(&format!("{play} --game-time 20ms"));
        let step = forfeits(&document)[0]["step"].as_u64().unwrap() as u32;
        assert_forfeit(&document, "offense", "timeout", step, "its total of 20 ms");
        assert!(step <= 14, "{document}");
        assert!(forfeits(&class.json(&play)).is_empty());
    }
}

#[test]
fn computing_while_loading_is_reported_and_counts_against_the_games_total() {
    let class = Class::new();
    class.add("ann.so", &rogue(&[("while loading", "compute(120);")]));
    let play = "play ann house --steps 2 --move-time 100ms";
    let said = class.run(&format!("{play} --rounds 2")).ok().out;
    assert_has(&said, "to load, which counts towards --game-time");
    assert!(forfeits(&class.json(play)).is_empty());
    let document = class.json(&format!("{play} --game-time 100ms"));
    assert_forfeit(
        &document,
        "offense",
        "timeout",
        0,
        "while its library loaded",
    );

    class.json("compete --with house --steps 2");
    let slowest = &class.json("show ann")["slowest"][0];
    assert_eq!(slowest["loading"], true);
    assert!(slowest["microseconds"].as_u64().unwrap() >= 100_000);
    assert_has(&class.run("show ann").ok().out, "  loading  ");
}
