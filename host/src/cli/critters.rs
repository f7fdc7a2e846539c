//! `host critters`: one world.

use super::flags::{self, Common, RuleFlags};
use super::output::{self, Terminal};
use super::viewing::ViewFlags;
use crate::error::Result;
use crate::game::record::Record;
use crate::games::critters::{INFO, lineup};
use crate::isolation::{self, RunOptions};
use crate::practice::{self, CutOutput, Named, OUTPUT_CAP};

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
    rules: RuleFlags<false, true>,
}

pub fn run(args: &Args) -> Result<()> {
    args.view.check()?;
    let context = args
        .rules
        .context(&flags::game(Some(INFO.name)), &args.common)?;
    let (game, seed) = (context.settings.game.clone(), args.common.seed_or_drawn());
    game.admit(args.names.len())?;
    let find = |name: &String| Named::find(&context.dir, name, &Terminal);
    let named: Vec<Named> = args.names.iter().map(find).collect::<Result<_>>()?;
    let animals = lineup::animals(&named, args.wolves_only, &Terminal)?;
    let entrants = practice::entrants(&*game, &animals, &Terminal)?;

    let mut options = RunOptions::new(context.settings.limits, OUTPUT_CAP)?;
    options.echo = Some(output::echo());
    if args.view.show.watch {
        output::note("Playing the world; it is shown as soon as it ends.");
    }
    let played = isolation::run_one(&options, move |seating| {
        game.play(seating, &entrants, seed, 1)
    })?;
    CutOutput::default().note(&*played, &Terminal);
    if args.common.json {
        output::json(&played.json());
    } else {
        let names: Vec<&str> = named.iter().map(Named::name).collect();
        let again = context.commands.bout(&INFO, &names, args.wolves_only, seed);
        output::result(format!(
            "{}\n\nSeed {seed}. To play it again: {again}",
            played.text()
        ));
    }
    args.view.deliver(&Record {
        info: &INFO,
        games: vec![played],
    })
}
