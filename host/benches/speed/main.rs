//! `cargo bench --bench speed`: what a game costs, as ratios within one run. It needs Linux.
//! Name sections after `--` to run only those: game, cores, scale, rounds, settle, wolves, company, critters, heats, own, search, languages, java,
//! deadline, import, builds.
//! `MATCHBOX_EARLIER` names an earlier `host` for `game` and `heats` to compare with.

#[cfg(target_os = "linux")]
mod baseline;
#[cfg(target_os = "linux")]
mod builds;
#[cfg(target_os = "linux")]
mod harness;
#[cfg(target_os = "linux")]
mod languages;
#[cfg(target_os = "linux")]
mod measure;
#[cfg(target_os = "linux")]
mod sections;
#[cfg(target_os = "linux")]
mod wolves;

fn main() {
    #[cfg(target_os = "linux")]
    sections::main();
    #[cfg(not(target_os = "linux"))]
    eprintln!("This benchmark measures the confined path, which only Linux has.");
}
