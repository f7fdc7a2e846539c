//! A class in pairs, from each system's download to its gradebook, and teams that change.

use crate::support::downloads::{Files, file, files_in, zip};
use crate::support::{Class, assert_has, example, library};
use matchbox::inside::Role;
use serde_json::{Value, json};

/// Login, name and team. The Red Foxes hand in both roles, the Blue Jays one, and the Owls nothing.
const CLASS: [(&str, &str, &str); 6] = [
    ("ann", "Ann Ash", "Red Foxes"),
    ("bo", "Bo Birch", "Red Foxes"),
    ("cy", "Cy Cedar", "Blue Jays"),
    ("di", "Di Date", "Blue Jays"),
    ("ed", "Ed Elm", "Owls"),
    ("fay", "Fay Fir", "Owls"),
];

/// A table with a row for each student. `#` is their number, from 1.
fn table(header: &str, row: &str) -> String {
    let line = |(at, (login, name, team)): (usize, &(&str, &str, &str))| {
        let row = row
            .replace("{#}", &(at + 1).to_string())
            .replace("{login}", login);
        row.replace("{name}", name).replace("{team}", team) + "\n"
    };
    format!(
        "{header}\n{}",
        String::from_iter(CLASS.iter().enumerate().map(line))
    )
}

fn canvas_export() -> String {
    table(
        "Student,ID,SIS Login ID,Section,Fire (501)\nPoints Possible,,,,20.00",
        "{name},10{#},{login},A,",
    )
}

/// The two teams' files, after these prefixes.
fn handed(red: &str, blue: &str) -> Files {
    let built =
        |role: Role| std::fs::read(library(&example(&format!("beavis{role}")), role)).unwrap();
    vec![
        file(format!("{red}Offense.so"), built(Role::Offense)),
        file(format!("{red}Defense.so"), built(Role::Defense)),
        file(format!("{blue}Offense.so"), built(Role::Offense)),
    ]
}

/// Runs the three commands, and checks that each member has their team's grade in the upload.
fn teach(class: &Class, files: Files, import: &str, column: &str) -> Value {
    class.write("d.zip", zip(files));
    let imported = class.json(&format!("import d.zip {import}"));
    assert!(!imported.to_string().contains("unknown"), "{imported}");
    let competed = class.json("compete --seed 1 --steps 2");
    assert_eq!(competed["games_played"], 2);
    let graded = class.json(&format!(
        "grade --weights correctness=1 --gradebook export.csv --column {column}"
    ));
    let upload = class
        .read("grades/upload.csv")
        .replace("@example.edu", "")
        .replace(['#', '"'], "");
    let grade = |(login, ..): (&str, _, _)| {
        let row = upload
            .lines()
            .find(|row| row.split(',').any(|cell| cell == login))?;
        row.split(',').find(|cell| cell.ends_with(".00"))
    };
    let (full, half) = (Some("20.00"), Some("10.00"));
    assert_eq!(
        CLASS.map(grade),
        [full, full, half, half, None, None],
        "{upload}"
    );
    assert_eq!(
        graded["gradebook"]["without_submission"],
        json!(["ed", "fay"])
    );
    graded
}

#[test]
fn canvas_and_the_members_are_named_unless_anonymous() {
    let class = Class::new();
    class.write("export.csv", canvas_export()).write(
        "groups.csv",
        table(
            "name,canvas_user_id,user_id,login_id,sections,group_name",
            "{name},10{#},,{login},A,{team}",
        ),
    );
    let files = handed("redfoxes_102_1_", "bluejays_LATE_103_2_");
    let graded = teach(
        &class,
        files,
        "--roster export.csv --teams groups.csv",
        "Fire",
    );
    let student =
        |at: usize| ["user", "team", "late"].map(|field| graded["students"][at][field].clone());
    assert_eq!(student(0), [json!("ann"), json!("red-foxes"), json!(false)]);
    assert_eq!(student(3), [json!("di"), json!("blue-jays"), json!(true)]);
    assert_has(
        &class.read("grades/feedback/di.txt"),
        "blue-jays: cy and di",
    );
    assert_has(&class.run("show di").ok().out, "cy and di");
    assert_eq!(
        class.json("show red-foxes")["members"],
        json!(["ann", "bo"])
    );

    let site = || -> String {
        let files = files_in(&class.path("results")).into_iter();
        let published = files.filter(|file| file.0.starts_with("site/"));
        published
            .map(|file| String::from_utf8_lossy(&file.1).into_owned())
            .collect()
    };
    assert!(!site().contains("cy and di") && !site().contains("blue-jays"));
    class.run("compete --anonymous=false").ok();
    assert_has(&site(), "cy and di");

    // A member's own mark comes before the team's.
    class.write("marks.csv", "user,style/10\nRed Foxes,6\nann,9\nbo,\ncy,4");
    let graded = class.json("grade --forget gradebook,roster --marks marks.csv --weights style=1");
    let grades = Vec::from_iter(
        graded["students"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["grade"].as_f64()),
    );
    assert_eq!(grades, [Some(90.0), Some(60.0), Some(40.0), None]);
}

