//! `host audit`: leads on copied strategies and thrown games.

use super::flags::StoredRun;
use super::output::{self, Terminal};
use crate::audit::{self, Alike, AuditFlags, Leads, Shared, Thrown};
use crate::base::error::Result;
use crate::game::Words;
use crate::text;
use std::collections::BTreeSet;

/// Of a group of players who are all alike, this many pairs are printed.
const PAIRS_SHOWN: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    run: StoredRun,
    #[command(flatten)]
    flags: AuditFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let leads = audit::run(&args.flags, &args.run.open()?, &args.run.out(), &Terminal)?;
    output::print(args.flags.common.json, || &leads, || report(&leads));
    Ok(())
}

fn report(leads: &Leads) -> String {
    let mut parts = vec![format!(
        "An audit of {} in {}. These are leads, not verdicts: read the source and ask its authors.",
        text::count(leads.students, "student"),
        leads.game.title
    )];
    let mut section = |heading: &str, items: Vec<String>, between: &str| {
        parts.push(match items.is_empty() {
            true => format!("{heading}: none found."),
            false => format!("{heading}:{between}{}", items.join(between)),
        });
    };
    let groups = groups(&leads.likenesses.alike);
    section(
        "Strategies that play alike",
        groups.iter().map(|group| alike(group)).collect(),
        "\n\n",
    );
    if let Some(words) = leads.game.match_ups().filter(|_| leads.has_sought_thrown) {
        section(
            "Games that may have been thrown",
            leads
                .thrown
                .iter()
                .map(|lead| thrown(lead, words))
                .collect(),
            "\n\n",
        );
    }
    if !leads.likenesses.shared.is_empty() {
        section(
            "Alike, but no lead",
            leads.likenesses.shared.iter().map(shared).collect(),
            "\n  ",
        );
    }
    if !leads.gaps.is_empty() {
        section("Not looked into", leads.gaps.clone(), "\n  ");
    }
    let watch = match groups.is_empty() && leads.thrown.is_empty() {
        true => "",
        false => "Add --watch or --html FILE to a command to see its games move by move.\n",
    };
    parts.push(format!(
        "{watch}This compares play. For likeness of source, use JPlag or MOSS."
    ));
    parts.join("\n\n")
}

/// The leads of each role that are joined by their names. Both the groups and their leads keep their order.
fn groups(leads: &[Alike]) -> Vec<Vec<&Alike>> {
    let (mut rest, mut groups) = (Vec::from_iter(leads), Vec::new());
    while let Some(&first) = rest.first() {
        let (mut names, mut known) = (BTreeSet::from([&first.a]), 0);
        let is_in = |names: &BTreeSet<&String>, lead: &Alike| {
            lead.role == first.role && (names.contains(&lead.a) || names.contains(&lead.b))
        };
        while names.len() > known {
            known = names.len();
            for lead in &rest {
                if is_in(&names, lead) {
                    names.extend([&lead.a, &lead.b]);
                }
            }
        }
        let group;
        (group, rest) = rest.into_iter().partition(|lead| is_in(&names, lead));
        groups.push(group);
    }
    groups
}

fn alike(group: &[&Alike]) -> String {
    let names = BTreeSet::from_iter(group.iter().flat_map(|lead| [&lead.a, &lead.b]));
    let mut lines = vec![format!("{} ({})", text::list(&names), group[0].role)];
    for lead in group.iter().take(PAIRS_SHOWN) {
        let who = match names.len() {
            2 => "They".into(),
            _ => format!("{} and {}", lead.a, lead.b),
        };
        lines.push(format!(
            "  {who} make the same move in {} of {} positions, {} of them telling. Agreement: {:.0}%.",
            lead.same,
            lead.positions,
            lead.telling,
            (100.0 * lead.agreement).floor()
        ));
        lines.extend(lead.commands.iter().map(|command| format!("    {command}")));
    }
    if group.len() > PAIRS_SHOWN {
        lines.push(format!("  --json lists all {} pairs.", group.len()));
    }
    lines.join("\n")
}

fn thrown(lead: &Thrown, words: &Words) -> String {
    let Thrown {
        by,
        friend,
        scored,
        conceded,
        shortfall,
        spread,
        command,
        ..
    } = lead;
    let mut played = format!("{} in the run", text::count(lead.match_ups, "match-up"));
    if lead.rematches > 0 {
        played += &format!(" and {} more played now", lead.rematches);
    }
    let forfeits = match lead.forfeits {
        0 => String::new(),
        games => format!(" {by} forfeited {}.", text::count(games, "game")),
    };
    let (unit, verb) = (words.unit, words.scored);
    format!(
        "{by}, for {friend}\n  Over {played}, {by} {verb} {:.1} {unit}s a game and {friend} {:.1}.{forfeits}\n  \
         Their other results predict {:.1} and {:.1}. That is {shortfall:.1} {unit}s worse for {by}; other pairs are off by about {spread:.1}.\n    {command}",
        scored.found, conceded.found, scored.expected, conceded.expected,
    )
}

fn shared(
    Shared {
        role,
        users,
        source,
    }: &Shared,
) -> String {
    let users = text::list(users);
    match source {
        Some(source) => format!("{role} as in {source}: {users}."),
        None => {
            format!("The same {role}, but its moves are too common or too plain to tell: {users}.")
        }
    }
}
