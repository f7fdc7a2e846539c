//! `host critters`: one world.

use super::cast::{self, Named};
use super::flags::{self, Common, CritterFlags, OUTPUT_CAP};
use super::viewing::ViewFlags;
use super::{critters_report, output};
use crate::error::{Error, Result};
use crate::games::Role;
use crate::games::record::Record;
use crate::isolation::{self, Lineup};
use crate::settings::GameKind;
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// Students whose Wolf plays in place of the house's. A student named alone brings their other animals too; house adds a house Wolf
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Leave a lone student's other animals out, as the tournament does
    #[arg(long)]
    wolves_only: bool,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    critters: CritterFlags,
}

pub fn run(args: &Args) -> Result<()> {
    args.view.check()?;
    let context = args
        .common
        .context(GameKind::Critters, args.critters.pairs())?;
    let rules = &context.settings.critters;
    Lineup::check(rules, args.names.len())?;
    let named: Vec<Named> = args
        .names
        .iter()
        .map(|name| Named::find(&context.dir, name))
        .collect::<Result<_>>()?;
    let seed = args.common.seed_or_drawn();
    let lineup = Lineup::new(
        rules,
        seed,
        cast::entrants(&animals(&named, args.wolves_only)?)?,
    )?;

    let mut arena = flags::arena(&context.settings, OUTPUT_CAP)?;
    arena.echo = Some(output::echo());
    if args.view.show.watch {
        output::note("Playing the world; it is shown as soon as it ends.");
    }
    let played = isolation::run_one(&arena, move |table| table.critters(&lineup))?;
    for (species, _) in played
        .game
        .setup
        .species
        .iter()
        .zip(&played.conduct)
        .filter(|(_, conduct)| conduct.truncated)
    {
        output::note(format!(
            "{species} printed more than {}; the rest was dropped.",
            text::bytes(OUTPUT_CAP as u64)
        ));
    }

    if args.common.json {
        output::json(&critters_report::json(&played.game));
    } else {
        let names: Vec<&str> = named.iter().map(Named::name).collect();
        output::result(critters_report::text(&played.game));
        output::result(format!(
            "\nSeed {seed}. To play it again: {}",
            context.commands.critters(&names, seed, args.wolves_only)
        ));
    }
    args.view.deliver(&Record::Critters(Box::new(played)))
}

/// The animals that these names bring to the world.
fn animals(named: &[Named], wolves_only: bool) -> Result<Vec<(&Named, Role)>> {
    let students: Vec<&Named> = named
        .iter()
        .filter(|named| matches!(named, Named::Student(_)))
        .collect();
    let mut wanted = Vec::new();
    for (index, one) in named.iter().enumerate() {
        let name = one.name();
        let own: Vec<Role> = GameKind::Critters
            .roles()
            .iter()
            .copied()
            .filter(|&role| one.plays(role))
            .collect();
        match one {
            _ if own.is_empty() => {
                return Err(Error::Usage(format!(
                    "{name} has no animals. A student's are files such as {name}Wolf.rs; of the house players, only house has them."
                )));
            }
            Named::Student(_) if named[..index].iter().any(|earlier| earlier.name() == name) => {
                return Err(Error::Usage(format!(
                    "{name} is named twice. Name each student once."
                )));
            }
            Named::Student(_) if students.len() == 1 && !wolves_only => {
                if !one.plays(Role::Wolf) {
                    output::note(format!("{name} has no Wolf, so the house's plays."));
                }
                wanted.extend(own.into_iter().map(|role| (one, role)));
            }
            _ => wanted.push((one, Role::Wolf)),
        }
    }
    Ok(wanted)
}