#[test]
fn moodle_in_any_language() {
    for (header, word, column) in [
        (
            "Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (grade)",
            "Participant ",
            "Grade",
        ),
        (
            "Tunniste,Koko nimi,Sähköposti,Ryhmä,Arvosana,Enintään,Muokattu",
            "Osallistuja ",
            "Arvosana",
        ),
    ] {
        let class = Class::new();
        let row = format!("{word}{{#}},{{name}},{{login}}@example.edu,{{team}},,20.00,-");
        class.write("export.csv", table(header, &row));
        // Each group's number is that of a participant in the other.
        let files = handed(
            "Red Foxes_3_assignsubmission_file/",
            "Blue Jays_1_assignsubmission_file_",
        );
        teach(&class, files, "--roster export.csv", column);
    }
}

#[test]
fn blackboard() {
    let class = Class::new();
    class
        .write(
            "export.csv",
            table("Username,Fire [Total Pts: 20 Score] |7", "{login},"),
        )
        .write("teams.csv", table("username;team", "{login};{team}"));
    let attempt = |team| format!("HW_1_{team}_attempt_2026-03-01-10-00-00_");
    teach(
        &class,
        handed(&attempt("Red Foxes"), &attempt("Blue Jays")),
        "--teams teams.csv",
        "Fire",
    );
}

#[test]
fn brightspace() {
    let class = Class::new();
    let header = "Username,Name,Project pairs,Fire Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator";
    class.write("export.csv", table(header, "#{login},{name},{team},,#"));
    let mut files = handed(
        "7-9 - Red Foxes - Bo Birch - Mar 1, 2026 105 PM/",
        "8-9 - Blue Jays - Mar 1, 2026 905 AM - ",
    );
    files.push(file(
        "7-9 - Red Foxes - Ann Ash - Mar 1, 2026 1205 PM/Offense.rs",
        "an earlier draft",
    ));
    teach(&class, files, "--roster export.csv", "Fire");
}

#[test]
fn gradescope() {
    let class = Class::new();
    class.write("export.csv", canvas_export());
    let submission = |(number, pair): (usize, &[(&str, &str, &str)])| {
        let each = pair.iter().map(|(login, name, _)| {
            format!("  - :name: {name}\n    :email: {login}@example.edu\n")
        });
        format!(
            "submission_{number}:\n  :submitters:\n{}",
            String::from_iter(each)
        )
    };
    let mut files = handed("export/submission_0/", "export/submission_1/");
    files.push(file(
        "export/submission_metadata.yml",
        String::from_iter(CLASS[..4].chunks(2).enumerate().map(submission)),
    ));
    assert_eq!(
        teach(&class, files, "", "Fire")["students"][0]["team"],
        "ann-bo"
    );
}

#[test]
fn github_classroom() {
    let class = Class::new();
    let roster = table(
        "identifier,github_username,github_id,name,group_name",
        "{login}@example.edu,gh{#},{#},,{team}",
    );
    class
        .write("export.csv", canvas_export())
        .write("roster.csv", roster);
    teach(
        &class,
        handed("forest-fire-red-foxes/", "forest-fire-blue-jays/src/"),
        "--roster roster.csv",
        "Fire",
    );
}

fn in_plugins(class: &Class) -> Vec<String> {
    let names = files_in(&class.path("plugins"))
        .into_iter()
        .map(|file| file.0);
    names
        .filter(|name| name.ends_with(".rs") && !name.contains('/'))
        .collect()
}

