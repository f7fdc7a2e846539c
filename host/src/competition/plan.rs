//! From a request to a run: its seed, its roster and its libraries.

use super::enrol::enrol;
use super::{
    Conditions, Contest, Environment, MAX_HEAT_SIZE, Manifest, Request, Results, Split, Store,
    freeze, identity, shards,
};
use crate::error::{Error, Result};
use crate::plugins::Folder;
use crate::seeds;
use crate::settings::Context;

/// A manifest with neither seed nor entries yet.
pub(super) fn draft(request: &Request) -> Result<Manifest> {
    let Context {
        dir,
        settings,
        commands,
        ..
    } = &request.context;
    let game = settings.game.info();
    if game.match_ups().is_some() && request.heat_size.is_some() {
        return Err(Error::Usage(format!(
            "--heat-size belongs to a game of heats, and {} has none. Add --game, or leave it out.",
            game.name
        )));
    }
    settings.game.admit(2)?;
    let dir = std::path::absolute(dir).unwrap_or(dir.clone());
    Ok(Manifest {
        conditions: Conditions {
            game: game.name.into(),
            settings: settings.pairs(),
            referee_version: game.referee_version,
            house_version: game.house_version,
            rounds: request.rounds.unwrap_or(game.match_ups().map_or(10, |_| 1)),
            heat_size: request.heat_size.unwrap_or(MAX_HEAT_SIZE),
            own: game.own.cloned(),
        },
        seed: 0,
        entries: Vec::new(),
        selection: request.selection.clone(),
        playoff: request.playoff,
        shards: match request.split {
            Split::Whole => None,
            Split::Shard(shard) => Some(shard.of),
            Split::Slurm(of, _) => Some(of),
        },
        dir: dir.to_string_lossy().into_owned(),
        commands: commands.clone(),
        frozen: false,
    })
}

/// Fixes the seed, the roster and the libraries.
pub(super) fn settle(
    request: &Request,
    env: &Environment,
    mut manifest: Manifest,
    folder: &Folder,
    store: &mut Store,
) -> Result<Contest> {
    let (game, console) = (&*request.context.settings.game, env.console);
    let previous = store.current_run(Some(game.info().name))?;
    if let Some(frozen) = previous.clone().filter(|run| run.frozen) {
        let frozen = Results::load(
            Contest::new(frozen, env.games)?,
            Store::create(&env.out.store())?,
        )?;
        return Contest::new(
            freeze::extend(&frozen, manifest, request, folder, env)?,
            env.games,
        );
    }
    let kept_seed = previous
        .as_ref()
        .filter(|_| !request.new_seed)
        .map(|run| run.seed);
    let seed = request.seed.or(kept_seed).unwrap_or_else(seeds::draw);
    manifest.seed = seed;
    manifest.entries = enrol(folder, game, &manifest.selection, env)?;

    let dropped = previous
        .iter()
        .flat_map(|previous| dropped_flags(request, previous, &manifest));
    let dropped = dropped.collect::<Vec<_>>().join(" ");
    if !dropped.is_empty() {
        console.note(&format!(
            "Note: the last run had {dropped}, and this one does not. Only the seed is remembered; repeat the flags to go on as before, or keep them under [compete] in matchbox.toml."
        ));
    }
    let is_shard = matches!(request.split, Split::Shard(_));
    let only_the_roster_differs = |previous: &Manifest| {
        let id = |manifest: &Manifest| identity::run(manifest, game.info());
        let mut with_their_roster = manifest.clone();
        with_their_roster.entries.clone_from(&previous.entries);
        previous.selection == manifest.selection
            && id(previous) != id(&manifest)
            && id(previous) == id(&with_their_roster)
    };
    match previous {
        Some(previous) if previous.seed != seed => console.note(&format!(
            "The seed is now {seed}; to resume or extend this run, leave out --new-seed. The earlier results are kept, and --seed {} returns to them.",
            previous.seed
        )),
        Some(previous) if previous.conditions.own != manifest.conditions.own => console.note(
            "The game's file has changed since the last run, so every game is played again. The earlier results are kept, and count again with the earlier file.",
        ),
        Some(previous) if previous.conditions.settings != manifest.conditions.settings => console.note(
            "The rules or limits differ from the last run's. Its results are kept, and count again under its rules.",
        ),
        Some(previous) if is_shard && only_the_roster_differs(&previous) => {
            shards::gather(&env.out, store)?;
            let begun = Contest::new(previous, env.games)?;
            if !shards::unfinished(&begun, store)?.is_empty() {
                console.note("Submissions have changed since this run's first shard began. They count once all its shards are done.");
                return Ok(begun);
            }
        }
        None if is_shard && request.seed.is_none() => console.note(&format!(
            "Drew a seed. Give --seed {seed} to any shard that does not share this --out."
        )),
        _ => {}
    }
    let contest = Contest::new(manifest, env.games)?;
    let sizes = contest
        .bouts
        .iter()
        .map(|bout| bout.players.len() + bout.fillers);
    game.admit(sizes.max().unwrap_or(0))?;
    Ok(contest)
}

/// The flags that shaped the previous run's standings and are not given now.
fn dropped_flags(request: &Request, previous: &Manifest, now: &Manifest) -> Vec<String> {
    let flags = |run: &Manifest| {
        let Conditions {
            rounds, heat_size, ..
        } = run.conditions;
        let playoff = run.playoff.map(|size| size.to_string());
        [
            format!("--rounds {rounds}"),
            format!("--heat-size {heat_size}"),
            format!("--playoff {}", playoff.unwrap_or_default()),
            format!("--exclude {}", run.selection.exclude.join(",")),
            format!("--with {}", run.selection.with.join(",")),
            format!("--against {}", run.selection.against.join(",")),
        ]
    };
    let given = [
        request.rounds.is_some() || request.precision.is_some() || request.time_budget.is_some(),
        request.heat_size.is_some(),
        request.playoff.is_some(),
        !request.selection.exclude.is_empty(),
        !request.selection.with.is_empty(),
        !request.selection.against.is_empty(),
    ];
    let all = flags(previous).into_iter().zip(flags(now)).zip(given);
    all.filter_map(|((then, now), given)| (!given && then != now).then_some(then))
        .collect()
}
