//! `host critters`: one world, or the sum of many.

use super::flags::{Common, Jobs, RuleFlags};
use super::output::{self, Terminal};
use super::viewing::ViewFlags;
use crate::base::error::Result;
use crate::game::MAX_HEAT_SIZE;
use crate::game::bout::seed_of_heat;
use crate::game::record::Record;
use crate::game::values;
use crate::games::critters::{INFO, PlayedWorld, Worlds, report};
use crate::practice::{self, Heats, Named, Timing};
use crate::seats::House;
use crate::text::Call;

const MAX_ROUNDS: u32 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// Students, by username or by path, whose Wolf plays in place of the house's. A student named alone brings their other animals too; house adds a house Wolf
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Leave a lone student's other animals out, as the tournament does
    #[arg(long)]
    wolves_only: bool,
    /// Play as in the tournament: wolves only, and house Wolves in the spare seats of a heat
    #[arg(long)]
    heat: bool,
    /// Play this many worlds, and sum them up
    #[arg(long, value_name = "N", conflicts_with_all = ["record", "watch", "html"], value_parser = |value: &str| values::whole(value, 1..=MAX_ROUNDS))]
    rounds: Option<u32>,
    /// Also list the meetings in which no student's animal took part
    #[arg(long)]
    all_meetings: bool,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    rules: RuleFlags<false, true>,
}

impl Args {
    /// This call again. `words` name its players, and then those in the spare seats.
    fn call(&self, words: &[&str], seed: u64, rounds: u32) -> Call {
        Call::new(INFO.command, &words[..self.names.len()])
            .flag("seed", seed)
            .switch("heat", self.heat)
            .switch("wolves-only", self.wolves_only)
            .flag_if("rounds", (rounds > 1).then_some(rounds))
            .switch("all-meetings", self.all_meetings)
    }
}

pub fn run(args: &Args) -> Result<()> {
    args.view.check()?;
    let context = args.rules.context(Some(INFO.name), &args.common)?;
    let (settings, seed) = (&context.settings, args.common.seed_or_drawn());
    let packs = args
        .names
        .len()
        .max(if args.heat { MAX_HEAT_SIZE } else { 0 });
    settings.game.admit(packs)?;
    let mut named = Named::find_all(&context.dir, &args.names, &Terminal)?;
    named.resize(packs, Named::House(House::Plain));
    let wolves_only = args.wolves_only || args.heat;
    let animals = practice::animals(&*settings.game, &named, wolves_only, &Terminal)?;
    let rounds = args.rounds.unwrap_or(1);
    let heats = Heats {
        settings,
        entrants: practice::entrants(&*settings.game, &animals, &Terminal)?,
        seed,
        rounds,
        jobs: args.jobs.count(),
        is_watched: args.view.any(),
        echo: output::echo(),
    };
    if args.view.show.watch {
        output::note("Playing the world; it is shown as soon as it ends.");
    }
    let mut timing = Timing::new(settings.limits);
    let (mut worlds, mut last, mut played_rounds) = (Worlds::default(), None, Vec::new());
    let forfeits = heats.play(&mut timing, &Terminal, |round, played| {
        played_rounds.push(round);
        worlds.add(&PlayedWorld::of(&*played).game);
        last = Some(played);
    })?;
    output::note_any_interruption(played_rounds.len() as u64, INFO.place);
    let Some(&last_round) = played_rounds.iter().max() else {
        return Ok(());
    };

    let words = Vec::from_iter(named.iter().map(Named::word));
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let world = |round, ()| {
        context
            .commands
            .bout(&INFO, &words, wolves_only, seed_of_heat(seed, round))
    };
    let lone = last.filter(|_| rounds == 1);
    let document = || match &lone {
        Some(played) => played.json(),
        None => worlds.json(seed, forfeits.json(world)),
    };
    let text = || {
        let mut parts = Vec::new();
        if let Some(played) = &lone {
            parts.push(report::text(PlayedWorld::of(&**played), args.all_meetings));
        } else {
            parts.extend(forfeits.text(world));
            parts.push(worlds.text(args.all_meetings));
            parts.extend(timing.slowest());
        }
        let again = context
            .commands
            .complete(args.call(&words, seed, last_round));
        parts.push(format!("Seed {seed}. To play it again: {again}"));
        parts.join("\n\n")
    };
    output::print(args.common.json, document, text);
    let record = Record {
        info: &INFO,
        games: Vec::from_iter(lone),
    };
    let viewer = named.iter().find(|one| one.student().is_some());
    args.view
        .deliver(&record, &|_| world(1, ()), viewer.map_or("", Named::name))
}