#[test]
fn a_group_download_with_unknown_members_says_what_to_export() {
    let moodle = table(
        "Identifier,Full name,Email address",
        "Participant {#},{name},{login}@example.edu",
    );
    for (name, roster, advice) in [
        (
            "teamash_101_1_Offense.rs",
            canvas_export(),
            "download its CSV",
        ),
        (
            "redfoxes_101_1_Offense.rs",
            canvas_export(),
            "download its CSV",
        ),
        (
            "Red Foxes_3_assignsubmission_file/Offense.rs",
            moodle,
            "grading worksheet",
        ),
        (
            "HW_Red Foxes_attempt_2026-03-01-10-00-00_Offense.rs",
            canvas_export(),
            "Groups page",
        ),
        (
            "7-9 - Red Foxes - Ann Ash - Mar 1, 2026 905 AM - Offense.rs",
            canvas_export(),
            "Group Membership",
        ),
    ] {
        let class = Class::new();
        class
            .write("d.zip", zip([file(name, "x")]))
            .write("roster.csv", roster);
        let told = class.run("import d.zip --roster roster.csv").out;
        assert_has(&told, "their members are unknown");
        assert_has(&told, advice);
        assert!(
            !told.contains("give --roster") && !class.path("plugins/cyOffense.rs").exists(),
            "{told}"
        );
    }
}

#[test]
fn members_uploads_are_joined_and_the_teams_are_remembered() {
    let class = Class::new();
    class
        .write("in/annOffense.rs", "ann's")
        .write("in/bo/Offense.rs", "bo's")
        .write("in/bo/Defense.rs", "bo's")
        .write("in/cyOffense.rs", "cy's")
        .write("teams.csv", "team,username\n1,ann\n1,BO\n,cy");
    class.run("import in").ok();
    let told = class.run("import in --teams teams.csv").ok().out;
    assert_has(&told, "different files for one role");
    assert_has(&told, "now play under other names: ann and bo.");
    assert_eq!(
        in_plugins(&class),
        ["cyOffense.rs", "team-1Defense.rs", "team-1Offense.rs"]
    );
    for flags in ["--owner ./ann=team-1", ""] {
        class.run(&format!("import in {flags}")).ok();
        assert_eq!(
            ["Offense", "Defense"].map(|role| class.read(&format!("plugins/team-1{role}.rs"))),
            ["ann's", "bo's"]
        );
    }

    class
        .write("mail/boDefense.rs", "later")
        .run("import mail")
        .ok();
    assert_eq!(class.read("plugins/team-1Defense.rs"), "later");

    class.write("teams.csv", "team,username\n,ann\nhouse,bo\nhouse,cy");
    class.run("import in --teams teams.csv").ok();
    assert_eq!(
        in_plugins(&class),
        [
            "annOffense.rs",
            "team-houseDefense.rs",
            "team-houseOffense.rs"
        ]
    );
}

#[test]
fn a_rosters_groups_are_not_teams_unless_the_uploads_say_so() {
    let class = Class::new();
    let roster = table(
        "Full name,Email address,Group",
        "{name},{login}@example.edu,{team}",
    );
    let files = ["Ann Ash_1", "Bo Birch_2"]
        .map(|who| file(format!("{who}_assignsubmission_file/Offense.rs"), who));
    class.write("d.zip", zip(files)).write("roster.csv", roster);
    class.run("import d.zip --roster roster.csv").ok();
    assert_eq!(in_plugins(&class), ["annOffense.rs", "boOffense.rs"]);
}

#[test]
fn an_unclear_list_of_teams_is_refused() {
    let class = Class::new();
    class.write("in/annOffense.rs", "x");
    for (teams, expected) in [
        (
            "team,username\nred,ann\nblue,Ann",
            "teams.csv: ann has one team on line 2 and another on line 3",
        ),
        (
            "team,username\nred,\"ann, bo\"",
            "line 2: \"ann, bo\" is not one username",
        ),
        (
            "team,username\nred,ann;bo",
            "line 2: \"ann;bo\" is not one username",
        ),
        (
            "team,member 1,member 2\nred,ann,bo",
            "line 2 seems to hold a whole team",
        ),
        ("team,username\nred,\n", "lists nobody"),
        ("username,style\nann,1", "line 1 must head a column team"),
    ] {
        class
            .write("teams.csv", teams)
            .run("import in --teams teams.csv")
            .fails(1, expected);
    }
    assert!(!class.path("plugins").exists());
}
