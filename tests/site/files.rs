//! The results site's files: what is in them, and what must not be.

use crate::support::{Class, assert_has, example, fixture};
use matchbox::inside::{BUDGET_BYTES, Homepages, Out, Publishing, Results, write_site};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// What the fixture `markup` prints and panics with.
pub const MARKUP: &str = "</script><img src=x onerror=alert(1)><!--&amp;";

/// Its site has usernames.
pub fn named_class() -> Class {
    let class = Class::new();
    class.write("matchbox.toml", "[compete]\nanonymous = false");
    class
}

pub fn fire_class() -> Class {
    let class = named_class();
    class
        .enrol("abigail", "beavis")
        .enrol("zoë", "lookahead")
        .enrol("bartholomew", "beavis");
    class.add("mallory.so", &fixture("markup"));
    class
}

pub fn wolf_class() -> Class {
    let class = named_class();
    class
        .add("abigailWolf.so", &example("beavisWolf"))
        .add("malloryWolf.so", &fixture("markup"));
    class
}

/// Every file that is to be published.
pub fn published(class: &Class) -> BTreeMap<PathBuf, String> {
    fn walk(path: &Path, files: &mut BTreeMap<PathBuf, String>) {
        match fs::read_dir(path) {
            Ok(inside) => inside.for_each(|entry| walk(&entry.unwrap().path(), files)),
            Err(_) => drop(files.insert(path.to_owned(), fs::read_to_string(path).unwrap())),
        }
    }
    let mut files = BTreeMap::new();
    walk(&class.path("results/site"), &mut files);
    files
}

/// Whether the words are in any published file, or in its name, in any case.
pub fn mentions(class: &Class, words: &str) -> bool {
    published(class).iter().any(|(path, text)| {
        let name = path.strip_prefix(class.path("")).unwrap().display();
        format!("{name}\n{text}")
            .to_lowercase()
            .contains(&words.to_lowercase())
    })
}

/// The rounds of each bout in one file of games.
fn replays(class: &Class, file: usize) -> Vec<Value> {
    let script = class.read(&format!("results/site/games/{file}.js"));
    let json = script.split_once('(').unwrap().1.trim_end_matches(");\n");
    let bouts: Vec<Value> = serde_json::from_str(json).unwrap();
    bouts
        .into_iter()
        .map(|mut bout| bout["rounds"].take())
        .collect()
}

/// A player's page as a reader sees it, with a bar between any two pieces.
pub fn page_text(class: &Class, name: &str) -> String {
    let page = class.read(&format!("results/site/students/{name}.html"));
    let pieces = page
        .split('<')
        .filter_map(|piece| Some(piece.split_once('>')?.1.trim()));
    Vec::from_iter(pieces.filter(|text| !text.is_empty())).join("|")
}

#[test]
fn every_link_stays_inside_what_is_published() {
    let class = fire_class();
    class
        .enrol("con", "beavis")
        .run("compete --seed 1 --playoff 3 --with house")
        .ok();
    let (files, mut links) = (published(&class), 0);
    let stamp = class.read("results/site/edition.txt");
    let edition = format!("?{}", stamp.split_once(' ').unwrap().0);
    for (path, text) in files
        .iter()
        .filter(|(path, _)| path.extension().unwrap() == "html")
    {
        for link in [" href=\"", " src=\""]
            .iter()
            .flat_map(|start| text.split(start).skip(1))
        {
            let target = link
                .split(['"', '#', '?'])
                .next()
                .unwrap()
                .replace("%C3%AB", "ë");
            if !target.is_empty() && target != "data:," {
                let target = path.with_file_name(target).canonicalize().unwrap();
                assert!(
                    files
                        .keys()
                        .any(|file| file.canonicalize().unwrap() == target),
                    "{link}"
                );
                let address = link.split(['"', '#']).next().unwrap();
                assert!(address.ends_with(&edition), "{address}");
                links += 1;
            }
        }
    }
    assert!(links > 100);
    assert!(class.path("results/site/students/~con.html").exists());
    assert!(!mentions(&class, "http://") && !mentions(&class, "https://"));
    assert!(!mentions(&class, class.path("").to_str().unwrap()));
}

#[test]
fn output_is_published_only_when_asked_for_and_source_never() {
    let class = fire_class();
    class.write("brokenOffense.rs", "fn secret_plan() -> u8 { \"no\" }");
    class.run("compete --seed 1").ok();
    assert!(mentions(&class, "does not compile") && !mentions(&class, "by mallory"));
    assert!(!mentions(&class, "first words") && !mentions(&class, "secret_plan"));
    class.run("compete --publish-output").ok();
    assert!(
        mentions(&class, "first words")
            && mentions(&class, "by mallory")
            && !mentions(&class, "secret_plan")
    );
    assert!(!mentions(&class, "<img"));
    class
        .run("compete --publish-output --anonymous")
        .fails(2, "could name its author");
}

