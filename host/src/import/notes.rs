//! What the instructor is told about an import as a whole.

use super::entries::Entries;
use super::tables::Tables;
use super::unpack::Unpacked;
use super::{Ledger, Options, page};
use crate::lms::identity::Field;
use crate::lms::roster::Roster;
use crate::lms::sheet::is_among;
use crate::lms::systems::Time;
use crate::{homepage, text};

pub fn about(
    entries: &Entries,
    tables: &Tables,
    options: &Options,
    ledger: &Ledger,
) -> Vec<String> {
    let guesses = tables
        .each()
        .flat_map(|table| table.guesses(&options.reading));
    let mut notes = Vec::from_iter(guesses);
    notes.extend(garbled(entries, options));
    if let Some(roster) = &tables.roster {
        notes.extend(unused_teams(roster, ledger));
        notes.extend(strangers(entries, roster, ledger));
    }
    if let Some(due) = options.due {
        notes.extend(doubts_on_lateness(entries, due));
    }
    notes
}

/// Some of those who have such a file, if anyone has.
fn uploaders_of(entries: &Entries, is_wanted: impl Fn(&Unpacked) -> bool) -> Option<String> {
    let uploads = entries.values().flatten().map(|claim| &claim.upload);
    let uploads = uploads.filter(|upload| upload.files.iter().any(&is_wanted));
    let uploaders = Vec::from_iter(uploads.map(|upload| &upload.uploader));
    (!uploaders.is_empty()).then(|| text::some_of(&uploaders))
}

fn garbled(entries: &Entries, options: &Options) -> Option<String> {
    let is_undeclared = |bytes: Vec<u8>| {
        let encoding = homepage::declared(&bytes).or(options.reading.encoding);
        let (.., has_errors) = text::decode_as(&bytes, encoding);
        has_errors
    };
    let who = uploaders_of(entries, |file| {
        file.shown().contains(char::REPLACEMENT_CHARACTER)
            || (page::is_page(file) && file.contents().is_ok_and(is_undeclared))
    })?;
    Some(format!(
        "Some letters cannot be read in the homepage or the file names of {who}, which are not UTF-8. Import again with --encoding, as in --encoding windows-1252."
    ))
}

fn unused_teams(roster: &Roster, ledger: &Ledger) -> Option<String> {
    let heading = &roster.sheet.headings[roster.column_of(Field::Team)?];
    (ledger.teams.is_empty() && is_among(heading, "team teamname groupname")).then(|| {
        format!(
            "No upload is named for a team in {}, so each student plays alone. To enter those teams, give that file as --teams.",
            roster.sheet.path.display()
        )
    })
}

fn strangers(entries: &Entries, roster: &Roster, ledger: &Ledger) -> Option<String> {
    let members = ledger.teams.values().flat_map(|team| &team.members);
    let in_teams = members
        .filter(|(_, who)| roster.find(who).is_empty())
        .map(|(user, _)| user);
    let is_stranger = |entry: &&String| {
        let mut claims = entries[*entry].iter();
        !ledger.teams.contains_key(*entry) && claims.all(|claim| claim.owner.person.is_none())
    };
    let names = text::list(in_teams.chain(entries.keys().filter(is_stranger)));
    (!names.is_empty()).then(|| format!("Not on the roster: {names}. Check the spelling."))
}

fn doubts_on_lateness(entries: &Entries, due: Time) -> impl Iterator<Item = String> {
    let untimed = uploaders_of(entries, |file| file.attempt.is_none()).map(|who| {
        format!("--due is not applied where the download gives no time: {who}. Moodle's times are in the grading worksheet, given as --roster.")
    });
    let is_near = |file: &Unpacked| file.attempt.is_some_and(|time| due.needs_zone_for(time));
    let near = uploaders_of(entries, is_near).map(|who| {
        format!("The download's times are in UTC, and --due is taken to be. That decides who is late among {who}. If it is not, import again with its zone, as in \"2026-03-01 23:59 -08:00\".")
    });
    untimed.into_iter().chain(near)
}
