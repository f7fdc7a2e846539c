//! Runs the real program in a scratch folder.

use crate::measure::{Run, measure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

pub const BEAVIS: &str = include_str!("../../../example-plugins/beavisWolf.rs");
pub const HUNTER: &str = include_str!("hunter.rs");
pub const WANDERER: &str = include_str!("wanderer.rs");

pub struct Bench {
    pub folder: tempfile::TempDir,
    /// The wanderer, as the host builds it.
    pub library: PathBuf,
}

impl Bench {
    pub fn new() -> Self {
        let limit = libc::rlimit {
            rlim_cur: 1024,
            rlim_max: 1024,
        };
        // SAFETY: `limit` outlives the call.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &limit) }, 0);
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a scratch folder");
        let bench = Self {
            library: folder.path().join("wanderer.bin"),
            folder,
        };
        fs::write(bench.folder.path().join("wandererOffense.rs"), WANDERER)
            .expect("a scratch folder");
        bench.host("compete --rounds 1 --with house");
        bench.host("build wanderer");
        let built = bench.folder.path().join("wandererOffense.so");
        fs::rename(built, &bench.library).expect("a scratch folder");
        bench
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a scratch folder");
        fs::write(path, contents).expect("a scratch folder");
    }

    /// Each student's library is a different file, as in a real class.
    pub fn class(&self, students: usize) {
        let (folder, library) = (
            self.folder.path().join(format!("class-{students}")),
            fs::read(&self.library).expect("a library"),
        );
        fs::create_dir_all(&folder).expect("a scratch folder");
        for student in 0..students {
            for role in ["Offense", "Defense", "Wolf"] {
                let name = format!("s{student}{role}.so");
                fs::write(folder.join(&name), [&library, name.as_bytes()].concat())
                    .expect("a scratch folder");
            }
        }
    }

    /// Forty random players of a game whose type has this name.
    pub fn own_class(&self, dir: &str, source: &str, game: &str) {
        let folder = self.folder.path().join(dir);
        let player = format!(
            "use connect_four::*; use plugin_api::game::*;
             #[derive(Default)] struct Any;
             impl Player<{game}> for Any {{
                 fn next_move(&mut self, view: &ConnectFour, rng: &mut GameRng) -> Column {{ Player::<{game}>::next_move(&mut Random, view, rng) }}
             }}
             export! {{ player: Any }}"
        );
        fs::create_dir_all(&folder).expect("a scratch folder");
        fs::write(folder.join("connect-four.game.rs"), source).expect("a scratch folder");
        fs::write(folder.join("anyPlayer.rs"), player).expect("a scratch folder");
        self.host(&format!("build any --dir {dir} --to built"));
        fs::remove_file(folder.join("anyPlayer.rs")).expect("a scratch folder");
        let library = fs::read(self.folder.path().join("built/anyPlayer.so")).expect("a library");
        for name in (0..40).map(|student| format!("s{student}Player.so")) {
            fs::write(folder.join(&name), [&library, name.as_bytes()].concat())
                .expect("a scratch folder");
        }
    }

    /// A whole competition from nothing, its store and site included.
    pub fn compete(&self, students: usize, flags: &str) -> Run {
        self.class(students);
        fs::remove_dir_all(self.folder.path().join("results")).expect("the last run's results");
        let length = if flags.contains("--rounds") {
            ""
        } else {
            "--rounds 1"
        };
        let run = self.host(&format!(
            "compete --seed 1 --dir class-{students} {length} {flags}"
        ));
        assert_eq!(run.number("moves"), 300.0 * run.number("games_played"));
        run
    }

    pub fn host(&self, arguments: &str) -> Run {
        self.run(env!("CARGO_BIN_EXE_host").as_ref(), arguments)
    }

    pub fn run(&self, host: &Path, arguments: &str) -> Run {
        measure(&mut self.command(host, arguments))
    }

    pub fn command(&self, host: &Path, arguments: &str) -> Command {
        let mut host = Command::new(host);
        host.args(arguments.split_whitespace())
            .arg("--json")
            .current_dir(self.folder.path());
        host.env(
            "MATCHBOX_CACHE",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        host
    }
}

pub struct Busy(Child);

impl Busy {
    pub fn start() -> Self {
        Self(
            Command::new("sh")
                .args(["-c", "ulimit -t 120; while :; do :; done"])
                .spawn()
                .expect("a shell"),
        )
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