#[test]
fn an_anonymous_site_holds_no_username_and_no_seed() {
    let class = fire_class();
    class.write("quentinOffense.rs", "quentin wrote this");
    class
        .run("compete --seed 8675309123 --playoff 4 --with house --publish-output")
        .ok();
    let shown = class.json("show abigail --against house");
    let command = shown["bouts"][0]["command"].as_str().unwrap();
    let secrets = [
        "abigail",
        "bartholomew",
        "mallory",
        "quentin",
        "zoë",
        "zo%C3%AB",
        command.rsplit(' ').next().unwrap(),
    ];
    assert!(secrets.iter().all(|secret| mentions(&class, secret)));

    // The same games, in a folder that has never shown them.
    fs::remove_dir_all(class.path("results")).unwrap();
    class
        .run("compete --seed 8675309123 --playoff 4 --with house --anonymous")
        .ok();
    for secret in secrets
        .iter()
        .chain(&["8675309123", "--seed", "strategy.rs"])
    {
        assert!(!mentions(&class, secret), "{secret}");
    }
    assert!(
        mentions(&class, "forfeits at step 3: panicked.")
            && mentions(&class, "tried to move fighter 1")
    );
    let key = class.read("results/pseudonyms.csv");
    assert_eq!(key.lines().count(), 6);
    for line in key.lines().skip(1) {
        assert_has(
            &class.read("results/site/index.html"),
            line.split_once(',').unwrap().1,
        );
    }

    class
        .enrol("newcomer", "beavis")
        .run("compete --anonymous --new-seed")
        .ok();
    let later = class.read("results/pseudonyms.csv");
    assert!(key.lines().all(|line| later.contains(line)) && !mentions(&class, "newcomer"));
    assert_has(&class.run("compete").ok().out, "The site, with pseudonyms");
    assert!(!mentions(&class, "newcomer"));
}

#[test]
fn an_anonymous_sites_order_says_nothing_of_the_usernames() {
    let class = fire_class();
    class.write(
        "results/pseudonyms.csv",
        "username,pseudonym\nabigail,p4\nbartholomew,p3\nmallory,p2\nzoë,p1\n",
    );
    class.run("compete --seed 1 --anonymous").ok();
    let first_game = |rounds: &Value| {
        rounds[0]["games"][0]["players"]
            .to_string()
            .replace(['"', 'p'], "")
    };
    let order: String = replays(&class, 0).iter().map(first_game).collect();
    assert_eq!(order, "[1,2][1,3][1,4][2,3][2,4][3,4]");

    // With this many rows, each page takes longer than a tick of the file system's clock.
    class
        .run("compete --rounds 60 --steps 1 --isolation thread")
        .ok();
    let written = ["p1", "p2", "p3", "p4"].map(|name| {
        let page = class.path(&format!("results/site/students/{name}.html"));
        fs::metadata(page).unwrap().modified().unwrap()
    });
    assert!(written.is_sorted(), "{written:?}");

    class.write("results/pseudonyms.csv", "abigail,../p4\n");
    class
        .run("compete --anonymous")
        .fails(1, "pseudonyms.csv, line 1");
}

#[test]
fn anonymous_wolves_lose_their_symbols_commands_and_order() {
    let class = wolf_class();
    let compete = "compete --game critters --steps 30 --rounds 2 --seed 2 --playoff 2";
    class.run(compete).ok();
    assert!(mentions(&class, "§"));
    let named = replays(&class, 0)[0][0]["games"][0].clone();

    fs::remove_dir_all(class.path("results")).unwrap();
    class.write("results/pseudonyms.csv", "abigail,p2\nmallory,p1\n");
    class.run(&format!("{compete} --anonymous")).ok();
    for secret in ["abigail", "mallory", "§", "--seed"] {
        assert!(!mentions(&class, secret), "{secret}");
    }
    let masked = replays(&class, 0)[0][0]["games"][0].clone();
    assert_eq!(masked["species"][4]["owner"], "p1");
    let with_birds = |game: &Value, species: usize| game["species"][species]["meetings"][0].clone();
    assert_eq!(with_birds(&masked, 4), with_birds(&named, 5));
    assert!(with_birds(&masked, 4).is_array());
    assert_eq!(masked["critters"][100][1], named["critters"][125][1]);
}

