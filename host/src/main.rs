//! Matchbox's program.

fn main() -> std::process::ExitCode {
    // SAFETY: nothing has had the chance to start a thread.
    unsafe { matchbox::system::start(matchbox::seats::worker::serve) };
    matchbox::base::scratch::clear_abandoned(&std::env::temp_dir());
    matchbox::cli::main()
}
