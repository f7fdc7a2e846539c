use super::*;

impl Roster {
    pub fn of_text(text: &str) -> Result<Self> {
        Self::parse(
            Path::new("f.csv"),
            text.as_bytes(),
            &Reading::default(),
            &Clues::default(),
        )
    }
}

fn moodle(id: &str, name: &str) -> Identity {
    Uploader::new("moodle", id, name).identity()
}

/// Whom the table takes this person for, when they are all that is known of the class.
fn found(table: &str, who: &Identity) -> Vec<String> {
    let mut clues = Clues::default();
    clues.add(who);
    let roster = Roster::parse(
        Path::new("f.csv"),
        table.as_bytes(),
        &Reading::default(),
        &clues,
    )
    .unwrap();
    roster
        .find(who)
        .into_iter()
        .map(|at| roster.people[at].label().into())
        .collect()
}

fn labels(table: &str) -> Vec<String> {
    Roster::of_text(table)
        .unwrap()
        .people
        .iter()
        .map(|person| person.label().into())
        .collect()
}

#[test]
fn canvas_is_matched_by_id_and_its_extra_rows_are_nobody() {
    let export = "Student;ID;SIS Login ID;Fire (9)\n;;;Manual Posting\n    Points Possible;;;20,00\n\"Doe, Jane\";101;JDoe@example.edu;\n\"Student, Test\";7;0a1b;";
    assert_eq!(
        found(export, &Uploader::new("canvas", "101", "other").identity()),
        ["jdoe"]
    );
    assert_eq!(
        found(
            export,
            &Uploader::new("canvas", "102", "doejane").identity()
        ),
        [""; 0]
    );
    assert_eq!(labels(export), ["jdoe"]);
    let hash = "5d1c0b7e".repeat(5);
    for export in [
        format!(
            "Teilnehmer,ID,SIS Login ID,Fire (9)\nMögliche Punkte,,,20\nDoe,1,jdoe,\nTestteilnehmer,2,{hash},"
        ),
        "ID,FirstName,SIS Login ID,LastName\n1,Jane,jdoe,Doe\n2,Test,,Student".into(),
    ] {
        assert_eq!(labels(&export), ["jdoe"], "{export}");
    }
}

#[test]
fn stray_rows_are_nobody_in_any_order_of_columns() {
    let table = "Fire,Total,Student,Login\n20,(read only),Points Possible,\n,,-,-\n1,1,Mean,mean1\n1,1,Mean,";
    assert_eq!(labels(table), ["mean1"]);
}

#[test]
fn moodle_is_matched_by_id_or_else_by_name() {
    let export = "First name,Surname,Email address\nZoë,O'Test,zo@example.edu\nAl,Twin,a1@example.edu\nAl,Twin,a2@example.edu";
    assert_eq!(found(export, &moodle("5", "Zoe\u{308} OTest")), ["zo"]);
    assert_eq!(found(export, &moodle("5", "Al Twin")), ["a1", "a2"]);
    for header in [
        "Identifier,Full name,Email address,Last modified",
        "Tunniste,Koko nimi,Sähköposti,Muokattu",
    ] {
        let worksheet = format!(
            "{header}\nOsallistuja 4,Al Twin,a1@example.edu,-\nOsallistuja 5,Al Twin,a2@example.edu,-"
        );
        assert_eq!(found(&worksheet, &moodle("5", "Al Twin")), ["a2"]);
        assert_eq!(found(&worksheet, &moodle("5", "Osallistuja")), ["a2"]);
    }
}

#[test]
fn a_groups_number_is_not_a_participants() {
    for header in [
        "Identifier,Full name,Email address,Last modified",
        "Tunniste,Koko nimi,Sähköposti,Muokattu",
    ] {
        let worksheet = format!("{header}\nOsallistuja 5,Cy Dunn,cy@example.edu,-");
        assert_eq!(found(&worksheet, &moodle("5", "Red Foxes")), [""; 0]);
    }
}

#[test]
fn columns_are_found_by_what_they_hold() {
    let numbered = Identity {
        numbers: vec!["s77".into()],
        ..Identity::default()
    };
    for (table, who) in [
        (
            "Имя;Город;Фамилия;Почта\nБо;Тверь;Ким;bo@example.edu\nАда;Омск;Вей;ada@example.edu",
            moodle("1", "Вей Ада"),
        ),
        ("姓,名,帳號\n林,小明,bo\n王,美,ada", moodle("1", "王美")),
        ("Poäng\tKonto\n7\tBO\n8\tADA", Identity::of_login("ada")),
        (
            "Nr,Kennung,Punkte\n4711,bo,7\n4712,ada,8",
            Uploader::new("canvas", "4712", "x").identity(),
        ),
        ("Konto,Numer\nbo,S76\nada,S77", numbered),
        (
            "Prénom,Nom,Courriel\nAda,Vey,ada@example.edu",
            moodle("1", "Ada Vey"),
        ),
    ] {
        assert_eq!(found(table, &who), ["ada"], "{table}");
    }
}

#[test]
fn a_flag_names_a_column_that_nothing_else_gives_away() {
    let table = b"Kennung,Stil\nADA,7";
    let read = |reading| Roster::parse(Path::new("f.csv"), table, reading, &Clues::default());
    let named = |heading| Reading {
        encoding: None,
        columns: vec![Reading::parse_column(heading).unwrap()],
    };
    let unnamed = Reading::default();
    let right = named("username=kennung");
    let wrong = named("Kenung");
    assert!(
        read(&unnamed)
            .err()
            .unwrap()
            .to_string()
            .contains("--id-column")
    );
    let roster = read(&right).unwrap();
    assert_eq!(roster.with_login("ada"), [0]);
    assert!(
        wrong
            .check(&[&roster])
            .unwrap_err()
            .to_string()
            .contains("Did you mean Kennung?")
    );
}

#[test]
fn a_namesake_is_not_taken_for_someone_who_left() {
    let left = Identity {
        name: "Al Twin".into(),
        ..Identity::of_login("a1")
    };
    assert_eq!(found("Name,Username\nAl Twin,a2", &left), [""; 0]);
    assert_eq!(found("Name,Style\nAl Twin,7", &left), ["Al Twin"]);
}

#[test]
fn marks_are_not_taken_for_ids_that_they_equal() {
    let mut clues = Clues::default();
    clues.add(&Uploader::new("canvas", "12", "").identity());
    let roster = Roster::parse(
        Path::new("f.csv"),
        b"user,style\nann,12.0\nbo,7.5",
        &Reading::default(),
        &clues,
    );
    assert!(!roster.unwrap().identifies(1));
}

#[test]
fn brightspace_tells_namesakes_apart_by_a_number_anywhere_in_the_name() {
    let export =
        "OrgDefinedId,Username,Last Name,First Name\n#09001,#a1,Twin,Al\n#09002,#a2,Twin,Al";
    for name in ["9002 - Al Twin", "Twin, Al - 09002", "Al Twin (9002)"] {
        assert_eq!(
            found(export, &Uploader::new("brightspace", "5", name).identity()),
            ["a2"]
        );
    }
}
