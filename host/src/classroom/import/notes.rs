//! What the instructor is told about an import as a whole.

use super::owners::Owner;
use super::tables::Tables;
use super::unpack::Upload;
use super::{Ledger, Options};
use crate::classroom::identity::Field;
use crate::classroom::sheet::is_among;
use crate::text;

pub fn about(
    uploads: &[Upload],
    owners: &[Owner],
    tables: &Tables,
    options: &Options,
    ledger: &Ledger,
) -> Vec<String> {
    let mut notes: Vec<String> = tables
        .each()
        .flat_map(|table| table.guesses(&options.reading))
        .collect();
    let uploaders = |wanted: &dyn Fn(&Upload, &Owner) -> bool| -> Vec<_> {
        let all = uploads
            .iter()
            .zip(owners)
            .filter(|(upload, owner)| wanted(upload, owner));
        all.map(|(upload, _)| &upload.uploader).collect()
    };

    let strangers = uploaders(&|_, owner| owner.may_be_team);
    if let Some(first) = strangers.first() {
        notes.push(format!(
            "Some uploads are not named for a known student: {}. If these are teams, their members are unknown and would not all get the grade. {}",
            text::some_of(&strangers),
            first.system().how_to_give_teams()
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
        let unknown: Vec<_> = members
            .filter(|(_, who)| roster.find(who).is_empty())
            .map(|(user, _)| user)
            .collect();
        if !unknown.is_empty() {
            notes.push(format!(
                "In a team, but not on the roster: {}. Check the spelling.",
                text::list(unknown)
            ));
        }
    }

    if let Some(due) = options.due {
        let untimed =
            uploaders(&|upload, _| upload.files.iter().any(|file| file.attempt.is_empty()));
        if !untimed.is_empty() {
            notes.push(format!(
                "--due is not applied where the download gives no time: {}.",
                text::some_of(&untimed)
            ));
        }
        let near = uploaders(&|upload, _| {
            upload
                .files
                .iter()
                .any(|file| due.needs_zone_for(&file.attempt))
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

/// About entries that were taken out of the folder, and have not come back under the same name.
pub fn retired(entries: &[String]) -> Option<String> {
    (!entries.is_empty()).then(|| {
        format!(
            "Moved to replaced/, since their authors now play under other names: {}.",
            text::list(entries)
        )
    })
}
