//! What the instructor is told about an import as a whole.

use super::entries::Entries;
use super::tables::Tables;
use super::unpack::Staged;
use super::{Ledger, Options, page};
use crate::lms::identity::Field;
use crate::lms::sheet::is_among;
use crate::{homepage, text};

pub fn about(
    entries: &Entries,
    tables: &Tables,
    options: &Options,
    ledger: &Ledger,
) -> Vec<String> {
    let mut notes: Vec<String> = tables
        .each()
        .flat_map(|table| table.guesses(&options.reading))
        .collect();
    let uploaders = |wanted: &dyn Fn(&Staged) -> bool| -> Vec<_> {
        let uploads = entries.values().flatten().map(|claim| &claim.upload);
        uploads
            .filter(|upload| upload.files.iter().any(wanted))
            .map(|upload| &upload.uploader)
            .collect()
    };

    let is_undeclared = |bytes: Vec<u8>| {
        text::decode_as(
            &bytes,
            homepage::declared(&bytes).or(options.reading.encoding),
        )
        .2
    };
    let garbled = uploaders(&|file| {
        file.shown().contains(char::REPLACEMENT_CHARACTER)
            || (page::is_page(file) && file.contents().is_ok_and(is_undeclared))
    });
    if !garbled.is_empty() {
        notes.push(format!(
            "Some letters cannot be read in the homepage or the file names of {}, which are not UTF-8. Import again with --encoding, as in --encoding windows-1252.",
            text::some_of(&garbled)
        ));
    }
    if let Some(roster) = &tables.roster {
        let is_of_teams =
            |column: usize| is_among(&roster.sheet.headings[column], "team teamname groupname");
        if ledger.teams.is_empty() && roster.column_of(Field::Team).is_some_and(is_of_teams) {
            notes.push(format!(
                "No upload is named for a team in {}, so each student plays alone. To enter those teams, give that file as --teams.",
                roster.sheet.path.display()
            ));
        }
        let members = ledger.teams.values().flat_map(|team| &team.members);
        let in_teams = members
            .filter(|(_, who)| roster.find(who).is_empty())
            .map(|(user, _)| user);
        let is_stranger = |entry: &&String| {
            !ledger.teams.contains_key(*entry)
                && entries[*entry]
                    .iter()
                    .all(|claim| claim.owner.person.is_none())
        };
        let unknown: Vec<_> = in_teams.chain(entries.keys().filter(is_stranger)).collect();
        if !unknown.is_empty() {
            notes.push(format!(
                "Not on the roster: {}. Check the spelling.",
                text::list(unknown)
            ));
        }
    }

    if let Some(due) = options.due {
        let untimed = uploaders(&|file| file.attempt.is_none());
        if !untimed.is_empty() {
            notes.push(format!(
                "--due is not applied where the download gives no time: {}. Moodle's times are in the grading worksheet, given as --roster.",
                text::some_of(&untimed)
            ));
        }
        let near = uploaders(&|file| {
            file.attempt
                .is_some_and(|attempt| due.needs_zone_for(attempt))
        });
        if !near.is_empty() {
            notes.push(format!(
                "The download's times are in UTC, and --due is taken to be. That decides who is late among {}. If it is not, import again with its zone, as in \"2026-03-01 23:59 -08:00\".",
                text::some_of(&near)
            ));
        }
    }
    notes
}
