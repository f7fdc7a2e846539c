//! `host import`: from a course system's download to a plugin folder.

use super::flags::{Forget, Json};
use super::output::{self, Terminal};
use super::parse::Memory;
use super::recall;
use crate::base::error::{Error, Result};
use crate::game::Info;
use crate::import::{self, Conflict, Download, Options, Remembered, Report};
use crate::lms::roster::Reading;
use crate::lms::systems::Time;
use crate::seats::Role;
use crate::text::Call;
use crate::text::table::Table;
use crate::{games, languages, text};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Beyond this many, folders that are skipped for the same routine reason share a row.
const LISTED_AT_MOST: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// A course system's bulk download, zipped or not, or a plain folder
    #[arg(value_name = "ZIP_OR_DIR")]
    download: PathBuf,
    /// The plugin folder to fill
    #[arg(long, default_value = "plugins")]
    dir: PathBuf,
    /// The gradebook's export. With it, files belong to their uploader whatever they are called
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Who works with whom: a table with the columns team and username, or Canvas's export of groups
    #[arg(long, value_name = "FILE")]
    teams: Option<PathBuf>,
    /// Say who an uploader is, by the id or name in the table, as in 4711=beavis. May be repeated
    #[arg(long, value_name = "UPLOADER=USER", value_parser = import::parse_owner)]
    owner: Vec<(String, String)>,
    /// Flag attempts after this time as late, as in "2026-03-01 23:59"
    #[arg(long, value_name = "TIME", value_parser = Time::deadline)]
    due: Option<Time>,
    #[command(flatten)]
    forget: Forget,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    json: Json,
}

pub fn run(args: &Args, memory: Memory) -> Result<()> {
    let Memory::Import(remembered) = memory else {
        unreachable!("an import is parsed with what its folder remembers")
    };
    let report = import_remembering(args, remembered)?;
    output::print(args.json, || &report, || text(&report, args));
    if !report.students.is_empty() || !report.conflicts.is_empty() {
        return Ok(());
    }
    let why = if report.undecided.is_empty() {
        let example = languages::usual_file("beavis", Role::Offense);
        format!(". A strategy is a file such as {example}, loose or in a zip.")
    } else {
        ", since nothing says whose it is. Give --roster or --owner, as the table says.".into()
    };
    let download = args.download.display();
    Err(Error::Failed(format!(
        "nothing in {download} could be imported{why}"
    )))
}