#[test]
fn the_site_is_written_again_only_when_it_is_stale_or_damaged() {
    let class = fire_class();
    class.run("compete --seed 1").ok();
    let (front, whole) = (class.path("results/site/index.html"), published(&class));
    fs::File::open(&front)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    class.run("compete").ok();
    assert_eq!(
        fs::metadata(&front).unwrap().modified().unwrap(),
        std::time::UNIX_EPOCH
    );

    fs::remove_file(class.path("results/site/games/0.js")).unwrap();
    class.run("compete").ok();
    assert!(published(&class) == whole);
    class.run("compete --exclude abigail --no-site").ok();
    assert!(mentions(&class, "abigail"));
    class.run("compete --exclude abigail").ok();
    assert!(!mentions(&class, "abigail"));
}

#[test]
fn someone_elses_folder_is_never_replaced() {
    let class = fire_class();
    class.write("results/site/notes.txt", "mine");
    class
        .run("compete --seed 1")
        .fails(1, "which Matchbox did not make");
    assert_eq!(class.read("results/site/notes.txt"), "mine");
    assert_eq!(class.json("compete --no-site")["games_played"], 0);
}

#[test]
fn many_rounds_are_summed_up_in_one_row_with_enough_digits() {
    let class = named_class();
    class.enrol("abigail", "beavis");
    let results =
        class.json("compete --with house --rounds 1001 --steps 4 --seed 1 --isolation thread");
    let own = results["standings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == "abigail")
        .unwrap();
    let page = class.read("results/site/students/abigail.html");
    let (lead, rounds) = page.split_once("id=\"rounds\"").unwrap();
    assert_eq!(
        [lead, rounds].map(|part| part.matches("<tr><td").count()),
        [1, 1000]
    );
    assert_has(
        lead,
        &format!(
            "<td>{}</td><td>{}</td><td>{}</td>",
            own["wins"], own["draws"], own["losses"]
        ),
    );
    assert_has(&page, "rounds 1 to 1000");
    assert!(page.contains("± 0.0") && !page.contains("± 0.0<"), "{lead}");
    assert_eq!(replays(&class, 9).len(), 100);
}

#[test]
fn a_homepage_is_sandboxed_and_left_out_of_an_anonymous_site() {
    let class = fire_class();
    class.run("compete --seed 1 --no-site").ok();
    let out = Out::new(&class.path("results"));
    let results = Results::open(&out, None, matchbox::inside::all_games()).unwrap();
    let html = |name: &str| (name == "abigail").then(|| "\"><h1>My hobbies</h1>".into());
    let homepages = Homepages {
        stamp: String::new(),
        html: &html,
    };
    let shows = |anonymous| Publishing {
        no_site: false,
        anonymous,
        output: false,
    };
    let write = |anonymous| {
        let (teams, note) = (BTreeMap::new(), |note: &str| panic!("{note}"));
        write_site(&results, &out, shows(anonymous), &homepages, &teams, &note).unwrap();
    };
    write(false);
    let page = class.read("results/site/students/abigail.html");
    assert_has(&page, "<iframe sandbox ");
    assert!(page.contains("My hobbies") && !page.contains("<h1>My"));
    write(true);
    assert!(!mentions(&class, "My hobbies"));
}

#[test]
fn heats_get_the_room_that_homepages_leave_with_the_best_and_worst_first() {
    let class = wolf_class();
    class
        .run("compete --game critters --steps 50 --rounds 40 --seed 1 --isolation thread")
        .ok();
    let out = Out::new(&class.path("results"));
    let results = Results::open(&out, None, matchbox::inside::all_games()).unwrap();
    let heat = class.read("results/site/games/0.js").len();
    let room = 60_000 + 5 * heat;
    let homepages = Homepages {
        stamp: "large".into(),
        html: &|name| (name == "mallory").then(|| "x".repeat(BUDGET_BYTES - room)),
    };
    let shows = Publishing {
        no_site: false,
        anonymous: false,
        output: false,
    };
    let teams = BTreeMap::new();
    write_site(&results, &out, shows, &homepages, &teams, &|_| {}).unwrap();
    let files = published(&class).into_iter();
    let games = Vec::from_iter(files.filter(|(path, _)| path.parent().unwrap().ends_with("games")));
    assert!((5..40).contains(&games.len()), "{}", games.len());
    assert!(games.iter().map(|(_, text)| text.len()).sum::<usize>() < room);
    let page = page_text(&class, "abigail");
    for mark in ["|worst|", "|best|"] {
        assert_eq!(
            page.split_once(mark).unwrap().1.split('|').nth(2),
            Some("Watch")
        );
    }
    assert_has(&page, "replays of only some");
}
