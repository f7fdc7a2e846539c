//! How rustc is called, and what its words mean.

use super::sdk::Sdk;
use super::{GameFile, TRIVIAL_FILE, TRIVIAL_OFFENSE, toolchain};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::languages::compiler::{Attempt, Compiler, Diagnosis, Workplace};
use crate::languages::{Builder, Source};
use crate::system;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

pub(super) const FLAGS: [&str; 8] = [
    "--edition=2024",
    "-Copt-level=3",
    "-Coverflow-checks=on",
    "-Ccodegen-units=1",
    "-Cstrip=debuginfo",
    // It guards a library against itself, and costs every game two system calls and a page fault.
    "-Crelro-level=off",
    "--color=never",
    "-Awarnings",
];

const OWN_FILES: &str = "\nA build has only the files in its own folder that it names plainly, as in `mod util;` or include_str!(\"data/book.txt\").";
const NO_CRATES: &str = "\nA strategy can use std, plugin_api and rand, and no other crate, whatever Cargo.toml says. For rand, write `use plugin_api::prelude::*;`. For a file of your own, write `mod name;` in the strategy's file, and `crate::name` elsewhere.";

pub(super) struct Rustc {
    sdk: Sdk,
    target: Target,
}

/// What a source is built into.
enum Target {
    Plugin,
    /// The crate that a course's own game becomes.
    Rules(GameFile),
    /// A library that imports that crate, of which these are the bytes.
    PluginFor(GameFile, Vec<u8>),
}

impl Rustc {
    /// Builds `plugin-api` and the game's crate first, unless the cache has them.
    pub fn new(builder: &Builder, game: Option<&GameFile>) -> Result<Self> {
        let features = game.map_or("", |_| "game");
        let sdk = Sdk::obtain(builder.cache()?.folder(), features, &|line| {
            builder.say(line)
        })?;
        let mut rustc = Self {
            sdk,
            target: Target::Plugin,
        };
        if let Some(game) = game {
            rustc.target = Target::Rules(game.clone());
            rustc.target = Target::PluginFor(game.clone(), rustc.build_rules(builder, game)?);
        }
        Ok(rustc)
    }

    fn build_rules(&self, builder: &Builder, game: &GameFile) -> Result<Vec<u8>> {
        let (cache, facts) = (builder.cache()?, game.hash() + &game.name);
        let key = blake3::keyed_hash(self.sdk.contents()?.as_bytes(), facts.as_bytes());
        if let Some((_, bytes)) = cache.library(key) {
            return Ok(bytes);
        }
        let file = game.file_name();
        builder.say(&format!("Building {file}"));
        let root = Source::new("lib.rs", game.crate_root(""));
        let bytes = builder.compile_fairly(self, &root)?.map_err(|failure| {
            let why = match game.source.contains("export_game!") {
                true => failure.explanation(),
                false => "has no export_game!.\nEnd it as host new-game does: export_game! { game: YourGame, house: Random }".into(),
            };
            Error::Failed(format!("{file} {why}\nNobody forfeits for this."))
        })?;
        cache.add_library(key, &bytes).map(|_| bytes)
    }

    fn run(&self, source: &Source, target: &Target, place: &Workplace) -> Result<Attempt> {
        let sdk = &self.sdk;
        let mut rustc = Command::new(&sdk.rustc);
        if let Target::Rules(game) = target {
            files::write(&place.folder.join(game.file_name()), game.source.as_bytes())?;
            // `derive(Serialize)` names its own crate.
            rustc.arg(with_path("-Lcrate=", &sdk.libraries));
            rustc.args(["--crate-type=rlib", "--crate-name", &game.crate_name()]);
        } else {
            rustc.args(["--crate-type=cdylib", "--crate-name=plugin"]);
        }
        if let Target::PluginFor(game, rules) = target {
            let name = game.crate_name();
            files::write(&place.folder.join(format!("lib{name}.rlib")), rules)?;
            rustc.arg(format!("--extern={name}=lib{name}.rlib"));
        }
        for file in sdk.api_files()? {
            rustc.arg(with_path("--extern=plugin_api=", &file));
        }
        rustc
            .args(FLAGS)
            .arg(with_path("--sysroot=", &sdk.sysroot))
            .arg(with_path("-Ldependency=", &sdk.libraries))
            .arg("-o")
            .arg(place.output())
            .args(["--", source.main()]);
        place.require_open(&sdk.sysroot, "Install Rust with RUSTUP_HOME=/opt/rust")?;
        // rustc moves a finished crate between folders. A game's author is trusted with more than this.
        let is_freed = matches!(target, Target::Rules(_)) && system::confinement_forbids_moves();
        let tools: &[&Path] = &[&sdk.sysroot, &sdk.libraries];
        place.run(rustc, source, (!is_freed).then_some(tools), diagnose)
    }
}

impl Compiler for Rustc {
    fn id(&self) -> blake3::Hash {
        self.sdk.id
    }

    fn compile(&self, source: &Source, place: &Workplace) -> Result<Attempt> {
        self.run(source, &self.target, place)
    }

    fn prove(&self, place: &Workplace) -> Result<()> {
        let (import, target) = match &self.target {
            Target::PluginFor(game, _) => {
                (format!("use {} as _;\n", game.crate_name()), &self.target)
            }
            _ => (String::new(), &Target::Plugin),
        };
        let source = Source::new(TRIVIAL_FILE, import + TRIVIAL_OFFENSE);
        self.run(&source, target, place)?
            .map(drop)
            .map_err(|failure| {
                toolchain::failure(
                    "this machine cannot build even a trivial plugin, so nobody forfeits",
                    &format!("{}\nThe compiler {}.", failure.said, failure.ending),
                )
            })
    }
}

fn with_path(flag: &str, path: &Path) -> OsString {
    [flag.as_ref(), path.as_os_str()].into_iter().collect()
}

fn diagnose(said: &str) -> Diagnosis {
    let has_any = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
    let advice = if has_any(&["error[E0583]", "Permission denied", "couldn't read"]) {
        OWN_FILES
    } else if has_any(&[
        "unlinked crate",
        "undeclared crate",
        "missing crate",
        "error[E0463]",
    ]) {
        NO_CRATES
    } else {
        ""
    };
    Diagnosis {
        is_in_source: said.contains("-->") && !said.contains("os error"),
        lacked_memory: said.contains("more memory than available"),
        advice,
    }
}