fn text(report: &Report, args: &Args) -> String {
    let mut parts = vec![
        students(report),
        skipped(report),
        findings(report, args.roster.is_some()),
        summary(report, &args.dir),
    ];
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// Some flags belong to one game, and only the download tells which that is.
fn import_remembering(args: &Args, remembered: Remembered) -> Result<Report> {
    let mut options = Options {
        roster: args.roster.as_deref(),
        is_roster_borrowed: !remembered.is_typed("roster"),
        teams: args.teams.as_deref(),
        forget_teams: remembered.forgets("teams"),
        forget_owners: remembered.forgets("owner"),
        reading: args.reading.clone(),
        owners: &args.owner,
        due: args.due,
        single: false,
        games: &games::all().built_in,
        console: Some(&Terminal),
    };
    let download = Download::open(&args.download, &args.dir, &options)?;
    let games = download.games()?;
    let own = remembered.earlier_for(&games);
    recall::say_used(
        &remembered
            .earlier()
            .flags()
            .into_iter()
            .chain(own.clone())
            .collect(),
    );
    let value = |flag| own.get(flag).and_then(|values| values.first());
    if let Some(roster) = value("roster") {
        (options.roster, options.is_roster_borrowed) = (Some(roster.as_ref()), false);
    }
    // The plugin folder holds the teams and the owners themselves, so the table need not be kept.
    options.teams = options
        .teams
        .or(value("teams").map(Path::new).filter(|table| table.exists()));
    options.due = options
        .due
        .or(value("due").and_then(|time| Time::deadline(time).ok()));
    let report = download.import(&options)?;
    if !report.students.is_empty() || !report.conflicts.is_empty() {
        remembered.save(&games, &Terminal)?;
    }
    Ok(report)
}

fn students(report: &Report) -> String {
    let mut table = Table::new(&["Student", "Uploader", "Submitted", "Late", "Notes"]);
    for student in &report.students {
        let page = student.homepage.then_some("homepage");
        let parts: Vec<&str> = student.roles.iter().copied().chain(page).collect();
        table.row([
            match student.members.len() {
                0 => student.user.clone(),
                _ => format!("{} ({})", student.user, student.members.join(", ")),
            },
            student.uploader.to_string(),
            parts.join(", "),
            if student.late { "late" } else { "" }.into(),
            student.notes.join("; "),
        ]);
    }
    if report.students.is_empty() {
        String::new()
    } else {
        table.render()
    }
}

fn skipped(report: &Report) -> String {
    let mut routine: BTreeMap<&str, usize> = BTreeMap::new();
    for skipped in report.skipped.iter().filter(|skipped| skipped.is_routine()) {
        *routine.entry(&skipped.reason).or_default() += 1;
    }
    routine.retain(|_, &mut count| count > LISTED_AT_MOST);
    let mut table = Table::new(&["Uploader", "Skipped", "Why"]);
    for skipped in &report.skipped {
        if !routine.contains_key(skipped.reason.as_str()) {
            table.row([&skipped.uploader, &skipped.file, &skipped.reason].map(String::clone));
        }
    }
    for (reason, count) in routine {
        table.row([
            "(several)".into(),
            text::count(count, "folder"),
            reason.into(),
        ]);
    }
    if report.skipped.is_empty() {
        String::new()
    } else {
        table.render()
    }
}

fn findings(report: &Report, has_roster: bool) -> String {
    let mut lines = Vec::new();
    for group in &report.identical {
        let what = if group.starter {
            "Unchanged starter"
        } else {
            "Identical"
        };
        lines.push(format!(
            "{what} {}: {}.",
            group.role,
            text::list(&group.users)
        ));
    }
    if !report.missing.is_empty() {
        lines.push(format!(
            "On the roster, with nothing imported: {}.",
            text::one_line(&text::list(&report.missing))
        ));
    }
    if !report.unusable.is_empty() {
        let each = report
            .unusable
            .iter()
            .map(|upload| format!("{} ({})", upload.user, upload.in_words()));
        lines.push(format!(
            "Handed in nothing that can be used: {}.",
            text::one_line(&text::list(each))
        ));
    }
    lines.extend(report.notes.iter().map(|note| text::one_line(note)));
    if !report.undecided.is_empty() {
        lines.push(text::one_line(&format!(
            "For you to decide: nothing settles whose the files of {} are, so they were not imported. Each has its flag in the table above.",
            text::some_of(&report.undecided)
        )));
    }
    lines.extend(report.conflicts.iter().map(|one| conflict(one, has_roster)));
    lines.join("\n")
}

fn conflict(conflict: &Conflict, has_roster: bool) -> String {
    let owner = |key: &str| ["--owner".into(), format!("{key}=USER")];
    let flags = conflict
        .withheld
        .iter()
        .flat_map(|uploader| owner(uploader.key()));
    let held = conflict.held_by.as_ref().map_or(String::new(), |holder| {
        format!(" The folder has that of {holder}.")
    });
    let roster = if has_roster { "" } else { "--roster, or with " };
    text::one_line(&format!(
        "For you to decide: the name {} is claimed more than once, so the work of {} was not imported.{held} Import again with {roster}{}",
        conflict.user,
        text::list(&conflict.withheld),
        text::shell_command(flags)
    ))
}

fn summary(report: &Report, dir: &Path) -> String {
    if report.students.is_empty() {
        return String::new();
    }
    let late = report
        .students
        .iter()
        .filter(|student| student.late)
        .count();
    let submitted = || report.students.iter().flat_map(|student| &student.roles);
    let is_submitted =
        |game: &&Info| submitted().any(|name| game.roles.iter().any(|role| role.name() == *name));
    let games = || games::all().iter().map(|game| game.info());
    let played = games().find(is_submitted).map(|game| game.name);
    let usual = games().next().map(|game| game.name);
    let next = Call::new("compete", &[])
        .flag_if("game", played.filter(|_| played != usual))
        .flag_if("dir", (dir != Path::new("plugins")).then(|| dir.display()));
    let teams = report
        .students
        .iter()
        .filter(|student| !student.members.is_empty())
        .count();
    let counts = [(teams, "team"), (report.students.len() - teams, "student")];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    format!(
        "Imported {} into {}, {late} late. Next: {next}",
        text::list(counts.map(|(count, noun)| text::count(count, noun))),
        dir.display()
    )
}
