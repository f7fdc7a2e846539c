//! `submissions.json`: lateness and teams belong to one game, and both releases' files open whole.

use crate::support::downloads::files_in;
use crate::support::{Class, assert_has, root};
use matchbox::inside::{Ledger, Role};

const FIRE: &[Role] = &[Role::Offense, Role::Defense];
const CRITTERS: &[Role] = &[
    Role::Bird,
    Role::Frog,
    Role::Mouse,
    Role::Turtle,
    Role::Wolf,
];

/// Each entry, with the people who get its grade, and whether it is late.
fn entries(class: &Class, roles: &[Role]) -> Vec<String> {
    let ledger = Ledger::read(&class.path("plugins"), roles).unwrap();
    let line = |(entry, receipt): (&String, &matchbox::inside::Receipt)| {
        let people = Vec::from_iter(ledger.people(entry).into_iter().map(|student| student.user));
        format!(
            "{entry}: {}{}",
            people.join(" "),
            if receipt.is_late() { " late" } else { "" }
        )
    };
    ledger.students.iter().map(line).collect()
}

#[test]
fn a_late_wolf_leaves_the_other_game_on_time() {
    for (ann, bo) in [("a_LATE_1_3_ann", "b_2_4_bo"), ("a_LATE_1_3_ann", "")] {
        let class = Class::new();
        class
            .write("fire/a_1_1_annOffense.rs", "a")
            .write("fire/b_2_2_boOffense.rs", "b")
            .run("import fire")
            .ok();
        // Her folder still holds what she handed in for the first game.
        class
            .write(&format!("critters/{ann}Wolf.rs"), "w")
            .write(&format!("critters/{ann}Offense.rs"), "a");
        if !bo.is_empty() {
            class
                .write(&format!("critters/{bo}Wolf.rs"), "w")
                .write(&format!("critters/{ann}Offense.rs"), "changed");
        }
        class.run("import critters").ok();
        assert_eq!(entries(&class, FIRE), ["ann: ann", "bo: bo"]);
        assert_eq!(entries(&class, CRITTERS)[0], "ann: ann late");
        assert_eq!(class.read("plugins/annOffense.rs"), "a");
    }
}

#[test]
fn each_game_has_its_own_teams() {
    let class = Class::new();
    for user in ["ann", "bo", "cy"] {
        class
            .write(&format!("fire/{user}Offense.rs"), user)
            .write(&format!("critters/{user}Wolf.rs"), user);
    }
    class
        .write("fire.csv", "team,username\nred,ann\nred,bo")
        .write("critters.csv", "team,username\nblue,bo\nblue,cy");
    class.run("import fire --teams fire.csv").ok();
    class.run("import critters").ok();
    assert_eq!(entries(&class, CRITTERS), ["ann: ann", "bo: bo", "cy: cy"]);
    class.run("import critters --teams critters.csv").ok();
    class.run("import fire").ok();
    assert_eq!(entries(&class, CRITTERS), ["ann: ann", "blue: bo cy"]);
    assert_eq!(entries(&class, FIRE), ["cy: cy", "red: ann bo"]);
    assert_eq!(class.read("plugins/cyOffense.rs"), "cy");
}

#[test]
fn each_game_has_its_own_deadline() {
    let class = Class::new();
    class
        .write("fire/F_ann_attempt_2026-03-02-10-00-00_Offense.rs", "a")
        .write("more/F_bo_attempt_2026-03-03-10-00-00_Offense.rs", "b")
        .write("critters/C_ann_attempt_2026-04-01-10-00-00_Wolf.rs", "w");
    class.run("import fire --due 2026-03-01").ok();
    class.run("import critters").ok();
    assert_eq!(entries(&class, FIRE), ["ann: ann late"]);
    assert_eq!(entries(&class, CRITTERS), ["ann: ann"]);
}

#[test]
fn the_ledgers_of_both_releases_open_whole() {
    for (release, fire, critters) in [
        (
            "414d521",
            &["ann: ann", "bo: bo late", "cy: cy"][..],
            &["ann: ann late"][..],
        ),
        ("9ffc5f6", &["cy: cy", "red: ann bo late"], &["cy: cy late"]),
    ] {
        let class = Class::new();
        for (name, bytes) in files_in(&root().join("tests/data/ledgers").join(release)) {
            class.write(&format!("plugins/{name}"), bytes);
        }
        let read = || [FIRE, CRITTERS].map(|roles| entries(&class, roles));
        assert_eq!(read(), [fire, critters]);
        let before: serde_json::Value =
            serde_json::from_str(&class.read("plugins/submissions.json")).unwrap();

        // An import writes it anew. Uploader 13 was said to be cy, which still holds.
        class
            .write("in/cedarcy_13_9_Defense.rs", "new")
            .run("import in")
            .ok();
        assert_has(&class.read("plugins/submissions.json"), "\"version\": 1");
        assert_eq!(class.read("plugins/cyDefense.rs"), "new");
        assert_eq!(read(), [fire, critters]);
        let after: serde_json::Value =
            serde_json::from_str(&class.read("plugins/submissions.json")).unwrap();
        for field in ["teams", "unusable"] {
            assert_eq!(after[field], before[field]);
        }
        for (user, receipt) in before["students"].as_object().unwrap() {
            assert_eq!(
                after["students"][user]["roles"]["Offense"],
                receipt["roles"]["Offense"]
            );
            assert_eq!(after["students"][user]["uploader"], receipt["uploader"]);
        }
    }
}
