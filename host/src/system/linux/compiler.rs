//! Confines a compiler and its linker, which read whatever a source tells them to.

use crate::system::{BuildLimits, STACK_BYTES};
use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Limits on time and memory hold even without Landlock.
pub const LIMITS_BUILDS: bool = true;

/// Where a system keeps its tools. Not all of `/usr`: a course may well live in `/usr/src` or
/// `/usr/local/share`.
const TOOL_FOLDERS: [&str; 5] = ["bin", "lib", "lib64", "libexec", "etc/ld.so.cache"];
const PACKAGE_STORES: [&str; 2] = ["/nix/store", "/gnu/store"];

pub fn can_confine_builds() -> bool {
    landlock_version() > 0
}

/// Landlock's first version, in Linux 5.13 to 5.18, lets no file be moved to another folder.
pub fn confinement_forbids_moves() -> bool {
    landlock_version() == 1
}

fn landlock_version() -> libc::c_long {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            ASK_VERSION,
        )
    }
}

/// `readable` is the toolchain's root and then whole folders.
pub fn confine_compiler(
    compiler: &mut Command,
    readable: Option<&[&Path]>,
    work: &Path,
    limits: &BuildLimits,
) -> io::Result<()> {
    let linker_folder = find_linker_folder();
    let path = linker_folder
        .iter()
        .map(PathBuf::as_path)
        .chain(["/usr/bin", "/bin"].map(Path::new));
    // It keeps only the variables that it was given itself.
    let own = compiler
        .get_envs()
        .filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
    let own = Vec::from_iter(own);
    compiler
        .env_clear()
        .envs(own)
        .env(
            "PATH",
            std::env::join_paths(path).map_err(io::Error::other)?,
        )
        .env("TMPDIR", ".");

    let rules = match readable {
        Some(readable) if can_confine_builds() => Some(rules(readable, linker_folder, work)?),
        _ => None,
    };
    let seconds = limits.time.as_secs();
    let caps = [
        (Resource::Cpu, seconds + 10),
        (Resource::Data, limits.data()),
        // A larger one would be the size of every thread's stack, and use up the data.
        (Resource::Stack, STACK_BYTES),
        (Resource::Fsize, limits.file_size),
    ];
    let confine = move || {
        caps.iter()
            .try_for_each(|&(resource, value)| super::limit(resource, value))?;
        // The soft limit ends it with a signal of its own, so that a kill always comes from outside.
        let hard = getrlimit(Resource::Cpu);
        setrlimit(
            Resource::Cpu,
            Rlimit {
                current: hard.maximum.map(|hard| hard.min(seconds)),
                ..hard
            },
        )?;
        super::forbid_core_dumps()?;
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: the call takes a descriptor and flags, and reads no memory.
        let restrict = |rules: &OwnedFd| unsafe {
            libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0)
        };
        if rules.as_ref().is_some_and(|rules| restrict(rules) != 0) {
            return Err(io::Error::last_os_error());
        }
        Ok(())
    };
    // SAFETY: the closure only makes system calls.
    unsafe { compiler.pre_exec(confine) };
    Ok(())
}

fn rules(readable: &[&Path], linker_folder: Option<PathBuf>, work: &Path) -> io::Result<OwnedFd> {
    let (toolchain, whole) = readable.split_at(1);
    let real_linker = linker_folder
        .as_ref()
        .and_then(|folder| folder.join("cc").canonicalize().ok());
    let linker_root = real_linker
        .as_deref()
        .and_then(|linker| linker.ancestors().nth(2));
    let roots = ["/", "/usr"]
        .map(Path::new)
        .into_iter()
        .chain(toolchain.iter().copied())
        .chain(linker_root);
    let tools = roots.flat_map(|root| TOOL_FOLDERS.map(|folder| root.join(folder)));
    let others = whole
        .iter()
        .copied()
        .chain(PACKAGE_STORES.map(Path::new))
        .map(Path::to_owned);

    let abi = ABI::V5;
    let created = Ruleset::default()
        .handle_access(AccessFs::from_all(abi))
        .and_then(Ruleset::create)
        .and_then(|rules| {
            rules.add_rules(path_beneath_rules(
                tools.chain(others),
                AccessFs::from_read(abi),
            ))
        })
        .and_then(|rules| {
            rules.add_rules(path_beneath_rules(
                [work, Path::new("/dev/null")],
                AccessFs::from_all(abi),
            ))
        })
        .map_err(io::Error::other)?;
    Option::<OwnedFd>::from(created).ok_or_else(|| io::ErrorKind::Unsupported.into())
}

/// The system's own linker if it has one, since one elsewhere is often a wrapper (ccache, say) that
/// needs the user's home and environment.
fn find_linker_folder() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    [PathBuf::from("/usr/bin")]
        .into_iter()
        .chain(std::env::split_paths(&path))
        .find(|folder| folder.join("cc").is_file())
}
